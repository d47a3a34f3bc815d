"""A set of indicator series."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.errors import InputError
from whyfore.indicators.calendar import FREQUENCIES, Frequency, day_bounds, day_range, rows_by_frequency, to_periods
from whyfore.indicators.choice import Choice
from whyfore.indicators.periods import parse_period
from whyfore.indicators.receipt import About, Dropped, Note, Receipt, counted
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
    region_codes: Mapping[str, str] = field(default_factory=dict)  # as files give them, to match regions by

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
        owners = self.by_row(range(len(self.keys)))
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

    @cached_property
    def receipt(self) -> Receipt:
        """What was read, how, and what was left out."""
        from whyfore.indicators.account import receipt_of

        return receipt_of(self)

    def select(
        self,
        indicators: str | Iterable[str] | None = None,
        regions: str | Iterable[str] | None = None,
        *,
        from_: pd.Period | str | int | None = None,
        until: pd.Period | str | int | None = None,
    ) -> Self:
        """Part of the data. A value that starts before `from_` starts, or ends after `until` ends, is left out.

        Names match in any case, with * for any text; descriptions and regions' codes match too. A series that has no
        region stays whichever regions are chosen.
        """
        topics, places = Choice("indicator", indicators), Choice("region", regions)
        kept = {name for name in self.names if topics.wants(name, self.about.get(name, About()).description)}
        wanted = dict(zip(self.regions, places.wants_regions(self.regions, self.region_codes), strict=True))
        topics.check()
        places.check()
        keep = self.by_row([key.indicator in kept and wanted.get(key.region or "", True) for key in self.keys]) > 0
        if from_ is not None or until is not None:
            keep &= within(self.frequencies(), self.ordinals, self.spans, self.weeks52, from_, until)
        counts = np.diff(np.concatenate([[0], np.cumsum(keep)])[self.starts])
        keys = tuple(key for key, count in zip(self.keys, counts.tolist(), strict=True) if count)
        return replace(
            self,
            keys=keys,
            starts=np.concatenate([[0], np.cumsum(counts[counts > 0])]),
            ordinals=self.ordinals[keep],
            values=self.values[keep],
            spans=self.spans[keep],
            censored=self.censored[keep],
            weeks52=self.weeks52 and any(key.frequency == "W" for key in keys),
        )

    def to_bytes(self) -> bytes:
        """Everything, receipt included, in a versioned format that runs no code on loading. Equal data, equal bytes."""
        from whyfore.indicators.storage import packed

        return packed(self)

    @staticmethod
    def from_bytes(data: bytes) -> Indicators:
        """Load what `to_bytes` gave."""
        from whyfore.indicators.storage import unpacked

        return unpacked(data)

    @staticmethod
    def combine(parts: Iterable[Indicators]) -> Indicators:
        """Join the data of several files, matching their names for regions. See the receipt for what matched."""
        from whyfore.indicators.combining import combined

        return combined(list(parts))

    def __repr__(self) -> str:
        counts = [
            counted(len(self.names), "indicator"),
            counted(len(self.keys), "series"),
            counted(len(self.values), "row"),
        ]
        return f"<Indicators: {', '.join(counts)}>"

    def by_row(self, of_series: Sequence[int] | IntArray) -> IntArray:
        """Repeat a number for each series over its rows."""
        return np.repeat(np.asarray(of_series, dtype=np.int64), np.diff(self.starts))

    def frequencies(self) -> NDArray[np.int8]:
        """Each row's frequency, as a place in FREQUENCIES."""
        return self.by_row([FREQUENCIES.index(key.frequency) for key in self.keys]).astype(np.int8)

    def fitting_steps(self) -> list[Frequency]:
        """The step at which to analyse each series: its frequency, unless it is made of runs of days such as dekads."""
        steps = [key.frequency for key in self.keys]
        for place, (start, stop) in enumerate(pairwise(self.starts.tolist())):
            if steps[place] == "D" and self.spans[start:stop].max() > 1:
                apart = np.diff(self.ordinals[start:stop], append=np.iinfo(np.int32).max)  # less, in moving windows
                days = np.median(np.minimum(self.spans[start:stop], apart))
                steps[place] = (
                    "D" if days < 5 else "W" if days == 7 else "M" if days < 80 else "Q" if days < 330 else "Y"
                )
        return steps

    def _times(self) -> pd.Index:
        if len({key.frequency for key in self.keys}) == 1:
            return to_periods(self.ordinals, self.keys[0].frequency, self.weeks52)
        times = np.empty(len(self.ordinals), dtype=object)
        for place, rows in rows_by_frequency(self.frequencies()):
            codes, distinct = pd.factorize(self.ordinals[rows])
            times[rows] = to_periods(distinct, FREQUENCIES[place], self.weeks52).to_numpy(object)[codes]
        return pd.Index(times, dtype=object)


def within(
    frequencies: NDArray[np.int8], ordinals: IntArray, spans: IntArray, weeks52: bool, from_: object, until: object
) -> BoolArray:
    """Which values lie wholly within the two periods; None leaves that side open."""
    first, last = day_bounds(frequencies, ordinals, spans, weeks52)
    keep = np.ones(len(ordinals), dtype=bool)
    if from_ is not None:
        keep &= first >= day_range(parse_period(from_), weeks52)[0]
    if until is not None:
        keep &= last <= day_range(parse_period(until), weeks52)[1]
    return keep


def _check(one: Series, before: Series | None) -> None:
    name = f"The series {one.indicator!r}" + (f" of {one.region!r}" if one.region else "")
    if one.frequency not in FREQUENCIES:
        raise InputError(f"{name} has the frequency {one.frequency!r}. Use one of {', '.join(FREQUENCIES)}.")
    if before and (before.indicator, before.region) == (one.indicator, one.region):
        raise InputError(f"{name} is given twice. Join the two, or rename one.")
    if not len(np.unique(one.ordinals)) == len(one.ordinals) == len(one.values) == len(one.spans) == len(one.censored):
        raise InputError(f"{name} needs one value, span and mark for each of its periods, and no period twice.")
