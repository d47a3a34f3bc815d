"""Where things are in a study's folder, and how a new folder comes to be."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whyfore.common.errors import InputError

SETTINGS = "whyfore.toml"
EDGES = "edges.csv"
REPORTS = "reports"
DATA = "data"
OUT = "out"

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, in order, without the hidden ones and those that Office and Windows leave about."""
    return sorted(path for path in folder.rglob("*") if not path.is_dir() and not _hidden(path.relative_to(folder)))


@contextmanager
def creating(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose contents become the new study `folder` only if the block succeeds."""
    if folder.exists() and (not folder.is_dir() or any(not _hidden(Path(path.name)) for path in folder.iterdir())):
        raise InputError(f"{folder}: already exists and is not empty. Choose another name for the new study.")
    existed, scratch = folder.exists(), folder / f".{uuid.uuid4().hex[:8]}"
    try:
        for name in (REPORTS, DATA):
            (scratch / name).mkdir(parents=True)
        yield scratch
        for path in list(scratch.iterdir()):
            path.rename(folder / path.name)
        existed = True
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror or error}). Choose another place.") from error
    finally:
        shutil.rmtree(scratch if existed else folder, ignore_errors=True)


def _hidden(relative: Path) -> bool:
    return any(part.startswith((".", "~$")) or part.casefold() in _CLUTTER for part in relative.parts)
