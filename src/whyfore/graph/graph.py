"""The causal graph."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from whyfore.graph.edge import Edge


@dataclass(frozen=True)
class Graph:
    """Concepts, sorted by name, and at most one edge for each ordered pair of them."""

    concepts: tuple[str, ...]
    edges: tuple[Edge, ...]

    @classmethod
    def from_edges(cls, source: Path | str | pd.DataFrame) -> "Graph":
        """From a table of cause, effect, polarity and, if wanted, the adjective of the effect."""
        table = source if isinstance(source, pd.DataFrame) else pd.read_csv(source)
        edges = tuple(
            Edge(
                r["cause"],
                r["effect"],
                float(r["polarity"] > 0),
                float(r["polarity"] < 0),
                adjective=r.get("adjective"),
            )
            for r in table.to_dict("records")
        )
        return cls(tuple(sorted({*table["cause"], *table["effect"]})), edges)
