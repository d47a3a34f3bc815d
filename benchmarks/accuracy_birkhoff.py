"""Accuracy tables for docs/birkhoff.md and docs/matching.md: `python -m benchmarks.accuracy_birkhoff`."""

import json

import pandas as pd

from benchmarks.harness import SHARED_DATA
from whyfore.graph.matching import match_indicators


def judged_names(folder=SHARED_DATA / "indicator_names", labels="labels.csv"):
    """Each labelled indicator with what became of it. A match is right if its concept and its direction both are."""
    concepts = json.loads((folder / "concepts.json").read_text())
    table = pd.read_csv(folder / labels, keep_default_na=False)
    rows = []
    for study, names in table.groupby("study"):
        descriptions = dict(zip(names.indicator, names.description, strict=True))
        result = match_indicators(descriptions, dict.fromkeys(concepts[study], ((), ())))
        found = {one.indicator: one for one in (*result.matches, *result.questions)}
        for row in names.to_dict("records"):
            guess, truths = found.get(row["indicator"]), row["concepts"].split("|")
            used = guess in result.matches
            if used:
                right = ("-" if guess.direction < 0 else "") + guess.concept in truths
            else:
                right = bool(guess) and guess.concept in [truth.lstrip("-") for truth in truths]
            outcome = "used" if used else "asked" if guess else "left"
            guessed = {"guess": guess.concept, "probability": guess.probability} if guess else {}
            rows.append(row | guessed | {"outcome": outcome, "right": right})
    return pd.DataFrame(rows)


def name_scores(judged):
    used, asked = judged[judged.outcome == "used"], judged[judged.outcome == "asked"]
    matchable = (judged.concepts != "").sum()
    return {
        "names": len(judged),
        "with a right concept": matchable,
        "used": len(used),
        "used and right": used.right.sum(),
        "precision": used.right.mean(),
        "coverage": used.right.sum() / matchable,
        "asked": len(asked),
        "asked and right": asked.right.sum(),
    }
