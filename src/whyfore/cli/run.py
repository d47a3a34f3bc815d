"""`whyfore run`: the main job."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from textwrap import indent
from typing import Any

import pandas as pd

from whyfore.cli.options import ClusterOption, QuickFlag, SeedOption, StudyFolder
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.common import progress
from whyfore.study.cluster import cluster as connected
from whyfore.study.running import run_study

_MOST_ROWS = 40


def run(
    study: StudyFolder = Path(),
    /,
    *,
    quick: QuickFlag = False,
    seed: SeedOption = None,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read a study's reports and data, fit the model, and write its forecasts and briefing into out/."""
    with connected(cluster) as executor:
        result = run_study(study, seed, quick, executor)
    summary = result.summary
    if as_json:
        briefing = result.briefing and result.briefing.absolute()
        places = {"out": result.out.absolute(), "briefing": briefing, "files": result.files}
        show_json(places | {"unchanged": result.unchanged} | summary)
    else:
        _show_edges(pd.DataFrame(summary["edges"]))
        _show_outlook(pd.DataFrame(summary["outlook"]))
    tell(summary["notes"], summary["questions"])
    if result.unchanged:
        progress.note("Nothing has changed since the last run.")
    if not as_json:
        print(f"The briefing is {result.briefing}" if result.briefing else f"The results are in {result.out}")


def tell(notes: Iterable[str], questions: Iterable[Mapping[str, Any]] = ()) -> None:
    """Put notes, and questions with the lines that answer them, on standard error."""
    for note in notes:
        progress.note(f"Note: {note}")
    for question in questions:
        progress.note(f"Question: {question['text']} To say yes, put in whyfore.toml:")
        progress.note(indent(question["answer"], "    "))


def _show_edges(edges: pd.DataFrame) -> None:
    if edges.empty:
        return
    edges = edges.sort_values("mean", key=abs, ascending=False)
    table = edges[["cause", "effect"]].assign(
        strength=edges["mean"].round(2),
        **{"90% range": [f"{low:.2f} to {high:.2f}" for low, high in zip(edges.q05, edges.q95, strict=True)]},
        evidence=edges.standing + edges.words_only.map({True: ", words only", False: ""}),
    )
    _show_first(table, "What drives what, in standard deviations", "edges.csv")


def _show_outlook(outlook: pd.DataFrame) -> None:
    """A row for each series, with the baseline's band and each scenario's median."""
    if outlook.empty:
        return
    outlook = outlook.assign(series=outlook.indicator.fillna(outlook.concept + " (no indicator)"))
    specks = outlook[["q10", "q50"]].abs().lt(1e-9 * outlook.q90.abs(), axis="index")  # draws that sit on a bound of 0
    outlook[["q10", "q50"]] = outlook[["q10", "q50"]].mask(specks, 0.0)
    (_, baseline), *scenarios = outlook.groupby("scenario", sort=False)
    table = baseline[["region", "series", "q10", "q50", "q90"]].dropna(axis="columns", how="all")
    table = table.rename(columns={"q10": "low", "q50": "median", "q90": "high"})
    for name, rows in scenarios:
        table.insert(table.shape[1], name, rows.q50.to_numpy(), allow_duplicates=True)
    title = f"Forecast for {outlook.time.iloc[0]}, with its 80% band" + (
        " and each scenario's median" * bool(scenarios)
    )
    _show_first(table, title, "forecast.csv")


def _show_first(table: pd.DataFrame, title: str, file: str) -> None:
    print(f"{title}:")
    show(table.head(_MOST_ROWS))
    if len(table) > _MOST_ROWS:
        print(f"... and {len(table) - _MOST_ROWS:,} more rows in out/{file}.\n")
