"""The baseline and some scenarios, side by side in one region."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError
from whyfore.model.fitted import Fit
from whyfore.model.forecast import Forecast
from whyfore.present import summaries
from whyfore.present.axes import Axis, time_ticks
from whyfore.present.fans import Fan, difference_fan, fan
from whyfore.present.words import listed
from whyfore.web.changes import Asked
from whyfore.web.moment import Moment, Scenario

MOST_COMPARED = 6

_LEAST_PAST = 15
_WORTH_SHOWING = 0.03
_CELL = 0.35  # how far a level's cell reaches to either side


class Comparison(Asked):
    """Without `series`: the `target`, the series that the scenarios move, and then the rest, up to `most` in all."""

    region: str | None = None
    scenarios: list[Scenario] = Field([], max_length=MOST_COMPARED)
    target: str | None = None
    series: list[str] | None = Field(None, max_length=500)
    most: int = Field(13, ge=1, le=500)


def compared(now: Moment, asked: Comparison) -> dict[str, Any]:
    region, baseline = now.region(asked.region), now.forecast()
    runs = [_run(now, scenario, region) for scenario in asked.scenarios]
    forecasts = [forecast for forecast, _ in runs]
    if asked.series is None:
        ranked = sorted(now.ready.names, key=lambda name: not any(_moves(one, name, region) for one in forecasts))
        names = list(dict.fromkeys([now.target(asked.target), *ranked]))[: asked.most]
    else:
        names = [now.target(name) for name in asked.series]
    return {
        "region": region,
        "scenarios": [about for _, about in runs],
        "series": [_series(now.fit, name, region, baseline, forecasts) for name in names],
        "more": len(now.ready.names) - len(names),
    }


def _run(now: Moment, scenario: Scenario, region: str | None) -> tuple[Forecast | None, dict[str, Any]]:
    """A scenario that cannot be run says why, and does not hold up the others."""
    try:
        forecast = now.forecast(scenario, only=region)
    except InputError as error:
        return None, {"asks": "", "notes": [], "error": str(error)}
    asks = listed([summaries.lever_phrase(name, lever) for name, lever in now.levers(scenario).items()], 12)
    return forecast, {"asks": asks, "notes": [one for one in forecast.notes if one not in now.fit.notes], "error": None}


def _moves(forecast: Forecast | None, name: str, region: str | None) -> bool:
    if forecast is None:
        return False
    outcome = forecast.outcome(region)
    node = outcome.simulation.dynamics.find(name)[0]
    return not np.array_equal(outcome.paths[node], outcome.simulation.baseline[node])


def _series(
    fit: Fit, name: str, region: str | None, baseline: Forecast, forecasts: Sequence[Forecast | None]
) -> dict[str, Any]:
    base, scenarios = fan(baseline, name, region, fit), list[dict[str, Any] | None]()
    levels, differences = [base], []
    for forecast in forecasts:
        if forecast is None or not (moved := difference_fan(forecast, name, [region], fit)):
            scenarios.append(None)
            continue
        levels.append(level := fan(forecast, name, region))
        differences.append(moved)
        sentence = summaries.effect_sentence(moved)
        scenarios.append({"level": _bands(level), "difference": _bands(moved), "sentence": sentence})
    subject, reading = base.subject, baseline.outcome(region).simulation.dynamics.find(name)[1]
    limits = (reading.scale.low, reading.scale.high) if reading else (-np.inf, np.inf)
    return {
        **vars(subject),
        "title": subject.title,
        "stepped": subject.stepped,
        "whole": subject.whole,
        "limits": limits,
        "sentence": summaries.outlook_sentence(base),
        "past": {"steps": base.past_steps, "values": base.past_values},
        "baseline": _bands(base),
        "scenarios": scenarios,
        "axes": _axes(levels, differences, limits),
    }


def _bands(one: Fan) -> dict[str, Any]:
    return {**one.bands, "middle": one.middle, "chances": {f"{level:g}": own for level, own in one.chances.items()}}


def _axes(levels: Sequence[Fan], differences: Sequence[Fan], limits: tuple[float, float]) -> dict[str, Any]:
    """The record gets little more room than the forecast, and a path may be drawn well beyond both."""
    base = levels[0]
    count, whole = len(base.times), base.subject.whole
    recent = base.past_steps >= min(-_LEAST_PAST, -1.5 * count, base.past_steps.max(initial=-np.inf))
    first = int(np.floor(base.past_steps[recent].min(initial=0)))
    likely = [level for one in levels for level, own in one.chances.items() if own.max() >= _WORTH_SHOWING]
    span = _span(levels, [*base.past_values[recent], *np.subtract(likely, _CELL), *np.add(likely, _CELL)])
    wide = np.clip(span + np.ptp(span) * np.array([-0.4, 0.4]), *limits)
    return {
        "level": _axis(span, whole, first, base),
        "difference": _axis(_span(differences, [0]), False, 0, base),
        "drawing": _axis(wide, whole, max(first, -count), base),
    }


def _span(fans: Sequence[Fan], others: Sequence[float]) -> FloatArray:
    bands = (part for one in fans for part in (one.bands["q10"], one.bands["q90"], one.middle))
    values = np.concatenate([others, *bands])
    return np.array([values.min(), values.max()])


def _axis(span: FloatArray, whole: bool, first: int, base: Fan) -> dict[str, Any]:
    """Ticks lie at thousandths of the height, and times at steps from the forecast's first."""
    axis = Axis.around(span, 0, 1000)
    times = time_ticks(base.times[0], first, len(base.times) - 1)
    return {"low": axis.low, "high": axis.high, "ticks": axis.ticks(whole), "first": first, "times": times}
