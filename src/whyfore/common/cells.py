"""A sheet of cells as the file holds them, before anything is known of its header."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.errors import LimitError

MOST_COLUMNS = 50_000
MOST_CELLS = 200_000_000
# Text that a spreadsheet would run, also where one that splits at semicolons or tabs would start a cell.
_STARTS, _FORMULA = r"(^|[;\t\r\n])", r"('*(?:[=+\-@\t\r]| +=))"


@dataclass(frozen=True, eq=False)
class Column:
    """Trimmed text without nulls, perhaps dictionary-encoded; or numbers with nulls."""

    cells: pa.Array
    stored: FloatArray | None = None  # among text, the cells that the file stores as numbers; NaN elsewhere

    @classmethod
    def of_text(cls, text: pa.Array, stored: FloatArray | None = None) -> Self:
        """Trim each cell, and take off the apostrophe that keeps text from being a formula."""
        return cls(_mapped(text, _cleaned), stored)

    @classmethod
    def of_objects(cls, cells: Sequence[object]) -> Self:
        """Cells of any type, as a workbook holds them."""
        stored = np.array([cell if isinstance(cell, float) else np.nan for cell in cells], dtype=np.float64)
        return cls.of_text(
            pa.array([cell if type(cell) is str else cell_text(cell) for cell in cells], pa.string()), stored
        )

    @classmethod
    def of_series(cls, series: pd.Series) -> Column:
        """A DataFrame's column."""
        if series.dtype.kind in "iuf":
            return cls(pa.array(series, from_pandas=True))
        if isinstance(series.dtype, pd.StringDtype):
            return cls.of_text(whole(pa.array(series.array)))
        try:
            codes, distinct = pd.factorize(series)
        except TypeError:  # lists and the like
            codes, distinct = pd.factorize(series.astype(str))
        return cls.of_objects([*distinct, None]).take(codes % (len(distinct) + 1))

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(_distinct(self.cells).type))

    @cached_property
    def text(self) -> pa.Array:
        """Every cell as text; an empty one is ""."""
        text = self.cells.cast(pa.string())
        return text if self.is_text else text.fill_null("")

    @cached_property
    def coded(self) -> tuple[IntArray, list[str]]:
        """Each cell's place among the distinct texts, and those."""
        encoded = pc.dictionary_encode(self.cells, null_encoding="encode")
        codes = encoded.indices.to_numpy().astype(np.int64)
        used = np.bincount(codes, minlength=len(encoded.dictionary)) > 0
        texts = Column(encoded.dictionary.filter(used)).text.to_pylist()
        if not used.all():
            np.take(np.cumsum(used) - 1, codes, out=codes, mode="clip")
        return codes, texts

    def filled(self) -> BoolArray:
        """Which cells hold anything."""
        return self.where(pc.binary_length) if self.is_text else mask(self.cells.is_valid())

    def where(self, test: Callable[[pa.Array], pa.Array]) -> BoolArray:
        """Which cells' text passes a test of Arrow's."""
        if not pa.types.is_dictionary(self.cells.type) or len(self.cells.dictionary) > len(self):
            return mask(test(self.text))
        passed = mask(test(self.cells.dictionary))
        return np.ones(len(self), dtype=bool) if passed.all() else passed.take(self.cells.indices.to_numpy())

    def equals(self, text: str) -> BoolArray:
        return self.where(lambda cells: pc.equal(cells, text))

    def may_hold(self, sign: bytes) -> bool:
        """False if no cell has the sign: many times quicker than asking each."""
        return self.is_text and _holds_byte(_distinct(self.cells), sign)

    def without(self, pattern: str) -> Column:
        """The text without what the pattern matches."""
        return Column(_mapped(self.cells, lambda text: pc.replace_substring_regex(text, pattern, "")))

    def take(self, rows: IntArray | slice) -> Column:
        cells = self.cells[rows] if isinstance(rows, slice) else self.cells.take(rows)
        return Column(cells, None if self.stored is None else self.stored[rows])

    def at(self, row: int) -> str:
        return str(self.take(slice(row, row + 1)).text[0].as_py())


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows of one table that hold anything."""

    where: str  # how messages name it: the file, and the sheet or member within
    name: str  # the sheet's name, or the file's without its ending
    columns: tuple[Column, ...]
    lines: IntArray  # each row's line in the file, from 1
    separator: str = ""  # of a text file
    names: tuple[tuple[str, ...], ...] = ()  # header rows that the format keeps apart from the cells

    @classmethod
    def of_columns(
        cls, where: str, name: str, columns: Iterable[Column], lines: IntArray, separator: str = ""
    ) -> Sheet:
        """A sheet without its empty rows and columns."""
        used, kept = np.zeros(len(lines), dtype=bool), []
        for column in columns:
            if (filled := column.filled()).any():
                used |= filled
                kept.append(column)
        sheet = cls(where, name, tuple(kept), lines, separator)
        return sheet if used.all() else sheet.take(np.flatnonzero(used))

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, where: str, name: str) -> Self:
        """A DataFrame, with its index among the columns unless that only counts the rows."""
        check_size(where, *frame.shape)
        labels = [label if isinstance(label, tuple) else (label,) for label in frame.columns]
        depth = max(map(len, labels), default=1)
        columns = [Column.of_series(column) for _, column in frame.items()]
        index = frame.index
        if index.name is not None or index.dtype.kind not in "iu":
            levels = [index.get_level_values(level) for level in range(index.nlevels)]
            levels = [level for level in levels if level.name is None or (level.name,) not in labels]
            above = frame.columns.names if depth > 1 else []  # as pandas writes a header of several rows
            labels = [(*above, level.name) for level in levels] + labels
            columns = [Column.of_series(level.to_series()) for level in levels] + columns
        elif len(index) and 1500 <= index.min() <= index.max() <= 2100:  # perhaps years
            labels.append(("",))
            columns.append(Column.of_series(index.to_series()))
        names = tuple(tuple(cell_text(cell).strip() for cell in row) for row in zip_longest(*labels))
        return cls(where, name, tuple(columns), np.arange(1, len(frame) + 1), names=names)

    def take(self, rows: IntArray | slice) -> Sheet:
        return replace(self, columns=tuple(column.take(rows) for column in self.columns), lines=self.lines[rows])

    def rows(self, chosen: IntArray | slice) -> list[tuple[str, ...]]:
        """Some rows as text."""
        return list(zip(*(column.take(chosen).text.to_pylist() for column in self.columns), strict=True))

    def line(self, row: int) -> str:
        """How messages name a row."""
        return f"{'row' if self.names else 'line'} {self.lines[row]}"


def cell_text(cell: object) -> str:
    """A cell as a person would type it: 2008 and not 2008.0, a date without midnight."""
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")[:19].removesuffix(" 00:00:00")
    if isinstance(cell, pd.Period) and cell.freqstr[0] in "QY" and not cell.freqstr.endswith("DEC"):
        return f"{cell.asfreq('D', 'start')}/{cell.asfreq('D', 'end')}"  # a fiscal period's own label would mislead
    return str(cell)


def guarded(text: pa.Array) -> pa.Array:
    """Text with an apostrophe before all that a spreadsheet would run. `Column.of_text` takes it off again."""
    return pc.replace_substring_regex(text, _STARTS + _FORMULA, r"\1'\2")


def check_size(where: str, rows: int, columns: int) -> None:
    """Refuse a sheet past the limits."""
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise LimitError(
            f"{where}: {rows:,} rows by {columns:,} columns is past the limit of {MOST_CELLS:,} cells and "
            f"{MOST_COLUMNS:,} columns. Delete any stray cell far from the table, or split the file."
        )


def mask(truths: pa.Array) -> BoolArray:
    return np.asarray(truths.to_numpy(zero_copy_only=False), dtype=bool)


def whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _distinct(cells: pa.Array) -> pa.Array:
    return cells.dictionary if pa.types.is_dictionary(cells.type) else cells


def _mapped(text: pa.Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    if not pa.types.is_dictionary(text.type):
        return change(text)
    changed = change(text.dictionary).dictionary_encode()
    indices = text.indices if len(changed.dictionary) == len(changed) else changed.indices.take(text.indices)
    return pa.DictionaryArray.from_arrays(indices, changed.dictionary, safe=False)


def _cleaned(text: pa.Array) -> pa.Array:
    text = text.cast(pa.string())
    text = text.fill_null("") if text.null_count else text
    if _holds_byte(text, b"'"):
        text = pc.replace_substring_regex(text, f"{_STARTS}'{_FORMULA}", r"\1\2")
    spaces = _bytes(text).view(np.int8).min(initial=127) <= ord(" ")  # beyond ASCII, bytes are negative
    return pc.utf8_trim_whitespace(text) if spaces else text


def _holds_byte(text: pa.Array, sign: bytes) -> bool:
    return bool((_bytes(text) == sign[0]).any())


def _bytes(text: pa.Array) -> NDArray[np.uint8]:
    """All the cells' bytes, end to end."""
    _, offsets, data = text.buffers()
    if data is None or not len(text):
        return np.empty(0, np.uint8)
    start, end = np.frombuffer(offsets, np.int32)[[text.offset, text.offset + len(text)]]
    return np.frombuffer(data, np.uint8)[start:end]
