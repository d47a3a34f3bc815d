"""Reading and writing plain tables."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.common.cells import Column, Sheet, guarded, whole
from whyfore.common.errors import InputError
from whyfore.common.files import write_text
from whyfore.common.numbers import AMBIGUOUS, MISSING, NUMBER, read_cell, read_numbers
from whyfore.common.sheets import open_sheets

_NOTE = re.compile(r"(?i)[#*©]|(sources?|notes?|footnotes?|generated|exported|downloaded|last updated?)\b.*[: ]")
_TOP_ROWS = 200


def read_table(path: Path | str, *, header: bool = True, numbers: bool = True) -> pd.DataFrame:
    """A table as users save it, indexed by each row's line in the file.

    It may be text with any usual separator, a workbook (its first visible sheet with cells), Parquet or a zip. Empty
    rows, titles above, notes below and repeats of the header are left out.

    With `numbers`, a column that holds only numbers and missing-value words becomes numeric, and empty cells are
    missing; every other cell stays text, so that the region NA is not lost. Without `numbers`, an empty cell is "".
    Without `header`, the columns are numbered and the first row is data.
    """
    sheets = (part.load() for part in open_sheets(path) if not part.hidden)
    sheet = next((sheet for sheet in sheets if sheet.columns), None)
    if sheet is None:
        raise InputError(f"{path}: this file is empty. Put a table in it.")
    if sheet.names and not header and not numbers:
        tops = (pa.array([name]) for name in sheet.names[-1])
        texts = (Column(pa.concat_arrays([top, column.text])) for top, column in zip(tops, sheet.columns, strict=True))
        sheet = Sheet(sheet.where, sheet.name, tuple(texts), np.arange(len(sheet.lines) + 1) + 1)
    names: list[str] | range
    if sheet.names:
        names = list(sheet.names[-1]) if header else range(len(sheet.columns))
    else:
        sheet = _trimmed(sheet, header)
        sheet, names = _headed(sheet) if header else (sheet, range(len(sheet.columns)))
    columns = _typed(sheet) if numbers else [pd.array(column.text, dtype="str") for column in sheet.columns]
    return pd.DataFrame(dict(enumerate(columns)), index=sheet.lines).set_axis(names, axis="columns")


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which no text cell can run as a spreadsheet formula. `read_table` reads it back the same."""
    safe = pd.DataFrame({place: _as_text(column) for place, (_, column) in enumerate(table.items())})
    text = safe.set_axis(_as_text(table.columns.to_flat_index().to_series()), axis="columns")
    # Python quotes only the characters that end its rows, so end them with both and then take the first off.
    rows = str(text.to_csv(index=False, lineterminator="\r\n")).split('"')
    rows[::2] = [unquoted.replace("\r\n", "\n") for unquoted in rows[::2]]
    return '"'.join(rows)


def write_csv(table: pd.DataFrame, path: Path | str) -> None:
    """Write `csv_text` atomically."""
    write_text(path, csv_text(table))


def _as_text(column: pd.Series) -> pd.Series:
    column = column.reset_index(drop=True)
    if isinstance(column.dtype, pd.StringDtype):
        return pd.Series(guarded(whole(pa.array(column.array))), dtype="str")
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.PeriodDtype):
        return column
    cells = column.to_numpy(dtype=object, copy=True)
    texts = [not (pd.api.types.is_number(cell) or pd.isna(cell) is True) for cell in cells]
    cells[texts] = guarded(pa.array(map(str, cells[texts]), pa.string())).to_pylist()
    return pd.Series(cells, dtype=object)


def _trimmed(sheet: Sheet, header: bool) -> Sheet:
    """The sheet without its titles and notes."""
    filled = np.array([column.filled() for column in sheet.columns])
    counts, first = filled.sum(axis=0), sheet.columns[0]
    usual = int(np.quantile(counts, 0.75, method="higher"))
    apart = np.diff(sheet.lines, prepend=0) > 1
    if apart.mean() > 0.9:  # every row is followed by an empty one
        apart[:] = False
    keep = np.ones(len(counts), dtype=bool)
    lone = filled[0] & (counts == 1)
    for row in range(min(len(counts) - 1, _TOP_ROWS)):
        text = first.at(row)
        short = filled[0, row] and counts[row] < counts[row + 1 : row + 4].max() and counts[row] < usual
        set_off = apart[row + 1 : row + 4].any() or text.endswith(":") or 2 * counts[row] <= usual
        # In one column, only a gap or a comment mark tells a title from the header.
        above = usual == 1 and (text.startswith("#") or (apart[row + 1] and apart.sum() == 1 and row + 2 < len(counts)))
        title = (lone[row] and usual > 1) or (header and short and set_off and counts[row] <= 2) or above
        if not title or read_cell(text).kind == NUMBER:
            break
        keep[row] = False
    end = len(counts)
    while usual > 1 and end > 1 and lone[end - 1] and keep[end - 1]:
        end -= 1
    notes = (row for row in range(end, len(counts)) if apart[row] or _NOTE.match(first.at(row)))
    keep[next(notes, len(counts)) :] = False
    if usual > 1 and lone.any():
        keep &= ~(lone & first.where(lambda text: pc.starts_with(text, "#")))
    if keep.all():
        return sheet
    kept = sheet.take(np.flatnonzero(keep))
    return Sheet.of_columns(kept.where, kept.name, kept.columns, kept.lines, kept.separator)


def _headed(sheet: Sheet) -> tuple[Sheet, list[str]]:
    """Take the header off, and any repeat of it."""
    top = sheet.rows(slice(1))[0]
    if repeated := [name for name, count in Counter(top).items() if name and count > 1]:
        raise InputError(f"{sheet.where}, {sheet.line(0)}: two columns are named {repeated[0]!r}. Rename one.")
    if not top[-1] and sheet.separator and (filled := sheet.columns[-1].filled()).mean() < 0.5:
        raise too_many_cells(sheet, int(filled.argmax()))
    again = np.ones(len(sheet.lines), dtype=bool)
    for name, column in zip(top, sheet.columns, strict=True):
        if again[1:].any():
            again &= column.equals(name)
    body = sheet.take(np.flatnonzero(~again) if again[1:].any() and len(top) > 1 else slice(1, None))
    return body, [name or f"Unnamed: {place}" for place, name in enumerate(top)]


def too_many_cells(sheet: Sheet, row: int) -> InputError:
    """The error for a row that is longer than the header, whose cells may have slipped to the right."""
    return InputError(
        f"{sheet.where}, {sheet.line(row)}: this row has more cells than the header. Name the last column, or put "
        f"quotation marks around the cell that holds {sheet.separator!r}."
    )


def _typed(sheet: Sheet) -> list[object]:
    likely = [place for place, column in enumerate(sheet.columns) if _may_be_numeric(column)]
    read = read_numbers([sheet.columns[place] for place in likely], sheet.separator)
    numeric = {}
    for place, values, kinds in zip(likely, read.values, read.kinds, strict=True):
        column = sheet.columns[place]
        if not np.isin(kinds, (NUMBER, MISSING, AMBIGUOUS)).all():
            continue
        if (kinds == AMBIGUOUS).any():
            row = int((kinds == AMBIGUOUS).argmax())
            raise InputError(
                f"{sheet.where}, {sheet.line(row)}: the mark in {column.at(row)!r} may be a decimal mark or group "
                "thousands. Save the file without thousands separators, or as an Excel workbook."
            )
        if (typed := _numeric(column, values, kinds == MISSING)) is not None:
            numeric[place] = typed
    return [
        numeric[place] if place in numeric else pd.array(pc.if_else(column.filled(), column.text, None), dtype="str")
        for place, column in enumerate(sheet.columns)
    ]


def _may_be_numeric(column: Column) -> bool:
    top = column.take(slice(20)).text.to_pylist()
    return all(read_cell(cell).kind in (NUMBER, MISSING) or cell in ("inf", "-inf") for cell in top)


def _numeric(column: Column, values: FloatArray, missing: BoolArray) -> np.ndarray | None:
    """Whole numbers as integers. None for codes such as 007, and for a column of nothing but words."""
    if missing.all():
        return None if column.filled().any() else values
    if column.is_text and _matches(column, r"^(0\d+|\d{19,})$").any():
        return None
    if missing.any() or (values != np.round(values)).any() or np.abs(values).max() >= 2.0**63:
        return values
    if _matches(column, r"^-?\d+$").all():
        return np.array(column.text.cast(pa.int64()))
    # Thousands marks aside, what is written with a decimal mark stays a float.
    return values if _matches(column, r"[.,](\d\d?|\d{4,})$|[eE]").any() else values.astype(np.int64)


def _matches(column: Column, pattern: str) -> BoolArray:
    return column.where(lambda text: pc.match_substring_regex(text, pattern))
