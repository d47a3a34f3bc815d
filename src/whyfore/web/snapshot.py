"""The study as it stood at one moment. Requests read this, so they never wait for an edit or see half of one."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

from whyfore.graph.edge import Edge
from whyfore.graph.graph import Graph
from whyfore.graph.matching import IndicatorMatches
from whyfore.indicators import Indicators
from whyfore.model.scenarios import Lever
from whyfore.reading.statement import Reading
from whyfore.study.cache import digest
from whyfore.study.settings import Settings
from whyfore.study.structure import Structure
from whyfore.study.study import Study

_NOTHING = Structure(Graph((), ()), {}, IndicatorMatches(), (), [], {}, ())


@dataclass(frozen=True, eq=False)
class Job:
    """All that a fit takes. `key` names it, and `inputs` is what the study files its full fit under."""

    graph: Graph
    data: Indicators | None
    options: Mapping[str, Any]
    inputs: object
    horizon: int | None

    @cached_property
    def key(self) -> str:
        return digest(self.inputs)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """With a `problem`, the files cannot be used, and the rest is from when they last could."""

    title: str
    revision: str = ""
    settings: Settings = field(default_factory=Settings)
    structure: Structure = _NOTHING
    readings: tuple[Reading, ...] = ()
    job: Job | None = None
    problem: str | None = None

    @classmethod
    def of(cls, study: Study, revision: str) -> Snapshot:
        settings, structure, data = study.settings, study.structure(), study.data()
        job = Job(
            structure.graph, data if data.keys else None, study.fit_options(), study.fit_inputs(), settings.horizon
        )
        return cls(study.title, revision, settings, structure, tuple(study.readings()), job)


def as_typed(levers: Mapping[str, Lever]) -> dict[str, dict[str, Any]]:
    """A scenario as whyfore.toml has it."""
    return {name: lever.model_dump(by_alias=True, exclude_none=True) for name, lever in levers.items()}


def stamp(thing: Edge | Mapping[str, Lever] | None) -> str:
    """A name for what is said of an edge or in a scenario, by which an edit tells that another got there first."""
    if thing is None:
        return ""
    said = astuple(replace(thing, evidence=())) if isinstance(thing, Edge) else as_typed(thing)
    return sha256(repr(said).encode()).hexdigest()[:12]
