"""Which of the hundreds of concepts that reports mention are worth fitting."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from whyfore.graph.edge import Edge

_EXTRA_BESIDE_NAMED = 4
_EXTRA_ALONE = 15

_Supports = Mapping[str, Mapping[str, float]]
_Path = tuple[str, ...]


def select(edges: Collection[Edge], named: Collection[str], extra: int | None = None) -> set[str]:
    """The `named` concepts and at most `extra` others.

    If there is room for all that is attached to the named concepts, all is kept. Otherwise the others are those on
    the best-supported paths from one named concept to another. Where fewer than two named concepts have an edge, they
    are the best-supported neighbours instead.

    No data can correct a misread sentence about a concept that has no indicator. So without `extra`, a path needs two
    sentences for each edge, unless one of its ends would be left with no edge at all.
    """
    neighbours = _neighbours(edges)
    anchors = set(named) & set(neighbours)
    if len(anchors) < 2:
        return {*named, *_grown(neighbours, anchors, _EXTRA_ALONE if extra is None else extra)}
    room = _EXTRA_BESIDE_NAMED if extra is None else extra
    attached = {name for anchor in anchors for name in reached(anchor, neighbours, avoiding=anchors)}
    if len(attached) <= len(anchors) + room:
        return {*named, *attached}
    chosen, most = set(anchors), len(anchors) + room
    for path in _paths([edge for edge in edges if extra or len(edge.evidence) > 1], anchors, room):
        if len(chosen.union(path)) <= most:
            chosen.update(path)
    if extra is not None:
        return {*named, *_grown(neighbours, chosen, most - len(chosen))}
    for path in _paths(edges, anchors, room):
        if len(chosen.union(path)) <= most and any(chosen.isdisjoint(neighbours[end]) for end in (path[0], path[-1])):
            chosen.update(path)
    return {*named, *chosen}


def reached(
    start: str, following: Mapping[str, Iterable[str]], depth: int | None = None, avoiding: Collection[str] = ()
) -> set[str]:
    """`start` and all that follow from it, in at most `depth` steps and through none of `avoiding`."""
    found, front, steps = {start}, {start}, 0
    while front and (depth is None or steps < depth):
        front = {there for here in front for there in following.get(here, ()) if there not in avoiding} - found
        found |= front
        steps += 1
    return found


def _support(edge: Edge) -> float:
    """Independent sources for the leading direction; further sentences add a little, which breaks ties."""
    return max(edge.sources * max(edge.up, edge.down), 0.01) * (1 + 0.1 * math.sqrt(len(edge.evidence)))


def _neighbours(edges: Iterable[Edge]) -> _Supports:
    ties: defaultdict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for edge in edges:
        ties[edge.cause][edge.effect] += _support(edge)
        ties[edge.effect][edge.cause] += _support(edge)
    return ties


def _paths(edges: Iterable[Edge], anchors: set[str], longest: int) -> list[_Path]:
    """Paths from one anchor to another through 1 to `longest` other concepts, the best supported first."""
    effects: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for edge in edges:
        effects[edge.cause][edge.effect] = _support(edge)
    return [path for _, path in sorted(one for start in anchors for one in _search(start, effects, anchors, longest))]


def _search(start: str, effects: _Supports, anchors: set[str], longest: int) -> Iterator[tuple[float, _Path]]:
    """Dijkstra's search, where an edge costs the inverse of its support."""
    queue: list[tuple[float, _Path]] = [(0.0, (start,))]
    settled = set()
    while queue:
        cost, path = heapq.heappop(queue)
        if path[-1] in settled:
            continue
        settled.add(path[-1])
        for effect, support in effects.get(path[-1], {}).items():
            if effect not in anchors and len(path) <= longest:
                heapq.heappush(queue, (cost + 1 / support, (*path, effect)))
            elif effect in anchors and effect != start and len(path) > 1:
                yield cost + 1 / support, (*path, effect)


def _grown(neighbours: _Supports, start: set[str], room: int) -> set[str]:
    """Add, one at a time, the concept most strongly tied to those already chosen."""
    if room >= len(neighbours.keys() - start):
        return {*start, *neighbours}
    chosen = set(start)
    ties = {
        concept: [sum(support for other, support in own.items() if other in start), sum(own.values())]
        for concept, own in sorted(neighbours.items())
        if concept not in start
    }
    for _ in range(room):
        chosen.add(best := max(ties, key=ties.__getitem__))
        del ties[best]
        for other, support in neighbours[best].items():
            if other in ties:
                ties[other][0] += support
    return chosen
