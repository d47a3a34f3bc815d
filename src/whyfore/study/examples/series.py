"""The examples' series, which are made when a study is created."""

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray

_MONTHS = pd.period_range("2013-01", "2024-12", freq="M")
# The share of a year's rain that falls in each month: a long rainy season from March and a short one from October.
_RAINY_SEASONS = np.array([2, 3, 10, 21, 14, 5, 3, 3, 5, 13, 15, 6]) / 100
# Each district's rain in a year (mm), maize price (dollars a kilogram) and clashes in a month.
_DISTRICTS = {"Highlands": (880, 0.34, 2.0), "Riverside": (620, 0.38, 6.0), "Drylands": (390, 0.47, 4.0)}


def us_economy() -> pd.DataFrame:
    """Quarterly series for 1960 to 2009 from statsmodels' public-domain macrodata, all in percent."""
    from statsmodels.datasets import macrodata

    source = macrodata.load_pandas().data
    over_a_year = 100 * source.pct_change(4)
    table = pd.DataFrame(
        {
            "quarter": [f"{year:.0f}-Q{part:.0f}" for year, part in zip(source.year, source.quarter, strict=True)],
            "GDP growth": over_a_year.realgdp,
            "investment growth": over_a_year.realinv,
            "consumption growth": over_a_year.realcons,
            "CPI inflation": over_a_year.cpi,
            "Treasury bill rate": source.tbilrate,
            "unemployment rate": source.unemp,
        }
    )
    return table.dropna().round(2)


def food_security() -> pd.DataFrame:
    """Monthly series for three imaginary districts, generated from the story that the example's notes tell."""
    rng = np.random.default_rng(7)
    weather = _wandering(rng, 0.8)
    return pd.concat(_district(name, weather, rng) for name in _DISTRICTS)


def _district(name: str, weather: FloatArray, rng: np.random.Generator) -> pd.DataFrame:
    """Each driver is made in standard deviations, and then put into its own units."""
    yearly_rain, usual_price, usual_clashes = _DISTRICTS[name]
    season = _RAINY_SEASONS[_MONTHS.month - 1]
    rain = 0.8 * weather + 0.6 * _wandering(rng, 0.3)
    conflict = _wandering(rng, 0.85)
    vegetation = 0.9 * _spread(rain, 1, 2) + 0.4 * _wandering(rng, 0.6)
    price = -0.7 * _spread(vegetation, 1, 3) + 0.3 * _spread(conflict, 0, 2) + 0.45 * _wandering(rng, 0.85)
    hunger = 0.65 * _spread(price, 0, 2) + 0.35 * _spread(conflict, 0, 2) + 0.35 * _wandering(rng, 0.8)
    greenness = np.log(yearly_rain / 1000) + 3 * (_spread(season, 1, 2) - season.mean()) + 0.25 * vegetation
    phase = np.clip(np.round(2.3 + 0.8 * hunger + (620 - yearly_rain) / 700), 1, 5)
    return pd.DataFrame(
        {
            "month": _MONTHS.astype(str),
            "district": name,
            "rainfall": (yearly_rain * season * np.exp(0.35 * rain)).round(1),
            "NDVI": (1 / (1 + np.exp(-greenness))).round(3),
            "maize price": (usual_price * np.exp(0.18 * price)).round(3),
            "clashes": rng.poisson(usual_clashes * np.exp(0.55 * conflict)),
            "IPC phase": pd.Series(phase, dtype="Int64").where(_MONTHS.month % 4 == 2),
        }
    )


def _wandering(rng: np.random.Generator, memory: float) -> FloatArray:
    """A first-order autoregression with a standard deviation of 1."""
    values = rng.standard_normal(len(_MONTHS))
    for month in range(1, len(values)):
        values[month] = memory * values[month - 1] + np.sqrt(1 - memory**2) * values[month]
    return values


def _spread(values: FloatArray, first_lag: int, last_lag: int) -> FloatArray:
    """The mean of the values from `first_lag` to `last_lag` months before."""
    return np.asarray(np.mean([np.roll(values, lag) for lag in range(first_lag, last_lag + 1)], axis=0))


DATA = {"us-economy": ("us-quarterly.csv", us_economy), "food-security": ("generated-series.csv", food_security)}
