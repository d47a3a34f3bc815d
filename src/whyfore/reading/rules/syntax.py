"""A parsed sentence, with the parser's usual slips mended and each verb's group of helpers marked."""

from functools import cached_property

from whyfore.reading import changes, lexicon
from whyfore.reading.inflection import inflected, listed
from whyfore.reading.parsing import Word
from whyfore.reading.rules.cues import Signal, find_signals

BE = listed("be is are was were been being am 's 're ’s ’re")
HAVE = listed("have has had having 've")
NEGATIONS = listed("not n't n’t never cannot neither nor hardly")
AUXILIARIES = BE | HAVE | listed("do does did will would shall should can could may might must ca wo")
RELATIVES = listed("which that who")
SUBORDINATORS = listed(
    "because although though while whereas if unless when whenever where whether why how what but so whose whom ; :"
)
# Words that hand their subject on to the verb after them: "is expected to", "continues to", "helps".
RAISING = inflected(
    """expect continue tend seem appear begin start project forecast predict anticipate think believe know show find
    estimate report say help fail serve threaten go set combine act manage design intend aim use need prove keep"""
) | listed("likely unlikely able unable bound enough sufficient thought known shown found said began begun potential")
_END = Word("", "", ".", "", -1)
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_BEFORE_NOUN = ("DT", "JJ", "JJR", "JJS", "PRP$", "POS", "IN", "CD")
_SELDOM_ADJECTIVES = inflected(
    "reduce limit restrict raise cause lower prevent disrupt constrain hamper hinder boost erode undermine push cut"
)


class Syntax:
    """Words by index. An index past either end gives an empty word, so that rules need no bounds checks."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.low = [word.low for word in words]
        self.signals = list(find_signals(self.low))
        self._mend_tags()
        self.verbs = [index for index in range(len(words)) if self._acts_as_verb(index)]
        self._verbs = set(self.verbs)

    def __getitem__(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else _END

    def __len__(self) -> int:
        return len(self.words)

    def is_verb(self, index: int) -> bool:
        return index in self._verbs

    def is_finite(self, index: int) -> bool:
        return index in self._verbs and self[index].tag in _FINITE

    def is_adverb(self, index: int) -> bool:
        word = self[index]
        return (
            word.tag in ("RB", "RBR")
            or word.low in ("further", "also", "likely", "all", "both")
            or (word.low.endswith("ly") and word.tag == "JJ")
        )

    def is_noun(self, index: int) -> bool:
        word = self[index]
        return word.tag.startswith("NN") or word.tag == "CD" or (word.tag == "VBG" and not self.is_verb(index))

    def skip_adverbs(self, index: int, step: int = 1) -> int:
        """The first word from `index` on that is neither an adverb nor "in turn" or "in part"."""
        while True:
            pair = [self[index].low, self[index + step].low][::step]
            if pair in (["in", "turn"], ["in", "part"]):
                index += 2 * step
                if self[index].low == "," == self[index - 3 * step].low:
                    index += step
            elif self.is_adverb(index) or (self[index].low == "," and self[index + step].low == "turn"):
                index += step
            else:
                return index

    def group_start(self, verb: int) -> int:
        """The first word of the group that `verb` ends, as in "is not expected to reduce"."""
        start = verb
        while True:
            before = self.skip_adverbs(start - 1, -1)
            word = self[before]
            if word.low == "to":
                helper = before - 1 if self[before - 1].low in RAISING else self.skip_adverbs(before - 1, -1)
                if self[helper].low == "potential":
                    helper = next((i for i in (helper - 1, helper - 2) if self[i].low in HAVE), -1)
                elif self[helper].low not in RAISING | HAVE or self[helper].tag.startswith("NN"):
                    helper = -1
                if helper < 0:
                    return start
                start = helper
            elif (word.low in AUXILIARIES and word.tag != "POS") or (
                word.low in RAISING and self._helps(before, start)
            ):
                start = before
            else:
                return start

    def group_end(self, verb: int) -> int:
        """The last verb of the group that `verb` is in."""
        start = self.group_start(verb)
        return max(
            (later for later in self.verbs if verb < later < verb + 9 and self.group_start(later) == start),
            default=verb,
        )

    def is_passive(self, verb: int) -> bool:
        before = self[self.skip_adverbs(verb - 1, -1)].low
        return self[verb].tag in ("VBN", "VBD") and (
            before in BE or before in ("get", "gets", "got", "remain", "remains")
        )

    def signal_at(self, index: int) -> Signal | None:
        return self._starts.get(index)

    def left_edge(self, index: int) -> int:
        """The first word of the phrase that the parser hangs from `index`."""
        while (first := next((i for i in range(index) if self[i].head == index), None)) is not None:
            index = first
        return index

    @cached_property
    def _starts(self) -> dict[int, Signal]:
        return {signal.start: signal for signal in self.signals}

    def _helps(self, helper: int, verb: int) -> bool:
        bare = self[helper].low.startswith("help") and self[verb].tag in ("VB", "VBP")
        return self.is_verb(helper) and (bare or (self[verb].tag == "VBG" and self[helper].low[:4] in ("cont", "keep")))

    def _mend_tags(self) -> None:
        """The parser takes many verbs for nouns, above all in short sentences: "Poverty fuels conflict"."""
        for signal in self.signals:
            word, before = self[signal.start], self[self.skip_adverbs(signal.start - 1, -1)]
            if signal.cue.kind != "verb" or word.tag.startswith("V"):
                continue
            if before.tag == "MD" or (before.low == "to" and self[signal.start - 2].low in RAISING):
                word.tag = "VB"
            elif word.low.endswith("ed") and self[signal.end].low == "by":
                word.tag = "VBN"
            elif self._is_hidden_verb(signal):
                word.tag = "VBZ" if word.low.endswith("s") else "VBD" if word.low.endswith("ed") else "VBP"
                for other in self.words[signal.end :]:
                    if other.tag in _FINITE and other.dep == "ROOT":
                        other.tag = "NN"
        for index, word in enumerate(self.words[:-1]):
            before = self.signal_at(index - 1)
            if (
                word.tag in ("VB", "VBP", "VBZ")
                and before
                and before.cue.kind == "verb"
                and word.low not in AUXILIARIES
            ):
                acts = self[index - 1].tag.startswith("V") and not before.cue.weak
                word.tag = "NN" if acts else word.tag
            elif word.tag == "VB" and any(
                s.end == index and s.end - s.start > 1 and s.cue.kind != "adjective" for s in self.signals
            ):
                word.tag = "NN"

    def _is_hidden_verb(self, signal: Signal) -> bool:
        before, after = self[self.skip_adverbs(signal.start - 1, -1)], self[signal.end]
        if not before.tag.startswith(("NN", "VBG")) or after.low in lexicon.PREPOSITIONS or not after.low[:1].isalnum():
            return False
        if after.tag == "CC" or after.low in AUXILIARIES | RELATIVES:
            return False
        breaks = [i for i, word in enumerate(self.low) if word in SUBORDINATORS or word == ","]
        first = max((i for i in breaks if i < signal.start and self.low[i] != ","), default=-1)
        last = min((i for i in breaks if i > signal.start), default=len(self))
        rivals = [i for i in range(first + 1, last) if self[i].tag in _FINITE]
        agrees = (
            self[signal.start].low.endswith(("s", "ed")) or before.tag == "NNS" or "and" in self.low[: signal.start]
        )
        trailing = all(i == last - 1 or self[i + 1].tag == "." for i in rivals) and not signal.cue.weak
        return agrees and (
            not rivals
            or (trailing and not any(self[i].low in changes.VERBS or self[i].low.endswith("ed") for i in rivals))
        )

    def _acts_as_verb(self, index: int) -> bool:
        """A participle may stand in a noun phrase instead: "due to rising prices", "Reducing ozone will help"."""
        word = self[index]
        if word.tag not in ("VBG", "VBN", "VBD"):
            return word.tag.startswith("V") or word.tag == "MD"
        at = self.skip_adverbs(index - 1, -1)
        before, after = self[at], self[index + 1]
        if word.low in ("including", "according", "following", "given", "owing") and before.low not in BE | HAVE:
            return False
        if word.low in AUXILIARIES or (before.low in AUXILIARIES and before.tag != "POS" and word.dep != "amod"):
            return True
        if word.tag == "VBG":
            return self._is_verbal_gerund(index, at)
        if not after.tag.startswith(("NN", "JJ", "VBG")):
            return before.tag not in ("DT", "PRP$") or before.low in lexicon.PRONOUNS
        if before.tag in ("CC", ","):
            return word.dep != "amod" and not self._follows_preposition_cue(index)
        opens_phrase = at < 0 or before.tag in (*_BEFORE_NOUN, "TO") or before.tag.startswith("V")
        return not opens_phrase or before.low in ("this", "that", "these") and word.dep != "amod"

    def _is_verbal_gerund(self, index: int, at: int) -> bool:
        word, before, signal = self[index], self[at], self.signal_at(index)
        takes_object = self[index + 1].tag.startswith(("NN", "JJ", "DT", "PRP", "VB", "RB", "CD"))
        if before.low == "by":
            return takes_object and not (
                self[self.skip_adverbs(at - 1, -1)].tag in ("VBN", "VBD") and self.signal_at(at - 1)
            )
        if before.low == "in" and signal and at > 0 and not any(s.end == at + 1 for s in self.signals):
            return takes_object and self[at - 1].low not in changes.NOUNS
        if at < 0 or before.tag in (*_BEFORE_NOUN, "TO") or before.low in SUBORDINATORS - {"while"}:
            return False
        if before.tag.startswith("V"):
            return before.low in RAISING or before.low in BE
        if signal and signal.cue.kind == "verb":
            sure = (
                word.low in _SELDOM_ADJECTIVES
                or signal.cue.change is None
                or self[index + 1].tag == "DT"
                or at < index - 1
            )
            return (takes_object or signal.end > index + 1) and (
                sure or (word.dep != "amod" and not self._follows_preposition_cue(index))
            )
        return word.dep in ("acl", "advcl", "xcomp", "ccomp", "ROOT") and before.tag != "CC"

    def _follows_preposition_cue(self, index: int) -> bool:
        """Whether a list that began after "due to" or "caused by" is still open."""
        for before in range(index - 1, -1, -1):
            if any(s.end == before + 1 and s.cue.kind == "preposition" and not s.cue.weak for s in self.signals):
                return self[index].tag != "VBD"
            if self[before].low == "by" and self.signal_at(before - 1):
                return self[index].tag != "VBD"
            if self[before].tag in _FINITE:
                return False
        return False
