"""What a scenario asks of one concept or indicator, as it is written in whyfore.toml."""

import datetime
import math
import re
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

_RISES = {"increase", "increases", "rise", "rises", "up", "higher", "more", "growth", "gain", "surge", "jump", "spike"}
_FALLS = {"decrease", "decreases", "fall", "falls", "down", "lower", "less", "drop", "decline", "reduction", "cut"}
_AMOUNT = re.compile(r"([+-]?)\s*((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(%|percent|per cent|sd)?")
_GROUPED = re.compile(r"[1-9]\d{0,2},\d{3}(?!\d)")


class Change(NamedTuple):
    """By `amount` of `unit`: "%" of the baseline, "sd", or "" for the indicator's own units.

    In words, the unit is "words", `amount` is +1 or −1, and `size` holds the adjective.
    """

    amount: float
    unit: str
    size: str = ""


def parse_change(given: str | float) -> Change:
    """From 5, "+5", "-40%", "40% decrease", "2 sd" or "large increase"."""
    if not isinstance(given, str):
        return Change(given, "")
    if _GROUPED.search(given):
        raise ValueError(f"the comma in {given!r} could mark thousands or decimals; write the number without it")
    words = given.casefold().replace("−", "-").replace("–", "-").replace(",", ".").split()
    directions = [1 if word in _RISES else -1 for word in words if word in _RISES | _FALLS]
    rest = " ".join(word for word in words if word not in _RISES | _FALLS | {"a", "an", "by", "of"})
    if (number := _AMOUNT.fullmatch(rest)) and len(directions) + bool(number[1]) <= 1:
        sign = -1 if number[1] == "-" or directions == [-1] else 1
        return Change(sign * float(number[2]), "sd" if number[3] == "sd" else "%" if number[3] else "")
    if len(directions) == 1 and not re.search(r"\d|\b(no|not)\b", rest):
        return Change(directions[0], "words", rest)
    raise ValueError(f'{given!r} is not a change; write one such as "-40%", "+5", "2 sd" or "large increase"')


def _plain(value: Any) -> Any:
    """Arrays and pandas series as lists."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


def _as_text(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime.date) else None if value is None else str(value)


_Path = float | list[float | None]
_Values = Annotated[_Path | dict[str, _Path] | None, BeforeValidator(_plain)]
_When = Annotated[str | None, BeforeValidator(_as_text)]


class Lever(BaseModel):
    """One of `set`, `change` and `observe`. A value is a number, a path with one for each step, or {region: either}."""

    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)

    set: _Values = Field(None, description="Hold it at this value, cut from its causes.")
    change: str | float | None = Field(None, description='Hold it this far from its baseline: "-40%", 5 or in words.')
    observe: _Values = Field(None, description="Take this value as news, which also tells of its causes.")
    start: _When = Field(None, alias="from", description="The first period; by default, that of the forecast.")
    to: _When = Field(None, description="The last period; by default, that of the forecast.")
    regions: Annotated[
        list[str] | None, BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
    ] = Field(None, description="Where it applies; by default, everywhere.")

    @field_validator("change")
    @classmethod
    def _check_change(cls, given: str | float | None) -> str | float | None:
        if given is not None and not math.isfinite(parse_change(given).amount):
            raise ValueError("a change must be a finite number")
        return given

    @model_validator(mode="after")
    def _check_one_action(self) -> Self:
        if sum(action is not None for action in (self.set, self.change, self.observe)) != 1:
            raise ValueError("give exactly one of set, change and observe")
        return self
