"""The briefing, put together."""

from collections import Counter
from importlib.metadata import version

from whyfore.analysis.record import concept_of, series_names
from whyfore.present import summaries
from whyfore.present.briefing import drivers, outlook, reasons, track
from whyfore.present.briefing.material import Material
from whyfore.present.drawing import drawn_part, graph_svg
from whyfore.present.fans import subject_of
from whyfore.present.rendering import render


def briefing_html(material: Material) -> str:
    """A whole page, with no script and nothing to fetch."""
    fit, baseline = material.fit, material.baseline
    names = series_names(fit)
    targets = list(dict.fromkeys(subject_of(baseline, name).name for name in material.targets or names[:1]))
    names = list(dict.fromkeys([*targets, *names]))
    concepts = [concept_of(fit, name) for name in targets]
    cards, drawn = drivers.edge_cards(fit, concepts), drawn_part(fit.graph, concepts)
    caveat, panels = summaries.caveat(fit), outlook.forecast_panels(material, names, targets)
    page = render(
        "briefing.html",
        it=material,
        fit=fit,
        say=summaries,
        caveat=caveat,
        targets=targets,
        panels=panels,
        scenarios=outlook.scenario_sections(material, names, targets),
        reasons={
            name: reasons.reasons(fit, baseline, name, [fan.region for fan in panels[name].fans]) for name in targets
        },
        levers={
            name: reasons.lever_bars(fit, name, len(baseline.times), panels[name].subject.stepped) for name in targets
        },
        loops=reasons.loop_rows(fit),
        curves=reasons.curve_pictures(fit),
        track=track.track_section(material, names),
        open_regions=outlook.OPEN_REGIONS,
        cards=cards,
        doubtful=drivers.doubtful(cards, fit.graph, concepts),
        drawn=drawn,
        picture=graph_svg(drawn, fit, links={(c.edge.cause, c.edge.effect): c.id for c in cards}, key=True),
        notes=[note for note in material.notes if note != caveat],
        weighed={source["document"]: source for source in material.sources},
        used=Counter(one.statement.document for edge in fit.graph.edges for one in edge.evidence),
        receipt=fit.data.receipt if fit.data else None,
        version=version("whyfore"),
    )
    return str(page)
