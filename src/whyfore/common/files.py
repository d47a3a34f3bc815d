"""Where the cache lives, and writes that never leave half a file."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from whyfore.common.errors import InputError


def cache_folder() -> Path:
    """The user's cache, or the folder that WHYFORE_CACHE names."""
    folder = Path(os.environ.get("WHYFORE_CACHE") or user_cache_path("whyfore"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: Whyfore's cache cannot be made ({error.strerror}). Set WHYFORE_CACHE to a folder you can write."
        ) from error
    return folder


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only if the block succeeds."""
    path = Path(path)
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}). Any earlier copy is whole."
        ) from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path | str, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
