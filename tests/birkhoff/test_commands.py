import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

THIRDS = [[1 / 3, 2 / 3], [2 / 3, 1 / 3]]


@pytest.fixture
def run(whyfore_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "m.csv").write_text(text)
        return whyfore_command("birkhoff", *arguments)

    return run


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        (",x,y\na,1,4\nb,1,1\n", ["a", "b"], ["x", "y"]),
        ("Trips by zone\n\nfrom;x;y\n\nNA;0,5;2\n007;0,5;0,5\n", ["NA", "007"], ["x", "y"]),
        ("x,zone,y,remark\n1,a,4,checked\n1,b,1,\n", ["a", "b"], ["x", "y"]),
        ("1,4\n1,1\n", [1, 2], [1, 2]),
        ("x,y\n1,4\n1,1\n", [1, 2], ["x", "y"]),
        ("a,0.5,2\nb,1,1\n", ["a", "b"], [1, 2]),
        (",0,1\n0,1,4\n1,1,1\n", ["0", "1"], ["0", "1"]),
        ("region,2019,2020\na,1,4\nb,1,1\n", ["a", "b"], ["2019", "2020"]),
        ("x,y\na,1,4\nb,1,1\n", ["a", "b"], ["x", "y"]),
        (",x,y,Total\na,1,4,5\nb,1,1,2\nTotal,2,5,7\n", ["a", "b"], ["x", "y"]),
    ],
)
def test_layouts_give_one_result(run, text, rows, columns):
    code, out, err = run(text, "scale", "m.csv", "--json")
    assert code == 0, err
    result = json.loads(out)
    assert (result["rows"], result["columns"]) == (rows, columns)
    assert_allclose(result["matrix"], THIRDS)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("zone,x,=y\n=a,2,0\nb,0,2\n", "zone,x,'=y\n'=a,1.0,0.0\nb,0.0,1.0\n"),
        ("2,0\n0,2\n", "1.0,0.0\n0.0,1.0\n"),
        ("x,y\n2,0\n0,2\n", "x,y\n1.0,0.0\n0.0,1.0\n"),
    ],
)
@pytest.mark.parametrize("command", ["scale", "project", "match"])
def test_the_output_keeps_the_layout_and_stays_text(run, tmp_path, command, text, written):
    assert run(text, command, "m.csv", "--out", "out.csv")[0] == 0
    assert (tmp_path / "out.csv").read_text() == written


@pytest.mark.parametrize(
    "sums",
    [
        "zone,sum\nb,1\na,3\n",
        "b,1\na,3\n",
        "sum,zone,note\n1,B,ok\n3,A,\n4,Total,\n",
        "3\n1\n",
        "sum\n3\n1\n",
        "b,a\n1,3\n",
        "3,1\n",
    ],
)
def test_sums_come_from_a_file_in_any_layout(run, tmp_path, sums):
    (tmp_path / "sums.csv").write_text(sums)
    _, out, _ = run(",x,y\na,1,1\nb,1,1\n", "scale", "m.csv", "--rows", "sums.csv", "--columns", "1,3", "--json")
    assert_allclose(json.loads(out)["matrix"], [[0.75, 2.25], [0.25, 0.75]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",x,y\na,1,-4\nb,1,1\n", "m.csv: The entry in row 'a', column 'y' is negative"),
        (",x,y\na,1,4\nb,,1\n", "row 'b', column 'x' is missing"),
        (",x,y\na,1,4\nb,inf,1\n", "row 'b', column 'x' is infinite"),
        ("0.5,o.5,1\n1,1,1\n1,1,1\n", "row 1, column 2 is 'o.5'"),
        (",0.5,1\n1,1,1\n1,1,1\n", "row 1, column 1 is missing"),
        ("a,1,4\nb,1,1\n", "--labels"),
        ("0,1\n0.5,4\n1,1\n", "--labels"),
        (",x,y\na,1,4\nb,1,1\nTotal,50,50\n", "--rows or --columns"),
        (",x,y\na,1,0\nb,1,0\n", "column 'y' must add up to 1, but can use no cell"),
        ("x,y\n", "empty"),
        ("Details,Values,\nzone,x,y\na,1,4\nb,1,1\n", "line 2: this looks like a second header"),
        ("zone,x,y\n,kg,kg\na,1,4\nb,1,1\n", "line 2: this looks like a second header"),
        ("from,to,trips\na,x,1\na,y,2\nb,x,1\n", "list of pairs"),
        ("zone,x,y,z\n1,5,4,1\n2,1,1,3\n3,2,2,2\n4,1,2,1\n", "--labels"),
    ],
)
def test_bad_files_exit_2_with_the_place(run, text, message):
    code, out, err = run(text, "scale", "m.csv")
    assert (code, out) == (2, "")
    assert message in err


def test_labels_can_be_stated_and_logarithms_may_be_minus_infinity(run):
    _, out, _ = run("a,0,-inf\nb,5,0\n", "scale", "m.csv", "--labels", "rows", "--log", "--json")
    result = json.loads(out)
    assert (result["matrix"], result["forced_zeros"]) == ([[1, 0], [0, 1]], [["b", 1]])


def test_match_shows_the_likeliest_partner_and_the_runner_up(run):
    _, out, err = run(",x,y\na,6,1\n", "match", "m.csv", "--unmatched-row", "3")
    assert ["a", "x", "0.6", "(no", "partner)", "0.3"] in [line.split() for line in out.splitlines()]
    assert "exact" in err


def test_decompose_writes_a_line_for_each_term(run, tmp_path):
    run(",x,y\na,0.25,0.75\nb,0.75,0.25\n", "decompose", "m.csv", "--out", "terms.csv")
    assert (tmp_path / "terms.csv").read_text() == "weight,a,b\n0.75,y,x\n0.25,x,y\n"


def test_sample_keeps_labels_and_reports_effective_draws(run, tmp_path):
    arguments = "sample", "--allowed", "m.csv", "--draws", 200, "--seed", 1, "--out", "draws.npy", "--json"
    result = json.loads(run(",x,y,z\na,0,1,1\nb,1,0,1\nc,1,1,0\n", *arguments)[1])
    assert result["rows"] == ["a", "b", "c"]
    assert result["effective_draws"] > 100
    assert np.load(tmp_path / "draws.npy").tolist() == result["draws"]


def test_compare_draws_its_picture(run, tmp_path):
    code, out, _ = run("", "compare", "--draws", 2000, "--seed", 1, "--picture", "samplers.svg", "--json")
    assert (code, json.loads(out)[0]["looks_uniform"]) == (0, True)
    picture = (tmp_path / "samplers.svg").read_text()
    assert picture.count("Slice through the 3 by 3 matrices") >= 3
    assert "orthogonal" in picture
