"""Decide from its words alone whether a sentence could state a cause. Most cannot, and need no parse."""

import re
from collections.abc import Iterator

from whyfore.reading import changes, lexicon
from whyfore.reading.factors import split_words
from whyfore.reading.inflection import listed, singular
from whyfore.reading.rules.cues import SUFFIXES, Signal, find_signals
from whyfore.reading.rules.noun_rules import is_suffered

_ASIDE = re.compile(r" ?(?:\(([^()]*)\)|\[[^\[\]]*\]|(?:--|—| [–-] )([^—–.;]{1,120}?)(?:--|—| [–-] ))")
_AFTER_HEADING = re.compile(r": (?=[A-Z])")
_CLUTTER = re.compile(r"[\"“”*]|https?://\S*[^\s.,;)]|\bPage \d+ of \d+")
_QUESTION = re.compile(r"\?\W*$")
_OTHER_CUES = re.compile(
    rf"-(?:{'|'.join(sorted(SUFFIXES))})\b|\bthe (?:more|less|\w+er)\b.*\bthe (?:more|less|\w+er)\b"
    r"|\bso \w+ that\b"
)
_LOOKS_BACK = re.compile(
    r"(?:\w+, )?(?:this|that|because of this|due to this)(?:,| (?:in turn|\w+ly|\w+ed|led|has|had|is|was|will|would"
    r"|can|could|may|might|also|then|\w+s)\b)|.{0,40}\b(?:as a result(?! of)|as a consequence(?! of)|consequently"
    r"|therefore|thus|hence|for this reason|is why)\b"
)
_BEFORE_NOUNS = listed("a an the of in its their")
_CHANGES = {*changes.VERBS, *changes.NOUNS, *changes.STATES, *lexicon.BAD, "above", "below", "up", "down"}
_FEWEST_ASIDE_WORDS = 4


def pieces_of(sentence: str) -> Iterator[str]:
    """The sentence without its asides and run-in heading, which mislead the parser, and then each of those."""
    sentence = _CLUTTER.sub("", sentence).replace("’", "'")
    if sentence.isupper() or sentence.istitle():
        sentence = sentence.capitalize()
    main = " ".join(_ASIDE.sub(lambda aside: "" if aside.group()[-1] in ")]" else " ", sentence).split())
    yield from reversed(_AFTER_HEADING.split(main))
    for aside in _ASIDE.finditer(sentence):
        words = aside.group(1) or aside.group(2) or ""
        if words.count(" ") + 1 >= _FEWEST_ASIDE_WORDS and may_state_cause(words):
            yield words.strip()


def may_state_cause(piece: str) -> bool:
    if _QUESTION.search(piece):
        return False
    lowered = piece.lower()
    low = split_words(lowered)
    if any(_is_promising(signal, low) for signal in find_signals(low)) or _OTHER_CUES.search(lowered):
        return True
    return any(
        word == "with" and not changes.VERBS.keys().isdisjoint(low[max(at - 2, 0) : at]) for at, word in enumerate(low)
    )


def looks_back(piece: str) -> bool:
    """Whether the cause may be in the sentence before: "This led to", "As a result,"."""
    return bool(_LOOKS_BACK.match(piece.lower()))


def _is_promising(signal: Signal, low: list[str]) -> bool:
    cue, before = signal.cue, low[signal.start - 1] if signal.start else ""
    after = low[signal.end] if signal.end < len(low) else ""
    if cue.kind == "verb":
        if low[signal.start].endswith("ing"):
            return bool(after) and before not in ("a", "an", "the")
        return before not in _BEFORE_NOUNS and after not in ("", "of") and (after != "in" or "by" in low)
    if cue.kind == "source":
        return is_suffered(before)
    if cue.kind == "degree":
        return low[signal.end + 1 : signal.end + 2] == ["to"]
    if cue.needs == "change":
        return _has_change(low[signal.end :]) + _has_change(low[: signal.start] or low) > (cue.change is None)
    return True


def _has_change(low: list[str]) -> bool:
    return any(word in _CHANGES or singular(word) in _CHANGES or "-than-" in word for word in low)
