"""What it would take: the smallest change in chosen levers that meets a goal with a given probability."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from whyfore.analysis.importance import pulled, thrown, upstream_of
from whyfore.analysis.question import When, answer, step_of, within
from whyfore.analysis.record import concept_of
from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError, LimitError
from whyfore.model.fitted import Fit
from whyfore.model.forecast import Outcome
from whyfore.model.scenarios import parse_change

MOST_LEVERS = 12
_USUAL_LIMIT = 3.0  # standard deviations
_SWITCH_SIZE = 2.0  # the model counts a switch's whole range as two standard deviations
_ALLOWANCE = 1.645  # standard errors of the simulated chance, so that fresh draws meet the goal too
_CHECKS = 6  # further sets of shocks, which show whether the forecast's own were lucky
_ALL_SUBSETS = 3
_SCAN, _HALVINGS = 6, 10

Limits = tuple[float | str, float | str] | None


@dataclass(frozen=True, eq=False)
class Plan:
    """If not `reached`, the goal is out of reach, and the plan is the best that the limits allow.

    `changes` has a row for each lever that moves: its `change` from the baseline in `unit` ("" for its own, "%", "sd",
    or "set" for a switch) and its `size` in standard deviations. `scenario` is the same as `Fit.forecast` takes it.
    """

    reached: bool
    chance: float
    chance_before: float
    time: pd.Period
    changes: pd.DataFrame
    scenario: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class _Handle:
    """A lever. Its positions are in standard deviations, each of which is `amount` of `unit`."""

    name: str
    low: float
    high: float
    amount: float
    unit: str

    def lever(self, position: float) -> dict[str, Any]:
        if self.unit == "set":
            return {"set": self.amount}
        return {"change": f"{self.change(position):+.12g} {self.unit}".strip()}

    def change(self, position: float) -> float:
        return self.amount if self.unit == "set" else float(f"{position * self.amount:.6g}")


@dataclass(frozen=True)
class _Trial:
    """`slack` is how far inside the goal the deciding draws lie, which changes smoothly where `chance` jumps."""

    handles: Sequence[_Handle]
    positions: FloatArray
    chance: float
    slack: float

    @property
    def size(self) -> float:
        return float(np.linalg.norm(self.positions))


@dataclass(frozen=True)
class _Goal:
    fit: Fit
    outcome: Outcome
    name: str
    step: int
    at_least: float | None
    at_most: float | None
    aim: float
    window: Mapping[str, Any]

    def scenario(self, handles: Sequence[_Handle], positions: FloatArray) -> dict[str, dict[str, Any]]:
        return {one.name: {**one.lever(at), **self.window} for one, at in zip(handles, positions, strict=True)}

    def tried(self, handles: Sequence[_Handle], positions: FloatArray) -> _Trial:
        outcome = pulled(self.fit, self.outcome, self.scenario(handles, positions))
        chance = within(answer(outcome, self.name, False)[self.step], self.at_least, self.at_most).mean()
        node, reading = outcome.simulation.dynamics.find(self.name)
        scores, margins = outcome.paths[node][self.step], []
        for sign, threshold in ((1, self.at_least), (-1, self.at_most)):
            if threshold is not None and reading:
                edge = sign * (np.ceil(sign * threshold) - 0.5) if reading.scale.whole else threshold
                margins.append(sign * np.sign(reading.scale.sd) * (scores - reading.scale.scores(edge)))
            elif threshold is not None:
                margins.append(sign * (scores - threshold))
        ordered = np.sort(np.min(margins, axis=0))
        deciding, reach = round((1 - self.aim) * (len(ordered) - 1)), len(ordered) // 50
        reach = min(reach, deciding, len(ordered) - 1 - deciding)
        # The mean tells levers apart where the deciding draws sit at a bound.
        slack = ordered[deciding - reach : deciding + reach + 1].mean() + 1e-3 * ordered.mean()
        return _Trial(handles, positions, float(chance), float(slack))

    def met(self, trial: _Trial) -> bool:
        return trial.chance >= self.aim


def seek(
    fit: Fit,
    name: str,
    horizon: int,
    levers: Sequence[str] | Mapping[str, Limits],
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    probability: float = 0.8,
    region: str | None = None,
    at: When = None,
    start: When = None,
    scenario: Mapping[str, Any] | None = None,
) -> Plan:
    """The smallest lasting change in `levers` that brings `name` within a threshold at `at`, by default the end.

    Each lever may have limits on its change, such as (-20, 50), ("-30%", 0) or (0, "2 sd"); by default it may move 3
    standard deviations either way. Changes run from `start`, on top of `scenario`. Smallest means the least root sum
    of squares in standard deviations.
    """
    if not 0 < probability < 1:
        raise InputError(f"The probability must lie between 0 and 1, such as 0.8, not {probability!r}.")
    limits = (
        dict(levers) if isinstance(levers, Mapping) else dict.fromkeys([levers] if isinstance(levers, str) else levers)
    )
    if not 0 < len(limits) <= MOST_LEVERS:
        raise (LimitError if limits else InputError)(f"Choose from 1 to {MOST_LEVERS} levers, not {len(limits)}.")
    forecast = fit.forecast(horizon, scenario=scenario)
    outcome, step = forecast.outcome(region), step_of(forecast, at)
    error = np.sqrt(probability * (1 - probability) / outcome.simulation.dynamics.draws)
    window = ({} if start is None else {"from": str(start)}) | ({"regions": [region]} if region else {})
    goal = _Goal(fit, outcome, name, step, at_least, at_most, min(probability + _ALLOWANCE * error, 1), window)
    handles = [_handle(fit, outcome, name, lever, given) for lever, given in limits.items()]
    best = before = goal.tried((), np.zeros(0))
    if before.chance < probability:
        best = _best(goal, handles, before)
    if best.handles and best.chance >= probability:
        others = (
            replace(fit, seed=fit.seed + 1000 * k).forecast(horizon, scenario=scenario) for k in range(1, _CHECKS + 1)
        )
        checks = [replace(goal, outcome=one.outcome(region)).tried(best.handles, best.positions) for one in others]
        short = probability + _ALLOWANCE * error / np.sqrt(_CHECKS) - np.mean([one.chance for one in checks])
        if short > 0:
            best = _best(replace(goal, aim=min(best.chance + short, 1)), handles, best)
    rows = [(one.name, one.change(at), one.unit, abs(at)) for one, at in zip(best.handles, best.positions, strict=True)]
    return Plan(
        best.chance >= probability,
        best.chance,
        before.chance,
        forecast.times[step],
        pd.DataFrame(rows, columns=["lever", "change", "unit", "size"]),
        {**(scenario or {}), **goal.scenario(best.handles, best.positions)},
    )


def _best(goal: _Goal, handles: Sequence[_Handle], so_far: _Trial) -> _Trial:
    trials = [so_far, *(_smallest(goal, some) for some in _subsets(handles))]
    return min(trials, key=lambda one: (-min(one.chance, goal.aim), one.size))


def _handle(fit: Fit, outcome: Outcome, target: str, name: str, limits: Limits) -> _Handle:
    node, reading = outcome.simulation.dynamics.find(name, "Levers")
    if concept_of(fit, name) not in (causes := upstream_of(fit, target)):
        advice = f"Choose from {', '.join(map(repr, causes[:12]))}." if causes else "Nothing in the graph drives it."
        raise InputError(f"The lever {name!r} is not upstream of {target!r}. {advice}")
    if (position := thrown(outcome, name)) is not None:
        return _Handle(name, _SWITCH_SIZE, _SWITCH_SIZE, position, "set")
    level = float(np.median(outcome.values(node, reading)))
    around = float(np.median(outcome.paths[node])) + np.array([-0.5, 0.5])
    swing = (
        (float(np.ptp(reading.scale.smooth_values(around))) or abs(1 / reading.scale.typical_slope)) if reading else 1
    )
    if limits is None:
        return _Handle(name, -_USUAL_LIMIT, _USUAL_LIMIT, swing, "" if reading else "sd")
    try:
        low, high = sorted(parse_change(limit) for limit in limits)
    except ValueError as error:
        raise InputError(f"The limits of {name!r}: give the least and the greatest change ({error}).") from error
    units = {one.unit for one in (low, high) if one.amount} or {""}
    if len(units) > 1 or "words" in units or not low.amount <= 0 <= high.amount or np.isinf(high.amount - low.amount):
        raise InputError(
            f"The limits of {name!r} are changes from its baseline, in one unit and on either side of no change: "
            'for example -20 and 50, "-30%" and 0, or 0 and "2 sd".'
        )
    unit = units.pop() or ("" if reading else "sd")
    amount = {"": swing, "sd": 1.0, "%": 100 * swing / (abs(level) or swing)}[unit]
    return _Handle(name, low.amount / amount, high.amount / amount, amount, unit)


def _subsets(handles: Sequence[_Handle]) -> Iterator[Sequence[_Handle]]:
    """A lever that is held is cut from its causes even at no change, so leaving it alone is a choice of its own."""
    if len(handles) <= _ALL_SUBSETS:
        yield from (some for count in range(len(handles)) for some in combinations(handles, count + 1))
        return
    yield from ([one] for one in handles)
    yield handles
    if 1 < len(sliding := [one for one in handles if one.unit != "set"]) < len(handles):
        yield sliding


def _smallest(goal: _Goal, handles: Sequence[_Handle]) -> _Trial:
    """With all these levers held: the smallest change that meets the goal, or else the one that comes nearest."""
    lows, highs = np.array([(one.low, one.high) for one in handles]).T
    rest, known = np.clip(0.0, lows, highs), dict[bytes, _Trial]()

    def tried(positions: FloatArray) -> _Trial:
        inside = np.clip(positions, lows, highs)
        if (key := inside.tobytes()) not in known:
            known[key] = goal.tried(handles, inside)
        return known[key]

    def along(direction: FloatArray) -> None:
        """Out to the limits, and then back to where the goal is first met. More is not always better."""
        moving = direction != 0
        ends = np.where(direction > 0, highs, lows)[moving] - rest[moving]
        shares = np.linspace(0, 1, _SCAN + 1) ** 2 * (ends / direction[moving]).max(initial=0)
        for short, far in pairwise(shares):
            if goal.met(tried(rest + far * direction)):
                for _ in range(_HALVINGS):
                    middle = (short + far) / 2
                    short, far = (short, middle) if goal.met(tried(rest + middle * direction)) else (middle, far)
                return

    def best() -> _Trial:
        return min(
            known.values(), key=lambda one: (-min(one.chance, goal.aim), one.size if goal.met(one) else -one.slack)
        )

    slopes = np.array([tried(rest + push).slack - tried(rest - push).slack for push in np.eye(len(rest)) / 2])
    if goal.met(tried(rest)) or not (highs > lows).any():
        return tried(rest)
    along(slopes)
    if np.count_nonzero(highs > lows) == 1:
        along(-slopes if slopes.any() else highs - lows)
        return best()
    options, bounds = {"maxiter": 12, "eps": 0.02, "ftol": 1e-3}, list(zip(lows, highs, strict=True))
    if not goal.met(best()):
        minimize(lambda at: -tried(at).slack, best().positions, method="SLSQP", bounds=bounds, options=options)
    if goal.met(first := best()):
        keep = {"type": "ineq", "fun": lambda at: tried(at).slack - min(first.slack, 0.0)}
        least = minimize(
            lambda at: (at @ at, 2 * at), first.positions, jac=True, method="SLSQP", bounds=bounds, constraints=keep,
            options=options,
        )  # fmt: skip
        along(np.where(np.abs(least.x - rest) > 1e-3, least.x - rest, 0))
    return best()
