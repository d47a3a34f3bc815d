"""A search for a good basis of features, from which the chain starts.

A correct chain sticks in a wrong basis, such as a separate feature for the sum of two true ones, because leaving it
means changing many rows at once. The search makes such changes outright, lets a few sweeps settle each, and keeps
those that raise the joint probability. It is not MCMC, and no draw is kept from it.
"""

from collections.abc import Callable, Iterator
from itertools import zip_longest

import numpy as np
from numpy.random import Generator

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.features.models import FLAT, Priors, model_named
from whyfore.features.sampler.edits import additions, coincidences, drops, recombinations, reductions
from whyfore.features.sampler.merit import closeness, merit, promise
from whyfore.features.sampler.state import Cells, Rates, State, make_layers
from whyfore.features.sampler.sweep import redraw_cells, redraw_weights, sweep

_SETTLING_SWEEPS, _TRIAL_SWEEPS, _MOST_TRIALS, _PATIENCE, _TRIED_OF_EACH_KIND = 5, 8, 200, 2, 3
_LEAST_GAIN = 8.0  # about what the merit wanders by from one sweep to the next
_LATENT_ROUNDS = 5
_TIED_SHARES = (0.42, 0.58)


def search_basis(cells: Cells, priors: Priors, most_features: int, rng: Generator) -> State:
    """A state of the flat model, grown from no features."""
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
        to_beat, failures = merit(state) + _LEAST_GAIN, failures + 1
        for features in _promising_edits(state, rng):
            trial, trials = with_features(state, features, rng), trials + 1
            if _overtakes(trial, merit, to_beat, rng):
                state, failures = trial, 0
                break
    return state


def simplified(state: State, rng: Generator) -> State:
    """The basis with the shortest weights that fits about as well.

    Where one feature mostly comes with another, the flat model prefers "both" and "the other alone", which are more
    nearly independent. A layered model explains the dependence itself, so it should start from the plain features.
    """
    for _ in range(len(state.features)):
        to_beat = closeness(state) - 3 * _LEAST_GAIN
        edits = reductions(state.feature_columns(), state.scaled_weights(), rng)
        trials = (with_features(state, features, rng) for features in edits)
        simpler = next((trial for trial in trials if _overtakes(trial, closeness, to_beat, rng)), None)
        if simpler is None:
            break
        state = simpler
    return state


def oriented(state: State, rng: Generator) -> State:
    """Choose between each feature and its complement, which fit centred data equally well.

    The rarer side is the feature. If neither is clearly rarer, it is the side with the higher values.
    """
    features = state.feature_columns()
    shares, lowers = features.mean(axis=0), state.weights[state.features[1:]].sum(axis=1) < 0
    return with_features(state, features ^ ((shares > _TIED_SHARES[1]) | ((shares > _TIED_SHARES[0]) & lowers)), rng)


def with_features(state: State, features: BoolArray, rng: Generator) -> State:
    """A flat state with these features, and weights to suit."""
    edited = state.with_layers(make_layers(FLAT, len(state.weights) - 1, _varying(features)))
    redraw_weights(edited, rng)
    if state.cells.reals < len(state.noise):  # the values behind binary cells still suit the old features
        for _ in range(_LATENT_ROUNDS):
            redraw_cells(edited, rng)
            redraw_weights(edited, rng)
    return edited


def distinct_rows(features: BoolArray) -> tuple[BoolArray, IntArray, IntArray]:
    """The combinations that occur, the commonest first; each row's combination; and how many rows have each."""
    packed = np.ascontiguousarray(np.packbits(np.column_stack([features, np.ones(len(features), bool)]), axis=1))
    keys = packed.view(f"S{packed.shape[1]}").ravel()
    _, first, which, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return features[first[order]], np.argsort(order)[which], counts[order]


def _overtakes(trial: State, measure: Callable[[State], float], to_beat: float, rng: Generator) -> bool:
    """Sweep an edited state for as long as it gains fast enough to pass `to_beat`."""
    reached = measure(trial)
    for left in range(_TRIAL_SWEEPS, 0, -1):
        sweep(trial, rng)
        before, reached = reached, measure(trial)
        if reached > to_beat or to_beat - reached > (reached - before) * left / 2:
            break
    return reached > to_beat


def _varying(features: BoolArray) -> BoolArray:
    users = np.count_nonzero(features, axis=0)
    return features.compress((users > 0) & (users < len(features)), axis=1)


def _promising_edits(state: State, rng: Generator) -> Iterator[BoolArray]:
    """The best few edits of each kind as they stand, before any sweep; the best of every kind first."""
    features, weights = state.feature_columns(), state.scaled_weights()
    kinds = [drops(features, weights, rng), reductions(features, weights, rng), recombinations(features, weights)]
    if features.shape[1] < len(state.weights) - 1:
        kinds += [additions(state, features, rng), coincidences(state, features)]
    squares, ranked = np.einsum("nd,nd->d", state.filled, state.filled), []
    for edits in kinds:
        scored = [(promise(state, edit, squares), edit) for edit in edits]
        ranked.append(sorted(scored, key=lambda pair: -pair[0])[:_TRIED_OF_EACH_KIND])
    for tier in zip_longest(*ranked):
        yield from (edit for _, edit in sorted(filter(None, tier), key=lambda pair: -pair[0]))
