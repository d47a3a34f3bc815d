"""How well the latent feature models and the patterns do: `python -m benchmarks.accuracy_features [PART...]`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA
from tests.analysis import planted
from tests.features import generators, geweke
from whyfore import features
from whyfore.analysis.patterns import find_patterns

ROOT = Path(__file__).parents[1]
SWEEPS = 100_000  # at 10,000, the last two bugs below stay under |z| = 4
# name: (model, file, [(right, wrong)]). Each is planted in a copy of the source, which is then compiled afresh.
BUGS = {
    "a row's own features are dropped before the shared flips": (
        "ibp",
        "row_moves.py",
        [
            (
                "    current, own = score(row), 0\n",
                "    for k in range(1, layers.extent[FEATURES]):\n"
                "        if row.on[k] and layers.carriers[k] == 1:\n"
                "            flip(row, k)\n"
                "            layers.carriers[k] = 0\n"
                "    current, own = score(row), 0\n",
            )
        ],
    ),
    "a lone row's cluster is not kept as a candidate": (
        "dp-ibp",
        "row_moves.py",
        [
            ("fresh = own if layers.sizes[own] == 1 else open_category", "fresh = open_category"),
            ("category in (own, fresh)", "category == fresh or (category == own and size > 0)"),
            (
                "    close_if_empty(layers, fresh)\n",
                "    close_if_empty(layers, fresh)\n    close_if_empty(layers, own)\n",
            ),
        ],
    ),
    "a category's own features are born at αM/N, not αM/L": (
        "noisy-or",
        "links.py",
        [("rates.feature_rate / count", "rates.feature_rate / len(layers.present)")],
    ),
}


def largest_z(model, sweeps):
    scores = geweke.z_scores(model, geweke.prior_statistics(model, sweeps // 2, seed=1), sweeps, seed=1, batches=100)
    return max(map(abs, scores.values()))


def joint_distribution():
    for model in features.MODELS:
        print(f"{model}: largest |z| {largest_z(model, SWEEPS):.1f}")


def planted_bugs():
    for name, (model, file, changes) in BUGS.items():
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(
                ROOT / "src/whyfore", f"{folder}/whyfore", ignore=shutil.ignore_patterns("__pycache__")
            )
            path = Path(copy, "features/sampler", file)
            source = path.read_text("utf-8")
            for right, wrong in changes:
                assert source.count(right) == 1, right
                source = source.replace(right, wrong)
            path.write_text(source, "utf-8")
            program = f"from benchmarks.accuracy_features import largest_z; print(largest_z({model!r}, {SWEEPS}))"
            environment = os.environ | {"PYTHONPATH": folder, "NUMBA_CACHE_DIR": folder}
            z = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=environment)
        print(f"{name} ({model}): largest |z| {float(z):.1f}")


def recovery():
    features.fit(generators.bars(0, rows=50)[0], sweeps=24, rng=0)
    cases = [("bars", "ibp", 1), ("bars", "ibp", 4), ("blocks", "dp-ibp", 1)]
    for name, model, chains in cases:
        recovered, seconds = 0, []
        for seed in range(1000, 1020):
            table, started = getattr(generators, name)(seed)[0], time.process_time()
            fit = features.fit(table, model, chains=chains, rng=seed)
            recovered += bool((generators.shape_order if name == "bars" else generators.has_the_nine_combinations)(fit))
            seconds.append(time.process_time() - started)
        print(f"{name}, {model}, {chains} chains: {recovered} of 20, median {np.median(seconds):.2f} CPU s")


def country_masks():
    """For each mask: the table without it, standardised on what is left; and the hidden cells alone."""
    folder = SHARED_DATA / "countries"
    table = pd.read_csv(folder / "countries.csv").iloc[:, 3:].to_numpy(copy=True)
    logged = pd.read_csv(folder / "countries_columns.csv")["log"].to_numpy() == 1
    table[:, logged] = np.log(table[:, logged])
    for _, mask in pd.read_csv(folder / "countries_masks.csv").groupby("mask"):
        hidden = np.zeros(table.shape, bool)
        hidden[mask["row"], mask["col"]] = True
        shown = np.where(hidden, np.nan, table)
        standard = (table - np.nanmean(shown, axis=0)) / np.nanstd(shown, axis=0)
        yield np.where(hidden, np.nan, standard), np.where(hidden, standard, np.nan)


def imputation_error(filled, truth):
    return float(np.sqrt(np.nanmean((np.asarray(filled) - truth) ** 2)))


def countries():
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer, KNNImputer

    masks = list(country_masks())
    for peer in (KNNImputer(n_neighbors=10, weights="distance"), KNNImputer(), IterativeImputer(random_state=0)):
        with warnings.catch_warnings(action="ignore"):
            print(f"{peer}: RMSE {np.mean([imputation_error(peer.fit_transform(x), truth) for x, truth in masks]):.3f}")
    for model in ("ibp", "dp-ibp", "inhibition"):
        figures = []
        for shown, truth in masks:
            fit = features.fit(shown, model, rng=1)
            low, high = (end.to_numpy() for end in fit.interval(0.9))
            covered = ((low <= truth) & (truth <= high))[~np.isnan(truth)].mean()
            figures.append((imputation_error(fit.imputed, truth), np.nanmean(fit.log_density(truth)), covered))
        error, density, covered = np.mean(figures, axis=0)
        print(f"{model}: RMSE {error:.3f}, log density {density:.3f}, 90% intervals cover {covered:.1%}")


def inhibition():
    pair = ("noisy-or", "inhibition")
    experiments = {
        "drivers and blockers": (
            [generators.drivers_and_blockers(seed) for seed in range(1000, 1005)],
            features.MODELS,
        ),
        "no inhibition": ([generators.drivers_and_blockers(seed, inhibits=False) for seed in range(1000, 1003)], pair),
        "web": ([generators.web(seed) for seed in range(1000, 1005)], pair),
    }
    for name, (cases, models) in experiments.items():
        errors = {"ideal": [case.error(case.ideal) for case in cases]}
        errors |= {
            model: [case.error(features.fit(case.table, model, rng=1).imputed) for case in cases] for model in models
        }
        print(name, pd.DataFrame(errors).T.assign(mean=lambda table: table.mean(axis=1)).round(3), sep="\n")


def patterns():
    false = [len(find_patterns(planted.unrelated(seed, regions=1 + seed % 4)).table) for seed in range(1000, 1020)]
    print(f"unrelated series: a pattern is reported in {np.count_nonzero(false)} of 20 studies")
    wanted, found, suppressed = [{"low rain", "low pasture"}, {"high aid", "high vouchers"}], 0, 0
    for seed in range(1000, 1010):
        result = find_patterns(planted.droughts(seed)[0])
        signs = result.signs.groupby("pattern")["sign"].agg(set)
        found += all(any(one <= shown for shown in signs) for one in wanted)
        suppressed += any(
            wanted[1] <= signs[row.pattern]
            and bool(signs.get(row.other, {row.other}) & {"high hunger", "high wasting"})
            for row in result.relations.query("relation == 'suppresses'").itertuples()
        )
    print(
        f"droughts and relief: both found in {found} of 10 studies, and that relief suppresses hunger in {suppressed}"
    )


PARTS = {part.__name__: part for part in (joint_distribution, planted_bugs, recovery, countries, inhibition, patterns)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"## {part}", flush=True)
        PARTS[part]()
