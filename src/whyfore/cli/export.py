"""`whyfore export`: a study's graph, or part of it, for other tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import pandas as pd
from cyclopts import Parameter

from whyfore.cli.graph import part_of
from whyfore.cli.options import ClusterOption, QuickFlag, SeedOption, StudyFolder, opened
from whyfore.cli.run import tell
from whyfore.common.errors import InputError
from whyfore.graph.graph import Graph
from whyfore.present import exports

if TYPE_CHECKING:
    from whyfore.study.publish import Results


def export(
    study: StudyFolder,
    /,
    *files: Annotated[Path, Parameter(name="FILE", required=True)],
    upstream: str | None = None,
    downstream: str | None = None,
    between: Annotated[tuple[str, str] | None, Parameter(negative="")] = None,
    depth: int | None = None,
    region: str | None = None,
    unfitted: Annotated[bool, Parameter(negative="")] = False,
    quick: QuickFlag = False,
    seed: SeedOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Write a study's graph with its fitted strengths. An edge table may stand in for the study, and is not fitted.

    Parameters
    ----------
    files
        Each ending names a format: .graphml, .dot, .json (Kumu), .svg, .png, or .xlsx (with the forecasts too).
    upstream
        Only this concept and what drives it.
    downstream
        Only this concept and what it drives.
    between
        Only the paths from one concept to another.
    depth
        The most edges to follow upstream or downstream.
    region
        This region's strengths and forecasts, and not those of all together.
    unfitted
        Only what the words say, which needs no fit.
    """
    if not files:
        raise InputError("Name a file to write, as in: whyfore export STUDY graph.png")
    endings = [exports.check_format(file) for file in files]
    if region and (unfitted or study.is_file()):
        raise InputError("--region chooses among fitted strengths, and this export has no fit. Leave it out.")
    fit, tables = None, {}
    if study.is_file():
        _check_places(files, [study])
        graph = part_of(Graph.from_edges(study), upstream, downstream, between, depth)
    else:
        with opened(study, cluster) as found:
            _check_places(files, [found.files.data, found.files.reports])
            graph = part_of(found.graph(), upstream, downstream, between, depth)
            fit = None if unfitted else found.fit(seed, quick)
            if fit and ".xlsx" in endings:
                from whyfore.study.publish import Results

                tables = _sheets(Results.of(found, seed, quick), graph, region)
    for file in files:
        exports.export(graph, file, fit, region, tables)
        print(f"Wrote {file}")
    tell(fit.notes if fit else ())


def _check_places(files: tuple[Path, ...], inputs: list[Path]) -> None:
    for file in files:
        if any(file.resolve().is_relative_to(place.resolve()) for place in inputs):
            raise InputError(f"{file}: the study reads its own input from there. Choose another place.")


def _sheets(results: Results, graph: Graph, region: str | None) -> dict[str, pd.DataFrame]:
    from whyfore.model.levers import find_region
    from whyfore.study.publish import differences_table, forecast_table

    regions = results.fit.regions
    wanted = regions if region is None else [regions[find_region(region, regions, "--region")]]
    sheets = {"Notes": pd.DataFrame({"note": [*results.notes, *([f"All is for {wanted[0]}."] if region else [])]})}
    for name, table in {"Forecast": forecast_table(results), "Differences": differences_table(results)}.items():
        if table is not None:
            sheets[name] = table[table.concept.isin(graph.concepts) & (table.region.isin(wanted) | table.region.isna())]
    return sheets
