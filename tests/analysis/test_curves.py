import numpy as np
import pytest

import whyfore
from tests.analysis.worlds import graph_of, monthly
from whyfore.analysis import suggest_curves
from whyfore.analysis.curves import scatter

PLAIN = {name: {"transform": "none"} for name in ("rain", "pasture")}


def fitted(response, seed, **columns):
    rng = np.random.default_rng(seed)
    rain, noise = rng.standard_normal((2, 150))
    pasture = response(np.roll(rain, 1)) + 0.25 * (noise + 0.6 * np.roll(noise, 1))
    table = monthly({"rain": 50 + 10 * rain, "pasture": 20 + 4 * pasture})
    return whyfore.fit(graph_of([("rain", "pasture", 1)], **columns), table, indicators=PLAIN, quick=True)


@pytest.mark.parametrize("response", [lambda x: np.maximum(x - 0.3, 0) * 2, lambda x: np.tanh(3 * x)])
def test_a_threshold_or_a_saturation_is_suggested(response):
    (row,) = suggest_curves(fitted(response, 1)).itertuples()

    assert row.suggested
    assert row.gain > 0.2


def test_a_straight_edge_is_not():
    assert not any(suggest_curves(fitted(lambda x: 0.7 * x, seed)).suggested.any() for seed in range(5))


@pytest.mark.parametrize("curved", ["", "yes"])
def test_the_curve_runs_through_its_points_in_real_units(curved):
    fit = fitted(lambda x: np.minimum(x, 0) * 2, 2, curved=curved)
    seen = scatter(fit, "rain", "pasture")
    along = np.interp(seen.causes, seen.curve.cause, seen.curve.q50)

    assert np.std(seen.effects - along) < 0.4 * np.std(seen.effects)
    assert abs(np.mean(seen.effects - along)) < 0.2 * np.std(seen.effects)
    assert np.interp([40, 55, 65], seen.curve.cause, seen.curve.q50) == pytest.approx([12, 20, 20], abs=1.5)
    assert suggest_curves(fit).empty == bool(curved)
