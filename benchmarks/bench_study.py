"""Studies: the graph, the import, a first run, and the reruns that an analyst waits for."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA, Row, measure, measure_command, report
from whyfore import Graph, Statement, Study
from whyfore.study import import_model, new_study
from whyfore.study.edits import Editor

SYLLABLES = ["ba", "ke", "lo", "mu", "ni", "po", "ru", "ta", "vi", "zo", "du", "fa", "go", "hi"]


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield Row("Help", "command", "", measure_command("--help"))
        yield from _graphs(folder)
        yield from _imports(folder)
        yield from _runs(new_study(folder / "example", "food-security"), "6 concepts, 3 regions")
        if SHARED_DATA.is_dir():
            yield from _runs(_somalia(folder / "somalia"), "Somalia: 6 reports, 6 regions")


def _pairs(concepts: int, count: int) -> list[tuple[str, str]]:
    rng = np.random.default_rng(1)
    names = [a + b + c + "x" for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES][:concepts]
    return [(names[a], names[b]) for a, b in rng.integers(concepts, size=(count, 2)) if a != b]


def _graphs(folder: Path) -> Iterator[Row]:
    path = folder / "edges.csv"
    for concepts in (5, 2_000):
        table = pd.DataFrame(_pairs(concepts, 2 * concepts), columns=["cause", "effect"]).drop_duplicates()
        table.assign(polarity=1, adjective="small").to_csv(path, index=False)
        Graph.from_edges(path)
        ours = measure(lambda: Graph.from_edges(path))
        peer = measure(lambda: nx.from_pandas_edgelist(pd.read_csv(path), "cause", "effect", True, nx.DiGraph))
        ratio, note = peer.seconds / ours.seconds, "the peer checks nothing"
        yield Row("Graph from edges", "Python", f"{len(table):,} edges", ours, "pandas, networkx", ratio, note)
    Graph.from_statements([Statement("rain", "crops", 1)])
    for count in (1_000, 10_000):
        statements = [
            Statement(cause, effect, 1, sentence=f"{cause} raises {effect}.", document=f"report {number // 50}")
            for number, (cause, effect) in enumerate(_pairs(count // 5, count))
        ]
        cost = measure(lambda statements=statements: Graph.from_statements(statements))
        yield Row("Graph from statements", "Python", f"{count:,} statements", cost)


def _imports(folder: Path) -> Iterator[Row]:
    values = [
        {"timestamp": int(month.timestamp() * 1000), "value": 1.5}
        for month in pd.date_range("1980", periods=480, freq="MS")
    ]
    for concepts in (20, 200):
        pairs, path = _pairs(concepts, 2 * concepts), folder / "model.json"
        statements = [{"subj": {"concept": cause}, "obj": {"concept": effect}} for cause, effect in pairs]
        indicators = {name: {"name": f"{name} index", "values": values} for pair in pairs for name in pair}
        path.write_text(json.dumps({"statements": statements, "conceptIndicators": indicators}))
        size, study = f"{concepts} concepts, 480 months", folder / f"imported {concepts}"
        yield Row("Import", "Python", size, measure(lambda path=path, study=study: import_model(path, study)))
    yield Row("Import", "command", size, measure_command("import", path, folder / "imported"))


def _somalia(folder: Path) -> Path:
    new_study(folder)
    for path in (SHARED_DATA / "reports").glob("[fu]*.txt"):
        shutil.copyfile(path, folder / "reports" / path.name)
    shutil.copyfile(SHARED_DATA / "cases" / "somalia_food" / "data.csv", folder / "data" / "data.csv")
    shutil.copyfile(Path(__file__).parents[1] / "tests" / "study" / "somalia.toml", folder / "whyfore.toml")
    return folder


def _runs(folder: Path, size: str) -> Iterator[Row]:
    Study.open(folder).forecast(quick=True)  # compiles, if need be
    shutil.rmtree(folder / "out")
    yield Row("First run", "command", size, measure_command("run", folder), note="to the briefing")
    yield Row("Unchanged run", "command", size, measure_command("run", folder))
    study = Study.open(folder)
    yield Row("Unchanged run", "Python", size, measure(study.run))
    editor = Editor(study)
    yield Row(
        "Save a scenario", "Python", size, measure(lambda: editor.save_scenario("wet", {"rainfall": {"change": "20%"}}))
    )
    yield Row("Run with a changed scenario", "command", size, measure_command("run", folder))
    yield Row("What-if", "command", size, measure_command("forecast", folder, "--change", "rainfall=-10%"))


if __name__ == "__main__":
    report(run())
