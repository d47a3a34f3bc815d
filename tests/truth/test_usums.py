import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from tests.truth.oracle import agrees, chain, false_statements, random_matrices, tiers_after
from whyfore.truth import Network, rank
from whyfore.truth.limit import bounds, estimate
from whyfore.truth.limit.certified import certified_limit
from whyfore.truth.limit.colours import refine
from whyfore.truth.limit.quotient import merge
from whyfore.truth.methods import score
from whyfore.truth.scores import Order

FIXTURES = json.loads(Path(__file__).with_name("usums_fixtures.json").read_text())
NETWORKS = {
    f"{name} {stage}": case.get(stage, case)
    for name, case in FIXTURES.items()
    for stage in (("before", "after") if "before" in case else ("",))
}


def lowest_first(order):
    return (order.tier.max() - order.tier).tolist()


def scattered(facts, sources, claims, seed):
    rng = np.random.default_rng(seed)
    places = rng.integers(facts, size=claims), rng.integers(sources, size=claims)
    return sparse.csr_array((np.ones(claims), places), shape=(facts, sources)).sign()


@pytest.mark.parametrize("case", NETWORKS.values(), ids=NETWORKS)
def test_fixtures_by_both_routes(case):
    network = Network.from_matrix(case["rows"])
    scores = score(network, "usums")
    for sources, facts in ((scores.sources, scores.facts), certified_limit(network.backing)[:2]):
        assert lowest_first(facts) == case["facts"]
        assert lowest_first(sources) == case.get("sources", lowest_first(sources))
        assert not facts.unresolved.any()
        assert not sources.unresolved.any()
        assert not false_statements(network.matrix, sources, facts)


def test_the_oracle_catches_a_wrong_order_and_a_false_tie():
    network = Network.from_matrix(FIXTURES["slow_10"]["rows"])
    sources = score(network, "usums").sources
    for wrong in ([1, 0, 2], [1, 0, 1]):
        assert false_statements(network.matrix, sources, Order(np.array(wrong), np.zeros(3, dtype=bool)))


def test_two_thousand_random_networks_agree_with_the_oracle():
    for matrix in random_matrices(2000, seed=1):
        scores = score(Network.from_matrix(matrix), "usums")
        assert not false_statements(matrix, scores.sources, scores.facts), matrix


def test_the_route_for_large_networks_agrees_on_small_ones():
    left_open = 0
    for matrix in random_matrices(150, seed=2):
        network = Network.from_matrix(matrix)
        scores = score(network, "usums")
        *orders, trust = certified_limit(network.backing)
        assert [order.tier.tolist() for order in orders] == [scores.sources.tier.tolist(), scores.facts.tier.tolist()]
        assert trust / trust.max() == pytest.approx(scores.trust, abs=1e-6)
        for local_classes in (0, 100):
            sources, facts, _ = certified_limit(network.backing, exact_classes=0, local_classes=local_classes)
            assert not false_statements(matrix, sources, facts), matrix
            left_open += facts.unresolved.any()
    assert left_open  # without the algebra, true ties are marked and not guessed


@pytest.mark.parametrize("shape", [(900, 300, 2500), (3000, 40, 6000), (12, 700, 2000)])
def test_larger_networks_agree_with_integer_rounds(shape):
    backing = scattered(*shape, seed=3)
    for order, tiers in zip(certified_limit(backing), tiers_after(backing, 250), strict=False):
        assert order.tier.tolist() == tiers.tolist()


def test_a_tie_that_colours_miss_is_proven_inside_a_large_component():
    # Sources 0 and 1 split four facts one way, and sources 2 and 3 another way, so their sums are equal for ever.
    backing = scattered(600, 200, 2500, seed=4).tolil()
    backing[:, :4] = 0
    for source, facts in enumerate(([0, 1], [2, 3], [0, 2], [1, 3])):
        backing[facts, source] = 1
    backing[4:6] = 0
    backing[4, [0, 1]] = backing[5, [2, 3]] = 1
    backing = backing.tocsr()
    facts = certified_limit(backing)[1]
    assert facts.tier[4] == facts.tier[5]
    assert not facts.unresolved.any()
    assert agrees(facts, tiers_after(backing, 200)[1])
    assert certified_limit(backing, local_classes=0)[1].unresolved[[4, 5]].all()


def test_a_long_chain_peaks_in_the_middle():
    length = 20_001
    sources, facts, _ = certified_limit(chain(length))
    assert (sources.tier == np.abs(np.arange(length) - length // 2)).all()
    assert (facts.tier == np.abs(np.arange(length + 1) - length / 2).astype(int)).all()
    assert not facts.unresolved.any()


def test_a_chain_that_fades_past_all_precision_is_unresolved_and_not_tied():
    backing = chain(1000).tolil()
    backing[:8, :8] = 1
    _, facts, _ = certified_limit(backing.tocsr())
    tail = facts.tier[8:]  # each link is weaker than the one before
    assert (np.diff(tail[:80]) == 1).all()
    assert agrees(Order(tail - tail[0], facts.unresolved[8:]), np.arange(len(tail)))
    assert facts.unresolved[-1]


def test_many_components_of_equal_strength_interleave():
    blocks = [np.ones((rows, 12 // rows)) for rows in (1, 2, 3, 4, 6, 12)] + [np.array([[1, 1], [0, 1]])]
    one = sparse.csr_array(sparse.block_diag([sparse.coo_array(block) for block in blocks]).toarray())
    many = sparse.kron(sparse.eye_array(2000), one, format="csr")
    many.eliminate_zeros()
    for order, tiers in zip(certified_limit(many), tiers_after(one, 50), strict=False):
        assert order.tier.tolist() == np.tile(tiers, 2000).tolist()
        assert not order.unresolved.any()


def test_twin_hubs_too_close_to_tell_apart_give_no_false_statement():
    backing = chain(70).tolil()
    backing[:4, :3] = backing[-3:, -4:] = 1
    backing = backing.tocsr()
    sources, facts, _ = certified_limit(backing, exact_classes=0)
    for order, true in zip((sources, facts), certified_limit(backing, decimal_links=0), strict=False):
        assert agrees(order, true.tier)


@pytest.mark.parametrize("precision", [bounds.LONG_DOUBLE, bounds.DECIMAL])
@pytest.mark.parametrize("noise", [1e-9, 1e-4, 0.5])
def test_intervals_hold_the_eigenvector_however_poor_the_estimate(precision, noise, monkeypatch):
    quotient, _ = merge(scattered(60, 20, 300, seed=5))
    (good,) = estimate.estimates(quotient, np.arange(1))
    values, vectors = np.linalg.eig((quotient.links[0] @ quotient.links[1]).toarray())
    spoilt = good.vector * (1 + noise * np.random.default_rng(0).uniform(-1, 1, len(good.vector)))
    monkeypatch.setattr(bounds, "_MOST_CORRECTIONS", 0)
    found = bounds.certify(estimate.Estimate(good.parts, quotient, spoilt, good.pinned, good.solve), precision)
    true = np.abs(vectors[:, values.argmax()])
    true *= spoilt[good.pinned] / true[good.pinned]
    low, high = (end.astype(float) for end in found.entries[0])
    assert found.radius[0][0] < values.real.max() < found.radius[1][0]
    if noise < 0.5:
        assert ((low <= true + 1e-14) & (true <= high + 1e-14) & (high - low < 1000 * noise)).all()
    else:
        assert (low <= true).all()
        assert (true <= high * 1.000001).all() or (high == 1).all()


def test_colour_classes_match_refinement_in_rounds():
    rng = np.random.default_rng(6)
    for matrix in random_matrices(200, seed=6, largest=40):
        matrix = matrix * rng.integers(1, rng.choice([2, 4]), matrix.shape)
        graph = sparse.block_array([[None, sparse.csr_array(matrix)], [sparse.csr_array(matrix.T), None]], format="csr")
        found = refine(*(part.astype(np.int64) for part in (graph.indptr, graph.indices, graph.data)), len(matrix))
        colours, count = (np.arange(sum(matrix.shape)) >= len(matrix)).astype(int), 0
        while count <= colours.max():
            count = colours.max() + 1
            rows = np.column_stack([colours, graph @ np.eye(count)[colours]])
            colours = np.unique(rows, axis=0, return_inverse=True)[1]
        assert ((found[:, None] == found) == (colours[:, None] == colours)).all()


def test_ratings_weigh_claims_on_both_routes():
    for padding in (0, 300):
        claims = [("a", "x", 1), ("b", "x", 2), ("c", "x", 2), *((f"s{n}", f"o{n}", 0) for n in range(padding))]
        assert rank(claims, "usums").answers["value"][0] == 2
        assert rank(claims, "usums", ratings={"a": 1.5}).answers["value"][0] == 1  # 1.5² exceeds 1 + 1


def test_real_data_on_which_floats_overflow_is_fully_resolved(shared_data):
    ranking = rank(shared_data / "claims" / "population.claims.csv", "usums")
    assert np.isfinite(ranking.facts["score"]).all()
    assert not ranking.facts["unresolved"].any()
    assert not ranking.sources["unresolved"].any()
