"""Singleton and Booth's axioms of truth discovery, as checks that any operator can be put to.

Each check takes one network and yields once for every case that the axiom speaks of there: None where the operator
complies, or else what went wrong. Checks can refute an axiom, but never prove it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from whyfore.common import progress
from whyfore.common.arrays import BoolArray, IntArray, Seed
from whyfore.common.errors import InputError, LimitError, unknown_name
from whyfore.truth.methods import DEFAULT_METHOD, spelling
from whyfore.truth.network import Network
from whyfore.truth.trial import Operator, Trial, as_operator

MOST_SIDE = 40
_Cases = Iterator[str | None]

# Failures on these are too rare for random networks to find: (rows, each fact's object).
_HARD_NETWORKS = (
    ("100 100 100 001 001 011", "abc"),
    ("001000 001000 011000 100001 000111", "aabcde"),
    ("00111011111111 10000100000000 10001000001111 00100000000000" + " 01000100000000" * 7, "abacdefghijklm"),
)


@dataclass(frozen=True, eq=False)
class Counterexample:
    """A network on which an axiom fails, and how."""

    axiom: str
    network: Network
    detail: str

    def __str__(self) -> str:
        return f"{self.axiom} fails on {self.network} with objects {self.network.objects.tolist()}: {self.detail}."


def check_axioms(
    method: str | Operator = DEFAULT_METHOD,
    networks: Network | Iterable[Network] | None = None,
    *,
    axioms: Sequence[str] | None = None,
    trials: int = 30,
    rng: Seed = 0,
) -> pd.DataFrame:
    """A row for each axiom: whether it `holds` in all the `cases` tried, or else the first `counterexample`.

    `method` is a name, or a function from a Network to scores for its sources and for its facts. Without `networks`,
    the checks run on `trials` random ones and a few known to be hard.
    """
    operator, names = as_operator(method), [axiom_name(name) for name in axioms or AXIOMS]
    if trials < 0:
        raise InputError(f"The number of trials cannot be negative, as {trials} is.")
    if networks is None:
        generator = np.random.default_rng(rng)
        sizes = generator.integers(2, 7, (trials, 2))
        networks = [random_network(sources, facts, generator) for sources, facts in sizes]
        networks.sort(key=lambda network: network.matrix.size)
        networks += [Network.from_matrix(rows, list(objects)) for rows, objects in _HARD_NETWORKS]
    networks = [networks] if isinstance(networks, Network) else list(networks)
    cases = dict.fromkeys(names, 0)
    found: dict[str, Counterexample | None] = dict.fromkeys(names)
    with progress.task("Checking axioms", len(networks)) as advance:
        for network in networks:
            check_size(network.source_count, network.fact_count)
            trial = Trial.of(operator, network)
            for name in cases:
                if found[name] is None:
                    tried, found[name] = examine(trial, name)
                    cases[name] += tried
            advance()
    rows = [(name, found[name] is None, cases[name], found[name]) for name in cases]
    return pd.DataFrame(rows, columns=["axiom", "holds", "cases", "counterexample"])


def examine(trial: Trial, axiom: str) -> tuple[int, Counterexample | None]:
    """The number of cases tried on one network, up to its first counterexample."""
    count = 0
    for count, failure in enumerate(_CHECKS[axiom](trial), 1):
        if failure:
            return count, Counterexample(axiom, trial.network, failure)
    return count, None


def axiom_name(name: str) -> str:
    """The listed name of an axiom, however it is spelt."""
    for axiom in AXIOMS:
        if spelling(axiom) == spelling(name):
            return axiom
    raise unknown_name("axiom", name, AXIOMS)


def check_size(sources: int, facts: int) -> None:
    """Refuse a network whose edits are too many to try."""
    if min(sources, facts) < 1:
        raise InputError("A network needs at least one source and one fact.")
    if max(sources, facts) > MOST_SIDE:
        raise LimitError(
            f"Axioms are checked on networks of at most {MOST_SIDE} sources and {MOST_SIDE} facts, not {sources:,} "
            f"and {facts:,}. Use a smaller one."
        )


def random_network(sources: int, facts: int, rng: np.random.Generator) -> Network:
    """Facts fall on objects at random, and each source speaks of a random part of the objects."""
    objects = np.sort(rng.integers(rng.integers(facts // 2, facts) + 1, size=facts))
    matrix, rate = np.zeros((sources, facts)), rng.uniform(0.25, 0.9)
    for subject in np.unique(objects):
        speakers = np.flatnonzero(rng.random(sources) < rate)
        matrix[speakers, rng.choice(np.flatnonzero(objects == subject), len(speakers))] = 1
    return Network.from_matrix(matrix, objects)


def _coherence(links: BoolArray, own: IntArray, linked: IntArray, kind: str, partners: str) -> _Cases:
    ranks = [np.sort(linked[row]) for row in links]
    for low, high in permutations(range(len(own)), 2):
        if len(ranks[low]) == len(ranks[high]) and (ranks[low] <= ranks[high]).all() and any(ranks[low] < ranks[high]):
            failure = f"{kind} {low}'s {partners} rank below {kind} {high}'s, one for one, yet it does not rank lower"
            yield None if own[low] < own[high] else failure


def _fact_coherence(trial: Trial) -> _Cases:
    return _coherence(trial.matrix.T, trial.facts, trial.sources, "fact", "backers")


def _source_coherence(trial: Trial) -> _Cases:
    return _coherence(trial.matrix, trial.sources, trial.facts, "source", "facts")


def _symmetry(trial: Trial) -> _Cases:
    rng = np.random.default_rng(0)
    backwards = [np.arange(count)[::-1] for count in trial.matrix.shape]
    for sources, facts in (backwards, *([rng.permutation(order) for order in backwards] for _ in range(2))):
        moved = trial.take(sources, facts)
        renamed = Trial(trial.operator, moved.matrix, -moved.objects, moved.labels.max() - moved.labels)
        same = _alike(renamed.sources, trial.sources[sources]) and _alike(renamed.facts, trial.facts[facts])
        yield None if same else f"listing sources as {sources.tolist()} and facts as {facts.tolist()} changes a ranking"


def _unanimity(trial: Trial) -> _Cases:
    for fact in np.flatnonzero(trial.matrix.all(axis=0)):
        failure = f"every source backs fact {fact}, yet fact {trial.facts.argmax()} outranks it"
        yield None if trial.facts[fact] == trial.facts.max() else failure


def _groundedness(trial: Trial) -> _Cases:
    for fact in np.flatnonzero(~trial.matrix.any(axis=0)):
        yield f"no source backs fact {fact}, yet it outranks fact {trial.facts.argmin()}" if trial.facts[fact] else None


def not_overtaken(before: IntArray, after: IntArray, fact: int) -> BoolArray:
    """The other facts that ranked at or below `fact` before, and do not rank below it after; the last axis is facts."""
    others = np.arange(before.shape[-1]) != fact
    return np.asarray(others & (before <= before[..., fact, None]) & (after >= after[..., fact, None]))


def failed_lift(source: int, fact: int, other: int, dropped: Iterable[int] = ()) -> str:
    """How monotonicity fails, in words."""
    instead = "".join(f" instead of fact {rival}" for rival in dropped)
    return f"fact {other} is at or below fact {fact}, and not below it once source {source} backs fact {fact}{instead}"


def _lift(trial: Trial, source: int, fact: int) -> str | None:
    stuck = np.flatnonzero(not_overtaken(trial.facts, trial.backing(source, fact).facts, fact))
    dropped = np.flatnonzero(trial.matrix[source] & trial.rivals(fact)).tolist()
    return failed_lift(source, fact, stuck[0], dropped) if len(stuck) else None


def _monotonicity(trial: Trial) -> _Cases:
    return (_lift(trial, source, fact) for source, fact in np.argwhere(~trial.matrix))


def _fresh_response(trial: Trial) -> _Cases:
    joined = trial.with_newcomer()
    for fact in range(len(trial.objects)):
        failure = _lift(joined, len(trial.matrix), fact)
        yield failure and f"with a new source, {failure}"


def _source_response(trial: Trial) -> _Cases:
    joined = trial.with_newcomer()
    for fact in range(len(trial.objects)):
        opponents = np.flatnonzero(trial.matrix[:, trial.rivals(fact)].any(axis=1))
        for opponent, backer in product(opponents, np.flatnonzero(trial.matrix[:, fact])):
            if joined.sources[opponent] <= joined.sources[backer]:
                after = joined.backing(len(trial.matrix), fact).sources
                failure = (
                    f"source {opponent} opposes fact {fact} and is at or below its backer, source {backer}, but not "
                    "below it once a new source backs that fact"
                )
                yield None if after[opponent] < after[backer] else failure


def _component_independence(trial: Trial) -> _Cases:
    claims = trial.matrix.astype(int)
    count, part = connected_components(claims.T @ claims + (trial.objects[:, None] == trial.objects), directed=False)
    for facts in (np.flatnonzero(part == number) for number in range(count) if count > 1 or not claims.any(1).all()):
        if len(sources := np.flatnonzero(trial.matrix[:, facts].any(axis=1))):
            alone = trial.take(sources, facts)
            same = _alike(alone.sources, trial.sources[sources]) and _alike(alone.facts, trial.facts[facts])
            yield None if same else f"the component with facts {facts.tolist()} ranks differently when it stands alone"


def _independence(trial: Trial, sets: Iterable[Sequence[int]]) -> _Cases:
    for facts in map(list, sets):
        same = _alike(trial.claims_on(np.isin(range(len(trial.objects)), facts)).facts[facts], trial.facts[facts])
        yield None if same else f"facts {facts} rank differently once the claims on all other facts are removed"


def _object_independence(trial: Trial) -> _Cases:
    sets = (np.flatnonzero(trial.objects == subject).tolist() for subject in np.unique(trial.objects))
    return _independence(trial, (facts for facts in sets if len(facts) > 1))


def _strong_independence(trial: Trial) -> _Cases:
    return _independence(trial, combinations(range(len(trial.objects)), 2))


def _alike(one: IntArray, other: IntArray) -> bool:
    return bool(((one[:, None] < one) == (other[:, None] < other)).all())


_CHECKS: dict[str, Callable[[Trial], _Cases]] = {
    "fact-coherence": _fact_coherence,
    "source-coherence": _source_coherence,
    "symmetry": _symmetry,
    "unanimity": _unanimity,
    "groundedness": _groundedness,
    "monotonicity": _monotonicity,
    "pci": _component_independence,
    "poi": _object_independence,
    "strong-independence": _strong_independence,
    "fresh-pos-resp": _fresh_response,
    "source-pos-resp": _source_response,
}
AXIOMS = tuple(_CHECKS)
