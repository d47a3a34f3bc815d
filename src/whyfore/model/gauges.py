"""Each indicator made ready for the model: linked to its concept, bounded, transformed and standardised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.errors import LimitError
from whyfore.graph.graph import Graph
from whyfore.indicators import Frequency, Indicators, Series
from whyfore.model.declarations import FEW_VALUES, completed, link_indicators
from whyfore.model.readings import NO_READINGS, Readings, align
from whyfore.model.scales import Scale, settled
from whyfore.model.settings import IndicatorSettings, Transform
from whyfore.model.sketch import Sketch
from whyfore.model.timeline import PACES, Timeline
from whyfore.model.transforms import choose_transforms, moves, raw_scale

MOST_STEPS = 100_000
MOST_DELAY = 400
_FLAT_SD = 0.25  # as a share of its value, for a series that never moved and has no declared range


@dataclass(frozen=True)
class Gauge:
    """One indicator in one region. A score is the mean of the `width` steps that end at its step."""

    name: str
    settings: IndicatorSettings
    scale: Scale
    steps: IntArray
    scores: FloatArray
    width: int
    sketch: Sketch | None
    seen: tuple[float, float] | None  # its least and greatest value

    @property
    def spacing(self) -> int:
        return self.sketch.spacing if self.sketch else 1

    @property
    def flat(self) -> bool:
        return len(self.scores) > 0 and not self.scores.any()


@dataclass(frozen=True)
class Measurements:
    """The gauges of every region, in the order of `settings`."""

    timeline: Timeline
    padding: int  # steps before the first value, for delays to reach back into
    settings: Mapping[str, IndicatorSettings]
    gauges: Mapping[str | None, Sequence[Gauge]]
    notes: tuple[str, ...]


def measure(
    graph: Graph, data: Indicators | None, declared: Mapping[str, Any], frequency: Frequency, linear: bool
) -> Measurements:
    """Without `linear`, each indicator gets the transform that its data favour."""
    by_name: dict[str, list[Series]] = {}
    for one in data.series() if data else ():
        by_name.setdefault(one.indicator, []).append(one)
    weeks52 = bool(data and data.weeks52)
    settings = link_indicators(declared, by_name, graph)
    settings = {name: completed(name, given, by_name[name]) for name, given in settings.items()}
    readings = {
        name: {one.region: align(one, given.covers or "mean", frequency, weeks52) for one in by_name[name]}
        for name, given in settings.items()
    }
    notes = [f"{name!r} has no values, and is left out." for name in settings if not _pooled(readings[name]).size]
    settings = {name: given for name, given in settings.items() if _pooled(readings[name]).size}
    timeline, padding = _timeline([r for name in settings for r in readings[name].values()], graph, frequency, weeks52)
    # A strength in real units is one number only where neither end is transformed.
    in_real_units = {end for edge in graph.edges if edge.strength is not None for end in (edge.cause, edge.effect)}
    gauges: dict[str | None, list[Gauge]] = {region: [] for region in (data.regions if data else ()) or (None,)}
    for name, given in settings.items():
        own = {region: one for region, one in readings[name].items() if len(one.values)}
        sketches = {region: Sketch(one.ordinals - timeline.first, one.spacing, timeline) for region, one in own.items()}
        transforms: dict[str | None, Transform] = dict.fromkeys(own, given.transform or "none")
        if given.transform is None and not linear and given.concept not in in_real_units:
            transforms = choose_transforms(given, own, sketches)
        settings[name] = given = given.model_copy(update={"transform": mode(transforms.values())})
        made = _gauges(name, given, own, sketches, transforms)
        for region, of_region in gauges.items():
            of_region.append(made.get(region) or made.get(None) or _empty_gauge(list(made.values())))
        notes += _notes(name, made, sum(one.incomplete for one in own.values()), timeline)
    return Measurements(timeline, padding, settings, gauges, tuple(notes))


def _timeline(readings: Sequence[Readings], graph: Graph, frequency: Frequency, weeks52: bool) -> tuple[Timeline, int]:
    longest = max((edge.delay or 0 for edge in graph.edges), default=0)
    if longest > MOST_DELAY:
        raise LimitError(f"An edge has a delay of {longest:,} steps, and the limit is {MOST_DELAY}. Use a longer step.")
    padding = max(longest, PACES[frequency].delays[-1]) + 1
    seen = [one for one in readings if len(one.values)]
    if seen:
        first, last = min(int(r.ordinals[0]) - r.width + 1 for r in seen), max(int(r.ordinals[-1]) for r in seen)
    else:
        first = last = pd.Period.now(frequency).ordinal
    # Concepts that are never seen need some years to settle into their usual spread.
    first = min(first, last + 1 - max(15, round(3 * 365.25 / PACES[frequency].days)))
    if last - first >= MOST_STEPS:
        raise LimitError(f"The data span {last - first:,} steps, and the limit is {MOST_STEPS:,}. Use a longer step.")
    return Timeline(frequency, weeks52, first - padding, last + 1 - first + padding), padding


def _pooled(readings: Mapping[str | None, Readings]) -> FloatArray:
    return np.concatenate([one.values for one in (NO_READINGS, *readings.values())])


def _gauges(
    name: str,
    settings: IndicatorSettings,
    readings: Mapping[str | None, Readings],
    sketches: Mapping[str | None, Sketch],
    transforms: Mapping[str | None, Transform],
) -> dict[str | None, Gauge]:
    """Each region is standardised by itself. One that never moved borrows the spread of those that did."""
    direction, gauges = settings.direction or 1, {}
    scales = {
        region: raw_scale(one.values, settings, transforms[region]).standardised(one.values, None, direction)
        for region, one in readings.items()
        if moves(one.values) and settings.kind != "switch"
    }
    borrowed = [1 / abs(scale.typical_slope) for scale in scales.values()]
    for region, one in readings.items():
        scale = scales.get(region)
        if scale is None:
            raw, value = raw_scale(one.values, settings, transforms[region]), float(one.values[0])
            assumed = (raw.high - raw.low) / 2 if raw.high - raw.low < np.inf else _FLAT_SD * abs(value) or 1.0
            sd = float(np.median(borrowed)) if borrowed else assumed
            scale = raw.standardised(one.values, sd * float(raw.slopes(value)), direction)
        if scale.whole and np.any(one.values != np.round(one.values)) and settings.covers == "total" and one.width > 1:
            scale = replace(scale, kind="amount")  # a year's count, shared among its steps, is a rate
        sketch, seen = sketches[region], (float(one.values.min()), float(one.values.max()))
        scores = settled(scale.scores(one.values))
        gauges[region] = Gauge(name, settings, scale, sketch.steps, scores, one.width, sketch, seen)
    return gauges


def _empty_gauge(others: Sequence[Gauge]) -> Gauge:
    """For a region without this indicator: the scale of the middle region that has it."""
    middle = sorted(others, key=lambda gauge: float(gauge.scale.smooth_values(0.0)))[len(others) // 2]
    return replace(middle, steps=NO_READINGS.ordinals, scores=NO_READINGS.values, width=1, sketch=None, seen=None)


def _notes(name: str, gauges: Mapping[str | None, Gauge], incomplete: int, timeline: Timeline) -> list[str]:
    def where(regions: Sequence[str | None]) -> str:
        return "" if len(regions) == len(gauges) else f" in {listed([str(region) for region in regions])}"

    notes = []
    if short := [region for region, gauge in gauges.items() if len(gauge.scores) < FEW_VALUES]:
        notes.append(
            f"{name!r} has under {FEW_VALUES} values{where(short)}, so its forecast rests mostly on the prior."
        )
    if flat := [region for region, gauge in gauges.items() if gauge.flat and region not in short]:
        unranged = gauges[flat[0]].settings.max == np.inf and len(flat) == len(gauges)
        advice = " Declare its min and max to say how far it can move." if unranged else ""
        notes.append(f"{name!r} is flat: it never moved{where(flat)}, so the size of its changes is assumed.{advice}")
    if incomplete:
        notes.append(f"{name!r}: {timeline.step}s that its values cover only in part ({incomplete}) are left out.")
    return notes


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names in a sentence."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
