import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.stats import chisquare

from whyfore import WhyforeError
from whyfore.monotone import (
    capacity,
    capacity_report,
    count_labellings,
    dominance_order,
    exact,
    nearest_monotone_labels,
    vc_entropy,
)
from whyfore.monotone.annealing import Annealer

DEDEKIND = [2, 3, 6, 20, 168, 7581, 7828354, 2414682040998, 56130437228687557907788]
DEDEKIND.append(286386577668298411128469151667598498812366)

small_cases = st.tuples(st.integers(1, 9), st.integers(1, 4)).flatmap(
    lambda shape: st.tuples(
        arrays(int, shape, elements=st.integers(0, 3), fill=st.nothing()),
        arrays(int, shape[1], elements=st.sampled_from([1, 1, -1, -1, 0]), fill=st.nothing()),
    )
)


def grid(*sides):
    return np.array(list(itertools.product(*map(range, sides or [1]))))


def uniform(columns):
    return lambda count, rng: rng.random((count, columns))


def at_or_below(points, signs):
    rises = points[None] - points[:, None]
    return np.where(signs == 0, rises == 0, rises * signs >= 0).all(axis=2)


def every_monotone_labelling(points, signs):
    labellings = grid(*[2] * len(points))
    return labellings[~((labellings[:, :, None] > labellings[:, None]) & at_or_below(points, signs)).any(axis=(1, 2))]


@pytest.mark.parametrize("dimension", range(10))
def test_cubes_give_the_dedekind_numbers(dimension):
    count, truth = count_labellings(grid(*[2] * dimension), effort=0.25), math.log2(DEDEKIND[dimension])

    assert count.exact == (DEDEKIND[dimension] if dimension <= 6 else None)
    assert count.log2 == pytest.approx(truth, abs=0.1)
    assert count.lower <= count.interval[0] <= truth <= count.interval[1] <= count.upper
    assert count.width == math.comb(dimension, dimension // 2)


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (np.arange(500), 501),
        (np.arange(500)[:, None] * [1, 2, 3], 501),
        (np.arange(70)[:, None] * [1, -1, 1], 2**70),
        (np.ones((9, 3)), 2),
        (grid(4, 5), 126),
        (grid(30, 40), math.comb(70, 30)),
        (grid(3, 3, 3), 980),
        (grid(4, 4, 4), 232848),
        (np.r_[grid(2, 2, 2), grid(3, 3, 3) + np.array([9, -9, 0])], 20 * 980),
        (np.r_[grid(2, 2, 2), grid(3, 3, 3) + 9], 20 + 980 - 1),
    ],
)
def test_known_counts(points, expected):
    assert count_labellings(points).exact == expected


@pytest.mark.parametrize(
    ("columns", "size", "mean"), [(2, 2, "7/2"), (2, 3, "17/3"), (2, 4, "209/24"), (2, 5, "773/60"), (3, 4, "2237/192")]
)
def test_means_over_all_orders(columns, size, mean):
    shuffles = itertools.product(itertools.permutations(range(size)), repeat=columns - 1)
    counts = [exact.count_easy_parts(dominance_order(np.array([range(size), *s]).T), 1000)[0] for s in shuffles]
    assert Fraction(sum(counts), len(counts)) == Fraction(mean)


@given(small_cases)
def test_counts_bounds_and_cuts_match_brute_force(case):
    points, signs = case
    allowed, count = every_monotone_labelling(points, signs), count_labellings(points, signs)
    bounds, labels = count.bounds, points.sum(axis=1) % 2

    assert count.exact == len(allowed) == count_labellings(np.exp(points)[::-1, ::-1], -signs[::-1]).exact
    assert count.width <= count.log2 <= bounds["tree of chains"] + 1e-9 <= bounds["chains"] + 2e-9 <= len(points) + 3e-9
    assert count.log2 <= bounds["forest"] + 1e-9
    best = nearest_monotone_labels(points, labels, signs)
    assert (allowed == best).all(axis=1).any()
    assert (best != labels).sum() == (allowed != labels).sum(axis=1).min()


@pytest.mark.parametrize("columns", [2, 3, 6])
def test_the_order_matches_dense_algebra(columns):
    order = dominance_order(np.random.default_rng(columns).integers(30, size=(300, columns)))
    below = at_or_below(order.ranks, np.ones(columns)) & ~np.eye(len(order), dtype=bool)

    assert (order.covers.toarray() == (below & (below @ below.astype(float) == 0))).all()
    assert order.width == len(order.chains) == (maximum_bipartite_matching(csr_array(below)) < 0).sum()
    assert not below[np.ix_(order.antichain, order.antichain)].any()
    assert sorted(itertools.chain(*order.chains)) == list(range(len(order)))
    assert all(below[chain[:-1], chain[1:]].all() for chain in order.chains)
    assert order.comparable_share == below.sum() / math.comb(len(order), 2)


def test_the_two_general_counts_agree(monkeypatch):
    points = np.random.default_rng(0).random((35, 3))
    with monkeypatch.context() as patch:
        patch.setattr(exact, "_MOST_STATES", 0)
        by_branching = count_labellings(points).exact
    monkeypatch.setattr(exact, "_MOST_BRANCHING_POINTS", 0)

    assert count_labellings(points).exact == by_branching > 1000


def test_tree_bounds_are_exact_where_nothing_is_dropped():
    assert count_labellings(grid(2, 40)).bounds["tree of chains"] == pytest.approx(math.log2(math.comb(42, 2)))
    fence = [(k, -k) for k in range(5)] + [(k + 1, -k) for k in range(5)]
    assert count_labellings(fence).bounds["forest"] == pytest.approx(math.log2(144))  # a Fibonacci number


def test_short_annealing_runs_are_unbiased_both_ways():
    points = np.random.default_rng(1).random((50, 2))
    truth, order = count_labellings(points).log2, dominance_order(points)
    hasty, careful = (Annealer(order, effort, np.random.default_rng(0)) for effort in (0.01, 1))

    assert np.mean([2 ** (hasty.forward() - truth) for _ in range(100)]) == pytest.approx(1, abs=0.05)
    assert careful.backward() == pytest.approx(truth, abs=0.2)


def test_coupling_from_the_past_is_uniform():
    annealer = Annealer(dominance_order(grid(2, 2, 2)), 1, np.random.default_rng(0))
    draws = np.hstack([annealer.uniform_labellings()[:, None] >> np.arange(64) & 1 for _ in range(100)])
    _, counts = np.unique(draws, axis=1, return_counts=True)

    assert len(counts) == 20
    assert chisquare(counts).pvalue > 0.001


def test_entropy_in_the_plane_matches_its_formula():
    assert vc_entropy(uniform(2), 100, samples=80).bits == pytest.approx(24.7365, abs=0.5)


@pytest.mark.parametrize(("columns", "least", "most"), [(1, 3, 3), (2, 4, 4), (3, 5, 6), (5, 11, 13), (10, 56, 72)])
def test_capacity_of_independent_columns(columns, least, most):
    assert least <= capacity(uniform(columns), trials=600) <= most


def test_a_continuous_free_column_leaves_nothing_to_say():
    table = pd.DataFrame(np.random.default_rng(0).random((60, 2)), columns=["rain", "age"])
    report = capacity_report(table, {"rain": 1})

    assert (report.count.exact, report.capacity, report.rademacher) == (2**60, math.inf, 1)
    assert report.bounds["says_nothing"].all()
    assert all(phrase in " ".join(report.notes) for phrase in ("restrict nothing", "rare in age", "says nothing"))


def test_bounds_hold_and_say_something_in_the_plane():
    rng = np.random.default_rng(0)
    points = rng.random((2000, 2))
    labels = (points.sum(axis=1) > 1) ^ (rng.random(2000) < 0.1)
    report = capacity_report(points, 1, labels, effort=0.1)
    bounds = report.bounds.set_index("bound")

    assert 0.08 < report.fewest_errors / 2000 <= np.mean(labels != (points.sum(axis=1) > 1))
    assert 0.1 < bounds["error_bound"]["minimum cut"] < 0.35  # no classifier errs less than the noise
    assert bounds["says_nothing"].tolist() == [False, False, True]
    expected = math.sqrt(2 * math.log(report.count.exact) / 2000) + 3 * math.sqrt(math.log(40) / 4000)
    assert bounds["gap"]["counting"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count_labellings([[1, np.nan]]), "row 0: the cell is empty"),
        (lambda: count_labellings([]), "no points"),
        (lambda: count_labellings(np.zeros((2, 2, 2))), "rows by columns"),
        (lambda: count_labellings(np.arange(50_001)), "limit is 50,000"),
        (lambda: count_labellings([1], confidence=95), "between 0 and 1"),
        (lambda: capacity_report([1, 2], 1, [0, 2]), "neither 0 nor 1"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(WhyforeError, match=message):
        call()
