"""Tables with a known structure."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment


def _shapes(*pictures):
    """Four 3 x 3 pictures, one in each corner of a 6 x 6 image."""
    images = np.zeros((4, 6, 6))
    for corner, picture in enumerate(pictures):
        top, left = 3 * (corner // 2), 3 * (corner % 2)
        images[corner, top : top + 3, left : left + 3] = [[mark == "#" for mark in line] for line in picture.split()]
    return images.reshape(4, 36)


SHAPES = _shapes(".#. ### .#.", "### #.# ###", "#.. ##. ###", "### .#. .#.")
COMBINATIONS = np.array(
    [[int(bit) for bit in row] for row in ("0000", "1000", "0100", "0010", "1100", "0011", "1001", "0111", "1110")]
)


def bars(seed, rows=1000, noise=0.5):
    """Each shape is on with probability 1/2. Gives the table and the true features."""
    rng = np.random.default_rng([seed, 1])
    features = rng.random((rows, 4)) < 0.5
    return features @ SHAPES + rng.normal(0, noise, (rows, 36)), features


def blocks(seed, rows=700, noise=0.5):
    """The shapes come in nine fixed combinations, one of them empty."""
    rng = np.random.default_rng([seed, 2])
    features = COMBINATIONS[rng.integers(9, size=rows)]
    return features @ SHAPES + rng.normal(0, noise, (rows, 36)), features


def shape_order(fit):
    """The fit's feature for each shape, if exactly four are in 2% of rows and every weight is within 0.25."""
    weights = fit.weights[fit.features["share"] >= 0.02]
    if len(weights) != 4:
        return None
    errors = np.abs(SHAPES[:, None] - weights.to_numpy()).max(axis=2)
    shapes, found = linear_sum_assignment(errors)
    return list(weights.index[found]) if errors[shapes, found].max() <= 0.25 else None


def has_the_nine_combinations(fit):
    order = shape_order(fit)
    if order is None:
        return False
    carries = fit.links[fit.links["effect"] == "carries"].groupby("category")["feature"].agg(set)
    clusters = fit.categories.index[fit.categories["share"] >= 0.02]
    found = [[int(feature in carries.get(cluster, ())) for feature in order] for cluster in clusters]
    return sorted(found) == sorted(COMBINATIONS.tolist())


class Hidden(NamedTuple):
    """A table with whole features hidden, its clean signal, and the best possible guess at that."""

    table: np.ndarray
    clean: np.ndarray
    ideal: np.ndarray

    def error(self, guesses):
        return float(((np.asarray(guesses) - self.clean)[np.isnan(self.table)] ** 2).mean())


def drivers_and_blockers(seed, inhibits=True, rows=600, failure=0.1, escape=0.02):
    """Three times over, a driver carries a cue and a target; a blocker carries a marker and stops the target."""
    rng = np.random.default_rng([seed, 3])
    escape = escape if inhibits else 1.0
    driver, blocker = rng.random((rows, 3)) < 0.5, rng.random((rows, 3)) < 0.4
    cue, marker, target = (source & (rng.random((rows, 3)) > failure) for source in (driver, blocker, driver))
    target &= ~blocker | (rng.random((rows, 3)) < escape)
    clean = np.hstack([cue, marker, target]).repeat(4, axis=1).astype(float)
    table = clean + rng.normal(0, 0.3, clean.shape)
    for row in range(rows // 2):
        table[row, 24 + 4 * (row % 3) : 28 + 4 * (row % 3)] = np.nan
    driving = np.where(cue, 1, 0.5 * failure / (0.5 * failure + 0.5))
    blocking = np.where(marker, 1, 0.4 * failure / (0.4 * failure + 0.6))
    ideal = np.hstack([cue, marker, driving * (1 - failure) * (1 - blocking * (1 - escape))]).repeat(4, axis=1)
    return Hidden(table, clean, ideal)


def detections(seed, rows=400, missed=0.1, false=0.05):
    """The bars as a binary table, with missed and false detections."""
    rng = np.random.default_rng([seed, 4])
    features = rng.random((rows, 4)) < 0.3
    return rng.random((rows, 36)) < np.where(features @ SHAPES > 0, 1 - missed, false), features


def web(seed, rows=900, failure=0.15, escape=0.1):
    """Three drivers and two blockers act on four shared targets, so a target can have two of each.

    Every category has a sign of its own. The five signs share twelve columns, with dense weights of either sign; each
    target has three to five columns. Half of the rows hide one target.
    """
    rng = np.random.default_rng([seed, 5])
    shares = np.array([0.35, 0.25, 0.4, 0.3, 0.2])
    carries = np.hstack([np.eye(5), [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [0] * 4, [0] * 4]])
    inhibits = np.hstack([np.zeros((5, 5)), [[0] * 4, [0] * 4, [0] * 4, [1, 1, 1, 0], [0, 0, 1, 1]]])
    owners = np.repeat(np.arange(5, 9), [3, 4, 5, 4])
    weights = np.zeros((9, 12 + len(owners)))
    weights[:5, :12] = rng.normal(0, 0.8, (5, 12))
    weights[owners, 12 + np.arange(len(owners))] = rng.uniform(0.8, 1.5, len(owners)) * rng.choice([-1, 1], len(owners))

    def chances(members):
        return (1 - failure ** (members @ carries)) * escape ** (members @ inhibits)

    features = rng.random((rows, 9)) < chances(rng.random((rows, 5)) < shares)
    hidden = np.arange(9) == np.where(rng.random(rows) < 0.5, rng.integers(5, 9, rows), -1)[:, None]
    clean = features @ weights
    table = np.where(hidden @ (weights != 0), np.nan, clean + rng.normal(0, 0.35, clean.shape))

    every = (np.arange(32)[:, None] >> np.arange(5)) & 1
    fits = np.where(hidden[:, None], 1, np.where(features[:, None], chances(every), 1 - chances(every))).prod(axis=2)
    posterior = fits * np.where(every, shares, 1 - shares).prod(axis=1)
    return Hidden(table, clean, posterior @ chances(every) / posterior.sum(axis=1, keepdims=True) @ weights)
