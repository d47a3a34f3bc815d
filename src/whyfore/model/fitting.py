"""`whyfore.fit`: from a graph and data to a `Fit`."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.errors import InputError, unknown_name
from whyfore.common.executors import one_thread_each
from whyfore.graph.adjectives import load_adjectives
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators, read_indicators
from whyfore.model import beliefs, caveats
from whyfore.model.assembly import assemble
from whyfore.model.fitted import Fit
from whyfore.model.gauges import measure
from whyfore.model.inference import draw_regions, refine, survey_regions
from whyfore.model.network import Network
from whyfore.model.settings import IndicatorSettings
from whyfore.model.structure import build_structure, group_gauges
from whyfore.model.summary import EdgeFacts, edge_facts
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
    with one_thread_each():
        return _fit(
            graph, series, indicators or {}, step, int(seed), quick, dynamics == "learned", adjectives, executor
        )


def _fit(
    graph: Graph,
    data: Indicators | None,
    declared: Mapping[str, Any],
    step: str | None,
    seed: int,
    quick: bool,
    learned: bool,
    responses: Path | str | None,
    executor: Executor | None,
) -> Fit:
    adjectives = load_adjectives(responses)
    measured = measure(graph, data, declared, choose_frequency(step, data), linear=not learned)
    network = Network.of(graph, (str(settings.concept) for settings in measured.settings.values()))
    if not network.concepts:
        raise InputError("There is nothing to fit: the graph has no concepts, and there are no data.")
    timeline, edges = measured.timeline, network.edges
    groups = [group_gauges(network, gauges) for gauges in measured.gauges.values()]
    stated = [
        [beliefs.stated_strength(edge, *(next(iter(own[end]), None) for end in ends)) for own in groups]
        for edge, ends in zip(edges, network.links, strict=True)
    ]

    weak = [
        _for_each(row, lambda s, e=edge: beliefs.first_prior(e, s, adjectives))
        for edge, row in zip(edges, stated, strict=True)
    ]
    structures = [
        build_structure(network, own, timeline, measured.padding, [row[region] for row in weak], learned)
        for region, own in enumerate(groups)
    ]
    surveys = survey_regions(structures, executor)
    said = [
        beliefs.what_data_say(surveys, *link, term)
        for link, (_, term) in zip(network.links, network.places, strict=True)
    ]

    kappa = beliefs.estimate_kappa(edges, said, adjectives)
    claims = [
        _for_each(row, lambda s, e=edge: beliefs.claimed(e, s, adjectives, kappa))
        for edge, row in zip(edges, stated, strict=True)
    ]
    priors = [
        first if edge.fixed else beliefs.final_priors(edge, claim, say)
        for edge, first, claim, say in zip(edges, weak, claims, said, strict=True)
    ]
    refined = [
        refine(network, structure, surveyed, [row[region] for row in priors], timeline)
        for region, (structure, surveyed) in enumerate(zip(structures, surveys, strict=True))
    ]
    drawn = draw_regions(refined, quick, seed, executor)

    assembled = [
        assemble(network, region.structure, draws, region.shocks, (seed, 1, number))
        for number, (region, draws) in enumerate(zip(refined, drawn, strict=True))
    ]
    facts: list[EdgeFacts] = [
        edge_facts(edge, claim, say, [(own[at].ess[term], own[at].rhat[term]) for own in drawn])
        for edge, claim, say, (at, term) in zip(edges, claims, said, network.places, strict=True)
    ]
    notes = (
        *caveats.on_sampling(edges, facts, drawn, quick),
        *measured.notes,
        *caveats.on_structure(network, structures, timeline),
        *caveats.on_loops(network, [unstable for _, unstable in assembled]),
    )
    models = tuple(model for model, _ in assembled)
    return Fit(
        graph, data, measured.settings, adjectives, timeline, tuple(measured.gauges), models, tuple(facts), seed, quick,
        "learned" if learned else "straight", notes,
    )  # fmt: skip


def _for_each(strengths: Sequence[float | None], make: Any) -> list[Any]:
    """One result for each region, made once where no strength is stated."""
    made = {strength: make(strength) for strength in set(strengths)}
    return [made[strength] for strength in strengths]
