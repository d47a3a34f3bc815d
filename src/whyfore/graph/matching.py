"""Which indicator measures which concept, judged from names and descriptions.

An indicator measures at most one concept. A concept has a first slot and as many spare ones as it needs, so maize and
wheat prices do not compete, while an indicator torn between two concepts leans to the one that would otherwise have no
data. Confident matches are used; doubtful ones become questions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import tomlkit

from whyfore.birkhoff import match
from whyfore.common.arrays import FloatArray
from whyfore.graph.likeness import Likeness, likenesses

CONFIDENT = 0.8
_WORTH_ASKING = 0.25
_WORTH_LISTING = 0.02
_MOST_RUNNERS_UP = 3
_SURE_TO_BE_FILLED = 8  # a concept with this many candidates gains next to nothing from a first slot


class ConceptNames(NamedTuple):
    """Other names for a concept, and names for its opposite. A plain pair will do."""

    aliases: Sequence[str] = ()
    opposites: Sequence[str] = ()


@dataclass(frozen=True)
class Candidate:
    concept: str
    probability: float


@dataclass(frozen=True)
class Match:
    """`direction` is +1 if the indicator rises with the concept, and -1 if it falls."""

    indicator: str
    concept: str
    direction: int
    probability: float
    runners_up: tuple[Candidate, ...] = ()


@dataclass(frozen=True)
class Question:
    """A doubt about a match or its direction. `answer` is the text for whyfore.toml that says yes to `text`."""

    kind: Literal["match", "direction"]
    indicator: str
    concept: str
    probability: float
    runners_up: tuple[Candidate, ...]
    text: str
    answer: str


@dataclass(frozen=True)
class IndicatorMatches:
    """Each indicator that was not linked is in just one of these. A linked one may have a question of direction."""

    matches: tuple[Match, ...] = ()
    questions: tuple[Question, ...] = ()
    unmatched: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> IndicatorMatches:
        def fields(record: Mapping[str, Any]) -> dict[str, Any]:
            return {**record, "runners_up": tuple(Candidate(**other) for other in record["runners_up"])}

        return cls(
            tuple(Match(**fields(record)) for record in saved["matches"]),
            tuple(Question(**fields(record)) for record in saved["questions"]),
            tuple(saved["unmatched"]),
        )


def match_indicators(
    indicators: Mapping[str, str | None],
    concepts: Mapping[str, tuple[Sequence[str], Sequence[str]]],
    linked: Mapping[str, str] | None = None,
    directions: Mapping[str, int] | None = None,
) -> IndicatorMatches:
    """Match the indicators that the user has not linked.

    `indicators` maps each name to its description, with its unit if there is one. `concepts` maps each name to its
    aliases and opposites. `linked` maps indicators to the concepts that the user gave them, and `directions` holds only
    the directions that the user wrote down. The result does not depend on the order of the inputs.
    """
    linked, directions = linked or {}, directions or {}
    alike = likenesses(indicators, concepts)
    free = sorted(set(indicators) - set(linked))
    names = sorted({concept for indicator in free for concept in alike[indicator]})
    place = {concept: column for column, concept in enumerate(names)}
    odds = np.zeros((len(free), len(names)))
    for row, indicator in enumerate(free):
        for concept, likeness in alike[indicator].items():
            odds[row, place[concept]] = likeness.odds
    matches, questions, unmatched = [], [], []
    for indicator, chances in zip(free, _probabilities(odds, np.isin(names, list(linked.values()))), strict=True):
        ranked = [Candidate(name, round(float(chances[place[name]]), 3)) for name in alike[indicator]]
        ranked.sort(key=lambda candidate: (-candidate.probability, candidate.concept))
        if not ranked or not _worth_asking(ranked):
            unmatched.append(indicator)
            continue
        best, likeness = ranked[0], alike[indicator][ranked[0].concept]
        runners_up = tuple(other for other in ranked[1 : 1 + _MOST_RUNNERS_UP] if other.probability >= _WORTH_LISTING)
        direction = directions.get(indicator, likeness.direction)
        found = Match(indicator, best.concept, direction, best.probability, runners_up)
        if best.probability < CONFIDENT:
            questions.append(_ask_match(found, indicators[indicator], linked, indicator in directions))
        elif likeness.doubtful_direction and indicator not in directions:
            questions.append(_ask_direction(found, indicators[indicator], in_use=False))
        else:
            matches.append(found)
    for indicator, concept in sorted(linked.items()):
        if indicator not in directions and _may_run_against(alike.get(indicator, {}).get(concept)):
            questions.append(_ask_direction(Match(indicator, concept, -1, 1.0), indicators[indicator], in_use=True))
    return IndicatorMatches(tuple(matches), tuple(questions), tuple(unmatched))


def _probabilities(odds: FloatArray, filled: Any) -> FloatArray:
    """First slots are matched one to one. Whoever has none takes a spare slot or no concept, by the odds alone."""
    elsewhere = 1 + odds.sum(axis=1)
    first = np.zeros_like(odds)
    candidates = odds >= 0.05 * elsewhere[:, None]
    contested = ~filled & (candidates.sum(axis=0) < _SURE_TO_BE_FILLED)
    rows, columns = np.flatnonzero((candidates & contested).any(axis=1)), np.flatnonzero(contested)
    if len(rows):
        block = np.ix_(rows, columns)
        first[block] = match((odds * candidates)[block], unmatched_row=elsewhere[rows]).probabilities
    return np.asarray(first + (1 - first.sum(axis=1, keepdims=True)) * odds / elsewhere[:, None])


def _worth_asking(ranked: list[Candidate]) -> bool:
    """One concept is likely enough, or several share a strong claim, as a bare "price" has on each kind of price."""
    return ranked[0].probability >= _WORTH_ASKING or sum(other.probability for other in ranked) >= 0.7


def _may_run_against(likeness: Likeness | None) -> bool:
    return likeness is not None and likeness.odds > 1 and (likeness.direction < 0 or likeness.doubtful_direction)


def _ask_match(found: Match, description: str | None, linked: Mapping[str, str], directed: bool) -> Question:
    text = f'Does {_called(found.indicator, description)} measure "{found.concept}"'
    together = [*sorted(name for name, concept in linked.items() if concept == found.concept), found.indicator]
    answer = tomlkit.dumps({"concepts": {found.concept: {"indicators": together}}}).strip()
    if found.direction < 0 and not directed:
        text += ", falling as it rises"
        answer += "\n" + _direction_setting(found.indicator)
    return Question("match", found.indicator, found.concept, found.probability, found.runners_up, f"{text}?", answer)


def _ask_direction(found: Match, description: str | None, in_use: bool) -> Question:
    meanwhile = "it is taken to rise" if in_use else "it is not used"
    text = (
        f'Does {_called(found.indicator, description)} fall as "{found.concept}" rises? '
        f"If they rise together, write 1 for -1. Until you say, {meanwhile}."
    )
    answer = _direction_setting(found.indicator)
    return Question("direction", found.indicator, found.concept, found.probability, found.runners_up, text, answer)


def _direction_setting(indicator: str) -> str:
    return tomlkit.dumps({"indicators": {indicator: {"direction": -1}}}).strip()


def _called(indicator: str, description: str | None) -> str:
    return f'"{indicator}" ({description})' if description and description != indicator else f'"{indicator}"'
