"""The eventual order of integer sequences wₙ = Σ c_λ λⁿ⁻¹ with positive λ, in exact arithmetic.

That order is the lexicographic order of the coefficients, largest λ first. With m the product of the distinct
irreducible factors that hold the λ, Σ wₙ x⁻ⁿ = P(x) / m(x) for an integer polynomial P, and c_λ = P(λ) / m′(λ).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache
from itertools import count, pairwise
from math import prod
from typing import Any

import numpy as np
from flint import arb, ctx, fmpz_mat, fmpz_poly

from whyfore.common.arrays import IntArray

type _Factor = tuple[int, ...]  # an irreducible polynomial, from its constant term up
type _Root = tuple[_Factor, int]  # a factor, and the position of one of its roots
# The most rows, or else columns, for which the algebra is quick.
MOST_CLASSES = 80
_REMEMBERED = 4096


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Distinct positive eigenvalues: their polynomial m, its factors, and the roots from the largest down."""

    factors: frozenset[_Factor]
    modulus: fmpz_poly
    roots: tuple[_Root, ...]

    @staticmethod
    def of(claiming: IntArray, backing: IntArray) -> Spectrum:
        """The spectrum of the recurrence for M and Mᵀ, or for their quotients."""
        left, right = (fmpz_mat(matrix.tolist()) for matrix in (claiming, backing))
        square = left * right if len(claiming) < len(backing) else right * left
        return Spectrum.of_polynomial(square.charpoly())

    @staticmethod
    def of_polynomial(polynomial: fmpz_poly) -> Spectrum:
        """The distinct roots other than 0 of a polynomial whose roots are all eigenvalues."""
        factors = (tuple(map(int, factor.coeffs())) for factor, _ in polynomial.factor()[1])
        return _spectrum(frozenset(factors) - {(0, 1)})

    def __or__(self, other: Spectrum) -> Spectrum:
        return _spectrum(self.factors | other.factors)


@dataclass(frozen=True, eq=False)
class Series:
    """A whole sequence, as P / m."""

    numerator: fmpz_poly
    spectrum: Spectrum

    @staticmethod
    def of(terms: Sequence[Any], spectrum: Spectrum) -> Series:
        """From as many first terms as the spectrum has roots."""
        return Series((spectrum.modulus * fmpz_poly(list(terms[::-1]))).right_shift(len(terms)), spectrum)

    def __sub__(self, other: Series) -> Series:
        if self.spectrum is other.spectrum:
            return Series(self.numerator - other.numerator, self.spectrum)
        both = self.spectrum | other.spectrum
        mine, theirs = (one.numerator * (both.modulus // one.spectrum.modulus) for one in (self, other))
        return Series(mine - theirs, both)

    def sign(self) -> int:
        """The sign of every term from some point on."""
        if self.numerator.is_zero():
            return 0
        for place, (factor, position) in enumerate(self.spectrum.roots):
            if (remainder := self.numerator % _polynomial(factor)).is_zero():
                continue
            for bits in _precisions():
                with ctx.workprec(bits):
                    value = remainder(_roots(factor, bits)[position])
                if value > 0 or value < 0:
                    return 1 if (value > 0) == (place % 2 == 0) else -1  # m′ alternates in sign from root to root
        raise AssertionError("a numerator of lower degree than m cannot vanish at all of its roots")


def sequences(claiming: IntArray, backing: IntArray) -> tuple[list[Series], list[Series]]:
    """The scores of every source and of every fact, for M and Mᵀ or for their quotients."""
    spectrum = Spectrum.of(claiming, backing)
    left, right = fmpz_mat(claiming.tolist()), fmpz_mat(backing.tolist())
    trust = fmpz_mat(len(claiming), 1, [1] * len(claiming))
    trusts, beliefs = [], []
    for _ in spectrum.roots:
        belief = right * trust
        trust = left * belief
        beliefs.append(belief.entries())
        trusts.append(trust.entries())
    return (
        [Series.of([term[source] for term in trusts], spectrum) for source in range(len(claiming))],
        [Series.of([term[fact] for term in beliefs], spectrum) for fact in range(len(backing))],
    )


def tiers(series: Sequence[Series]) -> IntArray:
    """Each sequence's tier in the limit, 0 at the top. Two share a tier only if they are equal term by term."""

    def compare(one: int, other: int) -> int:
        return (series[other] - series[one]).sign()

    order = sorted(range(len(series)), key=cmp_to_key(compare))
    steps = [not (series[one] - series[other]).numerator.is_zero() for one, other in pairwise(order)]
    tier = np.zeros(len(series), dtype=np.int64)
    tier[order[1:]] = np.cumsum(steps)
    return tier


def _precisions() -> Iterator[int]:
    return (64 << doublings for doublings in count())


@lru_cache(_REMEMBERED)
def _polynomial(factor: _Factor) -> fmpz_poly:
    return fmpz_poly(list(factor))


@lru_cache(_REMEMBERED)
def _roots(factor: _Factor, bits: int) -> list[arb]:
    """Disjoint intervals around the factor's roots, which are all real, from the smallest up."""
    with ctx.workprec(bits):
        found: list[Any] = _polynomial(factor).complex_roots()
        return sorted((root.real for root, _ in found), key=arb.mid)


@lru_cache(_REMEMBERED)
def _spectrum(factors: frozenset[_Factor]) -> Spectrum:
    roots = [(factor, position) for factor in factors for position in range(len(factor) - 1)]
    for bits in _precisions():
        interval = {root: _roots(root[0], bits)[root[1]] for root in roots}
        roots.sort(key=lambda root: interval[root].mid(), reverse=True)
        if all(interval[above] > interval[below] for above, below in pairwise(roots)):
            break
    return Spectrum(factors, prod(map(_polynomial, factors), start=fmpz_poly([1])), tuple(roots))
