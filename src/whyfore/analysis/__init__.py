"""Questions put to a fit: backtests, explanations, goal seeking and patterns."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whyfore.analysis.attribution import Attribution, why
    from whyfore.analysis.curves import suggest_curves
    from whyfore.analysis.importance import levers, risk, uncertain_edges
    from whyfore.analysis.routes import loops, paths
    from whyfore.analysis.seeking import Plan, seek
    from whyfore.analysis.track_record.rolling import backtest
    from whyfore.analysis.track_record.scores import Backtest

# Loaded on first use, so that showing a stored result costs no import of the sampler, the optimiser or networkx.
_HOMES = {
    "Attribution": "attribution",
    "Backtest": "track_record.scores",
    "Plan": "seeking",
    "backtest": "track_record.rolling",
    "levers": "importance",
    "loops": "routes",
    "paths": "routes",
    "risk": "importance",
    "seek": "seeking",
    "suggest_curves": "curves",
    "uncertain_edges": "importance",
    "why": "attribution",
}

__all__ = [
    "Attribution", "Backtest", "Plan", "backtest", "levers", "loops", "paths", "risk", "seek", "suggest_curves",
    "uncertain_edges", "why",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
