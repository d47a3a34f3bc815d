"""What a briefing is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from whyfore.analysis.track_record.scores import Backtest
from whyfore.graph.matching import IndicatorMatches
from whyfore.model.fitted import Fit
from whyfore.model.forecast import Forecast
from whyfore.reading.statement import Reading


@dataclass(frozen=True, eq=False)
class Material:
    """`scenarios` holds each one's forecast and `levers` what it asks. `sources` has a record for each document.

    `targets` are the series that the answer is about; by default, the measured one that lies furthest downstream.
    """

    title: str
    fit: Fit
    baseline: Forecast
    description: str = ""
    targets: Sequence[str] = ()
    scenarios: Mapping[str, Forecast] = field(default_factory=dict)
    levers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    backtest: Backtest | None = None
    notes: Sequence[str] = ()
    matches: IndicatorMatches = field(default_factory=IndicatorMatches)
    readings: Sequence[Reading] = ()
    sources: Sequence[Mapping[str, Any]] = ()
