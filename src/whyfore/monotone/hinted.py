"""An ordinary tanh network, trained with the monotonicity hint."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import ClassifierMixin, RegressorMixin

from whyfore.common.arrays import FloatArray, Seed
from whyfore.common.errors import InputError
from whyfore.monotone.columns import Signs, encode, input_signs, learn_columns, whole_number
from whyfore.monotone.conventions import TableEstimator
from whyfore.monotone.hints import PAIRS, STEPS, STRENGTH, fit_with_hint, hint_pairs
from whyfore.monotone.targets import known_numbers, ordered_classes


def tanh_network(parameters: FloatArray, inputs: FloatArray) -> tuple[FloatArray, Callable[[FloatArray], FloatArray]]:
    """v · tanh(W x + b) + c, as a `Differentiable`. The parameters are a row (W, b, v) for each unit, then c."""
    units = parameters[:-1].reshape(-1, inputs.shape[1] + 2)
    hidden = np.tanh(units[:, :-2] @ inputs.T + units[:, -2:-1])

    def pull(weights: FloatArray) -> FloatArray:
        rows = np.flatnonzero(weights)  # most pairs obey the hint, and pull nothing
        weights, active = weights[rows], hidden[:, rows]
        inner = (1 - active**2) * weights * units[:, -1:]
        return np.append(np.column_stack([inner @ inputs[rows], inner.sum(axis=1), active @ weights]), weights.sum())

    return units[:, -1] @ hidden + parameters[-1], pull


class _HintedEstimator(TableEstimator):
    def __init__(
        self,
        signs: Signs = None,
        *,
        hidden: int = 6,
        strength: float = STRENGTH,
        pairs: int = PAIRS,
        decay: float = 0.1,
        steps: int = STEPS,
        random_state: Seed = 0,
    ) -> None:
        self.signs, self.hidden, self.strength, self.pairs = signs, hidden, strength, pairs
        self.decay, self.steps, self.random_state = decay, steps, random_state

    def _learn_columns(self, table: pd.DataFrame) -> None:
        self.columns_ = learn_columns(table, self.signs, np.ones(len(table)))

    def _train(self, table: pd.DataFrame, target: FloatArray, loss: Literal["squared", "logistic"]) -> Self:
        inputs, rng = encode(self.columns_, table), np.random.default_rng(self.random_state)
        self.centre_, self.scale_ = inputs.mean(axis=0), np.where(np.ptp(inputs, axis=0), inputs.std(axis=0), np.inf)
        inputs = (inputs - self.centre_) / self.scale_
        size = whole_number("hidden", self.hidden, 1, 1000) * (inputs.shape[1] + 2) + 1
        start = rng.normal(size=size) / np.sqrt(inputs.shape[1] + 2)
        pairs = hint_pairs(inputs, input_signs(self.columns_).tolist(), self.pairs, rng=rng)
        settings: dict[str, Any] = {"strength": self.strength, "decay": self.decay, "steps": self.steps}
        self.parameters_ = fit_with_hint(tanh_network, start, inputs, target, pairs, loss=loss, **settings)
        return self

    def _outputs(self, X: Any) -> FloatArray:
        table = self._table(X)
        return tanh_network(self.parameters_, (encode(self.columns_, table) - self.centre_) / self.scale_)[0]


class HintedRegressor(RegressorMixin, _HintedEstimator):  # type: ignore[misc]
    """A network of `hidden` tanh units that is nearly monotone where the data lie. It guarantees nothing.

    `strength` weighs the hint, over `pairs` pairs for each signed column; 0 gives the plain network.
    """

    def fit(self, X: Any, y: Any) -> Self:
        table = self._table(X, fitting=True)
        target = known_numbers(self._target(y, len(table)))
        self._learn_columns(table)
        self.target_centre_, self.target_scale_ = target.mean(), target.std()
        return self._train(table, (target - self.target_centre_) / (self.target_scale_ or 1), "squared")

    def predict(self, X: Any) -> FloatArray:
        return np.asarray(self._outputs(X) * self.target_scale_ + self.target_centre_)


class HintedClassifier(ClassifierMixin, _HintedEstimator):  # type: ignore[misc]
    """`HintedRegressor` for two classes. The signs refer to the chance of the later one in `order`."""

    def __init__(
        self,
        signs: Signs = None,
        order: Sequence[Any] | None = None,
        *,
        hidden: int = 6,
        strength: float = STRENGTH,
        pairs: int = PAIRS,
        decay: float = 0.1,
        steps: int = STEPS,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(
            signs, hidden=hidden, strength=strength, pairs=pairs, decay=decay, steps=steps, random_state=random_state
        )
        self.order = order

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        table = self._table(X, fitting=True)
        labels = self._target(y, len(table), classify=True)
        self._learn_columns(table)
        classes, target = ordered_classes(labels, self.order, bool(input_signs(self.columns_).any()))
        if len(classes) > 2:
            raise InputError(f"Only binary classification is supported. For {len(classes)} use MonotoneClassifier.")
        self._set_classes(classes)
        return self._train(table, target, "logistic")

    def decision_function(self, X: Any) -> FloatArray:
        """The log odds of `classes_[1]`."""
        return self._outputs(X) * (1 if self.order_[1] == self.classes_[1] else -1)

    def predict_proba(self, X: Any) -> FloatArray:
        return np.asarray(expit(self.decision_function(X)[:, None] * [-1, 1]))

    def predict(self, X: Any) -> Any:
        higher = self._outputs(X) > 0
        return self.order_[higher.astype(int)]
