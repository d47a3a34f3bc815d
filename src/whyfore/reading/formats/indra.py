"""INDRA's statement JSON, as Eidos and other readers write it."""

import json
from collections.abc import Iterator
from typing import Any

from whyfore.reading.changes import SIZE_ADVERBS
from whyfore.reading.formats.extract import UnreadableError, decode
from whyfore.reading.sentences import tidy
from whyfore.reading.statement import Reading, Statement

# The types that state an effect, with their own sign.
_SIGNS = {"influence": 1, "activation": 1, "increaseamount": 1, "inhibition": -1, "decreaseamount": -1}


def read_indra(name: str, content: bytes) -> Reading:
    """One statement for each piece of evidence. Its own polarities come first, and a missing polarity is +1."""
    try:
        plain = json.loads(decode(content))
    except json.JSONDecodeError as error:
        raise UnreadableError(f"it is not valid JSON (line {error.lineno}: {error.msg}).") from error
    except RecursionError as error:
        raise UnreadableError("its JSON is nested too deeply to be INDRA statements.") from error
    entries = plain.get("statements", [plain]) if isinstance(plain, dict) else plain
    entries = list(entries.values()) if isinstance(entries, dict) else entries
    if not isinstance(entries, list) or not all(isinstance(entry, dict) and "type" in entry for entry in entries):
        raise UnreadableError("it is not a list of INDRA statements. For a Delphi model, use `whyfore import`.")
    statements: list[Statement] = []
    others = 0
    for number, entry in enumerate(entries, 1):
        try:
            sign = _SIGNS.get(tidy(entry["type"]).lower())
            others += sign is None
            statements += _statements(name, entry, sign) if sign else []
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
            raise UnreadableError(
                f"statement {number} needs a named subj and obj, with polarities of 1, -1 or null."
            ) from error
    notes = (f"passed over {others} statements of types that state no effect",) if others else ()
    return Reading(name, tuple(statements), sentences=len({found.sentence for found in statements}), notes=notes)


def _statements(name: str, entry: dict[str, Any], sign: int) -> Iterator[Statement]:
    for evidence in entry.get("evidence") or [{}]:
        (cause, cause_way, cause_size), (effect, effect_way, effect_size) = (
            _side(entry, evidence, role) for role in ("subj", "obj")
        )
        doubts = evidence.get("epistemics") or {}
        yield Statement(
            cause,
            effect,
            sign * cause_way * effect_way,
            cause_size,
            effect_size,
            negated=bool(doubts.get("negated")),
            hedged=bool(doubts.get("hedgings") or doubts.get("hypothesis")),
            sentence=" ".join((evidence.get("text") or "").split()),
            document=name,
            rule="indra",
        )


def _side(entry: dict[str, Any], evidence: dict[str, Any], role: str) -> tuple[str, int, str | None]:
    event = entry[role]
    delta = event.get("delta") or entry.get(f"{role}_delta") or {}
    own = evidence.get("annotations") or evidence.get("evidence_context") or {}
    polarity = int(own.get(f"{role}_polarity") or delta.get("polarity") or 1)
    adjective = next(iter(own.get(f"{role}_adjectives") or delta.get("adjectives") or []), "").lower()
    phrase = tidy(event.get("concept", event)["name"].replace("_", " "))
    if abs(polarity) != 1 or not phrase:
        raise ValueError(role)
    return phrase, polarity, SIZE_ADVERBS.get(adjective, adjective) or None
