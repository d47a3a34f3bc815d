"""The indicator and region of each cell, from its row, its column, its sheet and the settings."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import IntArray
from whyfore.indicators.choice import Request, tidy_name
from whyfore.indicators.labels import Labels, RowNames, groups, one_row_each
from whyfore.indicators.layout import Table
from whyfore.indicators.observations import Ledger, places
from whyfore.indicators.receipt import About, listed
from whyfore.indicators.roles import Roles, is_nameless
from whyfore.indicators.vocabulary import split_unit


@dataclass(frozen=True)
class Context:
    """What a table's place in its file says of it."""

    fallback: str  # the name of values that have none
    indicator: str = ""
    region: str = ""


class ByCell(NamedTuple):
    """A number for each cell, which is `table[column, rows[row]]`. One row of `table` serves all columns alike."""

    table: NDArray[Any]
    rows: IntArray


def name_cells(
    table: Table, roles: Roles, names: RowNames, request: Request, context: Context, ledger: Ledger
) -> tuple[ByCell, ByCell]:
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
    measures = {one.heading.name: one for one in sorted(roles.values, key=lambda one: one.heading.name)}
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
            final = tidy_name(options.rename.get(name, name))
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
    return ByCell(indicators, kinds), ByCell(regions, names.region.codes)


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
