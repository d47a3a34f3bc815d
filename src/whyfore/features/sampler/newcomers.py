"""Rows that the fit has not seen, under one draw."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.features.models import CLUSTERS, Model
from whyfore.features.sampler.chain import Draw
from whyfore.features.sampler.predictive import make_row
from whyfore.features.sampler.row_moves import make_scratch
from whyfore.features.sampler.rows import update_rows
from whyfore.features.sampler.state import make_layers

_PRIOR_STEPS, _SETTLING_STEPS, _SPARE_SLOTS = 6, 3, 12


class Annealed(NamedTuple):
    """Each row's features, and the log of an unbiased estimate of its density."""

    features: BoolArray
    log_density: FloatArray


def anneal(model: Model, draw: Draw, values: FloatArray, reals: int, steps: int, rng: Generator) -> Annealed:
    """Annealed importance sampling over each row's features and categories, new ones included."""
    count = draw.links.shape[1]
    room = max(count, len(draw.links) // 2) + _SPARE_SLOTS
    fitted = make_layers(model.layout, room, draw.features, draw.categories, draw.links)
    layers = fitted._replace(
        present=np.zeros((len(values), 1 + room), np.int8), members=np.zeros((len(values), len(fitted.sizes)), np.int8)
    )
    if model.layout == CLUSTERS:
        layers.members[:, 0] = 1
    known = np.zeros((1 + count, 1 + count))
    row = make_row(1 + room, np.arange(1 + count), known, draw.weights, draw.rates.spread, layers.extent, reals)
    heats = np.concatenate([np.zeros(_PRIOR_STEPS), np.linspace(0, 1, steps + 1)[1:] ** 3, np.ones(_SETTLING_STEPS)])
    evidence = np.zeros(len(values))
    update_rows(
        model.layout, values, np.nan_to_num(values), draw.noise, row, layers, make_scratch(layers), draw.rates,
        draw.rows + 1, 0.0, heats, evidence, rng,
    )  # fmt: skip
    constants = ~np.isnan(values[:, :reals]) @ np.log(2 * np.pi * draw.noise[:reals]) / 2
    return Annealed(layers.present[:, 1 : 1 + count] != 0, evidence - constants)
