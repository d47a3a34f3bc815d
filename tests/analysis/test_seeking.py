from dataclasses import replace

import numpy as np
import pytest

import whyfore
from tests.analysis.worlds import bent_fit, graph_of, monthly, straight_fit
from whyfore.analysis import seek


def afresh(fit, plan, name, region=None, **threshold):
    """The chance under new shocks."""
    runs = (replace(fit, seed=seed).forecast(6, scenario=plan.scenario) for seed in range(10, 14))
    return np.mean([run.chance(name, region=region, **threshold).iloc[-1] for run in runs])


@pytest.mark.parametrize(
    ("name", "threshold", "levers", "probability"),
    [
        ("phase", {"at_most": 2}, ["price"], 0.7),
        ("price", {"at_most": 1.0}, {"rain": ("-10%", "80%"), "conflict": (-8, 0)}, 0.85),
        ("crop", {"at_least": 0.8}, {"rain": (0, "4 sd")}, 0.6),
    ],
)
def test_a_plan_hits_its_target_when_simulated_afresh(name, threshold, levers, probability):
    fit = bent_fit()
    plan = seek(fit, name, 6, levers, probability=probability, region="north", **threshold)

    assert plan.reached
    assert plan.chance_before < probability
    assert probability - 0.01 <= afresh(fit, plan, name, "north", **threshold) <= probability + 0.07


def test_the_smallest_change_follows_the_strengths():
    """With c = 0.6 a − 0.3 b + noise, the shortest (a, b) for a given rise is along (2, −1)."""
    fit = whyfore.fit(graph_of([("a", "c", 1), ("b", "c", -1)], strength=[0.6, -0.3], fixed="yes"), quick=True)
    plan = seek(fit, "c", 6, ["a", "b"], at_least=0.2)
    needed = 0.2 - np.quantile(fit.forecast(6).draws("c")[:, -1], 1 - plan.chance)

    assert list(plan.changes.change) == pytest.approx(needed * np.array([0.6, -0.3]) / 0.45, rel=0.05)


def test_a_limit_hands_the_rest_to_another_lever():
    fit = whyfore.fit(graph_of([("a", "c", 1), ("b", "c", -1)], strength=[0.6, -0.3], fixed="yes"), quick=True)
    plan = seek(fit, "c", 6, {"a": (0, 0.5), "b": (-9, 9)}, at_least=0.2)

    assert plan.reached
    assert plan.changes.change[0] == pytest.approx(0.5, abs=0.01)
    assert plan.chance < 0.84


def test_out_of_reach_gives_the_best_within_the_limits():
    plan = seek(straight_fit(), "hunger", 6, {"rain": (-2, 2)}, at_most=22)

    assert not plan.reached
    assert plan.chance_before < plan.chance < 0.8
    assert abs(plan.changes.change[0]) <= 2


def test_a_goal_that_is_met_needs_no_change():
    plan = seek(straight_fit(), "hunger", 6, ["rain"], at_most=100)

    assert (plan.reached, plan.scenario, plan.changes.empty) == (True, {}, True)


def test_a_plan_comes_on_top_of_a_scenario():
    fit, drought = straight_fit(), {"rain": {"change": -20}}
    plan = seek(fit, "price", 6, {"crop": (0, 2)}, at_most=1.4, scenario=drought, start="2020-02")

    assert plan.scenario["rain"] == drought["rain"]
    assert plan.scenario["crop"]["from"] == "2020-02"
    assert afresh(fit, plan, "price", at_most=1.4) >= 0.79


def test_a_switch_is_thrown_whole():
    rng, law = np.random.default_rng(0), (np.arange(60) // 10 + 1) % 2
    table = monthly({"law": law, "deaths": 50 - 20 * law + rng.standard_normal(60)})
    fit = whyfore.fit(graph_of([("law", "deaths", -1)]), table, quick=True)

    assert seek(fit, "deaths", 3, ["law"], at_most=42).scenario == {"law": {"set": 1}}


@pytest.mark.parametrize(
    ("levers", "options", "message"),
    [
        (["hunger"], {}, "'hunger' is not upstream of 'crop'. Choose from 'rain'"),
        (["rian"], {}, "Did you mean 'rain'"),
        ({"rain": (5, 10)}, {}, "on either side of no change"),
        ({"rain": ("-5%", 10)}, {}, "in one unit"),
        ({"rain": ("lots", 10)}, {}, "the least and the greatest change"),
        ([], {}, "Choose from 1 to 12"),
        (["rain"], {"probability": 80}, "such as 0.8"),
    ],
)
def test_bad_questions_are_refused(levers, options, message):
    with pytest.raises(whyfore.WhyforeError, match=message):
        seek(straight_fit(), "crop", 6, levers, at_least=0.9, **options)
