"""One edge: its sentences, and its prior beside its posterior."""

from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr

from whyfore.common.arrays import FloatArray
from whyfore.graph.edge import Edge
from whyfore.graph.priors import SCORES
from whyfore.model.fitted import Fit
from whyfore.present.axes import Axis
from whyfore.present.briefing.drivers import sides
from whyfore.present.edges import edge_words
from whyfore.web.moment import Moment
from whyfore.web.snapshot import stamp

MOST_SENTENCES = 200  # on each side

_BINS = 160
_STATED = ("cause", "effect", "polarity", "standing", "adjective", "delay", "strength", "fixed", "curved")
_Z90 = 1.645


def account(now: Moment, cause: str, effect: str, region: str | None) -> dict[str, Any]:
    edge = now.snapshot.structure.graph.edge(cause, effect)
    region = now.region(region) if region and now.fitted else None
    row = now.row(edge, region)
    return {
        **{name: getattr(edge, name) for name in _STATED},
        "stamp": stamp(edge),
        "sides": [
            {"says": says, "count": len(found), "sentences": [one.statement for one in found[:MOST_SENTENCES]]}
            for says, found in sides(edge).items()
        ],
        "row": row,
        "words": row and edge_words(now.fit, row, region),
        "beliefs": row and _beliefs(now.fit, edge, row, region),
        "regions": _by_region(now.fit, edge) if row and len(now.fit.regions) > 1 else [],
    }


def sentence_count(edge: Edge) -> int:
    return sum(map(len, sides(edge).values()))


def _beliefs(fit: Fit, edge: Edge, row: dict[str, Any], region: str | None) -> dict[str, Any]:
    """For the words, the data and the result: a 90% range around the mean, and the chance in each of equal bins."""
    margin = _Z90 * row["data_sd"]
    ranges = {
        "words": [row["words_q05"], row["words_mean"], row["words_q95"]],
        "data": [row["data_mean"] - margin, row["data_mean"], row["data_mean"] + margin],
        "result": [row["q05"], row["mean"], row["q95"]],
    }
    reach = max(0.25, *np.abs(ranges["words"]), *np.abs(ranges["result"]))
    reach = 1.2 * float(np.clip(np.abs(np.nan_to_num(ranges["data"])).max(), reach, 2.5 * reach))
    bounds = np.linspace(-reach, reach, _BINS + 1)
    models = [fit.model(region)] if region else fit.models
    draws = np.concatenate([model.effect(edge.cause, edge.effect).strength for model in models])
    smoothing = max(0.9 * draws.std() * len(draws) ** -0.2 * _BINS / (2 * reach), 0.6)  # Silverman's rule, in bins
    masses: dict[str, FloatArray | None] = {
        "words": _prior(fit, edge, bounds),
        "data": np.diff(ndtr((bounds - row["data_mean"]) / row["data_sd"])),
        "result": gaussian_filter1d(np.histogram(draws, bounds)[0] / len(draws), smoothing),
    }
    known = {name: {"range": ends, "masses": masses[name]} for name, ends in ranges.items() if np.isfinite(ends).all()}
    return {"reach": reach, "ticks": Axis(-reach, reach, 0, 1000).ticks(), **dict.fromkeys(ranges), **known}


def _prior(fit: Fit, edge: Edge, bounds: FloatArray) -> FloatArray | None:
    if edge.fixed or (edge.strength is not None and len(fit.regions) > 1):  # the fit keeps only the first region's
        return None
    quantiles = fit.facts[fit.graph.edges.index(edge)].words
    return np.asarray(gaussian_filter1d(np.diff(np.interp(bounds, quantiles, ndtr(SCORES))), 1.5))


def _by_region(fit: Fit, edge: Edge) -> list[dict[str, Any]]:
    strengths = (model.effect(edge.cause, edge.effect).strength for model in fit.models)
    return [
        {"region": region, "range": [np.quantile(draws, 0.05), draws.mean(), np.quantile(draws, 0.95)]}
        for region, draws in zip(fit.regions, strengths, strict=True)
    ]
