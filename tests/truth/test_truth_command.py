import json

import pytest

CLAIMS = "source,object,value\na,price,up\nb,price,up\nc,price,down\na,rain,none\nc,rain,NA\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="claims.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def records(whyfore_command):
    def run(*arguments):
        code, out, err = whyfore_command("truth", *arguments, "--json")
        assert code == 0, err
        return json.loads(out)

    return run


def test_answers_for_a_person_and_a_program(saved, whyfore_command, records):
    assert "none | NA" in whyfore_command("truth", saved(CLAIMS))[1]
    price, rain = records(saved(CLAIMS))
    assert (price["value"], rain["value"], rain["lean"], rain["tied"]) == ("up", None, "none", ["none", "NA"])
    assert records(saved(CLAIMS), "--table", "sources", "--method", "Dawid_Skene")[-1]["source"] == "c"
    assert records(saved(CLAIMS), "--explain", "Price")[0]["backers"] == ["a", "b"]
    assert "No source appears" in whyfore_command("truth", saved(CLAIMS), "--table", "copiers")[1]


def test_a_file_as_people_type_it(saved, records):
    typed = "Survey of claims\n\nWorker;Task;Label\n"
    typed += "a;price;up\n\nb; Price ;UP\nc;price;down\nA;rain;none\nc;rain;NA\nb;rain;\n"
    assert records(saved(typed, "typed.csv")) == records(saved(CLAIMS))
    assert len(records(saved(typed), "--match-case")) == 3


def test_spacing_and_the_encoding_of_accents_make_no_new_label(saved, records):
    (answer,) = records(
        saved("source,object,value\na,maize\u00a0price,e\u0301lev\u00e9\nb,maize  price,\u00e9lev\u00e9\n")
    )
    assert (answer["object"], answer["value"], answer["votes"]) == ("maize price", "élevé", 2)


def test_values_are_numbers_but_names_are_text(saved, records):
    answers = records(saved("source,object,value\n1,1.1,2\n2,1.1,2.0\n3,1.1,\n1,1.10,3\n"))
    assert [(row["object"], row["value"], row["votes"]) for row in answers] == [("1.1", 2, 2), ("1.10", 3, 1)]


def test_groups_ratings_and_known_answers_come_from_files(saved, records):
    groups, ratings = saved("source,group\na,wire\nb,wire\nc,\n", "g.csv"), saved("source,rating\nwire,0.5\n", "r.csv")
    known = saved("object,value\nRain,None\n", "k.csv")
    price, rain = records(saved(CLAIMS), "--groups", groups, "--ratings", ratings, "--known", known)
    assert (price["value"], rain["value"], rain["status"]) == ("down", "none", "known")


def test_output_is_safe_for_spreadsheets_and_spares_the_input(saved, whyfore_command, tmp_path):
    claims = saved("source,object,value\na,x,=cmd()\n")
    assert whyfore_command("truth", claims, "--out", tmp_path / "out.csv")[0] == 0
    assert "'=cmd()" in (tmp_path / "out.csv").read_text()
    assert whyfore_command("truth", claims, "--out", claims)[0] == 2
    assert claims.read_text().startswith("source")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLAIMS + "b,price,down\n", "claims.csv, lines 3 and 7: the source 'b' gives the object 'price' two values"),
        ("source,object,value\n", "claims.csv: there are no claims"),
        ("", "empty"),
        ("source,object\na,x\n", "claims.csv: there is no column named 'value'"),
    ],
)
def test_bad_tables_get_one_sentence(saved, whyfore_command, text, message):
    code, out, err = whyfore_command("truth", saved(text))
    assert (code, out) == (2, "")
    assert message in err


def test_check_and_search(saved, whyfore_command, records):
    report = {row["axiom"]: row for row in records("check", "usums", "--matrix", "100 100 100 001 001 011")}
    assert report["symmetry"]["holds"]
    assert "source 0 backs fact 1" in report["monotonicity"]["counterexample"]["detail"]
    assert "source-coherence fails" in whyfore_command("truth", "check", "--claims", saved(CLAIMS))[1]
    assert records("search", 6, 3)["failing_adds"] == 3
    assert "No counterexample exists" in whyfore_command("truth", "search", 3, 3, "--condition")[1]
    assert records("search", 4, 4, "--method", "voting", "--trials", 5)["networks"] == 5
