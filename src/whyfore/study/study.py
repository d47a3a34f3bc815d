"""A study's stages: reports to statements, tables to series, both to a graph, and the graph to a fit."""

from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whyfore.common.errors import InputError, unknown_name
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators
from whyfore.model.scenarios import Lever
from whyfore.model.settings import validated
from whyfore.reading.statement import Reading, Statement
from whyfore.study import outfolder, structure
from whyfore.study.cache import Cache, Stage, digest, json_stage
from whyfore.study.layout import Layout, named_files
from whyfore.study.running import Run, run_study
from whyfore.study.settings import BASELINE, USUAL_HORIZONS, Settings
from whyfore.study.structure import Structure
from whyfore.study.tables import DATA, read_tables
from whyfore.study.tomlfile import heading, parse_settings, settings_text

if TYPE_CHECKING:
    from whyfore.model.fitted import Fit
    from whyfore.model.forecast import Forecast

Scenario = str | Mapping[str, Any] | None


def _load_fit(path: Path) -> Fit:
    from whyfore.model.fitted import Fit

    return Fit.load(path)


_READINGS: Stage[dict[str, Reading]] = json_stage(
    "readings",
    lambda readings: {key: reading.to_json() for key, reading in readings.items()},
    lambda saved: {key: Reading.from_json(reading) for key, reading in saved.items()},
)
_STRUCTURE: Stage[Structure] = json_stage("structure", Structure.to_json, Structure.from_json)
_FIT: Stage[Fit] = Stage("fit", lambda fit, path: fit.save(path), _load_fit)


class Study:
    """A folder of reports, data, edges.csv and whyfore.toml.

    Every method answers for the files as they are at that moment, and redoes only what their changes call for.
    Threads may share a study.
    """

    def __init__(self, folder: Path, executor: Executor | None = None) -> None:
        self.folder = folder
        self.executor = executor
        self.cache = Cache(self.files.out / outfolder.CACHE)
        self._parsed = "", Settings()

    @classmethod
    def open(cls, folder: Path | str, *, executor: Executor | None = None) -> Study:
        """Open a study and check its settings. Its jobs run on `executor`, or else on this machine's cores."""
        study = cls(Path(folder).expanduser().absolute(), executor)
        _ = study.settings
        return study

    @property
    def files(self) -> Layout:
        """Where the study's parts are."""
        return Layout.of(self.folder)

    @property
    def settings(self) -> Settings:
        """What whyfore.toml says."""
        path = self.files.settings
        text, parsed = settings_text(path), self._parsed
        if text != parsed[0]:
            self._parsed = parsed = text, parse_settings(text, path)
        return parsed[1]

    @property
    def title(self) -> str:
        """The title in whyfore.toml, or else the folder's name."""
        return self.settings.title or self.folder.resolve().name

    def readings(self) -> list[Reading]:
        """What each file in reports/ gave. Only the files that are new or changed are read."""
        folder, reader = self.files.reports, self.settings.reader
        paths = {digest([name, path]): path for name, path in named_files(folder).items()}
        known = self.cache.stored(_READINGS, reader) or {}
        if new := {key: path for key, path in paths.items() if key not in known}:
            from whyfore.reading import read_documents

            known = known | dict(
                zip(new, read_documents(new.values(), reader, self.executor, root=folder), strict=True)
            )
            unchanged = [digest([name, path]) for name, path in named_files(folder).items()]
            # A language model that failed on a file may answer next time.
            failed = {key for key, reading in known.items() if reading.unread and reader.language_model}
            kept = {key: known[key] for key in unchanged if key in known and key not in failed}
            self.cache.store(_READINGS, reader, kept)
        return [known[key] for key in paths]

    def statements(self) -> list[Statement]:
        """Every statement in the reports, whether the graph uses it or not."""
        return [statement for reading in self.readings() for statement in reading.statements]

    def data(self) -> Indicators:
        """The series in data/, which may be none."""
        if not self.settings.files and not named_files(self.files.data):
            return Indicators.from_series([])
        return self.cache.result(DATA, self._data_inputs, lambda: read_tables(self.files, self.settings.files))

    def structure(self) -> Structure:
        """The graph, with the indicators of each concept and the account of how both were chosen."""
        unread = [reading.unread for reading in self.readings()] if self.settings.reader.language_model else None

        def inputs() -> object:
            settings = self.settings
            given = settings.model_dump(
                include={"concepts", "indicators", "graph", "reader", "sources"}, exclude_unset=True
            )
            reports = named_files(self.files.reports), unread
            named = [self.folder / name for name in settings.named_files()]
            return [reports, self.files.edges, named, given, self._data_inputs()]

        def build() -> Structure:
            data = self.data()
            about = dict.fromkeys(data.names, "") | {
                name: f"{one.description} {one.unit}".strip() for name, one in data.about.items() if name in data.names
            }
            return structure.build(self.files, self.settings, self.readings(), about)

        return self.cache.result(_STRUCTURE, inputs, build)

    def graph(self) -> Graph:
        """The graph that is fitted."""
        return self.structure().graph

    def fit(self, seed: int | None = None, quick: bool = False) -> Fit:
        """The fitted model. `seed` takes the place of the one in whyfore.toml."""

        def compute() -> Fit:
            from whyfore.model.fitting import fit

            data = self.data()
            return fit(
                self.graph(), data if data.keys else None, **self.fit_options(seed, quick), executor=self.executor
            )

        return self.cache.result(_FIT, lambda: self.fit_inputs(seed, quick), compute)

    def stored_fit(self, seed: int | None = None, quick: bool = False) -> Fit | None:
        """The fit, if it is ready without fitting."""
        return self.fit_stored_under(self.fit_inputs(seed, quick))

    def fit_stored_under(self, inputs: object) -> Fit | None:
        """The stored fit for `fit_inputs` as they once were."""
        return self.cache.stored(_FIT, inputs)

    def store_fit_under(self, inputs: object, fit: Fit) -> None:
        """Keep a fit that was made elsewhere, so that a run need not make it again."""
        self.cache.store(_FIT, inputs, fit)

    def fit_options(self, seed: int | None = None, quick: bool = False) -> dict[str, Any]:
        """The keyword arguments of `whyfore.fit` that the study's settings give."""
        settings = self.settings
        return {
            "indicators": self.structure().indicators,
            "step": settings.step,
            "seed": settings.seed if seed is None else seed,
            "quick": quick,
            "dynamics": settings.dynamics,
            "adjectives": self._file(settings.adjectives),
        }

    def fit_inputs(self, seed: int | None = None, quick: bool = False) -> object:
        """All that a fit depends on, for the cache key of any stage that fits."""
        return [self.structure().key, self._data_inputs(), self.fit_options(seed, quick)]

    def horizon(self, fit: Fit) -> int:
        """How many of the fit's steps to forecast."""
        return self.settings.horizon or USUAL_HORIZONS[fit.step]

    def levers(self, scenario: Scenario) -> dict[str, Lever]:
        """A scenario as `Fit.forecast` takes it, checked, so that a slip need not wait for a fit."""
        if scenario is None or scenario == BASELINE:
            return {}
        scenarios, where = self.settings.scenarios, self._place_of(scenario)
        if isinstance(scenario, str) and scenario not in scenarios:
            raise unknown_name("scenario", scenario, [BASELINE, *scenarios], str(self.files.settings))
        known, levers = self.structure(), {}
        for given, lever in (scenarios[scenario] if isinstance(scenario, str) else scenario).items():
            if (name := known.name(given, where)) in levers:
                raise InputError(f"{where}: {given!r} means {name!r}, which it already changes. Keep one.")
            levers[name] = validated(Lever, lever, f"{where}, for {given!r}")
        return levers

    def forecast(
        self,
        scenario: Scenario = None,
        horizon: int | None = None,
        *,
        seed: int | None = None,
        quick: bool = False,
        fit: Fit | None = None,
    ) -> Forecast:
        """The baseline, a scenario of whyfore.toml by its name, or one given as {"rain": {"change": "-40%"}}.

        With `fit`, it comes from that fit and not from the study's current one.
        """
        levers = self.levers(scenario)
        fit = fit or self.fit(seed, quick)
        try:
            return fit.forecast(self.horizon(fit) if horizon is None else horizon, scenario=levers or None)
        except InputError as error:
            if not levers or not isinstance(scenario, str):
                raise
            raise type(error)(f"{self._place_of(scenario)}: {error}") from error

    def run(self, seed: int | None = None, quick: bool = False) -> Run:
        """Bring out/ up to date."""
        return run_study(self.folder, seed, quick, self.executor)

    def __repr__(self) -> str:
        return f"<Study in {self.folder}>"

    def _data_inputs(self) -> object:
        return [named_files(self.files.data), self.settings.files]

    def _file(self, name: str | None) -> Path | None:
        return self.folder / name if name else None

    def _place_of(self, scenario: Scenario) -> str:
        return (
            f"{self.files.settings}, {heading('scenarios', scenario)}" if isinstance(scenario, str) else "The scenario"
        )
