"""The forecasts that need no model, and the score by which all are judged."""

import numpy as np
from scipy.special import ndtri

from whyfore.common.arrays import FloatArray
from whyfore.model.readings import Readings
from whyfore.model.timeline import Timeline

_NORMAL = ndtri((np.arange(199) + 0.5) / 199)
_FEWEST_CHANGES = 5


def crps(ordered: FloatArray, actual: float) -> float:
    """E|X − y| − E|X − X'| / 2 over sorted draws (Gneiting and Raftery, 2007). For one draw, the absolute error."""
    count = len(ordered)
    return float(np.abs(ordered - actual).mean() - (2 * np.arange(count) + 1 - count) @ ordered / count**2)


def persistence(past: Readings, ordinal: int) -> FloatArray:
    """Sorted draws around the last value."""
    return _from(past, len(past.values) - 1, ordinal)


def seasonal_naive(past: Readings, ordinal: int, season: int) -> FloatArray:
    """Sorted draws around the latest value at the same point of the season, or else at the nearest point on record."""
    offsets = (ordinal - past.ordinals) % season
    distances = np.minimum(offsets, season - offsets)
    return _from(past, int(np.flatnonzero(distances == distances.min())[-1]), ordinal)


def season_of(timeline: Timeline) -> int:
    """The steps in a week for daily data, and otherwise in a year."""
    return 7 if timeline.frequency == "D" else round(timeline.per_year)


def _from(past: Readings, place: int, ordinal: int) -> FloatArray:
    """The spread is that of the changes on record over the same distance, or a random walk's if they are too few."""
    distance = ordinal - int(past.ordinals[place])
    _, later, earlier = np.intersect1d(past.ordinals, past.ordinals + distance, True, return_indices=True)
    squares = (past.values[later] - past.values[earlier]) ** 2
    if len(squares) < _FEWEST_CHANGES:
        squares = np.diff(past.values) ** 2 / np.diff(past.ordinals) * distance
    return np.asarray(past.values[place] + np.sqrt(squares.mean() if len(squares) else 0) * _NORMAL)
