"""The briefing, put together."""

from importlib.metadata import version

from whyfore.analysis.record import series_names
from whyfore.present import summaries
from whyfore.present.briefing import drivers, outlook
from whyfore.present.briefing.material import Material
from whyfore.present.drawing import graph_svg
from whyfore.present.fans import subject_of
from whyfore.present.rendering import render


def briefing_html(material: Material) -> str:
    """A whole page, with no script and nothing to fetch."""
    fit, baseline = material.fit, material.baseline
    names = series_names(fit)
    targets = list(dict.fromkeys(subject_of(baseline, name).name for name in material.targets or names[:1]))
    names = list(dict.fromkeys([*targets, *names]))
    concepts = [subject_of(baseline, name).concept for name in targets]
    cards, drawn = drivers.edge_cards(fit, concepts), drivers.drawn_part(fit.graph, concepts)
    caveat = summaries.caveat(fit)
    page = render(
        "briefing.html",
        it=material,
        fit=fit,
        say=summaries,
        caveat=caveat,
        targets=targets,
        panels=outlook.forecast_panels(material, names, targets),
        scenarios=outlook.scenario_sections(material, names, targets),
        open_regions=outlook.OPEN_REGIONS,
        cards=cards,
        drawn=drawn,
        picture=graph_svg(drawn, fit, links={(c.edge.cause, c.edge.effect): c.id for c in cards}, key=True),
        notes=[note for note in material.notes if note != caveat],
        weighed={source["document"]: source for source in material.sources},
        receipt=fit.data.receipt if fit.data else None,
        version=version("whyfore"),
    )
    return str(page)
