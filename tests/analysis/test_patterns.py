import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from tests.analysis import planted
from whyfore import WhyforeError
from whyfore.analysis.patterns import combinations, find_patterns, find_themes
from whyfore.analysis.patterns.chart import patterns_chart
from whyfore.analysis.patterns.signs import Signs
from whyfore.analysis.patterns.unusual import surprises, unusual_values
from whyfore.graph.edge import Edge, Evidence
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators
from whyfore.reading.statement import Statement


@pytest.fixture(autouse=True)
def short_chains(monkeypatch):
    monkeypatch.setattr(combinations, "_MOST_SWEEPS", 30)


def named(patterns, *signs):
    (name,) = [name for name, found in patterns.signs.groupby("pattern")["sign"] if set(signs) <= set(found)]
    return name


def test_planted_droughts_are_found_where_they_are_with_what_suppresses_hunger(monkeypatch):
    monkeypatch.setattr(combinations, "_MOST_FITTED_ROWS", 600)
    data, truth = planted.droughts(0)
    patterns = find_patterns(data)
    found = np.zeros_like(truth)
    for spell in patterns.occurrences.query(
        "pattern == @name", local_dict={"name": named(patterns, "low rain", "low pasture")}
    ).itertuples():
        start, end = (pd.Period(month, "M").ordinal - planted.FIRST_MONTH for month in (spell.start, spell.end))
        found[int(spell.region[-1]) - 1, start : end + 1] = True
    assert (found & truth).sum() > 0.65 * (found | truth).sum()
    relief = patterns.relations[patterns.relations["pattern"] == named(patterns, "high aid", "high vouchers")]
    assert {"high hunger", "high wasting", named(patterns, "high hunger")} & set(relief["other"])
    assert set(relief["relation"]) == {"suppresses"}
    assert len(patterns_chart(patterns).to_dict()["vconcat"]) == len(patterns.table)


def test_slow_series_with_a_shared_season_and_trend_make_no_pattern():
    assert find_patterns(planted.unrelated(0, regions=2)).table.empty


def test_coincidence_matches_shifting_by_hand():
    values = np.random.default_rng(0).random((3, 10, 2)).round().repeat(4, axis=1)
    first, second = (values[..., sign] - values[..., sign].mean() for sign in range(2))
    shifted = [(np.roll(first, shift, axis=1) * second).sum() for shift in range(4, 37)]
    expected = (first * second).sum() / np.sqrt(np.mean(np.square(shifted)))
    assert Signs(("a", "b"), ("a", "b"), values).coincidence(0, [1]) == pytest.approx(expected)


def test_a_value_is_judged_against_its_season_and_growth():
    months = np.arange(96)
    prices = np.exp(0.02 * months + 0.4 * np.sin(months * np.pi / 6) + np.random.default_rng(0).normal(0, 0.02, 96))
    prices[9] *= 1.3  # still among the lowest of all
    scores = surprises(months / 12, prices, "M")
    assert scores.argmax() == 9
    assert np.abs(np.delete(scores, 9)).max() < scores[9] * 0.7
    assert not surprises(months / 12, 5.0 + months, "M").any()


def test_other_frequencies_and_national_series_share_the_grid():
    rng = np.random.default_rng(0)
    yearly, daily = rng.normal(0, 0.1, 10), rng.normal(size=3652)
    yearly[4], daily[31:59] = 5, -9
    first_day = pd.Period("2010-01-01", "D").ordinal
    parts = [planted.series("budget", None, yearly, "Y", 40), planted.series("rain", "north", daily, "D", first_day)]
    parts += [planted.series(name, "south", rng.normal(size=120)) for name in ("price", "wages")]
    signs, calendar = unusual_values(Indicators.from_series(parts), None, 2.0)
    assert (calendar.step, calendar.regions) == ("M", ("north", "south"))
    assert (signs.values[:, :, signs.names.index("high budget")] == (np.arange(120) // 12 == 4)).all()
    north, south = signs.values[:, :, signs.names.index("low rain")]
    assert north[1] == 1
    assert np.isnan(south).all()


def reports(count):
    rng, evidence = np.random.default_rng(0), {}
    topics = [("drought", "pasture", "livestock", "milk"), ("conflict", "displacement", "access", "trade")]
    for number in range(count):
        topic = (
            topics[number % 3] if number % 3 < 2 else rng.choice([f"other {n}" for n in range(12)], 4, replace=False)
        )
        for cause, effect in pairwise(topic):
            said = Statement(cause, effect, 1, sentence=f"{cause} raises {effect}", document=f"report {number}")
            evidence.setdefault((str(cause), str(effect)), []).append(Evidence(said, 1))
    return Graph.of([Edge(*pair, 1.0, 0.0, evidence=tuple(found)) for pair, found in evidence.items()])


def test_themes_name_their_concepts_and_documents():
    themes = find_themes(reports(90))
    dry = named(themes, "drought", "pasture", "livestock", "milk")
    assert dry != named(themes, "conflict", "displacement", "access", "trade")
    documents = themes.occurrences[themes.occurrences["pattern"] == dry]["document"]
    assert set(documents) == {f"report {number}" for number in range(0, 90, 3)}
    assert patterns_chart(themes).to_dict()["vconcat"]


def test_too_little_is_refused():
    with pytest.raises(WhyforeError, match="Add more reports"):
        find_themes(reports(5))
    with pytest.raises(WhyforeError, match="at least two indicators"):
        find_patterns(Indicators.from_series([planted.series("rain", None, np.arange(30) % 7)]))


def test_the_command(whyfore_command, tmp_path):
    (tmp_path / "data").mkdir()
    table = planted.droughts(1, regions=2)[0].select(["rain", "pasture"]).table
    table[["time", "indicator", "region", "value"]].to_csv(tmp_path / "data" / "all.csv", index=False)
    code, out, _ = whyfore_command("patterns", tmp_path)
    assert code == 0
    assert all(words in out for words in ("low rain", "low pasture", "Where: region", "When: ", "not causes"))
    result = json.loads(whyfore_command("patterns", tmp_path, "--json")[1])
    assert {spell["region"] for spell in result["occurrences"]} == {"region 1", "region 2"}
