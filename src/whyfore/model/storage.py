"""A fit as one file: a zip of `fit.json`, `arrays.bin` and, if there are data, `data`. Loading runs no code.

The JSON mirrors the records of `dynamics.py`, so a change to their fields needs a new VERSION and a migration.
"""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from whyfore.common.errors import InputError
from whyfore.common.files import replacing
from whyfore.graph.adjectives import Adjectives
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators
from whyfore.model.baseline import Baseline
from whyfore.model.dynamics import Curve, Dynamics, Effect, Node, Reading
from whyfore.model.fitted import Fit
from whyfore.model.scales import Scale
from whyfore.model.settings import IndicatorSettings
from whyfore.model.shocks import Shocks
from whyfore.model.summary import EdgeFacts
from whyfore.model.timeline import Timeline

FORMAT, VERSION = "whyfore-fit", 1
_RECORDS = {
    record.__name__: record
    for record in (Adjectives, Baseline, Curve, Dynamics, EdgeFacts, Effect, Node, Reading, Scale, Shocks, Timeline)
}
_NUMBER_TYPES = {4: "<f4", 8: "<f8"}
_PLAIN = ("adjectives", "timeline", "regions", "models", "facts", "seed", "quick", "dynamics", "notes")


def save_fit(fit: Fit, path: Path) -> None:
    blob = bytearray()
    content = {
        "format": FORMAT,
        "version": VERSION,
        "graph": fit.graph.to_dict(),
        "indicators": {name: settings.model_dump() for name, settings in fit.indicators.items()},
        **{name: _encode(getattr(fit, name), blob) for name in _PLAIN},
    }
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo("fit.json"), json.dumps(content))
        archive.writestr(zipfile.ZipInfo("arrays.bin"), memoryview(blob))
        if fit.data is not None:
            archive.writestr(zipfile.ZipInfo("data"), fit.data.to_bytes())


def load_fit(path: Path) -> Fit:
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise ValueError("it is compressed, which a saved fit never is")
            content = json.loads(archive.read("fit.json"))
            if content["format"] != FORMAT:
                raise ValueError("it holds another format")
            if content["version"] > VERSION:
                raise InputError(
                    f"{path}: was saved by a later Whyfore (format {content['version']}). Upgrade to open it."
                )
            blob = archive.read("arrays.bin")
            return Fit(
                graph=Graph.from_dict(content["graph"]),
                data=Indicators.from_bytes(archive.read("data")) if "data" in archive.namelist() else None,
                indicators={name: IndicatorSettings(**given) for name, given in content["indicators"].items()},
                **{name: _decode(content[name], blob) for name in _PLAIN},
            )
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror or error}).") from error
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(
            f"{path}: is damaged, or is not a saved fit ({error}). Fit again, or restore a copy."
        ) from error


def _encode(value: Any, blob: bytearray) -> Any:
    if isinstance(value, np.ndarray):
        blob += bytes(-len(blob) % 8)
        start = len(blob)
        blob += value.astype(_NUMBER_TYPES[value.itemsize]).tobytes()
        return {"array": [value.itemsize, start, *value.shape]}
    if type(value).__name__ in _RECORDS:
        return {
            type(value).__name__: {field.name: _encode(getattr(value, field.name), blob) for field in fields(value)}
        }
    if isinstance(value, Mapping):
        return {"mapping": {key: _encode(item, blob) for key, item in value.items()}}
    if isinstance(value, tuple):
        return [_encode(item, blob) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, blob: bytes) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, blob) for item in value)
    if not isinstance(value, dict):
        return value
    [(kind, content)] = value.items()
    if kind == "array":
        size, start, *shape = content
        return np.ndarray(shape, _NUMBER_TYPES[size], blob, start)
    items = {key: _decode(item, blob) for key, item in content.items()}
    return items if kind == "mapping" else _RECORDS[kind](**items)
