"""Changes to whyfore.toml as tomlkit holds it, which keeps the user's comments and layout."""

from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

import tomlkit

from whyfore.graph.stated import name_key

Document = tomlkit.TOMLDocument


def spelling_in(table: Mapping[str, Any], name: str) -> str:
    """The table's own spelling of a name."""
    return name if name in table else next((key for key in table if name_key(key) == name_key(name)), name)


def table_at(document: Document, *keys: str, exact: bool = False) -> Any:
    """The table under these keys, which is added if need be."""
    table: Any = document
    # A heading among lines such as scenarios.dry.rain = ... would capture the lines below it.
    dotted = any(key and key.key == keys[0] and key.is_dotted() for key, _ in document.body)
    for depth, name in enumerate(keys, 1):
        key = name if exact else spelling_in(table, name)
        if key not in table:
            within_braces = dotted or isinstance(table, tomlkit.items.InlineTable)
            table[key] = tomlkit.inline_table() if within_braces else tomlkit.table(depth < len(keys) or None)
        table = table[key]
    return table


def inline(value: Any) -> Any:
    """A value that is written on one line."""
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: inline(item) for key, item in value.items()})
    return table


def listed(names: str | Sequence[str] | None) -> list[str]:
    """A setting that holds one name or several, as a list."""
    return [str(name) for name in ([names] if isinstance(names, str) else names or ())]


def extend(table: MutableMapping[str, Any], key: str, names: Sequence[str]) -> Any:
    """Add the names that a list lacks, and return it."""
    if names and not isinstance(table.get(key), list):
        table[key] = listed(table.get(key))
    for name in names:
        if name not in table[key]:
            table[key].append(name)
    return table.get(key)


def link(document: Document, indicator: str, concept: str, direction: int) -> None:
    """List the indicator under its concept, and nowhere else."""
    for name, table in document.get("concepts", {}).items():
        given = listed(table.get("indicators"))
        others = [other for other in given if name_key(other) != name_key(indicator)]
        if others != given and name_key(name) != name_key(concept):
            table["indicators"] = others
    extend(table_at(document, "concepts", concept), "indicators", [indicator])
    own = document.get("indicators", {}).get(spelling_in(document.get("indicators", {}), indicator), {})
    own.pop("concept", None)
    if own.get("direction", 1) != direction:
        table_at(document, "indicators", indicator)["direction"] = direction
