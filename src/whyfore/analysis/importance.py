"""What matters: the levers that move a target most, the edges that leave it most in doubt, and where it is at risk."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfore.analysis.question import (
    Regions,
    When,
    answer,
    has_scenario,
    outcomes_in,
    step_of,
    telling_step,
    upstream_nodes,
    within,
)
from whyfore.analysis.record import concept_of
from whyfore.common.arrays import FloatArray
from whyfore.model.fitted import Fit
from whyfore.model.forecast import Forecast, Outcome
from whyfore.model.levers import pull
from whyfore.model.scenarios import Lever


def levers(
    fit: Fit, name: str, horizon: int, region: Regions = None, at: When = None, among: Sequence[str] | None = None
) -> pd.DataFrame:
    """What a lasting rise of one standard deviation in each upstream concept does to `name`, the greatest first.

    Each is run as a scenario, and a switch is thrown the other way. `change` is that push in the units of `indicator`,
    and `effect` the mean result at `at` (by default the end), with its 80% range. Several regions are pooled.
    """
    baseline, model = fit.forecast(horizon), fit.models[0]
    step, outcomes, rows = step_of(baseline, at), outcomes_in(baseline, region), []
    for concept in among if among is not None else upstream_of(fit, name):
        reading = model.find(concept)[1]
        pushed = [pulled(fit, outcome, {concept: _nudge(outcome, concept)}) for outcome in outcomes]
        change = np.mean([answer(outcome, concept, True)[: step + 1].mean() for outcome in pushed])
        effects = np.concatenate([answer(outcome, name, True)[step] for outcome in pushed])
        spread = *np.quantile(effects, [0.1, 0.9]), np.mean(effects > 0), np.mean(effects < 0)
        rows.append((concept, reading and reading.name, change, effects.mean(), *spread))
    columns = ["lever", "indicator", "change", "effect", "q10", "q90", "p_increase", "p_decrease"]
    return pd.DataFrame(rows, columns=columns).sort_values("effect", key=abs, ascending=False, ignore_index=True)


def uncertain_edges(forecast: Forecast, name: str, region: Regions = None, at: When = None) -> pd.DataFrame:
    """The edges whose unknown strength most widens a forecast, or its scenario's effect.

    `share` is the part of the answer's variance that would go if that strength were known (Sobol's first-order index,
    by regression over the draws), and `narrowing` the part of its range. Several regions are averaged.
    """
    outcomes, scenario = outcomes_in(forecast, region), has_scenario(forecast)
    step, shares = telling_step(forecast, name, outcomes, at), dict[tuple[str, str], list[float]]()
    for outcome in outcomes:
        dynamics, values = outcome.simulation.dynamics, answer(outcome, name, scenario)[step]
        concept = dynamics.nodes[dynamics.find(name)[0]].concept
        for node in upstream_nodes(dynamics, concept) if np.ptp(values) > 0 else ():
            for effect in dynamics.nodes[node].effects:
                pair = dynamics.concepts[effect.source], dynamics.concepts[node]
                shares.setdefault(pair, []).append(_explained(values, effect.strength))
    rows = [(*pair, max(float(np.mean(own)), 0.0)) for pair, own in shares.items()]
    table = pd.DataFrame(rows, columns=["cause", "effect", "share"]).astype({"share": float})
    table = table.assign(narrowing=1 - np.sqrt(1 - table.share))
    return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)


def risk(
    forecast: Forecast, name: str, at_least: float | None = None, at_most: float | None = None, at: When = None
) -> pd.DataFrame:
    """Regions ranked by the `chance` that `name` meets a threshold at `at`, by default the end.

    `ever` is the chance that it does so at any step up to then, and `peak` the period in which it is likeliest.
    """
    step, rows = step_of(forecast, at), []
    for region in [None] if name in forecast.shared else forecast.regions:
        met = within(forecast.draws(name, region)[:, : step + 1], at_least, at_most)
        chances = met.mean(axis=0)
        rows.append((region, chances[-1], met.max(axis=1).mean(), forecast.times[chances.argmax()], chances.max()))
    table = pd.DataFrame(rows, columns=["region", "chance", "ever", "peak", "peak_chance"])
    return table.sort_values(["chance", "ever"], ascending=False, kind="stable", ignore_index=True)


def upstream_of(fit: Fit, name: str) -> list[str]:
    """The other concepts that can move an indicator or a concept."""
    concept = concept_of(fit, name)
    causes = fit.graph.upstream(concept).concepts if concept in fit.graph.concepts else ()
    return [cause for cause in causes if cause != concept]


def pulled(fit: Fit, outcome: Outcome, scenario: dict[str, dict[str, Any]]) -> Outcome:
    """One region's outcome with these levers added, which leaves the other regions unsimulated."""
    simulation = outcome.simulation
    place = next(place for place, model in enumerate(fit.models) if model is simulation.dynamics)
    pulls = [
        pull(name, Lever.model_validate(lever), place, fit.regions, simulation, fit.timeline, fit.adjectives)
        for name, lever in scenario.items()
    ]
    return Outcome.of(simulation, [*outcome.pulls, *(one for one in pulls if one)])


def thrown(outcome: Outcome, name: str) -> float | None:
    """For a switch, the position that it is not expected to be in."""
    node, reading = outcome.simulation.dynamics.find(name)
    if reading is None or reading.scale.kind != "switch":
        return None
    low, high = reading.scale.low, reading.scale.high
    return low if outcome.values(node, reading).mean() > (low + high) / 2 else high


def _nudge(outcome: Outcome, name: str) -> dict[str, Any]:
    position = thrown(outcome, name)
    return {"change": "+1 sd"} if position is None else {"set": position}


def _explained(values: FloatArray, strength: FloatArray) -> float:
    """The adjusted R² on the strength and a quadratic in its rank."""
    if np.ptp(strength) == 0:
        return 0.0
    ranks = np.argsort(np.argsort(strength)) / len(strength) - 0.5
    design = np.column_stack([np.ones(len(ranks)), strength, ranks, ranks**2])
    residuals = values - design @ np.linalg.lstsq(design, values)[0]
    return float(1 - residuals.var(ddof=4) / values.var(ddof=1))
