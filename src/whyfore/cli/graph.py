"""`whyfore graph`: what a study will fit, what was merged and what was left out."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import pandas as pd
from cyclopts import Parameter

from whyfore.cli.options import ClusterOption, StudyFolder, opened
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.cli.run import tell
from whyfore.common import progress
from whyfore.graph.graph import Graph

_Flag = Annotated[bool, Parameter(negative="")]


def graph(
    study: StudyFolder = Path(),
    /,
    *,
    upstream: str | None = None,
    downstream: str | None = None,
    between: Annotated[tuple[str, str] | None, Parameter(negative="")] = None,
    depth: int | None = None,
    sentences: _Flag = False,
    merged: _Flag = False,
    left_out: _Flag = False,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a study's graph without fitting it. An edge table may stand in for the study.

    Parameters
    ----------
    upstream
        Only this concept and what drives it.
    downstream
        Only this concept and what it drives.
    between
        Only the paths from one concept to another.
    depth
        The most edges to follow upstream or downstream.
    sentences
        List the sentences behind each edge.
    merged
        List the phrases that were read as a concept of another name.
    left_out
        List the edges that are not fitted.
    """
    if study.is_file():
        whole, about = Graph.from_edges(study), {}
    else:
        with opened(study, cluster) as found:
            structure = found.structure()
        whole = structure.graph
        about = {"indicators": structure.indicators, "notes": structure.notes, **asdict(structure.matches)}
    part = part_of(whole, upstream, downstream, between, depth)
    tables = {
        "edges": part.table(),
        "sentences": part.evidence_table(),
        "merged": part.merged_table(),
        "left_out": whole.left_out_table(),
    }
    if as_json:
        show_json({"concepts": part.concepts, **tables, **about})
        return
    asked = [name for name, wanted in (("sentences", sentences), ("merged", merged), ("left_out", left_out)) if wanted]
    for name in asked:
        title, advice = _VIEWS[name]
        show(tables[name], title=title)
        progress.note(advice)
    if not asked:
        _show_graph(part, about.get("indicators", {}))
        tell(about.get("notes", ()), about.get("questions", ()))


def part_of(
    whole: Graph, upstream: str | None, downstream: str | None, between: tuple[str, str] | None, depth: int | None
) -> Graph:
    """The sub-graph that these options choose."""
    part = whole.upstream(upstream, depth) if upstream else whole
    part = part.downstream(downstream, depth) if downstream else part
    return part.between(*between) if between else part


_VIEWS = {
    "sentences": (
        "Sentences",
        'To reject a sentence, add it (or 20 characters of it) to whyfore.toml:\n    [graph]\n    reject = ["..."]',
    ),
    "merged": (
        "Merged phrases (sign -1: the opposite)",
        'To keep a phrase apart, add it to whyfore.toml:\n    [graph]\n    apart = ["..."]',
    ),
    "left_out": (
        "Left out",
        'To bring a concept in, add a line [concepts."..."] to whyfore.toml, or set extra_concepts under [graph].',
    ),
}


def _show_graph(graph: Graph, indicators: dict[str, dict[str, object]]) -> None:
    edges = graph.table().drop(columns=["up", "down", "none"])
    edges["polarity"] = edges.polarity.map({1: "+", -1: "-", 0: "?"})
    stated = edges.loc[:, "adjective":]
    unused = [name for name, cells in stated.items() if cells.isna().all() or (cells.dtype == bool and not cells.any())]
    show(edges.drop(columns=unused), title="Edges")
    measures = {
        concept: [name for name, link in indicators.items() if link["concept"] == concept] for concept in graph.concepts
    }
    phrases = graph.merged_table().concept.value_counts()
    concepts = pd.DataFrame(
        [(concept, ", ".join(names), phrases.get(concept, 0)) for concept, names in measures.items()],
        columns=["concept", "indicators", "merged phrases"],
    )
    show(concepts, title="Concepts")
