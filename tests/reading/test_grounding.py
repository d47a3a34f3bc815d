import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore import WhyforeError
from whyfore.reading import read_documents
from whyfore.reading.grounding import Concept, Vocabulary, ground, read_ontology

VOCABULARY = Vocabulary(
    concepts=[
        Concept("food insecurity", aliases=["food consumption gaps"], opposites=["food access"]),
        Concept("conflict", aliases=["insecurity"]),
        Concept("rainfall"),
        Concept("vegetation", aliases=["pasture"]),
        Concept("underweight", aliases=["low birth weight"]),
    ],
    indicators=["price", "unemployment_rate"],
    ignore=["funding"],
    apart=["livestock prices"],
)
ONTOLOGY = """
- node:
    name: wm
    children:
      - node: {name: crop_production, examples: [harvest, crop yield]}
      - node: {name: water_access, opposite: wm/thirst}
      - node: {name: thirst, opposite: wm/water_access}
      - node: {name: food_security}
      - node: {name: food_insecurity}
"""


def placed(phrase, vocabulary=VOCABULARY):
    found = ground([phrase], vocabulary)[phrase]
    return found.concept, found.sign, found.how


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Acute food insecurity in northern Kenya in 2017", ("food insecurity", 1, "name")),
        ("hunger", ("food insecurity", 1, "name")),
        ("food security", ("food insecurity", -1, "opposite")),
        ("household access to food", ("food insecurity", -1, "opposite")),
        ("lack of access to food", ("food insecurity", 1, "opposite")),
        ("insecurity along trade routes", ("conflict", 1, "alias")),
        ("armed clashes", ("conflict", 1, "name")),
        ("seasonal rains", ("rainfall", 1, "name")),
        ("drought", ("rainfall", -1, "opposite")),
        ("rainfall deficits", ("rainfall", -1, "name")),
        ("pasture conditions", ("vegetation", 1, "alias")),
        ("birth weight", ("underweight", -1, "opposite")),
        ("staple food prices", ("price", 1, "indicator")),
        ("employment", ("unemployment_rate", -1, "indicator")),
        ("Livestock prices", ("livestock prices", 1, "own")),
        ("acid rain", ("acid rain", 1, "own")),
        ("job insecurity", ("job insecurity", 1, "own")),
        ("dead vegetation", ("dead vegetation", 1, "own")),
        ("price controls", ("price controls", 1, "own")),
        ("funding", (None, 1, "left out")),
        ("these factors", (None, 1, "left out")),
        ("we", (None, 1, "left out")),
        ("June 2017", (None, 1, "left out")),
        ("", (None, 1, "left out")),
    ],
)
def test_matching(phrase, expected):
    assert placed(phrase) == expected


def test_a_concept_of_the_users_is_not_folded_into_its_opposite():
    assert placed("severe droughts", Vocabulary([Concept("rain"), Concept("drought")])) == ("drought", 1, "name")


def test_unmatched_phrases_merge_under_the_commonest_wording():
    found = ground(
        ["political stability", "political instability", "political instability", "Crop yields", "yield of crops"]
    )
    assert [(each.concept, each.sign) for each in found.values()] == [
        ("political instability", -1),
        ("political instability", 1),
        ("crop yields", 1),
        ("crop yields", 1),
    ]


PHRASES = ["rain", "rains", "drought", "peace", "war", "literacy", "illiteracy", "aid", "assistance", "exports"]


@given(st.permutations(PHRASES))
def test_order_changes_nothing_and_less_of_a_phrase_flips_it(phrases):
    found = ground([*phrases, *(f"a fall in {phrase}" for phrase in phrases)])
    assert {phrase: found[phrase] for phrase in phrases} == ground(PHRASES)
    for phrase in phrases:
        less = found[f"a fall in {phrase}"]
        assert (less.concept, less.sign) == (found[phrase].concept, -found[phrase].sign)


def test_one_word_for_two_concepts_is_refused():
    with pytest.raises(WhyforeError, match="'crisis' is both"):
        ground(["x"], Vocabulary([Concept("a", ["crisis"]), Concept("b", opposites=["Crisis"])][::-1]))


def test_ontology(tmp_path):
    (tmp_path / "o.yml").write_text(ONTOLOGY)
    ontology = read_ontology(tmp_path / "o.yml")
    assert placed("maize harvests", Vocabulary(ontology=ontology)) == ("crop production", 1, "ontology")
    assert placed("thirst", Vocabulary(ontology=ontology)) == ("water access", -1, "ontology")
    assert placed("food insecurity", Vocabulary(ontology=ontology)) == ("food security", -1, "ontology")
    assert placed("harvest", Vocabulary([Concept("output", ["harvest"])], ontology=ontology))[0] == "output"


@pytest.mark.parametrize(
    ("text", "message"), [("a: [", "not valid YAML"), ("- name: x", "not a World Modelers"), (None, "opened")]
)
def test_a_bad_ontology_is_explained(tmp_path, text, message):
    if text:
        (tmp_path / "o.yml").write_text(text)
    with pytest.raises(WhyforeError, match=message):
        read_ontology(tmp_path / "o.yml")


def test_embeddings_join_like_meanings_and_never_opposites_unflipped():
    vocabulary = Vocabulary([Concept("disease"), Concept("crop production")], embeddings=True)
    assert placed("epidemics", vocabulary) == ("disease", 1, "embedding")
    assert placed("harvests", vocabulary) == ("crop production", 1, "embedding")
    assert placed("monetary policy", vocabulary)[2] == "own"
    for pair in ["food security/famine", "imports/exports", "creditors/debtors", "conflict/conflict resolution"]:
        for name, phrase in (pair.split("/"), pair.split("/")[::-1]):
            assert placed(phrase, Vocabulary([Concept(name)], embeddings=True))[:2] != (name, 1)


def test_where_a_thing_came_from_does_not_decide_its_concept():
    vocabulary = Vocabulary([Concept("drought"), Concept("basic needs")], embeddings=True)
    assert placed("new drought-related needs", vocabulary) == ("basic needs", 1, "embedding")


def test_an_empty_head_and_a_bearing_are_not_part_of_the_concept():
    vocabulary = Vocabulary([Concept("poverty"), Concept("price trend")])
    assert placed("poverty factors", vocabulary)[:2] == ("poverty", 1)
    assert placed("a downward price trend", vocabulary)[:2] == ("price trend", -1)


def test_real_reports_give_the_main_drivers_of_hunger(shared_data):
    paths = [path for path in sorted((shared_data / "reports").glob("*.txt")) if not path.name.startswith("epa")]
    statements = [each for reading in read_documents(paths) for each in reading.statements if not each.negated]
    found = ground([phrase for each in statements for phrase in (each.cause, each.effect)], VOCABULARY)
    signs = {}
    for each in statements:
        cause, effect = found[each.cause], found[each.effect]
        if each.sign:
            signs.setdefault((cause.concept, effect.concept), set()).add(each.sign * cause.sign * effect.sign)
    assert signs["rainfall", "vegetation"] == signs["conflict", "food insecurity"] == {1}
    assert signs["price", "food insecurity"] == {1}
    assert ("vegetation", "rainfall") not in signs
