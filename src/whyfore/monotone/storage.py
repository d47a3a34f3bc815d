"""Models as JSON files. Opening one runs no code, and proves afresh that it is monotone."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError
from whyfore.common.files import write_text
from whyfore.monotone.columns import Column, input_signs
from whyfore.monotone.model import Model, Shape
from whyfore.monotone.network import Network, Polyline

_FORMAT, _VERSION = "whyfore monotone model", 1


def save_model(model: Model, path: Path | str) -> None:
    stored = {"format": _FORMAT, "version": _VERSION, **asdict(model)}
    write_text(path, json.dumps(stored, default=lambda array: array.tolist(), allow_nan=False))


def load_model(path: Path | str) -> Model:
    try:
        stored = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except ValueError, RecursionError:
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != _FORMAT:
        raise InputError(f"{path}: not a whole monotone model. Make one with `whyfore monotone fit` or `.save()`.")
    if stored.get("version") != _VERSION:
        raise InputError(f"{path}: saved in format {stored.get('version')}, which needs a newer Whyfore.")
    try:
        return _model(stored)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path}: the model is damaged ({error}). Fit it again.") from error


def _model(stored: dict[str, Any]) -> Model:
    columns = tuple(
        Column(**column | {"levels": tuple(column["levels"]), "fill": tuple(_array(column["fill"]).tolist())})
        for column in stored["columns"]
    )
    levels, classes = tuple(_array(stored["levels"]).tolist()), tuple(stored["classes"])
    networks, signs = tuple(map(_network, stored["networks"])), input_signs(columns)
    if len(networks) != max(len(levels), 1):
        raise ValueError("a network is missing")
    for network in networks:
        if network(np.zeros((1, len(signs)))).shape != (1, max(len(classes) - 1, 1)):
            raise ValueError("its parts do not fit together")
        if not np.array_equal(network.signs, signs) or not network.is_monotone():
            raise ValueError("it is no longer monotone")
    return Model(stored["target"], columns, stored["named"], Shape(**stored["shape"]), networks, levels, classes)


def _network(stored: dict[str, Any]) -> Network:
    warps, curves = (tuple(map(_polyline, stored[part])) for part in ("warps", "curves"))
    planes, tau, offsets = (_array(stored[part]) for part in ("planes", "tau", "offsets"))
    return Network(np.array(stored["signs"], np.int64), warps, curves, planes, tau, offsets)


def _polyline(stored: dict[str, Any]) -> Polyline:
    line = Polyline(*(_array(stored[part]) for part in ("knots", "values", "tails")))
    if (np.diff(line.knots) <= 0).any():
        raise ValueError("its knots are out of order")
    return line


def _array(values: Any) -> FloatArray:
    array = np.array(values, float)
    if not np.isfinite(array).all():
        raise ValueError("a number is missing")
    return array
