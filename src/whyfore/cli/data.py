"""`whyfore data`: the receipt for a table, or for all of a study's data."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.cli.run import tell
from whyfore.indicators import Indicators, read_indicators
from whyfore.study import layout
from whyfore.study.tables import passed_over, read_table_file

_Flag = Annotated[bool, Parameter(negative="")]


def data(
    source: Annotated[Path, Parameter(name="FILE_OR_STUDY")] = Path(),
    /,
    *,
    series: _Flag = False,
    values: _Flag = False,
    as_json: JsonFlag = False,
) -> None:
    """Show what is read from a table or a study's data: series, spans, units, the choices made and the rows dropped.

    Parameters
    ----------
    source
        A table, or a study's folder. A table in a study's data/ is read with that study's settings.
    series
        A row for each indicator in each region, with its gaps.
    values
        Every value, as it was read.
    """
    found = _read(source)
    receipt = found.receipt
    if as_json:
        tables = {"indicators": receipt.indicators, "series": receipt.series, "dropped": receipt.dropped}
        show_json({**tables, "sentences": receipt.sentences, **({"values": found.table} if values else {})})
        return
    table = found.table if values else receipt.series if series else receipt.indicators
    if len(table):
        show(table.loc[:, (table.notna() & (table != "")).any()])
    print(*("".join(c if c.isprintable() else " " for c in sentence) for sentence in receipt.sentences), sep="\n")


def _read(source: Path) -> Indicators:
    if source.is_dir():
        from whyfore.study import Study

        study = Study.open(source)
        tell(passed_over(study.files))
        return study.data()
    for parent in source.absolute().parents:
        if parent.name.casefold() == layout.DATA and (parent.parent / layout.SETTINGS).is_file():
            from whyfore.study import Study

            options = Study.open(parent.parent).settings.files
            return read_table_file(source, source.absolute().relative_to(parent).as_posix(), options)
    return read_indicators(source)
