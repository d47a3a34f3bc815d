import re
import shutil
from dataclasses import replace

import lxml.html
import numpy as np
import pandas as pd
import pytest

import whyfore
from tests.analysis.worlds import graph_of
from tests.present.conftest import HOSTILE
from whyfore.analysis.track_record import rolling
from whyfore.present.briefing import Material, briefing_html, outlook
from whyfore.study.examples import new_study


@pytest.fixture(scope="module")
def page(study):
    return lxml.html.fromstring(study.run(quick=True).briefing.read_text(encoding="utf-8"))


def text(page, section):
    return " ".join(page.get_element_by_id(section).text_content().split())


def page_of(fit, horizon=3, **more):
    return lxml.html.fromstring(briefing_html(Material("Title", fit, fit.forecast(horizon), **more)))


def test_the_answer_comes_first_and_agrees_with_the_forecast(study, page):
    sections = [section.get("id") for section in page.iter("section")]
    rows = [[cell.text_content().strip() for cell in row] for row in page.xpath("//*[@id='answer']//tr[td]")]
    draws = study.forecast(quick=True).draws("phase", "north")[:, -1]
    latest = study.data().select("phase", "north").values[-1]

    assert sections == ["answer", "drivers", "forecasts", "scenarios", "track", "assumptions", "sources", "data"]
    low, median, high = np.quantile(draws, [0.1, 0.5, 0.9], method="nearest")
    assert ["north", f"{latest:g}", f"{median:g}", f"{low:g} to {high:g}", f"{np.mean(draws > latest):.0%}"] in rows
    assert "quick, approximate fit" in page.find("body/header").text_content()


def test_users_text_stays_text_and_nothing_is_fetched(page):
    assert page.findtext("head/title") == page.findtext("body/header/h1") == HOSTILE
    assert "<img src=x onerror=alert(1)>" in text(page, "drivers")
    assert "<b>south" in text(page, "forecasts")
    assert not page.xpath("//script | //img | //*[@src] | //*[@onerror]")
    ids = set(page.xpath("//@id"))
    assert all(link == "data:," or link.removeprefix("#") in ids for link in page.xpath("//@href"))


def test_an_edge_shows_both_sides(page):
    (card,) = [one.text_content() for one in page.iter("article") if "A good crop" in one.text_content()]

    assert "sources disagree" in card
    assert card.index("Says it lowers") < card.index("Some hold that") < card.index("Says it raises")


def test_every_part_is_there(study, page):
    assert "Links that bend" in text(page, "drivers")
    assert "Conflict → price → hunger → conflict" in text(page, "drivers")
    assert "In north, it" in text(page, "scenarios")
    assert "Tested from 2 past dates" in text(page, "track")
    assert "1 document could not be read, and had no say. scan.pdf" in text(page, "sources")
    assert "2014-12" in text(page, "data")
    shown = " ".join(page.text_content().replace("`", "").split())
    notes = study.run(quick=True).summary["notes"]
    assert all(" ".join(note.replace("`", "").split()) in shown for note in notes)
    assert not re.search(r"\b(nan|inf|None)\b", lxml.html.tostring(page.find("body"), encoding=str))


def test_a_changed_scenario_keeps_the_track_record(study, page, tmp_path, monkeypatch):
    folder = shutil.copytree(study.folder, tmp_path / "copy")
    (folder / "whyfore.toml").write_text((folder / "whyfore.toml").read_text().replace("-40%", "-10%"))
    monkeypatch.setattr(rolling, "backtest", None)

    again = lxml.html.fromstring(whyfore.Study.open(folder).run(quick=True).briefing.read_text(encoding="utf-8"))

    assert "rain 10% lower" in text(again, "answer")
    assert text(again, "track") == text(page, "track")


def test_an_unconverged_fit_says_so_at_the_top(fit):
    unconverged = replace(
        fit, quick=False, facts=tuple(replace(one, rows=np.full_like(one.rows, 2)) for one in fit.facts)
    )

    assert "has not converged" in page_of(unconverged).find("body/header").text_content()


def test_many_regions_keep_every_row_and_bound_the_charts(fit, monkeypatch):
    monkeypatch.setattr(outlook, "MOST_CHARTS", 60)
    names = tuple(f"district {number}" for number in range(40))
    page = page_of(replace(fit, regions=names, models=fit.models[:1] * 40), targets=["phase"])

    assert len(page.xpath("//*[@id='answer']//tr[td]")) == 40
    assert len(page.xpath("//*[@id='forecasts']//svg")) == 60
    assert "The other regions are in forecast.csv" in text(page, "forecasts")


def test_words_alone_make_a_briefing():
    page = page_of(whyfore.fit(graph_of([("conflict", "food security", -1)]), quick=True), horizon=1)

    assert "rests on words alone and has no track record" in text(page, "answer")
    assert "The data say nothing of it" in text(page, "drivers")


@pytest.mark.parametrize("frequency", ["D", "W", "Q", "Y"])
def test_data_alone_make_a_briefing_at_any_step(frequency):
    days = pd.period_range("1980-01-06", periods=30, freq=frequency).to_timestamp(how="end").normalize()
    data = whyfore.read_indicators(pd.DataFrame({"date": days, "people": 2e6 + 1e4 * np.arange(30) ** 1.1, "flat": 7}))
    graph = whyfore.Graph((), ())

    tested = whyfore.analysis.backtest(graph, data, 2, origins=2)
    page = page_of(whyfore.fit(graph, data, quick=True), targets=["people"], backtest=tested)

    assert re.search(r"likely to rise from 2\.4\d+ million", text(page, "answer"))
    assert "The graph has no links" in text(page, "drivers")
    assert len(page.xpath("//*[@id='track']//svg")) == 2


def test_a_misspelt_target_is_refused_before_the_fit(tmp_path):
    folder = new_study(tmp_path / "new")
    (folder / "edges.csv").write_text("cause,effect,polarity\nrain,hunger,-\n")
    (folder / "whyfore.toml").write_text('[briefing]\ntargets = ["hnuger"]')

    with pytest.raises(whyfore.WhyforeError, match=r"\[briefing\].*Did you mean 'hunger'"):
        whyfore.Study.open(folder).run()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser_it_fits_the_screen_and_an_arrow_opens_its_evidence(study, page):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab, complaints = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.goto(study.run(quick=True).briefing.as_uri())
        tab.locator(".graph a text").first.click(force=True)
        assert tab.locator(".card:target").is_visible()
        for width in (1200, 380):
            tab.set_viewport_size({"width": width, "height": 800})
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert not complaints
