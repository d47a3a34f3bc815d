"""Doubt, denial and delay."""

import re

from whyfore.reading.inflection import inflected, listed
from whyfore.reading.rules.clauses import first_conjunct, is_denied
from whyfore.reading.rules.links import Link
from whyfore.reading.rules.syntax import Syntax

_HEDGES = inflected("expect anticipate project forecast predict appear seem believe suspect threaten") | listed(
    """may might could would can likely unlikely possibly probably perhaps potentially potential presumably apparently
    reportedly allegedly thought possible probable"""
)
_DOUBTFUL_FRAMES = inflected("suggest suspect speculate hypothesize fear") | listed(
    "possible perhaps if maybe possibly"
)
_DENIED_FRAME = re.compile(
    r"\b(no|little|not any|n't any|without) (\w+ )?(evidence|proof|sign|indication)s? (\w+ ){0,3}that\b"
    r"|\b(not true|untrue|false|a myth|unlikely|not the case) that\b|\b(not|n't) (\w+ )?(show|find|mean|suggest) that\b"
)
_OPEN_FRAME = re.compile(r"\bwhether\b|\b(ask|asks|asked|wonder|unclear|test|tested|examine|examined|see) (if|how)\b")
_COUNT = r"(?:\d+(?:\.\d+)?|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|eighteen|a few|several)"
_PERIOD = rf"(?:{_COUNT}(?: ?(?:to|or|-|–) ?{_COUNT})?[ -])(?:hour|day|week|month|quarter|season|year|decade)s?"
_DELAY = re.compile(
    rf"\b(?:within|after|(?:lag|delay) of) (?:about |around |roughly |just |only )?({_PERIOD})\b"
    rf"|\b({_PERIOD}) (?:later|lag|delay|afterwards?)\b"
)


def is_negated(syntax: Syntax, link: Link) -> bool:
    """Whether the sentence denies the effect itself. A clause that is denied on one side is a decrease instead."""
    if link.negated or _DENIED_FRAME.search(_frame(syntax, link.at)):
        return True
    if link.rule.startswith(("preposition", "reason", "condition", "result", "compound")):
        return False
    first = first_conjunct(syntax, link.at)
    shares_helpers = syntax.group_start(link.at) == link.at and syntax[link.at - 1].low in ("or", "nor")
    start = syntax.group_start(first)
    subject = syntax.low[
        max((i + 1 for i in range(start) if syntax[i].tag in (",", ":") or syntax[i].dep == "mark"), default=0) : start
    ]
    harmful = any(each.direction * each.valence < 0 for each in link.effects)
    nothing = subject[:1] in (["neither"], ["none"]) or (subject[:1] == ["no"] and not harmful)
    return nothing or is_denied(syntax, first if shares_helpers else link.at)


def is_hedged(syntax: Syntax, link: Link) -> bool:
    groups = {link.at, first_conjunct(syntax, link.at)}
    near = {
        word
        for verb in groups
        for word in syntax.low[syntax.skip_adverbs(syntax.group_start(verb) - 1, -1) + 1 : verb + 1]
        if word != syntax[verb].low
    }
    cues = (signal for signal in syntax.signals if signal.start > link.at and link.rule.endswith(signal.cue.wording))
    for signal in cues:
        near.update(syntax.low[signal.start - 2 : signal.start])
    frame = set(_frame(syntax, link.at).split()) - ({"if"} if link.rule.startswith("condition") else set())
    return link.hedged or bool(near & _HEDGES or frame & _DOUBTFUL_FRAMES)


def is_left_open(syntax: Syntax, link: Link) -> bool:
    """Whether the effect is only asked about: "We test whether A causes B"."""
    return bool(_OPEN_FRAME.search(_frame(syntax, link.at)))


def delay_of(syntax: Syntax, link: Link, links: list[Link]) -> str | None:
    """A delay belongs to the link before it, or to the first if it opens the sentence."""
    text = " ".join(syntax.low)
    for found in _DELAY.finditer(text):
        index = text.count(" ", 0, found.start())
        if link.at == max((other.at for other in links if other.at < index), default=min(other.at for other in links)):
            return found.group(1) or found.group(2)
    return None


def _frame(syntax: Syntax, at: int) -> str:
    """The words that lead up to a link, back to the last break in the sentence."""
    start = max((index for index in range(min(at, len(syntax))) if syntax.low[index] in (",", ";", "but")), default=-1)
    return " ".join(syntax.low[start + 1 : at])
