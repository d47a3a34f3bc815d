"""From a scenario's levers to the paths at which nodes are held, or seen, in one region."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.common.errors import InputError, unknown_name
from whyfore.graph.adjectives import Adjectives, median_size
from whyfore.graph.stated import name_key
from whyfore.indicators import parse_period
from whyfore.model.dynamics import Reading
from whyfore.model.scenarios import Change, Lever, parse_change
from whyfore.model.simulation import Simulation, calendar_part
from whyfore.model.timeline import Timeline

_FARTHEST_UNMEASURED = 20.0  # standard deviations, where a concept's spread is only assumed


@dataclass(frozen=True)
class Pull:
    """One lever in one region. Paths are shaped (steps, draws or 1), and NaN at the steps that it leaves alone."""

    name: str
    node: int
    news: bool
    scores: Mapping[int, FloatArray]  # for its node and, unless it is news, for that node's concept
    values: FloatArray | None = None  # exactly as given, in the indicator's units


def find_region(name: object, regions: Sequence[str | None], where: str = "") -> int:
    """A region's place among `regions`, in any letter case."""
    if name in regions:
        return regions.index(name)
    keys = [region and name_key(region) for region in regions]
    if name_key(str(name)) not in keys:
        raise unknown_name("region", name, [region for region in regions if region], where)
    return keys.index(name_key(str(name)))


def pull(
    name: str,
    lever: Lever,
    region: int,
    regions: Sequence[str | None],
    simulation: Simulation,
    timeline: Timeline,
    adjectives: Adjectives,
) -> Pull | None:
    """None if the lever does not apply to this region."""
    where = f"Scenario for {name!r}"
    node, reading = simulation.dynamics.find(name, "Scenario")
    window = _window(lever, timeline, len(simulation.steps), where)
    given = lever.observe if lever.set is None else lever.set
    if isinstance(given, dict):
        given = {find_region(key, regions, where): path for key, path in given.items()}.get(region)
    if lever.regions is not None and region not in [find_region(key, regions, where) for key in lever.regions]:
        return None
    if lever.change is not None:
        scores = _changed(parse_change(lever.change), node, reading, simulation, adjectives, where)
        return Pull(name, node, False, {at: np.where(window[:, None], path, np.nan) for at, path in scores.items()})
    if given is None:
        return None
    values = _path(given, window, reading, where)[:, None]
    scores = {node: reading.scale.scores(values) if reading else values}
    source = simulation.dynamics.nodes[node]
    if lever.set is not None and source.concept != node:
        usual = calendar_part(source, simulation.steps).mean(axis=1, keepdims=True)
        scores[source.concept] = (scores[node] - usual) / _loading(simulation, node, where)
    return Pull(name, node, lever.set is None, scores, values if reading else None)


def _window(lever: Lever, timeline: Timeline, horizon: int, where: str) -> BoolArray:
    steps = timeline.length + np.arange(horizon)
    try:
        first = steps[0] if lever.start is None else timeline.steps_of(parse_period(lever.start))[0]
        last = steps[-1] if lever.to is None else timeline.steps_of(parse_period(lever.to))[1]
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    window = np.asarray((steps >= first) & (steps <= last))
    if not window.any():
        periods = timeline.periods(steps)
        raise InputError(
            f"{where}: from {lever.start or 'the start'} to {lever.to or 'the end'} holds no step of the forecast, "
            f"which runs from {periods[0]} to {periods[-1]}. Change those dates, or the horizon."
        )
    if isinstance(lever.set or lever.observe, list) and first < steps[0]:
        raise InputError(f"{where}: a path cannot start at {lever.start}, before the forecast does.")
    return window


def _path(given: float | list[float | None], window: BoolArray, reading: Reading | None, where: str) -> FloatArray:
    """A path that is shorter than its window leaves the later steps alone."""
    steps, values = np.flatnonzero(window), np.full(len(window), np.nan)
    path = np.array(given, dtype=np.float64)
    if path.ndim and len(path) > len(steps):
        raise InputError(
            f"{where}: the path has {len(path)} values for {len(steps)} steps. Shorten it, or look further."
        )
    values[steps[: len(path)] if path.ndim else steps] = path
    if reading:
        low, high, advice = reading.scale.low, reading.scale.high, "Change the value, or the indicator's min or max."
        if reading.seen and reading.seen[0] == reading.seen[1] and high == np.inf:
            high = float(reading.scale.smooth_values(np.sign(reading.scale.sd) * _FARTHEST_UNMEASURED))
            advice = "It has never moved, so declare its min and max to say what counts as a large change."
    else:
        low, high = -_FARTHEST_UNMEASURED, _FARTHEST_UNMEASURED
        advice = "This concept is in standard deviations; name one of its indicators to use real units."
    if len(wrong := values[(values < low) | (values > high) | np.isinf(values)]):
        raise InputError(f"{where}: {wrong[0]:g} is outside its range of {low:g} to {high:g}. {advice}")
    return values


def _changed(
    change: Change, node: int, reading: Reading | None, simulation: Simulation, adjectives: Adjectives, where: str
) -> dict[int, FloatArray]:
    source, before = simulation.dynamics.nodes[node], simulation.baseline[node]
    if change.unit == "%" and not reading:
        raise InputError(
            f"{where}: a percentage needs real units, and this concept is in standard deviations. Name one of its "
            'indicators, or use words such as "large increase".'
        )
    if reading and change.unit in ("%", ""):
        scale = reading.scale
        values = scale.smooth_values(before)
        moved = values + (change.amount / 100 * np.abs(values) if change.unit == "%" else change.amount)
        after = before + (scale.scores(moved.clip(scale.low, scale.high)) - scale.scores(values))
    else:
        size = 1.0
        if change.unit == "words":
            size = median_size(adjectives.require(change.size, where) if change.size else adjectives.pool)
        after = before + change.amount * size * (np.sign(reading.scale.sd) if reading else 1)
        if source.reading and source.concept == node:
            after = source.reading.scale.confine(after)
    if source.concept == node:
        return {node: after}
    return {
        node: after,
        source.concept: simulation.baseline[source.concept] + (after - before) / _loading(simulation, node, where),
    }


def _loading(simulation: Simulation, node: int, where: str) -> float:
    """How far an indicator moves for one standard deviation of its concept."""
    draws = simulation.dynamics.nodes[node].effects[0].strength
    if abs(draws.mean()) < draws.std():
        raise InputError(f"{where}: this indicator hardly follows its concept, so it cannot move it. Name the concept.")
    return float(draws.mean())
