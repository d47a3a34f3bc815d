"""A fitted model, and the questions that it answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.errors import InputError, LimitError
from whyfore.graph.adjectives import Adjectives
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators
from whyfore.model import views
from whyfore.model.convergence import converged
from whyfore.model.dynamics import Dynamics
from whyfore.model.forecast import Forecast, Outcome
from whyfore.model.gauges import listed
from whyfore.model.levers import find_region, pull
from whyfore.model.scenarios import Lever
from whyfore.model.settings import IndicatorSettings, validated
from whyfore.model.simulation import Simulation
from whyfore.model.summary import EdgeFacts, edge_table
from whyfore.model.timeline import Timeline

MOST_HORIZON = 2_000


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Draws from the posterior. `indicators` holds each one's settings as they were resolved.

    `regions` is (None,) for data without regions. `notes` are the sentences to show wherever the result is shown.
    """

    graph: Graph
    data: Indicators | None
    indicators: Mapping[str, IndicatorSettings]
    adjectives: Adjectives
    timeline: Timeline
    regions: tuple[str | None, ...]
    models: tuple[Dynamics, ...]
    facts: tuple[EdgeFacts, ...]
    seed: int
    quick: bool
    dynamics: str
    notes: tuple[str, ...]
    _simulations: dict[int, list[Simulation]] = field(default_factory=dict, init=False)

    @property
    def step(self) -> str:
        return self.timeline.step

    @property
    def concepts(self) -> tuple[str, ...]:
        return self.models[0].concepts

    @property
    def converged(self) -> bool:
        """Whether every edge reached 400 effective draws and an R-hat of 1.02 or less. A quick fit never has."""
        return not self.quick and all(converged(facts.ess, facts.rhat) for facts in self.facts)

    def model(self, region: str | None = None) -> Dynamics:
        """One region's draws."""
        if region is None and len(self.regions) > 1:
            raise InputError(f"This fit has several regions. Name one: {listed([str(r) for r in self.regions])}.")
        return self.models[0 if region is None else find_region(region, self.regions)]

    def edges(self, region: str | None = None) -> pd.DataFrame:
        """Each edge's lasting effect in standard deviations, in one region or over them all.

        `words_*` is its prior and `data_*` what the data alone say. `delay` is its mean lag in steps.
        """
        if region is None:
            return edge_table(self.graph.edges, self.facts, self.models, -1)
        return edge_table(self.graph.edges, self.facts, [self.model(region)], find_region(region, self.regions))

    def forecast(
        self,
        horizon: int,
        set: Mapping[str, Any] | None = None,
        observe: Mapping[str, Any] | None = None,
        scenario: Mapping[str, Lever | Mapping[str, Any]] | None = None,
    ) -> Forecast:
        """The `horizon` steps after the last observation.

        `set` holds a concept or indicator at a number, a path or {region: path}, and cuts it from its causes. `observe`
        takes such values as news, so that its causes move too. `scenario` is a [scenarios.NAME] table of whyfore.toml.
        """
        given = [
            *((name, {"set": value}) for name, value in (set or {}).items()),
            *((name, {"observe": value}) for name, value in (observe or {}).items()),
            *(scenario or {}).items(),
        ]
        levers = [(name, validated(Lever, lever, f"Scenario for {name!r}")) for name, lever in given]
        outcomes = []
        for region, simulation in enumerate(self._simulated(horizon)):
            pulls = [pull(*lever, region, self.regions, simulation, self.timeline, self.adjectives) for lever in levers]
            outcomes.append(Outcome.of(simulation, [one for one in pulls if one]))
        times = self.timeline.periods(self.timeline.length + np.arange(horizon))
        shared = frozenset(self.indicators) - {
            key.indicator for key in (self.data.keys if self.data else ()) if key.region
        }
        return Forecast(times, self.regions, outcomes, (*self.notes, *self._scenario_notes(outcomes)), shared)

    def states(self, region: str | None = None) -> pd.DataFrame:
        """Each concept's level through the record, its deviation, and its rate of change, in standard deviations."""
        return views.states(self.model(region), self.timeline)

    def transition(self, draw: int = 0, region: str | None = None) -> pd.DataFrame:
        """One draw of the matrix that takes the levels and rates at one step to those at the next."""
        return views.transition(self.model(region), draw, self.dynamics == "straight")

    def curve(self, cause: str, effect: str, region: str | None = None) -> pd.DataFrame:
        """An edge's lasting response across its cause's range, in real units where the two have them."""
        edge = self.graph.edge(cause, effect)
        return views.curve(self.model(region), edge.cause, edge.effect)

    def to_arviz(self) -> Any:
        """The draws of every edge's strength and delay and every concept's noise, for ArviZ."""
        return views.to_arviz(self.graph.edges, self.regions, self.models, self.notes)

    def save(self, path: Path | str) -> None:
        """Write one file, in a versioned format that runs no code when it is loaded."""
        from whyfore.model.storage import save_fit

        save_fit(self, Path(path))

    @staticmethod
    def load(path: Path | str) -> Fit:
        from whyfore.model.storage import load_fit

        return load_fit(Path(path))

    def __repr__(self) -> str:
        regions = f" in {len(self.regions):,} regions" if len(self.regions) > 1 else ""
        size = f"{len(self.concepts):,} concepts and {len(self.graph.edges):,} edges"
        return "\n".join([f"<Fit of {size}{regions}, by the {self.step}>", *self.notes])

    def _simulated(self, horizon: int) -> list[Simulation]:
        """The latest horizon's shocks and baseline are kept, since scenarios come in runs."""
        if not isinstance(horizon, int | np.integer) or horizon < 1:
            raise InputError(f"The horizon must be a whole number of steps, 1 or more, not {horizon!r}.")
        if horizon > MOST_HORIZON:
            raise LimitError(f"The horizon is {horizon:,} steps, and the limit is {MOST_HORIZON:,}.")
        simulations = self._simulations.get(horizon)
        if simulations is None:
            steps = self.timeline.length + np.arange(horizon)
            simulations = [Simulation(model, steps, (self.seed, 2, place)) for place, model in enumerate(self.models)]
            self._simulations.clear()
            self._simulations[horizon] = simulations
        return simulations

    def _scenario_notes(self, outcomes: Sequence[Outcome]) -> Iterator[str]:
        beyond, moved = dict[str, None](), dict[str, None]()
        for outcome in outcomes:
            for one in outcome.pulls:
                node = outcome.simulation.dynamics.nodes[one.node]
                moved[self.concepts[node.concept]] = None
                held = ~np.isnan(one.scores[one.node][:, 0])
                if node.reading and (seen := node.reading.seen) and held.any():
                    middle = np.median(outcome.values(one.node, node.reading)[held], axis=1)
                    if middle.min() < seen[0] or middle.max() > seen[1]:
                        beyond[node.reading.name] = None
        if beyond:
            yield f"The scenario takes {listed(list(beyond))} outside the historical range, where nothing tests it."
        reached = {
            concept for name in moved if name in self.graph.concepts for concept in self.graph.downstream(name).concepts
        }
        untested = [
            f"{edge.cause} → {edge.effect}"
            for edge, facts in zip(self.graph.edges, self.facts, strict=True)
            if facts.words_only and not edge.fixed and edge.cause in reached and edge.effect not in moved
        ]
        if untested:
            yield f"These effects rest on words alone, since the data say nothing of them: {listed(untested)}."
