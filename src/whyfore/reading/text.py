"""Text to statements, by the rules or by a language model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from whyfore.common.errors import InputError
from whyfore.reading.rules import apply_rules
from whyfore.reading.sentences import PAGE_BREAK, Sentence, split_sentences
from whyfore.reading.statement import Reading, Statement

if TYPE_CHECKING:
    from whyfore.reading.settings import ReaderSettings

MOST_SENTENCE_CHARACTERS = 2_500


def read_text(text: str, settings: ReaderSettings | None = None) -> list[Statement]:
    """The causal statements of an English text, in its order. Form feeds in it separate pages.

    >>> [(s.cause, s.effect, s.sign) for s in read_text("Less rain raises prices.")]
    [('rain', 'prices', -1)]
    """
    if not isinstance(text, str):
        raise InputError(f"read_text takes a string, not {type(text).__name__}. For files, use read_documents.")
    return list(read_prose("", text, PAGE_BREAK in text, settings).statements)


def read_prose(name: str, text: str, paged: bool, settings: ReaderSettings | None) -> Reading:
    """Read the text of the document `name`. Its sentences stream through, so memory does not grow with its length."""
    count = overlong = 0

    def usable(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        nonlocal count, overlong
        for sentence in sentences:
            count += 1
            if len(sentence.text) > MOST_SENTENCE_CHARACTERS:
                overlong += 1
            else:
                yield sentence

    sentences, notes = usable(split_sentences(text)), list[str]()
    found: Iterable[Statement]
    if settings and settings.language_model:
        from whyfore.reading.language_model import ask_language_model

        found = ask_language_model(sentences, settings.language_model, notes.append)
    else:
        found = apply_rules(sentences, settings.parser if settings else None)
    statements = tuple(replace(each, document=name, page=each.page if paged else None) for each in found)
    if overlong:
        notes.append(
            f"passed over {overlong} stretches of more than {MOST_SENTENCE_CHARACTERS:,} characters with no full stop"
        )
    pages = text.count(PAGE_BREAK) + 1 if paged else 0
    return Reading(name, statements, pages, count, notes=tuple(notes))
