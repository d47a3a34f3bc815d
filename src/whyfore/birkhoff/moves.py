"""Kernels of the uniform chain.

A move takes a cycle of cells, adds d to every other one and subtracts it from the rest, which keeps all sums. Drawing d
uniformly from the whole interval that keeps the cells non-negative is an exact Gibbs step, and the choice of cycle
never depends on the matrix, so the uniform law is kept.
"""

import numpy as np

from whyfore.birkhoff.random_bits import STRIDE, uniform
from whyfore.common.arrays import BoolArray, FloatArray, IntArray, kernel


@kernel
def sweep_blocks(matrix: FloatArray, spacing: int, out: FloatArray, seed: int, keep_zeros: bool) -> None:
    """Fill `out` with the matrix after every `spacing` sweeps. A sweep moves each block of a random pairing."""
    height, width = matrix.shape
    rows, columns, state = _in_order(height), _in_order(width), np.uint64(seed)
    for draw in range(len(out)):
        for _ in range(spacing):
            state = _shuffle(columns, _shuffle(rows, state))
            for pair in range(height // 2):
                i, k = rows[2 * pair], rows[2 * pair + 1]
                for other in range(width // 2):
                    state += STRIDE
                    j, m = columns[2 * other], columns[2 * other + 1]
                    if not keep_zeros or min(matrix[i, j], matrix[i, m], matrix[k, j], matrix[k, m]) > 0:
                        _move_block(matrix, i, k, j, m, uniform(state))
        _copy(matrix, out[draw])


@kernel
def sweep_cycles(
    matrix: FloatArray,
    spacing: int,
    out: FloatArray,
    seed: int,
    free: BoolArray,
    starts: IntArray,
    neighbours: IntArray,
) -> None:
    """Like `sweep_blocks`, when only the `free` cells may move. A sweep takes about a step for each of them.

    Rows, then columns, are the nodes of a graph whose edges are the free cells, and none is a dead end. A random walk
    stops when it can close a cycle. Every cycle without a chord can come up, and those span all possible changes.
    """
    height, nodes = matrix.shape[0], len(starts) - 1
    path, place = np.empty(nodes + 1, np.int64), np.full(nodes, -1)
    state = np.uint64(seed)
    for draw in range(len(out)):
        budget = spacing * len(neighbours)
        while budget > 0:
            state += STRIDE
            node, length, first = neighbours[int(uniform(state) * len(neighbours))], 0, -1
            while first < 0:
                path[length], place[node] = node, length
                length += 1
                if length >= 4 and length % 2 == 0 and free[min(node, path[0]), max(node, path[0]) - height]:
                    first = 0
                elif length > 4 and free[min(node, path[length - 4]), max(node, path[length - 4]) - height]:
                    first = length - 4
                else:
                    state += STRIDE
                    choices = starts[node + 1] - starts[node] - (length > 1)
                    onward = neighbours[starts[node] + int(uniform(state) * choices)]
                    node = neighbours[starts[node + 1] - 1] if length > 1 and onward == path[length - 2] else onward
                    first = place[node]
            for step in range(length):
                place[path[step]] = -1
            path[length] = path[first]
            budget -= length
            state += STRIDE
            _move_cycle(matrix, path, first, length, uniform(state))
        _copy(matrix, out[draw])


@kernel
def _move_block(matrix: FloatArray, i: int, k: int, j: int, m: int, chance: float) -> None:
    a, b, c, d = matrix[i, j], matrix[i, m], matrix[k, j], matrix[k, m]
    down, up = min(a, d), min(b, c)
    change = min(chance * (down + up) - down, up)
    matrix[i, j], matrix[i, m], matrix[k, j], matrix[k, m] = a + change, b - change, c - change, d + change


@kernel
def _move_cycle(matrix: FloatArray, path: IntArray, first: int, last: int, chance: float) -> None:
    """Cells walked from row to column rise, and those walked from column to row fall."""
    height, down, up = matrix.shape[0], np.inf, np.inf
    for step in range(first, last):
        if path[step] < height:
            down = min(down, matrix[path[step], path[step + 1] - height])
        else:
            up = min(up, matrix[path[step + 1], path[step] - height])
    change = min(chance * (down + up) - down, up)
    for step in range(first, last):
        if path[step] < height:
            matrix[path[step], path[step + 1] - height] += change
        else:
            matrix[path[step + 1], path[step] - height] -= change


@kernel
def _in_order(count: int) -> IntArray:
    """Unsigned, so that indexing with them skips the test for a negative index."""
    order = np.empty(count, np.uint64)
    for place in range(count):
        order[place] = place
    return order  # type: ignore[return-value]


@kernel
def _shuffle(order: IntArray, state: np.uint64) -> np.uint64:
    for last in range(len(order) - 1, 0, -1):
        state += STRIDE
        other = int(uniform(state) * (last + 1))
        order[last], order[other] = order[other], order[last]
    return state


@kernel
def _copy(matrix: FloatArray, out: FloatArray) -> None:
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            out[i, j] = matrix[i, j]
