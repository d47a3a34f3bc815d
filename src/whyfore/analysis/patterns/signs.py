"""What patterns are made of: yes-or-no signs, laid out by place and time."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

from whyfore.common.arrays import BoolArray, FloatArray


@dataclass(frozen=True)
class Signs:
    """Signs such as "low rain". Those that share a `subject` exclude each other, and stand side by side."""

    names: tuple[str, ...]
    subjects: tuple[str, ...]
    values: FloatArray  # (places, times, signs): 1, 0, or NaN if unknown

    @cached_property
    def known(self) -> BoolArray:
        """Where and when anything is known, shaped (places, times)."""
        return np.asarray(~np.isnan(self.values).all(axis=2))

    @cached_property
    def rows(self) -> FloatArray:
        """A row of signs for each known place and time."""
        return self.values[self.known]

    def unentangled(self) -> FloatArray:
        """The rows, with a sign unknown wherever its opposite shows, so that "high, so not low" is no pattern."""
        rows = self.rows.copy()
        for sign in range(1, len(self.names)):
            if self.subjects[sign] == self.subjects[sign - 1]:
                rows[rows[:, sign - 1] == 1, sign] = np.nan
        return rows

    def coincidence(self, sign: int, others: Iterable[int]) -> float:
        """How many standard deviations more often a sign meets the others than when it is shifted in time.

        Shifting keeps its spells and its spread over places. Slow series coincide by chance far more often than
        independent rows would, and the model, which takes rows as independent, cannot tell.
        """
        own = self._centred(sign)
        rest = sum((self._centred(one) for one in others if self.subjects[one] != self.subjects[sign]), 0 * own)
        times = own.shape[1]
        by_shift, near = fft.irfft((fft.rfft(own) * fft.rfft(rest).conj()).sum(axis=0), times), max(times // 10, 1)
        if_independent = (own**2).sum() * (rest**2).sum() / self.known.sum()
        variance = max(np.mean(by_shift[near : times - near + 1] ** 2), if_independent)
        return float(by_shift[0] / np.sqrt(variance)) if variance else 0.0

    def _centred(self, sign: int) -> FloatArray:
        return np.nan_to_num(self.values[:, :, sign] - np.nanmean(self.rows[:, sign]))
