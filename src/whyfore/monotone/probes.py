"""Sweeps as one table, so that a model in any other program can be audited through files."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from whyfore.common.errors import InputError
from whyfore.monotone.auditing import Sweep
from whyfore.monotone.columns import find_column
from whyfore.monotone.targets import known_numbers

_MARKS = ["probe_column", "probe_sign", "probe_row", "probe_step"]


def probe_table(sweeps: Iterable[Sweep]) -> pd.DataFrame:
    """Every probe, marked with its place, so that the rows may come back in any order."""
    parts = []
    for sweep in sweeps:
        marks = sweep.column, sweep.sign, sweep.probes.index, np.arange(len(sweep.probes)) % sweep.steps
        parts.append(sweep.probes.assign(**dict(zip(_MARKS, marks, strict=True))))
    return pd.concat(parts, ignore_index=True)


def scored_sweeps(table: pd.DataFrame, prediction: str) -> Iterator[tuple[Sweep, pd.DataFrame]]:
    """The sweeps of a probe table to which the column `prediction` has been added."""
    try:
        column, sign, row, step = (find_column(mark, table.columns) for mark in _MARKS)
    except InputError as error:
        raise InputError(f"It lacks the columns that `whyfore monotone probe` adds: {', '.join(_MARKS)}.") from error
    prediction = find_column(prediction, table.columns)
    if table.empty:
        raise InputError("It has no rows.")
    table = table.assign(**{name: known_numbers(table[name]) for name in (prediction, sign, row, step)})
    for name, probes in table.groupby(column, sort=False, dropna=False):
        probes, steps = probes.sort_values([row, step]), int(probes[step].max()) + 1
        if steps < 1 or len(probes) % steps or (probes[step] != np.arange(len(probes)) % steps).any():
            raise InputError(f"Some probes of {name!r} are missing or repeated. Score every row once.")
        probes = probes.set_axis(probes[row].to_numpy(int))
        yield Sweep(find_column(name, table.columns), int(probes[sign].iloc[0]), steps, probes), probes[[prediction]]
