"""Telling from dates whether a series is daily, weekly, by dekad, monthly, quarterly or yearly."""

from typing import NamedTuple

import numpy as np

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.indicators.calendar import first_days, last_days, ordinals_of_days
from whyfore.indicators.stamps import DAY, MONTH, QUARTER, WEEK, YEAR

MONTH_PARTS = {"pentad": 5, "dekad": 10, "half-month": 15}  # their days; a month's last part runs to its end


class Dates(NamedTuple):
    """The dates of one indicator, in order within each of its series."""

    days: IntArray
    series: IntArray

    def steps(self, of: IntArray) -> IntArray:
        """The changes in `of` from each date to the next of the same series."""
        onward: BoolArray = (self.series[1:] == self.series[:-1]) & (self.days[1:] > self.days[:-1])
        return np.diff(of)[onward]

    def take(self, rows: BoolArray) -> Dates:
        return Dates(self.days[rows], self.series[rows])


def frequency_by_steps(dates: Dates) -> int | None:
    """The period that fits the usual step between dates. None if no series has two."""
    steps = dates.steps(dates.days)
    if not len(steps):
        return None
    usual = int(np.searchsorted(np.cumsum(np.bincount(steps)), len(steps) / 2))  # the median
    if usual < 6:
        return DAY
    months = dates.steps(ordinals_of_days(dates.days, "M"))
    # A few dates that share a period are more likely repeats, which are reported, than a sign of a finer frequency.
    weekly = usual == 28 and not (steps % 7).any() and len(steps) > 2
    if usual < 26 or weekly or (months == 0).mean() > 0.1:
        return WEEK if (dates.steps(to_weeks(dates.days)) == 0).mean() <= 0.1 else DAY
    common = 1 if (months == 1).any() else int(np.gcd.reduce(months))
    return YEAR if common % 12 == 0 else QUARTER if common % 3 == 0 else MONTH


def month_part(dates: Dates) -> str | None:
    """Which of `MONTH_PARTS` the dates stand for, if nearly all are the first, middle or last day of one."""
    days = np.flatnonzero(np.bincount(dates.days - dates.days.min())) + dates.days.min()
    if len(days) < 3:
        return None
    usual = np.median(np.diff(days))
    for name, length in MONTH_PARTS.items():
        if abs(usual - length) <= 1:
            first, last = part_bounds(days, length)
            marks = (first, last, first + (length - 1) // 2, first + length // 2)
            if max((days == mark).mean() for mark in marks) >= 0.9:
                return name
    return None


def part_bounds(days: IntArray, length: int) -> tuple[IntArray, IntArray]:
    """The first and last day of the part of its month that holds each day."""
    months, final = ordinals_of_days(days, "M"), 30 // length - 1
    start = first_days(months, "M")
    part = np.minimum((days - start) // length, final)
    first = start + part * length
    return first, np.where(part == final, last_days(months, "M"), first + length - 1)


def keeps_to(days: IntArray, frequency: int) -> bool:
    """Whether the dates all fall where a publisher would date periods of that frequency."""
    if frequency == WEEK:
        return len(np.unique(days % 7)) == 1 or restarts_each_year(days)
    months = ordinals_of_days(days, "M")
    into, left = days - first_days(months, "M"), first_days(months + 1, "M") - days
    if frequency == MONTH:
        return bool(np.ptp(into) <= 3 or left.max() <= 4)
    length = 3 if frequency == QUARTER else 12
    return keeps_to(days, MONTH) and set(np.unique(months % length)) in ({0}, {length - 1})


def restarts_each_year(days: IntArray) -> bool:
    """Whether weekly dates come 52 to a year, counted from each 1 January."""
    days = np.unique(days)
    into = days - first_days(ordinals_of_days(days, "Y"), "Y")
    return len(np.unique(days % 7)) > 1 and len(np.unique(into % 7)) == 1 and bool(into.max() < 364)


def to_weeks(days: IntArray) -> IntArray:
    """Calendar weeks. A date that a holiday moved off the usual weekday stays in its week."""
    usual = int(np.bincount(days % 7).argmax())
    on_time = (days % 7 == usual).mean() > 0.7
    return ordinals_of_days(days + (usual - days + 3) % 7 - 3 if on_time else days, "W")


def infer_frequencies(groups: list[tuple[Dates, BoolArray]]) -> list[int]:
    """A frequency for each indicator, given its dates and which of them have values.

    One that is coarser than the table's finest must keep to its periods' starts, middles or ends: a survey of every
    October in a monthly table stays monthly.
    """
    of_rows: list[int | None] = []
    for place, (dates, _) in enumerate(groups):
        same = place > 0 and all(
            map(np.array_equal, dates, groups[place - 1][0], strict=True)
        )  # as in the columns of one table
        of_rows.append(of_rows[-1] if same else frequency_by_steps(dates))
    known = [frequency for frequency in of_rows if frequency is not None]
    if not known:
        days = np.unique(np.concatenate([dates.days for dates, _ in groups]))
        known = [frequency_by_steps(Dates(days, np.zeros_like(days))) or DAY]
    finest, chosen = min(known), []
    for (dates, valued), frequency in zip(groups, of_rows, strict=True):
        days = dates.days
        if 2 < valued.sum() < len(valued) and (sparser := frequency_by_steps(dates.take(valued))) is not None:
            frequency, days = max(sparser, frequency or DAY), days[valued]
        tried = (frequency or DAY, min(frequency or DAY, MONTH))
        fitting = (one for one in tried if one > finest and keeps_to(days, one))
        chosen.append(next(fitting, finest))
    return chosen
