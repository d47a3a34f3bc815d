"""Numbers, periods and chances as a person would write them."""

import math
import re
from collections.abc import Sequence

import pandas as pd

from whyfore.indicators.receipt import counted
from whyfore.indicators.receipt import listed as _listed

__all__ = ["amount", "capital", "counted", "listed", "percent", "period_name", "signed", "span", "with_unit"]

LIKELY = 0.75  # the chance from which a direction is named

_LARGE = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))
_PERIODS = {"M": ("%B %Y", "%b %Y"), "Q": ("Q%q %Y", "Q%q %Y"), "Y": ("%Y", "%Y"), "D": ("%d %B %Y", "%d %b %Y")}


def amount(value: float, spread: float | None = None) -> str:
    """Rounded to what `spread`, the width of its uncertainty, can bear; or else to three significant figures."""
    if not math.isfinite(value):
        return "–"
    if not value:
        return "0"
    decimals = 2 - _magnitude(value)
    if spread and math.isfinite(spread):
        decimals = min(1 - _magnitude(spread), decimals + 4)
    rounded = round(value, decimals)
    size, word = next(((size, f" {word}") for size, word in _LARGE if abs(rounded) >= size), (1, ""))
    text = f"{abs(rounded) / size:,.{max(decimals + _magnitude(size), 0)}f}"
    text = text.rstrip("0").rstrip(".") if "." in text and (not spread or not rounded) else text
    return f"{'−' if rounded < 0 else ''}{text}{word}"


def signed(value: float, spread: float | None = None) -> str:
    """An `amount` with its sign."""
    text = amount(value, spread)
    return f"+{text}" if value > 0 and text != "0" else text


def span(low: float, high: float, whole: bool = False) -> str:
    """ "3 to 5", or "3" where the two agree."""
    ends = (amount(end, max(high - low, 10) if whole else high - low) for end in (low, high))
    return " to ".join(dict.fromkeys(ends))


def with_unit(text: str, unit: str) -> str:
    return f"{text}{'' if unit.startswith('%') else ' '}{unit}".strip()


def percent(chance: float) -> str:
    """A chance, which draws can never show to be 0 or 1."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def period_name(period: pd.Period, short: bool = False) -> str:
    """ "October 2020", "Q3 2011" or "the week to 3 May 2020"."""
    if period.freqstr[0] == "W":
        return "the week to " * (not short) + period_name(period.asfreq("D", "end"), short)
    return str(period.strftime(_PERIODS[period.freqstr[0]][short])).lstrip("0")


def listed(items: Sequence[str], most: int = 5) -> str:
    """ "a, b and c"."""
    return _listed(items, most + (len(items) == most + 1))


def capital(text: str) -> str:
    """For the start of a sentence. A name such as pH or cpi_2010 keeps its spelling."""
    return (
        text[:1].upper() + text[1:] if re.match(r"[^\W\d_]+(?![\w/])", text) and text.split(" ")[0].islower() else text
    )


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)))
