"""scikit-learn estimators that are monotone everywhere, by construction."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import d2_pinball_score
from sklearn.utils import RegressorTags
from sklearn.utils.validation import check_is_fitted

from whyfore.common.arrays import FloatArray, Seed
from whyfore.monotone.columns import Signs
from whyfore.monotone.conventions import TableEstimator
from whyfore.monotone.model import Model, Shape, fit_model
from whyfore.monotone.storage import load_model, save_model


class _MonotoneEstimator(TableEstimator):
    def __init__(
        self,
        signs: Signs = None,
        *,
        smooth: bool = True,
        groups: int = Shape.groups,
        planes: int = Shape.planes,
        ramps: int = Shape.ramps,
        members: int = Shape.members,
        random_state: Seed = 0,
    ) -> None:
        self.signs, self.smooth, self.random_state = signs, smooth, random_state
        self.groups, self.planes, self.ramps, self.members = groups, planes, ramps, members

    def _task(self) -> dict[str, Any]:
        """What `fit_model` is to fit, if not the mean."""
        return {}

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to X (rows, columns) and y (rows,). The weights' scale does not matter, unless they tally trials."""
        table, task = self._table(X, fitting=True), self._task()
        target = self._target(y, len(table), "classify" in task)
        shape = Shape(self.smooth, self.groups, self.planes, self.ramps, self.members)
        model = fit_model(table, target, self.signs, shape, weights=sample_weight, rng=self.random_state, **task)
        return self._adopt(model)

    def _adopt(self, model: Model) -> Self:
        self.model_, self.n_features_in_ = model, len(model.columns)
        self.signs_ = np.array([column.sign for column in model.columns])
        if model.named:
            self.feature_names_in_ = np.array(list(model.signs), object)
        if model.classes:
            self._set_classes(model.classes)
        return self

    def _scores(self, X: Any) -> FloatArray:
        table = self._table(X)
        return self.model_.scores(table)

    def save(self, path: Path | str) -> None:
        """Write the fitted model as JSON, which `load` and the command line read."""
        check_is_fitted(self)
        save_model(self.model_, path)


class MonotoneRegressor(RegressorMixin, _MonotoneEstimator):  # type: ignore[misc]
    """The mean of a target that never falls as a column moves in the direction of its sign.

    An ensemble of min-max networks (Sill, "Monotonic Networks", NIPS 10) in their smooth form (Igel, ICML 2024), plus a
    monotone curve for each column. It chooses its own penalties by cross-validation.

    `signs` holds 1 (rising), -1 (falling) or 0 (free): one for all columns, a list by position, or a mapping by name.
    Each of `members` networks is the minimum of `groups` maxima of `planes` planes, exact unless `smooth`. Each
    column's curve has up to `ramps` pieces. `smooth=False, ramps=0, members=1` is Sill's own network.
    """

    def predict(self, X: Any) -> FloatArray:
        return self._scores(X)[:, 0]


class MonotoneQuantileRegressor(_MonotoneEstimator):
    """Quantiles that are each monotone and never cross. The other settings are `MonotoneRegressor`'s."""

    def __init__(
        self,
        signs: Signs = None,
        quantiles: float | Sequence[float] = (0.1, 0.5, 0.9),
        *,
        smooth: bool = True,
        groups: int = Shape.groups,
        planes: int = Shape.planes,
        ramps: int = Shape.ramps,
        members: int = Shape.members,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(
            signs, smooth=smooth, groups=groups, planes=planes, ramps=ramps, members=members, random_state=random_state
        )
        self.quantiles = quantiles

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if np.size(self.quantiles) == 1:  # only then is a prediction one number, as a regressor's must be
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _task(self) -> dict[str, Any]:
        return {"quantiles": self.quantiles}

    def predict(self, X: Any) -> FloatArray:
        """Shape (rows, quantiles), or (rows,) where there is only one."""
        scores = self._scores(X)
        return scores if scores.shape[1] > 1 else scores[:, 0]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of a constant's pinball loss that the model removes, averaged over the quantiles."""
        pairs = zip(self._scores(X).T, self.model_.levels, strict=True)
        return float(np.mean([d2_pinball_score(y, q, sample_weight=sample_weight, alpha=level) for q, level in pairs]))


class MonotoneClassifier(ClassifierMixin, _MonotoneEstimator):  # type: ignore[misc]
    """Two or more ordered classes: P(class above k) = σ(score + offset_k), with one monotone score.

    `order` lists the classes from lowest to highest. Numbers, yes and no, and ordered categoricals need none. The other
    settings are `MonotoneRegressor`'s.
    """

    def __init__(
        self,
        signs: Signs = None,
        order: Sequence[Any] | None = None,
        *,
        smooth: bool = True,
        groups: int = Shape.groups,
        planes: int = Shape.planes,
        ramps: int = Shape.ramps,
        members: int = Shape.members,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(
            signs, smooth=smooth, groups=groups, planes=planes, ramps=ramps, members=members, random_state=random_state
        )
        self.order = order

    def _task(self) -> dict[str, Any]:
        return {"classify": True, "order": self.order}

    def predict_proba(self, X: Any) -> FloatArray:
        """Shape (rows, classes), in the sorted order of `classes_`. `order_` has them from lowest to highest."""
        table = self._table(X)
        return self.model_.probabilities(table)[:, np.argsort(self.order_)]

    def predict(self, X: Any) -> Any:
        """The likeliest class, which is monotone too."""
        table = self._table(X)
        return self.order_[self.model_.probabilities(table).argmax(axis=1)]


def load(path: Path | str) -> MonotoneRegressor | MonotoneQuantileRegressor | MonotoneClassifier:
    """The fitted estimator that `save` or `whyfore monotone fit` wrote."""
    model = load_model(path)
    signs, shape = model.signs if model.named else list(model.signs.values()), asdict(model.shape)
    if model.classes:
        return MonotoneClassifier(signs, model.classes, **shape)._adopt(model)
    if model.levels:
        return MonotoneQuantileRegressor(signs, model.levels, **shape)._adopt(model)
    return MonotoneRegressor(signs, **shape)._adopt(model)
