"""Sets of points as rows of 64-bit words."""

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import inner_kernel

type Words = NDArray[np.int64]  # signed, because numba turns a mix of signed and unsigned into floats


def words_for(count: int) -> int:
    return (count + 63) // 64


@inner_kernel
def lowest_bit(word: int) -> int:
    """The place of the lowest set bit, read from the exponent of that bit as a float."""
    return int((np.float64(word & -word).view(np.int64) >> 52) & 0x7FF) - 1023


@inner_kernel
def has(words: Words, member: int) -> bool:
    return bool(words[member >> 6] >> (member & 63) & 1)


@inner_kernel
def toggle(words: Words, member: int) -> None:
    words[member >> 6] ^= 1 << (member & 63)
