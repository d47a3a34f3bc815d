from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import block_diag

from tests.birkhoff.oracles import all_matchings, enumerated_probabilities, permanent
from whyfore import WhyforeError, birkhoff
from whyfore.birkhoff import matching


@pytest.fixture
def always_sampling(monkeypatch):
    monkeypatch.setattr(matching, "is_small", lambda *shape: False)


def ring(n):
    return np.eye(n) + np.roll(np.eye(n), 1, axis=1)


def partial_problem(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 5, 2)
    shapes = (height, width), height, width
    return [np.exp(2 * rng.standard_normal(shape)) * (rng.random(shape) < 0.7) for shape in shapes]


@pytest.mark.parametrize("n", [1, 2, 5, 10])
def test_probabilities_agree_with_permanents(n):
    weights = np.exp(np.random.default_rng(n).standard_normal((n, n)))
    minors = [[permanent(np.delete(np.delete(weights, i, 0), j, 1)) for j in range(n)] for i in range(n)]
    result = birkhoff.match(weights)
    assert result.exact
    assert_allclose(result.probabilities, weights * minors / permanent(weights), rtol=1e-9)


@given(st.integers(0, 2**32))
def test_no_partner_agrees_with_enumeration(seed):
    weights, row_alone, column_alone = problem = partial_problem(seed)
    expected = enumerated_probabilities(*problem)
    if expected is None:
        with pytest.raises(birkhoff.ImpossibleError):
            birkhoff.match(weights, unmatched_row=row_alone, unmatched_column=column_alone)
        return
    result = birkhoff.match(weights, unmatched_row=row_alone, unmatched_column=column_alone)
    assert_allclose(result.probabilities, expected, atol=1e-12)
    chances = dict(all_matchings(*problem))
    assert chances[tuple(result.best)] == pytest.approx(max(chances.values()))


@pytest.mark.parametrize("n", [6, 20, 60])
def test_the_sparse_ring_is_even(n):
    result = birkhoff.match(ring(n))
    assert result.exact == (n <= 20)
    assert_allclose(result.probabilities, ring(n) / 2, atol=1e-12 if result.exact else 0.02)


def test_an_uneven_ring_has_the_odds_of_its_two_matchings():
    weights = ring(30)
    weights[0, 0] = 4
    assert_allclose(birkhoff.match(weights).probabilities.diagonal(), 0.8, atol=0.02)


@pytest.mark.parametrize("seed", range(12))
def test_the_sampler_agrees_with_enumeration(seed, always_sampling):
    weights, row_alone, column_alone = partial_problem(seed)
    weights = weights + np.eye(*weights.shape)
    row_alone[len(column_alone) :] += 1
    column_alone[len(row_alone) :] += 1
    result = birkhoff.match(weights, unmatched_row=row_alone, unmatched_column=column_alone, tolerance=0.002)
    assert not result.exact
    assert_allclose(result.probabilities, enumerated_probabilities(weights, row_alone, column_alone), atol=0.012)


@pytest.mark.parametrize("shape", [(2, 3), (3, 2)])
@pytest.mark.parametrize("sampled", [False, True])
def test_draws_follow_the_joint_law(shape, sampled, request):
    if sampled:
        request.getfixturevalue("always_sampling")
    weights = np.arange(1.0, 7).reshape(shape)
    chances = dict(all_matchings(weights, np.full(shape[0], 2), np.ones(shape[1])))
    counts = Counter(map(tuple, birkhoff.match(weights, unmatched_row=2, draws=6000).draws))
    assert set(counts) == set(chances)
    assert_allclose(
        [counts[one] / 6000 for one in chances], np.divide([*chances.values()], sum(chances.values())), atol=0.02
    )


def test_components_are_exact_however_large_the_whole():
    result = birkhoff.match(block_diag(*[[[9, 1], [1, 1]]] * 100) + np.triu(np.ones((200, 200)), 2))
    assert result.exact
    assert_allclose(result.probabilities.diagonal(), 0.9)


def test_the_shorter_side_is_all_matched_by_default():
    result = birkhoff.match([[1, 3, 4]])
    assert_allclose(result.probabilities, [[1 / 8, 3 / 8, 4 / 8]])
    assert_allclose(result.unmatched_columns, [7 / 8, 5 / 8, 4 / 8])


@pytest.mark.parametrize(("level", "expected"), [(5000, 0.5), (-5000, 0)])
def test_huge_logarithms_do_not_overflow(level, expected):
    assert_allclose(birkhoff.match(np.full((2, 2), level), unmatched_row=0, log=True).probabilities, expected)


def test_the_same_seed_gives_the_same_estimate():
    assert_array_equal(*(birkhoff.match(ring(25), tolerance=0.02, rng=3).probabilities for _ in range(2)))


def test_rows_without_enough_partners_are_named():
    with pytest.raises(WhyforeError, match="rows 0 and 1 can go with only column 0"):
        birkhoff.match([[1, 0, 0], [1, 0, 0], [1, 1, 1]])
