"""From observations to series: one frequency each, one value a period, in a canonical order."""

from dataclasses import replace

import numpy as np
import pandas as pd

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.common.errors import InputError, LimitError
from whyfore.indicators import spacing
from whyfore.indicators.calendar import (
    FREQUENCIES,
    STEP_NAMES,
    day_bounds,
    first_days,
    ordinals_of_days,
    period_label,
    rows_by_frequency,
)
from whyfore.indicators.indicators import Indicators, Key, within
from whyfore.indicators.labels import Labels
from whyfore.indicators.observations import Ledger, Observations, sort_with_order
from whyfore.indicators.options import TableOptions, UnsettledError, setting
from whyfore.indicators.periods import FIRST_YEAR, LAST_YEAR
from whyfore.indicators.receipt import counted, listed
from whyfore.indicators.stamps import DAY, WEEK

_STEPS = list(STEP_NAMES.values())
_SENTINELS = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999, -32768)


def assemble(found: Observations, ledger: Ledger, options: TableOptions, weeks52: bool | None = None) -> Indicators:
    """Make series. `weeks52` is given where the observations come from series, whose frequencies are settled."""
    indicators = Labels.merged(found.indicators, list(ledger.indicators))
    regions = Labels.merged(found.regions, list(ledger.regions))
    found = replace(found, indicators=indicators.codes, regions=regions.codes)
    found = _in_order(found, len(regions.names), bool(weeks52))
    if weeks52 is None:
        _check_years(found, ledger, options)
        found = _without_sentinels(found, indicators.names, ledger) if options.missing is None else found
        found, weeks52 = _with_frequencies(found, options, ledger)
    if options.from_ or options.until:
        keep = within(found.frequencies, found.ordinals, found.spans, weeks52, options.from_, options.until)
        ledger.drop(found.origins[~keep], "values outside the chosen dates")
        found = found.take(keep)
        if not keep.any():
            raise InputError(f"{ledger.file}: no value lies within the chosen dates. Widen from and until.")
    found = _one_frequency_a_series(found, options, weeks52, len(regions.names), ledger)
    found = _one_value_a_period(found, options, weeks52, ledger, indicators.names, regions.names)
    starts = np.flatnonzero(_starts_series(found))
    firsts = zip(
        *(array[starts].tolist() for array in (found.indicators, found.regions, found.frequencies)), strict=True
    )
    keys = tuple(Key(indicators.names[i], regions.names[r] or None, FREQUENCIES[f]) for i, r, f in firsts)
    return Indicators(
        keys,
        np.append(starts, len(found.values)),
        np.ascontiguousarray(found.ordinals),
        np.ascontiguousarray(found.values),
        found.spans,
        np.ascontiguousarray(found.censored),
        weeks52=weeks52 and any(key.frequency == "W" for key in keys),
        about={name: ledger.about[name] for name in indicators.names if name in ledger.about},
        notes=tuple(ledger.notes),
        dropped=tuple(ledger.dropped),
        region_codes={name: ledger.region_codes[name] for name in regions.names if name in ledger.region_codes},
    )


def _days(found: Observations, weeks52: bool = False) -> IntArray:
    days = np.empty(len(found.ordinals), dtype=np.int64)
    for place, rows in rows_by_frequency(found.frequencies):
        if isinstance(rows, slice):
            return first_days(found.ordinals, FREQUENCIES[place], weeks52)
        days[rows] = first_days(found.ordinals[rows], FREQUENCIES[place], weeks52)
    return days


def _in_order(found: Observations, region_count: int, weeks52: bool) -> Observations:
    """Sorted by indicator, region and time."""
    alike = len(rows_by_frequency(found.frequencies)) == 1
    times = found.ordinals if alike else _days(found, weeks52)
    if _is_ordered(found.indicators, found.regions, times):
        return found
    least = int(times.min())
    time_bits = (int(times.max()) - least).bit_length()
    keys = found.indicators * region_count
    keys += found.regions
    keys <<= time_bits
    keys += times
    keys -= least
    rows = sort_with_order(keys)
    if not alike:
        return found.take(rows)
    ordinals = keys & ((1 << time_bits) - 1)  # unpacking is quicker than fetching by `rows`
    ordinals += least
    keys >>= time_bits
    indicators = keys // region_count
    keys -= indicators * region_count
    return found.take(rows, indicators=indicators, regions=keys, ordinals=ordinals)


def _is_ordered(*keys: IntArray) -> bool:
    tied = np.ones(len(keys[0]) - 1, dtype=bool)
    for key in keys:
        if (tied & (key[1:] < key[:-1])).any():
            return False
        tied &= key[1:] == key[:-1]
    return True


def _starts_series(found: Observations) -> BoolArray:
    changes = (found.indicators[1:] != found.indicators[:-1]) | (found.regions[1:] != found.regions[:-1])
    return np.concatenate([[True], changes])


def _check_years(found: Observations, ledger: Ledger, options: TableOptions) -> None:
    """Refuse years past the limits, and a lone year far from all others: both are likely slips of the hand."""
    ends = [
        first_days([found.ordinals[rows].min(), found.ordinals[rows].max()], FREQUENCIES[place])
        for place, rows in rows_by_frequency(found.frequencies)
    ]
    first, last = ordinals_of_days([np.min(ends), np.max(ends)], "Y") + 1970
    for side, stated, extreme in (("until", options.until, last), ("from", options.from_, first)):
        if stated or (last - first <= 50 and FIRST_YEAR <= extreme <= LAST_YEAR):
            continue
        years = ordinals_of_days(_days(found), "Y") + 1970
        others, origins = years[years != extreme], np.unique(found.origins[years == extreme])
        where = f"{ledger.place(origins[0])}: the year {extreme}"
        if not FIRST_YEAR <= extreme <= LAST_YEAR:
            line = setting(side, str(np.clip(extreme, FIRST_YEAR, LAST_YEAR)))
            raise LimitError(
                f"{where} is outside {FIRST_YEAR} to {LAST_YEAR}. Correct it, or leave such rows out with {line}"
            )
        gap = np.abs(others - extreme).min()
        if len(origins) == 1 and len(others) >= 3 and gap > max(50, 2 * np.ptp(others)):
            raise UnsettledError(
                f"{where} is {gap} years from any other. Correct it; or, if it is right,", setting(side, str(extreme))
            )


def _without_sentinels(found: Observations, names: list[str], ledger: Ledger) -> Observations:
    """-999 and the like mean no value, where all else is positive or far smaller."""
    values = found.values
    if not (values <= max(_SENTINELS)).any() or not (suspect := np.isin(values, _SENTINELS)).any():
        return found
    starts = np.flatnonzero(np.diff(found.indicators, prepend=-1))
    others = np.where(suspect, np.nan, values)
    lowest, largest = np.fmin.reduceat(others, starts), np.fmax.reduceat(np.abs(others), starts)
    absent = suspect & ~((lowest[found.indicators] < 0) & (largest[found.indicators] > -values / 2))
    if absent.any():
        codes = listed([f"{value:g}" for value in np.unique(values[absent])], 3)
        owners = listed([names[place] for place in np.unique(found.indicators[absent])], 3)
        ledger.note(
            f"{codes} was read as missing in {owners} ({counted(int(absent.sum()), 'cell')}); missing = [] keeps it."
        )
    return replace(found, values=np.where(absent, np.nan, values))


def _with_frequencies(found: Observations, options: TableOptions, ledger: Ledger) -> tuple[Observations, bool]:
    """Turn dates into the periods that they stand for."""
    dated = (found.frequencies == DAY) & (found.spans == 1)
    if not dated.any():
        return found, False
    rows: slice | BoolArray = slice(None) if dated.all() else dated
    days, owners, regions = found.ordinals[rows], found.indicators[rows], found.regions[rows]
    cuts = np.flatnonzero(owners[1:] != owners[:-1]) + 1
    parts = zip(*(np.split(array, cuts) for array in (days, regions, ~np.isnan(found.values[rows]))), strict=True)
    groups = [(spacing.Dates(own, of_series), valued) for own, of_series, valued in parts]
    chosen = [_STEPS.index(options.frequency)] * len(groups) if options.frequency else spacing.infer_frequencies(groups)
    if not dated.all() and not options.frequency:  # a date typed among months is a month
        for place, (owner, (dates, _)) in enumerate(zip(owners[[0, *cuts]], groups, strict=True)):
            written = found.frequencies[~dated & (found.indicators == owner)]
            if len(written) and dates.steps(ordinals_of_days(dates.days, FREQUENCIES[written.min()])).all():
                chosen[place] = int(written.min())
    month_parts = [
        spacing.month_part(dates) if kind <= WEEK and not options.frequency else None
        for (dates, _), kind in zip(groups, chosen, strict=True)
    ]
    chosen = [DAY if part else kind for part, kind in zip(month_parts, chosen, strict=True)]
    kinds = np.repeat(np.array(chosen, dtype=np.int8), [len(dates.days) for dates, _ in groups])
    weekly = days[kinds == WEEK]
    weeks52 = len(weekly) > 0 and not (found.frequencies == WEEK).any() and spacing.restarts_each_year(weekly)
    for place, own in rows_by_frequency(kinds):
        if place != DAY:
            ledger.note(f"Dates such as {period_label(int(days[own].max()), 'D')} stand for their {_STEPS[place]}s.")
    if weeks52:
        ledger.note("The weeks come 52 to a year, starting again each 1 January.")
    periods = np.empty_like(days)
    for ordinals, (dates, _), kind in zip(np.split(periods, cuts), groups, chosen, strict=True):
        moving = kind == WEEK and not weeks52 and not options.frequency
        ordinals[:] = (
            spacing.to_weeks(dates.days) if moving else ordinals_of_days(dates.days, FREQUENCIES[kind], weeks52)
        )
    if any(month_parts):
        spans = found.spans.copy()
        spans[rows] = _centre_in_month_parts(np.split(periods, cuts), month_parts, ledger)
        found = replace(found, spans=spans)
    if dated.all():
        return replace(found, frequencies=kinds, ordinals=periods), weeks52
    frequencies, ordinals = found.frequencies.copy(), found.ordinals.copy()
    frequencies[rows], ordinals[rows] = kinds, periods
    found = replace(found, frequencies=frequencies, ordinals=ordinals)
    return _in_order(found, int(found.regions.max()) + 1, weeks52), weeks52


def _centre_in_month_parts(groups: list[IntArray], parts: list[str | None], ledger: Ledger) -> IntArray:
    """Move the days of each group that has a part, such as the dekad, to its middle. Returns all groups' spans."""
    spans = [np.ones_like(days) for days in groups]
    for part, days, own in zip(parts, groups, spans, strict=True):
        if part:
            ledger.note(f"Dates such as {period_label(int(days.max()), 'D')} stand for their {part}s, as runs of days.")
            first, last = spacing.part_bounds(days, spacing.MONTH_PARTS[part])
            days[:], own[:] = (first + last) // 2, last - first + 1
    return np.concatenate(spans)


def _one_frequency_a_series(
    found: Observations, options: TableOptions, weeks52: bool, region_count: int, ledger: Ledger
) -> Observations:
    """A series takes its finest frequency. A longer period becomes a span, unless finer values cover part of it."""
    asked = _STEPS.index(options.frequency) if options.frequency else None
    own = found.frequencies
    if own.min() == own.max() and asked in (None, own[0]):
        return found
    fresh = _starts_series(found)
    series, starts, valued = np.cumsum(fresh) - 1, np.flatnonzero(fresh), ~np.isnan(found.values)
    finest = np.minimum.reduceat(np.where(valued, own, own + len(FREQUENCIES)), starts) % len(FREQUENCIES)
    target = (finest if asked is None else np.full_like(finest, asked))[series]
    if (target == own).all():
        return found
    first, last = day_bounds(own, found.ordinals, found.spans, weeks52)
    offsets = series * (last.max() - first.min() + 1) - first.min()
    keep = (own == target) | valued
    if asked is not None:  # where a series has the asked frequency, its finer rows are not wanted
        keep &= (own >= target) | ~np.logical_or.reduceat(own == target, starts)[series]
    for place in range(1, len(FREQUENCIES)):
        longer, finer = (own == place) & (own > target), keep & valued & (own < place)
        if longer.any():
            begins, ends = np.sort((offsets + first)[finer]), np.sort((offsets + last)[finer])
            overlaps = np.searchsorted(begins, (offsets + last)[longer], "right") - np.searchsorted(
                ends, (offsets + first)[longer]
            )
            keep[longer] &= overlaps == 0
    ledger.drop(
        found.origins[~keep & valued], "values at another frequency than their series (the setting frequency chooses)"
    )
    ordinals, spans = found.ordinals.copy(), found.spans.copy()
    for place, frequency in enumerate(FREQUENCIES):
        if (moved := (target == place) & (own != place)).any():
            inward = np.where(
                own[moved] == WEEK, 3, 3 * (place == WEEK) * (own[moved] > WEEK)
            )  # a week goes by its middle
            inward = inward * (place != DAY)
            start = ordinals_of_days(first[moved] + inward, frequency, weeks52)
            end = np.maximum(ordinals_of_days(last[moved] - inward, frequency, weeks52), start)
            ordinals[moved], spans[moved] = (start + end) // 2, end - start + 1
    found = replace(found, frequencies=target.astype(np.int8), ordinals=ordinals, spans=spans)
    return _in_order(found.take(keep), region_count, weeks52)


def _one_value_a_period(
    found: Observations, options: TableOptions, weeks52: bool, ledger: Ledger, indicators: list[str], regions: list[str]
) -> Observations:
    fresh = _starts_series(found)
    fresh[1:] |= found.ordinals[1:] != found.ordinals[:-1]
    if fresh.all():
        return found
    slots = np.cumsum(fresh) - 1
    shared = np.flatnonzero(~fresh | np.append(~fresh[1:], False))
    # Within a period, values rise and empty cells come last, so that no result depends on the order of the rows.
    order = np.arange(len(slots))
    keys = (found.origins, found.spans, found.censored, found.values, slots)
    order[shared] = shared[np.lexsort([key[shared] for key in keys])]
    found = found.take(order)
    later = ~fresh & ~np.isnan(found.values)
    differs = later.copy()
    differs[1:] &= (np.diff(found.values) != 0) | (np.diff(found.spans) != 0) | (np.diff(found.censored) != 0)
    if options.duplicates is None:
        if differs.any():
            raise _repeat_error(found, differs, slots, weeks52, ledger, indicators, regions)
        ledger.drop(found.origins[later], "repeats of another row's value")
        return found.take(fresh)
    values = pd.Series(found.values).groupby(slots).agg(options.duplicates).to_numpy()
    starts = np.flatnonzero(fresh)
    marks = np.sign(np.add.reduceat(found.censored.astype(np.int64), starts)).astype(np.int8)
    if later.any():
        periods = counted(len(np.unique(slots[later])), "period")
        ledger.note(f"Took the {options.duplicates} of the values in {periods} that had several.")
    return replace(found.take(fresh), values=np.where(np.isnan(found.values[starts]), np.nan, values), censored=marks)


def _repeat_error(
    found: Observations,
    differs: BoolArray,
    slots: IntArray,
    weeks52: bool,
    ledger: Ledger,
    indicators: list[str],
    regions: list[str],
) -> InputError:
    row = int(differs.argmax())
    pair = sorted((row - 1, row), key=lambda one: found.origins[one])
    (source, first), (other, second) = (ledger.locate(found.origins[one]) for one in pair)
    region, frequency = regions[found.regions[row]], FREQUENCIES[found.frequencies[row]]
    what = repr(indicators[found.indicators[row]]) + f" in {region!r}" * bool(region)
    when = "the week of " * (frequency == "W") + period_label(found.ordinals[row], frequency, weeks52)
    if source is other and source.body:
        where, cited = source.where, [f"on {source.body.line(one)}" for one in (first, second)]
    else:
        where, cited = ledger.file, [f"in {ledger.place(found.origins[one])}" for one in pair]
    values = " and ".join(f"{found.values[one]:.12g} {place}" for one, place in zip(pair, cited, strict=True))
    more = len(np.unique(slots[differs])) - 1
    cause = (
        f"{where}: {what} has two values for {when}: {values}" + f" (as do {more:,} more periods)" * (more > 0) + "."
    )
    if not source.body:
        line = setting("rename", {indicators[found.indicators[row]]: "ANOTHER NAME"})
        return InputError(f"{cause} Give one of the files the setting {line}, or from and until to keep them apart.")
    lines = [setting("duplicates", rule) for rule in ("mean", "sum")]
    if source.where != other.where:
        lines = [
            setting("sheet", source.body.name),
            setting("sheets_are", "regions"),
            setting("sheets_are", "indicators"),
        ]
    elif source is other:
        cells = [(heading, source.body.columns[place]) for heading, place in source.remarks]
        telling = [{heading: column.at(first)} for heading, column in cells if column.at(first) != column.at(second)]
        lines += [setting("where", one) for one in telling[:1]]
    return UnsettledError(f"{cause} Delete one; or, to combine them or choose,", *lines)
