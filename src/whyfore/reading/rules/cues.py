"""The words that signal a cause, as data, and where they stand in a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from whyfore.reading import changes
from whyfore.reading.changes import Change
from whyfore.reading.inflection import listed, verb_forms

Kind = Literal[
    "verb", "adjective", "role", "impact", "preposition", "source", "reason", "condition", "result", "degree"
]
# What a cue with everyday senses needs before it is believed. "Produces" must yield a phenomenon and not an artefact;
# "provides" something good or bad; "contains" a harm; "makes" an object with a complement; "as" a change on each side.
Need = Literal["phenomenon", "value", "harm", "complement", "change"]


@dataclass(frozen=True, slots=True)
class Cue:
    """`change` is what the cause does to the effect, beyond bringing it about.

    A cue that is not `signed` gives no direction. If it is `backward`, the cause follows it.
    """

    wording: str
    kind: Kind
    change: Change | None = None
    needs: Need | None = None
    signed: bool = True
    backward: bool = False


@dataclass(frozen=True, slots=True)
class Signal:
    """A cue in a sentence, on the words from `start` up to `end`."""

    cue: Cue
    start: int
    end: int


def _cues(
    kind: Kind, wordings: str, change: Change | None = None, needs: Need | None = None, **flags: bool
) -> list[Cue]:
    return [Cue(" ".join(wording.split()), kind, change, needs, **flags) for wording in wordings.split(",")]


CUES = [
    *_cues(
        "verb",
        """cause, lead to, result in, contribute to, trigger, induce, provoke, spark, prompt, precipitate, engender,
        bring about, bring on, give rise to, set off, translate into, culminate in, drive, fuel, stoke, spur, stimulate,
        foster, promote, encourage, facilitate, enable, force, compel, inflict, unleash, elicit, evoke, incite,
        instigate, add to, feed into, predispose to, underpin, perpetuate, ignite, necessitate, ensure, make sure,
        displace, kill, feed through to, pass through to""",
    ),
    *_cues(
        "verb", "produce, generate, create, emit, radiate, give off, release, yield, breed, spawn", needs="phenomenon"
    ),
    *_cues(
        "verb",
        """allow, help, pose, bring, provide, deliver, account for, explain, support, favor, favour, attract, save,
        protect, mean, preserve, sustain""",
        needs="value",
    ),
    *_cues("verb", "make, leave, keep, render, let, push, pull, send, lead", needs="complement"),
    *(cue for change, verbs in changes.TRANSITIVE.items() for cue in _cues("verb", ",".join(verbs.split()), change)),
    *_cues("verb", "push up, drive up, speed up, pull up, force up, bid up, step up", Change.UP),
    *_cues(
        "verb",
        """push down, drive down, bring down, pull down, force down, hold down, slow down, drag down, hold back,
        cut off, wipe out, weigh on, crowd out, interfere with, eat into, wash away, wreak havoc on""",
        Change.DOWN,
    ),
    *_cues("verb", "contain, end, control, combat, resolve, reverse", Change.DOWN, "harm"),
    *_cues("verb", "hit", Change.WORSE, "value"),
    *_cues("verb", "protect against, guard against, ward off, stave off", Change.PREVENTED),
    *_cues("verb", "affect, influence, impact, alter, determine, shape, modulate, distort", signed=False),
    *_cues(
        "verb",
        """result from, stem from, arise from, arise out of, ensue from, benefit from, attribute to, ascribe to,
        blame on, trace to, die of, die from""",
        backward=True,
    ),
    *_cues(
        "verb",
        """come from, originate from, derive from, spring from, emanate from, radiate from, generate from, produce from,
        emit from""",
        needs="phenomenon",
        backward=True,
    ),
    *_cues("verb", "depend on, hinge on", needs="value", backward=True, signed=False),
    *_cues(
        "adjective",
        """responsible for, blamed for, to blame for, conducive to, favorable for, favourable for, favorable to,
        favourable to, beneficial for, beneficial to, critical to, critical for, crucial to, crucial for, essential to,
        essential for, vital to, vital for, necessary for, necessary to, key to, effective in, effective at,
        successful in, successful at, instrumental in""",
    ),
    *_cues("adjective", "good for", Change.BETTER),
    *_cues("adjective", "effective against", Change.DOWN),
    *_cues(
        "adjective",
        "detrimental to, harmful to, harmful for, bad for, unfavorable for, unfavourable for, toxic to",
        Change.WORSE,
    ),
    *_cues(
        "role",
        """cause of, driver of, driver for, driver behind, contributor to, factor in, factor for, factor behind,
        reason for, reason behind, trigger for, trigger of, catalyst for, engine of, force behind, precursor to""",
    ),
    *_cues("role", "source of", needs="phenomenon"),
    *_cues("role", "determinant of", signed=False),
    *_cues(
        "role", "barrier to, obstacle to, impediment to, threat to, constraint on, constraint to, drag on", Change.DOWN
    ),
    *_cues("role", "result of, consequence of, effect of, outcome of, impact of, by-product of", backward=True),
    *_cues("impact", "effect on, impact on, influence on, effect upon, role in, implication for", signed=False),
    *_cues("impact", "pressure on, strain on, toll on", Change.AGGRAVATED),
    *_cues(
        "preposition",
        """due to, because of, as a result of, as result of, as a consequence of, owing to, thanks to, due thanks to,
        on account of, attributable to, in the wake of, on the back of, as a direct result of, in view of, given""",
    ),
    *_cues("preposition", "following, after, amid, in response to, reflecting", needs="change"),
    *_cues("preposition", "without, in the absence of", Change.PREVENTED, "change"),
    *_cues("preposition", "for lack of, for want of", Change.DOWN),
    *_cues("source", "from"),
    *_cues("reason", "because, given that, due to the fact that"),
    *_cues("reason", "as, since", needs="change"),
    *_cues("condition", "if, provided that, as long as"),
    *_cues("condition", "when, whenever, once", needs="change"),
    *_cues("condition", "unless", Change.PREVENTED),
    *_cues(
        "result",
        """therefore, thus, hence, consequently, as a result, as a consequence, for this reason, for that reason,
        so that, so, that is why, this is why, which is why, with the result that""",
    ),
    *_cues("degree", "too", Change.PREVENTED),
]
# The second halves of compounds such as "drought-induced".
SUFFIXES = listed("induced driven caused triggered fuelled fueled")
# Verbs whose effect is an event that has a name of its own: to displace people is to cause their displacement.
EVENTS = {
    form: event
    for verb, event in {
        "die": "deaths",
        "kill": "deaths",
        "displace": "displacement",
        "migrate": "migration",
        "flee": "displacement",
    }.items()
    for form in verb_forms(verb)
}

_ASIDES = listed("in part large also more most only not both at least much somewhat")
_MOST_ASIDES = 3


def _first_forms(cue: Cue) -> set[str]:
    first = cue.wording.split()[0]
    if cue.kind == "verb":
        return verb_forms(first)
    return {first, f"{first}s"} if cue.kind in ("role", "impact") else {first}


def _index() -> dict[str, list[tuple[list[str], Cue]]]:
    index = defaultdict(list)
    for cue in sorted(CUES, key=lambda cue: -cue.wording.count(" ")):
        for form in _first_forms(cue):
            index[form].append((cue.wording.split()[1:], cue))
    return dict(index)


FIRST_WORDS = _index()


def find_signals(low: Sequence[str]) -> Iterator[Signal]:
    """The cues among lower-case words, from left to right. The longest wins, and adverbs may interrupt it."""
    free = 0
    for start, word in enumerate(low):
        if start >= free and word in FIRST_WORDS:
            for rest, cue in FIRST_WORDS[word]:
                if end := _end(low, start + 1, rest):
                    yield Signal(cue, start, end)
                    free = end
                    break


def _end(low: Sequence[str], index: int, rest: list[str]) -> int:
    for wanted in rest:
        limit = min(index + _MOST_ASIDES * (wanted in ("to", "in", "from", "on", "for")), len(low))
        while index < limit and low[index] != wanted and (low[index] in _ASIDES or low[index].endswith("ly")):
            index += 1
        if index >= len(low) or low[index] != wanted:
            return 0
        index += 1
    return index
