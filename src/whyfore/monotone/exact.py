"""Exact numbers of monotone labellings, where they can be had. The problem is #P-hard in general."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from whyfore.common.arrays import IntArray
from whyfore.monotone.order import Order

_MOST_STATES = 30_000
_MOST_BRANCHING_POINTS = 300


class _OutOfStepsError(Exception):
    pass


class _Budget:
    def __init__(self, steps: int) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise _OutOfStepsError


def count_easy_parts(order: Order, steps: int) -> tuple[int, IntArray]:
    """The product of the counts of the connected parts that yield to about `steps` steps, and the other points."""
    if order.ranks.shape[1] <= 2:
        product = 1
        for ranks in np.split(order.ranks, np.flatnonzero(np.diff(order.cell)) + 1):
            product *= _count_in_plane(ranks[:, -1] if ranks.shape[1] == 2 else np.zeros(len(ranks), np.int64))
        return product, np.zeros(0, np.int64)
    sizes = np.bincount(order.component)
    parts = np.split(np.argsort(order.component, kind="stable"), np.cumsum(sizes)[:-1])
    product, hard = 2 ** int(np.sum(sizes == 1)), [np.zeros(0, np.int64)]
    methods = [(_count_by_sweeping, _Budget(steps)), (_count_by_branching, _Budget(steps))]
    for part in sorted((part for part in parts if len(part) > 1), key=len):
        above = _sets_above(order, part)
        for method, budget in methods:
            try:
                product *= method(above, budget)
                break
            except _OutOfStepsError:
                continue
        else:
            hard.append(part)
    return product, np.sort(np.concatenate(hard))


def _sets_above(order: Order, part: IntArray) -> list[int]:
    """For each point of `part`, the bits of those above it, both numbered within the part."""
    rows = order.above if len(part) == len(order) else order.among(part).above
    return [int.from_bytes(row.astype("<i8").tobytes(), "little") for row in rows]


def _count_in_plane(second: IntArray) -> int:
    """Antichains of points sorted by both coordinates: the falling subsequences of the second, by a Fenwick tree."""
    places = (np.unique(-second, return_inverse=True)[1] + 1).tolist()
    tree, total = [0] * (max(places) + 1), 1
    for place in places:
        ending_here, node = 1, place - 1
        while node:
            ending_here += tree[node]
            node &= node - 1
        total, node = total + ending_here, place
        while node < len(tree):
            tree[node] += ending_here
            node += node & -node
    return total


def _count_by_sweeping(above: list[int], budget: _Budget) -> int:
    """Label the points from the bottom up, merging labellings that force the same later points. Suits narrow orders."""
    ways = {0: 1}
    for point, forces in enumerate(above):
        if len(ways) > _MOST_STATES:
            raise _OutOfStepsError
        budget.spend(len(ways) * (1 + len(above) // 1000))
        later: defaultdict[int, int] = defaultdict(int)
        forces >>= point + 1
        for forced, count in ways.items():
            later[forced >> 1] += count
            if not forced & 1:
                later[forced >> 1 | forces] += count
        ways = later
    return ways[0]


def _members(points: int) -> Iterator[int]:
    while points:
        yield (points & -points).bit_length() - 1
        points &= points - 1


def _count_by_branching(above: list[int], budget: _Budget) -> int:
    """An antichain lacks x, or has x and nothing comparable to it. Suits sparse orders, which soon fall apart."""
    if len(above) > _MOST_BRANCHING_POINTS:
        raise _OutOfStepsError
    comparable, known = list(above), {0: 1}
    for point, higher in enumerate(above):
        for other in _members(higher):
            comparable[other] |= 1 << point

    def count(points: int) -> int:
        if points not in known:
            part = frontier = points & -points
            busiest = (-1, 0)
            while frontier:
                reached = 0
                for point in _members(frontier):
                    neighbours = comparable[point] & points
                    reached |= neighbours
                    busiest = max(busiest, (neighbours.bit_count(), point))
                frontier = reached & ~part
                part |= frontier
            budget.spend(2 * part.bit_count())
            if part != points:
                known[points] = count(part) * count(points ^ part)
            else:
                without = points ^ 1 << busiest[1]
                known[points] = count(without) + count(without & ~comparable[busiest[1]])
        return known[points]

    return count((1 << len(above)) - 1)
