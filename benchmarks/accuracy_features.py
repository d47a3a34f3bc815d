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
SWEEPS = 20_000
# name: (model, setting, file, [(right, wrong)]). All go into one copy of the source, so that it compiles once.
# BUG stands for a test of the number of feature slots, which switches one bug on and otherwise changes nothing.
BUGS = {
    "a row's own features are dropped before the shared flips": (
        "ibp",
        geweke.STRONG,
        "row_moves.py",
        [
            (
                "    current, own = score(row), 0\n",
                "    for k in range(1, layers.extent[FEATURES]):\n"
                "        if BUG and row.on[k] and layers.carriers[k] == 1:\n"
                "            flip(row, k)\n"
                "            layers.carriers[k] = 0\n"
                "    current, own = score(row), 0\n",
            )
        ],
    ),
    "features are visited in stored order": (
        "ibp",
        geweke.CROWDED,
        "row_moves.py",
        [
            (
                "    for place in range(count):\n        k = order[place]\n",
                "    stored = 0\n"
                "    for k in range(layers.extent[FEATURES]):\n"
                "        if BUG and layers.carriers[k]:\n"
                "            order[stored] = k\n"
                "            stored += 1\n"
                "    for place in range(count):\n        k = order[place]\n",
            )
        ],
    ),
    "a lone row's cluster is not kept as a candidate": (
        "dp-ibp",
        geweke.STRONG,
        "row_moves.py",
        [
            ("own if layers.sizes[own] == 1 else", "own if layers.sizes[own] == 1 and not BUG else"),
            ("category in (own, fresh)", "category == fresh or (category == own and size > 0)"),
            ("    return chosen\n", "    if BUG:\n        close_if_empty(layers, own)\n    return chosen\n"),
        ],
    ),
    "a category's own features are born at αM/N, not αM/L": (
        "noisy-or",
        geweke.STRONG,
        "links.py",
        [("rates.feature_rate / count", "rates.feature_rate / (len(layers.present) if BUG else count)")],
    ),
}


def verdict(model, setting):
    prior = geweke.prior_statistics(model, setting, SWEEPS // 2, seed=1)
    scores = geweke.z_scores(model, setting, prior, SWEEPS, seed=1, batches=50)
    worst = max(scores, key=lambda name: abs(scores[name]))
    return f"{model}, {setting.rows} rows: largest |z| {abs(scores[worst]):.1f} ({worst})"


def joint_distribution():
    for model in features.MODELS:
        print(verdict(model, geweke.STRONG), flush=True)
    print(verdict("ibp", geweke.CROWDED))


def plant_bugs(folder):
    copy = shutil.copytree(ROOT / "src/whyfore", f"{folder}/whyfore", ignore=shutil.ignore_patterns("__pycache__"))
    for slots, (*_, file, changes) in enumerate(BUGS.values(), geweke.STRONG.slots + 1):
        path = Path(copy, "features/sampler", file)
        source = path.read_text("utf-8")
        for right, wrong in changes:
            assert source.count(right) == 1, right
            source = source.replace(right, wrong.replace("BUG", f"(len(layers.carriers) == 1 + {slots})"))
        path.write_text(source, "utf-8")


def switch_each_bug_on():
    for slots, (name, (model, setting, *_)) in enumerate(BUGS.items(), geweke.STRONG.slots + 1):
        print(f"{name}, {verdict(model, setting._replace(slots=slots))}", flush=True)


def planted_bugs():
    with tempfile.TemporaryDirectory() as folder:
        plant_bugs(folder)
        program = "from benchmarks.accuracy_features import switch_each_bug_on; switch_each_bug_on()"
        environment = os.environ | {"PYTHONPATH": folder, "NUMBA_CACHE_DIR": folder}
        subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=environment, check=True)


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
