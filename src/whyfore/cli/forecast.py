"""`whyfore forecast`: the baseline, a saved scenario, or a what-if typed on the spot."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

from whyfore.cli.options import ClusterOption, QuickFlag, SeedOption, StudyFolder, opened
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.cli.run import tell
from whyfore.common.errors import InputError, unknown_name

_Several = Annotated[list[str] | None, Parameter(negative="")]


def forecast(
    study: StudyFolder = Path(),
    /,
    *,
    scenario: str | None = None,
    set_: Annotated[_Several, Parameter(name="--set")] = None,
    change: _Several = None,
    observe: _Several = None,
    from_: Annotated[str | None, Parameter(name="--from")] = None,
    to: str | None = None,
    horizon: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    only: _Several = None,
    region: _Several = None,
    difference: Annotated[bool, Parameter(negative="")] = False,
    quick: QuickFlag = False,
    seed: SeedOption = None,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a forecast or a what-if. The study is fitted first if need be, and its results in out/ stay as they are.

    Parameters
    ----------
    scenario
        A scenario of whyfore.toml.
    set_
        Hold something at a value, as in --set price=1.8. Its causes do not move.
    change
        Move something from its baseline, as in --change rain=-40% or --change "conflict=large increase".
    observe
        Take a value as news, as in --observe price=1.8. Its causes move too.
    from_
        The first period of --set, --change and --observe.
    to
        Their last period.
    horizon
        How many steps to forecast.
    only
        Show only this concept or indicator.
    region
        Show only this region.
    difference
        Show the scenario minus the baseline.
    """
    span = {key: period for key, period in (("from", from_), ("to", to)) if period}
    typed = typed_levers({"set": set_, "change": change, "observe": observe}, span)
    if span and not typed:
        raise InputError("--from and --to say when --set, --change or --observe holds. Add one of those.")
    if difference and not (typed or scenario):
        raise InputError("--difference compares a scenario with the baseline. Add --scenario, --set or --change.")
    with opened(study, cluster) as found:
        names = [found.structure().name(name, "--only") for name in only or ()]
        for name in set(region or ()).difference(found.data().regions if region else ()):
            raise unknown_name("region", name, found.data().regions, "--region")
        levers = found.levers(scenario) | found.levers(typed) if typed else scenario
        fit = found.fit(seed, quick)
        result = found.forecast(levers, horizon, fit=fit)
    table = result.difference() if difference else result.table()
    if names:
        table = table[table.concept.isin(names) | table.indicator.isin(names)]
    if region:
        table = table[table.region.isin(region) | table.region.isna()]
    notes = list(dict.fromkeys([*fit.notes, *result.notes]))
    if as_json:
        show_json({"quick": fit.quick, "converged": fit.converged, "notes": notes, "forecast": table})
    else:
        show(table.drop(columns=["q05", "q25", "q75", "q95"]).dropna(axis="columns", how="all"))
    tell(notes)


def typed_levers(options: dict[str, list[str] | None], span: dict[str, str]) -> dict[str, Any]:
    levers: dict[str, Any] = {}
    for kind, typed in options.items():
        for text in typed or ():
            name, _, value = (part.strip() for part in text.rpartition("="))
            if not name or not value:
                raise InputError(f"--{kind} {text}: write a name, = and a value, as in --{kind} rain=3.")
            if name in levers:
                raise InputError(f"--{kind} {text}: {name!r} is given twice. Keep one.")
            levers[name] = {kind: _number_or_words(value), **span}
    return levers


def _number_or_words(value: str) -> float | str:
    try:
        return float(value)
    except ValueError:
        return value
