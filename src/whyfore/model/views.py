"""A fit's draws as tables: levels and rates, the transition matrix, response curves, and ArviZ's form."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError, WhyforeError
from whyfore.graph.edge import Edge
from whyfore.model.convergence import CHAINS
from whyfore.model.dynamics import Dynamics
from whyfore.model.timeline import Timeline

_CURVE_POINTS = 41


def states(model: Dynamics, timeline: Timeline) -> pd.DataFrame:
    levels, deviations = model.levels.astype(np.float64)
    concepts, steps = np.nonzero(np.isfinite(levels))
    columns = {"level": levels, "level_sd": deviations, "rate": np.diff(levels, prepend=np.nan)}
    labels = {"concept": np.array(model.concepts)[concepts], "time": timeline.periods(steps)}
    return pd.DataFrame(labels | {name: column[concepts, steps] for name, column in columns.items()})


def transition(model: Dynamics, draw: int, straight: bool) -> pd.DataFrame:
    """Rows are the next state and columns the present one, apart from shocks, seasons and bends.

    Differencing the equations gives rate = Σ β·w·(the causes' rates) + own rate. Solving that for the edges that act
    within a step sums over their paths, without listing any.
    """
    if not 0 <= draw < model.draws:
        raise InputError(f"There is no draw {draw}; the fit has {model.draws:,}, counted from 0.")
    nodes, count = model.nodes[: len(model.concepts)], len(model.concepts)
    memories = [np.array([2.0, -1.0]) if straight else node.memory[:, draw].astype(np.float64) for node in nodes]
    rates = max((effect.last_lag for node in nodes for effect in node.effects), default=0)
    own_rates = max(max(map(len, memories)) - 1, 1)
    kinds = [("level", 0), *(("rate", lag) for lag in range(rates)), ("own level", 0)]
    kinds += [("own rate", lag) for lag in range(own_rates)]
    now = dict(zip(kinds, np.split(np.eye(len(kinds) * count), len(kinds)), strict=True))

    phi = np.array([np.pad(memory, (0, own_rates + 1 - len(memory))) for memory in memories])
    own_rate = (phi.sum(axis=1, keepdims=True) - 1) * now["own level", 0]
    own_rate -= sum(phi[:, lag + 1 :].sum(axis=1, keepdims=True) * now["own rate", lag] for lag in range(own_rates))
    slopes = np.zeros((rates + 1, count, count))
    for index, node in enumerate(nodes):
        for effect in node.effects:
            slopes[effect.first_lag : effect.last_lag + 1, index, effect.source] = effect.weights()[:, draw]
    pushes = own_rate + sum(slopes[lag + 1] @ now["rate", lag] for lag in range(rates))
    newest = {"rate": np.linalg.solve(np.eye(count) - slopes[0], pushes), "own rate": own_rate}

    def following(kind: str, lag: int) -> FloatArray:
        if kind.endswith("level"):
            return np.asarray(now[kind, 0] + newest[kind.replace("level", "rate")])
        return np.asarray(now[kind, lag - 1] if lag else newest[kind])

    labels = [(kind, lag, concept) for kind, lag in kinds for concept in model.concepts]
    index = pd.MultiIndex.from_tuples(labels, names=["state", "lag", "concept"])
    return pd.DataFrame(np.vstack([following(*kind) for kind in kinds]), index, index)


def curve(model: Dynamics, cause: str, effect: str) -> pd.DataFrame:
    """The effect's usual level as the cause goes from its least to its greatest, with all else as usual."""
    edge, levels = model.effect(cause, effect), model.levels[0, model.concepts.index(cause)]
    known = levels[np.isfinite(levels)].astype(np.float64)
    known = known if len(known) and np.ptp(known) > 0.5 else np.array([-2.0, 2.0])
    grid = np.linspace(known.min(), known.max(), _CURVE_POINTS)
    shape = np.tile(grid[:, None], model.draws)
    shape = edge.curve(shape) if edge.curve else shape
    nearest = np.abs(known[:, None] - grid).argmin(axis=1)
    response = edge.strength * (shape - np.bincount(nearest, minlength=len(grid)) @ shape / len(known))

    def in_units(name: str, scores: FloatArray) -> FloatArray:
        anchor = model.anchors[model.concepts.index(name)]
        reading = None if anchor is None else model.nodes[anchor].reading
        return reading.scale.smooth_values(scores) if reading else scores

    bands = np.quantile(in_units(effect, response), [0.05, 0.5, 0.95], axis=1)
    return pd.DataFrame({"cause": in_units(cause, grid), "q05": bands[0], "q50": bands[1], "q95": bands[2]})


def to_arviz(
    edges: Sequence[Edge], regions: Sequence[str | None], models: Sequence[Dynamics], notes: Sequence[str]
) -> Any:
    try:
        import arviz
    except ImportError as error:
        raise WhyforeError("to_arviz needs ArviZ. Install Whyfore with its `arviz` extra.") from error
    effects = [[model.effect(edge.cause, edge.effect) for edge in edges] for model in models]
    concepts, draws = models[0].concepts, models[0].draws
    variables = {
        "strength": ("edge", [[effect.strength for effect in own] for own in effects]),
        "delay": ("edge", [[effect.mean_delay() for effect in own] for own in effects]),
        "noise": ("concept", [[node.noise for node in model.nodes[: len(concepts)]] for model in models]),
    }
    coords = {"edge": [f"{edge.cause} → {edge.effect}" for edge in edges], "concept": list(concepts)}
    by_region = {} if regions == (None,) else {"region": list(regions)}
    posterior, dims = {}, {}
    for name, (dim, values) in variables.items():
        if coords[dim]:
            chains = np.array(values, dtype=np.float64).reshape(len(models), -1, CHAINS, draws // CHAINS)
            posterior[name] = chains.transpose(2, 3, 0, 1) if by_region else chains[0].transpose(1, 2, 0)
            dims[name] = [*by_region, dim]
    groups = posterior if arviz.__version__.startswith("0.") else {"posterior": posterior}
    result = arviz.from_dict(groups, coords=coords | by_region, dims=dims)
    result.posterior.attrs["notes"] = " ".join(notes)
    return result
