"""Run every benchmark, or those named, and write their tables into docs/performance.md."""

import re
import subprocess
import sys
from pathlib import Path

from whyfore.common.files import write_text

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
SECTIONS = {
    "study": "Studies",
    "model": "Fitting",
    "scale": "Growth",
    "analysis": "Backtests, explanations and the briefing",
    "workbench": "The workbench",
    "reading": "Reading reports",
    "indicators": "Reading tables",
    "truth": "Truth discovery",
    "birkhoff": "Doubly stochastic matrices",
    "monotone": "Monotone learning",
    "features": "Latent features",
}


def table_of(name: str) -> str:
    """Each benchmark has a process of its own, so that one's memory and imports do not count against the next."""
    with subprocess.Popen(
        [sys.executable, "-m", f"benchmarks.bench_{name}"], stdout=subprocess.PIPE, text=True
    ) as child:
        lines = []
        for line in child.stdout or ():
            print(line, end="", flush=True)
            lines += [line] * line.startswith("|")
    if child.returncode:
        raise SystemExit(f"The benchmark {name!r} failed, so its table is left as it was.")
    return "".join(lines)


def write_section(title: str, table: str) -> None:
    introduction, *parts = re.split(r"^## (.*)\n", PAGE.read_text(encoding="utf-8"), flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True)) | {title: table}
    written = (f"## {name}\n\n{sections[name].strip()}\n" for name in SECTIONS.values() if name in sections)
    write_text(PAGE, "\n".join([introduction.rstrip() + "\n", *written]))


if unknown := set(sys.argv[1:]) - set(SECTIONS):
    raise SystemExit(f"There is no benchmark {min(unknown)!r}. Choose from {', '.join(SECTIONS)}.")
for benchmark in sys.argv[1:] or SECTIONS:
    write_section(SECTIONS[benchmark], table_of(benchmark))
