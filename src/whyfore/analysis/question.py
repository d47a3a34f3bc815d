"""What the questions put to a forecast have in common: which regions, which step, and which values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError
from whyfore.indicators import parse_period
from whyfore.model.dynamics import Dynamics
from whyfore.model.forecast import Forecast, Outcome

type Regions = str | Sequence[str | None] | None
type When = pd.Period | str | None


def outcomes_in(forecast: Forecast, region: Regions) -> list[Outcome]:
    """One region, several, or by default all."""
    if region is None:
        return list(forecast.outcomes)
    return [forecast.outcome(one) for one in ([region] if isinstance(region, str) else region)]


def has_scenario(forecast: Forecast) -> bool:
    return any(outcome.pulls for outcome in forecast.outcomes)


def upstream_nodes(dynamics: Dynamics, node: int) -> list[int]:
    """The node, and all that can move it."""
    found = [node]
    for at in found:
        found += {effect.source for effect in dynamics.nodes[at].effects}.difference(found)
    return sorted(found)


def answer(outcome: Outcome, name: str, difference: bool) -> FloatArray:
    """A series' values, or their difference from the baseline; shaped (steps, draws)."""
    found = outcome.simulation.dynamics.find(name)
    return outcome.values(*found) - (Outcome.of(outcome.simulation).values(*found) if difference else 0)


def step_of(forecast: Forecast, at: When) -> int:
    """The step at which a period ends; by default the last."""
    times = forecast.times
    if at is None:
        return len(times) - 1
    period = parse_period(at)
    steps = np.flatnonzero((times.start_time <= period.end_time) & (times.end_time >= period.start_time))
    if not len(steps):
        raise InputError(
            f"{period} is not in the forecast, which runs from {times[0]} to {times[-1]}. Change it, or the horizon."
        )
    return int(steps[-1])


def telling_step(forecast: Forecast, name: str, outcomes: Sequence[Outcome], at: When) -> int:
    """By default a forecast is explained at its end, and a scenario where it does most."""
    if at is not None or not has_scenario(forecast):
        return step_of(forecast, at)
    sizes = np.abs(sum(answer(outcome, name, True).mean(axis=1) for outcome in outcomes))
    return int(np.flatnonzero(sizes >= 0.999 * sizes.max())[-1])


def within(values: FloatArray, at_least: float | None, at_most: float | None) -> FloatArray:
    """1 where a value meets the threshold, and 0 elsewhere."""
    if at_least is None and at_most is None:
        raise InputError("A threshold is needed: give at_least, at_most or both.")
    low, high = -np.inf if at_least is None else at_least, np.inf if at_most is None else at_most
    if not low <= high:
        raise InputError(f"No value is at least {low:g} and at most {high:g}.")
    return ((values >= low) & (values <= high)).astype(np.float64)
