"""From a user's table to the numbers that the sampler sees, and back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common import progress
from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.errors import InputError, LimitError, unknown_name
from whyfore.common.tables import read_table

type Source = Any  # a path, a DataFrame, or anything that makes one

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_000_000, 5_000, 20_000_000
_ANSWERS = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|average|mean):?")
_BLANKS = ("", "na", "n/a", "nan", "null", "none", "-", "..")


@dataclass(frozen=True)
class Coding:
    """How the modelled columns become cells. The first `reals` are standardised, and the rest are binary."""

    names: tuple[Any, ...]
    reals: int
    logged: IntArray  # places of the columns that are modelled by their logarithm
    centres: FloatArray
    scales: FloatArray

    def encode(self, frame: pd.DataFrame, where: str) -> FloatArray:
        """Cells shaped (rows, columns): standard units, or ±1 for yes and no; NaN where missing."""
        values = np.empty((len(frame), len(self.names)))
        for place, name in enumerate(self.names):
            if name not in frame.columns:
                raise InputError(f"{where}: the column {name!r} is missing. Add it, even if it is empty.")
            numbers = _numbers(frame[name], where, required=True)
            if place in self.logged:
                numbers = _logarithm(numbers, where)
            elif place >= self.reals:
                _refuse(numbers.notna() & ~numbers.isin((0, 1)), frame[name], where, "is neither yes (1) nor no (0).")
            values[:, place] = numbers
        return (values - self.centres) / self.scales

    def decode(self, values: FloatArray) -> FloatArray:
        """Cells in the table's own units."""
        decoded = values * self.scales + self.centres
        decoded[:, self.logged] = np.exp(decoded[:, self.logged])
        return decoded


@dataclass(frozen=True)
class Table:
    """The table as given, its cells, and the reason why each other column is left out."""

    frame: pd.DataFrame
    coding: Coding
    values: FloatArray
    left_out: dict[Any, str]

    @property
    def rounding(self) -> FloatArray:
        """The variance of rounding to each column's smallest step. Noise below it would only fit the rounding."""
        gaps = (np.diff(np.unique(column[~np.isnan(column)])) for column in self.values.T)
        return np.array([gap.min() ** 2 / 12 if len(gap) else 0.0 for gap in gaps])

    @property
    def labels(self) -> pd.DataFrame:
        """The columns that name the rows."""
        return self.frame[[name for name, reason in self.left_out.items() if reason in ("label", "text")]]

    @property
    def row_names(self) -> list[str]:
        """The wordiest label that tells all rows apart, or else the index."""
        choices = [[str(cell) for cell in column] for _, column in self.labels.items() if column.is_unique]
        return max(choices, key=lambda names: sum(map(len, names)), default=[str(name) for name in self.frame.index])

    def completed(self, frame: pd.DataFrame, values: FloatArray, guesses: FloatArray) -> pd.DataFrame:
        """A copy of `frame`, whose cells are `values`, with `guesses` where they are missing."""
        filled, decoded = frame.copy(), self.coding.decode(guesses)
        for place, name in enumerate(self.coding.names):
            if (missing := np.isnan(values[:, place])).any():
                filled[name] = np.where(missing, decoded[:, place], _numbers(frame[name], "", required=True))
        for name, reason in self.left_out.items():
            if reason == "constant" and name in frame.columns:
                filled[name] = frame[name].fillna(self.frame[name].dropna().iloc[0])
        return filled


def as_frame(source: Source) -> tuple[pd.DataFrame, str]:
    """The table, and what to call it in a message."""
    if isinstance(source, str | Path):
        frame, where = _without_totals(read_table(source), str(source)), str(source)
    else:
        try:
            frame, where = pd.DataFrame(source), "The table"
        except (TypeError, ValueError) as error:
            raise InputError(f"The table must have rows and columns ({error}).") from error
    if frame.columns.has_duplicates:
        raise InputError(
            f"{where}: two columns are named {frame.columns[frame.columns.duplicated()][0]!r}. Rename one."
        )
    if len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS or frame.size > MOST_CELLS:
        raise LimitError(
            f"{where} has {len(frame):,} rows and {frame.shape[1]:,} columns. The limits are {MOST_ROWS:,} rows, "
            f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Fit a sample, then score the other rows."
        )
    return frame, where


def prepare(source: Source, labels: Iterable[Any] = (), log: Iterable[Any] = (), centre: bool = True) -> Table:
    """Sort the columns into real, binary and left out, and standardise the real ones."""
    frame, where = as_frame(source)
    if len(frame) < 2:
        raise InputError(
            f"{where} has {'one row' if len(frame) else 'no rows'}. Features need at least two rows to compare."
        )
    labels, log = _named(labels, frame, where), _named(log, frame, where)
    reals, binaries, left_out = {}, [], {}
    for name, column in frame.items():
        if name in labels or (numbers := _numbers(column, where, required=name in log)) is None:
            left_out[name] = "label" if name in labels else "text"
        elif not numbers.min() < numbers.max():
            left_out[name] = "constant" if numbers.count() else "empty"
        elif name not in log and numbers.dropna().isin((0, 1)).all():
            binaries.append(name)
        else:
            reals[name] = (_logarithm(numbers, where) if name in log else numbers).dropna().to_numpy()
    if not reals and not binaries:
        raise InputError(f"{where} has no column of numbers, or of yes and no, that varies from row to row.")

    # Dividing by the largest value first keeps the squares of very large or small numbers finite.
    peaks = [(np.abs(column).max(), column) for column in reals.values()]
    centres = [peak * (column / peak).mean() * centre for peak, column in peaks] + [0.5] * len(binaries)
    scales = [peak * (column / peak).std() for peak, column in peaks] + [0.5] * len(binaries)
    logged = np.flatnonzero([name in log for name in reals])
    coding = Coding((*reals, *binaries), len(reals), logged, np.array(centres), np.array(scales))
    return Table(frame, coding, coding.encode(frame, where), left_out)


def _without_totals(frame: pd.DataFrame, where: str) -> pd.DataFrame:
    """A spreadsheet's closing total is no case, and would dwarf every row that is."""
    # A word such as "average" that other rows use too is a value, not a heading.
    while len(frame) and any(_heads_a_total(column) for _, column in frame.items()):
        progress.note(f"{where}, row {frame.index[-1]}: left out, because it sums up the other rows.")
        frame = frame.iloc[:-1]
    return frame


def _heads_a_total(column: pd.Series) -> bool:
    last = column.iloc[-1]
    return isinstance(last, str) and bool(_TOTAL.fullmatch(last.strip())) and (column == last).sum() == 1


def _named(names: Iterable[Any], frame: pd.DataFrame, where: str) -> set[Any]:
    folded = {str(name).strip().casefold(): name for name in frame.columns}
    found = set()
    for name in [names] if isinstance(names, str) else names:
        if name not in frame.columns and str(name).strip().casefold() not in folded:
            raise unknown_name("column", name, frame.columns, where)
        found.add(name if name in frame.columns else folded[str(name).strip().casefold()])
    return found


def _numbers(column: pd.Series, where: str, required: bool) -> pd.Series:
    """The column as numbers, or None if it is text. A few words among numbers are an error, not a label."""
    if column.dtype.kind in "biuf":
        numbers = column.astype(np.float64)
    else:
        words = column.astype("string").str.strip().str.casefold().fillna("")
        blank = words.isin(_BLANKS)
        numbers = pd.to_numeric(words.mask(blank), errors="coerce").astype(np.float64)
        if numbers.dropna().isin((0, 1)).all():
            numbers = numbers.fillna(words.map(_ANSWERS).astype(np.float64))
        unread = numbers.isna() & ~blank
        if not required and unread.any() and unread.sum() >= numbers.count():
            return None
        _refuse(unread, column, where, "is not a number. Correct or empty the cell, or name the column as a label.")
    _refuse(np.isinf(numbers), column, where, "is not finite. Correct or empty the cell.")
    return numbers


def _logarithm(numbers: pd.Series, where: str) -> pd.Series:
    _refuse(numbers <= 0, numbers, where, "has no logarithm. Leave this column as it is, or empty the cell.")
    return np.log(numbers)


def _refuse(faulty: pd.Series, column: pd.Series, where: str, problem: str) -> None:
    if faulty.any():
        first = int(np.argmax(faulty.to_numpy(dtype=bool)))
        raise InputError(
            f"{where}, row {column.index[first]}, column {column.name!r}: '{column.iloc[first]}' {problem}"
        )
