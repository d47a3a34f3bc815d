"""What a fit has seen: each indicator's values on the model's steps, and the series that a reader cares most about."""

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from whyfore.model.fitted import Fit
from whyfore.model.readings import NO_READINGS, Readings, align

_ALIGNED: WeakKeyDictionary[Fit, Mapping[tuple[str, str | None], Readings]] = WeakKeyDictionary()


def records(fit: Fit) -> Mapping[tuple[str, str | None], Readings]:
    """The readings of each indicator in each region. A series that serves all regions has the region None."""
    if fit not in _ALIGNED:
        frequency, weeks52 = fit.timeline.frequency, fit.timeline.weeks52
        _ALIGNED[fit] = {
            (one.indicator, one.region): align(one, fit.indicators[one.indicator].covers or "mean", frequency, weeks52)
            for one in (fit.data.series() if fit.data else ())
            if one.indicator in fit.indicators
        }
    return _ALIGNED[fit]


def record(fit: Fit, indicator: str, region: str | None) -> Readings:
    """One indicator's readings in one region, which may be none."""
    known = records(fit)
    return known.get((indicator, region)) or known.get((indicator, None)) or NO_READINGS


def series_names(fit: Fit) -> list[str]:
    """Every indicator, and every concept that has none. Those furthest downstream, and measured, come first."""
    graph, measures = fit.graph, {concept: list[str]() for concept in fit.concepts}
    for name, settings in fit.indicators.items():
        measures[str(settings.concept)].append(name)

    def rank(concept: str) -> tuple[bool, int, int]:
        if concept not in graph.concepts:
            return not measures[concept], 0, 0
        driven = len(graph.upstream(concept).concepts) - len(graph.downstream(concept).concepts)
        direct = sum((edge.effect == concept) - (edge.cause == concept) for edge in graph.edges)
        return not measures[concept], -driven, -direct

    return [name for concept in sorted(fit.concepts, key=rank) for name in measures[concept] or [concept]]


def concept_of(fit: Fit, name: str) -> str:
    """The concept that an indicator measures, or a concept's own spelling."""
    model = fit.models[0]
    return model.concepts[model.nodes[model.find(name)[0]].concept]


def spread_out[Item](items: Sequence[Item], most: int) -> list[Item]:
    """All of them, or `most` at even distances."""
    return [items[(2 * place + 1) * len(items) // (2 * most)] for place in range(most)] if items[most:] else [*items]
