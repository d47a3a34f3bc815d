"""What one request sees: a snapshot of the study, and the latest fit, which may be from before the last edit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from whyfore.common.errors import InputError, WhyforeError, unknown_name
from whyfore.graph.edge import Edge
from whyfore.model.fitted import Fit
from whyfore.model.forecast import Forecast
from whyfore.model.levers import find_region
from whyfore.model.scenarios import Lever
from whyfore.model.settings import validated
from whyfore.study.settings import BASELINE, USUAL_HORIZONS
from whyfore.web.fitter import Fitted
from whyfore.web.snapshot import Snapshot

Scenario = str | dict[str, dict[str, Any]] | None


class NotReadyError(WhyforeError):
    """The request needs a fit that is not there yet."""


@dataclass(frozen=True)
class Moment:
    snapshot: Snapshot
    fitted: Fitted | None

    @property
    def ready(self) -> Fitted:
        if self.fitted is None:
            raise NotReadyError("There is no fit yet. /api/status says when there is.")
        return self.fitted

    @property
    def fit(self) -> Fit:
        return self.ready.fit

    @property
    def current(self) -> bool:
        """Whether the fit is of the files as they are."""
        job = self.snapshot.job
        return bool(self.fitted and job and self.fitted.key == job.key and not self.snapshot.problem)

    @property
    def horizon(self) -> int:
        return self.snapshot.settings.horizon or USUAL_HORIZONS[self.fit.step]

    def about_fit(self) -> dict[str, Any] | None:
        """Which fit an answer comes from."""
        if self.fitted is None:
            return None
        return {
            "number": self.fitted.number,
            "key": self.fitted.key,
            "kind": "quick" if self.fit.quick else "full",
            "converged": self.fit.converged,
            "current": self.current,
        }

    def region(self, given: str | None) -> str | None:
        """The fit's spelling of a region; by default its first."""
        return self.fit.regions[find_region(given, self.fit.regions) if given else 0]

    def target(self, given: str | None = None) -> str:
        """The series that a question is about; by default the briefing's."""
        if given:
            return self._series(self.snapshot.structure.name(given))
        try:
            return self.target(self.snapshot.settings.briefing.targets[0])
        except IndexError, InputError:
            return self.ready.names[0]

    def row(self, edge: Edge, region: str | None) -> dict[str, Any] | None:
        """An edge's row of `fit.edges(region)`, unless the edge has been edited since."""
        row = self.fitted and self.fitted.rows(region).get((edge.cause, edge.effect))
        return row if row and (self.current or self.fit.graph.edge(edge.cause, edge.effect) == edge) else None

    def levers(self, scenario: Scenario) -> dict[str, Lever]:
        """A saved scenario by its name, or one in the form of whyfore.toml."""
        saved = self.snapshot.settings.scenarios
        if scenario is None or scenario == BASELINE:
            return {}
        if isinstance(scenario, str) and scenario not in saved:
            raise unknown_name("scenario", scenario, [BASELINE, *saved])
        given: Mapping[str, Any] = saved[scenario] if isinstance(scenario, str) else scenario
        levers = {
            self.snapshot.structure.name(name): validated(Lever, lever, f"Scenario for {name!r}")
            for name, lever in given.items()
        }
        if len(levers) < len(given):
            raise InputError("The scenario names one concept twice. Keep one.")
        return levers

    def forecast(self, scenario: Scenario = None, only: str | None = None) -> Forecast:
        """With `only`, the scenario is run in that region alone, and the others are left at their baseline."""
        levers, regions = self.levers(scenario), self.fit.regions
        for name, lever in levers.items() if only else ():
            where = regions if lever.regions is None else [regions[find_region(one, regions)] for one in lever.regions]
            levers[name] = lever.model_copy(update={"regions": [only] * (only in where)})
        return self.fit.forecast(self.horizon, scenario=levers or None)

    def _series(self, name: str) -> str:
        reading = self.fit.models[0].find(name)[1]
        return reading.name if reading else name
