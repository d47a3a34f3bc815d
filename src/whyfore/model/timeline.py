"""The model's steps, and what the length of a step implies."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from whyfore.common.arrays import IntArray
from whyfore.common.errors import unknown_name
from whyfore.indicators import FREQUENCIES, STEP_NAMES, Frequency, Indicators, day_range, ordinals_of_days, to_periods


class Pace(NamedTuple):
    """For one length of step: its days, the order of a series' own memory, the lags at which a delay may peak (the
    last is past its end), and how many harmonics the yearly season has."""

    days: float
    memory: int
    delays: tuple[int, ...]
    harmonics: int


PACES: dict[Frequency, Pace] = {
    "D": Pace(1, 8, (0, 1, 2, 3, 4, 7, 14, 22), 4),
    "W": Pace(7, 8, (0, 1, 2, 3, 4, 7, 11, 16), 8),
    "M": Pace(365.25 / 12, 13, (0, 1, 2, 3, 4, 5, 6, 9, 13), 6),
    "Q": Pace(365.25 / 4, 6, (0, 1, 2, 3, 4, 7), 2),
    "Y": Pace(365.25, 5, (0, 1, 2, 3), 0),
}


@dataclass(frozen=True)
class Timeline:
    """`length` steps from the ordinal `first`. The last is the latest with an observation, and forecasts follow it."""

    frequency: Frequency
    weeks52: bool
    first: int
    length: int

    @property
    def step(self) -> str:
        return STEP_NAMES[self.frequency]

    @property
    def pace(self) -> Pace:
        return PACES[self.frequency]

    @property
    def per_year(self) -> float:
        return 52 if self.weeks52 and self.frequency == "W" else 365.25 / self.pace.days

    @property
    def seasons(self) -> list[tuple[float, int]]:
        """The length in steps of each cycle that a series may follow, and its number of harmonics."""
        return [(self.per_year, self.pace.harmonics), *([(7, 3)] if self.frequency == "D" else [])]

    def periods(self, steps: ArrayLike) -> pd.PeriodIndex:
        return to_periods(self.first + np.asarray(steps), self.frequency, self.weeks52)

    def steps_of(self, period: pd.Period) -> IntArray:
        """The first and the last step that a period touches."""
        return ordinals_of_days(day_range(period, self.weeks52), self.frequency, self.weeks52) - self.first


def choose_frequency(step: str | None, data: Indicators | None) -> Frequency:
    """The step that is asked for. By default the data's finest, but days or weeks only if most series have them."""
    if step is not None:
        for frequency, name in STEP_NAMES.items():
            if name == str(step).strip().casefold():
                return frequency
        raise unknown_name("step", step, STEP_NAMES.values())
    ranks = sorted(map(FREQUENCIES.index, data.fitting_steps())) if data else []
    month = FREQUENCIES.index("M")
    return FREQUENCIES[max(ranks[0], min(ranks[len(ranks) // 2], month))] if ranks else "M"
