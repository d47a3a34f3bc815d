"""The posterior's mode, and the Gaussian that fits there (Laplace's approximation)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray

Evaluate = Callable[[FloatArray], tuple[float, FloatArray]]
_FLATTEST = 0.7  # the prior alone has a curvature of 1
_NEAR_ENOUGH = 0.01  # in log density
_ROUNDS, _STEPS_A_ROUND, _LONGEST_STEP = 6, 40, 2.0


@dataclass(frozen=True)
class Peak:
    """Scores are about mode + root·y, for a standard normal y."""

    mode: FloatArray
    root: FloatArray

    @property
    def deviations(self) -> FloatArray:
        return np.asarray(np.linalg.norm(self.root, axis=1))

    def draw(self, count: int, rng: np.random.Generator) -> FloatArray:
        return self.mode + rng.standard_normal((count, len(self.mode))) @ self.root.T


def find_peak(evaluate: Evaluate, start: FloatArray) -> Peak:
    """Climb by BFGS, which starts each round from the measured curvature."""
    peak = Peak(start, _inverse_root(evaluate, start))
    for _ in range(_ROUNDS):
        mode, gained = _climb(evaluate, peak)
        peak = Peak(mode, _inverse_root(evaluate, mode) if gained > _NEAR_ENOUGH else peak.root)
        if np.sum((evaluate(mode)[1] @ peak.root) ** 2) < 10 * _NEAR_ENOUGH or gained <= _NEAR_ENOUGH:
            break
    return peak


def _inverse_root(evaluate: Evaluate, scores: FloatArray, step: float = 1e-5) -> FloatArray:
    gradient = evaluate(scores)[1]
    slopes = np.array([evaluate(nudged)[1] for nudged in scores + step * np.eye(len(scores))])
    curvature = np.nan_to_num((gradient - slopes) / step)
    values, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
    return np.asarray(vectors / np.sqrt(np.maximum(np.abs(values), _FLATTEST)))


def _climb(evaluate: Evaluate, peak: Peak) -> tuple[FloatArray, float]:
    scores, inverse = peak.mode, peak.root @ peak.root.T
    first, gradient = evaluate(scores)
    height = first
    for _ in range(_STEPS_A_ROUND):
        step = inverse @ gradient
        if not step @ gradient > _NEAR_ENOUGH / 10:
            break
        step *= min(1, _LONGEST_STEP / np.abs(step).max())
        for _ in range(20):
            new_height, new_gradient = evaluate(scores + step)
            if new_height > height + 1e-4 * step @ gradient:
                break
            step *= 0.4
        else:
            break
        change = gradient - new_gradient
        if (curvature := step @ change) > 0:
            moved = inverse @ change
            half = np.outer(step, (step * (1 + change @ moved / curvature) / 2 - moved) / curvature)
            inverse = inverse + half + half.T
        scores, height, gradient = scores + step, new_height, new_gradient
    return scores, height - first
