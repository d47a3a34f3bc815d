import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist

from whyfore import WhyforeError
from whyfore.monotone import HintedRegressor, KernelDensity, fit_with_hint, hint_pairs, hint_penalty
from whyfore.monotone.hinted import tanh_network


def linear(parameters, inputs):
    return inputs @ parameters, lambda weights: weights @ inputs


def test_the_width_maximises_leave_one_out_likelihood():
    points = np.random.default_rng(0).normal(size=(50, 2)) * [1, 100]
    squares = cdist(*[points / points.std(axis=0)] * 2, "sqeuclidean") + np.diag(np.full(50, np.inf))
    widths = np.linspace(0.2, 1, 200)
    likelihoods = [np.log(np.exp(-squares / (2 * h * h)).sum(axis=1) / h**2).sum() for h in widths]

    assert KernelDensity.of(points).width == pytest.approx(widths[np.argmax(likelihoods)], rel=0.02)
    assert KernelDensity.of(np.tile(points, (3, 1))).width == pytest.approx(KernelDensity.of(points).width)


def test_pairs_move_one_column_its_own_way_and_keep_coarse_values():
    rng = np.random.default_rng(0)
    points = np.column_stack([rng.normal(size=80), rng.choice([0, 2, 5], 80), rng.normal(size=80), np.ones(80)])
    pairs = hint_pairs(points, [1, -1, 0, 1], 30)
    moves = pairs.high - pairs.low

    assert_allclose(moves[:30], np.tile([0.1 * points[:, 0].std(), 0, 0, 0], (30, 1)))
    assert {tuple(move) for move in moves[30:]} == {(0, -2, 0, 0), (0, -3, 0, 0)}
    assert set(pairs.low[:, 1]) == {0, 2, 5}


def test_penalty_gradient_matches_differences():
    rng = np.random.default_rng(1)
    pairs, parameters = hint_pairs(rng.normal(size=(40, 2)), [1, -1], 50), rng.normal(size=13)

    def violation(theta):
        return pairs.mean_squared_violation(lambda x: tanh_network(theta, x)[0])

    value, gradient = hint_penalty(tanh_network, parameters, pairs)
    assert value == pytest.approx(violation(parameters))
    assert value > 0
    assert_allclose(gradient, approx_fprime(parameters, violation, 1e-7), atol=1e-7)


def test_a_wrong_way_slope_shrinks_as_ridge_regression_says():
    x = np.random.default_rng(2).normal(size=(100, 1))
    fitted = fit_with_hint(linear, np.zeros(1), x, -x[:, 0], hint_pairs(x, 1, 400), strength=300)

    assert fitted[0] == pytest.approx(-np.mean(x**2) / (np.mean(x**2) + 300 * (0.1 * x.std()) ** 2), rel=1e-4)
    with pytest.raises(WhyforeError, match="Did you mean 'logistic'"):
        fit_with_hint(linear, np.zeros(1), x, x[:, 0], hint_pairs(x, 1), loss="logit")


def test_the_hint_cuts_violations_and_error():
    rng = np.random.default_rng(3)
    x = rng.normal(size=(1100, 3))
    truth = np.tanh(2 * x[:, 0]) - 0.5 * x[:, 1]
    y, fresh = truth[:100] + rng.normal(0, 0.7, 100), hint_pairs(x[:100], [1, -1, 1], rng=9)
    plain, hinted = (HintedRegressor([1, -1, 1], strength=s).fit(x[:100], y) for s in (0, 5000))

    assert fresh.mean_squared_violation(hinted.predict) < fresh.mean_squared_violation(plain.predict) / 100
    assert hinted.score(x[100:], truth[100:]) > plain.score(x[100:], truth[100:])
