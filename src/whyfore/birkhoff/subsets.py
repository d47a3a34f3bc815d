"""Exact match probabilities and draws, by a table over the subsets of columns.

The forward table holds, for each subset, the weight of all the ways in which the first rows take exactly that subset.
The backward table holds the weight of finishing from it. Their products give every probability in O(n m 2^m), and
nothing is subtracted, so small probabilities keep their precision.

A row's step adds one column to the subset. For a group of a few columns that is a small matrix applied along one axis
of the table, so the work is done by matrix products and nothing needs compiling.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray

_GROUP = 5
_MOST_COLUMNS = 20
_MOST_ENTRIES = 2**25


def is_small(height: int, width: int) -> bool:
    """Whether the tables for this shape fit in 270 MB."""
    shorter, longer = sorted((height, width))
    return shorter <= _MOST_COLUMNS and longer * 2**shorter <= _MOST_ENTRIES


def solve_exactly(
    weights: FloatArray, row_alone: FloatArray, column_alone: FloatArray, draws: int, rng: np.random.Generator
) -> tuple[FloatArray, IntArray]:
    """The probability of each pair, and `draws` matchings as each row's column, or -1."""
    height, width = weights.shape
    if width > height:
        probabilities, rows = solve_exactly(weights.T, column_alone, row_alone, draws, rng)
        columns = np.full((draws, height + 1), -1)
        np.put_along_axis(columns, rows % (height + 1), np.arange(width), axis=1)
        return probabilities.T, columns[:, :-1]
    size = np.maximum(column_alone, 1)
    weights, column_alone = weights / size, column_alone / size
    forward = np.zeros((height + 1, 2**width))
    forward[0, 0] = 1
    for row in range(height):
        forward[row + 1] = _step(forward[row], weights[row], row_alone[row], backward=False)
    backward = np.ones(1)
    for weight in column_alone:
        backward = np.append(backward * weight, backward)
    matchings = _trace_back(forward, backward, weights, row_alone, draws, rng)
    probabilities = np.empty_like(weights)
    for row in reversed(range(height)):
        taking = weights[row] * _links(forward[row], backward, width)
        probabilities[row] = taking / (taking.sum() + row_alone[row] * (forward[row] @ backward))
        backward = _step(backward, weights[row], row_alone[row], backward=True)
    return probabilities, matchings


@cache
def _additions(bits: int) -> FloatArray:
    """Shaped (bits, subsets × subsets): 1 where adding that column to the second subset gives the first."""
    subsets = np.arange(2**bits)
    bit = 1 << np.arange(bits)[:, None, None]
    return np.asarray((subsets[:, None] == subsets | bit) & (subsets & bit == 0), dtype=np.float64).reshape(bits, -1)


def _groups(width: int) -> Iterator[tuple[int, int]]:
    return ((first, min(_GROUP, width - first)) for first in range(0, width, _GROUP))


def _step(table: FloatArray, weights: FloatArray, alone: float, backward: bool) -> FloatArray:
    """The table after one more row, rescaled so that long products neither overflow nor vanish."""
    result, moved = alone * table, np.empty_like(table)
    for first, bits in _groups(len(weights)):
        move = (weights[first : first + bits] @ _additions(bits)).reshape(2**bits, 2**bits)
        move = move.T if backward else move
        if first:
            np.matmul(move, table.reshape(-1, 2**bits, 2**first), out=moved.reshape(-1, 2**bits, 2**first))
        else:
            np.matmul(table.reshape(-1, 2**bits), move.T, out=moved.reshape(-1, 2**bits))
        result += moved
    result *= 1 / result.max()
    return result


def _links(forward: FloatArray, backward: FloatArray, width: int) -> FloatArray:
    """For each column, Σ forward[S] backward[S with the column] over the subsets S that lack it."""
    links = np.empty(width)
    for first, bits in _groups(width):
        if first:
            shape = (-1, 2**bits, 2**first)
            products = (backward.reshape(shape) @ forward.reshape(shape).mT).sum(axis=0)
        else:
            products = backward.reshape(-1, 2**bits).T @ forward.reshape(-1, 2**bits)
        links[first : first + bits] = _additions(bits) @ products.ravel()
    return links


def _trace_back(
    forward: FloatArray,
    ending: FloatArray,
    weights: FloatArray,
    row_alone: FloatArray,
    draws: int,
    rng: np.random.Generator,
) -> IntArray:
    height, width = weights.shape
    matchings = np.empty((draws, height), np.int64)
    if not draws:
        return matchings
    whole = forward[-1] * ending
    taken = rng.choice(len(whole), draws, p=whole / whole.sum())[:, None]
    bits = np.append(1 << np.arange(width), 0)  # the last choice is no partner
    for row in reversed(range(height)):
        odds = forward[row][taken ^ bits] * np.append(weights[row], row_alone[row]) * (taken & bits == bits)
        running = odds.cumsum(axis=1)
        choice = (running <= rng.random((draws, 1)) * running[:, -1:]).sum(axis=1)
        matchings[:, row] = np.where(choice < width, choice, -1)
        taken = taken ^ bits[choice, None]
    return matchings
