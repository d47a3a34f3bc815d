"""From a table whose columns have their roles to observations."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import IntArray
from whyfore.common.errors import InputError, LimitError
from whyfore.indicators.choice import Request
from whyfore.indicators.fields import Field
from whyfore.indicators.labels import RowNames, name_rows
from whyfore.indicators.layout import SECTION, Table
from whyfore.indicators.naming import ByCell, Context, name_cells
from whyfore.indicators.observations import Ledger, Observations, Source, repeated, sort_with_order
from whyfore.indicators.options import TableOptions, setting
from whyfore.indicators.receipt import listed
from whyfore.indicators.regions import are_country_names
from whyfore.indicators.roles import Roles
from whyfore.indicators.rows import data_rows, filtered_rows, refuse_unnamed
from whyfore.indicators.times import Times, read_times
from whyfore.indicators.values import read_marks, read_spans, read_values, tell_cell_units

MOST_VALUES = 50_000_000


def extract(table: Table, roles: Roles, request: Request, context: Context, ledger: Ledger) -> Observations | None:
    """The table's observations, or None if the request leaves none."""
    options, body = request.options, table.body
    used = {*roles.values, *(one for _, one in roles.time)}
    remarks = [(one.label, place) for place, one in enumerate(roles.fields) if one not in used and one.label]
    origin = ledger.add_source(Source(body.where, body, remarks))
    ledger.drop_lines(table.note_lines, "notes below the table")
    roles = _with_regions_from_headings(roles, options)
    rows = filtered_rows(roles, request, body.where, origin, ledger)
    if not len(rows):
        return None
    times = read_times(roles, body, rows, options, ledger)
    kept = data_rows(table, roles, times, rows, origin, ledger)
    if not kept.all():
        rows, times = rows[kept], replace(times, rows=times.rows.take(np.flatnonzero(kept)))
    if not len(rows):
        return None
    single = len({one.heading.name for one in roles.values}) == 1
    names = name_rows(roles, rows, times.rows.codes, single or bool(roles.indicator))
    refuse_unnamed(table, roles, names, rows)
    _tell_layout(table, roles, names, ledger)
    indicators, regions = name_cells(table, roles, names, request, context, ledger)
    wanted = np.ones((len(roles.values), len(rows)), dtype=bool)
    for codes in (indicators, regions):
        if codes.table.min() < 0:
            wanted &= codes.table.take(codes.rows, axis=1) >= 0
    columns, chosen = np.flatnonzero(wanted.any(axis=1)), wanted.any(axis=0)
    choosing = options.indicators or options.regions
    ledger.drop(origin + rows[~chosen], "what was not chosen" if choosing else "totals or notes that name no indicator")
    if not len(columns):
        return None
    picked: slice | IntArray = slice(None) if chosen.all() else np.flatnonzero(chosen)
    rows = rows[picked]
    if len(columns) * len(rows) + ledger.value_count > MOST_VALUES:
        raise LimitError(
            f"{body.where}: {len(columns) * len(rows) + ledger.value_count:,} values are past the limit of "
            f"{MOST_VALUES:,}. Choose some with a setting such as {setting('indicators', ['NAME'])}."
        )
    ledger.value_count += len(columns) * len(rows)
    numbers = read_values(table, [roles.values[place] for place in columns], rows, options, ledger)
    if len(columns) > 1 and len(times.stamps) == len(regions.table) == indicators.table.shape[1] == 1:
        # Each column is an indicator, so sorting the rows once spares sorting all the cells later.
        across = np.argsort(indicators.table[columns % len(indicators.table), 0], kind="stable")
        down = _by_region_and_time(regions.rows[picked], times, picked)
        columns, rows, numbers = columns[across], rows[down], numbers.take(across, down)
        picked = down if chosen.all() else np.flatnonzero(chosen)[down]

    def cells(codes: ByCell) -> NDArray[Any]:
        own = codes.table if len(codes.table) == 1 else codes.table[columns]
        if own.min() == own.max():
            return repeated(own.flat[0], numbers.values.size)
        if own.shape[0] == len(columns) == 1 and (own[0] == np.arange(own.shape[1])).all():
            return codes.rows[picked].astype(own.dtype, copy=False)
        return np.broadcast_to(own.take(codes.rows[picked], axis=1), numbers.values.shape).ravel()

    frequencies, ordinals, spans = (times.stamps[:, :, part] for part in range(3))
    found = Observations(
        cells(indicators),
        cells(regions),
        cells(ByCell(frequencies.astype(np.int8), times.rows.codes)),
        cells(ByCell(ordinals, times.rows.codes)),
        np.tile(read_spans(roles.span, rows, body.where), len(columns))
        if roles.span
        else cells(ByCell(spans, times.rows.codes)),
        numbers.values.ravel(),
        np.tile(read_marks(roles.censored, rows), len(columns))
        if roles.censored
        else numbers.censored.ravel()
        if numbers.censored.any()
        else repeated(np.int8(0), numbers.values.size),
        np.tile(rows + origin, len(columns)) if len(columns) > 1 or origin else rows,
    )
    tell_cell_units(numbers, found, ledger)
    return _named_and_dated(found, [roles.values[place] for place in columns], ledger)


def _by_region_and_time(regions: IntArray, times: Times, picked: slice | IntArray) -> IntArray:
    ranks = np.argsort(np.argsort(times.stamps[0, :, 1]))
    keys = regions * len(ranks)
    keys += ranks.take(times.rows.codes[picked])
    return sort_with_order(keys)


def _with_regions_from_headings(roles: Roles, options: TableOptions) -> Roles:
    """Columns may be regions of one indicator."""
    names = {one.heading.name for one in roles.values} - {""}
    open_question = not roles.region and not options.columns_are and not any(one.heading.region for one in roles.values)
    if options.columns_are == "regions" or (open_question and len(names) > 1 and are_country_names(names)):
        headings = [replace(one.heading, name="", region=one.heading.name) for one in roles.values]
        values = [Field(heading, one.column) for heading, one in zip(headings, roles.values, strict=True)]
        return replace(roles, values=values, fields=[one for one in roles.fields if one not in roles.values])
    return roles


def _named_and_dated(found: Observations, fields: list[Field], ledger: Ledger) -> Observations:
    """Leave out unwanted cells, and the empty ones of periods that do not exist, such as 30 February."""
    if all(codes.min() >= 0 for codes in (found.indicators, found.regions, found.frequencies)):
        return found
    wanted, undated = (found.indicators >= 0) & (found.regions >= 0), found.frequencies < 0
    if (lost := undated & wanted & ~np.isnan(found.values)).any():
        cell = int(lost.argmax())
        raise InputError(
            f"{ledger.place(found.origins[cell])}: the value {found.values[cell]:g}, under "
            f"{fields[cell * len(fields) // len(lost)].label!r}, is for a period that does not exist. "
            "Correct the heading, or empty the cell."
        )
    return found.take(wanted & ~undated)


def _tell_layout(table: Table, roles: Roles, names: RowNames, ledger: Ledger) -> None:
    def quoted(fields: list[Field]) -> str:
        return listed(
            [
                repr(one.label) if one.label else f"column {roles.fields.index(one) + 1}"
                for one in fields
                if one in roles.fields
            ],
            8,
        )

    across = [one.heading.time for one in roles.values if one.heading.time]
    parts = [f"periods from {quoted([one for _, one in roles.time])}"] if roles.time else []
    parts += (
        [f"{'their parts' if parts else 'periods'} from the header ({across[0]} to {across[-1]})"] if across else []
    )
    parts += [f"indicators from {quoted(roles.indicator + names.used)}"] if roles.indicator + names.used else []
    parts += [f"regions from {quoted(roles.region)}"] if roles.region else []
    parts += ["regions from the header"] if any(one.heading.region for one in roles.values) else []
    parts += [f"values from {values}"] if not across and (values := quoted(roles.values)) else []
    sheet = table.body.where.partition(", sheet ")[2]
    ledger.note(f"{f'In the sheet {sheet}, took' if sheet else 'Took'} {'; '.join(parts)}.")
    taken: set[Field | None] = {
        *roles.values,
        *roles.indicator,
        *roles.region,
        *roles.parents,
        *roles.units,
        *names.used,
    }
    taken |= {roles.indicator_code, roles.region_code, roles.span, roles.censored, *(one for _, one in roles.time)}
    if unused := [
        one for one in roles.fields if one not in taken and one.label != SECTION and (one.label or one.is_numeric)
    ]:
        ledger.note(f"Columns not used: {quoted(unused)}.")
