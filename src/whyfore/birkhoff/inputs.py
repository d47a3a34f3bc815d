"""Checking matrices, margins and counts at the boundary, and naming the rows and columns at fault."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy import sparse

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError, LimitError, unknown_name

if TYPE_CHECKING:
    import pandas as pd

type Matrix = Any  # nested lists, an ndarray, a DataFrame or a SciPy sparse array
type Margin = Any  # one number for all, a number for each, or a Series or mapping by label
type Side = Literal["row", "column"]
type Entries = Literal["weights", "logarithms", "numbers"]

MOST_CELLS = 250_000_000
LARGEST_LOGARITHM = 1e12
_LARGEST_NUMBER = 1e150  # squares and sums stay finite
_MOST_LISTED = 8


@dataclass(frozen=True)
class Labels:
    """What the user calls the rows and columns: a DataFrame's labels, or positions from 0."""

    rows: Sequence[Hashable]
    columns: Sequence[Hashable]

    @classmethod
    def positions(cls, shape: tuple[int, ...]) -> Labels:
        return cls(range(shape[0]), range(shape[1]))

    def of(self, side: Side) -> Sequence[Hashable]:
        return self.rows if side == "row" else self.columns

    def cell(self, row: int, column: int) -> str:
        return f"row {self.rows[row]!r}, column {self.columns[column]!r}"

    def lines(self, side: Side, places: Iterable[int]) -> str:
        """Such as "rows 'a', 'b' and 'c'"."""
        names = [repr(self.of(side)[place]) for place in places]
        if len(names) > _MOST_LISTED:
            names[_MOST_LISTED - 1 :] = [f"{len(names) - _MOST_LISTED + 1:,} more"]
        return f"{side} {names[0]}" if len(names) == 1 else f"{side}s {', '.join(names[:-1])} and {names[-1]}"

    def table(self, matrix: Any) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(dense(matrix), index=self.rows, columns=self.columns)


def read_matrix(matrix: Matrix, entries: Entries) -> tuple[Any, Labels]:
    """The matrix as a C-ordered float array, or as a CSR array if it was sparse. It may share the caller's memory."""
    if sparse.issparse(matrix) and matrix.ndim == 2 and matrix.dtype.kind != "c":
        values = sparse.csr_array(matrix, dtype=np.float64, copy=True)
        values.sum_duplicates()
        labels = Labels.positions(values.shape)
    else:
        values, labels = _read_dense(matrix)
    if 0 in values.shape:
        raise InputError("The matrix is empty. Give at least one row and one column.")
    _check_entries(values, labels, entries)
    return values, labels


def dense(matrix: Any, absent: float = 0.0) -> FloatArray:
    """A sparse matrix in full, with `absent` in the cells that it does not store."""
    if not sparse.issparse(matrix):
        return np.asarray(matrix)
    check_size(*matrix.shape)
    full, stored = np.full(matrix.shape, absent), matrix.tocoo()
    full[stored.row, stored.col] = stored.data
    return full


def read_margins(rows: Margin, columns: Margin, labels: Labels) -> tuple[FloatArray, FloatArray]:
    """The sums wanted. Rows default to 1, and a side left out shares the other side's total equally."""
    height, width = len(labels.rows), len(labels.columns)
    if rows is None and columns is not None:
        wanted = read_line(columns, labels, "column", "sum")
        rows, columns = wanted.sum() / height, wanted
    row_sums = read_line(1.0 if rows is None else rows, labels, "row", "sum")
    column_sums = read_line(row_sums.sum() / width if columns is None else columns, labels, "column", "sum")
    total, other = row_sums.sum(), column_sums.sum()
    if abs(total - other) > 1e-11 * max(total, other):
        raise InputError(
            f"The row sums add up to {total:.13g} but the column sums to {other:.13g}. "
            "Both count every cell once, so make the two totals equal."
        )
    if total == 0:
        raise InputError("Every row and column sum is 0. Give at least one positive sum on each side.")
    return row_sums, column_sums * (total / other)


def read_line(given: Margin, labels: Labels, side: Side, what: str, entries: Entries = "weights") -> FloatArray:
    """One number for each row or each column."""
    names = labels.of(side)
    if hasattr(given, "keys"):
        given = _by_label(given, names, side, what)
    cells = np.asarray(given, dtype=None if isinstance(given, np.ndarray) else object)
    if cells.ndim and cells.shape != (len(names),):
        raise InputError(f"There are {len(names)} {side}s, but {cells.size} {side} {what}s. Give one for each {side}.")
    values = _numbers(np.broadcast_to(cells, len(names)))
    if not _all_valid(values, entries):
        place = _first_invalid(values, entries)
        fault = _fault(values[place], np.broadcast_to(cells, len(names))[place], entries)
        raise InputError(f"The {what} for {labels.lines(side, [place])} {fault}")
    return values


def read_count(value: object, name: str, least: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def read_tolerance(value: object) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"The tolerance must lie between 0 and 1, not {value!r}.")
    return float(value)


def read_seed(rng: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise InputError(f"The seed must be a whole number of at least 0, or a generator, not {rng!r}.") from error


def check_size(*shape: int) -> None:
    if np.prod(shape, dtype=float) > MOST_CELLS:
        size = " by ".join(f"{length:,}" for length in shape)
        raise LimitError(f"{size} numbers are more than the limit of {MOST_CELLS:,} (2 GB). Work in smaller parts.")


def misses(matrix: Any, rows: FloatArray, columns: FloatArray) -> FloatArray:
    """How far each row's sum, then each column's, is from the one wanted."""
    sums: FloatArray = np.append(matrix @ np.ones(len(columns)), np.ones(len(rows)) @ matrix)
    return np.abs(sums - np.append(rows, columns))


def _read_dense(matrix: Matrix) -> tuple[FloatArray, Labels]:
    try:
        cells = np.asarray(np.ma.filled(matrix.astype(float), np.nan) if np.ma.isMaskedArray(matrix) else matrix)
    except ValueError as error:
        raise InputError("The matrix's rows differ in length. Give every row the same number of entries.") from error
    if cells.ndim != 2:
        raise InputError(f"A matrix of real numbers in rows and columns is needed, not one of shape {cells.shape}.")
    check_size(*cells.shape)
    labelled = hasattr(matrix, "columns") and hasattr(matrix, "index")
    labels = Labels(matrix.index.tolist(), matrix.columns.tolist()) if labelled else Labels.positions(cells.shape)
    values = _numbers(cells)
    if cells.dtype.kind not in "biuf" and np.isnan(values).any():
        row, column = np.argwhere(np.isnan(values))[0]
        raise InputError(f"The entry in {labels.cell(row, column)} {_fault(np.nan, cells[row, column], 'numbers')}")
    return values, labels


def _numbers(cells: Any) -> FloatArray:
    """Floats, with NaN for whatever is no number."""
    if cells.dtype.kind in "biuf":
        return np.ascontiguousarray(cells, dtype=np.float64)
    return np.array([_number(cell) for cell in cells.ravel().tolist()]).reshape(cells.shape)


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except TypeError, ValueError, OverflowError:
        return np.nan


def _by_label(given: Mapping[Hashable, Any], names: Sequence[Hashable], side: Side, what: str) -> list[Any]:
    """A Series goes by position if the matrix has no labels. Case matters only where it tells two labels apart."""
    pairs = list(given.items())
    keys = [key for key, _ in pairs]
    if keys == list(names) or (isinstance(names, range) and set(keys) != set(names)):
        return [value for _, value in pairs]
    spelling: Callable[[Hashable], Hashable] = _folded if len(set(map(_folded, names))) == len(names) else repr
    known, values = set(map(spelling, names)), {spelling(key): value for key, value in pairs}
    for key in keys:
        if spelling(key) not in known:
            raise unknown_name(side, key, names, f"The {side} {what}s")
    if len(known) < len(names) or len(values) < len(keys):
        raise InputError(f"A {side} label appears twice, so the {what}s cannot go by label. Give them as a list.")
    for name in names:
        if spelling(name) not in values:
            raise InputError(f"No {what} is given for {side} {name!r}. Give one for each {side}.")
    return [values[spelling(name)] for name in names]


def _folded(label: Hashable) -> str:
    return unicodedata.normalize("NFC", str(label)).strip().casefold()


def _check_entries(matrix: Any, labels: Labels, entries: Entries) -> None:
    values = matrix.data if sparse.issparse(matrix) else matrix.ravel()
    if _all_valid(values, entries):
        return
    place = _first_invalid(values, entries)
    if sparse.issparse(matrix):
        row, column = int(np.searchsorted(matrix.indptr, place, side="right")) - 1, matrix.indices[place]
    else:
        row, column = divmod(place, matrix.shape[1])
    raise InputError(f"The entry in {labels.cell(row, column)} {_fault(values[place], None, entries)}")


def _valid(values: FloatArray, entries: Entries) -> Any:
    if entries == "logarithms":
        return (np.abs(values) <= LARGEST_LOGARITHM) | (values == -np.inf)
    return (values >= (0 if entries == "weights" else -_LARGEST_NUMBER)) & (values <= _LARGEST_NUMBER)


def _all_valid(values: FloatArray, entries: Entries) -> bool:
    ends = np.array([values.min(initial=0), values.max(initial=0)])
    return bool(_valid(values if ends[0] == -np.inf else ends, entries).all())


def _first_invalid(values: FloatArray, entries: Entries) -> int:
    return int(np.argmin(_valid(values, entries)))


def _fault(value: float, written: object, entries: Entries) -> str:
    if np.isnan(value):
        if isinstance(written, str | complex) and str(written).strip() not in ("", "nan"):
            return f"is {str(written)!r}, which is not a real number. Write a number there."
        return "is missing. Write a number there."
    if np.isinf(value):
        return "is infinite. Write a finite number there."
    if entries == "logarithms":
        return f"is {value:g}, past the limit of ±{LARGEST_LOGARITHM:g} for a logarithm. Write -inf to forbid a cell."
    if entries == "weights" and value < 0:
        return f"is negative ({value:g}). It must be 0 or more."
    return f"is {value:g}, past the limit of ±{_LARGEST_NUMBER:g}. Use smaller units."
