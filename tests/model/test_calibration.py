"""Simulation-based calibration (Talts et al., 2018): the truth's rank among the draws must be uniform."""

import numpy as np
from scipy.stats import kstest

from tests.model.systems import dense_law, observed_cells, random_system
from whyfore.graph.priors import STRENGTHS, normal, with_doubt
from whyfore.model.engine.chain import BRIEF, Chain
from whyfore.model.engine.peak import find_peak
from whyfore.model.engine.problem import Problem
from whyfore.model.equations import Equation, Prior, Term


def draws_from(problem, rng, count):
    density = problem.density()
    peak = find_peak(lambda scores: problem.evaluate(density, scores), np.zeros(len(problem.free)))
    chain = Chain.warmed_up(density, peak, rng, 10**6, BRIEF)
    chain.advance(count)
    return chain.draws, lambda scores: problem.evaluate(density, scores)[0]


def test_ranks_are_uniform_with_gaps_a_loop_and_a_latent_concept():
    system, rng = random_system(1, steps=16), np.random.default_rng(0)
    size, seen, ranks = len(Problem.build(system.equations, system.values).free), observed_cells(system), []
    for _ in range(120):
        truth = rng.normal(size=size)
        mean, covariance = dense_law(system, truth)
        values = system.values.copy()
        values.ravel()[seen] = rng.multivariate_normal(mean[seen], covariance[np.ix_(seen, seen)], method="cholesky")
        draws, height = draws_from(Problem.build(system.equations, values), rng, 99)
        # The density's own rank catches a sampler that ignores the data, which the parameters' ranks cannot.
        below = [*(draws < truth).sum(axis=0), sum(height(draw) < height(truth) for draw in draws)]
        ranks.append((np.array(below) + rng.random(size + 1)) / 100)

    assert min(kstest(column, "uniform").pvalue for column in np.transpose(ranks)) > 0.01 / size
    assert kstest(np.ravel(ranks), "uniform").pvalue > 0.01


def test_a_prior_from_words_gives_the_posterior_that_quadrature_does():

    rng = np.random.default_rng(2)
    cause = rng.normal(size=12)
    values = np.array([cause, 0.1 * cause + rng.normal(size=12)])
    masses = with_doubt(normal(0.6, 0.2), 1)
    equation = Equation(1, 0, 12, np.ones(12), Prior(0, 0), 0, (), np.zeros((0, 12)), (), (Term(0, Prior.of(masses)),))
    problem = Problem.build([equation], values)

    strengths = problem.complete(draws_from(problem, rng, 8000)[0], rng).parameters[:, problem.strengths[0]]

    posterior = masses * np.exp(-((values[1] - STRENGTHS[:, None] * cause) ** 2).sum(axis=1) / 2)
    mean = np.average(STRENGTHS, weights=posterior)
    assert abs(strengths.mean() - mean) < 0.02
    assert abs(strengths.std() / np.sqrt(np.average((STRENGTHS - mean) ** 2, weights=posterior)) - 1) < 0.06
