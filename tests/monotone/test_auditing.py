import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from whyfore import WhyforeError
from whyfore.monotone import MonotoneQuantileRegressor, audit, response_chart, response_curves

POINTS = np.random.default_rng(0).random((300, 2))


def test_figures_match_a_count_by_hand():
    table = pd.DataFrame({"dose": [0, 1, 2, 3] * 2, "ward": list("aaaabbbb")}, index=range(10, 18))

    found = audit(lambda t: np.where(t["ward"] == "a", np.array([0, 3, 1, 2])[t["dose"]], 0), table, {"dose": 1})

    expected = {
        "pairs": 48,
        "share_of_pairs": 8 / 48,
        "share_of_rows": 0.5,
        "worst_fall": 2,
        "mean_squared_fall": 20 / 48,
    }
    assert found.columns.iloc[0].to_dict() == {"column": "dose", "sign": 1, **expected}
    assert found.examples.iloc[0].tolist() == ["dose", 10, 1, 2, "prediction", 3, 1, 2]
    assert not found.passed


def test_signs_set_the_direction():
    assert audit(lambda x: x[:, 0] - x[:, 1], POINTS, [1, -1]).passed
    assert audit(lambda x: x[:, 0] - x[:, 1], POINTS, [1, 1]).columns["share_of_pairs"].tolist() == [0, 1]


def test_finds_a_narrow_dip_and_a_turn_outside_the_data():
    def dipping(x):
        return x[:, 0] - (abs(x[:, 0] - POINTS[7, 0]) < 1e-6)

    assert audit(dipping, POINTS, [1, 0]).examples["to"][0] == POINTS[7, 0]
    assert audit(dipping, POINTS, [1, 0], tolerance=1).passed
    assert audit(lambda x: np.sin(x[:, 0]), POINTS, [1, 0]).passed
    assert not audit(lambda x: np.sin(x[:, 0]), POINTS, [1, 0], outside=True).passed


def test_a_classifier_is_judged_on_reaching_each_class():
    labels = np.array(["low", "mid", "high"])[np.digitize(POINTS[:, 0], [0.3, 0.7])]
    model = LogisticRegression().fit(POINTS, labels)

    assert audit(model, POINTS, [1, 0], order=["low", "mid", "high"]).passed
    assert not audit(model, POINTS, [1, 0], order=["high", "mid", "low"]).passed
    with pytest.raises(WhyforeError, match="order"):
        audit(model, POINTS, [1, 0])


def test_our_models_bring_their_signs_and_pass():
    model = MonotoneQuantileRegressor([1, -1]).fit(POINTS, np.sin(6 * POINTS).sum(axis=1))
    found = audit(model, POINTS, outside=True)

    assert found.passed
    assert found.columns["sign"].tolist() == [1, -1]


@pytest.mark.parametrize(
    ("model", "signs", "message"),
    [
        (lambda x: x[:, 0], None, "nothing to audit"),
        (lambda x: x[:, 0] * np.nan, 1, "no finite number"),
        (lambda x: 1.0, 1, "numbers for each row"),
        ("model.pkl", 1, "must be a function"),
    ],
)
def test_what_cannot_be_audited_is_refused(model, signs, message):
    with pytest.raises(WhyforeError, match=message):
        audit(model, POINTS, signs)


def test_response_curves_are_partial_dependence():
    table = pd.DataFrame({"x": POINTS[:60, 0], "kind": ["a", "b", "b"] * 20})
    curves = response_curves(lambda t: t["x"] ** 2 * np.where(t["kind"] == "a", 4, 1), table)
    along_x = curves[curves["column"] == "x"]

    assert_allclose(along_x[["mean", "q10", "q90"]], np.outer(along_x["value"].astype(float) ** 2, [2, 1, 4]))
    assert len(response_chart(curves).to_dict()["concat"]) == 2
