"""One sweep of the chain: cells, rows, weights, links, hyperparameters."""

import math

import numpy as np
from numpy.random import Generator
from scipy.linalg import lapack

from whyfore.common.arrays import FloatArray
from whyfore.features.models import BUFFET, CLUSTERS, FLAT
from whyfore.features.prior import harmonic
from whyfore.features.sampler.links import BLOCKED, ESCAPED, FAILED, WORKED, Fit, make_roster, update_links
from whyfore.features.sampler.predictive import make_row
from whyfore.features.sampler.row_moves import make_scratch
from whyfore.features.sampler.rows import fill_cells, update_rows
from whyfore.features.sampler.state import CATEGORIES, FEATURES, Rates, State

CANDIDATES = 48  # clusters that a row considers in one sweep, on average, at most
_FULL_HEAT, _NO_EVIDENCE = np.ones(1), np.empty(0)


def sweep(state: State, rng: Generator) -> None:
    """Update everything once, in place. The posterior is left unchanged."""
    redraw_cells(state, rng)
    redraw_rows(state, rng)
    residuals = redraw_weights(state, rng)
    tries = np.zeros(4) if state.model.layout == FLAT else redraw_links(state, residuals, rng)
    redraw_rates(state, tries, rng)


def weight_posterior(design: FloatArray, filled: FloatArray, spread: float) -> tuple[FloatArray, FloatArray]:
    """An upper triangular R with RR' = P = (Z'Z + I/g)⁻¹, and μ = P Z'X."""
    gram = design.T @ design
    gram.flat[:: len(gram) + 1] += 1 / spread
    root = lapack.dtrtri(lapack.dpotrf(gram)[0])[0]
    return root, root @ (root.T @ (design.T @ filled))


def redraw_cells(state: State, rng: Generator) -> None:
    means = state.design() @ state.weights[state.features]
    fill_cells(state.cells.values, state.cells.reals, means, state.noise, state.filled, rng)


def redraw_rows(state: State, rng: Generator) -> None:
    """The posterior of the weights is worked out afresh here, which also clears rounding drift."""
    layers, used, rows = state.layers, state.features, len(state.filled)
    layers.extent[FEATURES], layers.extent[CATEGORIES] = used[-1] + 1, state.categories.max(initial=-1) + 1
    root, mean = weight_posterior(state.design(), state.filled, state.rates.spread)
    row = make_row(len(state.weights), used, root @ root.T, mean, state.rates.spread, layers.extent, state.cells.reals)
    update_rows(
        state.model.layout, state.cells.values, state.filled, state.noise, row, layers, make_scratch(layers),
        state.rates, rows, rows / CANDIDATES, _FULL_HEAT, _NO_EVIDENCE, rng,
    )  # fmt: skip


def redraw_weights(state: State, rng: Generator) -> FloatArray:
    """Draw the weights, the noise of each real column, and the weights' spread. Returns the residuals, 0 if missing."""
    design, cells, priors = state.design(), state.cells, state.priors
    root, mean = weight_posterior(design, state.filled, state.rates.spread)
    weights = mean + root @ rng.standard_normal(mean.shape) * np.sqrt(state.noise)
    state.weights[state.features] = weights
    residuals = design @ weights
    np.subtract(state.filled, residuals, out=residuals)
    residuals *= cells.seen

    sizes = np.einsum("kd,kd->d", weights, weights)
    squares = np.einsum("nd,nd->d", residuals, residuals) + sizes / state.rates.spread + cells.counts * cells.rounding
    shape, rate = priors.noise_precision
    drawn = (rate + squares / 2) / rng.standard_gamma(shape + (cells.counts + len(weights)) / 2)
    state.noise[: cells.reals] = drawn[: cells.reals]
    spread = 1 / _gamma(priors.weight_precision, weights.size / 2, float(sizes @ (0.5 / state.noise)), rng)
    state.rates = state.rates._replace(spread=spread)
    return np.asarray(residuals)


def redraw_links(state: State, residuals: FloatArray, rng: Generator) -> FloatArray:
    """Returns the counts of the links' tries."""
    layers, tries = state.layers, np.zeros(4)
    fit = Fit(residuals, state.cells.seen / state.noise, state.weights, state.noise)
    orders = np.zeros_like(layers.carriers), np.zeros_like(layers.sizes)
    update_links(layers, fit, make_roster(layers, len(state.noise)), state.rates, *orders, tries, rng)
    return tries


def redraw_rates(state: State, tries: FloatArray, rng: Generator) -> None:
    model, priors, rows = state.model, state.priors, len(state.filled)
    features, categories = len(state.features) - 1, len(state.categories)
    _, category_rate, spread, failure, escape, inhibition = state.rates
    feature_rate = _gamma(priors.feature_rate, features, harmonic(rows if model.layout == FLAT else categories), rng)
    if model.layout == BUFFET:
        category_rate = _gamma(priors.category_rate, categories, harmonic(rows), rng)
    elif model.layout == CLUSTERS:
        # Γ(α)/Γ(α + N) is a beta integral, and α is conjugate given its variable (Escobar and West, 1995).
        category_rate = _gamma(
            priors.category_rate, categories, -math.log(_beta((category_rate, rows), 0, 0, rng)), rng
        )
    if model.noisy:
        failure = _beta(priors.failure, tries[FAILED], tries[WORKED], rng)
    if model.inhibits:
        escape = _beta(priors.escape, tries[ESCAPED], tries[BLOCKED], rng)
        inhibitors = np.count_nonzero(state.layers.links < 0)
        unlinked = features * categories - np.count_nonzero(state.layers.links)
        inhibition = _beta(priors.inhibition, int(inhibitors), int(unlinked), rng)
    state.rates = Rates(feature_rate, category_rate, spread, failure, escape, inhibition)


def _gamma(prior: tuple[float, float], shape: float, rate: float, rng: Generator) -> float:
    return max(rng.standard_gamma(prior[0] + shape) / (prior[1] + rate), 1e-300)


def _beta(prior: tuple[float, float], yes: float, no: float, rng: Generator) -> float:
    return min(max(rng.beta(prior[0] + yes, prior[1] + no), 1e-300), 1 - 1e-15)
