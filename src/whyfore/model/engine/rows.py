"""The rows' residuals when every value is filled in, and the gradient of their log density."""

import math
from typing import NamedTuple

from whyfore.common.arrays import FloatArray, inner_kernel
from whyfore.common.loops import clear, copy, dot
from whyfore.model.engine.coefficients import GRADIENT, VALUE, Coefficients, Layout
from whyfore.model.engine.passes import add_passes, dot_passes


class Rows(NamedTuple):
    """The series, and working space. Every array's last axis is time."""

    values: FloatArray  # (series, steps)
    features: FloatArray  # the equations' features, then the terms' bends, end to end
    weights: FloatArray  # (equations, steps)
    own: FloatArray  # (equations, steps): u
    residuals: FloatArray  # (equations, steps)
    bent: FloatArray  # (curved terms, steps): the source after its curve
    pulls: FloatArray  # (2, steps + the greatest order)


@inner_kernel
def find_residuals(layout: Layout, now: Coefficients, rows: Rows, only_with_unknowns: bool) -> None:
    steps = rows.values.shape[1]
    for i in range(len(layout.equations)):
        equation = layout.equations[i]
        if only_with_unknowns and not equation["has_unknowns"]:
            continue
        start, stop, order = equation["start"], equation["stop"], equation["order"]
        own, residuals = rows.own[i, start:stop], rows.residuals[i, start:stop]
        parameters = now.parameters[VALUE]
        copy(own, rows.values[equation["series"], start:stop])
        coefficients = parameters[equation["noise"] + 1 + order :][: equation["features"]]
        add_passes(own, -1.0, coefficients, rows.features, equation["feature"] * steps + start, steps)
        for j in range(equation["term"], equation["term"] + equation["terms"]):
            term = layout.terms[j]
            source = rows.values[term["source"]]
            if term["bends"]:
                copy(rows.bent[term["bent"]], source)
                source = rows.bent[term["bent"]]
                shares = parameters[term["strength"] + 1 + term["shapes"] :][: term["bends"]]
                add_passes(source, 1.0, shares, rows.features, term["bend"] * steps, steps)
            add_passes(own, -1.0, now.lagged[VALUE, j, : term["lags"]], source, start - term["lag"], -1)
        _apply_filters(now.filters[VALUE, i], order, own, residuals)
        weights = rows.weights[i, start:stop]
        for t in range(len(residuals)):
            residuals[t] *= weights[t]


@inner_kernel
def _apply_filters(filters: FloatArray, order: int, own: FloatArray, residuals: FloatArray) -> None:
    clear(residuals)
    for t in range(min(order, len(own))):
        for lag in range(t + 1):
            residuals[t] += filters[t, lag] * own[t - lag]
    add_passes(residuals[order:], 1.0, filters[order, : order + 1], own, order, -1)


@inner_kernel
def score_residuals(layout: Layout, now: Coefficients, rows: Rows) -> float:
    """The rows' log density, but for a constant. Its gradient is added to `now`."""
    total, steps = 0.0, rows.values.shape[1]
    for i in range(len(layout.equations)):
        equation = layout.equations[i]
        start, stop, order = equation["start"], equation["stop"], equation["order"]
        residuals, weights = rows.residuals[i, start:stop], rows.weights[i, start:stop]
        on_residuals, on_own = rows.pulls[0, start : stop + order], rows.pulls[1, start:stop]
        filters, on_filters = now.filters[VALUE, i], now.filters[GRADIENT, i]
        total -= dot(residuals, residuals) / 2
        for k in range(min(order + 1, equation["rows"])):
            count = 1 if k < order else equation["rows"] - order
            total += count * math.log(filters[k, 0])
            on_filters[k, 0] += count / filters[k, 0]
        for t in range(len(residuals)):
            on_residuals[t] = -residuals[t] * weights[t]
        _apply_filters_back(filters, on_filters, order, rows.own[i, start:stop], on_residuals, on_own)
        pulls = now.parameters[GRADIENT]
        on_coefficients = pulls[equation["noise"] + 1 + order :][: equation["features"]]
        dot_passes(on_coefficients, -1.0, on_own, rows.features, equation["feature"] * steps + start, steps)
        for j in range(equation["term"], equation["term"] + equation["terms"]):
            term = layout.terms[j]
            source = rows.bent[term["bent"]] if term["bends"] else rows.values[term["source"]]
            dot_passes(now.lagged[GRADIENT, j, : term["lags"]], -1.0, on_own, source, start - term["lag"], -1)
            on_shares = pulls[term["strength"] + 1 + term["shapes"] :][: term["bends"]]
            for lag in range(term["lags"] if term["bends"] else 0):
                first = term["bend"] * steps + start - term["lag"] - lag
                dot_passes(on_shares, -now.lagged[VALUE, j, lag], on_own, rows.features, first, steps)
    return total


@inner_kernel
def _apply_filters_back(
    filters: FloatArray, on_filters: FloatArray, order: int, own: FloatArray, pulls: FloatArray, on_own: FloatArray
) -> None:
    """`pulls` has `order` spare places at its end, and is used up."""
    clear(on_own)
    for t in range(min(order, len(own))):
        for lag in range(t + 1):
            on_filters[t, lag] += pulls[t] * own[t - lag]
            on_own[t - lag] += pulls[t] * filters[t, lag]
    dot_passes(on_filters[order, : order + 1], 1.0, pulls[order : len(own)], own, order, -1)
    clear(pulls[:order])
    clear(pulls[len(own) :])
    add_passes(on_own, 1.0, filters[order, : order + 1], pulls, 0, 1)
