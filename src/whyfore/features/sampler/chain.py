"""Running one chain, and the draws that it keeps."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.features.models import Model, Priors
from whyfore.features.sampler.likelihood import log_densities
from whyfore.features.sampler.start import start
from whyfore.features.sampler.state import Cells, Flags, Rates, State
from whyfore.features.sampler.sweep import sweep

_MOST_DRAWS = 100


@dataclass(frozen=True)
class Draw:
    """One draw from the posterior, in standard units. Its features and categories are in no fixed order."""

    rows: int
    feature_bits: NDArray[np.uint8]
    category_bits: NDArray[np.uint8]
    links: Flags  # (categories, features)
    weights: FloatArray  # (1 + features, columns), the baseline first
    noise: FloatArray
    rates: Rates
    log_likelihood: float

    @property
    def features(self) -> BoolArray:
        """Z, shaped (rows, features)."""
        return np.unpackbits(self.feature_bits, axis=1, count=self.rows).view(np.bool_).T

    @property
    def categories(self) -> BoolArray:
        """C, shaped (rows, categories)."""
        return np.unpackbits(self.category_bits, axis=1, count=self.rows).view(np.bool_).T

    def means(self, features: BoolArray) -> FloatArray:
        """The mean of each cell, for rows with these features."""
        means = features.astype(np.float64) @ self.weights[1:]
        means += self.weights[0]
        return means


@dataclass(frozen=True)
class Job:
    """All that one chain needs."""

    model: Model
    priors: Priors
    cells: Cells
    most_features: int
    centred: bool
    sweeps: int
    rng: Generator


def run_chain(job: Job) -> list[Draw]:
    """Warm up, discard the first third of the sweeps or a little more, and keep evenly spaced draws of the rest."""
    state = start(job.model, job.priors, job.cells, job.most_features, job.centred, job.rng)
    usable = job.sweeps - job.sweeps // 3
    spacing = max(2, -(-usable // _MOST_DRAWS))
    draws = []
    for left in range(job.sweeps, 0, -1):
        sweep(state, job.rng)
        if left <= usable and (left - 1) % spacing == 0:
            draws.append(_keep(state))
    return draws


def _keep(state: State) -> Draw:
    layers, cells, used, categories = state.layers, state.cells, state.features, state.categories
    weights = state.weights[used]
    densities = log_densities(cells.values, cells.reals, state.design() @ weights, state.noise)
    return Draw(
        len(cells.values),
        np.packbits(layers.present.T[used[1:]], axis=1),
        np.packbits(layers.members.T[categories], axis=1),
        layers.links[np.ix_(categories, used[1:])],
        weights,
        state.noise.copy(),
        state.rates,
        float(densities.sum(where=cells.seen)),
    )
