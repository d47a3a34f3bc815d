"""Where a chain starts: a searched basis, spread to all rows, with the model's categories laid over it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.features.models import CLUSTERS, FLAT, Model, Priors
from whyfore.features.sampler.screening import screen
from whyfore.features.sampler.state import Cells, Flags, State, make_cells, make_layers, most_categories
from whyfore.features.sampler.sweep import redraw_cells, redraw_weights, sweep
from whyfore.features.sampler.warmup import distinct_rows, oriented, search_basis, simplified

_MOST_SEARCHED_ROWS, _MOST_COMBINATIONS, _BLOCK = 2_000, 256, 8_192
_FAILURE, _ESCAPE, _INHIBITION = 0.1, 0.05, 0.05


def start(model: Model, priors: Priors, cells: Cells, most_features: int, centred: bool, rng: Generator) -> State:
    """A state of `model` near a high peak of its posterior."""
    searched = cells
    if len(cells.values) > _MOST_SEARCHED_ROWS:
        sample = rng.choice(len(cells.values), _MOST_SEARCHED_ROWS, replace=False)
        searched = make_cells(cells.values[sample], cells.reals, cells.rounding)
    state = search_basis(searched, priors, most_features, rng)
    if model.layout != FLAT:
        state = simplified(state, rng)
    if centred:
        state = oriented(state, rng)
    if searched is not cells:
        state = _spread(state, cells, rng)
    return state if model.layout == FLAT else _layered(state, model, rng)


def _spread(state: State, cells: Cells, rng: Generator) -> State:
    """Give every row of the whole table the nearest of the combinations that the sample shows."""
    combinations = distinct_rows(state.feature_columns())[0][:_MOST_COMBINATIONS]
    nearest = _nearest(state, cells, np.nan_to_num(cells.values), combinations)
    spread = _recast(state, state.model, cells, combinations[nearest])
    spread.filled = np.nan_to_num(cells.values)
    for _ in range(3):
        sweep(spread, rng)
    return spread


def _layered(state: State, model: Model, rng: Generator) -> State:
    features = state.feature_columns()
    failure, escape = _FAILURE if model.noisy else 0.0, _ESCAPE if model.inhibits else 1.0
    if model.layout == CLUSTERS:
        combinations, cluster, _ = distinct_rows(features)
        room = most_categories(CLUSTERS, len(state.weights) - 1) * 3 // 4
        if len(combinations) > room:
            combinations = combinations[:room]
            cluster = np.where(cluster < room, cluster, _nearest(state, state.cells, state.filled, combinations))
        members, links = cluster[:, None] == np.arange(len(combinations)), combinations.astype(np.int8)
    else:
        strengths = state.scaled_weights() ** 2
        known = state.cells.seen @ strengths.T >= strengths.sum(axis=1) / 2
        members, links = screen(features, known, failure, escape)
    carried = members.astype(np.float32) @ (links == 1) > 0
    layered = _recast(state, model, state.cells, carried & features if model.noisy else carried, members, links)
    layered.rates = state.rates._replace(failure=failure, escape=escape, inhibition=_INHIBITION * model.inhibits)
    redraw_cells(layered, rng)
    redraw_weights(layered, rng)
    return layered


def _recast(
    state: State, model: Model, cells: Cells, features: BoolArray, members: BoolArray | None = None,
    links: Flags | None = None,
) -> State:  # fmt: skip
    """A state with the same weights, in which the features of `state` belong to other rows or categories."""
    if links is not None:
        links = links * (links == 1).any(axis=0)  # nothing inhibits a feature that nothing carries
    weights = np.zeros_like(state.weights)
    weights[: len(state.features)] = state.weights[state.features]
    layers = make_layers(model.layout, len(weights) - 1, features, members, links)
    return replace(state, model=model, cells=cells, layers=layers, weights=weights)


def _nearest(state: State, cells: Cells, filled: FloatArray, combinations: BoolArray) -> IntArray:
    """For each row, the combination of features whose mean is nearest to the cells that were seen."""
    weights = state.weights[state.features]
    means = weights[0] + combinations @ weights[1:]
    nearest = np.empty(len(filled), np.int64)
    for first in range(0, len(filled), _BLOCK):
        block = slice(first, first + _BLOCK)
        precision = cells.seen[block] / state.noise
        nearest[block] = (precision @ (means**2).T - 2 * (precision * filled[block]) @ means.T).argmin(axis=1)
    return nearest
