"""The nearest matrix with given sums, in least squares."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from whyfore.birkhoff.inputs import Labels, Margin, Matrix, dense, misses, read_margins, read_matrix, read_tolerance
from whyfore.birkhoff.semismooth import MOST_STEPS, newton
from whyfore.birkhoff.warning import warn_unconverged
from whyfore.common.arrays import FloatArray

if TYPE_CHECKING:
    import pandas as pd

_EASY_SPREAD = 12.0  # entries that spread further, in units of a margin, are shrunk and grown back in stages
_GROWTH = 4.0
_STAGE_TOLERANCE = 0.2
_MOST_SPREAD = 1e30


@dataclass(frozen=True)
class Projection:
    """`matrix` is max(input + row_shifts[i] + column_shifts[j], 0), which with the right sums proves it the nearest.

    `error` is the largest miss of a row or column sum, measured on `matrix`, and `converged` says that it is within
    the tolerance, as a share of the mean sum on that side.
    """

    matrix: FloatArray
    error: float
    converged: bool
    steps: int
    row_shifts: FloatArray = field(repr=False)
    column_shifts: FloatArray = field(repr=False)
    labels: Labels = field(repr=False)

    @property
    def table(self) -> pd.DataFrame:
        """The matrix under the input's labels."""
        return self.labels.table(self.matrix)


def project(matrix: Matrix, rows: Margin = None, columns: Margin = None, *, tolerance: float = 1e-9) -> Projection:
    """Minimise Σ (X − G)² over X ≥ 0 with the given row and column sums. G may have negative entries.

    Semismooth Newton on the dual (Li, Sun and Toh, 2017).

    >>> project([[1.0, 0.2], [0.2, 0.0]]).matrix.round(3).tolist()
    [[0.65, 0.35], [0.35, 0.65]]
    """
    values, labels = read_matrix(matrix, "numbers")
    result = project_checked(dense(values), *read_margins(rows, columns, labels), labels, read_tolerance(tolerance))
    if not result.converged:
        warn_unconverged(f"The projection stopped with a sum off by {result.error:.2g}.")
    return result


def project_checked(
    values: FloatArray, rows: FloatArray, columns: FloatArray, labels: Labels, tolerance: float
) -> Projection:
    """`project` for inputs that have been read already."""
    unit = rows.sum() / max(values.shape)
    if rows.all() and columns.all():
        matrix, row_shifts, column_shifts, steps = _solve(values, rows, columns, unit, tolerance)
    else:
        matrix, row_shifts, column_shifts = np.zeros(values.shape), rows - np.inf, columns - np.inf
        kept = np.ix_(rows > 0, columns > 0)
        matrix[kept], row_shifts[rows > 0], column_shifts[columns > 0], steps = _solve(
            values[kept], rows[rows > 0], columns[columns > 0], unit, tolerance
        )
    missed = misses(matrix, rows, columns)
    converged = bool((missed <= tolerance * np.repeat([rows.mean(), columns.mean()], values.shape)).all())
    return Projection(matrix, float(missed.max()), converged, steps, row_shifts, column_shifts, labels)


def _solve(
    values: FloatArray, rows: FloatArray, columns: FloatArray, unit: float, tolerance: float
) -> tuple[FloatArray, FloatArray, FloatArray, int]:
    """Works in units of the mean margin, on entries shifted so that the top of each row and column is 0."""
    height, margins = len(rows), np.append(rows, columns) / unit
    row_top = values.max(axis=1)
    shifted = values - row_top[:, None]
    column_top = shifted.max(axis=0)
    shifted -= column_top
    shifted *= 1 / unit
    spread = min(max(-shifted.mean() / _EASY_SPREAD, 1), _MOST_SPREAD)
    stages = int(np.ceil(np.log(spread) / np.log(_GROWTH)))
    steps = 0
    # A small flow that rough stages overlook may need a shift to travel far. Exact stages carry it along.
    for stage_goal in (_STAGE_TOLERANCE, tolerance / 2):
        shifts, absorbed = np.zeros(len(margins)), np.zeros(len(margins))
        for stage in range(stages, 0, -1):
            steps += newton(shifted, _GROWTH**-stage, margins, absorbed, stage_goal)
            absorbed *= _GROWTH
        # The answer is a small difference of large numbers. Taking it now leaves the last steps their precision.
        near = _shift(shifted.copy(), absorbed) if stages else shifted
        taken = newton(near, 1.0, margins, shifts, tolerance / 2)
        steps += taken
        if taken < MOST_STEPS:
            break
    shifted = _shift(near, shifts)
    np.maximum(shifted, 0, out=shifted)
    shifted *= unit
    shifts = (shifts + absorbed) * unit
    return shifted, shifts[:height] - row_top, shifts[height:] - column_top, steps


def _shift(matrix: FloatArray, shifts: FloatArray) -> FloatArray:
    matrix += shifts[: len(matrix), None]
    matrix += shifts[len(matrix) :]
    return matrix
