"""Speed of the latent feature models and of patterns. No other library has these models, so few rows have a peer."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, measure, measure_command, report
from tests.analysis import planted
from tests.features import generators
from whyfore import features
from whyfore.analysis.patterns import find_patterns
from whyfore.features.models import model_named
from whyfore.features.sampler.start import start
from whyfore.features.sampler.state import make_cells
from whyfore.features.sampler.sweep import sweep
from whyfore.features.table import prepare


def gappy_bars(rows):
    table, truth = generators.bars(7, rows)
    return np.where(np.random.default_rng(7).random(table.shape) < 0.1, np.nan, table), truth @ generators.SHAPES


def sweeps(model, rows, count):
    table, rng = prepare(generators.bars(7, rows)[0]), np.random.default_rng(7)
    cells = make_cells(table.values, table.coding.reals, table.rounding)
    with threadpool_limits(1):
        state = start(model_named(model), features.Priors(), cells, 64, True, rng)
        cost = measure(lambda: [sweep(state, rng) for _ in range(count)])
    note = f"{cost.cpu_seconds / count / rows * 1e6:.1f} µs a row and sweep"
    return Row(f"{count} sweeps of {model}", "Python", f"{rows:,} x 36", cost, note=note)


def imputation(rows):
    from sklearn.impute import KNNImputer

    table, clean = gappy_bars(rows)
    ours = measure(lambda: features.fit(table, "ibp", rng=1).imputed.to_numpy())
    theirs = measure(lambda: KNNImputer(n_neighbors=10, weights="distance").fit_transform(table))
    errors = [np.sqrt(np.mean((cost.result - clean)[np.isnan(table)] ** 2)) for cost in (ours, theirs)]
    note = f"RMSE to the clean signal {errors[0]:.2f} against {errors[1]:.2f}"
    return Row("fit and impute", "Python", f"{rows:,} x 36", ours, "KNNImputer", theirs.seconds / ours.seconds, note)


def run():
    small = gappy_bars(1000)[0]
    fit = features.fit(small[:200], sweeps=24, rng=0)
    for model in ("ibp", "dp-ibp", "inhibition"):  # the other two share the last one's moves
        for rows in (1_000, 10_000, 100_000):
            yield sweeps(model, rows, max(50_000 // rows, 3))
    yield from map(imputation, (1_000, 6_000))
    yield Row("score new rows", "Python", "200 x 36", measure(lambda: fit.score(small[-200:])))
    for regions in (6, 40):
        data = planted.droughts(7, regions)[0]
        size = f"{regions} regions x 120 months x 8"
        yield Row("patterns", "Python", size, measure(lambda data=data: find_patterns(data)))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pd.DataFrame(small).add_prefix("pixel ").to_csv(folder / "bars.csv", index=False)
        yield Row("features", "command line", "1,000 x 36", measure_command("features", folder / "bars.csv"))
        (folder / "study/data").mkdir(parents=True)
        planted.droughts(7)[0].table.iloc[:, :4].to_csv(folder / "study/data/all.csv", index=False)
        yield Row(
            "patterns", "command line", "6 regions x 120 months x 8", measure_command("patterns", folder / "study")
        )


if __name__ == "__main__":
    report(run())
