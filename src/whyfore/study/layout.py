"""Where things are in a study's folder, and how a new folder comes to be."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from whyfore.common.errors import InputError

SETTINGS = "whyfore.toml"
EDGES = "edges.csv"
REPORTS = "reports"
DATA = "data"
OUT = "out"

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
# Names that were surely meant as one of the above, and would otherwise be passed over in silence.
_NEAR_MISSES = {
    SETTINGS: r"whyfore\.toml\.txt|whyfore\.(txt|ini|tml|ya?ml)",
    EDGES: r"edges?(\.csv)?\.(csv|tsv|txt|xlsx?)",
    REPORTS: r"report",
    DATA: r"data\.(csv|tsv|xlsx?|parquet|zip)",
}


@dataclass(frozen=True)
class Layout:
    """The parts of a study, which need not exist. Their names may be in any letter case."""

    folder: Path
    settings: Path
    edges: Path
    reports: Path
    data: Path

    @classmethod
    def of(cls, folder: Path) -> Layout:
        """Look into `folder` now."""
        try:
            found = {path.name.casefold(): path for path in sorted(folder.iterdir())}
        except FileNotFoundError as error:
            raise InputError(f"{folder}: there is no such folder. Start a study with: whyfore new {folder}") from error
        except NotADirectoryError as error:
            raise InputError(f"{folder}: is a file, and a study is a folder. Name the folder.") from error
        except OSError as error:
            raise InputError(f"{folder}: cannot be read ({error.strerror}).") from error
        for name, pattern in _NEAR_MISSES.items():
            miss = next((path for other, path in found.items() if other != name and re.fullmatch(pattern, other)), None)
            if miss and (name not in found or (found[name].is_dir() and not files_in(found[name]))):
                remedy = "Move it into data/" if name == DATA else f"Save it as {name}"
                raise InputError(f"{miss}: would not be read under this name. {remedy}.")
        return cls(folder, *(found.get(name, folder / name) for name in (SETTINGS, EDGES, REPORTS, DATA)))

    @property
    def out(self) -> Path:
        return self.folder / OUT

    def inputs(self) -> list[object]:
        """All that the user put here, as `digest` takes it."""
        return [self.settings, self.edges, named_files(self.reports), named_files(self.data)]


def named_files(folder: Path) -> dict[str, Path]:
    """`files_in`, by their paths below the folder."""
    return {path.relative_to(folder).as_posix(): path for path in files_in(folder)}


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, in order, without the hidden ones and those that Office and Windows leave about."""
    found, seen = [], set()
    for parent, subfolders, names in os.walk(folder, followlinks=True, onerror=_unless_absent):
        seen.add(Path(parent).resolve())
        subfolders[:] = [name for name in subfolders if not _hidden(name) and Path(parent, name).resolve() not in seen]
        found += [Path(parent, name) for name in names if not _hidden(name)]
    return sorted(found)


@contextmanager
def creating(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose contents become the new study `folder` only if the block succeeds."""
    if folder.exists() and (not folder.is_dir() or any(not _hidden(path.name) for path in folder.iterdir())):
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


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in _CLUTTER


def _unless_absent(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise InputError(f"{error.filename}: cannot be read as a folder ({error.strerror}).") from error
