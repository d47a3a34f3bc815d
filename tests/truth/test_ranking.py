from datetime import date

import numpy as np
import pandas as pd
import pytest

from whyfore import WhyforeError
from whyfore.truth import METHODS, rank

COLUMNS = ["source", "object", "value"]
CLAIMS = [
    *((source, "price", "up") for source in "ab"),
    ("c", "price", "down"),
    *((source, "rain", "low") for source in "ab"),
    ("a", "yield", "poor"),
    ("c", "yield", "good"),
    ("c", "trade", "open"),
]


def test_answers_give_the_value_and_the_reason():
    ranking = rank(CLAIMS)
    answers = ranking.answers.set_index("object")
    assert answers["value"].to_dict() == {"price": "up", "rain": "low", "yield": None, "trade": "open"}
    assert answers["status"].tolist() == ["leading", "unanimous", "contested", "uncorroborated"]
    assert answers.loc["price", ["votes", "against"]].tolist() == [2, 1]
    assert answers.loc["yield", ["lean", "tied"]].tolist() == ["poor", ("poor", "good")]
    assert ranking.facts["tier"].tolist() == [0, 0, 1, 1, 1, 1]
    assert ranking.sources["source"].iloc[-1] == "c"
    assert ranking.explain("price")["backers"].tolist() == [("a", "b"), ("c",)]


def test_a_tie_between_equals_has_no_lean():
    answers = rank([("a", "x", 1), ("b", "x", 2)]).answers
    assert answers[["value", "lean"]].isna().all(axis=None)


def test_labels_keep_their_types():
    values = [1, "1", 2.5, (1, 2), date(2020, 1, 1), "NA", frozenset("ab")]
    ranking = rank(
        [(("s", place), (place, "o"), value) for place, value in enumerate(values)], known={(3, "o"): (1, 2)}
    )
    for column in (ranking.answers["value"], ranking.facts.sort_values("object")["value"]):
        assert [(value, type(value)) for value in column] == [(value, type(value)) for value in values]
    assert ranking.explain((3, "o"))["backers"][0] == (("s", 3),)


@pytest.mark.parametrize("kind", ["int64", "Int64", "category", "str", "float64", "bool", "int64[pyarrow]"])
def test_crowd_kit_columns_of_any_type(kind):
    table = pd.DataFrame({"task": [7, 7, 7, 8, 8], "worker": [1, 2, 3, 1, 2], "label": [1, 1, 0, 0, 1]})
    table["label"] = table["label"].astype(kind)
    answers = rank(table).answers
    assert answers["object"].tolist() == [7, 8]
    assert answers["value"][0] == table["label"][0]
    assert pd.isna(answers["value"][1])


def test_large_integers_survive_beside_a_tie():
    table = pd.DataFrame([(1, 1, 2**60 + 1), (1, 2, 1), (2, 2, 2)], columns=COLUMNS)
    assert rank(table).answers["value"][0] == 2**60 + 1


def test_other_shapes_of_the_same_table_agree():
    table = pd.DataFrame(CLAIMS, columns=COLUMNS)
    blanks = [("d", "price", None), ("e", "other", " "), (None, None, np.nan), CLAIMS[0]]
    expected = rank(CLAIMS).facts.to_dict("list")
    for shape in (
        table.set_axis([" Sources", "OBJECT", "Value"], axis=1).assign(note=1),
        table.set_index(["source", "object"]),
        table.to_dict("records"),
        table.to_numpy(),
        iter(CLAIMS + blanks),
        pd.DataFrame(CLAIMS + blanks, columns=COLUMNS),
    ):
        assert rank(shape).facts.to_dict("list") == expected


@pytest.mark.parametrize("method", METHODS)
def test_ten_grouped_copies_do_not_outvote_two_sources(method):
    copies = [f"copy{n}" for n in range(10)]
    claims = [*((copy, "x", "down") for copy in copies), ("a", "x", "up"), ("b", "x", "up")]
    claims += [(source, "y", "flat") for source in (*copies, "a", "b")]
    assert rank(claims, method).answers["value"][0] == "down"
    ranking = rank(claims, method, groups={"wire": copies})
    assert ranking.answers.loc[0, ["value", "votes", "against"]].tolist() == ["up", 2, 1]
    assert (ranking.sources["group"] == "wire").sum() == 10


def test_ratings_are_votes():
    assert rank(CLAIMS, ratings={"c": 2.5}).answers["value"][0] == "down"
    assert rank(CLAIMS, ratings={"a": 0.1, "b": 0.2, "c": 0.3}).answers["status"][0] == "contested"
    grouped = rank(CLAIMS, groups={"ab": ["a", "b"]}, ratings={"ab": 0.5, "a": 3})
    assert grouped.answers.loc[0, ["value", "against"]].tolist() == ["down", 0.5]


@pytest.mark.parametrize("method", METHODS)
def test_a_source_rated_zero_decides_nothing(method):
    answers = rank(CLAIMS, method, ratings={"c": 0}).answers.set_index("object")
    assert answers.loc["yield", "value"] == "poor"
    assert answers.loc["trade", ["value", "status"]].tolist() == [None, "unclaimed"]


@pytest.mark.parametrize("method", METHODS)
def test_known_answers_win_even_if_no_source_gave_them(method):
    ranking = rank(CLAIMS, method, known={"price": "down", "rain": "high", "elsewhere": "x"})
    assert ranking.answers["value"][:2].tolist() == ["down", "high"]
    assert ranking.answers["status"][:2].tolist() == ["known", "known"]
    assert ranking.facts["tier"][:3].tolist() == [0, 0, 1]


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"usums"}))
def test_known_answers_teach_whom_to_trust(method):
    claims = [
        (source, subject, (subject + (source == "bad")) % 2) for source in ("good", "bad") for subject in range(9)
    ]
    ranking = rank(claims, method, known=pd.Series({subject: subject % 2 for subject in range(8)}))
    assert ranking.sources["source"][0] == "good"
    assert ranking.answers["lean" if method == "voting" else "value"][8] == 0


@pytest.mark.parametrize(
    ("claims", "options", "message"),
    [
        ([*CLAIMS, ("a", "price", "flat")], {}, "rows 0 and 8: the source 'a' gives the object 'price' two values"),
        ([], {}, "there are no claims"),
        (pd.DataFrame(columns=COLUMNS), {}, "there are no claims"),
        (pd.DataFrame(), {}, "no column named 'source'"),
        (pd.DataFrame({"source": [1], "object": [1]}), {}, r"no column named 'value' \(or 'label'"),
        (pd.DataFrame([[1] * 4], columns=[*COLUMNS, "Value"]), {}, "more than one column"),
        ([("a", None, 1)], {}, "row 0: this claim has no object"),
        ([("a", "x")], {}, r"expected \(source, object, value\)"),
        ([("a", "x", [1])], {}, "unhashable"),
        (3, {}, "not int"),
        (CLAIMS, {"method": "usum"}, "Did you mean 'usums'"),
        (CLAIMS, {"method": "sums", "rounds": 0}, "at least 1"),
        (CLAIMS, {"rounds": 3}, "takes no number of rounds"),
        (CLAIMS, {"groups": {"g": ["z"]}}, "unknown source 'z'"),
        (CLAIMS, {"groups": {"a": "g"}}, "list of its sources"),
        (CLAIMS, {"groups": {"g": ["a"], "h": ["a"]}}, "'a' is in two groups"),
        (CLAIMS, {"ratings": {"a": "high"}}, "number from 0"),
        (CLAIMS, {"ratings": dict.fromkeys("abc", 0)}, "every source is rated 0"),
        (CLAIMS, {"known": {"prize": "up"}}, "Did you mean 'price'"),
        (CLAIMS, {"known": [("rain", "low"), ("rain", "high")]}, "two answers"),
    ],
)
def test_bad_input_is_named(claims, options, message):
    with pytest.raises(WhyforeError, match=message):
        rank(claims, **options)


def test_empty_options_change_nothing():
    assert rank(CLAIMS, groups={}, ratings={}, known={}).answers.equals(rank(CLAIMS).answers)


def test_conflicts_can_keep_the_first_or_last_value():
    claims = [("a", "x", 1), ("a", "x", 2)]
    assert [rank(claims, conflicts=keep).facts["value"].tolist() for keep in ("first", "last")] == [[1], [2]]


@pytest.mark.parametrize(("objects", "coverage"), [(150, 0.9), (1500, 0.02)])
def test_a_copier_is_found_and_honest_sources_are_not(objects, coverage):
    rng = np.random.default_rng(2)
    said = np.where(rng.random((25, objects)) < 0.8, 0, rng.integers(1, 5, (25, objects)))
    said[rng.random(said.shape) > coverage] = -1
    said[1] = np.where(rng.random(objects) < 0.85, said[0], said[1])
    claims = [(source, subject, value) for (source, subject), value in np.ndenumerate(said) if value >= 0]
    assert rank(claims).copiers[["source", "other"]].to_numpy().tolist() == [[0, 1]]
    assert rank(claims, groups={"both": [0, 1]}).copiers.empty


def test_a_small_table_has_no_copiers():
    assert rank(CLAIMS).copiers.empty
