"""Reading and writing plain tables."""

from pathlib import Path

import pandas as pd

from whyfore.common.errors import InputError
from whyfore.common.files import write_text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def read_table(path: Path | str, *, header: bool = True, numbers: bool = True) -> pd.DataFrame:
    """A table as users save it, indexed by each row's line in the file.

    With `numbers`, a column that holds only numbers and missing-value words becomes numeric; every other cell stays
    text, so that the region NA is not lost. Without `header`, the columns are numbered and the first row is data.
    """
    try:
        table = pd.read_csv(path, header=0 if header else None, dtype=None if numbers else str, keep_default_na=numbers)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as a table ({error}).") from error
    return table.set_axis(table.index + 1 + header)


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which no text cell can run as a spreadsheet formula."""
    return str(table.map(_as_text).rename(columns=_as_text).to_csv(index=False, lineterminator="\n"))


def write_csv(table: pd.DataFrame, path: Path | str) -> None:
    """Write `csv_text` atomically."""
    write_text(path, csv_text(table))


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
