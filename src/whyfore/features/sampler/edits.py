"""Changes of basis that the warm-up tries. Each gives a new Z; weights are in units of the noise."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.sparse.csgraph import connected_components

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.features.sampler.likelihood import expected_cells
from whyfore.features.sampler.state import State

_OF_EACH_KIND = 6
_LEAST_COSINE = 0.35
_LEAST_OVERLAP = 0.6  # above 1/2, subtracting the shorter weights from the longer shortens them


def additions(state: State, features: BoolArray, rng: Generator) -> Iterator[BoolArray]:
    """Split the rows along the residuals' main direction."""
    scaled = state.filled / np.sqrt(state.noise)
    residuals = (scaled - state.design() @ (state.weights[state.features] / np.sqrt(state.noise))) * state.cells.seen
    direction = rng.standard_normal(len(state.noise))
    for _ in range(10):
        direction = (residuals @ direction) @ residuals
        direction /= max(np.abs(direction).max(), 1e-300)
    along = residuals @ direction
    for split in (along > along.std(), along < -along.std(), along > 2 * along.std(), along < -2 * along.std()):
        yield np.column_stack([features, split])
    # Other features may have taken up part of a missing one, which blurs it in the residuals but not in the table.
    for values in (along, scaled @ direction):
        yield np.column_stack([features, _two_means(values)])


def coincidences(state: State, features: BoolArray) -> Iterator[BoolArray]:
    """Add a feature for the rows with yes in two binary columns, for the pairs that coincide most beyond the fit."""
    values = state.cells.values[:, state.cells.reals :]
    if values.shape[1] < 2:
        return
    means = state.design() @ state.weights[state.features, state.cells.reals :]
    residuals = np.nan_to_num(values - expected_cells(means, 0))
    residuals /= np.linalg.norm(residuals, axis=0).clip(min=1e-300)
    correlations = np.triu(residuals.T @ residuals, 1)
    for _ in range(2):
        pair = np.unravel_index(correlations.argmax(), correlations.shape)
        if correlations[pair] * len(values) ** 0.5 > 3:
            yield np.column_stack([features, (values[:, pair] > 0).all(axis=1)])
        correlations[pair] = 0


def _two_means(values: FloatArray) -> BoolArray:
    """The smaller side of the split that leaves the least variance."""
    ordered, below = np.sort(values), np.arange(1, len(values))
    between = (ordered - ordered.mean()).cumsum()[:-1] ** 2 / (below * below[::-1])
    above = values > ordered[between.argmax()]
    return np.asarray(above ^ (above.mean() > 0.5))


def reductions(features: BoolArray, weights: FloatArray, rng: Generator) -> Iterator[BoolArray]:
    """Shorten weights by subtracting one from another: in each knot of overlapping features, then in pairs."""
    overlaps = np.abs(weights @ weights.T)
    shortens = np.triu(overlaps > _LEAST_OVERLAP * np.minimum.outer(overlaps.diagonal(), overlaps.diagonal()), 1)
    _, knot_of = connected_components(shortens | (_cosines(weights) > _LEAST_COSINE), directed=False)
    knots = [knot_of == knot for knot in np.unique(knot_of[shortens.any(axis=1)]) if (knot_of == knot).sum() > 2]
    pairs = [np.isin(np.arange(len(weights)), pair) for pair in rng.permutation(np.argwhere(shortens))[:_OF_EACH_KIND]]
    for knot in knots + pairs:
        yield np.hstack([features[:, ~knot], _reduced(features[:, knot], weights[knot])])


def _reduced(features: BoolArray, weights: FloatArray) -> BoolArray:
    """Lattice reduction by pairs. Sums and differences of the true features reduce to the true ones, and to nothing."""
    amounts, sizes = features.astype(np.int64), (weights**2).sum(axis=1)
    for _ in range(4 * len(weights)):
        overlaps = weights @ weights.T
        left = overlaps.diagonal() > 0.2 * sizes
        gains = np.where(left & left[:, None], 2 * np.abs(overlaps) - overlaps.diagonal(), 0)
        np.fill_diagonal(gains, 0)
        longer, shorter = np.unravel_index(gains.argmax(), gains.shape)
        if gains[longer, shorter] <= 0:
            break
        sign = int(np.sign(overlaps[longer, shorter]))
        sizes[longer] = overlaps[shorter, shorter]
        weights[longer] -= sign * weights[shorter]
        amounts[:, shorter] += sign * amounts[:, longer]
    # A row's amount of a feature is now any whole number; the two commonest become off and on.
    return np.column_stack([_two_means(column.astype(np.float64)) for column in amounts.T[left]])


def drops(features: BoolArray, weights: FloatArray, rng: Generator) -> Iterator[BoolArray]:
    """Drop a feature, and hand its rows to the others whose weights add up, with signs, to its own."""
    overlaps = weights @ weights.T
    sizes, found = overlaps.diagonal(), []
    for k in range(len(weights)):
        signs, left, unexplained = np.zeros(len(weights), np.int8), overlaps[k].copy(), sizes[k]
        while True:
            gains = np.where((signs == 0) & (np.arange(len(weights)) != k), 2 * np.abs(left) - sizes, 0)
            if gains[j := int(gains.argmax())] <= 0:
                break
            signs[j] = np.sign(left[j])
            left, unexplained = left - signs[j] * overlaps[j], unexplained - gains[j]
        found.append((unexplained * features[:, k].sum() * rng.exponential(), k, signs))
    for _, k, signs in sorted(found, key=lambda entry: entry[:2])[:_OF_EACH_KIND]:
        yield np.delete(features + features[:, [k]] * signs > 0, k, axis=1)


def recombinations(features: BoolArray, weights: FloatArray) -> Iterator[BoolArray]:
    """Flip one feature wherever another is on, or wherever it is off, for the pairs whose weights overlap most."""
    first, second = np.triu_indices(len(weights), 1)
    overlap = _cosines(weights)[first, second]
    for pair in np.argsort(-overlap)[: _OF_EACH_KIND // 2]:
        for changed, other in ((first[pair], second[pair]), (second[pair], first[pair])):
            edit = features.copy()
            edit[:, changed] ^= features[:, other]
            yield edit
    for common in np.flatnonzero(features.mean(axis=0) > 0.5)[:_OF_EACH_KIND]:
        yield features ^ (np.arange(len(weights)) == common)


def _cosines(weights: FloatArray) -> FloatArray:
    units = weights / np.linalg.norm(weights, axis=1, keepdims=True)
    return np.asarray(np.abs(units @ units.T))
