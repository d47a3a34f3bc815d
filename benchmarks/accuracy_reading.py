"""How well the default reader and the grounding do. Run with `python -m benchmarks.accuracy_reading`.

A third of each labelled file, chosen by the hash of each line, was set aside before any rule was written.
`reading_labels.jsonl` holds 200 sentences of the reports, model-labelled before there was a reader: for each, its span
and its edges as [cause start, cause end, effect start, effect end, sign], in characters of the report.
"""

import hashlib
import json
import runpy
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import SHARED_DATA
from whyfore.reading.grounding import Concept, Vocabulary, ground, read_ontology
from whyfore.reading.grounding.targets import concepts_of

SENTENCES = SHARED_DATA / "sentences"
LABELS = Path(__file__).with_name("reading_labels.jsonl")
OPPOSITES = """wealth/poverty, jobs/joblessness, peace/war, health/illness, stability/turmoil, literacy/illiteracy,
    safety/danger, abundance/scarcity, rainfall/drought, wet weather/dry weather, growth/recession, boom/slump,
    confidence/pessimism, trust/suspicion, happiness/sadness, life expectancy/death rate, nutrition/hunger,
    food security/famine, food security/food insecurity, clean air/air pollution, water availability/water stress,
    forest cover/deforestation, soil fertility/soil degradation, biodiversity/extinction, imports/exports,
    cheap food/food prices, transparency/corruption, freedom/repression, democracy/autocracy, calm/unrest,
    school attendance/truancy, vaccination/vaccine hesitancy, fitness/obesity, heat/cold, inflation/deflation,
    profits/losses, solvency/bankruptcy, inclusion/exclusion, cooperation/rivalry, immunity/susceptibility,
    flooding/flood control, crime/crime prevention, conflict/conflict resolution, emissions/decarbonisation,
    liquidity/illiquidity, humidity/aridity, ceasefire/fighting, legality/illegality, mobility/immobility,
    compliance/violations, ownership/landlessness, wet season/dry season, tailwinds/headwinds, ascent/descent,
    creditors/debtors, hope/despair, consensus/disagreement, punctuality/lateness, erosion/deposition,
    urbanisation/rural life, competition/monopoly, protectionism/free trade, stimulus/austerity, thrift/extravagance,
    soil moisture/parched soil, job openings/job losses, trade surplus/trade deficit, public trust/public cynicism,
    school enrolment/school exclusion, debt repayment/debt accumulation, land restoration/land clearing,
    market entry/market exit, body weight/wasting, currency strength/currency weakness,
    safe water/contaminated water, social cohesion/social fragmentation, clean fuel/dirty fuel, tax/tax relief,
    early planting/late planting, credit/credit freeze, fishing/fishing moratorium"""


def is_set_aside(line: str) -> bool:
    return int(hashlib.sha256(line.encode()).hexdigest(), 16) % 3 == 0


def parts_of(name: str) -> Iterator[tuple[str, list[str]]]:
    lines = (SENTENCES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    yield "whole", lines
    yield "development", [line for line in lines if not is_set_aside(line)]
    yield "set aside", [line for line in lines if is_set_aside(line)]


def report_rows() -> Iterator[dict]:
    """The labelled report sentences, in the scorer's format."""
    for line in LABELS.read_text(encoding="utf-8").splitlines():
        label = json.loads(line)
        text = (SHARED_DATA / "reports" / label["report"]).read_bytes().decode("utf-8", "replace")
        relations = [
            {"type": "causal", "cause": text[a:b], "effect": text[c:d], "sign": sign}
            for a, b, c, d, sign in label["edges"]
        ]
        yield {
            "text": " ".join(text[slice(*label["sentence"])].split()),
            "relations": relations,
            "doc": label["report"],
        }


def reader_scores() -> None:
    score = runpy.run_path(str(SHARED_DATA.parent / "tools" / "score_reader.py"))["score"]
    names = ("eidos", "semeval", "because", "climatecause", "traps")
    sets = [(name, part, lines) for name in names for part, lines in parts_of(name)]
    rows = list(report_rows())
    sets.append(("reports", "whole", [json.dumps(row) for row in rows]))
    labels = LABELS.read_text(encoding="utf-8").splitlines()
    for part, wanted in (("development", False), ("set aside", True)):
        chosen = (row for row, label in zip(rows, labels, strict=True) if is_set_aside(label) == wanted)
        sets.append(("reports", part, [json.dumps(row) for row in chosen]))
    for part, is_epa in (("FEWS NET, USAID", False), ("EPA", True)):
        sets.append(("reports", part, [json.dumps(row) for row in rows if row["doc"].startswith("epa") == is_epa]))
    print("| Sentences | Part | Rows | Precision | Recall | F1 | Sign right |", "|---" * 7 + "|", sep="\n")
    with tempfile.TemporaryDirectory() as folder:
        for name, part, lines in sets:
            path = Path(folder, "rows.jsonl")
            path.write_text("\n".join(lines), encoding="utf-8")
            figures = (f"{value:.2f}".replace("nan", "") for value in score(path).values())
            print("|", " | ".join([name, part, str(len(lines)), *figures]), "|")


def grounding_scores() -> None:
    ontology = read_ontology(SHARED_DATA / "ontology" / "wm_flat_metadata.yml")
    concepts = concepts_of(ontology)
    for part, lines in parts_of("grounding"):
        rows = [row for row in map(json.loads, lines) if row["concept"] in concepts]
        for embeddings in (False, True):
            found = ground([row["phrase"] for row in rows], Vocabulary(ontology=ontology, embeddings=embeddings))
            right = sum(found[row["phrase"]].concept == concepts[row["concept"]][0] for row in rows)
            print(f"Grounding, {part}, embeddings {embeddings}: {right} of {len(rows)} ({right / len(rows):.0%})")


def opposite_scores() -> None:
    pairs = [tuple(" ".join(pair.split()).split("/")) for pair in OPPOSITES.split(",")]
    trials = [*pairs, *(pair[::-1] for pair in pairs)]
    results = [(name, ground([other], Vocabulary([Concept(name)], embeddings=True))[other]) for name, other in trials]
    merged = [found for name, found in results if found.concept == name]
    wrong = [f"{found.phrase} into {found.concept}" for found in merged if not found.flipped]
    print(f"Opposites: {len(trials)} trials, {len(merged)} merged, {len(wrong)} of them with no flip", *wrong, sep="; ")


if __name__ == "__main__":
    reader_scores()
    grounding_scores()
    opposite_scores()
