import re
from pathlib import Path

import numpy as np
import pytest

from tests.study.conftest import series
from whyfore import Study
from whyfore.web.app import routes

REGIONS = {"data/series.csv": series(["north", "south"])}
DRY = {"rain": {"change": "-40%"}}


def test_forecasts_are_the_librarys(serve):
    client = serve(REGIONS)
    elsewhere = {"rain": {"set": 10, "regions": ["north"]}}
    asked = {"region": "South", "scenarios": ["drought", elsewhere], "target": "prices"}

    answer = client.answer("forecast", asked)

    forecast = Study.open(client.folder).forecast("drought", quick=True)
    maize, drought = answer["series"][0], answer["series"][0]["scenarios"][0]
    tables = forecast.baseline().table(), forecast.table(), forecast.difference()
    for bands, table in zip((maize["baseline"], drought["level"], drought["difference"]), tables, strict=True):
        rows = table[(table.region == "south") & (table.indicator == "maize")]
        np.testing.assert_allclose([bands["q10"], bands["middle"], bands["q90"]], rows[["q10", "q50", "q90"]].T)
    assert maize["scenarios"][1] is None
    assert answer["fit"].items() >= {"number": 1, "kind": "quick", "converged": False, "current": True}.items()


def test_a_faulty_scenario_does_not_hold_up_the_others(serve):
    answer = serve().answer("forecast", {"scenarios": [{"rian": {"set": 1}}, {"rain": {"change": "-4x"}}, DRY]})

    first, second, third = (one["error"] for one in answer["scenarios"])
    assert "Did you mean 'rain'?" in first and "is not a change" in second and third is None
    assert [bool(one) for one in answer["series"][0]["scenarios"]] == [False, False, True]


def test_an_edge_has_its_sentences_and_densities_that_match_its_ranges(serve):
    edge = serve().answer("edge", cause="Rain", effect="food prices")

    assert edge["sides"][0]["sentences"][0]["sentence"] == "Rain, oddly enough, raises prices."
    reach = edge["beliefs"]["reach"]
    for name in ("words", "data", "result"):
        (low, _, high), masses = edge["beliefs"][name]["range"], np.array(edge["beliefs"][name]["masses"])
        below = np.interp([low, high], np.linspace(-reach, reach, len(masses) + 1), [0, *masses.cumsum()])
        assert below[1] - below[0] == pytest.approx(0.9, abs=0.05)


def test_a_part_of_the_graph_still_lists_every_edge(serve):
    graph = serve().answer("graph", downstream="rain")

    assert [box["name"] for box in graph["concepts"]] == ["food prices", "rain"]
    assert {edge["cause"]: bool(edge["route"]) for edge in graph["edges"]} == {"conflict": False, "rain": True}


def test_a_plan_meets_its_goal_when_it_is_asked_for_again(serve):
    client = serve(REGIONS)
    goal = {"region": "south", "at_most": 9}

    plan = client.answer("goal", goal | {"levers": {"rain": None}})
    risk = client.answer("risk", goal | {"scenario": plan["scenario"]})

    assert plan["reached"] and plan["chance_before"] < 0.5
    assert risk["regions"][0]["region"] == "south" and risk["regions"][0]["chance"] >= 0.8
    assert client.answer("why", {"scenario": DRY})["parts"][0]["label"] == "rain → food prices"


def test_the_briefing_and_exports_come_from_the_fit_on_screen(serve):
    client = serve()

    briefing = client.get("/briefing")

    assert "quick, approximate" in briefing.text and "default-src 'none'" in briefing.headers["content-security-policy"]
    assert "food prices" in client.get("/api/export", params={"format": "graphml"}).text


def test_bad_requests_get_a_sentence(serve):
    client = serve()

    for response, words in [
        (client.get("/api/edge?cause=rian&effect=rain"), "Did you mean 'rain'?"),
        (client.get("/api/export?format=../x"), "format"),
        (client.post("/api/forecast", json={"regoin": "x"}), "regoin"),
        (client.post("/api/forecast", json={"region": "x"}), "Unknown region"),
        (client.post("/api/risk", json={}), "threshold"),
        (client.post("/api/edits", content=b"{", headers={"content-type": "application/json"}), "JSON"),
        (client.edit("explode"), "set_edge"),
        (client.edit("set_edge", cause="rain", effect="rain", polarity=1), "two different"),
        (client.edit("save_scenario", name="baseline", levers=DRY), "whyfore.toml"),
        (client.edit("undo"), "nothing to undo"),
    ]:
        assert response.status_code == 400 and words in response.json()["error"]
        assert str(client.folder) not in response.text


def test_every_route_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "workbench.md").read_text("utf-8")

    documented = set(re.findall(r"`(?:GET|POST) (/[\w/]+)`", manual))

    assert documented == {route.path for route in routes.routes} - {"/"}
