import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore import WhyforeError
from whyfore.features import MODELS, draw_prior, expected_features

EXPECTED = {
    "ibp": (2.92897, 5.18738, 7.48547),
    "dp-ibp": (1.75191, 2.25786, 2.60647),
    "ibp-ibp": (1.66615, 2.22437, 2.59025),
}


@pytest.mark.parametrize("model", EXPECTED)
def test_expected_counts_match_the_reference_table(model):
    assert [expected_features(model, rows) for rows in (10, 100, 1000)] == pytest.approx(EXPECTED[model], abs=1e-5)


def test_the_cluster_count_matches_a_convolution_of_bernoullis():
    chances = np.ones(1)
    for seated in range(60):
        chances = np.convolve(chances, np.array([seated, 2.5]) / (seated + 2.5))
    exact = 3 * chances[1:] @ np.cumsum(1 / np.arange(1, 61))
    assert expected_features("dp-ibp", 60, feature_rate=3, category_rate=2.5) == pytest.approx(exact)


@pytest.mark.parametrize("model", MODELS[1:])
def test_layered_counts_grow_like_log_log(model):
    # Squaring N doubles log N, which adds log 2 to log log N.
    counts = [expected_features(model, 10**power) for power in (4, 8, 16, 32)]
    assert np.diff(counts) == pytest.approx(np.log(2), abs=0.04)


@pytest.mark.parametrize("model", MODELS)
def test_draws_have_the_expected_count(model):
    rng, rates = np.random.default_rng(0), {"feature_rate": 2.0, "category_rate": 1.5}
    counts = [draw_prior(model, 100, rng=rng, **rates).features.shape[1] for _ in range(1000)]
    assert abs(np.mean(counts) - expected_features(model, 100, **rates)) < 4 * np.std(counts) / 1000**0.5


def test_rows_are_exchangeable():
    rng = np.random.default_rng(1)
    flat = [draw_prior("ibp", 6, feature_rate=2.0, rng=rng).features for _ in range(2000)]
    assert np.mean([z.sum(axis=1) for z in flat], axis=0) == pytest.approx(2.0, abs=0.12)
    assert np.mean([(z[:-1] & z[1:]).sum(axis=1) for z in flat], axis=0) == pytest.approx(1.0, abs=0.09)
    seated = [draw_prior("dp-ibp", 6, category_rate=3.0, rng=rng).categories for _ in range(2000)]
    assert np.mean([(c[:-1] & c[1:]).sum(axis=1) for c in seated], axis=0) == pytest.approx(1 / 4, abs=0.04)


@given(st.sampled_from(MODELS[1:]), st.integers(1, 30), st.integers(0, 10**6))
def test_a_feature_is_on_only_where_a_category_carries_it(model, rows, seed):
    draw = draw_prior(model, rows, feature_rate=3.0, escape=0.0, inhibition=0.5, rng=seed)
    carried, inhibited = draw.categories @ (draw.links == 1), draw.categories @ (draw.links == -1)
    assert not (draw.features & (~carried | inhibited)).any()
    if model in ("dp-ibp", "ibp-ibp"):
        assert (draw.features == carried).all()


def test_a_link_of_the_users_is_followed():
    draw = draw_prior("ibp-ibp", 200, category_rate=4.0, feature_rate=4.0, link=lambda s: s >= 2, rng=0)
    assert draw.features.any()
    assert (draw.features == (draw.categories @ draw.links.astype(int) >= 2)).all()
    draw = draw_prior("inhibition", 200, category_rate=4.0, feature_rate=4.0, link=lambda s, t: s > t, rng=0)
    assert (draw.features == (draw.categories @ draw.links.astype(int) > 0)).all()


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        ("noisy-or", {"link": lambda s: 1 / (1 + np.exp(-s))}, r"link\(0\) is 0.5.*infinitely many"),
        ("inhibition", {"link": lambda s, t: min(s + t, 1)}, r"link\(0, 1\) is 1"),
        ("ibp", {"link": lambda s: 2 * s}, "probability from 0 to 1"),
        ("ibp", {"feature_rate": -1}, "feature_rate must be above 0"),
        ("noisy-or", {"failure": 1.5}, "failure is a probability"),
        ("dpibp", {}, "Did you mean 'dp-ibp'"),
    ],
)
def test_bad_priors_are_refused(model, settings, message):
    with pytest.raises(WhyforeError, match=message):
        draw_prior(model, 10, rng=0, **settings)
