import numpy as np
import pytest

import whyfore
from tests.analysis.worlds import bent_fit, graph_of, straight_fit
from whyfore.analysis import levers, risk, uncertain_edges


def test_levers_are_upstream_and_ranked_by_their_scenarios():
    fit = straight_fit()
    table = levers(fit, "hunger", 8).set_index("lever")
    run = fit.forecast(8, scenario={"crop": {"change": table.change["crop"]}}).difference()

    assert table.effect["price"] > table.effect["conflict"] > 0 > table.effect["crop"]
    assert list(levers(fit, "crop", 8).lever) == ["rain"]
    assert table.effect["crop"] == pytest.approx(run[run.concept == "hunger"]["mean"].iloc[-1], rel=1e-4)
    assert table.effect.abs().is_monotonic_decreasing


def test_the_uncertain_edge_is_the_one_that_is_not_fixed():
    edges = [("a", "b", 1), ("b", "c", 1), ("c", "d", 1)]
    fit = whyfore.fit(graph_of(edges, strength=[0.5, None, None], fixed=["yes", "", ""]), quick=True)

    table = uncertain_edges(fit.forecast(3, scenario={"a": {"change": "1 sd"}}), "c")

    assert table[["cause", "effect"]].to_numpy().tolist() == [["b", "c"], ["a", "b"]]
    assert list(table.share) == pytest.approx([1, 0], abs=0.02)


def test_shares_of_a_sum_are_those_of_its_variances():
    fit = whyfore.fit(graph_of([("a", "c", 1), ("b", "c", 1)], adjective=["large", "small"]), quick=True)
    variances = np.array([fit.model().effect(cause, "c").strength.var() for cause in "ab"])

    table = uncertain_edges(fit.forecast(2, scenario={name: {"change": "1 sd"} for name in "ab"}), "c")

    assert list(table.sort_values("cause").share) == pytest.approx(variances / variances.sum(), abs=0.1)


def test_regions_are_ranked_by_their_chance():
    forecast = bent_fit().forecast(6, scenario={"price": {"set": 3, "regions": "south"}})
    table = risk(forecast, "phase", at_least=4)

    assert list(table.region) == ["south", "north"]
    assert table.chance[0] == forecast.chance("phase", at_least=4, region="south").iloc[-1]
    assert table.ever[1] == (forecast.draws("phase", "north").max(axis=1) >= 4).mean() > table.chance[1]


@pytest.mark.parametrize(("limits", "message"), [({}, "threshold"), ({"at_least": 3, "at_most": 2}, "No value is")])
def test_a_threshold_must_leave_some_values(limits, message):
    with pytest.raises(whyfore.WhyforeError, match=message):
        risk(straight_fit().forecast(2), "price", **limits)
