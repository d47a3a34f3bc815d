"""Monotone learning: models that must rise or fall with their inputs, audits of those that should, and capacity."""

from importlib import import_module
from typing import Any

# Names load on first use, so that a small module such as `ramps` can be imported without scikit-learn or numba.
_HOMES = {
    "Audit": "auditing",
    "CapacityReport": "report",
    "Count": "counting",
    "Differentiable": "hints",
    "HintedClassifier": "hinted",
    "HintedRegressor": "hinted",
    "KernelDensity": "density",
    "MonotoneClassifier": "estimators",
    "MonotoneQuantileRegressor": "estimators",
    "MonotoneRegressor": "estimators",
    "audit": "auditing",
    "capacity": "entropy",
    "capacity_report": "report",
    "count_labellings": "counting",
    "dominance_order": "order",
    "fit_with_hint": "hints",
    "hint_pairs": "hints",
    "hint_penalty": "hints",
    "load": "estimators",
    "nearest_monotone_labels": "cuts",
    "response_chart": "responses",
    "response_curves": "responses",
    "vc_entropy": "entropy",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
