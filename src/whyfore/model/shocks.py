"""How a series' shocks differ from a plain Gaussian: heavy tails, calm and rough years, calm and rough seasons.

They are read from the residuals of a first fit. They then weight the rows of the final fit, and shape the forecast.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.model.baseline import waves
from whyfore.model.timeline import Timeline
from whyfore.model.own import K

_FEWEST = 16
_DEGREES = np.array([4.0, 6, 10, 20, 50])
_WIDEST_SHOCK = 8.0
_ROUGHEST = 9.0  # a squared residual counts for no more than this when roughness is measured


@dataclass(frozen=True)
class Shocks:
    """Student's t, times `recent` and exp(seasonal · waves). `degrees` of None means Gaussian."""

    degrees: float | None = None
    recent: float = 1.0
    cycles: tuple[float, ...] = ()
    seasonal: tuple[float, ...] = ()

    def spreads(self, steps: IntArray) -> FloatArray:
        return np.asarray(self.recent * np.exp(np.array(self.seasonal) @ waves(self.cycles, steps)))

    def draw(self, rng: np.random.Generator, steps: int, draws: int) -> FloatArray:
        if self.degrees is None:
            return rng.standard_normal((steps, draws))
        return rng.standard_t(self.degrees, (steps, draws)).clip(-_WIDEST_SHOCK, _WIDEST_SHOCK)


def read_shocks(residuals: FloatArray, timeline: Timeline) -> tuple[Shocks, FloatArray]:
    """From one residual a step, NaN where there is none, to the shocks' law and a weight for each row."""
    steps, weights = np.flatnonzero(np.isfinite(residuals)), np.ones(len(residuals))
    squares = residuals[steps] ** 2
    if len(steps) < _FEWEST or np.median(squares) < 0.01 * squares.mean() or squares.mean() < 0.2:
        return Shocks(), weights
    squares = squares / squares.mean()
    harmonics = min(2, timeline.pace.harmonics) if len(steps) >= 2 * timeline.per_year else 0
    cycles = tuple(harmonic / timeline.per_year for harmonic in range(1, harmonics + 1))
    basis = waves(cycles, steps)
    seasonal = _seasonal_roughness(squares, basis) * K.get("seasonal", 1)
    variances = np.exp(2 * seasonal @ basis)
    slow = _slow_roughness(squares / variances, max(K.get("half", 16), K.get("halfy", 1.5) * timeline.per_year))
    variances *= slow
    degrees, robust = _tails(squares / variances)
    if K.get("notails"):
        degrees, robust = None, 1
    weights[steps] = np.sqrt(robust / variances)
    return Shocks(degrees, float(np.sqrt(slow[-1])), cycles, tuple(seasonal.tolist())), weights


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
        return np.convolve(values, kernel)[half : half + len(squares)]

    pull = K.get("pull", 10)
    return (pull + around(capped / capped.mean())) / (pull + around(np.ones(len(squares))))


def _tails(squares: FloatArray) -> tuple[float, FloatArray]:
    """Student's degrees of freedom by their posterior mean, and each row's expected precision under them."""
    degrees, scales = _DEGREES[:, None], np.full((len(_DEGREES), 1), squares.mean())
    for _ in range(6):
        scales = ((degrees + 1) * squares / (degrees + squares / scales)).mean(axis=1, keepdims=True)
    each = gammaln((degrees + 1) / 2) - gammaln(degrees / 2) - np.log(degrees * scales) / 2
    logs = (each - (degrees + 1) / 2 * np.log1p(squares / scales / degrees)).sum(axis=1)
    shares = np.exp(logs - logs.max())
    chosen, scale = 1 / np.average(1 / _DEGREES, weights=shares), np.average(scales[:, 0], weights=shares)
    return float(chosen), (chosen + 1) / (chosen + squares / scale)
