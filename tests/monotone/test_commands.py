import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from whyfore.monotone import MonotoneRegressor, load


@pytest.fixture
def farms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"rain": rng.integers(100, size=120), "pests": rng.integers(5, size=120)})
    table["soil"] = rng.choice(["clay", "sand"], 120)
    table["crop"] = (np.tanh(table["rain"] / 30) - table["pests"] / 5 + rng.normal(0, 0.1, 120)).round(2)
    table["grade"] = np.array(["poor", "fair", "good"])[np.digitize(table["crop"], [0.2, 0.6])]
    table["sold"] = np.where(table["crop"] > 0.4, "yes", "no")
    table.to_csv("farms.csv", index=False)
    return table


@pytest.fixture
def run(whyfore_command, farms):
    return lambda line: whyfore_command("monotone", *line.split())


FIT = "fit farms.csv --out model.json --up Rain --down pests"


def test_fit_predict_and_audit_agree_with_python(run, farms):
    assert run(f"{FIT} --target crop --ignore grade,sold --plot response.svg")[0] == 0
    assert run("predict model.json farms.csv --out scored.csv")[0] == 0
    expected = MonotoneRegressor([1, -1, 0]).fit(farms.iloc[:, :3], farms["crop"]).predict(farms)

    assert_allclose(pd.read_csv("scored.csv")["crop_predicted"], expected)
    assert_allclose(load("model.json").predict(farms), expected)
    assert "rain (rising)" in Path("response.svg").read_text()
    assert "No violation" in run("audit farms.csv --model model.json --outside")[1]
    assert not json.loads(run("audit farms.csv --model model.json --down rain --json")[1])["passed"]


@pytest.mark.parametrize(
    ("options", "columns"),
    [
        ("--target crop --ignore grade sold --quantiles 0.9 0.05", ["crop_q05", "crop_q90"]),
        ("--target sold --ignore grade crop --exact", ["sold_predicted", "sold_p_no", "sold_p_yes"]),
        (
            "--target grade --ignore sold crop --classes poor,fair,good",
            ["grade_predicted", "grade_p_poor", "grade_p_fair", "grade_p_good"],
        ),
    ],
)
def test_other_targets(run, farms, options, columns):
    run(f"{FIT} {options}")
    predicted = pd.DataFrame(json.loads(run("predict model.json farms.csv --json")[1]))

    assert list(predicted) == ["row", *columns]
    assert predicted[columns[-1]].corr(farms["crop"]) > 0.7


def test_dropped_rows_and_a_sign_against_the_data_are_noted(run, farms):
    farms.assign(crop=farms["crop"].mask(farms.index == 3)).to_csv("farms.csv", index=False)
    notes = run("fit farms.csv --out model.json --target crop --up rain pests --ignore grade sold")[2]

    assert "'crop': 1, first row 5" in notes
    assert "'pests' has next to no effect" in notes


def test_another_programs_model_is_audited_through_probes(run):
    run("probe farms.csv --up rain --down pests --out probes.csv")
    probes = pd.read_csv("probes.csv").sample(frac=1, random_state=0)
    probes["score"] = probes["rain"] + 2 * (probes["pests"] == 3)
    probes.to_csv("probes.csv", index=False)
    found = json.loads(run("audit probes.csv --prediction score --json")[1])

    assert {row["column"]: row["share_of_pairs"] for row in found["columns"]} == {"rain": 0, "pests": 0.3}
    assert [found["examples"][0][key] for key in ("from", "to", "fall")] == [3, 2, 2]
    probes[1:].to_csv("probes.csv", index=False)
    assert "missing or repeated" in run("audit probes.csv --prediction score")[2]


def test_capacity(run):
    report = json.loads(run("capacity farms.csv --down pests --free soil --target sold --effort 0.05 --json")[1])

    assert report["count"]["exact"] == 6 * 6
    assert "says nothing" in run("capacity farms.csv --up rain --down pests --effort 0.05")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{FIT} --target corp", "farms.csv: Unknown column 'corp'. Did you mean 'crop'?"),
        (f"{FIT} --target rain", "two roles"),
        (f"{FIT} --target grade", "Give their order"),
        ("fit farms.csv --out m.json --target crop", "--up or --down"),
        ("fit farms.csv --out m.json --target crop --up soil", "cannot have a sign"),
        ("fit farms.csv --out farms.csv --target crop --up rain", "would be overwritten"),
        ("predict farms.csv farms.csv", "not a whole monotone model"),
        ("audit farms.csv", "Give --model"),
        ("audit farms.csv --prediction crop", "lacks the columns"),
        ("capacity farms.csv --up rain --target crop", "row 2"),
    ],
)
def test_mistakes_exit_2_with_a_sentence(run, line, message):
    code, _, error = run(line)
    assert code == 2
    assert message in error
