from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.tsa.statespace.sarimax import SARIMAX

from tests.model.systems import dense_law, dense_log_likelihood, observed_cells, random_system
from whyfore.graph.priors import normal, with_doubt
from whyfore.model.engine.problem import Problem
from whyfore.model.equations import FIRST_VALUE_SD, Equation, Prior


def log_likelihood(problem, scores):
    """The engine's density with its prior taken out and its constants put back."""
    weights = np.concatenate([equation.weights[equation.start : equation.stop] for equation in problem.equations])
    unknowns = problem.front.unknowns[problem.front.unknowns["series"] >= 0]
    first_values = np.count_nonzero(unknowns["diagonal"])
    observed = np.count_nonzero(weights) + first_values - len(unknowns)
    constant = np.log(weights[weights > 0]).sum() - first_values * np.log(FIRST_VALUE_SD)
    return (
        problem.evaluate(problem.density(), scores)[0]
        + scores @ scores / 2
        + constant
        - observed * np.log(2 * np.pi) / 2
    )


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.sampled_from([0.0, 0.1, 0.6]), st.booleans())
def test_likelihood_matches_a_dense_gaussian_with_gaps_loops_and_latent_concepts(seed, gaps, curved):
    system = random_system(seed, gaps=gaps, curved=curved)
    problem = Problem.build(system.equations, system.values)
    scores = np.random.default_rng(seed).normal(size=len(problem.free))

    assert log_likelihood(problem, scores) == pytest.approx(dense_log_likelihood(system, scores), abs=1e-8)


def test_likelihood_matches_a_kalman_filter():
    values = np.random.default_rng(3).normal(size=(1, 60))
    values[0, [0, 7, 8, 30]] = np.nan
    first, second, sd = 0.7, -0.4, 0.8
    memory = Prior(np.arctanh(first), 1), Prior(np.arctanh(second), 1)
    equation = Equation(0, 0, 60, np.ones(60), Prior(np.log(sd), 1), 0, memory, np.zeros((0, 60)), ())

    expected = SARIMAX(values[0], order=(2, 0, 0)).loglike([first * (1 - second), second, sd**2])

    assert log_likelihood(Problem.build([equation], values), np.zeros(3)) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("steps", [6, 22])
@pytest.mark.parametrize("gaps", [0.0, 0.4])
def test_gradient_matches_finite_differences(steps, gaps):
    system = random_system(5, steps=steps, gaps=gaps, curved=True)
    first, *others = system.equations
    from_words = Prior.of(with_doubt(normal(0.3, 0.1), 1))
    weights = np.random.default_rng(0).uniform(0.5, 1.5, steps)
    first = replace(first, weights=weights, terms=(replace(first.terms[0], strength=from_words),))
    problem = Problem.build([first, *others], system.values)
    density, scores = problem.density(), np.random.default_rng(1).normal(size=len(problem.free))

    def height(step):
        return problem.evaluate(density, scores + step)[0]

    expected = [(height(step) - height(-step)) / 2e-6 for step in 1e-6 * np.eye(len(scores))]
    assert_allclose(problem.evaluate(density, scores)[1], expected, rtol=1e-5, atol=1e-5)


def test_unknown_values_are_drawn_from_their_conditional_law():
    system = random_system(2)
    problem = Problem.build(system.equations, system.values)
    scores = np.random.default_rng(2).normal(size=len(problem.free))
    series, times = problem.cells
    cells, seen = (series * system.values.shape[1] + times)[series >= 0], observed_cells(system)
    mean, covariance = dense_law(system, scores)
    gain = np.linalg.solve(covariance[np.ix_(seen, seen)], covariance[np.ix_(seen, cells)]).T
    mean = mean[cells] + gain @ (system.values.ravel() - mean)[seen]
    covariance = covariance[np.ix_(cells, cells)] - gain @ covariance[np.ix_(seen, cells)]

    draws = problem.complete(np.tile(scores, (6000, 1)), np.random.default_rng(0)).unknowns[:, series >= 0]

    whitened = np.linalg.solve(np.linalg.cholesky(covariance), (draws - mean).T)
    assert_allclose(whitened.mean(axis=1), 0, atol=0.06)
    assert_allclose(np.cov(whitened), np.eye(len(cells)), atol=0.08)
