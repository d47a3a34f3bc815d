"""Geweke's (2004) joint-distribution test of the shipped sweep.

Independent draws of everything from the prior must match a chain that alternates one sweep with a fresh table.
The table has two real columns, one binary column and three missing cells, and every hyperparameter is sampled.
"""

from unittest import mock

import numpy as np

from whyfore.features.models import Priors, model_named
from whyfore.features.prior import draw_prior
from whyfore.features.sampler import sweep
from whyfore.features.sampler.state import Rates, State, make_cells, make_layers

ROWS, COLUMNS, REALS, MOST_FEATURES = 4, 3, 2, 40
MISSING = ([0, 2, 3], [0, 1, 2])
PRIORS = Priors((10, 5), (7, 5), (5, 5), (5, 2), (3, 6), (3, 6), (3, 5))
STATISTICS = (
    *("features", "categories", "on", "memberships", "carrying", "inhibiting", "shared by two rows"),
    *("shared categories", "first row", "residuals", "binary fit", "weights", "noise", *Rates._fields),
)


def state_from_prior(model, rng):
    def gamma(prior, size=None):
        return rng.gamma(prior[0], 1 / prior[1], size)

    rates = Rates(
        gamma(PRIORS.feature_rate),
        gamma(PRIORS.category_rate) if model.name != "ibp" else 1.0,
        1 / gamma(PRIORS.weight_precision),
        rng.beta(*PRIORS.failure) if model.noisy else 0.0,
        rng.beta(*PRIORS.escape) if model.inhibits else 1.0,
        rng.beta(*PRIORS.inhibition) if model.inhibits else 0.0,
    )
    settings = {name: value for name, value in rates._asdict().items() if name != "spread"}
    drawn = draw_prior(model.name, ROWS, rng=rng, **settings)
    layers = make_layers(model.layout, MOST_FEATURES, drawn.features, drawn.categories, drawn.links)
    noise = np.ones(COLUMNS)
    noise[:REALS] = 1 / gamma(PRIORS.noise_precision, REALS)
    weights = rng.standard_normal((1 + MOST_FEATURES, COLUMNS)) * np.sqrt(rates.spread * noise)
    values = np.zeros((ROWS, COLUMNS))
    values[MISSING] = np.nan
    cells = make_cells(values, REALS, np.zeros(COLUMNS))
    state = State(model, PRIORS, cells, layers, rates, np.zeros_like(values), weights, noise)
    redraw_table(state, rng)
    return state


def redraw_table(state, rng):
    """The sweep is shown nothing of the missing cells, or of the values behind the binary ones."""
    values = state.layers.present @ state.weights + rng.standard_normal((ROWS, COLUMNS)) * np.sqrt(state.noise)
    values[:, REALS:] = np.sign(values[:, REALS:])
    values[MISSING] = 0
    state.filled[:] = values
    values[MISSING] = np.nan
    state.cells.values[:] = values


def snapshot(state):
    present, members, links, sizes, carriers, _ = state.layers
    return (
        *(array.copy() for array in (present, sizes, carriers, state.weights, state.noise, state.cells.values)),
        np.count_nonzero(links),
        np.count_nonzero(members[0] & members[1]),
        state.rates,
    )


def statistics(snapshots):
    present, sizes, carriers, weights, noise, values, linked, together, rates = map(
        np.array, zip(*snapshots, strict=True)
    )
    means, on = present @ weights, present[:, :, 1:]
    carrying = carriers[:, 1:].sum(axis=1)
    return np.column_stack(
        [
            (carriers > 0).sum(axis=1),
            (sizes > 0).sum(axis=1),
            on.sum(axis=(1, 2)),
            sizes.sum(axis=1),
            carrying,
            linked - carrying,
            (on[:, 0] & on[:, 1]).sum(axis=1),
            together,
            on[:, 0].sum(axis=1),
            np.nansum(np.abs(values - means)[:, :, :REALS], axis=(1, 2)),
            np.nansum(np.tanh(values * means)[:, :, REALS:], axis=(1, 2)),
            (np.abs(weights).sum(axis=2) * (carriers > 0)).sum(axis=1),
            np.log(noise[:, 0]),
            rates,
        ]
    )


def prior_statistics(name, draws, seed=0):
    model, rng = model_named(name), np.random.default_rng([seed, 0])
    return np.vstack(
        [statistics([snapshot(state_from_prior(model, rng)) for _ in range(draws // 10)]) for _ in range(10)]
    )


def z_scores(name, prior, sweeps, seed=0, batches=40):
    """Each statistic's difference between the chain and `prior`, in standard errors from batch means."""
    rng = np.random.default_rng([seed, 1])
    state, means = state_from_prior(model_named(name), rng), []
    with mock.patch.object(sweep, "CANDIDATES", 2):  # so that four rows meet the subsampling of clusters
        for _ in range(batches):
            snapshots = []
            for _ in range(sweeps // batches):
                redraw_table(state, rng)
                sweep.sweep(state, rng)
                snapshots.append(snapshot(state))
            means.append(statistics(snapshots).mean(axis=0))
    error = np.sqrt(np.var(means, axis=0, ddof=1) / batches + prior.var(axis=0) / len(prior))
    return dict(zip(STATISTICS, (np.mean(means, axis=0) - prior.mean(axis=0)) / np.maximum(error, 1e-9), strict=True))
