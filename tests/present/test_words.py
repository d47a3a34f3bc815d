import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import whyfore
from tests.analysis.worlds import graph_of, looped_series, straight_fit
from whyfore.present import summaries
from whyfore.present.axes import Axis
from whyfore.present.edges import edge_words
from whyfore.present.fans import difference_fan, fan
from whyfore.present.words import amount, period_name


@pytest.mark.parametrize(
    ("value", "spread", "text"),
    [
        (0.86812, None, "0.868"),
        (0.86812, 0.34, "0.87"),
        (1234.5, 400, "1,230"),
        (-2_345_678, None, "−2.35 million"),
        (2_345_678, 30_000, "2.346 million"),
        (100.0, None, "100"),
        (-0.0004, 2, "0"),
        (999_999.7, None, "1 million"),
    ],
)
def test_amounts_are_rounded_to_their_uncertainty(value, spread, text):
    assert amount(value, spread) == text


@pytest.mark.parametrize(
    ("period", "name"),
    [("2020-10", "October 2020"), ("2011Q3", "Q3 2011"), ("1999", "1999"), ("2020-05-03", "3 May 2020")],
)
def test_periods_are_named(period, name):
    assert period_name(pd.Period(period)) == name


@given(st.floats(-1e13, 1e13), st.floats(1e-6, 1e3))
def test_ticks_are_distinct_and_on_the_axis(low, share):
    places, labels = zip(*Axis.around([low, low + share * max(abs(low), 1e-6)], 0, 100).ticks(), strict=True)

    assert 2 <= len(set(labels)) == len(labels) <= 6
    assert 0 <= min(places) <= max(places) <= 100


@pytest.mark.parametrize(
    ("lever", "phrase"),
    [
        ({"change": "-40%", "from": "2019-03", "to": "2019-05"}, "rain 40% lower from March 2019 to May 2019"),
        ({"change": "enormous increase", "regions": ["a", "b"]}, "an enormous rise in rain in a and b"),
        ({"set": 1500, "to": "2020"}, "rain held at 1,500 until 2020"),
        ({"observe": [1, 2]}, "rain seen at given values"),
    ],
)
def test_levers_are_put_in_words(lever, phrase):
    assert summaries.lever_phrase("rain", lever) == phrase


def test_a_fan_holds_the_record_and_the_forecasts_quantiles():
    fit = straight_fit()
    forecast = fit.forecast(4)
    plain = json.loads(json.dumps(fan(forecast, "rain", fit=fit).to_json()))

    assert plain["q90"] == list(forecast.table().query("indicator == 'rain'").q90)
    assert (plain["past"]["times"][-1], plain["past"]["values"][-1]) == ("2019-12", fit.data.select("rain").values[-1])
    assert fan(forecast, "rain").past_values == pytest.approx(plain["past"]["values"], rel=1e-5)


def test_a_yearly_value_in_a_monthly_model_keeps_its_year():
    yearly = pd.DataFrame({"year": range(2005, 2017), "crop_yield": np.arange(12.0) + 20})
    parts = map(whyfore.read_indicators, [looped_series()[["month", "rain"]], yearly])
    fit = whyfore.fit(graph_of([("rain", "crop_yield", 1)]), whyfore.Indicators.combine(parts), quick=True)

    shown = fan(fit.forecast(3), "crop_yield", fit=fit)

    assert re.match(r"crop_yield: .* 31(\.0+)? in 2016\b", summaries.outlook_sentence(shown))
    assert list(shown.past_values) == [26, 27, 28, 29, 30, 31]


def test_an_effect_that_changes_sides_is_told_on_both():
    forecast = straight_fit().forecast(4, set={"rain": [90, 90, 0, 0]})

    assert re.fullmatch(
        r"It raises rain .*\. Later it lowers rain .*", summaries.effect_sentence(difference_fan(forecast, "rain"))
    )


def test_sentences_give_the_direction_in_real_units():
    fit = straight_fit()
    drought = fit.forecast(4, scenario={"rain": {"change": -10}})
    row = fit.edges().query("cause == 'crop'").to_dict("records")[0]
    swings = [np.std(fit.data.select(name).values, ddof=1) for name in ("crop", "price")]

    assert summaries.effect_sentence(difference_fan(drought, "rain")) == "It lowers rain by about 10 in April 2020."
    assert summaries.effect_sentence(difference_fan(drought, "price")).startswith("It raises price by about")
    assert difference_fan(drought, "aid") is None
    assert summaries.edge_words(fit, row).result.startswith(
        f"A rise of {swings[0]:.2f} in crop, if it lasts, lowers price by about {-row['mean'] * swings[1]:.2f}"
    )


def test_only_the_reports_that_agree_are_counted_and_copies_once():
    said = [
        (1, "Rain raises crop yields.", "a"),
        (1, "Rain raises crop yields.", "copy of a"),
        (1, "Wet years brought larger harvests to the valley.", "b"),
        (-1, "Downpours ruined the fields last autumn.", "c"),
    ]
    statements = [whyfore.Statement("rain", "crops", sign, sentence=text, document=name) for sign, text, name in said]
    fit = whyfore.fit(whyfore.Graph.from_statements(statements), quick=True)

    assert edge_words(fit, fit.edges().iloc[0]).words.startswith("2 reports say, on balance, that it raises")
