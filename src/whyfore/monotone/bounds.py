"""Proven upper bounds on log2 of the number of monotone labellings. Dropping constraints can only raise the count."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, minimum_spanning_tree

from whyfore.common.arrays import FloatArray, IntArray, kernel
from whyfore.monotone.bits import Words, has
from whyfore.monotone.order import Order


def chain_bound(order: Order) -> float:
    """A chain of c points has c + 1 labellings."""
    return float(np.log2([len(chain) + 1 for chain in order.chains]).sum())


def forest_bound(order: Order) -> float:
    """Keep a spanning forest of the pairs of neighbours."""
    return _tree_bound(order, [[point] for point in range(len(order))])


def tree_of_chains_bound(order: Order) -> float:
    """Keep the chains, and every constraint between the chains that a spanning forest joins."""
    return _tree_bound(order, order.chains)


def _tree_bound(order: Order, chains: Sequence[Sequence[int]]) -> float:
    count, sizes, points = len(chains), np.array([len(chain) for chain in chains]), np.concatenate(chains)
    chain_of = np.repeat(np.arange(count), sizes)[np.argsort(points)]
    a, b = (chain_of[end] for end in order.covers.nonzero())
    a, b = np.minimum(a, b)[a != b], np.maximum(a, b)[a != b]
    links = coo_array((-1 / ((sizes[a] + 1.0) * (sizes[b] + 1)), (a, b)), shape=(count, count))
    forest = minimum_spanning_tree(links.tocsr())
    # An empty chain, which constrains nothing, joins the trees under one root.
    roots = np.unique(connected_components(forest, directed=False)[1], return_index=True)[1]
    a, b = forest.nonzero()
    ends = np.r_[a, roots], np.r_[b, np.full(len(roots), count)]
    tree = coo_array((np.ones(count), ends), shape=(count + 1, count + 1))
    downwards, parent = breadth_first_order(tree.tocsr(), count, directed=False)
    starts, ways = np.r_[0, np.cumsum(sizes), len(points)], np.zeros(len(points) + count + 1)
    _sum_to_root(order.above, points, starts, downwards[:0:-1].astype(np.int64), parent.astype(np.int64), ways)
    return float(ways[-1] / math.log(2))


@kernel
def _sum_to_root(
    above: Words, points: IntArray, starts: IntArray, upwards: IntArray, parent: IntArray, ways: FloatArray
) -> None:
    """ways[starts[c] + c + z] becomes the log count of labellings of chain c's subtree in which c has z zeros."""
    for child in upwards:
        lower, upper = (
            points[starts[child] : starts[child + 1]],
            points[starts[parent[child]] : starts[parent[child] + 1]],
        )
        own, theirs = starts[child] + child, starts[parent[child]] + parent[child]
        fewest = most = 0
        for zeros in range(len(upper) + 1):
            # What lies below the parent's highest 0 is 0, and what lies above its lowest 1 is 1.
            while zeros > 0 and fewest < len(lower) and has(above[lower[fewest]], upper[zeros - 1]):
                fewest += 1
            while most < len(lower) and not (zeros < len(upper) and has(above[upper[zeros]], lower[most])):
                most += 1
            peak, total = -np.inf, 0.0
            for z in range(own + fewest, own + most + 1):
                peak = max(peak, ways[z])
            for z in range(own + fewest, own + most + 1):
                total += math.exp(ways[z] - peak)
            ways[theirs + zeros] += peak + math.log(total)
