"""Changing one row of edges.csv, while every other line stays as it was typed."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from whyfore.common.cells import guarded
from whyfore.graph.edge import Edge
from whyfore.graph.stated import COLUMNS, cell_text, headed_columns

_SEPARATORS = ",;\t|"
_Test = Callable[[str, str], bool]


@dataclass(eq=False)
class _Record:
    cells: list[str]
    typed: str | None = None  # None once it is changed

    @property
    def is_content(self) -> bool:
        return any(cell.strip() for cell in self.cells) and not self.cells[0].lstrip().startswith("#")


def rows_of(text: str, is_edge: _Test) -> list[list[str]]:
    """The filled cells of the rows whose cause and effect pass `is_edge`; of a matrix, every row."""
    _, records, header = _parsed(text)
    rows = _matching(records, header, is_edge) if header else [one for one in records if one.is_content]
    return [[cell_text(cell) for cell in row.cells if cell.strip()] for row in rows]


def with_row(text: str, edges: Iterable[Edge], is_edge: _Test, cells: Mapping[str, object]) -> str:
    """`text` with `cells` written into the row whose cause and effect pass `is_edge`, or else into a new row.

    `edges` are those that the text states. A matrix cannot say all that a list can, so it becomes a comment above
    the list of its edges.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    separator, records, header = _parsed(text)
    if header is None:
        header = _Record(list(COLUMNS[:3]))
        records = [_Record([], "# " + one.typed) if one.is_content and one.typed else one for one in records]
        records.append(header)
        for edge in edges:
            records.append(_Record([]))
            _fill(records[-1], header, _cells_of(edge))
    rows = _matching(records, header, is_edge)
    if not rows:
        records.append(_Record([]))
    for row in rows or records[-1:]:
        _fill(row, header, cells)
    return "".join(_line(record, len(header.cells), separator, newline) for record in records)


def _matching(records: list[_Record], header: _Record, is_edge: _Test) -> list[_Record]:
    columns = headed_columns(header.cells)
    body = [one for one in records[records.index(header) + 1 :] if one.is_content]
    return [one for one in body if is_edge(_cell(one, columns["cause"]), _cell(one, columns["effect"]))]


def _parsed(text: str) -> tuple[str, list[_Record], _Record | None]:
    """The separator under which a header appears, the records, and that header."""
    for separator in _SEPARATORS:
        records = _records(text, separator)
        for record in records:
            if record.is_content and headed_columns(record.cells):
                return separator, records, record
    return ",", _records(text, ","), None


def _records(text: str, separator: str) -> list[_Record]:
    lines, records, start = io.StringIO(text, newline="").readlines(), [], 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")
    for cells in reader:
        records.append(_Record(cells, "".join(lines[start : reader.line_num])))
        start = reader.line_num
    return records


def _cells_of(edge: Edge) -> dict[str, object]:
    polarity = edge.polarity if edge.polarity or edge.none else "?"
    return {"cause": edge.cause, "effect": edge.effect, "polarity": polarity, "adjective": edge.adjective}


def _cell(record: _Record, index: int) -> str:
    return cell_text(record.cells[index]) if index < len(record.cells) else ""


def _fill(row: _Record, header: _Record, cells: Mapping[str, object]) -> None:
    for name, value in cells.items():
        text = _typed(value)
        if name not in headed_columns(header.cells):
            if not text:
                continue
            header.cells, header.typed = [*header.cells, name], None
        row.cells += [""] * (len(header.cells) - len(row.cells))
        row.cells[headed_columns(header.cells)[name]], row.typed = text, None


def _typed(value: object) -> str:
    """A cell that is neither a formula nor a comment."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith("#") else str(guarded(pa.array([value]))[0].as_py())
    return "" if value is None or value is False else "yes" if value is True else str(value)


def _line(record: _Record, width: int, separator: str, newline: str) -> str:
    if record.typed is not None:
        return record.typed if record.typed.endswith(("\n", "\r")) else record.typed + newline
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator=newline).writerow(
        record.cells + [""] * (width - len(record.cells))
    )
    return line.getvalue()
