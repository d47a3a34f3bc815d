"""Between an indicator's own units and the standard deviations in which the model moves."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from whyfore.common.arrays import FloatArray
from whyfore.model.settings import Kind, Transform

type _Function = Callable[[Any], Any]
# Each transform, its inverse and its slope.
_BENDS: dict[Transform, tuple[_Function, _Function, _Function]] = {
    "none": (lambda d: d, lambda g: g, np.ones_like),
    "sqrt": (np.sqrt, np.square, lambda d: 0.5 / np.sqrt(d)),
    "log": (np.log, np.exp, np.reciprocal),
    "logit": (lambda d: np.log(d / (1 - d)), lambda g: 1 / (1 + np.exp(-g)), lambda d: 1 / (d * (1 - d))),
}


def settled(values: ArrayLike) -> FloatArray:
    """Rounded past any precision that matters, so that a change of units cannot reach the sampler's last bits."""
    return np.asarray(np.round(np.asarray(values, dtype=np.float64) * 2**22) / 2**22)


@dataclass(frozen=True)
class Scale:
    """score = (g(d) − centre) / sd, where d = (value − low) / unit, or value / unit without a transform.

    g bends between `bottom` and `top` and runs straight beyond, so that zeros have a score and no draw overflows.
    `sd` is negative for an indicator that runs against its concept.
    """

    kind: Kind
    low: float
    high: float
    transform: Transform
    unit: float
    bottom: float
    top: float
    centre: float = 0.0
    sd: float = 1.0

    @classmethod
    def around(cls, values: FloatArray, kind: Kind, low: float, high: float, transform: Transform) -> Scale:
        """The transform for these values, not yet standardised."""
        if transform == "none":
            return cls(kind, low, high, transform, float(np.abs(values).max()) or 1.0, -np.inf, np.inf)
        if transform == "logit":
            shares = (values - low) / (high - low)
            return cls(kind, low, high, transform, high - low, _near_zero(shares), 1 - _near_zero(1 - shares))
        unit = float((values - low).max()) or 1.0
        return cls(kind, low, high, transform, unit, _near_zero((values - low) / unit), 1.5)

    def standardised(self, values: FloatArray, sd: float | None, direction: int) -> Scale:
        """Centred on these values, and spread by them unless `sd` is given."""
        bent = self.scores(values)
        return replace(self, centre=float(bent.mean()), sd=direction * (sd or float(bent.std(ddof=1))))

    def scores(self, values: ArrayLike) -> FloatArray:
        bend, _, slope = _BENDS[self.transform]
        distance = self._distance(values)
        inside = distance.clip(self.bottom, self.top)
        return np.asarray((bend(inside) + (distance - inside) * slope(inside) - self.centre) / self.sd)

    def slopes(self, values: ArrayLike) -> FloatArray:
        """Scores for one unit of the indicator, at each value."""
        return np.asarray(
            _BENDS[self.transform][2](self._distance(values).clip(self.bottom, self.top)) / self.unit / self.sd
        )

    def values(self, scores: ArrayLike) -> FloatArray:
        """Possible values: within the bounds, and in whole steps for a count, a switch or an ordered scale."""
        values = self.smooth_values(scores)
        if self.kind == "switch":
            return np.where(values > (self.low + self.high) / 2, self.high, self.low)
        return np.round(values).clip(np.ceil(self.low), np.floor(self.high)) if self.whole else values

    def smooth_values(self, scores: ArrayLike) -> FloatArray:
        """Within the bounds, but not rounded."""
        bend, unbend, slope = _BENDS[self.transform]
        bent = np.asarray(scores, dtype=np.float64) * self.sd + self.centre
        inside = bent.clip(bend(self.bottom), bend(self.top))
        distance = unbend(inside)
        distance = distance + (bent - inside) / slope(distance)
        return np.asarray((distance * self.unit + self._origin).clip(self.low, self.high))

    def confine(self, scores: FloatArray) -> FloatArray:
        """The scores that the concept's effects may see: within the bounds, and for a switch on or off."""
        least, most = self._limits
        return np.where(scores > (least + most) / 2, most, least) if self.kind == "switch" else scores.clip(least, most)

    @property
    def whole(self) -> bool:
        return self.kind in ("count", "ordinal")

    @cached_property
    def typical_slope(self) -> float:
        """Scores for one unit of the indicator, at its usual level."""
        return float(self.slopes(self.smooth_values(0.0)))

    @cached_property
    def _limits(self) -> FloatArray:
        bounds = np.array([self.low, self.high])
        return np.sort(
            np.where(np.isfinite(bounds), self.scores(np.nan_to_num(bounds, posinf=0, neginf=0)), bounds * self.sd)
        )

    @property
    def _origin(self) -> float:
        return 0.0 if self.transform == "none" else self.low

    def _distance(self, values: ArrayLike) -> FloatArray:
        return (np.asarray(values, dtype=np.float64) - self._origin) / self.unit


def _near_zero(distances: FloatArray) -> float:
    """Where the bend ends: below the least distance from the bound, or among the small ones if some are 0."""
    away = distances[distances > 1e-12]
    if len(away) == len(distances):
        return float(away.min()) / 2
    return float(np.quantile(away, 0.1)) / 2 if len(away) else 0.01
