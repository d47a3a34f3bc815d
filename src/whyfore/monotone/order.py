"""The dominance order: x ≤ x' when that holds in every signed column and the free columns are equal."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from whyfore.common.arrays import BoolArray, FloatArray, IntArray, inner_kernel, kernel
from whyfore.common.errors import LimitError
from whyfore.monotone.bits import Words, has, lowest_bit, toggle, words_for
from whyfore.monotone.columns import Signs
from whyfore.monotone.points import signed_points

MOST_POINTS = 50_000
_MOST_COVERS = 30_000_000


@dataclass(frozen=True)
class Order:
    """The distinct points, numbered so that each comes before all that lie above it."""

    ranks: IntArray  # (points, signed columns that vary), with falling columns reversed
    cell: IntArray  # (points,), ascending: points can be compared only within one cell of the free columns
    point_of_row: IntArray

    def __len__(self) -> int:
        return len(self.cell)

    @cached_property
    def above(self) -> Words:
        """Row i is the set of points strictly above i."""
        above = np.full((len(self), words_for(len(self))), -1)
        for key in (np.arange(len(self)) * 2, self.cell * -2 + 1, *(self.ranks.T * 2 + 1)):
            _keep_not_less(above, np.ascontiguousarray(key), np.argsort(-key))
        return above

    @cached_property
    def covers(self) -> Any:
        """A sparse matrix with an entry (i, j) where j lies above i and no point lies between."""
        starts, ends = np.zeros(len(self) + 1, np.int64), np.empty(min(_MOST_COVERS, len(self) ** 2), np.int32)
        if not _find_covers(self.above, starts, ends):
            raise LimitError(f"The order has over {_MOST_COVERS:,} pairs of neighbours. Use a sample of the rows.")
        entries = np.ones(starts[-1], np.int8), ends[: starts[-1]].copy(), starts.astype(np.int32)
        return csr_array(entries, shape=(len(self), len(self)))

    @cached_property
    def component(self) -> IntArray:
        """Each point's connected part. No two parts have a comparable pair."""
        return np.asarray(connected_components(self.covers, directed=False)[1], np.int64)

    @cached_property
    def _matching(self) -> tuple[IntArray, BoolArray]:
        successor, in_antichain = np.full(len(self), -1), np.zeros(len(self), bool)
        _match(self.above, successor, in_antichain)
        return successor, in_antichain

    @cached_property
    def chains(self) -> list[list[int]]:
        """The fewest chains that cover the points, each from its lowest up. By Dilworth's theorem, `width` of them."""
        successor = self._matching[0].tolist()
        chains = [[point] for point in np.setdiff1d(np.arange(len(self)), successor).tolist()]
        for chain in chains:
            while successor[chain[-1]] >= 0:
                chain.append(successor[chain[-1]])
        return chains

    @property
    def antichain(self) -> IntArray:
        """A largest set of points of which no two are comparable."""
        return np.flatnonzero(self._matching[1])

    @property
    def width(self) -> int:
        return len(self.antichain)

    @property
    def comparable_share(self) -> float:
        """The share of pairs of distinct points in which one lies above the other."""
        return int(np.bitwise_count(self.above.view(np.uint64)).sum()) / max(len(self) * (len(self) - 1) // 2, 1)

    def among(self, points: IntArray) -> Order:
        """The order of some of the points, given in ascending order."""
        return Order(self.ranks[points], self.cell[points], np.arange(len(points)))


def dominance_order(points: Any, signs: Signs = 1) -> Order:
    """The order of `points` (rows, columns). By default every column rises."""
    return order_of(*signed_points(points, signs))


def order_of(points: FloatArray, signs: IntArray) -> Order:
    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in (points * np.where(signs, signs, 1)).T]).T
    cell = np.unique(ranks[:, signs == 0], axis=0, return_inverse=True)[1]
    signed = ranks[:, (signs != 0) & ranks.any(axis=0)]
    distinct, point_of_row = np.unique(np.column_stack([cell, signed]), axis=0, return_inverse=True)
    if len(distinct) > MOST_POINTS:
        raise LimitError(
            f"There are {len(distinct):,} distinct points, and the limit is {MOST_POINTS:,}. Use a sample."
        )
    return Order(distinct[:, 1:], distinct[:, 0], point_of_row)


@kernel
def _keep_not_less(above: Words, key: IntArray, descending: IntArray) -> None:
    """Keep in each row the points of a greater key, and if the key is odd, those of an equal key too."""
    seen, next_unseen = np.zeros(above.shape[1], np.int64), 0
    for point in descending:
        while next_unseen < len(key) and key[descending[next_unseen]] + (key[point] & 1) > key[point]:
            toggle(seen, descending[next_unseen])
            next_unseen += 1
        for w in range(len(seen)):
            above[point, w] &= seen[w]


@kernel
def _find_covers(above: Words, starts: IntArray, ends: Any) -> bool:
    """The first point left above i is a cover; strike out all above it, and repeat. False if `ends` overflows."""
    left, count = np.empty(above.shape[1], np.int64), 0
    for i in range(len(above)):
        for w in range(len(left)):
            left[w] = above[i, w]
        for w in range(len(left)):
            while left[w]:
                if count == len(ends):
                    return False
                cover = 64 * w + lowest_bit(left[w])
                ends[count] = cover
                count += 1
                toggle(left, cover)
                rest, struck = left[w:], above[cover, w:]
                for v in range(len(rest)):
                    rest[v] &= ~struck[v]
        starts[i + 1] = count
    return True


@inner_kernel
def _first_shared(a: Words, b: Words, start: int) -> int:
    for w in range(start >> 6, len(a)):
        if a[w] & b[w]:
            return 64 * w + lowest_bit(a[w] & b[w])
    return -1


@kernel
def _layer(above: Words, successor: IntArray, predecessor: IntArray, layers: Words, unreached: Words) -> None:
    """Search outwards from the points with no successor. Row k of `layers` gets those first reached in k + 1 steps."""
    queue, depth, size, cleared = np.empty(len(above), np.int64), np.zeros(len(above), np.int64), 0, -1
    for w in range(len(unreached)):
        unreached[w] = -1
    for point in range(len(above)):
        if successor[point] < 0:
            queue[size] = point
            size += 1
    for head in range(len(queue)):
        if head == size:
            return
        point = queue[head]
        if depth[point] > cleared:
            cleared = depth[point]
            for w in range(len(unreached)):
                layers[cleared, w] = 0
        reached = _first_shared(above[point], unreached, point)
        while reached >= 0:
            toggle(unreached, reached)
            if predecessor[reached] >= 0:
                toggle(layers[cleared], reached)
                queue[size], depth[predecessor[reached]] = predecessor[reached], cleared + 1
                size += 1
            reached = _first_shared(above[point], unreached, reached)


@kernel
def _match(above: Words, successor: IntArray, in_antichain: BoolArray) -> None:
    """Match as many points as possible to a point above, along layered augmenting paths (Hopcroft and Karp).

    In the last round there is none, and what the search reached gives a largest antichain (Kőnig's theorem).
    """
    count, words = above.shape
    predecessor, path, via = np.full(count, -1), np.empty(count + 1, np.int64), np.empty(count + 1, np.int64)
    unmatched, unreached, layers = np.full(words, -1), np.empty(words, np.int64), np.empty((count, words), np.int64)
    grew = True
    while grew:
        grew = False
        _layer(above, successor, predecessor, layers, unreached)
        for root in range(count):
            depth = 0 if successor[root] < 0 else -1
            path[0], via[0] = root, root
            while depth >= 0:
                point = path[depth]
                end = _first_shared(above[point], unmatched, point) if via[depth] == point else -1
                if end >= 0:
                    toggle(unmatched, end)
                    via[depth], grew = end, True
                    for step in range(depth + 1):
                        successor[path[step]], predecessor[via[step]] = via[step], path[step]
                    break
                via[depth] = _first_shared(above[point], layers[depth], via[depth])
                if via[depth] < 0:
                    depth -= 1
                    continue
                toggle(layers[depth], via[depth])
                depth += 1
                path[depth] = via[depth] = predecessor[via[depth - 1]]
    for point in range(count):
        in_antichain[point] = has(unreached, point) and (successor[point] < 0 or not has(unreached, successor[point]))
