"""The links found so far in a sentence, and what its pronouns and participles refer to."""

from dataclasses import dataclass, field, replace

from whyfore.reading import lexicon
from whyfore.reading.factors import Factor, is_setting
from whyfore.reading.inflection import listed
from whyfore.reading.rules.clauses import clause_factors
from whyfore.reading.rules.phrases import chunk_start, factors_after
from whyfore.reading.rules.subjects import first_conjunct, is_relative, subject_of, verb_after, verb_before
from whyfore.reading.rules.syntax import RELATIVES, Syntax

# Things that exist for a purpose, so that "a programme to reduce poverty" states an intended effect.
_INSTRUMENTS = listed(
    """action measure program programme legislation law rule regulation policy strategy plan approach intervention
    technology subsidy tax campaign project initiative scheme treatment drug vaccine therapy reform investment aid
    assistance standard incentive"""
)


@dataclass(frozen=True, slots=True)
class Link:
    """Each of `causes` acts on each of `effects`. `at` is the word whose verb group may deny or doubt it."""

    causes: list[Factor]
    effects: list[Factor]
    rule: str
    at: int
    signed: bool = True
    negated: bool = False
    hedged: bool = False


@dataclass
class Context:
    """One sentence, read from left to right. `topic` is what "this" means at its start."""

    syntax: Syntax
    topic: list[Factor]
    links: list[Link] = field(default_factory=list)
    effects_of: dict[int, list[Factor]] = field(default_factory=dict)

    def outcome(self, verb: int | None) -> list[Factor]:
        """What a clause leaves changed, which is what "which" or ", leading to" then refers to."""
        if verb is None:
            return []
        return self.effects_of.get(verb) or clause_factors(self.syntax, verb, self.subjects(verb))

    def outcomes_from(self, verb: int | None) -> list[Factor]:
        """The outcome of a clause and of the next, if "and" joins them: "Due to A, B fell and C rose"."""
        syntax = self.syntax
        following = None if verb is None else verb_after(syntax, verb + 1)
        if (
            verb is None
            or following is None
            or "and" not in syntax.low[verb:following]
            or "," in syntax.low[verb:following]
        ):
            return self.outcome(verb)
        joined = [] if is_relative(syntax, following) else self.outcome(following)
        return [*self.outcome(verb), *(each for each in joined if (each.moves or each.valence < 0) and not each.clause)]

    def subjects(self, verb: int) -> list[Factor]:
        """The subjects of a verb, with "this" replaced by what it stands for."""
        syntax = self.syntax
        subjects = subject_of(syntax, verb)
        before = syntax.before(syntax.group_start(first_conjunct(syntax, verb)))
        if not subjects and syntax[before].low in ("this", "that"):
            earlier = verb_before(syntax, before)
            return self.topic if earlier is None else self.outcome(earlier)
        if syntax.low[:2] == ["this", ","] and verb_before(syntax, before) is None:
            return [*self.topic, *subjects]
        return subjects

    def agents(self, verb: int) -> tuple[list[Factor], str]:
        """The causes of an active verb, and the name of the construction."""
        syntax = self.syntax
        start = syntax.group_start(first_conjunct(syntax, verb))
        before = syntax.before(start)
        word, main = syntax[before].low, verb_before(syntax, before)
        if syntax[start].tag == "VBG" and word == "by":
            return self._agents_of_means(start, main), "means"
        detached = not syntax.is_noun(before) or before < start - 1 or syntax[start].dep == "advcl"
        if syntax[start].tag == "VBG" and detached:
            return self._event(main, shares_subject=word == "while"), "participle"
        if word == "to":
            nouns = subject_of(syntax, verb) if syntax.is_noun(before - 1) else []
            if nouns and not any(each.head in _INSTRUMENTS for each in nouns):  # "calls for a law to cut smog"
                nouns = factors_after(syntax, chunk_start(syntax, before), before)
            return [each for each in nouns if each.head in _INSTRUMENTS], "purpose"
        subjects = self.subjects(verb)
        if word in ("it", "they") and main is not None and syntax[syntax.before(before)].low in ("but", "and", ";"):
            subjects = self.subjects(main)
        if word == "which" and syntax[before - 1].low == "," and main is not None:
            return self._antecedents(subjects, main, before - 2), "relative"
        return subjects, "relative" if word in RELATIVES and syntax.is_noun(before - 1) else "active"

    def _agents_of_means(self, start: int, main: int | None) -> list[Factor]:
        if main is not None:
            return [] if self.syntax.is_passive(main) else self.agents(main)[0]
        later = verb_after(self.syntax, start)
        return [] if later is None else self.subjects(later)

    def _event(self, verb: int | None, shares_subject: bool = False) -> list[Factor]:
        """A clause as a cause. If it reports no change, its subject is the likelier cause."""
        outcome = self.outcome(verb)
        signal = self.syntax.signal_at(verb or 0)
        vague = (signal and not signal.cue.signed) or any(
            each.clause or each.head in lexicon.PEOPLE for each in outcome
        )
        if verb is not None and (shares_subject or vague):
            subjects = self.subjects(verb)
            return subjects if subjects and not any(each.is_actor for each in subjects) else outcome
        return outcome

    def _antecedents(self, nouns: list[Factor], main: int, last: int) -> list[Factor]:
        """A "which" after a comma means the noun before it, or else the whole clause."""
        named = self.syntax[last].tag == "NNP" and bool(nouns) and nouns[-1].head not in _INSTRUMENTS
        no_noun = not nouns or not self.syntax.is_noun(last) or is_setting(nouns[-1].words) or named
        eventful = main in self.effects_of or any(each.moves for each in self.outcome(main))
        return self._event(main) if no_noun or eventful else nouns


def is_phenomenon(factor: Factor) -> bool:
    """Whether a thing is a state, process or emanation, as against an object that someone makes."""
    return factor.moves or factor.valence < 0 or lexicon.is_phenomenon(factor.head)


def with_size(factors: list[Factor], size: str | None, amount: str | None = None) -> list[Factor]:
    return [replace(each, adjective=size or each.adjective, amount=each.amount or amount) for each in factors]
