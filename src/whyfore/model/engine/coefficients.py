"""From the scores to the coefficients of the rows, and their gradient back again.

An equation's filter k holds the coefficients of u(t), ..., u(t − k) in a row of unit variance that looks back k steps.
With partial autocorrelations tanh θ, Levinson's recursion on such rows is a hyperbolic rotation:

    f_k[l] = cosh θ_k · f_{k−1}[l] − sinh θ_k · f_{k−1}[k − l],        f_0[0] = 1 / (σ Π cosh θ_k)
"""

import math
from typing import Any, NamedTuple

from whyfore.common.arrays import FloatArray, IntArray, inner_kernel
from whyfore.common.loops import add_scaled, clear, copy, dot
from whyfore.graph.priors import SCORES
from whyfore.model.equations import STRETCH

_LOWEST_SCORE, _SCORE_STEP = float(SCORES[0]), float(SCORES[1] - SCORES[0])
VALUE, GRADIENT = 0, 1


class Layout(NamedTuple):
    """What never changes while a problem is sampled. `problem.py` names the records' fields."""

    equations: Any
    terms: Any
    parameters: Any
    free: IntArray  # the parameter that each score moves
    logs: FloatArray  # (tables, scores)
    shapes: FloatArray  # (shapes, lags)


class Coefficients(NamedTuple):
    """Working space. Each array's first axis is VALUE or GRADIENT."""

    parameters: FloatArray  # (2, parameters); softmax inputs are replaced by their shares
    slopes: FloatArray  # (parameters,): d parameter / d score
    lagged: FloatArray  # (2, terms + 1, lags): β·w. The last row is −1, for a series' own place in its equation.
    filters: FloatArray  # (2, equations, order + 1, order + 1)
    rotations: FloatArray  # (2, parameters): cosh and sinh of the memories; in the noise's place, d log σ / d noise


@inner_kernel
def decode(layout: Layout, now: Coefficients, scores: FloatArray) -> None:
    """Set the values in `now`, and clear its gradients."""
    values = now.parameters[VALUE]
    clear(now.parameters[GRADIENT])
    for i in range(len(values)):
        values[i] = layout.parameters[i]["centre"]
    for i in range(len(scores)):
        place = layout.free[i]
        prior = layout.parameters[place]
        distance, slope = scores[i], 1.0
        if prior["table"] >= 0:
            distance, slope = STRETCH * math.sinh(distance / STRETCH), math.cosh(distance / STRETCH)
        values[place] += prior["spread"] * distance
        now.slopes[place] = prior["spread"] * slope
    for i in range(len(layout.terms)):
        term = layout.terms[i]
        delays = term["strength"] + 1
        curve = delays + term["shapes"]
        _softmax(values[delays:curve])
        _softmax(values[curve : curve + term["bends"]])
        clear(now.lagged[VALUE, i])
        clear(now.lagged[GRADIENT, i])
        for k in range(term["shapes"]):
            share = values[term["strength"]] * values[delays + k]
            add_scaled(now.lagged[VALUE, i], share, layout.shapes[term["shape"] + k])
    for i in range(len(layout.equations)):
        _levinson(layout.equations[i], values, now.rotations, now.filters[VALUE, i], now.filters[GRADIENT, i])


@inner_kernel
def pull_back(layout: Layout, now: Coefficients, scores: FloatArray, gradient: FloatArray) -> float:
    """Set `gradient` to the gradients that `now` holds plus the prior's, and return the log prior."""
    values, pulls = now.parameters[VALUE], now.parameters[GRADIENT]
    for i in range(len(layout.equations)):
        _levinson_back(layout.equations[i], pulls, now.rotations, now.filters[VALUE, i], now.filters[GRADIENT, i])
    for i in range(len(layout.terms)):
        term = layout.terms[i]
        delays = term["strength"] + 1
        curve = delays + term["shapes"]
        for k in range(term["shapes"]):
            pull = dot(now.lagged[GRADIENT, i], layout.shapes[term["shape"] + k])
            pulls[term["strength"]] += pull * values[delays + k]
            pulls[delays + k] = pull * values[term["strength"]]
        _softmax_back(values[delays:curve], pulls[delays:curve])
        _softmax_back(values[curve : curve + term["bends"]], pulls[curve : curve + term["bends"]])
    log_prior = 0.0
    for i in range(len(scores)):
        place = layout.free[i]
        table = layout.parameters[place]["table"]
        height, slope = _spline(layout.logs[table], scores[i]) if table >= 0 else (-(scores[i] ** 2) / 2, -scores[i])
        log_prior += height
        gradient[i] = slope + pulls[place] * now.slopes[place]
    return log_prior


@inner_kernel
def _spline(table: FloatArray, score: float) -> tuple[float, float]:
    """A quadratic B-spline and its slope. It runs on straight at both ends."""
    place = (score - _LOWEST_SCORE) / _SCORE_STEP
    inside = min(place, len(table) - 1.51) if place > 0.51 else 0.51
    i = int(inside + 0.5)
    before, after, part = table[i] - table[i - 1], table[i + 1] - table[i], inside - i + 0.5
    slope = before + part * (after - before)
    value = table[i] - before / 2 + part * (before + slope) / 2
    return value + slope * (place - inside), slope / _SCORE_STEP


@inner_kernel
def _softmax(values: FloatArray) -> None:
    total = 0.0
    for k in range(len(values)):
        values[k] = math.exp(values[k])
        total += values[k]
    for k in range(len(values)):
        values[k] /= total


@inner_kernel
def _softmax_back(shares: FloatArray, pulls: FloatArray) -> None:
    mean = dot(shares, pulls)
    for k in range(len(shares)):
        pulls[k] = shares[k] * (pulls[k] - mean)


@inner_kernel
def _levinson(equation: Any, values: FloatArray, rotations: FloatArray, filters: FloatArray, pulls: FloatArray) -> None:
    noise, order = equation["noise"], equation["order"]
    above_floor = math.exp(2 * values[noise])
    variance = equation["floor"] ** 2 + above_floor
    rotations[0, noise] = above_floor / variance
    deviation = math.sqrt(variance)
    for k in range(1, order + 1):
        grown = math.exp(values[noise + k])
        rotations[0, noise + k], rotations[1, noise + k] = (grown + 1 / grown) / 2, (grown - 1 / grown) / 2
        deviation *= rotations[0, noise + k]
    filters[0, 0], pulls[0, 0] = 1 / deviation, 0.0
    for k in range(1, order + 1):
        cosh, sinh = rotations[0, noise + k], rotations[1, noise + k]
        for lag in range(k + 1):
            filters[k, lag] = cosh * filters[k - 1, lag] - sinh * filters[k - 1, k - lag]
            pulls[k, lag] = 0.0


@inner_kernel
def _levinson_back(
    equation: Any, into: FloatArray, rotations: FloatArray, filters: FloatArray, pulls: FloatArray
) -> None:
    noise, order = equation["noise"], equation["order"]
    for k in range(order, 0, -1):
        cosh, sinh = rotations[0, noise + k], rotations[1, noise + k]
        for lag in range(k):
            pulls[k - 1, lag] += cosh * pulls[k, lag] - sinh * pulls[k, k - lag]
        for lag in range(k + 1):
            into[noise + k] -= pulls[k, lag] * filters[k, k - lag]
    first = pulls[0, 0] * filters[0, 0]
    into[noise] -= first * rotations[0, noise]
    for k in range(1, order + 1):
        into[noise + k] -= first * rotations[1, noise + k] / rotations[0, noise + k]


@inner_kernel
def record(layout: Layout, now: Coefficients, parameters: FloatArray, filters: FloatArray) -> None:
    """Keep the parameters, and each equation's longest filter."""
    copy(parameters, now.parameters[VALUE])
    for i in range(len(layout.equations)):
        copy(filters[i], now.filters[VALUE, i, layout.equations[i]["order"]])
