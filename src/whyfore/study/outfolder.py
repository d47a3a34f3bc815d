"""The out/ folder: one run writes it at a time, and it always holds one run's results, whole."""

import ctypes
import errno
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from whyfore.common import progress
from whyfore.common.errors import InputError
from whyfore.study.cache import file_digest

CACHE = ".cache"
_LOCK = ".lock"
_EDIT_LOCK = ".edit-lock"
_STAGING = ".staging"
_MANIFEST = ".manifest.json"
_CURRENT_FOLDER, _EXCHANGE = -100, 2  # AT_FDCWD on Linux; RENAME_EXCHANGE there and RENAME_SWAP on macOS


class Published(NamedTuple):
    """A run's record: the `key` of its inputs, its files and its summary."""

    key: str
    files: tuple[str, ...]
    summary: dict[str, Any]


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold the study's lock, waiting for any other run. The system frees it when a run is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(out / _LOCK)
    with _writing(out):
        out.mkdir(exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress.note("Another run of this study is under way. Waiting for it to end.")
            lock.acquire()
    try:
        for leftover in (out / _STAGING, _stand_in(out.resolve())):
            shutil.rmtree(leftover, ignore_errors=True)
        yield
    finally:
        lock.release()


@contextmanager
def editing(out: Path) -> Iterator[None]:
    """Hold the lock for edits to the study's own files, which need not wait for a run."""
    from filelock import FileLock

    with _writing(out), FileLock(out / _EDIT_LOCK):
        yield


def published(out: Path) -> Published | None:
    """The last run's record, if its files are all there and unchanged."""
    manifest = _manifest(out)
    if "files" in manifest and all(file_digest(out / name) == mark for name, mark in manifest["files"].items()):
        return Published(manifest["key"], tuple(manifest["files"]), manifest["summary"])
    return None


@contextmanager
def staging(out: Path) -> Iterator[Path]:
    """Yield an empty folder for the files to `publish`. Hold the lock."""
    folder = out / _STAGING
    try:
        with _writing(out):
            folder.mkdir()
            yield folder
    except InputError as error:
        raise type(error)(str(error).replace(str(folder), str(out))) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def publish(out: Path, key: str, summary: dict[str, Any]) -> tuple[str, ...]:
    """Put the staged files in place of the last run's, and name them. Files that no run wrote are left alone."""
    files = {path.name: file_digest(path) for path in sorted((out / _STAGING).iterdir())}
    (out / _STAGING / _MANIFEST).write_text(json.dumps({"key": key, "files": files, "summary": summary}), "utf-8")
    _move_in(out.resolve(), [*files, _MANIFEST])
    return tuple(files)


def _move_in(out: Path, names: list[str]) -> None:
    for name in names:
        with (out / _STAGING / name).open("rb+") as file:
            os.fsync(file.fileno())
    outdated = {path.name for path in out.iterdir()}.intersection(_manifest(out).get("files", ())) - set(names)
    with _covered(out, {*names, *outdated}) as folder:
        for name in outdated:
            (folder / name).unlink()
        for name in names:
            (folder / _STAGING / name).replace(folder / name)


@contextmanager
def _covered(out: Path, replaced: set[str]) -> Iterator[Path]:
    """Yield where the real out/ is while a finished copy stands in for it, so that nobody sees two runs' files mixed.

    The real folder then returns, because shells and file managers hold on to it. A system that cannot exchange two
    folders in one step gets no stand-in.
    """
    stand_in, exchanged = _stand_in(out), False
    skipped = {*replaced, CACHE, _STAGING}
    with suppress(OSError):
        shutil.copytree(
            out, stand_in, True, lambda folder, _: skipped if Path(folder) == out else (), copy_function=os.link
        )
        for path in (out / _STAGING).iterdir():
            os.link(path, stand_in / path.name)
        exchanged = _exchange(out, stand_in)
    try:
        yield stand_in if exchanged else out
        if exchanged:
            _exchange(out, stand_in)
    finally:
        shutil.rmtree(stand_in, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    system = ctypes.CDLL(None) if os.name == "posix" else None
    if call := getattr(system, "renameat2", None):
        return not call(_CURRENT_FOLDER, bytes(first), _CURRENT_FOLDER, bytes(second), _EXCHANGE)
    if call := getattr(system, "renamex_np", None):
        return not call(bytes(first), bytes(second), _EXCHANGE)
    return False


def _stand_in(out: Path) -> Path:
    return out.with_name(f".{out.name}.stand-in")


def _manifest(out: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((out / _MANIFEST).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


@contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Close or unlock it"
        raise InputError(
            f"{error.filename2 or out}: cannot be written ({error.strerror or error}). {remedy}, and run again."
        ) from error
