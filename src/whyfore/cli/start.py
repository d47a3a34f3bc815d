"""`whyfore new` and `whyfore import`: two ways to start a study."""

import shlex
from pathlib import Path
from typing import Literal

from whyfore.cli.options import StudyFolder
from whyfore.cli.output import JsonFlag, show_json
from whyfore.study.layout import named_files


def new(
    study: StudyFolder, /, *, example: Literal["us-economy", "food-security"] | None = None, as_json: JsonFlag = False
) -> None:
    """Start a study, empty or from an example.

    Parameters
    ----------
    example
        us-economy has real series, and food-security generated ones.
    """
    from whyfore.study import new_study

    then = "Run it" if example else "Put reports in reports/ and tables in data/, then run it"
    _announce(new_study(study, example), then, as_json)


def import_(model: Path, study: StudyFolder, /, *, as_json: JsonFlag = False) -> None:
    """Turn a Delphi or Causemos model file into a study.

    Parameters
    ----------
    model
        The model's JSON file.
    """
    from whyfore.study import import_model

    _announce(import_model(model, study), "Run it", as_json)


def _announce(folder: Path, then: str, as_json: bool) -> None:
    files = list(named_files(folder))
    if as_json:
        show_json({"study": str(folder.absolute()), "files": files})
    else:
        print(f"Made {folder} with {', '.join(files)}.\n{then} with: whyfore run {shlex.quote(str(folder))}")
