"""From reports and indicator data to causal forecasts, what-ifs and the evidence behind them."""

from importlib import import_module
from typing import Any

from whyfore.common.errors import WhyforeError

# Names load on first use, so that importing the package costs nothing.
_HOMES = {
    "Fit": "model.fitted",
    "Forecast": "model.forecast",
    "Graph": "graph.graph",
    "Indicators": "indicators",
    "Statement": "reading.statement",
    "Study": "study",
    "fit": "model.fitting",
    "read_indicators": "indicators",
    "read_text": "reading",
}
_PACKAGES = ("analysis", "birkhoff", "features", "monotone", "present", "truth")
# Names that lead to something which shows in a notebook, and whether that may be a fit.
_DISPLAYED = {"Graph": False, "Fit": True, "Forecast": True, "Study": True, "fit": True}

__all__ = ["WhyforeError", *_HOMES, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"whyfore.{name}")
    if name in _DISPLAYED:
        import_module("whyfore.present.notebook").attach(_DISPLAYED[name])
    if name in _HOMES:
        return getattr(import_module(f"whyfore.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'whyfore' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
