"""Doubly stochastic matrices beside hopsy, POT and RegOT. Everything runs on one thread, and ratios are of CPU time."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from benchmarks import regot_peer
from benchmarks.harness import Cost, Row, measure, measure_command, quickest, report
from whyfore import birkhoff
from whyfore.common.diagnostics import effective_draws
from whyfore.graph.matching import match_indicators

TOLERANCE = 1e-9
SEED = 2718


def error_of(matrix):
    return np.nan_to_num(max(np.abs(matrix.sum(axis=axis) - 1).max() for axis in (0, 1)), nan=np.inf)


def hopsy_rate(n):
    """Effective draws a CPU second of coordinate hit-and-run, in the better of two bases, from a warm start.

    It is given the (n - 1)² free coordinates, and its set-up is not counted.
    """
    import hopsy

    corner = np.vstack([np.eye(n - 1), -np.ones(n - 1)])
    neighbours = np.eye(n, n - 1) - np.eye(n, n - 1, -1)
    orthonormal = np.linalg.qr(neighbours).Q
    start, rates = birkhoff.sample(n, rng=SEED)[0].ravel() - 1 / n, []
    for side in (corner, orthonormal):
        basis = np.kron(side, side)
        problem = hopsy.Problem(-basis, np.full(n * n, 1 / n))
        point = np.linalg.lstsq(basis, start)[0]
        chain = hopsy.MarkovChain(problem, hopsy.UniformCoordinateHitAndRunProposal, starting_point=point)
        rng = hopsy.RandomNumberGenerator(SEED)
        cost = measure(lambda chain=chain, rng=rng: hopsy.sample(chain, rng, 1500, thinning=4 * n * n // 3)[1])
        rates.append(effective_draws(cost.result @ basis.T).min() / cost.cpu_seconds)
    return max(rates)


def sampling():
    birkhoff.sample(3, rng=0)
    for n in (20, 30):
        cost = measure(lambda n=n: birkhoff.sample(n, 4000, rng=SEED))
        ours, theirs = birkhoff.diagnose(cost.result).effective_draws / cost.cpu_seconds, hopsy_rate(n)
        note = f"{ours:,.0f} against {theirs:,.0f} effective draws a CPU second, worst entry, our warm-up counted"
        yield Row("birkhoff sample", "Python", f"4,000 of {n} × {n}", cost, "hopsy", ours / theirs, note)
    yield Row("birkhoff sample", "Python", "8 of 300 × 300", measure(lambda: birkhoff.sample(300, 8, rng=SEED)))
    birkhoff.sample(allowed=1 - np.eye(3), rng=0)
    cost = measure(lambda: birkhoff.sample(allowed=1 - np.eye(20), draws=1000, rng=SEED))
    note = f"{birkhoff.diagnose(cost.result).effective_draws:,.0f} effective draws"
    yield Row("birkhoff sample, zero diagonal", "Python", "1,000 of 20 × 20", cost, note=note)


def scaling_cases(rng):
    """Each is a name, a matrix, and whether it holds logarithms."""
    yield "uniform entries, 1,000", rng.random((1000, 1000)), False
    distances = cdist(rng.random((200, 2)), rng.random((200, 2)), "sqeuclidean")
    for epsilon in (1e-2, 1e-3, 1e-4):
        yield f"points, 200, ε = {epsilon:g}", -distances / epsilon, True
    yield "30 × normal logarithms, 200", 30 * rng.standard_normal((200, 200)), True
    yield "Hessenberg, 100", np.triu(np.ones((100, 100)), -1), False
    yield "triangular, 100", np.triu(np.ones((100, 100))), False


def scaling_peers(matrix, log):
    """What each peer's solvers cost, and their name. A forbidden cell costs 1,000."""
    import ot

    cost = -matrix if log else -np.log(matrix, where=matrix > 0, out=np.full(matrix.shape, -1e3))
    ones = np.ones(len(cost))
    yield quickest(lambda: ot.sinkhorn(ones, ones, cost, 1.0, numItermax=30_000, stopThr=TOLERANCE)), "POT"
    for solver in ("sinkhorn_ssns", "sinkhorn_splr"):
        yield regot_peer.solve(solver, cost, TOLERANCE), "RegOT"


def scaling():
    ratios, total = [], Cost(0, 0, 0)
    for name, matrix, log in scaling_cases(np.random.default_rng(SEED)):
        cost = quickest(lambda matrix=matrix, log=log: birkhoff.scale(matrix, log=log).matrix)
        total = Cost(total.seconds + cost.seconds, total.cpu_seconds + cost.cpu_seconds, cost.megabytes)
        tried = scaling_peers(matrix, log)
        # A peer that ends within ten times the tolerance is given the benefit of the doubt.
        finished = [(theirs.cpu_seconds, peer) for theirs, peer in tried if error_of(theirs.result) <= 10 * TOLERANCE]
        note = f"error {error_of(cost.result):.0e}"
        if finished:
            seconds, peer = min(finished)
            ratios.append(seconds / cost.cpu_seconds)
            yield Row("birkhoff scale", "Python", name, cost, peer, ratios[-1], note)
        else:
            yield Row("birkhoff scale", "Python", name, cost, note=f"{note}; no peer converges")
    mean = float(np.exp(np.log(ratios).mean()))
    yield Row("birkhoff scale", "Python", "all of the above", total, "the faster", mean, "geometric mean")
    rng = np.random.default_rng(SEED)
    points = -cdist(rng.random((1500, 2)), rng.random((1000, 2)), "sqeuclidean") / 1e-4
    network = sparse.random_array((100_000, 100_000), density=1e-4, rng=rng) + sparse.eye_array(100_000)
    for name, matrix, log in (("points, 1,500 × 1,000, ε = 0.0001", points, True), ("sparse, 100,000", network, False)):
        cost = measure(lambda matrix=matrix, log=log: birkhoff.scale(matrix, log=log))
        yield Row("birkhoff scale", "Python", name, cost, note=f"error {cost.result.error:.0e}")


def projection():
    birkhoff.project(np.eye(2))
    for n, spread in ((100, 1), (1000, 1), (100, 100), (300, 0.01)):
        matrix = spread * np.random.default_rng(SEED).standard_normal((n, n))
        cost = quickest(lambda matrix=matrix: birkhoff.project(matrix).matrix)
        theirs = regot_peer.solve("qrot_grssn", -matrix, TOLERANCE)
        note = f"error {error_of(cost.result):.0e}; they differ by {np.abs(cost.result - theirs.result).max():.0e}"
        size = f"{spread:g} × normal, {n:,}"
        yield Row("birkhoff project", "Python", size, cost, "RegOT", theirs.cpu_seconds / cost.cpu_seconds, note)


def greedy_terms(matrix):
    """The usual recipe on SciPy's assignment solver, as no packaged decomposition runs."""
    left, rows, weights = matrix.copy(), np.arange(len(matrix)), []
    while sum(weights) < 1 - TOLERANCE:
        columns = linear_sum_assignment(-np.log(np.maximum(left, 1e-300)))[1]
        weights.append(left[rows, columns].min())
        left[rows, columns] -= weights[-1]
    return weights


def decomposition():
    birkhoff.decompose(np.eye(2))
    for n in (30, 150):
        matrix = birkhoff.sample(n, rng=SEED)[0]
        cost, theirs = (quickest(lambda job=job, m=matrix: job(m)) for job in (birkhoff.decompose, greedy_terms))
        note, ratio = f"{len(cost.result.weights):,} terms against {len(theirs.result):,}", theirs.cpu_seconds
        yield Row("birkhoff decompose", "Python", f"{n}", cost, "SciPy assignments", ratio / cost.cpu_seconds, note)


def matching():
    rng = np.random.default_rng(SEED)
    birkhoff.match(np.ones((21, 21)), tolerance=0.1)
    for n in (10, 20, 100):
        scores = 3 * rng.standard_normal((n, n))
        cost = quickest(lambda scores=scores: birkhoff.match(scores, log=True))
        note = "exact" if cost.result.exact else f"standard error {cost.result.error:.2g}"
        yield Row("birkhoff match", "Python", f"{n} × {n}", cost, note=note)
    goods = ["maize", "wheat", "rice", "diesel", "urea", "copper", "beef", "milk", "cotton", "timber"]
    measures = ["price", "production", "imports", "exports", "consumption", "stocks"]
    concepts = {f"{kind} {what}": ((), ()) for kind in ("food", "fuel", "metal", "fertilizer") for what in measures}
    for count in (20, 5000):
        names = {f"X{k}": f"{rng.choice(goods)} {rng.choice(measures)}, market {k}" for k in range(count)}
        cost = measure(lambda names=names: match_indicators(names, concepts))
        yield Row("match indicators", "Python", f"{count:,} indicators, {len(concepts)} concepts", cost)


def commands():
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.csv"
        for n in (10, 1000):
            path, labels = Path(folder) / f"{n}.csv", [f"n{k}" for k in range(n)]
            weights = np.random.default_rng(SEED).random((n, n))
            pd.DataFrame(birkhoff.scale(weights).matrix, labels, labels).to_csv(path)
            for command in ("scale", "project", *(("decompose", "match") if n == 10 else ())):
                cost = measure_command("birkhoff", command, path, "--out", out)
                yield Row(f"birkhoff {command}", "command line", f"{n:,} × {n:,}", cost)
        cost = measure_command("birkhoff", "sample", 20, "--draws", 1000, "--out", out)
        yield Row("birkhoff sample", "command line", "1,000 of 20 × 20", cost)


def run():
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for part in (sampling, scaling, projection, decomposition, matching, commands):
            yield from part()


if __name__ == "__main__":
    report(run())
