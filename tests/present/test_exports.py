import html
import json
import subprocess
import sys
from dataclasses import asdict
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pygraphviz
import pytest

import whyfore
from tests.analysis.worlds import graph_of
from tests.present.conftest import HOSTILE, SENTENCE
from whyfore.present import export
from whyfore.present.layout import lay_out

SVG_TEXT = "{http://www.w3.org/2000/svg}text"


@pytest.fixture
def exported(fit, tmp_path):
    def write(ending):
        export(fit.graph, tmp_path / f"graph.{ending}", fit)
        return tmp_path / f"graph.{ending}"

    return write


def test_graphml_keeps_names_and_strengths(fit, exported):
    network = nx.read_graphml(exported("graphml"))

    assert set(network) == set(fit.graph.concepts)
    assert [network.edges[row.cause, row.effect]["mean"] for row in fit.edges().itertuples()] == pytest.approx(
        list(fit.edges()["mean"]), abs=1e-6
    )
    assert "quick" in network.graph["notes"]


def test_graphviz_draws_the_names_as_they_are(fit, exported):
    drawn = pygraphviz.AGraph(str(exported("dot")))
    texts = {one.text for one in ElementTree.fromstring(drawn.draw(format="svg", prog="dot")).iter(SVG_TEXT)}

    assert texts >= {*fit.graph.concepts, "Quick fit."}
    assert len(drawn.edges()) == len(fit.graph.edges)


def test_kumu_connections_join_its_elements(exported):
    blueprint = json.loads(exported("json").read_text(encoding="utf-8"))
    connections = {(one["from"], one["to"]): one for one in blueprint["connections"]}

    assert {end for pair in connections for end in pair} == {one["label"] for one in blueprint["elements"]}
    assert (connections["rain", "crop"]["type"], connections["crop", "price"]["type"]) == ("+", "-")
    assert "<" not in connections["rain", "crop"]["description"]
    assert "<img src=x" in html.unescape(connections["rain", "crop"]["description"])


def test_pictures_are_well_formed(exported):
    picture = ElementTree.parse(exported("svg")).getroot()
    png = exported("png").read_bytes()

    assert {"rain", "Quick fit."} <= {one.text for one in picture.iter(SVG_TEXT)}
    assert not [one for one in picture.iter() if one.tag.endswith("script")]
    assert (png[1:4], int.from_bytes(png[16:20])) == (b"PNG", 2 * int(picture.get("width")))


def test_a_workbook_holds_no_formula(fit, exported):
    book = openpyxl.load_workbook(exported("xlsx"))
    cells = [cell for sheet in book for row in sheet for cell in row]

    assert {HOSTILE, fit.edges()["mean"].round(12)[0]} <= {
        round(cell.value, 12) if isinstance(cell.value, float) else cell.value for cell in cells
    }
    assert any(str(cell.value).startswith(SENTENCE[:26]) for cell in cells)
    assert not [cell for cell in cells if cell.data_type == "f"]


@pytest.mark.parametrize("ending", ["graphml", "dot", "json", "svg", "xlsx"])
def test_a_lone_concept_exports(fit, tmp_path, ending):
    export(fit.graph.upstream("rain"), tmp_path / f"one.{ending}", fit)

    assert (tmp_path / f"one.{ending}").stat().st_size > 50


def test_an_unknown_ending_is_refused(fit, tmp_path):
    with pytest.raises(whyfore.WhyforeError, match=r"Did you mean '\.xlsx'"):
        export(fit.graph, tmp_path / "graph.xls")


@pytest.mark.parametrize("count", [6, 60])
def test_boxes_keep_apart_and_arrows_end_on_their_effects(count):
    pairs = {(a, b) for a, b in np.random.default_rng(count).integers(count, size=(3 * count // 2, 2)) if a != b}
    layout = lay_out(graph_of([(f"concept number {a}", f"concept number {b}", 1) for a, b in pairs]))
    boxes = {box.name: box for box in layout.boxes}

    for a, b in combinations(layout.boxes, 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= (a.height + b.height) / 2
    for route in layout.routes:
        for (x, y), box in ((route.tip, boxes[route.effect]), (route.points[0], boxes[route.cause])):
            assert abs(max(abs(x - box.x) - box.width / 2, abs(y - box.y) - box.height / 2)) < 4
    assert json.loads(json.dumps(asdict(layout)))["width"] == layout.width


def test_long_names_break_between_words():
    names = ["wm/health/child_acute_malnutrition_rate", "wm/crop/price", "wm/fuel/price"]
    layout = lay_out(graph_of([(names[1], names[0], 1), (names[2], names[0], 1)]))

    assert {box.lines for box in layout.boxes} == {("child_acute_", "malnutrition_rate"), (names[1],), (names[2],)}


def test_fits_and_forecasts_show_in_a_notebook(fit):
    assert whyfore.Fit is type(fit)
    shown = fit._repr_html_(), fit.forecast(3, scenario={"rain": {"change": "-40%"}})._repr_html_()

    assert "A rise in rain raises crop" in shown[0]
    assert "Difference from the baseline" in shown[1]
    assert all("quick, approximate" in one and "<script" not in one for one in shown)


def test_a_graph_shows_with_no_other_import_and_without_the_model():
    program = """
import sys, whyfore
assert "pandas" not in sys.modules
import pandas as pd
graph = whyfore.Graph.from_edges(pd.DataFrame({"cause": ["a"], "effect": ["b"], "polarity": [1]}))
assert "jinja2" not in sys.modules
assert "<svg" in graph._repr_html_() and "whyfore.model.fitted" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
