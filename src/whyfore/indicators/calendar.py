"""Periods as integers. An ordinal is pandas' own (`Period.ordinal`), except for weeks that come 52 to a year.

Those weeks start again every 1 January, so the last of each year has 8 or 9 days. Their ordinal is
52 * (year - 1970) + the week of the year from 0. Days are counted from 1 January 1970.
"""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from whyfore.common.arrays import BoolArray, IntArray

type Frequency = Literal["D", "W", "M", "Q", "Y"]
FREQUENCIES: tuple[Frequency, ...] = ("D", "W", "M", "Q", "Y")  # finest first
STEP_NAMES: dict[Frequency, str] = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}
MONTHS_IN = {"M": 1, "Q": 3, "Y": 12}
_WEEK_SHIFT = 10  # pandas' week 0 starts on Monday 22 December 1969


def first_days(ordinals: ArrayLike, frequency: str, weeks52: bool = False) -> IntArray:
    """The day on which each period starts."""
    ordinals = np.asarray(ordinals, dtype=np.int64)
    if frequency == "D":
        return ordinals
    if frequency != "W":
        return _converted(ordinals * MONTHS_IN[frequency], "M8[M]", "M8[D]")
    return np.asarray(first_days(ordinals // 52, "Y") + ordinals % 52 * 7 if weeks52 else ordinals * 7 - _WEEK_SHIFT)


def last_days(ordinals: ArrayLike, frequency: str, weeks52: bool = False) -> IntArray:
    """The day on which each period ends."""
    return first_days(np.asarray(ordinals, dtype=np.int64) + 1, frequency, weeks52) - 1


def ordinals_of_days(days: ArrayLike, frequency: str, weeks52: bool = False) -> IntArray:
    """The period that holds each day."""
    days = np.asarray(days, dtype=np.int64)
    if frequency == "D":
        return days
    if frequency != "W":
        months = _converted(days, "M8[D]", "M8[M]")
        return months if frequency == "M" else months // MONTHS_IN[frequency]
    if not weeks52:
        return np.asarray((days + _WEEK_SHIFT) // 7)
    years = ordinals_of_days(days, "Y")
    return np.asarray(years * 52 + np.minimum((days - first_days(years, "Y")) // 7, 51))


def to_periods(ordinals: ArrayLike, frequency: str, weeks52: bool = False) -> pd.PeriodIndex:
    """The pandas period of each ordinal, past or future. One of 52 weeks is the calendar week in which it starts."""
    ordinals = np.asarray(ordinals, dtype=np.int64)
    if weeks52 and frequency == "W":
        ordinals = ordinals_of_days(first_days(ordinals, "W", True), "W")
    return pd.PeriodIndex.from_ordinals(ordinals, freq=frequency)


def frequency_of(period: pd.Period) -> Frequency:
    """Which of the five frequencies a period has; hours and minutes count as days."""
    return next((frequency for frequency in FREQUENCIES if period.freqstr.startswith(frequency)), "D")


def day_range(period: pd.Period, weeks52: bool = False) -> tuple[int, int]:
    """A period's first and last day. With `weeks52`, a week stands for the one of 52 that `to_periods` shows as it."""
    first, last = (int(period.asfreq("D", how).ordinal) for how in ("start", "end"))
    if weeks52 and frequency_of(period) == "W":
        week = ordinals_of_days(last, "W", True)
        return int(first_days(week, "W", True)), int(last_days(week, "W", True))
    return first, last


def _converted(counts: IntArray, unit: str, other_unit: str) -> IntArray:
    """Numpy's calendar is slow, so a long array looks its values up in a table."""
    if counts.size > 4096 and np.ptp(counts) < counts.size // 2:
        least = counts.min()
        return np.asarray(_converted(np.arange(least, counts.max() + 1), unit, other_unit).take(counts - least))
    return counts.astype(unit).astype(other_unit).astype(np.int64)


def day_bounds(
    frequencies: NDArray[np.int8], ordinals: IntArray, spans: IntArray, weeks52: bool
) -> tuple[IntArray, IntArray]:
    """The first and last day that each value covers. Frequencies are places in FREQUENCIES."""
    first, last = np.empty_like(ordinals), np.empty_like(ordinals)
    for place, rows in rows_by_frequency(frequencies):
        first[rows] = first_days(ordinals[rows] - (spans[rows] - 1) // 2, FREQUENCIES[place], weeks52)
        last[rows] = last_days(ordinals[rows] + spans[rows] // 2, FREQUENCIES[place], weeks52)
    return first, last


def rows_by_frequency(frequencies: NDArray[np.int8]) -> list[tuple[int, slice | BoolArray]]:
    """Each frequency that occurs, with its rows."""
    if len(frequencies) and frequencies.min() == frequencies.max():
        return [(int(frequencies[0]), slice(None))]
    return [(place, rows) for place in range(len(FREQUENCIES)) if (rows := frequencies == place).any()]


def period_label(ordinal: int, frequency: str, weeks52: bool = False) -> str:
    """A period as `parse_period` reads it; a week as the day on which it starts."""
    if frequency == "Y":
        return str(ordinal + 1970)
    if frequency == "Q":
        return f"{ordinal // 4 + 1970}-Q{ordinal % 4 + 1}"
    if frequency == "M":
        return f"{ordinal // 12 + 1970}-{ordinal % 12 + 1:02}"
    return str(np.datetime64(int(first_days(ordinal, frequency, weeks52)), "D"))
