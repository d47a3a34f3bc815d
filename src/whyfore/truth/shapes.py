"""Every 0/1 matrix of one size, up to the order of its rows and of its columns.

A matrix is a multiset of lines along its longer side, each a bit code. Its signature is the least, over the orders of
the bits, of a sum of random numbers, one for each line. Every look-up is then checked exactly.
"""

from itertools import permutations
from math import comb, factorial

import numpy as np

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.common.errors import LimitError

_MOST_SHORT_SIDE, _MOST_LONG_SIDE, _MOST_SHAPES = 6, 40, 200_000
_CHUNK = 2**16


class Shapes:
    """`matrices` (shapes, sources, facts) holds one matrix of every shape."""

    def __init__(self, sources: int, facts: int) -> None:
        width, length = sorted((sources, facts))
        if (
            width > _MOST_SHORT_SIDE
            or length > _MOST_LONG_SIDE
            or comb(2**width + length - 1, length) // factorial(width) > _MOST_SHAPES
        ):
            raise LimitError(
                f"There are too many networks of {sources} sources and {facts} facts to try them all. The search "
                "reaches 6 by 6, 5 by 7, 4 by 10 and 3 by 21; beyond that, give it a number of random trials."
            )
        self._turned = facts > sources
        self._orders = np.array(list(permutations(range(width))))
        bits = (np.arange(2**width)[:, None] >> np.arange(width)) & 1
        self._powers = 1 << np.arange(width)
        self._recoded = bits[:, self._orders] @ self._powers  # (code, order)
        self._numbers = np.random.default_rng(0).integers(2**63, size=2**width)[self._recoded]
        lines = np.zeros((1, 0), dtype=np.int64)
        for _ in range(length):
            longer = np.column_stack([lines.repeat(2**width, axis=0), np.tile(np.arange(2**width), len(lines))])
            signatures, orders = self._sign(longer)
            self._signatures, first = np.unique(signatures, return_index=True)
            lines = np.sort(self._recoded[longer[first], orders[first, None]], axis=1)
        self._lines = lines
        self.matrices: BoolArray = bits.astype(bool)[lines].swapaxes(1, 2 if self._turned else 1)

    def locate(self, matrices: BoolArray) -> tuple[IntArray, IntArray]:
        """Each matrix's shape, and for each of its facts the matching fact of that shape's matrix."""
        lines = (matrices.swapaxes(1, 2) if self._turned else matrices) @ self._powers
        signatures, orders = self._sign(lines)
        shapes = np.searchsorted(self._signatures, signatures)
        recoded = self._recoded[lines, orders[:, None]]
        if (np.sort(recoded, axis=1) != self._lines[shapes]).any():
            raise AssertionError("two shapes have one signature")
        return shapes, np.argsort(np.argsort(recoded, axis=1) if self._turned else self._orders[orders], axis=1)

    def _sign(self, lines: IntArray) -> tuple[IntArray, IntArray]:
        """Each matrix's signature, and the order of bits that gives it."""
        signatures, orders = np.zeros((2, len(lines)), dtype=np.int64)
        step = _CHUNK // len(self._orders)
        for start in range(0, len(lines), step):
            rows = slice(start, start + step)
            sums = self._numbers[lines[rows, 0]]
            for codes in lines[rows, 1:].T:
                sums += self._numbers[codes]
            orders[rows] = sums.argmin(axis=1)
            signatures[rows] = sums[np.arange(len(sums)), orders[rows]]
        return signatures, orders
