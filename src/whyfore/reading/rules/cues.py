"""The words that signal a cause, as data, and where they stand in a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from whyfore.reading import changes
from whyfore.reading.changes import Change
from whyfore.reading.inflection import listed, verb_forms

Kind = Literal["verb", "adjective", "role", "impact", "preposition", "source", "reason", "condition", "result"]


@dataclass(frozen=True, slots=True)
class Cue:
    """`change` is what the cause does to the effect, beyond bringing it about. A cue that is not `signed` gives no
    direction. If `backward`, the cause follows the cue. A `weak` cue has everyday senses too, so its sides are vetted.
    """

    wording: str
    kind: Kind
    change: Change | None = None
    signed: bool = True
    backward: bool = False
    weak: bool = False


@dataclass(frozen=True, slots=True)
class Signal:
    """A cue in a sentence, on the words from `start` up to `end`."""

    cue: Cue
    start: int
    end: int


def _cues(kind: Kind, wordings: str, change: Change | None = None, **flags: bool) -> list[Cue]:
    return [Cue(" ".join(wording.split()), kind, change, **flags) for wording in wordings.split(",")]


CUES = [
    *_cues(
        "verb",
        """cause, lead to, result in, contribute to, trigger, induce, provoke, spark, prompt, precipitate, engender,
        bring about, bring on, give rise to, set off, translate into, culminate in, drive, fuel, stoke, spur, stimulate,
        foster, promote, encourage, facilitate, enable, force, compel, inflict, unleash, elicit, evoke, breed, spawn,
        incite, instigate, add to, feed into, predispose to, underpin, perpetuate, wreak, ignite, necessitate""",
    ),
    *_cues(
        "verb",
        """produce, generate, create, ensure, make sure, allow, help, emit, radiate, pose, bring, provide, deliver, yield,
        account for, explain, support, favor, favour, attract, make, leave, keep, render, save, protect, displace, mean""",
        weak=True,
    ),
    *(cue for change, verbs in changes.TRANSITIVE.items() for cue in _cues("verb", ",".join(verbs.split()), change)),
    *_cues("verb", "push up, drive up, speed up, pull up, force up, bid up, step up", Change.UP),
    *_cues(
        "verb",
        """push down, drive down, bring down, pull down, force down, hold down, slow down, drag down, hold back, cut off,
        wipe out, weigh on, crowd out, interfere with, eat into, wash away""",
        Change.DOWN,
    ),
    *_cues("verb", "protect against, guard against, ward off, stave off", Change.PREVENTED),
    *_cues("verb", "affect, influence, impact, alter, determine, shape, modulate", signed=False),
    *_cues(
        "verb",
        """result from, stem from, arise from, arise out of, spring from, benefit from, attribute to, ascribe to, blame on,
        trace to, die of, die from""",
        backward=True,
    ),
    *_cues("verb", "come from, originate from, derive from", backward=True, weak=True),
    *_cues("verb", "depend on, hinge on", backward=True, signed=False, weak=True),
    *_cues(
        "adjective",
        """responsible for, blamed for, to blame for, conducive to, favorable for, favourable for, favorable to,
        favourable to, beneficial for, beneficial to, critical to, critical for, crucial to, crucial for, essential to,
        essential for, vital to, vital for, necessary for, key to""",
    ),
    *_cues("adjective", "good for", Change.BETTER),
    *_cues(
        "adjective",
        "detrimental to, harmful to, harmful for, bad for, unfavorable for, unfavourable for, toxic to",
        Change.WORSE,
    ),
    *_cues(
        "role",
        """cause of, cause for, driver of, driver for, driver behind, contributor to, factor in, factor for, factor behind,
        reason for, reason behind, trigger for, trigger of, catalyst for, engine of, force behind, precursor to""",
    ),
    *_cues("role", "source of", weak=True),
    *_cues("role", "determinant of", signed=False),
    *_cues(
        "role", "barrier to, obstacle to, impediment to, threat to, constraint on, constraint to, drag on", Change.DOWN
    ),
    *_cues("role", "result of, consequence of, effect of, outcome of, impact of, by-product of", backward=True),
    *_cues("impact", "effect on, impact on, influence on, effect upon, role in, implication for", signed=False),
    *_cues("impact", "pressure on, strain on, toll on", Change.DOWN),
    *_cues(
        "preposition",
        """due to, because of, as a result of, as result of, as a consequence of, owing to, thanks to, on account of,
        attributable to, in response to, in the wake of, on the back of, as a direct result of, in view of, given""",
    ),
    *_cues("preposition", "following, after, amid", weak=True),
    *_cues("preposition", "without, in the absence of, for lack of, for want of", Change.DOWN, weak=True),
    *_cues("source", "from"),
    *_cues("reason", "because, given that, due to the fact that"),
    *_cues("reason", "as, since", weak=True),
    *_cues("condition", "if, provided that, as long as"),
    *_cues("condition", "when, whenever, once", weak=True),
    *_cues("condition", "unless", Change.DOWN),
    *_cues(
        "result",
        """therefore, thus, hence, consequently, as a result, as a consequence, for this reason, so that, so,
        that is why, this is why, which is why, with the result that""",
    ),
]
# The second halves of compounds such as "drought-induced".
SUFFIXES = listed("induced driven caused triggered fuelled fueled")

_ASIDES = listed("in part large also more most only not both at least much somewhat")
_MOST_ASIDES = 3


def _first_forms(cue: Cue) -> set[str]:
    first = cue.wording.split()[0]
    return (
        verb_forms(first) if cue.kind == "verb" else {first, f"{first}s"} if cue.kind in ("role", "impact") else {first}
    )


def _index() -> dict[str, list[tuple[list[str], Cue]]]:
    index = defaultdict(list)
    for cue in sorted(CUES, key=lambda cue: -cue.wording.count(" ")):
        for form in _first_forms(cue):
            index[form].append((cue.wording.split()[1:], cue))
    return dict(index)


FIRST_WORDS = _index()


def find_signals(low: Sequence[str]) -> Iterator[Signal]:
    """The cues among lower-case words, from left to right. The longest wins, and adverbs may interrupt it."""
    start = 0
    while start < len(low):
        ends = ((cue, _end(low, start + 1, rest)) for rest, cue in FIRST_WORDS.get(low[start], ()))
        if found := next((Signal(cue, start, end) for cue, end in ends if end), None):
            yield found
        start = found.end if found else start + 1


def _end(low: Sequence[str], index: int, rest: list[str]) -> int:
    for wanted in rest:
        limit = index + _MOST_ASIDES * (wanted in ("to", "in", "from", "on", "for"))
        while (
            index < min(limit, len(low))
            and low[index] != wanted
            and (low[index] in _ASIDES or low[index].endswith("ly"))
        ):
            index += 1
        if index >= len(low) or low[index] != wanted:
            return 0
        index += 1
    return index
