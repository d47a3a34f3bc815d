"""Small generated systems with known answers, and their quick fits."""

from functools import cache

import numpy as np
import pandas as pd

import whyfore

LOOPED = [("rain", "crop", 1), ("crop", "price", -1), ("rain", "price", -1), ("price", "hunger", 1)]
LOOPED += [("hunger", "conflict", 1), ("conflict", "price", 1), ("aid", "hunger", -1)]
BENT = {"price": {"transform": "log"}, "crop": {"min": 0, "max": 1, "transform": "logit"}, "rain": {"min": 0}}
STRAIGHT = {name: {"transform": "none", "min": -np.inf} for name in ("rain", "crop", "price", "hunger", "conflict")}


def graph_of(edges, **columns):
    return whyfore.Graph.from_edges(pd.DataFrame(edges, columns=["cause", "effect", "polarity"]).assign(**columns))


def monthly(columns, start="2010-01"):
    table = pd.DataFrame(columns)
    return table.assign(month=pd.period_range(start, periods=len(table), freq="M").astype(str))


def looped_series(seed=0, months=120):
    rng = np.random.default_rng(seed)
    rain, crop, price, hunger, conflict = rng.standard_normal((5, months)) * 0.6
    rain += np.sin(np.arange(months) * np.pi / 6)
    for t in range(1, months):
        crop[t] += 0.7 * rain[t - 1]
        price[t] += -0.5 * crop[t] - 0.2 * rain[t] + 0.4 * conflict[t - 1]
        hunger[t] += 0.7 * price[t - 1]
        conflict[t] += 0.5 * hunger[t - 1]
    return monthly(
        {
            "rain": 50 + 10 * rain,
            "crop": 1 / (1 + np.exp(-crop)),
            "price": np.exp(0.4 * price),
            "hunger": 30 + 5 * hunger,
            "conflict": 20 + 3 * conflict,
        }
    )


@cache
def straight_fit():
    """A loop and a concept without data, with no transform, bound or curve, so that effects superpose."""
    return whyfore.fit(graph_of(LOOPED), looped_series(), indicators=STRAIGHT, quick=True)


@cache
def bent_fit():
    """The same in two regions, with transforms, bounds, a curved edge and an ordered scale."""
    table = pd.concat(looped_series(seed, 72).assign(region=name) for seed, name in enumerate(["north", "south"]))
    table["phase"] = np.clip(np.round((table.pop("hunger") - 30) / 5 + 3), 1, 5)
    graph = graph_of(LOOPED, curved=["yes" if edge[:2] == ("rain", "crop") else "" for edge in LOOPED])
    phase = {"concept": "hunger", "kind": "ordinal", "min": 1, "max": 5}
    return whyfore.fit(graph, table, indicators={**BENT, "phase": phase}, quick=True)
