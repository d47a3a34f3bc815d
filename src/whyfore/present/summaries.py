"""Results in plain words and real units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from whyfore.indicators import parse_period
from whyfore.model.fitted import Fit
from whyfore.model.scenarios import Lever, parse_change
from whyfore.model.settings import validated
from whyfore.present.fans import Fan, Subject, unit_of
from whyfore.present.words import amount, capital, counted, listed, percent, period_name, span

_SURE, _LIKELY = 0.9, 0.75
_SIZES = ((0.5, "strong"), (0.25, "moderate"), (0.1, "weak"), (0.0, "very weak"))


@dataclass(frozen=True)
class EdgeWords:
    """An edge's `claim` ("More rain, less hunger"), its `size` in a word, and a sentence on each of its three sides.

    `direction` is 0 where the fit cannot tell.
    """

    direction: int
    claim: str
    size: str
    words: str
    data: str
    result: str


def caveat(fit: Fit) -> str | None:
    """What must be said above any result of this fit."""
    if fit.quick:
        return "This is a quick, approximate fit. Run the full fit before acting on it."
    return None if fit.converged else "The fit has not converged, so treat every number here as rough."


def with_unit(text: str, subject: Subject) -> str:
    unit = "standard deviations" if subject.kind == "unmeasured" else subject.unit
    return f"{text}{' ' * (not unit.startswith('%'))}{unit}".strip()


def value_text(fan: Fan, value: float, step: int = -1) -> str:
    """A value, rounded to what the fan's band at `step` can bear."""
    width = fan.bands["q90"][step] - fan.bands["q10"][step]
    return amount(value, max(width, 10) if fan.subject.whole and value == round(value) else width)


def likeliest(fan: Fan, step: int = -1) -> float:
    """The most likely level of an ordered scale, or else the median."""
    if fan.chances:
        return max(fan.chances, key=lambda level: fan.chances[level][step])
    return float(fan.bands["q50"][step])


def range_text(fan: Fan, step: int = -1) -> str:
    """The 80% band."""
    return span(fan.bands["q10"][step], fan.bands["q90"][step], fan.subject.whole)


def trend(fan: Fan) -> int:
    """+1 or −1 if the end of the forecast lies above or below the latest value with a chance of 3 in 4; else 0."""
    latest = fan.latest[1] if fan.latest else 0.0
    return int(fan.bands["q25"][-1] > latest) - int(fan.bands["q75"][-1] < latest)


def outlook_sentence(fan: Fan) -> str:
    """Where one series is heading in one region."""
    subject, when = fan.subject, period_name(fan.times[-1])
    name, value = subject.title + (f" in {fan.region}" if fan.region else ""), value_text(fan, likeliest(fan))
    if subject.kind == "unmeasured":
        level = {1: "likely to be above", -1: "likely to be below", 0: "as likely as not to be near"}[trend(fan)]
        return f"{name}: {level} its usual level in {when}. Nothing measures it, so this has no units."
    latest = f"{value_text(fan, fan.latest[1])} in {period_name(fan.latest[0])}" if fan.latest else ""
    if fan.chances:
        chance = percent(fan.chances[likeliest(fan)][-1])
        was = f" It was {latest}." if latest else ""
        return f"{name}: most likely {value} in {when}, with a chance of {chance}.{was}"
    move = {1: "likely to rise from", -1: "likely to fall from", 0: ""}[trend(fan) if latest else 0]
    value, likely = with_unit(value, subject), f"The likely range is {range_text(fan)}."
    if move:
        return f"{name}: {move} {latest} to about {value} in {when}. {likely}"
    against = f", against {latest}" if latest else ""
    return f"{name}: about {value} in {when}{against}. {likely}"


def regions_sentence(fans: Sequence[Fan]) -> str:
    """Where one series is heading across regions."""
    if len(fans) == 1:
        return outlook_sentence(fans[0])
    ranked = sorted(fans, key=lambda fan: -fan.middle[-1])
    top, bottom, subject = ranked[0], ranked[-1], fans[0].subject
    moves = [
        f"{verb} in {listed([str(fan.region) for fan in moving], 3)}"
        for verb, way in (("rise", 1), ("fall", -1))
        if (moving := [fan for fan in ranked if fan.latest and trend(fan) == way])
    ]
    change = f"It is likely to {', and to '.join(moves)}." if moves else "No region is clearly rising or falling."
    about = "most likely" if top.chances else "about"
    high, low = (with_unit(value_text(fan, likeliest(fan)), subject) for fan in (top, bottom))
    return (
        f"{subject.title} in {period_name(top.times[-1])}: highest in {top.region} ({about} {high}) and lowest in "
        f"{bottom.region} ({about} {low}). {change}"
    )


def effect_sentence(difference: Fan, pooled: bool = False) -> str:
    """What a scenario does to one series, when it does most. `pooled` says that several regions are behind it."""
    subject, step = difference.subject, difference.peak
    size, when = difference.middle[step], period_name(difference.times[step])
    up, down = (difference.bands[name][step] for name in ("p_increase", "p_decrease"))
    where = f" in {difference.region}" if difference.region else " in a typical region" if pooled else ""
    if subject.stepped:
        chances = f"{percent(up)}, and of a lower one {percent(down)}"
        return f"{subject.title}{where}: in {when}, the chance of a higher level than in the baseline is {chances}."
    low, high = difference.bands["q10"][step], difference.bands["q90"][step]
    if max(up, down) < _LIKELY:
        return f"{subject.title}{where}: no clear change. In {when} it is likely to differ by {span(low, high)}."
    way, sign = ("higher", 1) if up > down else ("lower", -1)
    moved = with_unit(amount(abs(size), high - low), subject)
    likely = f" (likely range {span(*sorted([sign * low, sign * high]))})" if high - low > 1e-9 * abs(size) else ""
    return f"{subject.title}{where}: about {moved} {way} than the baseline in {when}{likely}."


def lever_phrase(name: str, given: Lever | Mapping[str, Any]) -> str:
    """One line of a scenario: "rain 40% lower, from March 2019 to May 2019"."""
    lever = validated(Lever, given, f"Scenario for {name!r}")
    if lever.change is not None:
        size, unit, adjective = parse_change(lever.change)
        way = "higher" if size > 0 else "lower"
        what = f"{name} {abs(size):g}{ {'%': '%', 'sd': ' standard deviations'}.get(unit, '') } {way}"
        if unit == "words":
            change = f"{adjective} {'rise' if size > 0 else 'fall'}".strip()
            what = f"{'an' if change[0] in 'aeiou' else 'a'} {change} in {name}"
    else:
        verb, values = ("held", lever.set) if lever.set is not None else ("seen", lever.observe)
        what = f"{name} {verb} " + (f"at {values:,g}" if isinstance(values, float) else "at given values")
    dates = [("from", lever.start), ("to" if lever.start else "until", lever.to)]
    when = [f"{word} {period_name(parse_period(date))}" for word, date in dates if date]
    return " ".join([what, *when, *([f"in {listed(lever.regions)}"] if lever.regions else [])])


def edge_words(fit: Fit, row: Mapping[str, Any], region: str | None = None) -> EdgeWords:
    """For one row of `fit.edges(region)`."""
    cause, effect, mean = row["cause"], row["effect"], row["mean"]
    edge, sure = fit.graph.edge(cause, effect), max(row["p_positive"], 1 - row["p_positive"])
    direction = 0 if sure < _LIKELY else 1 if row["p_positive"] > 0.5 else -1
    claim = {
        1: f"More {cause}, {'probably ' * (sure < _SURE)}more {effect}",
        -1: f"More {cause}, {'probably ' * (sure < _SURE)}less {effect}",
        0: f"{capital(cause)} has no clear effect on {effect}",
    }[direction]
    said = {1: "raises", -1: "lowers", 0: "may raise or lower"}[edge.polarity]
    said = "does not affect" if edge.none > max(edge.up, edge.down) else said
    documents = len({one.statement.document for one in edge.evidence})
    source = "The analyst states" if edge.standing == "stated" else f"On balance, {counted(documents, 'report')} say"
    source = "One report says" if documents == 1 and edge.standing != "stated" else source
    words = f"{source} that {cause} {said} {effect}."
    return EdgeWords(direction, claim, strength_word(mean), words, _data_say(row), _result(fit, row, region))


def strength_word(strength: float) -> str:
    return next(word for least, word in _SIZES if abs(strength) >= least)


def swing(fit: Fit, concept: str, region: str | None = None) -> tuple[str, float] | None:
    """A concept's indicator, and how far it moves for one standard deviation; over regions, the median."""
    models, place = [fit.model(region)] if region else fit.models, fit.concepts.index(concept)
    readings = [model.nodes[anchor].reading for model in models if (anchor := model.anchors[place]) is not None]
    known = [reading for reading in readings if reading]
    return (known[0].name, float(np.median([1 / one.scale.typical_slope for one in known]))) if known else None


def _data_say(row: Mapping[str, Any]) -> str:
    mean, sd = row["data_mean"], row["data_sd"]
    if row["words_only"] or not np.isfinite(mean):
        return "The data say nothing of it."
    if abs(mean) < 1.645 * sd:
        return "The data alone show little or no effect." if sd < 0.08 else "The data alone cannot tell which way."
    return f"The data alone show a {strength_word(mean)} {'rise' if mean > 0 else 'fall'}."


def _result(fit: Fit, row: Mapping[str, Any], region: str | None) -> str:
    def in_units(name: str, size: float) -> str:
        unit = unit_of(fit, name)
        return f"{amount(abs(size), abs(size))}{' ' * (not unit.startswith('%'))}{unit}".strip()

    cause, effect = swing(fit, row["cause"], region), swing(fit, row["effect"], region)
    push = f"A typical rise in {row['cause']}"
    if cause:
        push = f"A {'rise' if cause[1] > 0 else 'fall'} of {in_units(*cause)} in {cause[0]}"
    if effect:
        size = row["mean"] * effect[1]
        moved = f"{'raises' if size > 0 else 'lowers'} {effect[0]} by about {in_units(effect[0], size)}"
    else:
        moved = (
            f"{'raises' if row['mean'] > 0 else 'lowers'} {row['effect']} by {abs(row['mean']):.0%} of its usual swing"
        )
    delay = round(row["delay"])
    return f"{push}, if it lasts, {moved}, " + (
        f"after about {counted(delay, fit.step)}." if delay else f"within the {fit.step}."
    )
