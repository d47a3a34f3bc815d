"""Regional series with known patterns."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from whyfore.indicators import Indicators, Series

FIRST_MONTH = pd.Period("2010-01", "M").ordinal
NAMES = ("rain", "pasture", "price", "hunger", "wasting", "aid", "vouchers", "clashes")


def series(name, region, values, frequency="M", first=FIRST_MONTH):
    count = len(values)
    spans, censored = np.ones(count, np.int64), np.zeros(count, np.int8)
    return Series(name, region, frequency, first + np.arange(count), np.asarray(values, float), spans, censored)


def background(rng, regions, months, memory):
    """Independent series, each with a trend, a season and autocorrelated noise of unit variance."""
    noise = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=(len(NAMES), regions, months + 50)))
    time = np.arange(months)
    return noise[..., 50:] + 50 + 0.02 * time + 3 * np.sin(2 * np.pi * time / 12)


def indicators(values):
    return Indicators.from_series(
        series(name, f"region {place + 1}", one)
        for name, by_region in zip(NAMES, values, strict=True)
        for place, one in enumerate(by_region)
    )


def unrelated(seed, regions=6, months=120, memory=0.85):
    return indicators(background(np.random.default_rng(seed), regions, months, memory))


def droughts(seed, regions=6, months=120):
    """Droughts lower rain and pasture. They raise hunger and wasting too, unless aid and vouchers are high.

    Gives the data, and where and when the droughts are.
    """
    rng = np.random.default_rng(seed)
    values = background(rng, regions, months, 0.3)
    drought, relief = ((rng.random((regions, months // 2)) < share).repeat(2, axis=1) for share in (0.2, 0.22))
    values[0:2] -= 4 * drought
    values[3:5] += 4 * (drought & ~relief)
    values[5:7] += 4 * relief
    return indicators(values), drought
