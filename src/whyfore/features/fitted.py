"""A fitted model, and everything that can be asked of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray, Seed
from whyfore.common.errors import InputError, unknown_name
from whyfore.features import prediction, summary
from whyfore.features.matching import Tracks
from whyfore.features.models import Model, check_count, generator
from whyfore.features.sampler.chain import Draw
from whyfore.features.sampler.likelihood import expected_cells
from whyfore.features.sampler.newcomers import anneal
from whyfore.features.table import Source, Table, as_frame

if TYPE_CHECKING:
    from altair import Chart

_INTERVAL_DRAWS = 200


@dataclass(frozen=True)
class ScoredRows:
    """New rows under a fit: their log densities in standard units, their features, and their gaps filled."""

    log_density: pd.Series
    presence: pd.DataFrame
    imputed: pd.DataFrame


@dataclass(frozen=True, repr=False, eq=False)
class FeatureFit:
    """Draws from the posterior of a latent feature model. Features are named F1, F2, ... and categories C1, C2, ..."""

    model: Model
    table: Table
    chains: list[list[Draw]]

    def __repr__(self) -> str:
        rows, columns = self.table.values.shape
        return f"<FeatureFit {self.model.name}: {rows:,} rows, {columns:,} columns, {len(self.features)} features>"

    @property
    def left_out(self) -> dict[Any, str]:
        """Why each column that is not modelled is left out: "label", "text", "constant" or "empty"."""
        return self.table.left_out

    @cached_property
    def features(self) -> pd.DataFrame:
        """For each feature: the `share` of rows that have it, its `support` among draws, and a `description`."""
        descriptions = {name: summary.describe(effects) for name, effects in self.effects.groupby("feature")}
        return summary.overview("F", self._features).assign(description=pd.Series(descriptions, dtype="str"))

    @cached_property
    def effects(self) -> pd.DataFrame:
        """For each `feature` and `column`: the `weight`, its 90% interval (`low`, `high`), and it `standardised`.

        Weights are in the column's own units, in log units for a logged column, and in probits for a binary one.
        """
        return summary.effects_table(self._features, self.table.coding)

    @cached_property
    def weights(self) -> pd.DataFrame:
        """What each feature adds to each column, shaped (features, columns)."""
        names = self.table.coding.names
        weights = self.effects["weight"].to_numpy().reshape(-1, len(names))
        return pd.DataFrame(weights, summary.names("F", self._features), list(names))[self._columns]

    @cached_property
    def presence(self) -> pd.DataFrame:
        """The probability that each row has each feature."""
        return pd.DataFrame(self._features.presence, self.table.frame.index, summary.names("F", self._features))

    @cached_property
    def categories(self) -> pd.DataFrame:
        """For each category: its `share` of rows, its `support`, and the features that it `carries` and `inhibits`."""
        table = summary.overview("C", self._categories)
        for effect in ("carries", "inhibits"):
            linked = self.links[self.links["effect"] == effect]
            table[effect] = [", ".join(linked["feature"][linked["category"] == name]) for name in table.index]
        return table

    @cached_property
    def links(self) -> pd.DataFrame:
        """The likely links: `category`, `effect` ("carries" or "inhibits"), `feature` and `probability`."""
        return summary.links_table(self._features, self._categories)

    @cached_property
    def memberships(self) -> pd.DataFrame:
        """The probability that each row is in each category."""
        return pd.DataFrame(self._categories.presence, self.table.frame.index, summary.names("C", self._categories))

    @cached_property
    def trace(self) -> pd.DataFrame:
        """For each draw: its chain, its counts of features and categories, its log likelihood and hyperparameters."""
        return summary.trace_table(self.chains)

    @cached_property
    def agreement(self) -> summary.Agreement:
        """How far the chains agree. Print it for a sentence."""
        return summary.agreement_of(self.trace, *self._tracked)

    @cached_property
    def imputed(self) -> pd.DataFrame:
        """The table with each missing cell at its posterior mean; a missing yes or no becomes the chance of yes."""
        rows = np.asarray(np.isnan(self.table.values).any(axis=1))
        return self._completed(prediction.mean_cells(self._draws, rows, self.table.coding.reals))

    def interval(self, level: float = 0.9) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The table with each missing cell at the low end, and at the high end, of its central interval."""
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.9, not {level!r}.")
        draws, missing = prediction.spaced(self._draws, _INTERVAL_DRAWS), np.isnan(self.table.values)
        low, high = (
            self._completed(prediction.quantile_cells(draws, missing, self.table.coding.reals, end))
            for end in ((1 - level) / 2, (1 + level) / 2)
        )
        return low, high

    def log_density(self, truth: Source) -> pd.DataFrame:
        """The log predictive density, in standard units, of each cell that `truth` has and the fitted table lacked."""
        frame, where = as_frame(truth)
        if len(frame) != len(self.table.frame):
            raise InputError(f"{where} has {len(frame):,} rows, but the fitted table has {len(self.table.frame):,}.")
        coding = self.table.coding
        hidden = np.where(np.isnan(self.table.values), coding.encode(frame, where), np.nan)
        densities = prediction.density_cells(self._draws, hidden, coding.reals)
        return pd.DataFrame(densities, self.table.frame.index, list(coding.names))[self._columns]

    def score(self, rows: Source, *, draws: int = 24, steps: int = 40, rng: Seed = 0) -> ScoredRows:
        """Score rows that the fit has not seen, each on its own, by annealing in `steps` under each of `draws` draws.

        The density is an unbiased estimate, so its logarithm is a little low; more draws and steps tighten it.
        """
        check_count("draws", draws, 1, 10_000)
        check_count("steps", steps, 1, 100_000)
        (frame, where), coding, random = as_frame(rows), self.table.coding, generator(rng)
        values = coding.encode(frame, where)
        places = self._features.places.reshape(len(self._draws), -1)
        density, guesses = np.full(len(values), -np.inf), np.zeros_like(values)
        present = np.zeros((len(values), places.shape[1]))
        chosen = np.linspace(0, len(places) - 1, draws).astype(int)
        for place in chosen:
            draw = self._draws[place]
            features, log_density = anneal(self.model, draw, values, coding.reals, steps, random)
            density = np.logaddexp(density, log_density - np.log(draws))
            guesses += expected_cells(draw.means(features), coding.reals) / draws
            present += np.pad(features, ((0, 0), (0, 1)))[:, places[place]]
        matched = (places[chosen] >= 0).sum(axis=0)
        return ScoredRows(
            pd.Series(density, frame.index, name="log_density"),
            pd.DataFrame(present / np.where(matched, matched, np.nan), frame.index, self.presence.columns),
            self.table.completed(frame, values, guesses),
        )

    def chart(self, kind: str = "features") -> Chart:
        """An Altair picture of the "features", the "categories" or the rows' "memberships"."""
        from whyfore.features import charts

        if kind == "features":
            return charts.features_chart(self.features, self.effects)
        if kind == "categories":
            return charts.categories_chart(self.features, self.categories, self.links)
        if kind == "memberships":
            return charts.memberships_chart(self.presence, self.memberships, self.table.row_names)
        raise unknown_name("chart", kind, ("features", "categories", "memberships"))

    @cached_property
    def _draws(self) -> list[Draw]:
        return [draw for chain in self.chains for draw in chain]

    @cached_property
    def _tracked(self) -> tuple[Tracks, int]:
        return summary.track_features(self.chains)

    @property
    def _features(self) -> Tracks:
        return self._tracked[0]

    @cached_property
    def _categories(self) -> Tracks:
        return summary.track_categories(self.chains, self.model, *self._tracked)

    @property
    def _columns(self) -> list[Any]:
        return [name for name in self.table.frame.columns if name not in self.left_out]

    def _completed(self, guesses: FloatArray) -> pd.DataFrame:
        return self.table.completed(self.table.frame, self.table.values, guesses)
