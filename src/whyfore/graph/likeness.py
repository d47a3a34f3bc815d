"""How well an indicator's words fit a concept's, as odds against its measuring none of the concepts.

The log odds start high when the indicator mentions all that the concept does, itself or as a kind of it (maize is a
food). They fall for what the concept mentions and the indicator does not, and for what else the indicator is about.
The amounts are set by judgement, and benchmarks/accuracy_birkhoff.py checks the probabilities that follow.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from whyfore.graph.wording import Key, Mention, Wording, knowledge, read_wording

_FULL_FIT = 3.5
_SAME_NAME = 8.0
_EACH_FURTHER_WORD = 2.0  # "food prices" beats "prices"
_EACH_STEP_BROADER = -0.4
_BROADER_THAN_THE_BEST = -2.0
_OPPOSITE = -2.0  # rainfall measures "rainfall" sooner than "drought"
_MISSING_WORD = -4.0
_MISSING_IMPLIED_WORD = -0.5
_ONLY_A_DETAIL = -4.0
_OTHER_QUANTITY = -5.5
_OTHER_SUBJECT = -1.5
_OTHER_HEAD = -3.0
_UNKNOWN_WORD = -0.3
_MOST_FOR_UNKNOWN_WORDS = -0.9
_LEAST_ODDS = 0.005


@dataclass(frozen=True)
class Likeness:
    """`steps` counts how much broader the concept is than the indicator."""

    odds: float
    direction: int
    doubtful_direction: bool
    steps: int = 0


@dataclass(frozen=True)
class _Reach:
    """How a key follows from one of an indicator's mentions: `steps` broader, and rising with it if `sign` is +1."""

    mention: Mention
    steps: int
    sign: int


@dataclass(frozen=True)
class _Name:
    """One name of a concept. `sign` is -1 for an opposite."""

    concept: str
    text: str
    sign: int


def likenesses(
    indicators: Mapping[str, str | None], concepts: Mapping[str, tuple[Sequence[str], Sequence[str]]]
) -> dict[str, dict[str, Likeness]]:
    """For each indicator, the concepts that its words might fit."""
    by_key: defaultdict[Key | str, list[_Name]] = defaultdict(list)
    for concept, (aliases, opposites) in concepts.items():
        for text, sign in [(concept, 1), *((alias, 1) for alias in aliases), *((other, -1) for other in opposites)]:
            for key in set[Key | str]([_plain(text), *(mention.key for mention in read_wording(text).mentions)]):
                by_key[key].append(_Name(concept, text, sign))
    found: dict[str, dict[str, Likeness]] = {}
    for indicator, description in indicators.items():
        wording = _indicator_wording(indicator, description or "")
        reach = _reach(wording)
        spellings = {
            _plain(indicator),
            _plain(description or ""),
            *_acronyms(indicator),
            *_acronyms(description or ""),
        } - {""}
        names = {name for key in list[Key | str]([*reach, *spellings]) for name in by_key.get(key, ())}
        best: dict[str, Likeness] = {}
        for name in sorted(names, key=lambda name: (name.concept, name.text, name.sign)):
            if _plain(name.text) in spellings:
                likeness = Likeness(math.exp(_SAME_NAME + 4 * (name.text == name.concept)), name.sign, False)
            else:
                likeness = _compare(wording, reach, read_wording(name.text), name.sign)
            if likeness.odds > (best[name.concept].odds if name.concept in best else _LEAST_ODDS):
                best[name.concept] = likeness
        found[indicator] = _preferring_the_narrowest(best)
    return found


def _preferring_the_narrowest(fits: dict[str, Likeness]) -> dict[str, Likeness]:
    """A maize price fits "food prices" well, but not if "cereal prices" is a concept too."""
    fewest = max(fits.values(), key=lambda fit: fit.odds).steps if fits else 0
    return {
        concept: replace(fit, odds=fit.odds * math.exp(_BROADER_THAN_THE_BEST)) if fit.steps > fewest else fit
        for concept, fit in fits.items()
    }


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").split())


def _acronyms(text: str) -> Iterator[str]:
    """The ONI of "Oceanic Niño Index (ONI)"."""
    if found := re.match(r"([^()]*)\((\w{2,})\)\W*$", text):
        initials = "".join(word[0] for word in found[1].split() if word not in ("of", "and", "for", "the"))
        if initials.casefold() == found[2].casefold():
            yield initials.casefold()


def _indicator_wording(name: str, description: str) -> Wording:
    """A name beside a description is often a code, so only its known words count, unless the description is a unit."""
    named, described = read_wording(name), read_wording(description)
    coded = " " not in name and any(not one.detail for one in described.mentions)
    coded &= name.upper() == name or len(name) <= 4 or not name.replace("_", "").isalpha()
    extra = [one for one in named.mentions if not coded or one.key in knowledge().known]
    # The oil of GRNUT_OIL is the "groundnut oil" of its description, and no fuel.
    in_phrases = {(root,) for one in described.mentions if len(one.key) > 1 for root in one.key}
    extra = [one for one in extra if one.key not in in_phrases]
    mentions = tuple(dict.fromkeys((*described.mentions, *extra)))
    return Wording(mentions, named.reversed or described.reversed, named.unoriented or described.unoriented)


def _reach(wording: Wording) -> dict[Key, list[_Reach]]:
    reach: defaultdict[Key, list[_Reach]] = defaultdict(list)
    for mention in wording.mentions:
        for key, (steps, sign) in _broader(mention.key).items():
            reach[key].append(_Reach(mention, steps, sign * mention.polarity))
    return dict(reach)


@lru_cache(maxsize=50_000)
def _broader(key: Key) -> dict[Key, tuple[int, int]]:
    """The key and all that it is a kind of, each with the fewest steps there and the sign along them."""
    found, waiting = {key: (0, 1)}, [key]
    for narrower in waiting:
        steps, sign = found[narrower]
        for parent, link in knowledge().broader.get(narrower, ()):
            if parent not in found:
                found[parent] = steps + 1, sign * link
                waiting.append(parent)
    return found


def _compare(indicator: Wording, reach: dict[Key, list[_Reach]], concept: Wording, sign: int) -> Likeness:
    known = knowledge()
    wanted = {mention.key: mention for mention in concept.mentions}
    essential = set(wanted) - known.implied or set(wanted)
    used = {key: min(reach[key], key=lambda one: (one.mention.detail, one.steps)) for key in wanted if key in reach}
    if not essential & set(used):
        return Likeness(0.0, 1, False)
    flips = [way.sign * wanted[key].polarity < 0 for key, way in used.items()]
    flips += [wanted[key].polarity < 0 for key in set(wanted) - essential - set(used)]
    flips += [indicator.reversed, concept.reversed]
    direction = -1 if sum(flips) % 2 else 1
    score = _FULL_FIT + _EACH_FURTHER_WORD * (len(essential & set(used)) - 1)
    score += sum(_MISSING_WORD if key in essential else _MISSING_IMPLIED_WORD for key in set(wanted) - set(used))
    steps = sum(way.steps for way in used.values())
    score += _EACH_STEP_BROADER * steps
    score += _OPPOSITE * (direction < 0 and any(way.sign * wanted[key].polarity < 0 for key, way in used.items()))
    subjects = [way for key, way in used.items() if key not in known.quantities | known.counted] or [*used.values()]
    score += _ONLY_A_DETAIL * (all(way.mention.detail for way in subjects) and _has_subject(indicator))
    explained = {way.mention.key for key in used for way in reach[key]}
    score += sum(_leftover_costs(indicator, explained, set(wanted), complete=essential <= set(used)))
    # A reversing word may bear on only a part of a name, so a direction that rests on one is checked with the user.
    doubtful = indicator.reversed and not concept.reversed
    doubtful |= indicator.unoriented and not concept.unoriented and not any(map(_is_phrase, used.values()))
    return Likeness(math.exp(score), direction * sign, doubtful, steps)


def _has_subject(wording: Wording) -> bool:
    """Whether it names a subject before any comma, as "Hides, fob shipping point" does and "Price, maize" does not."""
    general = knowledge().quantities | knowledge().counted | knowledge().implied
    return any(not mention.detail and general.isdisjoint(_broader(mention.key)) for mention in wording.mentions)


def _is_phrase(way: _Reach) -> bool:
    return way.steps > 0 and len(way.mention.key) > 1


def _leftover_costs(indicator: Wording, explained: set[Key], wanted: set[Key], complete: bool) -> Iterator[float]:
    """What the indicator mentions beyond the concept. Where the concept is not all there, any of it is a rival."""
    known, unknown = knowledge(), 0.0
    counts_a_harm = any(known.harms & set(_broader(key)) for key in wanted) and not wanted & known.quantities
    heads = {mention.key for mention in indicator.mentions if mention.head}
    only_counted = wanted <= known.counted
    quantities = [one for one in indicator.mentions if known.quantities & set(_broader(one.key))]
    measured = any(one.key in explained for one in quantities)
    for key, mention in {one.key: one for one in reversed(indicator.mentions)}.items():
        if key in explained or key in known.implied or (known.counted & set(_broader(key)) and complete):
            continue
        if mention in quantities and not (measured and mention.detail):
            yield (
                _OTHER_SUBJECT
                if counts_a_harm and read_wording("death").mentions[0].key in _broader(key)
                else _OTHER_QUANTITY
            )
        elif mention.detail:
            unknown += _UNKNOWN_WORD / 3
        elif only_counted:
            yield _OTHER_QUANTITY
        elif key in heads:
            yield _OTHER_HEAD
        elif key in known.known or not complete:
            yield _OTHER_SUBJECT
        else:
            unknown += _UNKNOWN_WORD
    yield max(unknown, _MOST_FOR_UNKNOWN_WORDS)
