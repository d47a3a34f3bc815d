"""Which unknown values each row touches, and the slot that each unknown takes in the front."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import Any

import numpy as np

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.model.engine.frontal import Front
from whyfore.model.engine.lanes import LANES
from whyfore.model.equations import FIRST_VALUE_SD, Equation

# Indices are unsigned, which spares the kernels a test for negative ones at every use.
# A λ has the series −1. `first` and `last` bound the unknown's stretch of `by_unknown`.
UNKNOWN = np.dtype(
    [("series", "i8"), *((name, "u4") for name in ("time", "slot", "first", "last")), ("diagonal", "f8")]
)
# An entry is constant − weight · Σ filter[order, l] · lagged[term, shift − l] for l from `low` up to `high`.
# It pairs with the entries from `partner` up to `row_end`.
ENTRY = np.dtype(
    [
        *((name, "u4") for name in ("equation", "time", "order", "term", "shift", "low", "high", "partner", "row_end")),
        ("constant", "f4"),
        ("weight", "f8"),
    ]
)


def reads(equation: Equation) -> Iterator[tuple[int, int, int]]:
    """The series, first lag and number of lags of all that the equation reads: its own series, then its terms."""
    yield equation.series, 0, 1
    for term in equation.terms:
        yield term.source, term.first_lag, term.shapes.shape[1]


def unknown_sources(equation: Equation, missing: BoolArray) -> Iterator[int]:
    """The series of which the equation's rows may touch an unknown value."""
    for series, lag, lags in reads(equation):
        stretch = slice(equation.start - lag - lags + 1, equation.stop - lag)
        used = equation.weights[stretch] > 0 if series == equation.series else True
        if equation.stop > equation.start and (missing[series, stretch] & used).any():
            yield series


def build_front(equations: Sequence[Equation], missing: BoolArray) -> Front:
    """The pattern for these equations. Unknown values that no row touches are left out."""
    series_count = len(missing)
    entries, cells = _entries(equations, missing)
    # A cell is time·(series + equations) + series. Past the series come the λs, one place for each equation.
    stride = series_count + len(equations)
    distinct, ids = np.unique(cells, return_inverse=True)
    order = np.lexsort((ids, entries["time"], entries["equation"]))
    entries, ids = entries[order], ids[order]

    rows = entries["equation"].astype(np.int64) * missing.shape[1] + entries["time"]
    entries["row_end"] = np.searchsorted(rows, rows, side="right")
    averaging = entries["constant"][entries["row_end"] - 1] == 1
    entries["partner"] = np.where(averaging, entries["row_end"] - 1, np.arange(len(entries)))
    needed_from = np.arange(len(distinct))
    joins = ~averaging | (entries["constant"] == 1)
    np.minimum.at(needed_from, ids[joins], ids[np.searchsorted(rows, rows)][joins])

    unknowns = np.zeros(len(distinct), UNKNOWN)
    unknowns["time"], place = np.divmod(distinct, stride)
    unknowns["series"] = np.where(place < series_count, place, -1)
    unknowns["slot"] = _slots(needed_from)
    by_unknown = np.argsort(ids, kind="stable")
    unknowns["last"] = np.cumsum(np.bincount(ids, minlength=len(distinct)))
    unknowns["first"][1:] = unknowns["last"][:-1]
    starts = np.full(stride, missing.shape[1])
    starts[[equation.series for equation in equations]] = [equation.start for equation in equations]
    before_its_equation = unknowns["time"] < starts[place]
    # A λ's own entry adds 1 to its diagonal, which must come to −1.
    unknowns["diagonal"] = np.where(place < series_count, before_its_equation / FIRST_VALUE_SD**2, -2)

    width = (int(unknowns["slot"].max(initial=0)) // LANES + 1) * LANES
    count = len(unknowns)
    space = [(2, len(entries)), (count, width), (count,), (count,), (width, width), (2, width)]
    return Front(
        unknowns, entries, by_unknown.astype("u4"), unknowns["slot"][ids], *(np.zeros(shape) for shape in space)
    )


def _entries(equations: Sequence[Equation], missing: BoolArray) -> tuple[Any, IntArray]:
    stride = len(missing) + len(equations)
    own_term, first_term = sum(len(equation.terms) for equation in equations), 0
    parts, cells = [np.zeros(0, ENTRY)], [np.zeros(0, np.int64)]
    for index, equation in enumerate(equations):
        terms = [own_term, *range(first_term, first_term + len(equation.terms))]
        first_term += len(equation.terms)
        touched = set(unknown_sources(equation, missing))
        for term, (series, lag, lags) in zip(terms, reads(equation), strict=True):
            if series not in touched:
                continue
            part, times = _term_entries(equation, np.flatnonzero(missing[series]), lag, lags)
            part["equation"], part["term"] = index, term
            parts.append(part)
            cells.append(times * stride + series)
            if lags > 2 and not equation.memory and len(equation.terms) == 1 and len(touched) == 1:
                multipliers = np.zeros(len(rows := np.unique(part["time"])), ENTRY)
                multipliers["equation"], multipliers["time"], multipliers["constant"] = index, rows, 1
                parts.append(multipliers)
                cells.append(rows.astype(np.int64) * stride + len(missing) + index)
    return np.concatenate(parts), np.concatenate(cells)


def _term_entries(equation: Equation, gaps: IntArray, lag: int, lags: int) -> tuple[Any, IntArray]:
    """The entries of one term on its source's `gaps`, and the time of each one's unknown."""
    times, shifts = (grid.ravel() for grid in np.meshgrid(gaps, np.arange(lags + len(equation.memory))))
    rows = times + lag + shifts
    orders = np.minimum(rows - equation.start, len(equation.memory))
    lows, highs = np.maximum(shifts - lags + 1, 0), np.minimum(shifts, orders) + 1
    kept = np.flatnonzero((rows >= equation.start) & (rows < equation.stop) & (lows < highs))
    kept = kept[equation.weights[rows[kept]] > 0]
    entries = np.zeros(len(kept), ENTRY)
    for name, column in (("time", rows), ("order", orders), ("shift", shifts), ("low", lows), ("high", highs)):
        entries[name] = column[kept]
    entries["weight"] = equation.weights[rows[kept]]
    return entries, times[kept]


def _slots(needed_from: IntArray) -> list[int]:
    """Unknown j holds a slot from the elimination of `needed_from[j]` until its own; freed slots are used again."""
    slots, free, width, eliminated = [0] * len(needed_from), list[int](), 0, 0
    order = np.argsort(needed_from, kind="stable")
    for unknown, since in zip(order.tolist(), needed_from[order].tolist(), strict=True):
        for done in range(eliminated, since):
            heappush(free, slots[done])
        eliminated = since
        slots[unknown] = heappop(free) if free else width
        width = max(width, slots[unknown] + 1)
    return slots
