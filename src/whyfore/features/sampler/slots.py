"""Opening and closing the slots of features and categories. A proposal that finds no room is refused."""

from numpy.random import Generator

from whyfore.common.arrays import IntArray
from whyfore.features.sampler.chance import poisson, step, uniform
from whyfore.features.sampler.state import CATEGORIES, FEATURES, Layers, Rates


@step
def count_in_use(counts: IntArray, stop: int) -> int:
    found = 0
    for slot in range(stop):
        found += counts[slot] > 0
    return found


@step
def free_slot(counts: IntArray) -> int:
    """The first free slot, or -1."""
    for slot in range(len(counts)):
        if counts[slot] == 0:
            return slot
    return -1


@step
def open_feature(layers: Layers, owner: int, inhibition: float, rng: Generator) -> int:
    """A new feature that only the category `owner` carries, with inhibitors from the prior. There must be room."""
    k = free_slot(layers.carriers)
    layers.carriers[k] = 1
    layers.extent[FEATURES] = max(layers.extent[FEATURES], k + 1)
    for category in range(layers.extent[CATEGORIES]):
        if category == owner:
            layers.links[category, k] = 1
        elif inhibition > 0.0 and layers.sizes[category] > 0 and uniform(rng) < inhibition:
            layers.links[category, k] = -1
    return k


@step
def close_feature(layers: Layers, k: int) -> None:
    layers.carriers[k] = 0
    for category in range(layers.extent[CATEGORIES]):
        layers.links[category, k] = 0


@step
def open_category(layers: Layers, rates: Rates, rng: Generator) -> int:
    """An empty category whose links are the buffet's next row, or -1."""
    category = free_slot(layers.sizes)
    customers = count_in_use(layers.sizes, layers.extent[CATEGORIES]) + 1
    new = poisson(rates.feature_rate / customers, rng)
    if category < 0 or count_in_use(layers.carriers, layers.extent[FEATURES]) + new > len(layers.carriers):
        return -1
    layers.extent[CATEGORIES] = max(layers.extent[CATEGORIES], category + 1)
    for k in range(1, layers.extent[FEATURES]):
        if layers.carriers[k] == 0:
            continue
        if uniform(rng) * customers < layers.carriers[k]:
            layers.links[category, k] = 1
            layers.carriers[k] += 1
        elif rates.inhibition > 0.0 and uniform(rng) < rates.inhibition:
            layers.links[category, k] = -1
    for _ in range(new):
        open_feature(layers, category, rates.inhibition, rng)
    return category


@step
def close_if_empty(layers: Layers, category: int) -> None:
    """Free a category that has no rows, and the features that only it carried."""
    if category < 0 or layers.sizes[category] > 0:
        return
    for k in range(1, layers.extent[FEATURES]):
        if layers.links[category, k] == 1:
            layers.carriers[k] -= 1
            if layers.carriers[k] == 0:
                close_feature(layers, k)
        layers.links[category, k] = 0
