"""The numbers of a table, and what to say when one cannot be read."""

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.errors import InputError
from whyfore.common.numbers import AMBIGUOUS, DECORATED, UNREAD, Numbers, read_numbers
from whyfore.indicators.fields import Field
from whyfore.indicators.layout import Table
from whyfore.indicators.observations import Ledger, Observations
from whyfore.indicators.options import TableOptions, UnsettledError, setting


def read_values(table: Table, fields: list[Field], rows: IntArray, options: TableOptions, ledger: Ledger) -> Numbers:
    body = table.body
    columns = [one.column if len(rows) == len(body.lines) else one.column.take(rows) for one in fields]
    numbers = read_numbers(columns, body.separator, options.decimal, options.missing or ())
    faulty = (numbers.kinds >= UNREAD) | np.isinf(numbers.values)
    if faulty.any():
        row, column = np.argwhere(faulty.T)[0]
        text = columns[column].at(row)
        where = f"{body.where}, {body.line(rows[row])}" + f", column {fields[column].label!r}" * bool(
            fields[column].label
        )
        if numbers.kinds[column, row] == AMBIGUOUS:
            raise UnsettledError(
                f"{where}: the mark in {text!r} may be a decimal mark or group thousands, and the other numbers do "
                "not settle which. To name the decimal mark,",
                setting("decimal", ","),
                setting("decimal", "."),
            )
        words = dict.fromkeys([*(options.missing or ()), *(columns[c].at(r) for r, c in np.argwhere(faulty.T)[:200])])
        raise UnsettledError(
            f"{where}: {text[:80]!r} is not a number. Correct it; or, if it means that there is no value,",
            setting("missing", [word[:80] for word in words][: 5 + len(options.missing or ())]),
        )
    if numbers.decimal:
        marks = ("a comma", "a full stop") if numbers.decimal == "," else ("a full stop", "a comma")
        ledger.note("In numbers, {} was read as the decimal mark, and {} as grouping thousands.".format(*marks))
    decorated = (numbers.kinds == DECORATED) & (numbers.censored == 0)
    if flagged := np.count_nonzero(decorated):
        row, column = np.argwhere(decorated.T)[0]
        example = f"{columns[column].at(row)!r} as {numbers.values[column, row]:.12g}"
        ledger.note(
            f"Values written with letters or signs were read as plain numbers ({flagged:,} of them): {example}."
        )
    return numbers


def read_spans(one: Field, rows: IntArray, where: str) -> IntArray:
    spans: FloatArray = np.nan_to_num(read_numbers([one.column.take(rows)]).values[0], nan=1)
    if ((spans < 1) | (spans > 1000) | (spans % 1 > 0)).any():
        raise InputError(f"{where}: the column 'span' must count periods, from 1 to 1,000. Correct it, or rename it.")
    return spans.astype(np.int64)


def read_marks(one: Field, rows: IntArray) -> np.ndarray:
    codes, texts = one.column.coded
    return np.array([(text == ">") - (text == "<") for text in texts], dtype=np.int8)[codes[rows]]


def tell_cell_units(numbers: Numbers, found: Observations, ledger: Ledger) -> None:
    """A unit that the cells carry is their indicator's, if their column holds only one."""
    for unit, owners in zip(numbers.units, found.indicators.reshape(numbers.values.shape), strict=True):
        if unit and owners.min() == owners.max() >= 0:
            name = list(ledger.indicators)[owners[0]]
            ledger.about[name] = ledger.about[name]._replace(unit=ledger.about[name].unit or unit)
