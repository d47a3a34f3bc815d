import pandas as pd
import pytest

from whyfore import Graph, WhyforeError

CLEAN = "cause,effect,polarity,adjective\nrain,crops,1,strong\ncrops,price,-1,\n"


@pytest.fixture
def read(tmp_path):
    def graph(text, encoding="utf-8"):
        (tmp_path / "edges.csv").write_bytes(text.encode(encoding))
        return Graph.from_edges(tmp_path / "edges.csv")

    return graph


def summary(graph):
    return [(edge.cause, edge.effect, edge.polarity, edge.adjective) for edge in graph.edges]


def test_a_clean_list(read):
    graph = read(CLEAN)
    assert graph.concepts == ("crops", "price", "rain")
    assert summary(graph) == [("crops", "price", -1, None), ("rain", "crops", 1, "strong")]


@pytest.mark.parametrize(
    "text",
    [
        "Cause;Effect;Polarity;Adjective\r\nrain;crops;+;Strong\r\ncrops;price;-;\r\n",
        "\ufefffrom\tto\tsign\tsize\nrain\tcrops\tIncreases\tstrong\ncrops\tprice\tDECREASES\t\n",
        "Our model\n\ncause, effect, polarity, adjective\n\n rain , crops , +1 , strong\n,,,\ncrops, price, −1\n",
        "# agreed in March, by all, at last, for now, we hope\n" + CLEAN + "# more to come\n",
        "rain,crops,+,strong\ncrops,price,-\n",
        "polarity,note,effect,cause,adjective\n'-,why,price,crops,N/A\n1.0,,crops,rain,strong\n",
        "cause;effect;polarity (+/-);adjective\nrain;crops;1,0;strong\ncrops;price;-1,0;\n",
        CLEAN + "RAIN,Crops,+,strong\nrain,crops,+,strong\nrain,price,0,\n",
    ],
)
def test_lists_as_people_type_them(read, text):
    assert summary(read(text)) == summary(read(CLEAN))


@pytest.mark.parametrize("typed", ["1250.5", "1,250.5", "1.250,5", "1 250,5"])
def test_strengths_in_any_locale(read, typed):
    assert read(f"cause;effect;strength\na;b;{typed}\n").edges[0].strength == 1250.5


def test_windows_encoding(read):
    assert read("cause,effect,polarity\nEl Niño,café,-\n", "cp1252").concepts == ("El Niño", "café")


def test_what_an_analyst_may_state(read):
    graph = read("cause,effect,polarity,delay,strength,fixed,curved\na,b,-,2,0.5,yes,\nb,c,,0,3,,TRUE\na,c,?,,,,\n")
    first, second, third = graph.edge("a", "b"), graph.edge("b", "c"), graph.edge("a", "c")
    assert (first.delay, first.strength, first.fixed, first.curved) == (2, -0.5, True, False)
    assert (second.polarity, second.delay, second.strength, second.curved) == (1, 0, 3, True)
    assert (third.up, third.down) == (0.5, 0.5)


@pytest.mark.parametrize(
    "text",
    [
        ",rain,crops,price,aid\nrain,0,1,-0.25,0\ncrops,0,0,-0.5,0\nprice,0,0,0,0\naid,0,0,0,0\n",
        "My map\nx;rain;crops;price;aid\ncrops;;;-0,5;\nrain;;1;-0,25;\n",
        ",rain,crops,price,aid\nrain,,+++,-,\ncrops,,,--,\n",
    ],
)
def test_matrices_have_causes_down_the_side(read, text):
    graph = read(text)
    assert graph.concepts == ("aid", "crops", "price", "rain")
    assert summary(graph) == [
        ("crops", "price", -1, "moderate"),
        ("rain", "crops", 1, "large"),
        ("rain", "price", -1, "small"),
    ]


def test_data_frames():
    listed = pd.DataFrame({"cause": ["a", "b"], "effect": ["b", "c"], "polarity": [1, -1], "delay": [2, None]})
    matrix = pd.DataFrame([[0, 1, 0], [0, 0, -1], [0, 0, 0]], index=list("abc"), columns=list("abc"))
    assert summary(Graph.from_edges(listed)) == summary(Graph.from_edges(matrix))
    assert [edge.delay for edge in Graph.from_edges(listed).edges] == [2, None]
    assert Graph.from_edges(listed.iloc[:0]).edges == ()


def test_names_that_look_like_missing_values_or_numbers_stay_names(read):
    assert read("cause,effect,polarity\nNA,007,+\n'=1+1,null,-\n").concepts == ("007", "=1+1", "NA", "null")


def test_a_self_loop_is_left_out_and_its_concept_stays(read):
    graph = read("cause,effect,polarity\na,a,+\n")
    assert (graph.concepts, graph.edges, len(graph.left_out)) == (("a",), (), 1)


@pytest.mark.parametrize("text", ["", "\n", "cause,effect,polarity\n", "# nothing yet\n"])
def test_an_empty_table_is_an_empty_graph(read, text):
    assert read(text).concepts == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cause,effect,polarity\n\na,b,maybe\n", "line 3: 'maybe' is not a polarity"),
        ("cause,effect,polarity\na,b,\n", "line 2: the polarity is empty"),
        ("cause,effect,polarity\na,,+\n", "line 2: the effect is empty"),
        ("cause,effect\na,b\n", "no polarity column"),
        ("cause,effect,polarity,dealy\na,b,+,1\n", "Did you mean 'delay'"),
        ("cause,effect,polarity\na,b,+\nA,B,-\n", "line 3: .* given differently on line 2"),
        ("cause,effect,polarity,delay\na,b,+,1.5\n", "not a whole number of steps"),
        ("cause,effect,polarity,strength\na,b,+,-2\n", "Make them agree"),
        ("cause,effect,polarity,strength\na,b,+,strong\n", "belongs in the column 'adjective'"),
        ('cause,effect,polarity,strength\na,b,+,"1,500"\n', "Write 1500 or 1.500"),
        ("cause,effect,polarity,fixed\na,b,+,perhaps\n", "Write yes or no"),
        ("one,two,three\na,b,+\n", "expected the header cause,effect,polarity"),
        (",a,b\na,0,1\nc,0,0\n", "line 3: the matrix has a row for 'c' but no column"),
        (",a,b\na,0,lots\nb,0,0\n", "line 2, column 'b'"),
    ],
)
def test_faults_name_their_place(read, text, message):
    with pytest.raises(WhyforeError, match=message):
        read(text)
