"""The study at a glance: its scenarios, series, indicators, reports and notes."""

from collections import Counter
from typing import Any

from whyfore.analysis.importance import upstream_of
from whyfore.graph.graph import REMOVED
from whyfore.present.fans import subject_of
from whyfore.present.summaries import caveat
from whyfore.present.words import period_name
from whyfore.web.moment import Moment
from whyfore.web.snapshot import Snapshot, as_typed, stamp
from whyfore.web.views.edge import sentence_count

MOST_LEFT_OUT = 500


def overview(now: Moment) -> dict[str, Any]:
    snapshot = now.snapshot
    structure, settings, graph = snapshot.structure, snapshot.settings, snapshot.structure.graph
    used = Counter(one.statement.document for edge in graph.edges for one in edge.evidence)
    notes = [note for note in now.fit.notes if note != caveat(now.fit)] if now.fitted else []
    return {
        "title": snapshot.title,
        "description": settings.description,
        "concepts": _concepts(snapshot),
        "scenarios": [
            {"name": name, "levers": as_typed(levers), "stamp": stamp(levers)}
            for name, levers in settings.scenarios.items()
        ],
        "indicators": _indicators(snapshot),
        "questions": structure.matches.questions,
        "reports": [
            {"name": one.name, "statements": len(one.statements), "used": used[one.name], "unread": one.unread}
            for one in snapshot.readings
        ],
        "rejected": settings.graph.reject,
        "left_out": _left_out(snapshot),
        "left_out_count": len(graph.left_out),
        "notes": [
            note for note in (*structure.notes, *notes) if "--left-out" not in note
        ],  # the page lists those itself
        **(_fitted(now) if now.fitted else {"regions": [], "step": None, "times": [], "target": None, "series": []}),
    }


def _fitted(now: Moment) -> dict[str, Any]:
    fit, baseline = now.fit, now.forecast()
    subjects = [subject_of(baseline, name, fit) for name in now.ready.names]
    return {
        "regions": [region for region in fit.regions if region is not None],
        "step": fit.step,
        "times": [{"time": str(time), "label": period_name(time, short=True)} for time in baseline.times],
        "target": now.target(),
        "series": [{**vars(one), "title": one.title, "drivers": upstream_of(fit, one.name)} for one in subjects],
    }


def _concepts(snapshot: Snapshot) -> list[dict[str, Any]]:
    graph = snapshot.structure.graph
    phrases: dict[str, list[dict[str, Any]]] = {name: [] for name in graph.concepts}
    for merge in sorted(graph.merged, key=lambda merge: -merge.mentions):
        phrases.get(merge.concept, []).append({"phrase": merge.phrase, "sign": merge.sign})
    return [{"name": name, "phrases": own} for name, own in phrases.items()]


def _indicators(snapshot: Snapshot) -> list[dict[str, Any]]:
    about = snapshot.job.data.about if snapshot.job and snapshot.job.data else {}
    guessed = {match.indicator for match in snapshot.structure.matches.matches}
    return [
        {
            "name": name,
            "concept": link["concept"],
            "direction": link["direction"],
            "unit": about[name].unit if name in about else "",
            "guessed": name in guessed,
        }
        for name, link in snapshot.structure.indicators.items()
    ]


def _left_out(snapshot: Snapshot) -> list[dict[str, Any]]:
    """The removed edges, and then the best supported."""
    ranked = sorted(
        (left for left in snapshot.structure.graph.left_out if left.edge.cause != left.edge.effect),
        key=lambda left: (left.reason != REMOVED, -left.edge.sources, -len(left.edge.evidence)),
    )
    return [
        {
            "cause": left.edge.cause,
            "effect": left.edge.effect,
            "polarity": left.edge.polarity,
            "sentences": sentence_count(left.edge),
            "removed": left.reason == REMOVED,
        }
        for left in ranked[:MOST_LEFT_OUT]
    ]
