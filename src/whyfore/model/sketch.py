"""A first look at one series, by least squares: which transform suits it, and how strong its seasons may be."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.special import ndtri

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.model.baseline import Baseline
from whyfore.model.scales import Scale
from whyfore.model.timeline import Timeline

_FEWEST_CYCLES = 1.5
_LEADS, _LEVELS = (2, 4, 8), np.array([[0.1], [0.3], [0.5], [0.7], [0.9]])
_LEAST_SEASON_KEPT = 0.1
# A season's harmonic h has the prior deviation amplitude · h^−decay · own factor; these are averaged over.
_AMPLITUDES, _DECAYS = np.array(list(product(np.geomspace(0.004, 1, 9), (0.5, 1, 2)))).T
_OWN_FACTORS, _OWN_SHARES = np.array([0.3, 1, 3]), np.array([0.3, 0.55, 0.15])


@dataclass(frozen=True)
class Sketch:
    """A regression on a level, a trend and every harmonic that values at these steps can show."""

    steps: IntArray
    spacing: int
    timeline: Timeline

    @cached_property
    def _seasons(self) -> list[FloatArray]:
        span = self.steps[-1] - self.steps[0] + self.spacing
        shortest = 2 if self.spacing == 1 else 3 * self.spacing
        return [
            np.arange(1, min(harmonics, int(length / shortest + 1e-9)) + 1) / length
            for length, harmonics in self.timeline.seasons
            if min(span, len(self.steps) * self.spacing) >= _FEWEST_CYCLES * length and length >= shortest
        ]

    @cached_property
    def _baseline(self) -> Baseline:
        return Baseline(int(self.steps[0]), int(self.steps[-1]), 0.0, tuple(np.concatenate([[], *self._seasons])))

    @cached_property
    def _design(self) -> tuple[FloatArray, FloatArray]:
        features = self._baseline.features(self.steps)
        projection = np.linalg.solve(features @ features.T + 0.01 * np.eye(len(features)), features)
        return features, np.asarray(projection, dtype=np.float64)

    def _regress(self, scores: FloatArray) -> tuple[FloatArray, FloatArray]:
        features, projection = self._design
        coefficients = projection @ scores
        return coefficients, scores - coefficients @ features

    def losses(self, values: FloatArray, scale: Scale) -> FloatArray:
        """How badly a regression on this scale, with second-order memory, foretells each value from a few steps before.

        It is the quantile loss in the values' own units, so that transforms can be compared.
        """
        scores = scale.scores(values)
        residuals = self._regress(scores - scores.mean())[1]
        losses = np.zeros(len(values))
        for lead in (lead for lead in _LEADS if lead <= len(values) / 4):
            misses = _autoregression(residuals, lead)[1]
            bands = scores[lead + 1 :] - misses + np.sqrt(np.mean(misses**2)) * ndtri(_LEVELS)
            short = values[lead + 1 :] - scale.smooth_values(bands)
            losses[lead + 1 :] += np.maximum(_LEVELS * short, (_LEVELS - 1) * short).mean(axis=0)
        return losses

    def heading(self, values: FloatArray) -> float:
        """Where the trend would take the series in another quarter of its record."""
        level, rise = self._regress(values - values.mean())[0][:2]
        return float(values.mean() + level + 0.75 * rise)

    def season_priors(self, scores: FloatArray) -> dict[float, float]:
        """For each cycle worth keeping, the prior deviation that shrinks it as a hierarchical prior would."""
        if not self._seasons:
            return {}
        coefficients, residuals = self._regress(scores)
        (first, second), shocks = _autoregression(residuals)
        cycles = np.array(self._baseline.cycles)
        turn = np.exp(-2j * np.pi * cycles * self.spacing)
        variance = (shocks**2).sum() / max(len(shocks) - len(coefficients) - 1, 1) + 1e-6
        noises = 2 * variance / np.abs(1 - first * turn - second * turn**2) ** 2 / len(scores)
        energies = (coefficients[2:].reshape(-1, 2) ** 2).mean(axis=1) * np.where(np.isclose(cycles, 0.5), 4, 1)
        ends = np.cumsum([len(season) for season in self._seasons])[:-1]
        kept = np.concatenate(list(map(_shares_kept, np.split(energies, ends), np.split(noises, ends), strict=True)))
        deviations = np.sqrt(noises * kept / (1 - kept))
        return {
            float(c): float(sd) for c, sd, k in zip(cycles, deviations, kept, strict=True) if k > _LEAST_SEASON_KEPT
        }

    def filled(self, scores: FloatArray) -> FloatArray:
        """A guess for every step: the regression, and straight lines between its residuals."""
        coefficients, residuals = self._regress(scores)
        steps = np.arange(self.timeline.length)
        fading = 0.8 ** np.maximum(np.maximum(self.steps[0] - steps, steps - self.steps[-1]), 0)
        coefficients[1] = 0  # the trend is followed by the lines instead, and not carried outside the record
        residuals = scores - coefficients @ self._design[0]
        near = np.interp(steps, self.steps, residuals)
        usual = np.where(steps < self.steps[0], residuals[:12].mean(), residuals[-12:].mean())
        return np.asarray(coefficients @ self._baseline.features(steps) + usual + fading * (near - usual))


def _autoregression(residuals: FloatArray, lead: int = 1) -> tuple[FloatArray, FloatArray]:
    earlier = np.array([residuals[1:-lead], residuals[: -lead - 1]])
    square = earlier @ earlier.T
    weights = np.linalg.solve(square + (1e-6 * square[0, 0] + 1e-30) * np.eye(2), earlier @ residuals[lead + 1 :])
    return weights, residuals[lead + 1 :] - weights @ earlier


def _shares_kept(energies: FloatArray, noises: FloatArray) -> FloatArray:
    """The posterior mean of signal / (signal + noise) for each harmonic of one season."""
    ranks = np.arange(1, len(energies) + 1)
    signals = (_AMPLITUDES[:, None, None] * ranks[:, None] ** -_DECAYS[:, None, None] * _OWN_FACTORS) ** 2
    totals = signals + noises[:, None]
    logs = np.log(_OWN_SHARES / totals) - energies[:, None] / totals
    by_harmonic = np.logaddexp.reduce(logs, axis=2)
    shared = by_harmonic.sum(axis=1)
    shared = np.exp(shared - np.logaddexp.reduce(shared))
    return np.asarray(shared @ (np.exp(logs - by_harmonic[..., None]) * signals / totals).sum(axis=2))
