"""The best monotone classifier of some labelled points, as a minimum cut."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from whyfore.common.arrays import BoolArray
from whyfore.common.errors import InputError
from whyfore.monotone.columns import Signs, cell_error
from whyfore.monotone.order import Order, dominance_order
from whyfore.monotone.targets import known_numbers


def nearest_monotone_labels(points: Any, labels: Any, signs: Signs = 1) -> BoolArray:
    """The monotone labelling of `points` that differs from the 0/1 `labels` in the fewest rows."""
    order = dominance_order(points, signs)
    return best_labels(order, checked_labels(labels, len(order.point_of_row)))


def checked_labels(labels: Any, rows: int) -> BoolArray:
    if np.shape(labels) != (rows,):
        raise InputError(f"There must be one label for each of the {rows:,} rows, not an array of {np.shape(labels)}.")
    cells = labels if isinstance(labels, pd.Series) else pd.Series(labels, name="labels")
    values = known_numbers(cells)
    if not (binary := np.isin(values, (0, 1))).all():
        raise cell_error(cells, ~binary, "is neither 0 nor 1, and these bounds are for two classes.")
    return np.asarray(values == 1)


def best_labels(order: Order, labels: BoolArray) -> BoolArray:
    """Flow runs from the 1s up uncuttable covers to the 0s. Whatever the source still reaches is labelled 1."""
    source, sink = len(order), len(order) + 1
    surplus = np.bincount(order.point_of_row, np.where(labels, 1, -1)).astype(np.int32)
    ones, zeros, (lower, upper) = np.flatnonzero(surplus > 0), np.flatnonzero(surplus < 0), order.covers.nonzero()
    capacities = np.r_[np.full(len(lower), len(labels)), surplus[ones], -surplus[zeros]].astype(np.int32)
    tails, heads = np.r_[lower, np.full(len(ones), source), zeros], np.r_[upper, ones, np.full(len(zeros), sink)]
    network = csr_array((capacities, (tails.astype(np.int32), heads.astype(np.int32))), shape=(sink + 1, sink + 1))
    unfilled = (network - maximum_flow(network, source, sink).flow) > 0
    return np.isin(order.point_of_row, breadth_first_order(unfilled, source, return_predecessors=False))


def rademacher_complexity(order: Order, draws: int, rng: np.random.Generator) -> float:
    """How well the best monotone classifier agrees with coin flips: 1 − 2 · errors / rows, averaged over `draws`."""
    flips = rng.random((draws, len(order.point_of_row))) < 0.5
    return float(np.mean([1 - 2 * np.mean(best_labels(order, labels) != labels) for labels in flips]))
