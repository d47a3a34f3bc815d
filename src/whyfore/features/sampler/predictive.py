"""One row's likelihood given all the others, with the weights integrated out (Doshi-Velez and Ghahramani, 2009).

Given the other rows, column d's weights are Normal(μ_d, v_d P), with P = (Z'Z + I/g)⁻¹ and μ = P Z'X. A row with
features z therefore predicts Normal(z'μ_d, v_d (1 + z'Pz)). A free slot has P = g and μ = 0, which is just the prior of
a new feature, so births need no case of their own.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.features.sampler.chance import inner_step, step
from whyfore.features.sampler.state import FEATURES, Flags

LEVERAGE, SEEN, HEAT = range(3)
_LOWEST, _HIGHEST, _KNOTS_A_UNIT = -40.0, 8.0, 256
_LOG_CDF = log_ndtr(np.arange(_LOWEST, _HIGHEST + 1, 1 / _KNOTS_A_UNIT))


class Row(NamedTuple):
    """The weights' posterior, and the running terms of the row in hand."""

    covariance: FloatArray  # P
    mean: FloatArray  # μ
    on: Flags  # z
    pull: FloatArray  # Pz
    gap: FloatArray  # x − z'μ, with x = 0 where the cell is not a real number
    precision: FloatArray  # 1/v for a real cell, ±1 for yes or no, 0 if missing
    totals: FloatArray  # z'Pz; the count of real cells; the power to which the likelihood is raised
    extent: IntArray  # shared with the layers
    reals: int


def make_row(
    slots: int, used: IntArray, covariance: FloatArray, mean: FloatArray, spread: float, extent: IntArray, reals: int
) -> Row:
    """Spread the posterior of the slots in use over all slots."""
    columns = mean.shape[1]
    row = Row(
        np.zeros((slots, slots)), np.zeros((slots, columns)), np.zeros(slots, np.int8), np.zeros(slots),
        np.zeros(columns), np.zeros(columns), np.ones(3), extent, reals,
    )  # fmt: skip
    row.covariance.flat[:: slots + 1] = spread
    row.covariance[used[:, None], used], row.mean[used] = covariance, mean
    return row


@step
def load(row: Row, present: Flags, values: FloatArray) -> None:
    """Take up a row that has these features and these values."""
    row.totals[LEVERAGE] = 0.0
    for d in range(len(values)):
        row.gap[d] = values[d]
    for k in range(row.extent[FEATURES]):
        row.on[k] = 0
        row.pull[k] = 0.0
    move_to(row, present)


@inner_step
def move_to(row: Row, target: Flags) -> None:
    """Give the row the baseline and the features flagged in `target`."""
    for k in range(row.extent[FEATURES]):
        if row.on[k] != (target[k] == 1 or k == 0):
            flip(row, k)


@inner_step
def flip(row: Row, k: int) -> None:
    """Switch feature k."""
    change = 1.0 - 2.0 * row.on[k]
    row.on[k] = 1 - row.on[k]
    row.totals[LEVERAGE] += 2.0 * change * row.pull[k] + row.covariance[k, k]
    for j in range(row.extent[FEATURES]):
        row.pull[j] += change * row.covariance[k, j]
    for d in range(len(row.gap)):
        row.gap[d] -= change * row.mean[k, d]


@step
def exchange(row: Row, sign: float) -> None:
    """Add the row to the posterior (+1) or take it out (−1), and restate its terms against the result."""
    shrink = 1.0 / max(1.0 + sign * row.totals[LEVERAGE], 1e-12)
    for k in range(row.extent[FEATURES]):
        share = sign * shrink * row.pull[k]
        for j in range(row.extent[FEATURES]):
            row.covariance[k, j] -= share * row.pull[j]
        for d in range(len(row.gap)):
            row.mean[k, d] += share * row.gap[d]
    row.totals[LEVERAGE] *= shrink
    for k in range(row.extent[FEATURES]):
        row.pull[k] *= shrink
    for d in range(len(row.gap)):
        row.gap[d] *= shrink


@step
def observe(row: Row, values: FloatArray, filled: FloatArray, noise: FloatArray) -> None:
    """Score only what was seen from here on, so that drawn values cannot hold the row's features in place."""
    row.totals[SEEN] = 0.0
    for d in range(len(values)):
        if d < row.reals and not math.isnan(values[d]):
            row.precision[d] = 1.0 / noise[d]
            row.totals[SEEN] += 1.0
        else:
            row.precision[d] = 0.0 if math.isnan(values[d]) else values[d]
            row.gap[d] -= filled[d]


@inner_step
def log_normal_cdf(x: float) -> float:
    """Interpolated in a table, to within 2e-6 above -40. Calls to erfc would take most of a binary table's time."""
    place = ((min(x, _HIGHEST) if x > _LOWEST else _LOWEST) - _LOWEST) * _KNOTS_A_UNIT
    knot = int(place)
    return float(_LOG_CDF[knot] + (place - knot) * (_LOG_CDF[knot + 1] - _LOG_CDF[knot]))


@inner_step
def score_after(row: Row, k: int, change: float, extra: float) -> float:
    """The tempered log likelihood, up to a constant, if z_k moved by `change` and z'Pz rose by `extra`."""
    variance = 1.0 + row.totals[LEVERAGE] + change * (2.0 * row.pull[k] + change * row.covariance[k, k]) + extra
    squares = 0.0
    for d in range(row.reals):
        gap = row.gap[d] - change * row.mean[k, d]
        squares += row.precision[d] * gap * gap
    total = -0.5 * (row.totals[SEEN] * math.log(variance) + squares / variance)
    if row.reals < len(row.gap):
        scale = -1.0 / math.sqrt(variance)
        for d in range(row.reals, len(row.gap)):
            sign = row.precision[d]
            total += abs(sign) * log_normal_cdf(sign * scale * (row.gap[d] - change * row.mean[k, d]))
    return float(row.totals[HEAT] * total)


@inner_step
def score(row: Row) -> float:
    """The tempered log likelihood as the row stands."""
    return score_after(row, row.extent[FEATURES] - 1, 0.0, 0.0)
