"""Colour refinement: the coarsest classes whose members send equal weight to every class.

This is Hopcroft's splitting. It counts exactly, and takes O(m log n) steps even on a chain, where refining in rounds
would take a round for every link.
"""

import numpy as np

from whyfore.common.arrays import IntArray, kernel

# Each class is a run of `members`. The columns of `classes` are its start, its end, the number of its members that
# the current splitter reaches, and whether it is waiting to be a splitter.
_START, _END, _REACHED, _WAITING = range(4)
# The columns of `nodes` are the node's class, its place in `members`, and its weight towards the current splitter.
_CLASS, _PLACE, _WEIGHT = range(3)


def refine(starts: IntArray, neighbours: IntArray, weights: IntArray, sources: int) -> IntArray:
    """Each node's class in a bipartite graph, given as compressed rows, whose first `sources` nodes are one side."""
    count = len(starts) - 1
    members, waiting, reached, split = (np.arange(count) for _ in range(4))
    nodes, classes = np.zeros((count, 3), dtype=np.int64), np.zeros((count, 4), dtype=np.int64)
    nodes[sources:, _CLASS], nodes[:, _PLACE] = 1, members
    classes[:2] = (0, sources, 0, 1), (sources, count, 0, 1)
    _refine(starts, neighbours, weights, members, nodes, classes, waiting, reached, split)
    return nodes[:, _CLASS].copy()


@kernel
def _refine(
    starts: IntArray,
    neighbours: IntArray,
    weights: IntArray,
    members: IntArray,
    nodes: IntArray,
    classes: IntArray,
    waiting: IntArray,
    reached: IntArray,
    split: IntArray,
) -> None:
    class_count = waiting_count = 2
    while waiting_count:
        waiting_count -= 1
        splitter = waiting[waiting_count]
        classes[splitter, _WAITING] = 0
        reached_count = 0
        for place in range(classes[splitter, _START], classes[splitter, _END]):
            for edge in range(starts[members[place]], starts[members[place] + 1]):
                node = neighbours[edge]
                if nodes[node, _WEIGHT] == 0:
                    reached[reached_count] = node
                    reached_count += 1
                nodes[node, _WEIGHT] += weights[edge]
        for index in range(_gather(reached, reached_count, members, nodes, classes, split)):
            old, first_new = split[index], class_count
            class_count = _split(old, class_count, members, nodes, classes)
            # Weight towards the largest piece follows from the others, so it need not wait unless the whole did.
            largest = old
            for new in range(first_new, class_count):
                size = classes[new, _END] - classes[new, _START]
                if not classes[old, _WAITING] and size > classes[largest, _END] - classes[largest, _START]:
                    largest = new
            for new in range(first_new, class_count):
                waiting[waiting_count] = old if new == largest else new
                classes[waiting[waiting_count], _WAITING] = 1
                waiting_count += 1
        for index in range(reached_count):
            nodes[reached[index], _WEIGHT] = 0


@kernel
def _gather(
    reached: IntArray, count: int, members: IntArray, nodes: IntArray, classes: IntArray, split: IntArray
) -> int:
    """Move the reached nodes to the ends of their classes. Lists those classes in `split`, and returns how many."""
    split_count = 0
    for index in range(count):
        node = reached[index]
        own = nodes[node, _CLASS]
        if classes[own, _END] - classes[own, _START] > 1:
            if classes[own, _REACHED] == 0:
                split[split_count] = own
                split_count += 1
            classes[own, _REACHED] += 1
            _swap(nodes[node, _PLACE], classes[own, _END] - classes[own, _REACHED], members, nodes)
    return split_count


@kernel
def _split(old: int, class_count: int, members: IntArray, nodes: IntArray, classes: IntArray) -> int:
    """Cut a class wherever the weight changes. The first piece keeps its number. Returns the new count of classes."""
    start, end = classes[old, _START], classes[old, _END]
    first = end - classes[old, _REACHED]
    classes[old, _REACHED] = 0
    _sort(first, end, members, nodes)
    current = old
    for place in range(max(first, start + 1), end):
        if nodes[members[place], _WEIGHT] != nodes[members[place - 1], _WEIGHT]:
            classes[current, _END] = place
            current, class_count = class_count, class_count + 1
            classes[current, _START], classes[current, _END] = place, end
        nodes[members[place], _CLASS] = current
    return class_count


@kernel
def _sort(start: int, end: int, members: IntArray, nodes: IntArray) -> None:
    """Shell sort by weight: one pass for a run in order, and far quicker to compile than numba's own sort."""
    ordered = True
    for place in range(start + 1, end):
        ordered &= nodes[members[place - 1], _WEIGHT] <= nodes[members[place], _WEIGHT]
    gap = 1 if ordered else end - start
    while gap > 1:
        gap = (gap * 5 // 13) | 1
        for last in range(start + gap, end):
            place = last
            while place - gap >= start and nodes[members[place - gap], _WEIGHT] > nodes[members[place], _WEIGHT]:
                _swap(place - gap, place, members, nodes)
                place -= gap


@kernel
def _swap(one: int, other: int, members: IntArray, nodes: IntArray) -> None:
    members[one], members[other] = members[other], members[one]
    nodes[members[one], _PLACE], nodes[members[other], _PLACE] = one, other
