import json

import numpy as np
import pandas as pd
import pytest

QUICK = ("--chains", 2, "--sweeps", 30)


@pytest.fixture
def villages(tmp_path):
    rng = np.random.default_rng(0)
    dry = np.arange(60) % 3 == 0
    table = pd.DataFrame({"village": [f"=v{n}" for n in range(60)], "rain": 80 - 40.0 * dry, "price": 10 + 6.0 * dry})
    table["herds"] = 30 - 9.0 * dry
    table.iloc[:, 1:] += rng.normal(size=(60, 3))
    table.loc[3, "price"] = np.nan
    table.round(2).to_csv(tmp_path / "villages.csv", index=False)
    return tmp_path / "villages.csv"


def test_a_person_reads_the_feature_in_the_columns_names(whyfore_command, villages):
    code, out, err = whyfore_command("features", villages, *QUICK)
    assert code == 0
    assert "higher price; lower rain, herds" in out
    assert "they hold text: village" in err
    assert "not causes" in err


def test_files_pictures_and_json(whyfore_command, villages, tmp_path):
    code, out, _ = whyfore_command(
        "features", villages, "--out", tmp_path / "out", "--score", villages, "--json", *QUICK
    )
    result = json.loads(out)
    assert code == 0
    assert [row["F1"] > 0.5 for row in result["rows"]] == [n % 3 == 0 for n in range(60)]
    assert [row["F1"] > 0.5 for row in result["scores"]] == [n % 3 == 0 for n in range(60)]
    (gap,) = result["intervals"]
    assert (gap["line"], gap["column"]) == (5, "price")
    assert gap["low"] < 16 < gap["high"]
    filled = pd.read_csv(tmp_path / "out" / "imputed.csv")
    assert filled["price"][3] == pytest.approx(16, abs=1)
    assert filled["village"][0] == "'=v0"
    assert all(
        (tmp_path / "out" / f"{kind}.png").stat().st_size > 5000 for kind in ("features", "categories", "memberships")
    )


def test_an_input_is_never_written_over(whyfore_command, villages, tmp_path):
    code, _, err = whyfore_command("features", villages.rename(tmp_path / "rows.csv"), "--out", tmp_path)
    assert code == 2
    assert "would write over it" in err


def test_compare_and_prior(whyfore_command, villages):
    _, out, _ = whyfore_command("features", "compare", villages, "--models", "ibp", "dp-ibp", "--json", *QUICK)
    assert {row["model"] for row in json.loads(out) if row["rmse"] < 0.7} == {"ibp", "dp-ibp"}
    _, out, _ = whyfore_command("features", "prior", 100, "--json")
    assert json.loads(out)[0] == {"model": "ibp", "expected_features": pytest.approx(5.18738)}


def test_a_closing_total_is_left_out(whyfore_command, villages):
    clean = whyfore_command("features", villages, "--json", *QUICK)[1]
    villages.write_text(villages.read_text() + "Total,4000.5,720.5,1620.5\n")
    _, out, err = whyfore_command("features", villages, "--json", *QUICK)
    assert out == clean
    assert "row 62: left out" in err
