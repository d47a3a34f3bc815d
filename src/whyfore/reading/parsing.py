"""Sentences to tagged words with their heads. Nothing else in the package touches spaCy."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from whyfore.common.errors import InputError
from whyfore.reading.parser_source import find_parser

# The rules use fine tags and dependencies only.
_UNUSED = ["ner", "senter", "attribute_ruler", "lemmatizer"]
_BATCH = 64
_one_at_a_time = threading.Lock()


@dataclass(slots=True)
class Word:
    """A word with its Penn Treebank tag, and the index and label of its dependency. `low` is its lower case."""

    text: str
    low: str
    tag: str
    dep: str
    head: int


def parse(sentences: Sequence[str], parser: str | None = None) -> list[list[Word]]:
    """The words of each sentence. A hyphenated compound is one word."""
    if not sentences:
        return []
    with _one_at_a_time:
        pipeline = _load(parser)
        with pipeline.memory_zone():  # or else the vocabulary keeps every word it has ever met
            return [_words(doc) for doc in pipeline.pipe(sentences, batch_size=_BATCH)]


@cache
def _load(parser: str | None) -> Any:
    source = find_parser(parser)
    import spacy

    try:
        pipeline = spacy.load(source, exclude=_UNUSED)
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(
            f"The parser {source} cannot be loaded ({str(error).splitlines()[0]}). Delete it or name another."
        ) from error
    if pipeline.lang != "en" or not {"tagger", "parser"} <= set(pipeline.pipe_names):
        raise InputError(f"The pipeline {source} is not an English one with a tagger and a parser. Name another.")
    return pipeline


def _words(doc: Any) -> list[Word]:
    groups: list[list[Any]] = []
    for token in doc:
        last = groups[-1][-1] if groups else None
        if last is not None and not last.whitespace_ and "-" in (last.text, token.text):
            groups[-1].append(token)
        else:
            groups.append([token])
    place = [index for index, group in enumerate(groups) for _ in group]
    words = []
    for index, group in enumerate(groups):
        top = next((token for token in reversed(group) if place[token.head.i] != index), group[-1])
        text, tag = "".join(token.text for token in group), top.tag_
        if len(group) > 1 and not tag.startswith(("NN", "CD")):
            tag = "JJ"
        words.append(Word(text, text.lower(), tag, top.dep_, place[top.head.i]))
    return words
