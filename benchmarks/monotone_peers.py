"""The tables and the tuned LightGBM that the monotone benchmarks share."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA


@dataclass(frozen=True)
class Table:
    name: str
    inputs: np.ndarray
    target: np.ndarray
    signs: list[int]
    binary: bool
    halves: list[np.ndarray]

    def splits(self):
        """The ten (train, test) masks of 5×2 cross-validation."""
        return [(side, ~side) for half in self.halves for side in (half, ~half)]

    def loss(self, truth, predicted):
        """Log loss or mean squared error."""
        if not self.binary:
            return np.mean((truth - predicted) ** 2)
        return -np.mean(np.log(np.clip(np.where(truth == 1, predicted, 1 - predicted), 1e-15, 1)))


def stored_tables():
    for path in sorted((SHARED_DATA / "monotone").glob("*.json")):
        about, rows = json.loads(path.read_text()), pd.read_csv(path.with_suffix(".csv"))
        yield Table(
            about["name"],
            rows[about["features"]].to_numpy(float),
            rows[about["target"]].to_numpy(float),
            [about["monotone"].get(name, 0) for name in about["features"]],
            about["task"] == "binary",
            [np.array(list(folds)) == "1" for folds in about["folds_5x2"]],
        )


def generated(rows, columns, seed=0):
    """Inputs, target and signs: a threshold, a saturation, a bottleneck, a product, a wave and weak slopes."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns))
    signal = (x[:, 0] > 0.5) - np.tanh(2 * x[:, 1]) + np.minimum(x[:, 2], x[:, 3]) + np.sin(2 * x[:, 4])
    signal += 0.3 * np.logaddexp(0, x[:, 0]) * np.logaddexp(0, x[:, 2]) + 0.1 * x[:, 5::2].sum(axis=1)
    signs = [1, -1, 1, 1, 0, *((column + 1) % 2 for column in range(columns - 5))]
    return x, signal + rng.normal(scale=0.5, size=rows), signs


def tuned_lightgbm(inputs, target, signs, binary=False):
    """Choose 2, 4 or 16 leaves and the number of trees on a quarter of the rows, then refit on all. One thread."""
    import lightgbm
    from sklearn.model_selection import train_test_split

    settings = {
        "objective": "binary" if binary else "regression",
        "monotone_constraints": signs,
        "monotone_constraints_method": "intermediate",
        "min_data_in_leaf": 5,
        "num_threads": 1,
        "verbose": -1,
    }
    x, x_held, y, y_held = train_test_split(inputs, target, random_state=0, stratify=target if binary else None)
    train = lightgbm.Dataset(x, y, params=settings)
    held, trials = train.create_valid(x_held, y_held), []
    for leaves in (2, 4, 16):
        stop = lightgbm.early_stopping(30, verbose=False)
        model = lightgbm.train(settings | {"num_leaves": leaves}, train, 1000, valid_sets=[held], callbacks=[stop])
        trials.append((*model.best_score["valid_0"].values(), leaves, model.best_iteration))
    _, leaves, trees = min(trials)
    return lightgbm.train(settings | {"num_leaves": leaves}, lightgbm.Dataset(inputs, target), trees)
