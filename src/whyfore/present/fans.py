"""What a fan chart shows, as plain data: a series' record, and the bands of its forecast or of a scenario's effect."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from whyfore.analysis.question import answer
from whyfore.analysis.record import record
from whyfore.common.arrays import FloatArray
from whyfore.indicators import FREQUENCIES
from whyfore.model.dynamics import Reading
from whyfore.model.fitted import Fit
from whyfore.model.forecast import Forecast, Outcome, summary
from whyfore.present.words import capital

_MOST_LEVELS = 10
_FEWEST_VALUES = 6
_MOST_POOLED = 40_000  # draws
_LEAST_PAST = {"D": 60, "W": 60, "M": 26, "Q": 16, "Y": 12}


@dataclass(frozen=True)
class Subject:
    """What a series is. `kind` is its indicator's, or "unmeasured" for a concept in standard deviations."""

    name: str
    concept: str
    unit: str
    kind: str

    @property
    def label(self) -> str:
        """For use within a sentence: "food prices (maize price)"."""
        return self.name if self.concept.casefold() in self.name.casefold() else f"{self.concept} ({self.name})"

    @property
    def title(self) -> str:
        return capital(self.label)

    @property
    def stepped(self) -> bool:
        """Whether it takes so few values that a median would hide a change."""
        return self.kind in ("ordinal", "switch")

    @property
    def whole(self) -> bool:
        return self.stepped or self.kind == "count"


@dataclass(frozen=True, eq=False)
class Fan:
    """`bands` has the mean and the quantiles q05 to q95 at each of `times`.

    The record lies at `past_steps`, which count from the first of `times` and so are negative. An ordered scale or a
    switch also has `chances`: for each level, its chance at each time. A difference has `p_increase` and `p_decrease`
    among its bands, and no record.
    """

    subject: Subject
    region: str | None
    times: pd.PeriodIndex
    bands: dict[str, FloatArray]
    past_steps: FloatArray = field(default_factory=lambda: np.zeros(0))
    past_values: FloatArray = field(default_factory=lambda: np.zeros(0))
    chances: dict[float, FloatArray] = field(default_factory=dict)
    latest: tuple[pd.Period, float] | None = None  # the last value on record, however old
    swing: float = 1.0  # one standard deviation of the series, by which a difference is large or small

    @property
    def is_difference(self) -> bool:
        return "p_increase" in self.bands

    @property
    def middle(self) -> FloatArray:
        """The one line that stands for it."""
        return self.bands["mean" if self.subject.stepped else "q50"]

    @property
    def peak(self) -> int:
        """The step at which a difference is greatest; the latest, if several are alike."""
        sizes = np.abs(self.middle if self.middle.any() else self.bands["mean"])
        return int(np.flatnonzero(sizes >= 0.999 * sizes.max())[-1])

    @property
    def size(self) -> float:
        """How far a difference reaches at most, in standard deviations."""
        return float(max(np.abs(self.bands[name]).max() for name in ("q10", "mean", "q90")) / self.swing)

    def chance_above(self, level: float, step: int = -1) -> float:
        """For an ordered scale."""
        return float(sum(chances[step] for higher, chances in self.chances.items() if higher > level))

    def to_json(self) -> dict[str, Any]:
        past_times = [str(self.times[0] + int(step)) for step in np.ceil(self.past_steps)]
        return {
            **vars(self.subject),
            "title": self.subject.title,
            "region": self.region,
            "times": self.times.astype(str).tolist(),
            **{name: band.tolist() for name, band in self.bands.items()},
            "past": {"steps": self.past_steps.tolist(), "times": past_times, "values": self.past_values.tolist()},
            "chances": {f"{level:g}": chances.tolist() for level, chances in self.chances.items()},
        }


def fan(forecast: Forecast, name: str, region: str | None = None, fit: Fit | None = None) -> Fan:
    """One indicator's or concept's forecast. With `fit` its record is the data, and without it the fitted level."""
    outcome = forecast.outcome(region, name)
    node, reading = outcome.simulation.dynamics.find(name)
    values, subject = outcome.values(node, reading), subject_of(forecast, name, fit)
    steps, past = _record(outcome, node, reading, region, fit)
    latest = None
    if reading and len(steps):
        latest = _own_period(forecast.times[0] + int(np.ceil(steps[-1])), reading.name, fit), float(past[-1])
    shown = steps >= -max(_LEAST_PAST[forecast.times.freqstr[0]], 2 * len(forecast.times))
    shown[-_FEWEST_VALUES:] = True
    levels = np.unique(values) if subject.stepped else ()
    chances = {float(level): (values == level).mean(axis=1) for level in levels} if len(levels) <= _MOST_LEVELS else {}
    return Fan(subject, region, forecast.times, summary(values), steps[shown], past[shown], chances, latest)


def difference_fan(
    forecast: Forecast, name: str, regions: Sequence[str | None] | None = None, fit: Fit | None = None
) -> Fan | None:
    """A scenario minus the baseline, or None if nothing differs.

    Several regions are pooled, which gives the effect in one of them taken at random. By default they are all that
    the scenario moves.
    """
    moved, swings = {}, []
    for region in forecast.regions if regions is None else regions:
        outcome = forecast.outcome(region, name)
        node, reading = outcome.simulation.dynamics.find(name)
        if not np.array_equal(outcome.paths[node], outcome.simulation.baseline[node]):
            moved[region] = answer(outcome, name, True)
            swings.append(abs(1 / reading.scale.typical_slope) if reading else 1.0)
    if not moved:
        return None
    values = np.hstack([one[:, :: 1 + one.shape[1] * len(moved) // _MOST_POOLED] for one in moved.values()])
    bands = summary(values) | {"p_increase": (values > 0).mean(axis=1), "p_decrease": (values < 0).mean(axis=1)}
    subject, only = subject_of(forecast, name, fit), next(iter(moved)) if len(moved) == 1 else None
    return Fan(subject, only, forecast.times, bands, swing=float(np.median(swings)))


def subject_of(forecast: Forecast, name: str, fit: Fit | None = None) -> Subject:
    """The series that `name` means. Its unit is known only with `fit`."""
    dynamics = forecast.outcomes[0].simulation.dynamics
    node, reading = dynamics.find(name)
    concept = dynamics.concepts[dynamics.nodes[node].concept]
    if reading is None:
        return Subject(concept, concept, "", "unmeasured")
    return Subject(reading.name, concept, unit_of(fit, reading.name) if fit else "", reading.scale.kind)


def unit_of(fit: Fit, indicator: str) -> str:
    """The unit that its file gives. A total is forecast for each step, whatever period its own values cover."""
    about = fit.data.about.get(indicator) if fit.data else None
    each = f"a {fit.step}" if fit.indicators[indicator].covers == "total" else ""
    return f"{about.unit if about else ''} {each}".strip()


def _own_period(step: pd.Period, indicator: str, fit: Fit | None) -> pd.Period:
    """A yearly value in a monthly model belongs to its year, and not to the month in which it is drawn."""
    if fit is None or fit.data is None:
        return step
    own = next(key.frequency for key in fit.data.keys if key.indicator == indicator)
    return step.asfreq(own) if FREQUENCIES.index(own) > FREQUENCIES.index(fit.timeline.frequency) else step


def _record(
    outcome: Outcome, node: int, reading: Reading | None, region: str | None, fit: Fit | None
) -> tuple[FloatArray, FloatArray]:
    dynamics, first = outcome.simulation.dynamics, outcome.simulation.steps[0]
    if fit and reading:
        seen = record(fit, reading.name, region or fit.regions[0])
        return seen.ordinals - fit.timeline.first - first - (seen.width - 1) / 2, seen.values
    levels = dynamics.levels[0, node] if node < len(dynamics.concepts) else np.zeros(0)
    steps = np.flatnonzero(np.isfinite(levels))
    ago = np.asarray(steps - first, dtype=np.float64)
    return ago, reading.scale.values(levels[steps]) if reading else levels[steps].astype(np.float64)
