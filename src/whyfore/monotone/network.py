"""A fitted monotonic network, and its predictions. Needs numpy alone."""

from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray

_BLOCK = 2048  # rows at a time, so that the planes' heights stay in the processor's cache


@dataclass(frozen=True)
class Polyline:
    """Straight pieces through (knots, values), which go on at the slopes `tails` below and above the knots."""

    knots: FloatArray
    values: FloatArray
    tails: FloatArray

    def __call__(self, x: FloatArray) -> FloatArray:
        inside = np.clip(x, self.knots[0], self.knots[-1])
        beyond = (x - inside) * np.where(x < inside, *self.tails)
        return np.asarray(np.interp(inside, self.knots, self.values) + beyond)

    def rises(self) -> bool:
        return bool((np.diff(self.values) >= 0).all() and (self.tails >= 0).all())


@dataclass(frozen=True)
class Network:
    """score(x) = mean over members of min_k max_j (w_kj · warp(x) + b_kj) + Σ_i curve_i(x_i).

    Decreasing columns are negated first. The score then rises with each signed column everywhere, because its warp and
    its curve rise and its slopes w are not negative. Minimum and maximum are log-sum-exps of sharpness 1/τ, and exact
    where τ is 0 (Sill's form).
    """

    signs: IntArray  # (columns,)
    warps: tuple[Polyline, ...]
    curves: tuple[Polyline, ...]
    planes: FloatArray  # (members, groups, planes, columns + 1); the bias comes last
    tau: FloatArray  # (members,)
    offsets: FloatArray  # the intercept, or one for each boundary between classes, descending

    def __call__(self, inputs: FloatArray) -> FloatArray:
        """Shape (rows, offsets): the score plus each offset."""
        warped, score = np.ones((len(self.signs) + 1, len(inputs))), np.zeros(len(inputs))
        for i, (sign, warp, curve) in enumerate(zip(self.signs, self.warps, self.curves, strict=True)):
            column = inputs[:, i] * (sign or 1)
            warped[i] = warp(column)
            score += curve(column)
        for start in range(0, len(inputs), _BLOCK):
            heights = self.planes.reshape(-1, len(warped)) @ warped[:, start : start + _BLOCK]
            groups = _maximum(heights.reshape(*self.planes.shape[:3], -1), self.tau[:, None, None, None])
            score[start : start + _BLOCK] -= _maximum(-groups, self.tau[:, None, None]).mean(axis=0)
        return score[:, None] + self.offsets

    def is_monotone(self) -> bool:
        """Whether the parameters meet the conditions that make the score monotone."""
        return bool(
            all(self.warps[i].rises() and self.curves[i].rises() for i in np.flatnonzero(self.signs))
            and (self.planes[..., np.flatnonzero(self.signs)] >= 0).all()
            and (self.tau >= 0).all()
            and (np.diff(self.offsets) <= 0).all()
        )


def _maximum(values: FloatArray, tau: FloatArray) -> FloatArray:
    """τ ln Σ exp(values / τ) over the last axis but one, which is their maximum at τ = 0. Overwrites `values`."""
    highest = values.max(axis=-2, keepdims=True)
    if tau.all():
        values -= highest
        values /= tau
        highest += tau * np.log(np.exp(values, out=values).sum(axis=-2, keepdims=True))
    return np.asarray(highest[..., 0, :])
