"""`whyfore monotone`: fit, predict, audit, probe and capacity, on tables."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd
from cyclopts import App, Parameter, validators

from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.common import progress
from whyfore.common.errors import InputError
from whyfore.common.tables import read_table, write_csv
from whyfore.monotone import auditing
from whyfore.monotone.columns import DataWarning, find_column, is_text, label_keys
from whyfore.monotone.model import Shape, fit_model
from whyfore.monotone.probes import probe_table, scored_sweeps
from whyfore.monotone.responses import response_chart, response_curves, response_sizes
from whyfore.monotone.storage import load_model, save_model

if TYPE_CHECKING:
    from whyfore.monotone.report import CapacityReport

app = App(name="monotone", default_parameter=Parameter(negative=""))

_MANY = Parameter(consume_multiple=True, show_default=False)
Names = Annotated[tuple[str, ...], _MANY]
Up = Annotated[Names, Parameter(help="Columns that must never lower the prediction as they grow.")]
Down = Annotated[Names, Parameter(help="Columns that must never raise the prediction as they grow.")]
Rows = Annotated[int, Parameter(help="How many of the table's rows to start from.")]
Outside = Annotated[bool, Parameter(help="Also try values up to ten ranges past the data.")]
Plot = Annotated[Path | None, Parameter(help="Draw the response to each column here (.png, .svg or .pdf).")]
SeedOption = Annotated[int, Parameter(help="The same seed gives the same result.", validator=validators.Number(gte=0))]
_DIRECTIONS = {1: "up", -1: "down", 0: "free"}


@contextmanager
def _reading(path: Path) -> Iterator[pd.DataFrame]:
    """The table, whose name goes on the block's errors and warnings."""
    table = read_table(path)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataWarning)
        try:
            yield table
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    # A sweep meets the same cells many times over, so one note for each column is enough.
    for text in {str(w.message).partition(", row")[0]: str(w.message) for w in reversed(caught)}.values():
        progress.note(f"{path}: {text}")


def _columns(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """The columns named, one to an argument or joined by commas."""
    parts = (part for name in names for part in ([name] if name in table else name.split(",")) if part)
    return [find_column(part, table.columns) for part in parts]


def _signs(table: pd.DataFrame, up: Names, down: Names, others: Sequence[str] = ()) -> dict[str, int]:
    """The signed columns. None may be among `others`, which have another role."""
    rising, falling = _columns(table, up), _columns(table, down)
    if not rising and not falling:
        raise InputError("Name the columns that have a direction, with --up or --down.")
    roles = pd.Index([*set(rising), *set(falling), *others])
    if roles.has_duplicates:
        raise InputError(f"Column {roles[roles.duplicated()][0]!r} is named in two roles. Give it one.")
    return dict.fromkeys(rising, 1) | dict.fromkeys(falling, -1)


def _complete(table: pd.DataFrame, needed: Sequence[str]) -> pd.DataFrame:
    """The rows that have all the `needed` columns."""
    gaps = table[list(needed)].isna()
    if not (dropped := gaps.any(axis=1)).any():
        return table
    where = ", ".join(repr(name) for name in gaps.columns[gaps.any()])
    if dropped.all():
        raise InputError(f"No row is complete in {where}.")
    progress.note(f"Rows left out for an empty cell in {where}: {dropped.sum():,}, first row {dropped.idxmax()}.")
    return table[~dropped]


def _protect(outputs: Sequence[Path | None], *inputs: Path | None) -> None:
    for output in outputs:
        if output and any(source and output.resolve() == source.resolve() for source in inputs):
            raise InputError(f"{output}: is an input, and would be overwritten. Choose another name.")


def _draw(curves: pd.DataFrame, path: Path | None) -> None:
    if path:
        from whyfore.common.charts import save_chart

        save_chart(response_chart(curves), path)
        progress.note(f"Drew {path}.")


@app.command(sort_key=0)
def fit(
    table: Path,
    /,
    *,
    target: str,
    out: Path,
    up: Up = (),
    down: Down = (),
    ignore: Names = (),
    weight: str | None = None,
    quantiles: Annotated[tuple[float, ...], _MANY] = (),
    classes: Names = (),
    exact: bool = False,
    plot: Plot = None,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
) -> None:
    """Fit a model that keeps the directions you give. Every other column is a free input.

    Args:
        table: Rows to learn from.
        target: The column to predict. Two values or labels are classes; for other numbers the mean is predicted.
        out: Where to save the model, as JSON.
        ignore: Columns to leave out, such as names and row numbers.
        weight: A column that says how much each row counts.
        quantiles: Predict these quantiles, such as 0.1 0.5 0.9.
        classes: The target's classes, lowest first.
        exact: Use exact minima and maxima (Sill's form), not smooth ones.
    """
    _protect([out, plot], table)
    if quantiles and classes:
        raise InputError("Give --quantiles or --classes, not both.")
    with _reading(table) as rows:
        roles = [find_column(name, rows.columns) for name in (target, weight) if name is not None]
        others = [*roles, *_columns(rows, ignore)]
        signs, rows = _signs(rows, up, down, others), _complete(rows, roles)
        inputs, outcome = rows.drop(columns=others), rows[roles[0]]
        labelled = is_text(outcome) or (outcome.nunique() <= 8 and label_keys(outcome).nunique() == 2)
        model = fit_model(
            inputs,
            outcome,
            signs,
            Shape(smooth=not exact),
            weights=rows[roles[1]] if weight else None,
            quantiles=sorted(quantiles) or None,
            classify=bool(classes) or (labelled and not quantiles),
            order=(classes[0].split(",") if len(classes) == 1 else classes) or None,
            rng=seed,
        )
        curves = response_curves(model, inputs)
    save_model(model, out)
    sizes = response_sizes(curves).reindex(list(model.signs), fill_value=0.0).to_numpy()
    directions = [_DIRECTIONS[sign] for sign in model.signs.values()]
    summary = pd.DataFrame({"column": list(model.signs), "direction": directions, "effect": sizes})
    for name in summary["column"][(summary["direction"] != "free") & (sizes <= 0.02 * sizes.max())]:
        progress.note(f"{name!r} has next to no effect in the direction given. If that is a surprise, check its sign.")
    kind = f"classes {' < '.join(map(str, model.classes))}" if model.classes else "quantiles" if quantiles else "mean"
    progress.note(f"Fitted the {kind} of {model.target!r} to {len(rows):,} rows, and saved {out}.")
    show(summary, as_json)
    progress.note("Effect: how far a column moves the mean prediction, over its range in the table.")
    _draw(curves, plot)


@app.command(sort_key=1)
def predict(
    model: Path, table: Path, /, *, out: Path | None = None, plot: Plot = None, as_json: JsonFlag = False
) -> None:
    """Predict each row of a table.

    Args:
        model: A file that `fit` saved.
        table: Rows with the model's columns, in any order.
        out: Write the table with its predictions here, as CSV.
    """
    _protect([out, plot], model, table)
    fitted = load_model(model)
    with _reading(table) as rows:
        predictions = fitted.predictions(rows)
        curves = response_curves(fitted, rows) if plot else pd.DataFrame()
    if out:
        write_csv(pd.concat([rows, predictions], axis=1), out)
        progress.note(f"Wrote {len(rows):,} rows to {out}.")
    if as_json or not out:
        show(predictions.reset_index(names="row"), as_json)
    _draw(curves, plot)


@app.command(sort_key=2)
def audit(
    table: Path,
    /,
    *,
    model: Path | None = None,
    prediction: str | None = None,
    up: Up = (),
    down: Down = (),
    rows: Rows = auditing.ROWS,
    outside: Outside = False,
    tolerance: float = 0.0,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
) -> None:
    """Report how often and how badly a model moves the wrong way, with examples.

    Args:
        table: Rows to try the model on; or, with --prediction, what `probe` wrote and another program scored.
        model: A file that `fit` saved. It is held to its own directions unless you give others.
        prediction: The column in which another program put its predictions.
        tolerance: Falls up to this size do not count.
    """
    if (model is None) == (prediction is None):
        raise InputError("Give --model for a saved model, or --prediction for scored probes (see `probe`).")
    if prediction and (up or down or outside):
        raise InputError("Probes carry their own directions and values. Give --up, --down and --outside to `probe`.")
    fitted = load_model(model) if model else None
    with _reading(table) as data:
        if prediction is not None:
            found = auditing.judge(scored_sweeps(data, prediction), tolerance)
        else:
            signs = _signs(data, up, down) if up or down else None
            found = auditing.audit(fitted, data, signs, rows=rows, outside=outside, tolerance=tolerance, rng=seed)
    if as_json:
        show_json({"passed": found.passed, "columns": found.columns, "examples": found.examples})
        return
    show(found.columns, title="Pairs of inputs on which the prediction moves the wrong way")
    if found.passed:
        print(f"No violation in {found.columns['pairs'].sum():,} pairs.")
    else:
        show(found.examples, title="The worst cases")


@app.command(sort_key=3)
def probe(
    table: Path,
    /,
    *,
    out: Path,
    up: Up = (),
    down: Down = (),
    rows: Rows = auditing.ROWS,
    outside: Outside = False,
    seed: SeedOption = 0,
) -> None:
    """Write rows for a model in any other program to score, so that `audit --prediction` can judge it.

    Args:
        table: Rows like those that the model meets.
        out: Where to write the probes, as CSV.
    """
    _protect([out], table)
    with _reading(table) as data:
        probes = probe_table(auditing.sweeps(data, _signs(data, up, down), rows, auditing.STEPS, outside, seed))
    write_csv(probes, out)
    progress.note(
        f"Wrote {len(probes):,} rows to {out}. Add a column of your model's predictions, "
        f"then run: whyfore monotone audit {out} --prediction COLUMN"
    )


@app.command(sort_key=4)
def capacity(
    table: Path,
    /,
    *,
    up: Up = (),
    down: Down = (),
    free: Names = (),
    target: str | None = None,
    confidence: float = 0.95,
    effort: float = 1.0,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
) -> None:
    """Measure how much the directions restrict a classifier, and bound its error on new rows.

    Args:
        table: The points. Only the columns that you name are used.
        free: Inputs with no direction.
        target: A column of 0 and 1, or no and yes.
        confidence: The chance that each bound holds.
        effort: Scales the steps spent on counting and sampling.
    """
    from whyfore.monotone.report import capacity_report

    with _reading(table) as rows:
        loose, labels = _columns(rows, free), [find_column(target, rows.columns)] if target else []
        signs = _signs(rows, up, down, [*loose, *labels])
        rows = _complete(rows, [*signs, *loose, *labels])
        truth = rows[labels[0]] if labels else None
        report = capacity_report(rows[[*signs, *loose]], signs, truth, confidence=confidence, effort=effort, rng=seed)
    if as_json:
        show_json(_capacity_record(report))
        return
    show(pd.DataFrame(_capacity_lines(report), columns=["measure", "value"]), title="Monotone functions on these rows")
    bounds = report.bounds
    verdicts = [
        "says nothing" if row.says_nothing else f"new error ≤ {row.error_bound:.1%}" for row in bounds.itertuples()
    ]
    whose = "the best monotone classifier" if target else "a monotone classifier with no training error"
    shown = bounds[["bound", "gap"]].assign(basis=bounds["proven"].map({True: "proven", False: "estimated"}))
    print(f"With {100 * confidence:g}% confidence, error on new rows ≤ training error + gap. For {whose}:")
    show(shown.assign(verdict=verdicts))
    for note in report.notes:
        print(note)


def _capacity_record(report: CapacityReport) -> dict[str, Any]:
    count = report.count
    # JSON readers lose the digits of an integer past 2^53.
    counted = vars(count) | {"exact": count.exact if count.log2 < 53 else None, "is_exact": count.exact is not None}
    return vars(report) | {"count": counted, "entropy": report.entropy and vars(report.entropy)}


def _capacity_lines(report: CapacityReport) -> Iterator[tuple[str, str]]:
    from whyfore.monotone.entropy import MOST_CAPACITY

    count = report.count
    yield "Rows", f"{report.rows:,} ({count.points:,} distinct)"
    yield "Comparable pairs", f"{report.comparable_share:.1%}"
    yield "Width (most points, no two comparable)", f"{count.width:,}"
    if count.exact is not None:
        yield "Monotone labellings", f"{count.exact:,}" if count.log2 < 53 else f"2^{count.log2:.1f}, counted exactly"
    else:
        yield "Monotone labellings", f"about 2^{count.log2:.1f}"
        yield (
            f"  with {100 * report.confidence:g}% confidence",
            f"2^{count.interval[0]:.1f} to 2^{count.interval[1]:.1f}",
        )
        yield "  proven", f"2^{count.lower:.1f} to 2^{count.upper:.1f}"
    most = f"over {MOST_CAPACITY:,}" if math.isinf(report.capacity) else f"about {report.capacity:,.0f}"
    yield "Capacity (random labels fit half the time)", f"{most} points"
    if report.entropy:
        yield f"VC entropy of {report.entropy.size:,} points", f"about {report.entropy.bits:,.0f} bits"
    yield "Rademacher complexity (0 rigid, 1 fits anything)", f"{report.rademacher:.3f}"
    if report.fewest_errors is not None:
        yield "Fewest training errors", f"{report.fewest_errors:,} ({report.fewest_errors / report.rows:.1%})"
