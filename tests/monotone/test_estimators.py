import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from scipy.stats import norm
from sklearn.utils.estimator_checks import check_estimator

from whyfore import WhyforeError
from whyfore.monotone import (
    HintedClassifier,
    HintedRegressor,
    MonotoneClassifier,
    MonotoneQuantileRegressor,
    MonotoneRegressor,
    load,
    training,
)
from whyfore.monotone.columns import DataWarning


@pytest.fixture
def farms():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"rain": rng.gamma(2, 30, 300), "pests": rng.random(300), "soil": rng.choice(["clay", "sand"], 300)}
    )
    return table, np.tanh(table["rain"] / 50) - table["pests"] + (table["soil"] == "clay") + rng.normal(0, 0.05, 300)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning", "ignore:invalid value encountered in cast")
@pytest.mark.parametrize(
    "estimator",
    [
        MonotoneRegressor(),
        MonotoneRegressor(1, smooth=False, ramps=0, members=1),
        MonotoneQuantileRegressor(1, 0.5),
        MonotoneQuantileRegressor(1, (0.2, 0.8), ramps=4),
        MonotoneClassifier(),
        HintedRegressor(1, pairs=20, steps=25),
        HintedClassifier(steps=25),
    ],
    ids=repr,
)
def test_scikit_learn_estimator_checks(estimator):
    check_estimator(estimator)


@given(
    seed=st.integers(0, 10**6),
    signs=st.lists(st.sampled_from([-1, 0, 1]), min_size=1, max_size=4).filter(any),
    kind=st.sampled_from(["mean", "quantiles", "classes"]),
    smooth=st.booleans(),
    rows=st.integers(6, 120),
)
def test_monotone_everywhere_even_against_the_data(seed, signs, kind, smooth, rows):
    rng = np.random.default_rng(seed)
    scales = 10.0 ** rng.integers(-3, 4, len(signs))
    x = rng.standard_t(2, (rows, len(signs))).round(rng.integers(3))
    y = (
        np.sin(2 * x @ rng.normal(size=len(signs)))
        + np.tanh(x) @ rng.normal(size=len(signs))
        + rng.normal(0, 0.1, rows)
    )
    if kind == "classes":
        model = MonotoneClassifier(signs, smooth=smooth).fit(x * scales, y.argsort().argsort() * 3 // rows)
    else:
        model = (MonotoneRegressor if kind == "mean" else MonotoneQuantileRegressor)(signs, smooth=smooth)
        model.fit(x * scales, y)

    def outputs(points):
        extra = [-model.predict_proba(points).cumsum(axis=1)] if kind == "classes" else []
        return np.column_stack([model.predict(points), *extra])

    low = rng.normal(size=(500, len(signs))) * scales * 10.0 ** rng.choice([0, 0, 1, 3, 9], (500, 1))
    high = low + signs * scales * 10.0 ** rng.uniform(-4, 4, low.shape) * (rng.random(low.shape) < 0.6)
    before, after = outputs(low), outputs(high)
    assert (after >= before - 1e-11 * (1 + abs(low / scales).max(axis=1, keepdims=True))).all()
    assert kind != "quantiles" or (np.diff(before, axis=1) >= 0).all()


@pytest.mark.parametrize("smooth", [True, False])
def test_learns_a_threshold_and_a_bottleneck(smooth):
    rng = np.random.default_rng(1)
    x = rng.uniform(-2, 2, (2000, 3))
    truth = expit(8 * x[:, 0]) + np.minimum(-x[:, 1], x[:, 2])
    model = MonotoneRegressor([1, -1, 1], smooth=smooth).fit(x[:1000], truth[:1000] + rng.normal(0, 0.2, 1000))

    assert np.mean((model.predict(x[1000:]) - truth[1000:]) ** 2) < 0.006  # the best plane scores 0.25


def test_a_straight_line_in_a_skewed_column_extends_past_the_data():
    x = np.random.default_rng(0).lognormal(size=(200, 1))
    assert MonotoneRegressor(1).fit(x, 3 * x[:, 0] + 1).predict([[100.0]]) == pytest.approx(301, rel=0.05)


def test_quantiles_follow_a_widening_spread():
    rng = np.random.default_rng(2)
    x, grid = rng.random((3000, 1)), np.linspace(0.1, 0.9, 9)[:, None]
    model = MonotoneQuantileRegressor(1).fit(x, 4 * x[:, 0] + (0.2 + x[:, 0]) * rng.normal(size=3000))

    assert_allclose(model.predict(grid), 4 * grid + (0.2 + grid) * norm.ppf([0.1, 0.5, 0.9]), atol=0.17)


def test_a_wild_value_does_not_move_the_median():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 1))
    truth = np.tanh(2 * x[:, 0])
    y = np.r_[1e9, truth[1:] + rng.normal(0, 0.1, 299)]

    assert np.std(MonotoneQuantileRegressor(1, 0.5).fit(x, y).predict(x) - truth) < 0.06


def test_a_few_columns_are_found_among_many():
    x = np.random.default_rng(0).normal(size=(260, 200))
    y = 3 * x[:, 0] - 2 * x[:, 1]
    assert MonotoneRegressor().fit(x[:60], y[:60]).score(x[60:], y[60:]) > 0.8


def test_ordered_classes_recover_their_chances():
    rng = np.random.default_rng(3)
    x, names = rng.normal(size=(3000, 2)), np.array(["minimal", "stressed", "crisis"])
    score = 2 * np.tanh(x[:, 0]) - x[:, 1]
    labels = names[np.digitize(score + rng.logistic(size=3000), [-1, 1])]

    model = MonotoneClassifier([1, -1], order=list(names)).fit(x, labels)

    assert model.classes_.tolist() == ["crisis", "minimal", "stressed"]
    truth = np.column_stack([expit(score - 1), expit(-1 - score), expit(1 - score) - expit(-1 - score)])
    assert abs(model.predict_proba(x) - truth).mean() < 0.02
    ordered = pd.Series(pd.Categorical(labels, names, ordered=True))
    assert_array_equal(MonotoneClassifier([1, -1]).fit(x, ordered).predict(x), model.predict(x))


def test_word_classes_need_an_order_unless_they_are_yes_and_no():
    x = np.arange(40.0)[:, None]
    with pytest.raises(WhyforeError, match=r"approved, denied.*order"):
        MonotoneClassifier(1).fit(x, np.where(x[:, 0] > 20, "approved", "denied"))
    model = MonotoneClassifier(1).fit(x, np.where(x[:, 0] > 20, ["Yes", "yes "] * 20, "no"))
    assert [label.strip().lower() for label in model.predict([[0], [39]])] == ["no", "yes"]
    hinted = HintedClassifier(1, ["denied", "approved"], pairs=50).fit(x, np.where(x[:, 0] > 20, "approved", "denied"))
    assert hinted.predict([[39]]) == "approved"
    assert hinted.predict_proba([[39]])[0, 0] > 0.9


def test_weights_count_by_their_ratios():
    x, y = np.tile(np.arange(30.0), 2)[:, None], np.repeat([0.0, 1.0], 30)
    small, large = (MonotoneRegressor(1).fit(x, y, scale * (1 + 2 * y)).predict(x) for scale in (1e-6, 1234.5))

    assert_allclose(small, 0.75, atol=0.01)
    assert_allclose(small, large)


def test_repeated_trials_count_whether_listed_or_tallied():
    doses, chances = np.arange(4.0)[:, None], np.array([0.05, 0.06, 0.8, 0.82])
    tallies = np.rint(1000 * np.r_[1 - chances, chances]).astype(int)
    x, y = np.tile(doses, (2, 1)), np.repeat([0, 1], 4)

    listed = MonotoneClassifier(1).fit(x.repeat(tallies, axis=0), y.repeat(tallies)).predict_proba(doses)

    assert_allclose(listed[:, 1], chances, atol=0.02)
    assert_allclose(MonotoneClassifier(1).fit(x, y, tallies).predict_proba(doses), listed)


def test_copied_rows_are_no_new_evidence(farms):
    table, y = farms
    copied = MonotoneRegressor().fit(pd.concat([table] * 8), pd.concat([y] * 8))
    assert_allclose(copied.predict(table), MonotoneRegressor().fit(table, y).predict(table))


def test_names_positions_and_row_order_make_no_difference(farms):
    table, y = farms
    expected = MonotoneRegressor([1, -1, 0]).fit(table, y).predict(table)
    retyped = table[["soil", "pests", "rain"]].assign(soil=table["soil"].str.upper() + " ", extra=1)

    assert_array_equal(MonotoneRegressor({"Rain": 1, 1: -1}).fit(table[::-1], y[::-1]).predict(retyped), expected)
    assert np.std(expected - y) < 0.06


def test_a_label_is_the_same_however_it_is_typed():
    table = pd.DataFrame({"crop": ["café", "cafe\u0301", "Café.", "ｃａｆé", "tea", " TEA"]})
    assert MonotoneRegressor().fit(table, range(6)).model_.columns[0].levels == ("café", "tea")


def test_gaps_are_learned_from_and_constant_columns_ignored(farms):
    table, y = farms
    gappy = table.assign(pests=table["pests"].where(table["pests"] < 0.8), same=7.0, blank=np.nan)
    model = MonotoneRegressor({"rain": 1, "pests": -1, "same": 1, "blank": 1}).fit(gappy, y)

    assert np.std(model.predict(gappy) - y) < 0.08
    assert_array_equal(model.predict(gappy.assign(same=-50.0)), model.predict(gappy))


def test_new_gaps_and_labels_are_filled_with_a_warning(farms):
    table, y = farms
    model = MonotoneRegressor([1, -1, 0]).fit(table, y)
    clay, sand = model.predict(pd.DataFrame({"rain": 50, "pests": 0.5, "soil": ["clay", "sand"]}))

    with pytest.warns(DataWarning, match="'soil', row 0: 'loam' was not seen"):
        assert sand < model.predict(pd.DataFrame({"rain": 50, "pests": 0.5, "soil": ["loam"]}))[0] < clay
    with pytest.warns(DataWarning, match="'rain', row 0: the cell is empty"):
        filled = model.predict(table.assign(rain=np.nan))
    assert_allclose(filled, model.predict(table.assign(rain=table["rain"].median())), atol=0.01)


def test_an_ordered_categorical_may_have_a_sign():
    size = pd.DataFrame({"size": pd.Categorical(["small", "medium", "large"] * 9, ["small", "medium", "large"], True)})
    assert_allclose(MonotoneRegressor(1).fit(size, [0, 1, 5] * 9).predict(size[:3]), [0, 1, 5], atol=0.05)


@pytest.mark.parametrize(
    ("signs", "change", "message"),
    [
        ([1, -1], {}, "2 signs for 3 columns"),
        ({"rian": 1}, {}, "Did you mean 'rain'"),
        ([2, 0, 0], {}, "'rain' has the sign 2"),
        ("up", {}, "has the sign 'up'"),
        ({"soil": 1}, {}, "'soil' holds labels in no order"),
        (None, {"rain": [1.0, "12 mm", *range(298)]}, "'rain', row 1: '12 mm' is not a number"),
        (None, {"rain": [np.inf, *range(299)]}, "'rain', row 0: inf is beyond"),
        (None, {"soil": [f"farm {k}" for k in range(300)]}, "300 different labels"),
        (None, {"rain": pd.date_range("2020", periods=300)}, "'rain' holds datetime"),
    ],
)
def test_bad_input_is_refused_by_name(farms, signs, change, message):
    with pytest.raises(WhyforeError, match=message):
        MonotoneRegressor(signs).fit(farms[0].assign(**change), farms[1])


def test_bad_targets_and_settings_are_refused(farms):
    table, y = farms
    for model, arguments, message in [
        (MonotoneRegressor(), (y.mask(y.index == 4),), "row 4: the cell is empty"),
        (MonotoneRegressor(), (y, -np.ones(300)), "negative"),
        (MonotoneRegressor(groups=0), (y,), "groups must be"),
        (MonotoneQuantileRegressor(quantiles=[10, 90]), (y,), "between 0 and 1"),
        (MonotoneClassifier(order=["clay"]), (table["soil"],), "'sand' is not in the order"),
    ]:
        with pytest.raises(WhyforeError, match=message):
            model.fit(table, *arguments)


def test_a_constant_target_is_predicted_exactly(farms):
    assert_array_equal(MonotoneRegressor([1, 0, 0]).fit(farms[0], np.full(300, 2.5)).predict(farms[0]), 2.5)


def test_threads_change_nothing_and_a_sampled_search_still_fits(farms, monkeypatch):
    table, y = farms
    alone = MonotoneRegressor([1, -1, 0]).fit(table, y).predict(table)
    monkeypatch.setattr(training, "_CELLS_FOR_THREADS", 0)
    assert_array_equal(MonotoneRegressor([1, -1, 0]).fit(table, y).predict(table), alone)
    monkeypatch.setattr(training, "_MOST_SEARCH_ROWS", 150)
    assert np.std(MonotoneQuantileRegressor([1, -1, 0], 0.5).fit(table, y).predict(table) - y) < 0.06


@pytest.mark.parametrize("kind", [MonotoneRegressor, MonotoneQuantileRegressor, MonotoneClassifier])
def test_saved_models_predict_the_same(farms, tmp_path, kind):
    table, y = farms
    model = kind({"rain": 1, "pests": -1}).fit(table, y > 0.7 if kind is MonotoneClassifier else y)
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")

    assert type(loaded) is kind
    assert_array_equal(loaded.predict(table), model.predict(table))


def test_a_file_that_is_cut_short_or_not_monotone_is_refused(farms, tmp_path):
    path = tmp_path / "model.json"
    MonotoneRegressor([1, -1, 0]).fit(*farms).save(path)
    text = path.read_text()
    bent = json.loads(text)
    bent["networks"][0]["planes"][0][0][0][0] = -1
    for content, message in [
        (text[:500], "not a whole"),
        (json.dumps(bent), "no longer monotone"),
        (text.replace('"tau"', '"t"'), "damaged"),
        (text.replace('"version": 1', '"version": 2'), "newer"),
    ]:
        path.write_text(content)
        with pytest.raises(WhyforeError, match=message):
            load(path)


def test_the_ramps_import_nothing_heavy():
    code = "import sys, whyfore.monotone.ramps; print({'sklearn', 'numba', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
