"""Truth discovery: which of several conflicting claims to believe, and which sources to trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whyfore.truth.axioms import AXIOMS, check_axioms
    from whyfore.truth.conjecture import condition_holds, difference, iterates, proposition_1
    from whyfore.truth.exhaustive import search_conjecture
    from whyfore.truth.methods import METHODS
    from whyfore.truth.network import Network
    from whyfore.truth.ranking import Ranking, rank
    from whyfore.truth.searching import search

__all__ = [
    "AXIOMS",
    "METHODS",
    "Network",
    "Ranking",
    "check_axioms",
    "condition_holds",
    "difference",
    "iterates",
    "proposition_1",
    "rank",
    "search",
    "search_conjecture",
]
# Names load on first use, so that weighing a study does not load the algebra.
_HOMES = {
    "axioms": ("AXIOMS", "check_axioms"),
    "conjecture": ("condition_holds", "difference", "iterates", "proposition_1"),
    "exhaustive": ("search_conjecture",),
    "methods": ("METHODS",),
    "network": ("Network",),
    "ranking": ("Ranking", "rank"),
    "searching": ("search",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"whyfore.truth.{home}"), name)
    raise AttributeError(f"module 'whyfore.truth' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
