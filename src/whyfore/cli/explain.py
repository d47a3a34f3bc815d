"""`whyfore explain`: why a number moves, what matters to it, and what it would take to move it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd
from cyclopts import App, Parameter, validators

from whyfore import analysis
from whyfore.cli.options import ClusterOption, QuickFlag, SeedOption, StudyFolder, opened
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.cli.run import tell
from whyfore.common.errors import InputError
from whyfore.present.words import period_name

if TYPE_CHECKING:
    from whyfore.model.fitted import Fit
    from whyfore.model.forecast import Forecast
    from whyfore.study import Study

app = App(name="explain", help="Ask why a number moves, what matters to it, and what it would take to move it.")

_Positive = Parameter(validator=validators.Number(gte=1))
_Most = Annotated[int, _Positive, Parameter(help="How many to list.")]
_Scenario = Annotated[str | None, Parameter(help="A scenario of whyfore.toml, in place of the baseline.")]
_Change = Annotated[list[str] | None, Parameter(negative="", help="A what-if, as in --change rain=-40%.")]
_Region = Annotated[str | None, Parameter(help="One region, and not all together.")]
_AtLeast = Annotated[float | None, Parameter(help="The least value that counts.")]
_AtMost = Annotated[float | None, Parameter(help="The greatest value that counts.")]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class _Fitting:
    quick: QuickFlag = False
    seed: SeedOption = None
    cluster: ClusterOption = None
    as_json: JsonFlag = False


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class _Asking(_Fitting):
    target: Annotated[str | None, Parameter(help="A concept or an indicator; by default, the briefing's.")] = None
    at: Annotated[str | None, Parameter(help="A period of the forecast; by default its last.")] = None
    horizon: Annotated[int | None, _Positive, Parameter(help="How many steps to forecast.")] = None


_FITTING, _ASKING = _Fitting(), _Asking()


@dataclass(frozen=True)
class _Question:
    study: Study
    fit: Fit
    name: str
    levers: dict[str, Any]
    options: _Asking

    @cached_property
    def forecast(self) -> Forecast:
        return self.study.forecast(self.levers or None, self.options.horizon, fit=self.fit)

    def reply(self, sentences: Sequence[str], tables: Mapping[str, pd.DataFrame], **facts: object) -> None:
        _reply(self.fit, self.forecast.notes, self.options, sentences, tables, target=self.name, **facts)


@app.default
@app.command(sort_key=0)
def why(
    study: StudyFolder = Path(),
    /,
    *,
    scenario: _Scenario = None,
    change: _Change = None,
    region: _Region = None,
    most: _Most = 8,
    options: _Asking = _ASKING,
) -> None:
    """Split a forecast's change, or a scenario's effect where it is greatest, among drivers and paths."""
    from whyfore.present.explanations import why_sentence
    from whyfore.present.fans import subject_of

    it = _ask(study, options, scenario, change)
    found = analysis.why(it.forecast, it.name, region, options.at, most)
    where = f"in {region}," if region else "on average over the regions," * (len(it.fit.regions) > 1)
    sentence = why_sentence(found, subject_of(it.forecast, it.name, it.fit), where)
    tables = {"drivers": found.drivers, "origins": found.origins, "paths": found.paths}
    it.reply([sentence], tables, time=found.time, start=found.start, total=found.total)


@app.command(sort_key=1)
def paths(
    study: StudyFolder,
    cause: str,
    effect: str,
    /,
    *,
    most: _Most = 10,
    region: _Region = None,
    options: _Fitting = _FITTING,
) -> None:
    """List the strongest paths from one concept to another. An edge table may stand in for the study."""
    fit, (cause, effect) = _fitted(study, options, cause, effect)
    table = analysis.paths(fit, cause, effect, most, region)
    _reply(fit, fit.notes, options, [f"No path leads from {cause} to {effect}."] * table.empty, {"paths": table})


@app.command(sort_key=2)
def loops(
    study: StudyFolder = Path(), /, *, most: _Most = 10, region: _Region = None, options: _Fitting = _FITTING
) -> None:
    """List the strongest feedback loops, with their gains. An edge table may stand in for the study."""
    fit, _ = _fitted(study, options)
    table = analysis.loops(fit, most, region)
    _reply(fit, fit.notes, options, ["The graph has no feedback loop."] * table.empty, {"loops": table})


@app.command(sort_key=3)
def levers(study: StudyFolder = Path(), /, *, region: _Region = None, options: _Asking = _ASKING) -> None:
    """Rank the concepts by what a lasting rise of one standard deviation in each does to the target."""
    it = _ask(study, options)
    table = analysis.levers(it.fit, it.name, len(it.forecast.times), region, options.at)
    sentence = f"What each lever's change does to {it.name} in {_when(it)}, with its 80% range."
    it.reply([f"Nothing in the graph drives {it.name}." if table.empty else sentence], {"levers": table})


@app.command(sort_key=4)
def doubt(
    study: StudyFolder = Path(),
    /,
    *,
    scenario: _Scenario = None,
    change: _Change = None,
    region: _Region = None,
    options: _Asking = _ASKING,
) -> None:
    """Find the edges whose uncertain strength most widens a forecast or a scenario's effect."""
    from whyfore.present.explanations import doubt_sentence

    it = _ask(study, options, scenario, change)
    table = analysis.uncertain_edges(it.forecast, it.name, region, options.at)
    it.reply([doubt_sentence(table)], {"edges": table})


@app.command(sort_key=5)
def risk(
    study: StudyFolder = Path(),
    /,
    *,
    at_least: _AtLeast = None,
    at_most: _AtMost = None,
    scenario: _Scenario = None,
    change: _Change = None,
    options: _Asking = _ASKING,
) -> None:
    """Give the chance of crossing a threshold, with the regions ranked by it."""
    threshold = _threshold(at_least, at_most)
    it = _ask(study, options, scenario, change)
    table = analysis.risk(it.forecast, it.name, at_least, at_most, options.at)
    it.reply([f"The chance that {it.name} is {threshold} in {_when(it)}, and ever by then."], {"risk": table})


@app.command(sort_key=6)
def goal(
    study: StudyFolder = Path(),
    /,
    *,
    lever: Annotated[list[str], Parameter(negative="")],
    at_least: _AtLeast = None,
    at_most: _AtMost = None,
    probability: float = 0.8,
    from_: Annotated[str | None, Parameter(name="--from")] = None,
    scenario: _Scenario = None,
    change: _Change = None,
    region: _Region = None,
    options: _Asking = _ASKING,
) -> None:
    """Find the smallest lasting change in chosen levers that meets a goal, or say that it is out of reach.

    Parameters
    ----------
    lever
        What may change, with limits on its change if you like: --lever aid, or --lever price=-30%..0. Repeat for more.
    probability
        How sure the goal must be.
    from_
        The first period of the changes.
    """
    from whyfore.present.explanations import plan_sentence

    threshold, limits = _threshold(at_least, at_most), dict(map(_limits, lever))
    it = _ask(study, options, scenario, change, *limits)
    chosen = {it.study.structure().name(name): given for name, given in limits.items()}
    aims: dict[str, Any] = {"at_least": at_least, "at_most": at_most, "probability": probability}
    plan = analysis.seek(
        it.fit,
        it.name,
        len(it.forecast.times),
        chosen,
        region=region,
        at=options.at,
        start=from_,
        scenario=it.levers,
        **aims,
    )
    sentence = plan_sentence(plan, f"{it.name} at {threshold}" + (f" in {region}" if region else ""))
    facts = {name: getattr(plan, name) for name in ("reached", "chance", "chance_before", "time")}
    facts["scenario"] = {name: _as_typed(one) for name, one in plan.scenario.items()}
    notes = it.study.forecast(plan.scenario or None, options.horizon, fit=it.fit).notes
    _reply(it.fit, notes, options, [sentence], {"changes": plan.changes}, target=it.name, **facts)


def _ask(
    folder: Path, options: _Asking, scenario: str | None = None, change: list[str] | None = None, *others: str
) -> _Question:
    """Every name is checked before the fit, which may take a while."""
    from whyfore.analysis.record import series_names
    from whyfore.cli.forecast import typed_levers

    with opened(folder, options.cluster) as study:
        given = [options.target] if options.target else study.settings.briefing.targets
        names = [study.structure().name(name) for name in (*given, *others)][: len(given)]
        levers = study.levers(scenario) | study.levers(typed_levers({"change": change}, {}))
        fit = study.fit(options.seed, options.quick)
    return _Question(study, fit, (names or series_names(fit))[0], levers, options)


def _fitted(place: Path, options: _Fitting, *names: str) -> tuple[Fit, Sequence[str]]:
    if place.is_file():
        from whyfore.graph.graph import Graph
        from whyfore.model.fitting import fit

        return fit(
            Graph.from_edges(place), seed=1 if options.seed is None else options.seed, quick=options.quick
        ), names
    with opened(place, options.cluster) as study:
        known = [study.structure().name(name) for name in names]
        return study.fit(options.seed, options.quick), known


def _reply(
    fit: Fit,
    notes: Sequence[str],
    options: _Fitting,
    sentences: Sequence[str],
    tables: Mapping[str, pd.DataFrame],
    **facts: object,
) -> None:
    if options.as_json:
        about = {"quick": fit.quick, "converged": fit.converged, "notes": notes, "sentences": sentences}
        show_json(about | facts | dict(tables))
    else:
        for sentence in sentences:
            print(sentence)
        for title, table in tables.items():
            if len(table):
                shown = table.drop(columns="concepts", errors="ignore").dropna(axis="columns", how="all")
                show(shown.rename(columns={"part": _PARTS.get(title)}))
    tell(notes)


_PARTS = {"drivers": "by direct cause", "origins": "by where it arose", "paths": "by path"}


def _when(it: _Question) -> str:
    from whyfore.analysis.question import step_of

    return period_name(it.forecast.times[step_of(it.forecast, it.options.at)])


def _threshold(at_least: float | None, at_most: float | None) -> str:
    from whyfore.present.explanations import threshold_phrase

    if at_least is None and at_most is None:
        raise InputError("Say which values count, with --at-least, --at-most or both.")
    return threshold_phrase(at_least, at_most)


def _limits(text: str) -> tuple[str, tuple[str, str] | None]:
    name, equals, limits = text.rpartition("=")
    if not equals:
        return text.strip(), None
    low, dots, high = limits.partition("..")
    if not (dots and low.strip() and high.strip()):
        raise InputError(f"--lever {text}: write the least and the greatest change, as in --lever {name}=-30%..0.")
    return name.strip(), (low, high)


def _as_typed(lever: Any) -> Any:
    return lever.model_dump(by_alias=True, exclude_none=True) if hasattr(lever, "model_dump") else lever
