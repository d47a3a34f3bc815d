"""From the graph and one region's gauges to its equations."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model import own as priors
from whyfore.model.baseline import Baseline
from whyfore.model.equations import Equation, Prior, System, Term
from whyfore.model.gauges import Gauge
from whyfore.model.network import Network
from whyfore.model.spans import Span, find_spans
from whyfore.model.terms import curve_knots, curved, edge_term
from whyfore.model.timeline import Timeline

_CROWD = 3


@dataclass(frozen=True)
class Role:
    """What one series is: a concept, an indicator of one, or both at once."""

    concept: int
    baseline: Baseline
    gauge: Gauge | None


@dataclass(frozen=True)
class Structure:
    """A region's system, whose first series are the network's concepts, with one equation for each series.

    A concept's terms are its `Network.incoming` edges. `anchors` are the indicators that give the concepts units.
    """

    system: System
    roles: Sequence[Role]
    spans: Sequence[Span]
    anchors: Sequence[Gauge | None]
    knots: Mapping[int, FloatArray]  # of the curved edges
    resting: Set[int]  # concepts that stay at their usual level unless a scenario moves them


def group_gauges(network: Network, gauges: Sequence[Gauge]) -> list[list[Gauge]]:
    """Each concept's gauges. The first, its anchor, is the first that has values here."""
    groups: list[list[Gauge]] = [[] for _ in network.concepts]
    for gauge in sorted(gauges, key=lambda gauge: not len(gauge.steps)):
        groups[network.index[str(gauge.settings.concept)]].append(gauge)
    return groups


def build_structure(
    network: Network,
    groups: Sequence[Sequence[Gauge]],
    timeline: Timeline,
    padding: int,
    strengths: Sequence[Prior],
    learned: bool,
) -> Structure:
    """With `strengths` as the edges' priors. Without `learned`, the dynamics are straight lines."""
    anchors = [group[0] if group else None for group in groups]
    resting = network.at_rest({concept for concept, group in enumerate(groups) if group}) if learned else set()
    links = [link for link in network.links if link[0] not in resting]
    spans = find_spans(groups, [learned and _is_exact(group) for group in groups], links, timeline.length)
    values, guesses = zip(*(_series(a, s, timeline) for a, s in zip(anchors, spans, strict=True)), strict=True)
    unseen_from = max(padding, timeline.length - max(15, round(3 * timeline.per_year)))
    knots = {e: curve_knots(values[network.links[e][0]]) for e, edge in enumerate(network.edges) if edge.curved}
    for concept in resting:
        values[concept][:] = 0
    crowded = sum(span.stop > span.start and span.spacing != 1 for span in spans) > _CROWD
    equations, roles = [], []
    for concept, (span, anchor) in enumerate(zip(spans, anchors, strict=True)):
        terms = []
        for e in network.incoming[concept]:
            cause, peaks = network.links[e][0], timeline.pace.delays if learned else ()
            term = edge_term(network.edges[e], cause, spans[cause], network.in_loop[e], peaks, strengths[e])
            terms.append(curved(term, knots[e], np.nan_to_num(guesses[cause])) if e in knots else term)
        causes = [spans[term.source] for term in terms if term.source not in resting]
        own = priors.of_concept(span, anchor, timeline, causes, crowded) if learned else priors.straight(span)
        own = priors.AT_REST if concept in resting else own
        start, stop = (span.start, span.stop) if span.stop > span.start else (unseen_from, unseen_from)
        equations.append(_equation(concept, start, stop, np.ones(timeline.length), own, terms))
        roles.append(Role(concept, own.baseline, anchor if span.exact else None))

    readings = []
    for concept, (span, group) in enumerate(zip(spans, groups, strict=True)):
        for gauge in group[span.exact :]:
            alone = sum(len(other.steps) > 0 for other in group) == 1
            own = priors.of_indicator(gauge, gauge is group[0], alone, learned)
            readings.append(_laid_out(gauge, timeline))
            equations.append(_emission(len(equations), concept, gauge, gauge is group[0], span, own, timeline))
            roles.append(Role(concept, own.baseline, gauge))
    gap_guesses = [guess if span.dense else value for value, guess, span in zip(values, guesses, spans, strict=True)]
    system = System(np.array([*values, *readings]), np.array([*gap_guesses, *readings]), tuple(equations))
    return Structure(system, roles, spans, anchors, knots, resting)


def _is_exact(group: Sequence[Gauge]) -> bool:
    if not group or (len(group) > 1 and len(group[1].steps) > 0):
        return False
    return group[0].width == 1 and not group[0].settings.error and group[0].scale.kind != "ordinal"


def _laid_out(gauge: Gauge | None, timeline: Timeline) -> FloatArray:
    values = np.full(timeline.length, np.nan)
    if gauge:
        values[gauge.steps] = gauge.scores
    return values


def _series(anchor: Gauge | None, span: Span, timeline: Timeline) -> tuple[FloatArray, FloatArray]:
    """A concept's known values, and a guess at all of them."""
    values = _laid_out(anchor if span.exact else None, timeline)
    if anchor is None or anchor.sketch is None:
        return values, values
    guesses = np.where(np.isnan(values), anchor.sketch.filled(anchor.scores), values)
    if span.regular:  # a delayed effect's first rows look back before the record, and take the guess
        values[: span.start] = guesses[: span.start]
    return values, guesses


def _equation(series: int, start: int, stop: int, weights: FloatArray, own: priors.Own, terms: list[Term]) -> Equation:
    features = own.baseline.features(np.arange(len(weights)))
    return Equation(
        series, start, stop, weights, own.noise, own.floor, own.memory, features, own.coefficients, tuple(terms)
    )


def _emission(
    series: int, concept: int, gauge: Gauge, anchors: bool, span: Span, own: priors.Own, timeline: Timeline
) -> Equation:
    """An indicator reads a + b·x. The anchor has a = 0 and b = 1, since its scale already carries its direction."""
    directed = gauge.settings.direction is not None or not len(gauge.steps)
    loading = Prior(1, 0) if anchors else Prior(0.8, 0.35) if directed else Prior(0.2, 0.8)
    steps = gauge.steps[gauge.steps - gauge.width + 1 >= span.start]
    start, stop = (int(steps[0]), int(steps[-1]) + 1) if len(steps) else (timeline.length - 1,) * 2
    weights = np.ones(timeline.length) if own.memory else np.isin(np.arange(timeline.length), steps).astype(float)
    reading = Term(concept, loading, 0, np.full((1, gauge.width), 1 / gauge.width))
    return _equation(series, start, stop, weights, own, [reading])
