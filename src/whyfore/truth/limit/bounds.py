"""Intervals that provably hold each part's largest eigenvalue λ and its eigenvector.

For any positive x, λ lies between the Rayleigh quotient and max (Cx)ᵢ/xᵢ (Collatz and Wielandt); call them lo and hi.
Scale the true vector v to equal x at the pinned entry. The other entries then satisfy (λI − C₋)(v − x) = Cx − λx.
If g > |Cx − λx| and some h ≥ 0 has lo·h ≥ C₋h + g, then λI − C₋ has a non-negative inverse and |v − x| ≤ h.
No spectral gap is assumed. Products with C add only non-negative terms, which bounds their relative rounding error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.truth.limit.estimate import FLOOR, Estimate
from whyfore.truth.limit.quotient import FACTS, SIDES, SOURCES, Quotient
from whyfore.truth.network import Sparse

_DECIMALS = Context(prec=80)
_MOST_CORRECTIONS = 20

Numbers = np.ndarray  # of the precision in use
Interval = tuple[Numbers, Numbers]


@dataclass(frozen=True)
class Precision:
    """A kind of number: how doubles become it, its rounding step, and how a sparse matrix multiplies it."""

    convert: Callable[[Any], Numbers]
    epsilon: Any
    multiplier: Callable[[Sparse], Callable[[Numbers], Numbers]]


def _decimal_multiplier(matrix: Sparse) -> Callable[[Numbers], Numbers]:
    heavy = np.flatnonzero(matrix.data != 1)
    weights = DECIMAL.convert(matrix.data[heavy])

    def multiply(vector: Numbers) -> Numbers:
        terms = vector[matrix.indices]
        terms[heavy] *= weights
        return np.asarray(np.add.reduceat(terms, matrix.indptr[:-1]))

    return multiply


LONG_DOUBLE = Precision(
    lambda values: np.asarray(values, dtype=np.longdouble),
    np.finfo(np.longdouble).eps,
    lambda matrix: matrix.astype(np.longdouble).dot,
)
DECIMAL = Precision(
    np.frompyfunc(_DECIMALS.create_decimal_from_float, 1, 1), Decimal(f"1e{1 - _DECIMALS.prec}"), _decimal_multiplier
)


@dataclass(frozen=True, eq=False)
class Bounds:
    """The interval of each part's eigenvalue, and for each side that of each class's entry, to a scale of its part.

    Where the proof fails, a part's entries all get the interval [0, 1], which separates none of them.
    """

    radius: Interval
    entries: tuple[Interval, Interval]


def certify(estimate: Estimate, precision: Precision) -> Bounds:
    """Sharpen an estimate in a higher precision, and bound its error."""
    with localcontext(_DECIMALS):
        block = _Arithmetic(estimate.block, precision)
        vector, ratios = _corrected(block, estimate)
        top, shortfall = block.spread(vector, ratios)
        # The hundredth covers the rounding in the shortfall's long sums.
        low, high = top - shortfall - shortfall / 100 - block.margin * top, top + block.margin * top
        lo, hi, margin = low[block.part], high[block.part], block.margin[block.part]
        residual = (np.maximum(hi - ratios, ratios - lo) + margin * hi) * vector
        error = block.solved(estimate, 2 * residual, smallest=0.0) * ~estimate.pinned
        holds = estimate.pinned | (lo * error >= (block.step(error) + residual) * (1 + margin))
        proven = estimate.block.by_part(np.logical_and, holds)
        sources = np.maximum(vector - error, 0) * (1 - margin), (vector + error) * (1 + margin)
        margin = block.margin[estimate.block.parts[FACTS]]
        facts = block.times[FACTS](sources[0]) * (1 - margin), block.times[FACTS](sources[1]) * (1 + margin)
    for side, (lower, upper) in zip(SIDES, (sources, facts), strict=True):
        failed = ~proven[estimate.block.parts[side]]
        lower[failed], upper[failed] = 0, 1
    return Bounds((low, high), (sources, facts))


class _Arithmetic:
    """A quotient in one precision. `margin` bounds, twice over, the relative error of a product with C in each part."""

    def __init__(self, quotient: Quotient, precision: Precision) -> None:
        self.quotient, self.convert, self.part = quotient, precision.convert, quotient.parts[SOURCES]
        self.times = [precision.multiplier(links) for links in quotient.links]
        self.sizes = self.convert(quotient.sizes)
        terms = sum(quotient.by_part(np.maximum, np.diff(quotient.links[side].indptr), side) for side in SIDES)
        self.margin = self.convert(terms + 8.0) * precision.epsilon

    def step(self, vector: Numbers) -> Numbers:
        return self.times[SOURCES](self.times[FACTS](vector))

    def spread(self, vector: Numbers, ratios: Numbers) -> Interval:
        """Each part's largest ratio (Cx)ᵢ/xᵢ, and how far the Rayleigh quotient lies below it."""
        by_part, mass = self.quotient.by_part, self.sizes * vector * vector
        top = by_part(np.maximum, ratios)
        return top, by_part(np.add, mass * (top[self.part] - ratios)) / by_part(np.add, mass)

    def solved(self, estimate: Estimate, right: Numbers, smallest: float | FloatArray) -> Numbers:
        solution = np.nan_to_num(estimate.solve(right.astype(float)), posinf=0, neginf=0)
        return self.convert(np.clip(solution, smallest, 1e50))


def _corrected(block: _Arithmetic, estimate: Estimate) -> tuple[Numbers, Numbers]:
    """x and (Cx)ᵢ/xᵢ after Newton's corrections, whose residuals are precise though their solves are not."""
    vector, floor = block.convert(estimate.vector), block.convert(FLOOR)
    ratios = block.step(vector) / vector
    top, shortfall = block.spread(vector, ratios)
    for _ in range(_MOST_CORRECTIONS):
        radius = (top - shortfall)[block.part]
        residual = (ratios - radius) * vector + radius * floor
        trial = vector + block.solved(estimate, residual, smallest=(1e-9 - 1) * vector.astype(float))
        trial_ratios = block.step(trial) / trial
        after = block.spread(trial, trial_ratios)[1]
        better = (after <= np.maximum(shortfall, block.margin * top))[block.part]
        vector, ratios = np.where(better, trial, vector), np.where(better, trial_ratios, ratios)
        if not ((2 * after < shortfall) & (after > block.margin * top)).any():
            break
        top, shortfall = block.spread(vector, ratios)
    return vector, ratios
