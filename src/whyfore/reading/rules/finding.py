"""Run the rule for each cue of a sentence."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from whyfore.reading.factors import Factor
from whyfore.reading.rules import clause_rules, noun_rules, verb_rules
from whyfore.reading.rules.cues import Kind, Signal
from whyfore.reading.rules.links import Context, Link
from whyfore.reading.rules.subjects import verb_after
from whyfore.reading.rules.syntax import Syntax

_FOR_CUES: dict[Kind, Callable[[Context, Signal], Iterator[Link]]] = {
    "verb": verb_rules.verb_links,
    "adjective": verb_rules.adjective_links,
    "role": noun_rules.role_links,
    "impact": noun_rules.impact_links,
    "preposition": noun_rules.preposition_links,
    "source": noun_rules.source_links,
    "reason": clause_rules.subordinate_links,
    "condition": clause_rules.subordinate_links,
    "result": clause_rules.result_links,
    "degree": clause_rules.degree_links,
}
_FOR_SENTENCES = (
    verb_rules.means_links,
    noun_rules.compound_links,
    clause_rules.excess_links,
    clause_rules.comparative_links,
    clause_rules.proportion_links,
)


def find_links(syntax: Syntax, topic: list[Factor]) -> list[Link]:
    """The links of one sentence. `topic` is what the sentence before it was about."""
    context = Context(syntax, topic)
    links = [*_cued(context), *(link for rule in _FOR_SENTENCES for link in rule(context))]
    return [link for link in links if link.causes and link.effects]


def topic_of(syntax: Syntax) -> list[Factor]:
    """What "this" means in the next sentence: the last effect that this one states, or else its main clause."""
    context = Context(syntax, [])
    stated = [
        link.effects for link in _cued(context) if link.effects and (link.causes or link.at in context.effects_of)
    ]
    topic = stated[-1] if stated else context.outcome(_main_verb(syntax))
    return [replace(each, carried=True) for each in topic]


def _cued(context: Context) -> Iterator[Link]:
    for signal in context.syntax.signals:
        yield from _FOR_CUES[signal.cue.kind](context, signal)


def _main_verb(syntax: Syntax) -> int | None:
    """Past any frame such as "Reports say that"."""
    root = next((verb for verb in syntax.verbs if syntax[verb].dep == "ROOT"), None)
    verb = verb_after(syntax, 0) if root is None else syntax.group_end(root)
    inner = None if verb is None else verb_after(syntax, verb + 1)
    if inner is not None and any(syntax[i].dep == "ccomp" for i in range(syntax.group_start(inner), inner + 1)):
        return inner
    return verb
