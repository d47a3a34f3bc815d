import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore import WhyforeError, features
from whyfore.features.table import prepare

QUICK = {"chains": 1, "sweeps": 24, "rng": 0}


def test_each_kind_of_column():
    table = pd.DataFrame(
        {
            "name": list("abcde"),
            "id": range(5),
            "empty": np.nan,
            "same": [7, 7, None, 7, 7],
            "flooded": ["Yes", "no", None, "YES ", "n/a"],
            "price": ["1.5", "2", "", "40", "3"],
            "day": pd.date_range("2020-01-01", periods=5),
            "size": [1, 2, 3, 4, 9],
        },
        index=list("vwxyz"),
    )
    fit = features.fit(table, labels="ID", log=["price"], **QUICK)
    assert fit.left_out == {"name": "text", "id": "label", "empty": "empty", "same": "constant", "day": "text"}
    filled = fit.imputed
    pd.testing.assert_frame_equal(*(frame[["name", "id", "empty", "day", "size"]] for frame in (filled, table)))
    assert list(filled["same"]) == [7] * 5
    assert list(filled["flooded"][["v", "w", "y"]]) == [1, 0, 1]
    assert 0 < filled["flooded"]["x"] < 1
    assert 1.5 < filled["price"]["x"] < 40
    assert fit.interval()[0]["price"]["x"] > 0


@given(st.integers(-200, 200), st.integers(0, 100))
def test_units_do_not_matter(power, seed):
    table = np.random.default_rng(seed).normal(size=(5, 2))
    np.testing.assert_allclose(prepare((table + 3) * 10.0**power).values, prepare(table).values, atol=1e-9)


@pytest.mark.parametrize("model", features.MODELS)
@pytest.mark.parametrize("table", [[[1, 2], [3, 5], [np.nan, np.nan]], [[0], [1], [np.nan]]])
def test_the_smallest_tables(model, table):
    fit = features.fit(table, model, **QUICK)
    assert np.isfinite(fit.imputed.to_numpy()).all()
    assert np.isfinite(fit.score(table, draws=2, steps=3).log_density).all()
    assert fit.weights.shape == (len(fit.features), len(table[0]))


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        ({"a": [1], "b": [2]}, {}, "has one row"),
        ({"a": []}, {}, "has no rows"),
        ({"a": ["x", "y"], "b": [1, 1]}, {}, "no column of numbers"),
        ({"a": ["1", "2", "<2.5"]}, {}, "row 2, column 'a': '<2.5' is not a number"),
        ({"a": [1, np.inf]}, {}, "row 1, column 'a': 'inf' is not finite"),
        ({"a": [0, 2]}, {"log": ["a"]}, "has no logarithm"),
        ({"rain": [0, 2]}, {"labels": ["rian"]}, "Did you mean 'rain'"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), {}, "two columns are named 'a'"),
        (np.zeros((2, 2, 2)), {}, "must have rows and columns"),
        (np.zeros((2, 5001)), {}, "The limits are"),
        ({"a": [0, 2]}, {"chains": 0}, "chains must be a whole number from 1 to 64"),
        ({"a": [0, 2]}, {"rng": -1}, "The seed must be"),
    ],
)
def test_refusals(table, settings, message):
    with pytest.raises(WhyforeError, match=message):
        features.fit(table, **settings)


def test_new_rows_must_suit_the_fit():
    fit = features.fit({"a": [0, 1, 1], "b": [2, 3, 5]}, **QUICK)
    with pytest.raises(WhyforeError, match="the column 'b' is missing"):
        fit.score({"a": [1]})
    with pytest.raises(WhyforeError, match="'2' is neither yes"):
        fit.score({"a": [2], "b": [1]})
