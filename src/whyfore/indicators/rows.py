"""Which rows of a table hold data that are wanted."""

import re

import numpy as np

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.common.numbers import AMBIGUOUS, DECORATED, NUMBER, read_numbers
from whyfore.indicators.choice import Request
from whyfore.indicators.fields import named_fields
from whyfore.indicators.labels import RowNames, labels_of
from whyfore.indicators.layout import SECTION, Table
from whyfore.indicators.observations import Ledger
from whyfore.indicators.options import UnsettledError, setting
from whyfore.indicators.roles import Roles
from whyfore.indicators.time_columns import END
from whyfore.indicators.times import Times

_SUMMARY = re.compile(
    r"(?i)\b((sub|grand ?)?totals?|totale?|sum|summe|average|avg|mean|median|moyenne|promedio|mittel\w*|gesamt|annual|"
    r"min(imum)?|max(imum)?|std|ytd|all|change|growth|normal|m13)\b|^year$"
)


def filtered_rows(roles: Roles, request: Request, where: str, origin: int, ledger: Ledger) -> IntArray:
    rows = np.arange(len(roles.values[0].column))
    keep = np.ones(len(rows), dtype=bool)
    for heading, choice in request.filters.items():
        labels = labels_of(named_fields([heading], roles.fields, where)[0], rows)
        wanted = np.array([choice.wants(name) for name in labels.names], dtype=bool)[labels.codes]
        ledger.drop(origin + rows[keep & ~wanted], f"values whose {heading} is not {' or '.join(choice.wanted or ())}")
        keep &= wanted
    return rows if keep.all() else rows[keep]


def data_rows(table: Table, roles: Roles, times: Times, rows: IntArray, origin: int, ledger: Ledger) -> BoolArray:
    """Leave out notes and totals. Any other row that has numbers must have a period."""
    body = table.body
    doubtful = ~times.readable() if roles.time else _bare_labels(roles, rows)
    if not doubtful.any():
        return ~doubtful
    suspects = np.flatnonzero(doubtful)
    numeric = _have_numbers(roles, rows[suspects])
    ledger.drop(origin + rows[suspects[~numeric]], "notes or labels")
    for row, text in zip(rows[suspects[numeric]], times.rows.at(suspects[numeric]), strict=True):
        if not _SUMMARY.search(text or _labels_at(roles, row)):
            cause = f"{text!r} is not a period such as 2019, 2019-03 or 15/03/2019" if text else "there is no period"
            if roles.time and roles.time[-1][0] == END and " to " in text:
                cause = f"{text!r} is not a period: it needs two dates in order, whole months or at most 400 days apart"
            raise UnsettledError(
                f"{body.where}, {body.line(row)}: {cause}. Correct it; or, to leave the row out,",
                setting("skip_lines", [int(body.lines[row])]),
            )
    ledger.drop(origin + rows[suspects[numeric]], "totals or averages")
    return ~doubtful


def _have_numbers(roles: Roles, rows: IntArray) -> BoolArray:
    kinds = read_numbers([one.column.take(rows) for one in roles.values]).kinds
    return np.asarray(np.isin(kinds, (NUMBER, DECORATED, AMBIGUOUS)).any(axis=0))


def _labels_at(roles: Roles, row: int) -> str:
    return " ".join(one.column.at(row) for one in roles.fields[:3] if one not in roles.values).strip()


def _bare_labels(roles: Roles, rows: IntArray) -> BoolArray:
    """Where periods run across: rows with few labels and nothing else."""
    valued = np.any([one.column.filled() for one in roles.values], axis=0)
    labels = [one.column.filled() for one in roles.fields if not one.heading.time and one.label != SECTION]
    return np.asarray((~valued & (np.sum(labels, axis=0) <= max(len(labels) // 2, 1)))[rows])


def refuse_unnamed(table: Table, roles: Roles, names: RowNames, rows: IntArray) -> None:
    if roles.indicator and "" in names.indicator.names:
        unnamed = rows[names.indicator.codes == names.indicator.names.index("")]
        for row in unnamed[_have_numbers(roles, unnamed)]:
            if _SUMMARY.search(_labels_at(roles, row)):
                continue
            raise UnsettledError(
                f"{table.body.where}, {table.body.line(row)}: this row names no indicator. "
                "Name one; or, to leave it out,",
                setting("skip_lines", [int(table.body.lines[row])]),
            )
