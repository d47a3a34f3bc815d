"""Matrices and their sums in files, with or without labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from whyfore.common import progress
from whyfore.common.errors import InputError
from whyfore.common.files import write_text
from whyfore.common.numbers import MISSING, NUMBER, read_cell
from whyfore.common.tables import csv_text, read_table

Labelled = Literal["both", "rows", "columns", "none"]

_TOTAL = re.compile(r"(?i)(grand |row |column )?(totals?|sum)|all")
_INFINITY = re.compile(r"(?i)([-+−]?)(inf|infinity|∞)")
_CELLS_LOOKED_AT = 50


@dataclass(frozen=True)
class MatrixFile:
    """A matrix as read. A side without labels in the file is numbered from 1, and written without them again."""

    table: pd.DataFrame
    labelled: Labelled
    corner: str = ""

    def laid_out(self, matrix: np.ndarray) -> pd.DataFrame:
        """Another matrix of this shape, with the row labels as its first column."""
        table = pd.DataFrame(matrix, columns=self.table.columns)
        table.insert(0, self.corner, self.table.index, allow_duplicates=True)
        return table

    def write(self, matrix: np.ndarray, path: Path) -> None:
        table = self.laid_out(matrix)
        table = table if self.labelled in ("both", "rows") else table.iloc[:, 1:]
        text = csv_text(table)
        write_text(path, text if self.labelled in ("both", "columns") else text.partition("\n")[2])


def read_matrix_file(path: Path, labelled: Labelled | None = None) -> MatrixFile:
    """Read a matrix. Cells that are no numbers stay as they were written, for the solver's check to name."""
    text = read_table(path, header=False, numbers=False)
    top, left = text.iloc[0].tolist(), text.iloc[:, 0].tolist()
    if len(text) == 1 and not any(map(_is_number, top)):
        raise InputError(f"{path}: the matrix is empty. Put rows of numbers under the header.")
    labelled = labelled or _find_labels(top, left, path)
    has_header, has_names = labelled in ("both", "columns"), labelled in ("both", "rows")
    cells = read_table(path, header=has_header)
    if labelled == "both" and top[0] and not top[-1]:  # R leaves out the corner, so its header is one cell short
        top = ["", *top[:-1]]
    rows = text.iloc[:, 0].loc[cells.index].tolist() if has_names else range(1, len(cells) + 1)
    columns = top[has_names:] if has_header else range(1, len(top) - has_names + 1)
    table = cells.iloc[:, int(has_names) :].set_axis(rows).set_axis(columns, axis="columns")
    for place in np.flatnonzero([kind.kind not in "iuf" for kind in table.dtypes]):
        table.isetitem(place, table.iloc[:, place].astype(object).map(_number_or_text))
    table = _without_totals(_without_totals(table, "row", path).T, "column", path).T
    return MatrixFile(table, labelled, top[0] if labelled == "both" else "")


def read_line_of_numbers(given: str | None, option: str) -> float | list[float] | pd.Series | None:
    """One number, numbers between commas, or the name of a file that holds numbers with or without labels."""
    if given is None:
        return None
    if not Path(given).is_file():
        try:
            numbers = [float(part) for part in given.split(",")]
        except ValueError as error:
            raise InputError(
                f"{option} {given}: there is no such file. Give a file, one number, or numbers such as 3,2.5,4."
            ) from error
        return numbers[0] if len(numbers) == 1 else numbers
    text = read_table(given, header=False, numbers=False)
    two_in_a_row = text.shape[1] == 2 and len(text) <= 2 and all(map(_is_number, text.iloc[-1]))
    across = text.shape[1] > 2 or (two_in_a_row and (len(text) == 1 or not _is_number(text.iat[0, 1])))
    if across and len(text) > 2:
        raise InputError(f"{given}: {option} needs a column of numbers, with a column of labels before it or without.")
    has_header = len(text) == 2 if across else not _is_number(text.iat[0, -1])
    cells = read_table(given, header=has_header)
    values = [_number_or_text(cell) for cell in (cells.iloc[0] if across else cells.iloc[:, -1])]
    if across:
        return pd.Series(values, cells.columns) if has_header else values
    return pd.Series(values, text.iloc[:, 0].loc[cells.index]) if text.shape[1] == 2 else values


def _find_labels(top: Sequence[str], left: Sequence[str], path: Path) -> Labelled:
    """Words are labels. Numbers may be labels too (years, zones), and where the file does not show which, we ask."""
    header, names = _are_words(top[1:]), _are_words(left[1:])
    if _is_number(top[0]) and not header and not names:
        unsquare = len(top) != len(left)
        if not any(_are_years(line) or (unsquare and _count_up(line)) for line in (top, left)):
            return "none"
    elif header and names:
        return "both"
    elif header or names:
        unsure, others = (left[1:], top) if header else (top[1:], left)
        if _may_be_labels(unsure) and (not top[0] or (header and not top[-1]) or _are_years(unsure)):
            return "both"
        if not _may_be_labels(unsure) or (len(unsure) == len(others) and not _ascend(unsure)):
            return "columns" if header else "rows"
    else:
        return "both" if _may_be_labels(top[1:]) and _may_be_labels(left[1:]) and len(top) > 2 else "none"
    raise InputError(
        f"{path}: the numbers in the first row or column may be labels or entries. "
        "Say which sides have labels, with --labels both, rows, columns or none."
    )


def _is_number(cell: str) -> bool:
    """A code such as 007 is not one."""
    return (read_cell(cell).kind == NUMBER and not re.fullmatch(r"0\d+", cell)) or bool(_INFINITY.fullmatch(cell))


def _are_words(cells: Sequence[str]) -> bool:
    """One word among numbers is a slip of the keyboard, unless the numbers could be labels as well."""
    filled = [cell for cell in cells[:_CELLS_LOOKED_AT] if cell and not _TOTAL.fullmatch(cell)]
    words = [cell for cell in filled if not _is_number(cell)]
    if len(words) == len(filled):
        return bool(words)
    return sum(read_cell(cell).kind != MISSING for cell in words) > len(filled) / 2


def _may_be_labels(cells: Sequence[str]) -> bool:
    """Entries repeat or have fractions; labels do neither."""
    return (
        len(set(cells)) == len(cells) and all(cell.isdecimal() or not _is_number(cell) for cell in cells) and all(cells)
    )


def _count_up(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(list(cells) == [str(first + k) for k in range(len(cells))] for first in (0, 1))


def _ascend(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal()]
    return numbers == sorted(numbers)


def _are_years(cells: Sequence[str]) -> bool:
    years = [cell for cell in cells if not _TOTAL.fullmatch(cell)]
    return len(years) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in years) and years == sorted(set(years))


def _number_or_text(cell: object) -> object:
    """A column comes as text if one of its cells is no number. Only that one should be named."""
    if not isinstance(cell, str):
        return cell
    if infinite := _INFINITY.fullmatch(cell):
        return -np.inf if infinite[1] in ("-", "−") else np.inf
    reading = read_cell(cell)
    return reading.value if reading.kind in (NUMBER, MISSING) else cell


def _without_totals(table: pd.DataFrame, side: str, path: Path) -> pd.DataFrame:
    if len(table) < 2 or not _TOTAL.fullmatch(str(table.index[-1])):
        return table
    numbers = table.apply(pd.to_numeric, errors="coerce")
    totals = numbers.iloc[-1].dropna()
    if np.allclose(totals, numbers.iloc[:-1].sum()[numbers.iloc[-1].notna().to_numpy()], rtol=0.02, atol=0):
        progress.note(f"{path}: the {side} {table.index[-1]!r} holds the sums of the others, and is left out.")
        return table.iloc[:-1]
    if str(table.index[-1]).lower() == "all":
        return table
    raise InputError(
        f"{path}: the {side} {table.index[-1]!r} does not hold the sums of the others. If it holds the sums that you "
        "want, take it out and give them with --rows or --columns; if it holds entries, rename it."
    )
