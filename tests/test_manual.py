"""The manual's examples run, its links lead somewhere, and it names every command and setting."""

import re
from pathlib import Path

import pytest

import whyfore
from whyfore.cli import _COMMANDS
from whyfore.model.scenarios import Lever
from whyfore.model.settings import IndicatorSettings
from whyfore.study.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
EXAMPLES = {
    name: blocks for name, text in PAGES.items() if (blocks := re.findall(r"```python\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for number, block in enumerate(EXAMPLES[page], 1):
        exec(compile(block, f"{page}, example {number}", "exec"), namespace)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", prose):
        target = (ROOT / page).parent / (file or Path(page).name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_page_command_name_and_setting_is_listed():
    keys = [
        field.alias or name
        for model in (Settings, IndicatorSettings, Lever)
        for name, field in model.model_fields.items()
    ]

    assert [page for page in PAGES if page != "README.md" and f"({page})" not in PAGES["README.md"]] == []
    assert [name for name in _COMMANDS if f"`whyfore {name}" not in PAGES["docs/reference.md"]] == []
    assert [name for name in whyfore.__all__ if f"`{name}" not in PAGES["docs/reference.md"]] == []
    assert [key for key in keys if not re.search(rf"`{key}`|## \[{key}", PAGES["docs/settings.md"])] == []
