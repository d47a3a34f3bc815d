"""Complete points, for the hint and for capacity, which cannot fill gaps in."""

from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.errors import InputError
from whyfore.monotone.columns import Signs, as_table, cell_error, is_text, label_keys, ordered_values, resolve_signs


def signed_points(data: Any, signs: Signs) -> tuple[FloatArray, IntArray]:
    """Points (rows, columns) and a sign for each column. The labels of a free column become codes."""
    table = as_table(data)
    if table.empty:
        raise InputError(f"There are no points: the table has {len(table)} rows by {table.shape[1]} columns.")
    resolved, points = resolve_signs(signs, list(table.columns)), np.empty(table.shape)
    for i, (_, cells) in enumerate(table.items()):
        if not resolved[i] and is_text(cells):
            codes = pd.factorize(label_keys(cells))[0]
            points[:, i] = np.where(codes < 0, np.nan, codes)
        else:
            points[:, i] = ordered_values(cells)
        if (gaps := np.isnan(points[:, i])).any():
            raise cell_error(cells, gaps, "is empty, so the point has no place in the order. Fill it or drop the row.")
    return points, resolved
