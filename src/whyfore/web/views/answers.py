"""Why a series moves, how likely it is to cross a threshold, and what it would take to move it."""

from typing import Any

from whyfore import analysis
from whyfore.present import explanations
from whyfore.present.briefing import reasons
from whyfore.present.words import period_name
from whyfore.web.changes import Asked
from whyfore.web.moment import Moment, Scenario
from whyfore.web.snapshot import as_typed


class Question(Asked):
    target: str | None = None
    region: str | None = None
    scenario: Scenario = None


class Threshold(Question):
    at_least: float | None = None
    at_most: float | None = None
    at: str | None = None


class Goal(Threshold):
    """Each lever may have a least and a greatest change."""

    levers: dict[str, tuple[float | str, float | str] | None]
    probability: float = 0.8


def why(now: Moment, asked: Question) -> dict[str, Any]:
    fit, name, region = now.fit, now.target(asked.target), now.region(asked.region)
    found = reasons.reasons(fit, now.forecast(asked.scenario, only=region), name, [region])
    return {
        "target": name,
        "time": period_name(found.time),
        **{part: getattr(found, part) for part in ("sentence", "parts", "total", "doubt")},
        "levers": reasons.lever_bars(fit, name, now.horizon, found.subject.stepped),
        "stepped": found.subject.stepped,
        "loops": [dict(zip(("loop", "kind", "sentence"), row, strict=True)) for row in reasons.loop_rows(fit)],
    }


def risk(now: Moment, asked: Threshold) -> dict[str, Any]:
    name = now.target(asked.target)
    table = analysis.risk(now.forecast(asked.scenario), name, asked.at_least, asked.at_most, asked.at)
    threshold = explanations.threshold_phrase(asked.at_least, asked.at_most)
    return {"target": name, "threshold": threshold, "regions": table.to_dict("records")}


def goal(now: Moment, asked: Goal) -> dict[str, Any]:
    name, region = now.target(asked.target), now.region(asked.region)
    plan = analysis.seek(
        now.fit,
        name,
        now.horizon,
        {now.snapshot.structure.name(lever): limits for lever, limits in asked.levers.items()},
        at_least=asked.at_least,
        at_most=asked.at_most,
        probability=asked.probability,
        region=region,
        at=asked.at,
        scenario=as_typed(now.levers(asked.scenario)),
    )
    aim = f"{name} at {explanations.threshold_phrase(asked.at_least, asked.at_most)}" + f" in {region}" * bool(region)
    return {
        "sentence": explanations.plan_sentence(plan, aim),
        **{part: getattr(plan, part) for part in ("reached", "chance", "chance_before", "scenario")},
        "changes": plan.changes.to_dict("records"),
        "notes": [note for note in now.forecast(plan.scenario, only=region).notes if note not in now.fit.notes],
    }
