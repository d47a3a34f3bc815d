"""The training objective of the monotonic network, with its gradient.

    Σ_rows weight · loss(target, score) + penalty

Decreasing columns arrive flipped, so every sign constraint is a lower bound of zero. The parameters are one vector:
planes (groups·planes rows of slopes, each ending in its bias), ramp heights, offsets, and last ln τ.
Rows are worked on in blocks, in single precision, with the row as the innermost index so that each loop vectorises.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import FloatArray, IntArray, fast_kernel, inner_kernel

type Singles = NDArray[np.float32]
SQUARED, PINBALL, LOGISTIC = range(3)
RIDGE, BIAS_SHARE, TAU_SHARE = 0.3, 0.01, 0.2  # the lesser penalties, as shares of the main ones

_KNEE, _FEW_COLUMNS = 0.2, 16
_F = np.float32
_REACH = _F(20.0)  # exp(±20) settles any soft maximum in single precision, and its cube neither overflows nor vanishes


class Problem(NamedTuple):
    """Rows and model shape. Padding rows have weight zero."""

    inputs: Singles  # (blocks, inputs, rows): the warped columns, a column of ones, then unwarped copies
    target: Singles  # (blocks, rows)
    ramp_column: IntArray  # (ramps,), ascending. A ramp across the whole of an unwarped copy is a straight line
    ramp_shape: Singles  # (ramps, 3): where it starts, 1 / width, mean
    width: int  # columns + 1
    groups: int
    planes: int
    offsets: int  # one for each boundary between classes; else one
    loss: int
    level: float  # of the pinball loss
    rounding: float  # half the width of its rounded corner


@inner_kernel
def _exp(x: np.float32) -> np.float32:
    """exp(x) within ±_REACH, to 3e-7. Unlike the C library's, it vectorises."""
    x = min(max(x, -_REACH), _REACH)
    power = np.floor(x * _F(1 / math.log(2)) + _F(0.5))
    r = x - power * _F(math.log(2))
    series = _F(1 / 6) + r * (_F(1 / 24) + r * (_F(1 / 120) + r * _F(1 / 720)))
    two_to_power = np.int32((power + _F(127)) * _F(2**23)).view(_F)
    return _F((_F(1) + r * (_F(1) + r * (_F(0.5) + r * series))) * two_to_power)


@inner_kernel
def _log(x: np.float32) -> np.float32:
    """ln x for a normal positive x, from its exponent bits and the series of atanh."""
    bits = _F(x).view(np.int32)
    power = np.int32(np.int32(bits - 0x3F3504F3) >> 23)  # leaves a mantissa between √½ and √2
    mantissa = np.int32(bits - (power << 23)).view(_F)
    s = (mantissa - _F(1)) / (mantissa + _F(1))
    series = _F(2) + s * s * (_F(2 / 3) + s * s * (_F(2 / 5) + s * s * _F(2 / 7)))
    return _F(_F(power) * _F(math.log(2)) + s * series)


@inner_kernel
def _four(inputs: Singles, first: int) -> tuple[Singles, Singles, Singles, Singles]:
    """Four inputs from `first` on. Past the end the last repeats, and meets a slope of zero."""
    last = len(inputs) - 1
    return inputs[first], inputs[min(first + 1, last)], inputs[min(first + 2, last)], inputs[min(first + 3, last)]


@inner_kernel
def _project(planes: Singles, inputs: Singles, heights: Singles) -> None:
    """heights = planes @ inputs, four inputs at a time. At these sizes BLAS spends longer packing than multiplying."""
    for p in range(len(planes)):
        for r in range(inputs.shape[1]):
            heights[p, r] = 0
        for i in range(0, planes.shape[1], 4):
            a, b, c, d = _four(inputs, i)
            wa, wb, wc, wd = planes[p, i], planes[p, i + 1], planes[p, i + 2], planes[p, i + 3]
            for r in range(len(a)):
                heights[p, r] += wa * a[r] + wb * b[r] + wc * c[r] + wd * d[r]


@inner_kernel
def _project_back(pulls: Singles, inputs: Singles, sums: Singles) -> None:
    """sums = pulls @ inputs.T."""
    for p in range(len(pulls)):
        for i in range(0, sums.shape[1], 4):
            a, b, c, d = _four(inputs, i)
            sa = sb = sc = sd = _F(0)
            for r in range(len(a)):
                pull = pulls[p, r]
                sa, sb, sc, sd = sa + pull * a[r], sb + pull * b[r], sc + pull * c[r], sd + pull * d[r]
            sums[p, i], sums[p, i + 1], sums[p, i + 2], sums[p, i + 3] = sa, sb, sc, sd


@inner_kernel
def _soft_min_max(heights: Singles, groups: int, shares: Singles, work: Singles, value: Singles) -> None:
    """value = −ln Σ_k 1 / Σ_j exp(heights_kj), and shares = its derivative by each height."""
    planes, rows = len(heights) // groups, len(value)
    highest, total = work[groups], work[groups + 1]
    for r in range(rows):
        value[r], total[r] = np.inf, 0
    for k in range(groups):
        for r in range(rows):
            highest[r], work[k, r] = -np.inf, 0
        for p in range(k * planes, (k + 1) * planes):
            for r in range(rows):
                highest[r] = max(highest[r], heights[p, r])
        for r in range(rows):
            value[r] = min(value[r], highest[r])
    for k in range(groups):
        for p in range(k * planes, (k + 1) * planes):
            for r in range(rows):
                shares[p, r] = _exp(heights[p, r] - value[r])
                work[k, r] += shares[p, r]
        for r in range(rows):
            work[k, r] = _F(1) / work[k, r]
            total[r] += work[k, r]
    for r in range(rows):
        value[r] -= _log(total[r])
        total[r] = _F(1) / total[r]
    for k in range(groups):
        for p in range(k * planes, (k + 1) * planes):
            for r in range(rows):
                shares[p, r] *= work[k, r] * work[k, r] * total[r]


@inner_kernel
def _add_loss(
    problem: Problem, boundary: int, offset: np.float32, target: Singles, weight: Singles, score: Singles, pull: Singles
) -> tuple[np.float32, np.float32]:
    """The loss at score + offset, and its derivative by the offset. Adds the derivative by each score to `pull`."""
    total = slope = _F(0)
    level, rounding, kind = _F(problem.level), _F(problem.rounding), problem.loss
    for r in range(len(score)):
        s = score[r] + offset
        if kind == SQUARED:
            change = s - target[r]
            loss = _F(0.5) * change * change
        elif kind == PINBALL:
            miss = s - target[r]
            side = min(max(miss / rounding, _F(-1)), _F(1))
            change = _F(0.5) * side + _F(0.5) - level
            loss = change * miss - _F(0.25) * rounding * side * side
        else:
            above = _F(1) if target[r] > _F(boundary) else _F(0)
            odds = _exp(-abs(s))
            change = (_F(1) if s > _F(0) else odds) / (_F(1) + odds) - above
            loss = max(s, _F(0)) - above * s + _log(_F(1) + odds)
        total += weight[r] * loss
        slope += weight[r] * change
        pull[r] += weight[r] * change
    return total, slope


@fast_kernel
def misfit(theta: FloatArray, problem: Problem, weights: Singles, gradient: FloatArray, scores: Singles) -> float:
    """The weighted loss. Fills in its `gradient`, and each row's score before the offset."""
    blocks, width, rows = len(problem.inputs), problem.width, problem.inputs.shape[2]
    units, ramps = problem.groups * problem.planes, len(problem.ramp_column)
    first_ramp, first_offset = units * width, units * width + ramps
    tau, padded = _F(math.exp(theta[-1])), (width + 3) // 4 * 4
    planes, planes_gradient = np.zeros((units, padded), _F), np.empty((units, padded), _F)
    heights, shares = np.empty((units, rows), _F), np.empty((units, rows), _F)
    work, value, pull = np.empty((problem.groups + 2, rows), _F), np.empty(rows, _F), np.empty(rows, _F)
    for p in range(units):
        for i in range(width):
            planes[p, i] = theta[p * width + i] / tau
    for i in range(len(gradient)):
        gradient[i] = 0.0
    centre = total = 0.0
    for k in range(ramps):
        centre += theta[first_ramp + k] * problem.ramp_shape[k, 2]

    for block in range(blocks):
        inputs, score = problem.inputs[block], scores[block]
        _project(planes, inputs, heights)
        _soft_min_max(heights, problem.groups, shares, work, value)
        for r in range(rows):
            score[r], pull[r] = tau * value[r] - _F(centre), 0
        for k in range(ramps):
            i, start, steepness = problem.ramp_column[k], problem.ramp_shape[k, 0], problem.ramp_shape[k, 1]
            rise = _F(theta[first_ramp + k])
            for r in range(rows):
                score[r] += rise * min(max((inputs[i, r] - start) * steepness, _F(0)), _F(1))

        for c in range(problem.offsets):
            offset = _F(theta[first_offset + c])
            loss, slope = _add_loss(problem, c, offset, problem.target[block], weights[block], score, pull)
            total += float(loss)
            gradient[first_offset + c] += slope

        for k in range(ramps):
            i, start, steepness = problem.ramp_column[k], problem.ramp_shape[k, 0], problem.ramp_shape[k, 1]
            mean, slope = problem.ramp_shape[k, 2], _F(0)
            for r in range(rows):
                slope += pull[r] * (min(max((inputs[i, r] - start) * steepness, _F(0)), _F(1)) - mean)
            gradient[first_ramp + k] += slope
        slope = _F(0)
        for p in range(units):
            for r in range(rows):
                shares[p, r] *= pull[r]
                slope += shares[p, r] * (value[r] - heights[p, r])
        gradient[-1] += tau * slope
        _project_back(shares, inputs, planes_gradient)
        for p in range(units):
            for i in range(width):
                gradient[p * width + i] += planes_gradient[p, i]
    return total


@inner_kernel
def _soften(square: float, knee: float) -> tuple[float, float]:
    """ρ(s) = knee · (√(1 + s/knee) − 1) and 2ρ'(s): s/2 near zero, then a root, so that a few columns may do a lot."""
    root = math.sqrt(1 + square / knee)
    return knee * (root - 1), 1 / root


@fast_kernel
def add_penalty(theta: FloatArray, problem: Problem, strengths: FloatArray, gradient: FloatArray) -> float:
    """The penalty, whose gradient is added to `gradient`. With `strengths` (α, β), each column pays

        α ρ(Σ_planes (slope − mean slope)²) + β ρ(Σ_ramps ½ height² + (height − previous height)²)

    and a lighter one on its straight part. So large strengths leave a linear model.
    """
    width, units, column = problem.width, problem.groups * problem.planes, problem.ramp_column
    crowding = max(width / _FEW_COLUMNS, 1.0)  # the more columns, the fewer are likely to matter
    first_ramp, ridge = units * width, RIDGE * crowding * min(strengths[0], strengths[1])
    straight_knee = _KNEE / crowding**3
    total, k = 0.0, 0
    for i in range(width):
        mean = square = 0.0
        for p in range(units):
            mean += theta[p * width + i] / units
        for p in range(units):
            square += (theta[p * width + i] - mean) ** 2
        alpha = strengths[0] * (1.0 if i < width - 1 else BIAS_SHARE)
        cost, slope = _soften(square, _KNEE)
        straight_cost, straight_slope = _soften(mean * mean, straight_knee)
        total += alpha * cost + ridge * straight_cost
        pull = ridge * straight_slope * mean / units
        for p in range(units):
            gradient[p * width + i] += alpha * slope * (theta[p * width + i] - mean) + pull

        start, square = first_ramp + k, 0.0
        while k < len(column) and column[k] == i:
            j = first_ramp + k
            square += 0.5 * theta[j] ** 2 + ((theta[j] - theta[j - 1]) ** 2 if j > start else 0.0)
            k += 1
        cost, slope = _soften(square, _KNEE)
        total += strengths[1] * cost
        for j in range(start, first_ramp + k):
            step = strengths[1] * slope * (theta[j] - theta[j - 1]) if j > start else 0.0
            gradient[j] += 0.5 * strengths[1] * slope * theta[j] + step
            gradient[j - 1] -= step
    for line in range(k, len(column)):
        steepness = float(problem.ramp_shape[line, 1])
        cost, slope = _soften((steepness * theta[first_ramp + line]) ** 2, straight_knee)
        total += ridge * cost
        gradient[first_ramp + line] += ridge * slope * steepness**2 * theta[first_ramp + line]
    # Without this, the network could sharpen its corners at no cost.
    gradient[-1] += TAU_SHARE * strengths[0] * theta[-1]
    return float(total + 0.5 * TAU_SHARE * strengths[0] * theta[-1] ** 2)
