"""The methods by name."""

from importlib import import_module

from whyfore.common.errors import InputError, unknown_name
from whyfore.truth.network import Network
from whyfore.truth.scores import Scores

DEFAULT_METHOD = "voting"
# name: the module that holds the function of that name. Each loads on first use.
_HOMES = {
    "voting": "voting",
    "accuracy-weighted": "voting",
    "dawid-skene": "dawid_skene",
    "usums": "limit.ranking",
    "sums": "propagation",
    "average-log": "propagation",
    "investment": "propagation",
    "pooled-investment": "propagation",
    "truthfinder": "propagation",
}
METHODS = tuple(_HOMES)


def spelling(name: object) -> str:
    """A name without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, str(name).casefold()))


def method_name(name: str) -> str:
    """The listed name of a method, however it is spelt: "DawidSkene" and "dawid_skene" give "dawid-skene"."""
    for method in METHODS:
        if spelling(method) == spelling(name):
            return method
    raise unknown_name("method", name, METHODS)


def score(network: Network, method: str = DEFAULT_METHOD, rounds: int | None = None) -> Scores:
    """Run one method. `rounds` replaces an iterative method's own limit."""
    method = method_name(method)
    if rounds is not None and method in ("voting", "usums"):
        raise InputError(f"The method {method!r} takes no number of rounds. Leave it out.")
    if rounds is not None and rounds < 1:
        raise InputError(f"The number of rounds must be at least 1, not {rounds}.")
    run = getattr(import_module(f"whyfore.truth.{_HOMES[method]}"), method.replace("-", "_"))
    scores: Scores = run(network) if rounds is None else run(network, rounds)
    return scores
