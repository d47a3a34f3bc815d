"""Truth discovery beside truthdiscovery and crowd-kit. Every timing starts from a DataFrame and ends with answers."""

import subprocess
import sys
import tempfile
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.harness import Cost, Row, measure, measure_command, report
from whyfore import truth
from whyfore.graph.edge import Evidence
from whyfore.graph.weighing import weigh
from whyfore.reading.statement import Statement

TRUTHDISCOVERY = {
    "usums": "UnboundedSums",
    "sums": "Sums",
    "average-log": "AverageLog",
    "investment": "Investment",
    "pooled-investment": "PooledInvestment",
    "truthfinder": "TruthFinder",
}
CROWD_KIT = {"voting": "MajorityVote", "dawid-skene": "DawidSkene"}


def peer(name):
    """A peer's module, or None. The drawing and text libraries that it imports but does not need here are stubbed."""
    if find_spec(name.partition(".")[0]) is None:
        return None
    for unused in (["cairo"], ["imageio", "imageio.v2"], ["nltk", "nltk.translate", "nltk.translate.gleu_score"]):
        if unused[0] not in sys.modules and find_spec(unused[0]) is None:
            sys.modules.update(dict.fromkeys(unused, MagicMock()))
    return import_module(name)


def crowd_kit(method, claims):
    table = claims.rename(columns={"source": "worker", "object": "task", "value": "label"})
    return getattr(peer("crowdkit.aggregation"), CROWD_KIT[method])().fit_predict(table)


def synthetic_claims(count, seed=0):
    """Five of count / 100 sources, 40% to 95% accurate, answer each object with one of four values. Labels are text."""
    rng = np.random.default_rng(seed)
    sources, objects = max(count // 100, 10), count // 5
    steps = rng.integers(1, sources // 5, (objects, 5), endpoint=True)
    source = ((rng.integers(sources, size=(objects, 1)) + steps.cumsum(axis=1)) % sources).ravel()
    subject = np.repeat(np.arange(objects), 5)
    right = rng.random(count) < rng.uniform(0.4, 0.95, sources)[source]
    value = (rng.integers(4, size=objects)[subject] + np.where(right, 0, rng.integers(1, 4, count))) % 4
    order = rng.permutation(count)
    columns = {"source": source, "object": subject, "value": value}
    return pd.DataFrame(
        {
            name: pd.Index([f"{name[0]}{n}" for n in range(codes.max() + 1)])[codes[order]]
            for name, codes in columns.items()
        }
    )


def answered(claims, method):
    ranking = truth.rank(claims, method)
    return ranking, ranking.answers


def methods_beside_peers(count, methods):
    claims, size = synthetic_claims(count), f"{count:,} claims"
    library = peer("truthdiscovery")
    built = library and measure(lambda: library.Dataset(zip(*(claims[name].tolist() for name in claims), strict=True)))
    for method in methods:
        cost = measure(lambda method=method: answered(claims, method))
        scores, name, seconds = cost.result[0].scores, "", None
        if method in CROWD_KIT and peer("crowdkit.aggregation"):
            name, seconds = f"crowd-kit {CROWD_KIT[method]}", measure(lambda m=method: crowd_kit(m, claims)).cpu_seconds
        elif method in TRUTHDISCOVERY and library:
            algorithm = getattr(library, TRUTHDISCOVERY[method])()
            with warnings.catch_warnings(action="ignore"):
                seconds = built.cpu_seconds + measure(lambda run=algorithm.run: run(built.result)).cpu_seconds
            name = f"truthdiscovery {TRUTHDISCOVERY[method]}"
        note = f"{scores.facts.unresolved.sum():,} facts unresolved" if method == "usums" else ""
        yield Row(f"Rank by {method}", "Python", size, cost, name, seconds and seconds / cost.cpu_seconds, note)


def ten_million(method):
    """In a new process, so that the peak is the whole of what a user's would need, the DataFrame included."""
    program = (
        "import resource; from benchmarks.bench_truth import *; claims = synthetic_claims(10**7);"
        f"cost = measure(lambda: answered(claims, {method!r}));"
        "print(cost.seconds, cost.cpu_seconds, resource.getrusage(0).ru_maxrss / 1024,"
        "cost.result[0].scores.facts.unresolved.sum())"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[1], text=True)
    *figures, unresolved = map(float, printed.split())
    note = "peak of the whole process" + f"; {unresolved:,.0f} facts unresolved" * (method == "usums")
    return Row(f"Rank by {method}", "Python", "10,000,000 claims", Cost(*figures), note=note)


def hard_networks():
    length = 100_000
    chain = sparse.diags_array([1.0, 1.0], offsets=[0, -1], shape=(length + 1, length), format="csr")
    blocks = sparse.block_diag([np.ones((2, 2)), np.ones((4, 1)), np.ones((1, 4))])
    equal = sparse.kron(sparse.eye_array(30_000), blocks, format="csr")
    equal.eliminate_zeros()
    for name, backing in (("a chain", chain), ("90,000 components of equal strength", equal)):
        network = truth.Network(backing, np.arange(backing.shape[0]), np.zeros(backing.shape[0], dtype=int))
        cost = measure(lambda network=network: truth.rank(network, "usums").facts)
        note = f"{cost.result.unresolved.sum():,} facts unresolved"
        yield Row(f"USums on {name}", "Python", f"{backing.nnz:,} claims", cost, note=note)


def study_evidence(statements):
    rng, evidence = np.random.default_rng(0), {}
    for edge, document, sign in rng.integers([statements // 20, statements // 50, 2], size=(statements, 3)).tolist():
        sentence = " ".join(f"w{word}" for word in rng.zipf(1.3, 25))
        statement = Statement("a", "b", 2 * sign - 1, sentence=sentence, document=f"report{document}")
        evidence.setdefault((f"cause{edge}", "effect"), []).append(Evidence(statement, statement.sign))
    return evidence


def run():
    warm = synthetic_claims(2000, seed=1)
    for method in truth.METHODS:
        answered(warm, method)
        if method in CROWD_KIT and peer("crowdkit.aggregation"):
            crowd_kit(method, warm)
    yield from methods_beside_peers(10_000, ("voting", "usums", "dawid-skene"))
    yield from methods_beside_peers(1_000_000, truth.METHODS)
    yield ten_million("usums")
    yield from hard_networks()
    yield Row("Search the conjecture", "Python", "5 by 5", measure(lambda: truth.search_conjecture(5, 5)))
    yield Row("Check the axioms of USums", "Python", "33 networks", measure(lambda: truth.check_axioms("usums")))
    for statements in (500, 20_000):
        evidence = study_evidence(statements)
        yield Row("Weigh a study's edges", "Python", f"{statements:,} statements", measure(lambda e=evidence: weigh(e)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "claims.csv"
        for count in (1000, 1_000_000):
            synthetic_claims(count).to_csv(path, index=False)
            for method in ("voting", "usums"):
                cost = measure_command("truth", path, "--method", method)
                yield Row(f"Rank by {method}", "command line", f"{count:,} claims", cost)


if __name__ == "__main__":
    report(run())
