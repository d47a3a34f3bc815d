"""The files that a run writes into out/. To add one, add its writer to `WRITERS`."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from whyfore.common.files import write_text
from whyfore.common.tables import write_csv
from whyfore.study.running import BRIEFING
from whyfore.study.settings import BASELINE
from whyfore.study.structure import Structure
from whyfore.study.study import Study

if TYPE_CHECKING:
    from whyfore.analysis import Backtest
    from whyfore.model.fitted import Fit
    from whyfore.model.forecast import Forecast


@dataclass(frozen=True, eq=False)
class Results:
    """What a run found. `forecasts` holds the baseline, then each scenario. `seed` is the one that it was given."""

    study: Study
    structure: Structure
    fit: Fit
    forecasts: Mapping[str, Forecast]
    seed: int | None
    targets: tuple[str, ...] = ()

    @classmethod
    def of(cls, study: Study, seed: int | None = None, quick: bool = False) -> Results:
        """Fit the study and forecast each of its scenarios."""
        structure, scenarios = study.structure(), [BASELINE, *study.settings.scenarios]
        for name in scenarios:
            study.levers(name)
        where = f"{study.files.settings}, [briefing]"
        targets = tuple(structure.name(name, where) for name in study.settings.briefing.targets)
        fit = study.fit(seed, quick)
        return cls(study, structure, fit, {name: study.forecast(name, fit=fit) for name in scenarios}, seed, targets)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every forecast's quantiles, by scenario."""
        return _by_scenario({name: forecast.table() for name, forecast in self.forecasts.items()})

    @cached_property
    def backtest(self) -> Backtest | None:
        """The track record, if there are data."""
        from whyfore.study.backtests import track_record

        return track_record(self.study, self.seed, self.fit.quick)

    @property
    def notes(self) -> list[str]:
        """What a reader of the results must know, each sentence once."""
        shared = dict.fromkeys([*self.structure.notes, *self.fit.notes, *self.forecasts[BASELINE].notes])
        own = (f"{name}: {note}" for name, one in self.forecasts.items() for note in one.notes if note not in shared)
        return [*shared, *own]

    @property
    def repeatable(self) -> bool:
        """Whether the same files would give the same results. A language model that failed may answer next time."""
        asked = self.study.settings.reader.language_model is not None
        return not (asked and any(reading.unread for reading in self.study.readings()))

    def summary(self) -> dict[str, Any]:
        """The plain values that `whyfore run` prints."""
        edges = fitted_edges(self.fit)[
            ["cause", "effect", "mean", "q05", "q95", "p_positive", "standing", "words_only"]
        ]
        return {
            "quick": bool(self.fit.quick),
            "converged": bool(self.fit.converged),
            "notes": self.notes,
            "questions": [{"text": one.text, "answer": one.answer} for one in self.structure.matches.questions],
            "edges": json.loads(edges.to_json(orient="records")),
            "outlook": json.loads(_outlook(self.table).to_json(orient="records", double_precision=15)),
        }


def write_results(results: Results, folder: Path) -> None:
    """Write every file that has something to say."""
    for name, write in WRITERS.items():
        write(results, folder / name)


def fitted_edges(fit: Fit) -> pd.DataFrame:
    """The fitted strength of each edge, beside the evidence for it."""
    evidence = fit.graph.table()[["cause", "effect", "standing", "sources", "sentences"]]
    return fit.edges().merge(evidence, on=["cause", "effect"], how="left")


def marked(table: pd.DataFrame, fit: Fit) -> pd.DataFrame:
    """A table of results, with a last column that says so if its fit is only approximate."""
    if fit.quick or not fit.converged:
        return table.assign(caveat="quick fit" if fit.quick else "not converged")
    return table


def _by_scenario(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["scenario", None]).reset_index("scenario") if tables else pd.DataFrame()


def _outlook(table: pd.DataFrame) -> pd.DataFrame:
    """Each indicator's median and 80% band at the end of the horizon."""
    last = table[table.time == table.time.iloc[-1]]
    return last[["scenario", "region", "concept", "indicator", "time", "q50", "q10", "q90"]].astype({"time": str})


def forecast_table(results: Results) -> pd.DataFrame:
    return marked(results.table, results.fit)


def differences_table(results: Results) -> pd.DataFrame | None:
    tables = {name: one.difference() for name, one in results.forecasts.items() if name != BASELINE}
    return marked(_by_scenario(tables), results.fit) if tables else None


def _regional_edges(results: Results) -> pd.DataFrame | None:
    fit = results.fit
    if len(fit.regions) < 2:
        return None
    table = pd.concat({region: fit.edges(region) for region in fit.regions}, names=["region", None])
    return marked(table.reset_index("region"), fit)


def _indicators(results: Results) -> pd.DataFrame:
    table, links = results.study.data().receipt.indicators, results.structure.indicators
    return table.assign(**{key: [links[name][key] for name in table.indicator] for key in ("concept", "direction")})


def _notes(results: Results, path: Path) -> None:
    questions = [f"{one.text} If so, add to whyfore.toml:\n{one.answer}" for one in results.structure.matches.questions]
    if paragraphs := [*results.notes, *questions]:
        write_text(path, "\n\n".join(paragraphs) + "\n")


def _briefing(results: Results, path: Path) -> None:
    from whyfore.study.briefing import briefing

    write_text(path, briefing(results))


def csv_writer(make: Callable[[Results], pd.DataFrame | None], always: bool = False) -> Callable[[Results, Path], None]:
    """A writer for the table that `make` gives. A table without rows gets a file only if `always`."""

    def write(results: Results, path: Path) -> None:
        if (table := make(results)) is not None and (always or len(table)):
            write_csv(table, path)

    return write


WRITERS: dict[str, Callable[[Results, Path], None]] = {
    "forecast.csv": csv_writer(forecast_table, always=True),
    "differences.csv": csv_writer(differences_table),
    "edges.csv": csv_writer(lambda results: marked(fitted_edges(results.fit), results.fit), always=True),
    "edges_by_region.csv": csv_writer(_regional_edges),
    "statements.csv": csv_writer(lambda it: it.structure.statements_table(it.study.statements()), always=True),
    "sources.csv": csv_writer(lambda results: pd.DataFrame(results.structure.sources)),
    "merged.csv": csv_writer(lambda results: results.structure.graph.merged_table()),
    "left_out.csv": csv_writer(lambda results: results.structure.graph.left_out_table()),
    "indicators.csv": csv_writer(_indicators),
    "backtest.csv": csv_writer(lambda results: results.backtest and results.backtest.scores),
    "notes.txt": _notes,
    BRIEFING: _briefing,
}
