"""The workbench, timed in Chromium from the analyst's action to the frame that shows its result."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

import httpx
import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import MEGABYTE, Cost, Row, report
from whyfore import Study

THINGS = ["maize", "fuel", "cattle", "water", "labour", "seed", "credit", "fodder", "transport", "medicine"]
ASPECTS = ["price", "supply", "demand", "imports", "losses", "subsidy"]
MONTHS = 120
CLIENTS = 20

# Does something, and gives the seconds until a frame is drawn in which a condition holds.
TIMED = """async () => {
  const $ = (selector) => document.querySelector(selector);
  const before = { chart: $("wf-chart.large"), fit: $("#fit").dataset.number }, start = performance.now();
  %s;
  while (!(%s)) await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""
REDRAWN = '$("wf-chart.large") !== before.chart && $("wf-chart.large svg")'
REFITTED = '$("#fit").dataset.number > before.fit && $("#fit").dataset.kind !== "stale" && $(".belief.result")'
LEGIBILITY = """() => {
  const boxes = [...document.querySelectorAll("#scene .concept")].map((one) => one.getBoundingClientRect());
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const overlaps = boxes.flatMap((a, n) => boxes.slice(0, n).filter((b) => overlap(a, b))).length;
  const sizes = [...document.querySelectorAll("#scene .concept text")].map((one) => getComputedStyle(one).fontSize);
  return [Math.min(...sizes.map(parseFloat)) * document.querySelector("#scene").getCTM().a, overlaps];
}"""


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        if chromium := shutil.which("chromium") or shutil.which("chromium-browser"):
            with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=chromium)) as browser:
                for concepts, repeats in ((20, 5), (60, 1)):
                    with closing(browser.new_page(viewport={"width": 1920, "height": 1080})) as page:
                        yield from _on_the_page(page, make_study(Path(scratch, str(concepts)), concepts), repeats)
        yield _many_clients(make_study(Path(scratch, "shared"), 20))


def make_study(folder: Path, concepts: int) -> Path:
    """Each concept has one or two earlier causes, and a few edges run back to close loops. One in ten has no data."""
    rng = np.random.default_rng(concepts)
    names = rng.permutation([f"{thing} {aspect}" for thing in THINGS for aspect in ASPECTS])[:concepts]
    strengths = np.zeros((concepts, concepts))
    for effect in range(2, concepts):
        causes = rng.choice(range(max(0, effect - 12), effect), rng.integers(1, 3), replace=False)
        strengths[effect, causes] = rng.choice([-0.3, 0.3], len(causes))
        if effect % 10 == 9:
            strengths[causes[0], effect] = -0.15
    levels = np.zeros((MONTHS, concepts))
    for month in range(1, MONTHS):
        levels[month] = (0.5 * np.eye(concepts) + strengths) @ levels[month - 1] + rng.standard_normal(concepts)
    (folder / "data").mkdir(parents=True)
    table = pd.DataFrame(100 + 8 * levels, pd.period_range("2015-01", periods=MONTHS, freq="M", name="month"), names)
    table.drop(columns=names[5::10]).round(2).to_csv(folder / "data" / "series.csv")
    rows = [f"{names[c]},{names[e]},{np.sign(strengths[e, c]):.0f}" for e, c in np.argwhere(strengths)]
    (folder / "edges.csv").write_text("\n".join(["cause,effect,polarity", *rows, ""]))
    return folder


@contextmanager
def _served(folder: Path, *options: str) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "whyfore", "serve", str(folder), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0], psutil.Process(server.pid)
        finally:
            server.terminate()


def _median_cost(server: psutil.Process, jobs: list[Callable[[], float]]) -> Cost:
    """Each job gives its own seconds. The CPU time and the memory are the server's."""
    before = sum(server.cpu_times()[:2])
    seconds = [job() for job in jobs]
    cpu_seconds = (sum(server.cpu_times()[:2]) - before) / len(jobs)
    return Cost(median(seconds), cpu_seconds, server.memory_info().rss / MEGABYTE, max(seconds))


def _on_the_page(page: Page, folder: Path, repeats: int) -> Iterator[Row]:
    """Full fits run in the background throughout, as they do by default."""
    graph, started = Study.open(folder).graph(), time.perf_counter()
    size = f"{len(graph.concepts)} concepts, {len(graph.edges)} edges, {MONTHS} months"

    def row(job: str, jobs: list[Callable[[], float]]) -> Row:
        cost = _median_cost(server, jobs)
        return Row(
            job, "page", size, cost, note=f"median of {len(jobs)}; slowest {cost.result:.2g} s" * (len(jobs) > 1)
        )

    def retyped(percent: int) -> float:
        action = f'$(".amount").value = "-{percent}%"; $(".amount").dispatchEvent(new Event("input"))'
        return page.evaluate(TIMED % (action, REDRAWN))

    with _served(folder) as (address, server):
        page.goto(address)
        page.wait_for_selector("wf-chart.large svg", timeout=300_000)
        first = Cost(time.perf_counter() - started, sum(server.cpu_times()[:2]), server.memory_info().rss / MEGABYTE)
        pixels, overlaps = page.evaluate(LEGIBILITY)
        note = f"whole graph on a 1920 × 1080 screen: names of {pixels:.1f} px or more, {overlaps} overlaps"
        yield Row("Start to first chart", "page", size, first, note=note)
        page.get_by_role("button", name="New scenario").click()
        page.wait_for_timeout(300)
        yield row("Scenario redraw", [lambda percent=percent: retyped(percent) for percent in range(5, 50, 5)])
        page.get_by_role("tab", name="Evidence").click()
        page.locator("#evidence td .link").first.click()
        page.wait_for_selector(".belief.result")
        flip = TIMED % ('$("[data-key=Flip]").click()', REFITTED)
        yield row("Edge edit to preview", [lambda: page.evaluate(flip)] * repeats)
        page.goto("about:blank")


def _many_clients(folder: Path) -> Row:
    """Each client flips an edge of its own and saves a scenario of its own."""
    edges = Study.open(folder).graph().edges[:CLIENTS]
    with _served(folder, "--quick") as (address, server), httpx.Client(timeout=300, trust_env=False) as client:

        def edit(number: int) -> None:
            cause, effect = edges[number].cause, edges[number].effect
            scenario = {"edit": "save_scenario", "name": f"plan {number}", "levers": {cause: {"change": "1 sd"}}}
            for change in ({"edit": "flip_edge", "cause": cause, "effect": effect}, scenario):
                client.post(f"{address}api/edits", json=change).raise_for_status()

        def together() -> float:
            started = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(edit, range(CLIENTS)))
            return time.perf_counter() - started

        while client.get(f"{address}api/status").json()["work"]:
            time.sleep(0.1)
        cost = _median_cost(server, [together])
    after = Study.open(folder).graph()
    kept = sum(after.edge(edge.cause, edge.effect).polarity == -edge.polarity for edge in edges)
    kept += len(tomllib.loads((folder / "whyfore.toml").read_text())["scenarios"])
    note = f"{2 * CLIENTS - kept} of {2 * CLIENTS} edits lost"
    return Row("Edits at once", "JSON API", f"{CLIENTS} clients, 20 concepts", cost, note=note)


if __name__ == "__main__":
    report(run())
