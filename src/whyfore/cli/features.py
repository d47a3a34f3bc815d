"""whyfore features: fit a latent feature model, compare the models, or look at their priors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from cyclopts import App, Parameter

from whyfore import features
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.common import progress
from whyfore.common.charts import save_chart
from whyfore.common.errors import InputError
from whyfore.common.tables import write_csv

app = App(name="features", help="Find correlated latent features in a table.")

_Names = Annotated[tuple[str, ...], Parameter(consume_multiple=True, negative="", show_default=False)]
_TABLES = ("features", "effects", "categories", "rows", "imputed", "intervals", "scores")
_PICTURES = ("features", "categories", "memberships")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Fitting:
    """
    Parameters
    ----------
    labels
        Columns to leave out, such as numeric identifiers or years. Text columns are left out anyway.
    log
        Columns to model by their logarithm, such as incomes.
    centre
        Use --no-centre if zero means "nothing here", as in an image.
    chains
        How many independent chains to run.
    sweeps
        Sweeps in each chain: by default 600, falling to 90 for long tables.
    most_features
        The room for features.
    seed
        The same seed gives the same result.
    """

    labels: _Names = ()
    log: _Names = ()
    centre: bool = True
    chains: int = 4
    sweeps: int | None = None
    most_features: int = 64
    seed: int = 1

    def keywords(self) -> dict[str, Any]:
        return {"rng" if name == "seed" else name: value for name, value in vars(self).items()}


_USUAL = Fitting()


@app.default
def fit(
    table: Path,
    /,
    *,
    model: str = "inhibition",
    score: Path | None = None,
    out: Path | None = None,
    fitting: Fitting = _USUAL,
    as_json: JsonFlag = False,
) -> None:
    """Find the features of a table's rows, and the categories in which features come together.

    Parameters
    ----------
    table
        A row for each case, and columns of numbers or of yes and no. Cells may be empty.
    model
        ibp, dp-ibp, ibp-ibp, noisy-or or inhibition.
    score
        A table of new rows to score under the fit.
    out
        A folder for the pictures, each row's features, and the table with its gaps filled.
    """
    if out:
        _refuse_overwriting(out, table, score)
    found = features.fit(table, model, **fitting.keywords())
    tables = {"features": found.features.reset_index(), "effects": found.effects}
    tables["categories"] = found.categories.reset_index()
    tables["rows"] = _by_row(found.table.labels, found.presence, found.memberships)
    if score:
        scored = found.score(score, rng=fitting.seed)
        labels = scored.imputed.filter(found.table.labels.columns)
        tables["scores"] = _by_row(labels, scored.log_density, scored.presence)
    if out or as_json:
        tables["intervals"] = _intervals(found)
    if out:
        _write(found, tables, out)
    if as_json:
        agreement = vars(found.agreement) | {"chains": found.agreement.chains.reset_index()}
        about = {"model": found.model.name, "left_out": found.left_out, "agreement": agreement}
        show_json(about | tables | {"links": found.links})
        return
    if found.features.empty:
        print("No features were found: nothing in the table stands out from independent noise in each column.")
    for name in ("features", "categories", "scores"):
        if name in tables and len(tables[name]) and len(found.features):
            show(tables[name].round(2), title=name.capitalize())
    progress.note(str(found.agreement))
    progress.note("Features describe the table. They are not causes.")


@app.command
def compare(
    table: Path,
    /,
    *,
    models: _Names = features.MODELS,
    holdout: float = 0.15,
    fitting: Fitting = _USUAL,
    as_json: JsonFlag = False,
) -> None:
    """Rank the models by how well they predict cells that are hidden from them.

    Parameters
    ----------
    table
        As for a fit.
    models
        The models to compare; by default all five.
    holdout
        The share of cells to hide.
    """
    ranking = features.compare(table, models, holdout=holdout, **fitting.keywords())
    show(ranking if as_json else ranking.round(3), as_json, "Held-out cells, the best model first")
    progress.note("A model that is behind by less than twice the error may be just as good.")


@app.command
def prior(rows: int, /, *, feature_rate: float = 1.0, category_rate: float = 1.0, as_json: JsonFlag = False) -> None:
    """Show how many features each model expects before it sees any data.

    Parameters
    ----------
    rows
        The number of rows.
    feature_rate
        The mean number of features that a category carries.
    category_rate
        How readily rows open new categories.
    """
    rates = {"feature_rate": feature_rate, "category_rate": category_rate}
    counts = [features.expected_features(model, rows, **rates) for model in features.MODELS]
    show(pd.DataFrame({"model": features.MODELS, "expected_features": counts}), as_json)


def _refuse_overwriting(out: Path, *inputs: Path | None) -> None:
    for target in (out / f"{name}.csv" for name in _TABLES):
        if target.exists() and any(path and path.exists() and target.samefile(path) for path in inputs):
            raise InputError(f"{target}: this is an input, and --out would write over it. Choose another folder.")


def _by_row(labels: pd.DataFrame, *parts: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Each row's line in the file, its labels, and the parts. A label that shares a result's name is marked."""
    results = pd.concat([labels.index.to_series(name="line"), *parts], axis=1)
    labels = labels.rename(columns=lambda name: f"{name} (label)" if name in results else name)
    return pd.concat([results.iloc[:, :1], labels, results.iloc[:, 1:]], axis=1)


def _intervals(found: features.FeatureFit) -> pd.DataFrame:
    """One row for each cell that was filled in."""
    rows, places = np.nonzero(np.isnan(found.table.values))
    names = list(found.table.coding.names)
    tables = dict(zip(("estimate", "low", "high"), (found.imputed, *found.interval()), strict=True))
    where = {"line": found.imputed.index[rows], "column": np.array(names)[places]}
    cells = {name: table[names].to_numpy()[rows, places].astype(np.float64) for name, table in tables.items()}
    return pd.DataFrame(where | cells)


def _write(found: features.FeatureFit, tables: dict[str, pd.DataFrame], out: Path) -> None:
    for name, table in (tables | {"imputed": found.imputed}).items():
        write_csv(table, out / f"{name}.csv")
    with progress.task("Drawing the pictures"):
        for kind in _PICTURES:
            save_chart(found.chart(kind), out / f"{kind}.png")
    progress.note(f"Wrote {len(tables) + 1} tables and {len(_PICTURES)} pictures to {out}.")
