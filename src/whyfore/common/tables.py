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
_PLAIN = re.compile(r"-?(\d+\.?\d*|inf)")
_TOP_ROWS = 200
_TEXT = pa.large_string()


def read_table(path: Path | str, *, header: bool = True, numbers: bool = True) -> pd.DataFrame:
    """A table as users save it, indexed by each row's line in the file.

    It may be text with any usual separator, a workbook (its first visible sheet with cells), Parquet or a zip. Empty
    rows, titles above, notes below, Markdown fences and repeats of the header are left out.

    With `numbers`, a column that holds only numbers and missing-value words becomes numeric, and empty cells are
    missing; every other cell stays text, so that the region NA is not lost. Without `numbers`, an empty cell is "".
    Without `header`, the columns are numbered and the first row is data.
    """
    return table_of(first_sheet(path), header=header, numbers=numbers)


def first_sheet(path: Path | str) -> Sheet:
    """The cells that `read_table` reads."""
    sheets = (part.load() for part in open_sheets(path) if not part.hidden)
    cells = (_without_markdown(sheet) if sheet.separator else sheet for sheet in sheets if sheet.columns)
    sheet = next((sheet for sheet in cells if sheet.columns), None)
    if sheet is None:
        raise InputError(f"{path}: this file is empty. Put a table in it.")
    return sheet


def table_of(sheet: Sheet, *, header: bool = True, numbers: bool = True) -> pd.DataFrame:
    """`read_table` for cells that are already loaded, so that one file can be looked at in several ways."""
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
    if table.columns.empty:
        return "\n"
    header = ",".join(_written(table.columns.to_flat_index().to_series()).to_pylist())
    rows = pc.binary_join_element_wise(*(_written(column) for _, column in table.items()), pa.scalar(",", _TEXT))
    return "".join([(row or '""') + "\n" for row in [header, *rows.to_pylist()]])  # a lone empty cell is still a row


def write_csv(table: pd.DataFrame, path: Path | str) -> None:
    """Write `csv_text` atomically."""
    write_text(path, csv_text(table))


def _written(column: pd.Series) -> pa.Array:
    """Each cell as it stands in a CSV."""
    if column.dtype == np.float64:
        return _written_floats(column.to_numpy())
    if isinstance(column.dtype, pd.StringDtype):
        text = guarded(whole(pa.array(column.array)))
    elif column.dtype.kind in "iu":
        text = whole(pa.array(column))
    elif column.dtype.kind != "O" or isinstance(column.dtype, pd.PeriodDtype):
        text = whole(pa.array(column.astype("str").array))
    else:
        cells = column.to_numpy(dtype=object)
        text = pa.array([None if pd.isna(cell) is True else str(cell) for cell in cells], _TEXT)
        text = pc.if_else(pa.array(map(pd.api.types.is_number, cells), pa.bool_()), text, guarded(text))
    text = text.cast(_TEXT).fill_null("")
    return pc.replace_substring_regex(pc.replace_substring(text, '"', '""'), r'(?s)^.*[",\r\n].*$', r'"\0"')


def _written_floats(values: FloatArray) -> pa.Array:
    """Arrow finds the digits many times quicker than Python, but it writes 1.0 as 1, and 12 billion with an e."""
    text = pa.array(values, from_pandas=True).cast(_TEXT)
    if (odd := (values == np.trunc(values)) | (np.abs(values) >= 1e10)).any():
        text = pc.replace_with_mask(text, odd, pa.array(map(repr, values[odd].tolist()), _TEXT))
    return text.fill_null("") if text.null_count else text


def _without_markdown(sheet: Sheet) -> Sheet:
    """A table pasted from a chat or a README, without its code fence, the prose outside it, and its header's rule."""
    first, keep = sheet.columns[0], np.ones(len(sheet.lines), dtype=bool)
    if first.may_hold(b"`") or first.may_hold(b"~"):
        fences = _matches(first, r"^(`{3,}|~{3,}) ?\w*$")
        for column in sheet.columns[1:]:
            fences = fences & ~column.filled()
        paired = fences.any() and fences.sum() % 2 == 0
        keep = ~fences & (np.cumsum(fences) % 2 == 1) if paired else ~fences
    if sheet.separator == "|":
        rules = np.all([_matches(column, r"^(:?-{3,}:?|:-+:?|-+:)?$") for column in sheet.columns], axis=0)
        keep[np.flatnonzero(rules[:_TOP_ROWS])[:1]] = False
    return _kept(sheet, keep)


def _kept(sheet: Sheet, keep: BoolArray) -> Sheet:
    if keep.all():
        return sheet
    kept = sheet.take(np.flatnonzero(keep))
    return Sheet.of_columns(kept.where, kept.name, kept.columns, kept.lines, kept.separator)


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
    return _kept(sheet, keep)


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
    return all(_PLAIN.fullmatch(cell) or read_cell(cell).kind in (NUMBER, MISSING) for cell in top)


def _numeric(column: Column, values: FloatArray, missing: BoolArray) -> np.ndarray | None:
    """Whole numbers as integers. None for codes such as 007, and for a column of nothing but words."""
    if missing.all():
        return None if column.filled().any() else values
    integers = values == np.round(values)
    if column.is_text and integers.any() and _matches(column, r"^(0\d+|\d{19,})$").any():
        return None
    if not integers.all() or np.abs(values).max() >= 2.0**63:
        return values
    if _matches(column, r"^-?\d+$").all():
        return np.array(column.text.cast(pa.int64()))
    # Thousands marks aside, what is written with a decimal mark stays a float.
    return values if _matches(column, r"[.,](\d\d?|\d{4,})$|[eE]").any() else values.astype(np.int64)


def _matches(column: Column, pattern: str) -> BoolArray:
    return column.where(lambda text: pc.match_substring_regex(text, pattern))
