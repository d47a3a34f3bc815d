"""One edge in plain words and real units."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from whyfore.graph.edge import Edge
from whyfore.model.fitted import Fit
from whyfore.present.drawing import stroke
from whyfore.present.fans import unit_of
from whyfore.present.words import amount, counted, span, with_unit

_SURE = 0.9
_SIZES = ((0.5, "strong"), (0.25, "moderate"), (0.1, "weak"), (0.0, "very weak"))
_VERBS = {1: "raises", -1: "lowers"}


@dataclass(frozen=True)
class EdgeWords:
    """An edge's `claim` ("A rise in rain lowers hunger"), its `size` in a word, and a sentence on each of its sides.

    `direction` is 0 where the fit cannot tell.
    """

    direction: int
    claim: str
    size: str
    words: str
    data: str
    result: str


def edge_words(fit: Fit, row: Mapping[str, Any], region: str | None = None) -> EdgeWords:
    """For one row of `fit.edges(region)`."""
    edge = fit.graph.edge(row["cause"], row["effect"])
    direction, doubt = stroke(edge, row).direction, "probably " if 1 - _SURE < row["p_positive"] < _SURE else ""
    verb = doubt + _VERBS[direction] if direction else "has no clear effect on"
    return EdgeWords(
        direction,
        f"A rise in {edge.cause} {verb} {edge.effect}",
        _size(row["mean"]),
        _words_say(edge),
        _data_say(row),
        _result(fit, row, region, direction),
    )


def _size(strength: float) -> str:
    return next(word for least, word in _SIZES if abs(strength) >= least)


def _words_say(edge: Edge) -> str:
    denied = edge.none > max(edge.up, edge.down)
    said = "does not affect" if denied else _VERBS.get(edge.polarity, "may raise or lower")
    agreeing = [one for one in edge.evidence if one.sign == (0 if denied else edge.polarity or None)] or edge.evidence
    # A sentence that is copied from one report into another counts once.
    documents = len(set({one.statement.sentence.casefold(): one.statement.document for one in agreeing}.values()))
    if edge.standing == "stated":
        return f"The analyst states that it {said} {edge.effect}."
    source = "One report says" if documents == 1 else f"{documents:,} reports say"
    balance = ", on balance," if edge.polarity and len({one.sign for one in edge.evidence} - {None}) > 1 else ""
    return f"{source}{balance} that it {said} {edge.effect}."


def _data_say(row: Mapping[str, Any]) -> str:
    mean, sd = row["data_mean"], row["data_sd"]
    if row["words_only"] or not np.isfinite(mean):
        return "The data say nothing of it."
    if abs(mean) < 1.645 * sd:
        return "The data alone show little or no effect." if sd < 0.08 else "The data alone cannot tell which way."
    return f"The data alone show a {_size(mean)} {'rise' if mean > 0 else 'fall'}."


def _swing(fit: Fit, concept: str, region: str | None) -> tuple[str, float] | None:
    """A concept's indicator, and how far it moves for one standard deviation; over regions, the median."""
    models, place = [fit.model(region)] if region else fit.models, fit.concepts.index(concept)
    readings = [model.nodes[anchor].reading for model in models if (anchor := model.anchors[place]) is not None]
    known = [reading for reading in readings if reading]
    return (known[0].name, float(np.median([1 / one.scale.typical_slope for one in known]))) if known else None


def _result(fit: Fit, row: Mapping[str, Any], region: str | None, direction: int) -> str:
    cause, effect = _swing(fit, row["cause"], region), _swing(fit, row["effect"], region)
    push, times = f"A typical rise in {row['cause']}", 1.0
    if cause and (settings := fit.indicators[cause[0]]).kind == "switch":
        push, times = f"Switching {cause[0]} on", 2 * (settings.direction or 1)
    elif cause:
        size = with_unit(amount(abs(cause[1]), abs(cause[1])), unit_of(fit, cause[0]))
        push = f"A {'rise' if cause[1] > 0 else 'fall'} of {size} in {cause[0]}"
    name, unit = (effect[0], unit_of(fit, effect[0])) if effect else (row["effect"], "% of its usual swing")
    mean, *ends = (row[column] * times * (effect[1] if effect else 100) for column in ("mean", "q05", "q95"))
    low, high = sorted(ends)
    if not direction:
        return f"{push}, if it lasts, could move {name} by anything from {with_unit(span(low, high), unit)}."
    delay = round(row["delay"])
    when = f"after about {counted(delay, fit.step)}" if delay else f"within the {fit.step}"
    size = with_unit(amount(abs(mean), max(high - low, abs(mean))), unit)
    return f"{push}, if it lasts, {_VERBS[1 if mean > 0 else -1]} {name} by about {size}, {when}."
