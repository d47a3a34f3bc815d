"""An indicator's or a concept's name, taken apart into the things that it mentions."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

from whyfore.reading.grounding.terms import term_of
from whyfore.reading.inflection import singular
from whyfore.reading.lexicon import PREPOSITIONS

type Key = tuple[str, ...]  # a word or fixed phrase, as roots: synonyms and opposites share one

_LONGEST_PHRASE = 4
_MOST_CHARACTERS = 400  # a long description goes on to methods and sources
_MONEY = r"(?:[$€£¢]|\b(?:usd|eur|lcu|dollars?|euros?|cents?|cts))"
_GOODS = r"(?:\d+ ?)?(?:metric |troy |cubic |million metric |thousands? of cubic )?"
_GOODS += r"(?:d?mtu?|t|tonn?e?s?|kg|kilo\w*|lbs?|pounds?|bbl|barrel|mmbtu|btu|l|lit(?:re|er)"
_GOODS += r"|gallon|oz|ounce|met(?:er|re)s?|bushel|sheet|head)\b"
_UNIT_PRICE = re.compile(rf"{_MONEY} ?(?:/|per) ?{_GOODS}")
# What a figure is divided by, or leaves out, is not what it measures.
_ASIDE = re.compile(
    r"\bper (?:capita|cent)\b|/ ?cap\b|\bnon[- ]\w+|\w+[- ]adjusted\b"
    r"|\b(?:excluding|except|includ(?:es|ing)|in total|among)\b[^();]*"
    r"|\bper (?:\d[\d,]* )?[^(),;]*|(?<=\w )(?:as a )?(?:%|percent|pct|share) (?:of )?(?:gdp|gni|total)\b[^(),;]*"
    r"|\( ?(?:%|percent) of [^()]*|\b(?:in|of) (?:the )?(?:total )?population\b"
)


@dataclass(frozen=True)
class Mention:
    """`polarity` is -1 if the wording is the opposite of its key. A `detail` comes after a comma or in brackets.

    The `head` is what the name is a kind of: the nets in "malaria nets", the access in "access to water".
    """

    key: Key
    polarity: int
    detail: bool = False
    head: bool = False


@dataclass(frozen=True)
class Wording:
    """`reversed` says that words such as "absence of" turn the whole around."""

    mentions: tuple[Mention, ...]
    reversed: bool
    unoriented: bool


@dataclass(frozen=True)
class Knowledge:
    """The contents of measures.toml. `broader` maps a key to those that it is a kind of, each with a sign."""

    fillers: frozenset[str]
    reversers: re.Pattern[str]
    unoriented: frozenset[Key]
    counted: frozenset[Key]
    quantities: frozenset[Key]
    harms: frozenset[Key]
    implied: frozenset[Key]
    broader: dict[Key, list[tuple[Key, int]]]
    known: frozenset[Key]


@cache
def knowledge() -> Knowledge:
    table = tomllib.loads(files("whyfore.graph").joinpath("measures.toml").read_text(encoding="utf-8"))
    broader: defaultdict[Key, list[tuple[Key, int]]] = defaultdict(list)
    for section, sign in (("kinds", 1), ("against", -1)):
        for name, kinds in table[section].items():
            parent = _joined(name.split())
            for kind in (_joined(phrase.split()) for phrase in _listed(kinds)):
                broader[kind.key].append((parent.key, sign * kind.polarity * parent.polarity))
    unoriented, counted, quantities, harms, implied = (
        frozenset(_joined(phrase.split()).key for phrase in _listed(table[name]))
        for name in ("unoriented", "counted", "quantities", "harms", "implied")
    )
    parents = {parent for links in broader.values() for parent, _ in links}
    return Knowledge(
        frozenset(map(singular, table["fillers"].split())),
        re.compile(rf"\b(?:{'|'.join(_listed(table['reversers']))})s?\b"),
        unoriented,
        counted,
        quantities,
        harms,
        implied,
        dict(broader),
        frozenset({*broader, *parents, *quantities, *unoriented, *(key for key in counted if len(key) > 1)}),
    )


@lru_cache(maxsize=50_000)
def read_wording(text: str) -> Wording:
    """Take apart a name such as "Mortality rate, infant (per 1,000 live births)" or "maizePrice_usd"."""
    known = knowledge()
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text[:_MOST_CHARACTERS]).casefold().replace("_", " ")
    text, unit_prices = _UNIT_PRICE.subn(" price ", " ".join(text.split()))
    text = _ASIDE.sub(" ", text).replace(" / ", " versus ")
    mentions: list[Mention] = []
    reversals = before_preposition = 0
    for place, clause in enumerate(re.split(r"[,;:(]", text)):
        for words in _phrases(re.findall(r"[^\W\d_]+|\d+", clause)):
            if place == 0 and words[0] in PREPOSITIONS and len(words) == 1 and mentions:
                before_preposition = before_preposition or len(mentions)
            if known.reversers.fullmatch(" ".join(words)):
                reversals += place == 0
            elif len(words) > 1 or _has_content(words[0]):
                found = _joined(words)
                mentions.append(Mention(found.key, found.polarity, detail=place > 0))
    if head := before_preposition or sum(not mention.detail for mention in mentions):
        mentions[head - 1] = replace(mentions[head - 1], head=not unit_prices)
    if unit_prices:  # the unit settles what is measured: "import, $/kg" is a price
        mentions = [one for one in mentions if one.key not in known.quantities - {_joined(["price"]).key}]
    unoriented = any(mention.key in known.unoriented for mention in mentions)
    return Wording(tuple(one for one in mentions if one.key not in known.unoriented), reversals % 2 == 1, unoriented)


def _phrases(words: list[str]) -> Iterator[list[str]]:
    """The words one by one, except that known phrases stay whole: palm oil is no kind of oil."""
    known, start = knowledge(), 0
    while start < len(words):
        longer = (words[start : start + size] for size in range(min(_LONGEST_PHRASE, len(words) - start), 1, -1))
        fixed = (one for one in longer if _joined(one).key in known.known or known.reversers.fullmatch(" ".join(one)))
        phrase = next(fixed, words[start : start + 1])
        yield phrase
        start += len(phrase)


def _has_content(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and singular(word) not in knowledge().fillers


def _joined(words: list[str]) -> Mention:
    roots = [root for word in words for root in _roots(word)]
    return Mention(tuple(root for root, _ in roots), -1 if sum(sign < 0 for _, sign in roots) % 2 else 1)


@lru_cache(maxsize=50_000)
def _roots(word: str) -> tuple[tuple[str, int], ...]:
    """The reader's root and polarity for a word; several where it stands for a phrase, as "hunger" does."""
    term = term_of(word, whole=True)
    if len(term.stems) != 1:
        return ((word, 1),)
    if "-" in term.stems[0]:
        return tuple(root for part in term.stems[0].split("-") for root in _roots(part))
    return ((term.roots[0], term.polarity),)


def _listed(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]
