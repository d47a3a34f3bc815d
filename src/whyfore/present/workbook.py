"""Tables as an Excel workbook, in which no text can run as a formula."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from whyfore.common.errors import LimitError

_MOST_ROWS = 1_048_575
_WIDEST = 90


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A sheet for each table that has rows."""
    for name, table in tables.items():
        if len(table) > _MOST_ROWS:
            raise LimitError(f"{name} has {len(table):,} rows, and Excel holds {_MOST_ROWS:,}. Export one region.")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"nan_inf_to_errors": True, "in_memory": True}) as book:
        heading, plain = book.add_format({"bold": True, "bottom": 1}), book.add_format()
        for name, table in tables.items():
            if len(table):
                _fill(book.add_worksheet(name), table, heading, plain)
    path.write_bytes(content.getvalue())


def _fill(sheet: Any, table: pd.DataFrame, heading: Any, plain: Any) -> None:
    for place, (name, column) in enumerate(table.items()):
        sheet.write_string(0, place, str(name), heading)
        width = max(len(str(name)) + 3, 10)
        for row, (value, known) in enumerate(zip(column.tolist(), column.notna(), strict=True), 1):
            if known and isinstance(value, int | float):
                sheet.write(row, place, value)
            elif known:
                text = str(value)
                width = max(width, len(text) + 1)
                if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
                    sheet.write_rich_string(row, place, text[:1], plain, text[1:])
                else:
                    sheet.write_string(row, place, text)
        sheet.set_column(place, place, min(width, _WIDEST))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
