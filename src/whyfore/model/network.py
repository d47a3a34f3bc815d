"""The graph by number: its concepts, its loops and the order in which one step is worked out."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np

from whyfore.common.arrays import IntArray
from whyfore.graph.edge import Edge
from whyfore.graph.graph import Graph


@dataclass(frozen=True)
class Network:
    """The graph's concepts and those that only an indicator names."""

    concepts: tuple[str, ...]
    edges: tuple[Edge, ...]

    @classmethod
    def of(cls, graph: Graph, more_concepts: Iterable[str]) -> Network:
        return cls(tuple(sorted({*graph.concepts, *more_concepts})), graph.edges)

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.concepts)}

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        """Each edge's cause and effect."""
        return [(self.index[edge.cause], self.index[edge.effect]) for edge in self.edges]

    @cached_property
    def incoming(self) -> list[list[int]]:
        """For each concept, its edges."""
        edges: list[list[int]] = [[] for _ in self.concepts]
        for place, (_, effect) in enumerate(self.links):
            edges[effect].append(place)
        return edges

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """For each edge, its effect and its rank among that concept's edges."""
        return [(effect, self.incoming[effect].index(edge)) for edge, (_, effect) in enumerate(self.links)]

    @cached_property
    def in_loop(self) -> list[bool]:
        """For each edge, whether a path leads from its effect back to its cause."""
        labels = components(len(self.concepts), self.links, "strong")
        return [bool(labels[cause] == labels[effect]) for cause, effect in self.links]

    def downstream(self, concepts: Set[int]) -> set[int]:
        """These concepts and all that they move."""
        return _reached(concepts, self._effects)

    @cached_property
    def _effects(self) -> list[list[int]]:
        effects: list[list[int]] = [[] for _ in self.concepts]
        for cause, effect in self.links:
            effects[cause].append(effect)
        return effects

    def at_rest(self, measured: Set[int]) -> set[int]:
        """Unmeasured concepts whose past the data could not tell from the own part of the one concept that they move.

        They have no measured cause, however remote, and nor is any of their causes a common cause.
        """
        causes = [[self.links[edge][0] for edge in edges] for edges in self.incoming]
        informed, relevant = self.downstream(measured), _reached(measured, causes)
        onward = [[] if concept in informed else own for concept, own in enumerate(self._effects)]
        sources = relevant - informed
        common = {source for source in sources if len(_reached({source}, onward) & informed & relevant) > 1}
        return sources - self.downstream(common)


def _reached(starts: Set[int], following: Sequence[Sequence[int]]) -> set[int]:
    reached, waiting = set(starts), list(starts)
    while waiting:
        new = set(following[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return reached


def components(count: int, links: Sequence[tuple[int, int]], connection: str = "weak") -> IntArray:
    """The label of each node's component."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = np.array(links, dtype=np.int32).reshape(-1, 2).T
    matrix = coo_array((np.ones(len(links)), tuple(ends)), shape=(count, count))
    return np.asarray(connected_components(matrix, connection=connection)[1], dtype=np.int64)


def causes_first(causes: Sequence[Iterable[int]]) -> list[int]:
    """An order in which every node follows its causes."""
    return list(TopologicalSorter(dict(enumerate(causes))).static_order())
