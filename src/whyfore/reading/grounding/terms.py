"""The form in which phrases are compared: stems, with synonyms merged and opposites marked."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

from whyfore.reading import lexicon
from whyfore.reading.factors import is_setting, read_factor, split_words
from whyfore.reading.inflection import listed, singular

# On each line, words that mean the same; after the bar, words that mean their opposite.
_THESAURUS = """
    rain rainfall precipitation | drought dryness dry-spell dry drier
    conflict fighting war warfare violence clash hostility | peace
    food-insecurity hunger food-insecure | food-security food-secure
    security safety | insecurity unsafe
    employment | unemployment joblessness
    nutrition | malnutrition undernutrition undernourishment
    death mortality fatality die died dying | survival
    aid assistance
    income earning
    wage salary
    price cost
    disease illness sickness
    poverty | wealth prosperity
    maize corn
    labour labor
    fertiliser fertilizer
    petrol gasoline
    co2 carbon-dioxide
    temperature heat
    availability | scarcity shortage
    supply supplies
    displacement displaced
    agriculture agricultural farming
    economy economic
    production output
    fertility | infertility
    equality equity | inequality inequity
    order | disorder
    trust | distrust mistrust
    approval | disapproval
    satisfaction | dissatisfaction
    investment | disinvestment divestment
    forestation afforestation reforestation | deforestation
    inflation | deflation disinflation
    regulation | deregulation
    hydration | dehydration
    balance | imbalance
    justice | injustice
    activity | inactivity
    strength | weakness
    success | failure
    resilience | vulnerability
    optimism | pessimism
    surplus | deficit
    profit | loss
    warming | cooling
"""
# Pairs that embeddings confuse. They are different things, and neither is merely less of the other.
_CONTRARIES = """import export, supply demand, birth death, immigration emigration, inflow outflow, saving spending,
    buying selling, purchase sale, lending borrowing, asset liability, revenue expenditure, income expenditure,
    income spending, credit debt, flood drought, flood rain, hot cold, heat cold, warm cold, wet dry, humidity dryness,
    urban rural, public private, formal informal, male female, man woman, input output, producer consumer,
    production consumption, tax subsidy, hiring firing, hiring layoff, entry exit, arrival departure, boom bust,
    boom recession, growth recession, health disease, obesity underweight, overweight underweight, acidity alkalinity,
    appreciation depreciation, expansion contraction, high low, increase decrease, rise fall, gain loss, winter summer,
    domestic foreign, attendance absence, attendance absenteeism, enrolment dropout, enrollment dropout, sleep insomnia,
    deposit withdrawal, emission absorption, melting freezing, democracy dictatorship, predator prey, win loss,
    presence absence, inclusion exclusion, democracy autocracy, integration segregation,
    restoration clearing, restoration clearance, opening closing"""
_NEGATIVE_PREFIX = re.compile(
    r"non-?(?=\w{4})|un(?!i|der|til|less|rest)(?=\w{4})|(?:in|im(?=[mpb])|il(?=l)|ir(?=r))(?=\w{3,}(?:ility|ble|acy|iency))"
)
_SKIPPED = lexicon.PREPOSITIONS | lexicon.DETERMINERS | listed("and or ’s")
_LIGHT = lexicon.LIGHT - {"state", "share"} | listed("scheme process factor")
_ASIDES = re.compile(r"\([^()]*\)|, [A-Z]\w*$")
_SPOILERS = listed(
    """negative ill broken cleared unpaid unmet contaminated polluted dirty spoiled spoilt rotten dead barren fake
    counterfeit false missing missed denied forgone foregone stolen wasted abandoned"""
)
_COMPASS = listed("northern southern eastern western northeastern northwestern southeastern southwestern")


@dataclass(frozen=True, slots=True)
class Term:
    """A phrase reduced for matching.

    `stems` keep opposites apart. `roots` fold them together, and `polarity` is -1 if that reversed the meaning.
    `direction` is -1 if a word of change was taken out that means less. The head comes last in both tuples.
    """

    text: str
    words: tuple[str, ...]
    stems: tuple[str, ...]
    roots: tuple[str, ...]
    polarity: int
    direction: int
    valence: int

    @property
    def spoilt(self) -> bool:
        """Whether a modifier turns the thing against itself, so that "unpaid wages" are no kind of "wages"."""
        return not _SPOILERS.isdisjoint(self.words)


def _stem(word: str) -> str:
    word = singular(word).replace("isation", "ization")
    stem = re.sub(r"(?<=\w{4})(ing|ed|e)$", "", word)
    return word if word in ("housing", "state", "marketing", "building") else stem


def _read_thesaurus() -> dict[str, tuple[str, str, int]]:
    entries: dict[str, tuple[str, str, int]] = {}
    for line in _THESAURUS.strip().splitlines():
        sides = [side.split() for side in line.split("|")]
        for words, polarity in zip(sides, (1, -1), strict=False):
            entries |= {_stem(word): (_stem(words[0]), _stem(sides[0][0]), polarity) for word in words}
    return entries


_ENTRIES = _read_thesaurus()


@lru_cache(maxsize=100_000)
def term_of(phrase: str, whole: bool = False) -> Term:
    """Reduce a phrase. With `whole`, words of change stay in it, as they must in a name such as "low birth weight"."""
    words = split_words(_ASIDES.sub(" ", phrase)) or split_words(phrase)
    direction = 1
    if not whole:
        factor = read_factor(_without_clause(words))
        words, direction = [word for word in factor.words if word.lower() not in _COMPASS], factor.direction
    low = [word.lower() for word in words]
    entries = [_entry(word) for word in _head_last(low)]
    polarity = -1 if sum(entry[2] < 0 for entry in entries) % 2 else 1
    stems, roots = tuple(entry[0] for entry in entries), tuple(entry[1] for entry in entries)
    text = " ".join(word if word[1:] != word[1:].lower() else word.lower() for word in words).replace(" 's", "'s")
    return Term(text, tuple(map(singular, low)), stems, roots, polarity, direction, lexicon.valence(low))


def are_contraries(one: Term, other: Term) -> bool:
    """Whether each has one word of a contrasting pair, or one has the other's word behind a negative prefix."""
    ones, others = set(one.stems) - set(other.stems), set(other.stems) - set(one.stems)
    return any(
        frozenset((first, second)) in _CONTRARY_STEMS or _is_prefixed(first, second) or _is_prefixed(second, first)
        for first in ones
        for second in others
        if first not in _ENTRIES or _ENTRIES[first][1] != _ENTRIES.get(second, ("", ""))[1]
    )


def _is_prefixed(word: str, plain: str) -> bool:
    return (
        word.removesuffix(plain) in ("dis", "de", "mis", "mal", "anti", "in", "im", "under", "a")
        or word == f"{plain}less"
    )


def why_no_concept(term: Term) -> str | None:
    """The reason why a phrase names nothing that could rise or fall, if it does not."""
    words = term.words
    if not term.stems or all(word in lexicon.PRONOUNS for word in words):
        return "it names nothing"
    if words[0] in ("i", "we", "you", "he", "she", "it", "they"):
        return "its subject is a pronoun"
    if all(word in lexicon.VAGUE for word in words):
        return "it is too vague"
    if all(is_setting([word]) or word in _SKIPPED for word in words):
        return "it is only a place or a time"
    return None


def _without_clause(words: list[str]) -> list[str]:
    """Cut "threats that make access dangerous" and "losses caused by hail" back to their nouns."""
    for index, (word, following) in enumerate(pairwise(words)):
        if index and (word in ("which", "that", "who", "because") or (word.endswith("ed") and following == "by")):
            return words[:index]
    return words


def _head_last(words: list[str]) -> list[str]:
    """Put "access to food" in the order of "food access", join fixed compounds, and drop heads such as "levels"."""
    chunks: list[list[str]] = [[]]
    for word in map(singular, " ".join(words).replace("-", " ").split()):
        if word in lexicon.PREPOSITIONS:
            chunks.append([])
        elif word not in _SKIPPED:
            chunks[-1].append(word)
    ordered: list[str] = []
    for word in chain.from_iterable(reversed(chunks)):
        if ordered and ((ordered[-1], word) in lexicon.COMPOUNDS or _stem(f"{ordered[-1]}-{word}") in _ENTRIES):
            ordered[-1] += f"-{word}"
        else:
            ordered.append(word)
    return [word for word in ordered if word not in _LIGHT] or ordered


_CONTRARY_STEMS = {
    frozenset(_ENTRIES.get(stem, (stem,))[0] for stem in map(_stem, pair.split())) for pair in _CONTRARIES.split(",")
}


def _entry(word: str) -> tuple[str, str, int]:
    stem = _stem(word)
    if stem in _ENTRIES:
        return _ENTRIES[stem]
    first, hyphen, last = word.rpartition("-")
    if hyphen:
        _, root, polarity = _entry(last)
        return stem, f"{first}-{root}" if polarity < 0 or root != _stem(last) else stem, polarity
    if prefix := _NEGATIVE_PREFIX.match(word):
        _, root, polarity = _entry(word[prefix.end() :])
        return stem, root, -polarity
    return stem, stem, 1
