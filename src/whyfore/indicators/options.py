"""The settings for one table: the `[files."NAME"]` table of whyfore.toml, and the arguments of `read_indicators`."""

import codecs
import datetime
import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import pandas as pd
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from whyfore.common.cells import cell_text
from whyfore.common.errors import InputError, unknown_name
from whyfore.indicators.periods import parse_period
from whyfore.indicators.stamps import DATE_ORDERS


def _text(value: object) -> object:
    return cell_text(value) if isinstance(value, int | float | datetime.date | pd.Period) else value


def _several(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


def _word(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


_Text = Annotated[str, BeforeValidator(_text)]
_Texts = Annotated[tuple[_Text, ...], BeforeValidator(_several)]
_Word = BeforeValidator(_word)


class TableOptions(BaseModel):
    """Each setting is optional. docs/data.md describes them."""

    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)

    # What to keep.
    indicators: _Texts | None = None
    regions: _Texts | None = None
    where: dict[str, _Texts] = {}
    from_: _Text | None = Field(default=None, alias="from")
    until: _Text | None = None
    duplicates: Annotated[Literal["mean", "median", "sum", "min", "max"], _Word] | None = None
    frequency: Annotated[Literal["day", "week", "month", "quarter", "year"], _Word] | None = None
    # What to call it.
    name: _Text | None = None
    region: _Text | None = None
    rename: dict[str, _Text] = {}
    rename_regions: dict[str, _Text] = {}
    # Where it stands.
    sheet: _Texts | None = None
    sheets_are: Annotated[Literal["regions", "indicators"], _Word] | None = None
    columns_are: Annotated[Literal["regions", "indicators"], _Word] | None = None
    skip_lines: Annotated[tuple[int, ...], BeforeValidator(_several)] = ()
    time_column: _Texts | None = None
    value_column: _Texts | None = None
    indicator_column: _Texts | None = None
    region_column: _Texts | None = None
    # How it is written.
    date_format: str | None = None
    year_is: Annotated[Literal["start", "end", "calendar"], _Word] | None = None
    decimal: Literal[".", ","] | None = None
    missing: _Texts | None = None
    separator: Annotated[str, Field(pattern=r"^[\t !#-~]$")] | None = None
    encoding: str | None = None

    @classmethod
    def checked(cls, settings: Mapping[str, Any], where: str) -> Self:
        """Validate settings, with an error that a newcomer can act on."""
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            fault = error.errors()[0]
            key = fault["loc"][0]
            if fault["type"] == "extra_forbidden":
                known = [field.alias or name for name, field in cls.model_fields.items()]
                raise unknown_name("setting", key, known, where) from None
            cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(f"{where}: the setting {key} cannot be {fault['input']!r}. {cause}.") from None

    @field_validator("from_", "until")
    @classmethod
    def _is_period(cls, text: str | None) -> str | None:
        if text is not None:
            parse_period(text)
        return text

    @field_validator("date_format")
    @classmethod
    def _is_format(cls, text: str | None) -> str | None:
        if text is None or "%" in text:
            return text
        if (order := " ".join(text.lower().replace("-", " ").replace("_", " ").split())) not in DATE_ORDERS:
            raise ValueError(f"Write {', '.join(map(repr, DATE_ORDERS))} or a pattern such as '%d.%m.%Y'")
        return order

    @field_validator("encoding")
    @classmethod
    def _is_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError("Name an encoding such as 'utf-8' or 'cp1251'") from None


def setting(key: str, value: object) -> str:
    """A line of whyfore.toml."""
    return f"{key} = {_toml(value)}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


class UnsettledError(InputError):
    """A table that one more setting would make readable. `read_indicators` adds where the setting goes."""

    def __init__(self, cause: str, *lines: str) -> None:
        super().__init__(cause, *lines)
        self.cause, self.lines = cause, lines

    def explained(self, file: str | None) -> InputError:
        place = f"add this line under [files.{_toml(file)}] in whyfore.toml" if file else "pass read_indicators this"
        others = f" (or {', or '.join(self.lines[1:])})" if self.lines[1:] else ""
        return InputError(f"{self.cause} {place}: {self.lines[0]}{others}")
