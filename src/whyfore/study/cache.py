"""Results of a study's stages, filed under the content of their inputs.

To add a stage, describe how its result is stored with a `Stage`, and ask `Cache.result` for it.
"""

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from whyfore.common.errors import InputError
from whyfore.common.files import replacing

_SETTLED_SECONDS = 3  # longer than the coarsest clock of any file system
_ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class Stage[Result]:
    """How one kind of result is stored. The `kept` latest are kept, so that undoing an edit costs nothing."""

    name: str
    save: Callable[[Result, Path], object]
    load: Callable[[Path], Result]
    kept: int = 4


def json_stage[Result](name: str, plain: Callable[[Result], Any], restore: Callable[[Any], Result]) -> Stage[Result]:
    """A stage whose result is stored as JSON."""
    return Stage(
        name,
        lambda result, path: path.write_text(json.dumps(plain(result)), encoding="utf-8"),
        lambda path: restore(json.loads(path.read_bytes())),
    )


class Cache:
    """A folder of stored results, with the latest also in memory. Threads and processes may share it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._memory: dict[str, dict[str, Any]] = {}
        self._guard = threading.Lock()

    def result[Result](
        self, stage: Stage[Result], inputs: Callable[[], object], compute: Callable[[], Result]
    ) -> Result:
        """The stored result for `inputs()`, or else `compute()`.

        `inputs` gives all that the result depends on, as `digest` takes it. It is called again afterwards: a result
        whose inputs changed while it was computed belongs to neither state, and is not stored.
        """
        key = digest(inputs())
        if (found := self._find(stage, key)) is not None:
            return found
        result = compute()
        if digest(inputs()) == key:
            self._store(stage, key, result)
        return result

    def stored[Result](self, stage: Stage[Result], inputs: object) -> Result | None:
        """The result for `inputs`, if it need not be computed."""
        return self._find(stage, digest(inputs))

    def store[Result](self, stage: Stage[Result], inputs: object, result: Result) -> None:
        """File a result that was computed elsewhere."""
        self._store(stage, digest(inputs), result)

    def _find[Result](self, stage: Stage[Result], key: str) -> Result | None:
        if (remembered := self._memory.get(stage.name, {}).get(key)) is not None:
            return cast(Result, remembered)
        path = self._folder / stage.name / key
        try:
            result = stage.load(path)
        except Exception:  # absent or damaged: either way it is computed again
            return None
        with suppress(OSError):
            path.touch()
        self._remember(stage, key, result)
        return result

    def _store[Result](self, stage: Stage[Result], key: str, result: Result) -> None:
        self._remember(stage, key, result)
        folder = self._folder / stage.name
        with suppress(InputError, OSError):  # a read-only study or a full disk costs only time
            with replacing(folder / key) as scratch:
                stage.save(result, scratch)
            ages = {path: time.time() - path.stat().st_mtime for path in folder.iterdir()}
            whole = sorted((path for path in ages if not path.name.startswith(".")), key=ages.__getitem__)
            abandoned = [path for path in ages if path.name.startswith(".") and ages[path] > _ABANDONED_SECONDS]
            for path in whole[stage.kept :] + abandoned:
                path.unlink()

    def _remember[Result](self, stage: Stage[Result], key: str, result: Result) -> None:
        with self._guard:
            latest = [*self._memory.get(stage.name, {}).items(), (key, result)]
            self._memory[stage.name] = dict(latest[-stage.kept :])


def digest(inputs: object) -> str:
    """A name for JSON values, pydantic models and files, in this version of Whyfore. A Path counts by its content."""
    text = json.dumps([_code_version(), inputs], default=_content)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def file_digest(path: Path) -> str | None:
    """The hash of a file's bytes, or None if there is no such file."""
    try:
        status = path.stat()
        if time.time() - max(status.st_mtime, status.st_ctime) < _SETTLED_SECONDS:  # it may change again unmarked
            return _hashed(path)
        return _hashed_once(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def _content(value: Any) -> object:
    if isinstance(value, Path):
        return file_digest(value)
    return value.model_dump() if hasattr(value, "model_dump") else repr(value)


def _hashed(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=2**16)
def _hashed_once(path: Path, *status: int) -> str:
    return _hashed(path)


@cache
def _code_version() -> str:
    """The version, and the size and date of each source file, which change in a checkout while the version does not."""
    marks = [version("whyfore")]
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(names):
            status = Path(folder, name).stat()
            marks.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return hashlib.sha256("\n".join(marks).encode()).hexdigest()
