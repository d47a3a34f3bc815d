"""What the data said of an edge, judged from how they moved its prior to its posterior.

The survey reads each edge at its best-fitting delay, which overstates it. Users are shown instead the Gaussian
that, times the prior, has the draws' mean and variance, so that words, data and result agree with one another.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model.equations import Prior
from whyfore.model.pooling import DataSay

_PLACES = np.linspace(-7, 7, 85)  # in the posterior's deviations from its mean
_MOMENTS = np.array([_PLACES, -(_PLACES**2) / 2])
_QUICK_ESS = 100
_LEAST_SHARE = 0.01


def in_hindsight(surveyed: DataSay, priors: Sequence[Prior], draws: Sequence[FloatArray], ess: FloatArray) -> DataSay:
    """From each region's prior, draws of the strength, and their effective number, which is NaN in a quick fit."""
    if not surveyed.telling or not priors[0].spread:
        return surveyed
    regions = zip(priors, draws, np.nan_to_num(ess, nan=_QUICK_ESS), surveyed.means, surveyed.precisions, strict=True)
    means, precisions = np.array([_site(*region) for region in regions]).T
    return replace(surveyed, means=means, precisions=precisions)


def _site(prior: Prior, draws: FloatArray, ess: float, mean: float, precision: float) -> tuple[float, float]:
    centre, deviation = float(draws.mean(dtype=float)), float(draws.std(dtype=float))
    if precision * deviation**2 < _LEAST_SHARE:
        return mean, precision
    logs, noise = prior.log_density(centre + deviation * _PLACES), 3 * np.sqrt(2 / ess)
    pull, share = _matched(logs, np.array([0.0, 1.0]), 2)
    if not share > noise:  # the draws cannot show so small a share of the precision, but they cap it
        pull, share = _matched(logs, np.array([0.0, min(precision * deviation**2, noise)]), 1)
    return centre + deviation * pull / share, share / deviation**2


def _matched(logs: FloatArray, factors: FloatArray, free: int) -> FloatArray:
    """Newton's method on the first `free` factors, until exp(logs + factors · _MOMENTS) has mean 0 and variance 1."""
    for _ in range(30):
        tilted = logs + factors @ _MOMENTS
        masses = np.exp(tilted - np.logaddexp.reduce(tilted))
        found = _MOMENTS[:free] @ masses
        spread = (_MOMENTS[:free] * masses) @ _MOMENTS[:free].T - np.outer(found, found)
        step = np.linalg.solve(spread + 1e-9 * np.eye(free), np.array([0, -0.5])[:free] - found)
        factors[:free] += step / max(1.0, 2 * float(np.sqrt(step @ spread @ step)), float(np.abs(step).max()))
        if np.abs(step).max() < 1e-3:
            break
    return factors
