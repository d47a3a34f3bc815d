"""Tables of labels, from a file, a DataFrame or plain rows: finding their columns, and numbering what they hold."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common import progress
from whyfore.common.arrays import IntArray
from whyfore.common.errors import InputError
from whyfore.truth.methods import spelling

type TableLike = pd.DataFrame | Path | str | Iterable[Sequence[Any]] | Mapping[Any, Any]

_SPACES = "[\\s\u00a0\u202f]+"
_OTHER_NAMES = {"source": ("worker", "performer"), "object": ("task", "variable"), "value": ("label", "true_label")}


@dataclass(frozen=True, eq=False)
class Table:
    """The wanted columns under their usual names. `where` and `row_word` name the table and its rows in messages."""

    rows: pd.DataFrame
    where: str
    row_word: str

    def place(self, *positions: int) -> str:
        """Such as "claims.csv, lines 2 and 7"."""
        numbers = " and ".join(str(self.rows.index[position]) for position in positions)
        return f"{self.where}, {self.row_word}{'s' * (len(positions) > 1)} {numbers}"

    def cell(self, position: int, column: str) -> Any:
        """One label as a plain Python value."""
        return self.rows[column].iloc[[position]].tolist()[0]

    def numbered(self, column: str, fold_case: bool = False) -> tuple[IntArray, pd.Index]:
        """A number for each row, or −1 where it is blank, and the labels in order of first use."""
        try:
            codes, labels = pd.factorize(self.rows[column])
        except TypeError as error:
            raise InputError(f"{self.where}: the {column} column holds an {error}. Use tuples or text.") from error
        labels = pd.Index(np.asarray(labels)) if isinstance(labels, pd.CategoricalIndex) else labels
        keys = labels
        if isinstance(labels.dtype, pd.StringDtype):
            if fold_case:
                labels = labels.str.replace(_SPACES, " ", regex=True).str.normalize("NFC")
            keys = labels.str.lower() if fold_case else labels
            keys = keys.where((labels != "") & ~labels.str.isspace())
        elif labels.dtype == object:
            keys = labels.where([not isinstance(label, str) or bool(label.strip()) for label in labels])
        if keys.hasnans or (fold_case and keys is not labels):
            merged, _ = pd.factorize(keys)
            kept = np.flatnonzero(np.diff(np.maximum.accumulate(merged), prepend=-1))
            if len(respelt := np.setdiff1d(np.flatnonzero(merged >= 0), kept, assume_unique=True)):
                progress.note(
                    f"{self.where}: {column}s that differ only in letter case or spacing count as one, such as "
                    f"{labels[kept[merged[respelt[0]]]]!r} and {labels[respelt[0]]!r} (--match-case keeps them apart)."
                )
            codes, labels = np.append(merged, -1)[codes], labels[kept]
        return codes, labels


def load(table: TableLike, columns: Sequence[str], what: str) -> Table:
    """Find `columns` in a table. In a file, the last may hold numbers and the others are always text."""
    if isinstance(table, str | PathLike):
        return Table(_read(Path(table), columns), str(table), "line")
    if isinstance(table, Mapping | pd.Series):
        table = list(table.items())
    if not isinstance(table, pd.DataFrame):
        table = _from_rows(table, columns, what)
    elif set(table.index.names) - {None, *table.columns}:
        table = table.reset_index()
    return Table(_columns(table, columns, what), what, "row")


def find(labels: pd.Index, wanted: Iterable[Any]) -> IntArray:
    """The position of each wanted label, or −1. A label that is not there as it is may match as text, in any case."""
    sought = pd.Index(list(wanted), dtype=object, tupleize_cols=False)
    found = labels.astype(object).get_indexer(sought)
    if (found < 0).any():
        texts = {as_text(label): place for place, label in reversed(list(enumerate(labels.tolist())))}
        found[found < 0] = [texts.get(as_text(label), -1) for label in sought[found < 0]]
    return np.asarray(found)


def as_text(label: Any) -> str:
    """A label as loosely as it may be typed: 1, 1.0 and "1" agree, and so do "Yes" and "yes"."""
    text = str(int(label) if isinstance(label, float) and label.is_integer() else label)
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


def _read(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    from whyfore.common.tables import read_table

    rows = _columns(read_table(path), columns, str(path))
    if any(pd.api.types.is_numeric_dtype(rows[name]) for name in columns[:-1]):  # the names 1.1 and 1.10 differ
        rows[list(columns[:-1])] = _columns(read_table(path, numbers=False), columns, str(path))[list(columns[:-1])]
    last = rows[columns[-1]]
    if last.dtype == float and (last.isna() | ((last % 1 == 0) & (last.abs() < 2**53))).all():
        rows[columns[-1]] = last.astype("Int64")
    return rows


def _from_rows(given: Any, columns: Sequence[str], what: str) -> pd.DataFrame:
    shape = f"({', '.join(columns)})"
    if not isinstance(given, Iterable):
        raise InputError(f"{what}: expected a DataFrame, a path or rows of {shape}, not {type(given).__name__}.")
    rows = list(given)
    if rows and isinstance(rows[0], Mapping):
        return pd.DataFrame(rows, dtype=object)
    for number, row in enumerate(rows):
        if not isinstance(row, tuple | list | np.ndarray) or len(row) != len(columns):
            raise InputError(f"{what}, row {number}: expected {shape}, not {row!r}.")
    return pd.DataFrame(rows, columns=list(columns), dtype=object)


def _columns(table: pd.DataFrame, columns: Sequence[str], where: str) -> pd.DataFrame:
    spelt = [spelling(name).removesuffix("s") for name in table.columns]
    places = []
    for column in columns:
        names = (column, *_OTHER_NAMES.get(column, ()))
        used = next((name for name in map(spelling, names) if name in spelt), None)
        if used is None:
            others = f" (or {' or '.join(map(repr, names[1:]))})" if names[1:] else ""
            present = ", ".join(repr(str(name)) for name in table.columns[:12]) or "none"
            raise InputError(
                f"{where}: there is no column named {column!r}{others}. The table needs a header with the columns "
                f"{', '.join(columns)}; it has {present}."
            )
        if spelt.count(used) > 1:
            raise InputError(f"{where}: more than one column is named {used!r}. Rename or remove the others.")
        places.append(spelt.index(used))
    return table.iloc[:, places].set_axis(list(columns), axis="columns")
