import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad

import whyfore
from tests.analysis.worlds import graph_of, monthly
from whyfore.analysis import Backtest, backtest
from whyfore.analysis.track_record.rivals import crps

GRAPH = graph_of([("rain", "crop", 1)], delay=3)


def series(strength=1.0, seed=0, months=96):
    rain, noise = np.random.default_rng(seed).standard_normal((2, months))
    return monthly({"rain": 50 + 10 * rain, "crop": np.exp(0.3 * (strength * np.roll(rain, 3) + 0.3 * noise))})


@cache
def usual():
    return backtest(GRAPH, series(), 3, origins=4)


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=6), st.integers(-7, 7))
def test_crps_is_the_integral_that_defines_it(draws, actual):
    def gap(x):
        return (np.mean(np.array(draws) <= x) - (actual <= x)) ** 2

    assert crps(np.sort(draws), actual) == pytest.approx(quad(gap, -8, 8, points=range(-7, 8))[0], abs=1e-9)


def test_a_leading_cause_helps():
    result = usual()

    assert result.graph_helped
    assert result.ratio("no_edges") < 0.6
    assert result.sentences[1].startswith("The graph helped")
    assert result.origins == ["2016-12", "2017-03", "2017-06", "2017-09"]
    assert list(result.table()["values"]) == [12, 12]


def test_an_idle_edge_is_said_not_to_help():
    results = [backtest(GRAPH, series(strength=0, seed=seed), 3, origins=4) for seed in range(4)]

    assert sum(result.sentences[1].startswith("The graph did not") for result in results) >= 3
    assert [result.ratio("no_edges") for result in results] == pytest.approx([1] * 4, abs=0.1)


def test_rivals_repeat_the_last_value_and_the_last_year():
    actual, rows = series().set_index("month").rain, usual().scores.query("indicator == 'rain' and time == '2017-05'")
    medians = dict(zip(rows.method, rows.q50, strict=True))

    assert set(rows.actual) == {actual["2017-05"]}
    assert (medians["persistence"], medians["seasonal_naive"]) == pytest.approx((actual["2017-03"], actual["2016-05"]))


def test_nothing_after_an_origin_reaches_its_forecasts():
    """The new future would change the bounds, the transform, the scale, the regions and the indicators."""
    table = series().assign(region="north")
    later = table.month > "2016-06"
    changed = table.assign(rain=table.rain.mask(later, -1000 * table.rain), crop=table.crop.mask(later, table.crop**9))
    changed = pd.concat([changed, table[later].assign(region="south")]).assign(
        aid=lambda t: t.crop.where(t.month > "2016-06")
    )

    first, second = (backtest(GRAPH, one, 6, origins=["2016-06"]).scores for one in (table, changed))

    assert len(first) == 2 * 6 * 4
    assert (first.actual != second.actual).all()
    pd.testing.assert_frame_equal(*(one.drop(columns=["actual", "crps"]) for one in (first, second)), check_exact=True)


def test_a_yearly_mean_is_scored_as_a_year():
    table = series()
    yearly = table.groupby(table.month.str[:4]).crop.mean().rename_axis("year").reset_index()
    data = whyfore.Indicators.combine(map(whyfore.read_indicators, [table[["month", "rain"]], yearly]))

    scores = backtest(GRAPH, data, 3, origins=["2015-06"]).scores.query("indicator == 'crop' and method == 'model'")

    assert scores[["time", "ahead"]].to_numpy().tolist() == [["2016-12", 18]]
    assert scores.actual.item() == pytest.approx(yearly.crop[6])


def test_jobs_pickle_and_give_the_same_on_any_executor():
    class Pickling(ThreadPoolExecutor):
        def submit(self, work, job):
            return super().submit(*pickle.loads(pickle.dumps((work, job))))

    with Pickling(1) as executor:
        pd.testing.assert_frame_equal(backtest(GRAPH, series(), 3, origins=4, executor=executor).scores, usual().scores)


def test_it_is_stored_whole():
    again = Backtest.from_json(json.loads(json.dumps(usual().to_json())))

    pd.testing.assert_frame_equal(again.scores, usual().scores)
    assert again.sentences == usual().sentences


def test_a_sample_of_regions_is_named():
    table = pd.concat(series(seed=seed, months=40).assign(region=name) for seed, name in enumerate("abcd"))
    result = backtest(GRAPH, table, 2, origins=1, most_regions=2)

    assert set(result.scores.region) == {"b", "d"}
    assert result.notes == ("To save time, 2 of the 4 regions were tested: b, d.",)


def test_too_short_a_record_says_so():
    result = backtest(GRAPH, series(months=5), 3)

    assert result.sentences == ["There is no track record: the data are too short to hold any back."]
    assert result.table().empty
    assert result.graph_helped is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"origins": ["2030-01"]}, "2030-01 needs data before and after it, and the data run from 2010-01 to 2017-12"),
        ({"origins": 5000}, "up to 1,000"),
        ({"indicators": {"rian": {}}}, "Did you mean 'rain'"),
        ({"dynamics": "bendy"}, "Unknown dynamics"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(whyfore.WhyforeError, match=message):
        backtest(GRAPH, series(), 3, **options)
