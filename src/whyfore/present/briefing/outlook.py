"""The briefing's forecasts and scenarios."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from whyfore.analysis.record import concept_of
from whyfore.model.forecast import Forecast
from whyfore.present import summaries
from whyfore.present.briefing.material import Material
from whyfore.present.briefing.reasons import Reasons, reasons
from whyfore.present.charts import extent, fan_svg
from whyfore.present.fans import Fan, Subject, difference_fan, fan, subject_of
from whyfore.present.words import listed

MOST_CHARTS = 900  # for each section; past it, a series shows its first regions only
OPEN_REGIONS = 6


@dataclass(frozen=True)
class Panel:
    """One series: a fan for each region, the highest first, and a chart for the first of them."""

    subject: Subject
    fans: Sequence[Fan]
    charts: Sequence[Markup]


@dataclass(frozen=True)
class Scenario:
    """`effects` pools the regions for each series that moves, and `panels` has the targets region by region."""

    name: str
    asks: str
    sentences: Sequence[str]
    effects: Sequence[tuple[Fan, Markup]]
    panels: Sequence[Panel]
    reasons: Sequence[Reasons]
    unmoved: Sequence[str]
    notes: Sequence[str]


def forecast_panels(material: Material, names: Sequence[str], targets: Sequence[str]) -> dict[str, Panel]:
    """Other series list their regions in the first target's order, so that a region can be followed down the page."""
    forecast, panels = material.baseline, dict[str, Panel]()
    regions, most = list(forecast.regions), max(MOST_CHARTS // len(names), 1)
    for name in names:
        wanted = [None] if name in forecast.shared else regions if name in targets else regions[:most]
        fans = [fan(forecast, name, region, material.fit) for region in wanted]
        if name in targets and len(fans) > 1:
            fans.sort(key=lambda one: -one.middle[-1])
            regions = regions if panels else [one.region for one in fans]
        panels[name] = _panel(fans, most)
    return panels


def scenario_sections(material: Material, names: Sequence[str], targets: Sequence[str]) -> list[Scenario]:
    most = max(MOST_CHARTS // 3 // max(len(material.scenarios) * len(targets), 1), OPEN_REGIONS)
    return [_scenario(material, name, forecast, names, targets, most) for name, forecast in material.scenarios.items()]


def _scenario(
    material: Material, title: str, forecast: Forecast, names: Sequence[str], targets: Sequence[str], most: int
) -> Scenario:
    fit, levers = material.fit, material.levers.get(title, {})
    pooled: Mapping[str, Fan | None] = {name: difference_fan(forecast, name, fit=fit) for name in names}
    several, pushed = len(forecast.regions) > 1, {concept_of(fit, name) for name in levers}
    sentences = [
        summaries.effect_sentence(moved, several)
        if (moved := pooled[name])
        else f"It does not reach {subject_of(forecast, name).label}."
        for name in [name for name in targets if concept_of(fit, name) not in pushed] or targets
    ]
    if not any(moved and summaries.effect_way(moved) for moved in map(pooled.get, targets)):
        others = (one for one in pooled.values() if one and one.subject.concept not in pushed)
        clear = [one for one in others if one.subject.kind != "unmeasured" and summaries.effect_way(one)]
        sentences += [summaries.effect_sentence(one) for one in sorted(clear, key=lambda one: one.size)[-1:]]
    panels, found = [], []
    for name in (name for name in targets if pooled[name]):
        fans = [one for region in forecast.regions if (one := difference_fan(forecast, name, [region], fit))]
        fans.sort(key=lambda one: -abs(one.middle[one.peak]))
        if fans[0].subject.stepped and not any(map(summaries.effect_way, fans)):
            continue  # a few draws that cross a level by chance would explain nothing
        found.append(reasons(fit, forecast, name, [one.region for one in fans]))
        if len(fans) > 1:
            panels.append(_panel(fans, most))
    return Scenario(
        title,
        listed([summaries.lever_phrase(name, lever) for name, lever in levers.items()], 12),
        sentences,
        [(one, fan_svg(one)) for one in pooled.values() if one],
        panels,
        found,
        [name for name, one in pooled.items() if not one and name not in targets],
        [note for note in forecast.notes if note not in fit.notes],
    )


def _panel(fans: Sequence[Fan], most: int) -> Panel:
    """Regions share a scale where none would be flattened by it."""
    shown = fans[:most]
    values = [extent(one) for one in shown]
    low, high = min(map(np.min, values)), max(map(np.max, values))
    subject = fans[0].subject
    shared = subject.stepped or min(map(np.ptp, values)) > (high - low) / 4
    return Panel(subject, fans, [fan_svg(one, (low, high) if shared else ()) for one in shown])
