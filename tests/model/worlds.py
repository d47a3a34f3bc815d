"""Generated series whose true effects are known."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import whyfore


def graph(*edges, **columns):
    """From (cause, effect, polarity) rows, and any further columns of edges.csv."""
    return whyfore.Graph.from_edges(pd.DataFrame(edges, columns=["cause", "effect", "polarity"]).assign(**columns))


def wander(rng, steps, memory=0.6):
    """A first-order autoregression with a deviation of 1."""
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=steps + 50))[50:]


def tidy(series, start="2000-01", freq="M", region=None):
    times = pd.period_range(start, periods=len(next(iter(series.values()))), freq=freq).astype(str)
    table = pd.DataFrame({"time": times, **series}).melt("time", var_name="indicator").dropna()
    return table if region is None else table.assign(region=region)


def farm(seed=0, steps=150, effect=0.8):
    """Rain raises the harvest at once, which lowers the price two months later. Wages are apart."""
    rng = np.random.default_rng(seed)
    rain = wander(rng, steps + 2)
    harvest = effect * rain + 0.4 * wander(rng, steps + 2, 0.3)
    price = -0.7 * harvest[:-2] + 0.4 * wander(rng, steps, 0.3)
    return {
        "rain": 100 + 10 * rain[2:],
        "harvest": 50 + 5 * harvest[2:],
        "price": 20 + 2 * price,
        "wages": 9 + wander(rng, steps),
    }


FARM = ("rain", "harvest", 1), ("harvest", "price", -1)
