import json

import numpy as np
import pandas as pd
import pytest

from whyfore import Study

SETTINGS = """\
# Agreed at the March meeting.
horizon = 4  # one season

[concepts."food prices"]
indicators = ["maize"]  # the retail series
aliases = ["prices"]

[scenarios.drought]
rain = { change = "-40%" }  # as in 2017
"""
EDGES = "# From the workshop\ncause,effect,polarity,note\nrain,food prices,-,everyone agreed\n"


def indra(*claims):
    """A report that needs no parser: each claim is a cause, an effect, a sign and a sentence."""
    return json.dumps(
        [
            {
                "type": "Influence",
                "subj": {"concept": {"name": cause}},
                "obj": {"concept": {"name": effect}, "delta": {"polarity": sign}},
                "evidence": [{"text": sentence}],
            }
            for cause, effect, sign, sentence in claims
        ]
    )


def series(regions=(None,), seed=0):
    rng, parts = np.random.default_rng(seed), []
    for region in regions:
        rain = 50 + 10 * rng.standard_normal(48)
        months = pd.period_range("2016-01", periods=48, freq="M").astype(str)
        table = pd.DataFrame({"month": months, "rain": rain, "maize": 20 - 0.2 * rain + rng.standard_normal(48)})
        parts.append(table.assign(region=region) if region else table)
    return pd.concat(parts).round(2).to_csv(index=False)


REPORT = indra(
    ("conflict", "prices", 1, "Conflict along the main road raises prices."),
    ("rain", "prices", 1, "Rain, oddly enough, raises prices."),
)
FILES = {"whyfore.toml": SETTINGS, "edges.csv": EDGES, "data/series.csv": series(), "reports/notes.json": REPORT}


@pytest.fixture
def make_folder(tmp_path):
    """A small study with some files replaced; None leaves one out."""

    def make(changes=None, name="study"):
        (tmp_path / name).mkdir(exist_ok=True)
        for file, content in (FILES | (changes or {})).items():
            if content is not None:
                (tmp_path / name / file).parent.mkdir(exist_ok=True, parents=True)
                (tmp_path / name / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return make


@pytest.fixture
def make_study(make_folder):
    return lambda changes=None: Study.open(make_folder(changes))
