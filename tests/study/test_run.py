import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.study.conftest import EDGES, SETTINGS, indra, series
from whyfore import Study
from whyfore.model import fitting
from whyfore.study import new_study, publish

QUANTILES = ["q05", "q10", "q25", "q50", "q75", "q90", "q95"]


@pytest.fixture
def fits(monkeypatch):
    """Grows by one with each fit."""
    calls, original = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda *given, **options: calls.append(1) or original(*given, **options))
    return calls


@pytest.fixture
def tables_only(monkeypatch):
    """Leave out the briefing and its track record, which have tests of their own."""
    tables = ["forecast.csv", "differences.csv", "edges.csv", "statements.csv"]
    monkeypatch.setattr(publish, "WRITERS", {name: publish.WRITERS[name] for name in tables})


def results(folder):
    return {path.name: path.read_bytes() for path in (folder / "out").glob("[!.]*")}


def test_a_run_writes_the_results(make_folder, whyfore_command):
    folder = make_folder()
    code, printed, _ = whyfore_command("run", folder, "--json")
    summary = json.loads(printed)
    assert (code, summary["converged"], summary["unchanged"]) == (0, True, False)
    assert set(summary["files"]) == set(results(folder)) >= {"forecast.csv", "edges.csv", "statements.csv"}
    forecast = pd.read_csv(folder / "out" / "forecast.csv")
    assert list(forecast) == ["scenario", "region", "concept", "indicator", "time", "mean", *QUANTILES]
    maize = forecast.query("indicator == 'maize'").pivot(index="time", columns="scenario", values="mean")
    assert list(maize.index) == ["2020-01", "2020-02", "2020-03", "2020-04"]
    # The series were made with maize = 20 - 0.2 rain, and rain is about 50.
    assert (maize.drought - maize.baseline).iloc[-1] == pytest.approx(0.2 * 20, rel=0.3)
    edges = pd.read_csv(folder / "out" / "edges.csv").set_index("cause")
    assert edges.p_positive["rain"] < 0.01
    assert edges.ess.min() >= 400
    stored = Study.open(folder).forecast("drought").draws("maize").mean(axis=0)
    np.testing.assert_allclose(stored, maize.drought)
    code, printed, notes = whyfore_command("run", folder)
    assert "Nothing has changed" in notes
    assert "food prices" in printed


def test_a_second_run_redoes_only_what_changed(make_study, fits, tables_only):
    study = make_study()

    def run_after(name, text):
        (study.folder / name).write_text(text)
        before, count = results(study.folder), len(fits)
        Study.open(study.folder).run(quick=True)
        return len(fits) - count, results(study.folder)["forecast.csv"] != before.get("forecast.csv")

    assert run_after("edges.csv", EDGES) == (1, True)
    assert run_after("edges.csv", EDGES + "# a comment\n") == (0, False)
    assert run_after("whyfore.toml", SETTINGS.replace("-40%", "-10%")) == (0, True)
    assert run_after("whyfore.toml", SETTINGS.replace("= 4", "= 5")) == (0, True)
    assert run_after("whyfore.toml", "seed = 2\n" + SETTINGS) == (1, True)
    assert run_after("whyfore.toml", SETTINGS + "[indicators.maize]\nmax = 30") == (1, True)
    assert run_after("data/series.csv", series(seed=1)) == (1, True)
    assert run_after("reports/more.json", indra(("aid", "prices", -1, "Aid lowers prices."))) == (1, True)
    assert run_after("edges.csv", EDGES.replace(",-,", ",0,")) == (1, True)
    whole = results(study.folder)
    run_after("out/forecast.csv", "damaged")
    assert results(study.folder) == whole
    shutil.rmtree(study.folder / "out")
    study.run(quick=True)
    assert results(study.folder) == whole


def test_a_file_that_the_settings_name_is_an_input(make_study, tables_only):
    tree = "- node:\n    name: {}\n    examples: [conflict]\n"
    study = make_study({"whyfore.toml": SETTINGS + '[graph]\nontology = "o.yml"', "o.yml": tree.format("war")})
    assert {edge["cause"] for edge in study.run(quick=True).summary["edges"]} == {"rain", "war"}
    (study.folder / "o.yml").write_text(tree.format("unrest"))
    assert {edge["cause"] for edge in study.run(quick=True).summary["edges"]} == {"rain", "unrest"}


def test_a_file_saved_during_a_run_is_taken_in(make_study, monkeypatch, tables_only):
    study, original = make_study(), fitting.fit

    def fit_while_the_user_types(*given, **options):
        (study.folder / "edges.csv").write_text(EDGES + "aid,food prices,-\n")
        return original(*given, **options)

    monkeypatch.setattr(fitting, "fit", fit_while_the_user_types)
    assert "aid" in {edge["cause"] for edge in study.run(quick=True).summary["edges"]}


def test_a_fault_gets_one_message_and_leaves_the_last_results(make_folder, whyfore_command, tables_only):
    folder = make_folder()
    whyfore_command("run", folder, "--quick")
    before = results(folder)
    assert b"quick fit" in before["forecast.csv"]
    for changes, message in [
        ({"whyfore.toml": "horizn = 2"}, "Did you mean 'horizon'"),
        ({"whyfore.toml": SETTINGS.replace("rain =", "rian =")}, "[scenarios.drought]: unknown concept"),
        ({"whyfore.toml": SETTINGS.replace(" }", ', from = "1999-01", to = "1999-02" }')}, "[scenarios.drought]"),
        ({"data/series.csv": b"\0\0\1"}, "series.csv"),
        ({"edges.csv": "", "reports/notes.json": "[]"}, "no sentence"),
    ]:
        code, printed, error = whyfore_command("run", make_folder(changes), "--quick")
        assert (code, printed, error.count("\n"), message in error) == (2, "", 1, True), error
        assert results(folder) == before


def test_a_folder_that_is_no_study_is_left_as_it_was(tmp_path, whyfore_command):
    assert "nothing to study yet" in whyfore_command("run", tmp_path)[2]
    assert "no such folder" in whyfore_command("run", tmp_path / "absent")[2]
    assert not list(tmp_path.iterdir())


def test_words_alone_and_data_alone(make_folder, whyfore_command):
    words = make_folder({"whyfore.toml": None, "data/series.csv": None}, "words")
    data = make_folder({"whyfore.toml": None, "edges.csv": None, "reports/notes.json": None}, "data")
    for folder, concepts in ((words, {"conflict", "food prices", "prices", "rain"}), (data, {"maize", "rain"})):
        assert whyfore_command("run", folder, "--quick")[0] == 0
        assert set(pd.read_csv(folder / "out" / "forecast.csv").concept) == concepts


def test_names_and_sentences_stay_text_in_every_table(make_study):
    changes = {"edges.csv": EDGES + "=1+1,rain,+\n", "reports/=a.json": indra(("=1+1", "rain", 1, "=SUM(A1) it is."))}
    study = make_study(changes | {"whyfore.toml": SETTINGS.replace("drought", '"@dry"')})
    study.run(quick=True)
    cells = {cell for path in study.folder.glob("out/*.csv") for cell in pd.read_csv(path).to_numpy().flat}
    assert cells >= {"'=1+1", "'@dry", "'=SUM(A1) it is.", "'=a.json"}
    assert not any(str(cell).startswith(("=", "@")) for cell in cells)


def test_the_forecast_command(make_folder, whyfore_command):
    folder = make_folder({"data/series.csv": series(["north", "south"])})

    def forecast(*options):
        return pd.DataFrame(
            json.loads(whyfore_command("forecast", folder, "--quick", "--json", *options)[1])["forecast"]
        )

    held = forecast("--set", "rain=30", "--from", "2020-02", "--only", "rain", "--region", "south", "--horizon", 3)
    assert (held.q05 == 30).tolist() == [False, True, True]
    assert forecast("--scenario", "drought").equals(forecast("--change", "rain=-40%"))
    moved = forecast("--change", "prices=large increase", "--difference").groupby("concept")["mean"].max()
    assert (moved["rain"], moved["food prices"] > 0) == (0, True)
    assert "maize" in whyfore_command("forecast", folder, "--quick")[1]
    assert not results(folder)
    for options, message in [
        (["--set", "rain"], "write a name, = and a value"),
        (["--set", "rain=wet"], "valid number"),
        (["--region", "sooth"], "Did you mean 'south'"),
        (["--difference"], "Add --scenario"),
    ]:
        code, _, error = whyfore_command("forecast", folder, "--quick", *options)
        assert (code, message in error) == (2, True), error


def test_the_graph_and_data_commands(make_folder, whyfore_command):
    folder = make_folder({"whyfore.toml": SETTINGS + '[files."series.csv"]\nuntil = "2016"'})
    shown = json.loads(whyfore_command("graph", folder, "--downstream", "conflict", "--json")[1])
    assert shown["concepts"] == ["conflict", "food prices"]
    assert [row["sentence"] for row in shown["sentences"]] == ["Conflict along the main road raises prices."]
    assert "alias" in whyfore_command("graph", folder, "--merged", "--left-out")[1]
    assert "maize" in whyfore_command("graph", folder)[1]
    assert "stated" in whyfore_command("graph", folder / "edges.csv")[1]
    for source in (folder, folder / "data" / "series.csv"):
        assert [row["values"] for row in json.loads(whyfore_command("data", source, "--json")[1])["indicators"]] == [
            12,
            12,
        ]
    assert "Read 24 values" in whyfore_command("data", folder, "--series")[1]


def test_a_new_study_is_empty_and_its_commented_settings_are_valid(tmp_path, whyfore_command):
    assert whyfore_command("new", tmp_path / "mine")[0] == 0
    assert "already exists" in whyfore_command("new", tmp_path / "mine")[2]
    path = tmp_path / "mine" / "whyfore.toml"
    lines = path.read_text().splitlines()
    path.write_text("\n".join(line[2:] for line in lines if " = " in line or line.startswith("# [")))
    assert list(Study.open(tmp_path / "mine").settings.scenarios) == ["drought"]


@pytest.mark.parametrize(
    ("example", "scenario", "falls", "rises"),
    [
        ("us-economy", "weak spending", "investment", "unemployment"),
        ("food-security", "failed rains", "vegetation", "food prices"),
    ],
)
def test_the_examples_tell_their_stories(tmp_path, example, scenario, falls, rises):
    study = Study.open(new_study(tmp_path / "study", example))
    assert set(study.graph().concepts) == set(study.settings.concepts)
    assert (study.structure().notes, study.structure().matches.questions) == ((), ())
    moved = study.forecast(scenario, quick=True).difference().groupby("concept")["mean"].mean()
    assert moved[falls] < 0 < moved[rises]


def test_somalia_from_real_reports_and_data(shared_data, tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "data").mkdir()
    for report in (shared_data / "reports").glob("[fu]*.txt"):
        (tmp_path / "reports" / report.name).symlink_to(report)
    (tmp_path / "data" / "data.csv").symlink_to(shared_data / "cases" / "somalia_food" / "data.csv")
    shutil.copyfile(Path(__file__).with_name("somalia.toml"), tmp_path / "whyfore.toml")
    study = Study.open(tmp_path)
    assert len(study.readings()) == 6
    for pair in [("rainfall", "vegetation"), ("conflict", "food insecurity"), ("food prices", "food insecurity")]:
        edge = study.graph().edge(*pair)
        assert (edge.polarity, bool(edge.evidence)) == (1, True), pair
    ndvi = study.forecast("drought", quick=True).difference().query("indicator == 'ndvi'")
    assert (ndvi.groupby("region")["mean"].mean() < 0).tolist() == [True] * 6
