"""Accuracy tables for docs/birkhoff.md and docs/matching.md: `python -m benchmarks.accuracy_birkhoff`."""

import json
import re
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from benchmarks.harness import SHARED_DATA
from whyfore import birkhoff, read_indicators
from whyfore.birkhoff import matching
from whyfore.graph.matching import match_indicators

LABELS = Path(__file__).with_name("name_labels.json")  # model-labelled; "|" parts concepts, and "-" runs against one


def described(file):
    """Each indicator of a published file, with its description as a study would give it."""
    if file == "countries_columns.csv":
        return pd.read_csv(SHARED_DATA / "countries" / file, index_col="column").gapminder_concept.to_dict()
    data = read_indicators(SHARED_DATA / "published" / file)
    return dict.fromkeys(data.names, "") | {
        name: f"{one.description} {one.unit}".strip() for name, one in data.about.items()
    }


def judged_names():
    """Each labelled indicator with what became of it. A match is right if its concept and its direction both are."""
    rows = []
    for study in json.loads(LABELS.read_text()).values():
        labels = {name: label for own in study["labels"].values() for name, label in own.items()}
        descriptions = {
            name: about
            for file, own in study["labels"].items()
            for name, about in described(file).items()
            if name in own
        }
        assert descriptions.keys() == labels.keys()
        result = match_indicators(descriptions, dict.fromkeys(study["concepts"], ((), ())))
        found = {one.indicator: one for one in (*result.matches, *result.questions)}
        for name, label in labels.items():
            guess, truths = found.get(name), label.split("|")
            used = guess in result.matches
            if used:
                right = ("-" if guess.direction < 0 else "") + guess.concept in truths
            else:
                right = bool(guess) and guess.concept in [truth.lstrip("-") for truth in truths]
            outcome = "used" if used else "asked" if guess else "left"
            guessed = {"guess": guess.concept, "probability": guess.probability} if guess else {}
            rows.append(guessed | {"indicator": name, "concepts": label, "outcome": outcome, "right": right})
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


def delphi_links():
    """The indicators that the authors of Delphi's test models gave their concepts; many are only a data set's title."""
    outcomes = {}
    for path in sorted((SHARED_DATA / "delphi").glob("*.json")):
        model = json.loads(path.read_text(encoding="utf-8-sig"))
        if not isinstance(model, dict):
            continue
        links = [(concept, about["name"]) for concept, about in model.get("conceptIndicators", {}).items() if about]
        links += [(node["concept"], node["indicator"]) for node in model.get("nodes", [])]
        links = [(concept.split("/")[-1].replace("_", " "), re.sub(r" \d+$", "", name)) for concept, name in links]
        result = match_indicators({name: "" for _, name in links}, {concept: ((), ()) for concept, _ in links})
        found = {one.indicator: one for one in (*result.matches, *result.questions)}
        for concept, name in links:
            guess = found.get(name)
            outcome = "used" if guess in result.matches else "asked" if guess else "left"
            right = bool(guess) and (guess.concept, name) in links
            outcomes[concept, name] = {"concepts": concept, "indicator": name, "outcome": outcome, "right": right}
    return pd.DataFrame(outcomes.values())


def indicator_names():
    parts = {"published files": judged_names(), "Delphi's models": delphi_links()}
    return pd.DataFrame({name: name_scores(part) for name, part in parts.items()}).T


def calibration():
    guessed = judged_names().dropna(subset="probability")
    bands = pd.cut(guessed.probability, [0, 0.5, 0.8, 0.95, 1])
    return guessed.groupby(bands).agg(guesses=("right", "size"), said=("probability", "mean"), right=("right", "mean"))


def samplers():
    tables = {n: birkhoff.compare_samplers(n, 20_000, rng=1).table.set_index("method") for n in (2, 3, 4, 10)}
    return pd.concat({n: table[["variance", "distance"]] for n, table in tables.items()}, axis="columns")


def warm_up():
    """n² E[x²] of first draws, against draws after ten times the warm-up. It tends to 2 as n grows."""
    lines = {}
    for n, runs in ((10, 500), (30, 100), (100, 10)):
        lines[n] = {}
        for name, burn_in in (("default", None), ("ten times", 10 * max(200, 5 * n))):
            draws = np.concatenate([birkhoff.sample(n, 4, burn_in=burn_in, rng=seed) for seed in range(runs)])
            moments = n**2 * (draws**2).mean(axis=(1, 2))
            lines[n] |= {name: moments.mean(), f"{name} ±": moments.std() / np.sqrt(len(moments))}
    return pd.DataFrame(lines).T


def match_errors(n=16, instances=10):
    """The largest error of any probability against the exact tables: its mean over instances, and the worst."""
    rng = np.random.default_rng(1)

    def tracking(noise):
        points = rng.random((n, 2))
        return -cdist(points, points + noise * rng.standard_normal((n, 2)), "sqeuclidean") / (2 * noise**2)

    kinds = {f"normal, sd {sd}": lambda sd=sd: sd * rng.standard_normal((n, n)) for sd in (1, 3, 6)}
    kinds |= {f"tracking, noise {noise}": lambda noise=noise: tracking(noise) for noise in (0.15, 0.05)}
    lines = []
    for kind, make in kinds.items():
        for scores in (make() for _ in range(instances)):
            exact = birkhoff.match(scores, log=True).probabilities
            with mock.patch.object(matching, "is_small", return_value=False):
                sampled = birkhoff.match(scores, log=True).probabilities
            scaled = birkhoff.scale(scores, log=True).matrix
            lines.append((kind, np.abs(sampled - exact).max(), np.abs(scaled - exact).max()))
    table = pd.DataFrame(lines, columns=["log weights", "sampler", "scaled matrix"])
    return table.groupby("log weights", sort=False).agg(["mean", "max"])


if __name__ == "__main__":
    for table in (samplers, warm_up, match_errors, indicator_names, calibration):
        print(table.__name__, table().round(3).to_string(), sep="\n", end="\n\n", flush=True)
