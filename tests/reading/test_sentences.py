import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore.reading.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prices rose. Wages fell.", ["Prices rose.", "Wages fell."]),
        (
            "Dr. Lee et al. saw a 3.5% rise, e.g. in maize. It held.",
            ["Dr. Lee et al. saw a 3.5% rise, e.g. in maize.", "It held."],
        ),
        ("The U.S. Senate met in the U.S. The vote failed.", ["The U.S. Senate met in the U.S.", "The vote failed."]),
        ("Prices rose.12 Wages fell.[3] Rents held.", ["Prices rose.12", "Wages fell.[3]", "Rents held."]),
        ("Conflict in South\nSudan has\nraised prices.", ["Conflict in South Sudan has raised prices."]),
        ("Key messages\nDrought raises prices.", ["Key messages", "Drought raises prices."]),
        ("Drivers:\n- drought\n- war\n2) debt", ["Drivers:", "drought", "war", "debt"]),
        ("Food in-\nsecurity and below-\naverage rain.", ["Food insecurity and below-average rain."]),
        ("Con\u00adﬂict\u00a0rose.", ["Conflict rose."]),
        ("drought cuts yields. conflict raises prices.", ["drought cuts yields.", "conflict raises prices."]),
        ("drought cuts yields\nconflict raises prices.", ["drought cuts yields conflict raises prices."]),
        ("\n\n 12 \n\n", []),
    ],
)
def test_splitting(text, expected):
    assert [sentence.text for sentence in split_sentences(text)] == expected


def test_a_sentence_keeps_the_page_on_which_it_starts():
    found = split_sentences("One ends here.\fTwo runs\fon. Three.\f\fFive.")
    assert [(each.text, each.page) for each in found] == [
        ("One ends here.", 1),
        ("Two runs on.", 2),
        ("Three.", 3),
        ("Five.", 5),
    ]


@given(st.text(alphabet="abAB .?\n\f,"))
def test_spans_are_in_order_and_lose_no_letter(text):
    spans = [(each.start, each.end) for each in split_sentences(text.replace("a.", "aaaa.").replace("b.", "bbbb."))]
    text = text.replace("a.", "aaaa.").replace("b.", "bbbb.")
    assert [edge for span in spans for edge in span] == sorted(edge for span in spans for edge in span)
    assert [c for start, end in spans for c in text[start:end] if c.isalpha()] == [c for c in text if c.isalpha()]
