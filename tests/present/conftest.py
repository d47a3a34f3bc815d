import json

import pandas as pd
import pytest

from tests.analysis.worlds import looped_series
from whyfore import Study

HOSTILE = '=<script>alert("x")</script> & \\N'
SENTENCE = "<r>Rain lifts the crop</r>\x0b <img src=x onerror=alert(1)> {=1+1}</r>"
SETTINGS = f"""
title = '{HOSTILE}'
horizon = 4

[briefing]
targets = "hunger"
origins = 2

[concepts.hunger]
indicators = "phase"

[indicators.phase]
kind = "ordinal"
min = 1
max = 5

[scenarios.'drought {HOSTILE}']
rain = {{ change = "-40%" }}

[scenarios.help]
'{HOSTILE}' = {{ change = "large increase", regions = "north" }}
"""


def claim(cause, effect, sign, sentence):
    ends = {"subj": {"concept": {"name": cause}}, "obj": {"concept": {"name": effect}, "delta": {"polarity": sign}}}
    return {"type": "Influence", **ends, "evidence": [{"text": sentence}]}


@pytest.fixture(scope="package")
def study(tmp_path_factory):
    """Two regions, a loop, a curve, an ordered scale and a concept without data, with markup in every kind of text."""
    folder = tmp_path_factory.mktemp("study")
    for name in ("data", "reports"):
        (folder / name).mkdir()
    table = pd.concat(looped_series(seed, 60).assign(region=name) for seed, name in enumerate(["north", "<b>south"]))
    table["phase"] = ((table.pop("hunger") - 15) / 5).round().clip(1, 5)
    table.to_csv(folder / "data" / "series.csv", index=False)
    edges = [("rain", "crop", 1, "yes"), ("price", "hunger", 1, ""), ("hunger", "conflict", 1, "")]
    edges += [("conflict", "price", 1, ""), (HOSTILE, "hunger", -1, "")]
    pd.DataFrame(edges, columns=["cause", "effect", "polarity", "curved"]).to_csv(folder / "edges.csv", index=False)
    reports = {
        "a.json": [claim("rain", "crop", 1, SENTENCE), claim("crop", "price", -1, "A good crop lowers the price.")],
        "b.json": [claim("crop", "price", 1, "Some hold that a big crop lifts the price.")],
        "c.json": [claim("crop", "price", -1, "Prices sink whenever farmers bring in more.")],
    }
    for name, claims in reports.items():
        (folder / "reports" / name).write_text(json.dumps(claims))
    (folder / "reports" / "scan.pdf").write_bytes(b"not a PDF")
    (folder / "whyfore.toml").write_text(SETTINGS)
    return Study.open(folder)


@pytest.fixture(scope="package")
def fit(study):
    return study.fit(quick=True)
