"""Read many files at once. A file that cannot be read is named with its reason, and the others go on."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from whyfore.common.executors import core_count, run_jobs
from whyfore.reading.formats import TEXT_SUFFIXES, UnreadableError, extract_text, load_bytes
from whyfore.reading.formats.indra import read_indra
from whyfore.reading.formats.language import english_part
from whyfore.reading.parser_source import find_parser
from whyfore.reading.settings import ReaderSettings
from whyfore.reading.statement import Reading
from whyfore.reading.text import read_prose

SUFFIXES = (*TEXT_SUFFIXES, ".json")
# A worker process takes about as long to load the parser as it takes to read this much text.
_BYTES_FOR_A_WORKER = 400_000
_TEXT_SHARE = {".pdf": 0.1, ".html": 0.3, ".htm": 0.3, ".json": 0.0}


@dataclass(frozen=True)
class _Job:
    name: str
    source: Path | bytes | UnreadableError
    settings: ReaderSettings


def read_documents(
    paths: Iterable[Path | str],
    settings: ReaderSettings | None = None,
    executor: Executor | None = None,
    *,
    root: Path | str | None = None,
) -> list[Reading]:
    """One `Reading` for each path, in order. It is named by its path below `root`, or else by its file name.

    Parsing holds the GIL, so a big batch goes to a process for each core. An `executor` is sent the files' contents,
    so its workers need not see this machine's disk.
    """
    files = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    settings = settings or ReaderSettings()
    parsed = settings.language_model is None and any(file.suffix.lower() in TEXT_SUFFIXES for file in files)
    if parsed and any(file.is_file() for file in files):
        find_parser(settings.parser)  # here, where the user can be told of a download
    jobs = [
        _Job(name, _contents(file) if executor else file.absolute(), settings)
        for name, file in zip(_names(files, root), files, strict=True)
    ]
    with _workers(files if parsed and executor is None else []) as workers:
        return run_jobs(_read, jobs, "Reading reports", executor or workers)


def _read(job: _Job) -> Reading:
    try:
        if isinstance(job.source, UnreadableError):
            raise job.source
        content = load_bytes(job.source) if isinstance(job.source, Path) else job.source
        suffix = Path(job.name).suffix.lower()
        if suffix == ".json":
            return read_indra(job.name, content)
        extract = english_part(extract_text(content, suffix))
        reading = read_prose(job.name, extract.text, extract.paged, job.settings)
        return replace(reading, notes=extract.notes + reading.notes)
    except UnreadableError as error:
        return Reading(job.name, unread=str(error))


def _contents(file: Path) -> bytes | UnreadableError:
    try:
        return load_bytes(file)
    except UnreadableError as error:
        return error


def _names(files: list[Path], root: Path | str | None) -> list[str]:
    if root is not None:
        return [Path(os.path.relpath(file, root)).as_posix() for file in files]
    uses = Counter(file.name for file in files)
    return [file.name if uses[file.name] == 1 else file.as_posix() for file in files]


@contextmanager
def _workers(files: list[Path]) -> Iterator[Executor | None]:
    """Processes, if there is text enough to repay their start."""
    sizes = [file.stat().st_size * _TEXT_SHARE.get(file.suffix.lower(), 1) for file in files if file.is_file()]
    beside_largest = sum(sizes) - max(sizes, default=0)
    count = min(core_count(), len(sizes), int(beside_largest // _BYTES_FOR_A_WORKER) + 1)
    if count < 2:
        yield None
        return
    from loky import ProcessPoolExecutor  # unlike the standard pool, it does not run the user's script again

    pool = ProcessPoolExecutor(count, env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)
