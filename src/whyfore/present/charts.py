"""Small SVG charts. They take their look from chart.css, and cost a fraction of a millisecond each."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import NDArray

from whyfore.common.arrays import FloatArray
from whyfore.model.readings import Readings
from whyfore.model.timeline import Timeline
from whyfore.present.axes import Axis, area, dots, line, time_ticks
from whyfore.present.fans import Fan, Subject
from whyfore.present.rendering import render

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 300, 160, 40, 294, 6, 140
_MOST_DOTS = 600


def extent(fan: Fan) -> FloatArray:
    """The values that its chart must have room for."""
    bands = fan.bands
    if fan.is_difference and fan.subject.stepped:
        return np.concatenate([100 * bands["p_increase"], -100 * bands["p_decrease"], [0, 10]])
    levels = [level + side for level in fan.chances for side in (-0.4, 0.4)] * (fan.subject.kind == "ordinal")
    return np.concatenate([bands["q10"], bands["q90"], fan.middle, fan.past_values, levels, [0] * fan.is_difference])


def fan_svg(fan: Fan, cover: Sequence[float] = ()) -> Markup:
    """A forecast after its record, or a difference around zero. The scale takes in `cover` too."""
    bands, count, is_difference = fan.bands, len(fan.times), fan.is_difference
    first = int(np.floor(fan.past_steps.min(initial=0)))
    x, y = Axis(first - 0.5, count - 0.5, _LEFT, _RIGHT), Axis.around(np.append(extent(fan), cover), _BOTTOM, _TOP)
    ticks = y.ticks(fan.subject.whole and not is_difference)
    marks = [("ahead", _rectangle(x(-0.5), _TOP, _RIGHT, _BOTTOM))] * bool(first)
    marks += [("zero", f"M{_LEFT},{y(0)}H{_RIGHT}")] * (is_difference or fan.subject.kind == "unmeasured")
    if is_difference and fan.subject.stepped:
        ticks, sides = (
            [(at, f"{label.lstrip('−')}%") for at, label in ticks],
            x(np.add.outer([-0.4, 0.4], range(count))),
        )
        ends = y([100 * bands["p_increase"], -100 * bands["p_decrease"]])
        marks += [("column", "".join(map(_rectangle, sides[0], ends[0], sides[1], ends[1], strict=True)))]
    elif not fan.chances:
        steps = np.arange(count) if count > 1 else np.array([-0.3, 0.3])
        xs, ys = x(steps), y([bands[name] for name in ("q10", "q90", "q25", "q75")] + [fan.middle])
        ys = ys if count > 1 else ys.repeat(2, axis=1)
        marks += [("outer", area(xs, *ys[:2])), ("inner", area(xs, *ys[2:4])), ("middle", line(xs, ys[4]))]
    past = x(fan.past_steps), y(fan.past_values)
    if fan.subject.kind == "unmeasured":
        marks += [("inferred", line(*past))]
    elif len(fan.past_steps):
        marks += _record(fan.past_steps, *past)
    return _chart(
        f"{fan.subject.title}{f' in {fan.region}' if fan.region else ''}",
        x.placed(time_ticks(fan.times[0], first, count - 1)),
        ticks,
        marks,
        _cells(fan, x, y),
        "effect" * is_difference,
    )


def hindcast_svg(subject: Subject, scores: pd.DataFrame, seen: Readings, timeline: Timeline) -> Markup:
    """Past forecasts over the record. `scores` has a backtest's rows for one series, each with its `step`."""
    first, last = int((scores.step - scores.ahead).min()) - 2, int(scores.step.max())
    steps = seen.ordinals - timeline.first
    shown = (steps >= first) & (steps <= last)
    x = Axis(first - 0.5, last + 0.5, _LEFT, _RIGHT)
    y = Axis.around(np.concatenate([scores.q10, scores.q90, seen.values[shown]]), _BOTTOM, _TOP)
    marks = []
    for _, rows in scores.groupby("origin"):
        xs, lows, middles, highs = x(rows.step), y(rows.q10), y(rows.q50), y(rows.q90)
        if seen.spacing == 1 and len(rows) > 1:
            marks += [("outer", area(xs, lows, highs)), ("middle", line(xs, middles))]
        else:
            marks += [("stick", "".join(f"M{at},{low}V{high}" for at, low, high in zip(xs, lows, highs, strict=True)))]
    ticks = x.placed(time_ticks(timeline.periods([0])[0], first, last))
    marks += _record(steps[shown], x(steps[shown]), y(seen.values[shown]))
    return _chart(subject.title, ticks, y.ticks(subject.whole), marks)


def curve_svg(label: str, curve: pd.DataFrame, causes: FloatArray, effects: FloatArray) -> Markup:
    """A response with its band (`cause`, `q05`, `q50`, `q95`) over the points behind it."""
    every = len(causes) // _MOST_DOTS + 1
    causes, effects = causes[::every], effects[::every]
    x = Axis.around(np.append(curve.cause, causes), _LEFT, _RIGHT)
    y = Axis.around(np.concatenate([curve.q05, curve.q95, effects]), _BOTTOM, _TOP)
    xs = x(curve.cause)
    marks = [
        ("outer", area(xs, y(curve.q05), y(curve.q95))),
        ("cloud", dots(x(causes), y(effects))),
        ("middle", line(xs, y(curve.q50))),
    ]
    return _chart(label, x.ticks(), y.ticks(), marks)


def strength_svg(row: Mapping[str, Any], reach: float) -> Markup:
    """An edge's 90% ranges by the words, by the data and by both, on a scale from −`reach` to `reach`."""
    x, margin = Axis(-reach, reach, 52, 232), 1.645 * row["data_sd"]
    ranges = {
        "Words": (row["words_q05"], row["words_mean"], row["words_q95"]),
        "Data": (row["data_mean"] - margin, row["data_mean"], row["data_mean"] + margin),
        "Result": (row["q05"], row["mean"], row["q95"]),
    }
    bars = {
        name: x(np.clip(values, -reach, reach)).tolist() if np.isfinite(values).all() else None
        for name, values in ranges.items()
    }
    return render("strength.svg", bars=bars, row=row)


def _record(steps: NDArray[Any], xs: FloatArray, ys: FloatArray) -> list[tuple[str, str]]:
    """Lines through neighbouring steps, and dots for the rest, so that no gap is drawn over."""
    runs = list(pairwise([0, *(np.flatnonzero(np.diff(steps) > 1) + 1).tolist(), len(steps)]))
    alone = [start for start, stop in runs if stop - start == 1]
    joined = "".join(line(xs[start:stop], ys[start:stop]) for start, stop in runs if stop - start > 1)
    return [("past", joined), ("seen", dots(xs[alone], ys[alone]))]


def _cells(fan: Fan, x: Axis, y: Axis) -> list[tuple[str, float]]:
    """For an ordered scale, a cell for each level and step, as dark as it is likely."""
    half = 0.4 if fan.subject.kind == "ordinal" else 0.05 * (y.high - y.low)
    edges = x(np.arange(len(fan.times) + 1) - 0.5).tolist()
    return [
        (_rectangle(edges[step], top, edges[step + 1], bottom), round(chance, 2))
        for level, chances in fan.chances.items()
        for top, bottom in [y([level + half, level - half]).tolist()]
        for step, chance in enumerate(chances.tolist())
        if chance >= 0.01
    ]


def _rectangle(left: object, top: object, right: object, bottom: object) -> str:
    return f"M{left},{top}H{right}V{bottom}H{left}Z"


def _chart(
    label: str,
    x_ticks: Sequence[tuple[float, str]],
    y_ticks: Sequence[tuple[float, str]],
    marks: Sequence[tuple[str, str]],
    cells: Sequence[tuple[str, float]] = (),
    tone: str = "",
) -> Markup:
    frame = {"width": _WIDTH, "height": _HEIGHT, "left": _LEFT, "right": _RIGHT, "bottom": _BOTTOM}
    return render("chart.svg", label=label, xs=x_ticks, ys=y_ticks, marks=marks, cells=cells, tone=tone, **frame)
