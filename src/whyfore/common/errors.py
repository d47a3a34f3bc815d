"""The errors that bad input raises. Each message names the input, the place and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


class WhyforeError(Exception):
    """A fault that the user can mend. The command line prints it as one sentence and exits 2."""


class InputError(WhyforeError, ValueError):
    """A file, table, setting or argument that cannot be used as it is."""


class LimitError(InputError):
    """An input past one of the stated limits."""


def unknown_name(kind: str, name: object, known: Iterable[object], where: str = "") -> InputError:
    """The error for a misspelt concept, column, key or method, with the nearest known name."""
    names = {str(choice).casefold(): str(choice) for choice in known}
    close = get_close_matches(str(name).casefold(), names, n=1)
    if close:
        hint = f"Did you mean {names[close[0]]!r}?"
    elif names:
        listed = sorted(names.values())
        more = ", ..." if len(listed) > _MOST_LISTED else "."
        hint = f"Choose from {', '.join(map(repr, listed[:_MOST_LISTED]))}{more}"
    else:
        hint = "There are none to choose from."
    return InputError(f"{where}: unknown {kind} {name!r}. {hint}" if where else f"Unknown {kind} {name!r}. {hint}")
