"""Small random systems, and their likelihood by dense algebra that shares nothing with the engine."""

from dataclasses import replace

import numpy as np
from scipy.linalg import solve_discrete_lyapunov, toeplitz
from scipy.special import softmax
from scipy.stats import multivariate_normal

from whyfore.model.equations import FIRST_VALUE_SD, Equation, Prior, System, Term

START = 4
SHAPES = np.array([[1.0, 0, 0], [0, 0.5, 0.5], [0.2, 0.3, 0.5]])


def random_system(seed, steps=22, gaps=0.3, curved=False):
    """A loop 0 ⇄ 1, a latent concept 2 that 1 drives and that drives 3, and an indicator 4 of 2's four-step means."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(5, steps))
    values[rng.random(values.shape) < gaps] = np.nan
    values[2] = np.nan
    values[4] = np.where(np.arange(steps) % 4 == 3, rng.normal(size=steps), np.nan)
    values[4, :START] = np.nan
    delays = (Prior(0, 1),) * 3
    terms = [
        [Term(1, Prior(-0.3, 0.2), 1, SHAPES, delays)],
        [Term(0, Prior(0.4, 0.2), 1)],
        [Term(1, Prior(0.5, 0.3), 0, SHAPES, delays)],
        [Term(2, Prior(0.5, 0.3)), Term(0, Prior(0.2, 0), 2)],
    ]
    if curved:
        terms[2][0] = replace(terms[2][0], bends=rng.normal(size=(3, steps)), curve=delays)
    features = np.array([np.ones(steps), np.sin(np.arange(steps))])
    equations = [
        Equation(
            i, START, steps, np.ones(steps), Prior(-0.5, 0.3), 0.05, (Prior(0.3, 0.4),) * order, features,
            (Prior(0, 0.5),) * 2, tuple(terms[i]),
        )
        for i, order in enumerate([3, 1, 2, 0])
    ]  # fmt: skip
    mean = Term(2, Prior(1, 0.2), 0, np.full((1, 4), 0.25))
    seen = np.isfinite(values[4]) * rng.uniform(0.5, 2, steps)
    equations.append(Equation(4, START, steps, seen, Prior(-1, 0.3), 0.0, (), features[:1], (Prior(0, 1),), (mean,)))
    return System(values, values, tuple(equations))


def dense_law(system, scores):
    """The mean and covariance of all values, flattened, given those that are known before the equations start."""
    count, steps = system.values.shape
    scores = iter(scores)

    def draw(priors):
        return np.array([prior.centre + (prior.spread and prior.spread * next(scores)) for prior in priors])

    links, shift = np.zeros((count * steps,) * 2), np.nan_to_num(system.values).ravel()
    noise = np.diag(np.isnan(system.values).ravel() * FIRST_VALUE_SD**2)
    for equation in system.equations:
        times = np.arange(equation.start, equation.stop)
        rows = equation.series * steps + times
        variance = equation.floor**2 + np.exp(2 * draw([equation.noise])[0])
        own = variance * toeplitz(_autocovariances(np.tanh(draw(equation.memory)), len(times)))
        widths = 1 / np.where(equation.weights > 0, equation.weights, 1)[times]
        noise[np.ix_(rows, rows)] = own * np.outer(widths, widths)
        shift[rows] = draw(equation.coefficients) @ equation.features[:, times]
        for term in equation.terms:
            weights = draw([term.strength])[0] * softmax(draw(term.delays)) @ term.shapes
            bend = softmax(draw(term.curve)) @ term.bends if term.curve else np.zeros(steps)
            for lag, weight in enumerate(weights, term.first_lag):
                links[rows, term.source * steps + times - lag] += weight
                shift[rows] += weight * bend[times - lag]
    spread = np.linalg.inv(np.eye(len(links)) - links)
    return spread @ shift, spread @ noise @ spread.T


def observed_cells(system):
    return (np.isfinite(system.values) & (np.arange(system.values.shape[1]) >= START)).ravel()


def dense_log_likelihood(system, scores):
    mean, covariance = dense_law(system, scores)
    seen = observed_cells(system)
    return multivariate_normal(mean[seen], covariance[np.ix_(seen, seen)]).logpdf(system.values.ravel()[seen])


def _autocovariances(partials, count):
    """Of an autoregression with unit shocks, from its companion form's Lyapunov equation."""
    weights = np.zeros(0)
    for partial in partials:
        weights = np.append(weights - partial * weights[::-1], partial)
    companion = np.eye(len(weights) + 1, k=-1)
    companion[0, :-1] = weights
    state = solve_discrete_lyapunov(companion, np.diag(np.eye(len(companion))[0]))
    return [(np.linalg.matrix_power(companion, lag) @ state)[0, 0] for lag in range(count)]
