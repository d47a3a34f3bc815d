"""A fitted monotone model of a table. The estimators and the command line both wrap it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray, Seed
from whyfore.monotone.columns import Column, Signs, columns_named, encode, input_signs, learn_columns, whole_number
from whyfore.monotone.network import Network
from whyfore.monotone.targets import checked_levels, checked_weights, known_numbers, ordered_classes


@dataclass(frozen=True)
class Shape:
    """The size and form of the networks."""

    smooth: bool = True
    groups: int = 4
    planes: int = 4
    ramps: int = 16
    members: int = 5

    def __post_init__(self) -> None:
        for name, least, most in (("groups", 1, 32), ("planes", 1, 32), ("ramps", 0, 256), ("members", 1, 50)):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least, most))
        object.__setattr__(self, "smooth", bool(self.smooth))


@dataclass(frozen=True)
class Model:
    """Models the mean, unless it has quantile `levels` (a network each) or `classes` (lowest first)."""

    target: str
    columns: tuple[Column, ...]
    named: bool  # whether columns are found by name rather than by position
    shape: Shape
    networks: tuple[Network, ...]
    levels: tuple[float, ...] = ()
    classes: tuple[Any, ...] = ()

    @property
    def signs(self) -> dict[str, int]:
        return {column.name: column.sign for column in self.columns}

    def scores(self, table: pd.DataFrame) -> FloatArray:
        """Shape (rows, outputs): the mean, the quantiles, or the log odds of passing each class but the last."""
        inputs = encode(self.columns, columns_named(list(self.signs), table) if self.named else table)
        scores = np.hstack([network(inputs) for network in self.networks])
        # The k-th least of monotone functions is monotone, so sorting uncrosses quantiles and keeps the guarantee.
        return np.sort(scores, axis=1) if self.levels else scores

    def probabilities(self, table: pd.DataFrame) -> FloatArray:
        """Shape (rows, classes). σ(a) − σ(b) is taken as σ(a) σ(−b) (1 − e^(b − a)), which keeps small values exact."""
        odds = np.pad(self.scores(table), ((0, 0), (1, 1)), constant_values=(np.inf, -np.inf))
        gaps = np.diff(np.r_[np.inf, self.networks[0].offsets, -np.inf])
        return np.asarray(np.exp(-np.logaddexp(0, -odds[:, :-1]) - np.logaddexp(0, odds[:, 1:])) * -np.expm1(gaps))

    def predictions(self, table: pd.DataFrame) -> pd.DataFrame:
        """What the model says of each row, in columns named after the target."""
        if not self.classes:
            names = [f"{self.target}_q{100 * level:02g}" for level in self.levels] or [f"{self.target}_predicted"]
            return pd.DataFrame(self.scores(table), table.index, names)
        chances = self.probabilities(table)
        result = pd.DataFrame(chances, table.index, [f"{self.target}_p_{label}" for label in self.classes])
        result.insert(0, f"{self.target}_predicted", np.array(self.classes)[chances.argmax(axis=1)])
        return result


def fit_model(
    table: pd.DataFrame,
    target: pd.Series,
    signs: Signs,
    shape: Shape,
    *,
    weights: Any = None,
    quantiles: Any = None,
    classify: bool = False,
    order: Sequence[Any] | None = None,
    rng: Seed = 0,
) -> Model:
    """Fit the mean of `target`, its `quantiles`, or with `classify` its classes."""
    weights = checked_weights(weights, len(table))
    if not (counted := weights > 0).all():
        table, target, weights = table[counted], target[counted], weights[counted]
    columns = learn_columns(table, signs, weights)
    levels = () if quantiles is None else checked_levels(quantiles)
    directions = input_signs(columns)
    classes, values = (
        ordered_classes(target, order, bool(directions.any())) if classify else ((), known_numbers(target))
    )

    from whyfore.monotone.training import train  # numba, which predictions can do without

    inputs, generator = encode(columns, table), np.random.default_rng(rng)
    networks = tuple(
        train(inputs, values, weights, directions, shape, generator, classes=len(classes), level=level)
        for level in levels or (None,)
    )
    named = all(isinstance(name, str) for name in table.columns)
    return Model(str(target.name), columns, named, shape, networks, levels, classes)
