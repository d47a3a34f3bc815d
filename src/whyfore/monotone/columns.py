"""Users' tables and signs, checked and turned into numbers."""

import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.errors import InputError, LimitError, unknown_name

type Signs = int | Sequence[int] | Mapping[Any, int] | None

MOST_LEVELS = 100
MOST_INPUTS = 2000
_LARGEST = 1e100
_YES_NO = {"no": 0.0, "false": 0.0, "n": 0.0, "yes": 1.0, "true": 1.0, "y": 1.0}


class DataWarning(UserWarning):
    """A table was usable, but something in it had to be filled in."""


def as_table(data: Any) -> pd.DataFrame:
    """A DataFrame of rows by columns. An array's columns are numbered, and a vector is one column."""
    try:
        table = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"The inputs must be a table of rows by columns ({error}).") from error
    if table.columns.has_duplicates:
        raise InputError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}. Rename one.")
    return table


def label_key(label: object) -> str:
    """A name or label as it is compared: whatever its case, spacing, Unicode form or final stop, and 2.0 as 2."""
    text = str(int(label) if isinstance(label, float) and label.is_integer() else label)
    text = " ".join(unicodedata.normalize("NFKC", text).split()).casefold()
    return text.removesuffix(".") if text[-2:-1].isalpha() else text


def find_column(name: object, names: Iterable[Any]) -> Any:
    """The one of `names` that `name` means."""
    names = list(names)
    matches = [name] if name in names else [known for known in names if label_key(known) == label_key(name)]
    if len(matches) != 1:
        raise unknown_name("column", name, names)
    return matches[0]


def resolve_signs(signs: Signs, names: Sequence[Any]) -> IntArray:
    """A sign for each column, from one for all, a list by position, or a mapping in which the unnamed are free."""
    if isinstance(signs, Mapping | pd.Series):
        given: list[Any] = [0] * len(names)
        for key, sign in signs.items():
            by_position = isinstance(key, Integral) and key not in names and 0 <= int(key) < len(names)
            given[int(key) if by_position else list(names).index(find_column(key, names))] = sign
    else:
        given = list(signs) if np.ndim(signs) else [signs or 0] * len(names)  # type: ignore[arg-type]
    if len(given) != len(names):
        raise InputError(
            f"There are {len(given)} signs for {len(names)} columns. Give one each, with 0 for a free one."
        )
    for name, sign in zip(names, given, strict=True):
        if np.ndim(sign) or sign not in (-1, 0, 1):
            raise InputError(f"Column {name!r} has the sign {sign!r}. Use 1 (rising), -1 (falling) or 0 (free).")
    return np.array(given, np.int64)


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """Check a setting that counts something."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}.")
    return int(value)


def cell_error(cells: pd.Series, faulty: Any, fault: str) -> InputError:
    """The error for the first faulty cell of a column."""
    place = int(np.argmax(faulty))
    cell = cells.iloc[place]
    shown = "the cell" if pd.isna(cell) else repr(cell) if isinstance(cell, str) else cell
    return InputError(f"Column {cells.name!r}, row {cells.index[place]}: {shown} {fault}")


def label_keys(cells: pd.Series) -> pd.Series:
    """`label_key` of each cell, and None for an empty one."""
    codes, labels = pd.factorize(cells)
    keys = np.array([*(label_key(label) or None for label in labels.tolist()), None], object)
    return pd.Series(keys[codes], cells.index, object, cells.name)


def _parsed(cells: pd.Series) -> tuple[FloatArray, Any]:
    """Each cell as a number, and a mark on those that are other text."""
    if cells.dtype.kind in "biuf":
        return cells.to_numpy(float, na_value=np.nan), np.zeros(len(cells), bool)
    if cells.dtype.kind in "mMc" or isinstance(cells.dtype, pd.PeriodDtype):
        raise InputError(f"Column {cells.name!r} holds {cells.dtype} values. Turn them into plain numbers first.")
    keys = label_keys(cells)
    yes_no = keys.dropna().isin(_YES_NO).all()
    values = (keys.map(_YES_NO) if yes_no else pd.to_numeric(keys, errors="coerce")).to_numpy(float, na_value=np.nan)
    return values, np.isnan(values) & keys.notna().to_numpy()


def is_text(cells: pd.Series) -> bool:
    """Whether a column holds labels. Numbers with a few stray words among them do not."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return True
    if cells.dtype.kind in "biuf":
        return False
    values, words = _parsed(cells)
    return bool(words.sum() > np.isfinite(values).sum())


def is_ordered(cells: pd.Series) -> bool:
    return isinstance(cells.dtype, pd.CategoricalDtype) and bool(cells.dtype.ordered)


def numbers(cells: pd.Series) -> FloatArray:
    """A column's numbers, with NaN where one is missing. Yes and no count as 1 and 0."""
    values, words = _parsed(cells)
    if words.any():
        raise cell_error(cells, words, "is not a number. Correct it or empty the cell.")
    if (huge := np.abs(values) > _LARGEST).any():
        raise cell_error(cells, huge, f"is beyond the limit of ±{_LARGEST:g}. Correct it or empty the cell.")
    return values


def ordered_values(cells: pd.Series) -> FloatArray:
    """The numbers by which a signed column rises: its own, or the places of its ordered categories."""
    if is_ordered(cells):
        return np.where(cells.isna(), np.nan, cells.cat.codes)
    if is_text(cells):
        raise InputError(
            f"Column {cells.name!r} holds labels in no order, so it cannot have a sign. "
            "Leave it free, or replace the labels with numbers."
        )
    return numbers(cells)


@dataclass(frozen=True)
class Column:
    """How one column becomes inputs: a number and perhaps a flag for its gaps, or an indicator for each label."""

    name: str
    sign: int
    levels: tuple[str, ...]  # empty for numbers
    ordered: bool  # levels that count as 0, 1, 2, ...
    fill: tuple[float, ...]  # what stands in for a gap: the median, or each level's share
    flags_gaps: bool

    @classmethod
    def learn(cls, cells: pd.Series, sign: int, weights: FloatArray) -> Column:
        name = str(cells.name)
        if sign or is_ordered(cells) or not is_text(cells):
            values = ordered_values(cells)
            known = ~np.isnan(values)
            middle = _median(values[known], weights[known])
            levels = tuple(map(label_key, cells.cat.categories.tolist())) if is_ordered(cells) else ()
            return cls(name, sign, levels, bool(levels), (middle,), not known.all())
        keys = label_keys(cells)
        shares = pd.Series(weights).groupby(keys.to_numpy()).sum() / weights.sum()
        if len(shares) > MOST_LEVELS:
            raise LimitError(
                f"Column {name!r} holds {len(shares):,} different labels, and the limit is {MOST_LEVELS}. "
                "Leave it out if it only names or dates the rows; otherwise group its labels."
            )
        return cls(name, 0, tuple(shares.index), False, tuple(shares), bool(keys.isna().any()))

    @property
    def signs(self) -> list[int]:
        return [self.sign] * len(self.fill) + [0] * self.flags_gaps

    def encode(self, cells: pd.Series) -> list[FloatArray]:
        values = self._places(cells) if self.levels else numbers(cells)
        gaps = np.isnan(values)
        if not self.flags_gaps and (empty := gaps & cells.isna().to_numpy() if gaps.any() else gaps).any():
            fault = cell_error(cells, empty, "is empty, as none was in training, so a typical value stands in.")
            warnings.warn(f"{fault} Such cells: {empty.sum():,}.", DataWarning, stacklevel=2)
        inputs = [values == k for k in range(len(self.levels))] if self.levels and not self.ordered else [values]
        filled = [np.where(gaps, fill, column) for fill, column in zip(self.fill, inputs, strict=False)]
        return filled + [gaps.astype(float)] * self.flags_gaps

    def _places(self, cells: pd.Series) -> FloatArray:
        keys = label_keys(cells)
        places: FloatArray = keys.map({level: k for k, level in enumerate(self.levels)}).to_numpy(float)
        if (new := np.isnan(places) & keys.notna().to_numpy()).any():
            fault = cell_error(cells, new, "was not seen in training, so it counts as missing.")
            warnings.warn(f"{fault} Such cells: {new.sum():,}.", DataWarning, stacklevel=2)
        return places


def _median(values: FloatArray, weights: FloatArray) -> float:
    if not len(values):
        return 0.0
    order = np.argsort(values)
    mass = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(mass, mass[-1] * (0.5 - 1e-12))]])


def learn_columns(table: pd.DataFrame, signs: Signs, weights: FloatArray) -> tuple[Column, ...]:
    if table.empty:
        raise InputError(f"There is nothing to learn from: {len(table)} rows by {table.shape[1]} input columns.")
    resolved = resolve_signs(signs, list(table.columns))
    columns = tuple(
        Column.learn(cells, int(sign), weights) for (_, cells), sign in zip(table.items(), resolved, strict=True)
    )
    if (count := len(input_signs(columns))) > MOST_INPUTS:
        raise LimitError(f"The columns and their labels make {count:,} inputs, and the limit is {MOST_INPUTS:,}.")
    return columns


def input_signs(columns: Sequence[Column]) -> IntArray:
    return np.array([sign for column in columns for sign in column.signs], np.int64)


def encode(columns: Sequence[Column], table: pd.DataFrame) -> FloatArray:
    """Shape (rows, inputs), from a table whose columns are in the same order as `columns`."""
    pairs = zip(columns, table.items(), strict=True)
    return np.array([values for column, (_, cells) in pairs for values in column.encode(cells)], float).T


def columns_named(names: Sequence[str], table: pd.DataFrame) -> pd.DataFrame:
    """The columns that a model needs, in its order."""
    try:
        return table[[find_column(name, table.columns) for name in names]]
    except InputError as error:
        raise InputError(f"The table lacks a column that the model was fitted with. {error}") from error
