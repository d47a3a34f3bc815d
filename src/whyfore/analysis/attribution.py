"""Why: a forecast's change, or a scenario's effect, split into parts that add up."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from whyfore.analysis.flows import Flows, flows
from whyfore.analysis.question import Regions, When, has_scenario, outcomes_in, telling_step
from whyfore.common.arrays import FloatArray
from whyfore.model.forecast import Forecast

SEASON = "its season and trend"
OWN = "its own ups and downs"
HELD = "the scenario itself"
READING = "rounding and measuring noise"
OTHER_PATHS = "other paths and feedback"

_KEPT = 6  # regions whose flows stay in memory between the two passes
_Path = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Attribution:
    """The mean of `name` at `time` is `start` + `total`, in its own units. `start` is the baseline for a scenario, and
    otherwise the level at the end of the record.

    Each table has the columns `part` and `amount`, and adds up to `total`. `drivers` splits it among the direct causes,
    `origins` among the concepts where it first arose, and `paths` among the routes between the two.
    """

    name: str
    time: pd.Period
    scenario: bool
    start: float
    total: float
    drivers: pd.DataFrame
    origins: pd.DataFrame
    paths: pd.DataFrame


def why(forecast: Forecast, name: str, region: Regions = None, at: When = None, most_paths: int = 8) -> Attribution:
    """Split the effect of the forecast's scenario on `name`, or without one its change since the record ended.

    Several regions, by default all, are averaged. `at` is by default the end of a forecast, or the period in which a
    scenario does most. The work grows with the edges and with `most_paths`, never with the number of paths.
    """
    outcomes, scenario = outcomes_in(forecast, region), has_scenario(forecast)
    step, start, end = telling_step(forecast, name, outcomes, at), 0.0, 0.0
    tables: list[defaultdict[str, float]] = [defaultdict(float) for _ in range(3)]
    strongest: defaultdict[_Path, float] = defaultdict(float)
    own = HELD if scenario else OWN
    # Every region is split along the same paths, so they are all found first.
    systems = lru_cache(_KEPT)(lambda place: flows(outcomes[place], name, step, scenario))
    for place in range(len(outcomes) if most_paths else 0):
        for path, amount in _search(systems(place), 4 * most_paths):
            strongest[path] += amount
    chosen = sorted(strongest, key=lambda path: -abs(strongest[path]))[:most_paths]
    for place, outcome in reversed(list(enumerate(outcomes))):
        system = systems(place)
        first, last = system.start.mean(), outcome.values(*system.dynamics.find(name))[step].mean()
        start, end = start + first / len(outcomes), end + last / len(outcomes)
        for table, parts in zip(tables, _split(system, chosen, last - first, own), strict=True):
            for part, amount in parts:
                table[part] += amount / len(outcomes)
    drivers, origins, paths = map(_table, tables)
    return Attribution(name, forecast.times[step], scenario, float(start), float(end - start), drivers, origins, paths)


def _split(system: Flows, paths: Sequence[_Path], total: float, own: str) -> list[list[tuple[str, float]]]:
    names, (concept, weight) = system.dynamics.concepts, _on_concept(system)
    passed, season = weight * system.gates[concept], _mean(weight, system.calendar)
    itself = [(SEASON, season), (own, _mean(weight, system.arising[concept]) - season)]
    whole = _mean(weight, system.changes[concept])
    beside = [(HELD if not system.gates[system.target][-1].any() else READING, total - whole)]
    drivers = [
        (names[link.source], _mean(passed, link.forward(system.changes[link.source]) + link.early))
        for link in system.links[concept]
    ]
    weights, origins = system.weights_everywhere(), []
    for node in (node for node in weights if node < len(names)):
        arisen = _mean(weights[node], system.arising[node])
        if node == concept:
            echoed = _mean(weights[node], system.calendar)
            origins += [(SEASON, echoed), (own, arisen - echoed)]
        else:
            origins.append((names[node], arisen))
        for link in system.links[node]:
            early = _mean(weights[node] * system.gates[node], link.early)
            origins.append((own if link.source == concept else names[link.source], early))
    routes = [(" → ".join(names[node] for node in path), _along(system, path)) for path in paths]
    others = whole - sum(amount for _, amount in [*routes, *itself])
    return [
        [*drivers, *itself, *beside],
        [*origins, *beside],
        [*routes, (OTHER_PATHS, others), *itself, *beside],
    ]


def _on_concept(system: Flows) -> tuple[int, FloatArray]:
    """The target's concept, and its weight through the reading alone."""
    concept = system.dynamics.nodes[system.target].concept
    if concept == system.target:
        return concept, system.weight
    return concept, system.links[system.target][0].backward(system.weight * system.gates[system.target])


def _steps_back(system: Flows, node: int, weight: FloatArray) -> Iterator[tuple[int, FloatArray, float]]:
    """Each cause of a path's first node: its weight along that path, and how much arises at it and arrives that way."""
    passed = weight * system.gates[node]
    for link in system.links[node]:
        earlier = link.backward(passed)
        yield link.source, earlier, _mean(earlier, system.arising[link.source]) + _mean(passed, link.early)


def _search(system: Flows, budget: int) -> Iterator[tuple[_Path, float]]:
    """Grow paths backwards from the target, always the one through which most flows."""
    concept, weight = _on_concept(system)
    queue: list[tuple[float, _Path, FloatArray]] = [(0.0, (concept,), weight)]
    for _ in range(budget):
        if not queue:
            return
        _, path, weight = heapq.heappop(queue)
        for source, earlier, amount in _steps_back(system, path[0], weight):
            if source not in path:
                yield (source, *path), amount
                if flow := np.abs((earlier * system.changes[source]).sum(axis=0)).mean() + abs(amount):
                    heapq.heappush(queue, (-flow, (source, *path), earlier))


def _along(system: Flows, path: _Path) -> float:
    weight, amount = _on_concept(system)[1], 0.0
    for node, cause in zip(path[::-1], path[-2::-1], strict=False):
        weight, amount = next((w, part) for source, w, part in _steps_back(system, node, weight) if source == cause)
    return amount


def _mean(weight: FloatArray, change: FloatArray) -> float:
    return float((weight * change).sum(axis=0).mean())


def _table(parts: Mapping[str, float]) -> pd.DataFrame:
    """The greatest first, without those that are nothing but rounding error."""
    least = 1e-11 * max(map(abs, parts.values()))
    rows = sorted((item for item in parts.items() if abs(item[1]) > least), key=lambda item: -abs(item[1]))
    return pd.DataFrame(rows, columns=["part", "amount"]).astype({"amount": float})
