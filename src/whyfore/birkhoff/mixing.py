"""How many independent draws a sample of matrices is worth."""

from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.common.diagnostics import effective_draws, rhat
from whyfore.common.errors import InputError

CHAINS = 4
FEWEST_DRAWS = 8 * CHAINS
_NUMBERS_AT_ONCE = 2**20


@dataclass(frozen=True)
class Mixing:
    """`effective_draws` is the smallest over the entries, and `rhat` the largest; under 1.01 the chains agree."""

    effective_draws: float
    rhat: float


def diagnose(draws: FloatArray) -> Mixing:
    """Judge what `sample` returned, as four chains one after another. Entries that cannot move are left out."""
    draws = np.asarray(draws, dtype=np.float64)
    if draws.ndim != 3 or len(draws) < FEWEST_DRAWS:
        raise InputError(f"At least {FEWEST_DRAWS} draws shaped (draws, rows, columns) are needed, not {draws.shape}.")
    length = len(draws) // CHAINS
    chains = [part[:length] for part in np.array_split(draws.reshape(len(draws), -1), CHAINS)]
    moving = np.flatnonzero(np.ptp(draws, axis=0) > 1e-11 * np.abs(draws.max(axis=0)))
    fewest, worst = float(len(draws)), 1.0
    for entries in np.array_split(moving, len(moving) * len(draws) // _NUMBERS_AT_ONCE + 1):
        if len(entries):
            traces = np.stack([chain[:, entries] for chain in chains])
            fewest, worst = min(fewest, effective_draws(traces).min()), max(worst, rhat(traces).max())
    return Mixing(float(fewest), float(worst))
