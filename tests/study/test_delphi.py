import json
from datetime import UTC, datetime

import pandas as pd
import pytest

from tests.study.test_structure import signs
from whyfore import Study, WhyforeError
from whyfore.study import import_model


def values(*dates):
    moments = (datetime.fromisoformat(date).replace(tzinfo=UTC) for date in dates)
    return [{"timestamp": 1000 * moment.timestamp(), "value": 1.5 + n} for n, moment in enumerate(moments)]


def statement(cause, effect, *contexts):
    evidence = [{"evidence_context": context} for context in contexts]
    return {"subj": {"concept": cause}, "obj": {"concept": effect}, "evidence": evidence}


RAIN, CROP = "wm/concept/lower_rain", "=Crop yield"
FALLS = {"subj_polarity": None, "obj_polarity": -1, "subj_adjectives": ["small"], "obj_adjectives": ["large"]}
STATEMENTS = [statement(RAIN, CROP, FALLS | {"text": "It fell."}, FALLS | {"text": "It fell again, hard."}, {})]
INDICATORS = {
    RAIN: {"name": "Rain (mm) 0", "minValue": 0, "values": values("1969-11-01", "1969-12-01", "1970-02-01")},
    CROP: {"name": "=Yield", "resolution": "month", "values": values("1968-01-01", "1969-01-01", "1971-01-01")},
    "aid": None,
}
SHAPES = [
    {"statements": [*STATEMENTS, statement(CROP, CROP, {})], "conceptIndicators": INDICATORS},
    {
        "nodes": [
            {"concept": name, "indicator": (one or {}).get("name"), "values": (one or {}).get("values")}
            for name, one in INDICATORS.items()
        ],
        "edges": [{"source": RAIN, "target": CROP, "polarity": -1, "statments": STATEMENTS}],
    },
]


@pytest.fixture
def imported(tmp_path):
    def study(model, encoding="utf-8-sig"):
        (tmp_path / "model.json").write_text(model if isinstance(model, str) else json.dumps(model), encoding)
        return Study.open(import_model(tmp_path / "model.json", tmp_path / "study"))

    return study


@pytest.mark.parametrize("model", SHAPES)
def test_both_shapes_keep_names_dates_and_sentences(imported, model):
    study = imported(model)
    assert study.graph().concepts == (CROP, "aid", RAIN)
    assert signs(study) == {(RAIN, CROP): -1}
    assert [(one.sign, one.statement.cause_adjective) for one in study.graph().edges[0].evidence] == [(-1, "small")] * 2
    assert study.structure().indicators == {
        "=Yield": {"concept": CROP, "direction": 1},
        "Rain (mm) 0": {"concept": RAIN, "direction": 1},
    }
    assert [str(time) for time in study.data().table.time] == ["1968", "1969", "1971", "1969-11", "1969-12", "1970-02"]
    assert study.settings.step == "month"


@pytest.mark.parametrize(
    ("dates", "step", "first"),
    [
        (["2019-01-01", "2020-01-01"], "year", "2019"),
        (["2018-12-31T21:00", "2019-12-31T21:00"], "year", "2019"),
        (["2019-01-01", "2019-04-01", "2019-07-01"], "quarter", "2019Q1"),
        (["2019-02-01", "2019-06-01", "2019-10-01"], "month", "2019-02"),
        (["2019-01-01", "2019-01-02", "2019-02-21"], "month", "2019-01-01"),
    ],
)
def test_the_step_comes_from_the_dates(imported, dates, step, first):
    study = imported({"conceptIndicators": {"a": {"name": "x", "values": values(*dates)}}})
    assert (study.settings.step, str(study.data().table.time[0])) == (step, first)


def test_one_name_for_two_series_keeps_them_apart(imported):
    series = {"name": "FAO", "values": values("2019-01-01", "2020-01-01")}
    assert imported({"conceptIndicators": {"a": series, "b": series}}).data().names == ("FAO (a)", "FAO (b)")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ('{\n"statements": [}', "line 2: is not JSON"),
        ("[]", "put it in a study's reports/"),
        ("{}", "holds no model"),
        ({"conceptIndicators": {"a": {"values": [{"timestamp": 1420070400, "value": 1}]}}}, "look like seconds"),
        ({"statements": [{"subj": {"concept": "a"}}]}, r"at statements\[0\].obj"),
        ({"conceptIndicators": {"a": {"values": [{"timestamp": 1e18, "value": 1}]}}}, r"values\[0\].timestamp"),
    ],
)
def test_a_faulty_file_leaves_no_folder(imported, tmp_path, model, message):
    with pytest.raises(WhyforeError, match=message):
        imported(model)
    assert not (tmp_path / "study").exists()


def test_an_existing_study_is_never_overwritten(imported):
    imported(SHAPES[0])
    with pytest.raises(WhyforeError, match="already exists"):
        imported(SHAPES[1])


def test_delphis_own_models_keep_every_name_and_value(shared_data, tmp_path):
    paths = [path for path in (shared_data / "delphi").glob("*.json") if "indra" not in path.name]
    assert len(paths) == 11
    for path in paths:
        model = json.loads(path.read_bytes())
        nodes = model.get("conceptIndicators") or {node["concept"]: node for node in model["nodes"]}
        study = Study.open(import_model(path, tmp_path / path.stem))
        assert set(study.graph().concepts) >= set(nodes)
        assert study.settings.step == ("year" if path.stem.endswith("year") else "month")
        for concept, node in nodes.items():
            if node["values"]:
                name = node.get("name") or node["indicator"]
                read = study.data().table.query("indicator == @name")
                assert study.structure().indicators[name]["concept"] == concept
                assert read.value.tolist() == [one["value"] for one in node["values"]]
                starts = pd.to_datetime([one["timestamp"] for one in node["values"]], unit="ms")
                assert [time.start_time for time in read.time] == list(starts)
