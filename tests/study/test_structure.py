import pytest

from tests.study.conftest import EDGES, SETTINGS, indra, series
from whyfore import Study, WhyforeError


def signs(study):
    return {(edge.cause, edge.effect): edge.polarity for edge in study.graph().edges}


def statuses(study):
    return study.structure().statements_table(study.statements()).status.tolist()


def test_edges_csv_overrides_the_reports(make_study):
    study = make_study()
    assert signs(study) == {("conflict", "food prices"): 1, ("rain", "food prices"): -1}
    assert {name: link["concept"] for name, link in study.structure().indicators.items()} == {
        "maize": "food prices",
        "rain": "rain",
    }
    assert statuses(study) == ["used", "used"]


def test_edges_csv_may_use_aliases_opposites_and_indicators(make_study):
    settings = SETTINGS + '[concepts.rain]\nopposites = ["drought"]\n'
    edges = "cause,effect,polarity\nDrought,Maize,+\nconflict,prices,0\n"
    study = make_study({"whyfore.toml": settings, "edges.csv": edges})
    assert signs(study) == {("rain", "food prices"): -1}
    assert statuses(study) == ["removed in the edge table", "used"]


def test_a_rejected_sentence_is_no_evidence(make_study):
    study = make_study({"whyfore.toml": SETTINGS + '[graph]\nreject = ["conflict along the  MAIN road", "Rain"]'})
    assert ("conflict", "food prices") not in signs(study)
    assert statuses(study) == ["rejected in whyfore.toml", "used"]
    assert any("rejects 'Rain', but no statement" in note for note in study.structure().notes)


def test_an_indicator_is_matched_by_its_name_and_the_match_is_told(make_study):
    data = series().replace("maize", "Maize price retail")
    study = make_study({"whyfore.toml": None, "data/series.csv": data, "reports/notes.json": None})
    assert study.structure().indicators["Maize price retail"]["concept"] == "food prices"
    assert "The indicator 'Maize price retail' is taken to measure 'food prices'." in study.structure().notes
    (study.folder / "whyfore.toml").write_text("[graph]\nmatch_indicators = false")
    assert study.structure().indicators["Maize price retail"]["concept"] == "Maize price retail"


def test_an_indicator_named_for_an_opposite_falls_with_its_concept(make_study):
    study = make_study({"whyfore.toml": SETTINGS + '[concepts.drought]\nopposites = ["rain"]'})
    assert study.structure().indicators["rain"] == {"concept": "drought", "direction": -1}
    assert signs(study)["drought", "food prices"] == 1


def test_files_get_their_own_settings(make_study):
    settings = SETTINGS + '[files."*.csv"]\nuntil = "2018-12"\n[files."more.csv"]\nuntil = "2016-12"'
    study = make_study({"whyfore.toml": settings, "data/more.csv": "month,aid\n2016-11,1\n2016-12,2\n2017-01,3\n"})
    assert study.data().table.groupby("indicator").size().to_dict() == {"aid": 2, "maize": 36, "rain": 36}


def test_what_is_not_read_is_named(make_study):
    files = {"reports/broken.json": "{", "data/survey.dta": "x", "data/README.txt": "x", "data/~$open.xlsx": "x"}
    notes = [note for note in make_study(files).structure().notes if "was not read" in note]
    assert [note.split()[0] for note in notes] == ["reports/broken.json", "data/survey.dta"]


def test_only_new_reports_are_read(make_study, monkeypatch):
    from whyfore.reading import documents

    study, read, original = make_study(), [], documents.read_indra
    study.graph()
    monkeypatch.setattr(documents, "read_indra", lambda name, content: read.append(name) or original(name, content))
    (study.folder / "reports" / "new.json").write_text(indra(("aid", "prices", -1, "Aid lowers prices.")))
    study = Study.open(study.folder)
    assert signs(study)["aid", "food prices"] == -1
    (study.folder / "reports" / "notes.json").unlink()
    assert ("conflict", "food prices") not in signs(study)
    assert read == ["new.json"]


def test_a_stored_structure_equals_a_fresh_one(make_study):
    study = make_study()
    fresh, stored = study.structure(), Study.open(study.folder).structure()
    assert (stored.graph, stored.key, stored.placements) == (fresh.graph, fresh.key, fresh.placements)


def test_names_that_are_merely_alike_pass(make_study):
    edges = EDGES + "rain,grain,+\nzone1,zone2,+\nimports,exports,+\nfood security,food insecurity,-\n"
    assert len(make_study({"edges.csv": edges}).graph().edges) == 6


NOTHING = dict.fromkeys(["whyfore.toml", "edges.csv", "data/series.csv", "reports/notes.json"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (NOTHING, "nothing to study yet"),
        ({"edges.csv": None, "reports/notes.json": "[]"}, "no sentence in 'notes.json' says that one thing drives"),
        ({"edges.csv": None, "reports/notes.json": "{"}, "notes.json was not read: it is not valid JSON"),
        ({"data/series.csv": b"\0\1\2"}, "series.csv"),
        ({"data/series.csv": None}, "names the indicator 'maize', but data/ holds no table"),
        ({"whyfore.toml": SETTINGS.replace("maize", "maze")}, "unknown indicator 'maze'. Did you mean 'maize'"),
        ({"whyfore.toml": SETTINGS.replace("food prices", "food pirces")}, "'food prices' is spelt 'food pirces' in"),
        ({"edges.csv": EDGES + "aid,food prises,-\n"}, "line 4: the concept 'food prises' is spelt 'food prices'"),
        ({"edges.csv": EDGES + "confict,food prices,0\n"}, "is spelt 'conflict' in the reports"),
        ({"edges.csv": "rain,food prices,-,strnog"}, "line 1: unknown adjective 'strnog'. Did you mean 'strong'"),
        ({"edges.csv": EDGES + "rian,conflict,+\n"}, "'rian' is spelt 'rain' in the data"),
        ({"whyfore.toml": SETTINGS + '[files."seires.csv"]'}, "Did you mean 'series.csv'"),
        ({"whyfore.toml": SETTINGS + '[concepts.cost]\nindicators = ["maize"]'}, "linked to both"),
        ({"whyfore.toml": SETTINGS + "[concepts.prices]"}, "both the concept 'prices' and an alias of 'food prices'"),
        ({"whyfore.toml": SETTINGS + "[sources.ratings]\nnoets = 0"}, "unknown document 'noets'"),
        ({"edges.csv": None, "edges.xlsx": "x"}, "edges.xlsx: would not be read.*Save it as edges.csv"),
        ({"data/series.csv": None, "data.csv": "x"}, "Move it into data/"),
    ],
)
def test_faults_get_one_clear_message(make_study, changes, message):
    with pytest.raises(WhyforeError, match=message):
        make_study(changes).graph()


def test_a_scenario_names_something_in_the_graph(make_study):
    study = make_study({"whyfore.toml": SETTINGS + "[graph]\nextra_concepts = 0"})
    assert list(study.levers({"Prices": {"set": 1}, "RAIN": {"set": 1}})) == ["food prices", "rain"]
    for scenario, message in [
        ("draught", "Did you mean 'drought'"),
        ({"rian": {"set": 1}}, "Did you mean 'rain'"),
        ({"conflict": {"set": 1}}, r"left out of the graph.*\[concepts.conflict\]"),
    ]:
        with pytest.raises(WhyforeError, match=message):
            study.levers(scenario)
