"""The graph, or a part of it, laid out."""

from typing import Any

from pydantic import Field

from whyfore.graph.edge import Edge
from whyfore.present.drawing import _arrowhead as arrowhead
from whyfore.present.drawing import stroke
from whyfore.present.layout import Route, lay_out
from whyfore.web.changes import Asked
from whyfore.web.moment import Moment


class Part(Asked):
    """With both `upstream` and `downstream`, the two parts are joined."""

    region: str | None = None
    upstream: str | None = None
    downstream: str | None = None
    depth: int | None = Field(None, ge=1)


def drawn(now: Moment, part: Part) -> dict[str, Any]:
    structure = now.snapshot.structure
    graph = whole = structure.graph
    if part.upstream or part.downstream:
        above = whole.upstream(part.upstream, part.depth).concepts if part.upstream else ()
        below = whole.downstream(part.downstream, part.depth).concepts if part.downstream else ()
        graph = whole.subgraph([*above, *below])
    layout, measured = lay_out(graph), {link["concept"] for link in structure.indicators.values()}
    region = now.region(part.region) if part.region and now.fitted else None
    routes = {(route.cause, route.effect): route for route in layout.routes}
    return {
        "width": layout.width,
        "height": layout.height,
        "concepts": [{**vars(box), "measured": box.name in measured} for box in layout.boxes],
        "edges": [_edge(edge, now.row(edge, region), routes.get((edge.cause, edge.effect))) for edge in whole.edges],
    }


def _edge(edge: Edge, row: dict[str, Any] | None, route: Route | None) -> dict[str, Any]:
    line = stroke(edge, row)
    return {
        "cause": edge.cause,
        "effect": edge.effect,
        "polarity": edge.polarity,
        "standing": edge.standing,
        "sentences": len(edge.evidence),
        "mean": row and row["mean"],
        **line._asdict(),
        "route": route and {"path": route.path, "head": arrowhead(route, line.width), "middle": route.middle},
    }
