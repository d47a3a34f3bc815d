"""scikit-learn's input conventions, for estimators that also take tables with labels and gaps."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from whyfore.common.errors import InputError
from whyfore.monotone.columns import as_table, columns_named


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """DataFrames go to our own column checks, and are matched by name. Everything else goes to scikit-learn's."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, data: Any, fitting: bool = False) -> pd.DataFrame:
        if not fitting:
            check_is_fitted(self)
        is_frame = isinstance(data, pd.DataFrame)
        if is_frame and not fitting and hasattr(self, "feature_names_in_"):
            return columns_named(self.feature_names_in_, as_table(data))
        checks = {"skip_check_array": True} if is_frame else {"dtype": float, "ensure_all_finite": "allow-nan"}
        try:
            table = as_table(validate_data(self, as_table(data) if is_frame else data, reset=fitting, **checks))
        except ValueError as error:
            raise InputError(str(error)) from error
        names = getattr(self, "feature_names_in_", None)
        return table if is_frame or names is None else table.set_axis(list(names), axis=1)

    def _target(self, y: Any, rows: int, classify: bool = False) -> pd.Series:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        try:
            target = y if isinstance(y, pd.Series) else pd.Series(column_or_1d(y, warn=True))
            if classify and target.dtype.kind == "f" and (target % 1 != 0).any():
                check_classification_targets(target.dropna())
        except ValueError as error:
            raise InputError(str(error)) from error
        if len(target) != rows:
            raise InputError(f"There are {len(target):,} targets for {rows:,} rows.")
        return target.rename("y") if target.name is None else target

    def _set_classes(self, lowest_first: tuple[Any, ...]) -> None:
        """scikit-learn's metrics take the columns of `predict_proba` to be sorted by label."""
        self.order_ = np.array(lowest_first)
        self.classes_ = np.sort(self.order_)
