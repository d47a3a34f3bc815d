"""`whyfore.fit`: from a graph and data to a `Fit`."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.errors import InputError, unknown_name
from whyfore.common.executors import one_thread_each
from whyfore.graph.adjectives import Adjectives, load_adjectives
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators, read_indicators
from whyfore.model import caveats
from whyfore.model.assembly import assemble
from whyfore.model.beliefs import Belief, estimate_kappa
from whyfore.model.dynamics import Dynamics
from whyfore.model.fitted import Fit
from whyfore.model.gauges import Gauge, Measurements, measure
from whyfore.model.hindsight import in_hindsight
from whyfore.model.inference import draw_regions, refine, survey_regions
from whyfore.model.network import Network
from whyfore.model.pooling import DataSay, what_data_say
from whyfore.model.settings import IndicatorSettings
from whyfore.model.structure import Structure, build_structure, group_gauges
from whyfore.model.summary import EdgeFacts, edge_facts
from whyfore.model.survey import Surveyed
from whyfore.model.timeline import choose_frequency

DYNAMICS = ("learned", "straight")


def fit(
    graph: Graph,
    data: Indicators | Path | str | pd.DataFrame | None = None,
    *,
    indicators: Mapping[str, IndicatorSettings | Mapping[str, Any]] | None = None,
    step: str | None = None,
    seed: int = 1,
    quick: bool = False,
    dynamics: str = "learned",
    adjectives: Path | str | None = None,
    executor: Executor | None = None,
) -> Fit:
    """Join what the graph's words say with what the data show. Without `data`, the result is the words alone.

    `indicators` declares concepts, bounds and kinds, as `IndicatorSettings` lists. `step` is day, week, month, quarter
    or year. `quick` takes the posterior's mode and a Gaussian around it in place of sampling. `dynamics="straight"` is
    the model of straight lines and sums over paths. `adjectives` is a table of your own responses. The same `seed` and
    inputs give the same fit, on any `executor`.
    """
    if not isinstance(graph, Graph):
        raise InputError("fit needs a Graph first. Make one with Graph.from_edges or Graph.from_statements.")
    if dynamics not in DYNAMICS:
        raise unknown_name("dynamics", dynamics, DYNAMICS)
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    series = data if data is None or isinstance(data, Indicators) else read_indicators(data)
    sizes, learned, seed = load_adjectives(adjectives), dynamics == "learned", int(seed)
    with one_thread_each():
        measured = measure(graph, series, indicators or {}, choose_frequency(step, series), linear=not learned)
        network = Network.of(graph, (str(settings.concept) for settings in measured.settings.values()))
        if not network.concepts:
            raise InputError("There is nothing to fit: the graph has no concepts, and there are no data.")
        models, facts, notes = _infer(network, measured, sizes, learned, quick, seed, executor)
    settings, regions = measured.settings, tuple(measured.gauges)
    return Fit(graph, series, settings, sizes, measured.timeline, regions, models, facts, seed, quick, dynamics, notes)


def _infer(
    network: Network,
    measured: Measurements,
    adjectives: Adjectives,
    learned: bool,
    quick: bool,
    seed: int,
    executor: Executor | None,
) -> tuple[tuple[Dynamics, ...], tuple[EdgeFacts, ...], tuple[str, ...]]:
    """Survey under weak priors, settle the real priors, draw from the posterior, and sum up."""
    timeline = measured.timeline
    groups = [group_gauges(network, gauges) for gauges in measured.gauges.values()]
    anchors = [[group[0] if group else None for group in own] for own in groups]
    beliefs = [
        Belief.of(edge, [(own[cause], own[effect]) for own in anchors], adjectives)
        for edge, (cause, effect) in zip(network.edges, network.links, strict=True)
    ]
    structures = [
        build_structure(network, own, timeline, measured.padding, [b.weak_priors[region] for b in beliefs], learned)
        for region, own in enumerate(groups)
    ]
    surveys = survey_regions(structures, executor)
    said = list(_data_say(network, groups, structures, surveys))

    kappa = estimate_kappa(beliefs, said)
    beliefs = [belief if belief.edge.fixed else replace(belief, kappa=kappa) for belief in beliefs]
    priors = list(map(Belief.final_priors, beliefs, said, strict=True))
    refined = [
        refine(network, structure, surveyed, [own[region] for own in priors], timeline)
        for region, (structure, surveyed) in enumerate(zip(structures, surveys, strict=True))
    ]
    drawn = draw_regions(refined, quick, seed, executor)

    assembled = [
        assemble(network, region.structure, draws, region.shocks, (seed, 1, number))
        for number, (region, draws) in enumerate(zip(refined, drawn, strict=True))
    ]
    models, facts = tuple(model for model, _ in assembled), []
    for belief, say, prior, (at, term) in zip(beliefs, said, priors, network.places, strict=True):
        ess, rhat = np.array([(own[at].ess[term], own[at].rhat[term]) for own in drawn]).T
        strengths = [model.nodes[at].effects[term].strength for model in models]
        facts.append(edge_facts(belief, in_hindsight(say, prior, strengths, ess), ess, rhat))
    notes = (
        *caveats.on_sampling(network.edges, facts, drawn, quick),
        *measured.notes,
        *caveats.on_structure(network, structures, timeline),
        *caveats.on_loops(network, [unstable for _, unstable in assembled]),
    )
    return models, tuple(facts), notes


def _data_say(
    network: Network,
    groups: Sequence[Sequence[Sequence[Gauge]]],
    structures: Sequence[Structure],
    surveys: Sequence[Sequence[Surveyed]],
) -> Iterator[DataSay]:
    """For each edge, from each region's gauges, structure and survey."""
    # Nothing gives a scale to a cause that no measurement reaches, so data cannot tell how strong its effects are.
    informed = network.downstream({concept for concept, group in enumerate(groups[0]) if group})
    silence = np.zeros(len(surveys))
    for (cause, _), (effect, term) in zip(network.links, network.places, strict=True):
        lag = max(one.system.equations[effect].terms[term].last_lag for one in structures)
        heard = cause in informed and any(_meet(own[cause], own[effect], lag) for own in groups)
        yield what_data_say(surveys, cause, effect, term) if heard else DataSay(silence, silence)


def _meet(causes: Sequence[Gauge], effects: Sequence[Gauge], lag: int) -> bool:
    """False if both ends have records, and the cause's ends too early or starts too late to bear on the effect's."""
    before, after = (np.concatenate([[], *(gauge.steps for gauge in end)]) for end in (causes, effects))
    return not (len(before) and len(after)) or bool(before.min() <= after.max() and after.min() <= before.max() + lag)
