"""Joining the data of several files."""

from collections.abc import Sequence

import numpy as np

from whyfore.common.errors import InputError
from whyfore.indicators.assembly import assemble
from whyfore.indicators.calendar import to_periods
from whyfore.indicators.choice import name_key
from whyfore.indicators.indicators import Indicators
from whyfore.indicators.observations import Ledger, Observations, Source, places
from whyfore.indicators.options import TableOptions, setting
from whyfore.indicators.receipt import About
from whyfore.indicators.regions import match_regions
from whyfore.indicators.stamps import WEEK


def combined(parts: Sequence[Indicators]) -> Indicators:
    """Files may continue each other's series, and may overlap where they agree."""
    parts = [part for part in parts if part.keys]
    if len(parts) < 2:
        return parts[0] if parts else Indicators.from_series([])
    files = [next((about.file for about in part.about.values()), "") or f"table {n}" for n, part in enumerate(parts, 1)]
    renames, notes = match_regions(
        [(file, part.regions, part.region_codes) for file, part in zip(files, parts, strict=True)]
    )
    weeks52 = {part.weeks52 for part in parts if any(key.frequency == "W" for key in part.keys)} == {True}
    ledger = Ledger("All files")
    spellings: dict[str, str] = {}
    found = []
    for file, part, renamed in zip(files, parts, renames, strict=True):
        names = {name: spellings.setdefault(name_key(name), name) for name in part.names}
        for name, final in names.items():
            _merge_about(ledger.about, final, part.about.get(name, About(file=file)))
        ledger.notes += part.notes
        ledger.dropped += part.dropped
        ledger.region_codes |= {renamed[name]: code for name, code in part.region_codes.items() if name in renamed}
        frequencies, ordinals = part.frequencies(), part.ordinals.copy()
        if part.weeks52 and not weeks52:
            ordinals[frequencies == WEEK] = to_periods(ordinals[frequencies == WEEK], "W", True).asi8
        indicators = places(ledger.indicators, [names[key.indicator] for key in part.keys])
        regions = places(ledger.regions, [renamed.get(key.region or "", "") for key in part.keys])
        origins = np.full(len(ordinals), ledger.add_source(Source(file)))
        arrays = (frequencies, ordinals, part.spans, part.values, part.censored, origins)
        found.append(Observations(part.by_row(indicators), part.by_row(regions), *arrays))
    ledger.notes += notes
    return assemble(Observations.joined(found), ledger, TableOptions(), weeks52)


def _merge_about(known: dict[str, About], name: str, new: About) -> None:
    old = known.get(name)
    if old and old.unit and new.unit and name_key(old.unit) != name_key(new.unit):
        raise InputError(
            f"{name!r} is in {old.unit} in {old.file}, but in {new.unit} in {new.file}. Write the unit one way, or "
            f"give one of the files the setting {setting('rename', {name: 'ANOTHER NAME'})}"
        )
    known[name] = (
        About(old.unit or new.unit, old.description or new.description, f"{old.file}, {new.file}") if old else new
    )
