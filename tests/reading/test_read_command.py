import json

import pytest


@pytest.fixture
def reports(tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports" / "a.txt").write_text("Intro.\f=1+1 is a sum, but severe drought may cut yields by 30%.")
    (tmp_path / "reports" / "b.pdf").write_text("no")
    return tmp_path / "reports"


def test_a_person_sees_a_table_and_a_receipt(whyfore_command, reports):
    code, out, err = whyfore_command("read", reports)
    assert code == 0
    assert [cell for cell in ("yields", "hedged", "by 30%", "a.txt", "7-63", "active: cut") if cell not in out] == []
    assert "a.txt: 1 statement in 2 sentences." in err
    assert "b.pdf was not read: it is damaged" in err


def test_json_and_csv(whyfore_command, reports, tmp_path):
    _, out, _ = whyfore_command("read", reports / "a.txt", "--json", "-o", tmp_path / "s.csv")
    assert [(row["effect"], row["sign"], row["page"], row["start"]) for row in json.loads(out)] == [
        ("yields", -1, 2, 7)
    ]
    assert "'=1+1 is" in (tmp_path / "s.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to read"),
        (["c.txt"], "no such file"),
        (["b.pdf"], "not a PDF"),
        (["a.txt", "--model", "m"], "--model-url"),
        (["a.txt", "-o", "a.txt"], "overwrite a report"),
    ],
)
def test_bad_input(whyfore_command, reports, monkeypatch, arguments, message):
    monkeypatch.chdir(reports)
    code, out, err = whyfore_command("read", *arguments)
    assert (code, out) == (2, "")
    assert message in err
