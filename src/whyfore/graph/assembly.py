"""From statements to weighed edges: ground each phrase, then gather the evidence for each pair of concepts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from whyfore.graph.edge import Edge, Evidence
from whyfore.graph.merge import Merge
from whyfore.graph.stated import name_key
from whyfore.graph.weighing import WeighingSettings, weigh
from whyfore.reading.grounding import Grounding, Vocabulary, ground
from whyfore.reading.statement import Statement

REJECTED = "rejected in whyfore.toml"
_SHORTEST_EXCERPT = 20


class Placement(NamedTuple):
    """The concepts that a statement joins and its sign between them, with the reason if it is evidence for no edge."""

    cause: str | None
    effect: str | None
    sign: int | None
    unused: str | None = None


@dataclass(frozen=True, eq=False)
class Assembly:
    """Every edge that the statements give, a placement for each statement, and a row for each document."""

    edges: tuple[Edge, ...]
    merged: tuple[Merge, ...]
    placements: tuple[Placement, ...]
    sources: pd.DataFrame


def assemble(
    statements: Sequence[Statement],
    vocabulary: Vocabulary | None = None,
    weighing: WeighingSettings | None = None,
    rejected: Collection[str] = (),
    documents: Collection[str] | None = None,
) -> Assembly:
    """Ground and weigh `statements`, but for those whose sentence `is_rejected`."""
    mentions = [phrase for statement in statements for phrase in (statement.cause, statement.effect)]
    groundings = _ground(mentions, vocabulary or Vocabulary())
    placements = tuple(_place(statement, groundings, rejected) for statement in statements)
    evidence = defaultdict(list)
    for statement, placement in zip(statements, placements, strict=True):
        if placement.cause and placement.effect and not placement.unused:
            evidence[placement.cause, placement.effect].append(Evidence(statement, placement.sign))
    weighed = weigh(evidence, weighing, documents)
    return Assembly(weighed.edges, _merges(mentions, groundings), placements, weighed.sources)


def is_rejected(sentence: str, rejected: Collection[str]) -> bool:
    """Whether `rejected` holds the sentence, or at least 20 characters of it in a row."""
    whole = name_key(sentence) if rejected else ""
    return any(key == whole or (len(key) >= _SHORTEST_EXCERPT and key in whole) for key in map(name_key, rejected))


def _ground(mentions: list[str], vocabulary: Vocabulary) -> dict[str, Grounding]:
    """A phrase that spells a concept's name is that concept, even if it is no English, as in an imported model."""
    names = {name_key(concept.name): concept.name for concept in vocabulary.concepts}
    exact = {text: Grounding(text, names[name_key(text)], how="name") for text in mentions if name_key(text) in names}
    return exact | ground((phrase for phrase in mentions if phrase not in exact), vocabulary)


def _place(statement: Statement, groundings: Mapping[str, Grounding], rejected: Collection[str]) -> Placement:
    cause, effect = groundings[statement.cause], groundings[statement.effect]
    sign = 0 if statement.negated else statement.sign and statement.sign * cause.sign * effect.sign
    unused = None
    if is_rejected(statement.sentence, rejected):
        unused = REJECTED
    elif lost := next((side for side in (cause, effect) if side.concept is None), None):
        unused = f"{lost.phrase!r} is no concept: {lost.detail}"
    elif cause.concept == effect.concept:
        unused = "its cause and its effect are one concept"
    return Placement(cause.concept, effect.concept, sign, unused)


def _merges(mentions: list[str], groundings: Mapping[str, Grounding]) -> tuple[Merge, ...]:
    counts = Counter(
        (found.concept, name_key(phrase), found.sign, found.how)
        for phrase in mentions
        if (found := groundings[phrase]).concept and name_key(phrase) != name_key(found.concept)
    )
    return tuple(sorted(Merge(*merge, count) for merge, count in counts.items()))
