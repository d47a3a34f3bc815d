"""The log posterior over the scores, with the unknown values integrated out, and draws of those values."""

import math
from typing import NamedTuple

import numpy as np

from whyfore.common.arrays import FloatArray, fast_kernel, inner_kernel
from whyfore.common.loops import clear, copy
from whyfore.model.engine.coefficients import Coefficients, Layout, decode, pull_back, record
from whyfore.model.engine.frontal import Front, score_determinant, solve
from whyfore.model.engine.rows import Rows, find_residuals, score_residuals


class Density(NamedTuple):
    """All that the kernels need. It is written to, so each thread has its own."""

    layout: Layout
    now: Coefficients
    rows: Rows
    front: Front


@fast_kernel
def log_density(density: Density, scores: FloatArray, gradient: FloatArray) -> float:
    """The log posterior, but for a constant; sets `gradient`. It leaves the unknowns at their conditional means.

    The gradient is that of the complete data at those means, plus that of −½ log det Q.
    """
    layout, now, rows, front = density
    decode(layout, now, scores)
    total = 0.0
    if len(front.unknowns):
        _clear_unknowns(front, rows.values)
        find_residuals(layout, now, rows, True)
        total += solve(front, now, rows.residuals)
        for j in range(len(front.unknowns)):
            unknown = front.unknowns[j]
            if unknown["series"] >= 0:
                rows.values[unknown["series"], unknown["time"]] = front.solution[j]
                total -= unknown["diagonal"] * front.solution[j] ** 2 / 2
        score_determinant(front, now)
    find_residuals(layout, now, rows, False)
    total += score_residuals(layout, now, rows)
    return total + pull_back(layout, now, scores, gradient)


@fast_kernel
def complete(
    density: Density,
    scores: FloatArray,
    rng: np.random.Generator,
    parameters: FloatArray,
    filters: FloatArray,
    unknowns: FloatArray,
) -> None:
    """For each row of `scores`, record its coefficients and one draw of the unknowns.

    Least squares on rows perturbed by their own noise gives an exact draw (Papandreou and Yuille, 2010).
    """
    layout, now, rows, front = density
    _clear_unknowns(front, rows.values)
    for draw in range(len(scores)):
        decode(layout, now, scores[draw])
        record(layout, now, parameters[draw], filters[draw])
        if len(front.unknowns):
            find_residuals(layout, now, rows, True)
            for i in range(len(layout.equations)):
                for t in range(layout.equations[i]["start"], layout.equations[i]["stop"]):
                    rows.residuals[i, t] += rng.standard_normal()
            for j in range(len(front.unknowns)):
                precision = front.unknowns[j]["diagonal"]
                front.solution[j] = math.sqrt(precision) * rng.standard_normal() if precision > 0 else 0.0
            solve(front, now, rows.residuals)
            copy(unknowns[draw], front.solution)


@inner_kernel
def _clear_unknowns(front: Front, values: FloatArray) -> None:
    clear(front.solution)
    for unknown in front.unknowns:
        if unknown["series"] >= 0:
            values[unknown["series"], unknown["time"]] = 0.0
