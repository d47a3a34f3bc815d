"""The Birkhoff-von Neumann decomposition: a doubly stochastic matrix as a weighted sum of permutations."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from whyfore.birkhoff.inputs import MOST_CELLS, Labels, Matrix, Side, dense, read_count, read_matrix, read_tolerance
from whyfore.birkhoff.pattern import Cells, ImpossibleError
from whyfore.birkhoff.warning import warn_unconverged
from whyfore.common.arrays import FloatArray, IntArray, kernel
from whyfore.common.errors import InputError, LimitError

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS = 5_000
_ROUNDED_SUMS = 0.02  # a table printed to two decimals misses its sums by about this share


@dataclass(frozen=True)
class Decomposition:
    """Term t sends row i to column `permutations[t, i]`, with weight `weights[t]`; the heaviest comes first.

    `error` is the largest entry of the input that the terms leave unexplained, and `residual` the weight that they
    leave unassigned. `converged` says that both are within the tolerance, as a share of a row's sum.
    """

    weights: FloatArray
    permutations: IntArray
    error: float
    residual: float
    converged: bool
    labels: Labels = field(repr=False)

    @property
    def matrix(self) -> FloatArray:
        """The sum of the terms."""
        size = len(self.labels.rows)
        cells = (self.permutations + size * np.arange(size)).ravel()
        return np.bincount(cells, self.weights.repeat(size), size * size).astype(np.float64).reshape(size, size)

    @property
    def table(self) -> pd.DataFrame:
        """A line for each term, indexed by its weight, that gives each row's column by its label."""
        import pandas as pd

        names = np.fromiter(self.labels.columns, dtype=object)
        return pd.DataFrame(names[self.permutations], pd.Index(self.weights, name="weight"), self.labels.rows)


def decompose(matrix: Matrix, *, tolerance: float = 1e-9, most_terms: int | None = None) -> Decomposition:
    """Write a square matrix whose rows and columns have one sum as Σ weight × permutation matrix.

    Each term is the permutation whose smallest remaining entry is largest, which keeps the terms few: never more than
    (n − 1)² + 1. A matrix whose sums were rounded is decomposed as far as it goes, with a warning.

    >>> decompose([[0.75, 0.25], [0.25, 0.75]]).weights.tolist()
    [0.75, 0.25]
    """
    values, labels = read_matrix(matrix, "weights")
    size, tolerance = values.shape[0], read_tolerance(tolerance)
    wanted = np.inf if most_terms is None else read_count(most_terms, "most_terms")
    total = _common_sum(values, labels)
    values = dense(values)
    cells = Cells.where(values > 0)
    starts, left = np.searchsorted(cells.row, np.arange(size + 1)), values[cells.row, cells.column]
    column, chosen = np.ascontiguousarray(cells.column), np.full(size, -1)
    weights: list[float] = []
    permutations, residual, weight = [], total, np.inf
    while residual > tolerance * total / 2 and len(weights) < wanted:
        if len(weights) * size > MOST_CELLS / 2:
            raise LimitError(f"The terms would pass {MOST_CELLS // 2:,} numbers. Raise the tolerance or cap the terms.")
        if (weight := _take_widest(starts, column, left, chosen, weight)) <= 1e-15 * total:
            break
        weights.append(weight)
        permutations.append(column[chosen])
        residual -= weight
    error, residual = float(left.max()), max(residual, 0.0)
    converged = max(error, residual) <= tolerance * total
    if not converged and len(weights) < wanted:
        warn_unconverged(
            f"The rows and columns do not have quite the same sum, so up to {error:.2g} of an entry is left over. "
            "Scale the matrix first to leave nothing."
        )
    terms = np.array(permutations, dtype=np.int64).reshape(-1, size)
    return Decomposition(np.array(weights), terms, error, residual, converged, labels)


def _common_sum(values: FloatArray, labels: Labels) -> float:
    height, width = values.shape
    if height != width:
        raise InputError(f"Only a square matrix is a sum of permutations, and this one is {height} by {width}.")
    if height > MOST_ROWS:
        raise LimitError(f"The matrix has {height:,} rows, and the limit for a decomposition is {MOST_ROWS:,}.")
    sums: dict[Side, FloatArray] = {"row": values.sum(axis=1), "column": values.sum(axis=0)}
    usual = float(np.median([*sums.values()]))
    if not any(line.any() for line in sums.values()):
        raise InputError("Every entry is 0, so there is nothing to decompose.")
    off = {side: np.flatnonzero(np.abs(line - usual) > _ROUNDED_SUMS * usual) for side, line in sums.items()}
    if faults := [labels.lines(side, places) for side, places in off.items() if len(places)]:
        worst = max((total for line in sums.values() for total in line), key=lambda total: abs(total - usual))
        raise ImpossibleError(
            f"Every row and column must have the same sum. A typical one is {usual:.6g}, but others are as far off as "
            f"{worst:.6g}: see {'; '.join(faults)}. Scale or project the matrix first.",
            tuple(labels.rows[i] for i in off["row"].tolist()),
            tuple(labels.columns[j] for j in off["column"].tolist()),
        )
    return float(sums["row"].mean())


@kernel
def _take_widest(starts: IntArray, column: IntArray, left: FloatArray, chosen: IntArray, level: float) -> float:
    """Subtract the permutation whose smallest cell is largest, and give that weight; 0 if no permutation is left.

    `chosen` holds each row's cell in the last permutation, and `level` its weight. Entries only fall, so the level
    does too: cells still above it are kept, and each other row is placed along the widest augmenting path.
    """
    size = len(chosen)
    owner, via_cell, via_row = np.full(size, -1), np.empty(size, np.int64), np.empty(size, np.int64)
    width, waiting = np.empty(size), np.empty(size, np.int64)
    for row in range(size):
        if chosen[row] >= 0 and left[chosen[row]] >= level:
            owner[column[chosen[row]]] = row
        else:
            chosen[row] = -1
    for first in range(size):
        if chosen[first] >= 0:
            continue
        for j in range(size):
            width[j] = 0.0
        row, end, queued, taken = first, -1, 0, 0
        while end < 0:
            for cell in range(starts[row], starts[row + 1]):
                j = column[cell]
                if width[j] < min(left[cell], level):
                    width[j], via_cell[j], via_row[j] = left[cell], cell, row
                    if left[cell] >= level:
                        waiting[queued] = j
                        queued += 1
                        if owner[j] < 0:
                            end = j
                            break
            if end < 0 and taken == queued:  # nothing more can be reached at this level, so lower it as little as helps
                widest, below = -1, 0.0
                for j in range(size):
                    if below < width[j] < level:
                        widest, below = j, width[j]
                if widest < 0:
                    return 0.0
                level = below
                for j in range(size):
                    if width[j] == level:
                        waiting[queued] = j
                        queued += 1
                        end = j if owner[j] < 0 else end
            row = owner[waiting[taken]]
            taken += 1
        while end >= 0:
            row = via_row[end]
            freed = column[chosen[row]] if chosen[row] >= 0 else -1
            chosen[row], owner[end] = via_cell[end], row
            end = freed
    for row in range(size):
        left[chosen[row]] -= level
    return level
