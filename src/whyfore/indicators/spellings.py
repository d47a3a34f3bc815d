"""The words and numbers within a written period, without regard to what they mean together."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# English, French, Spanish, Portuguese, German, Italian, Dutch and Indonesian.
_MONTH_NAMES = (
    "january janvier enero janeiro januar janner gennaio januari",
    "february fevrier febrero fevereiro februar febbraio februari febr",
    "march mars marzo marco marz maerz mrz maart mrt maret",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juin junio junho juni giugno",
    "july juillet julio julho juli luglio",
    "august aout agosto augustus agustus",
    "september septembre septiembre setiembre setembro settembre",
    "october octobre octubre outubro oktober ottobre",
    "november novembre noviembre novembro",
    "december decembre diciembre dezembro dezember dicembre desember",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_SEASONS = {("djfmamjjasondj")[start : start + 3]: start + 1 for start in range(12)}  # by their middle month
_UNITS = {
    **dict.fromkeys(["q", "qtr", "quarter", "t", "trim", "trimestre", "quartal", "kw", "k"], "q"),
    **dict.fromkeys(["w", "wk", "week", "ew", "epiweek", "semaine", "semana", "woche", "kw"], "w"),
    **dict.fromkeys(["m", "month"], "m"),
    **dict.fromkeys(["h", "s", "half", "semester", "semestre"], "h"),
    "d": "d",
}
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_FILLER = re.compile(
    r"y|yr|year|fy|cy|my|x|f|de|del|of|to|st|nd|rd|th|er|"
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?"
)
CLOCK = r"(?i)[t ,]+\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|[a-z]{3,4})? ?([-+]\d\d(:?\d\d)?)?$"
_FLAGS = re.compile(r" ?(\[[^\]]*\]|\((\w|[a-z]{3,12}\.?)\)|[*†¹²³]+|(?<=\d) ?([bepr]|f|est\.?|prov\.?|\.0+)| \d/)$")
_TOKENS = re.compile(r"\d+|[a-z]+")
_OTHER_SIGNS = re.compile(r"[^\w\s\-–—/.,:'’()]")


class Spelling(NamedTuple):
    """`shape` has a letter for each token, and `numbers` the value of each that has one.

    Y: four digits. n: one or two. L: any other count. M: a month's name. S: three months' initials.
    q, w, m, d, h: a word for quarter, week, month, day or half-year.
    """

    shape: str
    numbers: tuple[int, ...] = ()
    digits: tuple[str, ...] = ()  # the numbers as written
    mark: str = ""  # the first sign between tokens


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(sign for sign in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(sign))


@lru_cache(maxsize=1 << 14)
def spell(text: str) -> Spelling:
    """The tokens of a period. The shape is empty if the text holds anything else."""
    text = text.strip().lower()
    text = re.sub(r"^(\d{4})\.0+ ", r"\1 ", text)
    flags = re.fullmatch(r"y\d{4}[a-z]", text)  # Y2019F heads the flags of Y2019
    text = plain(_FLAGS.sub("", re.sub(CLOCK, "", text) if ":" in text else text)) if len(text) < 60 else "?"
    if _OTHER_SIGNS.search(text) or flags:
        return Spelling("")
    shape, numbers, digits = "", [], []
    for token in _TOKENS.findall(text):
        if token.isdecimal():
            shape += "Y" if len(token) == 4 else "n" if len(token) < 3 else "L"
            numbers.append(int(token))
            digits.append(token)
        elif token in _MONTHS or token in _SEASONS:
            shape += "M" if token in _MONTHS else "S"
            numbers.append(_MONTHS.get(token) or _SEASONS[token])
        elif token in _UNITS:
            shape += _UNITS[token]
        elif token in _ROMAN:
            shape += "n" if "q" in shape else "qn"
            numbers.append(_ROMAN[token])
        elif not _FILLER.fullmatch(token):
            return Spelling("")
    mark = re.search(r"[-–—/.]", text)
    if text.startswith("-") and len(shape) == 1:  # a year before the common era, or a negative number
        return Spelling("L", (-numbers[0],), (text,)) if numbers else Spelling("")
    return Spelling(shape, tuple(numbers), tuple(digits), mark[0] if mark else "")


def part_of_year(text: str) -> str:
    """M, q, w, h or S where the text names a month, quarter, week, half or season without its year; else empty."""
    shape, numbers, *_ = spell(text)
    if shape == "mn" and numbers[0] > 12:
        return ""
    return {"M": "M", "mn": "M", "qn": "q", "nq": "q", "wn": "w", "hn": "h", "S": "S", "MM": "S"}.get(shape, "")
