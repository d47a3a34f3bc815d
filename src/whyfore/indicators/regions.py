"""Telling when two files mean the same region."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import cache

from whyfore.indicators.options import setting
from whyfore.indicators.receipt import Note, listed
from whyfore.indicators.spellings import plain

_KINDS_OF_PLACE = {"district", "region", "province", "county", "state", "governorate", "zone", "market"}
_ABBREVIATIONS = {"st": "saint", "dem": "democratic", "rep": "republic", "fed": "federated", "sts": "states"}
_FORMAL_WORDS = {"the", "of", "and", "s", "republic", "islamic", "plurinational", "bolivarian", "federated", "kingdom"}
# Names and codes that statistical agencies use, and the Unicode locale data lack.
_OTHER_NAMES = {
    "BN": "Brunei Darussalam",
    "BO": "Bolivia (Plurinational State of)",
    "CD": "Democratic Republic of the Congo|DR Congo|DRC|Congo DR",
    "CG": "Congo",
    "CI": "Ivory Coast",
    "CV": "Cabo Verde",
    "CZ": "Czech Republic|Czech",
    "EG": "Egypt, Arab Rep.",
    "FM": "Micronesia, Fed. Sts.",
    "GB": "United Kingdom of Great Britain and Northern Ireland|Great Britain|UK",
    "GR": "EL",
    "HK": "Hong Kong",
    "KG": "Kyrgyz Republic",
    "KP": "Democratic People's Republic of Korea|DPRK|DPR Korea",
    "KR": "Republic of Korea",
    "LA": "Lao PDR|Lao People's Democratic Republic",
    "MK": "Macedonia|Macedonia, FYR",
    "MM": "Myanmar|Burma",
    "MO": "Macao|Macau",
    "PS": "Palestine|State of Palestine|West Bank and Gaza|occupied Palestinian territory",
    "RU": "Russian Federation",
    "SK": "Slovak Republic",
    "SY": "Syrian Arab Republic",
    "SZ": "Swaziland",
    "TL": "East Timor",
    "TR": "Turkey|Türkiye",
    "TZ": "United Republic of Tanzania",
    "US": "United States of America",
    "VC": "Saint Vincent and the Grenadines",
    "VE": "Venezuela, RB",
    "VN": "Viet Nam",
    "XK": "XKX",
}
_MOSTLY = 0.7  # half the codes of the US states are also countries' codes


def region_key(name: str) -> str:
    """A name without its case, accents, spaces, punctuation and words such as "district"."""
    found = re.findall(r"[^\W_]+", plain(name))
    return "".join([word for word in found if word not in _KINDS_OF_PLACE] or found) or name


def country_code(name: str) -> str | None:
    """The ISO 3166 two-letter code of a country's name or code."""
    return _countries().get(_country_key(name))


def are_countries(names: Collection[str], codes: Mapping[str, str] | None = None) -> bool:
    """Whether most of the names, or the codes that go with them, are those of countries."""
    known = sum(bool(country_code(name) or country_code((codes or {}).get(name, ""))) for name in names)
    return known >= max(_MOSTLY * len(names), 1)


def are_country_names(names: Collection[str]) -> bool:
    """Stricter, for text that may be anything: the codes alone, such as PM and GIN, are too often something else."""
    sample = sorted(names)[:: len(names) // 300 + 1]
    return len(sample) > 1 and (len(sample) > 9 or all(len(name) > 3 for name in sample)) and are_countries(sample)


def _country_key(name: str) -> str:
    found = (_ABBREVIATIONS.get(word, word) for word in re.findall(r"[^\W_]+", plain(name)))
    return " ".join(sorted(word for word in found if word not in _FORMAL_WORDS))


@cache
def _countries() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    names = {
        _country_key(name): code
        for language in ("pt", "de", "es", "fr", "en")
        for code, name in Locale(language).territories.items()
        if code.isalpha() and code != "ZZ"
    }
    names |= {code.lower(): code for code in names.values()}
    aliases = get_global("territory_aliases")
    names |= {
        code.lower(): new[0] for code, new in aliases.items() if len(code) == 3 and code.isalpha() and len(new) == 1
    }
    names |= {_country_key(name): code for code, others in _OTHER_NAMES.items() for name in others.split("|")}
    return {key: code for key, code in names.items() if key}


def identities(names: Collection[str], codes: Mapping[str, str]) -> dict[str, list[str]]:
    """The keys by which each region of one file is known, surest first. A key that two of them share is left out."""
    countries = are_countries(names, codes)
    keys = {}
    for name in names:
        code = codes.get(name, "")
        country = (country_code(name) or country_code(code)) if countries else None
        keys[name] = list(
            dict.fromkeys(
                filter(None, [f"={name}", country and f"#{country}", region_key(name), code and region_key(code)])
            )
        )
    counts = Counter(key for own in keys.values() for key in own)
    return {name: [key for key in own if counts[key] == 1] for name, own in keys.items()}


def match_regions(
    files: Sequence[tuple[str, Collection[str], Mapping[str, str]]],
) -> tuple[list[dict[str, str]], list[Note]]:
    """For each file (its name, regions and their codes), the names that its regions take; and notes on both outcomes.

    A region takes the name that the earliest file gives it, a name before a code. Names that are merely close, as
    Niger is to Nigeria, are reported and never joined.
    """
    groups: list[dict[int, str]] = []
    homes: dict[str, dict[int, str]] = {}
    for place, (_, names, codes) in enumerate(files):
        known = identities(names, codes)
        for name in sorted(known, key=lambda name: f"={name}" not in homes):
            group = next((homes[key] for key in known[name] if key in homes and place not in homes[key]), None)
            if group is None:
                groups.append(group := {})
            group[place] = name
            for key in known[name]:
                homes.setdefault(key, group)
    renames: list[dict[str, str]] = [{} for _ in files]
    alone = defaultdict(list)
    for group in groups:
        chosen = min(group.values(), key=lambda name: bool(re.fullmatch(r"[A-Z]{2,3}\d*", name)))
        for place, name in group.items():
            renames[place][name] = chosen
            if len(group) == 1:
                alone[place].append(name)
    return renames, _notes([file[0] for file in files], renames, alone)


def _notes(files: list[str], renames: list[dict[str, str]], alone: Mapping[int, list[str]]) -> list[Note]:
    notes = []
    for place, (file, renamed) in enumerate(zip(files, renames, strict=True)):
        if changed := [f"{old} as {new}" for old, new in sorted(renamed.items()) if old != new]:
            notes.append(Note(file, f"Regions were matched to those of other files: {listed(changed, 12)}."))
        own = set(renamed.values())
        others = {plain(name): name for other in renames for name in other.values() if name not in own}
        if alone.get(place) and sum(map(bool, renames)) > 1:
            unmatched = sorted(alone[place])
            close = {name: get_close_matches(plain(name), others, 1, 0.75) for name in unmatched[:50]}
            pairs = {name: others[found[0]] for name, found in close.items() if found}
            hint = f" If these are the same, set {setting('rename_regions', dict(list(pairs.items())[:5]))}" * bool(
                pairs
            )
            notes.append(Note(file, f"No other file has the regions {listed(unmatched, 12)}.{hint}"))
    return notes
