"""The briefing and the exports, from the fit that is on screen."""

import tempfile
from pathlib import Path
from typing import Literal

from whyfore.study.settings import BASELINE
from whyfore.study.study import Study
from whyfore.web.moment import Moment, NotReadyError

Format = Literal["png", "svg", "xlsx", "graphml", "dot", "json"]


def exported(now: Moment, ending: Format, region: str | None) -> bytes:
    from whyfore.present.exports import export

    _check_current(now)
    with tempfile.TemporaryDirectory(prefix="whyfore-") as scratch:
        path = Path(scratch, f"graph.{ending}")
        export(now.fit.graph, path, now.fit, now.region(region) if region else None)
        return path.read_bytes()


def briefing(study: Study, now: Moment) -> str:
    from whyfore.study import briefing, publish

    _check_current(now)
    settings, structure = now.snapshot.settings, now.snapshot.structure
    forecasts = {name: study.forecast(name, fit=now.fit) for name in (BASELINE, *settings.scenarios)}
    targets = tuple(map(structure.name, settings.briefing.targets))
    return briefing.briefing(publish.Results(study, structure, now.fit, forecasts, None, targets))


def _check_current(now: Moment) -> None:
    if not now.current:
        raise NotReadyError("The latest change has not been fitted yet. Try again when it has.")
