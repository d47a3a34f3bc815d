"""The picture of how far each sampler is from uniform."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray

_SIDE = 150
_BINS = 30
_SLICES = (0.1, 0.3, 0.55)  # the value of entries (1, 2) and (2, 1)
_HALF_THICKNESS = 0.04
_MOST_POINTS = 800
_UNIFORM, _BIASED, _INK = "#1f77b4", "#d9730d", "#222222"


def comparison_chart(
    n: int,
    table: pd.DataFrame,
    first_entries: dict[str, FloatArray],
    reference: FloatArray,
    small: dict[str, FloatArray],
) -> alt.VConcatChart:
    """A column for each sampler: its histogram at size n, then slices through its 3 by 3 draws."""
    lines = table.to_dict("records")
    colours = {line["method"]: _UNIFORM if line["looks_uniform"] else _BIASED for line in lines}
    edges = np.linspace(0, min(1, 5 / n), _BINS + 1)
    shares = {method: _shares(values, edges) for method, values in first_entries.items()}
    uniform = _shares(reference, edges)
    top = max(uniform.max(), *(values.max() for values in shares.values()))
    histograms = [_histogram(one, shares[one["method"]], uniform, edges, top, colours[one["method"]]) for one in lines]
    heading = _heading(
        f"The first entry of a {n} by {n} matrix",
        "Bars: the sampler. Line: the uniform law. Blue if no difference shows, orange if one does.",
    )
    rows = [alt.hconcat(*histograms, title=heading, bounds="flush", spacing=55)]
    for level in _SLICES:
        heading = _heading(
            f"Slice through the 3 by 3 matrices where entries (1, 2) and (2, 1) are {level} ± {_HALF_THICKNESS}",
            "Uniform draws fill the outline evenly, and spill over it by the slice's thickness.",
        )
        panels = [_slice(draws, level, method, colours[method]) for method, draws in small.items()]
        rows.append(alt.hconcat(*panels, title=heading, bounds="flush", spacing=55))
    chart = alt.vconcat(*rows, spacing=28).configure_axis(grid=False, titleFontWeight="normal", tickCount=3)
    return chart.configure_view(stroke=None)  # type: ignore[no-any-return]


def _heading(text: str, explanation: str) -> alt.TitleParams:
    return alt.TitleParams(text, subtitle=explanation, anchor="start", fontSize=14, offset=10)


def _shares(values: FloatArray, edges: FloatArray) -> FloatArray:
    return np.asarray(np.histogram(values, edges)[0] / len(values))


def _histogram(
    line: dict[str, Any], shares: FloatArray, uniform: FloatArray, edges: FloatArray, top: float, colour: str
) -> Any:
    bins = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "share": shares, "uniform": uniform})
    base = alt.Chart(bins.assign(middle=(bins.low + bins.high) / 2))
    height = alt.Y("share", title="share of draws").scale(domain=[0, top]).axis(format="%")
    across = alt.X("low", title="entry (1, 1)").scale(domain=[0, edges[-1]], nice=False)
    bars = base.mark_rect(color=colour, opacity=0.7).encode(across, height, x2="high", y2=alt.datum(0))
    outline = base.mark_line(color=_INK, strokeWidth=1.5).encode(x="middle", y="uniform")
    figures = f"variance ×{line['variance']:.2f}, distance {line['distance']:.3f}"
    title = alt.TitleParams(line["method"], subtitle=figures, subtitleFontSize=10)
    return (bars + outline).properties(width=_SIDE, height=_SIDE * 0.8, title=title)


def _slice(draws: FloatArray, level: float, method: str, colour: str) -> Any:
    """With entries (1, 2) and (2, 1) at t, the matrices have x ≤ 1 − t, y ≤ 1 − t and x + y ≥ 1 − 2t."""
    inside = draws[(np.abs(draws[:, [0, 1], [1, 0]] - level) < _HALF_THICKNESS).all(axis=1)]
    points = pd.DataFrame({"x": inside[:_MOST_POINTS, 0, 0], "y": inside[:_MOST_POINTS, 1, 1]}).round(4)
    high, low = 1 - level, max(1 - 2 * level, 0)
    corners = pd.DataFrame([(low, 0), (high, 0), (high, high), (0, high), (0, low), (low, 0)], columns=["x", "y"])
    x = alt.X("x:Q", title="entry (1, 1)").scale(domain=[0, high + _HALF_THICKNESS], nice=False)
    y = alt.Y("y:Q", title="entry (2, 2)").scale(domain=[0, high + _HALF_THICKNESS], nice=False)
    dots = alt.Chart(points).mark_circle(size=7, color=colour, opacity=0.6).encode(x, y)
    outline = alt.Chart(corners.reset_index()).mark_line(color=_INK, strokeWidth=1).encode(x, y, order="index")
    title = alt.TitleParams(f"{method}: {len(inside) / len(draws):.1%} of draws", fontSize=11, fontWeight="normal")
    return (dots + outline).properties(width=_SIDE, height=_SIDE, title=title)
