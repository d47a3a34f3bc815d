"""Links that a verb or a predicate adjective states."""

from collections.abc import Iterator
from dataclasses import replace

from whyfore.reading import changes, lexicon
from whyfore.reading.changes import Change, tone_of
from whyfore.reading.factors import Factor, level_of
from whyfore.reading.inflection import listed
from whyfore.reading.rules.clauses import LINKING, clause_end, clause_factors, eased_action, size_near
from whyfore.reading.rules.cues import EVENTS, Cue, Signal
from whyfore.reading.rules.links import Context, Link, is_phenomenon, with_size
from whyfore.reading.rules.phrases import amount_in, factors_after, factors_before, list_end, list_items
from whyfore.reading.rules.subjects import first_conjunct, verb_after, verb_before
from whyfore.reading.rules.syntax import Syntax

_TAKE_CLAUSES = ("ensure", "make sure", "mean")
_TAKE_INFINITIVES = listed("cause force compel enable allow prompt encourage lead induce drive help spur stimulate")
_TAKE_BARE_VERBS = ("make", "let", "help")
_TAKE_LEVELS = ("make", "keep", "leave", "render", "drive", "force", "push", "pull", "send", "bring")
_EXPOSED = ("vulnerable", "susceptible", "prone", "exposed")
_WISHES = listed("need goal target objective requirement priority concern")
_SHIELDS = ("protect", "save")


def verb_links(context: Context, signal: Signal) -> Iterator[Link]:
    """A raises B; B is raised by A; B results from A."""
    syntax, cue, verb = context.syntax, signal.cue, signal.start
    if not syntax.is_verb(verb):
        return
    by = _agent_preposition(syntax, signal)
    if by or cue.backward:
        causes, rule = factors_after(syntax, by + 1 if by else signal.end), "passive" if by else "backward"
        effects = _patients(context, signal) if cue.needs != "complement" else []
    elif syntax.is_passive(verb) or (syntax[verb].tag == "VBN" and syntax.is_passive(first_conjunct(syntax, verb))):
        return
    else:
        (causes, rule), effects = context.agents(verb), _objects(syntax, signal)
    if syntax[verb].low in EVENTS:
        effects = [Factor((EVENTS[syntax[verb].low], "of", *each.words)) for each in effects]
    end = clause_end(syntax, signal.end)
    adverbs = [word for word in (*syntax.lead_in(verb), *syntax.low[verb:end]) if word.endswith("ly")]
    change = cue.change if cue.signed else tone_of(adverbs)
    causes, effects = _vetted(cue, causes, effects)
    amount = amount_in(syntax, verb, end) if by or len(effects) == 1 else None
    effects = with_size([each.changed(change) for each in effects], size_near(syntax, verb, by or end), amount)
    if causes or cue.needs is None:
        context.effects_of[verb] = effects
    denied = not by and syntax[signal.end].low in ("no", "neither")
    yield Link(causes, effects, f"{rule}: {cue.wording}", verb, cue.signed or bool(change), denied, rule == "purpose")


def means_links(context: Context) -> Iterator[Link]:
    """In "A does B by doing C" and "A does B through more C", C acts on B."""
    syntax = context.syntax
    for verb, effects in context.effects_of.items():
        before = syntax.before(first_conjunct(syntax, verb))
        if syntax[before].low == "by":
            main = verb_before(syntax, before)
            main = verb_after(syntax, verb) if main is None else main
            if main in context.effects_of:
                yield Link(effects, context.effects_of[main], "means: by", main)
        signal = syntax.signal_at(verb)
        rest = syntax.low[: list_end(syntax, signal.end)] if signal and not syntax.is_passive(verb) else []
        if way := next((index for index in range(verb, len(rest)) if rest[index] in ("through", "via")), None):
            means = [each for each in factors_after(syntax, way + 1) if each.moves]
            yield Link(context.agents(verb)[0], means, "means: through", verb)
            yield Link(means, effects, "means: through", verb)


def adjective_links(context: Context, signal: Signal) -> Iterator[Link]:
    """A is harmful to B."""
    syntax, cue = context.syntax, signal.cue
    verb = syntax.before(signal.start)
    if syntax[verb].low in LINKING:
        causes = context.agents(verb)[0]
    elif syntax.is_noun(verb):
        causes = factors_before(syntax, verb + 1)
    else:
        return
    start, change = signal.end, cue.change
    if syntax[start].tag in ("VB", "VBG") and (inner := syntax.signal_at(start)):
        start, change = inner.end, inner.cue.change
    elif syntax[start].tag == "VBG" and syntax[start + 1].tag == "DT":
        return
    effects = [each.changed(change) for each in factors_after(syntax, start)]
    yield Link([each for each in causes if not each.is_actor], effects, f"adjective: {cue.wording}", signal.start)


def _agent_preposition(syntax: Syntax, signal: Signal) -> int | None:
    """Where the "by" of a passive is. In "cut by 30%" and "has caused by far the most", there is none."""
    verb = signal.start
    perfect = syntax[syntax.before(verb)].low in ("has", "have", "had")
    if syntax[verb].tag not in ("VBN", "VBD") or signal.cue.backward or perfect:
        return None
    start = signal.end + 2 * (syntax[signal.end].tag == "CC" and syntax[signal.end + 1].tag == "VBN")
    reach = clause_end(syntax, start) if syntax.is_passive(verb) else syntax.onward(start) + 1
    for index in range(start, reach):
        if syntax.is_verb(index):
            break
        if syntax[index].low == "by" and not lexicon.is_time(syntax[index + 1].low):
            amount = amount_in(syntax, index, index + 6)
            if not amount or amount.split()[0][0] != syntax[index + 1].low[0]:
                return index
    return None


def _patients(context: Context, signal: Signal) -> list[Factor]:
    """What a passive or backward verb is said of."""
    syntax, verb = context.syntax, signal.start
    before, main = syntax.before(verb), verb_before(syntax, verb)
    if before < 0:
        return context.outcome(verb_after(syntax, signal.end))
    if syntax[before].low == "," and syntax[verb].tag in ("VBN", "VBG", "VBD") and syntax[verb].dep != "ROOT":
        clause = [each for each in context.outcome(main) if not each.clause]
        return clause or factors_before(syntax, before)
    return context.subjects(verb)


def _objects(syntax: Syntax, signal: Signal) -> list[Factor]:
    """The effects of an active verb, with what is said of them: "causes prices to rise", "makes food scarce"."""
    wording, start = signal.cue.wording, signal.end
    while syntax[start].tag == "CC" and syntax.is_verb(start + 1):  # "reduce and cap emissions"
        start += 2
    start += syntax[start].low == "for" and wording == "allow"
    start += 2 * (syntax.low[start : start + 2] == ["by", "far"])
    end = list_end(syntax, start)
    if wording in _TAKE_CLAUSES and (syntax[start].low == "that" or syntax.is_finite(syntax.onward(end))):
        inner = verb_after(syntax, start)
        return [] if inner is None else clause_factors(syntax, inner)
    if wording == "make" and syntax[start].low == "it" and (eased := eased_action(syntax, start + 1)):
        return eased
    if wording == "help" and syntax.is_verb(verb := start + (syntax[start].low == "to")):
        return [] if syntax.signal_at(verb) else factors_after(syntax, verb + 1)
    if syntax.is_preposition(syntax.onward(start)) and syntax[start].low not in ("over", "about", "around"):
        return []
    objects = factors_after(syntax, start)
    if wording == "pose":  # a smaller risk is still a risk
        return [replace(each, changes=each.changes[:1], state=None) if each.changes else each for each in objects]
    if wording in _TAKE_INFINITIVES and syntax[end].low == "to" and syntax.is_verb(verb := syntax.onward(end + 1)):
        return clause_factors(syntax, syntax.group_end(verb), objects)
    if wording in _TAKE_BARE_VERBS and syntax[end].tag in ("VB", "VBP") and end > start:
        return clause_factors(syntax, syntax.group_end(end), objects)
    if wording in _SHIELDS and "from" in syntax.low[start:end]:
        harms = factors_after(syntax, syntax.low.index("from", start) + 1)
        return [each.changed(Change.PREVENTED) for each in harms]
    if wording in _TAKE_LEVELS and (levelled := _with_complement(syntax, start)):
        return levelled
    return (
        [each for each in objects if each.head in lexicon.EMANATIONS] if signal.cue.needs == "complement" else objects
    )


def _with_complement(syntax: Syntax, start: int) -> list[Factor]:
    """The object in "keeps prices high", "drives prices to record levels" or "makes travel dangerous"."""
    items = list_items(syntax, start)
    for index in range(start + 1, items[-1].end + 1 if items else start):
        word = syntax[index]
        if not syntax.is_noun(index - 1) or word.tag.startswith("NN"):
            continue
        things, graded = factors_after(syntax, start, index), word.low in ("more", "less")
        quality = syntax[index + graded]
        level = changes.PARTICLES.get(quality.low) or level_of(quality.low)
        if word.low == "to" and syntax[index + 1].low == "record":
            return things
        if quality.low in _EXPOSED and syntax[index + graded + 1].low == "to":
            harms = factors_after(syntax, index + graded + 2)
            return [each.changed(Change.DOWN if word.low == "less" else None) for each in harms]
        if quality.tag in ("JJ", "JJR") or (level and not syntax.is_noun(index + graded + 1)):
            described = [replace(each, words=(*each.words, quality.text), clause=True) for each in things]
            named = [each.graded(quality.low) for each in things] if level else described
            if quality.low in changes.PARTICLES:
                named = [each.changed(level) for each in things]
            return [each.changed(Change.DOWN if word.low == "less" else None) for each in named]
    return []


def _is_valued(factor: Factor) -> bool:
    """Whether the thing itself is good or bad. A "report on hunger" is neither."""
    return factor.head == "benefit" or (factor.valence != 0 and factor.head not in lexicon.INFORMATION | _WISHES)


def _vetted(cue: Cue, causes: list[Factor], effects: list[Factor]) -> tuple[list[Factor], list[Factor]]:
    """Drop the everyday senses. People who raise, cut or make things are acting, which is no effect of a quantity."""
    if cue.needs or not cue.signed or cue.change not in (None, Change.PREVENTED):
        causes = [each for each in causes if not each.is_actor]
    if cue.needs == "value":  # data "support" and "provide" only beliefs
        causes = [each for each in causes if each.head not in lexicon.INFORMATION]
    match cue.needs:
        case "phenomenon":
            eventful = any(each.moves or each.valence < 0 for each in causes)
            effects = [each for each in effects if eventful or is_phenomenon(each)]
        case "value":
            effects = [each for each in effects if each.moves or each.clause or _is_valued(each)]
        case "harm":
            effects = [each for each in effects if each.valence < 0 and each.head not in lexicon.SUBSTANCES]
    return causes, effects
