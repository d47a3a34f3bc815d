"""The default reader: find causes and effects, sign them, and note their size and doubt."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from whyfore.reading import lexicon
from whyfore.reading.factors import Factor, is_setting
from whyfore.reading.inflection import listed, singular
from whyfore.reading.parsing import parse
from whyfore.reading.rules import qualifiers
from whyfore.reading.rules.finding import find_links, topic_of
from whyfore.reading.rules.links import Link
from whyfore.reading.rules.mending import analysed
from whyfore.reading.rules.screening import looks_back, may_state_cause, pieces_of
from whyfore.reading.rules.syntax import Syntax
from whyfore.reading.sentences import Sentence
from whyfore.reading.statement import Statement

_BATCH = 256
_NO_THINGS = lexicon.FILLERS | listed("last next more less up normal usual short long near medium")
# These stand for a thing that is named elsewhere, if at all.
_PLACEHOLDERS = listed("result answer issue thing factor increase decrease effort action step way fact matter")
_LANDS = listed("area region zone district province county woreda lowland highland")
_INDEFINITE = listed("something anything everything nothing whatever")


@dataclass(frozen=True, slots=True)
class _Piece:
    """Words to parse, and the sentence before them if they refer to it."""

    text: str
    sentence: Sentence
    previous: Sentence | None = None


def apply_rules(sentences: Iterable[Sentence], parser: str | None = None) -> Iterator[Statement]:
    """The statements of the sentences, in their order."""
    pieces = _worth_parsing(sentences)
    while batch := list(islice(pieces, _BATCH)):
        before = {piece: next(pieces_of(piece.previous.text)) for piece in batch if piece.previous}
        texts = list(dict.fromkeys([*(piece.text for piece in batch), *before.values()]))
        parsed = dict(zip(texts, map(analysed, parse(texts, parser)), strict=True))
        for piece in batch:
            topic = topic_of(parsed[before[piece]]) if piece in before else []
            yield from _statements(parsed[piece.text], topic, piece)


def _worth_parsing(sentences: Iterable[Sentence]) -> Iterator[_Piece]:
    previous = None
    for sentence in sentences:
        for text in pieces_of(sentence.text):
            if may_state_cause(text):
                yield _Piece(text, sentence, previous if not sentence.opens and looks_back(text) else None)
        previous = sentence


def _statements(syntax: Syntax, topic: list[Factor], piece: _Piece) -> Iterator[Statement]:
    links = [link for link in find_links(syntax, topic) if not qualifiers.is_left_open(syntax, link)]
    delays = qualifiers.delays_of(syntax, links)
    seen = set()
    for link in links:
        negated, hedged = qualifiers.is_negated(syntax, link), qualifiers.is_hedged(syntax, link)
        for cause, effect in _pairs(link):
            if (key := (cause.text.lower(), effect.text.lower(), negated)) in seen:
                continue
            seen.add(key)
            last = piece.sentence
            first = piece.previous if piece.previous and (cause.carried or effect.carried) else last
            yield Statement(
                _phrase(cause, first.text),
                _phrase(effect, first.text),
                cause.direction * effect.direction if link.signed else None,
                cause.adjective,
                effect.adjective,
                negated,
                hedged,
                last.text if first is last else f"{first.text} {last.text}",
                page=first.page,
                span=(first.start, last.end),
                rule=link.rule,
                amount=effect.amount,
                delay=delays.get(link.at),
            )


def _pairs(link: Link) -> Iterator[tuple[Factor, Factor]]:
    causes, effects = ([each for each in side if _names_something(each)] for side in (link.causes, link.effects))
    causes = [each for each in causes if not _is_place(each)]
    return ((cause, effect) for cause, effect in product(causes, effects) if cause.text.lower() != effect.text.lower())


def _is_place(factor: Factor) -> bool:
    """A named place can suffer an effect, but it cannot be a cause: "lowland areas of Oromia"."""
    named = any(word.istitle() for word in factor.words[1:])
    return named and factor.head in _LANDS and not factor.moves


def _names_something(factor: Factor) -> bool:
    """A speaker may be a cause ("we prevented a crisis"), but "it" and "they" say nothing without their antecedents."""
    words = [word.lower() for word in factor.words]
    unresolved = len(words) == 1 and words[0] in lexicon.PRONOUNS and words[0] not in ("i", "we", "you")
    empty = all(
        word in _NO_THINGS or word in lexicon.MEASURES or word in lexicon.PREPOSITIONS for word in map(singular, words)
    )
    settings = (word.istitle() or word in _NO_THINGS or is_setting([word]) for word in factor.words)
    adverb = len(words) == 1 and words[0].endswith(("ally", "ely", "tly", "dly"))
    blank = all(word in _PLACEHOLDERS or word in _NO_THINGS for word in map(singular, words)) or words[0] in _INDEFINITE
    return not (unresolved or adverb or empty or blank or (is_setting(factor.words) and all(settings)))


def _phrase(factor: Factor, sentence: str) -> str:
    """The factor's words, without the capital that only began the sentence."""
    text, first = factor.text, factor.words[0]
    named = len(factor.words) > 1 and factor.words[1].istitle()
    return text[0].lower() + text[1:] if sentence.startswith(first) and first[1:].islower() and not named else text
