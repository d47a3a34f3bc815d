"""Text files of separated cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from whyfore.common.cells import Column, Sheet, check_size, whole
from whyfore.common.decoding import text_of
from whyfore.common.errors import InputError

_SEPARATORS = "\t;|,"  # a comma is the likeliest to stand within a cell, so it loses ties
_SAMPLE_BYTES = 1 << 18
_MOST_ODD_ROWS = 10_000
_SAMPLE_ROWS = 400
_NUMBER = re.compile(r"[-+−]?\d*(?:[.,]\d+)+|[-+−]?\d+")


def read_delimited(data: bytes, where: str, name: str, separator: str | None, encoding: str | None) -> Sheet:
    """The cells of a CSV, a TSV or a table laid out with spaces."""
    if encoding or not data.isascii() or b"\0" in data[:100]:  # Arrow reads UTF-8, which ASCII is already
        data = decoded(data, where, encoding).encode()
    if stated := re.match(rb'"?sep=([\t -~])"?(?=[\r\n])', data, re.IGNORECASE):  # Excel's hint
        separator, data = separator or stated[1].decode(), data[stated.end() :]
    sample = data[:_SAMPLE_BYTES].decode(errors="ignore")
    if "\0" in sample:
        raise InputError(f"{where}: this is not a table: it holds NUL characters. Save it as CSV, Excel or Parquet.")
    try:
        separator = separator or _separator(sample)
        regular = separator != " " and f'{separator} "' not in sample and len(data) > 4096
        cells = _quickly(data, _sampled(sample, separator), separator, where) if regular else None
        columns, lines = cells or _carefully(data.decode(), separator, where)
    except csv.Error as error:
        raise InputError(f"{where}: cannot be read as a table ({error}). Save it again as CSV.") from error
    return Sheet.of_columns(where, name, map(Column.of_text, columns), lines, separator)


def decoded(data: bytes, where: str, encoding: str | None = None) -> str:
    """The text of a table's file."""
    if (text := text_of(data, encoding)) is None:
        raise InputError(f"{where}: this is not text in {encoding or 'a known encoding'}. Save it again as CSV UTF-8.")
    return text


def _rows(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _sampled(text: str, separator: str) -> list[list[str]]:
    lines = islice(io.StringIO(text, newline=""), _SAMPLE_ROWS)
    return [row for row in _rows(lines, separator) if any(row)]


def _separator(sample: str) -> str:
    """Of the separators that split most rows, the one that leaves the fewest others within its cells."""
    samples = {separator: _sampled(sample, separator) for separator in _SEPARATORS if separator in sample}
    splits = {separator: [row for row in rows if len(row) > 1] for separator, rows in samples.items()}
    most = max(map(len, splits.values()), default=0)
    words = [line.split() for line in sample.splitlines()[:_SAMPLE_ROWS] if line.strip()]
    aligned = sum(len(row) > 1 and 2 * sum(map(_is_number, row[:20])) >= len(row[:20]) for row in words)
    if (
        aligned > 2 * most
        and aligned >= 0.4 * len(words)
        and not (words and len(words[0]) == 1 and aligned > len(words) - 2)
    ):
        return " "

    def cleanness(separator: str) -> float:
        cells = [cell for row in splits[separator][-40:] for cell in row[:40]]
        clean = sum(1.5 * _is_number(cell.strip()) or not any(mark in cell for mark in _SEPARATORS) for cell in cells)
        return clean / len(cells)

    likely = [separator for separator, rows in splits.items() if len(rows) >= max(0.6 * most, 0.1 * len(words), 1)]
    # Notes and names hold commas in files of any separator, so the header's verdict counts first.
    headed = [separator for separator in likely if len(splits[separator]) >= most - 1 and _is_even(splits[separator])]
    if "\t" in likely and len(splits["\t"]) >= most - 1:  # a tab hardly ever stands within a cell
        return "\t"
    return max(headed or likely, key=cleanness, default=",")


def _is_even(rows: list[list[str]]) -> bool:
    return len({len(row) for row in rows}) == 1


def _is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


_Cells = tuple[list[pa.Array], np.ndarray]


def _quickly(data: bytes, sample: list[list[str]], separator: str, where: str) -> _Cells | None:
    """Arrow's parser, with the rows of another width (titles, notes) put back. None if any cell spans lines."""
    width = Counter(map(len, sample or [[""]])).most_common(1)[0][0]
    check_size(where, len(data) // max(len(separator.join(sample[len(sample) // 2])), 1) if sample else 0, width)
    usual = zip(*(row for row in sample if len(row) == width), strict=True)
    types = {str(place): _cell_type(cells) for place, cells in enumerate(usual)}
    quoted = b'"' in data
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip" if len(odd) < _MOST_ODD_ROWS else "error"

    # On several threads Arrow does not know an odd row's number, so it may meet none.
    for threads in (True, False):
        with suppress(pa.ArrowInvalid):
            table = arrow_csv.read_csv(
                pa.BufferReader(data),
                arrow_csv.ReadOptions(use_threads=threads, column_names=list(types), block_size=1 << 22),
                arrow_csv.ParseOptions(
                    delimiter=separator,
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                    invalid_row_handler=None if threads else set_aside,
                ),
                arrow_csv.ConvertOptions(check_utf8=False, column_types=types),
            )
            break
    else:
        return None
    count = len(table) + len(odd)
    if quoted and count != (data.count(b"\n") or data.count(b"\r")) + (not data.endswith((b"\n", b"\r"))):
        return None
    columns, lines = [whole(column) for column in table.columns], np.arange(1, count + 1)
    if odd:
        extra = _transposed(list(_rows(odd.values(), separator)), where, count)
        is_odd = np.isin(lines, list(odd))
        order = np.where(is_odd, len(table) + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
        columns = [_spliced(*pair, len(table), len(odd)).take(order) for pair in zip_longest(columns, extra)]
    return columns, lines


def _cell_type(cells: Sequence[str]) -> pa.DataType:
    """Names and dates repeat, so each is kept and cleaned once. Measurements do not."""
    measured = sum(map(_is_number, cells[-9:])) > 4 and 2 * len(set(cells)) > len(cells)
    return pa.string() if measured else pa.dictionary(pa.int32(), pa.string())


def _spliced(usual: pa.Array | None, odd: pa.Array | None, usual_count: int, odd_count: int) -> pa.Array:
    usual = pa.repeat("", usual_count).dictionary_encode() if usual is None else usual
    odd = pa.repeat("", odd_count) if odd is None else odd
    return pa.concat_arrays([usual, odd.dictionary_encode() if pa.types.is_dictionary(usual.type) else odd])


def _carefully(text: str, separator: str, where: str) -> _Cells:
    """Python's parser, which is slower but knows the line on which each row starts."""
    source = io.StringIO(text, newline="")
    reader = _rows((line.strip() for line in source) if separator == " " else source, separator)
    rows: list[list[str]] = []
    lines, line = [], 1
    try:
        for row in reader:
            if reader.line_num > line and _swallows_rows(row, rows, separator):
                raise csv.Error
            rows.append(row)
            lines.append(line)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'{where}, line {line}: a quotation mark (") is never closed. Close it or delete it.'
        ) from None
    return _transposed(rows, where, len(rows)), np.array(lines, dtype=np.int64)


def _swallows_rows(row: list[str], before: list[list[str]], separator: str) -> bool:
    """Whether a cell of several lines holds what look like whole rows."""
    marks = max(map(len, before[-5:]), default=2) - 1
    for cell in row:
        inner = [line for line in cell.splitlines()[1:] if line.strip()]
        rowlike = [line for line in inner if line.count(separator) == marks and f"{separator} " not in line]
        if marks and rowlike and len(rowlike) >= len(inner) - 1:
            return True
    return False


def _transposed(rows: list[list[str]], where: str, height: int) -> list[pa.Array]:
    check_size(where, height, max(map(len, rows), default=0))
    return [pa.array(cells, pa.string()) for cells in zip_longest(*rows, fillvalue="")]
