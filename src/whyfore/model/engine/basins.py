"""Finding the best of the posterior's modes.

A term with a learned delay can fit upwards at one delay and downwards at another, as when its cause swings. The two are
separate modes with a valley at a strength of 0, which neither a climb nor a chain will cross.
"""

from functools import partial

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model.engine.coefficients import GRADIENT
from whyfore.model.engine.density import Density
from whyfore.model.engine.peak import Peak, find_peak
from whyfore.model.engine.problem import Problem

# All in log density.
_DEEP_VALLEY = 3.0  # chains cross a shallower one by themselves
_WORDS_ODDS = 4.0  # about what one source's direction weighs in the final prior, and the survey's prior leaves out
_PROMISING = 0.25  # of the present mode's gain, which the other way must show before the rest has adapted to it
_CLEAR_WORDS = 0.1  # a prior centre, in standard deviations
_PROBE = 0.1


def highest_peak(problem: Problem, density: Density) -> Peak:
    """Climb from the priors' centres, and then try each term with a learned delay the other way."""
    evaluate = partial(problem.evaluate, density)
    peak = find_peak(evaluate, np.zeros(len(problem.free)))
    turnable = [n for n, term in enumerate(problem.terms) if len(term.delays) > 1 and term.strength.spread]

    def merit(scores: FloatArray) -> float:
        centres = np.array([problem.terms[n].strength.centre for n in turnable])
        strengths = np.array([_strength(problem, scores, n) for n in turnable])
        against = np.minimum(np.abs(centres) / _CLEAR_WORDS, 1) @ (centres * strengths < 0)
        return float(evaluate(scores)[0] - _WORDS_ODDS * against)

    for number in turnable:
        if (start := _other_way(problem, density, peak.mode, number)) is not None:
            peak = max(peak, find_peak(evaluate, start), key=lambda one: merit(one.mode))
    return peak


def _place(problem: Problem, number: int) -> int:
    """Of a term's strength among the scores. Its delays follow."""
    return int(np.searchsorted(problem.free, problem.strengths[number]))


def _strength(problem: Problem, scores: FloatArray, number: int) -> float:
    prior = problem.terms[number].strength
    return float(prior.centre + prior.spread * scores[_place(problem, number)])


def _other_way(problem: Problem, density: Density, mode: FloatArray, number: int) -> FloatArray | None:
    """A start with the term's sign turned, at the delays that favour this, or None if there is little to gain."""
    term, place, scores = problem.terms[number], _place(problem, number), mode.copy()
    way = -np.sign(_strength(problem, mode, number))
    present = problem.evaluate(density, mode)[0]
    scores[place] = term.strength.score_of(0)
    without = problem.evaluate(density, scores)[0]
    pulls = way * term.shapes @ density.now.lagged[GRADIENT, number, : term.shapes.shape[1]]
    if not pulls.max() > 0:
        return None
    logs = np.log(np.maximum(pulls / pulls.max(), 0) ** 4 + 0.005)
    delays = np.array([prior.score_of(log) for prior, log in zip(term.delays, logs, strict=True)])
    scores[place + 1 :][: len(delays)] = delays - delays.mean()
    # The log density is close to a parabola in the strength.
    slope = way * problem.evaluate(density, scores)[1][place]
    scores[place] += way * _PROBE
    curvature = (slope - way * problem.evaluate(density, scores)[1][place]) / _PROBE
    if not min(slope, curvature) > 0 or slope**2 / curvature / 2 < max(_DEEP_VALLEY, _PROMISING * (present - without)):
        return None
    scores[place] += way * (slope / curvature - _PROBE)
    return scores
