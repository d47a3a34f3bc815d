"""The tables of docs/truth.md. Run `python -m benchmarks.accuracy_truth [TABLE ...]`; without a name, all of them."""

import sys

import numpy as np
import pandas as pd

from benchmarks.bench_truth import crowd_kit, peer
from benchmarks.harness import SHARED_DATA
from tests.truth.oracle import false_statements, random_matrices
from whyfore import truth
from whyfore.truth.limit.certified import certified_limit
from whyfore.truth.methods import score

SETS = ("duck", "product", "dog", "face", "flight", "weather", "book", "population")
MOST_LABELS_FOR_CROWD_KIT = 1000


def percent_right(candidates, answers):
    """A tie of k values that holds the true one earns 1/k."""
    found = (candidates.get(subject, ()) for subject in answers["object"])
    earned = [(true in tied) / max(len(tied), 1) for true, tied in zip(answers["value"], found, strict=True)]
    return f"{100 * np.mean(earned):.1f}"


def candidates(ranking, lean):
    picks = ranking.answers["value"].fillna(ranking.answers["lean"]) if lean else ranking.answers["value"]
    rows = zip(ranking.answers["object"], picks, ranking.answers["tied"], strict=True)
    return {subject: tied if pd.isna(pick) else (pick,) for subject, pick, tied in rows}


def accuracy():
    table = {}
    for name in SETS:
        claims, answers = (
            pd.read_csv(SHARED_DATA / "claims" / f"{name}.{part}.csv", dtype=str, keep_default_na=False)
            for part in ("claims", "truth")
        )
        rankings = {method: truth.rank(claims, method) for method in truth.METHODS}
        column = {"Claims": f"{len(claims):,}", "Objects with a true answer": f"{len(answers):,}"}
        column["`voting`, with its lean"] = percent_right(candidates(rankings["voting"], lean=True), answers)
        column |= {f"`{m}`": percent_right(candidates(rankings[m], lean=False), answers) for m in truth.METHODS}
        if peer("crowdkit.aggregation") and claims["value"].nunique() <= MOST_LABELS_FOR_CROWD_KIT:
            theirs = {subject: (value,) for subject, value in crowd_kit("dawid-skene", claims).items()}
            column["crowd-kit's Dawid-Skene"] = percent_right(theirs, answers)
        column["Facts unresolved by `usums`"] = rankings["usums"].scores.facts.unresolved.sum()
        column["Pairs suspected of copying"] = len(rankings["voting"].copiers)
        table[name] = column
    return pd.DataFrame(table).fillna("not run").reset_index(names="")


def limit():
    counts = {route: [0, 0, 0] for route in ("algebra", "intervals, then algebra", "intervals alone")}
    for matrix in random_matrices(2000, seed=2027):
        network = truth.Network.from_matrix(matrix)
        scores = score(network, "usums")
        orders = (
            (scores.sources, scores.facts),
            certified_limit(network.backing)[:2],
            certified_limit(network.backing, exact_classes=0, local_classes=0)[:2],
        )
        for route, (sources, facts) in zip(counts, orders, strict=True):
            unresolved = sources.unresolved.any() or facts.unresolved.any()
            counts[route] += np.array([1, bool(false_statements(matrix, sources, facts)), unresolved])
    columns = ["Networks", "With a false statement", "With an unresolved tier"]
    return pd.DataFrame(counts.values(), list(counts), columns).reset_index(names="Route")


def conjecture():
    rows = []
    for size in ((4, 4), (5, 4), (4, 6), (3, 8), (8, 2), (6, 3), (5, 5), (4, 7), (5, 6), (6, 5), (6, 6)):
        found = truth.search_conjecture(*size, condition=size[0] * size[1] <= 25)
        adds, moves = f"{found.failing_adds} of {found.adds:,}", f"{found.failing_moves} of {found.moves:,}"
        condition = "not run" if found.failing_conditions is None else found.failing_conditions
        rows.append(("{} × {}".format(*size), f"{found.networks:,}", adds, moves, condition))
    return pd.DataFrame(
        rows, columns=["Sources × facts", "Networks", "Failing adds", "Failing moves", "Condition fails"]
    )


def axioms():
    table = {}
    for method in truth.METHODS:
        report = truth.check_axioms(method, trials=100).set_index("axiom")
        table[f"`{method}`"] = report["holds"].map({True: "", False: "fails"})
    return pd.DataFrame(table).rename(index="`{}`".format).reset_index(names="Axiom")


def copying():
    """Forty sources, 80% accurate. Twelve of them repeat 85% of one of four parents. Twenty runs of each."""
    rows, parents = [], np.arange(12) % 4 + 12
    for objects, coverage in ((150, 0.04), (1000, 0.03), (100, 0.9), (1000, 0.9)):
        found = false = 0
        for seed in range(20):
            rng = np.random.default_rng(seed)
            said = np.where(rng.random((40, objects)) < 0.8, 0, rng.integers(1, 4, (40, objects)))
            said[rng.random(said.shape) > coverage] = -1
            said[:12] = np.where(rng.random((12, objects)) < 0.85, said[parents], said[:12])
            pairs = truth.rank([(*place, value) for place, value in np.ndenumerate(said) if value >= 0]).copiers
            pairs, family = pairs[["source", "other"]].to_numpy(dtype=int), np.append(parents, np.arange(12, 40))
            related = family[pairs[:, 0]] == family[pairs[:, 1]]
            found, false = found + len(set(pairs[related].ravel()) & set(range(12))), false + (~related).sum()
        rows.append((objects, round(objects * coverage), f"{found / 240:.0%}", f"{false / 20:.2f}"))
    return pd.DataFrame(rows, columns=["Objects", "Claims by each source", "Copiers found", "False pairs in a run"])


TABLES = {table.__name__: table for table in (accuracy, limit, conjecture, axioms, copying)}

if __name__ == "__main__":
    for name in sys.argv[1:] or TABLES:
        table = TABLES[name]()
        lines = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
        print(*("| " + " | ".join(map(str, line)) + " |" for line in lines), "", sep="\n", flush=True)
