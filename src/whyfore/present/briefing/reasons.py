"""The briefing's explanations. Those that cost a simulation are made for a few regions at most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyfore import analysis
from whyfore.analysis.importance import upstream_of
from whyfore.analysis.record import concept_of, spread_out
from whyfore.model.fitted import Fit
from whyfore.model.forecast import Forecast
from whyfore.present import explanations
from whyfore.present.charts import curve_svg
from whyfore.present.fans import Subject, subject_of, unit_of
from whyfore.present.words import amount, percent, signed, with_unit

_MOST_LEVERS = 8
_MOST_PARTS = 7
_NOISE = 0.08  # a change under this share of the forecast's deviation may be the chance of the draws
_MOST_CURVES = 12
_MOST_REGIONS = 12
_CONCEPTS_BY_REGIONS = 120  # the size of a sample of regions


@dataclass(frozen=True)
class Bar:
    """A row of a table with a bar. `share` is its signed length, with the longest at ±1."""

    label: str
    value: str
    share: float
    note: str = ""


@dataclass(frozen=True)
class Reasons:
    """For one target. `where` says which regions were averaged."""

    subject: Subject
    time: pd.Period
    where: str
    sentence: str
    pushes: str
    parts: Sequence[Bar]
    total: str
    doubt: str


def sample_of(fit: Fit, regions: Sequence[str | None]) -> list[str | None]:
    return spread_out(regions, min(max(_CONCEPTS_BY_REGIONS // len(fit.concepts), 2), _MOST_REGIONS))


def reasons(fit: Fit, forecast: Forecast, name: str, regions: Sequence[str | None]) -> Reasons:
    """A forecast by its direct causes, and a scenario by its paths: over `regions`, or in the first of too many."""
    sample, subject = sample_of(fit, regions), subject_of(forecast, name, fit)
    sample = sample if len(sample) == len(regions) else list(regions[:1])
    where = f"in {sample[0]}," if len(fit.regions) > 1 and sample[0] else ""
    if len(sample) > 1:
        where = f"on average over {'the' if len(sample) == len(fit.regions) else len(sample)} regions,"
    sample = [region or fit.regions[0] for region in sample]
    found = analysis.why(forecast, name, sample, most_paths=_MOST_PARTS * bool(forecast.outcome(sample[0]).pulls))
    table, scale = found.paths if found.scenario else found.drivers, explanations.scale_of(found)
    rows = [(row.part, row.amount) for row in table.itertuples() if signed(row.amount, scale) != "0"][:_MOST_PARTS]
    rest = found.total - sum(size for _, size in rows)
    rows += [("all else", rest)] * (signed(rest, scale) != "0")
    if not found.scenario and scale < _NOISE * np.mean([forecast.draws(name, one)[:, -1].std() for one in sample]):
        rows = []
    longest = max((abs(size) for _, size in rows), default=0) or 1
    return Reasons(
        subject,
        found.time,
        where,
        explanations.why_sentence(found, subject, where),
        explanations.pushes_sentence(found),
        [Bar(part, signed(size, scale), size / longest) for part, size in rows],
        signed(found.total, scale),
        explanations.doubt_sentence(analysis.uncertain_edges(forecast, name, sample, found.time)),
    )


def lever_bars(fit: Fit, name: str, horizon: int, stepped: bool) -> list[Bar]:
    """Of many upstream concepts, only those with the strongest paths are run."""
    causes, target = upstream_of(fit, name), concept_of(fit, name)
    if len(causes) > _MOST_LEVERS:
        pulls, strengths = {target: 1.0}, fit.edges()[["cause", "effect", "mean"]].to_numpy().tolist()
        for _ in range(min(horizon, len(causes))):
            for cause, effect, mean in strengths:
                pulls[cause] = max(pulls.get(cause, 0), pulls.get(effect, 0) * min(abs(mean), 0.99))
        causes = sorted(causes, key=lambda cause: -pulls.get(cause, 0))[:_MOST_LEVERS]
    rows = analysis.levers(fit, name, horizon, sample_of(fit, fit.regions), among=causes).to_dict("records")
    longest = max((abs(row["effect"]) for row in rows), default=0) or 1

    def doubt(row: Mapping[str, Any]) -> str:
        if stepped:
            return f"{percent(row['p_increase'])} / {percent(row['p_decrease'])}".replace("under ", "<")
        return " to ".join(signed(row[end], longest) for end in ("q10", "q90"))

    return [Bar(_push(fit, row), signed(row["effect"], longest), row["effect"] / longest, doubt(row)) for row in rows]


def loop_rows(fit: Fit) -> list[tuple[str, str, str]]:
    loops = analysis.loops(fit, most=5).to_dict("records")
    return [(loop["loop"], loop["kind"], explanations.loop_sentence(loop, fit.step)) for loop in loops]


def curve_pictures(fit: Fit) -> list[dict[str, Any]]:
    """The curved edges, each in up to three regions, and then the straight ones that a curve would suit."""
    from whyfore.analysis.curves import scatter, suggest_curves

    found = suggest_curves(fit, sample_of(fit, fit.regions))
    wanted = [(e.cause, e.effect, None, r) for e in fit.graph.edges if e.curved for r in spread_out(fit.regions, 3)]
    for row in found[found.suggested].head(_MOST_CURVES).itertuples():
        wanted.append((row.cause, row.effect, row.gain, row.region if isinstance(row.region, str) else None))
    pictures = []
    for cause, effect, gain, region in wanted:
        seen = scatter(fit, cause, effect, region)
        axes = f"{seen.names[1]} against {seen.names[0]}"
        chart = curve_svg(axes, seen.curve, seen.causes, seen.effects)
        pictures.append(
            {"edge": fit.graph.edge(cause, effect), "gain": gain, "region": region, "axes": axes, "chart": chart}
        )
    return pictures


def _push(fit: Fit, row: Mapping[str, Any]) -> str:
    name, change = row["indicator"], row["change"]
    if not isinstance(name, str):
        return f"A typical rise in {row['lever']}"
    if fit.indicators[name].kind == "switch":
        return f"Switching {name} {'on' if change > 0 else 'off'}"
    return f"A rise of {with_unit(amount(change, change), unit_of(fit, name))} in {name}"
