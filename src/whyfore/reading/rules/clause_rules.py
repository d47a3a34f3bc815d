"""Links between two clauses."""

from collections.abc import Iterator
from dataclasses import replace

from whyfore.reading import changes
from whyfore.reading.changes import Change
from whyfore.reading.factors import Factor, level_of
from whyfore.reading.inflection import inflected
from whyfore.reading.rules.clauses import LINKING, clause_end, clause_factors, is_denied
from whyfore.reading.rules.cues import Signal
from whyfore.reading.rules.links import Context, Link
from whyfore.reading.rules.noun_rules import denies_cue
from whyfore.reading.rules.phrases import factors_after
from whyfore.reading.rules.subjects import verb_after, verb_before
from whyfore.reading.rules.syntax import BE, MODALS, Syntax

_REPORTING = inflected("say mention note explain report state suggest") | {"said"}
_NO_CONJUNCTION_AFTER = ("even", "as", "such", "well", "know", "see", "ask")


def subordinate_links(context: Context, signal: Signal) -> Iterator[Link]:
    """B rose because A fell; if A falls, B rises."""
    syntax, cue = context.syntax, signal.cue
    inner = verb_after(syntax, signal.end)
    if inner is None or not _introduces(syntax, signal, inner):
        return
    before, main = syntax.before(signal.start), verb_before(syntax, signal.start)
    aside = main is not None and syntax[main].low in _REPORTING and "as" in syntax.low[max(main - 4, 0) : main]
    if main is None or aside or syntax[before].tag in ("CC", ":") or syntax[before].low == "that":
        comma = next((index for index in range(inner, len(syntax)) if syntax[index].low in (",", "then")), inner + 1)
        main = verb_after(syntax, comma)
    if main is None:
        return
    if all(syntax.signal_at(verb) and _has_object(syntax, verb) for verb in (main, inner)):
        return  # one effect is given as the reason for believing in another
    effects = context.subjects(main) if syntax[main].low in BE and before == main else context.outcome(main)
    causes = [each.changed(cue.change) for each in _reason(context, inner)]
    own_link = syntax.signal_at(inner) and syntax.is_noun(syntax.before(syntax.group_start(inner)))
    moving = _any_moves(causes) or bool(own_link), _any_moves(effects) and not effects[0].carried
    foretold = bool(MODALS.intersection(syntax.lead_in(main)))
    if all(moving) or (not cue.needs and (cue.kind == "reason" or any(moving) or foretold)):
        unmoved = cue.kind == "condition" and is_denied(syntax, main) and syntax[main].low in changes.VERBS
        if unmoved:  # "if A rises, B will not rise" denies the effect
            effects = [replace(each, changes=each.changes[:-1]) for each in effects]
        yield Link(causes, effects, f"{cue.kind}: {cue.wording}", main, negated=unmoved or denies_cue(syntax, signal))


def result_links(context: Context, signal: Signal) -> Iterator[Link]:
    """A fell, so B rose; as a result, B rose."""
    syntax, cue = context.syntax, signal.cue
    joins = syntax[signal.start - 1].tag in (",", "CC") and signal.start > 2
    if cue.wording == "so" and (not joins or syntax[signal.end].tag in ("JJ", "RB")):
        return
    inside = next(
        (verb for verb in syntax.verbs if syntax.before(syntax.group_start(verb)) < signal.start < verb), None
    )
    later = verb_after(syntax, signal.end) if inside is None else syntax.group_end(inside)
    if later is None and syntax[signal.end].tag == ".":
        later = verb_before(syntax, signal.start)
    if later is None or syntax[syntax.group_start(later)].tag == "VBG":
        return
    if inside is not None and syntax.signal_at(later):
        return  # "and thus reduces B" is the verb's own link
    earlier = verb_before(syntax, min(signal.start, syntax.group_start(later)))
    causes, effects = context.topic if earlier is None else context.outcome(earlier), context.outcomes_from(later)
    if earlier is not None or _any_moves([*causes, *effects]):
        yield Link(causes, effects, f"result: {cue.wording}", later)


def degree_links(context: Context, signal: Signal) -> Iterator[Link]:
    """The soil is too dry to plant maize."""
    syntax, quality = context.syntax, signal.end
    if (
        not syntax[quality].tag.startswith(("JJ", "VBN"))
        or syntax[quality + 1].low != "to"
        or not syntax.is_verb(quality + 2)
    ):
        return
    verb = syntax.before(signal.start)
    subjects = context.subjects(verb) if syntax[verb].low in LINKING else []
    level = level_of(syntax[quality].low)
    named = [Factor((syntax[quality].text, *each.words)) for each in subjects or [Factor(())]]
    causes = [each.changed(level) for each in subjects] if level and subjects else named
    action = [word.text for word in syntax.words[quality + 2 : min(clause_end(syntax, quality + 3), quality + 5)]]
    effects = [] if syntax.signal_at(quality + 2) else [Factor(tuple(action), (Change.PREVENTED,), clause=True)]
    yield Link(causes, effects, "degree: too", quality)


def excess_links(context: Context) -> Iterator[Link]:
    """Prices are so high that demand falls."""
    syntax = context.syntax
    for index, word in enumerate(syntax.low):
        if word == "so" and syntax[index + 1].tag == "JJ" and syntax[index + 2].low == "that":
            verb, later = syntax.before(index), verb_after(syntax, index + 3)
            if syntax[verb].low in LINKING and later is not None:
                quality, subjects = syntax[index + 1].low, context.subjects(verb)
                causes = [
                    each.graded(quality) if level_of(quality) else replace(each, words=(quality, *each.words))
                    for each in subjects
                    if not each.is_actor
                ]
                yield Link(causes, context.outcome(later), "degree: so that", later)


def comparative_links(context: Context) -> Iterator[Link]:
    """The higher the price, the lower the demand."""
    syntax = context.syntax
    halves = [index for index in range(1, len(syntax)) if _opens_comparison(syntax, index)]
    if len(halves) == 2 and not any(syntax[index].tag == "CC" for index in range(*halves)):
        first, second = halves
        causes, effects = _compared(syntax, first, second - 1), _compared(syntax, second, len(syntax))
        yield Link(causes, effects, "comparative", second)


def proportion_links(context: Context) -> Iterator[Link]:
    """Yields rise with rainfall."""
    syntax = context.syntax
    for verb in syntax.verbs:
        link = syntax.onward(verb + 1)
        if syntax[link].low == "with" and syntax[verb].low in changes.VERBS and not syntax.is_passive(verb):
            bare = syntax[link + 1].tag not in ("DT", "PRP$", "CD") and syntax[verb].tag in ("VBZ", "VBP", "VB")
            causes = [each for each in factors_after(syntax, link + 1) if each.moves or bare]
            yield Link(causes, context.outcome(verb), "comparative: with", verb)


def _introduces(syntax: Syntax, signal: Signal, inner: int) -> bool:
    """Whether the cue is a conjunction, and `inner` the verb of its clause."""
    group = syntax.group_start(inner)
    if syntax[signal.start - 1].low in _NO_CONJUNCTION_AFTER or "," in syntax.low[signal.end : group][-2:]:
        return False
    if not signal.cue.needs:
        return syntax[signal.end].low not in ("not", "so", "any") and not syntax.is_verb(signal.end)
    return syntax[signal.start].dep in ("mark", "advmod") and group > signal.end


def _reason(context: Context, verb: int) -> list[Factor]:
    """In "as conflict disrupts trade", the root of the matter is the conflict."""
    syntax = context.syntax
    signal = syntax.signal_at(verb)
    if signal and not signal.cue.needs and not signal.cue.backward and not syntax.is_passive(verb):
        subjects = context.subjects(verb)
        if _has_object(syntax, verb):
            return [each for each in subjects if not each.is_actor] or clause_factors(syntax, verb, subjects)
    return context.outcome(verb)


def _has_object(syntax: Syntax, verb: int) -> bool:
    signal = syntax.signal_at(verb)
    start = syntax.onward(signal.end if signal else verb + 1)
    return not syntax.is_passive(verb) and not syntax.is_preposition(start) and bool(factors_after(syntax, start))


def _any_moves(factors: list[Factor]) -> bool:
    return any(each.moves and not each.clause for each in factors)


def _opens_comparison(syntax: Syntax, index: int) -> bool:
    word, before, after = syntax[index], syntax[index - 2], syntax[index + 1]
    comparative = word.tag in ("JJR", "RBR") or (word.low.endswith("er") and level_of(word.low) is not None)
    at_break = index == 1 or before.tag in (",", ":", "HYPH") or before.low == "that"
    inverted = after.low in ("the", "a", "an", "its", "their", "your") or word.low in ("more", "less", "fewer")
    return syntax[index - 1].low == "the" and comparative and (after.low == "the" or (at_break and inverted))


def _compared(syntax: Syntax, index: int, stop: int) -> list[Factor]:
    things = factors_after(syntax, index + 1, stop)[:1]
    verb = verb_after(syntax, index)
    if verb is not None and verb < stop and syntax[verb].low not in LINKING and syntax[index + 1].tag == "PRP":
        things = [Factor((syntax[verb].text,))]  # "the more it rains"
    return [each.changed(level_of(syntax[index].low) or Change.UP) for each in things]
