"""A study's track record, as a stage of its own: a changed scenario never calls for a new one."""

from collections.abc import Sequence

from whyfore.analysis.track_record.scores import USUAL_ORIGINS, Backtest
from whyfore.common.errors import InputError
from whyfore.indicators import STEP_NAMES
from whyfore.model.timeline import choose_frequency
from whyfore.study.cache import Stage, json_stage
from whyfore.study.settings import USUAL_HORIZONS
from whyfore.study.study import Study

_BACKTEST: Stage[Backtest] = json_stage("backtest", Backtest.to_json, Backtest.from_json)
# For a run and for a quick one: the origins, and the concepts times regions that each fit may have.
_EFFORT = {False: (USUAL_ORIGINS, 80), True: (3, 16)}


def backtested(
    study: Study,
    origins: int | Sequence[str],
    horizon: int | None = None,
    most_regions: int | None = None,
    seed: int | None = None,
) -> Backtest:
    """`analysis.backtest` with the study's graph, data and settings."""
    data = study.data()
    if not data.keys:
        raise InputError(f"{study.files.data}: there are no data to test forecasts on. Put a table there.")
    steps = horizon or study.settings.horizon or USUAL_HORIZONS[STEP_NAMES[choose_frequency(study.settings.step, data)]]
    most = most_regions if most_regions and most_regions < len(data.regions) else None

    def compute() -> Backtest:
        from whyfore.analysis import backtest

        options = study.fit_options(seed, quick=True)
        return backtest(
            study.graph(), study.data(), steps, origins=origins, most_regions=most, executor=study.executor, **options
        )

    return study.cache.result(_BACKTEST, lambda: [study.fit_inputs(seed, True), origins, steps, most], compute)


def track_record(study: Study, seed: int | None, quick: bool) -> Backtest | None:
    """The one in a briefing, whose cost is bounded. None without data, or if the settings ask for no origin."""
    usual, size = _EFFORT[quick]
    origins = study.settings.briefing.origins
    if origins == 0 or not study.data().keys:
        return None
    concepts = len(study.graph().concepts)
    regions = size // max(concepts, 1)
    try:
        return backtested(study, origins or (usual if regions > 1 else usual // 2), None, max(regions, 1), seed)
    except InputError as error:  # all the data could be fitted, so the forecasts stand
        return Backtest.from_json({"scores": [], "driven": (), "notes": [str(error)]})
