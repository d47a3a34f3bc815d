"""A first, approximate fit under weak priors: what the data alone say of each edge, and where to start from."""

from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model.engine.basins import highest_peak
from whyfore.model.engine.parts import Part
from whyfore.model.engine.problem import Problem


@dataclass(frozen=True)
class Surveyed:
    """One equation at the mode. On each term's strength, the data act as a Gaussian of this mean and precision."""

    scores: FloatArray
    means: FloatArray
    precisions: FloatArray
    residuals: FloatArray  # (steps,), NaN without a row
    estimates: FloatArray  # (steps,): its series, with the unknown values at their means


def survey(part: Part) -> list[Surveyed]:
    """For the part's equations, in the order of `part.numbers`."""
    return [one for problem in part.problems for one in _survey(problem, part.has_rows)]


def _survey(problem: Problem, has_rows: bool) -> list[Surveyed]:
    scores, deviations = np.zeros(len(problem.free)), np.ones(len(problem.free))
    density = problem.density() if has_rows else None
    if density and len(scores):
        peak = highest_peak(problem, density)
        scores, deviations = peak.mode, peak.deviations
        problem.evaluate(density, scores)
    centres, spreads = np.array([prior[:2] for prior in problem.priors]).T
    shifts, gains = np.zeros((2, len(centres)))
    # Dividing the posterior by the standard normal prior leaves the data's part.
    gains[problem.free] = np.maximum(deviations**-2 - 1, 0)
    shifts[problem.free] = scores * (1 + 1 / np.maximum(gains[problem.free], 0.1))
    means, precisions = centres + spreads * shifts, gains / np.where(spreads, spreads, 1) ** 2
    ends, results = np.searchsorted(problem.free, problem.offsets), []
    for index, equation in enumerate(problem.equations):
        residuals, rows = np.full(problem.values.shape[1], np.nan), slice(equation.start, equation.stop)
        estimates = (density.rows if density else problem).values[equation.series]
        if density:
            residuals[rows] = density.rows.residuals[index, rows]
        places = problem.offsets[index] + np.array(equation.strength_places, dtype=np.int64)
        own_scores = scores[ends[index] : ends[index + 1]]
        results.append(Surveyed(own_scores, means[places], precisions[places], residuals, estimates.copy()))
    return results
