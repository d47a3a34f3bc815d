"""Results on standard output: a table for a person, JSON for a program."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
import pandas as pd
from cyclopts import Parameter
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

JsonFlag = Annotated[bool, Parameter(name="--json", negative="", help="Print JSON for a program.")]
_MOST_ROWS = 200


def show(table: pd.DataFrame, as_json: bool = False, title: str | None = None) -> None:
    """Print one table. A person sees its first rows; JSON holds them all."""
    if as_json:
        show_json(table)
        return
    drawn = Table(title=Text(title) if title else None, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for name, column in table.items():
        numeric = pd.api.types.is_numeric_dtype(column)
        drawn.add_column(Text(str(name)), justify="right" if numeric else "left", overflow="fold")
    for row in table.head(_MOST_ROWS).itertuples(index=False):
        drawn.add_row(*(Text(_cell(value)) for value in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(drawn)
    if len(table) > _MOST_ROWS:
        console.print(f"... and {len(table) - _MOST_ROWS:,} more rows; --json prints them all.", highlight=False)


def show_json(result: object) -> None:
    """Print JSON. Tables become lists of records, and missing values null."""
    print(json.dumps(_plain(result), ensure_ascii=False, default=str, allow_nan=False))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
    return "" if value is None or value is pd.NA else "".join(c if c.isprintable() else " " for c in str(value))


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    return None if value is pd.NA or (isinstance(value, float) and not np.isfinite(value)) else value
