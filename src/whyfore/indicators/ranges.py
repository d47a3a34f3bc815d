"""Periods that a table gives as a start and an end."""

from collections.abc import Sequence

import numpy as np

from whyfore.common.arrays import IntArray
from whyfore.common.numbers import MISSING
from whyfore.indicators.calendar import day_bounds, first_days, last_days, ordinals_of_days
from whyfore.indicators.headings import kind_of
from whyfore.indicators.periods import read_stamps
from whyfore.indicators.spacing import restarts_each_year
from whyfore.indicators.stamps import DAY, UNREAD, YEAR, stamp_of_days


def read_ranges(starts: Sequence[str], ends: Sequence[str], date_format: str | None) -> tuple[IntArray, list[str]]:
    """Like `read_stamps`, for each pair of a start and an end. Without an end, the start stands alone."""
    places = {text: place for place, text in enumerate(dict.fromkeys([*starts, *ends]))}
    read, notes = read_stamps(list(places), date_format)
    stamps, closing = (read[[places[text] for text in texts]] for texts in (starts, ends))
    stamps[(closing[:, 0] < 0) & np.array([kind_of(text) != MISSING for text in ends], dtype=bool)] = UNREAD
    ongoing = np.array(["9999" in text for text in ends], dtype=bool)  # as databases write "no end yet"
    closed = (stamps[:, 0] >= 0) & (closing[:, 0] >= 0) & ~ongoing
    if (stamps == closing)[closed].all():
        return stamps, notes
    opening, closing = stamps[closed], closing[closed]
    first, last = _bounds(opening)[0], _bounds(closing)[1]
    if (closing[:, 0] == DAY).all():
        last, meaning = _last_days(first, last)
        notes += meaning
    lengths = last - first + 1
    if lengths.min() > 0 and lengths.max() <= 9 and np.median(lengths) == 7 and restarts_each_year(first):
        return stamps, notes  # weeks that come 52 to a year are known by their starts
    weekly = np.unique(first[lengths == 7])
    weeks = len(np.unique(ordinals_of_days(weekly + 3, "W"))) == len(weekly)  # else they are moving windows
    runs = np.array([stamp_of_days(*days, weeks) for days in zip(first.tolist(), last.tolist(), strict=True)])
    yearly = (opening[:, 0] == YEAR) & (closing[:, 0] == YEAR) & (lengths > 0)
    since, until = opening[yearly, 1], closing[yearly, 1]
    runs[yearly] = np.column_stack([np.full_like(since, YEAR), (since + until) // 2, until - since + 1])
    stamps[closed] = runs
    return stamps, notes


def _bounds(stamps: IntArray) -> tuple[IntArray, IntArray]:
    return day_bounds(stamps[:, 0].astype(np.int8), stamps[:, 1], stamps[:, 2], False)


def _last_days(first: IntArray, ends: IntArray) -> tuple[IntArray, list[str]]:
    """An end date may be the last day, the day after it, or the last month. Take what best leads to the next start."""
    starts, months = np.unique(first), ordinals_of_days(ends, "M")
    following = np.append(starts, starts[-1])[np.searchsorted(starts, first, "right")]
    readings: list[tuple[IntArray, list[str]]] = [(ends, [])]
    if (ends != first).all():
        readings.append((ends - 1, ["Each period was taken to stop the day before its end date."]))
    if (ends == first_days(months, "M")).all() and (first == first_days(ordinals_of_days(first, "M"), "M")).all():
        readings = [*readings[1:], (last_days(months, "M"), ["Each period was taken to include its end date's month."])]
    return max(readings, key=lambda reading: np.count_nonzero(reading[0] + 1 == following))
