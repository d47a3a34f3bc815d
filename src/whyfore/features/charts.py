"""Pictures of a fit. Each is a grid, cut down to what a page can show."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

_MOST_ITEMS, _MOST_COLUMNS, _MOST_ROWS = 24, 60, 100
_BLUE, _ORANGE = "#2166ac", "#d6601d"


def features_chart(features: pd.DataFrame, effects: pd.DataFrame) -> alt.Chart:
    """What each feature adds to each column."""
    names = _with_shares(features)
    shown = effects[effects["feature"].isin(names)]
    strongest = shown["standardised"].abs().groupby(shown["column"], sort=False).max().nlargest(_MOST_COLUMNS)
    shown = shown[shown["column"].isin(strongest.index)]
    cells = pd.DataFrame(
        {"y": shown["feature"].map(names), "x": shown["column"].map(str), "value": shown["standardised"]}
    )
    reach = float(strongest.max()) if len(strongest) else 1.0
    scale = alt.Scale(domain=[-reach, 0, reach], range=[_BLUE, "white", _ORANGE], interpolate="lab")
    notes = ["In standard deviations of the column; in probits for yes or no."]
    notes += _cut("commonest", len(names), len(features), "features")
    notes += _cut("most affected", len(strongest), effects["column"].nunique(), "columns")
    colour = alt.Color("value:Q", scale=scale, title="Effect")
    return _grid(cells, colour, "What each feature adds to each column", notes, "Feature (share of rows)", None)


def categories_chart(features: pd.DataFrame, categories: pd.DataFrame, links: pd.DataFrame) -> alt.Chart:
    """Which features each category carries and inhibits."""
    across, down = _with_shares(features), _with_shares(categories)
    effects = links.set_index(["category", "feature"])["effect"].to_dict()
    cells = pd.DataFrame(
        [(down[c], across[f], effects.get((c, f), "no link")) for c in down for f in across],
        columns=["y", "x", "value"],
    )
    scale = alt.Scale(domain=["carries", "inhibits", "no link"], range=[_ORANGE, _BLUE, "#f0f0f0"])
    notes = _cut("commonest", len(down), len(categories), "categories")
    notes += _cut("commonest", len(across), len(features), "features")
    colour = alt.Color("value:N", scale=scale, title=None)
    title = "What each category does to each feature"
    return _grid(cells, colour, title, notes, "Category (share of rows)", "Feature (share of rows)")


def memberships_chart(presence: pd.DataFrame, memberships: pd.DataFrame, row_names: list[str]) -> alt.Chart:
    """Which rows have each feature and belong to each category, with like rows together."""
    chances = pd.concat([presence.iloc[:, :_MOST_ITEMS], memberships.iloc[:, :_MOST_ITEMS]], axis=1)
    order = np.lexsort([np.arange(len(chances)), *(chances.to_numpy() < 0.5).T[::-1]])
    order = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_ROWS)).astype(int)]
    cells = pd.DataFrame(
        {
            "y": np.repeat([row_names[row] for row in order], chances.shape[1]),
            "x": np.tile(chances.columns, len(order)),
            "value": chances.to_numpy()[order].ravel(),
        }
    )
    notes = [f"{len(order)} evenly spaced rows of {len(chances):,}."] if len(order) < len(chances) else []
    colour = alt.Color("value:Q", scale=alt.Scale(domain=[0, 1], range=["#f7f7f7", _BLUE]), title="Probability")
    title = "Each row's features (F)" + (" and categories (C)" if memberships.shape[1] else "")
    return _grid(cells, colour, title, notes, None, None, row_height=11)


def _with_shares(items: pd.DataFrame) -> dict[str, str]:
    return {name: f"{name} ({share:.0%})" for name, share in items["share"].head(_MOST_ITEMS).items()}


def _cut(which: str, shown: int, total: int, things: str) -> list[str]:
    return [f"The {shown} {which} of {total:,} {things}."] if 0 < shown < total else []


def _grid(
    cells: pd.DataFrame, colour: Any, title: str, notes: list[str], down: str | None, across: str | None,
    row_height: int = 20,
) -> alt.Chart:  # fmt: skip
    heading = alt.Title(title, subtitle=notes if len(cells) else "None were found.", anchor="start", offset=10)
    chart = alt.Chart(cells, title=heading, width=alt.Step(22), height=alt.Step(row_height))
    grid: alt.Chart = chart.mark_rect(stroke="white", strokeWidth=0.5).encode(
        alt.X("x:N", sort=None, title=across).axis(orient="top", labelAngle=-60, ticks=False, domain=False),
        alt.Y("y:N", sort=None, title=down).axis(ticks=False, domain=False, labelPadding=4),
        colour,
    )
    return grid
