"""Fitting and forecasting, beside NumPyro, the original Delphi and statsforecast."""

from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd

import whyfore
from benchmarks.cases import CASES, case, delphi_models, scoring_tool
from benchmarks.harness import SHARED_DATA, Row, measure, report
from whyfore.common.diagnostics import effective_draws
from whyfore.model import inference
from whyfore.model.engine.sampling import compile_kernels


def beside_numpyro(name: str) -> Row:
    """The ratio is of the least effective draws of any edge, per CPU second, with NumPyro's compilation counted."""
    import jax

    from benchmarks.numpyro_model import sampler

    graph, table, settings = case(name)
    fit = partial(whyfore.fit, graph, whyfore.read_indicators(table), indicators=settings["indicators"])
    with patch.object(inference, "draw_posterior", wraps=inference.draw_posterior) as spy:
        fit()
    ours = measure(fit)
    edges = ours.result.edges().sort_values(["effect", "cause"])
    tasks = sorted((call.args[0] for call in spy.call_args_list), key=lambda task: task.part.numbers)
    peer, compiling = sampler([task.part.system for task in tasks]), []

    def run_peer() -> np.ndarray:
        peer.run(jax.random.key(1))
        return np.asarray(peer.get_samples(group_by_chain=True)["strengths"])

    jax.monitoring.register_event_duration_secs_listener(
        lambda event, seconds, **_: compiling.append(seconds if event.endswith("backend_compile_duration") else 0)
    )
    theirs = measure(run_peer)
    draws = edges.ess.min() / effective_draws(theirs.result).min() / ours.cpu_seconds
    apart = np.abs(theirs.result.mean(axis=(0, 1)) - edges["mean"].to_numpy()) / theirs.result.std(axis=(0, 1))
    note = (
        f"{draws * (theirs.cpu_seconds - sum(compiling)):.0f} times without its {sum(compiling):.0f} s of compilation; "
        f"the means differ by {apart.max():.2f} posterior deviations at most"
    )
    return Row("Effective draws a second", "Python", name, ours, "NumPyro", draws * theirs.cpu_seconds, note)


def beside_delphi() -> Iterator[Row]:
    """Delphi's rates are stored ones, from another machine."""
    theirs = pd.read_csv(SHARED_DATA / "delphi" / "delphi_sampling.csv", index_col="payload").min_ess_per_cpu_s
    ratios = []
    for name, graph, data, options in delphi_models():
        cost = measure(partial(whyfore.fit, graph, data, **options))
        state = "converged" if cost.result.converged else "not converged"
        if name not in theirs:
            yield Row("Fit", "Python", name, cost, note=state)
            continue
        ratios.append(cost.result.edges().ess.min() / cost.cpu_seconds / theirs[name])
        state += f"; geometric mean of all {len(ratios)}: {np.exp(np.log(ratios).mean()):.0f}" * (
            len(ratios) == len(theirs)
        )
        yield Row("Effective draws a second", "Python", name, cost, "Delphi (stored)", ratios[-1], state)
        if "food" in name:
            yield Row(
                "Quick fit", "Python", name, measure(partial(whyfore.fit, graph, data, **options | {"quick": True}))
            )


def beside_auto_arima() -> Row:
    """Every full-history split of the seven cases. Weekly seasons are Fourier terms, which is AutoARIMA's fast way."""
    from statsforecast.models import AutoARIMA

    def auto_arima(name: str) -> None:
        _, table, settings = case(name)
        season, horizon = settings["season"], settings["horizon"]
        targets = table[table.indicator.isin(settings["targets"])]
        wide = targets.pivot(index="time", columns=[c for c in ("indicator", "region") if c in table], values="value")
        for origin in settings["origins"]:
            for _, series in wide.loc[:origin].items():
                values = series.ffill().dropna().to_numpy()
                angles = 2 * np.pi * np.outer(np.arange(len(values) + horizon), [1, 2, 3]) / season
                waves = (
                    np.split(np.hstack([np.cos(angles), np.sin(angles)]), [len(values)])
                    if season > 12
                    else (None, None)
                )
                AutoARIMA(season_length=season if season <= 12 else 1).forecast(values, horizon, *waves, level=[80])

    tool, names = scoring_tool(), sorted(folder.name for folder in CASES.iterdir())
    auto_arima("lynx_hare")
    theirs = measure(lambda: [auto_arima(name) for name in names])
    ours = measure(lambda: [list(tool.backtest(CASES / name, "full", True)) for name in names])
    return Row(
        "Quick fits and forecasts", "Python", "34 splits", ours, "AutoARIMA", theirs.cpu_seconds / ours.cpu_seconds
    )


def run() -> Iterator[Row]:
    compile_kernels()
    yield from beside_delphi()
    yield beside_auto_arima()
    yield from map(beside_numpyro, ["enso_fish", "us_macro"])


if __name__ == "__main__":
    report(run())
