"""New studies: an empty one, or one of the examples that ship with Whyfore."""

import shutil
from pathlib import Path

from whyfore.common.errors import unknown_name
from whyfore.study import layout

EXAMPLES = ("us-economy", "food-security")


def new_study(folder: Path | str, example: str | None = None) -> Path:
    """Make the folder of a new study, empty or from one of `EXAMPLES`, and return it."""
    if example is not None and example not in EXAMPLES:
        raise unknown_name("example", example, EXAMPLES)
    template = Path(__file__).with_name(example or "blank")
    with layout.creating(Path(folder)) as study:
        for path in layout.files_in(template):
            shutil.copyfile(path, study / path.relative_to(template))  # without the modes of a read-only install
        if example is not None:
            from whyfore.common.tables import write_csv
            from whyfore.study.examples.series import DATA

            name, make = DATA[example]
            write_csv(make(), study / layout.DATA / name)
    return Path(folder)
