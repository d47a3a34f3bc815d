"""Which of the hundreds of concepts that reports mention are worth fitting."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from whyfore.graph.edge import Edge

_EXTRA_BESIDE_NAMED = 4
_EXTRA_ALONE = 15
_FIRM = 1.0  # the support of one source that does not hedge

_Supports = Mapping[str, Mapping[str, float]]


def select(edges: Iterable[Edge], named: Collection[str], extra: int | None = None) -> set[str]:
    """The `named` concepts and at most `extra` others.

    If there is room for all that is attached to the named concepts, all is kept. Otherwise the others are those on
    the best-supported paths from one named concept to another. Where fewer than two named concepts have an edge, they
    are the best-supported neighbours instead.
    """
    effects: defaultdict[str, dict[str, float]] = defaultdict(dict)
    neighbours: defaultdict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for edge in edges:
        effects[edge.cause][edge.effect] = support = _support(edge)
        neighbours[edge.cause][edge.effect] += support
        neighbours[edge.effect][edge.cause] += support
    anchors = set(named) & set(neighbours)
    if len(anchors) < 2:
        return {*named, *_grown(neighbours, anchors, _EXTRA_ALONE if extra is None else extra)}
    room = _EXTRA_BESIDE_NAMED if extra is None else extra
    attached = {name for anchor in anchors for name in reached(anchor, neighbours, avoiding=anchors)}
    if len(attached - anchors) <= room:
        return {*named, *attached}
    bridges = _bridges(effects, anchors, room, _FIRM if extra is None else 0)
    # Room that the user asked for goes to neighbours once the paths run out.
    return {*named, *bridges, *(_grown(neighbours, anchors | bridges, room - len(bridges)) if extra else ())}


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
    return max(edge.sources * max(edge.up, edge.down), 0.01) * (1 + 0.1 * len(edge.evidence) ** 0.5)


def _bridges(effects: _Supports, anchors: set[str], room: int, least_support: float) -> set[str]:
    chosen: set[str] = set()
    effects = {
        cause: {to: support for to, support in own.items() if support >= least_support}
        for cause, own in effects.items()
    }
    for _, between in sorted(path for start in anchors for path in _paths_from(start, effects, anchors, room)):
        if len(chosen.union(between)) <= room:
            chosen.update(between)
    return chosen


def _paths_from(
    start: str, effects: _Supports, anchors: set[str], longest: int
) -> Iterator[tuple[float, tuple[str, ...]]]:
    """Dijkstra's search through unnamed concepts, where an edge costs the inverse of its support."""
    queue: list[tuple[float, tuple[str, ...]]] = [(0.0, (start,))]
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
                yield cost + 1 / support, path[1:]


def _grown(neighbours: _Supports, anchors: set[str], room: int) -> set[str]:
    """Add, one at a time, the concept most strongly tied to those already chosen."""
    chosen = set(anchors)
    totals = {concept: sum(ties.values()) for concept, ties in sorted(neighbours.items())}
    for _ in range(min(room, len(totals.keys() - chosen))):
        ties = {
            concept: (sum(support for other, support in neighbours[concept].items() if other in chosen), total)
            for concept, total in totals.items()
            if concept not in chosen
        }
        chosen.add(max(ties, key=ties.__getitem__))
    return chosen
