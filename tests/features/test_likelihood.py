"""The sampler's running terms, and the scores of new rows, against plain algebra."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special, stats

from whyfore.features.models import model_named
from whyfore.features.sampler import predictive
from whyfore.features.sampler.chain import Draw
from whyfore.features.sampler.newcomers import anneal
from whyfore.features.sampler.state import Rates
from whyfore.features.sampler.sweep import weight_posterior


@given(st.integers(0, 10**6))
def test_a_rows_score_is_the_ratio_of_dense_likelihoods(seed):
    rng = np.random.default_rng(seed)
    z, x, noise, spread = (rng.random((6, 4)) < 0.5) * 1.0, rng.normal(size=(6, 3)), rng.uniform(0.2, 2, 3), 1.7
    z[:, 0] = 1

    def dense(z, x):
        shape = np.eye(len(z)) + spread * z @ z.T
        return sum(stats.multivariate_normal.logpdf(x[:, d], cov=noise[d] * shape) for d in range(3))

    root, mean = weight_posterior(z, x, spread)
    row = predictive.make_row(4, np.arange(4), root @ root.T, mean, spread, np.array([4, 0]), 3)
    predictive.load(row, z[0], x[0])
    predictive.exchange(row, -1.0)
    predictive.observe(row, x[0], x[0], noise)
    predictive.flip(row, 2)
    z[0, 2] = 1 - z[0, 2]
    assert predictive.score(row) - np.log(2 * np.pi * noise).sum() / 2 == pytest.approx(
        dense(z, x) - dense(z[1:], x[1:])
    )

    predictive.exchange(row, 1.0)
    assert_allclose(row.covariance, np.linalg.inv(z.T @ z + np.eye(4) / spread), atol=1e-10)
    assert_allclose(row.mean, row.covariance @ z.T @ x, atol=1e-10)


@given(st.floats(-40, 100))
def test_the_table_of_the_normal_distribution_is_accurate(x):
    assert predictive.log_normal_cdf(x) == pytest.approx(special.log_ndtr(x), abs=2e-6)


MEMBERS = np.array([[1, 0], [1, 0], [1, 0], [0, 1], [0, 1]], bool)
WEIGHTS = np.array([[0.2, -0.1, -1.0], [1.5, 0.0, 1.0], [-0.5, 2.0, 1.5]])
NOISE, NEW_ROW = np.array([0.3, 0.5, 1.0]), np.array([1.0, 1.6, 1.0])


def likelihood(z, new=0):
    """Two real cells and a yes, with `new` features that no other row has."""
    means, deviations = WEIGHTS[0] + z @ WEIGHTS[1:], np.sqrt(NOISE * (1 + 2.0 * new))
    return stats.norm.pdf(NEW_ROW, means, deviations)[:2].prod() * stats.norm.cdf(means[2] / deviations[2])


def summed_over_features(chances, new_rate=0.0):
    return sum(
        np.where(z, chances, 1 - chances).prod() * stats.poisson.pmf(new, new_rate) * likelihood(np.array(z), new)
        for z in product((0, 1), repeat=2)
        for new in range(8)
    )


def annealed(model, features, members, links, rates):
    bits = (np.packbits(flags.T, axis=1) for flags in (features, members))
    draw = Draw(5, *bits, np.array(links, np.int8).reshape(-1, 2), WEIGHTS, NOISE, rates, 0.0)
    rows = np.tile(NEW_ROW, (6000, 1))
    return np.exp(anneal(model_named(model), draw, rows, 2, 10, np.random.default_rng(0)).log_density).mean()


def test_a_new_rows_density_in_the_flat_model():
    found = annealed("ibp", MEMBERS, MEMBERS[:, :0], [], Rates(3.0, 1.0, 2.0, 0.0, 1.0, 0.0))
    assert found == pytest.approx(summed_over_features(np.array([3, 2]) / 6, 3.0 / 6), rel=0.04)


def test_a_new_rows_density_among_clusters():
    links = np.array([[1, 0], [1, 1]])
    found = annealed("dp-ibp", MEMBERS @ (links == 1), MEMBERS, links, Rates(3.0, 2.0, 2.0, 0.0, 1.0, 0.0))
    fresh = summed_over_features(np.array([2, 1]) / 3, 3.0 / 3)
    assert found == pytest.approx((3 * likelihood(links[0]) + 2 * likelihood(links[1]) + 2.0 * fresh) / 7, rel=0.04)


def test_a_new_rows_density_with_inhibition():
    links, shares = np.array([[1, -1], [1, 1]]), np.array([3, 2]) / 6
    found = annealed("inhibition", MEMBERS @ (links == 1), MEMBERS, links, Rates(1.0, 1e-9, 2.0, 0.2, 0.3, 0.1))
    exact = sum(
        np.where(c, shares, 1 - shares).prod()
        * summed_over_features((1 - 0.2 ** (c @ (links == 1))) * 0.3 ** (c @ (links == -1)))
        for c in np.array(list(product((0, 1), repeat=2)))
    )
    assert found == pytest.approx(exact, rel=0.04)
