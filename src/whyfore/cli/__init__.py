"""The command line: parse, call the library, show."""

import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError

from whyfore.common.errors import WhyforeError

# name: (module and object, summary). A command's module loads only when it is called, which keeps --help quick.
_COMMANDS = {
    "read": ("read:read", "List the causal statements in reports."),
    "truth": ("truth:app", "Rank conflicting claims and their sources."),
    "birkhoff": ("birkhoff:app", "Sample, scale, project and decompose doubly stochastic matrices."),
    "monotone": ("monotone:app", "Fit and audit models that must rise or fall with their inputs."),
    "features": ("features:app", "Find correlated latent features in a table."),
}

app = App(name="whyfore", help="From reports and data to forecasts and what-ifs.", result_action="return_value")
for _name, (_target, _summary) in _COMMANDS.items():
    app.command(f"whyfore.cli.{_target}", name=_name, help=_summary)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code: 2 for bad input, 130 when interrupted."""
    from whyfore.cli.terminal import showing_progress

    try:
        with showing_progress():
            app(arguments, exit_on_error=False)
    except CycloptsError:
        return 2
    except WhyforeError as error:
        print(f"whyfore: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("whyfore: stopped.", file=sys.stderr, flush=True)
        os._exit(130)  # a thread inside a compiled kernel cannot be interrupted, and would hold up the exit
    return 0
