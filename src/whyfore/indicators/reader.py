"""From a file or a DataFrame to indicator series."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfore.indicators.calendar import first_days, frequency_of, ordinals_of_days
from whyfore.indicators.indicators import Indicators
from whyfore.indicators.series import Series


def read_indicators(source: Path | str | pd.DataFrame, **options: Any) -> Indicators:
    """Read a tidy (time, indicator, value, perhaps region) or wide table."""
    table = source
    if not isinstance(table, pd.DataFrame):
        table = pd.read_csv(source, dtype=str, keep_default_na=False)
    if "value" not in table:
        table = table.melt([name for name in ("time", "region") if name in table], var_name="indicator")
    codes, texts = pd.factorize(table["time"].astype(str))
    periods = [parse_period(text) for text in texts]
    frequency, ordinals = frequency_of(periods[0]), np.array([period.ordinal for period in periods])
    weeks52 = False
    if frequency == "D" and len(ordinals) > 1 and (step := np.diff(np.sort(ordinals)).min()) >= 7:
        frequency = "W" if step < 28 else "M" if step < 89 else "Q" if step < 365 else "Y"
        offsets = ordinals - first_days(ordinals_of_days(ordinals, "Y"), "Y")
        weeks52 = frequency == "W" and len(set(ordinals % 7)) > 1 and not (offsets % 7).any()
        ordinals = ordinals_of_days(ordinals, frequency, weeks52)
    values = pd.to_numeric(table["value"], errors="coerce").to_numpy(float)
    groups = table.groupby(["indicator", "region"] if "region" in table else "indicator").indices
    return Indicators.from_series(
        Series(
            *(key if isinstance(key, tuple) else (key, None)),
            frequency,
            ordinals[codes[rows]],
            values[rows],
            np.ones(len(rows), np.int64),
            np.zeros(len(rows), np.int8),
            weeks52,
        )
        for key, rows in groups.items()
    )


def parse_period(text: str) -> pd.Period:
    """The period that a text names."""
    return pd.Period(text)
