from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import whyfore
from tests.model.worlds import graph, tidy

FOLDER = Path(__file__).parent / "awkward"


def fitted(name, *edges, **options):
    return whyfore.fit(graph(*edges) if edges else whyfore.Graph((), ()), FOLDER / name, **options)


@pytest.mark.parametrize("declared", [{}, {"ipc": {"min": 1, "max": 5, "kind": "ordinal"}}])
def test_a_constant_series_is_named_and_may_still_change(declared):
    fit = fitted("05_constant.csv", ("price", "ipc", 1), indicators=declared)
    draws = fit.forecast(5).draws("ipc")

    assert any("'ipc' is flat" in note for note in fit.notes)
    assert np.median(draws) == pytest.approx(2, abs=0.1) and 0.03 < np.mean(np.abs(draws - 2) > 0.2) < 0.5


def test_four_values_give_a_wide_forecast_near_them():
    fits = [fitted("06_short.csv", seed=seed) for seed in range(1, 7)]  # one fit's median varies by 0.2
    low, middle, high = np.quantile([fit.forecast(3).draws("stunting")[:, -1] for fit in fits], [0.1, 0.5, 0.9])

    assert middle == pytest.approx(36, abs=1) and low < 35 and high > 37.5
    assert "mostly on the prior" in fits[0].notes[0]


def test_a_falling_count_stays_above_zero_and_may_rebound():
    draws = fitted("07_negative.csv").forecast(3).draws("cases")

    assert draws.min() >= 0 and np.mean(draws[:, -1] > 4) > 0.02


def test_a_spike_in_a_loop_does_not_explode():
    forecast = fitted("08_explosive.csv", ("price", "displaced", 1), ("displaced", "price", 1)).forecast(10)

    assert np.quantile(forecast.draws("price"), 0.95) < 300 and np.quantile(forecast.draws("displaced"), 0.95) < 150


def test_mixed_frequencies_use_every_value_and_leave_the_months_between_uncertain():
    states = fitted("09_mixed.csv", ("price", "ipc", 1)).states().set_index(["concept", "time"]).level_sd

    assert (states == 0).sum() == 15
    assert (states["ipc"]["2020-03":"2020-05"] > 0.05).all()


def test_a_cycle_is_unrolled_in_time():
    fit = whyfore.fit(whyfore.Graph.from_edges(FOLDER / "10_cycle_edges.csv"))

    moved = fit.forecast(3, scenario={"conflict": {"change": 1}}).difference().query("concept == 'hunger'")

    assert fit.edges().delay.tolist() == [1, 1]
    assert moved["mean"].iloc[0] == 0 < moved["mean"].iloc[1]


def test_a_lever_that_never_moved_acts_through_words_and_says_so():
    fit = fitted("12_new_policy.csv", ("aid", "hunger", -1))
    forecast = fit.forecast(5, set={"aid": 1})
    moved = forecast.difference().query("indicator == 'hunger'").iloc[-1]

    assert moved.q75 < 0 and moved.q10 < 3 * moved.q75
    assert fit.edges().words_only[0] and "words alone" in forecast.notes[-1]
    assert fit.forecast(5).draws("aid").mean() < 0.1


def test_a_gap_does_not_shift_the_season():
    values = np.tile(10.0 * np.arange(1, 13), 2)
    values[17] = np.nan

    draws = whyfore.fit(whyfore.Graph((), ()), tidy({"sales": values})).forecast(2).draws("sales")

    assert np.median(draws, axis=0) == pytest.approx([10, 20], abs=3)


def test_the_seat_belt_law_before_it_applied(shared_data):
    folder = shared_data / "cases" / "uk_seatbelts"
    table = pd.read_csv(folder / "data.csv").query("time <= '1982-12'")
    fit = whyfore.fit(whyfore.Graph.from_edges(folder / "edges.csv"), table, indicators={"law": {"min": 0, "max": 1}})

    forecast = fit.forecast(24, scenario={"law": {"set": 1, "from": "1983-02"}})

    low, middle, high = np.quantile(forecast.draws("front_casualties")[:, 1:].mean(axis=1), [0.1, 0.5, 0.9])
    assert low < 553 < high and middle < 721
    assert (forecast.draws("rear_casualties") == forecast.baseline().draws("rear_casualties")).all()
    assert "law → front_casualties" in forecast.notes[-1]
