"""Rolling origins: fit on what was known then, forecast, and score what came next."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.analysis.record import records, spread_out
from whyfore.analysis.track_record import rivals
from whyfore.analysis.track_record.scores import (
    COLUMNS,
    MODEL,
    NO_EDGES,
    PERSISTENCE,
    SEASONAL,
    USUAL_ORIGINS,
    Backtest,
)
from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError, LimitError
from whyfore.common.executors import one_thread_each, run_jobs
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators, parse_period, read_indicators
from whyfore.model.fitted import MOST_HORIZON, Fit
from whyfore.model.fitting import fit
from whyfore.model.forecast import Forecast
from whyfore.model.gauges import listed, measure
from whyfore.model.readings import Readings, align
from whyfore.model.timeline import Timeline, choose_frequency

MOST_ORIGINS = 1_000
_FEWEST_STEPS = 6  # before the first origin

_Key = tuple[str, str | None]


@dataclass(frozen=True)
class _Trial:
    """One fit. `past` is all that it may see, and `future` what it is scored on."""

    graph: Graph
    past: Indicators
    options: Mapping[str, Any]
    origin: int
    future: Mapping[_Key, Readings]
    method: str


def backtest(
    graph: Graph,
    data: Indicators | Path | str | pd.DataFrame,
    horizon: int,
    *,
    origins: int | Sequence[pd.Period | str] = USUAL_ORIGINS,
    most_regions: int | None = None,
    indicators: Mapping[str, Any] | None = None,
    step: str | None = None,
    seed: int = 1,
    quick: bool = True,
    dynamics: str = "learned",
    adjectives: Path | str | None = None,
    executor: Executor | None = None,
) -> Backtest:
    """Forecast `horizon` steps from each origin, with the graph and without its edges, and score both beside rivals.

    `origins` is a number to spread over the later half of the record, or the last period that each fit may see.
    `most_regions` tests only so many regions, spread over their names. The rest is as for `whyfore.fit`, except that
    `quick` is on. Give `indicators` as you declared them: a fit's own hold bounds and transforms that it took from
    all the data.
    """
    if not isinstance(horizon, int | np.integer) or not 1 <= horizon <= MOST_HORIZON:
        raise InputError(f"The horizon must be a whole number of steps from 1 to {MOST_HORIZON:,}, not {horizon!r}.")
    whole = data if isinstance(data, Indicators) else read_indicators(data)
    declared, notes = dict(indicators or {}), []
    if most_regions and len(whole.regions) > most_regions:
        chosen = spread_out(whole.regions, most_regions)
        notes.append(
            f"To save time, {len(chosen)} of the {len(whole.regions):,} regions were tested: {listed(chosen)}."
        )
        whole = Indicators.from_series((one for one in whole.series() if one.region in (None, *chosen)), whole.about)
        declared = _within(declared, whole)
    # This look at all the data only checks it, and says what to score against. No fit takes anything from it.
    measured = measure(graph, whole, declared, choose_frequency(step, whole), linear=True)
    timeline, actual = measured.timeline, {}
    for one in whole.series():
        if settings := measured.settings.get(one.indicator):
            actual[one.indicator, one.region] = align(one, str(settings.covers), timeline.frequency, timeline.weeks52)
    actual = {key: readings for key, readings in actual.items() if len(readings.values)}
    trials: list[_Trial] = []
    options = {"step": timeline.step, "seed": seed, "quick": quick, "dynamics": dynamics, "adjectives": adjectives}
    for origin in _origins(origins, horizon, actual, timeline):
        past = whole.select(until=_period(timeline, origin))
        given = options | {"indicators": _within(declared, past)}
        future = {key: _after(one, origin, horizon) for key, one in actual.items() if one.ordinals[0] <= origin}
        if future := {key: one for key, one in future.items() if len(one.values)}:
            trials += [_Trial(graph, past, given, origin, future, MODEL)]
            trials += [replace(trials[-1], graph=Graph(graph.concepts, ()), method=NO_EDGES)] * bool(graph.edges)
    with one_thread_each():
        parts = list(zip(trials, run_jobs(_scored, trials, "Testing on the past", executor), strict=True))
    failed = {trial.origin: part for trial, part in parts if isinstance(part, str)}
    if failed and len(failed) == len({trial.origin for trial in trials}):
        raise InputError(f"The data up to {_period(timeline, max(failed))} cannot be fitted: {failed[max(failed)]}")
    notes += [
        f"The data up to {_period(timeline, origin)} could not be fitted: {why}" for origin, why in failed.items()
    ]
    rows = [row for trial, part in parts if trial.origin not in failed for row in part]
    effects = {edge.effect for edge in graph.edges}
    driven = tuple(name for name, settings in measured.settings.items() if settings.concept in effects)
    return Backtest(pd.DataFrame(rows, columns=COLUMNS), driven, tuple(notes))


def _within(declared: Mapping[str, Any], data: Indicators) -> dict[str, Any]:
    return {name: given for name, given in declared.items() if name in data.names}


def _origins(
    given: int | Sequence[pd.Period | str], horizon: int, actual: Mapping[_Key, Readings], timeline: Timeline
) -> list[int]:
    """Ordinals. Those that Whyfore chooses fall at different times of the year, so that no one season decides."""
    count = given if isinstance(given, int | np.integer) else len(given)
    if count < 0 or count > MOST_ORIGINS:
        raise LimitError(f"A backtest takes up to {MOST_ORIGINS:,} origins, not {count:,}.")
    if not actual:
        return []
    firsts, lasts = (np.array([one.ordinals[end] for one in actual.values()]) for end in (0, -1))
    if not isinstance(given, int | np.integer):
        chosen = sorted({timeline.first + int(timeline.steps_of(parse_period(period))[1]) for period in given})
        if outside := [origin for origin in chosen if not firsts.min() <= origin < lasts.max()]:
            raise InputError(
                f"The origin {_period(timeline, outside[0])} needs data before and after it, and the data run from "
                f"{_period(timeline, firsts.min())} to {_period(timeline, lasts.max())}."
            )
        return chosen
    first, last = int(np.median(firsts)), int(np.median(lasts))
    earliest = max(first + _FEWEST_STEPS - 1, (first + last) // 2)
    widest = int(np.median([one.spacing + one.width - 1 for one in actual.values()]))
    latest = last - max(min(max(horizon, widest), (last - earliest + 1) // 2), 1)
    stride = max(min(max(horizon, widest), (latest - earliest) // max(count - 1, 1)), 1)
    stride -= stride > 2 and 2 * stride % rivals.season_of(timeline) == 0 and rivals.season_of(timeline) > 1
    return list(range(latest, earliest - 1, -stride))[:count][::-1]


def _after(readings: Readings, origin: int, horizon: int) -> Readings:
    """The values that lie wholly after the origin, within the horizon. A rare series is followed to its next one."""
    reach = min(max(horizon, readings.spacing + readings.width - 1), MOST_HORIZON)
    kept = (readings.ordinals - readings.width >= origin) & (readings.ordinals <= origin + reach)
    return Readings(readings.ordinals[kept], readings.values[kept], readings.width)


def _scored(trial: _Trial) -> list[tuple[Any, ...]] | str:
    """Rows of scores, or the reason why the shorter data cannot be fitted."""
    try:
        with ThreadPoolExecutor(1) as alone:  # the trials already fill the cores
            fitted = fit(trial.graph, trial.past, **trial.options, executor=alone)
    except InputError as error:
        return str(error)
    timeline = fitted.timeline
    start = timeline.first + timeline.length  # before the origin, if the data had stopped early
    known = records(fitted)
    future = {key: one for key, one in trial.future.items() if key in known and len(known[key].values)}
    reach = max((int(one.ordinals[-1]) for one in future.values()), default=start) - start + 1
    if reach > MOST_HORIZON:
        return []
    forecast, origin, rows = fitted.forecast(reach), str(_period(timeline, trial.origin)), []
    for (name, region), readings in future.items():
        times = forecast.times[readings.ordinals - start].astype(str)
        for place, method, draws in _forecasts(trial, fitted, forecast, (name, region), start):
            value, ahead = float(readings.values[place]), int(readings.ordinals[place]) - trial.origin
            band = (float(draws[round(level * (len(draws) - 1))]) for level in (0.1, 0.5, 0.9))
            rows.append((origin, region, name, times[place], ahead, method, value, *band, rivals.crps(draws, value)))
    return rows


def _forecasts(
    trial: _Trial, fitted: Fit, forecast: Forecast, key: _Key, start: int
) -> Iterator[tuple[int, str, FloatArray]]:
    """Sorted draws for each later value. The rivals keep to the same bounds and whole steps as the model."""
    name, region = key[0], key[1] or fitted.regions[0]
    future, past, draws = trial.future[key], records(fitted)[key], forecast.draws(name, region)
    reading, season = fitted.model(region).find(name)[1], rivals.season_of(fitted.timeline)
    assert reading
    possible = reading.scale.values if future.width == 1 else reading.scale.smooth_values
    for place, ordinal in enumerate(future.ordinals.tolist()):
        end = ordinal - start + 1
        yield place, trial.method, np.sort(draws[:, end - future.width : end].mean(axis=1))
        if trial.method == MODEL:
            simple = {PERSISTENCE: rivals.persistence(past, ordinal)}
            if season > past.spacing:
                simple[SEASONAL] = rivals.seasonal_naive(past, ordinal, season)
            yield from ((place, method, possible(reading.scale.scores(one))) for method, one in simple.items())


def _period(timeline: Timeline, ordinal: int) -> pd.Period:
    return timeline.periods([ordinal - timeline.first])[0]
