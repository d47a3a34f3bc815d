"""A study's results, gathered for its briefing."""

from typing import TYPE_CHECKING

from whyfore.present.briefing import Material, briefing_html
from whyfore.study.settings import BASELINE

if TYPE_CHECKING:
    from whyfore.study.publish import Results


def briefing(results: Results) -> str:
    """The page that a run writes."""
    study, structure = results.study, results.structure
    scenarios = {name: forecast for name, forecast in results.forecasts.items() if name != BASELINE}
    material = Material(
        title=study.title,
        description=study.settings.description or "",
        fit=results.fit,
        baseline=results.forecasts[BASELINE],
        targets=results.targets,
        scenarios=scenarios,
        levers={name: study.levers(name) for name in scenarios},
        backtest=results.backtest,
        notes=results.notes,
        matches=structure.matches,
        readings=study.readings(),
        sources=structure.sources,
    )
    return briefing_html(material)
