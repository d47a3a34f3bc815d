from concurrent.futures import ThreadPoolExecutor

import arviz
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import whyfore
from tests.model.worlds import FARM, farm, graph, tidy, wander
from whyfore.model.engine import sampling


@pytest.fixture(scope="module")
def fit():
    return whyfore.fit(graph(*FARM), tidy(farm()))


def lasting_effect(fit, cause, effect, region=None):
    """The median change in the effect, long after the cause is raised by one of its units."""
    raised = fit.forecast(24, scenario={cause: {"change": 1}})
    return np.median(raised.draws(effect, region)[:, -1] - raised.baseline().draws(effect, region)[:, -1])


def test_strengths_and_delays_are_recovered_and_converge():
    fit = whyfore.fit(graph(*FARM), tidy(farm(steps=600)))
    edges = fit.edges().set_index("cause")

    assert lasting_effect(fit, "rain", "harvest") == pytest.approx(0.8 * 5 / 10, rel=0.2)
    assert lasting_effect(fit, "harvest", "price") == pytest.approx(-0.7 * 2 / 5, rel=0.2)
    assert edges.delay["rain"] < 1 < 1.6 < edges.delay["harvest"] < 3
    assert fit.converged and not fit.notes
    assert (edges.ess >= 400).all() and (edges.rhat <= 1.02).all()
    assert not edges.conflict.any() and not edges.words_only.any()


def test_arviz_sees_the_same_draws(fit):
    strengths = fit.to_arviz().posterior["strength"]

    assert_allclose(strengths.mean(("chain", "draw")), fit.edges()["mean"], rtol=1e-6)
    assert_allclose([arviz.ess(strengths.values[..., e]) for e in (0, 1)], fit.edges().ess, rtol=0.1)


def test_units_row_order_and_workers_change_nothing(fit):
    series = farm()
    table = tidy(series | {"harvest": 1000 * series["harvest"]}).sample(frac=1, random_state=1)

    with ThreadPoolExecutor(1) as executor:
        other = whyfore.fit(graph(*FARM[::-1]), table, executor=executor)

    assert_allclose(other.forecast(6).draws("harvest"), 1000 * fit.forecast(6).draws("harvest"), rtol=1e-9)
    assert_array_equal(other.forecast(6).draws("price"), fit.forecast(6).draws("price"))


def test_a_quick_fit_is_close_and_says_what_it_is(fit):
    quick = whyfore.fit(graph(*FARM), tidy(farm()), quick=True)

    assert_allclose(quick.edges()["mean"], fit.edges()["mean"], atol=0.05)
    assert not quick.converged and "quick" in quick.forecast(3).notes[0]


def test_a_spent_budget_is_announced(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_GRADIENTS", 600)

    fit = whyfore.fit(graph(*FARM), tidy(farm()))

    assert not fit.converged
    assert "Not converged" in fit.notes[0] and fit.notes[0] in fit.forecast(3).notes and fit.notes[0] in repr(fit)


def test_enough_data_overrule_words_and_the_conflict_is_flagged():
    edge = whyfore.fit(graph(("rain", "harvest", -1)), tidy(farm())).edges().iloc[0]

    assert edge.words_mean < 0 < edge.data_mean
    assert edge.p_positive > 0.99 and edge.conflict


def test_gaps_drawn_between_blocks_give_the_posterior_that_integrating_them_does(monkeypatch):
    table = tidy(farm(steps=80)).sample(frac=0.85, random_state=0)
    by_turns = whyfore.fit(graph(*FARM), table).edges()

    monkeypatch.setattr("whyfore.model.engine.parts._blocks", lambda system, numbers: (numbers,))
    together = whyfore.fit(graph(*FARM), table).edges()

    assert_allclose(by_turns[["mean", "q05", "q95"]], together[["mean", "q05", "q95"]], atol=0.06)


def test_an_effect_passes_through_a_concept_without_an_indicator():
    series = farm(1)
    fit = whyfore.fit(graph(*FARM), tidy({name: series[name] for name in ("rain", "price")}), quick=True)

    assert lasting_effect(fit, "rain", "price") == pytest.approx(-0.8 * 0.7 * 2 / 10, rel=0.4)
    harvest = fit.states().query("concept == 'harvest'")
    assert np.corrcoef(harvest.level[-150:], series["price"])[0, 1] < -0.7 and (harvest.level_sd > 0).all()


def test_a_lever_without_data_keeps_the_effect_that_words_give_and_leaves_the_baseline_alone():
    table = tidy({"price": farm()["price"]})
    fit = whyfore.fit(graph(("aid", "price", -1), adjective=["large"]), table)

    edge, alone = fit.edges().iloc[0], whyfore.fit(whyfore.Graph((), ()), table)

    assert edge.words_only and edge["mean"] == pytest.approx(edge.words_mean, abs=0.05)
    assert fit.forecast(12).draws("price").std() == pytest.approx(alone.forecast(12).draws("price").std(), rel=0.07)
    assert lasting_effect(fit, "aid", "price") < -0.3 * table.value.std() and "aid" in fit.notes[0]


def test_a_common_cause_without_data_is_inferred():
    rng = np.random.default_rng(5)
    drought = wander(rng, 120, 0.9)
    table = tidy({name: 20 + sign * drought + rng.normal(0, 0.3, 120) for name, sign in (("price", 1), ("herds", -1))})

    fit = whyfore.fit(graph(("drought", "price", 1), ("drought", "herds", -1)), table, quick=True)

    assert np.corrcoef(fit.states().query("concept == 'drought'").level, drought)[0, 1] > 0.9
    assert fit.edges().words_only.all()  # nothing says how large one standard deviation of drought is


def test_a_region_with_few_values_borrows_from_the_others():
    tables = [tidy(farm(seed), region=f"r{seed}") for seed in range(1, 5)]
    new = tidy(farm(9, steps=6), start="2012-01", region="new")
    edges = graph(("rain", "harvest", 1))

    alone = whyfore.fit(edges, new, quick=True).edges().iloc[0]
    pooled = whyfore.fit(edges, pd.concat([*tables, new]), quick=True).edges("New").iloc[0]

    assert abs(pooled["mean"] - 0.9) < abs(alone["mean"] - 0.9)
    assert pooled.q05 > alone.q05 + 0.2


def test_an_indicator_without_a_region_serves_all_and_a_missing_one_is_still_forecast():
    series = farm()
    parts = [tidy({"rain": series["rain"]}), tidy({"harvest": series["harvest"]}, region="north")]
    parts.append(tidy({"harvest": 3 * series["harvest"], "price": series["price"]}, region="south"))

    fit = whyfore.fit(graph(*FARM), whyfore.Indicators.combine(map(whyfore.read_indicators, parts)), quick=True)

    assert fit.regions == ("north", "south")
    assert lasting_effect(fit, "rain", "harvest", "south") == pytest.approx(1.2, rel=0.25)
    forecast = fit.forecast(3)
    assert forecast.draws("rain").shape == (1000, 3)
    assert forecast.draws("price", "north").mean() == pytest.approx(20, abs=2)
    with pytest.raises(whyfore.WhyforeError, match="north, south"):
        forecast.draws("price")


@pytest.mark.parametrize("declared", [{}, {"direction": -1}])
def test_a_second_indicator_may_run_against_its_concept(declared):
    rng = np.random.default_rng(1)
    hunger = wander(rng, 100, 0.8)
    series = {"wasting": 15 + 2 * hunger + rng.normal(0, 0.5, 100), "meals": 30 - 3 * hunger + rng.normal(0, 1, 100)}
    indicators = {"meals": {"concept": "hunger", **declared}, "wasting": {"concept": "hunger"}}
    indicators = indicators if declared else dict(reversed(indicators.items()))

    fit = whyfore.fit(whyfore.Graph((), ()), tidy(series), indicators=indicators, quick=True)

    assert np.corrcoef(fit.states().level, hunger)[0, 1] > 0.95
    assert lasting_effect(fit, "hunger", "meals") == pytest.approx(-1.5, rel=0.2)


@pytest.mark.parametrize("covers", ["mean", "total"])
def test_a_yearly_value_is_the_mean_or_total_of_its_months(covers):
    series = farm(steps=240)
    yearly = getattr(series["harvest"].reshape(-1, 12), "sum" if covers == "total" else "mean")(axis=1)
    parts = tidy({"rain": series["rain"]}), tidy({"harvest": yearly}, "2000", "Y")
    data = whyfore.Indicators.combine(map(whyfore.read_indicators, parts))

    fit = whyfore.fit(graph(FARM[0]), data, indicators={"harvest": {"covers": covers}}, quick=True)

    months = fit.states().query("concept == 'harvest'").level.to_numpy()
    assert fit.step == "month" and np.corrcoef(months.reshape(-1, 12).mean(axis=1), yearly)[0, 1] > 0.995
    assert np.corrcoef(months, series["harvest"])[0, 1] > 0.6
    assert fit.forecast(12).draws("harvest").mean() == pytest.approx(50, rel=0.1)


def test_kinds_are_forecast_in_their_own_steps():
    rng = np.random.default_rng(3)
    stress = wander(rng, 90, 0.8)
    series = {
        "cases": rng.poisson(np.exp(stress)),
        "phase": np.clip(np.round(2.5 + stress), 1, 5),
        "coverage": 1 / (1 + np.exp(-2 - 2 * stress)),
        "ban": 1.0 * (stress > 0),
    }
    kinds = {
        "cases": {"kind": "count"},
        "phase": {"kind": "ordinal", "min": 1, "max": 5},
        "coverage": {"kind": "share"},
    }

    forecast = whyfore.fit(whyfore.Graph((), ()), tidy(series), indicators=kinds, quick=True).forecast(12)

    cases, phases = forecast.draws("cases"), forecast.draws("phase")
    assert (cases == cases.round()).all() and cases.min() == 0
    assert set(np.unique(phases)) == {1, 2, 3, 4, 5} and set(np.unique(forecast.draws("ban"))) == {0, 1}
    assert 0 <= forecast.draws("coverage").min() < forecast.draws("coverage").max() <= 1
    assert forecast.chance("phase", at_least=3).iloc[-1] == pytest.approx(np.mean(series["phase"] >= 3), abs=0.25)


def test_a_fixed_strength_and_delay_in_real_units_hold_exactly():
    edges = graph(*FARM, strength=[0.25, None], delay=[3, None], fixed=[True, False])
    fit = whyfore.fit(edges, tidy(farm()), quick=True)

    moved = fit.forecast(5, scenario={"rain": {"change": 8}}).difference().query("indicator == 'harvest'")

    assert_allclose(moved[["q05", "q95"]].T, [[0, 0, 0, 2, 2]] * 2, atol=1e-4)


def test_a_stated_strength_stands_in_for_data():
    fit = whyfore.fit(graph(FARM[0], strength=[0.25]), tidy(farm(steps=4)), quick=True)

    assert lasting_effect(fit, "rain", "harvest") == pytest.approx(0.25, rel=0.2)


def test_a_curved_edge_finds_a_saturation():
    rng = np.random.default_rng(4)
    rain = wander(rng, 200)
    table = tidy({"rain": 100 + 10 * rain, "pasture": 50 + 8 * np.minimum(rain, 0) + rng.normal(0, 1, 200)})

    fit = whyfore.fit(graph(("rain", "pasture", 1), curved=[True]), table)

    dry, usual, wet = (fit.forecast(12, set={"rain": mm}).draws("pasture")[:, -1].mean() for mm in (85, 100, 115))
    assert usual - dry == pytest.approx(12, abs=2) and 0 < wet - usual < 2
    assert fit.curve("rain", "pasture").q50.is_monotonic_increasing


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"indicators": {"rian": {}}}, "Did you mean 'rain'"),
        ({"indicators": {"rain": {"mn": 0}}}, "Did you mean 'min'"),
        ({"indicators": {"rain": {"max": 90}}}, "at 2000-0., outside its range"),
        ({"indicators": {"rain": {"min": 5, "max": 1}}}, "min must be below max"),
        ({"indicators": {"rain": {"transform": "logit"}}}, "a max too"),
        ({"step": "monthly"}, "Did you mean 'month'"),
        ({"seed": -1}, "0 or more"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(whyfore.WhyforeError, match=message):
        whyfore.fit(graph(*FARM), tidy(farm()), **options)


@pytest.mark.parametrize("seed", range(3))
def test_a_strong_late_effect_is_found_behind_a_weak_early_one_that_runs_the_other_way(seed):
    rng = np.random.default_rng(seed)
    warmth = wander(rng, 306)
    table = tidy({"warmth": warmth[6:], "fish": 0.5 * warmth[6:] - warmth[:-6] + rng.normal(0, 0.5, 300)})

    [edge] = whyfore.fit(graph(("warmth", "fish", -1)), table, quick=True).edges().itertuples()

    assert edge.p_positive < 0.01 and 5 < edge.delay < 7 and not edge.conflict
