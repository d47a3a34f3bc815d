"""A noun phrase taken apart into the thing, its change and its size. It needs no parse, so grounding uses it too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from whyfore.reading import changes, lexicon
from whyfore.reading.changes import Change
from whyfore.reading.inflection import listed, singular

_TOKEN = re.compile(r"['’]s\b|[^\W_]+(?:[-./][^\W_]+)*%?")
_LINKS = listed("of in to on for")  # between a word of change and its thing
_KEPT_PREPOSITIONS = listed("of in to on for from over about among between along toward towards against into per")
_LEADING_ONLY = {"growth": Change.UP, "delay": Change.DOWN, "change": Change.UP, "spread": Change.UP}
_ADJECTIVAL = ("al", "ive", "ic", "ous", "ary", "ble", "nant", "ly", "-related", "-induced")
_TRAILING = listed(
    "earlier later more less further faster sooner particularly especially mainly even also too well available"
)
_BREAKS = lexicon.PREPOSITIONS | {"above", "below"}
_HARMS = listed("damage degradation destruction")  # "crop damage" is less crop, but "lung damage" is a thing itself
_REMEDIES = listed("control resolution eradication abatement reducing")  # "pest control" is fewer pests
_BANS = listed("ban moratorium embargo rationing")
_BEARINGS = {"upward": Change.UP, "downward": Change.DOWN}  # unlike a level, these never name the thing
_MOST_WORDS = 6


@dataclass(frozen=True, slots=True)
class Factor:
    """One side of a statement. `changes` run from the innermost outwards.

    `state` is a level that the thing already has, as in "low incomes". A change put upon it replaces it, since to
    reduce low incomes is to reduce incomes.
    """

    words: tuple[str, ...]
    changes: tuple[Change, ...] = ()
    state: Change | None = None
    adjective: str | None = None
    amount: str | None = None
    clause: bool = False  # the words are a whole clause, as in "families left"
    carried: bool = False  # it comes from the sentence before

    @property
    def is_actor(self) -> bool:
        return not self.clause and not self.moves and lexicon.is_actor(self.head)

    @property
    def text(self) -> str:
        return " ".join(self.words).replace(" 's", "'s").replace(" ’s", "’s")

    @property
    def head(self) -> str:
        """The main noun, in the singular."""
        low = [word.lower() for word in self.words]
        return singular(low[max(_chunk_end(low, 0) - 1, 0)]) if low else ""

    @property
    def valence(self) -> int:
        return lexicon.valence([word.lower() for word in self.words])

    @property
    def moves(self) -> bool:
        return bool(self.changes or self.state)

    @property
    def direction(self) -> int:
        stands = self.state and (not self.changes or self.changes[0] is Change.PREVENTED)
        return changes.direction([self.state, *self.changes] if self.state and stands else self.changes, self.valence)

    def graded(self, adjective: str) -> Factor:
        """The thing once it is said to be "scarce" or "cheap"."""
        priced = adjective in changes.PRICED and self.head not in ("price", "cost")
        return replace(self, words=("price", "of") * priced + self.words).changed(level_of(adjective))

    def changed(self, change: Change | None, adjective: str | None = None) -> Factor:
        more = (*self.changes, change) if change else self.changes
        return replace(self, changes=more, adjective=adjective or self.adjective)


def split_words(phrase: str) -> list[str]:
    return _TOKEN.findall(phrase)


def read_factor(words: Sequence[str]) -> Factor:
    """Take apart "a sharp drop in maize yields in Kenya": the thing "maize yields", down, "sharp"."""
    words = _with_levels_joined(words)
    if len(words) > 1:
        words[-1] = words[-1].partition("-than-")[0]  # "less pasture than usual"
    low = [word.lower() for word in words]
    outer: list[Change] = []
    size = amount = None
    start = 0
    while True:
        stop = end = _chunk_end(low, start)
        while end > start + 1 and (low[end - 1] in _TRAILING or low[end - 1] in changes.SIZE_ADVERBS):
            end -= 1
        kept, state, found_size = _modifiers(low, start, end)
        size, amount = size or found_size, amount or _percentage(low[start:end])
        head = singular(low[end - 1]) if end > start else ""
        tail = _tail(words, low, end) if end == stop else []
        fixed = _in_compound(low, end - 1)
        alone = len(kept) < 2 or low[kept[-2]].endswith(_ADJECTIVAL)
        change = None if fixed or low[end - 1 : end] == ["absences"] else changes.NOUNS.get(head)
        if head in _BANS or (head in _REMEDIES and end - start > 1 and lexicon.valence(low[end - 2 : end - 1]) < 0):
            change = Change.DOWN
        if tail and low[end] in _LINKS and not fixed:
            change = change or (_LEADING_ONLY.get(head) if low[end] in ("in", "of") and alone else None)
            measure = not kept or (head in lexicon.MEASURES and low[end] in ("of", "for"))
            if felt := _felt(low, start, end):
                outer += filter(None, [state, felt])
                start = end + 1
                continue
            measure = measure or (head in ("effect", "impact") and low[end] == "of" and "on" not in low[end:])
            if measure or (change and (alone or low[end] == "of")):
                outer += filter(None, [state, change])
                start = end + 1
                continue
        if change and not alone and (head not in _HARMS or singular(low[end - 2]) in lexicon.GOOD):
            outer += filter(None, [state, change])
            kept, state = kept[:-1], None
        if state and not tail and all(singular(low[index]) in lexicon.LIGHT for index in kept):
            named = [i for i in range(start, end) if low[i] in changes.SIZES] or [
                i for i in range(start, end) if level_of(low[i])
            ]
            kept, state = sorted({*kept, *named}), None if named else state  # "drier conditions"
        if state and start < end and low[start].endswith("ing") and low[start] in changes.VERBS:
            outer, state = [*outer, state], None
        if low[start : start + 1] == ["no"]:
            state = state or (Change.DOWN if head in lexicon.GOOD else None)  # "no rain"
        if outer and not kept:
            return read_factor([])
        body = [words[index] for index in kept]
        if not changes.PRICED.keys().isdisjoint(low[start : end - 1]) and head not in ("price", "cost"):
            body.append("prices")
        return Factor((*body, *tail) if body else (), tuple(reversed(outer)), state, size, amount)


def level_of(word: str) -> Change | None:
    """The change that an adjective or participle names: "low", "rising", "drier-than-usual"."""
    word = word.removeprefix("well-").partition("-than-")[0]
    return changes.STATES.get(word) or (changes.VERBS.get(word) if word.endswith(("ed", "ing", "lost")) else None)


def is_setting(words: Sequence[str]) -> bool:
    """Whether a noun phrase names only a place or a time."""
    last = words[-1].lower() if words else ""
    if tuple(singular(word.lower()) for word in words[-2:]) in lexicon.COMPOUNDS:
        return False
    return singular(last) in lexicon.PLACES or lexicon.is_time(last) or lexicon.is_number(last)


def _felt(low: Sequence[str], start: int, end: int) -> Change | None:
    """What "adverse impacts on" or "a risk to" does to the good thing that follows."""
    head, link = singular(low[end - 1]), low[end]
    if head in ("effect", "impact") and link == "on":
        return changes.tone_of(low[start:end])
    threatens = head in ("risk", "threat", "danger") and link in ("to", "for")
    return Change.DOWN if threatens and lexicon.valence(low[end + 1 :]) > 0 else None


def _is_range(joined: list[str], word: str) -> bool:
    """Whether `word` ends "little to no" or "March to May", whose "to" is no preposition."""
    first, link = ("", "", *(each.lower() for each in joined[-2:]))[-2:]
    months = link == "to" and first in lexicon.MONTHS and word.lower() in lexicon.MONTHS
    return months or (first == "little" and link in ("to", "or") and word == "no")


def _with_levels_joined(words: Sequence[str]) -> list[str]:
    """Make one word of "below average" and of "lower than usual"."""
    joined: list[str] = []
    for word in words:
        if _is_range(joined, word):
            joined.pop()
        elif word.lower() in changes.BASELINES and joined and joined[-1].lower() in ("above", "below", "near", "than"):
            count = 2 if joined[-1].lower() == "than" else 1
            joined[-count:] = ["-".join([*joined[-count:], word])]
        else:
            joined.append(word)
    return joined


def _chunk_end(low: Sequence[str], start: int) -> int:
    return next((index for index in range(start + 1, len(low)) if low[index] in _BREAKS), len(low))


def _in_compound(low: Sequence[str], index: int) -> bool:
    pairs = (low[max(index - 1, 0) : index + 1], low[index : index + 2])
    return any(tuple(map(singular, pair)) in lexicon.COMPOUNDS for pair in pairs)


def _modifiers(low: Sequence[str], start: int, end: int) -> tuple[list[int], Change | None, str | None]:
    """The words of one chunk that name its thing, and the level and size that the others give."""
    kept: list[int] = []
    levels: list[Change] = []
    size = None
    of_people = end > start and singular(low[end - 1]) in lexicon.PEOPLE
    for index in range(start, end):
        word = low[index]
        modifies = index < end - 1 and not _in_compound(low, index)
        if modifies and (word in changes.SIZE_ADVERBS or (word in changes.SIZES and not of_people)):
            size = size or changes.SIZE_ADVERBS.get(word, word)
        elif modifies and (level := level_of(word) or _BEARINGS.get(word)) and not (of_people and word == "poor"):
            levels.append(level)
        elif (word in ("'s", "’s") and kept) or not _says_nothing(word, modifies, bool(kept)):
            kept.append(index)
    return kept, (levels[0] if levels else None), size


def _says_nothing(word: str, modifies: bool, inside: bool) -> bool:
    if word in lexicon.DETERMINERS or word == "no" or not any(map(str.isalpha, word)):
        return True
    if word in ("and", "or", "but") or word in lexicon.PREPOSITIONS:
        return not (inside and modifies)
    return lexicon.is_number(word) or (modifies and (word in lexicon.FILLERS or word in lexicon.MONTHS | {"percent"}))


def _tail(words: Sequence[str], low: Sequence[str], start: int) -> list[str]:
    """The prepositional phrases that belong to a noun, up to the first that gives a place or a time."""
    tail: list[str] = []
    while start < len(low) and low[start] in _KEPT_PREPOSITIONS:
        end = _chunk_end(low, start)
        inner = [word for word in words[start + 1 : end] if word.lower() not in lexicon.DETERMINERS - {"'s"}]
        if inner and inner[-1].lower() in lexicon.MEASURES and low[start] == "in" and low[end : end + 1] == ["of"]:
            break  # "in many of the areas"
        named = bool(inner) and inner[-1].istitle() and low[start] != "of"
        dated = is_setting(inner) and not (low[start] == "of" and low[end - 1].isalpha() and not inner[-1].istitle())
        dated = dated or (is_setting(inner) and inner[0].lower() in lexicon.PLACES and len(inner) > 1)
        if low[end - 1] == "season" and low[start] in ("to", "of"):
            dated = False
        if not inner or named or dated or (tail and len(tail) + len(inner) > _MOST_WORDS):
            break
        tail += (
            inner if low[start] == "from" and low[start + 1].endswith("ing") and inner[1:] else [words[start], *inner]
        )
        start = end
    return tail


def _percentage(low: Sequence[str]) -> str | None:
    """The amount in "a 30% rise"."""
    found = re.search(r"\d[\d.]*(?: ?%| per ?cent| percentage points?|-fold)(?= \w)", " ".join(low))
    return found.group().replace(" %", "%") if found else None
