"""Targets, class orders and weights, checked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError, LimitError
from whyfore.monotone.columns import cell_error, is_ordered, is_text, label_key, label_keys, numbers

MOST_CLASSES = 100


def known_numbers(cells: pd.Series) -> FloatArray:
    values = numbers(cells)
    if (gaps := np.isnan(values)).any():
        raise cell_error(cells, gaps, "is empty. Fill it or drop the row.")
    return values


def checked_weights(weights: Any, rows: int) -> FloatArray:
    if weights is None:
        return np.ones(rows)
    values = np.asarray(weights)
    if values.shape != (rows,):
        raise InputError(f"There must be one weight for each of the {rows:,} rows, not an array of {values.shape}.")
    cells = weights if isinstance(weights, pd.Series) else pd.Series(values, name="sample_weight")
    values = known_numbers(cells)
    if (values < 0).any():
        raise cell_error(cells, values < 0, "is negative, and a weight cannot be.")
    if rows and not values.any():
        raise InputError("Every weight is zero. At least one row must count.")
    return values


def checked_levels(levels: Any) -> tuple[float, ...]:
    values = np.atleast_1d(levels)
    if values.dtype.kind != "f" or values.ndim != 1 or not (np.diff(np.r_[0, values, 1]) > 0).all() or not values.size:
        raise InputError(f"Quantiles must rise and lie between 0 and 1, as 0.1, 0.5, 0.9 do. Got {levels!r}.")
    return tuple(values.tolist())


def ordered_classes(cells: pd.Series, order: Sequence[Any] | None, signed: bool) -> tuple[tuple[Any, ...], FloatArray]:
    """The classes that occur, from lowest to highest, and each row's place among them."""
    keys = label_keys(cells)
    if keys.isna().any():
        raise cell_error(cells, keys.isna(), "is empty. Fill it or drop the row.")
    first = ~keys.duplicated().to_numpy()
    found = cells[first]
    if len(found) > MOST_CLASSES:
        raise LimitError(f"Column {cells.name!r} holds {len(found):,} classes, and the limit is {MOST_CLASSES}.")
    if len(found) < 2:
        raise InputError(f"Column {cells.name!r} holds only one class, and a classifier needs two or more.")
    if order is None and is_ordered(cells):
        order = cells.cat.categories.tolist()
    if order is not None:
        ranks = keys[first].map({label_key(label): k for k, label in enumerate(order)})
        if ranks.isna().any():
            raise cell_error(found, ranks.isna(), f"is not in the order given: {', '.join(map(str, order))}.")
    elif not is_text(plain := found.astype(object)):
        ranks = numbers(plain)
    elif signed:
        # The alphabet would put "approved" below "denied", and so turn every sign round.
        raise InputError(
            f"Column {cells.name!r} holds the classes {', '.join(sorted(map(str, found)))}, and signs need to know "
            "which is higher. Give their order, lowest first."
        )
    else:
        ranks = keys[first]
    classes = found.iloc[np.argsort(np.asarray(ranks))].tolist()
    return tuple(classes), keys.map({label_key(label): k for k, label in enumerate(classes)}).to_numpy(float)
