"""How a series' shocks differ from a plain Gaussian: heavy tails, calm and rough years, calm and rough seasons.

They are read from the residuals of a first fit. Roughness then weights the rows of the final fit. Tails shape only the
forecast: discounting outliers in the fit would pull a skewed series' level away from its mean.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.model.baseline import waves
from whyfore.model.timeline import Timeline

_FEWEST = 16
_DEGREES = np.array([4.0, 6, 10, 20, 50])
_WIDEST_SHOCK = 8.0
_ROUGHEST = 9.0  # a squared residual counts for no more than this when roughness is measured
_USUAL_ROUGHNESS = 10  # the overall roughness counts as this many nearby residuals
# Residuals understate what is to come: transform, seasons and weights were chosen on the same few values.
_WIDER, _WIDER_WHEN_SHORT = 1.06, 3.0


@dataclass(frozen=True)
class Shocks:
    """Student's t, times `size` and exp(seasonal · waves). `degrees` of None means Gaussian."""

    degrees: float | None = None
    size: float = 1.0
    cycles: tuple[float, ...] = ()
    seasonal: tuple[float, ...] = ()

    def spreads(self, steps: IntArray) -> FloatArray:
        return np.asarray(self.size * np.exp(np.array(self.seasonal) @ waves(self.cycles, steps)))

    def draw(self, rng: np.random.Generator, steps: int, draws: int) -> FloatArray:
        if self.degrees is None:
            return rng.standard_normal((steps, draws))
        return rng.standard_t(self.degrees, (steps, draws)).clip(-_WIDEST_SHOCK, _WIDEST_SHOCK)


def read_shocks(residuals: FloatArray, timeline: Timeline) -> tuple[Shocks, FloatArray]:
    """From one residual a step, NaN where there is none, to the shocks' law and a weight for each row."""
    steps, weights = np.flatnonzero(np.isfinite(residuals)), np.ones(len(residuals))
    squares, wider = residuals[steps] ** 2, _WIDER + _WIDER_WHEN_SHORT / max(len(steps), _FEWEST)
    if len(steps) < _FEWEST or np.median(squares) < 0.01 * squares.mean() or squares.mean() < 0.2:
        return Shocks(size=wider), weights
    squares = squares / squares.mean()
    harmonics = min(2, timeline.pace.harmonics) if len(steps) >= 2 * timeline.per_year else 0
    cycles = tuple(harmonic / timeline.per_year for harmonic in range(1, harmonics + 1))
    basis = waves(cycles, steps)
    seasonal = _seasonal_roughness(squares, basis)
    variances = np.exp(2 * seasonal @ basis)
    slow = _slow_roughness(squares / variances, max(_FEWEST, 1.5 * timeline.per_year))
    weights[steps] = (variances * slow) ** -0.5
    degrees = _degrees_of_freedom(squares * weights[steps] ** 2)
    size = wider * float(np.sqrt(slow[-1] * (degrees - 2) / degrees))
    return Shocks(degrees, size, cycles, tuple(seasonal.tolist())), weights


def _seasonal_roughness(squares: FloatArray, basis: FloatArray) -> FloatArray:
    """One scoring step for the log deviation, shrunk by as much as chance could explain."""
    if not len(basis):
        return np.zeros(0)
    capped = np.minimum(squares, _ROUGHEST)
    capped = capped / capped.mean() - 1
    estimate, noise = basis @ capped / len(squares), capped.var() / 2 / len(squares)
    return np.asarray(estimate * max(0, 1 - 1.5 * noise / max(float(np.mean(estimate**2)), 1e-12)))


def _slow_roughness(squares: FloatArray, reach: float) -> FloatArray:
    """The local mean square, drawn towards the overall one."""
    half = min(int(4 * reach), len(squares) - 1)
    kernel = np.exp(-np.abs(np.arange(-half, half + 1)) / reach)
    capped = np.minimum(squares, _ROUGHEST)

    def around(values: FloatArray) -> FloatArray:
        return _USUAL_ROUGHNESS + np.convolve(values, kernel)[half : half + len(squares)]

    return around(capped / capped.mean()) / around(np.ones(len(squares)))


def _degrees_of_freedom(squares: FloatArray) -> float:
    """Of Student's t, by the posterior mean of their reciprocal. Each candidate's scale is fitted by EM."""
    degrees, scales = _DEGREES[:, None], np.full((len(_DEGREES), 1), squares.mean())
    for _ in range(6):
        scales = ((degrees + 1) * squares / (degrees + squares / scales)).mean(axis=1, keepdims=True)
    each = gammaln((degrees + 1) / 2) - gammaln(degrees / 2) - np.log(degrees * scales) / 2
    logs = (each - (degrees + 1) / 2 * np.log1p(squares / scales / degrees)).sum(axis=1)
    return float(1 / np.average(1 / _DEGREES, weights=np.exp(logs - logs.max())))
