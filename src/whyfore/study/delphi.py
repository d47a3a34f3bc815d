"""A Delphi or Causemos model file, as a study.

Such files come in two shapes: `statements` with `conceptIndicators`, and `nodes` with `edges`.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import tomlkit
from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from whyfore.common import progress
from whyfore.common.errors import InputError, LimitError
from whyfore.common.files import write_text
from whyfore.common.tables import write_csv
from whyfore.graph.stated import name_key
from whyfore.study import layout

MOST_MEGABYTES = 500
_FILE_NAMES = {"day": "daily", "month": "monthly", "quarter": "quarterly", "year": "yearly"}
_FIRST_MILLISECOND, _LAST_MILLISECOND = -30_610_224_000_000, 32_503_680_000_000  # the years 1000 to 2999

_Name = Annotated[str, AfterValidator(lambda name: " ".join(name.split())), Field(pattern=r"\S")]
_NoneAsEmpty = BeforeValidator(lambda value: value or [])
_Words = Annotated[list[str], _NoneAsEmpty]


class _Context(BaseModel):
    subj_polarity: int | None = None
    obj_polarity: int | None = None
    subj_adjectives: _Words = []
    obj_adjectives: _Words = []
    text: str | None = None

    @property
    def sign(self) -> int:
        return 1 if (self.subj_polarity or 1) * (self.obj_polarity or 1) > 0 else -1


class _Document(BaseModel):
    title: str | None = None
    doc_id: str | None = None


class _Evidence(BaseModel):
    evidence_context: _Context = _Context()
    document_context: _Document | None = None


class _End(BaseModel):
    concept: _Name
    polarity: int | None = None


class _Statement(BaseModel):
    subj: _End
    obj: _End
    evidence: Annotated[list[_Evidence], _NoneAsEmpty] = []

    def contexts(self) -> list[_Context]:
        own = _Context(subj_polarity=self.subj.polarity, obj_polarity=self.obj.polarity)
        return [evidence.evidence_context for evidence in self.evidence] or [own]


class _Value(BaseModel):
    timestamp: float = Field(ge=_FIRST_MILLISECOND, lt=_LAST_MILLISECOND)
    value: float | None = None


class _Indicator(BaseModel):
    name: str | None = Field(None, validation_alias=AliasChoices("name", "indicator"))
    resolution: str | None = None
    values: Annotated[list[_Value], _NoneAsEmpty] = []


class _Node(_Indicator):
    concept: _Name


class _Edge(BaseModel):
    source: _Name
    target: _Name
    polarity: int | None = None
    statements: Annotated[list[_Statement], _NoneAsEmpty] = Field(
        [], validation_alias=AliasChoices("statements", "statments")
    )


class _Model(BaseModel):
    statements: list[_Statement] = []
    indicators: dict[_Name, _Indicator | None] = Field({}, validation_alias="conceptIndicators")
    nodes: list[_Node] = []
    edges: list[_Edge] = []


def import_model(model: Path | str, folder: Path | str) -> Path:
    """Write the study for a Delphi or Causemos model file into the new folder `folder`, and return that folder.

    Concepts and indicators keep their names. The step is the finest that the dates support, down to a month.
    `minValue` and `maxValue` are chart ranges, so they do not become bounds.
    """
    parsed = _read(Path(model))
    edges = _edges(parsed)
    indicators = {**parsed.indicators, **{node.concept: node for node in parsed.nodes}}
    concepts = sorted({*indicators, *(name for edge in edges for name in (edge.source, edge.target))})
    _check_names(concepts, model)
    _check_milliseconds([value.timestamp for one in indicators.values() if one for value in one.values], model)
    series = {name: found for name in concepts if (one := indicators.get(name)) and (found := _series(one))}
    names = _indicator_names({concept: one for concept, one in indicators.items() if one and concept in series})
    tables = defaultdict(list)
    for concept, (frequency, table) in series.items():
        tables[frequency].append(table.assign(indicator=names[concept])[["time", "indicator", "value"]])
    step = next((step for step in _FILE_NAMES if step in tables), "month").replace("day", "month")
    with layout.creating(Path(folder)) as study:
        for frequency, parts in tables.items():
            write_csv(pd.concat(parts), study / layout.DATA / f"{_FILE_NAMES[frequency]}.csv")
        write_csv(_edge_table(edges), study / layout.EDGES)
        write_text(study / layout.SETTINGS, _settings(Path(model).name, step, concepts, names))
        if sentences := [sentence for edge in edges for sentence in _sentences(edge)]:
            write_text(study / layout.REPORTS / "statements.json", json.dumps(sentences, ensure_ascii=False, indent=1))
    if loops := sum(edge.source == edge.target for edge in edges):
        progress.note(f"Edges from a concept to itself ({loops}) are left out: each concept has dynamics of its own.")
    if unmeasured := [concept for concept in concepts if concept not in series]:
        progress.note(f"These concepts have no data, so they rest on words: {', '.join(unmeasured)}.")
    return Path(folder)


def _read(path: Path) -> _Model:
    try:
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise LimitError(f"{path}: is larger than the limit of {MOST_MEGABYTES} MB for a model file.")
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: is not JSON ({error.msg}). Export the model again.") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: is not JSON in UTF-8. Export the model again.") from error
    if isinstance(content, list):
        raise InputError(f"{path}: is a list, not a model. If it holds INDRA statements, put it in a study's reports/.")
    try:
        model = _Model.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
        problem = first["msg"] if place else "it holds a single value"
        raise InputError(f"{path}: is not a Delphi or Causemos model at {place or 'its top'} ({problem}).") from error
    if not (model.statements or model.indicators or model.nodes or model.edges):
        raise InputError(
            f"{path}: holds no model. Expected 'statements' with 'conceptIndicators', or 'nodes' with 'edges'."
        )
    return model


def _check_names(concepts: list[str], model: Path | str) -> None:
    seen: dict[str, str] = {}
    for concept in concepts:
        if (other := seen.setdefault(name_key(concept), concept)) != concept:
            raise InputError(
                f"{model}: the concepts {other!r} and {concept!r} differ only in letter case or spacing, "
                "which a study does not tell apart. Rename one."
            )


def _check_milliseconds(timestamps: list[float], model: Path | str) -> None:
    """Dates in seconds would all fall at odd moments of early 1970."""
    if max(map(abs, timestamps), default=0) < 10**10 and any(moment % 900_000 for moment in timestamps):
        raise InputError(
            f"{model}: its timestamps look like seconds, and must be milliseconds. Multiply them by 1,000."
        )


def _edges(model: _Model) -> list[_Edge]:
    """One edge for each ordered pair, with all its statements."""
    given = [*model.edges]
    given += [_Edge(source=one.subj.concept, target=one.obj.concept, statements=[one]) for one in model.statements]
    edges: dict[tuple[str, str], _Edge] = {}
    for edge in given:
        joined = edges.setdefault((edge.source, edge.target), edge.model_copy(update={"statements": []}))
        joined.statements += edge.statements
    return [edges[pair] for pair in sorted(edges)]


def _edge_table(edges: list[_Edge]) -> pd.DataFrame:
    """The direction that the file states, or else that of most of the evidence."""
    rows = []
    for edge in edges:
        if edge.source != edge.target:
            contexts = [context for statement in edge.statements for context in statement.contexts()]
            lead = edge.polarity or sum(context.sign for context in contexts)
            # An adjective with a sentence travels with that sentence instead.
            sizes = Counter(word for context in contexts if not context.text for word in context.obj_adjectives)
            size = max(sorted(sizes), key=sizes.__getitem__, default="")
            rows.append((edge.source, edge.target, int(np.sign(lead)) or "?", size))
    return pd.DataFrame(rows, columns=["cause", "effect", "polarity", "adjective"])


def _sentences(edge: _Edge) -> Iterator[dict[str, Any]]:
    """Each sentence as an INDRA statement between the edge's own concepts."""

    def event(concept: str, polarity: int | None, adjectives: list[str]) -> dict[str, Any]:
        delta = {"type": "qualitative", "polarity": polarity or 1, "adjectives": adjectives}
        return {"type": "Event", "concept": {"name": concept, "db_refs": {"TEXT": concept}}, "delta": delta}

    for evidence in (evidence for statement in edge.statements for evidence in statement.evidence):
        context, document = evidence.evidence_context, evidence.document_context or _Document()
        if context.text:
            yield {
                "type": "Influence",
                "subj": event(edge.source, context.subj_polarity, context.subj_adjectives),
                "obj": event(edge.target, context.obj_polarity, context.obj_adjectives),
                "evidence": [{"text": context.text, "pmid": document.title or document.doc_id}],
            }


def _series(indicator: _Indicator) -> tuple[str, pd.DataFrame] | None:
    """The frequency that the dates show, and the mean value on each date."""
    known = [one for one in indicator.values if one.value is not None and np.isfinite(one.value)]
    if not known:
        return None
    # Midnight in the exporter's time zone may be the evening before in UTC, so take the nearest midnight.
    days = np.round(np.array([one.timestamp for one in known]) / 86_400_000).astype(np.int64)
    means = pd.Series([one.value for one in known]).groupby(days).mean()
    dates = means.index.to_numpy().astype("datetime64[D]")
    months = dates.astype("datetime64[M]").astype(np.int64)
    gaps = np.diff(months)
    if (gaps == 0).any():
        frequency, times = "day", dates.astype(str)
    elif (gaps % 12 == 0).all() and (len(gaps) or indicator.resolution == "year"):
        frequency, times = "year", dates.astype("datetime64[Y]").astype(str)
    elif len(gaps) > 1 and (gaps % 3 == 0).all() and np.median(gaps) == 3 and months[0] % 3 != 1:
        frequency, times = "quarter", np.array([f"{1970 + month // 12}-Q{month % 12 // 3 + 1}" for month in months])
    else:
        frequency, times = "month", dates.astype("datetime64[M]").astype(str)
    return frequency, pd.DataFrame({"time": times, "value": means.to_numpy()})


def _indicator_names(indicators: Mapping[str, _Indicator]) -> dict[str, str]:
    """Each concept's indicator by its own name, unless another indicator or concept has that name too."""
    names = {concept: " ".join((one.name or "").split()) or concept for concept, one in indicators.items()}
    uses = Counter(name_key(name) for concept, own in names.items() for name in {concept, own})
    return {c: name if name == c or uses[name_key(name)] == 1 else f"{name} ({c})" for c, name in names.items()}


def _settings(source: str, step: str, concepts: list[str], indicators: Mapping[str, str]) -> str:
    document = tomlkit.document()
    document.add(tomlkit.comment(f"Imported from {' '.join(source.split())}."))
    document["step"] = step
    document["concepts"] = {name: {"indicators": [indicators[name]] if name in indicators else []} for name in concepts}
    return tomlkit.dumps(document)
