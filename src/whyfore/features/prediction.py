"""What the draws predict for cells: means, intervals and densities, all in standard units."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.features.sampler.chain import Draw
from whyfore.features.sampler.likelihood import expected_cells, log_densities

_MOST_AT_ONCE = 5_000_000


def spaced(draws: Sequence[Draw], most: int) -> list[Draw]:
    """At most `most` of the draws, evenly spaced."""
    return [draws[place] for place in np.linspace(0, len(draws) - 1, min(most, len(draws))).astype(int)]


def mean_cells(draws: Sequence[Draw], rows: BoolArray, reals: int) -> FloatArray:
    """The posterior mean of every cell in the chosen rows; other rows hold 0."""
    means = np.zeros((len(rows), len(draws[0].noise)))
    means[rows] = sum(expected_cells(draw.means(draw.features[rows]), reals) for draw in draws)
    return means / len(draws)


def quantile_cells(draws: Sequence[Draw], wanted: BoolArray, reals: int, level: float) -> FloatArray:
    """A quantile of each wanted real cell's value, and of each wanted binary cell's expectation."""
    found, rows = np.zeros(wanted.shape), np.flatnonzero(wanted.any(axis=1))
    for block in np.array_split(rows, 1 + wanted.sum() * len(draws) // _MOST_AT_ONCE):
        places, columns = np.nonzero(wanted[block])
        means = np.array([draw.means(draw.features[block])[places, columns] for draw in draws])
        deviations = np.sqrt([draw.noise for draw in draws])[:, columns]
        real = columns < reals
        found[block[places[real]], columns[real]] = _mixture_quantile(means[:, real], deviations[:, real], level)
        found[block[places[~real]], columns[~real]] = 2 * ndtr(np.quantile(means[:, ~real], level, axis=0)) - 1
    return found


def _mixture_quantile(means: FloatArray, deviations: FloatArray, level: float) -> FloatArray:
    """Bisection between the least and the greatest of the components' own quantiles."""
    each = means + deviations * ndtri(level)
    low, high = each.min(axis=0), each.max(axis=0)
    for _ in range(14):
        middle = (low + high) / 2
        below = ndtr((middle - means) / deviations).mean(axis=0) < level
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return np.asarray((low + high) / 2)


def density_cells(draws: Sequence[Draw], values: FloatArray, reals: int) -> FloatArray:
    """The log predictive density of each cell of `values` that is not NaN."""
    rows = ~np.isnan(values).all(axis=1)
    wanted = ~np.isnan(values[rows])
    total = np.full(wanted.sum(), -np.inf)
    for draw in draws:
        total = np.logaddexp(
            total, log_densities(values[rows], reals, draw.means(draw.features[rows]), draw.noise)[wanted]
        )
    densities = np.full(values.shape, np.nan)
    densities[~np.isnan(values)] = total - np.log(len(draws))
    return densities
