"""A kernel estimate of the distribution of inputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.spatial import KDTree
from scipy.special import logsumexp

from whyfore.common.arrays import FloatArray, Seed
from whyfore.monotone.columns import as_table, is_text
from whyfore.monotone.points import signed_points

_MOST_COARSE_VALUES = 20
_WIDTHS = (0.02, 2.0)  # rounded values would drive the width to zero without a floor
_MOST_SCORED, _NEIGHBOURS = 1000, 50


@dataclass(frozen=True)
class KernelDensity:
    """A random row plus Gaussian noise of `width` standard deviations. Columns of few values are left as they are."""

    points: FloatArray
    width: float
    jitter: FloatArray  # the noise's standard deviation in each column

    @classmethod
    def of(cls, data: Any) -> KernelDensity:
        """Choose the width by leave-one-out likelihood."""
        table = as_table(data)
        points, _ = signed_points(table, 0)
        values = np.array([len(np.unique(column)) for column in points.T])
        labels = np.array([is_text(cells) for _, cells in table.items()])
        spread = points.std(axis=0) * (values > min(_MOST_COARSE_VALUES, max(len(points) // 2, 2))) * ~labels
        if not spread.any():
            return cls(points, 0.0, spread)
        width = _likeliest_width(np.unique(points[:, spread > 0] / spread[spread > 0], axis=0))
        return cls(points, width, width * spread)

    def __call__(self, count: int, rng: Seed = None) -> FloatArray:
        """Shape (count, columns)."""
        generator = np.random.default_rng(rng)
        rows = self.points[generator.integers(len(self.points), size=count)]
        return np.asarray(rows + generator.normal(size=rows.shape) * self.jitter)


def _likeliest_width(points: FloatArray) -> float:
    scored = points[:: -(-len(points) // _MOST_SCORED)]
    squares = KDTree(points).query(scored, min(_NEIGHBOURS + 1, len(points)))[0][:, 1:] ** 2

    def cost(log_width: float) -> float:
        return float(points.shape[1] * log_width - logsumexp(-0.5 * squares * np.exp(-2 * log_width), axis=1).mean())

    return float(np.exp(minimize_scalar(cost, bounds=np.log(_WIDTHS), options={"xatol": 0.01}).x))
