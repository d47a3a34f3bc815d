"""Scaling a matrix's rows and columns to given sums (Sinkhorn scaling, iterative proportional fitting, raking)."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from whyfore.birkhoff.balance import Balance, balance_logarithms, balance_weights
from whyfore.birkhoff.inputs import Labels, Margin, Matrix, misses, read_margins, read_matrix, read_tolerance
from whyfore.birkhoff.pattern import Cells, usable_cells
from whyfore.birkhoff.warning import warn_unconverged
from whyfore.common.arrays import FloatArray, IntArray

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Scaling:
    """A scaled matrix: an ndarray, or a CSR array if the input was sparse.

    `error` is the largest miss of a row or column sum, measured on `matrix`, and `converged` says that every sum is
    within the tolerance of its target, as a share of it. `forced_zeros`, shaped (cells, 2), holds the positive cells
    that the sums force to zero. Every other cell is its input times exp(log_row_factors[i] + log_column_factors[j]).
    """

    matrix: Any
    error: float
    converged: bool
    steps: int
    forced_zeros: IntArray
    log_row_factors: FloatArray = field(repr=False)
    log_column_factors: FloatArray = field(repr=False)
    labels: Labels = field(repr=False)

    @property
    def table(self) -> pd.DataFrame:
        """The matrix under the input's labels."""
        return self.labels.table(self.matrix)


def scale(
    matrix: Matrix, rows: Margin = None, columns: Margin = None, *, log: bool = False, tolerance: float = 1e-9
) -> Scaling:
    """Find X = diag(a) A diag(b) with the given row and column sums (Sinkhorn, 1964).

    X is the matrix with those sums that is nearest to A in relative entropy. With `log`, the matrix holds log A, and
    -inf stands for zero; so `scale(-cost / epsilon, log=True)` is entropic optimal transport. Cells that a sparse
    matrix does not store are zero in either case. Raises `ImpossibleError` if A's zeros rule the sums out.

    >>> scale([[1, 4], [1, 1]]).matrix.round(3).tolist()
    [[0.333, 0.667], [0.667, 0.333]]
    """
    values, labels = read_matrix(matrix, "logarithms" if log else "weights")
    row_sums, column_sums = read_margins(rows, columns, labels)
    result = scale_checked(values, row_sums, column_sums, labels, log=log, tolerance=read_tolerance(tolerance))
    if not result.converged:
        warn_unconverged(f"Scaling stopped with a sum off by {result.error:.2g}.")
    return result


def scale_checked(
    values: Any, rows: FloatArray, columns: FloatArray, labels: Labels, *, log: bool, tolerance: float
) -> Scaling:
    """`scale` for inputs that have been read already."""
    values, forced = _without_forced_cells(values, rows, columns, labels, -np.inf if log else 0.0)
    if rows.all() and columns.all():
        found = _balance(values, rows, columns, log, tolerance)
    else:
        found = _balance_positive_lines(values, rows, columns, log, tolerance)
    missed = misses(found.matrix, rows, columns)
    converged = bool((missed <= tolerance * np.append(rows, columns)).all())
    factors = found.log_row_factors, found.log_column_factors
    return Scaling(found.matrix, float(missed.max()), converged, found.steps, forced, *factors, labels)


def _without_forced_cells(
    values: Any, rows: FloatArray, columns: FloatArray, labels: Labels, zero: float
) -> tuple[Any, IntArray]:
    if sparse.issparse(values):
        stored = values.tocoo()
        positive = stored.data > zero
        cells = Cells(stored.row.astype(np.int64), stored.col.astype(np.int64), values.shape).only(positive)
        usable = usable_cells(cells, rows, columns, labels)
        forced = cells.only(~usable)
        values = cells.only(usable).matrix(stored.data[positive][usable])
    elif values.min() > zero and rows.all() and columns.all():
        return values, np.empty((0, 2), np.int64)
    else:
        cells = Cells.where(values > zero)
        forced = cells.only(~usable_cells(cells, rows, columns, labels))
        values = values.copy()
        values[forced.row, forced.column] = zero
    return values, np.column_stack([forced.row, forced.column])


def _balance(values: Any, rows: FloatArray, columns: FloatArray, log: bool, tolerance: float) -> Balance:
    """Newton's system has an unknown for each column, so a wide matrix is solved on its side."""
    if len(columns) > len(rows):
        turned = _balance(_transposed(values), columns, rows, log, tolerance)
        return Balance(_transposed(turned.matrix), turned.log_column_factors, turned.log_row_factors, turned.steps)
    return (balance_logarithms if log else balance_weights)(values, rows, columns, tolerance / 2)


def _balance_positive_lines(values: Any, rows: FloatArray, columns: FloatArray, log: bool, tolerance: float) -> Balance:
    kept_rows, kept_columns = np.flatnonzero(rows), np.flatnonzero(columns)
    found = _balance(values[kept_rows][:, kept_columns], rows[kept_rows], columns[kept_columns], log, tolerance)
    if sparse.issparse(values):
        part = found.matrix.tocoo()
        matrix = sparse.csr_array((part.data, (kept_rows[part.row], kept_columns[part.col])), shape=values.shape)
    else:
        matrix = np.zeros(values.shape)
        matrix[np.ix_(kept_rows, kept_columns)] = found.matrix
    row_factors, column_factors = np.full(len(rows), -np.inf), np.full(len(columns), -np.inf)
    row_factors[kept_rows], column_factors[kept_columns] = found.log_row_factors, found.log_column_factors
    return Balance(matrix, row_factors, column_factors, found.steps)


def _transposed(matrix: Any) -> Any:
    return matrix.T.tocsr() if sparse.issparse(matrix) else np.ascontiguousarray(matrix.T)
