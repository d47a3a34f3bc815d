"""Small random steps that the compiled moves share."""

import math
from collections.abc import Callable
from typing import Any, cast

from numba.extending import register_jitable
from numpy.random import Generator

from whyfore.common.arrays import IntArray
from whyfore.features.sampler.state import Rates


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of a kernel. It may not allocate, and in return its arrays are not reference-counted at every call."""
    return _register(function, forceinline=False)


def inner_step[Function: Callable[..., Any]](function: Function) -> Function:
    """A step so short that handing over its arguments would cost as much as running it."""
    return _register(function, forceinline=True)


def _register[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    options |= {"_nrt": False, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **options)(function))


@step
def uniform(rng: Generator) -> float:
    return rng.random()


@step
def normal(rng: Generator) -> float:
    return rng.standard_normal()


@step
def accepts(odds: float, gain: float, rng: Generator) -> bool:
    """True at odds × exp(gain) to 1. This is Barker's rule, and for a choice between two states it is a Gibbs step."""
    return uniform(rng) * (1.0 + math.exp(-gain) / odds) < 1.0


@step
def poisson(rate: float, rng: Generator) -> int:
    """Arrivals in one unit of time. Rates here are small, and this compiles far sooner than the library's."""
    count, left = 0, rate + math.log(uniform(rng))
    while left > 0.0:
        count += 1
        left += math.log(uniform(rng))
    return count


@step
def shuffle_in_use(counts: IntArray, stop: int, order: IntArray, rng: Generator) -> int:
    """Put the slots with a count into `order` at random, and return how many there are.

    Slot numbers betray a feature's age, so visiting them in stored order would bias the chain.
    """
    found = 0
    for slot in range(stop):
        if counts[slot] > 0:
            place = int(uniform(rng) * (found + 1))
            order[found] = order[place]
            order[place] = slot
            found += 1
    return found


@step
def chance_on(carried: int, inhibited: int, rates: Rates) -> float:
    """The link function (1 − q^s) r^t."""
    chance = 1.0
    for _ in range(carried):
        chance *= rates.failure
    chance = 1.0 - chance
    for _ in range(inhibited):
        chance *= rates.escape
    return chance


@step
def unseen_value(value: float, mean: float, deviation: float, rng: Generator) -> float:
    """A normal draw for a missing cell, or one of the cell's own sign for a yes or no (Robert, 1995)."""
    if math.isnan(value):
        return mean + deviation * normal(rng)
    least = -value * mean / deviation
    rate = (least + math.sqrt(least * least + 4.0)) / 2.0
    while True:
        if least < 0.0:
            draw = normal(rng)
            kept = draw > least
        else:
            draw = least - math.log(uniform(rng)) / rate
            kept = not uniform(rng) > math.exp(-0.5 * (draw - rate) * (draw - rate))
        if kept:
            return mean + value * deviation * draw
