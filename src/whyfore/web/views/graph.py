"""The graph, or a part of it, laid out."""

from functools import lru_cache
from typing import Any

from pydantic import Field

from whyfore.graph.edge import Edge
from whyfore.graph.graph import Graph
from whyfore.present.drawing import arrowhead, stroke
from whyfore.present.layout import GraphLayout, Route, laid_out, lay_out
from whyfore.web.changes import Asked
from whyfore.web.moment import Moment
from whyfore.web.views.edge import sentence_count

_MOST_TURNED = 150  # edges; past it, a second layout would hold up each edit
_laid_out = lru_cache(maxsize=32)(laid_out)


class Part(Asked):
    """With both `upstream` and `downstream`, the two parts are joined. `width` and `height` are the room for it."""

    region: str | None = None
    upstream: str | None = None
    downstream: str | None = None
    depth: int | None = Field(None, ge=1)
    width: int = Field(900, ge=1)
    height: int = Field(900, ge=1)


def drawn(now: Moment, part: Part) -> dict[str, Any]:
    structure = now.snapshot.structure
    graph = whole = structure.graph
    if part.upstream or part.downstream:
        above = whole.upstream(part.upstream, part.depth).concepts if part.upstream else ()
        below = whole.downstream(part.downstream, part.depth).concepts if part.downstream else ()
        graph = whole.subgraph([*above, *below])
    layout, measured = _fitting(graph, part), {link["concept"] for link in structure.indicators.values()}
    region = now.region(part.region) if part.region and now.fitted else None
    routes = {(route.cause, route.effect): route for route in layout.routes}
    return {
        "width": layout.width,
        "height": layout.height,
        "concepts": [{**vars(box), "measured": box.name in measured} for box in layout.boxes],
        "edges": [_edge(edge, now.row(edge, region), routes.get((edge.cause, edge.effect))) for edge in whole.edges],
    }


def _fitting(graph: Graph, room: Part) -> GraphLayout:
    """Left to right or top to bottom, whichever can be drawn larger."""
    if not 0 < len(graph.edges) <= _MOST_TURNED:
        return lay_out(graph)
    pairs = tuple((edge.cause, edge.effect) for edge in graph.edges)
    layouts = (_laid_out(graph.concepts, pairs, direction) for direction in ("LR", "TB"))
    return min(layouts, key=lambda layout: max(layout.width / room.width, layout.height / room.height))


def _edge(edge: Edge, row: dict[str, Any] | None, route: Route | None) -> dict[str, Any]:
    line = stroke(edge, row)
    return {
        "cause": edge.cause,
        "effect": edge.effect,
        "polarity": edge.polarity,
        "standing": edge.standing,
        "sentences": sentence_count(edge),
        "mean": row and row["mean"],
        **line._asdict(),
        "route": route and {"path": route.path, "head": arrowhead(route, line.width), "middle": route.middle},
    }
