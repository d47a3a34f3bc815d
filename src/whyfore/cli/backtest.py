"""`whyfore backtest`: how the study's forecasts would have done in the past."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from whyfore.cli.options import ClusterOption, SeedOption, StudyFolder, opened
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.cli.run import tell
from whyfore.common.errors import InputError

_Count = Annotated[int | None, Parameter(validator=validators.Number(gte=1))]


def backtest(
    study: StudyFolder = Path(),
    /,
    *,
    origins: _Count = None,
    origin: Annotated[list[str] | None, Parameter(negative="")] = None,
    horizon: _Count = None,
    regions: _Count = None,
    by: Literal["region", "origin", "ahead"] | None = None,
    seed: SeedOption = None,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Forecast from past dates with only what was known then, and score the forecasts against simpler rivals.

    Parameters
    ----------
    origins
        How many past dates to forecast from; 6 by default.
    origin
        A date of your own to forecast from, as in --origin 2017-06. Repeat it for more.
    horizon
        How many steps to forecast from each.
    regions
        Test only this many regions, to save time.
    by
        Split each indicator's scores.
    """
    from whyfore.analysis.track_record.scores import METHODS, USUAL_ORIGINS
    from whyfore.study.backtests import backtested

    if origins and origin:
        raise InputError("--origins chooses the dates, and --origin names them. Keep one.")
    with opened(study, cluster) as found:
        result = backtested(found, origin or origins or USUAL_ORIGINS, horizon, regions, seed)
    table = result.table(*[by] if by else [])
    if as_json:
        verdict = {"sentences": result.sentences, "graph_helped": result.graph_helped, "coverage": result.coverage}
        ratios = {rival: result.ratio(rival) for rival in METHODS[1:]}
        show_json(verdict | {"ratios": ratios, "notes": result.notes, "table": table, "scores": result.scores})
    else:
        if len(table):
            print(f"Mean error (CRPS, in each indicator's units) from {', '.join(result.origins)}:")
            show(table.loc[:, :"coverage"].dropna(axis="columns", how="all").round({"coverage": 2}))
        print(*result.sentences, sep="\n")
    tell(result.notes)
