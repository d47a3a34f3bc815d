"""Finding the table within a sheet: where its data start, and which way its time runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from whyfore.common.cells import Column, Sheet
from whyfore.common.errors import InputError, unknown_name
from whyfore.common.tables import too_many_cells
from whyfore.indicators import vocabulary
from whyfore.indicators.choice import name_key
from whyfore.indicators.headings import Heading, Row, across_headings, down_headings, is_number, is_word, with_years
from whyfore.indicators.options import TableOptions, UnsettledError, setting
from whyfore.indicators.periods import is_numeric_time, looks_like_period
from whyfore.indicators.spellings import part_of_year, spell

SECTION = "(section)"  # the heading of a column made from labels that stand on rows of their own
_TOP_ROWS, _TOP_CELLS = 300, 6000
_ASIDE = re.compile(
    r"(?i).*:( |$)|# |(last |date )?(updated?|extracted|exported|generated|downloaded)\b|(data )?sources?$"
)
_NO_TITLE = re.compile(
    r"(?i)\b(extracted|exported|generated|updated|downloaded|source|http)|^\W*(begin|end) header|^```"
)


class NoTableError(UnsettledError):
    """A sheet that holds no series: a cover page, a list of codes or notes."""


@dataclass(frozen=True)
class Table:
    """The rows under a header."""

    body: Sheet
    headings: tuple[Heading, ...]
    title: str = ""
    anchor: int | None = None  # a column of periods, where time runs down
    note_lines: tuple[int, ...] = ()  # of the notes below it


def find_tables(sheet: Sheet, options: TableOptions) -> list[Table]:
    """The table of a sheet, or several if they stand side by side."""
    depth = 30 if sheet.names else max(min(_TOP_ROWS, _TOP_CELLS // len(sheet.columns)), 40)
    rows: list[Row] = [*sheet.names, *sheet.rows(slice(depth))]
    for place, row in enumerate(() if sheet.names else rows[:-2]):  # "Updated:" and its date are one title
        if any(row[1:]) and (any(row[3:]) or not _ASIDE.match(row[0]) or (row[2:3] > ("",) and ":" not in row[0])):
            break
        rows[place] = (" ".join(row).strip(), *[""] * (len(row) - 1))
    named = _named_time(rows, options)
    if (
        named
        and len(starts := [place for place, cell in enumerate(rows[named[0]]) if cell == rows[named[0]][named[1]]]) > 1
    ):
        ends = [*starts[1:], len(sheet.columns)]
        if starts[0] == 0 and not sheet.names:
            blocks = (sheet.columns[start:end] for start, end in zip(starts, ends, strict=True))
            sheets = (
                Sheet.of_columns(sheet.where, sheet.name, block, sheet.lines, sheet.separator) for block in blocks
            )
            return [table for block in sheets for table in find_tables(block, options)]
    if named:
        return [_down(sheet, rows, named[1], named[0], options)]
    if options.time_column:
        headings = max(rows[:20], key=lambda row: sum(map(is_word, row)), default=())
        for name in options.time_column:
            if name_key(name) not in map(name_key, headings):
                raise unknown_name("column", name, filter(None, headings), sheet.where)
    across, down = _periods_across(rows), _periods_down(rows)
    if down and (across is None or (down[1] == 0 and (down[0] <= across or spell(rows[down[0]][0]).shape != "Y"))):
        return [_down(sheet, rows, down[1], down[0] - 1, options)]
    if across is not None:
        return [_across(sheet, rows, across)]
    for place, row in enumerate(rows[:20]):
        if headings_with_years := with_years(row):
            return [_table(sheet, rows, place, place + 1, headings_with_years)]
    raise NoTableError(
        f"{sheet.where}: no column or row of periods, such as 2019, 2019-03 or 15/03/2019, was found. To name the "
        "column that holds them,",
        setting("time_column", "NAME"),
    )


def _named_time(rows: Sequence[Row], options: TableOptions) -> tuple[int, int] | None:
    """The row and column of a heading such as Date that has periods below it."""
    stated = {name_key(name) for name in options.time_column or ()}
    for place, row in enumerate(rows):
        named = [
            column
            for column, cell in enumerate(row)
            if (name_key(cell) in stated if stated else cell[:1] > "9" or cell[:1] in ("#", "("))
            and (stated or _heads_time(cell))
        ]
        dated = sum(map(looks_like_period, row)) if named else 0
        if not named or sum(map(bool, row)) < 2 or (dated and not stated and dated >= sum(map(bool, row)) / 2):
            continue
        for column in sorted(named, key=lambda column: not vocabulary.is_only_time(row[column])):
            below = [later[column] for later in rows[place + 1 : place + 30] if any(map(str.isdecimal, later[column]))]
            below = below[:8]
            sure = bool(stated) or vocabulary.is_only_time(row[column])
            timely = 2 * sum(map(looks_like_period, below)) >= len(below) or (sure and is_numeric_time(below))
            if below and (timely or options.date_format or (stated and column == named[-1] and len(stated) == 1)):
                return place, column
    return None


def _heads_time(cell: str) -> bool:
    return vocabulary.names_time(cell) and not cell.endswith(":")


def _periods_down(rows: Sequence[Row]) -> tuple[int, int] | None:
    """The row and column at which a run of periods starts; dates are likelier than what may only look like years."""
    found = []
    for column, cells in enumerate(list(zip(*(row[:30] for row in rows), strict=True))):
        filled = [place for place, cell in enumerate(cells) if cell]
        dated = [looks_like_period(cells[place]) for place in filled]
        start = next(
            (n for n in range(len(filled)) if dated[n] and 2 * sum(dated[n : n + 8]) > len(dated[n : n + 8])), None
        )
        if start is None or sum(dated[start:]) < max(0.6 * (len(dated) - start), 2):
            continue
        bare = all(is_number(cells[place]) for place, date in zip(filled, dated, strict=True) if date)
        years = sorted({spell(cells[place]).numbers[0] for place, date in zip(filled, dated, strict=True) if date})
        if not bare or len(years) < 2 or np.median(np.diff(years)) in (1, 2, 3, 4, 5, 7, 10, 100):
            found.append((bare and column > 0, column, filled[start]))
    return (min(found)[2], min(found)[1]) if found else None


def _periods_across(rows: Sequence[Row]) -> int | None:
    """The first row that is mostly periods, from its first period on."""
    lone = None
    for place, row in enumerate(rows[:-1]):
        dated = [column for column, cell in enumerate(row) if cell and looks_like_period(cell)]
        if not dated:
            if lone is not None and any(map(is_number, row)):
                return lone
            continue
        numbers = sum(is_number(cell) for column, cell in enumerate(row) if not looks_like_period(cell))
        below = (later[column] for later in rows[place + 1 : place + 60] for column in dated)
        if numbers > (len(dated) + 2) / 4 or not (any(map(is_number, below)) or len(dated) > 5):
            continue
        if len({row[column] for column in dated}) > 1:
            return place
        if (
            all(row[: dated[0]][1:])
            and not row[0].endswith(":")
            and not vocabulary.has(row[0], vocabulary.BOOKKEEPING_TIMES)
        ):
            lone = place
        elif lone is not None:
            return lone
    return lone


def _down(sheet: Sheet, rows: list[Row], anchor: int, last_header: int, options: TableOptions) -> Table:
    def is_data(row: Row) -> bool:
        timely = any(map(str.isdecimal, row[anchor])) and not vocabulary.names_time(row[anchor])
        numbers = any(is_number(cell) for column, cell in enumerate(row) if column != anchor)
        labelled = any(vocabulary.has(row[anchor], words) for words in (vocabulary.UNIT_WORDS, vocabulary.CODE_WORDS))
        # Under the header, a row of numbers is data even if its time is mistyped, so that it is refused and not lost.
        return (timely and (numbers or looks_like_period(row[anchor]))) or (numbers and named and not labelled)

    named = last_header >= 0 and (vocabulary.names_time(rows[last_header][anchor]) or bool(options.time_column))
    start = next((place for place in range(last_header + 1, len(rows)) if is_data(rows[place])), len(rows))
    while not named and start > len(sheet.names) and is_data(rows[start - 1]) and any(rows[start - 1][1:]):
        start -= 1
    while start > max(last_header + 1, 1) and not any(rows[start - 1][1:]):  # the label of a first section
        start -= 1
    start = max(start, len(sheet.names))
    top = start
    while top and _is_header_row(sheet, rows, top - 1, start, last_header if named else start):
        top -= 1
    return _table(sheet, rows, top, start, down_headings(rows[top:start], anchor, len(sheet.columns)), anchor)


def _is_header_row(sheet: Sheet, rows: list[Row], place: int, start: int, named: int) -> bool:
    if sheet.names or place >= named:
        return True
    row, below = rows[place], rows[place + 1 : start]
    if below and sheet.lines[place + 1] - sheet.lines[place] > 1 and any(map(any, (one[1:] for one in below))):
        return False
    # A label with nothing beside it is a title, unless it stands among other labelled rows.
    among = (
        place > 0 and named == start and all(rows[place - 1][:2]) and sheet.lines[place] - sheet.lines[place - 1] == 1
    )
    lone_label = bool(row[0]) and not any(row[1:]) and not among
    aside = (
        bool(below) and bool(row[0]) and (row[0][-1] == ":" or (len(row) > 2 and not any(row[2:]) and is_aside(row[0])))
    )
    return not (
        aside
        or row[0].startswith("# ")
        or (lone_label and (bool(below) or start - place > 1 or not vocabulary.is_only_time(row[0])))
    )


def is_aside(label: str) -> bool:
    return not any(vocabulary.has(label, words) for words in (vocabulary.REGION_WORDS, vocabulary.INDICATOR_WORDS))


def _across(sheet: Sheet, rows: list[Row], place: int) -> Table:
    first = next(column for column, cell in enumerate(rows[place]) if cell and looks_like_period(cell))
    top, start = place, place + 1
    if place and any(rows[place - 1][first:]) and (sheet.names or sheet.lines[place] - sheet.lines[place - 1] == 1):
        above = rows[place - 1]
        top -= not above[0].endswith(":") and not (
            first == 1 and above[0] and is_aside(above[0]) and not any(above[2:])
        )
    while start < min(len(rows) - 1, place + 3) and _continues_header(rows[start], rows[place], first):
        start += 1
    start = max(start, len(sheet.names))
    return _table(sheet, rows, top, start, across_headings(rows[top:start], place - top, first))


def _continues_header(row: Row, periods: Row, first: int) -> bool:
    cells = [cell for cell in row[first:] if cell]
    if not cells:  # as in "GEO (Labels)" under "TIME"
        labels = [cell for cell in row[:first] if cell]
        return all(not cell or vocabulary.names_time(cell) for cell in periods[:first]) and not all(
            map(is_aside, labels)
        )
    repeated = len(set(periods[first:]) - {""}) < len(cells)
    counting = repeated and not any(row[:first]) and all(cell.isdecimal() and int(cell) <= 53 for cell in cells)
    return counting or all(is_word(cell) or part_of_year(cell) for cell in cells)


def _table(
    sheet: Sheet, rows: list[Row], top: int, start: int, headings: Sequence[Heading], anchor: int | None = None
) -> Table:
    title = _title(rows[:top])
    body = sheet.take(slice(start - len(sheet.names), None))
    if start and not any(row[-1] for row in rows[:start]) and sheet.separator:
        filled = body.columns[-1].filled()
        if 0 < filled.mean() < 0.5 and not headings[-1].time and body.columns[0].filled()[filled].all():
            stray = [
                row for row in np.flatnonzero(filled)[:20] if any(map(is_number, body.rows(slice(row, row + 1))[0]))
            ]
            if stray and (anchor is not None or is_number(body.columns[-1].at(stray[0]))):
                raise too_many_cells(body, stray[0])
    body = _without_repeats(body, rows[top:start], anchor)
    end = _end_of_data(body)
    table = Table(body.take(slice(end)), tuple(headings), title, anchor, tuple(body.lines[end:].tolist()))
    return _with_sections(_unpacked(table))


def _end_of_data(body: Sheet) -> int:
    """Notes start, after the last row that has a number or a period, at a gap or at a cell alone in its row."""
    end = len(body.lines)
    for place in range(end - 1, max(end - _TOP_ROWS, 0), -1):
        first, *others = body.rows(slice(place, place + 1))[0]
        if any(is_number(cell) or looks_like_period(cell) for cell in (first, *others)):
            break
        gap, usual = np.diff(body.lines[[place - 1, place]])[0], body.lines[1] - body.lines[0]
        if not any(others) or gap > usual:
            end = place
    return end


def _title(rows: Sequence[Row]) -> str:
    stated = (row[1] for row in rows if len(row) > 1 and vocabulary.words(row[0]) in (("title",), ("dataset",)))
    texts = (re.sub(r"(?i)^(#+|title:|dataset:) *", "", row[0]) for row in rows if not any(row[1:]))
    lone = (text for text in texts if not _NO_TITLE.search(text))
    return next(filter(None, [*stated, *lone]), "")


def _without_repeats(body: Sheet, header: Sequence[Row], anchor: int | None) -> Sheet:
    """Files that were pasted together repeat their header. Another header would put values under the wrong names."""
    repeats: list[int] = []
    column = anchor or 0
    known = {tuple(map(name_key, row)) for row in header}
    for label in {row[column] for row in header} if body.columns[column].is_text else ():
        found = np.flatnonzero(body.columns[column].equals(label))
        for place, row in zip(found.tolist(), body.rows(found) if 0 < len(found) < 20_000 else (), strict=False):
            others = [cell for cell in row if cell and cell != label]
            another = sum(map(looks_like_period if anchor is None else is_word, others))
            if tuple(map(name_key, row)) in known:
                repeats.append(place)
            elif (
                (label or anchor is None) and others and another == len(others) and (anchor is not None or another > 1)
            ):
                raise InputError(
                    f"{body.where}, {body.line(place)}: a second table starts here, with another header. "
                    "Put each table in a sheet or a file of its own."
                )
    return body.take(np.delete(np.arange(len(body.lines)), repeats)) if repeats else body


def _unpacked(table: Table) -> Table:
    """Split a first column that packs several, under a heading such as unit,sex,geo\\time."""
    heading, column = table.headings[0], table.body.columns[0]
    names = heading.name.partition("\\")[0].split(",")
    if "\\" not in heading.name or table.anchor is not None:
        return table
    codes, packed = column.coded
    if 2 * sum(cell.count(",") == len(names) - 1 for cell in packed) <= len(packed):
        return table
    parts = [[*cell.split(",", len(names) - 1), *[""] * len(names)] for cell in packed]
    columns = [Column.of_text(pa.array([cells[place] for cells in parts])).take(codes) for place in range(len(names))]
    body = replace(table.body, columns=(*columns, *table.body.columns[1:]))
    return replace(table, body=body, headings=(*(Heading(name.strip()) for name in names), *table.headings[1:]))


def _with_sections(table: Table) -> Table:
    """Where the body starts with a label on a row of its own, make such labels a column."""
    body = table.body
    first = body.rows(slice(1))
    if not first or not is_word(first[0][0]) or any(first[0][1:]):
        return table
    lone = ~np.any([column.filled() for column in body.columns[1:]], axis=0)
    lone[lone] = [is_word(cell) for cell in body.columns[0].take(np.flatnonzero(lone)).text.to_pylist()]
    labels = body.columns[0].take(np.maximum.accumulate(np.arange(len(lone)) * lone))
    return replace(
        table, body=replace(body, columns=(*body.columns, labels)), headings=(*table.headings, Heading(SECTION))
    )
