"""The strongest paths and loops, found in order of strength so that the rest are never listed.

A route's gain is the product of its edges' mean strengths. With −log |strength| as an edge's length, the strongest
routes are the shortest, which Yen's algorithm gives one at a time.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from whyfore.analysis.record import concept_of
from whyfore.common.errors import InputError
from whyfore.model.fitted import Fit

_COLUMNS = ["concepts", "gain", "q05", "q95", "p_positive", "delay"]
_BACK = ("back",)  # stands for a loop's first concept when it is reached again; no name is a tuple
_SPARE = 4  # where lengths are only approximate, so many times more routes are compared


def paths(fit: Fit, cause: str, effect: str, most: int = 10, region: str | None = None) -> pd.DataFrame:
    """The strongest paths from one concept to another.

    `gain` is the lasting effect along the path, in standard deviations, with its 90% range; `delay` is in steps.
    """
    cause, effect = concept_of(fit, cause), concept_of(fit, effect)
    if cause == effect:
        raise InputError(f"A path joins two concepts. For those from {cause!r} back to itself, ask for the loops.")
    network, exact = _network(fit, region)
    found = islice(_shortest(network, cause, effect), most * (1 if exact else _SPARE))
    return _table(fit, network, [route for _, route in found], most, region, "path")


def loops(fit: Fit, most: int = 10, region: str | None = None) -> pd.DataFrame:
    """The strongest feedback loops, each once. `kind` is reinforcing or balancing, and the rest is as for `paths`."""
    network, exact = _network(fit, region)
    searches = [search for members in nx.strongly_connected_components(network) for search in _loops(network, members)]
    found = islice(heapq.merge(*searches), most * (1 if exact else _SPARE))
    table = _table(fit, network, [route for _, route in found], most, region, "loop")
    table.insert(1, "kind", np.where(table.gain > 0, "reinforcing", "balancing"))
    return table


def _network(fit: Fit, region: str | None) -> tuple[Any, bool]:
    """Johnson's potentials make every length positive and keep the order of routes, unless a loop's gain passes 1."""
    network = nx.DiGraph()
    network.add_nodes_from(fit.concepts)
    for row in fit.edges(region).itertuples():
        network.add_edge(row.cause, row.effect, gain=row.mean, delay=row.delay, length=-np.log(abs(row.mean) + 1e-12))
    network.add_weighted_edges_from(((_BACK, concept, 0.0) for concept in fit.concepts), "length")
    try:
        potentials, exact = nx.single_source_bellman_ford_path_length(network, _BACK, "length"), True
    except nx.NetworkXUnbounded:
        potentials, exact = dict.fromkeys(fit.concepts, 0.0), False
    network.remove_node(_BACK)
    for cause, effect, edge in network.edges(data=True):
        edge["length"] = max(edge["length"] + potentials[cause] - potentials[effect], 0.0)
    return network, exact


def _shortest(network: Any, start: str, end: object) -> Iterator[tuple[float, tuple[str, ...]]]:
    if end in network and nx.has_path(network, start, end):
        for route in nx.shortest_simple_paths(network, start, end, "length"):
            yield nx.path_weight(network, route, "length"), tuple(start if at == _BACK else at for at in route)


def _loops(network: Any, members: set[str]) -> Iterator[Iterator[tuple[float, tuple[str, ...]]]]:
    """One search for each concept: the loops through it that avoid every concept before it."""
    inside = [
        (cause, effect, edge) for cause, effect, edge in network.edges(sorted(members), True) if effect in members
    ]
    for first in sorted(members)[:-1]:
        later = nx.DiGraph([(a, _BACK if b == first else b, edge) for a, b, edge in inside if min(a, b) >= first])
        if first in later:
            yield _shortest(later, first, _BACK)


def _table(
    fit: Fit, network: Any, routes: Sequence[tuple[str, ...]], most: int, region: str | None, label: str
) -> pd.DataFrame:
    def gain(route: tuple[str, ...]) -> float:
        return float(np.prod([network.edges[pair]["gain"] for pair in pairwise(route)]))

    models, rows = fit.models if region is None else [fit.model(region)], []
    for route in sorted(routes, key=lambda route: -abs(gain(route)))[:most]:
        draws = np.concatenate(
            [np.prod([m.effect(*pair).strength for pair in pairwise(route)], axis=0) for m in models]
        )
        spread = *np.quantile(draws.astype(np.float64), [0.05, 0.95]), np.mean(draws > 0)
        rows.append((" → ".join(route), list(route), gain(route), *spread, nx.path_weight(network, route, "delay")))
    return pd.DataFrame(rows, columns=[label, *_COLUMNS])
