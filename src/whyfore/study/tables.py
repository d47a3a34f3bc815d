"""The tables in a study's data/, read with their settings and joined."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from whyfore.common import progress
from whyfore.common.errors import unknown_name
from whyfore.indicators import Indicators, read_indicators
from whyfore.indicators.options import TableOptions
from whyfore.indicators.reader import DATA_ENDINGS
from whyfore.study.cache import Stage
from whyfore.study.layout import Layout, named_files

DATA: Stage[Indicators] = Stage(
    "data",
    lambda data, path: path.write_bytes(data.to_bytes()),
    lambda path: Indicators.from_bytes(path.read_bytes()),
    2,
)
_PROSE = re.compile(r"(?i)(read ?me|licen[cs]e|sources?|notes?)(\.txt)?|.*\.md")


def read_tables(files: Layout, options: Mapping[str, TableOptions]) -> Indicators:
    """Every table, each with the [files."NAME"] tables that name it."""
    tables = {name: path for name, path in named_files(files.data).items() if _is_table(path)}
    for pattern in options:
        if not any(_names(pattern, name) for name in tables):
            raise unknown_name("file in data/:", pattern, tables, f"{files.settings}, [files]")
    parts = []
    with progress.task("Reading data", len(tables)) as advance:
        for name, path in tables.items():
            parts.append(read_table_file(path, name, options))
            advance()
    return Indicators.combine(parts)


def read_table_file(path: Path, name: str, options: Mapping[str, TableOptions]) -> Indicators:
    """One table, known by `name` below data/. Its own settings take the place of those of a pattern such as *.csv."""
    given: dict[str, object] = {}
    for pattern in sorted(options, key=lambda pattern: "*" not in pattern):
        if _names(pattern, name):
            given |= options[pattern].model_dump(exclude_unset=True)
    return read_indicators(path, **given)


def passed_over(files: Layout) -> Iterator[str]:
    """A note for each file in data/ that is neither a table nor plainly a note to people."""
    for name, path in named_files(files.data).items():
        if not _is_table(path) and not _PROSE.fullmatch(path.name):
            yield f"data/{name} was not read: it is not a table. Save it as CSV, Excel or Parquet."


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in DATA_ENDINGS and not _PROSE.fullmatch(path.name)


def _names(pattern: str, name: str) -> bool:
    pattern = pattern.casefold().replace("\\", "/").removeprefix("data/").replace("[", "[[]")
    return any(fnmatchcase(form.casefold(), pattern) for form in (name, Path(name).name, Path(name).stem))
