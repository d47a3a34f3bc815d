"""How a model responds to each column, as a table and as a chart."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whyfore.monotone.blackbox import BlackBox
from whyfore.monotone.columns import Signs, is_text, label_keys, numbers

if TYPE_CHECKING:
    import altair as alt

_ROWS, _VALUES = 100, 41
_MOST_PANELS = 24
_DIRECTIONS = {1: "rising", -1: "falling", 0: "free"}
_BLUE = "#2f6690"


def _tried_values(cells: pd.Series) -> pd.Series:
    """Observed cells, in order: each label, or numbers spread over both the quantiles and the range."""
    if is_text(cells):
        keys = label_keys(cells)
        return cells[(keys.notna() & ~keys.duplicated()).to_numpy()].sort_values()
    values = numbers(cells)
    known = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    if not len(known):
        return cells.iloc[:0]
    ordered = values[known]
    even = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], _VALUES))
    places = np.r_[np.linspace(0, len(known) - 1, _VALUES).astype(int), even]
    return cells.iloc[known[np.unique(np.searchsorted(ordered, ordered[places]))]]


def response_curves(model: Any, data: Any, signs: Signs = None, *, order: Any = None) -> pd.DataFrame:
    """Each output as one column is set to each of some observed values, in a sample of the rows of `data`.

    Columns: `column`, `sign`, `value`, `output`, and over the rows the `mean` (partial dependence), `q10` and `q90`.
    `model` is anything that `audit` takes.
    """
    box, parts = BlackBox.of(model, data, signs, order), []
    sample = box.table.sample(min(_ROWS, len(box.table)), random_state=0)
    for name, cells in box.table.items():
        if (tried := _tried_values(cells)).empty:
            continue
        probes = sample.iloc[np.tile(np.arange(len(sample)), len(tried))].copy()
        probes[name] = tried.array.repeat(len(sample))
        shown = pd.Series(tried.tolist(), dtype=object)
        for output, values in box.outputs(probes).items():
            grid = values.to_numpy(float).reshape(len(tried), -1)
            low, high = np.quantile(grid, [0.1, 0.9], axis=1)
            curve = {"value": shown, "output": output, "mean": grid.mean(axis=1), "q10": low, "q90": high}
            parts.append(pd.DataFrame({"column": name, "sign": box.signs[name], **curve}))
    return pd.concat(parts, ignore_index=True)


def response_sizes(curves: pd.DataFrame) -> pd.Series:
    """For each column, the most that it moves any output's mean."""
    means = curves.groupby(["column", "output"], sort=False)["mean"]
    return (means.max() - means.min()).groupby("column", sort=False).max()


def response_chart(curves: pd.DataFrame) -> alt.ConcatChart:
    """A panel for each of the columns that matter most in `response_curves`, all on one scale."""
    import altair as alt

    names = response_sizes(curves).sort_values(ascending=False, kind="stable").index
    outputs = curves["output"].unique().tolist()
    subtitle = "Lines: the mean over rows as one column changes."
    if len(outputs) == 1:
        subtitle += " Bands: the middle 80% of rows."
    if len(names) > _MOST_PANELS:
        subtitle += f" The {_MOST_PANELS} strongest of {len(names)} columns."
    across = min(len(names), 3 if len(names) in (5, 6, 9) else 4)
    panels = [
        _panel(curves[curves["column"] == name], outputs, first=place % across == 0)
        for place, name in enumerate(names[:_MOST_PANELS])
    ]
    title = alt.Title("How the prediction responds to each column", subtitle=subtitle, anchor="start", offset=12)
    chart = alt.concat(*panels, columns=across, title=title).resolve_scale(y="shared")
    chart = chart.configure_axis(gridColor="#eee", titleFontWeight="normal", labelSeparation=8)
    styled: alt.ConcatChart = chart.configure_view(stroke=None)
    return styled


def _panel(curve: pd.DataFrame, outputs: list[str], first: bool) -> Any:
    import altair as alt

    labels = any(isinstance(value, str | bool) for value in curve["value"])
    shown = curve[["value", "output", "mean", "q10", "q90"]].astype({"value": str if labels else float})
    title = f"{curve['column'].iloc[0]} ({_DIRECTIONS[curve['sign'].iloc[0]]})"
    if labels:
        x = alt.X("value:N", title=title, sort=None, axis=alt.Axis(labelAngle=-30, labelLimit=70, labelOverlap=True))
    else:
        x = alt.X("value:Q", title=title, scale=alt.Scale(zero=False, nice=False), axis=alt.Axis(tickCount=5))
    base = alt.Chart(shown, width=190, height=140).encode(x)
    name, scale = outputs[0] if first and len(outputs) == 1 else None, alt.Scale(zero=False)
    y = alt.Y("mean:Q", title=name, scale=scale)
    few = shown["value"].nunique() <= 12
    line = base.mark_circle(size=50, opacity=1) if labels else base.mark_line(point=few)
    if len(outputs) > 1:
        shades = alt.Scale(domain=outputs, scheme=alt.SchemeParams("viridis", extent=[0.1, 0.8]))
        return line.encode(y, color=alt.Color("output:O", title=None, scale=shades))
    band = base.mark_bar(opacity=0.2, size=10) if labels else base.mark_area(opacity=0.2)
    return (band.encode(alt.Y("q10:Q", title=name, scale=scale), y2="q90:Q") + line.encode(y)).encode(
        color=alt.value(_BLUE)
    )
