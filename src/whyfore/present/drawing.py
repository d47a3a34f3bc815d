"""The graph as a picture."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from whyfore.graph.edge import Edge
from whyfore.graph.graph import Graph
from whyfore.present.layout import FONT_SIZE, LINE_HEIGHT, Route, lay_out
from whyfore.present.rendering import render
from whyfore.present.words import LIKELY

if TYPE_CHECKING:
    from whyfore.model.fitted import Fit

MOST_DRAWN = 80
COLOURS = {1: "#1f66a8", -1: "#c2571a", 0: "#8a9099"}  # told apart by the colour-blind; signs do it in grey print


class Stroke(NamedTuple):
    """How an edge is drawn. `direction` is 0 where it is unclear, and `dashed` marks one that rests on words alone."""

    direction: int
    width: float
    dashed: bool = False
    conflict: bool = False

    @property
    def colour(self) -> str:
        return COLOURS[self.direction]

    @property
    def sign(self) -> str:
        return {1: "+", -1: "−", 0: "?"}[self.direction]


def stroke(edge: Edge, fitted: Mapping[str, Any] | None = None) -> Stroke:
    """From the edge's row of `fit.edges()`, or else from its words."""
    if fitted is None:
        return Stroke(edge.polarity, 1.6)
    direction = int(fitted["p_positive"] >= LIKELY) - int(fitted["p_positive"] <= 1 - LIKELY)
    width = round(1 + 3.2 * min(abs(fitted["mean"]), 1), 1)
    return Stroke(direction, width, bool(fitted["words_only"]), bool(fitted["conflict"]))


def fitted_rows(fit: Fit | None, region: str | None = None) -> dict[tuple[str, str], dict[str, Any]]:
    """`fit.edges(region)`, by cause and effect."""
    return {(row["cause"], row["effect"]): row for row in (fit.edges(region).to_dict("records") if fit else ())}


def graph_svg(
    graph: Graph,
    fit: Fit | None = None,
    region: str | None = None,
    links: Mapping[tuple[str, str], str] | None = None,
    key: bool = False,
    caption: str = "",
) -> Markup:
    """A whole SVG picture. With `fit`, an edge's width is its strength. `links` are the ids that edges lead to."""
    layout, rows = lay_out(graph), fitted_rows(fit, region)
    strokes = [stroke(edge, rows.get((edge.cause, edge.effect))) for edge in graph.edges]
    edges = [(route, one, arrowhead(route, one.width)) for route, one in zip(layout.routes, strokes, strict=True)]
    measured = {str(settings.concept) for settings in fit.indicators.values()} if fit else set(graph.concepts)
    return render(
        "graph.svg",
        layout=layout,
        edges=edges,
        measured=measured,
        links=links or {},
        key=_key(strokes, not measured.issuperset(graph.concepts), layout.width) if key else [],
        caption=caption,
        font_size=FONT_SIZE,
        line_height=LINE_HEIGHT,
    )


def drawn_part(graph: Graph, targets: Sequence[str]) -> Graph:
    """The whole graph if a page can hold it, or else the concepts nearest to the targets."""
    if len(graph.concepts) <= MOST_DRAWN:
        return graph
    near = dict.fromkeys(target for target in targets if target in graph.concepts)
    while len(near) < MOST_DRAWN:
        causes = [edge.cause for edge in graph.edges if edge.effect in near and edge.cause not in near]
        effects = [edge.effect for edge in graph.edges if edge.cause in near and edge.effect not in near]
        near |= dict.fromkeys(causes or effects or graph.concepts)
    return graph.subgraph(list(near)[:MOST_DRAWN])


def arrowhead(route: Route, width: float) -> str:
    (x, y), (tip_x, tip_y) = route.points[-1], route.tip
    scale = (2.6 + 0.75 * width) / (math.hypot(tip_x - x, tip_y - y) or 1)
    across_x, across_y = (y - tip_y) * scale, (tip_x - x) * scale
    return f"M{tip_x},{tip_y}L{x + across_x:.1f},{y + across_y:.1f} {x - across_x:.1f},{y - across_y:.1f}Z"


def _key(strokes: list[Stroke], unmeasured: bool, width: float) -> list[tuple[float, int, Stroke | None, str]]:
    """Each mark that the picture uses: its place across, its row, its stroke (None for a box) and its meaning."""
    meanings = {1: "raises", -1: "lowers", 0: "direction unclear"}
    marks: list[tuple[Stroke | None, str]] = [
        (Stroke(way, 2), meaning) for way, meaning in meanings.items() if any(one.direction == way for one in strokes)
    ]
    marks += [(Stroke(0, 2, dashed=True), "words only")] * any(one.dashed for one in strokes)
    marks += [(Stroke(0, 0, conflict=True), "data and words disagree")] * any(one.conflict for one in strokes)
    marks += [(None, "not measured")] * unmeasured
    placed, x, row = [], 12.0, 0
    for mark, meaning in marks:
        room = 50 + 6.2 * len(meaning)
        x, row = (12.0, row + 1) if x + room > max(width, 380) else (x, row)
        placed.append((x, row, mark, meaning))
        x += room
    return placed
