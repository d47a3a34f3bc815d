"""The page in real Chromium. The `page` fixture fails a test on any console error."""

import re
import tomllib

import pytest

from tests.study.conftest import EDGES, SETTINGS, indra, series
from tests.web.conftest import serving

expect = pytest.importorskip("playwright.sync_api").expect


def open_page(page, client):
    page.goto(str(client.base_url))
    expect(page.locator("wf-chart.large svg")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def tab_to(page, name):
    """Press Tab until the control of this name has the focus."""
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("() => document.activeElement.ariaLabel ?? document.activeElement.textContent").startswith(
            name
        ):
            return
    raise AssertionError(f"Tab never reaches {name}")


def scenarios(client):
    return tomllib.loads((client.folder / "whyfore.toml").read_text())["scenarios"]


def test_the_analysts_round_outlasts_a_restart(page, make_folder):
    folder = make_folder({"data/series.csv": series(["north", "south"])})
    edge = page.locator("#scene").get_by_role("button", name="conflict → food prices")
    with serving(folder) as client:
        open_page(page, client)
        expect(page.locator("#fit")).to_contain_text("Quick fit")
        edge.locator(".badge").click()
        expect(page.locator("blockquote")).to_contain_text("Conflict along the main road raises prices.")
        expect(page.locator(".words .density, .result .density")).to_have_count(2)
        press(page, "Flip")
        expect(page.locator("#evidence dl")).to_contain_text("states that it lowers food prices")

        page.get_by_role("tab", name="What if").click()
        page.get_by_label("Region", exact=False).first.select_option("south")
        press(page, "New scenario")
        page.get_by_label("Lever 1").select_option("conflict")
        page.get_by_label("Amount 1").fill("large increase")
        page.get_by_label("Scenario name").fill("war")
        result = page.locator(".sentences p", has_text="war")
        expect(result).to_contain_text("a large rise in conflict")
        expect(page.locator("wf-chart.large .middle")).to_have_count(3)
        before = result.text_content()
        press(page, "Save")
        expect(page.get_by_role("checkbox", name="war")).to_be_checked()
        address, port = page.url, client.base_url.port
        page.goto("about:blank")

    with serving(folder, port):
        page.goto(address)
        expect(result).to_have_text(before)
        edge.locator(".badge").click()
        expect(page.locator("#evidence dl")).to_contain_text("states that it lowers food prices")
        expect(page.locator("#region")).to_have_value("south")
        page.goto("about:blank")
    assert "south" in before
    assert (folder / "whyfore.toml").read_text().startswith(SETTINGS)
    assert (folder / "edges.csv").read_text() == EDGES + "conflict,food prices,-1,\n"


def test_the_round_by_keyboard(page, serve):
    client, keys = serve(), page.keyboard
    open_page(page, client)

    keys.press("/")
    keys.type("conflict prices\n")
    expect(page.locator("#evidence h2")).to_have_text("Conflict → food prices")
    tab_to(page, "Flip")
    keys.press("Enter")
    expect(page.locator("#evidence dl")).to_contain_text("states that it lowers")
    expect(page.get_by_role("button", name="Flip")).to_be_focused()
    keys.press("Control+z")
    expect(page.locator("#evidence dl")).to_contain_text("says that it raises")

    tab_to(page, "What drives what")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        keys.press(key)
    expect(page.locator("#evidence h2")).not_to_have_text("Conflict → food prices")

    keys.press("1")
    tab_to(page, "New scenario")
    keys.press("Enter")
    tab_to(page, "Draw 1")
    keys.press("Enter")
    expect(page.locator(".pad svg")).to_be_visible()
    for key in ("ArrowRight", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowDown"):
        keys.press(key)
    tab_to(page, "Scenario name")
    keys.type("wet\n")
    expect(page.get_by_role("checkbox", name="wet")).to_be_checked()

    lever = scenarios(client)["wet"]["rain"]
    assert lever["from"] == "2020-02" and lever["set"][0] > lever["set"][1] and len(lever["set"]) == 2
    assert (client.folder / "edges.csv").read_text() == EDGES
    page.goto("about:blank")


def test_drawing_explaining_and_seeking(page, serve):
    client = serve()
    open_page(page, client)

    press(page, "Edit drought")
    press(page, "Draw 1")
    expect(page.locator(".pad svg")).to_be_visible()
    pad = page.locator(".pad").bounding_box()
    page.mouse.move(pad["x"] + 0.57 * pad["width"], pad["y"] + 20)
    page.mouse.down()
    page.mouse.move(pad["x"] + 0.97 * pad["width"], pad["y"] + 115)
    page.mouse.up()
    expect(page.locator(".sentences")).to_contain_text("rain held at")
    press(page, "Save")
    expect(page.locator("#editor form")).to_have_count(0)
    path = scenarios(client)["drought"]["rain"]["set"]
    assert len(path) == 4 and path == sorted(set(path), reverse=True)

    page.get_by_role("tab", name="Why").click()
    page.locator("#why").get_by_role("button", name="Rain → food prices").click()
    expect(page.locator("#scene .lit")).to_have_count(3)

    page.get_by_role("tab", name="Risks and goals").click()
    press(page, "Find the smallest change")
    press(page, "Open as a scenario")
    expect(page.locator(".sentences")).to_contain_text("Untitled")

    scene = page.locator("#scene")
    fitted = scene.get_attribute("transform")
    press(page, "Zoom in")
    assert scene.get_attribute("transform") != fitted
    page.goto("about:blank")


def test_every_edit_is_on_the_page_and_names_stay_text(page, serve):
    name, sentence = "<img src=x onerror=alert(1)>", "<b>Floods</b> raise prices."
    client = serve({"whyfore.toml": f'title = "{name}"\n{SETTINGS}'})
    open_page(page, client)
    concepts, evidence, dialog = page.locator("#scene .concept"), page.locator("#evidence"), page.locator("dialog")

    press(page, "Add edge")
    dialog.get_by_label("A rise in").fill(name)
    dialog.get_by_label("This concept").fill("Rain")
    dialog.get_by_role("button", name="Add edge").click()
    expect(evidence.locator("h2")).to_have_text(f"{name} → rain")
    press(page, "Restate")
    dialog.get_by_label("Delay").fill("2")
    dialog.get_by_role("button", name="Save").click()
    expect(evidence).to_contain_text("delay of 2 months")
    press(page, "Remove")
    evidence.get_by_text("1 edge left out").click()
    press(page, "Restore")
    press(page, "← All edges")
    expect(evidence.locator("h2")).to_have_text("4 concepts and 3 edges")

    report = indra(("conflict", "prices", 1, sentence)).encode()
    page.locator("#files").set_input_files({"name": "new.json", "mimeType": "text/plain", "buffer": report})
    evidence.get_by_role("button", name="conflict → food prices").click()
    evidence.locator("blockquote", has_text=sentence).get_by_role("button", name="Reject").click()
    expect(evidence.locator("blockquote")).to_have_text([re.compile("main road")])

    page.locator("#scene").get_by_role("button", name=name, exact=True).click()
    assert page.locator("img").count() == 1 and page.locator("h1").text_content() == name
    press(page, "Merge")
    dialog.get_by_label("Into").select_option("conflict")
    dialog.get_by_role("button", name="Merge").click()
    expect(concepts).to_have_count(3)
    expect(evidence.locator("h2")).to_have_text("Conflict")
    press(page, "Link an indicator")
    dialog.get_by_role("combobox", name="Indicator").select_option("maize")
    dialog.get_by_role("button", name="Link").click()
    expect(evidence).to_contain_text("Measured by maize.")

    (client.folder / "edges.csv").write_text("cause,effect,polarity\nrain,food prices,sideways\n")
    expect(page.locator("#problem")).to_contain_text("edges.csv")
    expect(page.locator("#fit")).to_contain_text("Earlier fit")
    page.goto("about:blank")
