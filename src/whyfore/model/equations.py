"""The model of one region, as linear rows over its series. In standard deviations, each series x follows

    x(t) = Σ_terms β Σ_l w_l source(t − l) + γ·features(t) + u(t),        φ(L) u(t) = σ ε(t)

A series is a concept, or an indicator that reads one. Every parameter is a function of one standard normal.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.graph.priors import SCORES

FIRST_VALUE_SD = 2.0  # the prior of an unknown value from before its series' equation starts


class Prior(NamedTuple):
    """The parameter is centre + spread·z with z ~ Normal(0, 1); with `quantiles`, their value at that score."""

    centre: float
    spread: float
    quantiles: FloatArray | None = None  # one for each of SCORES

    def score_of(self, value: float) -> float:
        """The z that gives about this value."""
        score = value if self.quantiles is None else float(np.interp(value, self.quantiles, SCORES))
        return (score - self.centre) / self.spread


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
