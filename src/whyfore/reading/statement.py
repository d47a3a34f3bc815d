"""What a sentence says about one thing driving another."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Statement:
    """One cause and one effect, with the place where they were found.

    `sign` relates the two phrases once the words of change are taken out: "less rain raises prices" has the cause
    "rain", the effect "prices" and the sign -1. It is None where the sentence gives no direction ("affects").
    `negated` means that the sentence denies the effect. `span` places the sentence in the document's text, in
    characters. `amount` ("30%") and `delay` ("two months") are the sentence's own words.
    """

    cause: str
    effect: str
    sign: int | None
    cause_adjective: str | None = None
    effect_adjective: str | None = None
    negated: bool = False
    hedged: bool = False
    sentence: str = ""
    document: str = ""
    page: int | None = None
    span: tuple[int, int] | None = None
    rule: str = ""
    amount: str | None = None
    delay: str | None = None


@dataclass(frozen=True)
class Reading:
    """What one document gave. `unread` is the reason why it could not be read; `notes` name the parts passed over."""

    name: str
    statements: tuple[Statement, ...] = ()
    pages: int = 0
    sentences: int = 0
    unread: str | None = None
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Plain values, fit for `json.dumps`."""
        return asdict(self)

    @classmethod
    def from_json(cls, plain: Mapping[str, Any]) -> Reading:
        """The inverse of `to_json`."""
        statements = (Statement(**{**row, "span": row["span"] and tuple(row["span"])}) for row in plain["statements"])
        return cls(**{**plain, "statements": tuple(statements), "notes": tuple(plain["notes"])})


def statements_table(statements: Iterable[Statement]) -> pd.DataFrame:
    """One row a statement and one column a field, with the span as `start` and `end`."""
    import pandas as pd

    names = [field.name for field in fields(Statement) if field.name != "span"]
    rows = [(*(getattr(found, name) for name in names), *(found.span or (None, None))) for found in statements]
    table = pd.DataFrame(rows, columns=[*names, "start", "end"])
    return table.astype(dict.fromkeys(["sign", "page", "start", "end"], "Int64"))
