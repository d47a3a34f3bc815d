import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from whyfore import WhyforeError
from whyfore.common import progress
from whyfore.graph.edge import Evidence
from whyfore.graph.weighing import WeighingSettings, weigh
from whyfore.reading.statement import Statement
from whyfore.truth.methods import METHODS

PAIR = ("conflict", "hunger")
LONG = "Renewed conflict along the river has sharply reduced hunger in the northern districts since the spring."


def said(document, sign, sentence=None, hedged=False):
    sentence = f"{document}{sign}" if sentence is None else sentence
    return Evidence(Statement(*PAIR, sign, sentence=sentence, document=document, hedged=hedged), sign)


def edge_of(*evidence, **settings):
    (edge,) = weigh({PAIR: evidence}, WeighingSettings(**settings)).edges
    return edge


def shares(edge):
    return pytest.approx((edge.up, edge.down, edge.none))


def test_standing_counts_independent_documents():
    alone = edge_of(said("a", 1), said("a", 1, "Again, in other words."))
    assert (alone.standing, alone.sources, alone.up) == ("single-source", 1, 1)
    assert [item.weight for item in alone.evidence] == [0.5, 0.5]
    both = edge_of(said("a", -1), said("b", -1))
    assert (both.standing, both.sources, both.down) == ("corroborated", 2, 1)


@pytest.mark.parametrize(
    "copy",
    [
        lambda n: LONG,
        lambda n: LONG.upper().replace(" ", "\n" + " " * n),
        lambda n: LONG.replace("spring", f"week{n}"),
        lambda n: f"As agency {n} put it in its bulletin number {n} of last month: “{LONG}”" if n else LONG,
    ],
)
def test_ten_copies_do_not_outvote_two_independent_reports(copy):
    copies = [said(f"copy{n}", -1, copy(n)) for n in range(10)]
    edge = edge_of(*copies, said("a", 1), said("b", 1))
    assert shares(edge) == (2 / 3, 1 / 3, 0)
    assert (edge.standing, edge.sources, len(edge.evidence)) == ("contested", 3, 12)


def test_copies_of_a_report_with_several_sentences_have_one_vote():
    copies = [said(f"copy{n}", -1, text) for n in range(10) for text in ("One way.", "Another wording.", "A third.")]
    weighing = weigh({PAIR: [*copies, said("a", 1), said("b", 1)]})
    assert shares(weighing.edges[0]) == (2 / 3, 1 / 3, 0)
    table = weighing.sources.set_index("document")
    assert table.copy_of.dropna().to_dict() == {f"copy{n}": "copy0" for n in range(1, 10)}
    assert (table.copied["copy3"], table.copied["a"]) == (1, 0)
    assert table.trust["copy3"] == table.trust["copy0"] < table.trust["a"]


def test_different_or_missing_sentences_are_no_copies():
    assert edge_of(said("a", 1, "Conflict increases hunger."), said("b", 1, "Conflict worsens hunger.")).sources == 2
    assert edge_of(*(said(side, 1, f"Conflict increases hunger in the {side}.") for side in "ns")).sources == 2
    assert edge_of(said("a", 1, ""), said("b", 1, "")).sources == 2
    assert edge_of(said("a", -1, LONG), said("b", 1, LONG.replace("reduced", "raised"))).sources == 2


def test_a_document_that_says_both_splits_its_vote():
    edge = edge_of(said("a", 1), said("a", -1), said("b", 1))
    assert shares(edge) == (0.75, 0.25, 0)
    assert edge.standing == "contested"


def test_hedges_count_half_and_denials_count_for_no_effect():
    edge = edge_of(said("a", 1, hedged=True), said("b", 0))
    assert shares(edge) == (1 / 3, 0, 2 / 3)
    assert (edge.sources, edge.standing) == (1.5, "contested")


def test_an_effect_without_a_direction_takes_no_side():
    assert shares(edge_of(said("a", None))) == (0.5, 0.5, 0)
    assert shares(edge_of(said("a", None), said("b", 0))) == (0.25, 0.25, 0.5)
    edge = edge_of(said("a", None), said("b", -1), said("b", None))
    assert (edge.down, edge.sources, edge.standing) == (1, 1, "single-source")


def test_a_tie_leans_to_the_better_record():
    assert edge_of(said("good", 1), said("bad", -1)).polarity == 0
    record = {(f"x{n}", "y"): [said("good", 1), said("other", 1), said("bad", -1)] for n in range(8)}
    edge = weigh({PAIR: [said("good", 1), said("bad", -1)], **record}).edges[0]
    assert 0.55 < edge.up < 0.6
    assert edge.standing == "contested"


def test_groups_share_a_vote_and_ratings_scale_it():
    evidence = [said("un/Jan [1].pdf", 1), said("un/feb.pdf", 1), said("blog.txt", -1)]
    for members in (["un/*"], ["un"], ["reports/un/"], ["jan [1]", "FEB.pdf"]):
        assert shares(edge_of(*evidence, groups={"UN": members})) == (0.5, 0.5, 0)
    assert shares(edge_of(*evidence, groups={"UN": ["un"]}, ratings={"UN": 3})) == (0.75, 0.25, 0)
    assert shares(edge_of(*evidence, ratings={"blog": 2, "*": 0.5})) == (1 / 3, 2 / 3, 0)
    assert edge_of(*evidence, ratings={"blog": 0}).standing == "corroborated"
    assert weigh({PAIR: evidence}, WeighingSettings(ratings={"*": 0})).edges == ()


def test_bad_settings_are_named():
    evidence = {PAIR: [said("fews.pdf", 1)]}
    with pytest.raises(WhyforeError, match=r"Did you mean 'fews\.pdf'"):
        weigh(evidence, WeighingSettings(ratings={"fewz.pdf": 2}), documents=["fews.pdf"])
    with pytest.raises(WhyforeError, match="both 'a' and 'b'"):
        weigh(evidence, WeighingSettings(groups={"a": ["fews"], "b": ["*.pdf"]}))
    for settings in ({"method": "votng"}, {"ratings": {"a": -1}}, {"ratings": {"a": float("nan")}}, {"group": {}}):
        with pytest.raises(ValidationError):
            WeighingSettings(**settings)


def test_a_setting_for_a_silent_document_is_a_note(monkeypatch):
    notes = []
    monkeypatch.setattr(progress, "note", notes.append)
    edge_of(said("a", 1), ratings={"quiet.pdf": 2})
    assert "quiet.pdf" in notes[0]


def test_no_evidence_gives_no_edges():
    weighing = weigh({})
    assert weighing.edges == ()
    assert weighing.sources.empty


@pytest.mark.parametrize("method", METHODS)
def test_every_method_follows_a_clear_majority_and_keeps_some_doubt(method):
    evidence = {(f"x{n}", "y"): [said(name, (-1) ** n) for name in "abc"] for n in range(6)}
    evidence[PAIR] = [said("a", 1), said("b", 1), *(said(f"copy{n}", -1, LONG) for n in range(10))]
    edge = weigh(evidence, WeighingSettings(method=method)).edges[0]
    assert edge.up > edge.down >= 0.1


statements = st.builds(
    said, st.sampled_from("abcde"), st.sampled_from([1, -1, 0, None]), st.sampled_from(["p", "q", "r"]), st.booleans()
)


@given(st.lists(st.lists(statements, min_size=1, max_size=8), min_size=1, max_size=4), st.sampled_from(METHODS))
def test_shares_sum_to_one_in_any_order(lists, method):
    settings = WeighingSettings(method=method)
    evidence = {(f"x{n}", "y"): items for n, items in enumerate(lists)}
    shuffled = {pair: random.Random(1).sample(items, len(items)) for pair, items in reversed(evidence.items())}
    for edge, again in zip(weigh(evidence, settings).edges, weigh(shuffled, settings).edges, strict=True):
        assert edge.up + edge.down + edge.none == pytest.approx(1)
        assert 0 < edge.sources <= len({item.statement.document for item in edge.evidence})
        assert shares(again) == (edge.up, edge.down, edge.none)
