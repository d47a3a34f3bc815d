"""The model of one region, as linear rows over its series. In standard deviations, each series x follows

    x(t) = Σ_terms β Σ_l w_l source(t − l) + γ·features(t) + u(t),        φ(L) u(t) = σ ε(t)

A series is a concept, or an indicator that reads one. Every parameter is a function of one score.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from whyfore.common.arrays import FloatArray
from whyfore.graph.priors import SCORES, quantile, share_below

FIRST_VALUE_SD = 2.0  # the prior of an unknown value from before its series' equation starts
STRETCH = 1.5
_STEP = SCORES[1] - SCORES[0]
_NARROWEST = 0.005
_SMOOTHING = np.exp(-0.5 * (np.arange(-12, 13) * _STEP / 0.25) ** 2)


class Prior(NamedTuple):
    """The parameter is centre + spread·z, for a standard normal score z.

    With `logs`, z has that log density at SCORES, and the parameter is centre + spread·STRETCH·sinh(z / STRETCH), which
    keeps heavy tails within the sampler's reach.
    """

    centre: float
    spread: float
    logs: FloatArray | None = None

    @classmethod
    def of(cls, masses: FloatArray) -> Prior:
        """From a density of strengths, smoothed so that the sampler meets no corner."""
        low, centre, high = quantile(masses, [0.25, 0.5, 0.75])
        spread = max((high - low) / 1.349, _NARROWEST)
        bounds = np.append(SCORES, SCORES[-1] + _STEP) - _STEP / 2
        shares = np.diff(share_below(masses, centre + spread * STRETCH * np.sinh(bounds / STRETCH)))
        smooth = np.convolve(shares, _SMOOTHING, "same") + 1e-7 * np.exp(-np.abs(SCORES))
        return cls(float(centre), float(spread), np.log(smooth))

    def score_of(self, value: float) -> float:
        distance = (value - self.centre) / self.spread
        return distance if self.logs is None else float(STRETCH * np.arcsinh(distance / STRETCH))

    def log_density(self, values: FloatArray) -> FloatArray:
        """Of the parameter itself, but for a constant."""
        distances = (values - self.centre) / self.spread
        if self.logs is None:
            return -(distances**2) / 2
        scores = np.arcsinh(distances / STRETCH)
        return np.asarray(np.interp(STRETCH * scores, SCORES, self.logs) - np.log(np.cosh(scores)))

    def scores_from(self, normals: FloatArray) -> FloatArray:
        """Draws of the score, from standard normal draws."""
        if self.logs is None:
            return normals
        below = np.cumsum(np.exp(self.logs))
        return np.asarray(np.interp(ndtr(normals) * below[-1], below, SCORES + _STEP / 2))


@dataclass(frozen=True)
class Term:
    """One source's effect. The lag weights w mix the rows of `shapes`, in shares that are the softmax of `delays`.

    A curved term reads source + Σ_k v_k bends_k in place of the source, with v the softmax of `curve`.
    """

    source: int
    strength: Prior
    first_lag: int = 0
    shapes: FloatArray = field(default_factory=lambda: np.ones((1, 1)))  # (shapes, lags); each sums to 1
    delays: tuple[Prior, ...] = (Prior(0, 0),)
    bends: FloatArray | None = None  # (pieces, steps)
    curve: tuple[Prior, ...] = ()

    @property
    def last_lag(self) -> int:
        return self.first_lag + int(self.shapes.shape[1]) - 1

    @property
    def priors(self) -> tuple[Prior, ...]:
        return self.strength, *self.delays, *self.curve


@dataclass(frozen=True)
class Equation:
    """One series' rows, for the steps from `start` up to `stop`. The first rows take u from its stationary law.

    σ² = floor² + exp(2·noise), and the partial autocorrelations of φ are tanh(memory). A row's residual is multiplied
    by its entry in `weights`; only an equation without memory may have weights of 0, which leave rows out.
    """

    series: int
    start: int
    stop: int
    weights: FloatArray  # (steps,)
    noise: Prior
    floor: float
    memory: tuple[Prior, ...]
    features: FloatArray  # (features, steps)
    coefficients: tuple[Prior, ...]
    terms: tuple[Term, ...] = ()

    @property
    def priors(self) -> tuple[Prior, ...]:
        """Every parameter, in the order in which the engine keeps them."""
        return self.noise, *self.memory, *self.coefficients, *(prior for term in self.terms for prior in term.priors)

    @property
    def strength_places(self) -> list[int]:
        """Where each term's strength stands among `priors`."""
        sizes = [1 + len(self.memory) + len(self.coefficients), *(len(term.priors) for term in self.terms)]
        return [int(place) for place in np.cumsum(sizes)[:-1]]


@dataclass(frozen=True)
class System:
    """Equations over `values`, shaped (series, steps), in which NaN is unknown.

    `guesses` are the same with scattered gaps filled in, for a sampler to start from.
    """

    values: FloatArray
    guesses: FloatArray
    equations: tuple[Equation, ...]
