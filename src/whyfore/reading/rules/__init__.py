"""The default reader: find causes and effects, sign them, and note their size and doubt."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from whyfore.reading import lexicon
from whyfore.reading.factors import Factor, is_setting
from whyfore.reading.parsing import parse
from whyfore.reading.rules import qualifiers
from whyfore.reading.rules.clauses import verb_after
from whyfore.reading.rules.links import Finder, Link
from whyfore.reading.rules.screening import looks_back, may_state_cause, pieces_of
from whyfore.reading.rules.syntax import Syntax
from whyfore.reading.sentences import Sentence
from whyfore.reading.statement import Statement

_BATCH = 256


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
        parsed = dict(zip(texts, map(Syntax, parse(texts, parser)), strict=True))
        for piece in batch:
            topic = _topic(parsed[before[piece]]) if piece in before else []
            yield from _statements(parsed[piece.text], topic, piece)


def _worth_parsing(sentences: Iterable[Sentence]) -> Iterator[_Piece]:
    previous = None
    for sentence in sentences:
        for text in pieces_of(sentence.text):
            if may_state_cause(text):
                yield _Piece(text, sentence, previous if not sentence.opens and looks_back(text) else None)
        previous = sentence


def _topic(syntax: Syntax) -> list[Factor]:
    """What "this" means in the next sentence: the last effect that this one states, or else its main clause."""
    finder = Finder(syntax, [])
    links = [link for link in finder.find() if not link.rule.startswith(("compound", "means"))]
    if links:
        return list(links[-1].effects)
    root = next((verb for verb in syntax.verbs if syntax[verb].dep == "ROOT"), None)
    verb = verb_after(syntax, 0) if root is None else syntax.group_end(root)
    inner = verb_after(syntax, verb + 1) if verb is not None else None
    reported = inner is not None and any(syntax[i].dep == "ccomp" for i in range(syntax.group_start(inner), inner + 1))
    return list(finder.outcome(inner if reported else verb))


def _statements(syntax: Syntax, topic: list[Factor], piece: _Piece) -> Iterator[Statement]:
    links = Finder(syntax, topic).find()
    seen = set()
    for link in links:
        if qualifiers.is_left_open(syntax, link):
            continue
        negated, hedged = qualifiers.is_negated(syntax, link), qualifiers.is_hedged(syntax, link)
        delay = qualifiers.delay_of(syntax, link, links)
        first, last = piece.previous if link.looks_back and piece.previous else piece.sentence, piece.sentence
        for cause, effect in _pairs(link):
            if (key := (cause.text.lower(), effect.text.lower())) not in seen:
                seen.add(key)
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
                    delay=delay,
                )


def _pairs(link: Link) -> Iterator[tuple[Factor, Factor]]:
    causes, effects = ([each for each in side if _names_something(each)] for side in (link.causes, link.effects))
    return ((cause, effect) for cause, effect in product(causes, effects) if cause.text.lower() != effect.text.lower())


def _names_something(factor: Factor) -> bool:
    text = factor.text.lower()
    return bool(text) and text not in lexicon.PRONOUNS and not (len(factor.words) == 1 and is_setting(factor.words))


def _phrase(factor: Factor, sentence: str) -> str:
    """The factor's words, without the capital that only began the sentence."""
    text, first = factor.text, factor.words[0]
    named = len(factor.words) > 1 and factor.words[1].istitle()
    return text[0].lower() + text[1:] if sentence.startswith(first) and first[1:].islower() and not named else text
