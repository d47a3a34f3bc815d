"""The period that one spelling names, once its column's conventions are known."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from whyfore.indicators.calendar import ordinals_of_days
from whyfore.indicators.spellings import Spelling

DATE_ORDERS = {"day first": (2, 1, 0), "month first": (2, 0, 1), "year first": (0, 1, 2)}  # year, month, day
DAY, WEEK, MONTH, QUARTER, YEAR = range(5)  # places in FREQUENCIES
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_EXCEL_EPOCH = 25569


class Stamp(NamedTuple):
    """A period, or a run of `span` periods around it. DAY stands for any date, until the series shows its spacing."""

    frequency: int
    ordinal: int
    span: int = 1


UNREAD = Stamp(-1, 0)


@dataclass
class Convention:
    """What a whole column settles, and one cell cannot."""

    order: str = "day first"
    latest_year: int = 2050  # of two-digit years
    crop_years: bool = False  # 2011-12 is a year, not December
    numbers: str = ""  # what bare numbers count: "years", "decimal years", "year.month", "excel days", "seconds"
    weeks: str = "iso"  # or "epidemiological", "52"
    notes: list[str] = field(default_factory=list)


def stamp_by_pattern(text: str, pattern: str) -> Stamp:
    try:
        return Stamp(DAY, datetime.datetime.strptime(text, pattern).toordinal() - _EPOCH)
    except ValueError, re.error:
        return UNREAD


def stamp_of(spelling: Spelling, convention: Convention) -> Stamp:
    if convention.numbers and spelling.digits:
        return _from_number(spelling, convention.numbers)
    build = _BUILDERS.get(spelling.shape)
    return build(spelling, convention, *spelling.numbers) if build else UNREAD


def _from_number(spelling: Spelling, meaning: str) -> Stamp:
    whole, fraction = spelling.numbers[0], "".join(spelling.digits[1:])
    if meaning == "years":
        return Stamp(YEAR, whole - 1970)
    if meaning == "excel days":
        return Stamp(DAY, whole - _EXCEL_EPOCH)
    if meaning == "year.month":
        return _months(whole, int(fraction.ljust(2, "0")))
    if meaning == "decimal years":
        share = float(f"0.{fraction}")
        if abs(share * 12 - round(share * 12)) < 0.05 and round(share * 12) < 12:  # twelfths mark months' starts
            return _date(whole, round(share * 12) + 1, 1)
        return Stamp(DAY, _date(whole, 1, 1).ordinal + min(int(share * 365.25), 364))
    day = whole // (86_400 if meaning == "seconds" else 86_400_000)
    return Stamp(DAY, day) if abs(day) < 10**7 else UNREAD


def full_year(year: int, convention: Convention) -> int:
    return year if year > 99 else convention.latest_year - (convention.latest_year - year) % 100


def _date(year: int, month: int, day: int) -> Stamp:
    try:
        return Stamp(DAY, datetime.date(year, month, day).toordinal() - _EPOCH)
    except ValueError:
        return UNREAD


def _run(frequency: int, first: int, last: int) -> Stamp:
    return Stamp(frequency, (first + last) // 2, last - first + 1) if 0 <= last - first < 400 else UNREAD


def _months(year: int, month: int, last_year: int | None = None, last_month: int | None = None) -> Stamp:
    last_month = month if last_month is None else last_month
    if not (1 <= month <= 12 and 1 <= last_month <= 12):
        return UNREAD
    first, last = (year - 1970) * 12 + month - 1, ((last_year or year) - 1970) * 12 + last_month - 1
    return _run(MONTH, first, last)


def _whole_months(year: int, month: int, last_year: int, last_month: int) -> Stamp:
    """A run of months, as the quarter or year that it may be."""
    run = _months(year, month, last_year, last_month)
    if run.span in (3, 12) and (month - 1) % run.span == 0:
        return Stamp(QUARTER if run.span == 3 else YEAR, run.ordinal // run.span)
    return run


def _quarters(year: int, number: int, span: int = 1) -> Stamp:
    return Stamp(QUARTER, (year - 1970) * 4 + (number - 1) * span, span) if 1 <= number <= 4 // span else UNREAD


def week_stamp(year: int, week: int, calendar: str) -> Stamp:
    if not (1 <= week <= 53 and 1 <= year < 9999):
        return UNREAD
    if calendar == "52":
        return Stamp(DAY, _date(year, 1, 1).ordinal + 7 * (week - 1))
    # Week 1 holds 4 January. One that starts on Sunday is the calendar week that holds its other six days.
    fourths = [_date(one, 1, 4).ordinal + (calendar != "iso") for one in (year, year + 1)]
    first, following = ordinals_of_days(fourths, "W").tolist()
    return Stamp(WEEK, first + week - 1) if first + week - 1 < following else UNREAD


def _two_dates(_: Spelling, __: Convention, *numbers: int) -> Stamp:
    first, last = _date(*numbers[:3]), _date(*numbers[3:])
    return UNREAD if UNREAD in (first, last) else stamp_of_days(first.ordinal, last.ordinal)


def stamp_of_days(first: int, last: int, weeks: bool = True) -> Stamp:
    """A run of days, as the week or the whole months that it may be."""
    if not 0 < first + _EPOCH <= last + _EPOCH <= datetime.date.max.toordinal():
        return UNREAD
    if weeks and last - first == 6:
        return Stamp(WEEK, int(ordinals_of_days(first + 3, "W")))
    start, end = (datetime.date.fromordinal(day + _EPOCH) for day in (first, last))
    if start.day == 1 and _date(end.year, end.month, end.day + 1) == UNREAD:
        return _whole_months(start.year, start.month, end.year, end.month)
    return _run(DAY, first, last)


def _day_of_year(_: Spelling, __: Convention, year: int, day: int) -> Stamp:
    first, last = _date(year, 1, 1), _date(year, 12, 31)
    return Stamp(DAY, first.ordinal + day - 1) if 0 < day <= last.ordinal - first.ordinal + 1 and year else UNREAD


def _three_numbers(_: Spelling, convention: Convention, *numbers: int) -> Stamp:
    year, month, day = (numbers[place] for place in DATE_ORDERS[convention.order])
    return _date(full_year(year, convention), month, day)


def _year_and_number(spelling: Spelling, convention: Convention, year: int, number: int) -> Stamp:
    if not convention.crop_years or spelling.mark == ".":
        return _months(year, number)
    ahead = (number - year) % 100
    return (
        Stamp(YEAR, year - 1970)
        if ahead == 1
        else _run(YEAR, year - 1970, year + ahead - 1970)
        if ahead < 10
        else UNREAD
    )


def _two_years(spelling: Spelling, _: Convention, first: int, last: int) -> Stamp:
    if spelling.mark == "/" and last == first + 1:
        return Stamp(YEAR, first - 1970)
    return UNREAD if spelling.mark == "." or last - first > 50 else _run(YEAR, first - 1970, last - 1970)


def _packed(spelling: Spelling, convention: Convention, number: int) -> Stamp:
    if len(spelling.digits[0]) == 6:
        return _months(*divmod(number, 100))
    if len(spelling.digits[0]) != 8 or number < 0:
        return UNREAD
    year, rest = divmod(number, 10_000)
    return _two_years(spelling, convention, year, rest) if rest > 1231 else _date(year, *divmod(rest, 100))


def _short_quarter(spelling: Spelling, convention: Convention, first: int, second: int) -> Stamp:
    """1Q20 or 20Q1."""
    quarter, year = (first, second) if len(spelling.digits[0]) == 1 else (second, first)
    return _quarters(full_year(year, convention), quarter)


# Each takes the spelling (s), the convention (c) and the numbers in their written order.
_BUILDERS: dict[str, Callable[..., Stamp]] = {
    "Y": lambda s, c, year: Stamp(YEAR, year - 1970),
    "L": _packed,
    "YY": _two_years,
    "Yn": _year_and_number,
    **dict.fromkeys(["YM", "Ymn"], lambda s, c, year, month: _months(year, month)),
    **dict.fromkeys(["nY", "MY", "mnY", "Mn"], lambda s, c, month, year: _months(full_year(year, c), month)),
    "YS": lambda s, c, year, month: _months(year, month)._replace(span=3),
    "SY": lambda s, c, month, year: _months(year, month)._replace(span=3),
    "YMM": lambda s, c, year, first, last: _whole_months(year, first, year + (last < first), last),
    "MMY": lambda s, c, first, last, year: _whole_months(year - (last < first), first, year, last),
    "MYMY": lambda s, c, first, year, last, last_year: _whole_months(year, first, last_year, last),
    **dict.fromkeys(["YnYn", "YmnYmn"], lambda s, c, *numbers: _whole_months(*numbers)),
    **dict.fromkeys(["Yqn", "Ynq"], lambda s, c, year, number: _quarters(year, number)),
    **dict.fromkeys(["qnY", "nqY", "qnn"], lambda s, c, number, year: _quarters(full_year(year, c), number)),
    "nqn": _short_quarter,
    "Yhn": lambda s, c, year, number: _quarters(year, number, 2),
    **dict.fromkeys(["hnY", "nhY"], lambda s, c, number, year: _quarters(year, number, 2)),
    "Ywn": lambda s, c, year, week: week_stamp(year, week, c.weeks),
    "wnY": lambda s, c, week, year: week_stamp(year, week, c.weeks),
    **dict.fromkeys(["Ynn", "YMn", "Ymnn", "Ymndn", "YMdn", "Yndn"], lambda s, c, *numbers: _date(*numbers)),
    **dict.fromkeys(["nnY", "nnn"], _three_numbers),
    **dict.fromkeys(["nMY", "nMn"], lambda s, c, day, month, year: _date(full_year(year, c), month, day)),
    **dict.fromkeys(["MnY", "Mnn"], lambda s, c, month, day, year: _date(full_year(year, c), month, day)),
    **dict.fromkeys(["Ydn", "YdL"], _day_of_year),
    "YnnYnn": _two_dates,
}
