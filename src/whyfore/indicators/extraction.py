"""From a table whose columns have their roles to observations."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.errors import InputError, LimitError
from whyfore.common.numbers import AMBIGUOUS, DECORATED, NUMBER, UNREAD, Numbers, read_numbers
from whyfore.indicators.choice import Choice
from whyfore.indicators.labels import Labels, RowNames, groups, labels_of, name_rows, one_row_each
from whyfore.indicators.layout import SECTION, Table
from whyfore.indicators.observations import Ledger, Observations, Source, places, repeated
from whyfore.indicators.options import TableOptions, UnsettledError, setting
from whyfore.indicators.receipt import About, listed
from whyfore.indicators.regions import are_country_names
from whyfore.indicators.roles import Field, Roles, is_nameless, named_fields
from whyfore.indicators.times import Times, read_times
from whyfore.indicators.vocabulary import split_unit

MOST_VALUES = 50_000_000
_SUMMARY = re.compile(
    r"(?i)\b((sub|grand ?)?totals?|totale?|sum|summe|average|avg|mean|median|moyenne|promedio|mittel\w*|gesamt|annual|"
    r"min(imum)?|max(imum)?|std|ytd|all|change|growth|normal|m13)\b|^year$"
)


@dataclass(frozen=True)
class Request:
    """What is wanted of all the tables of a file."""

    options: TableOptions
    indicators: Choice
    regions: Choice
    filters: dict[str, Choice]


@dataclass(frozen=True)
class Context:
    """What a table's place in its file says of it."""

    fallback: str  # the name of values that have none
    indicator: str = ""
    region: str = ""


class _ByCell(NamedTuple):
    """A number for each cell, which is `table[column, rows[row]]`. One row of `table` serves all columns alike."""

    table: NDArray[Any]
    rows: IntArray


def extract(table: Table, roles: Roles, request: Request, context: Context, ledger: Ledger) -> Observations | None:
    """The table's observations, or None if the request leaves none."""
    options, body = request.options, table.body
    used = {*roles.values, *(one for _, one in roles.time)}
    remarks = [(one.label, place) for place, one in enumerate(roles.fields) if one not in used and one.label]
    origin = ledger.add_source(Source(body.where, body, remarks))
    roles = _with_regions_from_headings(roles, options)
    rows = _filtered(roles, request, body.where, origin, ledger)
    if not len(rows):
        return None
    times = read_times(roles, body, rows, options, ledger)
    kept = _data_rows(table, roles, times, rows, origin, ledger)
    if not kept.all():
        rows, times = rows[kept], replace(times, rows=times.rows.take(np.flatnonzero(kept)))
    if not len(rows):
        return None
    single = len({one.heading.name for one in roles.values}) == 1
    names = name_rows(roles, rows, times.rows.codes, single or bool(roles.indicator))
    _refuse_unnamed(table, roles, names, rows)
    _tell_layout(table, roles, names, ledger)
    indicators, regions = _name_cells(table, roles, names, request, context, ledger)
    wanted = np.ones((len(roles.values), len(rows)), dtype=bool)
    for codes in (indicators, regions):
        if codes.table.min() < 0:
            wanted &= codes.table.take(codes.rows, axis=1) >= 0
    columns, chosen = np.flatnonzero(wanted.any(axis=1)), wanted.any(axis=0)
    ledger.drop(origin + rows[~chosen], "indicators or regions that were not chosen")
    if not len(columns):
        return None
    picked = slice(None) if chosen.all() else chosen
    rows = rows[picked]
    if len(columns) * len(rows) + ledger.value_count > MOST_VALUES:
        raise LimitError(
            f"{body.where}: {len(columns) * len(rows) + ledger.value_count:,} values are past the limit of "
            f"{MOST_VALUES:,}. Choose some with a setting such as {setting('indicators', ['NAME'])}."
        )
    ledger.value_count += len(columns) * len(rows)
    numbers = _numbers(table, [roles.values[place] for place in columns], rows, options, ledger)

    def cells(codes: _ByCell) -> NDArray[Any]:
        own = codes.table if len(codes.table) == 1 else codes.table[columns]
        if own.min() == own.max():
            return repeated(own.flat[0], numbers.values.size)
        return np.broadcast_to(own.take(codes.rows[picked], axis=1), numbers.values.shape).ravel()

    frequencies, ordinals, spans = (times.stamps[:, :, part] for part in range(3))
    found = Observations(
        cells(indicators),
        cells(regions),
        cells(_ByCell(frequencies.astype(np.int8), times.rows.codes)),
        cells(_ByCell(ordinals, times.rows.codes)),
        np.tile(_spans(roles.span, rows, body.where), len(columns))
        if roles.span
        else cells(_ByCell(spans, times.rows.codes)),
        numbers.values.ravel(),
        np.tile(_marks(roles.censored, rows), len(columns)) if roles.censored else numbers.censored.ravel(),
        np.tile(rows + origin, len(columns)) if len(columns) > 1 or origin else rows,
    )
    _tell_cell_units(numbers, found, ledger)
    return _named_and_dated(found, [roles.values[place] for place in columns], ledger)


def _with_regions_from_headings(roles: Roles, options: TableOptions) -> Roles:
    """Columns may be regions of one indicator."""
    names = {one.heading.name for one in roles.values} - {""}
    open_question = not roles.region and not options.columns_are and not any(one.heading.region for one in roles.values)
    if options.columns_are == "regions" or (open_question and len(names) > 1 and are_country_names(names)):
        headings = [replace(one.heading, name="", region=one.heading.name) for one in roles.values]
        values = [Field(heading, one.column) for heading, one in zip(headings, roles.values, strict=True)]
        return replace(roles, values=values, fields=[one for one in roles.fields if one not in roles.values])
    return roles


def _filtered(roles: Roles, request: Request, where: str, origin: int, ledger: Ledger) -> IntArray:
    rows = np.arange(len(roles.values[0].column))
    keep = np.ones(len(rows), dtype=bool)
    for heading, choice in request.filters.items():
        labels = labels_of(named_fields([heading], roles.fields, where)[0], rows)
        wanted = np.array([choice.wants(name) for name in labels.names], dtype=bool)[labels.codes]
        ledger.drop(origin + rows[keep & ~wanted], f"values whose {heading} is not {' or '.join(choice.wanted or ())}")
        keep &= wanted
    return rows if keep.all() else rows[keep]


def _data_rows(table: Table, roles: Roles, times: Times, rows: IntArray, origin: int, ledger: Ledger) -> BoolArray:
    """Leave out notes and totals. Any other row that has numbers must have a period."""
    body = table.body
    doubtful = ~times.readable() if roles.time else _lone_or_last(roles, rows, body.lines)
    if not doubtful.any():
        return ~doubtful
    suspects = np.flatnonzero(doubtful)
    kinds = read_numbers([one.column.take(rows[suspects]) for one in roles.values], body.separator).kinds
    numeric = np.isin(kinds, (NUMBER, DECORATED, AMBIGUOUS)).any(axis=0)
    ledger.drop(origin + rows[suspects[~numeric]], "notes or labels")
    if not roles.time:
        doubtful[suspects[numeric]] = False
        return ~doubtful
    labels = [one for one in roles.fields[:3] if one not in roles.values and one.column.is_text]
    for row, text in zip(rows[suspects[numeric]], times.rows.at(suspects[numeric]), strict=True):
        if not _SUMMARY.search(text or " ".join(one.column.at(row) for one in labels)):
            cause = f"{text!r} is not a period such as 2019, 2019-03 or 15/03/2019" if text else "there is no period"
            raise UnsettledError(
                f"{body.where}, {body.line(row)}: {cause}. Correct it; or, to leave the row out,",
                setting("skip_lines", [int(body.lines[row])]),
            )
    ledger.drop(origin + rows[suspects[numeric]], "totals or averages")
    return ~doubtful


def _lone_or_last(roles: Roles, rows: IntArray, lines: IntArray) -> BoolArray:
    """Where periods run across: rows with one label and nothing else, and those after the last gap."""
    valued = np.any([one.column.filled() for one in roles.values], axis=0)
    labels = [one.column.filled() for one in roles.fields if not one.heading.time and one.label != SECTION]
    doubtful = ~valued & (np.sum(labels, axis=0) <= max(len(labels) // 2, 1))
    gaps = np.flatnonzero(np.diff(lines) > 1)
    if len(gaps := gaps[gaps > len(lines) - 40]):
        doubtful[gaps[0] + 1 :] = True
    return np.asarray(doubtful[rows])


def _refuse_unnamed(table: Table, roles: Roles, names: RowNames, rows: IntArray) -> None:
    if roles.indicator and "" in names.indicator.names:
        unnamed = rows[names.indicator.codes == names.indicator.names.index("")]
        valued = np.any([one.column.take(unnamed).filled() for one in roles.values], axis=0)
        if valued.any():
            row = unnamed[valued.argmax()]
            raise UnsettledError(
                f"{table.body.where}, {table.body.line(row)}: this row names no indicator. Name one; or, to leave it out,",
                setting("skip_lines", [int(table.body.lines[row])]),
            )


def _name_cells(
    table: Table, roles: Roles, names: RowNames, request: Request, context: Context, ledger: Ledger
) -> tuple[_ByCell, _ByCell]:
    """The indicator and the region of each cell; -1 if it is not wanted."""
    options = request.options
    kinds = (
        groups(names.indicator.codes, names.qualifier.codes)
        if len(names.qualifier.names) > 1
        else names.indicator.codes
    )
    first = one_row_each(kinds)
    units = _units_by_kind(kinds, first, names.unit)
    texts = list(
        zip(names.indicator.at(first), names.qualifier.at(first), names.description.at(first), units, strict=True)
    )
    measures = {one.heading.name: one for one in roles.values[::-1]}
    by_measure = {}
    for measure, one in measures.items():
        own = "" if is_nameless(one) and len(measures) == 1 else measure
        title, title_unit = split_unit(table.title) if one.heading.time or one.heading.region else ("", "")
        codes = []
        for label, qualifier, description, unit in texts:
            base = label or own or options.name or context.indicator or title or context.fallback
            extras = [qualifier, own if label and len(measures) > 1 else "", context.indicator if label or own else ""]
            name = f"{base} ({', '.join(filter(None, extras))})" if any(extras) else base
            if options.name and not label and len(measures) == 1:
                name = options.name + name.removeprefix(base)
            description = description or one.heading.description or (one.label if own and one.label != own else "")
            final = options.rename.get(name, name)
            if (label or not roles.indicator) and request.indicators.wants(
                final, name, base, description, label and _code_of(label)
            ):
                unit = one.heading.unit or (unit if one.heading.name == roles.values[0].heading.name else "")
                unit = unit or split_unit(description or label)[1] or title_unit
                ledger.about.setdefault(final, About(unit, description * (description != final), ledger.file))
                codes.append(int(places(ledger.indicators, [final])[0]))
            else:
                codes.append(-1)
        by_measure[measure] = np.array(codes, dtype=np.int64)
    headings = [one.heading for one in roles.values]
    indicators = np.array([by_measure[heading.name] for heading in headings[: 1 if len(measures) == 1 else None]])
    by_region = {
        region: _region_codes(names, region or context.region, request, ledger)
        for region in {h.region for h in headings}
    }
    regions = np.array([by_region[heading.region] for heading in headings[: 1 if len(by_region) == 1 else None]])
    return _ByCell(indicators, kinds), _ByCell(regions, names.region.codes)


def _code_of(label: str) -> str:
    """The number in a name such as "item 210041"."""
    return found[1] if (found := re.fullmatch(r"[a-z ]+ (\d+)", label)) else ""


def _units_by_kind(kinds: IntArray, first: IntArray, unit: Labels) -> list[str]:
    found: list[set[str]] = [set() for _ in first]
    first = one_row_each(groups(kinds, unit.codes)) if len(unit.names) > 1 else first
    for kind, name in zip(kinds[first].tolist(), unit.at(first), strict=True):
        found[kind].add(name)
    return [listed(sorted(own - {""}), 3, last=", ") for own in found]


def _region_codes(names: RowNames, of_column: str, request: Request, ledger: Ledger) -> IntArray:
    options = request.options
    written = [", ".join(filter(None, [name, of_column])) or options.region or "" for name in names.region.names]
    final = [options.rename_regions.get(name, name) for name in written]
    codes = {
        new: names.region_codes[old] for old, new in zip(written, final, strict=True) if names.region_codes.get(old)
    }
    ledger.region_codes |= codes
    return np.where(request.regions.wants_regions(final, codes), places(ledger.regions, final), -1)


def _numbers(table: Table, fields: list[Field], rows: IntArray, options: TableOptions, ledger: Ledger) -> Numbers:
    body = table.body
    columns = [one.column if len(rows) == len(body.lines) else one.column.take(rows) for one in fields]
    numbers = read_numbers(columns, body.separator, options.decimal, options.missing or ())
    faulty = (numbers.kinds >= UNREAD) | np.isinf(numbers.values)
    if faulty.any():
        row, column = np.argwhere(faulty.T)[0]
        text = columns[column].at(row)
        where = f"{body.where}, {body.line(rows[row])}" + f", column {fields[column].label!r}" * bool(
            fields[column].label
        )
        if numbers.kinds[column, row] == AMBIGUOUS:
            raise UnsettledError(
                f"{where}: the mark in {text!r} may be a decimal mark or group thousands, and the other numbers do "
                "not settle which. To name the decimal mark,",
                setting("decimal", ","),
                setting("decimal", "."),
            )
        words = dict.fromkeys([*(options.missing or ()), *(columns[c].at(r) for r, c in np.argwhere(faulty.T)[:200])])
        raise UnsettledError(
            f"{where}: {text[:80]!r} is not a number. Correct it; or, if it means that there is no value,",
            setting("missing", [word[:80] for word in words][: 5 + len(options.missing or ())]),
        )
    if numbers.decimal:
        marks = ("a comma", "a full stop") if numbers.decimal == "," else ("a full stop", "a comma")
        ledger.note("In numbers, {} was read as the decimal mark, and {} as grouping thousands.".format(*marks))
    decorated = (numbers.kinds == DECORATED) & (numbers.censored == 0)
    if flagged := np.count_nonzero(decorated):
        row, column = np.argwhere(decorated.T)[0]
        example = f"{columns[column].at(row)!r} as {numbers.values[column, row]:.12g}"
        ledger.note(
            f"Values written with letters or signs were read as plain numbers ({flagged:,} of them): {example}."
        )
    return numbers


def _spans(one: Field, rows: IntArray, where: str) -> IntArray:
    spans: FloatArray = np.nan_to_num(read_numbers([one.column.take(rows)]).values[0], nan=1)
    if ((spans < 1) | (spans > 1000) | (spans % 1 > 0)).any():
        raise InputError(f"{where}: the column 'span' must count periods, from 1 to 1,000. Correct it, or rename it.")
    return spans.astype(np.int64)


def _marks(one: Field, rows: IntArray) -> np.ndarray:
    codes, texts = one.column.coded
    return np.array([(text == ">") - (text == "<") for text in texts], dtype=np.int8)[codes[rows]]


def _tell_cell_units(numbers: Numbers, found: Observations, ledger: Ledger) -> None:
    """A unit that the cells carry is their indicator's, if their column holds only one."""
    for unit, owners in zip(numbers.units, found.indicators.reshape(numbers.values.shape), strict=True):
        if unit and owners.min() == owners.max() >= 0:
            name = list(ledger.indicators)[owners[0]]
            ledger.about[name] = ledger.about[name]._replace(unit=ledger.about[name].unit or unit)


def _named_and_dated(found: Observations, fields: list[Field], ledger: Ledger) -> Observations:
    """Leave out unwanted cells, and the empty ones of periods that do not exist, such as 30 February."""
    if min(found.indicators.min(), found.regions.min(), found.frequencies.min()) >= 0:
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
    taken = {*roles.values, *roles.indicator, *roles.region, *roles.parents, *roles.units, *names.used}
    taken |= {roles.indicator_code, roles.region_code, roles.span, roles.censored, *(one for _, one in roles.time)}
    if unused := [
        one for one in roles.fields if one not in taken and one.label != SECTION and (one.label or one.is_numeric)
    ]:
        ledger.note(f"Columns not used: {quoted(unused)}.")
