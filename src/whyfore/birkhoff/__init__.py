"""Doubly stochastic matrices: sample, scale, project and decompose them, and match one to one under doubt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whyfore.birkhoff.decomposition import Decomposition, decompose
    from whyfore.birkhoff.matching import Matching, match
    from whyfore.birkhoff.mixing import Mixing, diagnose
    from whyfore.birkhoff.pattern import ImpossibleError
    from whyfore.birkhoff.projection import Projection, project
    from whyfore.birkhoff.sampling import sample
    from whyfore.birkhoff.scaling import Scaling, scale
    from whyfore.birkhoff.uniformity import Comparison, compare_samplers
    from whyfore.birkhoff.warning import ConvergenceWarning

__all__ = [
    "Comparison",
    "ConvergenceWarning",
    "Decomposition",
    "ImpossibleError",
    "Matching",
    "Mixing",
    "Projection",
    "Scaling",
    "compare_samplers",
    "decompose",
    "diagnose",
    "match",
    "project",
    "sample",
    "scale",
]

# Names load on first use, so that scaling and exact matching never import numba.
_MODULES = {
    "decomposition": ("Decomposition", "decompose"),
    "matching": ("Matching", "match"),
    "mixing": ("Mixing", "diagnose"),
    "pattern": ("ImpossibleError",),
    "projection": ("Projection", "project"),
    "sampling": ("sample",),
    "scaling": ("Scaling", "scale"),
    "uniformity": ("Comparison", "compare_samplers"),
    "warning": ("ConvergenceWarning",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
