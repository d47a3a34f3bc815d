"""Integrating the unknown values out, exactly, by a frontal LDLᵀ factorisation (Irons, 1970).

With M the rows' coefficients on the unknowns, their precision is Q = MᵀM. Unknowns are eliminated in order of time, and
only those that share a row with an eliminated one are held, each in a slot of a small dense front. So the cost is the
number of unknowns times the front's width squared. The gradient of log det Q needs Q⁻¹ only on those fronts, which
Takahashi's recursion gives on the way back.

A row that averages many steps would put them all in the front. It gets one extra unknown λ instead, by factoring
[[Q₀, mᵀ], [m, −1]]: the same determinant but for its sign, the same solution, and the same gradient.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from whyfore.common.arrays import FloatArray, inner_kernel
from whyfore.common.loops import clear, copy, dot
from whyfore.model.engine.coefficients import GRADIENT, VALUE, Coefficients
from whyfore.model.engine.lanes import negative_product, subtract_outer


class Front(NamedTuple):
    """The pattern of M, and working space. `unknowns.py` names the records' fields."""

    unknowns: Any
    entries: Any  # of M, by row and then by unknown
    by_unknown: Any  # the entries again, by unknown
    slots: Any  # (entries,): the slot of each entry's unknown
    weights: FloatArray  # (2, entries): M's values and their gradient
    columns: FloatArray  # (unknowns, width): L
    pivots: FloatArray  # (unknowns,): D
    solution: FloatArray  # (unknowns,)
    square: FloatArray  # (width, width)
    lines: FloatArray  # (2, width)


@inner_kernel
def solve(front: Front, now: Coefficients, residuals: FloatArray) -> float:
    """Find the unknowns that minimise the squared residuals, given these at 0. Returns −½ log det Q.

    `front.solution` comes in holding any further right-hand side.
    """
    _weigh_entries(front, now)
    square, column, pushes, weights = front.square, front.lines[0], front.lines[1], front.weights[VALUE]
    clear(pushes)
    for k in range(len(square)):
        clear(square[k])
    log_determinant = 0.0
    for j in range(len(front.unknowns)):
        unknown, scaled = front.unknowns[j], front.columns[j]
        slot = unknown["slot"]
        for k in range(slot):
            column[k], square[k, slot] = square[k, slot], 0.0
        for k in range(slot, np.uint32(len(column))):
            column[k], square[slot, k] = square[slot, k], 0.0
        push = front.solution[j] + pushes[slot]
        for e in front.by_unknown[unknown["first"] : unknown["last"]]:
            entry = front.entries[e]
            push -= (weights[e] - entry["constant"]) * residuals[entry["equation"], entry["time"]]
            for other in range(entry["partner"], entry["row_end"]):
                column[front.slots[other]] += weights[e] * weights[other]
        pivot = column[slot] + unknown["diagonal"]
        column[slot] = pushes[slot] = 0.0
        for k in range(len(column)):
            scaled[k] = column[k] / pivot
            pushes[k] -= push * scaled[k]
        subtract_outer(square, column, scaled)
        front.pivots[j], front.solution[j] = pivot, push / pivot
        log_determinant += math.log(pivot if unknown["series"] >= 0 else -pivot)
    for j in range(len(front.unknowns) - 1, -1, -1):
        front.solution[j] -= dot(front.columns[j], pushes)
        pushes[front.unknowns[j]["slot"]] = front.solution[j]
    return -log_determinant / 2


@inner_kernel
def score_determinant(front: Front, now: Coefficients) -> None:
    """Add the gradient of −½ log det Q to `now`, after `solve`."""
    square, column = front.square, front.lines[0]
    weights, pulls = front.weights[VALUE], front.weights[GRADIENT]
    clear(pulls)
    for j in range(len(front.unknowns) - 1, -1, -1):
        unknown, scaled = front.unknowns[j], front.columns[j]
        slot = unknown["slot"]
        negative_product(square, scaled, column)
        column[slot] = 1 / front.pivots[j] - dot(scaled, column)
        copy(square[slot], column)
        for k in range(len(column)):
            square[k, slot] = column[k]
        column[slot] /= 2  # the loop below counts each pair from both sides
        for e in front.by_unknown[unknown["first"] : unknown["last"]]:
            entry, pull = front.entries[e], 0.0
            for other in range(entry["partner"], entry["row_end"]):
                covariance = column[front.slots[other]]
                pull += covariance * weights[other]
                pulls[other] -= covariance * weights[e]
            pulls[e] -= pull
    _weigh_entries_back(front, now)


@inner_kernel
def _weigh_entries(front: Front, now: Coefficients) -> None:
    for e in range(len(front.entries)):
        entry, total = front.entries[e], 0.0
        for lag in range(entry["low"], entry["high"]):
            along = now.filters[VALUE, entry["equation"], entry["order"], lag]
            total += along * now.lagged[VALUE, entry["term"], entry["shift"] - lag]
        front.weights[VALUE, e] = entry["constant"] - entry["weight"] * total


@inner_kernel
def _weigh_entries_back(front: Front, now: Coefficients) -> None:
    for e in range(len(front.entries)):
        entry = front.entries[e]
        equation, order, term, shift = entry["equation"], entry["order"], entry["term"], entry["shift"]
        pull = -entry["weight"] * front.weights[GRADIENT, e]
        for lag in range(entry["low"], entry["high"]):
            now.filters[GRADIENT, equation, order, lag] += pull * now.lagged[VALUE, term, shift - lag]
            now.lagged[GRADIENT, term, shift - lag] += pull * now.filters[VALUE, equation, order, lag]
