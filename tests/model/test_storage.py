import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import whyfore
from tests.model.worlds import FARM, farm, graph, tidy

SAVED = Path(__file__).parent / "saved"


@pytest.fixture(scope="module")
def fit():
    edges = graph(*FARM, ("price", "harvest", 1), curved=[True, False, False])
    return whyfore.fit(edges, pd.concat(tidy(farm(seed, 40), region=f"r{seed}") for seed in (1, 2)), quick=True)


def test_a_saved_fit_gives_the_same_answers(fit, tmp_path):
    fit.save(tmp_path / "a.fit")
    loaded = whyfore.Fit.load(tmp_path / "a.fit")

    scenario = {"rain": {"change": "large decrease"}, "price": {"observe": 21}}
    assert loaded.forecast(4, scenario=scenario).table().equals(fit.forecast(4, scenario=scenario).table())
    assert loaded.edges("r2").equals(fit.edges("r2")) and loaded.states("r1").equals(fit.states("r1"))
    assert (loaded.graph, loaded.notes, loaded.indicators) == (fit.graph, fit.notes, fit.indicators)
    assert loaded.data.table.equals(fit.data.table)


def test_a_file_of_the_first_format_opens():
    fit = whyfore.Fit.load(SAVED / "version-1.fit")

    forecast = fit.forecast(2, set={"rain": 80})

    assert fit.edges()[["cause", "effect"]].to_numpy().tolist() == [["rain", "harvest"]]
    assert forecast.draws("harvest").mean(axis=0) == pytest.approx(
        json.loads((SAVED / "version-1.json").read_text()), rel=0.01
    )


def test_damaged_foreign_and_later_files_are_refused(fit, tmp_path):
    fit.save(tmp_path / "cut.fit")
    (tmp_path / "cut.fit").write_bytes((tmp_path / "cut.fit").read_bytes()[:5000])
    with zipfile.ZipFile(tmp_path / "later.fit", "w") as archive:
        archive.writestr("fit.json", '{"format": "whyfore-fit", "version": 99}')

    for name, message in [("cut.fit", "damaged"), ("later.fit", "later Whyfore"), ("absent.fit", "cannot be read")]:
        with pytest.raises(whyfore.WhyforeError, match=message):
            whyfore.Fit.load(tmp_path / name)
