"""From a file or a DataFrame to indicator series."""

import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.cells import Sheet
from whyfore.common.errors import InputError, LimitError, unknown_name
from whyfore.common.sheets import TABLE_ENDINGS, Part, open_sheets
from whyfore.indicators.assembly import assemble
from whyfore.indicators.choice import Choice, Request
from whyfore.indicators.extraction import extract
from whyfore.indicators.indicators import Indicators
from whyfore.indicators.layout import NoTableError, Table, find_tables
from whyfore.indicators.naming import Context
from whyfore.indicators.observations import Ledger, Observations
from whyfore.indicators.options import TableOptions, UnsettledError
from whyfore.indicators.receipt import listed
from whyfore.indicators.regions import are_country_names
from whyfore.indicators.roles import Roles, assign_roles

DATA_ENDINGS = (*TABLE_ENDINGS, ".zip", ".gz")
_COMPANION = re.compile(r"(?i)meta ?data|read ?me|^(notes?|contents?|about|codebook|definitions?)$|footnote|-time$")
_FRAME = "The table"


def read_indicators(source: Path | str | pd.DataFrame, **options: Any) -> Indicators:
    """Read indicator series from a table in any usual layout.

    `source` is a CSV, TSV, Excel, Parquet or zip file, or a DataFrame. The options are those of `TableOptions`; most
    files need none, and one that is ambiguous raises an error that names the option. The result's `receipt` says
    what was read and how.

    >>> frame = pd.DataFrame({"month": ["Jan 2020", "Feb 2020"], "rain (mm)": [12.5, 30.0]})
    >>> read_indicators(frame).names
    ('rain',)
    """
    is_file = isinstance(source, str | PathLike)
    if not is_file and not isinstance(source, pd.DataFrame | pd.Series):
        raise InputError(f"read_indicators takes a path or a DataFrame, not a {type(source).__name__}.")
    where = str(source) if is_file else _FRAME
    settings = TableOptions.checked(options, where)
    try:
        if is_file:
            path = Path(source)
            return _read(
                open_sheets(path, settings.separator, settings.encoding), where, path.name, path.stem, settings
            )
        frame = source.to_frame(source.name or "value") if isinstance(source, pd.Series) else source
        return _read([Part("", lambda: Sheet.of_frame(frame, where, ""))], where, "", "value", settings)
    except UnsettledError as error:
        raise error.explained(Path(source).name if is_file else None) from None
    except MemoryError:
        raise LimitError(f"{where}: there is not enough memory to read it. Split it, or use less of it.") from None


def _read(parts: list[Part], where: str, file: str, stem: str, options: TableOptions) -> Indicators:
    ledger = Ledger(file)
    filters = {heading: Choice(f"value of {heading}", wanted) for heading, wanted in options.where.items()}
    request = Request(options, Choice("indicator", options.indicators), Choice("region", options.regions), filters)
    tables = list(_tables(parts, where, options, ledger))
    contexts = _contexts(tables, stem, options)
    found = [extract(*table, request, context, ledger) for table, context in zip(tables, contexts, strict=True)]
    for choice in (*filters.values(), request.indicators, request.regions):
        choice.check(where)
    for kind, renames, known in (
        ("indicator", options.rename, ledger.indicators),
        ("region", options.rename_regions, ledger.regions),
    ):
        if not options.indicators and (unused := [old for old, new in renames.items() if new not in known]):
            raise unknown_name(f"{kind} to rename", unused[0], known, where)
    observations = [one for one in found if one is not None and len(one.values)]
    if not observations:
        remedy = "Choose more." if filters or options.indicators or options.regions else "Add rows under the header."
        raise InputError(f"{where}: there are no values to read. {remedy}")
    return assemble(Observations.joined(observations), ledger, options)


def _tables(parts: list[Part], where: str, options: TableOptions, ledger: Ledger) -> Iterator[tuple[Table, Roles]]:
    """Every table of series among the parts. The others are named in the receipt."""
    choice = Choice("sheet", options.sheet)
    chosen = [part for part in parts if choice.wants(part.name, *(part.name + ending for ending in TABLE_ENDINGS))]
    choice.check(where)
    if not options.sheet:
        chosen = [part for part in parts if not part.hidden and not _COMPANION.search(part.name)] or parts
    failures, read = [], set()
    for part in chosen:
        sheet = _without_skipped(part.load(), options.skip_lines, ledger)
        if not sheet.columns or len(sheet.lines) + bool(sheet.names) < 2:
            continue
        try:
            tables = [(table, assign_roles(table, options)) for table in find_tables(sheet, options)]
        except NoTableError as error:
            failures.append(error)
        else:
            read.add(part.name)
            yield from tables
    if not read:
        raise (
            failures[0]
            if failures
            else InputError(f"{where}: there are no values in it. It needs a header with rows below.")
        )
    if unread := [repr(part.name) for part in parts if part.name not in read]:
        reason = "not chosen" if options.sheet else "hidden, or without series"
        ledger.note(f"Not read ({reason}): {listed(unread, 8)}.")


def _without_skipped(sheet: Sheet, lines: Sequence[int], ledger: Ledger) -> Sheet:
    if not lines or not (skipped := np.isin(sheet.lines, lines)).any():
        return sheet
    ledger.drop_lines(sheet.lines[skipped].tolist(), "what skip_lines names")
    kept = sheet.take(np.flatnonzero(~skipped))
    return kept if kept.names else Sheet.of_columns(kept.where, kept.name, kept.columns, kept.lines, kept.separator)


def _contexts(tables: list[tuple[Table, Roles]], stem: str, options: TableOptions) -> list[Context]:
    """What each sheet's name stands for."""
    names = [table.body.name for table, _ in tables]
    meaning = options.sheets_are
    if not meaning and not any(roles.region for _, roles in tables) and are_country_names(set(names)):
        meaning = "regions"
    # Sheets named for years continue one series, so those names cannot name values.
    own_names = len(set(names)) > 1 and not all(re.fullmatch(r"(?i)(sheet)?[\d\W]+", name) for name in names)
    if meaning == "regions":
        return [Context(stem, region=name) for name in names]
    return [Context(name if own_names else stem, name if meaning else "") for name in names]
