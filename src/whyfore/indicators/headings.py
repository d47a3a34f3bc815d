"""What one or more header rows say of each column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from whyfore.common.numbers import DECORATED, NUMBER, UNREAD, read_cell
from whyfore.indicators import vocabulary
from whyfore.indicators.periods import looks_like_period
from whyfore.indicators.regions import are_country_names
from whyfore.indicators.spellings import part_of_year, spell

type Row = tuple[str, ...]
_CODE = re.compile(r"[A-Za-z][\w.]+")
_WITH_YEAR = re.compile(r"(.*?)[\s_.:(-]*(?<!\d)((?:1[89]|20)\d\d(?:[-_ ]?[MQmq]\d\d?|[-_]\d\d)?)(?!\d)[\s_.:)-]*(.*)")


@dataclass(frozen=True)
class Heading:
    """A column's name and all else that stands above it."""

    name: str = ""
    unit: str = ""
    description: str = ""
    region: str = ""
    time: str = ""  # a period, or a part of one such as Jan
    tag: str = ""  # an HXL hashtag, such as #adm1+name
    written: str = ""  # the heading before its unit was taken off

    @property
    def label(self) -> str:
        """How messages and settings name the column."""
        return self.written or self.name or self.time


@lru_cache(maxsize=1 << 14)
def kind_of(cell: str) -> int:
    return read_cell(cell).kind


def is_number(cell: str) -> bool:
    return kind_of(cell) in (NUMBER, DECORATED) and not cell.isalpha()


def is_word(cell: str) -> bool:
    """Text that is no number, no period and no word for a missing value."""
    return kind_of(cell) == UNREAD and not looks_like_period(cell)


def down_headings(rows: Sequence[Row], anchor: int, width: int) -> list[Heading]:
    """The headings of a table whose time runs down the column `anchor`."""
    tags = next(
        (row for row in rows if sum(cell[:1] == "#" and cell[1:2].isalpha() for cell in row) > 1), ("",) * width
    )
    rows = [row for row in rows if row is not tags and any(row)] or [tuple(tag.lstrip("#") for tag in tags)]
    headings = [Heading(name) for name in rows[0]] if len(rows) == 1 else _stacked(rows, anchor)
    bare = [vocabulary.split_unit(heading.name) for heading in headings]
    counts = Counter((name, heading.region) for (name, _), heading in zip(bare, headings, strict=True))
    return [
        replace(
            heading,
            name=name if counts[name, heading.region] == 1 else heading.name,
            unit=heading.unit or unit,
            tag=tag,
            written=heading.name,
        )
        for heading, (name, unit), tag in zip(headings, bare, tags, strict=True)
    ]


def _stacked(rows: Sequence[Row], anchor: int) -> list[Heading]:
    """Tell apart the rows of names, codes, units, descriptions and regions."""
    columns = [place for place in range(anchor + 1, len(rows[0])) if any(row[place] for row in rows)]
    columns = columns or [place for place in range(anchor) if any(row[place] for row in rows)]
    empty = ("",) * len(rows[0])

    def cells(row: Row) -> list[str]:
        return [row[place] for place in columns if row[place]]

    def label(row: Row) -> str:
        return row[anchor] or row[0]

    def is_full(row: Row) -> bool:
        return len(cells(row)) == len(columns) and len(set(cells(row))) > 0.95 * len(columns)

    def is_units(row: Row) -> bool:
        like = [vocabulary.is_unit(cell) or cell[0] in "([" for cell in cells(row)]
        placed = not is_full(row) if row is rows[0] else label(row) in ("", label(rows[0]))
        short = all(len(cell) < 30 for cell in cells(row))
        return placed and short and sum(like) > len(like) / 2 and not (is_codes(row) and len(like) > 3)

    def is_codes(row: Row) -> bool:
        signs = "".join(cells(row))
        return is_full(row) and all(map(_CODE.fullmatch, cells(row))) and 2 * sum(map(str.islower, signs)) < len(signs)

    rows = [row for row in rows if cells(row)] or rows
    stated = [row for row in rows if vocabulary.words(label(row)) in (("unit",), ("units",))]
    units: Row = (stated or [*filter(is_units, rows), empty])[0]
    rest = [row for row in rows if row is not units] or list(rows)
    regions = empty
    if len(rest) > 1:
        placed = [row for row in rest if vocabulary.has(row[anchor], vocabulary.REGION_WORDS)]
        regions = (placed or [row for row in rest if are_country_names(set(cells(row)))] or [empty])[0]
        rest = [row for row in rest if row is not regions]
    full = [row for row in rest if is_full(row)]
    choices = [
        [row for row in full if vocabulary.has(label(row), vocabulary.CODE_WORDS)],
        [row for row in full if vocabulary.names_time(row[anchor])][::-1],
        [row for row in full if is_codes(row) and len(columns) > 1],
        [row for row in full if any(map(is_word, cells(row)))][::-1],
    ]
    # A group's name stands once, over the first of its columns.
    grouped = any(part_of_year(cell) for cell in cells(rest[-1])) and len(rest) > 1
    named = None if grouped else next((choice[0] for choice in choices if choice), None)
    told = max((row for row in rest if row is not named), key=lambda row: len("".join(set(cells(row)))), default=empty)
    stack = [named] if named else [*(_spread(row, columns) for row in rest[:-1]), rest[-1]]
    regions, repeats = _spread(regions, columns), Counter(named or ())
    headings = []
    for place in range(len(empty)):
        own = list(dict.fromkeys(row[place] for row in stack if row[place]))
        if place not in columns:
            above = [row[place] for row in rows if row[place]]
            headings.append(Heading(next(filter(vocabulary.names_time, above), above[-1] if above else "")))
            continue
        time = own.pop() if grouped and own and part_of_year(own[-1]) else ""
        description = told[place] if named else ""
        if named and not any(regions) and repeats[named[place]] > 1:
            own.append(units[place].strip("()[]") or description)
        headings.append(Heading(", ".join(own), units[place].strip("()[]"), description, regions[place], time))
    return headings


def _spread(row: Row, columns: Sequence[int]) -> Row:
    cells, last = list(row), ""
    for place in columns:
        cells[place] = last = cells[place] or last
    return tuple(cells)


def across_headings(rows: Sequence[Row], dated: int, first: int) -> list[Heading]:
    """The headings of a table with periods in `rows[dated]`, from the column `first` on."""
    columns = range(first, len(rows[0]))
    periods = rows[dated]
    times = [cell for cell in periods[first:] if cell and looks_like_period(cell)]
    shapes = Counter(spell(time).shape for time in times)
    above = [_spread(row, columns) for row in rows[:dated] if len(set(times)) < len(times)]
    below = [row for row in rows[dated + 1 :] if any(row[first:])]
    if below:
        periods = _spread(periods, columns)
    headings = []
    for place, cell in enumerate(periods):
        shape = spell(cell).shape
        summary = shape == "YY" and shapes["Y"] > shapes["YY"]  # 2010-2020 beside single years
        # Other digits are kept as a period, so that a mistyped year is refused and not passed over.
        if (
            (place < first and shape != "L")
            or summary
            or not (looks_like_period(cell) or "L" in shape or (shape[:1] == "Y" and shape in shapes))
        ):
            names = [row[place] for row in rows[dated:] if row[place]] or [row[place] for row in rows if row[place]]
            headings.append(
                Heading(next((name for name in names if not vocabulary.is_only_time(name)), names[0] if names else ""))
            )
            continue
        heading = Heading(", ".join(row[place] for row in above if row[place]), time=cell)
        for row in below:
            if part := _part(row[place], row[first:]):
                heading = replace(heading, time=f"{cell} {part}")
            elif not row[place] or any(_part(other, row[first:]) for other in row[first:]):
                heading = Heading(row[place])  # flags or a year's total
                break
            else:
                heading = replace(heading, name=", ".join(filter(None, [heading.name, row[place]])))
        headings.append(heading)
    return headings


def _part(cell: str, row: Row) -> str:
    if cell.isdecimal():
        most = max(int(other) for other in row if other.isdecimal())
        return f"{'Q' if most <= 4 else 'M' if most <= 12 else 'W'}{cell}"
    return cell if part_of_year(cell) else ""


def with_years(row: Row) -> list[Heading] | None:
    """Headings such as rain_2019, rain_2020 and Price (2019), if the row has them."""
    found = [_WITH_YEAR.fullmatch(cell) for cell in row]
    if len({match[2] for match in found if match}) < 2:
        return None
    headings = []
    for cell, match in zip(row, found, strict=True):
        name, unit = vocabulary.split_unit(f"{match[1]} {match[3]}".strip()) if match else (cell, "")
        headings.append(Heading(name, unit, time=match[2] if match else "", written=cell))
    return headings


def as_grid(headings: Sequence[Heading], rows_are_months: bool) -> list[Heading]:
    """Read headings such as Jan to Dec, Q1 to Q4, or 1 to 31 beside months, as the rest of each row's period."""
    if any(heading.time for heading in headings):
        return list(headings)
    if len(headings) == 13 and not any(heading.name for heading in headings):  # a year and twelve bare numbers
        return [headings[0], *(Heading(time=f"M{month}") for month in range(1, 13))]
    counted = {place: re.fullmatch(r"(?i)(?:d|day)?[ _]?(\d\d?)", one.name) for place, one in enumerate(headings)}
    numbers = {place: int(found[1]) for place, found in counted.items() if found}
    letters = {28: "d", 29: "d", 30: "d", 31: "d"} if rows_are_months else {4: "Q", 12: "M", 52: "W", 53: "W"}
    if len(numbers) in letters and sorted(numbers.values()) == list(range(1, len(numbers) + 1)):
        times = {place: f"{letters[len(numbers)]}{number}" for place, number in numbers.items()}
    else:
        kinds = {place: part_of_year(heading.name) for place, heading in enumerate(headings)}
        counts = Counter(kinds.values())
        finest = next((kind for kind in "wMSqh" if counts[kind] >= 2), None)
        times = {place: headings[place].name for place, kind in kinds.items() if kind == finest and not rows_are_months}
        # T1, T2 or S1, S2 beside other measurements are likelier the names of sensors.
        if finest in ("q", "h", "w") and len(headings) - len(times) > len(times) + 3:
            times = {}
    return [replace(one, name="", time=times[place]) if place in times else one for place, one in enumerate(headings)]


def months_after_new_year(times: Sequence[str]) -> list[bool]:
    """For months in a run such as Oct to Sep, which come after December. All False for any other order."""
    months = [spell(time).numbers[0] if part_of_year(time) == "M" else 0 for time in times]
    distinct = list(dict.fromkeys(months))
    falls = [place for place in range(1, len(distinct)) if distinct[place] < distinct[place - 1]]
    rotated = len(falls) == 1 and 0 < distinct[-1] < distinct[0]
    return [rotated and month < distinct[0] for month in months]
