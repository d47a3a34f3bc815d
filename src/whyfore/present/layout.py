"""Where a graph's concepts and edges go on a page, as plain data: in pixels from the top left."""

import re
import threading
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.graph.graph import Graph

Point = tuple[float, float]

FONT_SIZE = 13
LINE_HEIGHT = 15
_LETTER = 7.6  # wide enough for the broadest of the usual sans-serif fonts
_MOST_LINES = 5
_MARGIN = 16
_BADGE = 9  # the half width of an edge's sign
_PAGE = 900, 950
_MANY_CONCEPTS = 25
_MOST_ROUTED = 400  # past this many edges, ranks and curved routes take minutes
_GRAPHVIZ = threading.Lock()  # its layouts share global state


@dataclass(frozen=True)
class Box:
    """A concept: its centre, its size, and its name broken into lines."""

    name: str
    x: float
    y: float
    width: float
    height: float
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Route:
    """An edge: a Bézier curve through `points`, also as an SVG `path`, then an arrowhead whose point is at `tip`.

    `middle` is a place on it with room for a sign.
    """

    cause: str
    effect: str
    points: tuple[Point, ...]
    path: str
    tip: Point
    middle: Point


@dataclass(frozen=True)
class GraphLayout:
    """`boxes` and `routes` are in the order of the graph's concepts and edges. `dataclasses.asdict` gives JSON."""

    width: float
    height: float
    boxes: tuple[Box, ...]
    routes: tuple[Route, ...]


def lay_out(graph: Graph) -> GraphLayout:
    """Causes before their effects, left to right or top to bottom, whichever fills a page better."""
    return _best(graph.concepts, tuple((edge.cause, edge.effect) for edge in graph.edges))


@lru_cache(maxsize=32)
def _best(concepts: tuple[str, ...], pairs: tuple[tuple[str, str], ...]) -> GraphLayout:
    def shrinking(layout: GraphLayout) -> float:
        return max(1, layout.width / _PAGE[0], layout.height / _PAGE[1])

    if not concepts:
        return GraphLayout(2 * _MARGIN, 2 * _MARGIN, (), ())
    across = laid_out(concepts, pairs, "LR")
    if shrinking(across) < 1.15 or len(pairs) > _MOST_ROUTED:
        return across
    return min(across, laid_out(concepts, pairs, "TB"), key=shrinking)


def laid_out(concepts: tuple[str, ...], pairs: tuple[tuple[str, str], ...], direction: str) -> GraphLayout:
    """Graphviz sees only numbers and sizes, so no name can be taken for its markup."""
    import pygraphviz

    places, crowded = {name: place for place, name in enumerate(concepts)}, len(concepts) > _MANY_CONCEPTS
    lines = [_lines(name, 14 if crowded else 18) for name in _short_names(concepts)]
    sizes = [(max(map(_width, own)) + 20, len(own) * LINE_HEIGHT + 16) for own in lines]
    spacing = {"nodesep": 0.26 if crowded else 0.34, "ranksep": 0.55 if crowded else 0.7, "nslimit": 4, "mclimit": 1}
    with _GRAPHVIZ:
        drawn = pygraphviz.AGraph(directed=True, strict=False, rankdir=direction, overlap="scale", **spacing)
        for place, (width, height) in enumerate(sizes):
            drawn.add_node(place, label="", shape="box", fixedsize="true", width=width / 72, height=height / 72)
        drawn.add_edges_from((places[cause], places[effect]) for cause, effect in pairs)
        drawn.layout("dot" if len(pairs) <= _MOST_ROUTED else "sfdp")
        left, bottom, right, top = map(float, drawn.graph_attr["bb"].split(","))
        centres = [drawn.get_node(place).attr["pos"] for place in range(len(concepts))]
        splines = [drawn.get_edge(places[cause], places[effect]).attr["pos"].split() for cause, effect in pairs]
        drawn.close()

    def point(text: str) -> Point:
        x, y = map(float, text.split(",")[-2:])
        return round(x - left + _MARGIN, 1), round(top - y + _MARGIN, 1)

    boxes = tuple(
        Box(name, *point(centre), *size, own)
        for name, centre, size, own in zip(concepts, centres, sizes, lines, strict=True)
    )
    taken, routes = np.zeros((len(boxes) + len(pairs), 4)), []
    taken[: len(boxes)] = [(box.x, box.y, box.width / 2, box.height / 2) for box in boxes]
    for place, (pair, spline) in enumerate(zip(pairs, splines, strict=True), len(boxes)):
        tip, *points = map(point, spline)
        middle = _clear_point(np.array(points), taken[:place])
        taken[place] = *middle, _BADGE, _BADGE
        first, *rest = (f"{x:g},{y:g}" for x, y in points)
        routes.append(Route(*pair, tuple(points), f"M{first}C{' '.join(rest)}", tip, middle))
    return GraphLayout(round(right - left + 2 * _MARGIN), round(top - bottom + 2 * _MARGIN), boxes, tuple(routes))


def _short_names(concepts: tuple[str, ...]) -> list[str]:
    """An ontology's path, such as wm/concept/health/malnutrition, goes by its last part unless another shares it."""
    ends = [name.rstrip("/").rpartition("/")[2] if name.count("/") > 1 else name for name in concepts]
    counts = Counter(ends)
    return [end if counts[end] == 1 else name for name, end in zip(concepts, ends, strict=True)]


def _lines(name: str, letters: int) -> tuple[str, ...]:
    """A line may also end after _ or /, and a word is cut only if it is far too long."""
    lines = [""]
    for word in re.findall(r"[^\s_/]{1,24}[\s_/]*|[\s_/]+", name):
        if lines[-1] and len((lines[-1] + word).rstrip()) > letters:
            lines.append("")
        lines[-1] += word
    lines = [" ".join(line.split()) for line in lines]
    return (*lines[: _MOST_LINES - 1], lines[_MOST_LINES - 1] + "…") if lines[_MOST_LINES:] else tuple(lines)


def _clear_point(points: FloatArray, taken: FloatArray) -> Point:
    """The place on a curve nearest its middle where a badge covers nothing. `taken` has centres and half sizes."""
    t = np.linspace(0, 1, 13)[:, None]
    blend = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    along = np.vstack([blend @ points[start : start + 4] for start in range(0, len(points) - 1, 3)])
    lengths = np.append(0, np.hypot(*np.diff(along, axis=0).T).cumsum())
    room = (np.abs(along[:, None] - taken[:, :2]) - taken[:, 2:]).max(axis=2).min(axis=1)
    x, y = along[np.argmin(np.abs(lengths - lengths[-1] / 2) + 30 * np.maximum(_BADGE + 2 - room, 0))].round(1).tolist()
    return x, y


def _width(text: str) -> float:
    wide = sum(1.8 if unicodedata.east_asian_width(c) in "WF" else 1.25 if c.isupper() else 1 for c in text)
    return round(wide * _LETTER)
