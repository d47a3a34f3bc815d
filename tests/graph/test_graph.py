import json

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore import Graph, Statement, WhyforeError
from whyfore.graph.graph import OFF_THE_PATHS, REMOVED
from whyfore.graph.stated import read_edges
from whyfore.reading.grounding import Concept, Vocabulary

NAMES = list("abcdefg")
PAIRS = st.sets(
    st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)).filter(lambda pair: pair[0] != pair[1]), min_size=1
)


def table(*rows):
    return pd.DataFrame(rows, columns=["cause", "effect", "polarity"])


def said(cause, effect, sign=1, documents="a", **more):
    sentences = {"a": "One hears that {} moves {}.", "b": "{} is, by all accounts, behind {}.", "c": "Blame {} for {}!"}
    return [
        Statement(
            cause, effect, sign, sentence=sentences[name].format(cause, effect), document=name, span=(0, 9), **more
        )
        for name in documents
    ]


def signs(graph):
    return {(edge.cause, edge.effect): edge.polarity for edge in graph.edges}


def test_opposites_fold_into_one_concept_and_flip_the_sign():
    vocabulary = Vocabulary([Concept("food insecurity", ["hunger"], ["food security"])])
    statements = said("conflict", "hunger") + said("conflict", "food security", -1, "b")
    graph = Graph.from_statements(statements, vocabulary)
    (edge,) = graph.edges
    assert (edge.cause, edge.effect, edge.up, edge.standing) == ("conflict", "food insecurity", 1, "corroborated")
    assert graph.merged_table()[["phrase", "sign"]].values.tolist() == [["food security", -1], ["hunger", 1]]


def test_a_denial_counts_for_no_effect_and_affects_for_no_direction():
    graph = Graph.from_statements(said("aid", "prices", negated=True) + said("rain", "prices", None))
    assert graph.edge("aid", "prices").none == 1
    assert (graph.edge("rain", "prices").up, graph.edge("rain", "prices").down) == (0.5, 0.5)


def test_the_best_supported_path_between_named_concepts_is_kept():
    statements = [
        *said("rain", "harvest", 1, "abc"),
        *said("harvest", "stocks", 1, "ab"),
        *said("stocks", "prices", -1, "abc"),
        *said("rain", "mud"),
        *said("mud", "prices"),
        *said("rain", "malaria", 1, "abc"),
    ]
    named = Vocabulary([Concept("rain"), Concept("prices")])
    graph = Graph.from_statements(statements, named, extra=2)
    assert graph.concepts == ("harvest", "prices", "rain", "stocks")
    assert graph.left_out_table().effect.tolist() == ["malaria", "prices", "mud"]
    assert {left.reason for left in graph.left_out} == {OFF_THE_PATHS}
    assert Graph.from_statements(statements, named, extra=1).concepts == ("mud", "prices", "rain")
    assert Graph.from_statements(statements, extra=2).concepts == ("harvest", "rain")
    assert Graph.from_statements(statements[::-1], named, extra=2).table().equals(graph.table())


def test_an_edge_table_overrides_the_reports_and_keeps_their_sentences():
    reported = Graph.from_statements(said("rain", "prices") + said("conflict", "prices"))
    graph = reported.overridden(
        read_edges(table(("Rain", "Prices", -1), ("conflict", "prices", 0), ("aid", "prices", -1)))
    )
    assert signs(graph) == {("aid", "prices"): -1, ("rain", "prices"): -1}
    assert graph.edge("rain", "prices").standing == "stated"
    assert graph.evidence_table().sentence.tolist() == ["One hears that rain moves prices."]
    assert [(left.edge.cause, left.reason) for left in graph.left_out] == [("conflict", REMOVED)]


def test_a_graph_survives_json():
    statements = said("rainfall", "prices", -1, "ab", page=3) + said("rain", "mud") + said("rain", "prices", 1, "c")
    graph = Graph.from_statements(statements, extra=2)
    assert graph.merged
    assert graph.left_out
    assert Graph.from_dict(json.loads(json.dumps(graph.to_dict()))) == graph


@given(PAIRS, st.integers(0, 3))
def test_subgraphs_agree_with_networkx(pairs, depth):
    graph, oracle = Graph.from_edges(table(*((*pair, 1) for pair in pairs))), nx.DiGraph(pairs)
    first, last = graph.concepts[0], graph.concepts[-1]
    assert set(graph.upstream(first).concepts) == nx.ancestors(oracle, first) | {first}
    assert set(signs(graph.downstream(first, depth))) == set(nx.ego_graph(oracle, first, depth).edges)
    on_paths = {name for path in nx.all_simple_paths(oracle, first, last) for name in path}
    assert on_paths <= set(graph.between(first, last).concepts)
    if nx.is_directed_acyclic_graph(oracle):
        assert on_paths | {first, last} == set(graph.between(first, last).concepts)


@given(PAIRS, st.sets(st.sampled_from(NAMES), max_size=3), st.integers(0, 4))
def test_trimming_keeps_the_named_and_accounts_for_every_edge(pairs, named, extra):
    graph = Graph.from_edges(table(*((*pair, 1) for pair in pairs))).trimmed(named, extra)
    assert named <= set(graph.concepts)
    assert len(graph.concepts) <= len(named) + extra
    accounted = [*graph.edges, *(left.edge for left in graph.left_out)]
    assert sorted((edge.cause, edge.effect) for edge in accounted) == sorted(pairs)


def test_faults():
    with pytest.raises(WhyforeError, match="Did you mean 'rain'"):
        Graph.from_edges(table(("rain", "prices", 1))).upstream("rian")
    with pytest.raises(WhyforeError, match="limit is 2,000"):
        Graph.from_edges(table(*((f"x{n}", f"x{n + 1}", 1) for n in range(2000))))


def test_by_default_a_path_needs_two_sentences_an_edge_unless_it_is_the_only_one():
    clutter = [one for name in ("mud", "malaria", "locusts", "floods", "pasture") for one in said("rain", name)]
    path = said("rain", "harvest", 1, "ab") + said("harvest", "prices", -1)
    named = Vocabulary([Concept("rain"), Concept("prices")])

    def keeps_harvest(statements):
        return "harvest" in Graph.from_statements(clutter + statements, named).concepts

    assert keeps_harvest(path)
    assert not keeps_harvest(path + said("rain", "prices"))
    assert keeps_harvest(path + said("rain", "prices") + said("harvest", "prices", -1, "c"))
