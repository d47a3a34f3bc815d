"""Explanations, backtests, exports and the briefing, on generated studies that are wide in concepts or in regions."""

import json
import tempfile
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import whyfore
from benchmarks.harness import Row, measure, measure_command, report
from whyfore import analysis
from whyfore.present import export
from whyfore.present.charts import fan_svg
from whyfore.present.fans import fan
from whyfore.study.briefing import briefing
from whyfore.study.publish import Results

HORIZON = 12
SIZES = [(6, 6), (60, 1), (4, 200)]  # concepts and regions
MOST_LISTED = 200_000


def make_study(folder: Path, concepts: int, regions: int, months: int = 96) -> whyfore.Study:
    """Each concept has two causes among the six before it, and every eighth feeds back."""
    rng, names = np.random.default_rng(concepts), [f"factor {number:02}" for number in range(concepts)]
    strengths = np.zeros((concepts, concepts))
    for effect in range(1, concepts):
        causes = rng.permutation(range(max(effect - 6, 0), effect))[:2]
        strengths[causes, effect] = rng.choice([-1, 1], len(causes)) * rng.uniform(0.2, 0.5, len(causes))
    for cause in range(3, concepts, 8):
        strengths[cause, cause - 3] = 0.25
    values = rng.standard_normal((regions, months, concepts))
    for t in range(1, months):
        values[:, t] += values[:, t - 1] @ (strengths + 0.3 * np.eye(concepts))
    periods = pd.period_range("2012-01", periods=months, freq="M").astype(str)
    index = pd.MultiIndex.from_product([[f"district {n}" for n in range(regions)], periods], names=["region", "month"])
    table = pd.DataFrame(100 + 8 * values.reshape(-1, concepts), index, names).round(2)
    edges = [(names[a], names[b], int(np.sign(strengths[a, b]))) for a, b in np.argwhere(strengths)]
    (folder / "data").mkdir(parents=True)
    (table if regions > 1 else table.droplevel("region")).to_csv(folder / "data" / "series.csv")
    pd.DataFrame(edges, columns=["cause", "effect", "polarity"]).to_csv(folder / "edges.csv", index=False)
    set_scenario(folder, "-20%")
    return whyfore.Study.open(folder)


def set_scenario(folder: Path, change: str) -> None:
    (folder / "whyfore.toml").write_text(f'[scenarios.shock]\n"factor 00" = {{ change = "{change}" }}\n')


def listed_paths(fit: whyfore.Fit, cause: str, effect: str) -> int:
    """The usual way to the strongest paths: list them, up to a limit, and weigh each."""
    network = nx.DiGraph([(row.cause, row.effect, {"mean": row.mean}) for row in fit.edges().itertuples()])
    routes = islice(nx.all_simple_paths(network, cause, effect), MOST_LISTED)
    return len([np.prod([network.edges[pair]["mean"] for pair in pairwise(route)]) for route in routes])


def vega_charts(forecast: whyfore.Forecast, name: str, regions: tuple[str | None, ...]) -> None:
    import altair as alt
    import vl_convert

    for region in regions:
        bands = pd.DataFrame(fan(forecast, name, region).bands).assign(time=forecast.times.to_timestamp())
        base = alt.Chart(bands).encode(x="time:T")
        layers = [base.mark_area(opacity=0.2).encode(y=low, y2=high) for low, high in (("q10", "q90"), ("q25", "q75"))]
        vl_convert.vegalite_to_svg(json.dumps(alt.layer(*layers, base.mark_line().encode(y="q50")).to_dict()))


def study_rows(study: whyfore.Study, size: str) -> Iterator[Row]:
    results = Results.of(study, quick=True)
    yield Row("track record of a quick run", "Python", size, measure(lambda: results.backtest))
    fit, shock = results.fit, results.forecasts["shock"]
    target, region = fit.concepts[-1], fit.regions[0]
    causes = [edge.cause for edge in fit.graph.edges if edge.effect == target]
    jobs = {
        "briefing": lambda: briefing(results),
        "why, one region": lambda: analysis.why(shock, target, region),
        "loops": lambda: analysis.loops(fit),
        "levers, one region": lambda: analysis.levers(fit, target, HORIZON, region),
        "goal, two levers": lambda: analysis.seek(fit, target, HORIZON, causes, at_most=98, region=region),
        "regions ranked": lambda: analysis.risk(shock, target, at_least=110),
        "export to PNG": lambda: export(fit.graph, study.folder / "graph.png", fit),
    }
    yield from (Row(job, "Python", size, measure(work)) for job, work in jobs.items())
    if len(fit.concepts) > 20:
        ours = measure(lambda: analysis.paths(fit, fit.concepts[0], target))
        peer = measure(lambda: listed_paths(fit, fit.concepts[0], target))
        ratio, note = peer.cpu_seconds / ours.cpu_seconds, f"the peer weighed {peer.result:,} paths"
        yield Row("strongest paths", "Python", size, ours, "networkx all_simple_paths", ratio, note)
    if len(regions := fit.regions[:20]) == 20:
        vega_charts(shock, target, regions[:1])
        ours = measure(lambda: [fan_svg(fan(shock, target, one, fit)) for one in regions])
        peer = measure(lambda: vega_charts(shock, target, regions))
        yield Row(
            "fan charts", "Python", "20 charts", ours, "Altair with vl-convert", peer.cpu_seconds / ours.cpu_seconds
        )


def command_rows(folder: Path, size: str) -> Iterator[Row]:
    """The fit and the track record are in the study's cache by now."""
    yield Row("run, scenario changed", "command line", size, measure_command("run", folder, "--quick"))
    yield Row("run, nothing changed", "command line", size, measure_command("run", folder, "--quick"))
    yield Row("explain", "command line", size, measure_command("explain", folder, "--quick"))


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        briefing(Results.of(make_study(Path(scratch, "warm-up"), 3, 1), quick=True))
        for concepts, regions in SIZES:
            study = make_study(Path(scratch, f"{concepts}-{regions}"), concepts, regions)
            size = f"{concepts} concepts, {regions} region{'s' * (regions > 1)}"
            yield from study_rows(study, size)
            set_scenario(study.folder, "-30%")
            yield from command_rows(study.folder, size)


if __name__ == "__main__":
    report(run())
