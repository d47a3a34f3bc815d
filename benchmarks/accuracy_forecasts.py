"""The scores in docs/accuracy.md: `python -m benchmarks.accuracy_forecasts [tracks delphi curves]`."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

import whyfore
from benchmarks.cases import CASES, case, delphi_models, scoring_tool
from benchmarks.harness import SHARED_DATA

RESPONSES = {
    "threshold": lambda x: 2 * np.maximum(x - 0.5, 0),
    "saturation": lambda x: 1.5 * np.tanh(1.5 * x + 1),
    "straight": lambda x: x,
}


def crps(draws: np.ndarray, actual: np.ndarray) -> float:
    """The exact score of the draws, shaped (draws, steps), over the steps that were observed."""
    weights = (2 * np.arange(len(draws)) + 1 - len(draws)) / len(draws) ** 2
    return float(np.nanmean(np.abs(draws - actual).mean(axis=0) - weights @ np.sort(draws, axis=0)))


def tracks() -> None:
    for quick in (False, True):
        print(scoring_tool().compare(sorted(CASES.iterdir()), ["full", "short"], quick).round(3).to_string(index=False))


def delphi() -> None:
    """Each file's last 12 months or 5 years are held out, as they were for Delphi."""
    theirs, ratios = pd.read_csv(SHARED_DATA / "delphi" / "delphi_holdout.csv"), []
    for name, graph, data, options in delphi_models():
        if name not in set(theirs.payload):
            continue
        horizon, freq = (5, "Y") if options["step"] == "year" else (12, "M")
        last = max(series.periods()[-1].asfreq(freq, "start") for series in data.series())
        times = pd.period_range(end=last, periods=horizon)
        past = data.select(until=str(times[0] - 1))
        linked = {key: value for key, value in options["indicators"].items() if key in past.names}
        forecast = whyfore.fit(graph, past, **options | {"indicators": linked}).forecast(horizon)
        assert forecast.times.equals(times)
        for row in theirs[theirs.payload == name].itertuples():
            [series] = (one for one in data.series() if options["indicators"][one.indicator]["concept"] == row.concept)
            actual = pd.Series(series.values, series.periods()).reindex(times).to_numpy()
            ratios.append(crps(forecast.draws(series.indicator), actual) / row.crps)
            print(f"{name} {row.concept}: {np.isfinite(actual).sum()} of {row.n:.0f} values, {ratios[-1]:.2f}")
    print(f"CRPS over Delphi's, geometric mean of {len(ratios)}: {np.exp(np.log(ratios).mean()):.3f}")


def curves() -> None:
    """What-ifs on generated systems, each scored against draws from the truth; then the Somalia case."""
    for name, response in RESPONSES.items():
        straight, curved = np.mean([_what_if_scores(response, seed) for seed in range(100, 112)], axis=0)
        print(f"{name}: CRPS {straight:.3f} straight, {curved:.3f} curved, {curved / straight - 1:+.1%}")
    graph, tool, scores = case("somalia_food")[0], scoring_tool(), []
    original = whyfore.Graph.from_edges
    for curved in (False, True):
        bent = replace(graph, edges=tuple(replace(edge, curved=curved) for edge in graph.edges))
        whyfore.Graph.from_edges = lambda _, bent=bent: bent  # the tool reads the case's own edges
        scores.append(pd.DataFrame(tool.backtest(CASES / "somalia_food", "full", True)).groupby("mode").scrps.mean())
    whyfore.Graph.from_edges = original
    print("somalia_food, every edge curved, CRPS over straight:", (scores[1] / scores[0]).round(3).to_dict())


def _what_if_scores(response, seed: int, months: int = 180, horizon: int = 6) -> list[float]:
    rng = np.random.default_rng(seed)

    def own(draws: int, start: float, steps: int, memory: float, sd: float) -> np.ndarray:
        path = [np.full(draws, start)]
        for _ in range(steps):
            path.append(memory * path[-1] + sd * np.sqrt(1 - memory**2) * rng.normal(size=draws))
        return np.transpose(path[1:])

    cause, noise = own(1, 0, months, 0.6, 1)[0], own(1, 0, months, 0.4, 0.35)[0]
    times = pd.period_range("2000-01", periods=months, freq="M").astype(str)
    table = pd.DataFrame({"time": times, "rain": 100 + 20 * cause, "pasture": 50 + 5 * (response(cause) + noise)})
    futures, scores = own(50, noise[-1], horizon, 0.4, 0.35), []
    for curved in (False, True):
        edges = pd.DataFrame({"cause": ["rain"], "effect": ["pasture"], "polarity": [1], "curved": [curved]})
        fit = whyfore.fit(whyfore.Graph.from_edges(edges), table)
        by_level = []
        for level in (-2, -1, 0, 1, 2):
            draws = fit.forecast(horizon, set={"rain": 100 + 20 * level}).draws("pasture")
            by_level += [crps(draws, 50 + 5 * (response(level) + future)) for future in futures]
        scores.append(float(np.mean(by_level)))
    return scores


if __name__ == "__main__":
    for part in sys.argv[1:] or ["tracks", "delphi", "curves"]:
        {"tracks": tracks, "delphi": delphi, "curves": curves}[part]()
