"""From written periods to ordinals. A column is read in one format, chosen from all its cells."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from whyfore.common.arrays import IntArray
from whyfore.common.cells import cell_text
from whyfore.common.errors import InputError
from whyfore.indicators.calendar import FREQUENCIES, frequency_of
from whyfore.indicators.spellings import Spelling, spell
from whyfore.indicators.stamps import (
    DATE_ORDERS,
    DAY,
    UNREAD,
    YEAR,
    Convention,
    Stamp,
    full_year,
    stamp_by_pattern,
    stamp_of,
    week_stamp,
)

FIRST_YEAR, LAST_YEAR = 1000, 2200
_ISO_DATES = re.compile(r"(\d{4}-\d\d-\d\d\n)*")
_PLAINLY_NOT = re.compile(r"\D*|-?\d{0,3}([.,]\d+)?")
_SHORT_YEAR = {"nnn", "Mn", "nMn", "Mnn", "qnn", "nqn"}


class DateOrderError(InputError):
    """Day and month cannot be told apart. `texts` show why."""

    def __init__(self, orders: Sequence[str], texts: Sequence[str]) -> None:
        super().__init__(f"{texts[0]!r} may be read {' or '.join(orders)}. Write it as year-month-day.")
        self.orders, self.texts = orders, texts


def parse_period(text: object) -> pd.Period:
    """The period that a text such as 2019, 2019-03, Mar 2019, 2019-Q1, 2019-W10 or 2019-03-15 names.

    A run of periods, such as 2015-2017, gives the one at which its value sits.
    """
    if isinstance(text, pd.Period):
        return text if text.freqstr[0] in "DWMQY" else text.asfreq(frequency_of(text))
    written = cell_text(text)
    frequency, ordinal, _ = read_stamps([written], sure=False)[0][0].tolist()
    period = pd.Period(ordinal=ordinal, freq=FREQUENCIES[frequency]) if frequency >= 0 else None
    if period is None or not FIRST_YEAR <= period.year <= LAST_YEAR:
        raise InputError(
            f"{written!r} is not a period in the years {FIRST_YEAR} to {LAST_YEAR}. "
            "Write one such as 2019, 2019-Q1, 2019-03, 2019-W10 or 2019-03-15."
        )
    return period


@lru_cache(maxsize=1 << 14)
def looks_like_period(text: str) -> bool:
    """Whether a cell, taken alone, could name a period. A bare number must be a likely year or date."""
    if _PLAINLY_NOT.fullmatch(text):
        return False
    spelling = spell(text)
    if spelling.shape in ("Y", "L") or (spelling.shape == "Yn" and spelling.mark == "."):
        head = spelling.digits[0]
        whole = spelling.shape != "Yn" or len(spelling.digits[1]) == 2
        if not (whole and len(head) in (4, 6, 8) and (1500 if len(head) == 4 else 1850) <= int(head[:4]) <= 2100):
            return False
    conventions = (Convention(), Convention(order="month first", crop_years=True))
    return bool(spelling.shape) and any(stamp_of(spelling, convention) != UNREAD for convention in conventions)


def is_numeric_time(texts: Sequence[str]) -> bool:
    """Whether cells that no one would take for periods are so, given that their column is named as the time."""
    return bool(_numbers_meant([spell(text) for text in texts]))


def read_stamps(texts: Sequence[str], date_format: str | None = None, sure: bool = True) -> tuple[IntArray, list[str]]:
    """A `Stamp` for each distinct text of a column, shaped (texts, 3), and the choices that were made.

    `sure` says that the texts are known to be times, so that bare numbers may count days or seconds.
    """
    if date_format and "%" in date_format:
        return _as_array([stamp_by_pattern(text, date_format) for text in texts]), []
    if _ISO_DATES.fullmatch("\n".join([*texts, ""])):
        try:
            days = np.array(texts, dtype="M8[D]").astype(np.int64)
        except ValueError:
            pass  # a day that does not exist; the loop below finds which
        else:
            return np.column_stack([np.full_like(days, DAY), days, np.ones_like(days)]), []
    spellings = [spell(text) for text in texts]
    convention = Convention(numbers=_numbers_meant(spellings) if sure else "")
    shapes = {spelling.shape for spelling in spellings}
    if convention.numbers in ("excel days", "seconds", "milliseconds", "decimal years"):
        convention.notes.append(f"The times are numbers, read as {convention.numbers.replace('excel', 'Excel')}.")
    if shapes & {"nnY", "nnn"}:
        _choose_order(convention, texts, spellings, date_format)
    if shapes & _SHORT_YEAR:
        _choose_century(convention, spellings)
    if shapes & {"Yn", "YY"}:
        _choose_crop_years(convention, texts, spellings)
    if shapes & {"Ywn", "wnY"}:
        _choose_weeks(convention, spellings)
    return _as_array([stamp_of(spelling, convention) for spelling in spellings]), convention.notes


def _as_array(stamps: list[Stamp]) -> IntArray:
    return np.array([number for stamp in stamps for number in stamp], dtype=np.int64).reshape(-1, 3)


def _numbers_meant(spellings: Sequence[Spelling]) -> str:
    numeric = [spelling for spelling in spellings if spelling.digits]
    if not numeric or any(one.shape not in ("Y", "L", "n", "Yn", "YL", "YY", "Ln", "LL", "LY") for one in numeric):
        return ""
    if any(len(one.shape) > 1 and one.mark != "." for one in numeric):
        return ""
    lengths = {len(one.digits[0].lstrip("-")) for one in numeric}
    if lengths == {5} and all(10_000 <= one.numbers[0] < 80_000 for one in numeric):
        return "excel days"
    if min(lengths) >= 9 or (
        max(lengths) in (9, 10, 12, 13) and len(numeric) > 2 * sum(len(one.digits[0]) < 9 for one in numeric)
    ):
        return "seconds" if max(lengths) < 12 else "milliseconds"
    fractions = {one.digits[1] for one in numeric if len(one.digits) > 1}
    if fractions and lengths == {4}:
        # A spreadsheet turns October, 2020.10, into 2020.1.
        months = all(len(part) < 3 and 1 <= int(part) <= 12 for part in fractions) and fractions != {"5"}
        return "decimal years" if not months else "year.month" if any(part[0] == "0" for part in fractions) else ""
    return "years" if 4 in lengths and max(lengths) < 6 and not fractions else ""


def _choose_order(
    convention: Convention, texts: Sequence[str], spellings: Sequence[Spelling], stated: str | None
) -> None:
    dates = {text: one for text, one in zip(texts, spellings, strict=True) if one.shape in ("nnY", "nnn")}
    orders = ["day first", "month first"]
    if all(one.shape == "nnn" and one.mark != "." and len(one.digits[0]) == 2 for one in dates.values()):
        orders.append("year first")
    read = {order: [stamp_of(one, Convention(order)) for one in dates.values()] for order in orders}
    faults = {
        order: [text for text, stamp in zip(dates, read[order], strict=True) if stamp == UNREAD] for order in read
    }
    fewest = min(map(len, faults.values()))
    possible = [order for order in orders if len(faults[order]) == fewest]
    marks = {one.mark for one in dates.values()}
    if marks == {"/"} and possible != ["year first"]:  # few people write 20/01/15 for 2020
        possible = [order for order in possible if order != "year first"]
    reason = "the only reading that fits them all"
    if stated:
        possible, reason = [stated], "as set"
    elif clash := [text for text in faults[possible[0]] if any(text not in faults[order] for order in orders[:2])]:
        other = next(order for order in orders if clash[0] not in faults[order])
        raise DateOrderError([], [clash[0], *faults[other][:1]])
    elif len(possible) > 1 and len({tuple(read[order]) for order in possible}) == 1:
        reason = "though either order gives the same dates"
    elif len(possible) > 1 and marks == {"."}:
        possible, reason = possible[:1], "as dates with full stops are written"
    elif len(possible) > 1:
        monthly = [order for order in possible if _is_monthly(list(dates.values()), order)]
        if len(monthly) != 1:
            differing = (
                text for text, *stamps in zip(dates, *(read[o] for o in possible), strict=True) if len(set(stamps)) > 1
            )
            raise DateOrderError(possible, [next(differing)])
        possible, reason = monthly, f"which puts them all on one day of the month; if they are {_other(monthly[0])}"
    convention.order = possible[0]
    convention.notes.append(f"Dates such as {max(dates)} were read {convention.order}, {reason}.")


def _other(order: str) -> str:
    other = "month first" if order == "day first" else "day first"
    return f'{other}, set date_format = "{other}"'


def _is_monthly(dates: list[Spelling], order: str) -> bool:
    year, _, day = DATE_ORDERS[order]
    days, years = {one.numbers[day] for one in dates}, {one.numbers[year] for one in dates}
    return len(days) == 1 and len(dates) > 1 and (days == {1} or len(years) > 1) and order != "year first"


def _choose_century(convention: Convention, spellings: Sequence[Spelling]) -> None:
    """Two-digit years end where the widest gap among them begins."""

    def year_of(one: Spelling) -> int:
        first = (one.shape == "nnn" and convention.order == "year first") or (
            one.shape == "nqn" and len(one.digits[0]) > 1
        )
        return one.numbers[0 if first else -1]

    years = sorted({year_of(one) for one in spellings if one.shape in _SHORT_YEAR})
    latest = years[int(np.argmax(np.diff([*years, years[0] + 100])))]
    convention.latest_year = latest + (2000 if latest <= 50 else 1900)
    first = min(full_year(year, convention) for year in years)
    convention.notes.append(f"Two-digit years were read as {first} to {convention.latest_year}.")


def _choose_crop_years(convention: Convention, texts: Sequence[str], spellings: Sequence[Spelling]) -> None:
    pairs = [one for one in spellings if one.shape == "Yn" and one.mark != "."]
    ahead = {(one.numbers[1] - one.numbers[0]) % 100 if len(one.digits[1]) == 2 else 0 for one in pairs}
    beyond = any(not 1 <= one.numbers[1] <= 12 for one in pairs)
    convention.crop_years = (
        len(ahead) == 1 and 0 < min(ahead) < 10 and (beyond or (len(pairs) > 1 and ahead == {1}) or len(pairs) > 3)
    )
    for text, one in zip(texts, spellings, strict=True):
        if one.shape in ("Yn", "YY") and stamp_of(one, convention)[::2] == (YEAR, 1) and not convention.numbers:
            convention.notes.append(f"A year such as {text} is placed at the year in which it starts.")
            return


def _choose_weeks(convention: Convention, spellings: Sequence[Spelling]) -> None:
    weeks = {(max(one.numbers), min(one.numbers)) for one in spellings if one.shape in ("Ywn", "wnY")}
    long_years = {year for year, week in weeks if week == 53}
    if any(week_stamp(year, 53, "iso") == UNREAD for year in long_years):
        convention.weeks = "epidemiological"
        convention.notes.append("Week numbers were read as epidemiological weeks, which start on Sunday.")
    elif not long_years and any(
        week == 52 and (year + 1, 1) in weeks and week_stamp(year, 53, "iso") != UNREAD for year, week in weeks
    ):
        convention.weeks = "52"
