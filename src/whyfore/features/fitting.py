"""Fitting a model to a table, and comparing the models on cells held out."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from whyfore.common import progress
from whyfore.common.arrays import Seed
from whyfore.common.errors import InputError
from whyfore.common.executors import run_jobs
from whyfore.features import prediction
from whyfore.features.fitted import FeatureFit
from whyfore.features.models import MODELS, Priors, check_count, generator, model_named
from whyfore.features.sampler.chain import Job, run_chain
from whyfore.features.sampler.state import make_cells, most_categories
from whyfore.features.table import Source, Table, prepare

_REASONS = {"text": "they hold text", "constant": "they never vary", "empty": "they are empty"}
_MOST_LISTED = 8


def fit(
    table: Source,
    model: str = "inhibition",
    *,
    labels: Iterable[Any] = (),
    log: Iterable[Any] = (),
    centre: bool = True,
    chains: int = 4,
    sweeps: int | None = None,
    most_features: int = 64,
    priors: Priors | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> FeatureFit:
    """Find the features that explain a table (Doshi-Velez and Ghahramani, 2009).

    A real cell is x_nd ~ Normal(b_d + Σ_k z_nk A_kd, v_d), with z_nk 0 or 1 and A_kd ~ Normal(0, g v_d). A yes or no
    is the sign of such a value with v_d = 1. Missing cells are taken to be missing at random.

    Parameters
    ----------
    table
        A path, DataFrame or array, with a row for each case. Text, constant and empty columns are left out.
    model
        The prior on z: "ibp", "dp-ibp", "ibp-ibp", "noisy-or" or "inhibition".
    labels, log
        Columns to leave out, such as numeric identifiers; and columns to model by their logarithm.
    centre
        False if zero means "nothing here", as in an image. Features are then measured from zero, not from a usual row.
    chains, sweeps
        Independent chains, and the sweeps of each after its warm-up: by default 600, falling to 90 for long tables.
    most_features
        The room for features. A note says if a chain fills it.
    """
    model_named(model)
    return _fit(
        _prepared(table, labels, log, centre), model, rng, centre, chains, sweeps, most_features, priors, executor
    )


def compare(
    table: Source,
    models: Iterable[str] = MODELS,
    *,
    holdout: float = 0.15,
    labels: Iterable[Any] = (),
    log: Iterable[Any] = (),
    centre: bool = True,
    rng: Seed = None,
    **settings: Any,
) -> pd.DataFrame:
    """Hide a share of the cells, fit each model to the rest, and rank the models by how well they predict them.

    Gives each `model`'s mean `log_density` and `rmse` in standard units, how far that density is `behind` the best,
    and the standard `error` of that gap, which counts rows as independent. `settings` are those of `fit`.
    """
    names = list(dict.fromkeys(model_named(name).name for name in ([models] if isinstance(models, str) else models)))
    if not names or not 0 < holdout <= 0.5:
        raise InputError(f"Name at least one model, and a holdout above 0 and at most 0.5 (it is {holdout!r}).")
    whole, random = _prepared(table, labels, log, centre), generator(rng)
    hidden = ~np.isnan(whole.values) & (random.random(whole.values.shape) < holdout)
    rows = np.asarray(hidden.any(axis=1))
    if rows.sum() < 2:
        raise InputError("The table has too few cells to hold any out. Bring more rows, or raise the holdout.")
    shown, truth = replace(whole, values=np.where(hidden, np.nan, whole.values)), np.where(hidden, whole.values, np.nan)
    seed, by_row, errors = int(random.integers(2**63)), [], []
    for name in names:
        draws = [draw for chain in _fit(shown, name, seed, centre, **settings).chains for draw in chain]
        by_row.append(np.nansum(prediction.density_cells(draws, truth, whole.coding.reals), axis=1))
        errors.append(np.sqrt(np.nanmean((prediction.mean_cells(draws, rows, whole.coding.reals) - truth) ** 2)))
    means = np.sum(by_row, axis=1) / hidden.sum()
    gaps = by_row[means.argmax()] - np.array(by_row) - np.outer(means.max() - means, hidden.sum(axis=1))
    ranking = {"model": names, "log_density": means, "behind": means.max() - means}
    ranking |= {"error": np.linalg.norm(gaps, axis=1) / hidden.sum(), "rmse": errors}
    return pd.DataFrame(ranking).sort_values("behind", ignore_index=True)


def _prepared(source: Source, labels: Iterable[Any], log: Iterable[Any], centre: bool) -> Table:
    table = prepare(source, labels, log, centre)
    for reason, because in _REASONS.items():
        if names := [str(name) for name, why in table.left_out.items() if why == reason]:
            listed = ", ".join(names[:_MOST_LISTED]) + (", ..." if len(names) > _MOST_LISTED else "")
            progress.note(f"Columns left out because {because}: {listed}")
    return table


def _fit(
    table: Table, name: str, rng: Seed, centre: bool, chains: int = 4, sweeps: int | None = None,
    most_features: int = 64, priors: Priors | None = None, executor: Executor | None = None,
) -> FeatureFit:  # fmt: skip
    # A long table pins the posterior down, so it needs fewer sweeps than a short one.
    sweeps = min(max(120_000 // len(table.values), 90), 600) if sweeps is None else sweeps
    check_count("chains", chains, 1, 64)
    check_count("sweeps", sweeps, 24, 1_000_000)
    check_count("most_features", most_features, 1, 512)
    model, cells = model_named(name), make_cells(table.values, table.coding.reals, table.rounding)
    jobs = [
        Job(model, priors or Priors(), cells, most_features, centre, sweeps, own)
        for own in generator(rng).spawn(chains)
    ]
    with threadpool_limits(1):  # the chains already fill the cores
        draws = run_jobs(run_chain, jobs, f"Fitting the {model.name} model", executor)
    categories, features = np.max([draw.links.shape for chain in draws for draw in chain], axis=0)
    if features == most_features or 0 < categories == most_categories(model.layout, most_features):
        progress.note(
            f"The fit filled its room of {most_features} features, or of the categories that go with them. "
            "More room would let it follow finer detail."
        )
    return FeatureFit(model, table, draws)
