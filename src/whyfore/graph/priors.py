"""From what is said of an edge to a density for its strength β, in standard deviations.

A statement whose cause changes by a and whose effect by b gives the angle θ = atan(±b/a), and β = κ·tan θ. A density
is held as shares of belief at each of STRENGTHS.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtr

from whyfore.common.arrays import FloatArray
from whyfore.graph.adjectives import LOG_SIZES, Adjectives
from whyfore.graph.edge import Edge

SPOKEN_TO_FITTED = 0.35  # κ; at 1, a loop of typical edges would have a gain near 1
SCORES = np.linspace(-8, 8, 161)  # the scores at which a prior is tabulated
_BOUNDS = 0.1 * np.sinh(np.linspace(-6, 6, 401))  # cells are finest near zero, and reach ±20
STRENGTHS = (_BOUNDS[1:] + _BOUNDS[:-1]) / 2

_DOUBT = 0.2  # the belief in "anything" that one source leaves; more sources leave less
_LEAST_DOUBT, _MOST_DOUBT = 0.06, 0.5
_WRONG_WAY = 0.1  # of that belief, the part on the other side of zero
_ANYTHING = np.diff(stdtr(4, _BOUNDS / 0.45))
_NO_EFFECT = np.diff(ndtr(_BOUNDS / 0.04))
_TAPER = 2.0  # strengths far past this fade out, or loops built on words alone would explode
_LOOSE_WORDING = 0.1  # the chance that an adjective says nothing of the size
_STEP = LOG_SIZES[1] - LOG_SIZES[0]
_LOG_RATIOS = np.arange(1 - len(LOG_SIZES), len(LOG_SIZES)) * _STEP


def spoken(edge: Edge, adjectives: Adjectives, kappa: float = SPOKEN_TO_FITTED) -> FloatArray:
    """The sizes that the words give, in the directions that the sources give."""
    below = np.interp(
        np.log(_BOUNDS[_BOUNDS >= 0].clip(1e-9) / kappa), _LOG_RATIOS + _STEP / 2, _ratios(edge, adjectives).cumsum()
    )
    rising = np.concatenate([np.zeros(len(STRENGTHS) // 2), np.diff(below)]) * np.exp(-((STRENGTHS / _TAPER) ** 2) / 2)
    rising /= rising.sum()
    return np.asarray(edge.up * rising + edge.down * rising[::-1] + edge.none * _NO_EFFECT)


def with_doubt(masses: FloatArray, sources: float) -> FloatArray:
    """Mix in a broad part that covers zero and both signs, so that enough data can overrule words.

    Reports mistake the size of an effect far more often than its direction, so that part leans the way that they do.
    """
    masses = masses / masses.sum()
    doubt = np.clip(_DOUBT / max(sources, 1e-9), _LEAST_DOUBT, _MOST_DOUBT)
    wrong = np.clip(_WRONG_WAY**sources, _WRONG_WAY**2, 0.5)
    rising = wrong + (1 - 2 * wrong) * masses[STRENGTHS > 0].sum()
    anything = 2 * _ANYTHING * np.where(STRENGTHS > 0, rising, 1 - rising)
    return np.asarray((1 - doubt) * masses + doubt * anything)


def normal(mean: FloatArray | float, sd: FloatArray | float) -> FloatArray:
    """Normal densities, along a new last axis."""
    return np.asarray(np.diff(ndtr((_BOUNDS - np.asarray(mean)[..., None]) / np.asarray(sd)[..., None])))


def quantile(masses: FloatArray, shares: ArrayLike) -> FloatArray:
    """The strengths below which these shares of belief lie."""
    return np.asarray(np.interp(np.asarray(shares) * masses.sum(), np.append(0, np.cumsum(masses)), _BOUNDS))


def share_below(masses: FloatArray, strengths: FloatArray) -> FloatArray:
    return np.asarray(np.interp(strengths, _BOUNDS, np.append(0, np.cumsum(masses))) / masses.sum())


def _ratios(edge: Edge, adjectives: Adjectives) -> FloatArray:
    """The density of log(b/a). Each independent source's adjectives sharpen it; the analyst's adjective overrules."""
    typical = (np.abs(LOG_SIZES) < _STEP / 2).astype(float)  # a cause without an adjective changes by 1

    def ratio(cause: FloatArray | None, effect: FloatArray | None) -> FloatArray:
        return np.convolve(adjectives.pool if effect is None else effect, (typical if cause is None else cause)[::-1])

    if (stated := adjectives.find(edge.adjective)) is not None:
        return ratio(None, stated)
    sized = []
    for item in edge.evidence:
        sizes = adjectives.find(item.statement.cause_adjective), adjectives.find(item.statement.effect_adjective)
        if item.sign != 0 and item.weight > 0 and any(size is not None for size in sizes):
            sized.append((item.weight, ratio(*sizes)))
    if not sized:
        return ratio(None, None)
    weights, densities = map(np.array, zip(*sized, strict=True))
    # Up to one source's worth, statements are averaged. Past that, each further one multiplies in.
    average = weights @ densities / weights.sum()
    loose = (1 - _LOOSE_WORDING) * densities + _LOOSE_WORDING * average + 1e-12
    logs = np.log(average + 1e-300) + max(1 - 1 / weights.sum(), 0) * (weights @ np.log(loose))
    masses = np.exp(logs - logs.max())
    return np.asarray(masses / masses.sum())
