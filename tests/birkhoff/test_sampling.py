import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import ks_2samp

from tests.birkhoff.oracles import rejection_draws
from whyfore import WhyforeError, birkhoff
from whyfore.birkhoff.sampling import METHODS
from whyfore.common import executors

# The second, third and fourth moments of an entry, from the polynomials that count magic squares.
EXACT_MOMENTS = {
    2: (1 / 3, 1 / 4, 1 / 5),
    3: (7 / 45, 3 / 35, 11 / 210),
    4: (893 / 9680, 1601 / 38720, 203 / 9680),
}


def largest_moment_miss(draws):
    """In standard errors, over every entry and moment."""
    powers = draws[..., None] ** np.arange(2, 5)
    misses = powers.mean(axis=0) - EXACT_MOMENTS[draws.shape[1]]
    return np.abs(misses / powers.std(axis=0)).max() * np.sqrt(len(draws))


def one_sided_chain(n, draws, rng):
    """The same moves, but d is drawn from 0 up to its largest value."""
    matrices, each = np.full((draws, n, n), 1 / n), np.arange(draws)
    for _ in range(150):
        (i, k), (j, m) = rng.random((2, n, draws)).argsort(axis=1)[:, :2]
        change = rng.random(draws) * np.minimum(matrices[each, i, m], matrices[each, k, j])
        for row, column, sign in ((i, j, 1), (k, m, 1), (i, m, -1), (k, j, -1)):
            matrices[each, row, column] += sign * change
    return matrices


def assert_same_law(draws, reference):
    moving = np.ptp(reference, axis=0) > 1e-9
    assert len(reference) > 1000
    assert ks_2samp(draws[:, moving], reference[:, moving], method="asymp").pvalue.min() > 1e-3 / moving.sum()
    assert_allclose(draws[:, ~moving] - reference[0, ~moving], 0, atol=1e-9)


@pytest.mark.parametrize("n", [2, 3, 4])
def test_the_chain_has_the_exact_moments(n):
    assert largest_moment_miss(birkhoff.sample(n, 100_000, rng=n)) < 4


@pytest.mark.parametrize("n", [2, 3, 4])
def test_a_biased_chain_fails_the_same_test(n):
    assert largest_moment_miss(one_sided_chain(n, 3000, np.random.default_rng(n))) > 8


def test_a_zero_diagonal_gives_the_uniform_law_on_its_segment():
    draws = birkhoff.sample(allowed=1 - np.eye(3), draws=20_000, rng=1)
    share = draws[:, 0, 1, None, None]
    assert_allclose(draws, share * np.roll(np.eye(3), 1, 1) + (1 - share) * np.roll(np.eye(3), 2, 1), atol=1e-11)
    assert_allclose(np.sort(share.ravel()), np.linspace(0, 1, len(draws)), atol=0.014)
    assert birkhoff.diagnose(draws).effective_draws > 17_000


@pytest.mark.parametrize(
    "inside",
    [
        [[1, 2, 1, 9], [2, 1, 3, 1], [1, 1, 1, 0.2]],
        1 - np.eye(4),
        np.eye(6) + np.roll(np.eye(6), 1, 1) + np.diag([1.0, 0, 0], 3),
        [[1, 1, 0, 0, 0], [1, 2, 3, 0, 0], [0, 0, 1, 1, 0], [0, 0, 2, 1, 4]],
    ],
    ids=["uneven sums", "zero diagonal", "ring with a chord", "two blocks, a bridge and a dead end"],
)
def test_other_sums_and_patterns_agree_with_rejection_sampling(inside):
    inside = np.array(inside, dtype=float)
    draws = birkhoff.sample(draws=5000, rows=inside.sum(axis=1), columns=inside.sum(axis=0), allowed=inside, rng=2)
    assert_same_law(draws, rejection_draws(inside, 200_000, np.random.default_rng(3)))


def test_thinning_adapts_to_sums_that_span_four_decades():
    rows, columns = np.logspace(0, 4, 6), np.logspace(0, 4, 9)
    mixing = birkhoff.diagnose(
        birkhoff.sample(draws=1000, rows=rows / rows.sum(), columns=columns / columns.sum(), rng=1)
    )
    assert mixing.effective_draws > 550
    assert mixing.rhat < 1.02


def test_diagnose_notices_draws_that_are_alike():
    assert birkhoff.diagnose(birkhoff.sample(10, 2000, thin=1, rng=1)).effective_draws < 200


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [1, 2, 7])
def test_every_method_gives_doubly_stochastic_matrices(method, n):
    draws = birkhoff.sample(n, 50, method=method, rng=1)
    assert draws.shape == (50, n, n)
    assert draws.min() >= 0
    assert_allclose([draws.sum(axis=1), draws.sum(axis=2)], 1, atol=1e-11)
    assert_array_equal(draws, birkhoff.sample(n, 50, method=method, rng=1))


@pytest.mark.parametrize("method", METHODS[:3])
@pytest.mark.parametrize(("rows", "columns"), [([3, 1], [1, 0.5, 2.5]), ([3, 0, 1], [2, 0, 1, 1]), ([4], [1, 3])])
def test_any_sums_and_shape(method, rows, columns):
    draws = birkhoff.sample(draws=20, method=method, rows=rows, columns=columns, rng=1)
    assert draws.min() >= 0
    assert_allclose(draws.sum(axis=2) - rows, 0, atol=1e-10)
    assert_allclose(draws.sum(axis=1) - columns, 0, atol=1e-10)


def test_mixtures_and_haar_squares_have_their_known_variances():
    assert birkhoff.sample(4, 20_000, method="permutations", rng=1).var() == pytest.approx(3 / 16 / 25, rel=0.02)
    haar = birkhoff.sample(4, 20_000, method="orthogonal", entries="normal", rng=1)
    assert haar.var() == pytest.approx(3 / 24 - 1 / 16, rel=0.02)


def test_the_number_of_workers_changes_nothing(monkeypatch):
    usual = birkhoff.sample(20, 100, rng=5)
    monkeypatch.setattr(executors, "core_count", lambda: 1)
    assert_array_equal(birkhoff.sample(20, 100, rng=5), usual)


def test_a_pattern_with_one_matrix_gives_that_matrix():
    assert_allclose(birkhoff.sample(allowed=np.triu(np.ones((3, 3))), draws=2), [np.eye(3)] * 2)


def test_only_the_chain_looks_uniform(tmp_path):
    comparison = birkhoff.compare_samplers(3, 4000, rng=1)
    table = comparison.table.set_index("method")
    assert table.index[table.looks_uniform].tolist() == ["chain"]
    assert table.variance["permutations"] == pytest.approx((2 / 9 / 7) / (7 / 45 - 1 / 9), rel=0.05)
    assert table.index[table.zeros > 0].tolist() == ["projection"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"n": 0}, "size must be a whole number"),
        ({"n": 2.5}, "size must be a whole number"),
        ({"n": 3, "draws": -1}, "draws must be"),
        ({}, "Give a size"),
        ({"n": 3, "method": "sinkorn"}, "Did you mean 'sinkhorn'"),
        ({"n": 3, "method": "orthogonal", "rows": 2}, "takes no `rows`"),
        ({"n": (2, 3), "method": "permutations"}, "square matrices only"),
        ({"n": 3, "rows": [1, 2]}, "3 rows, but 2 row sums"),
        ({"rows": pd.Series({"a": 1, "b": -1})}, "sum for row 'b' is negative"),
        ({"allowed": [[1, 0], [1, 0]]}, "column 1 must add up to 1, but can use no cell"),
        ({"n": 1000, "draws": 10**6}, "limit"),
        ({"n": 3, "rng": -1}, "seed"),
    ],
)
def test_bad_requests_are_explained(arguments, message):
    with pytest.raises(WhyforeError, match=message):
        birkhoff.sample(**arguments)
