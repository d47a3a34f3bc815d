import json

import pandas as pd
import pytest

from tests.present.conftest import HOSTILE


@pytest.fixture
def explain(study, whyfore_command):
    def ask(question, *arguments):
        code, out, err = whyfore_command("explain", question, study.folder, *arguments, "--quick", "--json")
        assert code == 0, err
        assert "quick, approximate" in err
        return json.loads(out)

    return ask


def test_explain_answers_for_the_briefings_target(study, whyfore_command):
    code, out, _ = whyfore_command("explain", study.folder, "--quick")

    assert code == 0
    assert out.startswith("On average over the regions, hunger (phase) is expected to be")
    assert "by direct cause" in out


def test_why_takes_a_typed_change(explain):
    found = explain("why", "--target", "price", "--change", "rain=-40%", "--region", "north")

    assert found["paths"][0]["part"] == "rain → crop → price"
    assert sum(row["amount"] for row in found["drivers"]) == pytest.approx(found["total"])


def test_the_other_questions(explain):
    assert [row["concepts"] for row in explain("paths", "rain", "phase")["paths"]] == [
        ["rain", "crop", "price", "hunger"]
    ]
    assert explain("levers", "--target", "crop")["levers"][0]["lever"] == "rain"
    assert explain("doubt", "--scenario", "help", "--region", "north")["edges"][0]["cause"] == HOSTILE
    assert [row["chance"] for row in explain("risk", "--at-least", "1")["risk"]] == [1, 1]


def test_a_goal_is_reached_or_out_of_reach(explain):
    asked = ["--target", "crop", "--at-least", "0.62", "--region", "north", "--probability", "0.75", "--lever"]
    reached, beyond = (explain("goal", *asked, lever) for lever in ("rain=0..100%", "rain=-1..0"))

    assert reached["reached"]
    assert "it would take rain" in reached["sentences"][0]
    assert reached["scenario"]["rain"]["change"].endswith("%")
    assert beyond["sentences"][0].startswith("Out of reach: crop at 0.62 or more in north")


def test_a_cycle_in_an_edge_table_is_one_reinforcing_loop(tmp_path, whyfore_command):
    (tmp_path / "edges.csv").write_text("cause,effect,polarity\nconflict,hunger,1\nhunger,conflict,1\n")
    code, out, _ = whyfore_command("explain", "loops", tmp_path / "edges.csv", "--json")

    assert (code, [loop["kind"] for loop in json.loads(out)["loops"]]) == (0, ["reinforcing"])


def test_backtest_prints_a_verdict(study, whyfore_command):
    code, out, _ = whyfore_command("backtest", study.folder, "--origins", "2", "--by", "region")
    found = json.loads(whyfore_command("backtest", study.folder, "--origins", "2", "--json")[1])

    assert code == 0
    assert "<b>south" in out
    assert found["sentences"][1] in out
    assert set(found["ratios"]) == {"no_edges", "persistence", "seasonal_naive"}


def test_export_writes_part_of_the_graph(study, tmp_path, whyfore_command):
    files = tmp_path / "part.xlsx", tmp_path / "part.json"
    code, *_ = whyfore_command("export", study.folder, *files, "--upstream", "crop", "--region", "NORTH", "--quick")
    sheets = pd.read_excel(files[0], sheet_name=None, engine="openpyxl")

    assert code == 0
    assert len(json.loads(files[1].read_text())["connections"]) == len(sheets["Edges"]) == 1
    assert set(zip(sheets["Forecast"].region, sheets["Forecast"].concept, strict=True)) == {
        ("north", "rain"),
        ("north", "crop"),
    }


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        (["explain", "why"], ["--target", "pirce"], "Did you mean 'price'"),
        (["explain", "risk"], [], "--at-least"),
        (["explain", "goal"], ["--lever", "rain=5", "--at-most", "2"], "--lever rain=-30%..0"),
        (["explain", "goal"], ["--lever", "rain", "--at-most", "2", "--quick"], "Name one"),
        (["backtest"], ["--origin", "1900"], "needs data before and after it"),
        (["export"], ["graph.gif"], "unknown file ending"),
        (["export"], ["{}/data/new.xlsx"], "reads its own input from there"),
    ],
)
def test_bad_input_exits_with_a_sentence(study, whyfore_command, command, arguments, message):
    code, _, err = whyfore_command(*command, study.folder, *(one.format(study.folder) for one in arguments))

    assert code == 2
    assert message in err
