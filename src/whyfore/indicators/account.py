"""Drawing up the receipt."""

from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import IntArray
from whyfore.indicators.calendar import STEP_NAMES, first_days, period_label
from whyfore.indicators.indicators import Indicators
from whyfore.indicators.receipt import About, Dropped, Receipt, counted, listed
from whyfore.indicators.series import Series

_SERIES = ["indicator", "region", "frequency", "first", "last", "values", "gaps", "missing", "censored"]
_INDICATORS = [
    "indicator",
    "description",
    "unit",
    "file",
    "frequency",
    "regions",
    "first",
    "last",
    "values",
    "gaps",
    "censored",
]
_MOST_GAP_SENTENCES = 8
_SATURDAY = 2  # 1 January 1970, day 0, was a Thursday


def receipt_of(data: Indicators) -> Receipt:
    rows = [_series_row(one) for one in data.series()]
    series = pd.DataFrame(rows, columns=[*_SERIES, "start", "end"])
    by_indicator: dict[str, list[Any]] = {}
    for row in series.itertuples(index=False):
        by_indicator.setdefault(row.indicator, []).append(row)
    indicators = pd.DataFrame(
        [_indicator_row(own, data.about.get(name, About())) for name, own in by_indicator.items()], columns=_INDICATORS
    )
    files = {note.file for note in data.notes} | {one.file for one in data.dropped}

    def of(file: str) -> str:
        return f"{file}: " if len(files) > 1 and file else ""

    sentences = [_summary(data, series), *(of(note.file) + note.text for note in data.notes), *_gap_sentences(series)]
    for one in data.dropped:
        lines = f" ({'line' if one.rows == 1 else 'lines'} {one.lines})" * bool(one.lines)
        sentences.append(f"{of(one.file)}Left out, in {counted(one.rows, 'row')}{lines}: {one.reason}.")
    return Receipt(indicators, series[_SERIES], pd.DataFrame(data.dropped, columns=Dropped._fields), tuple(sentences))


def _series_row(one: Series) -> tuple[object, ...]:
    valued = ~np.isnan(one.values)
    ordinals = one.ordinals[valued]
    head = (one.indicator, one.region, STEP_NAMES[one.frequency])
    if not len(ordinals):
        return (*head, "", "", 0, 0, "", 0, np.inf, -np.inf)
    gaps = _gaps(ordinals, one.spans[valued], one.frequency)
    days = first_days(ordinals[[0, -1]], one.frequency, one.weeks52).tolist()
    ends = ordinals[[0, -1]].tolist()
    if one.frequency == "D":  # a dekad's middle day would be a strange place to start
        ends = days = [int(one.first_days()[valued][0]), int(one.last_days()[valued][-1])]
    first, last, *missing = (period_label(int(n), one.frequency, one.weeks52) for n in (*ends, *gaps[:3]))
    return (
        *head,
        first,
        last,
        len(ordinals),
        len(gaps),
        listed(missing, 3, len(gaps)),
        np.count_nonzero(one.censored),
        *days,
    )


def _gaps(ordinals: IntArray, spans: IntArray, frequency: str) -> IntArray:
    """The periods between the first value and the last that none covers. A series of weekdays lacks no weekend."""
    if ordinals[-1] - ordinals[0] + 1 == len(ordinals):
        return ordinals[:0]
    size = ordinals[-1] - ordinals[0] + 1
    opens = np.bincount(np.maximum(ordinals - (spans - 1) // 2 - ordinals[0], 0), minlength=size)
    closes = np.bincount(ordinals + spans // 2 + 1 - ordinals[0], minlength=size)[:size]
    gaps = ordinals[0] + np.flatnonzero(np.cumsum(opens - closes) == 0)
    if frequency == "D" and len(ordinals) >= 5 and ((ordinals - _SATURDAY) % 7 > 1).all():
        gaps = gaps[(gaps - _SATURDAY) % 7 > 1]
    return np.asarray(gaps)


def _indicator_row(rows: list[Any], about: About) -> tuple[object, ...]:
    return (
        rows[0].indicator,
        about.description,
        about.unit,
        about.file,
        ", ".join(dict.fromkeys(row.frequency for row in rows)),
        sum(isinstance(row.region, str) for row in rows),
        min(rows, key=lambda row: row.start).first,
        max(rows, key=lambda row: row.end).last,
        *(sum(getattr(row, name) for row in rows) for name in ("values", "gaps", "censored")),
    )


def _summary(data: Indicators, series: pd.DataFrame) -> str:
    count = int(series["values"].sum())
    if not count:
        return "No values were read."
    places = f" in {counted(len(data.regions), 'region')}" * bool(data.regions)
    steps = listed([step for step in STEP_NAMES.values() if (series.frequency == step).any()], 5)
    first, last = series["first"][series.start.idxmin()], series["last"][series.end.idxmax()]
    values = f"{counted(count, 'value')} of {counted(len(data.names), 'indicator')}"
    return f"Read {values}{places}, by {steps}, from {first} to {last}."


def _gap_sentences(series: pd.DataFrame) -> list[str]:
    def named(rows: pd.DataFrame) -> list[str]:
        pairs = zip(rows.indicator, rows.region, strict=True)
        return [f"{name} in {region}" if isinstance(region, str) else name for name, region in pairs]

    gappy, empty = series[series.gaps > 0], series[series["values"] == 0]
    if len(gappy) <= _MOST_GAP_SENTENCES:
        sentences = [
            f"{name} has no value for {missing}." for name, missing in zip(named(gappy), gappy.missing, strict=True)
        ]
    else:
        sentences = [
            f"{len(gappy):,} series have gaps, which stay missing: {counted(gappy.gaps.sum(), 'period')} in all."
        ]
    if len(empty):
        sentences.append(f"There are no values at all for {listed(named(empty.head(3)), 3, len(empty))}.")
    if censored := int(series.censored.sum()):
        sentences.append(f"Limits such as <2.5 are kept as values, with a mark ({censored:,} of them).")
    return sentences
