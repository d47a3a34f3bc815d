"""Results in plain words and real units."""

from collections.abc import Mapping, Sequence
from typing import Any

from whyfore.indicators import parse_period
from whyfore.model.fitted import Fit
from whyfore.model.scenarios import Lever, parse_change
from whyfore.model.settings import validated
from whyfore.present.edges import edge_words
from whyfore.present.fans import Fan, Subject
from whyfore.present.words import LIKELY, amount, listed, percent, period_name, span, with_unit

__all__ = [
    "caveat", "edge_words", "effect_sentence", "effect_way", "in_units", "lever_phrase", "median_text",
    "outlook_sentence", "range_text", "regions_sentence", "trend", "value_text",
]  # fmt: skip

_WORTH_TELLING = 0.25  # of the greatest effect
_NEGLIGIBLE = 0.02  # as a chance, or in standard deviations


def caveat(fit: Fit) -> str | None:
    """What must be said above any result of this fit."""
    if fit.quick:
        return "This is a quick, approximate fit. Run the full fit before acting on it."
    return None if fit.converged else "The fit has not converged, so treat every number here as rough."


def in_units(text: str, subject: Subject) -> str:
    return with_unit(text, "standard deviations" if subject.kind == "unmeasured" else subject.unit)


def value_text(fan: Fan, value: float, step: int = -1) -> str:
    """A value, rounded to what the fan's band at `step` can bear."""
    width = fan.bands["q90"][step] - fan.bands["q10"][step]
    return amount(value, max(width, 10) if fan.subject.whole and value == round(value) else width)


def median_text(fan: Fan, step: int = -1) -> str:
    return value_text(fan, fan.bands["q50"][step], step)


def range_text(fan: Fan, step: int = -1) -> str:
    """The 80% band."""
    return span(fan.bands["q10"][step], fan.bands["q90"][step], fan.subject.whole)


def trend(fan: Fan) -> int:
    """+1 or −1 if the end of the forecast lies above or below the latest value with a chance of 3 in 4; else 0.

    On a scale of levels, an even chance is enough.
    """
    latest = fan.latest[1] if fan.latest else 0.0
    if fan.subject.stepped:
        return int(fan.bands["q50"][-1] > latest) - int(fan.bands["q50"][-1] < latest)
    return int(fan.bands["q25"][-1] > latest) - int(fan.bands["q75"][-1] < latest)


def outlook_sentence(fan: Fan) -> str:
    """Where one series is heading in one region."""
    subject, when = fan.subject, period_name(fan.times[-1])
    name, value = subject.title + (f" in {fan.region}" if fan.region else ""), median_text(fan)
    if subject.kind == "unmeasured":
        level = {1: "likely to be above", -1: "likely to be below", 0: "not clearly above or below"}[trend(fan)]
        return f"{name}: {level} its usual level in {when}. Nothing measures it, so this has no units."
    latest = f"{value_text(fan, fan.latest[1])} in {period_name(fan.latest[0])}" if fan.latest else ""
    if subject.kind == "switch" and len(fan.chances) > 1:
        on = max(fan.chances)
        return f"{name}: the chance that it is on ({on:g}) in {when} is {percent(fan.chances[on][-1])}."
    if fan.chances and fan.latest:
        higher = percent(fan.chance_above(fan.latest[1]))
        return f"{name}: about {value} in {when}, against {latest}. The chance of a higher level by then is {higher}."
    move = {1: "likely to rise from", -1: "likely to fall from", 0: ""}[trend(fan) if latest else 0]
    value, likely = in_units(value, subject), f"The likely range is {range_text(fan)}."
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
    likely = "more likely than not" if subject.stepped else "likely"
    change = f"It is {likely} to {', and to '.join(moves)}." if moves else "No region is clearly rising or falling."
    change = change if any(fan.latest for fan in fans) else ""
    high, low = (in_units(median_text(fan), subject) for fan in (top, bottom))
    return (
        f"{subject.title} in {period_name(top.times[-1])}: highest in {top.region} (about {high}) and lowest in "
        f"{bottom.region} (about {low}). {change}"
    ).strip()


def effect_way(difference: Fan, step: int | None = None) -> int:
    """+1 or −1 if a scenario clearly raises or lowers a series at `step`, by default when it does most; else 0."""
    step = difference.peak if step is None else step
    up, down = (difference.bands[name][step] for name in ("p_increase", "p_decrease"))
    if difference.size < _NEGLIGIBLE or max(up, down) < (_NEGLIGIBLE if difference.subject.stepped else LIKELY):
        return 0
    return 1 if up > down else -1


def effect_sentence(difference: Fan, pooled: bool = False) -> str:
    """What a scenario does to one series, when it does most. `pooled` says that several regions are behind it.

    An effect that changes sides is told on both.
    """
    it = f"In {difference.region}, it" if difference.region else "In a typical region, it" if pooled else "It"
    peak = difference.peak
    along = difference.middle * difference.middle[peak]
    against = int(along.argmin())
    if along[against] < -_WORTH_TELLING * along[peak] and effect_way(difference, against):
        first, second = sorted([peak, against])
        return f"{_effect_at(difference, first, it)} {_effect_at(difference, second, 'Later it')}"
    return _effect_at(difference, peak, it)


def _effect_at(difference: Fan, step: int, it: str) -> str:
    subject, way = difference.subject, effect_way(difference, step)
    size, when = difference.middle[step], period_name(difference.times[step])
    if not way and (subject.stepped or difference.size < _NEGLIGIBLE):
        return f"{it} hardly changes {subject.label}."
    if subject.stepped:
        most, least = (difference.bands[name][step] for name in ("p_increase", "p_decrease")[::way])
        level, other = ("higher", "lower")[::way]
        also = f", and {percent(least)} of a {other} one" if least >= _NEGLIGIBLE else ""
        return f"{it} has a chance of {percent(most)} of putting {subject.label} at a {level} level in {when}{also}."
    low, high = difference.bands["q10"][step], difference.bands["q90"][step]
    if not way:
        return f"{it} has no clear effect on {subject.label}: the likely range is {span(low, high)} in {when}."
    moved = in_units(amount(abs(size), high - low if high - low > 1e-6 * abs(size) else None), subject)
    likely = f" (likely range {span(*sorted([way * low, way * high]))})" if high - low > 1e-6 * abs(size) else ""
    return f"{it} {'raises' if way > 0 else 'lowers'} {subject.label} by about {moved} in {when}{likely}."


def lever_phrase(name: str, given: Lever | Mapping[str, Any]) -> str:
    """One line of a scenario: "rain 40% lower, from March 2019 to May 2019"."""
    lever = validated(Lever, given, f"Scenario for {name!r}")
    if lever.change is not None:
        size, unit, adjective = parse_change(lever.change)
        way = "higher" if size > 0 else "lower"
        what = f"{name} {abs(size):,.12g}{ {'%': '%', 'sd': ' standard deviations'}.get(unit, '') } {way}"
        if unit == "words":
            change = f"{adjective} {'rise' if size > 0 else 'fall'}".strip()
            what = f"{'an' if change[0] in 'aeiou' else 'a'} {change} in {name}"
    else:
        verb, values = ("held", lever.set) if lever.set is not None else ("seen", lever.observe)
        what = f"{name} {verb} " + (f"at {values:,.12g}" if isinstance(values, float) else "at given values")
    dates = [("from", lever.start), ("to" if lever.start else "until", lever.to)]
    when = [f"{word} {period_name(parse_period(date))}" for word, date in dates if date]
    return " ".join([what, *when, *([f"in {listed(lever.regions)}"] if lever.regions else [])])
