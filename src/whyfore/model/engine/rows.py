"""The rows' residuals when every value is filled in, and the gradient of their log density."""

import math
from typing import NamedTuple

from whyfore.common.arrays import FloatArray, inner_kernel
from whyfore.common.loops import add_scaled, clear, copy, dot
from whyfore.model.engine.coefficients import GRADIENT, VALUE, Coefficients, Layout


class Rows(NamedTuple):
    """The series, and working space. Every array's last axis is time."""

    values: FloatArray  # (series, steps)
    features: FloatArray  # the equations' features, then the terms' bends
    weights: FloatArray  # (equations, steps)
    own: FloatArray  # (equations, steps): u
    residuals: FloatArray  # (equations, steps)
    bent: FloatArray  # (curved terms, steps): the source after its curve
    pulls: FloatArray  # (2, steps)


@inner_kernel
def find_residuals(layout: Layout, now: Coefficients, rows: Rows, only_with_unknowns: bool) -> None:
    for i in range(len(layout.equations)):
        equation = layout.equations[i]
        if only_with_unknowns and not equation["has_unknowns"]:
            continue
        start, stop, order = equation["start"], equation["stop"], equation["order"]
        own, residuals = rows.own[i, start:stop], rows.residuals[i, start:stop]
        parameters = now.parameters[VALUE]
        copy(own, rows.values[equation["series"], start:stop])
        for k in range(equation["features"]):
            coefficient = parameters[equation["noise"] + 1 + order + k]
            add_scaled(own, -coefficient, rows.features[equation["feature"] + k, start:stop])
        for j in range(equation["term"], equation["term"] + equation["terms"]):
            term = layout.terms[j]
            source = rows.values[term["source"]]
            if term["bends"]:
                copy(rows.bent[term["bent"]], source)
                source = rows.bent[term["bent"]]
                for k in range(term["bends"]):
                    share = parameters[term["strength"] + 1 + term["shapes"] + k]
                    add_scaled(source, share, rows.features[term["bend"] + k])
            for lag in range(term["lags"]):
                add_scaled(own, -now.lagged[VALUE, j, lag], source[start - term["lag"] - lag :])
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
    for lag in range(order + 1):
        add_scaled(residuals[order:], filters[order, lag], own[order - lag :])


@inner_kernel
def score_residuals(layout: Layout, now: Coefficients, rows: Rows) -> float:
    """The rows' log density, but for a constant. Its gradient is added to `now`."""
    total = 0.0
    for i in range(len(layout.equations)):
        equation = layout.equations[i]
        start, stop, order = equation["start"], equation["stop"], equation["order"]
        residuals, weights = rows.residuals[i, start:stop], rows.weights[i, start:stop]
        on_residuals, on_own = rows.pulls[0, start:stop], rows.pulls[1, start:stop]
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
        for k in range(equation["features"]):
            pulls[equation["noise"] + 1 + order + k] -= dot(on_own, rows.features[equation["feature"] + k, start:stop])
        for j in range(equation["term"], equation["term"] + equation["terms"]):
            term = layout.terms[j]
            source = rows.bent[term["bent"]] if term["bends"] else rows.values[term["source"]]
            for lag in range(term["lags"]):
                first = start - term["lag"] - lag
                now.lagged[GRADIENT, j, lag] -= dot(on_own, source[first:])
                for k in range(term["bends"]):
                    pull = dot(on_own, rows.features[term["bend"] + k, first:]) * now.lagged[VALUE, j, lag]
                    pulls[term["strength"] + 1 + term["shapes"] + k] -= pull
    return total


@inner_kernel
def _apply_filters_back(
    filters: FloatArray, on_filters: FloatArray, order: int, own: FloatArray, pulls: FloatArray, on_own: FloatArray
) -> None:
    clear(on_own)
    for t in range(min(order, len(own))):
        for lag in range(t + 1):
            on_filters[t, lag] += pulls[t] * own[t - lag]
            on_own[t - lag] += pulls[t] * filters[t, lag]
    later = pulls[order:]
    for lag in range(order + 1):
        on_filters[order, lag] += dot(later, own[order - lag :])
        add_scaled(on_own[order - lag : order - lag + len(later)], filters[order, lag], later)
