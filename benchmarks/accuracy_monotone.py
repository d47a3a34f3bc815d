"""The accuracy figures of docs/monotone.md: `python -m benchmarks.accuracy_monotone [tables fresh quantiles hint]`."""

import sys
import time

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import mean_pinball_loss
from threadpoolctl import threadpool_limits

from benchmarks.monotone_peers import Table, stored_tables, tuned_lightgbm
from whyfore.monotone import (
    HintedClassifier,
    MonotoneClassifier,
    MonotoneQuantileRegressor,
    MonotoneRegressor,
    hint_pairs,
)


def ours(table, train, test):
    if table.binary:
        model = MonotoneClassifier(table.signs).fit(table.inputs[train], table.target[train])
        return model.predict_proba(table.inputs[test])[:, 1]
    return MonotoneRegressor(table.signs).fit(table.inputs[train], table.target[train]).predict(table.inputs[test])


def peer(table, train, test):
    model = tuned_lightgbm(table.inputs[train], table.target[train], table.signs, table.binary)
    return model.predict(table.inputs[test], num_threads=1)


def compare(tables):
    """Mean loss over the ten splits, and CPU seconds for all ten fits and predictions, tuning included."""
    for method in (ours, peer):
        method(tables[0], *tables[0].splits()[0])  # imports and compilation
    records = []
    for table in tables:
        record, losses = {"table": table.name, "loss": "log loss" if table.binary else "MSE"}, {}
        for name, method in (("whyfore", ours), ("lightgbm", peer)):
            started = time.process_time()
            losses[name] = np.array([table.loss(table.target[b], method(table, a, b)) for a, b in table.splits()])
            record |= {name: losses[name].mean(), f"{name} CPU s": time.process_time() - started}
        ratio, wins = record["whyfore"] / record["lightgbm"], np.sum(losses["whyfore"] < losses["lightgbm"])
        records.append(record | {"ratio": ratio, "splits won": wins})
    result = pd.DataFrame(records)
    print(result.to_string(index=False, float_format="{:.4g}".format))
    print(f"Better on {(result['ratio'] < 1).sum()} of {len(result)}.", result.filter(like="CPU").sum().to_dict())


def fresh_tables():
    """Tables that come with scikit-learn and statsmodels, and played no part in choosing the defaults."""
    from statsmodels import datasets as more

    def table(name, rows, target, up, down=(), drop=()):
        inputs, rng = rows.drop(columns=[target, *drop]), np.random.default_rng(0)
        signs = [(column in up) - (column in down) for column in inputs]
        halves = [rng.permutation(len(rows)) % 2 == 0 for _ in range(5)]
        outcome = rows[target].to_numpy(float)
        return Table(name, inputs.to_numpy(float), outcome, signs, len(set(outcome)) == 2, halves)

    yield table("diabetes", datasets.load_diabetes(as_frame=True).frame, "target", ["bmi", "bp", "s5", "s6"], ["s3"])
    tumours = datasets.load_breast_cancer(as_frame=True).frame
    yield table("breast_cancer", tumours, "target", [], [name for name in tumours if name.startswith("worst")])
    yield table("anes96", more.anes96.load_pandas().data, "vote", ["selfLR", "PID", "income"])
    fair = more.fair.load_pandas().data
    yield table(
        "fair", fair.assign(affairs=fair["affairs"] > 0), "affairs", ["yrs_married"], ["rate_marriage", "religious"]
    )
    visits = more.randhie.load_pandas().data
    yield table("randhie", visits.assign(mdvis=np.log1p(visits["mdvis"])), "mdvis", ["physlm", "disea"], ["lncoins"])
    yield table("engel", more.engel.load_pandas().data, "foodexp", ["income"])
    yield table("grunfeld", more.grunfeld.load_pandas().data, "invest", ["value", "capital"], drop=["firm"])


def quantiles():
    """The share of held-out rows under each quantile, and pinball loss beside scikit-learn's monotone boosting."""
    levels = (0.1, 0.5, 0.9)
    for table in stored_tables():
        if len(set(table.target)) < 100:
            continue
        covered, losses = [], np.zeros(2)
        for train, test in table.splits()[:4]:
            x, y, truth = table.inputs[train], table.target[train], table.target[test]
            predicted = MonotoneQuantileRegressor(table.signs, levels).fit(x, y).predict(table.inputs[test])
            covered.append((truth[:, None] <= predicted).mean(axis=0))
            for level, own in zip(levels, predicted.T, strict=True):
                boosted = HistGradientBoostingRegressor(loss="quantile", quantile=level, monotonic_cst=table.signs)
                theirs = boosted.fit(x, y).predict(table.inputs[test])
                losses += [mean_pinball_loss(truth, guess, alpha=level) for guess in (own, theirs)]
        print(table.name, np.mean(covered, axis=0).round(3), f"pinball ratio {losses[0] / losses[1]:.2f}")


def hint():
    """The same network with and without the hint, on pairs that neither was trained on."""
    table = next(table for table in stored_tables() if table.name == "credit_crx")
    records = []
    for seed, (train, test) in enumerate(table.splits()):
        fresh, far = (hint_pairs(table.inputs[rows], table.signs, rng=100 + seed) for rows in (train, test))
        for strength in (0, 5000):
            model = HintedClassifier(table.signs, strength=strength).fit(table.inputs[train], table.target[train])

            def chance(points, model=model):
                return model.predict_proba(points)[:, 1]

            records.append(
                {
                    "strength": strength,
                    "test error": 1 - model.score(table.inputs[test], table.target[test]),
                    "log loss": table.loss(table.target[test], chance(table.inputs[test])),
                    "fresh, log odds": fresh.mean_squared_violation(model.decision_function),
                    "fresh, chance": fresh.mean_squared_violation(chance),
                    "around test rows, log odds": far.mean_squared_violation(model.decision_function),
                    "around test rows, chance": far.mean_squared_violation(chance),
                }
            )
    print(pd.DataFrame(records).groupby("strength").mean().T.to_string(float_format="{:.4g}".format))


PARTS = {
    "tables": lambda: compare(list(stored_tables())),
    "fresh": lambda: compare(list(fresh_tables())),
    "quantiles": quantiles,
    "hint": hint,
}

if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
