"""Any fitted model, as a function from a table to outputs that should be monotone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.errors import InputError
from whyfore.monotone.columns import Signs, as_table, columns_named, find_column, resolve_signs
from whyfore.monotone.model import Model
from whyfore.monotone.targets import ordered_classes


@dataclass(frozen=True)
class BlackBox:
    """A model with the table that it is tried on. `outputs` gives a named column for each of the model's outputs."""

    table: pd.DataFrame
    signs: dict[Any, int]
    outputs: Callable[[pd.DataFrame], pd.DataFrame]

    @classmethod
    def of(cls, model: Any, data: Any, signs: Signs = None, order: Any = None) -> BlackBox:
        """`model` is one of ours, has `predict_proba` or `predict`, or is a function. Ours bring their own signs."""
        table, is_frame = as_table(data), isinstance(data, pd.DataFrame)
        if table.empty:
            raise InputError("The table is empty. Give some rows to try the model on.")
        if isinstance(own := getattr(model, "model_", model), Model):
            table = _own_columns(own, table, is_frame)
            signs = list(own.signs.values()) if signs is None else signs
            outputs = _own_outputs(own)
        else:
            if is_frame and hasattr(model, "feature_names_in_") and not isinstance(signs, list | tuple | np.ndarray):
                table = table[[find_column(name, table.columns) for name in model.feature_names_in_]]
            signs = getattr(model, "signs", None) if signs is None else signs
            outputs = _foreign_outputs(model, is_frame, order)
        return cls(table, dict(zip(table, resolve_signs(signs, list(table)).tolist(), strict=True)), outputs)


def _own_columns(model: Model, table: pd.DataFrame, is_frame: bool) -> pd.DataFrame:
    if model.named and is_frame:
        table = columns_named(list(model.signs), table)
    if table.shape[1] != len(model.columns):
        raise InputError(f"The model takes {len(model.columns)} columns, and the table has {table.shape[1]}.")
    return table.set_axis(list(model.signs), axis=1) if model.named else table


def _own_outputs(model: Model) -> Callable[[pd.DataFrame], pd.DataFrame]:
    def outputs(table: pd.DataFrame) -> pd.DataFrame:
        if model.classes:
            return _chances_of_reaching(model.probabilities(table), model.classes)
        names = [f"{model.target}, quantile {level:g}" for level in model.levels] or [model.target]
        return pd.DataFrame(model.scores(table), columns=names)

    return outputs


def _foreign_outputs(model: Any, is_frame: bool, order: Any) -> Callable[[pd.DataFrame], pd.DataFrame]:
    predict = getattr(model, "predict_proba", None) or getattr(model, "predict", model)
    if not callable(predict):
        raise InputError(f"A model must be a function, or have predict or predict_proba. Got {type(model).__name__}.")

    def outputs(table: pd.DataFrame) -> pd.DataFrame:
        values = np.asarray(predict(table if is_frame else table.to_numpy()))
        if values.dtype.kind not in "biuf" or values.ndim not in (1, 2) or len(values) != len(table):
            raise InputError(f"The model must give numbers for each row. It gave {values.dtype} of {values.shape}.")
        values = values.reshape(len(table), -1)
        if not hasattr(model, "predict_proba") or values.shape[1] == 1:
            names = [f"output {k}" for k in range(values.shape[1])] if values.shape[1] > 1 else ["prediction"]
            return pd.DataFrame(values, columns=names)
        labels = pd.Series(getattr(model, "classes_", range(values.shape[1])), name="classes_")
        classes, places = ordered_classes(labels, getattr(model, "order_", None) if order is None else order, True)
        return _chances_of_reaching(values[:, np.argsort(places)], classes)

    return outputs


def _chances_of_reaching(probabilities: Any, classes: tuple[Any, ...]) -> pd.DataFrame:
    names = [*(f"P({label} or higher)" for label in classes[1:-1]), f"P({classes[-1]})"]
    return pd.DataFrame(np.cumsum(probabilities[:, :0:-1], axis=1)[:, ::-1], columns=names)
