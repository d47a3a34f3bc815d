"""What each region's data say of an edge, and how regions learn from one another through a hierarchical prior."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.graph.priors import STRENGTHS, normal

if TYPE_CHECKING:  # a saved fit loads without the engine
    from whyfore.model.survey import Surveyed

TELLING_PRECISION = 2.0  # below this the data say next to nothing of an edge
# A region's strength lies about the shared one, μ, with a deviation of one of these times (0.1 + |μ|).
_VARIETIES, _VARIETY_SHARES = np.array([0.15, 0.3, 0.6, 1.2]), np.array([0.3, 0.35, 0.25, 0.1])
_OTHER_WAY = 0.05
_TRUST_IN_SURVEYS = 0.7  # a survey is read at its best-fitting delay, which flatters it


@dataclass(frozen=True)
class DataSay:
    """The data's Gaussian on one edge's strength, for each region."""

    means: FloatArray
    precisions: FloatArray
    repetition: float = 1.0  # regions that share their droughts and their shocks tell one story this many times over

    @property
    def telling(self) -> bool:
        return bool(self.precisions.sum() > TELLING_PRECISION)

    def likelihoods(self) -> FloatArray:
        """For each region, at each of STRENGTHS; never so narrow as to fall between them."""
        variances = 1 / (self.precisions + 1e-9) + (0.02 + 0.02 * np.abs(self.means)) ** 2
        return np.asarray(np.exp(-0.5 * (STRENGTHS - self.means[:, None]) ** 2 / variances[:, None]) + 1e-12)

    def together(self) -> DataSay:
        """Of the strength that the regions share, allowing for their differences (DerSimonian and Laird, 1986)."""
        weights = self.precisions + 1e-9
        scatter = weights @ (self.means - np.average(self.means, weights=weights)) ** 2 - (len(weights) - 1)
        between = (
            max(float(scatter), 0) / (weights.sum() - weights @ weights / weights.sum()) if len(weights) > 1 else 0
        )
        weights = 1 / (1 / weights + between)
        return DataSay(np.array([np.average(self.means, weights=weights)]), np.array([weights.sum() / self.repetition]))


def what_data_say(surveys: Sequence[Sequence[Surveyed]], cause: int, effect: int, term: int) -> DataSay:
    """From each region's survey. The repetition is Kish's design effect, for how alike the regions' two series run."""
    means, precisions = np.array([(own[effect].means[term], own[effect].precisions[term]) for own in surveys]).T
    telling = [own for own, precision in zip(surveys, precisions, strict=True) if precision > 0.1]
    if len(telling) < 2:
        return DataSay(means, precisions)
    alike = np.prod([_mean_correlation(np.array([own[end].estimates for own in telling])) for end in (cause, effect)])
    return DataSay(means, precisions, float(1 + (len(telling) - 1) * alike))


def _mean_correlation(series: FloatArray) -> float:
    centred = series - series.mean(axis=1, keepdims=True)
    total = (centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12)).sum(axis=0)
    return max(float(total @ total / len(series) - 1) / (len(series) - 1), 0.0)


def regional_priors(shared: FloatArray, data: DataSay) -> FloatArray:
    """From the prior of the shared strength to one for each region, given the other regions' data.

    A region's own data are left out, since its fit will add them.
    """
    spread = _regional_spread()
    logs = np.log(data.likelihoods() @ spread.T)
    others = (logs.sum(axis=0) - logs) * _TRUST_IN_SURVEYS / data.repetition
    beliefs = np.exp(others - others.max(axis=1, keepdims=True)) * np.outer(_VARIETY_SHARES, shared).ravel()
    return np.asarray(beliefs @ spread)


@cache
def _regional_spread() -> FloatArray:
    """A region's density, for each variety and shared strength. Regions differ in size far more than in direction."""
    masses = normal(STRENGTHS, np.outer(_VARIETIES, 0.1 + np.abs(STRENGTHS)))
    masses *= np.where(np.outer(STRENGTHS, STRENGTHS) > 0, 1, _OTHER_WAY)
    return np.asarray(masses / masses.sum(axis=2, keepdims=True)).reshape(-1, len(STRENGTHS))
