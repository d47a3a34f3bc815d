"""The templates. All that goes into one is escaped, so that users' text stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from whyfore.present import words

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # in XML


def printable(text: str) -> str:
    """Without the characters that no XML file may hold, which PDFs are full of."""
    return _FORBIDDEN.sub(" ", text)


def render(template: str, **values: Any) -> Markup:
    return Markup(printable(_environment().get_template(template).render(values)))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("whyfore.present"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {name: getattr(words, name) for name in words.__all__}
    return environment
