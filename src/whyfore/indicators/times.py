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
from whyfore.indicators.roles import Roles
from whyfore.indicators.spellings import CLOCK, part_of_year
from whyfore.indicators.stamps import MONTH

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
    by_row = _row_texts(roles, rows)
    by_column = [one.heading.time for one in roles.values]
    try:
        if not any(by_column):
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


def _row_texts(roles: Roles, rows: IntArray) -> Labels:
    parts = []
    for place, (letter, one) in enumerate(roles.time):
        if one.column.may_hold(b":"):  # times of day would make every cell distinct
            one = Field(one.heading, one.column.without(CLOCK))
        codes, texts = one.column.coded
        if "" in texts and (place < len(roles.time) - 1 or _is_written_once_a_block(one, roles)):
            codes = filled_down(one)
        parts.append(
            Labels(
                codes if len(rows) == len(codes) else codes[rows],
                [_marked(text, letter) for text in texts] if letter else texts,
            )
        )
    if not parts:
        return Labels.blank(len(rows))
    if len(parts) == 1 and len(rows) == len(roles.time[0][1].column):
        return parts[0]
    codes = groups(*(part.codes for part in parts))
    texts_by_part = [part.at(one_row_each(codes)) for part in parts]
    return Labels(codes, [" ".join(own) if all(own) else "" for own in zip(*texts_by_part, strict=True)])


def _is_written_once_a_block(one: Field, roles: Roles) -> bool:
    filled = one.column.filled()
    labelled = bool(roles.indicator or roles.region or roles.breakdowns)
    return labelled and bool(filled[0]) and filled.mean() <= 0.6 and bool(np.diff(one.column.coded[0][filled]).all())


def _marked(text: str, letter: str) -> str:
    """A bare number with the letter that says what it counts."""
    if letter == "k":
        return f"d{int(text[-1]) * 10 - 9}" if text[-1:] in ("1", "2", "3") else "?"
    text = text.removesuffix(".0") if letter else text
    letter = "d" if letter == "j" else letter
    return f"{letter}{text}" if letter in ("m", "q", "w", "d") and text.isdecimal() else text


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
        if text not in by_row.names:
            return f"{text} in the header"
        return f"{text} on {body.line(rows[np.argmax(by_row.codes == by_row.names.index(text))])}"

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
