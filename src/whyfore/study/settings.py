"""The settings in whyfore.toml."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from whyfore.graph.weighing import WeighingSettings
from whyfore.indicators.options import TableOptions
from whyfore.model.scenarios import Lever
from whyfore.model.settings import IndicatorSettings
from whyfore.reading.settings import ReaderSettings

BASELINE = "baseline"
MOST_STEPS_AHEAD = 2_000
USUAL_HORIZONS = {"day": 28, "week": 13, "month": 12, "quarter": 8, "year": 5}

_Names = Annotated[list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)]
_Step = Literal["day", "week", "month", "quarter", "year"]
_STEP_WORDS = {word: step for step in USUAL_HORIZONS for word in (step, f"{step}s", f"{step}ly")}
_STEP_WORDS |= {"daily": "day", "annual": "year"}


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ConceptSettings(_Table):
    """A concept that is always fitted. The first of its `indicators` gives it its scale."""

    indicators: _Names = []
    aliases: _Names = []
    opposites: _Names = []


class GraphSettings(_Table):
    """How statements become a graph."""

    extra_concepts: int | None = Field(default=None, ge=0)
    reject: _Names = []
    ignore: _Names = []
    apart: _Names = []
    ontology: str | None = None
    embeddings: bool = False
    match_indicators: bool = True


class BriefingSettings(_Table):
    """What the briefing's answer is about, and from how many past dates its track record is tested."""

    targets: _Names = []
    origins: int | None = Field(default=None, ge=0, le=1_000)


class Settings(_Table):
    """All of whyfore.toml. docs/settings.md explains each key."""

    title: str | None = None
    description: str | None = None
    step: _Step | None = None
    horizon: int | None = Field(default=None, ge=1, le=MOST_STEPS_AHEAD)
    seed: int = Field(default=1, ge=0)
    dynamics: Literal["learned", "straight"] = "learned"
    adjectives: str | None = None
    concepts: dict[str, ConceptSettings] = {}
    indicators: dict[str, IndicatorSettings] = {}
    scenarios: dict[str, dict[str, Lever]] = {}
    files: dict[str, TableOptions] = {}
    graph: GraphSettings = GraphSettings()
    briefing: BriefingSettings = BriefingSettings()
    reader: ReaderSettings = ReaderSettings()
    sources: WeighingSettings = WeighingSettings()

    @field_validator("step", "dynamics", mode="before")
    @classmethod
    def _as_typed(cls, value: Any) -> Any:
        word = value.strip().casefold() if isinstance(value, str) else None
        return value if word is None else _STEP_WORDS.get(word, word)

    @field_validator("indicators", mode="before")
    @classmethod
    def _in_any_case(cls, tables: Any) -> Any:
        for table in tables.values() if isinstance(tables, dict) else ():
            for key in ("kind", "covers", "transform"):
                if isinstance(table, dict) and isinstance(table.get(key), str):
                    table[key] = table[key].strip().casefold()
        return tables

    @field_validator("horizon", "seed", mode="before")
    @classmethod
    def _is_no_switch(cls, value: Any) -> Any:
        if isinstance(value, bool):
            raise ValueError("it should be a whole number")
        return value

    @field_validator("concepts", "scenarios")
    @classmethod
    def _has_names(cls, tables: dict[str, Any]) -> dict[str, Any]:
        if any(not name.strip() for name in tables):
            raise ValueError("one of these has an empty name. Give it one")
        return tables

    @field_validator("scenarios")
    @classmethod
    def _differ_from_baseline(cls, scenarios: dict[str, dict[str, Lever]]) -> dict[str, dict[str, Lever]]:
        for name, levers in scenarios.items():
            if name.casefold() == BASELINE:
                raise ValueError(f"{name!r} is the forecast without a scenario. Choose another name")
            if not levers:
                raise ValueError(f'{name!r} changes nothing. Add a line such as rain = {{ change = "-40%" }}')
        return scenarios

    def named_files(self) -> list[str]:
        """The other files that results depend on, by their paths from the study's folder."""
        return [name for name in (self.adjectives, self.graph.ontology) if name]
