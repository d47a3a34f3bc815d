"""Which indicator and region each row belongs to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from whyfore.common.arrays import IntArray
from whyfore.indicators import vocabulary
from whyfore.indicators.choice import key_of_tidy, tidy_name
from whyfore.indicators.fields import Field
from whyfore.indicators.roles import Roles

_LONGEST_HANDY_NAME = 40
_MOST_BREAKDOWNS = 2000


@dataclass(frozen=True)
class Labels:
    """A text for each row, as places in a list of distinct texts."""

    codes: IntArray
    names: list[str]

    @classmethod
    def blank(cls, count: int) -> Labels:
        return cls(np.zeros(count, dtype=np.int64), [""])

    @classmethod
    def merged(cls, codes: IntArray, names: Sequence[str]) -> Labels:
        """Names that differ only in case and spacing become one, in their commonest spelling. Unused ones go."""
        counts = np.bincount(codes, minlength=len(names)) if len(names) > 1 else np.ones(len(names), np.int64)
        forms = [tidy_name(name) for name in names]
        keys = [key_of_tidy(form) for form in forms]
        used = [one for one in zip(keys, forms, counts.tolist(), strict=True) if one[2]]
        chosen = {key: form for key, form, _ in used}
        if len(chosen) < len(used):
            totals: Counter[tuple[str, str]] = Counter()
            for key, form, count in used:
                totals[key, form] += count
            chosen = dict(sorted(totals, key=lambda one: (-totals[one], len(one[1].encode()), one[1].swapcase()))[::-1])
        order = sorted(chosen, key=chosen.__getitem__)
        places = {key: place for place, key in enumerate(order)}
        moves = np.array([places.get(key, 0) for key in keys], np.int64)
        return cls(
            codes if (moves == np.arange(len(moves))).all() else moves.take(codes), [chosen[key] for key in order]
        )

    def at(self, rows: IntArray) -> list[str]:
        return [self.names[code] for code in self.codes[rows].tolist()]

    def take(self, rows: IntArray) -> Labels:
        return Labels(self.codes[rows], self.names)


def groups(*codes: IntArray) -> IntArray:
    """A number from 0 for each combination of codes."""
    return reduce(
        lambda left, right: pd.factorize(left * (int(right.max(initial=0)) + 1) + right)[0],
        codes,
        np.zeros_like(codes[0]),
    )


def group_count(*codes: IntArray) -> int:
    return int(groups(*codes).max(initial=-1)) + 1


def one_row_each(codes: IntArray) -> IntArray:
    """A row of each code."""
    rows = np.zeros(int(codes.max(initial=-1)) + 1, dtype=np.int64)
    rows[codes] = np.arange(len(codes))
    return rows


def joined(parts: Sequence[Labels], between: str, count: int) -> Labels:
    """The labels of several columns as one."""
    if len(parts) < 2:
        return parts[0] if parts else Labels.blank(count)
    codes = groups(*(part.codes for part in parts))
    rows = one_row_each(codes)
    texts = zip(*(part.at(rows) for part in parts), strict=True)
    return Labels.merged(codes, [between.join(dict.fromkeys(filter(None, own))) for own in texts])


def filled_down(one: Field) -> IntArray:
    """A column's codes, where an empty cell repeats the one above it."""
    codes = one.column.coded[0]
    return codes[np.maximum.accumulate(np.arange(len(codes)) * one.column.filled())]


def labels_of(one: Field, rows: IntArray) -> Labels:
    """A column's text. If it names each block of rows only on its first, as merged cells do, that holds for all."""
    codes, names = one.column.coded
    if "" in names:
        written = codes[one.column.filled()]
        blanks = len(codes) - len(written)
        if names[codes[0]] and blanks >= max(len(written), 2) and np.diff(written).all():
            codes = filled_down(one)
    return Labels.merged(codes if len(rows) == len(codes) else codes[rows], names)


@dataclass(frozen=True)
class RowNames:
    """What the label columns say of each row."""

    indicator: Labels
    qualifier: Labels  # such as "Retail, KG", where the indicator comes in several kinds
    description: Labels
    unit: Labels
    region: Labels
    region_codes: dict[str, str]
    used: list[Field]


def name_rows(roles: Roles, rows: IntArray, times: IntArray, with_units: bool) -> RowNames:
    """Name the chosen rows. `times` codes the part of the period that each row gives."""
    count = len(rows)
    region = _regions(roles, rows)
    indicator = joined([labels_of(one, rows) for one in roles.indicator], ", ", count)
    description = Labels.blank(count)
    if roles.indicator_code:
        indicator, description = _by_code(roles.indicator_code, indicator, rows), indicator
    unit = joined([_unit(one, rows) for one in roles.units if with_units], "/", count)
    parting: list[Labels] = []
    used: list[Field] = []
    for one, kind in [*((one, labels_of(one, rows)) for one in roles.breakdowns), (None, unit)]:
        keys = [indicator.codes, region.codes, *(part.codes for part in parting)]
        if len(kind.names) > 1 and (kind := _where_it_varies(kind, groups(*keys), indicator)).names != [""]:
            parting.append(kind)
            used += [one] if one else []
    if roles.others:
        series = groups(indicator.codes, region.codes, *(part.codes for part in parting))
        for one, kind in _telling_repeats_apart(roles.others, rows, groups(series, times)):
            parting.append(_where_it_varies(kind, indicator.codes, indicator, blank_counts=True))
            used.append(one)
    codes = {}
    if roles.region_code:
        first = one_row_each(region.codes)
        codes = dict(zip(region.at(first), labels_of(roles.region_code, rows).at(first), strict=True))
    return RowNames(indicator, joined(parting, ", ", count), description, unit, region, codes, used)


def _unit(one: Field, rows: IntArray) -> Labels:
    labels = labels_of(one, rows)
    if not one.is_numeric:
        return Labels.merged(labels.codes, ["" if name.casefold() == "units" else name for name in labels.names])
    powers = "mult" in vocabulary.words(one.label)
    return Labels.merged(labels.codes, [f"10^{name}" if powers and name.strip("0") else "" for name in labels.names])


def _regions(roles: Roles, rows: IntArray) -> Labels:
    """The finest region; a wider one where that is empty, and both where two places share a name."""
    region = joined([labels_of(one, rows) for one in roles.region], ", ", len(rows))
    for parent in (labels_of(one, rows) for one in roles.parents):
        stated = np.array([bool(name) for name in parent.names])[parent.codes]
        known = np.flatnonzero(stated)
        namesakes = _varies(parent.codes[known], region.codes[known], len(region.names))
        namesakes |= np.array([not name for name in region.names])
        if namesakes.any():
            wider = Labels.merged(np.where(namesakes[region.codes], parent.codes + 1, 0), ["", *parent.names])
            region = joined([region, wider], ", ", len(rows))
    return region


def _by_code(code_field: Field, names: Labels, rows: IntArray) -> Labels:
    """A code such as SP.POP.TOTL names its indicator. A bare number does so only where the name is a sentence."""
    given = labels_of(code_field, rows)
    codes = groups(given.codes, names.codes)
    first = one_row_each(codes)
    pairs = list(zip(given.at(first), names.at(first), strict=True))
    shared = {name for name, count in pd.Series([name for _, name in pairs]).value_counts().items() if count > 1}
    stem = " ".join(vocabulary.stem(code_field.label))

    def chosen(code: str, name: str) -> str:
        if not code.isdecimal():
            return code or name
        return name if 0 < len(name) <= _LONGEST_HANDY_NAME and name not in shared else f"{stem} {code}"

    return Labels.merged(codes, [chosen(*pair) for pair in pairs])


def _varies(codes: IntArray, within: IntArray, count: int) -> np.ndarray:
    """For each group, whether its rows have more than one code."""
    some = np.zeros(count, dtype=np.int64)
    some[within] = codes
    return np.bincount(within[some[within] != codes], minlength=count) > 0


def _where_it_varies(kind: Labels, within: IntArray, indicator: Labels, blank_counts: bool = False) -> Labels:
    """The labels for those indicators in which they vary within some group, and nothing for the others."""
    stated = np.flatnonzero(np.array([bool(name) or blank_counts for name in kind.names])[kind.codes])
    varying = _varies(kind.codes[stated], within[stated], int(within.max()) + 1)[within]
    affected = np.bincount(indicator.codes[varying], minlength=len(indicator.names)) > 0
    return Labels.merged(np.where(affected[indicator.codes], kind.codes + 1, 0), ["", *kind.names])


def _telling_repeats_apart(others: Sequence[Field], rows: IntArray, slots: IntArray) -> list[tuple[Field, Labels]]:
    """The columns that explain why a series has several rows a period; none if they fail to, or only by chance."""
    distinct = before = int(slots.max()) + 1
    repeats = len(rows) - distinct
    if repeats < max(0.05 * len(rows), 1):
        return []
    chosen = []
    for one in others:
        kind = labels_of(one, rows)
        if 1 < len(kind.names) <= _MOST_BREAKDOWNS and (count := group_count(slots, kind.codes)) > distinct:
            chosen.append((one, kind))
            slots, distinct = groups(slots, kind.codes), count
    explained = distinct - before >= 0.95 * repeats
    # Rows that list events, each with its own text, are not a breakdown.
    kinds = group_count(*(kind.codes for _, kind in chosen)) if chosen else len(rows) + 1
    return chosen if explained and (2 * kinds <= len(rows) or before * kinds == len(rows)) else []
