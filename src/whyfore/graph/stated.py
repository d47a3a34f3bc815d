"""Edges as an analyst types them: a list of cause, effect and polarity, or an adjacency matrix."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from whyfore.common.errors import InputError, unknown_name
from whyfore.common.numbers import NUMBER, read_cell
from whyfore.common.tables import read_table
from whyfore.graph.edge import Edge

COLUMNS = ("cause", "effect", "polarity", "adjective", "delay", "strength", "fixed", "curved")
_OTHER_HEADINGS = {
    "cause": ("causes", "from", "driver", "source", "subject"),
    "effect": ("effects", "to", "outcome", "target", "object"),
    "polarity": ("sign", "direction", "weight"),
    "adjective": ("adjectives", "size"),
    "delay": ("lag",),
}
_UNKNOWN = None
_POLARITIES: dict[str, int | None] = {
    word: sign
    for sign, words in {
        1: "+ ↑ s up pos plus positive same more increase increases increasing raise raises rise rises higher",
        -1: "- ↓ o down neg minus negative opposite inverse less decrease decreases decreasing lower lowers "
        "reduce reduces fall falls",
        0: "none no remove removed",
        _UNKNOWN: "? ± +/- unknown affects",
    }.items()
    for word in words.split()
}
_SWITCHES = dict.fromkeys(("yes", "y", "true", "1", "1.0", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0", ""), False
)
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "-", "--"}
_SIZES = ("small", "moderate", "large")
_DASHES = str.maketrans("−–—", "---")

_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class StatedEdge:
    """One row of an edge table, or one cell of a matrix. An edge whose belief is all `none` is to be removed."""

    edge: Edge
    line: int

    @property
    def removes(self) -> bool:
        return self.edge.none == 1


@dataclass(frozen=True)
class EdgeTable:
    """What an edge table says. A matrix may name concepts that have no edge."""

    rows: tuple[StatedEdge, ...] = ()
    concepts: tuple[str, ...] = ()


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """What two spellings of one name share: letter case, spaces and underscores do not count."""
    return " ".join(unicodedata.normalize("NFC", name).replace("_", " ").casefold().split())


def read_edges(source: Path | str | pd.DataFrame) -> EdgeTable:
    """Read a file or a DataFrame. Lines that begin with # are comments."""
    where = "The edge table" if isinstance(source, pd.DataFrame) else str(source)
    rows = [(line, cells) for line, cells in _cells(source) if any(cells)]
    if not rows:
        return EdgeTable()
    table = _headed_list(rows, where) or _matrix(rows, where) or _bare_list(rows, where)
    return _without_repeats(table, where)


def stated_edge(cause: str, effect: str, polarity: int | None, **stated: Any) -> Edge:
    """An edge that the analyst vouches for. A polarity of None leaves its direction open."""
    if polarity is None:
        return Edge(cause, effect, 0.5, 0.5, **stated)
    return Edge(cause, effect, float(polarity > 0), float(polarity < 0), float(polarity == 0), **stated)


def headed_columns(cells: Sequence[str]) -> dict[str, int]:
    """The place of each of `COLUMNS` in a header row; empty if the row is no header."""
    headings = [name_key(re.sub(r"\(.*\)", "", cell)) for cell in cells]
    columns = {}
    for column in COLUMNS:
        if found := [name for name in (column, *_OTHER_HEADINGS.get(column, ())) if name in headings]:
            columns[column] = headings.index(found[0])
    return columns if "cause" in columns and "effect" in columns else {}


def _cells(source: Path | str | pd.DataFrame) -> Iterator[_Row]:
    if isinstance(source, pd.DataFrame):
        labelled = not pd.api.types.is_numeric_dtype(source.index) and set(source.index) <= set(source.columns)
        frame = source.reset_index(names="") if labelled and len(source) else source
        yield 0, [cell_text(name) for name in frame.columns]
        lines: Iterable[int] = range(1, len(frame) + 1)
    else:
        path = Path(source)
        if path.is_file() and path.stat().st_size < 8 and not path.read_bytes().strip(b"\xef\xbb\xbf \r\n"):
            return
        frame = read_table(path, header=False, numbers=False)
        lines = frame.index
    for line, cells in zip(lines, frame.to_numpy(dtype=object).tolist(), strict=True):
        if not str(cells[0]).lstrip().startswith("#"):
            yield int(line), [cell_text(cell) for cell in cells]


def cell_text(cell: object) -> str:
    """A cell without spare spaces, or the apostrophe that keeps it from being a formula or a comment."""
    text = " ".join(str(cell).split()) if isinstance(cell, str) or not pd.isna(cell) else ""
    return text[1:] if text[:2] in ("'-", "'+", "'=", "'@", "'#") else text


def _headed_list(rows: list[_Row], where: str) -> EdgeTable | None:
    for place, (_, cells) in enumerate(rows):
        if not (columns := headed_columns(cells)):
            continue
        for index, heading in enumerate(map(name_key, cells)):
            if index not in columns.values() and get_close_matches(heading, COLUMNS, cutoff=0.8):
                if heading in COLUMNS:
                    raise InputError(f"{where}: there are two columns named {heading!r}. Keep one.")
                raise unknown_name("column", cells[index], COLUMNS, where)
        if "polarity" not in columns and "strength" not in columns:
            raise InputError(f"{where}: there is no polarity column. Add one, with + or - for each edge.")
        return EdgeTable(_list_rows([row for row in rows[place + 1 :] if row[1] != cells], columns, where))
    return None


def _bare_list(rows: list[_Row], where: str) -> EdgeTable:
    line, cells = rows[0]
    if len(cells) < 3 or _polarity_or_none(cells[2]) is None:
        raise InputError(
            f"{_at(where, line)}: expected the header cause,effect,polarity, or a matrix with the same concepts along "
            f"its top and down its side, but found {', '.join(filter(None, cells))!r}."
        )
    columns = {column: index for index, column in enumerate(COLUMNS[: min(len(cells), 4)])}
    return EdgeTable(_list_rows(rows, columns, where))


def _list_rows(rows: list[_Row], columns: Mapping[str, int], where: str) -> tuple[StatedEdge, ...]:
    named = [(line, {name: cells[index] for name, index in columns.items()}) for line, cells in rows]
    return _graded(
        [(StatedEdge(_list_edge(cells, _at(where, line)), line), cells.get("polarity", "")) for line, cells in named]
    )


def _list_edge(cells: Mapping[str, str], where: str) -> Edge:
    for end in ("cause", "effect"):
        if not cells[end]:
            raise InputError(f"{where}: the {end} is empty. Name a concept, or begin the line with # if it is a note.")
    given = {name: cells[name].casefold() for name in COLUMNS[3:] if cells.get(name, "").casefold() not in _BLANKS}
    strength = _strength(given["strength"], where) if "strength" in given else None
    if cells.get("polarity") or strength is None:
        polarity, size = _polarity(cells.get("polarity", ""), where)
    else:
        polarity, size = _sign(strength), None
    if strength is not None and polarity != 0:
        if strength < 0 and polarity == 1:
            raise InputError(f"{where}: the polarity is positive but the strength is {strength:g}. Make them agree.")
        polarity = polarity or _sign(strength) or None
        strength = math.copysign(strength, polarity or 1)
    return stated_edge(
        cells["cause"],
        cells["effect"],
        polarity,
        adjective=given.get("adjective", size),
        delay=_delay(given["delay"], where) if "delay" in given else None,
        strength=strength,
        fixed=_switch(given.get("fixed", ""), "fixed", where),
        curved=_switch(given.get("curved", ""), "curved", where),
    )


def _matrix(rows: list[_Row], where: str) -> EdgeTable | None:
    """Rows are causes and columns effects, as Mental Modeler exports them."""
    start = next((place for place, (_, cells) in enumerate(rows) if any(cells[1:])), len(rows))
    if start >= len(rows) - 1:
        return None
    effects, body = rows[start][1][1:], rows[start + 1 :]
    causes = {name_key(cells[0]) for _, cells in body}
    first_row_is_an_edge = any(_polarity_or_none(cell) and name_key(cell) not in causes for cell in effects[1:2])
    along_the_top = {name_key(name) for name in effects if name}
    if first_row_is_an_edge or 2 * len(causes & along_the_top) < len(causes):
        return None
    found = []
    for line, (cause, *cells) in body:
        if name_key(cause) not in along_the_top:
            raise InputError(
                f"{_at(where, line)}: the matrix has a row for {cause!r} but no column. Make the two agree."
            )
        for effect, cell in zip(effects, cells, strict=True):
            if cell and not effect:
                raise InputError(f"{_at(where, line)}: {cell!r} stands in a column without a name. Name its concept.")
            polarity, size = _polarity(cell or "0", f"{_at(where, line)}, column {effect!r}")
            if polarity != 0:
                found.append((StatedEdge(stated_edge(cause, effect, polarity, adjective=size), line), cell))
    return EdgeTable(_graded(found), tuple(filter(None, effects)))


def _graded(rows: list[tuple[StatedEdge, str]]) -> tuple[StatedEdge, ...]:
    """Size the ends of a scale: among weights such as 0.25 a 1 is large, and among signs such as ++ a + is small."""
    graded = {_number(cell) is None for row, cell in rows if row.edge.adjective and _has_size(cell)}

    if not graded:
        return tuple(row for row, _ in rows)

    def sized(row: StatedEdge, cell: str) -> StatedEdge:
        number = _number(cell)
        if (
            row.edge.adjective
            or (number is None) not in graded
            or not (number or cell.translate(_DASHES) in ("+", "-"))
        ):
            return row
        return replace(row, edge=replace(row.edge, adjective=_SIZES[-1] if number else _SIZES[0]))

    return tuple(sized(*row) for row in rows)


def _has_size(cell: str) -> bool:
    return (_polarity_or_none(cell) or (None, None))[1] is not None


def _without_repeats(table: EdgeTable, where: str) -> EdgeTable:
    """Give each concept its commonest spelling, and each pair of concepts one row."""
    names = Counter([*table.concepts, *(name for row in table.rows for name in (row.edge.cause, row.edge.effect))])
    spelling = {name_key(name): name for name in sorted(names, key=lambda name: (names[name], name))}
    rows: dict[tuple[str, str], StatedEdge] = {}
    for row in table.rows:
        cause, effect = spelling[name_key(row.edge.cause)], spelling[name_key(row.edge.effect)]
        if (cause, effect) != (row.edge.cause, row.edge.effect):
            row = StatedEdge(replace(row.edge, cause=cause, effect=effect), row.line)
        if (earlier := rows.setdefault((cause, effect), row)).edge != row.edge:
            raise InputError(
                f"{_at(where, row.line)}: the edge from {cause!r} to {effect!r} is given differently on "
                f"{'row' if where == 'The edge table' else 'line'} {earlier.line}. Keep one of the two."
            )
    concepts = {spelling[name_key(name)] for name in table.concepts}
    concepts.update(name for pair, row in rows.items() if not row.removes for name in pair)
    return replace(table, rows=tuple(rows.values()), concepts=tuple(sorted(concepts)))


def _polarity(cell: str, where: str) -> tuple[int | None, str | None]:
    if (found := _polarity_or_none(cell)) is None:
        problem = f"{cell!r} is not a polarity" if cell else "the polarity is empty"
        raise InputError(
            f"{where}: {problem}. Write + or - (or 1 and -1, or increases and decreases), ? for a direction that you "
            "do not know, or 0 to remove the edge."
        )
    return found


@lru_cache(maxsize=1024)
def _polarity_or_none(cell: str) -> tuple[int | None, str | None] | None:
    """The sign, and the size that a weight such as 0.25 or ++ gives."""
    word = cell.casefold().translate(_DASHES).strip("() ")
    if (number := _number(cell)) is not None:
        return _sign(number), _SIZES[int(abs(number) * 2.95)] if 0 < abs(number) < 1 else None
    if word in _POLARITIES:
        return _POLARITIES[word], None
    if re.fullmatch(r"\+{2,3}|-{2,3}", word):
        return _POLARITIES[word[0]], _SIZES[len(word) - 1]
    return None


@lru_cache(maxsize=1024)
def _number(cell: str) -> float | None:
    reading = read_cell(cell)
    return reading.value if reading.kind == NUMBER and math.isfinite(reading.value) else None


def _strength(cell: str, where: str) -> float:
    if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell):
        plain, decimal = cell.replace(",", ""), cell.replace(",", ".")
        raise InputError(f"{where}: the strength {cell!r} can be read in two ways. Write {plain} or {decimal}.")
    if (number := _number(cell)) is None:
        hint = "A word for the size belongs in the column 'adjective'." if cell.isalpha() else "Write one such as 0.5."
        raise InputError(f"{where}: the strength {cell!r} is not a number. {hint}")
    return number


def _delay(cell: str, where: str) -> int:
    steps = _number(cell)
    if steps is None or steps < 0 or not steps.is_integer():
        raise InputError(f"{where}: the delay {cell!r} is not a whole number of steps. Write 0, 1, 2 and so on.")
    return int(steps)


def _switch(cell: str, column: str, where: str) -> bool:
    if cell not in _SWITCHES:
        raise InputError(f"{where}: {column} is {cell!r}. Write yes or no, or leave it empty.")
    return _SWITCHES[cell]


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _at(where: str, line: int) -> str:
    return f"{where}, {'row' if where == 'The edge table' else 'line'} {line}"
