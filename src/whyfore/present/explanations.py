"""Answers to "why?", "what matters?" and "what would it take?" in plain words."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from whyfore.analysis.attribution import READING
from whyfore.present.fans import Subject
from whyfore.present.summaries import in_units, lever_phrase
from whyfore.present.words import amount, capital, listed, percent, period_name, signed

if TYPE_CHECKING:
    from whyfore.analysis import Attribution, Plan

_WORTH_NAMING = 0.15  # of the greatest part
_TELLING_SHARE = 0.03


def scale_of(found: Attribution) -> float:
    """The size by which an attribution's numbers are rounded alike."""
    return float(max([abs(found.total), *found.drivers.amount.abs()]))


def why_sentence(found: Attribution, subject: Subject, where: str = "") -> str:
    """The total, and what pushes it up and down. `where` is such as "in Luuq,"."""
    scale, when = scale_of(found), period_name(found.time)
    if not scale:
        return capital(f"{where} {subject.label} does not change by {when}.".strip())
    total = f"{in_units(amount(abs(found.total), scale), subject)} {'higher' if found.total > 0 else 'lower'}"
    total = "about the same" if amount(found.total, scale) == "0" else total
    claim = f"the scenario leaves {subject.label}" if found.scenario else f"{subject.label} is expected to be"
    return capital(
        f"{where} {claim} {total} {'in' if found.scenario else 'by'} {when}. {pushes_sentence(found)}".strip()
    )


def pushes_sentence(found: Attribution) -> str:
    """The greatest parts on each side."""
    scale, parts = scale_of(found), found.drivers[found.drivers.part != READING]
    return " ".join(
        f"Pushing it {way}: {listed([f'{row.part} ({signed(row.amount, scale)})' for row in rows.itertuples()], 3)}."
        for way, sign in (("up", 1), ("down", -1))
        if len(rows := parts[sign * parts.amount > _WORTH_NAMING * scale])
    )


def doubt_sentence(edges: pd.DataFrame) -> str:
    """From `uncertain_edges`."""
    if edges.empty or edges.share.iloc[0] < _TELLING_SHARE:
        return "No one link's strength accounts for much of the uncertainty."
    cause, effect, _, narrowing = edges.iloc[0]
    return (
        f"The link most worth pinning down is {cause} → {effect}: knowing its strength would narrow the range by "
        f"about {narrowing:.0%}."
    )


def loop_sentence(loop: Mapping[str, Any], step: str) -> str:
    """From a row of `loops`."""
    size = "under 1%" if abs(loop["gain"]) < 0.01 else f"about {abs(loop['gain']):.0%}"
    does = "adds {} to" if loop["gain"] > 0 else "takes back {} of"
    sure = max(loop["p_positive"], 1 - loop["p_positive"])
    return (
        f"Each round {does.format(size)} a change, and takes about {loop['delay']:.0f} {step}s. "
        f"The chance that it is {loop['kind']} is {percent(sure)}."
    )


def threshold_phrase(at_least: float | None, at_most: float | None) -> str:
    if at_least is not None and at_most is not None:
        return f"from {at_least:,g} to {at_most:,g}"
    return f"{at_least:,g} or more" if at_most is None else f"{at_most:,g} or less"


def plan_sentence(plan: Plan, goal: str) -> str:
    """`goal` is such as "ipc at 2 or less"."""
    when, before, after = period_name(plan.time), percent(plan.chance_before), percent(plan.chance)
    moves = listed([_move(**row) for row in plan.changes.to_dict("records")], 12)
    if plan.reached and moves:
        return f"To have {goal} in {when}, it would take {moves}. That lifts the chance from {before} to {after}."
    if plan.reached:
        return f"No change is needed: the chance of {goal} in {when} is already {before}."
    best = f"The most that the limits allow, {moves}, lifts the chance from {before} to {after}."
    return f"Out of reach: {goal} in {when}. " + (best if moves else f"No lever lifts the chance above {before}.")


def _move(lever: str, change: float, unit: str, size: float) -> str:
    return lever_phrase(lever, {"set": change} if unit == "set" else {"change": f"{change:+.3g}{unit}"})
