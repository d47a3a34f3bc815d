"""`whyfore serve`: the workbench."""

import signal
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from whyfore.cli.options import StudyFolder
from whyfore.common import progress


def serve(
    study: StudyFolder = Path(),
    /,
    *,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=65535))] = None,
    quick: Annotated[bool, Parameter(negative="")] = False,
    browser: bool = True,
) -> None:
    """Open a study in the workbench, a page that only this machine can reach. Ctrl-C stops it.

    Parameters
    ----------
    port
        By default 8737, or any free port if that one is taken. 0 is any free port.
    quick
        Keep to approximate fits, and start no full one.
    browser
        Open the page in your browser, when run from a terminal.
    """
    from whyfore.study import Study
    from whyfore.web import server

    def opened(address: str) -> None:
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that a full fit is tidied away
        print(f"The workbench is at {address}", flush=True)
        progress.note("Edits are saved to the study as you make them. Ctrl-C stops it.")
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    server.serve(Study.open(study), port, not quick, opened)
