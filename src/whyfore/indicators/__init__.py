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
    period_label,
    to_periods,
)
from whyfore.indicators.indicators import Indicators
from whyfore.indicators.options import TableOptions
from whyfore.indicators.periods import parse_period
from whyfore.indicators.reader import DATA_ENDINGS, read_indicators
from whyfore.indicators.receipt import About, Receipt
from whyfore.indicators.series import Series

__all__ = [
    "DATA_ENDINGS",
    "FREQUENCIES",
    "STEP_NAMES",
    "About",
    "Frequency",
    "Indicators",
    "Receipt",
    "Series",
    "TableOptions",
    "day_range",
    "first_days",
    "frequency_of",
    "last_days",
    "ordinals_of_days",
    "parse_period",
    "period_label",
    "read_indicators",
    "to_periods",
]
