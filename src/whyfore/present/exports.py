"""A graph, or part of one, in the formats that other tools read."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from whyfore.common.errors import unknown_name
from whyfore.common.files import replacing
from whyfore.graph.graph import Graph
from whyfore.present.drawing import fitted_rows, graph_svg, stroke
from whyfore.present.layout import lay_out
from whyfore.present.rendering import printable

if TYPE_CHECKING:
    from whyfore.model.fitted import Fit

_MOST_PIXELS = 8_000  # along a picture's longer side


@dataclass(frozen=True)
class _Export:
    graph: Graph
    fit: Fit | None
    region: str | None
    tables: Mapping[str, pd.DataFrame]

    @property
    def notes(self) -> list[str]:
        return [*(self.fit.notes if self.fit else ()), *([f"Strengths are for {self.region}."] if self.region else [])]

    @cached_property
    def concepts(self) -> pd.DataFrame:
        links = self.fit.indicators if self.fit else {}
        measures = [", ".join(name for name in links if links[name].concept == one) for one in self.graph.concepts]
        table = pd.DataFrame({"concept": self.graph.concepts, "indicators": measures})
        return table if self.fit else table[["concept"]]

    @cached_property
    def edges(self) -> pd.DataFrame:
        """What the words say of each edge and, with a fit, what came of it."""
        table = self.graph.table().rename(columns={"delay": "stated_delay", "strength": "stated_strength"})
        return (
            table.merge(self.fit.edges(self.region), "left", ["cause", "effect"]) if self.fit and len(table) else table
        )

    @property
    def records(self) -> list[dict[str, Any]]:
        """The edges' rows, without their empty cells."""
        rows = json.loads(self.edges.to_json(orient="records", double_precision=6))
        return [{key: value for key, value in row.items() if value is not None} for row in rows]


def export(
    graph: Graph,
    path: Path | str,
    fit: Fit | None = None,
    region: str | None = None,
    tables: Mapping[str, pd.DataFrame] | None = None,
) -> None:
    """Write `graph` in the format that the path's ending names: .graphml, .dot, .json (Kumu), .svg, .png or .xlsx.

    `fit`, which may be of a larger graph, adds its strengths in `region` or over all. `tables` are a workbook's other
    sheets.
    """
    write = _WRITERS[check_format(path)]
    with replacing(path) as scratch:
        write(_Export(graph, fit, region, tables or {}), scratch)


def check_format(path: Path | str) -> str:
    """The path's ending, if it names a format."""
    if (ending := Path(path).suffix.lower()) not in _WRITERS:
        raise unknown_name("file ending", ending, _WRITERS, str(path))
    return ending


def _graphml(it: _Export, path: Path) -> None:
    import networkx as nx

    def clean(record: Mapping[str, Any]) -> dict[str, Any]:
        return {key: printable(value) if isinstance(value, str) else value for key, value in record.items()}

    network = nx.DiGraph(notes=printable(" ".join(it.notes)))
    for row, box in zip(it.concepts.to_dict("records"), lay_out(it.graph).boxes, strict=True):
        network.add_node(printable(box.name), **clean({"label": row.pop("concept"), **row, "x": box.x, "y": -box.y}))
    for record, edge in zip(map(clean, it.records), it.graph.edges, strict=True):
        quoted = printable("\n".join(one.statement.sentence for one in edge.evidence))
        network.add_edge(record.pop("cause"), record.pop("effect"), **record, evidence=quoted)
    nx.write_graphml(network, path, infer_numeric_types=True, named_key_ids=True)


def _dot(it: _Export, path: Path) -> None:
    def quoted(text: str) -> str:
        return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

    rows, numbers = fitted_rows(it.fit, it.region), {name: place for place, name in enumerate(it.graph.concepts)}
    lines = ["rankdir=LR", 'node [shape=box, style=rounded, fontname="Helvetica"]', 'edge [fontname="Helvetica"]']
    lines += [f"tooltip={quoted(' '.join(it.notes))}"] * bool(it.notes)
    lines += [f"label={quoted(caveat)}" for caveat in _caveat(it)]
    lines += [f"n{place} [label={quoted(name)}]" for name, place in numbers.items()]
    for edge in it.graph.edges:
        row = rows.get((edge.cause, edge.effect))
        drawn = stroke(edge, row)
        look = f'color="{drawn.colour}", penwidth={drawn.width}, style={"dashed" if drawn.dashed else "solid"}'
        label = f"{row['mean']:+.2f}" if row else drawn.sign
        lines.append(f'n{numbers[edge.cause]} -> n{numbers[edge.effect]} [label="{label}", {look}]')
    path.write_text("digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n", encoding="utf-8")


def _kumu(it: _Export, path: Path) -> None:
    """A blueprint. Kumu shows a description as Markdown, so its punctuation is escaped."""
    rows, connections = fitted_rows(it.fit, it.region), []
    for record, edge in zip(it.records, it.graph.edges, strict=True):
        said = [*_caveat(it), *(f"{one.statement.sentence} ({one.statement.document})" for one in edge.evidence)]
        description = "\n\n".join(re.sub(r"[<>&\\`*_\[\]{}#!|~]", lambda c: f"&#{ord(c[0])};", text) for text in said)
        ends = {"from": record.pop("cause"), "to": record.pop("effect"), "direction": "directed"}
        kind = {1: "+", -1: "-", 0: "?"}[stroke(edge, rows.get((edge.cause, edge.effect))).direction]
        connections.append({**ends, "type": kind, "description": description, **record})
    elements = it.concepts.rename(columns={"concept": "label"}).to_dict("records")
    text = json.dumps({"elements": elements, "connections": connections}, ensure_ascii=False, indent=1)
    path.write_text(text, encoding="utf-8")


def _picture(it: _Export) -> str:
    return graph_svg(it.graph, it.fit, it.region, key=True, caption=" ".join(_caveat(it)))


def _png(it: _Export, path: Path) -> None:
    import vl_convert

    layout = lay_out(it.graph)
    path.write_bytes(vl_convert.svg_to_png(_picture(it), scale=min(2, _MOST_PIXELS / max(layout.width, layout.height))))


def _workbook(it: _Export, path: Path) -> None:
    from whyfore.present.workbook import write_workbook

    own = {"Edges": it.edges, "Concepts": it.concepts, "Sentences": it.graph.evidence_table()}
    write_workbook({"Notes": pd.DataFrame({"note": it.notes}), **own, **it.tables}, path)


def _caveat(it: _Export) -> list[str]:
    return [] if it.fit is None or it.fit.converged else ["Quick fit." if it.fit.quick else "Not converged."]


_WRITERS: dict[str, Callable[[_Export, Path], object]] = {
    ".graphml": _graphml,
    ".dot": _dot,
    ".gv": _dot,
    ".json": _kumu,
    ".svg": lambda it, path: path.write_text(_picture(it), encoding="utf-8"),
    ".png": _png,
    ".xlsx": _workbook,
}
