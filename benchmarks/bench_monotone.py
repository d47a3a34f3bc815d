"""Monotone learning beside LightGBM and NetworkX. Ratios are of CPU seconds."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.neural_network import MLPRegressor

from benchmarks.harness import Row, measure, measure_command, report
from benchmarks.monotone_peers import generated, tuned_lightgbm
from whyfore import monotone

PEER_SCRIPT = """
import sys, pandas
from benchmarks.monotone_peers import tuned_lightgbm
table = pandas.read_csv(sys.argv[1]).to_numpy()
tuned_lightgbm(table[:, :-1], table[:, -1], list(map(int, sys.argv[3:]))).save_model(sys.argv[2])
"""


def beside(job, size, cost, peer, peer_cost, note=""):
    return Row(job, "Python", size, cost, peer, peer_cost.cpu_seconds / cost.cpu_seconds, note)


def models(rows, columns):
    x, y, signs = generated(rows + 20_000, columns, seed=7)
    x, y, new, truth, size = x[:rows], y[:rows], x[rows:], y[rows:], f"{rows:,} × {columns}"
    ours, theirs = (
        measure(lambda: monotone.MonotoneRegressor(signs).fit(x, y)),
        measure(lambda: tuned_lightgbm(x, y, signs)),
    )
    own, other = measure(lambda: ours.result.predict(new)), measure(lambda: theirs.result.predict(new, num_threads=1))
    errors = [np.mean((cost.result - truth) ** 2) for cost in (own, other)]
    yield beside("Fit, with tuning", size, ours, "LightGBM, tuned", theirs, "MSE {:.3f} against {:.3f}".format(*errors))
    yield beside("Predict", f"20,000 × {columns}", own, "LightGBM", other)
    yield Row("Audit", "Python", size, measure(lambda: monotone.audit(ours.result, x)))
    if rows < 10_000:
        yield Row(
            "Fit three quantiles", "Python", size, measure(lambda: monotone.MonotoneQuantileRegressor(signs).fit(x, y))
        )
        hinted = measure(lambda: monotone.HintedRegressor(signs).fit(x, y))
        plain = measure(
            lambda: MLPRegressor(hidden_layer_sizes=6, activation="tanh", solver="lbfgs", random_state=0).fit(x, y)
        )
        yield beside("Fit with the hint", size, hinted, "scikit-learn's network, with no hint", plain)


def networkx_width(points):
    lower, upper = np.nonzero((points[:, None] < points).all(axis=2))
    graph = nx.Graph(zip(lower.tolist(), (upper + len(points)).tolist(), strict=True))
    return len(points) - len(nx.bipartite.hopcroft_karp_matching(graph, set(lower.tolist()))) // 2


def networkx_count(points):
    return sum(1 for _ in nx.antichains(nx.DiGraph(np.argwhere((points[:, None] < points).all(axis=2)).tolist())))


def orders(rng):
    points = rng.random((1500, 4))
    ours, theirs = measure(lambda: monotone.dominance_order(points).width), measure(lambda: networkx_width(points))
    assert ours.result == theirs.result
    yield beside("Width of an order", "1,500 × 4", ours, "NetworkX", theirs)
    points = np.r_[rng.random((25, 3)), np.full((1, 3), -1)]  # a bottom, so that the graph has every point
    ours, theirs = measure(lambda: monotone.count_labellings(points).exact), measure(lambda: networkx_count(points))
    assert ours.result == theirs.result
    yield beside("Exact count", "26 × 3", ours, "NetworkX", theirs)
    points = rng.random((10_000, 5))
    yield Row("Capacity report", "Python", "10,000 × 5", measure(lambda: monotone.capacity_report(points)))


def commands(folder, rows, columns):
    x, y, signs = generated(rows, columns, seed=7)
    names, size = np.array([f"x{i}" for i in range(columns)]), f"{rows:,} × {columns}"
    table, model = folder / "table.csv", folder / "model.json"
    pd.DataFrame(x, columns=names).assign(y=y).round(4).to_csv(table, index=False)
    directions = "--up", *names[np.equal(signs, 1)], "--down", *names[np.equal(signs, -1)]
    fit = measure_command("monotone", "fit", table, "--target", "y", "--out", model, *directions)
    peer, ratio = "", None
    if rows < 10_000:
        before = os.times()
        subprocess.run([sys.executable, "-c", PEER_SCRIPT, table, folder / "peer.txt", *map(str, signs)], check=True)
        peer, ratio = "a LightGBM script", (sum(os.times()[2:4]) - sum(before[2:4])) / fit.cpu_seconds
    yield Row("Fit, with tuning", "command", size, fit, peer, ratio)
    yield Row(
        "Predict", "command", size, measure_command("monotone", "predict", model, table, "--out", folder / "p.csv")
    )
    if rows < 10_000:
        yield Row("Audit", "command", size, measure_command("monotone", "audit", table, "--model", model))
        yield Row("Capacity report", "command", size, measure_command("monotone", "capacity", table, *directions))


def run():
    rng = np.random.default_rng(7)
    x, y, signs = generated(200, 6)
    monotone.MonotoneRegressor(signs).fit(x, y)
    monotone.capacity_report(x, effort=0.01)
    tuned_lightgbm(x, y, signs)
    sizes = (1000, 8), (100_000, 20)
    for size in sizes:
        yield from models(*size)
    yield from orders(rng)
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            yield from commands(Path(folder), *size)


if __name__ == "__main__":
    report(run())
