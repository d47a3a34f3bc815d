"""Saving a chart as a picture."""

from pathlib import Path
from typing import TYPE_CHECKING

from whyfore.common.errors import unknown_name
from whyfore.common.files import replacing

if TYPE_CHECKING:
    from altair import TopLevelMixin

_FORMATS = (".png", ".svg", ".pdf")


def save_chart(chart: TopLevelMixin, path: Path | str) -> None:
    """Write `chart` in the format that the path's ending names."""
    ending = Path(path).suffix.lower()
    if ending not in _FORMATS:
        raise unknown_name("picture format", ending, _FORMATS, str(path))
    with replacing(Path(path)) as scratch:
        chart.save(scratch, format=ending[1:], scale_factor=2 if ending == ".png" else 1)  # type: ignore[arg-type]
