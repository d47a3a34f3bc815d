"""Numbers as people and publishers write them.

A cell such as 1,234.5 or 12,5 shows which mark is its decimal mark. One such as 1.234 does not, and follows the other
cells of its column, then those of the file, then the file's separator.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.cells import Column, mask

_MISSING = re.compile(
    r"[-–—−.…:*?_/ ]*|: ?[a-z]{1,3}|[.…]+ ?\(?[a-z]\)?|#[a-z/0!?¡ ]+|\[[a-z]\]|\((?:[a-z]|na|nm)\)|<na>|\\n|x+|"
    r"n[./]? ?[acdrv]\.?|s[./]? ?[do]\.?|k\.? ?a\.?|nan|nat|null|none|missing|unknown|blank|tb[cd]|suppressed|"
    r"(?:no|sin) dat[ao]s?|no value|(?:not |un)(?:available|applicable|reported|collected|recorded)",
    re.IGNORECASE,
)
_CURRENCY = r"(?:[A-Z]{1,3})?[$€£¥₹₦₱₩]"
_NUMBER = re.compile(
    rf"(?P<limit>[<>]=?|[≤≥~≈])? ?(?P<open>\()?(?P<sign>[-+])? ?(?P<currency>{_CURRENCY})? ?(?P<sign2>-)?"
    r"(?P<digits>\d[\d.,' ]*?|[.,]\d+)(?P<power>[eE][-+]?\d+)?(?(open)\))"
    rf" ?(?P<symbol>[%‰]|{_CURRENCY})?(?P<minus>-$)? ?(?P<rest>[^\d.,' ].*)?"
)
_FLAG = re.compile(r"[bcdefinprsuvz]{1,3}|[ABEFIPRUX]|est\.?|prov\.?|[*†‡¹²³]+|[(\[]\w{1,2}[)\]]")
_MAGNITUDE = re.compile(r"(?:k|m|b|mn|bn|mio|mln|mrd|mil|tn|thousands?|[mb]illions?|lakhs?|crores?)\.?", re.IGNORECASE)
_FORMS = {  # the digits with "." as decimal mark, and with ","
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?"),
}
_PLAIN_SIGNS = str.maketrans("−–－\u00a0\u202f\u2009’٫٬．，％", "---   '.,.,%")
_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
# What a cell shows of the decimal mark.
_SILENT, _POINT, _COMMA, _POINT_OR_THOUSANDS, _COMMA_OR_THOUSANDS = range(5)
# What a cell is.
NUMBER, DECORATED, MISSING, UNREAD, AMBIGUOUS = range(5)


class Reading(NamedTuple):
    """One cell. A mark that may be either is taken here as the decimal mark."""

    kind: int
    value: float = np.nan
    style: int = _SILENT
    censored: int = 0
    unit: str = ""


@dataclass(frozen=True)
class Numbers:
    """Columns of cells as numbers, each array shaped (columns, rows)."""

    values: FloatArray
    kinds: NDArray[np.int8]  # DECORATED: with a flag, a limit or a unit, or a word for true or false
    censored: NDArray[np.int8]
    units: list[str]  # what each column's cells carry, such as %
    decimal: str  # the decimal mark, if a comma or a thousands mark was met

    def take(self, columns: IntArray, rows: IntArray) -> Numbers:
        def taken(array: NDArray[Any]) -> NDArray[Any]:
            result = np.zeros((len(columns), len(rows)), array.dtype)
            for own, place in zip(result, columns, strict=True):
                if array[place].any():
                    array[place].take(rows, out=own, mode="clip")
            return result

        units = [self.units[place] for place in columns]
        return Numbers(taken(self.values), taken(self.kinds), taken(self.censored), units, self.decimal)


def read_cell(text: str) -> Reading:
    """What one trimmed cell says."""
    if _MISSING.fullmatch(text):
        return Reading(MISSING)
    found = _NUMBER.fullmatch(text.translate(_PLAIN_SIGNS)) if len(text) < 100 else None
    if found is None:
        return Reading(DECORATED, _TRUTHS[text.lower()]) if text.lower() in _TRUTHS else Reading(UNREAD)
    digits, rest = found["digits"].strip(), found["rest"] or ""
    point, comma = (form.fullmatch(digits) is not None for form in _FORMS.values())
    flagged = _FLAG.fullmatch(rest) and not (rest == "B" and not text.endswith(" B"))
    if not (point or comma) or (rest and not flagged and not _is_unit(rest, text)):
        return Reading(UNREAD)
    if point and comma:
        style = _COMMA_OR_THOUSANDS if "," in digits else _POINT_OR_THOUSANDS if "." in digits else _SILENT
    else:
        style = _POINT if point else _COMMA
    mark = "," if style in (_COMMA, _COMMA_OR_THOUSANDS) else "."
    value = float(re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + (found["power"] or ""))
    negative = found["open"] or found["sign2"] or found["minus"] or found["sign"] == "-"
    limit = (found["limit"] or " ")[0]
    return Reading(
        DECORATED if rest or found["limit"] else NUMBER,
        -value if negative else value,
        style,
        (limit in ">≥") - (limit in "<≤"),
        found["currency"] or found["symbol"] or ("" if flagged else rest),
    )


def is_abbreviated(text: str) -> bool:
    """Whether a cell is a number such as 12k or 3 million, whose size is a guess."""
    return re.fullmatch(rf"(?i)-?[\d.,]+ ?{_MAGNITUDE.pattern}", text) is not None


def _is_unit(rest: str, text: str) -> bool:
    known = rest.lower() in ("mm", "cm", "km", "kg", "ha", "°c", "°f")
    return known or bool(
        text.endswith(f" {rest}") and rest.isalpha() and len(rest) < 9 and not _MAGNITUDE.fullmatch(rest)
    )


def read_numbers(
    columns: Sequence[Column], separator: str = "", decimal: str | None = None, missing: Collection[str] = ()
) -> Numbers:
    """Read columns of one length together. `missing` adds to the words and numbers that mean no value."""
    shape = (len(columns), len(columns[0]) if columns else 0)
    values = np.empty(shape)
    kinds, styles, censored = (np.zeros(shape, np.int8) for _ in range(3))
    commas = any(column.may_hold(b",") for column in columns)
    careful = commas or separator == ";" or decimal == ","
    units = [
        _read_column(column, careful, missing, values[place], kinds[place], styles[place], censored[place])
        for place, column in enumerate(columns)
    ]
    chosen = _settle_marks(values, kinds, styles, separator, decimal) if styles.any() else ""
    if missing:
        values[np.isin(values, [read_cell(word).value for word in missing])] = np.nan
    kinds[np.isnan(values) & (kinds < MISSING)] = MISSING
    return Numbers(values, kinds, censored, units, chosen)


def _read_column(
    column: Column,
    careful: bool,
    missing: Collection[str],
    values: FloatArray,
    kinds: NDArray[np.int8],
    styles: NDArray[np.int8],
    censored: NDArray[np.int8],
) -> str:
    """Fill one row of each array, and return the cells' unit. Arrow takes the plain cells, `read_cell` the others."""
    if not column.is_text:
        values[:] = column.cells.to_numpy(zero_copy_only=False)
        return ""
    text, todo = column.text, column.filled()
    if column.stored is not None:
        values[:] = column.stored
        todo = todo & np.isnan(values)
    elif not todo.all():
        values[:] = np.nan
    plain = todo
    try:
        values[slice(None) if plain.all() else plain] = _plain_values(_chosen(text, plain), careful)
    except pa.ArrowInvalid:
        plain = todo & _matches(text, r"^-?(\d*[.,]?\d+|\d\.\d+[eE][-+]?\d+|inf)$")
        values[plain] = _plain_values(_chosen(text, plain), careful)
    if careful:
        styles[plain] = _plain_styles(_chosen(text, plain), values[plain])
    rest = todo & ~plain
    if not rest.any():
        return ""
    codes, distinct = Column(_chosen(text, rest)).coded
    absent = {word.casefold() for word in missing}
    readings = [Reading(MISSING) if cell.casefold() in absent else read_cell(cell) for cell in distinct]
    units = {reading.unit for reading in readings} - {""}
    if sum(unit.isalpha() for unit in units) > 1:  # 5 kg beside 3 bags
        readings = [Reading(UNREAD) if reading.unit.isalpha() else reading for reading in readings]
    arrays: tuple[NDArray[Any], ...] = (kinds, values, styles, censored)
    for array, parts in zip(arrays, zip(*readings, strict=True), strict=False):
        array[rest] = np.array(parts)[codes]
    return units.pop() if len(units) == 1 else ""


def _plain_values(text: pa.Array, commas: bool) -> FloatArray:
    """Cells with at most one mark, which is taken as the decimal mark."""
    if commas and len(text):
        nulls, offsets, data = text.buffers()
        points = pa.py_buffer(data.to_pybytes().replace(b",", b"."))
        text = pa.Array.from_buffers(text.type, len(text), [nulls, offsets, points], offset=text.offset)
    return np.asarray(text.cast(pa.float64()).to_numpy())


def _plain_styles(text: pa.Array, values: FloatArray) -> NDArray[np.int8]:
    styles = np.zeros(len(text), np.int8)
    for mark, style, either in ((".", _POINT, _POINT_OR_THOUSANDS), (",", _COMMA, _COMMA_OR_THOUSANDS)):
        if Column(text).may_hold(mark.encode()):
            places = pc.find_substring(text, mark).to_numpy()
            styles[places >= 0] = style
            three = (pc.binary_length(text).to_numpy() - places == 4) & (np.abs(values) < 1000) & (places > 0)
            three[three] = _matches(text.filter(three), r"^[-+]?[1-9]\d*[.,]\d{3}$")
            styles[three] = either
    return styles


def _settle_marks(
    values: FloatArray, kinds: NDArray[np.int8], styles: NDArray[np.int8], separator: str, decimal: str | None
) -> str:
    """Multiply by 1,000 the cells whose one mark turns out to group thousands, and flag those left in doubt."""
    points, commas = (styles == _POINT).any(axis=1), (styles == _COMMA).any(axis=1)
    of_file = "," if commas.any() and not points.any() else "." if points.any() and not commas.any() else ""
    usual = {
        _POINT_OR_THOUSANDS: "" if separator == ";" else ".",
        _COMMA_OR_THOUSANDS: {",": ".", ";": ","}.get(separator, ""),
    }
    if ((styles == _POINT_OR_THOUSANDS).any(axis=1) & (styles == _COMMA_OR_THOUSANDS).any(axis=1)).any():
        usual = dict.fromkeys(usual, "")
    told = "," if commas.any() else ""
    for style, own in ((_POINT_OR_THOUSANDS, "."), (_COMMA_OR_THOUSANDS, ",")):
        for place in np.flatnonzero((styles == style).any(axis=1)):
            cells, point, comma = styles[place] == style, points[place], commas[place]
            mark = decimal or ("" if point and comma else "." if point else "," if comma else of_file or usual[style])
            if not mark:
                kinds[place, cells] = AMBIGUOUS
            elif mark != own:
                values[place, cells] = np.round(values[place, cells] * 1000, 6)
            if "," in (mark, own):
                told = told or mark
    return told


def _matches(text: pa.Array, pattern: str) -> BoolArray:
    return mask(pc.match_substring_regex(text, pattern))


def _chosen(text: pa.Array, rows: BoolArray) -> pa.Array:
    return text if rows.all() else text.filter(rows)
