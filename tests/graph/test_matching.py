import json
import subprocess
import sys
import tomllib

import pytest

from benchmarks.accuracy_birkhoff import judged_names, name_scores
from whyfore.graph.matching import ConceptNames, IndicatorMatches, match_indicators

CONCEPTS = dict.fromkeys(
    [
        *("food prices", "fuel prices", "food insecurity", "crop production", "rainfall", "drought", "conflict"),
        *("employment", "population", "child mortality", "corruption", "poor sanitation", "income"),
    ],
    ConceptNames(),
)


def used(result):
    return {match.indicator: (match.concept, match.direction) for match in result.matches}


@pytest.mark.parametrize(
    ("name", "description", "concept", "direction"),
    [
        ("p1", "Maize price, retail", "food prices", 1),
        ("Price, sorghum", None, "food prices", 1),
        ("dieselPrice_usd", "", "fuel prices", 1),
        ("GRNUT_OIL", "Groundnut oil $/mt", "food prices", 1),
        ("Potatoes (usdprice)", "Potatoes", "food prices", 1),
        ("PALM", "Palm oil ($/mt)", "food prices", 1),
        ("Wheat yield", "kg per hectare", "crop production", 1),
        ("rain_mm", "", "rainfall", 1),
        ("RAINFALL", "", "rainfall", 1),
        ("fatalities", "Deaths in battles", "conflict", 1),
        ("Unemployment rate", "% of labour force", "employment", -1),
        ("Food consumption score", "", "food insecurity", -1),
        ("Mortality rate, under-5 (per 1,000 live births)", "", "child mortality", 1),
        ("People using basic sanitation (% of population)", "", "poor sanitation", -1),
        ("Population, total", "", "population", 1),
    ],
)
def test_clear_names_are_matched(name, description, concept, direction):
    assert used(match_indicators({name: description}, CONCEPTS)) == {name: (concept, direction)}


@pytest.mark.parametrize(
    "name",
    [
        "Copper price",
        "Maize imports",
        "Food price volatility",
        "Health spending (% of GDP)",
        "Livestock population",
        "X7",
        "People not in employment",
        "Conflict mediators",
        "Maize price / goat price",
    ],
)
def test_names_that_only_share_a_word_are_not_used(name):
    assert match_indicators({name: ""}, CONCEPTS).matches == ()


def test_prices_do_not_compete_for_a_concept():
    names = dict.fromkeys(f"{crop} price, market {k}" for crop in ("maize", "wheat", "rice") for k in range(20))
    result = match_indicators(names, CONCEPTS)
    assert {match.concept for match in result.matches} == {"food prices"}
    assert len(result.matches) == 60


def test_the_narrowest_concept_that_fits_wins():
    concepts = dict.fromkeys(["prices", "food prices", "cereal prices"], ConceptNames())
    result = match_indicators({"Maize price": "", "Milk price": "", "Soap price": ""}, concepts)
    assert [match.concept for match in result.matches] == ["cereal prices", "food prices", "prices"]


def test_a_concept_may_go_by_an_acronym_that_the_indicator_spells_out():
    result = match_indicators({"a": "Oceanic Niño Index (ONI)", "b": "Exports (ONI)"}, {"ONI": ((), ())})
    assert used(result) == {"a": ("ONI", 1)}


def test_a_torn_indicator_leans_to_the_concept_without_data_and_is_asked():
    indicators = {"price": "", "maize": ""}
    (question,) = match_indicators(indicators, CONCEPTS, linked={"maize": "food prices"}).questions
    assert (question.kind, question.concept, question.runners_up[0].concept) == ("match", "fuel prices", "food prices")
    assert question.probability == pytest.approx(2 * question.runners_up[0].probability, abs=0.002)


def test_an_answer_is_toml_that_keeps_earlier_links_and_ends_the_question():
    indicators, concepts = {'price "a"]': "", "maize": ""}, {"food prices": ((), ())}
    (question,) = match_indicators(indicators, concepts, {"maize": "food prices"}).questions
    names = tomllib.loads(question.answer)["concepts"]["food prices"]["indicators"]
    assert names == ["maize", 'price "a"]']
    assert match_indicators(indicators, concepts, dict.fromkeys(names, "food prices")) == IndicatorMatches()


def test_a_doubtful_direction_is_asked_and_not_used_until_answered():
    indicators = {"TI": "Corruption perceptions index"}
    result = match_indicators(indicators, CONCEPTS)
    assert result.matches == ()
    assert [(one.kind, tomllib.loads(one.answer)) for one in result.questions] == [
        ("direction", {"indicators": {"TI": {"direction": -1}}})
    ]
    assert used(match_indicators(indicators, CONCEPTS, directions={"TI": -1})) == {"TI": ("corruption", -1)}


def test_a_linked_indicator_that_seems_to_run_against_its_concept_is_asked_about():
    indicators, linked = {"fs": "Food security"}, {"fs": "food insecurity"}
    assert [one.kind for one in match_indicators(indicators, CONCEPTS, linked).questions] == ["direction"]
    assert match_indicators(indicators, CONCEPTS, linked, {"fs": 1}).questions == ()


def test_the_users_aliases_and_opposites_count():
    concepts = {"lynx": ConceptNames(aliases=["pelts traded"], opposites=["empty traps"])}
    result = match_indicators({"a": "Number of pelts traded", "empty_traps": ""}, concepts)
    assert used(result) == {"a": ("lynx", 1), "empty_traps": ("lynx", -1)}


def test_the_result_survives_json_and_ignores_order():
    indicators = {"rain": "", "price": "", "zzz": ""}
    result = match_indicators(indicators, CONCEPTS)
    assert (len(result.matches), len(result.questions), result.unmatched) == (1, 1, ("zzz",))
    assert IndicatorMatches.from_json(json.loads(json.dumps(result.to_json()))) == result
    assert match_indicators(dict(reversed(indicators.items())), dict(reversed(CONCEPTS.items()))) == result


def test_nothing_to_match():
    assert match_indicators({}, CONCEPTS) == IndicatorMatches()
    assert match_indicators({"a": None}, {}).unmatched == ("a",)


def test_a_usual_study_compiles_nothing():
    script = (
        "import sys; from whyfore.graph.matching import match_indicators\n"
        "assert match_indicators({'rain': '', 'price': ''}, {'rainfall': ((), ()), 'food prices': ((), ())}).matches\n"
        "assert 'whyfore.birkhoff.match_chain' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_real_names_are_matched_well(shared_data):
    scores = name_scores(judged_names())
    assert scores["precision"] >= 0.9
    assert scores["coverage"] >= 0.5
