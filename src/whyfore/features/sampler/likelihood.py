"""The probability of cells, given their means."""

import numpy as np
from scipy.special import log_ndtr, ndtr

from whyfore.common.arrays import FloatArray


def log_densities(values: FloatArray, reals: int, means: FloatArray, noise: FloatArray) -> FloatArray:
    """Normal for each real cell, probit for each binary one, and NaN where the cell is missing."""
    densities = values - means
    densities *= densities
    densities *= -0.5 / noise
    densities -= 0.5 * np.log(2 * np.pi * noise)
    densities[:, reals:] = log_ndtr(values[:, reals:] * means[:, reals:])
    return densities


def expected_cells(means: FloatArray, reals: int) -> FloatArray:
    """Each cell's expectation; for a binary cell that is between -1 and 1."""
    return np.hstack([means[:, :reals], 2 * ndtr(means[:, reals:]) - 1]) if reals < means.shape[1] else means
