"""What an analyst may declare about an indicator."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from whyfore.common.errors import InputError, unknown_name

Kind = Literal["amount", "count", "share", "switch", "ordinal"]
Transform = Literal["none", "sqrt", "log", "logit"]


class IndicatorSettings(BaseModel):
    """An [indicators.NAME] table of whyfore.toml. Whatever is left out is found from the data."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    concept: str | None = Field(None, description="The concept that it measures; by default, the one of its own name.")
    direction: Literal[1, -1] | None = Field(None, description="-1 if it falls when its concept rises.")
    min: float | None = Field(None, description="The least possible value; 0 if none is negative, and -inf for none.")
    max: float | None = Field(None, description="The greatest possible value.")
    kind: Kind | None = Field(
        None, description="Counts, on/off switches and ordered scales are forecast in whole steps."
    )
    covers: Literal["mean", "total", "point"] | None = Field(
        None, description="What a value says of its period; total for a count, and otherwise mean."
    )
    error: float | None = Field(
        None, ge=0, allow_inf_nan=False, description="The standard deviation of its measuring error, in its own units."
    )
    transform: Transform | None = Field(None, description="The scale on which it moves linearly.")

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        low, high = -float("inf") if self.min is None else self.min, float("inf") if self.max is None else self.max
        if not low < high:
            raise ValueError("min must be below max")
        return self


def validated[Settings: BaseModel](kind: type[Settings], given: Settings | Mapping[str, Any], where: str) -> Settings:
    """Settings from a plain mapping, with a fault told in one sentence."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "extra_forbidden":
            keys = [field.alias or name for name, field in kind.model_fields.items()]
            raise unknown_name("key", first["loc"][-1], keys, where) from None
        key = f", {first['loc'][0]}" if first["loc"] else ""
        raise InputError(f"{where}{key}: {first['msg'].removeprefix('Value error, ')}.") from None
