"""A set of indicator series."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.errors import InputError
from whyfore.indicators.calendar import FREQUENCIES, Frequency, first_days, last_days, to_periods
from whyfore.indicators.receipt import About, Dropped, Note
from whyfore.indicators.series import Series


class Key(NamedTuple):
    """Which series a run of rows belongs to."""

    indicator: str
    region: str | None
    frequency: Frequency


@dataclass(frozen=True, eq=False, repr=False)
class Indicators:
    """Series in order of indicator and region, laid end to end. Make one with `read_indicators` or `from_series`."""

    keys: tuple[Key, ...]
    starts: IntArray  # (series + 1,): series i holds the rows from starts[i] up to starts[i + 1]
    ordinals: IntArray
    values: FloatArray
    spans: IntArray
    censored: NDArray[np.int8]
    weeks52: bool = False  # all weekly series share one calendar
    about: Mapping[str, About] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    dropped: tuple[Dropped, ...] = ()

    def __post_init__(self) -> None:
        for array in (self.starts, self.ordinals, self.values, self.spans, self.censored):
            array.flags.writeable = False

    @classmethod
    def from_series(cls, series: Iterable[Series], about: Mapping[str, About] | None = None) -> Self:
        """Gather series, in any order. If only some weekly series have 52 weeks a year, all take calendar weeks."""
        parts = sorted((one for one in series if len(one.ordinals)), key=lambda one: (one.indicator, one.region or ""))
        calendars = {one.weeks52 for one in parts if one.frequency == "W"}
        if len(calendars) > 1:
            parts = [replace(one, ordinals=one.periods().asi8, weeks52=False) for one in parts]
        for before, one in zip([None, *parts], parts, strict=False):
            _check(one, before)
        orders = [np.argsort(one.ordinals) for one in parts]

        def joined(name: str, dtype: type[np.generic]) -> NDArray:  # type: ignore[type-arg]
            arrays = (np.asarray(getattr(one, name))[order] for one, order in zip(parts, orders, strict=True))
            return np.concatenate([np.empty(0, dtype), *arrays]).astype(dtype)

        return cls(
            tuple(Key(one.indicator, one.region, one.frequency) for one in parts),
            np.cumsum([0, *map(len, orders)], dtype=np.int64),
            joined("ordinals", np.int64),
            joined("values", np.float64),
            joined("spans", np.int64),
            joined("censored", np.int8),
            calendars == {True},
            dict(about or {}),
        )

    def series(self) -> Iterator[Series]:
        """Each series, as read-only views."""
        starts = self.starts.tolist()
        for key, start, stop in zip(self.keys, starts, starts[1:], strict=False):
            arrays = (array[start:stop] for array in (self.ordinals, self.values, self.spans, self.censored))
            yield Series(*key, *arrays, weeks52=self.weeks52 and key.frequency == "W")  # type: ignore

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The indicators, in order."""
        return tuple(dict.fromkeys(key.indicator for key in self.keys))

    @cached_property
    def regions(self) -> tuple[str, ...]:
        """The named regions, in order."""
        return tuple(sorted({key.region for key in self.keys if key.region is not None}))

    @property
    def table(self) -> pd.DataFrame:
        """One row a value: time, indicator, region, value, span, and censored ("<", ">" or "")."""
        return self._table.copy(deep=False)

    @cached_property
    def _table(self) -> pd.DataFrame:
        owners = self._by_row(range(len(self.keys)))
        return pd.DataFrame(
            {
                "time": self._times(),
                "indicator": pd.array([key.indicator for key in self.keys], dtype="str").take(owners),
                "region": pd.array([key.region for key in self.keys], dtype="str").take(owners),
                "value": self.values,
                "span": self.spans,
                "censored": pd.array(["<", "", ">"], dtype="str").take(self.censored + 1),
            }
        )

    def __repr__(self) -> str:
        return f"<Indicators: {len(self.names):,} indicators, {len(self.keys):,} series, {len(self.values):,} rows>"

    def _by_row(self, of_series: Sequence[int]) -> IntArray:
        return np.repeat(np.asarray(of_series, dtype=np.int64), np.diff(self.starts))

    def _frequency_rows(self) -> Iterator[tuple[Frequency, BoolArray]]:
        kinds = [FREQUENCIES.index(key.frequency) for key in self.keys]
        by_row = self._by_row(kinds)
        for kind in set(kinds):
            yield FREQUENCIES[kind], by_row == kind

    def _times(self) -> pd.Index:
        if len({key.frequency for key in self.keys}) == 1:
            return to_periods(self.ordinals, self.keys[0].frequency, self.weeks52)
        times = np.empty(len(self.ordinals), dtype=object)
        for frequency, rows in self._frequency_rows():
            codes, distinct = pd.factorize(self.ordinals[rows])
            times[rows] = to_periods(distinct, frequency, self.weeks52).to_numpy(object)[codes]
        return pd.Index(times, dtype=object)


def _check(one: Series, before: Series | None) -> None:
    name = f"The series {one.indicator!r}" + (f" of {one.region!r}" if one.region else "")
    if one.frequency not in FREQUENCIES:
        raise InputError(f"{name} has the frequency {one.frequency!r}. Use one of {', '.join(FREQUENCIES)}.")
    if before and (before.indicator, before.region) == (one.indicator, one.region):
        raise InputError(f"{name} is given twice. Join the two, or rename one.")
    if not len(np.unique(one.ordinals)) == len(one.ordinals) == len(one.values) == len(one.spans) == len(one.censored):
        raise InputError(f"{name} needs one value, span and mark for each of its periods, and no period twice.")
