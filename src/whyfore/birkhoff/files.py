"""Matrices and their sums in files, with or without labels."""

import os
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
from whyfore.common.numbers import MISSING, NUMBER, UNREAD, read_cell
from whyfore.common.tables import csv_text, first_sheet, table_of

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
    sheet = first_sheet(path)
    text = table_of(sheet, header=False, numbers=False)
    if len(text) == 1 and not any(map(_is_number, text.iloc[0])):
        raise InputError(f"{path}: the matrix is empty. Put rows of numbers under the header.")
    text = _labels_first(text, path)
    labelled = labelled or _find_labels(text.iloc[0].tolist(), text.iloc[:, 0].tolist(), path)
    has_header, has_names = labelled in ("both", "columns"), labelled in ("both", "rows")
    cells = table_of(sheet, header=has_header).iloc[:, text.columns]
    top, first = _header(text, cells), text.loc[cells.index[:1]].to_numpy().ravel()
    if has_header and len(first) > 2 and _are_remarks(first[1:]) and not any(map(_is_number, first)):
        raise InputError(f"{path}, line {cells.index[0]}: this looks like a second header. Keep just one.")
    if labelled == "both" and top[0] and not top[-1]:  # R leaves out the corner, so its header is one cell short
        top = ["", *top[:-1]]
    rows = text.iloc[:, 0].loc[cells.index].tolist() if has_names else range(1, len(cells) + 1)
    columns = top[has_names:] if has_header else range(1, len(top) - has_names + 1)
    table = _numbers(cells.iloc[:, int(has_names) :]).set_axis(rows).set_axis(columns, axis="columns")
    table = _without_totals(_without_totals(table, "row", path).T, "column", path).T
    return MatrixFile(table, labelled, top[0] if labelled == "both" else "")


def read_line_of_numbers(given: str | None, option: str) -> float | list[float] | pd.Series | None:
    """One number, numbers between commas, or the name of a file that holds numbers with or without labels."""
    if given is None:
        return None
    try:
        numbers = [float(part) for part in given.split(",")]
    except ValueError as error:
        if os.path.exists(given):  # noqa: PTH110  Path.exists raises on a very long name
            return _read_line_file(Path(given), option)
        raise InputError(
            f"{option} {given}: there is no such file. Give a file, one number, or numbers such as 3,2.5,4."
        ) from error
    return numbers[0] if len(numbers) == 1 else numbers


def _read_line_file(path: Path, option: str) -> list[float] | pd.Series:
    sheet = first_sheet(path)
    text = table_of(sheet, header=False, numbers=False)
    numeric = [place for place in text.columns if any(map(_is_number, text[place]))]
    if not numeric:
        raise InputError(f"{path}: {option} needs numbers, and this file has none.")
    under_words = len(text) == 2 and not any(map(_is_number, text.iloc[0]))
    if len(numeric) > 1 and (len(text) == 1 or under_words):
        cells = _numbers(table_of(sheet, header=under_words).iloc[:, numeric])
        return cells.iloc[0] if under_words else cells.iloc[0].tolist()
    if len(numeric) > 1 and text.shape[1] > 2:
        raise InputError(f"{path}: {option} needs one column of numbers, with or without labels. Take the others out.")
    cells = table_of(sheet, header=read_cell(text[numeric[-1]].iloc[0]).kind == UNREAD or not text.iloc[0, 0])
    values = _numbers(cells.iloc[:, numeric[-1:]])
    if text.shape[1] == 1:
        return list(values.iloc[:, 0])
    names = text.drop(columns=numeric[-1]).iloc[:, 0].loc[cells.index]
    return _without_totals(values.set_axis(names), "row", path).iloc[:, 0]


def _header(text: pd.DataFrame, cells: pd.DataFrame) -> list[str]:
    """The line just above the cells, as written. Lines above that are titles."""
    above = text[text.index < cells.index.min()]
    return list(above.iloc[-1] if len(above) else text.iloc[0])


def _labels_first(text: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The first column of words holds the labels, wherever it stands. Further ones hold remarks."""
    body = text.iloc[1 : 1 + _CELLS_LOOKED_AT].to_numpy().T
    words = [place for place, cells in enumerate(body) if not any(map(_is_number, cells)) and _are_remarks(cells)]
    entries = text.columns.difference(words)
    if not words or words == [0] or (len(entries) < 2 and len(words) < 2) or len(text) < 3:
        return text
    if len(entries) < 2:
        raise InputError(f"{path}: this looks like a list of pairs. Lay it out as a grid, as a pivot table does.")
    for place in words[1:]:
        progress.note(f"{path}: the column {text[place].iloc[0]!r} holds no numbers, and is left out.")
    return text[[words[0], *entries]]


def _are_remarks(cells: Sequence[str]) -> bool:
    return any(read_cell(cell).kind == UNREAD and not cell[0].isdigit() for cell in cells)


def _numbers(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.copy(deep=False)
    for place in np.flatnonzero([kind.kind not in "iuf" for kind in cells.dtypes]):
        written = cells.iloc[:, place].astype(object)
        read = written.map(_number_or_text)
        # Such a column did not have its decimal mark settled, so 1,234 in it is refused and not guessed at.
        doubtful = written.astype(str).str.fullmatch(r"-?[1-9]\d{0,2},\d{3}") & (read.dtype.kind == "f")
        cells.isetitem(place, read.astype(object).mask(doubtful, written) if doubtful.any() else read)
    return cells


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
