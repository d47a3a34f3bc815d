from itertools import pairwise, permutations

import networkx as nx
import numpy as np
import pytest

import whyfore
from tests.analysis.worlds import graph_of, straight_fit
from whyfore.analysis import loops, paths


def tangle(seed, scale):
    rng = np.random.default_rng(seed)
    pairs = [pair for pair in permutations("abcdef", 2) if rng.random() < 0.55]
    strengths = rng.uniform(0.05, scale, len(pairs)) * rng.choice([-1, 1], len(pairs))
    edges = [(*pair, np.sign(strength)) for pair, strength in zip(pairs, strengths, strict=True)]
    fit = whyfore.fit(graph_of(edges, strength=strengths, fixed="yes"), quick=True)
    return fit, nx.DiGraph([(row.cause, row.effect, {"mean": row.mean}) for row in fit.edges().itertuples()])


def strongest(network, routes, most):
    gains = [np.prod([network.edges[pair]["mean"] for pair in pairwise(route)]) for route in routes]
    return sorted(gains, key=abs, reverse=True)[:most]


@pytest.mark.parametrize(("seed", "scale"), [(0, 0.6), (1, 0.9), (2, 1.15)])
def test_the_strongest_routes_are_those_of_a_full_listing(seed, scale):
    fit, network = tangle(seed, scale)
    cycles = [[*cycle, cycle[0]] for cycle in nx.simple_cycles(network)]

    assert list(paths(fit, "a", "f", 4).gain) == pytest.approx(
        strongest(network, nx.all_simple_paths(network, *"af"), 4)
    )
    assert list(loops(fit, 5).gain) == pytest.approx(strongest(network, cycles, 5))
    assert len(loops(fit, 1000)) == len(cycles)


def test_a_weak_first_edge_does_not_hide_a_strong_path():
    edges = [("a", "b", 1), ("b", "c", 1), ("a", "c", 1)]
    fit = whyfore.fit(graph_of(edges, strength=[0.4, 3, 0.9], fixed="yes"), quick=True)

    assert list(paths(fit, "a", "c", 1).path) == ["a → b → c"]
    assert paths(fit, "c", "a").empty
    assert loops(fit).empty


@pytest.mark.parametrize(("sign", "kind"), [(1, "reinforcing"), (-1, "balancing")])
def test_two_concepts_that_drive_each_other_are_one_loop(sign, kind):
    fit = whyfore.fit(graph_of([("conflict", "hunger", 1), ("hunger", "conflict", sign)]), quick=True)

    assert loops(fit)[["loop", "kind"]].to_numpy().tolist() == [["conflict → hunger → conflict", kind]]


def test_a_fitted_loop_has_a_range_and_a_delay():
    (loop,) = loops(straight_fit()).itertuples()

    assert loop.kind == "reinforcing"
    assert loop.q05 < loop.gain < loop.q95 < 1
    assert loop.delay >= 3
