"""How the warm-up scores states of the flat model. The weights are integrated out, and the noise is at its best."""

import math

import numpy as np
from scipy.special import betaln, entr, expit, gammaln, log_ndtr

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.features.prior import harmonic
from whyfore.features.sampler.likelihood import log_densities
from whyfore.features.sampler.state import State
from whyfore.features.sampler.sweep import weight_posterior

_LEAST_PROBITS = 0.3  # smaller weights on a binary column say too little about a row to be worth their time


def promise(state: State, features: BoolArray, squares: FloatArray) -> float:
    """A quick log p(X, Z) for an edit. It takes drawn cells as seen; `squares` are the columns' sums of squares."""
    design = np.column_stack([np.ones(len(features)), features])
    root, mean = weight_posterior(design, state.filled, state.rates.spread)
    left = (
        squares - np.einsum("kd,kd->d", mean, design.T @ design @ mean) - 2 * (mean**2).sum(axis=0) / state.rates.spread
    )
    noise, by_column = _best_noise(state, left.clip(min=0), np.full_like(state.cells.counts, len(design)))
    return float(by_column.sum()) + _weights_term(state, root, mean, noise) + _log_prior(design)


def closeness(state: State) -> float:
    """log p(seen cells | Z)."""
    return _fit(state, state.design())[0]


def merit(state: State) -> float:
    """log p(seen cells, Z) plus the entropy of Z given the rest, which roughly sums over what the cells leave open.

    Without the entropy, a feature would be charged for every row in which its columns are missing.
    """
    design = state.design()
    likelihood, means, mean, noise = _fit(state, design)
    shares, gains = (
        design[:, 1:].mean(axis=0).clip(1e-9, 1 - 1e-9),
        _gains(state, design[:, 1:], means, mean[1:], noise),
    )
    chances = expit(gains + np.log(shares / (1 - shares)))
    return likelihood + _log_prior(design) + float(entr(chances).sum() + entr(1 - chances).sum())


def _gains(state: State, on: FloatArray, means: FloatArray, weights: FloatArray, noise: FloatArray) -> FloatArray:
    """Each row's log likelihood with each feature on, less that with it off."""
    real, values, seen = slice(state.cells.reals), state.cells.values, state.cells.seen
    pulls = (weights / noise)[:, real].T
    gains = ((state.filled - means) * seen)[:, real] @ pulls + (on - 0.5) * (
        seen[:, real] @ (pulls * weights[:, real].T)
    )
    for k, weight in enumerate(weights if real.stop < len(noise) else ()):
        moved = real.stop + np.flatnonzero(np.abs(weight[real.stop :]) > _LEAST_PROBITS)
        signs, off = np.nan_to_num(values[:, moved]), means[:, moved] - np.outer(on[:, k], weight[moved])
        gains[:, k] += (log_ndtr(signs * (off + weight[moved])) - log_ndtr(signs * off)).sum(axis=1)
    return np.asarray(gains)


def _fit(state: State, design: FloatArray) -> tuple[float, FloatArray, FloatArray, FloatArray]:
    cells = state.cells
    root, mean = weight_posterior(design, state.filled, state.rates.spread)
    means = design @ mean
    residuals = (state.filled - means) * cells.seen
    noise, by_column = _best_noise(state, np.einsum("nd,nd->d", residuals, residuals), cells.counts)
    binary = slice(cells.reals, None)
    by_column[binary] = np.nansum(log_densities(cells.values[:, binary], 0, means[:, binary], noise[binary]), axis=0)
    return float(by_column.sum()) + _weights_term(state, root, mean, noise), means, mean, noise


def _best_noise(state: State, squares: FloatArray, counts: IntArray) -> tuple[FloatArray, FloatArray]:
    """Each column's noise, and its log likelihood at that noise."""
    shape, rate = state.priors.noise_precision
    squares = squares + counts * state.cells.rounding + 2 * rate
    noise = squares / (counts + 2 * shape)
    noise[state.cells.reals :] = 1
    return noise, -0.5 * (counts * np.log(noise) + squares / noise)


def _weights_term(state: State, root: FloatArray, mean: FloatArray, noise: FloatArray) -> float:
    """What integrating out the weights adds, with their spread near its best."""
    (shape, rate), sizes = state.priors.weight_precision, float((mean**2 / noise).sum())
    spread = (sizes + len(noise) * (root**2).sum() + 2 * rate) / (mean.size + 2 * shape)
    return float(len(noise) * np.log(root.diagonal()).sum() - mean.size / 2 * math.log(spread) - sizes / (2 * spread))


def _log_prior(design: FloatArray) -> float:
    """The buffet's probability of the features, with its rate integrated out."""
    rows, users = len(design), (np.ones(len(design)) @ design)[1:]
    users = users[users > 0]
    rate_term = gammaln(len(users) + 1) - (len(users) + 1) * math.log1p(harmonic(rows))
    return float(rate_term + betaln(users, rows - users + 1).sum())
