"""Indicators as bytes: a line that names the format, then, compressed, a line of JSON and the arrays."""

import json
import zlib

import numpy as np

from whyfore.common.errors import InputError
from whyfore.indicators.indicators import Indicators, Key
from whyfore.indicators.receipt import About, Dropped, Note

_FORMAT = b"whyfore indicators "
_VERSION = 1
_ARRAYS = {"ordinals": "<i8", "values": "<f8", "spans": "<i8", "censored": "i1"}


def packed(data: Indicators) -> bytes:
    header = {
        "keys": data.keys,
        "starts": data.starts.tolist(),
        "weeks52": bool(data.weeks52),
        "about": dict(data.about),
        "notes": data.notes,
        "dropped": data.dropped,
        "region_codes": dict(data.region_codes),
    }
    arrays = (getattr(data, name).astype(dtype).tobytes() for name, dtype in _ARRAYS.items())
    content = b"".join([json.dumps(header, sort_keys=True).encode(), b"\n", *arrays])
    return b"%s%d\n%s" % (_FORMAT, _VERSION, zlib.compress(content, 1))


def unpacked(data: bytes) -> Indicators:
    name, _, content = data.partition(b"\n")
    if name.startswith(_FORMAT) and name != b"%s%d" % (_FORMAT, _VERSION):
        raise InputError("These indicators were saved by a newer Whyfore. Upgrade it to load them.")
    try:
        text, _, content = zlib.decompress(content).partition(b"\n")
        header = json.loads(text)
        arrays, offset = {}, 0
        for key, dtype in _ARRAYS.items():
            arrays[key] = np.frombuffer(content, dtype, header["starts"][-1], offset).copy()
            offset += arrays[key].nbytes
        return Indicators(
            tuple(Key(*key) for key in header["keys"]),
            np.array(header["starts"], dtype=np.int64),
            **arrays,
            weeks52=header["weeks52"],
            about={name: About(*about) for name, about in header["about"].items()},
            notes=tuple(Note(*note) for note in header["notes"]),
            dropped=tuple(Dropped(*dropped) for dropped in header["dropped"]),
            region_codes=header["region_codes"],
        )
    except (zlib.error, ValueError, LookupError, TypeError) as error:
        raise InputError("These are not saved indicators, or they are damaged. Read the tables again.") from error
