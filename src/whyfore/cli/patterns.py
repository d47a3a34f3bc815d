"""`whyfore patterns`: which stresses come together, where and when; and the reports' themes."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from whyfore.analysis.patterns import CAUTION, Patterns, find_patterns, find_themes
from whyfore.cli.options import ClusterOption, SeedOption, StudyFolder, opened
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.common import progress
from whyfore.common.charts import save_chart

_Flag = Annotated[bool, Parameter(negative="")]


def patterns(
    study: StudyFolder = Path(),
    /,
    *,
    themes: _Flag = False,
    occurrences: _Flag = False,
    threshold: float = 1.0,
    step: str | None = None,
    picture: Path | None = None,
    seed: SeedOption = None,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find recurring combinations of unusual indicator values, with where and when they occur.

    Parameters
    ----------
    themes
        Find the concepts that the reports keep mentioning together, instead.
    occurrences
        List every spell of each pattern, or every document of each theme.
    threshold
        A value is unusual this many standard deviations from its series' trend and season.
    step
        day, week, month, quarter or year. By default the study's, or else that of most indicators.
    picture
        Draw where and when they occur, in this .png, .svg or .pdf file.
    """
    with opened(study, cluster) as found:
        seed = found.settings.seed if seed is None else seed
        if themes:
            result = find_themes(found.graph(), seed=seed, executor=found.executor)
        else:
            step = step or found.settings.step
            result = find_patterns(found.data(), step=step, threshold=threshold, seed=seed, executor=found.executor)
    if as_json:
        tables = {name: value for name, value in vars(result).items() if name != "table"}
        show_json({"patterns": result.table, **tables, "caution": CAUTION})
    else:
        _tell(result, "passages" if themes else "periods")
        if occurrences and len(result.occurrences):
            show(result.occurrences)
        if result.agreement:
            progress.note(result.agreement)
    if picture:
        from whyfore.analysis.patterns.chart import patterns_chart

        save_chart(patterns_chart(result), picture)


def _tell(result: Patterns, unit: str) -> None:
    lines = []
    for pattern in result.table.to_dict("records"):
        name = pattern["pattern"]
        signs = result.signs[result.signs["pattern"] == name].itertuples()
        basis = f"found in {pattern['support']:.0%} of the draws" if pattern["support"] >= 0 else "found by counting"
        lines += [
            f"{name}  {pattern['description']}",
            f"    In {pattern['share']:.0%} of {unit}; {basis}.",
            "    Shows: " + ", ".join(f"{one.sign} {one.inside:.0%} ({one.outside:.0%} otherwise)" for one in signs),
            *(f"    {key.capitalize()}: {pattern[key]}" for key in ("where", "when") if pattern.get(key)),
            *(
                f"    {one.relation.capitalize()} {one.other}: {one.inside:.0%} with {name}, {one.outside:.0%} without."
                for one in result.relations[result.relations["pattern"] == name].itertuples()
            ),
            "",
        ]
    if result.table.empty:
        lines.append("No combination recurs more often than chance would explain.")
    elif result.dismissed:
        lines.append(f"Left out: {result.dismissed} more that chance could explain.")
    for line in [*lines, CAUTION]:
        print("".join(character if character.isprintable() else " " for character in line))
