"""A parsed sentence, with its cues, its verbs and each verb's group of helpers."""

from whyfore.reading import lexicon
from whyfore.reading.inflection import inflected, listed
from whyfore.reading.parsing import Word
from whyfore.reading.rules.cues import Signal, find_signals

BE = listed("be is are was were been being am 's 're 'm")
HAVE = listed("have has had having 've")
MODALS = listed("will would shall should can could may might must ca wo 'll")
AUXILIARIES = BE | HAVE | MODALS | listed("do does did")
NEGATIONS = listed("not n't never cannot neither nor hardly")
RELATIVES = listed("which that who")
SUBORDINATORS = listed(
    "because although though while whereas if unless when whenever where whether why how what but so whose whom ; :"
)
# Words that hand their subject on to the verb after them: "is expected to", "continues to", "helps".
RAISING = inflected(
    """expect continue tend seem appear begin start project forecast predict anticipate think believe know show find
    estimate report say help fail serve threaten go set combine act manage design intend aim use need prove keep
    seek work react interact"""
) | listed("likely unlikely able unable bound enough sufficient thought known shown found said began begun potential")
FINITE = ("VBZ", "VBP", "VBD", "MD")
_END = Word("", "", ".", "", -1)
_ADVERBS = listed("further also likely all both together")


class Syntax:
    """Words by index. An index past either end gives an empty word, so that rules need no bounds checks."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.low = [word.low for word in words]
        self.signals = list(find_signals(self.low))
        self.verbs: list[int] = []
        self._by_start = {signal.start: signal for signal in self.signals}
        self._by_end = {signal.end: signal for signal in self.signals}
        self._group_starts: dict[int, int] = {}

    def __getitem__(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else _END

    def __len__(self) -> int:
        return len(self.words)

    def signal_at(self, index: int) -> Signal | None:
        return self._by_start.get(index)

    def signal_before(self, index: int) -> Signal | None:
        return self._by_end.get(index)

    def is_verb(self, index: int) -> bool:
        return index in self.verbs

    def is_finite(self, index: int) -> bool:
        return self[index].tag in FINITE and index in self.verbs

    def is_adverb(self, index: int) -> bool:
        word = self[index]
        return word.tag in ("RB", "RBR") or word.low in _ADVERBS

    def is_noun(self, index: int) -> bool:
        tag = self[index].tag
        return tag.startswith("NN") or tag == "CD" or (tag == "VBG" and not self.is_verb(index))

    def is_preposition(self, index: int) -> bool:
        return self[index].low in lexicon.PREPOSITIONS

    def before(self, index: int) -> int:
        """The word before `index`, past any adverbs."""
        return self._past_adverbs(index - 1, -1)

    def onward(self, index: int) -> int:
        """The first word from `index` on that is not an adverb."""
        return self._past_adverbs(index, 1)

    def group_start(self, verb: int) -> int:
        """The first word of the group that `verb` ends, as in "is not expected to reduce"."""
        if verb not in self._group_starts:
            helper = self._helper_of(verb)
            self._group_starts[verb] = verb if helper is None else self.group_start(helper)
        return self._group_starts[verb]

    def group_end(self, verb: int) -> int:
        """The last verb of the group that `verb` is in."""
        start = self.group_start(verb)
        return max((later for later in self.verbs if later > verb and self.group_start(later) == start), default=verb)

    def lead_in(self, verb: int) -> list[str]:
        """The helpers and adverbs that come before `verb`."""
        return self.low[self.before(self.group_start(verb)) + 1 : verb]

    def is_passive(self, verb: int) -> bool:
        helper = self[self.before(verb)].low
        return self[verb].tag in ("VBN", "VBD") and (helper in BE or helper in ("get", "got", "remain", "remains"))

    def left_edge(self, index: int) -> int:
        """The first word of the phrase that the parser hangs from `index`."""
        while (first := next((i for i in range(index) if self.words[i].head == index), None)) is not None:
            index = first
        return index

    def _past_adverbs(self, index: int, step: int) -> int:
        while True:
            if self.is_adverb(index):
                index += step
            elif self._is_aside(index, step):
                index += 2 * step
            elif self[index].low == "," == self[index + 3 * step].low and self._is_aside(index + step, step):
                index += 4 * step
            else:
                return index

    def _is_aside(self, index: int, step: int) -> bool:
        first, second = (index, index + 1) if step > 0 else (index - 1, index)
        return self[second].low in ("turn", "part") and self[first].low == "in"

    def _helper_of(self, verb: int) -> int | None:
        before = self.before(verb)
        word = self[before]
        if word.low == "to":
            helper = before - 1 if self[before - 1].low in RAISING else self.before(before)
            if self[helper].low == "potential":
                return next((index for index in (helper - 1, helper - 2) if self[index].low in HAVE), None)
            raises = self[helper].low in RAISING or self[helper].low in HAVE
            return helper if raises and not self[helper].tag.startswith("NN") else None
        if word.low in AUXILIARIES:
            return before if word.tag != "POS" else None
        bare = word.low.startswith("help") and self[verb].tag in ("VB", "VBP")
        ongoing = word.low.startswith(("continu", "keep")) and self[verb].tag == "VBG"
        return before if (bare or ongoing) and self.is_verb(before) else None
