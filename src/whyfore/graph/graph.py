"""The causal graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, astuple, dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from whyfore.common.errors import InputError, LimitError, unknown_name
from whyfore.graph.edge import Edge, Evidence
from whyfore.graph.merge import Merge
from whyfore.graph.selection import reached, select
from whyfore.graph.stated import EdgeTable, name_key, read_edges
from whyfore.reading.statement import Statement

if TYPE_CHECKING:
    from whyfore.graph.weighing import WeighingSettings
    from whyfore.reading.grounding import Vocabulary

MOST_CONCEPTS = 2_000

SELF_LOOP = "a concept's effect on itself is part of its own dynamics"
REMOVED = "removed in the edge table"
OFF_THE_PATHS = "on no well-supported path between the study's concepts"


@dataclass(frozen=True)
class LeftOut:
    """An edge that is not fitted, and why."""

    edge: Edge
    reason: str


@dataclass(frozen=True, repr=False)
class Graph:
    """Concepts, sorted by name, and at most one edge for each ordered pair of different concepts, sorted likewise."""

    concepts: tuple[str, ...]
    edges: tuple[Edge, ...]
    merged: tuple[Merge, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @classmethod
    def from_edges(cls, source: Path | str | pd.DataFrame) -> Graph:
        """From a table of cause, effect and polarity, or from an adjacency matrix whose rows are the causes.

        A table may add the columns adjective, delay, strength, fixed and curved, which `Edge` explains.
        """
        return cls((), ()).overridden(read_edges(source)).within_limit()

    @classmethod
    def from_statements(
        cls,
        statements: Iterable[Statement],
        vocabulary: Vocabulary | None = None,
        weighing: WeighingSettings | None = None,
        *,
        extra: int | None = None,
    ) -> Graph:
        """Turn phrases into concepts, weigh the evidence on each edge, and keep a graph that a person can read.

        The graph holds the vocabulary's concepts, its indicators that a statement mentions, and at most `extra`
        others. `merged` lists the phrases that were joined, and `left_out` the other edges.
        """
        from whyfore.graph.assembly import assemble

        assembly = assemble(list(statements), vocabulary, weighing)
        whole = cls.of(assembly.edges, assembly.merged)
        named = [concept.name for concept in vocabulary.concepts] if vocabulary else []
        measured = set(vocabulary.indicators if vocabulary else ()).intersection(whole.concepts)
        return whole.trimmed({*named, *measured}, extra).within_limit()

    @classmethod
    def of(cls, edges: Collection[Edge], merged: Iterable[Merge] = ()) -> Graph:
        """The graph of these edges."""
        return cls((), (), tuple(merged))._with({name for edge in edges for name in _pair(edge)}, edges, ())

    def overridden(self, table: EdgeTable) -> Graph:
        """With the analyst's edges in place of the reports'. A replaced edge keeps its sentences."""
        spelling = {name_key(name): name for name in (*table.concepts, *self.concepts)}
        edges, left_out = dict(self._by_pair), list(self.left_out)
        for row in table.rows:
            cause, effect = (spelling.get(name_key(name), name) for name in (row.edge.cause, row.edge.effect))
            earlier = edges.pop((cause, effect), None)
            edge = row.edge
            if earlier or (cause, effect) != _pair(edge):
                edge = replace(edge, cause=cause, effect=effect, evidence=earlier.evidence if earlier else ())
            if row.removes:
                left_out.append(LeftOut(earlier or edge, REMOVED))
            elif cause == effect:
                left_out.append(LeftOut(edge, SELF_LOOP))
            else:
                edges[cause, effect] = edge
        return self._with({*self.concepts, *spelling.values()}, edges.values(), left_out)

    def trimmed(self, keep: Collection[str] = (), extra: int | None = None) -> Graph:
        """The concepts in `keep`, and at most `extra` others that best join them. The other edges go to `left_out`."""
        kept = select(self.edges, keep, extra)
        dropped = [LeftOut(edge, OFF_THE_PATHS) for edge in self.edges if not {edge.cause, edge.effect} <= kept]
        return self._with(kept, self._edges_among(kept), [*self.left_out, *dropped])

    def within_limit(self) -> Graph:
        """This graph, unless it is too large to fit."""
        if len(self.concepts) > MOST_CONCEPTS:
            raise LimitError(
                f"The graph has {len(self.concepts):,} concepts, and the limit is {MOST_CONCEPTS:,}. Split the study."
            )
        return self

    def concept(self, name: str) -> str:
        """The graph's spelling of a concept's name."""
        if name in self.concepts:
            return name
        for concept in self.concepts:
            if name_key(concept) == name_key(name):
                return concept
        raise unknown_name("concept", name, self.concepts)

    def edge(self, cause: str, effect: str) -> Edge:
        """The edge from `cause` to `effect`."""
        pair = self.concept(cause), self.concept(effect)
        if pair not in self._by_pair:
            raise InputError(f"There is no edge from {pair[0]!r} to {pair[1]!r}.")
        return self._by_pair[pair]

    def subgraph(self, concepts: Iterable[str]) -> Graph:
        """These concepts and the edges among them."""
        return self._part({self.concept(name) for name in concepts})

    def upstream(self, concept: str, depth: int | None = None) -> Graph:
        """The concept and all that drives it, through at most `depth` edges."""
        return self._part(_reached(self.concept(concept), ((e.effect, e.cause) for e in self.edges), depth))

    def downstream(self, concept: str, depth: int | None = None) -> Graph:
        """The concept and all that it drives, through at most `depth` edges."""
        return self._part(_reached(self.concept(concept), self._by_pair, depth))

    def between(self, cause: str, effect: str) -> Graph:
        """The two concepts and all through which `cause` reaches `effect`."""
        cause, effect = self.concept(cause), self.concept(effect)
        onward = [(a, b) for a, b in self._by_pair if cause == effect or (a != effect and b != cause)]
        on_the_way = _reached(cause, onward, None) & _reached(effect, ((b, a) for a, b in onward), None)
        return self._part(on_the_way | {cause, effect})

    def table(self) -> pd.DataFrame:
        """One row for each edge."""
        return _edge_table(self.edges)

    def evidence_table(self) -> pd.DataFrame:
        """One row for each sentence behind an edge, with its sign between the concepts and its weight in the vote."""
        rows = [
            (*_pair(edge), one.sign, one.weight, one.statement.document, one.statement.page, one.statement.sentence)
            for edge in self.edges
            for one in edge.evidence
        ]
        table = pd.DataFrame(rows, columns=["cause", "effect", "sign", "weight", "document", "page", "sentence"])
        return table.astype({"sign": "Int64", "page": "Int64"})

    def merged_table(self) -> pd.DataFrame:
        """The phrases that were read as a concept of another name."""
        return pd.DataFrame(map(astuple, self.merged), columns=[field.name for field in fields(Merge)])

    def left_out_table(self) -> pd.DataFrame:
        """The edges that are not fitted, the best supported first."""
        table = _edge_table(left.edge for left in self.left_out)[
            ["cause", "effect", "polarity", "sources", "sentences"]
        ]
        table = table.assign(reason=[left.reason for left in self.left_out])
        return table.sort_values(["sources", "sentences"], ascending=False, kind="stable", ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        """Plain values that JSON can hold."""
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Graph:
        """The graph that `to_dict` described."""
        return cls(
            tuple(saved["concepts"]),
            tuple(map(_edge_from_dict, saved["edges"])),
            tuple(Merge(**merge) for merge in saved["merged"]),
            tuple(LeftOut(_edge_from_dict(left["edge"]), left["reason"]) for left in saved["left_out"]),
        )

    def __repr__(self) -> str:
        return f"<Graph of {len(self.concepts)} concepts and {len(self.edges)} edges>"

    @cached_property
    def _by_pair(self) -> dict[tuple[str, str], Edge]:
        return {_pair(edge): edge for edge in self.edges}

    def _edges_among(self, concepts: Collection[str]) -> list[Edge]:
        return [edge for edge in self.edges if edge.cause in concepts and edge.effect in concepts]

    def _part(self, concepts: set[str]) -> Graph:
        merged = tuple(merge for merge in self.merged if merge.concept in concepts)
        return Graph(tuple(sorted(concepts)), tuple(self._edges_among(concepts)), merged)

    def _with(self, concepts: Iterable[str], edges: Iterable[Edge], left_out: Iterable[LeftOut]) -> Graph:
        return Graph(
            tuple(sorted(concepts)),
            tuple(sorted(edges, key=_pair)),
            self.merged,
            tuple(sorted(left_out, key=lambda left: _pair(left.edge))),
        )


def _edge_table(edges: Iterable[Edge]) -> pd.DataFrame:
    """Edges as rows: what is believed of each, on how many sources and sentences, and what the analyst stated."""
    believed = ["cause", "effect", "polarity", "standing", "up", "down", "none", "sources"]
    stated = ["adjective", "delay", "strength", "fixed", "curved"]
    rows = [
        [*(getattr(e, name) for name in believed), len(e.evidence), *(getattr(e, name) for name in stated)]
        for e in edges
    ]
    return pd.DataFrame(rows, columns=[*believed, "sentences", *stated]).astype({"delay": "Int64", "strength": float})


def _statement_from_dict(saved: Mapping[str, Any]) -> Statement:
    return Statement(**{**saved, "span": saved["span"] and tuple(saved["span"])})


def _edge_from_dict(saved: Mapping[str, Any]) -> Edge:
    evidence = (
        Evidence(**{**item, "statement": _statement_from_dict(item["statement"])}) for item in saved["evidence"]
    )
    return Edge(**{**saved, "evidence": tuple(evidence)})


def _pair(edge: Edge) -> tuple[str, str]:
    return edge.cause, edge.effect


def _reached(start: str, links: Iterable[tuple[str, str]], depth: int | None) -> set[str]:
    following = defaultdict(set)
    for here, there in links:
        following[here].add(there)
    return reached(start, following, depth)
