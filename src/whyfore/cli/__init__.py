"""The command line: parse, call the library, show."""

import io
import os
import sys
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from whyfore.common.errors import WhyforeError

if TYPE_CHECKING:
    from cyclopts import App

# name: (module and object, summary). A command's module loads only when it is called, which keeps --help quick.
_COMMANDS = {
    "new": ("start:new", "Start a study, empty or from an example."),
    "import": ("start:import_", "Turn a Delphi or Causemos model file into a study."),
    "run": ("run:run", "Fit a study, and write its forecasts and briefing."),
    "serve": ("serve:serve", "Open a study in the workbench, in your browser."),
    "data": ("data:data", "Show what is read from a table or a study's data."),
    "graph": ("graph:graph", "Show a study's graph, what was merged and what was left out."),
    "forecast": ("forecast:forecast", "Print a forecast or a what-if."),
    "explain": ("explain:app", "Ask why a number moves, what matters, and what it would take."),
    "backtest": ("backtest:backtest", "Score forecasts from past dates against simpler rivals."),
    "export": ("export:export", "Write the graph as a picture, a workbook or a file for another tool."),
    "patterns": ("patterns:patterns", "Find which unusual values come together, where and when."),
    "read": ("read:read", "List the causal statements in reports."),
    "truth": ("truth:app", "Rank conflicting claims and their sources."),
    "birkhoff": ("birkhoff:app", "Sample, scale, project and decompose doubly stochastic matrices."),
    "monotone": ("monotone:app", "Fit and audit models that must rise or fall with their inputs."),
    "features": ("features:app", "Find correlated latent features in a table."),
}
_SUMMARY = "From reports and data to forecasts and what-ifs."


@cache
def application() -> App:
    """The parser for every command."""
    from cyclopts import App

    app = App(
        name="whyfore",
        help=_SUMMARY,
        help_format="plaintext",  # Markdown would double the time that a command's --help takes
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, (name, (target, summary)) in enumerate(_COMMANDS.items()):
        app.command(f"whyfore.cli.{target}", name=name, help=summary, sort_key=place)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code: 2 for bad input, 130 when interrupted."""
    words = sys.argv[1:] if arguments is None else list(arguments)
    if words in ([], ["--help"], ["-h"], ["help"]):  # the list of commands needs no parser, which is slow to load
        commands = "\n".join(f"  {name:<10}{summary}" for name, (_, summary) in _COMMANDS.items())
        print(f"Usage: whyfore COMMAND\n\n{_SUMMARY}\n\n{commands}\n")
        print("`whyfore COMMAND --help` explains a command, and `whyfore --version` gives the version.")
        print("To begin: whyfore new demo --example food-security, and then whyfore run demo")
        return 0

    if isinstance(sys.stdout, io.TextIOWrapper):  # names come in any script, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8")

    from cyclopts import CycloptsError

    from whyfore.cli.interrupt import interruptible
    from whyfore.cli.terminal import showing_progress

    try:
        with interruptible(), showing_progress():
            application()(words, exit_on_error=False)
            sys.stdout.flush()
    except CycloptsError:
        return 2
    except WhyforeError as error:
        print(f"whyfore: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(
            "whyfore: there is not enough memory for this job. Choose fewer regions, series or rows.", file=sys.stderr
        )
        return 2
    except BrokenPipeError:  # as in `whyfore forecast | head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
