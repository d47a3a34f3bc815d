"""From tables to indicator series."""

from whyfore.indicators.calendar import (
    FREQUENCIES,
    STEP_NAMES,
    Frequency,
    day_range,
    first_days,
    frequency_of,
    last_days,
    ordinals_of_days,
    to_periods,
)
from whyfore.indicators.indicators import Indicators
from whyfore.indicators.reader import parse_period, read_indicators
from whyfore.indicators.receipt import About, Receipt
from whyfore.indicators.series import Series

__all__ = [
    "FREQUENCIES",
    "STEP_NAMES",
    "About",
    "Frequency",
    "Indicators",
    "Receipt",
    "Series",
    "day_range",
    "first_days",
    "frequency_of",
    "last_days",
    "ordinals_of_days",
    "parse_period",
    "read_indicators",
    "to_periods",
]
