from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.features import generators
from whyfore import features


@pytest.fixture(scope="module")
def gappy_bars():
    table, truth = generators.bars(0, rows=400)
    hidden = np.random.default_rng(0).random(table.shape) < 0.15
    return features.fit(np.where(hidden, np.nan, table), "ibp", chains=2, sweeps=60, rng=0), table, truth, hidden


def test_the_bars_and_their_rows_are_recovered(gappy_bars):
    fit, _, truth, _ = gappy_bars
    assert ((fit.presence[generators.shape_order(fit)] > 0.5) == truth).to_numpy().mean() > 0.98
    assert fit.agreement.shared > 0.95
    assert fit.categories.empty


def test_gaps_are_filled_and_the_rest_is_untouched(gappy_bars):
    fit, table, truth, hidden = gappy_bars
    filled = fit.imputed.to_numpy()
    assert (filled[~hidden] == table[~hidden]).all()
    assert np.sqrt(np.mean((filled - truth @ generators.SHAPES)[hidden] ** 2)) < 0.15


def test_intervals_and_densities_are_calibrated(gappy_bars):
    fit, table, _, hidden = gappy_bars
    low, high = (end.to_numpy() for end in fit.interval(0.8))
    assert ((low <= table) & (table <= high))[hidden].mean() == pytest.approx(0.8, abs=0.03)
    densities = fit.log_density(table).to_numpy() - np.log(np.nanstd(np.where(hidden, np.nan, table), axis=0))
    assert np.isnan(densities[~hidden]).all()
    assert densities[hidden].mean() == pytest.approx(-np.log(2 * np.pi * np.e * 0.25) / 2, abs=0.05)


def test_new_rows_get_their_features_and_odd_ones_score_low(gappy_bars):
    fit = gappy_bars[0]
    table, truth = generators.bars(1, rows=40)
    table[0], table[1:, 7] = table[0, ::-1] * -2, np.nan
    scored = fit.score(table, draws=8, steps=20)
    assert scored.log_density.idxmin() == 0
    assert ((scored.presence[generators.shape_order(fit)] > 0.5) == truth)[1:].to_numpy().mean() > 0.97
    assert np.abs(scored.imputed[7] - truth[:, 0])[1:].mean() < 0.15


def test_chains_that_fit_other_features_are_said_to_disagree(gappy_bars):
    fit = gappy_bars[0]
    other = features.fit(generators.bars(5, rows=400)[0][:, ::-1], "ibp", chains=1, sweeps=60, rng=0)
    mixed = replace(fit, chains=[fit.chains[0], other.chains[0]])
    assert mixed.agreement.shared < 0.3
    assert "disagree" in str(mixed.agreement)


def test_the_clusters_are_the_nine_combinations():
    assert generators.has_the_nine_combinations(
        features.fit(generators.blocks(0)[0], "dp-ibp", chains=1, sweeps=60, rng=0)
    )


def test_a_table_longer_than_the_warm_up_sample():
    fit = features.fit(generators.bars(0, rows=4000)[0], "ibp", chains=1, sweeps=24, rng=0)
    assert generators.shape_order(fit)


def test_a_binary_table():
    table, truth = generators.detections(0, rows=200)
    fit = features.fit(table, "noisy-or", chains=1, sweeps=40, rng=0)
    agreement = (fit.presence.to_numpy()[:, :, None] > 0.5) == truth[:, None]
    assert agreement.mean(axis=0).max(axis=0).min() > 0.95


def test_inhibition_predicts_hidden_features_and_names_the_blockers():
    case = generators.drivers_and_blockers(0)
    fit, plain = (features.fit(case.table, model, chains=1, sweeps=90, rng=0) for model in ("inhibition", "noisy-or"))
    assert case.error(fit.imputed) < min(1.3 * case.error(case.ideal), 0.7 * case.error(plain.imputed))
    block = fit.weights.abs().idxmax(axis=1) // 4
    blockers = fit.categories[(fit.categories["share"] > 0.25) & (fit.categories["inhibits"] != "")]
    assert {(block[row.carries], block[row.inhibits]) for row in blockers.itertuples()} == {(3, 6), (4, 7), (5, 8)}


def test_held_out_scores_reach_the_true_models():
    table = generators.bars(2, rows=300)[0]
    noise = 0.25 / table.var(axis=0)
    ranking = features.compare(table, ["ibp", "dp-ibp"], chains=1, sweeps=40, rng=0)
    assert ranking["rmse"].to_numpy() == pytest.approx(np.sqrt(noise.mean()), rel=0.06)
    assert ranking["log_density"].to_numpy() == pytest.approx(-np.log(2 * np.pi * np.e * noise).mean() / 2, abs=0.06)
    assert list(ranking["behind"]) == [0, ranking["log_density"][0] - ranking["log_density"][1]]
    assert ranking["error"][0] == 0 < ranking["error"][1] < 0.02


def test_noise_has_no_features():
    assert features.fit(np.random.default_rng(0).normal(size=(80, 5)), chains=2, sweeps=200, rng=0).features.empty


def test_workers_do_not_change_the_result():
    table = generators.bars(0, rows=60)[0]
    with ThreadPoolExecutor(1) as one:
        fits = [features.fit(table, chains=3, sweeps=24, rng=4, executor=executor) for executor in (None, one)]
    pd.testing.assert_frame_equal(fits[0].trace, fits[1].trace, check_exact=True)


@pytest.mark.parametrize("model", features.MODELS)
def test_the_room_for_features_is_kept(model):
    fit = features.fit(generators.bars(0, rows=80)[0], model, most_features=2, chains=1, sweeps=24, rng=0)
    assert fit.trace["features"].max() == 2


def test_countries_are_imputed_better_than_by_neighbours(shared_data):
    from sklearn.impute import KNNImputer

    from benchmarks.accuracy_features import country_masks, imputation_error

    shown, truth = next(country_masks())
    ours = features.fit(shown, "ibp", chains=3, sweeps=200, rng=0).imputed
    theirs = KNNImputer(n_neighbors=10, weights="distance").fit_transform(shown)
    assert imputation_error(ours, truth) < imputation_error(theirs, truth)
