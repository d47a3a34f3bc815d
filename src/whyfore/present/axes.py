"""Scales and ticks for the small charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from whyfore.common.arrays import FloatArray
from whyfore.present.words import period_name

_SUFFIXES = ((1e12, "tn"), (1e9, "bn"), (1e6, "m"), (1e4, "k"))
_MOST_TIME_TICKS = 5


@dataclass(frozen=True)
class Axis:
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: ArrayLike, start: float, end: float) -> Axis:
        """With a little room beyond the least and the greatest value."""
        low, high = float(np.asarray(values).min()), float(np.asarray(values).max())
        room = 0.06 * (high - low) if high - low > 1e-9 * abs(high) else 0.1 * abs(high) or 1.0
        return cls(low - room, high + room, start, end)

    def __call__(self, values: ArrayLike) -> FloatArray:
        share = (np.asarray(values, dtype=np.float64) - self.low) / (self.high - self.low)
        return np.rint(10 * self.start + share * (10 * (self.end - self.start))) / 10

    def placed(self, labels: Sequence[tuple[float, str]]) -> list[tuple[float, str]]:
        """Each label at its value's pixel."""
        return list(zip(self([value for value, _ in labels]).tolist(), (text for _, text in labels), strict=True))

    def ticks(self, whole: bool = False) -> list[tuple[float, str]]:
        """Two to six round values: the pixel and the label of each."""
        rough = (self.high - self.low) / 5.5
        power = 10.0 ** math.floor(math.log10(rough))
        step = max(next(power * times for times in (1, 2, 5, 10) if power * times >= rough), float(whole))
        values = [step * count for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        size, suffix = next((pair for pair in _SUFFIXES if max(-self.low, self.high) >= pair[0]), (1.0, ""))
        size = 1e3 if suffix == "k" else size
        decimals = max(0, -math.floor(math.log10(step / size) + 1e-9))
        labels = (f"{value / size:,.{decimals}f}{suffix}".replace("-", "−") if value else "0" for value in values)
        return self.placed(list(zip(values, labels, strict=True)))


def line(xs: FloatArray, ys: FloatArray) -> str:
    """An SVG path through these pixels."""
    return "M" + " ".join(f"{x:g},{y:g}" for x, y in zip(xs.tolist(), ys.tolist(), strict=True)) if len(xs) else ""


def area(xs: FloatArray, lows: FloatArray, highs: FloatArray) -> str:
    return line(np.concatenate([xs, xs[::-1]]), np.concatenate([lows, highs[::-1]])) + "Z"


def dots(xs: FloatArray, ys: FloatArray) -> str:
    """A path that round line caps turn into dots."""
    return "".join(f"M{x:g},{y:g}h0" for x, y in zip(xs.tolist(), ys.tolist(), strict=True))


@lru_cache(maxsize=64)
def time_ticks(origin: pd.Period, first: int, last: int) -> list[tuple[int, str]]:
    """Steps from `origin`, with labels: the starts of years if there are enough, or else evenly spaced periods."""
    periods = pd.period_range(origin + first - 1, origin + last)
    years = periods.year.to_numpy()
    starts = np.flatnonzero(np.diff(years))
    if len(starts) > 1:
        every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000) if len(starts) <= n * _MOST_TIME_TICKS)
        return [(first + int(at), str(years[at + 1])) for at in starts if years[at + 1] % every == 0]
    count = last - first + 1
    every = math.ceil(count / (2 if origin.freqstr[0] in "DW" else 3))
    return [(step, period_name(origin + step, short=True)) for step in range(first + (every - 1) // 2, last + 1, every)]
