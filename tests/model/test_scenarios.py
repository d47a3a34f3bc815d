import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import whyfore
from tests.model.worlds import FARM, farm, graph, tidy
from whyfore.model.scenarios import parse_change


@pytest.fixture(scope="module")
def fit():
    return whyfore.fit(graph(*FARM, ("price", "unrest", 1)), tidy(farm()), quick=True)


@given(path=st.lists(st.floats(0, 200), min_size=1, max_size=6))
def test_a_set_concept_stays_put_and_only_what_is_downstream_moves(fit, path):
    forecast = fit.forecast(6, set={"harvest": path})

    assert_array_equal(forecast.draws("harvest")[:, : len(path)], np.tile(path, (1000, 1)))
    for name in ("rain", "wages"):
        assert_array_equal(forecast.draws(name), fit.forecast(6).draws(name))
    assert (forecast.draws("unrest") != fit.forecast(6).draws("unrest")).any()


def test_a_percentage_applies_between_its_dates(fit):
    forecast = fit.forecast(6, scenario={"Rain": {"change": "-40%", "from": "2012-08", "to": "2012-Q3"}})

    assert str(forecast.times[0]) == "2012-07"
    assert_allclose(forecast.draws("rain") / forecast.baseline().draws("rain"), [[1, 0.6, 0.6, 1, 1, 1]] * 1000)
    assert "outside the historical range" in " ".join(forecast.notes)
    assert forecast.difference().query("indicator == 'harvest'").p_increase.iloc[1] == 0


def test_words_set_the_size_and_an_untested_effect_is_named(fit):
    small, large = (fit.forecast(1, scenario={"price": {"change": f"{size} decrease"}}) for size in ("small", "large"))

    moves = [
        (one.draws("price") - one.baseline().draws("price")).mean() / farm()["price"].std() for one in (small, large)
    ]

    assert_allclose(moves, [-0.2, -1.5], atol=0.06)
    assert large.notes[-1].endswith("price → unrest.") and "words alone" in large.notes[-1]


def test_news_moves_causes_as_selecting_draws_would(fit):
    baseline = fit.forecast(4)
    rain, price = baseline.draws("rain")[:, 1], baseline.draws("price")[:, 3]
    slope, intercept = np.polyfit(price, rain, 1)

    told = fit.forecast(4, observe={"price": [None, None, None, 23]})

    assert (told.draws("price")[:, 3] == 23).all()
    assert told.draws("rain")[:, 1].mean() == pytest.approx(intercept + slope * 23, abs=1)
    assert told.draws("rain")[:, 1].mean() < rain.mean() - 4
    assert told.draws("rain")[:, 1].std() == pytest.approx((rain - slope * price).std(), rel=0.1)
    assert_array_equal(told.draws("wages"), baseline.draws("wages"))


def test_news_does_not_pass_back_through_what_is_held(fit):
    both = fit.forecast(4, set={"harvest": 50}, observe={"price": 23})

    assert_array_equal(both.draws("rain"), fit.forecast(4).draws("rain"))


def test_a_longer_horizon_keeps_the_shorter_one(fit):
    assert_allclose(fit.forecast(9).draws("price")[:, :3], fit.forecast(3).draws("price"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("−40 %", (-40, "%")), ("40% decrease", (-40, "%")), ("up by 2,5", (2.5, "")), ("+2 SD", (2, "sd")),
        ("A Large Increase", (1, "words", "large")), ("fall sharply", (-1, "words", "sharply")),
    ],
)  # fmt: skip
def test_changes_are_read_as_people_write_them(text, expected):
    assert parse_change(text)[: len(expected)] == expected


@pytest.mark.parametrize(
    ("lever", "message"),
    [
        ({"rian": {"set": 1}}, "Did you mean 'rain'"),
        ({"rain": {"set": -5}}, "outside its range"),
        ({"rain": {"set": [1] * 9}}, "9 values for 3 steps"),
        ({"rain": {"set": 1, "change": 2}}, "exactly one"),
        ({"rain": {"chnage": 2}}, "Did you mean 'change'"),
        ({"rain": {"change": "no increase"}}, "is not a change"),
        ({"rain": {"change": "-5% decrease"}}, "is not a change"),
        ({"rain": {"change": "1,500"}}, "thousands or decimals"),
        ({"rain": {"change": "larg increase"}}, "Did you mean 'large'"),
        ({"rain": {"change": 1, "from": 2030}}, "runs from 2012-07 to 2012-09"),
        ({"rain": {"set": {"north": 1}}}, "unknown region"),
        ({"unrest": {"change": "10%"}}, "needs real units"),
    ],
)
def test_a_bad_lever_is_named(fit, lever, message):
    with pytest.raises(whyfore.WhyforeError, match=message):
        fit.forecast(3, scenario=lever)
