"""An indicator's values laid on the model's steps, with nothing filled in."""

from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.indicators import Frequency, Series, first_days, last_days, ordinals_of_days
from whyfore.model.timeline import PACES

# How much of its usual cover a step needs before its finer values count.
_LEAST_COVER = {"mean": 0.6, "total": 0.85, "point": 0.6}


@dataclass(frozen=True)
class Readings:
    """Each value is the mean of the `width` steps that end at its ordinal."""

    ordinals: IntArray
    values: FloatArray
    width: int = 1
    incomplete: int = 0  # steps left out because their finer values cover too little of them

    @property
    def spacing(self) -> int:
        """The usual number of steps from one value to the next."""
        gaps = np.sort(np.diff(self.ordinals))
        return max(self.width, int(gaps[(len(gaps) - 1) // 2]) if len(gaps) else 1)


NO_READINGS = Readings(np.zeros(0, np.int64), np.zeros(0))


def align(series: Series, covers: str, frequency: Frequency, weeks52: bool) -> Readings:
    """Finer values are aggregated. A coarser one becomes a mean over its steps, or a point at their middle."""
    seen = np.isfinite(series.values)
    if not seen.any():
        return NO_READINGS
    values, firsts, lasts = series.values[seen], series.first_days()[seen], series.last_days()[seen]
    step_days = PACES[frequency].days
    width = float(np.median(lasts - firsts + 1)) / step_days
    if width < 0.75:
        return _aggregated(values, firsts, lasts, covers, frequency, weeks52)
    if covers == "total":
        steps = (lasts - firsts + 1) / step_days
        values = values / (steps if frequency == "W" != series.frequency else np.round(steps))
    whole = 1 if covers == "point" else round(width)
    ends = np.floor((firsts + lasts + (whole - 1) * step_days) / 2)
    ordinals, distinct = np.unique(ordinals_of_days(ends, frequency, weeks52), return_index=True)
    return Readings(ordinals, values[distinct], whole)


def _aggregated(
    values: FloatArray, firsts: IntArray, lasts: IntArray, covers: str, frequency: Frequency, weeks52: bool
) -> Readings:
    """Day by day, so that a week which straddles two months is shared between them."""
    lengths = lasts - firsts + 1
    days = np.repeat(lasts + 1 - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    ordinals, step, counts = np.unique(ordinals_of_days(days, frequency, weeks52), False, True, True)
    cover = counts / (last_days(ordinals, frequency, weeks52) - first_days(ordinals, frequency, weeks52) + 1)
    usual = np.quantile(cover, 0.75)
    if covers == "point":
        result = np.repeat(values, lengths)[np.cumsum(counts) - 1]
    elif covers == "total":
        result = np.bincount(step, np.repeat(values / lengths, lengths)) / (cover if usual > 0.95 else 1)
    else:
        parts = np.repeat(1 / lengths, lengths)
        result = np.bincount(step, np.repeat(values, lengths) * parts) / np.bincount(step, parts)
        result = result.clip(values.min(), values.max())
    # Events that are listed only on the days when they happen cover little of any step. Only the last is in doubt.
    kept = (cover >= _LEAST_COVER[covers] * usual) | (usual < 0.5)
    if covers == "total" and usual < 0.5:
        kept[-1] = (
            last_days(ordinals[-1], frequency, weeks52) - days[-1] < (1 - _LEAST_COVER[covers]) * PACES[frequency].days
        )
    return Readings(ordinals[kept], result[kept], incomplete=int((~kept).sum()))
