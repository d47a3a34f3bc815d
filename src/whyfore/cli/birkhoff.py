"""`whyfore birkhoff`: doubly stochastic matrices in CSV files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from cyclopts import App, Parameter

from whyfore import birkhoff
from whyfore.birkhoff.files import Labelled, MatrixFile, read_line_of_numbers, read_matrix_file
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.common import progress
from whyfore.common.errors import InputError
from whyfore.common.files import replacing
from whyfore.common.tables import write_csv

app = App(
    name="birkhoff", help="Sample, scale, project and decompose doubly stochastic matrices, and match one to one."
)

_SUMS = "one number, numbers such as 3,2.5,4, or a file of labels and numbers"
_MOST_COLUMNS_SHOWN = 12
_MOST_DRAWS_SHOWN = 3

_File = Annotated[Path, Parameter(help="A CSV or Excel file, with or without labels.")]
_Rows = Annotated[str | None, Parameter(help=f"The row sums: {_SUMS}. The default is 1.")]
_Columns = Annotated[str | None, Parameter(help="The column sums, likewise. The default is equal shares.")]
_Labels = Annotated[Labelled | None, Parameter(help="The sides that have labels, if the file does not show it.")]
_Log = Annotated[bool, Parameter(negative="", help="The entries are logarithms, and -inf stands for zero.")]
_Out = Annotated[Path | None, Parameter(help="Write the whole result to this CSV file.")]
_Seed = Annotated[int | None, Parameter(help="The same seed gives the same result.")]
_Tolerance = Annotated[float, Parameter(help="The largest miss allowed, as a share of a sum.")]


@app.command
def scale(
    matrix: _File,
    /,
    *,
    rows: _Rows = None,
    columns: _Columns = None,
    log: _Log = False,
    tolerance: _Tolerance = 1e-9,
    labels: _Labels = None,
    out: _Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Multiply rows and columns by factors until they have the sums wanted (Sinkhorn, raking)."""
    file, sums = read_matrix_file(matrix, labels), _sums(rows, columns)
    with _about(matrix):
        result = birkhoff.scale(file.table, *sums, log=log, tolerance=tolerance)
    forced = [(result.labels.rows[i], result.labels.columns[j]) for i, j in result.forced_zeros]
    if forced:
        first = result.labels.cell(*result.forced_zeros[0])
        progress.note(f"The sums force {len(forced):,} of the positive cells to zero. The first is {first}.")
    _show_matrix(file, result, out, as_json, forced_zeros=forced)


@app.command
def project(
    matrix: _File,
    /,
    *,
    rows: _Rows = None,
    columns: _Columns = None,
    tolerance: _Tolerance = 1e-9,
    labels: _Labels = None,
    out: _Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the nearest non-negative matrix with the sums wanted, in least squares."""
    file, sums = read_matrix_file(matrix, labels), _sums(rows, columns)
    with _about(matrix):
        result = birkhoff.project(file.table, *sums, tolerance=tolerance)
    _show_matrix(file, result, out, as_json)


@app.command
def decompose(
    matrix: _File,
    /,
    *,
    tolerance: _Tolerance = 1e-9,
    most_terms: Annotated[int | None, Parameter(help="Stop after this many permutations.")] = None,
    labels: _Labels = None,
    out: _Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a doubly stochastic matrix as a weighted sum of permutations (Birkhoff-von Neumann)."""
    file = read_matrix_file(matrix, labels)
    with _about(matrix):
        result = birkhoff.decompose(file.table, tolerance=tolerance, most_terms=most_terms)
    progress.note(f"Terms: {len(result.weights):,}. The largest entry left over is {result.error:.2g}.")
    record = _names(file) | _fields(result, "weights", "permutations", "error", "residual", "converged")
    table = result.table.reset_index(allow_duplicates=True)
    if out:
        write_csv(table, out)
    _show(table, record, out, as_json, "Each line gives the column that every row goes to")


@app.command
def match(
    matrix: _File,
    /,
    *,
    unmatched_row: Annotated[str | None, Parameter(help=f"The weight of a row without a partner: {_SUMS}.")] = None,
    unmatched_column: Annotated[str | None, Parameter(help="The weight of a column without one, likewise.")] = None,
    log: _Log = False,
    tolerance: Annotated[float, Parameter(help="The standard error wanted where it must sample.")] = 0.005,
    seed: _Seed = 0,
    labels: _Labels = None,
    out: _Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the probability that each row goes with each column, one to one, from the weights of the pairs."""
    file = read_matrix_file(matrix, labels)
    row_alone = read_line_of_numbers(unmatched_row, "--unmatched-row")
    column_alone = read_line_of_numbers(unmatched_column, "--unmatched-column")
    with _about(matrix):
        result = birkhoff.match(
            file.table, unmatched_row=row_alone, unmatched_column=column_alone, log=log, tolerance=tolerance, rng=seed
        )
    progress.note("The probabilities are exact." if result.exact else f"Sampled; standard error {result.error:.2g}.")
    if out:
        file.write(result.probabilities, out)
    fields = "probabilities", "unmatched_rows", "unmatched_columns", "best", "exact", "error", "converged"
    _show(_likeliest(result), _names(file) | _fields(result, *fields), out, as_json)


@app.command
def sample(
    size: Annotated[
        str | None, Parameter(help="Such as 4, or 3x5. Not needed if the sums or --allowed show it.")
    ] = None,
    /,
    *,
    draws: Annotated[int, Parameter(help="How many matrices.")] = 1,
    method: Annotated[
        Literal["chain", "sinkhorn", "projection", "permutations", "orthogonal"],
        Parameter(help="Only the chain is uniform."),
    ] = "chain",
    rows: _Rows = None,
    columns: _Columns = None,
    allowed: Annotated[Path | None, Parameter(help="A matrix with 0 in each cell that must stay 0.")] = None,
    entries: Annotated[
        Literal["uniform", "exponential", "normal"] | None,
        Parameter(help="What sinkhorn, projection and orthogonal start from."),
    ] = None,
    thin: Annotated[int | None, Parameter(help="The chain's sweeps between draws.")] = None,
    burn_in: Annotated[int | None, Parameter(help="The chain's sweeps before its first draw.")] = None,
    seed: _Seed = None,
    labels: _Labels = None,
    out: Annotated[Path | None, Parameter(help="Write all the draws to this .csv or .npy file.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Draw random matrices with the sums wanted."""
    from whyfore.birkhoff.mixing import FEWEST_DRAWS
    from whyfore.birkhoff.sampling import read_layout

    mask = read_matrix_file(allowed, labels).table if allowed else None
    shape, (row_sums, column_sums) = _shape(size), _sums(rows, columns)
    with _about(allowed):
        options: dict[str, Any] = {"allowed": mask, "entries": entries, "thin": thin, "burn_in": burn_in}
        drawn = birkhoff.sample(shape, draws, method=method, rows=row_sums, columns=column_sums, rng=seed, **options)
    found = read_layout(shape, row_sums, column_sums, mask)[1]
    names = [range(1, len(side) + 1) if isinstance(side, range) else side for side in (found.rows, found.columns)]
    record: dict[str, Any] = {"rows": list(names[0]), "columns": list(names[1]), "draws": drawn}
    if method != "chain":
        progress.note(f"The {method} method is not uniform; `whyfore birkhoff compare` shows by how much.")
    elif draws >= FEWEST_DRAWS:
        mixing = birkhoff.diagnose(drawn)
        record |= _fields(mixing, "effective_draws", "rhat")
        progress.note(f"The worst entry has about {mixing.effective_draws:,.0f} effective draws.")
    index = pd.MultiIndex.from_product([range(1, draws + 1), names[0]], names=["draw", "row"])
    table = pd.DataFrame(drawn.reshape(len(index), -1), index, names[1]).reset_index(allow_duplicates=True)
    if out and out.suffix.lower() == ".npy":
        with replacing(out) as scratch, scratch.open("wb") as stream:
            np.save(stream, drawn)
    elif out:
        write_csv(table, out)
    if draws > _MOST_DRAWS_SHOWN and not (out or as_json):
        progress.note(f"Only the first {_MOST_DRAWS_SHOWN} draws are shown; --out or --json gives them all.")
    _show(table.head(_MOST_DRAWS_SHOWN * len(names[0])), record, out, as_json)


@app.command
def compare(
    size: Annotated[int, Parameter(help="The number of rows and of columns.")] = 3,
    /,
    *,
    draws: Annotated[int, Parameter(help="How many matrices from each sampler.")] = 10_000,
    picture: Annotated[Path | None, Parameter(help="Draw the comparison in this .png, .svg or .pdf file.")] = None,
    seed: _Seed = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure how far each of the five samplers is from uniform."""
    comparison = birkhoff.compare_samplers(size, draws, rng=seed)
    show(comparison.table, as_json)
    progress.note(
        "variance: of an entry, over the uniform law's. distance: from the uniform law (Kolmogorov-Smirnov). "
        "limit: what chance alone could give. zeros: their share of the entries. error: the largest miss of a sum."
    )
    if picture:
        comparison.save(picture)
        progress.note(f"Wrote {picture}.")


@contextmanager
def _about(path: Path | None) -> Iterator[None]:
    """Put the file's name before an error, and turn warnings into notes."""
    with warnings.catch_warnings(record=True, action="always", category=birkhoff.ConvergenceWarning) as caught:
        try:
            yield
        except InputError as error:
            raise InputError(f"{path}: {error}" if path else str(error)) from error
    for warning in caught or ():
        progress.note(f"Warning: {warning.message}")


def _sums(rows: str | None, columns: str | None) -> tuple[Any, Any]:
    return read_line_of_numbers(rows, "--rows"), read_line_of_numbers(columns, "--columns")


def _shape(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    parts = [part.strip() for part in size.lower().replace("×", "x").split("x")]
    if len(parts) > 2 or not all(part.isdecimal() for part in parts):
        raise InputError(f"The size must be a number such as 4, or rows and columns such as 3x5, not {size!r}.")
    return int(parts[0]), int(parts[-1])


def _names(file: MatrixFile) -> dict[str, Any]:
    return {"rows": file.table.index.tolist(), "columns": file.table.columns.tolist()}


def _fields(result: object, *names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names}


def _likeliest(result: birkhoff.Matching) -> pd.DataFrame:
    chances = np.column_stack([result.probabilities, result.unmatched_rows]).round(6)
    names = np.array([*map(str, result.labels.columns), "(no partner)"])
    order = np.argsort(-chances, axis=1, kind="stable")[:, :2]
    best, second = np.take_along_axis(chances, order, axis=1).T
    return pd.DataFrame(
        {
            "row": result.labels.rows,
            "likeliest": names[order[:, 0]],
            "probability": best,
            "runner-up": np.where(second > 0, names[order[:, 1]], ""),
            "its probability": np.where(second > 0, second, np.nan),
        }
    )


def _show_matrix(file: MatrixFile, result: Any, out: Path | None, as_json: bool, **more: Any) -> None:
    progress.note(f"The largest miss of a sum is {result.error:.2g}.")
    if out:
        file.write(result.matrix, out)
    record = _names(file) | _fields(result, "matrix", "error", "converged") | more
    _show(file.laid_out(result.matrix), record, out, as_json)


def _show(table: pd.DataFrame, record: object, out: Path | None, as_json: bool, title: str | None = None) -> None:
    if out:
        progress.note(f"Wrote {out}.")
    if as_json:
        show_json(record)
    elif not out:
        show(table.iloc[:, : _MOST_COLUMNS_SHOWN + 1], title=title)
        if (hidden := table.shape[1] - _MOST_COLUMNS_SHOWN - 1) > 0:
            print(f"... and {hidden:,} more columns; --out or --json gives them all.")
