"""How far Markov chains can be trusted (Vehtari, Gelman, Simpson, Carpenter and Bürkner, 2021).

Draws are shaped (chains, draws, ...), and the results have the trailing shape.
"""

import numpy as np
from scipy import fft
from scipy.special import ndtri

from whyfore.common.arrays import FloatArray


def effective_draws(draws: FloatArray) -> FloatArray:
    """The bulk effective sample size. A quantity that never moves has as many effective draws as draws."""
    scores = _normal_scores(_split(draws))
    total = scores.shape[-1] * scores.shape[-2]
    within, pooled = _variances(scores)
    with np.errstate(invalid="ignore", divide="ignore"):
        correlation = 1 - (within[..., None] - _autocovariance(scores).mean(axis=-2)) / pooled[..., None]
    correlation[..., 0] = 1
    # Geyer's initial monotone sequence: sums of neighbouring lags are positive and fall.
    even = correlation.shape[-1] // 2 * 2
    pairs = np.minimum.accumulate(correlation[..., 0:even:2] + correlation[..., 1:even:2], axis=-1)
    time = np.maximum(2 * pairs.clip(min=0).sum(axis=-1) - 1, 1 / np.log10(total))
    return np.asarray(np.where(pooled > 0, total / time, total), dtype=np.float64)


def rhat(draws: FloatArray) -> FloatArray:
    """Split R-hat on ranks: the worse of its values for the chains' centres and for their spreads."""
    halves = _split(draws)
    folded = np.abs(halves - np.median(halves, axis=(-2, -1), keepdims=True))
    return np.asarray(np.maximum(_plain_rhat(_normal_scores(halves)), _plain_rhat(_normal_scores(folded))))


def _split(draws: FloatArray) -> FloatArray:
    """Each chain as two, shaped (..., chains, draws)."""
    draws = np.asarray(draws, dtype=np.float64)
    half = draws.shape[1] // 2
    return np.ascontiguousarray(np.moveaxis(np.concatenate([draws[:, :half], draws[:, -half:]]), (0, 1), (-2, -1)))


def _normal_scores(chains: FloatArray) -> FloatArray:
    """The normal quantile of each draw's rank; equal draws share their mean rank."""
    count = chains.shape[-2] * chains.shape[-1]
    flat = chains.reshape(-1, count)
    order = flat.argsort(axis=1)
    rises = np.diff(np.take_along_axis(flat, order, axis=1), axis=1) > 0
    place = np.arange(count)
    first = np.maximum.accumulate(np.insert(rises, 0, True, axis=1) * place, axis=1)
    last = count - 1 - np.maximum.accumulate(np.insert(rises[:, ::-1], 0, True, axis=1) * place, axis=1)[:, ::-1]
    by_twice_the_rank = ndtri((np.arange(2 * count - 1) / 2 + 0.625) / (count + 0.25))
    scores = np.empty_like(flat)
    np.put_along_axis(scores, order, by_twice_the_rank[first + last], axis=1)
    return scores.reshape(chains.shape)


def _variances(chains: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The variance within chains, and the estimate that also counts the variance between them."""
    length = chains.shape[-1]
    within = chains.var(axis=-1, ddof=1).mean(axis=-1)
    return within, within * (length - 1) / length + chains.mean(axis=-1).var(axis=-1, ddof=1)


def _plain_rhat(chains: FloatArray) -> FloatArray:
    within, pooled = _variances(chains)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(pooled > 0, np.sqrt(pooled / within), 1.0)


def _autocovariance(chains: FloatArray) -> FloatArray:
    length = chains.shape[-1]
    padded = fft.next_fast_len(2 * length, real=True)
    spectrum = fft.rfft(chains - chains.mean(axis=-1, keepdims=True), padded)
    return np.asarray(fft.irfft(spectrum.real**2 + spectrum.imag**2, padded)[..., :length] / length)
