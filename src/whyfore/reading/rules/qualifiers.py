"""Doubt, denial and delay."""

import re

from whyfore.reading.inflection import inflected, listed
from whyfore.reading.rules.clauses import is_denied
from whyfore.reading.rules.links import Link
from whyfore.reading.rules.subjects import first_conjunct
from whyfore.reading.rules.syntax import Syntax

_HEDGES = inflected("expect anticipate project forecast predict appear seem believe suspect threaten") | listed(
    """may might could would can likely unlikely possibly probably perhaps potentially potential presumably apparently
    reportedly allegedly thought possible probable"""
)
_DOUBTFUL_FRAME = re.compile(
    r"\b(suggest|suspect|speculat|hypothesi[sz]|fear|believ)\w* (that\b)?|\b(possible|likely|expected) that\b"
    r"|\b(perhaps|maybe|possibly)\b"
)
_DENIED_FRAME = re.compile(
    r"\b(no|little|not any|n't any|without) (\w+ )?(evidence|proof|sign|indication)s? (\w+ ){0,3}that\b"
    r"|\b(not true|untrue|false|a myth|unlikely|not the case) that\b"
    r"|\b(not|n't) (\w+ )?(show|find|mean|suggest) that\b"
)
_OPEN_FRAME = re.compile(r"\bwhether\b|\b(ask|wonder|unclear|test|examin|investigat|assess|see)\w* (if|how)\b")
_COUNT = r"(?:\d+(?:\.\d+)?|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|eighteen|a few|several)"
_PERIOD = rf"(?:{_COUNT}(?: ?(?:to|or|-|–) ?{_COUNT})?[ -])(?:hour|day|week|month|quarter|season|year|decade)s?"
_DELAY = re.compile(
    rf"\b(?:within|after|(?:lag|delay) of) (?:about |around |roughly |just |only )?({_PERIOD})\b(?! of)"
    rf"|\b({_PERIOD}) (?:later|lag|delay|afterwards?)\b"
)
# In these, a denied clause is one side of the link: "harvests did not recover because of the drought".
_CLAUSAL = ("preposition", "reason", "condition", "result", "compound", "degree")


def is_negated(syntax: Syntax, link: Link) -> bool:
    """Whether the sentence denies the effect itself, as against saying that one side is absent."""
    if link.negated or _DENIED_FRAME.search(_frame(syntax, link.at)):
        return True
    if link.rule.startswith(_CLAUSAL):
        return False
    first = first_conjunct(syntax, link.at)
    opening = _frame(syntax, syntax.group_start(first)).rpartition("that ")[2].partition(" ")[0]
    if opening in ("neither", "none") or (opening == "no" and not any(each.moves for each in link.causes)):
        return True
    return is_denied(syntax, first if syntax[link.at - 1].low in ("or", "nor") else link.at)


def is_hedged(syntax: Syntax, link: Link) -> bool:
    near = {*syntax.lead_in(link.at), *syntax.lead_in(first_conjunct(syntax, link.at))}
    for signal in syntax.signals:
        if signal.start > link.at and link.rule.endswith(signal.cue.wording):
            near.update(syntax.low[max(signal.start - 2, 0) : signal.start])  # "probably due to"
    frame = _frame(syntax, link.at)
    supposed = "if" in frame.split() and not link.rule.startswith("condition")
    return link.hedged or supposed or bool(near & _HEDGES or _DOUBTFUL_FRAME.search(frame))


def is_left_open(syntax: Syntax, link: Link) -> bool:
    """Whether the effect is only asked about: "We test whether A causes B"."""
    return bool(_OPEN_FRAME.search(_frame(syntax, link.at)))


def delays_of(syntax: Syntax, links: list[Link]) -> dict[int, str]:
    """Each delay, by the `at` of its link: the one before it, or the first if the delay opens the sentence."""
    text, places = " ".join(syntax.low), [link.at for link in links]
    delays = {}
    for found in _DELAY.finditer(text) if links else ():
        index = text.count(" ", 0, found.start())
        delays[max((at for at in places if at < index), default=min(places))] = found.group(1) or found.group(2)
    return delays


def _frame(syntax: Syntax, at: int) -> str:
    """The words that lead up to a link, back to the last break in the sentence."""
    words = syntax.low[:at]
    start = max((index for index, word in enumerate(words) if word in (",", ";", "but")), default=-1)
    return " ".join(words[start + 1 :])
