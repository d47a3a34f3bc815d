"""whyfore truth: rank conflicting claims, check axioms, and search for counterexamples."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import pandas as pd
from cyclopts import App, Parameter

from whyfore import truth
from whyfore.cli.output import JsonFlag, show, show_json
from whyfore.common import progress
from whyfore.common.errors import InputError
from whyfore.common.tables import write_csv

if TYPE_CHECKING:
    from whyfore.truth.axioms import Counterexample

app = App(name="truth", help="Rank conflicting claims and their sources.")

Switch = Annotated[bool, Parameter(negative="")]


@app.default
def rank(
    claims: Path,
    /,
    *,
    method: str = "voting",
    table: Literal["answers", "facts", "sources", "copiers"] = "answers",
    explain: str | None = None,
    groups: Path | None = None,
    ratings: Path | None = None,
    known: Path | None = None,
    rounds: int | None = None,
    conflicts: Literal["error", "first", "last"] = "error",
    match_case: Switch = False,
    out: Path | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Say which value to believe for each object.

    Parameters
    ----------
    claims
        A table with the columns source, object and value (or worker, task and label).
    method
        voting, accuracy-weighted, dawid-skene, usums, sums, average-log, investment, pooled-investment or truthfinder.
    table
        What to show: each object's answer, every value's rank, each source's trust, or sources that may copy.
    explain
        Show one object's values and who backs each.
    groups
        A table of source and group. The sources in a group share one vote.
    ratings
        A table of source and rating: the votes that a source or group has, instead of 1.
    known
        A table of object and value: answers known to be true.
    rounds
        The most rounds that an iterative method takes.
    conflicts
        What to keep where a source gives one object two values.
    match_case
        Keep labels apart that differ only in letter case or spacing.
    out
        Write the whole table to this CSV file instead of showing it.
    """
    if (
        out
        and out.exists()
        and any(path and path.exists() and out.samefile(path) for path in (claims, groups, ratings, known))
    ):
        raise InputError(f"{out}: this is one of the input files. Give --out another name.")
    ranking = truth.rank(
        claims,
        method,
        groups=groups,
        ratings=ratings,
        known=known,
        rounds=rounds,
        conflicts=conflicts,
        match_case=match_case,
    )
    result = getattr(ranking, table) if explain is None else ranking.explain(explain)
    if "unresolved" in result and (count := int(result["unresolved"].sum())):
        progress.note(f"{count:,} rows are unresolved: the order within their tiers is not known, and may be no tie.")
    if out:
        write_csv(_flat(result), out)
        progress.note(f"Wrote {len(result):,} rows to {out}.")
    elif as_json:
        show_json(result)
    elif result.empty:
        print("No source appears to copy another.")
    else:
        idle = [name for name in ("lean", "tied", "unresolved") if name in result and _is_idle(result[name])]
        show(_flat(result.drop(columns=idle)), title=f"{(explain or table.capitalize())}, by {ranking.method}")


@app.command
def check(
    method: str = "voting",
    /,
    *,
    claims: Path | None = None,
    matrix: str | None = None,
    trials: int = 30,
    seed: int = 0,
    as_json: JsonFlag = False,
) -> None:
    """Test a method against the axioms of truth discovery.

    Parameters
    ----------
    method
        The method to test.
    claims
        Test on this small table of claims instead of on random networks.
    matrix
        Test on one network, a row for each source and a column for each fact, such as "110 100 001".
    trials
        The number of random networks.
    seed
        Fixes the random networks.
    """
    from whyfore.truth.claims import read_claims

    if claims and matrix:
        raise InputError("Give --claims or --matrix, not both.")
    named = read_claims(claims) if claims else None
    network = named.network if named else None if matrix is None else truth.Network.from_matrix(matrix)
    report = truth.check_axioms(method, network, trials=trials, rng=abs(seed))
    if as_json:
        show_json(report.assign(counterexample=[_record(example) for example in report["counterexample"]]))
        return
    verdicts = [
        "fails" if not row.holds else "no failure" if row.cases else "never applied" for row in report.itertuples()
    ]
    show(report[["axiom", "cases"]].assign(verdict=verdicts), title=f"Axioms under {method}")
    _print_examples(report["counterexample"].dropna().tolist())
    if named and not report["holds"].all():
        facts = zip(named.objects[named.network.objects], named.values[named.network.labels], strict=True)
        show(pd.DataFrame({"source": range(len(named.sources)), "name": named.sources}))
        show(pd.DataFrame([(number, *fact) for number, fact in enumerate(facts)], columns=["fact", "object", "value"]))


@app.command
def search(
    sources: int,
    facts: int,
    /,
    *,
    method: str = "usums",
    axiom: str = "monotonicity",
    trials: int | None = None,
    seed: int = 0,
    condition: Switch = False,
    as_json: JsonFlag = False,
) -> None:
    """Search every network of one size for a counterexample to an axiom.

    Parameters
    ----------
    sources
        The number of sources.
    facts
        The number of facts.
    method
        The method to test.
    axiom
        One of the axioms that "whyfore truth check" lists.
    trials
        Try this many random networks instead of all.
    seed
        Fixes the random networks.
    condition
        Also test the sufficient condition on the difference d_n (usums and monotonicity only).
    """
    from whyfore.truth.searching import is_the_conjecture

    result: Any
    if trials is None and is_the_conjecture(method, axiom):
        result = truth.search_conjecture(sources, facts, condition=condition)
        examples = list(result.counterexamples)
    elif condition:
        raise InputError("--condition belongs to the full search of usums for monotonicity. Leave it out.")
    else:
        result = truth.search(sources, facts, method, axiom, trials=trials, rng=abs(seed))
        examples = [result.counterexample] if result.counterexample else []
    counts = {field.name: count for field in fields(result) if isinstance(count := getattr(result, field.name), int)}
    if as_json:
        show_json(counts | {"counterexamples": [_record(example) for example in examples]})
        return
    title = f"{sources} sources, {facts} facts"
    show(pd.DataFrame([{name.replace("_", " "): count for name, count in counts.items()}]), title=title)
    _print_examples(examples[:1])
    if not examples:
        print(f"No counterexample {'exists at this size' if trials is None else 'was found'}.")


def _is_idle(column: pd.Series) -> bool:
    return bool(column.isna().all() if column.name == "lean" else not column.astype(bool).any())


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    lists = (name for name in ("tied", "backers") if name in table)
    return table.assign(**{name: [" | ".join(map(str, cell)) for cell in table[name].tolist()] for name in lists})


def _record(example: Counterexample | None) -> dict[str, object] | None:
    if example is None:
        return None
    return {"matrix": str(example.network), "objects": example.network.objects, "detail": example.detail}


def _print_examples(examples: list[Counterexample]) -> None:
    for example in examples:
        print(example, end="\n\n")
    if examples:
        print("A network has a row for each source and a column for each fact, both counted from 0.")
