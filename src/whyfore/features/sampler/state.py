"""The state of one chain.

Features and categories live in numbered slots. A slot is free while nothing carries it or belongs to it, so births and
deaths move no data. Feature slot 0 is the baseline, which every row has.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.features.models import CLUSTERS, FLAT, Model, Priors

type Flags = NDArray[np.int8]
FEATURES, CATEGORIES = range(2)


class Cells(NamedTuple):
    """The table. Its first `reals` columns are real, and the rest hold +1 for yes and -1 for no. NaN is missing."""

    values: FloatArray  # (rows, columns)
    reals: int
    rounding: FloatArray  # (columns,) the variance that rounding adds to a real column
    seen: BoolArray  # (rows, columns)
    counts: IntArray  # (columns,) the cells seen


def make_cells(values: FloatArray, reals: int, rounding: FloatArray) -> Cells:
    seen = ~np.isnan(values)
    return Cells(np.array(values, order="C"), reals, rounding, np.ascontiguousarray(seen), seen.sum(axis=0))


class Layers(NamedTuple):
    """Who has what. In the flat model there are no categories, and rows carry their own features."""

    present: Flags  # (rows, feature slots) Z
    members: Flags  # (rows, category slots) C
    links: Flags  # (category slots, feature slots) 1 carries, -1 inhibits
    sizes: IntArray  # rows in each category
    carriers: IntArray  # categories that carry each feature
    extent: IntArray  # at FEATURES and CATEGORIES: all slots from here on are free


class Rates(NamedTuple):
    """The hyperparameters: αM, αC, g, q, r and ρ."""

    feature_rate: float
    category_rate: float
    spread: float
    failure: float
    escape: float
    inhibition: float


@dataclass
class State:
    """Everything that a sweep reads and changes."""

    model: Model
    priors: Priors
    cells: Cells
    layers: Layers
    rates: Rates
    filled: FloatArray  # the cells, with draws for the missing ones and for the latent value behind each yes or no
    weights: FloatArray  # (feature slots, columns) A
    noise: FloatArray  # (columns,) v, which is 1 for a binary column

    @property
    def features(self) -> IntArray:
        """The feature slots in use, the baseline first."""
        return self.layers.carriers.nonzero()[0]

    @property
    def categories(self) -> IntArray:
        """The category slots in use."""
        return self.layers.sizes.nonzero()[0]

    def design(self) -> FloatArray:
        """Z over the slots in use, shaped (rows, 1 + features)."""
        return self.layers.present.take(self.features, axis=1).astype(np.float64)

    def feature_columns(self) -> BoolArray:
        """Z without the baseline."""
        return np.asarray(self.layers.present.take(self.features[1:], axis=1) != 0)

    def scaled_weights(self) -> FloatArray:
        """A without the baseline, in units of each column's noise."""
        return np.asarray(self.weights[self.features[1:]] / np.sqrt(self.noise))

    def with_layers(self, layers: Layers) -> State:
        """A copy with other features. Its weights are stale until they are drawn again."""
        return replace(
            self, layers=layers, filled=self.filled.copy(), weights=self.weights.copy(), noise=self.noise.copy()
        )


def make_layers(
    layout: int,
    most_features: int,
    features: NDArray[np.generic],
    members: NDArray[np.generic] | None = None,
    links: NDArray[np.generic] | None = None,
) -> Layers:
    """Put features (rows, K), members (rows, L) and links (L, K) into the first slots."""
    rows, count = features.shape
    slots, category_slots = 1 + most_features, most_categories(layout, most_features)
    present, joined = np.zeros((rows, slots), np.int8), np.zeros((rows, category_slots), np.int8)
    linked = np.zeros((category_slots, slots), np.int8)
    present[:, 0], present[:, 1 : 1 + count] = 1, features
    categories = 0
    if members is not None and links is not None:
        categories = len(links)
        joined[:, :categories], linked[:categories, 1 : 1 + count] = members, links
    carriers = (present if layout == FLAT else linked == 1).sum(axis=0, dtype=np.int64)
    carriers[0] = 1
    return Layers(
        present, joined, linked, joined.sum(axis=0, dtype=np.int64), carriers, np.array([1 + count, categories])
    )


def most_categories(layout: int, most_features: int) -> int:
    """Clusters stand for whole combinations of features, so they get more room."""
    return 0 if layout == FLAT else most_features * (4 if layout == CLUSTERS else 2)
