from functools import cache

import numpy as np
import pytest

from tests.features.geweke import FAINT, prior_statistics, z_scores
from whyfore.features import MODELS
from whyfore.features.sampler import sweep


@cache
def prior_of(model):
    return prior_statistics(model, FAINT, 1500)


def worst(model):
    return max(map(abs, z_scores(model, FAINT, prior_of(model), 3000).values()))


@pytest.mark.parametrize("model", MODELS)
def test_the_sweep_leaves_the_joint_distribution_unchanged(model):
    assert worst(model) < 4


def own_features_born_at_the_flat_rate(real):
    def faulty(layers, fit, roster, rates, *rest):
        share = np.count_nonzero(layers.sizes) / len(layers.present)
        real(layers, fit, roster, rates._replace(feature_rate=rates.feature_rate * share), *rest)

    return faulty


def drawn_cells_taken_as_seen(real):
    return lambda values, reals, means, noise, filled, rng: None


def links_blind_to_inhibition(real):
    return lambda layers, fit, roster, rates, *rest: real(layers, fit, roster, rates._replace(escape=0.9), *rest)


@pytest.mark.parametrize(
    ("model", "step", "fault"),
    [
        ("dp-ibp", "update_links", own_features_born_at_the_flat_rate),
        ("ibp", "fill_cells", drawn_cells_taken_as_seen),
        ("ibp-ibp", "harmonic", lambda real: float),
        ("inhibition", "update_links", links_blind_to_inhibition),
    ],
)
def test_a_planted_bug_fails(monkeypatch, model, step, fault):
    monkeypatch.setattr(sweep, step, fault(getattr(sweep, step)))
    assert worst(model) > 4
