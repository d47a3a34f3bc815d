"""A picture of where and when each pattern occurs."""

from typing import Any

import altair as alt
import pandas as pd

from whyfore.analysis.patterns.finding import Patterns
from whyfore.indicators import parse_period

_MOST_PATTERNS, _MOST_PLACES = 8, 20


def patterns_chart(patterns: Patterns) -> alt.VConcatChart:
    """A timeline by region for each pattern, or a bar for each document of each theme."""
    panels, dated = [], "start" in patterns.occurrences
    place, size = ("region", "periods") if dated else ("document", "passages")
    for name, description in patterns.table[["pattern", "description"]].head(_MOST_PATTERNS).itertuples(index=False):
        found = patterns.occurrences[patterns.occurrences["pattern"] == name].fillna({place: "everywhere"})
        totals = found.groupby(place)[size].sum()
        found = found[found[place].isin(totals.nlargest(_MOST_PLACES).index)]
        cut = f"The {_MOST_PLACES} {place}s with most of it, of {len(totals):,}" if len(totals) > _MOST_PLACES else ""
        title = alt.Title(f"{name}: {description}", subtitle=cut, anchor="start", frame="group", fontSize=12, limit=640)
        across: dict[str, Any] = {"x": alt.X("passages:Q", title="Passages").axis(tickMinStep=1)}
        if dated:
            found = found.assign(start=_moments(found["start"], 0), end=_moments(found["end"], 1))
            across = {"x": alt.X("start:T", title=None).scale(type="utc"), "x2": "end:T"}
        bars = alt.Chart(found, title=title, width=640, height=alt.Step(16)).mark_bar(color="#d6601d")
        panels.append(bars.encode(y=alt.Y(f"{place}:N", title=None).axis(ticks=False), **across))
    heading = "Where and when each pattern occurs" if dated else "Where each theme occurs"
    subtitle = "These describe the data. They are not causes." if panels else "None were found."
    title = alt.Title(heading, subtitle=subtitle, anchor="start", offset=14)
    return alt.VConcatChart(vconcat=panels, title=title, resolve={"scale": {"x": "shared"}})


def _moments(labels: pd.Series, later: int) -> pd.Series:
    """When each period starts, or the one `later` after it."""
    return labels.map({label: (parse_period(label) + later).start_time.tz_localize("UTC") for label in labels.unique()})
