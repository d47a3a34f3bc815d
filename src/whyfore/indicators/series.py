"""One indicator in one region, as arrays."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.indicators.calendar import Frequency, first_days, last_days, to_periods


@dataclass(frozen=True, eq=False)
class Series:
    """Values in time order, at most one a period. A period with no row is absent; an empty cell is NaN.

    A value with span s at ordinal t covers the periods from t - (s - 1) // 2 to t + s // 2.
    """

    indicator: str
    region: str | None
    frequency: Frequency
    ordinals: IntArray
    values: FloatArray
    spans: IntArray
    censored: NDArray[np.int8]  # -1: the truth lies below the value (<2.5); +1: above it; 0: exact
    weeks52: bool = False  # the ordinals count weeks that come 52 to a year; see `calendar`

    def periods(self) -> pd.PeriodIndex:
        """Where each value sits."""
        return to_periods(self.ordinals, self.frequency, self.weeks52)

    def first_days(self) -> IntArray:
        """The first day that each value covers, counted from 1 January 1970."""
        return first_days(self.ordinals - (self.spans - 1) // 2, self.frequency, self.weeks52)

    def last_days(self) -> IntArray:
        """The last day that each value covers."""
        return last_days(self.ordinals + self.spans // 2, self.frequency, self.weeks52)
