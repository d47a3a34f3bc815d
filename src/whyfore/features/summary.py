"""Features and categories summarised across draws, and how far the chains agree on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.common.diagnostics import effective_draws, rhat
from whyfore.features.matching import Tracks, track, typical_chain
from whyfore.features.models import CLUSTERS, Model
from whyfore.features.sampler.chain import Draw
from whyfore.features.table import Coding

_MOST_NAMED = 5
_AGREED = 0.8


@dataclass(frozen=True)
class Agreement:
    """How far the chains agree.

    `shared` is the share of the reported features that a draw of another chain also holds, weighted by how many rows
    have each; it is NaN for one chain. `rhat` and `effective_draws` are those of the log likelihood.
    """

    chains: pd.DataFrame
    shared: float
    rhat: float
    effective_draws: float

    def __str__(self) -> str:
        if len(self.chains) == 1:
            return "With one chain, nothing shows whether another would find the same features."
        figures = f"{self.shared:.0%} of the features recur in the other chains, and R-hat is {self.rhat:.2f}"
        if self.shared < _AGREED:
            return (
                f"The {len(self.chains)} chains disagree: {figures}. The table can be read in more than one way, so "
                "trust only the features with high support. Filled-in values average all the chains."
            )
        if self.rhat > 1.1:
            return f"The {len(self.chains)} chains agree on the main features but differ in detail: {figures}."
        return f"The {len(self.chains)} chains agree: {figures}."


def track_features(chains: Sequence[Sequence[Draw]]) -> tuple[Tracks, int]:
    """The features, with their weights in standard units as profiles; and the reference chain."""

    def items(chain: int, draw: int) -> tuple[BoolArray, FloatArray]:
        return chains[chain][draw].features, chains[chain][draw].weights[1:]

    reference = typical_chain(items, len(chains))
    return track(items, len(chains), len(chains[0]), reference, complements=True), reference


def track_categories(chains: Sequence[Sequence[Draw]], model: Model, features: Tracks, reference: int) -> Tracks:
    """The categories. A profile flags the reported features carried, then those inhibited, then "neither".

    Categories of one draw that carry the same reported features count as one.
    """

    def items(chain: int, place: int) -> tuple[BoolArray, FloatArray]:
        draw, places = chains[chain][place], features.places[chain, place]
        links, members = np.pad(draw.links, ((0, 0), (0, 1)))[:, places], draw.categories.T
        alike: dict[bytes, list[int]] = {}
        for category, row in enumerate(links):
            if row.any() or model.layout == CLUSTERS:
                alike.setdefault((row.clip(min=0) if (row == 1).any() else row).tobytes(), []).append(category)
        sizes, flags = members.sum(axis=1), np.column_stack([links == 1, links == -1, ~links.any(axis=1)])
        presence = np.array([members[group].any(axis=0) for group in alike.values()], bool)
        profiles = np.array([sizes[group] @ flags[group] / sizes[group].sum() for group in alike.values()])
        return presence.reshape(len(alike), draw.rows).T, profiles.reshape(len(alike), flags.shape[1])

    return track(items, len(chains), len(chains[0]), reference, complements=False)


def names(letter: str, tracks: Tracks) -> pd.Index:
    kind = {"F": "feature", "C": "category"}[letter]
    return pd.Index([f"{letter}{number + 1}" for number in range(tracks.presence.shape[1])], name=kind, dtype="str")


def overview(letter: str, tracks: Tracks) -> pd.DataFrame:
    columns = {"share": tracks.presence.mean(axis=0), "support": tracks.support.mean(axis=0)}
    return pd.DataFrame(columns, index=names(letter, tracks))


def effects_table(features: Tracks, coding: Coding) -> pd.DataFrame:
    """What each feature adds to each column, with a 90% interval."""
    units = np.where(np.arange(len(coding.names)) < coding.reals, coding.scales, 1.0)
    figures = np.empty((3, *features.profiles.shape[2:]))
    for feature in range(figures.shape[1]):
        weights = features.profiles[:, :, feature]
        weights = weights[~np.isnan(weights[..., 0])]
        figures[:, feature] = weights.mean(axis=0), *np.quantile(weights, (0.05, 0.95), axis=0)
    index = pd.MultiIndex.from_product([names("F", features), pd.Index(coding.names, name="column", dtype=object)])
    columns = dict(zip(("weight", "low", "high"), (figures * units).reshape(3, -1), strict=True))
    return pd.DataFrame(columns | {"standardised": figures[0].ravel()}, index=index).reset_index()


def describe(effects: pd.DataFrame) -> str:
    """One feature's largest clear effects, in the columns' own names."""
    size = effects["standardised"].abs()
    clear = effects[(np.sign(effects["low"]) == np.sign(effects["high"])) & (size >= size.max() / 3)]
    named = clear.loc[size[clear.index].nlargest(_MOST_NAMED).index]
    sides = {"higher": named["column"][named["weight"] > 0], "lower": named["column"][named["weight"] < 0]}
    parts = [f"{word} {', '.join(map(str, columns))}" for word, columns in sides.items() if len(columns)]
    more = [f"and {len(clear) - len(named)} more"] if len(clear) > len(named) else []
    return "; ".join(parts + more) or "no clear effect"


def links_table(features: Tracks, categories: Tracks) -> pd.DataFrame:
    """The links that a category has in most of the draws that hold both it and the feature."""
    held = ~np.isnan(categories.profiles[..., :1]) & np.tile(features.places >= 0, 2)[:, :, None]
    chances = categories.profiles[..., :-1].sum(axis=(0, 1), where=held) / held.sum(axis=(0, 1)).clip(min=1)
    levels = [names("C", categories), pd.Index(["carries", "inhibits"], name="effect"), names("F", features)]
    links = pd.DataFrame({"probability": chances.ravel()}, index=pd.MultiIndex.from_product(levels)).reset_index()
    return links[links["probability"] > 0.5].reset_index(drop=True)


def trace_table(chains: Sequence[Sequence[Draw]]) -> pd.DataFrame:
    return pd.DataFrame(
        {"chain": chain + 1, "features": draw.links.shape[1], "categories": len(draw.links)}
        | {"log_likelihood": draw.log_likelihood, **draw.rates._asdict()}
        for chain, draws in enumerate(chains)
        for draw in draws
    )


def agreement_of(trace: pd.DataFrame, features: Tracks, reference: int) -> Agreement:
    chains = trace.groupby("chain")[["features", "categories", "log_likelihood"]].mean()
    shares = features.presence.mean(axis=0)
    chains["shared"] = features.support @ shares / shares.sum() if len(shares) else 1.0
    likelihoods = trace["log_likelihood"].to_numpy().reshape(len(chains), -1)
    shared = float(chains["shared"].drop(reference + 1).mean())
    return Agreement(chains, shared, float(rhat(likelihoods)), float(effective_draws(likelihoods)))
