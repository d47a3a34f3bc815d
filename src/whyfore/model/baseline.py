"""The part of a series that the calendar sets: a level, a trend and seasons."""

from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray


@dataclass(frozen=True)
class Baseline:
    """The trend rises by 1 from the step `first` to the step `last`. Later it fades by `fading` a step."""

    first: int
    last: int
    fading: float = 1.0
    cycles: tuple[float, ...] = ()  # in turns a step

    def features(self, steps: IntArray) -> FloatArray:
        """The rows 1, trend, then a cosine and a sine for each cycle."""
        beyond = np.maximum(steps - self.last, 0)
        faded = beyond if self.fading == 1 else self.fading * (1 - self.fading**beyond) / (1 - self.fading)
        trend = (steps - beyond + faded - (self.first + self.last) / 2) / max(self.last - self.first, 1)
        return np.concatenate([[np.ones(len(steps)), trend], waves(self.cycles, steps)])


def waves(cycles: tuple[float, ...], steps: IntArray) -> FloatArray:
    angles = 2 * np.pi * np.multiply.outer(cycles, steps)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1).reshape(2 * len(cycles), len(steps))
