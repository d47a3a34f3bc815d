"""One rule for each kind of cue: where its causes and its effects are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from whyfore.reading import changes, lexicon
from whyfore.reading.changes import Change
from whyfore.reading.factors import Factor, is_setting, level_of, read_factor
from whyfore.reading.inflection import listed, singular
from whyfore.reading.rules import clauses
from whyfore.reading.rules.clauses import clause_factors, subject_of, verb_after, verb_before
from whyfore.reading.rules.cues import SUFFIXES, Kind, Signal
from whyfore.reading.rules.phrases import amount_in, factors_after, factors_before, list_items, phrase_start
from whyfore.reading.rules.syntax import BE, RELATIVES, Syntax

_HARMFUL = listed(
    "negative negatively adverse adversely detrimental harmful damaging devastating badly severely disastrous downward"
)
_HELPFUL = listed("positive positively beneficial favorable favourable favorably favourably upward")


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
    looks_back: bool = False


@dataclass
class Finder:
    """Finds the links of one sentence. `topic` is what "this" would mean at its start."""

    syntax: Syntax
    topic: list[Factor]
    links: list[Link] = field(default_factory=list)
    _effects: dict[int, list[Factor]] = field(default_factory=dict)

    def find(self) -> list[Link]:
        for signal in self.syntax.signals:
            for link in _RULES[signal.cue.kind](self, signal):
                if link.causes and link.effects:
                    self.links.append(replace(link, looks_back=link.causes is self.topic or link.effects is self.topic))
        self.links += [*self._compounds(), *self._comparatives()]
        return self.links

    def outcome(self, verb: int | None) -> list[Factor]:
        """What a clause leaves changed, which is what "which" or ", leading to" then refers to."""
        return (
            [] if verb is None else self._effects.get(verb) or self._resolved(clause_factors(self.syntax, verb), verb)
        )

    def _resolved(self, factors: list[Factor], verb: int) -> list[Factor]:
        """Put what "this" means in its place."""
        start = self.syntax.skip_adverbs(self.syntax.group_start(clauses.first_conjunct(self.syntax, verb)) - 1, -1)
        if self.syntax[start].low in ("this", "that") and not self.syntax.is_noun(start - 1) and not factors:
            earlier = verb_before(self.syntax, start)
            return self.topic if earlier is None else self.outcome(earlier)
        if self.syntax[0].low == "this" and self.syntax[1].low == "," and verb_before(self.syntax, start) is None:
            return [*self.topic, *factors]
        return factors

    def _agents(self, verb: int) -> tuple[list[Factor], str]:
        """The causes of an active verb, and the name of the construction."""
        syntax = self.syntax
        first = clauses.first_conjunct(syntax, verb)
        start = syntax.group_start(first)
        before = syntax.skip_adverbs(start - 1, -1)
        word = syntax[before].low
        main = verb_before(syntax, before)
        if word in ("by", "in") and syntax[start].tag == "VBG":
            main = verb_after(syntax, start) if main is None else main
            return (
                [] if main is None else self._agents(main)[0] if main < start else subject_of(syntax, main)
            ), "means"
        if syntax[start].tag == "VBG" and (
            word in (",", "and", "while")
            or not syntax.is_noun(before)
            or before < start - 1
            or syntax[start].dep == "advcl"
        ):
            return self.outcome(main), "participle"
        if word == "which" and syntax[before - 1].low == "," and main is not None:
            nouns, outcome = subject_of(syntax, verb), self.outcome(main)
            vague = (
                not nouns
                or not syntax.is_noun(before - 2)
                or is_setting(nouns[-1].words)
                or syntax[before - 2].tag == "NNP"
            )
            whole = main in self._effects or any(each.moves for each in outcome)
            return (outcome if vague or whole else nouns), "relative"
        if word == "to":
            purpose = syntax[before - 1].low == "order" or not syntax.is_noun(before - 1)
            return ([] if purpose else subject_of(syntax, verb)), "purpose"
        subjects = subject_of(syntax, verb)
        if word in RELATIVES and main in self._effects:  # "caused frost that damaged crops"
            subjects = [
                next((each for each in self._effects[main] if each.words == one.words), one) for one in subjects
            ]
            subjects = [
                replace(each, changes=()) if syntax.signal_at(main) and changes.VERBS.get(syntax[main].low) else each
                for each in subjects
            ]
        return self._resolved(subjects, verb), "relative" if word in RELATIVES and subjects else "active"

    def _objects(self, signal: Signal) -> list[Factor]:
        """The effects of an active verb, with what is said of them: "causes prices to rise", "makes food scarce"."""
        syntax, cue, start = self.syntax, signal.cue, signal.end
        while syntax[start].tag == "CC" and syntax.is_verb(start + 1):  # "reduce and cap emissions"
            start += 2
        if syntax[start].low == "that" or cue.wording == "make sure":
            verb = verb_after(syntax, start)
            return [] if verb is None or cue.change or not cue.weak else clause_factors(syntax, verb)
        start += syntax[start].low == "for" and cue.wording == "allow"
        if cue.wording == "help" and syntax.is_verb(verb := start + (syntax[start].low == "to")):
            return [] if syntax.signal_at(verb) else factors_after(syntax, verb + 1)
        if (
            syntax[syntax.skip_adverbs(start)].low in lexicon.PREPOSITIONS
            and syntax[start + 1].low not in changes.BASELINES
        ):
            return []
        items, objects = list_items(syntax, start), factors_after(syntax, start)
        end = items[-1][1] if items else start
        if (
            cue.change is None
            and (verb := clauses.is_infinitive_after(syntax, start))
            and signal.end == signal.start + 1
        ):
            return clause_factors(syntax, syntax.group_end(verb), objects)
        if cue.wording in ("make", "keep", "leave", "render", "drive", "force"):
            last = syntax[end - 1].low
            level = changes.PARTICLES.get(last) or (level_of(last) if end - start > 1 else None)
            if level:
                cut = end - 1 - (syntax[end - 2].low in ("more", "less"))
                return [each.changed(level) for each in factors_after(syntax, start, cut)]
            if cue.weak and not (syntax[end - 1].tag in ("JJ", "JJR") and end - start > 1):
                return []
        if cue.wording == "protect" and "from" in syntax.low[start:end]:
            return [
                each.changed(Change.PREVENTED) for each in factors_after(syntax, syntax.low.index("from", start) + 1)
            ]
        return objects

    def _verb(self, signal: Signal) -> Iterator[Link]:
        syntax, cue, verb = self.syntax, signal.cue, signal.start
        if not syntax.is_verb(verb):
            return
        by = self._agent_preposition(signal)
        passive = syntax.is_passive(
            clauses.first_conjunct(syntax, verb) if syntax[verb].tag in ("VBN", "VBD") else verb
        )
        if by or cue.backward:
            causes, rule = factors_after(syntax, by + 1 if by else signal.end), "passive" if by else "backward"
            fronted = verb_before(syntax, verb) is None and syntax.skip_adverbs(0) == verb
            trailing = syntax[syntax.skip_adverbs(verb - 1, -1)].low == "," and syntax[verb].tag != "VBZ"
            if fronted or (trailing and verb_before(syntax, verb) is not None):
                effects = self.outcome(verb_after(syntax, signal.end) if fronted else verb_before(syntax, verb))
            elif trailing:
                effects = factors_before(syntax, syntax.skip_adverbs(verb - 1, -1))
            elif cue.wording.startswith("die"):
                effects = [Factor(("deaths",))]
            else:
                effects = self._resolved(subject_of(syntax, verb), verb)
        elif passive and syntax.group_start(verb) == verb or syntax.is_passive(verb):
            return
        else:
            (causes, rule), effects = self._agents(verb), self._objects(signal)
        end = clauses.clause_end(syntax, signal.end)
        tone = _tone(
            syntax.low[syntax.skip_adverbs(verb - 1, -1) + 1 : verb]
            + [w for w in syntax.low[verb:end] if w.endswith("ly")]
        )
        change = cue.change if cue.signed else tone
        size, amount = clauses.size_near(syntax, verb, by or end), amount_in(syntax, verb, end) if by else None
        if change or size:
            effects = [replace(each.changed(change, size), amount=each.amount or amount) for each in effects]
        if not _plausible(signal, rule, causes, effects):
            return
        self._effects[verb] = effects
        nothing = not by and syntax[signal.end].low == "no"
        yield Link(
            causes, effects, f"{rule}: {cue.wording}", verb, cue.signed or bool(tone), nothing, rule == "purpose"
        )

    def _means(self) -> Iterator[Link]:
        """In "A does B by doing C", C acts on B."""
        for verb, effects in self._effects.items():
            first = clauses.first_conjunct(self.syntax, verb)
            before = self.syntax.skip_adverbs(first - 1, -1)
            if self.syntax[before].low == "by":
                main = verb_before(self.syntax, before)
                main = verb_after(self.syntax, verb) if main is None else main
                if main in self._effects:
                    yield Link(effects, self._effects[main], "means: by", main)

    def _agent_preposition(self, signal: Signal) -> int | None:
        """Where the "by" of a passive is."""
        syntax = self.syntax
        if syntax[signal.start].tag not in ("VBN", "VBD") or signal.cue.backward:
            return None
        index = signal.end + 2 * (syntax[signal.end].tag == "CC" and syntax[signal.end + 1].tag == "VBN")
        reach = clauses.clause_end(syntax, index) if syntax.is_passive(signal.start) else syntax.skip_adverbs(index) + 1
        for by in range(index, reach):
            if syntax.is_verb(by):
                break
            measured = amount_in(syntax, by, by + 5) and not amount_in(syntax, by + 1, by + 6)
            if syntax[by].low == "by" and not measured and not lexicon.is_time(syntax[by + 1].low):
                return by
        return None

    def _adjective(self, signal: Signal) -> Iterator[Link]:
        syntax = self.syntax
        verb = syntax.skip_adverbs(signal.start - 1, -1)
        if syntax[verb].low in clauses.LINKING:
            causes = self._agents(verb)[0]
        elif syntax.is_noun(verb):
            causes = factors_before(syntax, verb + 1)
        else:
            return
        start = signal.end
        change = signal.cue.change
        if syntax[start].tag in ("VB", "VBG") and (inner := syntax.signal_at(start)):
            start, change = inner.end, inner.cue.change
        effects = [each.changed(change) for each in factors_after(syntax, start)]
        if not (signal.cue.wording == "responsible for" and any(map(_is_person, causes))):
            yield Link(causes, effects, f"adjective: {signal.cue.wording}", signal.start)

    def _role(self, signal: Signal) -> Iterator[Link]:
        """ "A is a cause of B", "A, a cause of B," and "The cause of B is A"."""
        syntax, cue = self.syntax, signal.cue
        if syntax.is_verb(signal.start):
            return
        start = phrase_start(syntax, signal.start + 1)
        start -= 2 * (syntax[start - 1].low == "of" and syntax[start - 2].low in ("one", "some", "many"))
        before = syntax.skip_adverbs(start - 1 - (syntax[start - 1].low == "among"), -1)
        named, later = factors_after(syntax, signal.end), verb_after(syntax, signal.end)
        at = before
        if syntax[before].low in clauses.LINKING | listed("constitute constitutes represent represents pose poses"):
            other = self._agents(before)[0]
        elif syntax[before].low == "as" and (verb := verb_before(syntax, before)) is not None and not cue.backward:
            other, at = (
                subject_of(syntax, verb)
                if syntax.is_passive(verb) or verb == before - 1
                else factors_before(syntax, before),
                verb,
            )
        elif syntax[before].low == "," and syntax.is_noun(before - 1) and syntax[signal.start].dep == "appos":
            other = factors_before(syntax, before)
        elif (
            later is not None
            and verb_before(syntax, later) is None
            and (syntax[later].low in BE or syntax[later].low.startswith("includ"))
        ):
            rest = syntax.skip_adverbs(later + 1)
            clause = verb_after(syntax, rest) if syntax[rest].low == "that" else None
            is_noun = any(
                syntax.is_noun(index) for first, last in list_items(syntax, rest)[:1] for index in range(first, last)
            )
            other, at = (
                factors_after(syntax, rest)
                if is_noun and syntax[rest].low not in lexicon.PREPOSITIONS
                else self.outcome(clause),
                later,
            )
            named = factors_after(syntax, signal.end, syntax.group_start(later))
        else:
            return
        size = next((word for word in syntax.low[start : signal.start] if word in changes.SIZES), None)
        causes, effects = (named, other) if cue.backward else (other, named)
        if not cue.weak or any(each.valence < 0 for each in effects):
            changed = [each.changed(cue.change, size) for each in effects] if cue.change or size else effects
            yield Link(causes, changed, f"noun: {cue.wording}", at + 1, cue.signed)

    def _impact(self, signal: Signal) -> Iterator[Link]:
        """ "A has a negative effect on B"."""
        syntax, cue = self.syntax, signal.cue
        start = phrase_start(syntax, signal.start + 1)
        if (
            not syntax.is_verb(start - 1)
            or syntax[start - 1].low in BE
            or (syntax.signal_at(start - 1) and cue.change is None)
        ):
            return
        modifiers = syntax.low[start : signal.start]
        change = (
            Change.UP
            if "upward" in modifiers
            else Change.DOWN
            if "downward" in modifiers
            else _tone(modifiers) or cue.change
        )
        size = next((word for word in modifiers if word in changes.SIZES or word == "little"), None)
        first = signal.end
        if syntax[first].tag == "VBG" and (inner := syntax.signal_at(first)):
            first, change = inner.end, inner.cue.change or Change.UP
        effects = [each.changed(change, size) for each in factors_after(syntax, first)]
        if cue.wording == "pressure on" and change is cue.change:
            effects = [
                replace(each, changes=(Change.AGGRAVATED,)) if each.head in ("price", "inflation") else each
                for each in effects
            ]
        causes = self._agents(start - 1)[0]
        if not any(map(_is_person, causes)):
            self._effects[start - 1] = effects
            yield Link(causes, effects, f"noun: {cue.wording}", start - 1, change is not None, "no" in modifiers)

    def _preposition(self, signal: Signal) -> Iterator[Link]:
        """ "B rose due to A", "Due to A, B rose" and "losses due to A"."""
        syntax, cue = self.syntax, signal.cue
        if (
            syntax.is_verb(signal.start)
            or syntax[signal.start - 1].tag == "DT"
            or syntax.is_verb(signal.end)
            and syntax[signal.end].tag != "VBG"
        ):
            return
        causes = [each.changed(cue.change) for each in factors_after(syntax, signal.end)]
        if syntax[signal.end].low == "this" and not causes:
            causes = self.topic
        before = syntax.skip_adverbs(signal.start - 1, -1)
        main = verb_before(syntax, signal.start)
        opens = (
            before < 0
            or syntax[before].low in clauses.SUBORDINATORS
            or (syntax[before].tag in (",", "CC") and main is None and not syntax.is_noun(before - 1))
        )
        items = list_items(syntax, signal.end)
        following = verb_after(syntax, items[-1][1] if items else signal.end)
        fronted = (
            syntax[before].tag == "CC" and syntax[items[-1][1] if items else 0].low == "," and following is not None
        )
        at = signal.start
        if opens or fronted or (main is None and syntax[before].low == "," and syntax[0].low in lexicon.PREPOSITIONS):
            effects, at = self.outcome(following), following or at
        elif syntax[before].low in BE:
            effects = self._resolved(subject_of(syntax, before), before)
        else:
            end = before + (syntax[before].low != ",")
            start = phrase_start(syntax, end)
            nouns = factors_after(syntax, start, end) if syntax.is_noun(end - 1) else []
            earlier = [
                link
                for link in self.links
                if link.rule.startswith("preposition") and link.at < start and (main or 0) <= link.at
            ]
            governed = syntax[start - 1].low in lexicon.PREPOSITIONS and any(
                each.moves or each.valence < 0 for each in nouns
            )
            clause = self.outcome(main)
            unchanged = not any(each.moves for each in clause)
            if main is None or (nouns and (earlier or (governed and unchanged))):
                effects = nouns
            else:
                effects, at = clause, main
                effects = [*effects, *self._conjoined(main)] if effects is not self.topic else effects
        if cue.weak and not (any(each.moves or each.valence < 0 for each in effects) and _eventful(causes, cue.change)):
            return
        if not (cue.wording == "in response to" and any(each.clause for each in effects)):
            yield Link(causes, effects, f"preposition: {cue.wording}", at, negated=_denies_cue(syntax, signal))

    def _conjoined(self, verb: int) -> list[Factor]:
        """In "Prices rose and wages fell due to A", the earlier clause."""
        earlier = verb_before(self.syntax, self.syntax.group_start(verb))
        between = self.syntax.low[earlier or 0 : verb]
        if earlier is None or earlier in self._effects or "and" not in between or "," in between or len(between) > 8:
            return []
        return [each for each in self.outcome(earlier) if each.moves]

    def _source(self, signal: Signal) -> Iterator[Link]:
        """ "Deaths from cholera": a harm comes from its cause."""
        syntax, index = self.syntax, signal.start
        harm = singular(syntax[index - 1].low)
        if (
            syntax.is_noun(index - 1)
            and lexicon.valence([harm]) < 0
            and harm not in ("emission", "pollution", "pressure")
        ):
            causes = [
                each
                for each in factors_after(syntax, signal.end)
                if not is_setting(each.words) and not _is_person(each)
            ]
            if syntax[signal.end].tag not in ("NNP", "CD"):
                yield Link(causes, factors_before(syntax, index), "preposition: from", index)

    def _clauses(self, signal: Signal) -> Iterator[Link]:
        """ "B rose because A fell" and "If A falls, B rises"."""
        syntax, cue = self.syntax, signal.cue
        inner = verb_after(syntax, signal.end)
        if (
            inner is None
            or "," in syntax.low[signal.end : syntax.group_start(inner)]
            or syntax[signal.start - 1].low in ("even", "as", "such", "well")
        ):
            return
        if cue.weak and (syntax[signal.start].dep not in ("mark", "advmod") or syntax.group_start(inner) == signal.end):
            return
        before = syntax.skip_adverbs(signal.start - 1, -1)
        main = verb_before(syntax, signal.start)
        if main is None or syntax[before].tag in ("CC", ":") or syntax[before].low == "that":
            comma = next(
                (index for index in range(inner, len(syntax)) if syntax[index].low in (",", "then")), inner + 1
            )
            main = verb_after(syntax, comma)
        if main is None:
            return
        if syntax[main].low in BE and before == main:
            effects = self._resolved(subject_of(syntax, main), main)
        else:
            effects = self.outcome(main)
        causes = [each.changed(cue.change) for each in self.outcome(inner)]
        moving = (
            any(each.moves and not each.clause for each in causes),
            any(each.moves and not each.clause for each in effects),
        )
        foretold = any(
            word in ("will", "would", "could", "'ll", "can", "may")
            for word in syntax.low[syntax.group_start(main) : main]
        )
        if all(moving) or (not cue.weak and (cue.kind == "reason" or any(moving) or foretold)):
            yield Link(causes, effects, f"{cue.kind}: {cue.wording}", main, negated=_denies_cue(syntax, signal))

    def _result(self, signal: Signal) -> Iterator[Link]:
        """ "A fell, so B rose" and "As a result, B rose"."""
        syntax, cue = self.syntax, signal.cue
        if cue.wording == "so" and (
            syntax[signal.start - 1].tag not in (",", "CC")
            or signal.start < 3
            or syntax[signal.end].tag in ("JJ", "RB")
        ):
            return
        around = next(
            (
                verb
                for verb in syntax.verbs
                if syntax.skip_adverbs(syntax.group_start(verb) - 1, -1) < signal.start < verb
            ),
            None,
        )
        later = syntax.group_end(around) if around is not None else verb_after(syntax, signal.end)
        later = verb_before(syntax, signal.start) if later is None and syntax[signal.end].tag == "." else later
        if (
            later is None
            or syntax[syntax.group_start(later)].tag == "VBG"
            or (syntax.signal_at(later) and around is not None)
        ):
            return
        earlier = verb_before(syntax, min(signal.start, syntax.group_start(later)))
        causes, effects = self.topic if earlier is None else self.outcome(earlier), self.outcome(later)
        if earlier is not None or any(each.moves for each in (*causes, *effects)):
            yield Link(causes, effects, f"result: {cue.wording}", later)

    def _compounds(self) -> Iterator[Link]:
        """ "Drought-induced displacement"."""
        yield from self._means()
        for index, word in enumerate(self.syntax.words):
            cause, _, suffix = word.text.rpartition("-")
            if cause and suffix.lower() in SUFFIXES and cause.lower() not in ("self", "data", "market"):
                named = [self.syntax[index - 1].text] * (cause.istitle() and self.syntax[index - 1].tag == "NNP")
                yield Link(
                    [Factor((*named, cause))], factors_after(self.syntax, index + 1)[:1], f"compound: {suffix}", index
                )

    def _comparatives(self) -> Iterator[Link]:
        """ "The higher the price, the lower the demand"."""
        syntax = self.syntax
        halves = [
            index + 1
            for index in range(len(syntax) - 2)
            if syntax[index].low == "the"
            and (
                index == 0
                or syntax[index - 1].tag in (",", ":", "HYPH")
                or syntax[index + 2].low == "the"
                or syntax[index - 1].low == "that"
            )
            and (
                syntax[index + 1].tag in ("JJR", "RBR")
                or (syntax[index + 1].low.endswith("er") and level_of(syntax[index + 1].low))
            )
        ]
        if (
            len(halves) == 2
            and not any(syntax[i].tag == "CC" for i in range(*halves))
            and (syntax[halves[0] + 1].low == "the" or syntax[halves[0]].low in ("more", "less", "fewer"))
        ):
            sides = [
                [
                    each.changed(level_of(syntax[half].low) or Change.UP)
                    for each in factors_after(syntax, half + 1, stop)[:1]
                ]
                for half, stop in zip(halves, (halves[1] - 1, len(syntax)), strict=True)
            ]
            yield Link(sides[0], sides[1], "comparative", halves[1])


def _tone(words: list[str]) -> Change | None:
    return Change.WORSE if _HARMFUL & set(words) else Change.BETTER if _HELPFUL & set(words) else None


def _denies_cue(syntax: Syntax, signal: Signal) -> bool:
    before = syntax.low[syntax.skip_adverbs(signal.start - 1, -1) + 1 : signal.start]
    return "not" in before and not {"only", "just", "least"} & set(before)


def _is_person(factor: Factor) -> bool:
    return factor.head in lexicon.PEOPLE or factor.head in lexicon.PRONOUNS


def _eventful(causes: list[Factor], change: Change | None) -> bool:
    return any(
        not is_setting(each.words) and (each.moves or each.valence < 0 or each.head == "season") for each in causes
    )


def _plausible(signal: Signal, rule: str, causes: list[Factor], effects: list[Factor]) -> bool:
    """People who raise, cut or make things are acting, which is no effect of one quantity on another."""
    cue = signal.cue
    if (cue.change or cue.weak or not cue.signed) and causes and all(map(_is_person, causes)):
        return False
    if rule == "purpose":
        return cue.change is not None
    return True


_RULES: dict[Kind, Callable[[Finder, Signal], Iterator[Link]]] = {
    "verb": Finder._verb,
    "adjective": Finder._adjective,
    "role": Finder._role,
    "impact": Finder._impact,
    "preposition": Finder._preposition,
    "source": Finder._source,
    "reason": Finder._clauses,
    "condition": Finder._clauses,
    "result": Finder._result,
}
