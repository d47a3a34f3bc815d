"""Words of change and of size, and how changes compose into one direction."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from whyfore.reading.inflection import inflected, listed


class Change(Enum):
    """More and less say how much there is. Better and worse say so only once the thing is known as good or bad."""

    UP = auto()
    DOWN = auto()
    BETTER = auto()
    WORSE = auto()
    EASED = auto()  # better, and said of bad things
    AGGRAVATED = auto()  # worse, and said of bad things
    PREVENTED = auto()


def direction(changes: Sequence[Change], valence: int) -> int:
    """+1 or -1: which way a thing moves under `changes`, innermost first. `valence` is +1 good, -1 bad, 0 unknown."""
    way = 1
    for change in changes:
        match change:
            case Change.DOWN | Change.PREVENTED:
                way = -way
            case Change.BETTER:
                way = valence or 1
            case Change.WORSE:
                way = -(valence or 1)
            case Change.EASED:
                way = valence or -way
            case Change.AGGRAVATED:
                way = -valence or way
    return way


# Verbs that take the changed thing as their object. Each is also a causal cue.
TRANSITIVE = {
    Change.UP: """accelerate amplify augment bolster boost double elevate enlarge escalate expand extend heighten hasten
        increase inflate intensify lengthen lift magnify maximize multiply prolong quadruple raise reinforce replenish
        strengthen triple widen deepen""",
    Change.DOWN: """constrain counteract cripple curb curtail cut damage dampen decimate decrease degrade delay
        deplete depress destabilize destroy deter devastate diminish discourage disrupt eliminate endanger eradicate
        erode erase halt halve hamper harm hinder hurt impair impede inhibit interrupt jeopardize lessen limit lower
        minimize obstruct offset reduce restrain restrict ruin shorten shrink slash slow squeeze stifle strain stunt
        suppress threaten undermine weaken compromise disturb cool dent""",
    Change.BETTER: "benefit enhance improve restore revive",
    Change.EASED: "alleviate ameliorate ease mitigate relieve cure",
    Change.AGGRAVATED: "aggravate compound exacerbate worsen",
    Change.PREVENTED: "avert avoid block prevent preclude stop",
}
_INTRANSITIVE = {
    Change.UP: "appreciate climb grow jump rise skyrocket soar spike surge swell rebound",
    Change.DOWN: """cease collapse contract decline depreciate dip disappear drop dwindle fail fall plummet plunge
        recede shrink sink stagnate stall melt slump subside tumble wane lose exhaust suspend close""",
    Change.BETTER: "recover thrive flourish",
    Change.WORSE: "deteriorate suffer",
}
VERBS = {
    form: change
    for table in (TRANSITIVE, _INTRANSITIVE)
    for change, verbs in table.items()
    for form in inflected(verbs)
}
INTRANSITIVE = inflected("rise fall decline drop spike surge jump dip slump collapse")
# Verbs whose -ing form takes an object ("cutting taxes"), where "rising" and "worsening" may only describe one.
SELDOM_ADJECTIVES = inflected(
    "reduce limit restrict raise cause lower prevent disrupt constrain hamper hinder boost erode undermine push cut"
)
PARTICLES = {"up": Change.UP, "higher": Change.UP, "down": Change.DOWN, "lower": Change.DOWN}

_NOUNS = {
    Change.UP: """increase rise peak surge spike hike jump uptick upsurge upturn escalation intensification expansion
        gain boost acceleration doubling resurgence abundance excess buildup build-up accumulation strengthening
        appreciation""",
    Change.DOWN: """decrease decline drop fall reduction cut cutback loss lack absence shortage scarcity deficit
        shortfall deficiency dearth depletion collapse failure disruption destruction slowdown downturn contraction dip
        slump restriction constraint limitation suspension withdrawal removal elimination depreciation devaluation
        weakening interruption closure damage degradation insufficiency unavailability""",
    Change.BETTER: "improvement recovery enhancement",
    Change.WORSE: "deterioration",
    Change.EASED: "alleviation mitigation easing",
    Change.AGGRAVATED: "worsening aggravation exacerbation",
    Change.PREVENTED: "prevention",
}
NOUNS = {noun: change for change, nouns in _NOUNS.items() for noun in nouns.split()}

_STATES = {
    Change.UP: """high higher highest more greater larger bigger heavy heavier stronger faster longer above-average
        above-normal abundant ample excess excessive additional extra plentiful exorbitant elevated sufficient adequate
        enough robust buoyant warmer hotter wetter record-high""",
    Change.DOWN: """low lower lowest less fewer little few smaller weak weaker slower shorter below-average below-normal
        insufficient inadequate scarce scant minimal deficient unavailable absent meagre meager colder cooler sparse
        subdued sluggish record-low""",
    Change.BETTER: "good better favorable favourable",
    Change.WORSE: "poor poorer bad worse unfavorable unfavourable drier erratic unreliable patchy",
}
STATES = {adjective: change for change, adjectives in _STATES.items() for adjective in adjectives.split()}
# These move a thing's price, not the thing.
PRICED = dict.fromkeys(["expensive", "costly", "costlier", "dearer", "unaffordable"], Change.UP)
PRICED |= dict.fromkeys(["cheap", "cheaper", "affordable"], Change.DOWN)
STATES |= PRICED
# What a level is compared with, as in "below average" and "drier than usual".
BASELINES = listed("average normal usual expected typical before")

SIZES = listed(
    """acute alarming big considerable deep dramatic drastic enormous exceptional extensive extraordinary extreme great
    heavy huge immense intense large large-scale major marginal marked massive mild minor moderate modest negligible
    notable noticeable partial profound radical rapid record remarkable serious severe sharp significant sizable
    sizeable slight small steep strong substantial tiny tremendous unprecedented vast widespread aggressive"""
)
_IRREGULAR_ADVERBS = {"somewhat": "slight", "much": "large", "far": "large", "partly": "partial"}
SIZE_ADVERBS = _IRREGULAR_ADVERBS | {
    size + "ally"
    if size.endswith("ic")
    else size.removesuffix("e") + "y"
    if size.endswith("ble")
    else size + "ly": size
    for size in SIZES - {"large", "heavy"}
}
SIZE_ADVERBS["heavily"] = "heavy"

_TONES = {
    Change.UP: "upward upwards",
    Change.DOWN: "downward downwards",
    Change.BETTER: "positive positively beneficial favorable favourable favorably favourably",
    Change.WORSE: """negative negatively adverse adversely detrimental harmful damaging devastating disastrous badly
        severely deleterious""",
}
_TONE_WORDS = {word: change for change, words in _TONES.items() for word in words.split()}


def tone_of(words: Iterable[str]) -> Change | None:
    """The direction that "adversely" gives to "affects", or "positive" to "effect"."""
    return next((_TONE_WORDS[word] for word in words if word in _TONE_WORDS), None)
