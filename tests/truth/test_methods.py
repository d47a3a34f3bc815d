"""Each method against its formulas, written out over dictionaries."""

from collections import Counter, defaultdict
from math import exp, log, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore.truth import METHODS, Network, rank

rng = np.random.default_rng(0)
CLAIMS = [(f"s{s}", f"o{o}", int(rng.integers(3))) for s in range(7) for o in range(9) if rng.random() < 0.5]
BACKERS, FACTS, RIVALS = defaultdict(list), defaultdict(list), defaultdict(set)
for source, subject, value in CLAIMS:
    BACKERS[subject, value].append(source)
    FACTS[source].append((subject, value))
    RIVALS[subject].add((subject, value))


def scaled(scores):
    return {key: value / max(scores.values()) for key, value in scores.items()}


def summed(trust):
    return {fact: sum(trust[source] for source in BACKERS[fact]) for fact in BACKERS}


def within(scores):
    return {fact: scores[fact] / sum(scores[rival] for rival in RIVALS[fact[0]]) for fact in scores}


def assert_scores(method, belief, trust, rounds=None, rel=1e-9):
    ranking = rank(CLAIMS, method, rounds=rounds)
    assert ranking.facts.set_index(["object", "value"])["score"].to_dict() == pytest.approx(belief, rel=rel)
    assert ranking.sources.set_index("source")["trust"].to_dict() == pytest.approx(trust, rel=rel)


@pytest.mark.parametrize("method", ["sums", "usums"])
def test_sums_reach_the_leading_singular_vectors(method):
    left, _, right = np.linalg.svd([[fact in FACTS[source] for fact in BACKERS] for source in FACTS])
    belief, trust = dict(zip(BACKERS, abs(right[0]), strict=True)), dict(zip(FACTS, abs(left[:, 0]), strict=True))
    assert_scores(method, scaled(belief), scaled(trust))


def test_average_log():
    belief = dict.fromkeys(BACKERS, 0.5)
    for _ in range(5):
        trust = {source: log(len(facts)) * np.mean([belief[f] for f in facts]) for source, facts in FACTS.items()}
        belief = summed(trust)
    assert_scores("average-log", scaled(belief), scaled(trust), rounds=5)


@pytest.mark.parametrize("pooled", [False, True])
def test_investment(pooled):
    belief = within({fact: 1 if pooled else len(backers) for fact, backers in BACKERS.items()})
    trust = dict.fromkeys(FACTS, 1.0)
    for _ in range(4):
        stake = {source: trust[source] / len(FACTS[source]) for source in FACTS}
        trust = {s: sum(belief[fact] * stake[s] / summed(stake)[fact] for fact in FACTS[s]) for s in FACTS}
        held = summed({source: trust[source] / len(FACTS[source]) for source in FACTS})
        share = within({fact: held[fact] ** 1.4 for fact in held})
        belief = {fact: held[fact] * share[fact] if pooled else held[fact] ** 1.2 for fact in held}
    assert_scores("pooled-investment" if pooled else "investment", scaled(belief), scaled(trust), rounds=4)


def test_truthfinder():
    trust = dict.fromkeys(FACTS, 0.9)
    for _ in range(3):
        belief = {f: 1 / (1 + prod(1 - trust[source] for source in BACKERS[f]) ** 0.3) for f in BACKERS}
        trust = {source: np.mean([belief[fact] for fact in facts]) for source, facts in FACTS.items()}
    assert_scores("truthfinder", belief, trust, rounds=3)


def test_accuracy_weighted():
    trust = dict.fromkeys(FACTS, 4 / 5.5)
    speakers = Counter(subject for _, subject, _ in CLAIMS)
    for _ in range(3):
        odds = {
            fact: exp(sum(log(trust[s] / (1 - trust[s]) * max(len(RIVALS[fact[0]]) - 1, 1)) for s in BACKERS[fact]))
            for fact in BACKERS
        }
        belief = {f: within(odds)[f] if len(RIVALS[f[0]]) > 1 else odds[f] / (odds[f] + 1) for f in odds}
        checked = {source: [belief[f] for f in facts if speakers[f[0]] > 1] for source, facts in FACTS.items()}
        trust = {source: (sum(right) + 4) / (len(right) + 5.5) for source, right in checked.items()}
    assert_scores("accuracy-weighted", belief, trust, rounds=3)


def test_dawid_skene():
    belief = within({fact: len(backers) for fact, backers in BACKERS.items()})
    for _ in range(3):
        confusion = {}
        for source, facts in FACTS.items():
            counts = np.zeros((3, 3))
            for subject, said in facts:
                counts[:, said] += [belief.get((subject, true), 0) for true in range(3)]
            accuracy = (counts.trace() + 1) / (len(facts) + 2)
            counts += np.where(np.eye(3), accuracy, (1 - accuracy) / 2)
            confusion[source] = counts / counts.sum(axis=1, keepdims=True)
        prevalence = [1 + sum(p for fact, p in belief.items() if fact[1] == value) for value in range(3)]
        belief = within(
            {
                (subject, true): prevalence[true] * prod(confusion[s][true, v] for s, o, v in CLAIMS if o == subject)
                for subject, true in BACKERS
            }
        )
    trust = {source: np.mean([belief[fact] for fact in facts]) for source, facts in FACTS.items()}
    assert_scores("dawid-skene", belief, trust, rounds=3)


def test_dawid_skene_learns_from_a_source_that_is_always_wrong():
    rng = np.random.default_rng(1)
    true = rng.integers(2, size=300)
    claims = [(s, o, int(true[o] ^ (rng.random() > 0.75))) for s in range(5) for o in range(300)]
    claims += [("liar", o, int(1 - true[o])) for o in range(300)]
    assert (rank(claims, "dawid-skene").answers["value"] == true).mean() > 0.97


@pytest.mark.parametrize("method", METHODS)
def test_thousands_of_backers_overflow_nothing(method):
    claims = [(source, subject, int(source % 3 == 0)) for source in range(3000) for subject in range(3)]
    ranking = rank([*claims, (1, "alone", 5)], method)
    assert ranking.answers["value"].tolist() == [0, 0, 0, 5]
    assert np.isfinite(ranking.facts["score"]).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", ["0", "1", "00 00", "10 00"])
def test_networks_with_silent_sources_and_unbacked_facts(method, rows):
    ranking = rank(Network.from_matrix(rows), method)
    assert np.isfinite(ranking.facts["score"]).all()
    assert np.isfinite(ranking.sources["trust"]).all()
    assert ranking.facts["votes"].is_monotonic_decreasing


tables = st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 4)), st.integers(0, 2), min_size=1)


@given(tables, st.sampled_from(METHODS))
def test_the_order_of_rows_changes_nothing(table, method):
    claims = [(*pair, value) for pair, value in table.items()]
    one, other = (rank(rows, method).facts.set_index(["object", "value"])["tier"] for rows in (claims, claims[::-1]))
    assert one.to_dict() == other.to_dict()
