"""Each indicator's settings: what the analyst declared, and the rest from its values."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from whyfore.common.errors import InputError, unknown_name
from whyfore.graph.graph import Graph
from whyfore.graph.stated import name_key
from whyfore.indicators import Series
from whyfore.model.settings import IndicatorSettings, validated

FEW_VALUES = 8


def link_indicators(declared: Mapping[str, Any], names: Collection[str], graph: Graph) -> dict[str, IndicatorSettings]:
    """Every indicator with its concept; the declared ones first, since a concept's first indicator anchors it."""
    concepts = {name_key(name): name for name in (*names, *graph.concepts)}
    settings = {}
    for name, given in [*declared.items(), *((name, dict[str, Any]()) for name in names if name not in declared)]:
        if name not in names:
            raise unknown_name("indicator", name, names, "indicators")
        one = validated(IndicatorSettings, given, f"Indicator {name!r}")
        if one.concept is None:
            concept = concepts[name_key(name)]
            concept = concept if concept in graph.concepts else name
        else:
            concept = concepts.setdefault(name_key(one.concept), one.concept)
        settings[name] = one.model_copy(update={"concept": concept})
    return dict(sorted(settings.items(), key=lambda item: item[1].direction == -1))


def completed(name: str, given: IndicatorSettings, series: Sequence[Series]) -> IndicatorSettings:
    """With its kind, bounds and cover filled in, and its values checked against them."""
    values = np.concatenate([one.values for one in series])
    distinct = np.unique(values[np.isfinite(values)])
    kind, low, high = given.kind, given.min, given.max
    most = float(distinct.max(initial=0))
    if kind is None:
        ends = (low or 0.0, (most or 1.0) if high is None else high)
        on_or_off = np.isin(distinct, ends).all() and np.isfinite(values).sum() >= FEW_VALUES
        kind = "switch" if on_or_off and (high is not None or not distinct.all()) else "amount"
    if high is None:
        high = {"switch": most or 1.0, "share": 1.0 if most <= 1 else 100.0}.get(kind, np.inf)
    if low is None:
        low = 0.0 if kind in ("count", "share", "switch") or ((distinct >= 0).all() and high > 0) else -np.inf
    for one in series:
        outside = np.flatnonzero((one.values < low) | (one.values > high))
        if len(outside):
            place = f"{one.periods()[outside[0]]}" + (f" in {one.region}" if one.region else "")
            raise InputError(
                f"Indicator {name!r} is {one.values[outside[0]]:g} at {place}, outside its range of {low:g} to "
                f"{high:g}. Mend the value, or change the indicator's min or max."
            )
    if (given.transform not in (None, "none") and low == -np.inf) or (given.transform == "logit" and high == np.inf):
        raise InputError(f"Indicator {name!r}: the transform {given.transform!r} needs a min, and logit a max too.")
    covers = given.covers or ("total" if kind == "count" else "mean")
    return given.model_copy(update={"kind": kind, "min": low, "max": high, "covers": covers})
