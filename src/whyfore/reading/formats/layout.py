"""From lines placed on pages to running text: columns in order, paragraphs whole, page furniture gone."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from whyfore.reading.sentences import PAGE_BREAK

_MARGIN = 0.12
_PAGE_NUMBER = re.compile(r"\W*(page )?#( (of|/) #)?\W*")
_ENDS_SENTENCE = re.compile(r"[.?!:][\"”’)\d]*$")
_RECENT_COLUMNS = 12


@dataclass(slots=True)
class Line:
    """A line's text and box, in points. `level` runs from 0 at the foot of the page to 1 at its head."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    level: float


def running_text(pages: list[list[Line]]) -> str:
    """The text of all pages, with form feeds between them."""
    repeats = Counter(key for lines in pages for key in {_furniture_key(line) for line in lines} if key)
    often = max(2, min(3, len(pages) / 2))
    parts: list[str] = []
    last = ""
    for number, lines in enumerate(pages):
        body = [line for line in lines if not _is_furniture(line, repeats, often)]
        pending = PAGE_BREAK * (number > 0)
        for column in _columns(body):
            text = "".join(_column_text(column))
            runs_on = bool(last) and not _ENDS_SENTENCE.search(last) and (text[0].islower() or _is_cut_short(last))
            parts += [(pending or "\n") if runs_on else "\n\n" * bool(last) + pending, text]
            pending, last = "", column[-1].text
        parts.append(pending)
    return "".join(parts)


def _is_cut_short(line: str) -> bool:
    return line.endswith((",", "-", " the", " of", " in", " and", " to", " by"))


def _furniture_key(line: Line) -> tuple[str, int] | None:
    in_margin = not _MARGIN < line.level < 1 - _MARGIN
    return (re.sub(r"\d+", "#", line.text.lower()), round(line.level * 100)) if in_margin else None


def _is_furniture(line: Line, repeats: Counter[tuple[str, int]], often: float) -> bool:
    key = _furniture_key(line)
    return key is not None and (repeats[key] >= often or bool(_PAGE_NUMBER.fullmatch(key[0])))


def _columns(lines: list[Line]) -> list[list[Line]]:
    """Stacks of lines in like type, in the order that the file begins them, even where it interleaves their lines."""
    columns: list[list[Line]] = []
    for line in lines:
        above = (column for column in reversed(columns[-_RECENT_COLUMNS:]) if _continues(column[-1], line))
        if column := next(above, None):
            column.append(line)
        else:
            columns.append([line])
    return columns


def _continues(above: Line, line: Line) -> bool:
    overlaps = line.left < above.right and above.left < line.right
    alike = 0.8 < line.height / above.height < 1.25
    return overlaps and alike and 0.3 < (above.bottom - line.bottom) / line.height < 3


def _column_text(column: list[Line]) -> Iterator[str]:
    steps = [above.bottom - line.bottom for above, line in pairwise(column)]
    usual = min(steps, default=0)
    yield column[0].text
    for step, line in zip(steps, column[1:], strict=True):
        yield ("\n\n" if step > 1.35 * usual and not line.text[0].islower() else "\n") + line.text
