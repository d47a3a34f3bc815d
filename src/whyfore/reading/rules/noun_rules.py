"""Links that a noun, a preposition or a compound states."""

from collections.abc import Iterator

from whyfore.reading import changes, lexicon
from whyfore.reading.changes import Change, tone_of
from whyfore.reading.factors import Factor, is_setting
from whyfore.reading.inflection import inflected, singular
from whyfore.reading.rules.clauses import LINKING
from whyfore.reading.rules.cues import SUFFIXES, Signal
from whyfore.reading.rules.links import Context, Link, is_phenomenon, with_size
from whyfore.reading.rules.phrases import factors_after, factors_before, list_end, list_items, phrase_start
from whyfore.reading.rules.subjects import subject_of, verb_after, verb_before
from whyfore.reading.rules.syntax import BE, SUBORDINATORS, Syntax

_EQUATING = LINKING | inflected("constitute represent pose")
_INCLUDING = inflected("include")
_LISTING = BE | _INCLUDING
_PARTITIVES = ("one", "some", "many", "two", "three")


def role_links(context: Context, signal: Signal) -> Iterator[Link]:
    """A is a cause of B; A, a cause of B; the cause of B is A."""
    syntax, cue = context.syntax, signal.cue
    if syntax.is_verb(signal.start):
        return
    start = phrase_start(syntax, signal.start + 1)
    start -= 2 * (syntax[start - 1].low == "of" and syntax[start - 2].low in _PARTITIVES)
    start -= syntax[start - 1].low == "among"
    before, named = syntax.before(start), factors_after(syntax, signal.end)
    main, later = verb_before(syntax, start), verb_after(syntax, signal.end)
    if cue.wording in ("effect of", "impact of") and "on" in syntax.low[signal.end : list_end(syntax, signal.end)]:
        yield from _effect_of_on(syntax, signal, start, later)
        return
    if syntax[before].low in _EQUATING:
        other, at = context.agents(before)[0], start
    elif syntax[before].low == "as" and main is not None and not cue.backward:
        intransitive = syntax.is_passive(main) or main == syntax.before(before)
        other, at = subject_of(syntax, main) if intransitive else factors_before(syntax, before), main
    elif syntax[before].low == "," and syntax.is_noun(before - 1) and syntax[signal.start].dep == "appos":
        other, at = factors_before(syntax, before), start
    elif later is not None and syntax[later].low in _LISTING and (main is None or syntax[before].low == "that"):
        other, at = _complement(context, later), syntax.onward(later + 1)
        named = factors_after(syntax, signal.end, syntax.group_start(later))
    else:
        return
    size = next((word for word in syntax.low[start : signal.start] if word in changes.SIZES), None)
    causes, effects = (named, other) if cue.backward else (other, named)
    effects = [each.changed(cue.change) for each in effects if not cue.needs or is_phenomenon(each)]
    yield Link(causes, with_size(effects, size), f"noun: {cue.wording}", at, cue.signed)


def impact_links(context: Context, signal: Signal) -> Iterator[Link]:
    """A has a negative effect on B."""
    syntax, cue = context.syntax, signal.cue
    start = phrase_start(syntax, signal.start + 1)
    verb, modifiers = start - 1, syntax.low[start : signal.start]
    if not syntax.is_verb(verb) or syntax[verb].low in BE or syntax[verb].low in changes.VERBS:
        return
    first, change = signal.end, tone_of(modifiers) or cue.change
    if syntax[first].tag == "VBG" and (inner := syntax.signal_at(first)):
        first, change = inner.end, inner.cue.change or Change.UP
    size = next((word for word in modifiers if word in changes.SIZES or word == "little"), None)
    effects = [each.changed(_felt_as(change, each), size) for each in factors_after(syntax, first)]
    context.effects_of[verb] = effects
    causes = [each for each in context.agents(verb)[0] if not each.is_actor]
    yield Link(causes, effects, f"noun: {cue.wording}", verb, change is not None, "no" in modifiers)


def preposition_links(context: Context, signal: Signal) -> Iterator[Link]:
    """B rose due to A; due to A, B rose; losses due to A."""
    syntax, cue = context.syntax, signal.cue
    if syntax.is_verb(signal.start) or syntax[signal.start - 1].tag == "DT":
        return
    causes = factors_after(syntax, signal.end)
    if not causes and syntax[signal.end].low in ("this", "that"):
        causes = context.topic
    if syntax[signal.start].dep == "mark" and cue.wording == "after":
        causes = [each for each in context.outcome(verb_after(syntax, signal.end)) if not each.clause]
    effects, at = _explained(context, signal)
    if cue.needs:
        causes = [each for each in causes if not is_setting(each.words) and (cue.change or _is_event(each))]
        effects = [each for each in effects if not each.clause and (each.moves or each.valence < 0)]
    causes = [each.changed(cue.change) for each in causes]
    yield Link(causes, effects, f"preposition: {cue.wording}", at, negated=denies_cue(syntax, signal))


def source_links(context: Context, signal: Signal) -> Iterator[Link]:
    """Deaths from cholera. In "emissions from cars", though, the source is part of the thing's name."""
    syntax, index = context.syntax, signal.start
    if syntax.is_noun(index - 1) and is_suffered(syntax[index - 1].low) and syntax[signal.end].tag not in ("NNP", "CD"):
        named = factors_after(syntax, signal.end)
        causes = [each for each in named if not is_setting(each.words) and not each.is_actor]
        yield Link(causes, factors_before(syntax, index), "preposition: from", index)


def compound_links(context: Context) -> Iterator[Link]:
    """Drought-induced displacement."""
    syntax = context.syntax
    for index, word in enumerate(syntax.words):
        cause, _, suffix = word.text.rpartition("-")
        if cause and suffix.lower() in SUFFIXES and not cause.lower().endswith(("self", "data", "ly")):
            name = [syntax[index - 1].text] * (cause.istitle() and syntax[index - 1].tag == "NNP")
            effects = [each for each in factors_after(syntax, index + 1)[:1] if is_phenomenon(each) or each.valence]
            yield Link([Factor((*name, cause))], effects, f"compound: {suffix.lower()}", index)


def is_suffered(word: str) -> bool:
    """Whether a noun names something felt or undergone, which then comes "from" its cause."""
    noun = singular(word)
    return noun not in lexicon.SUBSTANCES and (lexicon.valence([noun]) < 0 or noun in lexicon.EMANATIONS)


def denies_cue(syntax: Syntax, signal: Signal) -> bool:
    """As in "is not due to" or "not because"."""
    before = syntax.low[syntax.before(signal.start) + 1 : signal.start]
    return ("not" in before or "n't" in before) and not {"only", "just", "least"}.intersection(before)


def _effect_of_on(syntax: Syntax, signal: Signal, start: int, verb: int | None) -> Iterator[Link]:
    """ "The effect of A on B" is only a topic, unless it is said to be harmful, positive or the like."""
    said = syntax.low[verb + 1 : verb + 3] if verb is not None and syntax[verb].low in BE else []
    if tone := tone_of([*syntax.low[start : signal.start], *said]):
        on = syntax.low.index("on", signal.end)
        effects = [each.changed(tone) for each in factors_after(syntax, on + 1, list_end(syntax, signal.end))]
        yield Link(
            factors_after(syntax, signal.end, on), effects, f"noun: {signal.cue.wording}", start, negated="not" in said
        )


def _felt_as(change: Change | None, thing: Factor) -> Change | None:
    """Pressure on prices raises them; pressure on anything else wears it down."""
    return Change.DOWN if change is Change.AGGRAVATED and thing.head not in ("price", "cost", "inflation") else change


def _complement(context: Context, verb: int) -> list[Factor]:
    """What follows "is" or "include", if that is a noun phrase or a clause."""
    syntax = context.syntax
    start = syntax.onward(verb + 1)
    if syntax[start].low == "that":
        return context.outcome(verb_after(syntax, start))
    nominal = any(syntax.is_noun(i) for item in list_items(syntax, start)[:1] for i in range(item.start, item.end))
    return factors_after(syntax, start) if nominal and not syntax.is_preposition(start) else []


def _is_event(factor: Factor) -> bool:
    return factor.moves or factor.valence < 0 or factor.head.endswith(("ion", "ing"))


def _explained(context: Context, signal: Signal) -> tuple[list[Factor], int]:
    """What a phrase such as "due to A" explains, and the verb of its clause."""
    syntax = context.syntax
    before, main = syntax.before(signal.start), verb_before(syntax, signal.start)
    after = list_end(syntax, signal.end)
    following = verb_after(syntax, after)
    in_opening = syntax.is_preposition(0) and syntax[before].low == "," and "," not in syntax.low[:before]
    no_subject_yet = main is None and (not syntax.is_noun(before - (syntax[before].low == ",")) or in_opening)
    new_clause = syntax[before].tag == "CC" and syntax[after].low == "," and following is not None
    if before < 0 or syntax[before].low in SUBORDINATORS or no_subject_yet or new_clause:
        outcomes = context.outcomes_from(following)
        if following is not None and all(each.clause for each in outcomes):  # "Due to A, the scant water drew herds"
            outcomes = [each for each in context.subjects(following) if each.moves] or outcomes
        return outcomes, following or signal.start
    if syntax[before].low in BE:
        return context.subjects(before), before
    end = before + (syntax[before].low != ",")
    start = phrase_start(syntax, end)
    nouns = factors_after(syntax, start, end) if syntax.is_noun(end - 1) else []
    if main is None:
        return nouns, signal.start
    if syntax[before].low == ",":
        main = _past_aside(syntax, main)
    clause = context.outcome(main)
    nested = any(main < other.start < start and other.cue.kind == "preposition" for other in syntax.signals)
    notable = any(each.moves or each.valence < 0 for each in nouns)
    if nouns and (nested or syntax[main].low in _INCLUDING) and not signal.cue.needs:
        return nouns[-1:], signal.start
    if nouns and (notable or syntax[start - 1].low == "on") and not any(each.moves for each in clause):
        return nouns, signal.start
    return [*clause, *_conjoined(context, main)], main


def _past_aside(syntax: Syntax, verb: int) -> int:
    """In "Prices are high in Juba, where clashes occurred, due to A", the verb "are"."""
    comma = max((index for index in range(verb) if syntax[index].low == ","), default=-1)
    outer = verb_before(syntax, comma) if syntax[comma + 1].low in ("where", "which", "who") else None
    return verb if outer is None else outer


def _conjoined(context: Context, verb: int) -> list[Factor]:
    """In "Prices rose and wages fell due to A", the earlier clause."""
    earlier = verb_before(context.syntax, context.syntax.group_start(verb))
    between = context.syntax.low[earlier or 0 : verb]
    if earlier is None or earlier in context.effects_of or "and" not in between or "," in between or len(between) > 8:
        return []
    return [each for each in context.outcome(earlier) if each.moves and not each.clause]
