"""Split text into sentences that know their place in it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from whyfore.reading import lexicon
from whyfore.reading.inflection import listed

PAGE_BREAK = "\f"
_BULLET = r"(?:[•▪●◦■‣·\uf0b7\uf0a7\ufffd*+–-]|\(?(?:\d{1,2}|[a-z])[.)])[ \t]+"
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![ \t\r]*\n))*")
_LINE = re.compile(r"[^\n\f]+")
_STARTS_ITEM = re.compile(r"[ \t]*" + _BULLET)
_END = re.compile(r"""[.?!]["'”’)\]*]*(?:(?<=[a-z][.])\d{1,2}|\[\d+\])?(?=\s+\S)|\s[•▪●\ufffd](?=\s)""")
_ABBREVIATIONS = listed("mr mrs ms dr prof st vs fig figs no al approx cf ca inc ltd co corp gov sen rep dept est p pp")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)-[ \t\r]*[\n\f]\s*([^\W\d_]+)")
_FIRST_HALVES = listed("above below than near long short well self non low high large small cross post socio mid")
_SECOND_HALVES = listed("induced related driven based prone affected dependent than average normal term scale")
_JOINING = lexicon.PREPOSITIONS | lexicon.DETERMINERS | listed("and or but is are was were")
_SHORT_LINE = 45


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is on one line, with broken words mended. `opens` marks the first of a paragraph."""

    text: str
    start: int
    end: int
    page: int
    opens: bool


def split_sentences(text: str) -> Iterator[Sentence]:
    """Blank lines, bullets and headings end a sentence. A line break or a form feed (a new page) does not."""
    page, counted = 1, 0
    for first, last in _blocks(text):
        for number, (start, end) in enumerate(_spans(text, first, last)):
            raw = text[start:end]
            start += len(raw) - len(raw.lstrip())
            end -= len(raw) - len(raw.rstrip())
            if any(map(str.isalpha, raw)):
                page, counted = page + text.count(PAGE_BREAK, counted, start), start
                yield Sentence(tidy(text[start:end]), start, end, page, number == 0)


def tidy(text: str) -> str:
    """One line of plain characters: no ligatures, soft hyphens or words broken at a line's end."""
    if "\n" in text or PAGE_BREAK in text:
        text = _BROKEN_WORD.sub(_mended, text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", re.sub("\u00ad\\s*|[\u200b\ufeff]", "", text)).replace("\u2010", "-")
    return " ".join(text.split())


def _mended(broken: re.Match[str]) -> str:
    first, second = broken.groups()
    if second in ("and", "or"):
        return f"{first}- {second}"
    compound = first.lower() in _FIRST_HALVES or second in _SECOND_HALVES or second[0].isupper() != first.isupper()
    return f"{first}-{second}" if compound else first + second


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs, cut again before each item of a list and after each heading."""
    for paragraph in _PARAGRAPH.finditer(text):
        lines = list(_LINE.finditer(text, *paragraph.span()))
        short = max(_SHORT_LINE, 0.6 * max(len(line.group()) for line in lines))
        start, previous = paragraph.start(), ""
        for line in lines:
            bullet = _STARTS_ITEM.match(line.group())
            if bullet or _is_heading(previous, line.group().strip(), short):
                yield start, line.start()
                start = line.start() + (bullet.end() if bullet else 0)
            previous = line.group().strip()
        yield start, paragraph.end()


def _is_heading(line: str, following: str, short: float) -> bool:
    if not line or not following[:1].isupper() or line[-1] in ",-.?!" or line.rsplit(None, 1)[-1] in _JOINING:
        return False
    splits_name = line.rsplit(None, 1)[-1].istitle() and line.rsplit(None, 2)[-2:][0] in _JOINING
    return (line.isupper() and not following.isupper()) or (len(line) < short and not splits_name)


def _spans(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for end in _END.finditer(text, start, stop):
        if end.group()[0].isspace():
            yield start, end.start()
        elif end.group()[0] == "." and _is_abbreviation(text, start, end):
            continue
        else:
            yield start, end.end()
        start = end.end()
    yield start, stop


def _is_abbreviation(text: str, start: int, end: re.Match[str]) -> bool:
    before = re.split(r"[\s(]", text[max(start, end.start() - 12) : end.start()])[-1]
    following = text[end.end() : end.end() + 40].split()[:1] or [""]
    if re.fullmatch(r"(?:[A-Za-z]\.)+[A-Za-z]|[A-Z]", before):  # "U.S. The" ends a sentence; "U.S. Senate" does not
        return not (following[0].istitle() and following[0].lower() in _JOINING | lexicon.PRONOUNS)
    return before.lower() in _ABBREVIATIONS or (following[0].islower() and (len(before) < 4 or before.istitle()))
