"""What the words of a column's heading suggest. Its cells have the last word: see `roles`."""

import re
from functools import lru_cache

from whyfore.indicators.spellings import plain


def _ranked(text: str) -> dict[str, int]:
    return {word: rank for rank, group in enumerate(text.split()) for word in group.split("|")}


# In each list the earlier word is preferred.
YEAR_WORDS = _ranked("year|yr|years|yyyy|annee|an|ano|anio|jahr|anno|jaar|tahun|fy")
PART_WORDS = {
    **dict.fromkeys(["month", "mon", "mo", "mois", "mes", "monat", "mese", "maand", "bulan"], "m"),
    **dict.fromkeys(["quarter", "qtr", "trimestre", "quartal"], "q"),
    **dict.fromkeys(["week", "wk", "epiweek", "weekofyear", "isoweek", "semaine", "semana", "woche"], "w"),
    **dict.fromkeys(["day", "dy", "jour", "dia", "tag"], "d"),
    **dict.fromkeys(["dekad", "dek"], "k"),
    **dict.fromkeys(["doy", "dayofyear", "yday"], "j"),
}
TIME_WORDS = {
    **_ranked("time|date|period|ds|datetime|timestamp|datum|fecha|periode|periodo|zeit|tarih|tanggal|yearmonth"),
    **dict.fromkeys(PART_WORDS, 1),
    **dict.fromkeys(YEAR_WORDS, 2),
}
TIME_QUALIFIERS = _ranked(
    "code id name label number num no of iso epi mmwr start starting begin beginning end ending ended from to ref "
    "reference obs observation calendar fiscal crop market marketing survey decimal dim mp"
)
BOOKKEEPING_TIMES = _ranked(
    "update updated modified release released created published publication vintage realtime base entered birth"
)
REGION_WORDS = _ranked(
    "market|mkt|marche|mercado station|site|facility|camp|orgunit|organisationunitname "
    "village|town|city|ville|ciudad|commune|municipality|municipio "
    "adm3|admin3|ward adm2|admin2|district|distrito|county|woreda|lga|"
    "department|departement|departamento "
    "adm1|admin1|state|province|provincia|governorate|oblast|bundesland|estado|zone region|regions|subregion "
    "location|place|area|geo|geography|geographic|spatial|territory|nuts|pcode|admin|adm "
    "adm0|admin0|country|countries|countryiso3code|"
    "entity|economy|nation|pays|pais|reporter|iso2|iso3|iso|iso2c|iso3c"
)
INDICATOR_WORDS = _ranked(
    "indicator|indicators|indic|indicateur|indicador|indikator series|serie|variable|var|unique "
    "item|commodity|cm|product|produit|producto|crop|concept|subject|disease "
    "metric|measure|parameter|element|attribute|statistic"
)
VALUE_WORDS = _ranked("value|values|val|valeur|valor|wert|valore|waarde|obsvalue|datavalue|numericvalue")
UNIT_WORDS = _ranked("currency|cur unit|units|uom|um|unite|unidad|einheit mult|scalar|scale|multiplier")
CODE_WORDS = _ranked(
    "code|id|key|cdid|ticker|mnemonic|sourcekey|pcode|iso|iso2|iso3|iso2c|iso3c|countryiso3code|m49|fips"
)
NAME_WORDS = _ranked("name|label|labels|description|descriptor|desc|title|en|nom|nombre")
KIND_WORDS = _ranked("type group level category")  # a market's type is no market
BREAKDOWN_WORDS = _ranked("sex gender age pricetype scenario variant adj adjustment urbanisation residence")
# Columns that say something of a row, and are never its value.
REMARK_WORDS = _ranked(
    "flag flags priceflag status note notes footnote footnotes comment comments remark remarks source sources "
    "freq frequency decimal decimals lat latitude lon long lng longitude coordinate elevation url symbol"
)
NEVER_MEASURED = _ranked("flag flags footnote footnotes lat lon latitude longitude")
COUNTRY_RANK = REGION_WORDS["location"]  # from here on, the words may stand for countries
_UNIT = re.compile(
    r"(?i).*[%$€£°/=‰].*|.*\b(per|percent|percentage|index|usd|eur|gbp|dollars?|euros?|thousands?|[mb]illions?|"
    r"mm|cm|m|km|km2|kg|g|t|mt|tonnes?|tons?|ha|kcal|ppm|litres?|liters?|persons?|people|years?|days|count|number|"
    r"celsius|deg|degrees?|c|000s?)\b.*|(?-i:[A-Z]{3})"
)
_BRACKETED = re.compile(r"\s*(?:\(([^()]*)\)|\[([^\[\]]*)\])$")


@lru_cache(maxsize=1 << 12)
def words(heading: str) -> tuple[str, ...]:
    """The words of Country Name, country_name, countryName and #country+name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading)
    return tuple(re.findall(r"[^\W_]+", re.sub(r"\b(adm|admin|iso)[ _-](\d)", r"\1\2", plain(spaced))))


def rank(heading: str, vocabulary: dict[str, int]) -> int | None:
    """The best rank of the heading's words, or None if it has none of them."""
    found = words(heading)
    return min((vocabulary[word] for word in found if word in vocabulary), default=None) if len(found) < 6 else None


def has(heading: str, vocabulary: dict[str, int]) -> bool:
    return rank(heading, vocabulary) is not None


def names_time(heading: str) -> bool:
    return has(heading, TIME_WORDS) and not has(heading, BOOKKEEPING_TIMES)


def is_only_time(heading: str) -> bool:
    """True of "week number", but not of "travel time"."""
    known = all(word in TIME_WORDS or word in TIME_QUALIFIERS for word in words(heading))
    return known and has(heading, TIME_WORDS)


def stem(heading: str) -> tuple[str, ...]:
    """What Item and Item Code share."""
    bare = _BRACKETED.sub("", heading)
    return tuple(word for word in words(bare) if word not in CODE_WORDS and word not in NAME_WORDS)


def is_unit(text: str) -> bool:
    return _UNIT.fullmatch(text) is not None


def split_unit(heading: str) -> tuple[str, str]:
    """ "Rain (mm)" as its name and its unit. Brackets that hold no unit stay in the name."""
    unit = ""
    while (found := _BRACKETED.search(heading)) and found.start() and is_unit(inner := found[1] or found[2] or ""):
        if unit and inner != unit:
            break
        heading, unit = heading[: found.start()], inner
    return heading, unit
