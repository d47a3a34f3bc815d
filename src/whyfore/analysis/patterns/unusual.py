"""Which values are unusual for their own series, given its trend and season."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from whyfore.analysis.patterns.signs import Signs
from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.errors import InputError, LimitError, unknown_name
from whyfore.indicators import (
    FREQUENCIES,
    STEP_NAMES,
    Frequency,
    Indicators,
    Series,
    first_days,
    last_days,
    ordinals_of_days,
)

_FEWEST_VALUES, _MOST_CELLS = 8, 50_000_000
_YEAR, _KNOT_YEARS, _LEAST_SEASONAL_YEARS = 365.2425, 10, 1.7
_MOST_HARMONICS = {"D": 6, "W": 6, "M": 6, "Q": 2, "Y": 0}


class Calendar(NamedTuple):
    """What the places and times of some signs stand for."""

    regions: tuple[str | None, ...]
    first: int
    step: Frequency
    weeks52: bool


def unusual_values(data: Indicators, step: str | None, threshold: float) -> tuple[Signs, Calendar]:
    """A "high" and a "low" sign for each indicator. A series without a region counts in every region."""
    if not 0 < threshold <= 10:
        raise InputError(
            f"threshold counts standard deviations, so it must be above 0 and at most 10, not {threshold}."
        )
    chosen, scored = _step(data, step), []
    for series in data.series():
        firsts, lasts, values = _by_step(series, chosen, data.weeks52)
        if len(values) >= _FEWEST_VALUES and np.ptp(values) > 0:
            frequency = max(series.frequency, chosen, key=FREQUENCIES.index)
            starts, ends = (ordinals_of_days(days, chosen, data.weeks52) for days in (firsts, lasts))
            scored.append((series, starts, ends, surprises((firsts + lasts) / (2 * _YEAR), values, frequency)))
    indicators = {name: place for place, name in enumerate(dict.fromkeys(entry[0].indicator for entry in scored))}
    if len(indicators) < 2:
        raise InputError(
            f"Patterns need at least two indicators that vary over {_FEWEST_VALUES} or more periods, and the data has "
            f"{len(indicators)}. Add more tables of data."
        )
    regions = {name: place for place, name in enumerate(data.regions or (None,))}
    first, last = min(entry[1].min() for entry in scored), max(entry[2].max() for entry in scored)
    if len(regions) * (last - first + 1) * len(indicators) > _MOST_CELLS:
        raise LimitError(f"Regions, periods and indicators make over {_MOST_CELLS:,} cells. Choose a longer step.")

    scores = np.full((len(regions), last - first + 1, len(indicators)), np.nan)
    for series, starts, ends, values in scored:  # an indicator's series without a region comes first
        lengths = ends - starts + 1
        times = np.repeat(starts - first - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
        places = slice(None) if series.region is None else regions[series.region]
        scores[places, times, indicators[series.indicator]] = np.repeat(values, lengths)
    flags = np.where(np.isnan(scores)[..., None], np.nan, scores[..., None] * (1, -1) > threshold)
    names = tuple(f"{side} {name}" for name in indicators for side in ("high", "low"))
    subjects = tuple(name for name in indicators for _ in range(2))
    return Signs(names, subjects, flags.reshape(*scores.shape[:2], -1)), Calendar(
        tuple(regions), int(first), chosen, data.weeks52
    )


def surprises(years: FloatArray, values: FloatArray, frequency: str) -> FloatArray:
    """Departures from a robust fit of trend and season, in standard deviations for the time of year.

    A positive series is judged by its logarithm if that fits better. A departure of less than half the series'
    smallest step, such as half a phase, counts as none.
    """
    span = np.ptp(years)
    harmonics = min(_MOST_HARMONICS[frequency], len(values) // 6) if span >= _LEAST_SEASONAL_YEARS else 0
    angles = 2 * np.pi * years[:, None] * np.arange(1, harmonics + 1)
    pieces = min(int(span // _KNOT_YEARS), len(values) // 15) + 1
    trend = (years[:, None] - np.linspace(years.min(), years.max(), pieces, endpoint=False)).clip(min=0) / span
    design = np.column_stack([np.ones(len(years)), trend, np.sin(angles), np.cos(angles)])

    departures = plain = _departures(design, values)
    if values.min() > 0:
        logged = _departures(design, np.log(values))
        if np.abs(logged).mean() * np.exp(np.log(values).mean()) < np.abs(plain).mean():
            departures, plain = logged, values * -np.expm1(-logged)
    typical = np.asarray(np.abs(departures).mean() + 1e-300)
    if harmonics:
        month = (years % 1 * 12).astype(np.int64)
        typical = ((np.bincount(month, np.abs(departures)) + 4 * typical) / (np.bincount(month) + 4))[month]
    real = np.abs(plain) >= max(np.diff(np.unique(values)).min() / 2, 1e-6 * np.ptp(values))
    return np.asarray(departures * real / (typical * np.sqrt(np.pi / 2)))


def _departures(design: FloatArray, values: FloatArray) -> FloatArray:
    """Residuals of a regression in which Huber's weights keep the unusual values from bending the fit."""
    centred, weights = values - values.mean(), np.ones(len(values))
    for _ in range(4):
        weighted = design.T * weights
        usual = design @ np.linalg.solve(weighted @ design + 1e-9 * np.eye(len(weighted)), weighted @ centred)
        sizes = np.abs(centred - usual) + 1e-300
        weights = np.minimum(sizes.mean() / sizes, 1)
    return np.asarray(centred - usual)


def _step(data: Indicators, step: str | None) -> Frequency:
    """The step asked for, or else the frequency that most indicators have; the longer if two tie."""
    by_name = {name: frequency for frequency, name in STEP_NAMES.items()}
    if step is not None:
        if step.lower() not in by_name:
            raise unknown_name("step", step, by_name)
        return by_name[step.lower()]
    names = (key.indicator for key in data.keys)
    counts = Counter(frequency for _, frequency in set(zip(names, data.fitting_steps(), strict=True)))
    return max(reversed(FREQUENCIES), key=lambda frequency: counts[frequency])


def _by_step(series: Series, step: Frequency, weeks52: bool) -> tuple[IntArray, IntArray, FloatArray]:
    """Each value's first and last day. A series finer than the step is averaged over each period."""
    seen = ~np.isnan(series.values)
    firsts, lasts, values = series.first_days()[seen], series.last_days()[seen], series.values[seen]
    if FREQUENCIES.index(series.frequency) >= FREQUENCIES.index(step):
        return firsts, lasts, values
    periods, which = np.unique(ordinals_of_days((firsts + lasts) // 2, step, weeks52), return_inverse=True)
    return (
        first_days(periods, step, weeks52),
        last_days(periods, step, weeks52),
        np.bincount(which, values) / np.bincount(which),
    )
