"""The vocabulary as an index of terms, each pointing at its concept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from whyfore.common.errors import InputError
from whyfore.reading.grounding.ontology import Ontology
from whyfore.reading.grounding.terms import Term, term_of
from whyfore.reading.grounding.vocabulary import How, Vocabulary


@dataclass(frozen=True, slots=True)
class Target:
    """One wording of a concept. `sign` is -1 if it words the opposite. A lower `rank` wins a tie."""

    wording: str
    term: Term
    concept: str
    sign: int
    how: How
    rank: int = 0


class Targets:
    """The terms of one source, indexed by their heads."""

    def __init__(self, targets: Iterable[Target]) -> None:
        self.all = [target for target in targets if target.term.roots]
        self._by_head: defaultdict[str, list[Target]] = defaultdict(list)
        for target in self.all:
            self._by_head[target.term.roots[-1]].append(target)

    def best(self, term: Term, exact: bool) -> tuple[Target, int] | None:
        """The longest term that the phrase holds, head included, and the sign from the phrase to its concept."""
        roots = set(term.roots)
        candidates = [
            target
            for target in self._by_head.get(term.roots[-1] if roots else "", ())
            if (roots == set(target.term.roots) if exact else roots >= set(target.term.roots))
            and target.term.spoilt == term.spoilt
        ]
        if not candidates:
            return None

        def distance(target: Target) -> tuple[int, bool, bool, bool, int]:
            folded = not set(target.term.stems) <= set(term.stems)
            reworded = not set(target.term.words) <= set(term.words)
            return -len(target.term.roots), folded, reworded, target.term.words != term.words, target.rank

        target = min(candidates, key=distance)
        return target, target.sign * agreement(term, target.term)


def tiers_of(vocabulary: Vocabulary) -> list[Targets]:
    """The user's terms, the ontology's and the indicators', in that order."""
    users = list(_users(vocabulary))
    _check_distinct(users)
    indicators = (target for name in vocabulary.indicators for target in _wordings(name, name, 1, "indicator"))
    return [Targets(users), _ontology(vocabulary.ontology or Ontology(())), Targets(indicators)]


def agreement(phrase: Term, term: Term) -> int:
    """-1 if the words that the two share are opposites. "Drought" in "drought deaths" is not shared with "deaths"."""
    stems = dict(zip(phrase.roots, phrase.stems, strict=True))
    reversals = sum(stems.get(root, stem) != stem for root, stem in zip(term.roots, term.stems, strict=True))
    return -1 if reversals % 2 else 1


def _wordings(wording: str, concept: str, sign: int, how: How, rank: int = 0) -> Iterator[Target]:
    """A term as written and, since phrases come with their changes taken out, also without its own."""
    whole, bare = term_of(wording, whole=True), term_of(wording)
    yield Target(wording, whole, concept, sign, how, rank)
    if bare.stems != whole.stems:
        yield Target(wording, bare, concept, sign * bare.direction, how, rank + 10)


def _users(vocabulary: Vocabulary) -> Iterator[Target]:
    for phrase in vocabulary.apart:
        yield from _wordings(phrase, phrase, 1, "own")
    for concept in vocabulary.concepts:
        yield from _wordings(concept.name, concept.name, 1, "name")
        for alias in concept.aliases:
            yield from _wordings(alias, concept.name, 1, "alias", 1)
        for opposite in concept.opposites:
            yield from _wordings(opposite, concept.name, -1, "opposite", 1)


def _check_distinct(targets: list[Target]) -> None:
    first: dict[str, Target] = {}
    for target in (target for target in targets if target.rank == 1):
        other = first.setdefault(target.wording.casefold(), target)
        if (other.concept, other.sign) != (target.concept, target.sign):
            raise InputError(
                f"{target.wording!r} is both an {other.how} of {other.concept!r} and an {target.how} of "
                f"{target.concept!r}. Keep one of the two."
            )


def concepts_of(ontology: Ontology) -> dict[str, tuple[str, int]]:
    """Each node's concept and sign, by path. Of two nodes that are each other's opposite, the first stands for both."""
    uses = Counter(node.name for node in ontology.nodes)
    concepts: dict[str, tuple[str, int]] = {}
    paths: dict[str, str] = {}
    for node in ontology.nodes:
        parent = node.path.split("/")[-2:][0].replace("_", " ")
        name = node.name if uses[node.name] == 1 else f"{node.name} ({parent})"
        plain = re.sub(r"\b(?:in|un|non-?)(?=\w+$)", "", node.name)
        negates = term_of(node.name).roots == term_of(plain).roots and plain != node.name
        twin = concepts.get(node.opposite or (paths.get(plain, "") if negates else ""))
        concepts[node.path] = (twin[0], -twin[1]) if twin else (name, 1)
        paths[node.name] = node.path
    return concepts


@lru_cache(maxsize=4)
def _ontology(ontology: Ontology) -> Targets:
    """A name beats an example, and an example that restates its node's name beats one that does not."""
    concepts = concepts_of(ontology)
    targets: list[Target] = []
    for node in ontology.nodes:
        concept, sign = concepts[node.path]
        targets += _wordings(node.name, concept, sign, "ontology")
        for place, example in enumerate(node.examples):
            term = term_of(example, whole=True)
            restates = term.roots == term_of(node.name, whole=True).roots
            targets.append(Target(example, term, concept, sign, "ontology", 1 if restates else 2 + place))
    return Targets(targets)
