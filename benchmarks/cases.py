"""The inputs that the model's benchmarks share: real cases, Delphi's models, and generated systems."""

import importlib.util
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

import whyfore
from benchmarks.harness import SHARED_DATA
from whyfore.study.delphi import import_model

CASES = SHARED_DATA / "cases"


def scoring_tool() -> ModuleType:
    """The outside script that scores forecasts beside the peers' stored scores."""
    spec = importlib.util.spec_from_file_location(
        "score_forecasts", SHARED_DATA.parent / "tools" / "score_forecasts.py"
    )
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def case(name: str) -> tuple[whyfore.Graph, pd.DataFrame, dict[str, Any]]:
    folder = CASES / name
    table = pd.read_csv(folder / "data.csv", dtype={"time": str})
    return whyfore.Graph.from_edges(folder / "edges.csv"), table, json.loads((folder / "case.json").read_text())


def delphi_models() -> Iterator[tuple[str, whyfore.Graph, whyfore.Indicators, dict[str, Any]]]:
    """Each model file as `whyfore import` reads it: its name, graph, data and options of `fit`."""
    for path in sorted((SHARED_DATA / "delphi").glob("*.json")):
        if not path.name.startswith("indra"):
            with tempfile.TemporaryDirectory() as folder:
                study = whyfore.Study.open(import_model(path, Path(folder) / "study"))
                yield path.stem, study.graph(), study.data(), study.fit_options()


def generated(
    concepts: int, months: int = 240, regions: int = 1, gaps: float = 0.0, seed: int = 0
) -> tuple[whyfore.Graph, whyfore.Indicators]:
    """Twice as many edges as concepts, drawn at random so that there are loops, and seasonal series that obey them."""
    rng = np.random.default_rng(seed)
    pairs = rng.choice(concepts * (concepts - 1), 2 * concepts, replace=False)
    causes, effects = np.divmod(pairs, concepts - 1)
    effects += effects >= causes
    strengths = np.zeros((concepts, concepts))
    strengths[effects, causes] = rng.choice([-1, 1], len(pairs)) * rng.uniform(0.1, 0.4, len(pairs))
    names = np.array([f"concept {number}" for number in range(concepts)])
    edges = {
        "cause": names[causes],
        "effect": names[effects],
        "polarity": np.sign(strengths[effects, causes]).astype(int),
    }
    own, level, rows = np.zeros((regions, concepts)), np.zeros((regions, concepts)), []
    phases = rng.uniform(0, 2 * np.pi, concepts)
    for month in range(months):
        own = 0.6 * own + rng.normal(size=own.shape)
        level = level @ strengths.T + own + np.sin(2 * np.pi * month / 12 + phases)
        rows.append(50 + level)
    times = pd.period_range(end="2020-12", periods=months, freq="M").astype(str)
    index = pd.MultiIndex.from_product([times, [f"region {number}" for number in range(regions)], names])
    table = pd.Series(np.ravel(rows), index.set_names(["time", "region", "indicator"]), name="value").reset_index()
    table = table[rng.random(len(table)) >= gaps]
    data = whyfore.read_indicators(table if regions > 1 else table.drop(columns="region"))
    return whyfore.Graph.from_edges(pd.DataFrame(edges)), data
