"""A search for a good basis of features, from which the chain starts.

A correct chain sticks in a wrong basis, such as a separate feature for the sum of two true ones, because leaving it
means changing many rows at once. The search makes such changes outright, lets a few sweeps settle each, and keeps
those that raise the joint probability. It is not MCMC, and no draw is kept from it.
"""

import math
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, gammaln

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.features.models import FLAT, Priors, model_named
from whyfore.features.prior import harmonic
from whyfore.features.sampler.edits import additions, drops, recombinations, reductions
from whyfore.features.sampler.likelihood import log_densities
from whyfore.features.sampler.state import Cells, Rates, State, make_layers
from whyfore.features.sampler.sweep import redraw_weights, sweep, weight_posterior

_SETTLING_SWEEPS, _TRIAL_SWEEPS, _MOST_TRIALS, _PATIENCE, _TRIED_OF_EACH_KIND = 5, 8, 300, 2, 3
_LEAST_GAIN = 8.0  # about what the log joint wanders by from one sweep to the next
_TIED_SHARES = (0.42, 0.58)


def search_basis(cells: Cells, priors: Priors, most_features: int, correlated: bool, rng: Generator) -> State:
    """A state of the flat model. With `correlated`, a basis is not marked down because its features go together."""
    rows, columns = cells.values.shape
    state = State(
        model_named("ibp"), priors, cells, make_layers(FLAT, most_features, np.zeros((rows, 0))),
        Rates(1.0, 1.0, 1.0, 0.0, 1.0, 0.0), np.nan_to_num(cells.values), np.zeros((1 + most_features, columns)),
        np.ones(columns),
    )  # fmt: skip
    redraw_weights(state, rng)
    trials = failures = 0
    while trials < _MOST_TRIALS and failures < _PATIENCE:
        for _ in range(_SETTLING_SWEEPS if failures else 1):
            sweep(state, rng)
        to_beat = _log_joint(state, features_of(state), correlated, observed=True) + _LEAST_GAIN
        failures += 1
        for features in _promising_edits(state, correlated, rng):
            trial, trials = with_features(state, features, rng), trials + 1
            if _overtakes(trial, to_beat, correlated, rng):
                state, failures = trial, 0
                break
    return state


def oriented(state: State, rng: Generator) -> State:
    """Choose between each feature and its complement, which fit centred data equally well.

    The rarer side is the feature. If neither is clearly rarer, it is the side with the higher values.
    """
    features = features_of(state)
    shares, lowers = features.mean(axis=0), state.weights[state.features[1:]].sum(axis=1) < 0
    return with_features(state, features ^ ((shares > _TIED_SHARES[1]) | ((shares > _TIED_SHARES[0]) & lowers)), rng)


def features_of(state: State) -> BoolArray:
    """Z without the baseline."""
    return np.asarray(state.layers.present.take(state.features[1:], axis=1) != 0)


def with_features(state: State, features: BoolArray, rng: Generator) -> State:
    """A flat state with these features, and weights to suit."""
    edited = state.with_layers(make_layers(FLAT, len(state.weights) - 1, _varying(features)))
    redraw_weights(edited, rng)
    return edited


def distinct_rows(features: BoolArray) -> tuple[BoolArray, IntArray, IntArray]:
    """The combinations that occur, the commonest first; each row's combination; and how many rows have each."""
    packed = np.ascontiguousarray(np.packbits(np.column_stack([features, np.ones(len(features), bool)]), axis=1))
    keys = packed.view(f"S{packed.shape[1]}").ravel()
    _, first, which, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return features[first[order]], np.argsort(order)[which], counts[order]


def _overtakes(trial: State, to_beat: float, correlated: bool, rng: Generator) -> bool:
    """Sweep an edited state for as long as it gains fast enough to pass `to_beat`."""
    reached = _log_joint(trial, features_of(trial), correlated, observed=True)
    for left in range(_TRIAL_SWEEPS, 0, -1):
        sweep(trial, rng)
        before, reached = reached, _log_joint(trial, features_of(trial), correlated, observed=True)
        if reached > to_beat or to_beat - reached > (reached - before) * left / 2:
            break
    return reached > to_beat


def _varying(features: BoolArray) -> BoolArray:
    return np.asarray(features[:, features.any(axis=0) & ~features.all(axis=0)])


def _promising_edits(state: State, correlated: bool, rng: Generator) -> Iterator[BoolArray]:
    """The best few edits of each kind as they stand, before any sweep; the best of every kind first."""
    features = features_of(state)
    weights = state.weights[state.features[1:]] / np.sqrt(state.noise)
    kinds = [drops(features, weights, rng), reductions(features, weights, rng), recombinations(features, weights)]
    if features.shape[1] < len(state.weights) - 1:
        kinds.append(additions(state, features, rng))
    ranked = []
    for edits in kinds:
        scored = [(_log_joint(state, edit, correlated, observed=False), edit) for edit in map(_varying, edits)]
        ranked.append(sorted(scored, key=lambda pair: -pair[0])[:_TRIED_OF_EACH_KIND])
    for tier in zip_longest(*ranked):
        yield from (edit for _, edit in sorted(filter(None, tier), key=lambda pair: -pair[0]))


def _log_joint(state: State, features: BoolArray, correlated: bool, observed: bool) -> float:
    """log p(X, Z) with the weights integrated out, and the noise and the weights' spread near their best values.

    With `observed`, only cells that were seen count, which compares states that have drawn the others differently.
    """
    cells, priors, spread = state.cells, state.priors, state.rates.spread
    design = np.column_stack([np.ones(len(features)), features])
    root, mean = weight_posterior(design, state.filled, spread)
    means = design @ mean
    residuals, counts = state.filled - means, np.full_like(cells.counts, len(design))
    if observed:
        residuals, counts = residuals * cells.seen, cells.counts
    squares = np.einsum("nd,nd->d", residuals, residuals) + counts * cells.rounding + 2 * priors.noise_precision[1]
    noise = squares / (counts + 2 * priors.noise_precision[0])
    noise[cells.reals :] = 1
    by_column = -0.5 * (counts * np.log(noise) + squares / noise)
    if observed and cells.reals < len(noise):
        binary = slice(cells.reals, None)
        by_column[binary] = np.nansum(
            log_densities(cells.values[:, binary], 0, means[:, binary], noise[binary]), axis=0
        )

    shape, rate = priors.weight_precision
    sizes = float((mean**2 / noise).sum() + len(noise) * (root**2).sum())
    spread = (sizes + 2 * rate) / (mean.size + 2 * shape)
    weights = len(noise) * np.log(root.diagonal()).sum() - mean.size / 2 * math.log(spread)
    return float(by_column.sum() + weights - (mean**2 / noise).sum() / (2 * spread) + _log_prior(features, correlated))


def _log_prior(features: BoolArray, correlated: bool) -> float:
    """The buffet's probability of the rows or, if `correlated`, the DP-IBP's with a cluster for each combination."""
    clustering = 0.0
    if correlated:
        features, _, counts = distinct_rows(features)
        rate = len(counts) / harmonic(int(counts.sum()))
        clustering = len(counts) * math.log(rate) + gammaln(counts).sum() + gammaln(rate) - gammaln(rate + counts.sum())
    rows, count = features.shape
    users = features.sum(axis=0).clip(min=1)
    return float(
        clustering
        + gammaln(count + 1)
        - (count + 1) * math.log1p(harmonic(rows))
        + betaln(users, rows - users + 1).sum()
    )
