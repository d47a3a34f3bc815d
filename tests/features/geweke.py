"""Geweke's (2004) joint-distribution test of the shipped sweep.

Independent draws of everything from the prior must match a chain that alternates one sweep with a fresh table.
The table has two real columns, one binary column and missing cells, and every hyperparameter is sampled.
"""

from typing import NamedTuple
from unittest import mock

import numpy as np

from whyfore.features.models import Priors, model_named
from whyfore.features.prior import draw_prior
from whyfore.features.sampler import sweep
from whyfore.features.sampler.state import Rates, State, make_cells, make_layers

COLUMNS, REALS = 3, 2


class Setting(NamedTuple):
    rows: int
    missing: tuple[list[int], list[int]]
    priors: Priors
    slots: int = 40


# Weights are as small as the noise, so that proposals often pass and a short run mixes.
FAINT = Setting(4, ([0, 2, 3], [0, 1, 2]), Priors((10, 5), (7, 5), (5, 5), (5, 2), (3, 6), (3, 6), (3, 5)))
# Weights are large beside the noise, so that a wrong move costs fit, and there are well fewer categories than rows.
STRONG = Setting(6, ([0, 2, 3], [0, 1, 2]), Priors((10, 5), (5, 5), (5, 40), (5, 2), (3, 6), (3, 6), (3, 5)))
# Features outnumber rows and stand in for each other, so that the order in which they are visited matters.
CROWDED = Setting(3, ([0], [2]), Priors((20, 5), (5, 5), (5, 200), (5, 2), (3, 6), (3, 6), (3, 5)))
STATISTICS = (
    *("features", "categories", "on", "memberships", "carrying", "inhibiting", "shared by two rows"),
    *(
        "shared categories",
        "first row",
        "change of misfit",
        "residuals",
        "binary fit",
        "weights",
        "noise",
        *Rates._fields,
    ),
)


def state_from_prior(model, setting, rng):
    rows, missing, priors, slots = setting

    def gamma(prior, size=None):
        return rng.gamma(prior[0], 1 / prior[1], size)

    rates = Rates(
        gamma(priors.feature_rate),
        gamma(priors.category_rate) if model.name != "ibp" else 1.0,
        1 / gamma(priors.weight_precision),
        rng.beta(*priors.failure) if model.noisy else 0.0,
        rng.beta(*priors.escape) if model.inhibits else 1.0,
        rng.beta(*priors.inhibition) if model.inhibits else 0.0,
    )
    settings = {name: value for name, value in rates._asdict().items() if name != "spread"}
    drawn = draw_prior(model.name, rows, rng=rng, **settings)
    layers = make_layers(model.layout, slots, drawn.features, drawn.categories, drawn.links)
    noise = np.ones(COLUMNS)
    noise[:REALS] = 1 / gamma(priors.noise_precision, REALS)
    weights = np.zeros((1 + slots, COLUMNS))
    values = np.zeros((rows, COLUMNS))
    values[missing] = np.nan
    cells = make_cells(values, REALS, np.zeros(COLUMNS))
    state = State(model, priors, cells, layers, rates, np.zeros_like(values), weights, noise)
    redraw_table(state, rng)
    return state


def redraw_table(state, rng):
    """New weights and cells. The sweep is shown nothing of the missing cells, or of the values behind binary ones."""
    state.weights[:] = rng.standard_normal(state.weights.shape) * np.sqrt(state.rates.spread * state.noise)
    values = state.layers.present @ state.weights + rng.standard_normal(state.filled.shape) * np.sqrt(state.noise)
    values[:, REALS:] = np.sign(values[:, REALS:])
    state.filled[:] = values * state.cells.seen
    np.copyto(state.cells.values, values, where=state.cells.seen)


def sort_features(state):
    """Store first the features of the last row. A right sweep cannot tell; one that goes in stored order is biased."""
    layers, used = state.layers, state.features
    order = used[np.lexsort(-layers.present[:, used])]
    for array in (layers.present.T, layers.links.T, layers.carriers):
        array[used] = array[order]


def snapshot(state, before=None):
    present, members, links, sizes, carriers, _ = state.layers
    return (
        *(array.copy() for array in (present, sizes, carriers, state.weights, state.noise, state.cells.values)),
        np.count_nonzero(links),
        np.count_nonzero(members[0] & members[1]),
        state.rates,
        present.copy() if before is None else before,
    )


def misfit(present, values):
    """How badly features explain the real cells, whatever the weights: -2 log p(X | Z) at g = 8, v = 0.4.

    A sweep changes it by 0 on average. The change is far less noisy than the level, and so shows fainter faults.
    """
    design, cells = present.astype(float), np.nan_to_num(values[:, :, :REALS])
    cov = np.eye(design.shape[1]) + 8 * design @ design.transpose(0, 2, 1)
    return (cells * np.linalg.solve(cov, cells)).sum(axis=(1, 2)) / 0.4 + REALS * np.linalg.slogdet(cov)[1]


def statistics(snapshots):
    present, sizes, carriers, weights, noise, values, linked, together, rates, before = map(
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
            misfit(present, values) - misfit(before, values),
            np.nansum((np.abs(values - means) / np.sqrt(noise[:, None]))[:, :, :REALS], axis=(1, 2)),
            np.nansum(np.tanh(values * means)[:, :, REALS:], axis=(1, 2)),
            (np.abs(weights).sum(axis=2) * (carriers > 0)).sum(axis=1),
            np.log(noise[:, 0]),
            rates,
        ]
    )


def prior_statistics(name, setting, draws, seed=0):
    model, rng = model_named(name), np.random.default_rng([seed, 0])
    return np.vstack(
        [statistics([snapshot(state_from_prior(model, setting, rng)) for _ in range(draws // 10)]) for _ in range(10)]
    )


def z_scores(name, setting, prior, sweeps, seed=0, batches=40):
    """Each statistic's difference between the chain and `prior`, in standard errors from batch means."""
    rng = np.random.default_rng([seed, 1])
    state, means = state_from_prior(model_named(name), setting, rng), []
    with mock.patch.object(sweep, "CANDIDATES", 2):  # so that a few rows meet the subsampling of clusters
        for _ in range(batches):
            snapshots = []
            for _ in range(sweeps // batches):
                sort_features(state)
                redraw_table(state, rng)
                before = state.layers.present.copy()
                sweep.sweep(state, rng)
                snapshots.append(snapshot(state, before))
            means.append(statistics(snapshots).mean(axis=0))
    error = np.sqrt(np.var(means, axis=0, ddof=1) / batches + prior.var(axis=0) / len(prior))
    return dict(zip(STATISTICS, (np.mean(means, axis=0) - prior.mean(axis=0)) / np.maximum(error, 1e-9), strict=True))
