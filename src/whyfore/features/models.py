"""The five models, and the priors on their hyperparameters."""

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from whyfore.common.arrays import Seed
from whyfore.common.errors import InputError, unknown_name

# How rows get their categories: each is its own, each joins one cluster, or each takes any number from a buffet.
FLAT, CLUSTERS, BUFFET = range(3)


class Model(NamedTuple):
    """How rows get their features. With `noisy`, a link may fail; with `inhibits`, it may switch a feature off."""

    name: str
    layout: int
    noisy: bool = False
    inhibits: bool = False


_MODELS = {
    model.name: model
    for model in (
        Model("ibp", FLAT),
        Model("dp-ibp", CLUSTERS),
        Model("ibp-ibp", BUFFET),
        Model("noisy-or", BUFFET, noisy=True),
        Model("inhibition", BUFFET, noisy=True, inhibits=True),
    )
}
MODELS = tuple(_MODELS)


def model_named(name: str) -> Model:
    """The model of that name, in any letter case."""
    found = _MODELS.get(str(name).strip().lower().replace("_", "-"))
    if found is None:
        raise unknown_name("model", name, MODELS)
    return found


@dataclass(frozen=True)
class Priors:
    """Priors on the hyperparameters, for columns of unit variance.

    Gamma (shape, rate): `feature_rate` αM, `category_rate` αC, `weight_precision` 1/g and `noise_precision` 1/v.
    Beta (a, b): `failure` q, `escape` r and `inhibition` ρ.
    """

    feature_rate: tuple[float, float] = (1.0, 1.0)
    category_rate: tuple[float, float] = (1.0, 1.0)
    weight_precision: tuple[float, float] = (1.0, 1.0)
    noise_precision: tuple[float, float] = (1.0, 0.1)
    failure: tuple[float, float] = (1.0, 5.0)
    escape: tuple[float, float] = (1.0, 5.0)
    inhibition: tuple[float, float] = (1.0, 4.0)

    def __post_init__(self) -> None:
        for field in fields(self):
            pair = getattr(self, field.name)
            if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(0 < x < math.inf for x in pair)):
                raise InputError(f"The prior {field.name} must be two positive numbers, not {pair!r}.")


def check_count(name: str, value: int, least: int, most: float) -> None:
    """Refuse a setting that is not a whole number in its range."""
    if not (hasattr(value, "__index__") and least <= value <= most):
        span = f"from {least:,} to {most:,}" if most < math.inf else f"of {least:,} or more"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}.")


def generator(rng: Seed) -> np.random.Generator:
    """The generator for a user's seed."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise InputError(f"The seed must be a whole number of 0 or more, not {rng!r}.") from error
