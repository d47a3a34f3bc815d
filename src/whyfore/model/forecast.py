"""A forecast, with or without a scenario: draws in real units, and tables of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError
from whyfore.model.dynamics import Reading
from whyfore.model.gauges import listed
from whyfore.model.levers import Pull, find_region
from whyfore.model.news import conditioned
from whyfore.model.simulation import Simulation

LEVELS = {"q05": 0.05, "q10": 0.1, "q25": 0.25, "q50": 0.5, "q75": 0.75, "q90": 0.9, "q95": 0.95}


@dataclass(frozen=True)
class Outcome:
    """One region's `paths` in scores, for each node, under these pulls."""

    simulation: Simulation
    pulls: Sequence[Pull]
    _pulled: Sequence[FloatArray] | None = None

    @classmethod
    def of(cls, simulation: Simulation, pulls: Sequence[Pull] = ()) -> Outcome:
        holds: dict[int, FloatArray] = {}
        news: dict[int, FloatArray] = {}
        owners: dict[int, str] = {}
        for one in pulls:
            for node, path in one.scores.items():
                if owners.setdefault(node, one.name) != one.name or node in holds or node in news:
                    raise InputError(f"Scenario: {owners[node]!r} and {one.name!r} move the same concept. Keep one.")
                (news if one.news else holds)[node] = path
        return cls(simulation, pulls, conditioned(simulation, holds, news) if pulls else None)

    @property
    def paths(self) -> Sequence[FloatArray]:
        """A baseline is simulated on first use, since a question about one region needs no other's."""
        return self._pulled or self.simulation.baseline

    def values(self, node: int, reading: Reading | None) -> FloatArray:
        """Shaped (steps, draws), in the reading's units or else in standard deviations."""
        if reading is None:
            return self.paths[node]
        values = reading.scale.values(self.paths[node])
        for one in self.pulls:
            if one.node == node and one.values is not None:
                values = np.where(np.isnan(one.values), values, one.values)
        return values


@dataclass(frozen=True, repr=False)
class Forecast:
    """`times` are its periods, and `notes` what a reader must be told. A name is an indicator's or a concept's."""

    times: pd.PeriodIndex
    regions: tuple[str | None, ...]
    outcomes: Sequence[Outcome]
    notes: tuple[str, ...]
    shared: frozenset[str] = frozenset()  # indicators that have no region

    def draws(self, name: str, region: str | None = None) -> FloatArray:
        """Shaped (draws, horizon). A concept is in its first indicator's units, or else in standard deviations."""
        outcome = self.outcome(region, name)
        return outcome.values(*outcome.simulation.dynamics.find(name)).T.copy()

    def baseline(self) -> Forecast:
        """The same draws without the scenario."""
        outcomes = [Outcome.of(outcome.simulation) for outcome in self.outcomes]
        return Forecast(self.times, self.regions, outcomes, (), self.shared)

    def chance(
        self, name: str, at_least: float | None = None, at_most: float | None = None, region: str | None = None
    ) -> pd.Series:
        """For each period, the chance of a value within these limits: `chance("ipc", at_least=3)`."""
        if at_least is None and at_most is None:
            raise InputError("A chance needs a threshold: give at_least, at_most or both.")
        draws = self.draws(name, region)
        inside = (draws >= (-np.inf if at_least is None else at_least)) & (
            draws <= (np.inf if at_most is None else at_most)
        )
        return pd.Series(inside.mean(axis=0), self.times, name=name)

    def table(self) -> pd.DataFrame:
        """The mean and quantiles of every indicator, and of every concept that has none, by region and time."""
        return self._table(lambda outcome, node, reading: summary(outcome.values(node, reading)))

    def difference(self) -> pd.DataFrame:
        """The same for the scenario minus the baseline, draw by draw on the same shocks, with `p_increase`."""

        def change(outcome: Outcome, node: int, reading: Reading | None) -> Mapping[str, FloatArray]:
            moved = outcome.values(node, reading) - Outcome.of(outcome.simulation).values(node, reading)
            return {**summary(moved), "p_increase": (moved > 0).mean(axis=1)}

        return self._table(change)

    def outcome(self, region: str | None = None, name: str | None = None) -> Outcome:
        """One region's paths in scores."""
        if region is None and (len(self.regions) == 1 or name in self.shared):
            return self.outcomes[0]
        if region is None:
            raise InputError(f"This forecast has several regions. Name one: {listed([str(r) for r in self.regions])}.")
        return self.outcomes[find_region(region, self.regions)]

    def __repr__(self) -> str:
        return "\n".join([f"<Forecast from {self.times[0]} to {self.times[-1]}>", *self.notes])

    def _series(self) -> Iterator[tuple[str | None, Outcome, int, Reading | None]]:
        for region, outcome in zip(self.regions, self.outcomes, strict=True):
            dynamics = outcome.simulation.dynamics
            for index, node in sorted(enumerate(dynamics.nodes), key=lambda item: item[1].concept):
                if node.reading or dynamics.anchors[index] is None:
                    yield region, outcome, index, node.reading

    def _table(self, describe: Callable[[Outcome, int, Reading | None], Mapping[str, FloatArray]]) -> pd.DataFrame:
        labels, parts = [], []
        for region, outcome, node, reading in self._series():
            dynamics = outcome.simulation.dynamics
            labels.append((region, dynamics.concepts[dynamics.nodes[node].concept], reading and reading.name))
            parts.append(describe(outcome, node, reading))
        table = pd.DataFrame(labels, columns=["region", "concept", "indicator"], dtype="str")
        table = table.loc[table.index.repeat(len(self.times))].reset_index(drop=True)
        table["time"] = self.times[np.tile(np.arange(len(self.times)), len(labels))]
        return table.assign(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def summary(values: FloatArray) -> dict[str, FloatArray]:
    """Quantiles are draws themselves, so that those of a count or an ordered scale are possible values."""
    ordered = np.sort(values, axis=1)
    quantiles = {name: ordered[:, round(level * (values.shape[1] - 1))] for name, level in LEVELS.items()}
    return {"mean": values.mean(axis=1).clip(ordered[:, 0], ordered[:, -1]), **quantiles}
