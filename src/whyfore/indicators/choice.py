"""The names that a user asked for, matched to those that a table has."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from whyfore.common.errors import unknown_name
from whyfore.indicators.options import TableOptions
from whyfore.indicators.regions import identities

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\ufeff]")


def name_key(name: str) -> str:
    """What spellings of one name share, whatever their case, spaces and closing full stop."""
    return key_of_tidy(tidy_name(name))


def key_of_tidy(name: str) -> str:
    key = name.casefold().removesuffix(".")
    return key if key.isascii() else unicodedata.normalize("NFKC", key)


def tidy_name(name: str) -> str:
    """A name with single spaces, composed accents and nothing invisible."""
    if not name.isprintable():
        name = _INVISIBLE.sub("", name)
    return " ".join(unicodedata.normalize("NFC", name).split())


class Choice:
    """Wanted names, in any case and with * for any text. None wants everything."""

    def __init__(self, kind: str, wanted: str | Iterable[str] | None) -> None:
        self.kind = kind
        self.wanted = None if wanted is None else [wanted] if isinstance(wanted, str) else list(wanted)
        self._tests = {name: _test(name) for name in self.wanted or ()}
        self._found: set[str] = set()
        self._offered: set[str] = set()

    def wants(self, name: str, *other_names: str) -> bool:
        """Whether any of a thing's names was asked for."""
        if self.wanted is None:
            return True
        self._offered.add(name)
        keys = [name_key(one) for one in (name, *other_names) if one]
        found = {wanted for wanted, test in self._tests.items() if any(map(test, keys))}
        self._found |= found
        return bool(found)

    def wants_regions(self, names: Sequence[str], codes: Mapping[str, str]) -> list[bool]:
        """Regions also answer to their codes and other spellings. What has no region ("") holds for all, and stays."""
        if self.wanted is None:
            return [True] * len(names)
        known = identities([name for name in names if name], codes)
        homes = {key: name for name, keys in known.items() for key in keys}
        spellings: dict[str, list[str]] = {name: [] for name in known}
        for wanted in self.wanted:
            if home := next((homes[key] for key in identities([wanted], {})[wanted] if key in homes), None):
                spellings[home].append(wanted)
        return [not name or self.wants(name, *spellings[name]) for name in names]

    def check(self, where: str = "") -> None:
        """Refuse a name that nothing answered to."""
        for name in self.wanted or ():
            if name not in self._found:
                raise unknown_name(self.kind, name, self._offered, where)


@dataclass(frozen=True)
class Request:
    """What is wanted of all the tables of a file."""

    options: TableOptions
    indicators: Choice
    regions: Choice
    filters: dict[str, Choice]


def _test(wanted: str) -> Callable[[str], object]:
    return re.compile(".*".join(map(re.escape, re.split(r"\*+", name_key(wanted))))).fullmatch
