from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.study.conftest import EDGES, SETTINGS, indra
from tests.study.test_structure import signs
from whyfore import Study, WhyforeError
from whyfore.study.edits import ChangedByHandError, Editor


@pytest.fixture
def editor(make_study):
    return Editor(make_study())


def text(editor, name):
    return (editor.study.folder / name).read_bytes().decode()


def own_files(editor):
    paths = editor.study.folder.rglob("*")
    return {path: path.read_bytes() for path in paths if path.is_file() and "out" not in path.parts}


def test_an_edit_changes_one_row(editor):
    editor.flip_edge("rain", "food prices")
    assert text(editor, "edges.csv") == EDGES.replace(",-,", ",1,")
    editor.remove_edge("conflict", "food prices")
    editor.set_edge("aid", "prices", -1, delay=2, fixed=True, adjective=None)
    assert text(editor, "edges.csv").splitlines() == [
        "# From the workshop",
        "cause,effect,polarity,note,delay,fixed",
        "rain,food prices,1,everyone agreed",
        "conflict,food prices,0,",
        "aid,food prices,-1,,2,yes",
    ]
    assert signs(editor.study) == {("aid", "food prices"): -1, ("rain", "food prices"): 1}


@pytest.mark.parametrize(
    "edges",
    [
        None,
        "\ufeffOur edges\r\nFrom;To;Sign;Strength\r\nrain;Prices;-;-0,5",
        "cause\teffect\tpolarity\nrain\tfood prices\t-\nEl Niño\train\t-\n".encode("cp1252"),
        "rain,food prices,-,large\n",
        "# a map\n,rain,food prices,aid\nrain,0,-0.5,0\naid,0,-1,0\n",
    ],
)
def test_a_flip_leaves_all_else_in_any_form_of_file(make_study, edges):
    editor = Editor(make_study({"edges.csv": edges}))
    before, sizes = signs(editor.study), [edge.adjective for edge in editor.study.graph().edges]
    editor.flip_edge("rain", "food prices")
    assert signs(editor.study) == before | {("rain", "food prices"): -before["rain", "food prices"]}
    assert [edge.adjective for edge in editor.study.graph().edges] == sizes


@pytest.mark.parametrize("name", ["=cmd|' /C calc'!A0", "# one", 'a "b", c; d', "<script>"])
def test_a_name_stays_text(editor, name):
    editor.set_edge(name, "rain", 1)
    assert (name, "rain") in signs(editor.study)
    assert "\n=" not in text(editor, "edges.csv")


def test_every_edit_keeps_the_comments_and_can_be_undone(editor):
    study, states = editor.study, [own_files(editor)]
    for edit in [
        lambda: editor.save_scenario("drought", {"rain": {"change": "-40%"}, "maize": {"set": 9, "from": "2020-02"}}),
        lambda: editor.save_scenario("no rain", {"rain": {"set": 0}}),
        lambda: editor.add_file("more.json", indra(("fuel", "prices", 1, "Dear fuel raises prices.")).encode()),
        lambda: editor.add_file("aid.csv", b"month,handouts\n2019-01,1\n2019-02,3\n"),
        lambda: editor.link_indicator("handouts", "conflict", -1),
        lambda: editor.reject_sentence("Rain, oddly enough, raises prices."),
        lambda: editor.merge_concepts("conflict", into="fuel", opposite=True),
        lambda: editor.delete_scenario("no rain"),
        lambda: editor.flip_edge("rain", "food prices"),
    ]:
        edit()
        states.append(own_files(editor))
    assert list(study.settings.scenarios) == ["drought"]
    assert study.settings.scenarios["drought"]["maize"].start == "2020-02"
    assert study.structure().indicators["handouts"] == {"concept": "fuel", "direction": 1}
    assert study.graph().edge("fuel", "food prices").standing == "contested"
    assert not study.graph().edge("rain", "food prices").evidence
    assert all(line in text(editor, "whyfore.toml") for line in SETTINGS.splitlines())
    for state in states[-2::-1]:
        editor.undo()
        assert own_files(editor) == state
    for state in states[1:]:
        editor.redo()
        assert own_files(editor) == state


def test_merging_carries_edges_and_indicators_across(editor):
    editor.merge_concepts("food prices", into="conflict")
    assert signs(editor.study) == {("rain", "conflict"): -1}
    assert editor.study.structure().indicators["maize"]["concept"] == "conflict"


@pytest.mark.parametrize(
    "settings",
    [
        None,
        'concepts = { "food prices" = { indicators = "maize" } }\nscenarios = { dry = { rain = { set = 1 } } }\n',
        'concepts.rain.aliases = "showers"\nscenarios.dry.rain.set = 1\nhorizon = 3',
        "[scenarios.dry.rain]\r\nset = 1\r\n[concepts.rain]\r\n[scenarios.wet]\r\nrain = { set = 99 }\r\n",
    ],
)
def test_settings_in_any_style_can_be_edited(make_study, settings):
    editor = Editor(make_study({"whyfore.toml": settings}))
    horizon = editor.study.settings.horizon
    editor.save_scenario("dry", {"rain": {"change": -5}})
    editor.save_scenario("new", {"rain": {"set": [1, 2.5]}})
    editor.link_indicator("maize", "conflict")
    found = editor.study.settings
    assert (found.scenarios["dry"]["rain"].change, found.scenarios["new"]["rain"].set) == (-5, [1, 2.5])
    assert (found.concepts["conflict"].indicators, found.horizon) == (["maize"], horizon)


def test_a_change_by_hand_elsewhere_in_the_file_stays(editor):
    (editor.study.folder / "edges.csv").write_text(EDGES + "aid,food prices,-,typed meanwhile\n")
    editor.flip_edge("rain", "food prices")
    assert text(editor, "edges.csv").endswith("aid,food prices,-,typed meanwhile\n")


def test_a_change_by_hand_in_the_same_place_is_never_overwritten(editor):
    edges, settings = EDGES.replace(",-,", ",+,"), SETTINGS.replace("-40%", "-60%")
    (editor.study.folder / "edges.csv").write_text(edges)
    (editor.study.folder / "whyfore.toml").write_text(settings)
    with pytest.raises(ChangedByHandError):
        editor.flip_edge("rain", "food prices")
    with pytest.raises(ChangedByHandError):
        editor.delete_scenario("drought")
    assert (text(editor, "edges.csv"), text(editor, "whyfore.toml")) == (edges, settings)
    editor.delete_scenario("drought")
    (editor.study.folder / "whyfore.toml").write_text("horizon = 9\n")
    with pytest.raises(ChangedByHandError):
        editor.undo()
    assert text(editor, "whyfore.toml") == "horizon = 9\n"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda editor: editor.set_edge("rain", "rain", 1), "two different concepts"),
        (lambda editor: editor.set_edge("rain", "conflict", 1, delay=-1), "whole number"),
        (lambda editor: editor.flip_edge("food prices", "rain"), "no edge"),
        (lambda editor: editor.save_scenario("x", {"rian": {"set": 1}}), "Did you mean 'rain'"),
        (lambda editor: editor.save_scenario("x", {"rain": {"set": 1, "change": 1}}), "exactly one"),
        (lambda editor: editor.link_indicator("maze", "rain"), "Did you mean 'maize'"),
        (lambda editor: editor.add_file("series.csv", b"month,x\n2020-01,1\n"), "already has a file"),
        (lambda editor: editor.add_file("../edges.csv", b""), "not a plain file name"),
        (lambda editor: editor.add_file("..\\edges.csv", b""), "not a plain file name"),
        (lambda editor: editor.add_file("tool.exe", b""), "unknown file ending"),
        (lambda editor: editor.add_file("junk.csv", b"\0\1"), "junk.csv"),
        (lambda editor: editor.add_file("junk.json", b"{"), "junk.json was not added"),
        (lambda editor: editor.undo(), "nothing to undo"),
    ],
)
def test_a_bad_edit_changes_nothing(editor, edit, message):
    before = own_files(editor)
    with pytest.raises(WhyforeError, match=message):
        edit(editor)
    assert (own_files(editor), editor.history) == (before, ())


def test_twenty_editors_at_once_lose_no_edit(editor):
    def edit(number):
        own = editor if number % 2 else Editor(Study.open(editor.study.folder))
        own.set_edge(f"x{number}", "rain", 1)
        own.save_scenario(f"s{number}", {"rain": {"set": number}})

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(edit, range(20)))
    assert (len(editor.study.graph().edges), len(editor.study.settings.scenarios)) == (22, 21)
