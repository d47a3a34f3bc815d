"""The period of each cell of a table, from its row, its column or both."""

import re
from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.common.cells import Sheet
from whyfore.indicators.fields import Field
from whyfore.indicators.headings import months_after_new_year
from whyfore.indicators.labels import Labels, filled_down, groups, one_row_each
from whyfore.indicators.observations import Ledger
from whyfore.indicators.options import TableOptions, UnsettledError, setting
from whyfore.indicators.periods import DateOrderError, read_stamps
from whyfore.indicators.ranges import read_ranges
from whyfore.indicators.roles import Roles
from whyfore.indicators.spellings import CLOCK, part_of_year
from whyfore.indicators.stamps import MONTH
from whyfore.indicators.time_columns import END

_DEKAD = re.compile(r"(?i)(\d{4}\W\w+?)\W?d ?([123])")
_CROP_YEAR = re.compile(r"(\d{4}) ?[-–/] ?(\d\d)?\d\d")


@dataclass(frozen=True)
class Times:
    """`stamps[column, rows.codes[row]]` is a cell's frequency, ordinal and span; a frequency of -1 is unread."""

    rows: Labels
    stamps: IntArray  # (value columns, or 1 where they are all alike; texts; 3)

    def readable(self) -> BoolArray:
        """The rows in which some cell has a period."""
        read = np.asarray((self.stamps[:, :, 0] >= 0).any(axis=0))
        return np.ones(len(self.rows.codes), dtype=bool) if read.all() else np.asarray(read[self.rows.codes])


def read_times(roles: Roles, body: Sheet, rows: IntArray, options: TableOptions, ledger: Ledger) -> Times:
    """Read the periods of the chosen rows."""
    parts, ranged = _row_parts(roles, rows), bool(roles.time) and roles.time[-1][0] == END
    by_row = _row_texts(parts, len(rows), len(rows) == len(body.lines), ranged)
    by_column = [one.heading.time for one in roles.values]
    try:
        if ranged:
            starts, ends = (part.at(one_row_each(by_row.codes)) for part in parts)
            stamps, notes = read_ranges(starts, ends, options.date_format)
            stamps = stamps[None]
        elif not any(by_column):
            stamps, notes = read_stamps(by_row.names, options.date_format)
            stamps = stamps[None]
        elif not roles.time:
            stamps, notes = read_stamps(by_column, options.date_format)
            stamps = stamps[:, None]
        else:
            stamps, notes = _grid(by_row.names, by_column, options, body.where), []
    except DateOrderError as error:
        raise _unsettled(error, by_row, body, rows) from None
    for note in notes:
        ledger.note(note)
    return Times(by_row, stamps)


def _row_parts(roles: Roles, rows: IntArray) -> list[Labels]:
    parts = []
    for place, (letter, one) in enumerate(roles.time):
        if one.column.may_hold(b":"):  # times of day would make every cell distinct
            one = Field(one.heading, one.column.without(CLOCK))
        codes, texts = one.column.coded
        leads = place < len(roles.time) - 1 and roles.time[-1][0] != END
        if "" in texts and (leads or _is_written_once_a_block(one, roles)):
            codes = filled_down(one)
        parts.append(
            Labels(
                codes if len(rows) == len(codes) else codes[rows],
                [_marked(text, letter) for text in texts] if letter else _with_dekads_dated(texts),
            )
        )
    return parts


def _row_texts(parts: list[Labels], count: int, all_rows: bool, ranged: bool) -> Labels:
    if not parts:
        return Labels.blank(count)
    if len(parts) == 1 and all_rows:
        return parts[0]
    codes = groups(*(part.codes for part in parts))
    texts_by_part = [part.at(one_row_each(codes)) for part in parts]
    if ranged:
        return Labels(codes, [" to ".join(filter(None, own)) for own in zip(*texts_by_part, strict=True)])
    return Labels(codes, [" ".join(own) if all(own) else "" for own in zip(*texts_by_part, strict=True)])


def _is_written_once_a_block(one: Field, roles: Roles) -> bool:
    filled = one.column.filled()
    labelled = bool(roles.indicator or roles.region or roles.breakdowns)
    return bool(labelled and filled[0] and filled.mean() <= 0.6 and np.diff(one.column.coded[0][filled]).all())


def _marked(text: str, letter: str) -> str:
    """A bare number with the letter that says what it counts."""
    if letter == END:
        return text
    text = text.removesuffix(".0")
    if letter in ("k", "K"):
        found = re.search(r"\d\d?$", text)
        if not found or not 1 <= int(found[0]) <= 36:
            return "?"
        month, dekad = divmod(int(found[0]) - 1, 3)
        return f"m{month + 1} " * (letter == "K") + f"d{10 * dekad + 1}"
    letter = "d" if letter == "j" else letter
    return f"{letter}{text}" if letter in ("m", "q", "w", "d") and text.isdecimal() else text


def _with_dekads_dated(texts: list[str]) -> list[str]:
    """2020-01-D2 starts on the 11th, in a column that counts no further than D3."""
    if not any(map(_DEKAD.fullmatch, texts[:20])) or any(re.search(r"(?i)\bd ?0?([4-9]|[1-3]\d)$", t) for t in texts):
        return texts
    found = map(_DEKAD.fullmatch, texts)
    return [f"{one[1]} d{10 * int(one[2]) - 9}" if one else text for one, text in zip(found, texts, strict=True)]


def _grid(by_row: list[str], by_column: list[str], options: TableOptions, where: str) -> IntArray:
    """Years one way and their parts the other."""
    turned = not part_of_year(by_column[0]) and by_column[0][0] != "d"
    years, parts = (by_column, by_row) if turned else (by_row, by_column)
    crops = [_CROP_YEAR.fullmatch(year) if not parts[0].startswith("d") else None for year in years]
    years = [crop[1] if crop else year for crop, year in zip(crops, years, strict=True)]
    stamps = read_stamps([f"{year} {part}" if year and part else "" for part in parts for year in years])[0]
    stamps = stamps.reshape(len(parts), len(years), 3)
    late = np.zeros(len(parts), dtype=bool)
    months = [place for place, part in enumerate(parts) if part_of_year(part) == "M"]
    late[months] = months_after_new_year([parts[place] for place in months])
    if late.any():
        year_is = options.year_is or ("start" if any(crops) else None)
        if year_is is None:
            raise UnsettledError(
                f"{where}: the months run from {parts[months[0]]} to {parts[months[-1]]}, across a new year. To say "
                "whether the year that is written is the one in which they start or end,",
                *(setting("year_is", choice) for choice in ("start", "end", "calendar")),
            )
        shift = {"start": 12 * late, "end": 12 * late - 12, "calendar": 0 * late}[year_is]
        stamps[:, :, 1] += shift[:, None] * (stamps[:, :, 0] == MONTH)
    return stamps.transpose(1, 0, 2) if turned else stamps


def _unsettled(error: DateOrderError, by_row: Labels, body: Sheet, rows: IntArray) -> UnsettledError:
    def cited(text: str) -> str:
        place = next((place for place, name in enumerate(by_row.names) if text in name.split(" to ")), None)
        if place is None:
            return f"{text} in the header"
        return f"{text} on {body.line(rows[np.argmax(by_row.codes == place)])}"

    if error.orders:
        cause = (
            f"{cited(error.texts[0])} may be read {' or '.join(error.orders)}, and no other date shows which. To say,"
        )
    else:
        cause = (
            f"{' and '.join(map(cited, error.texts))} put the day and the month in different orders. "
            "Write all dates one way. To see which do not fit,"
        )
    orders = error.orders or ("day first", "month first")
    return UnsettledError(f"{body.where}: {cause}", *(setting("date_format", order) for order in orders))
