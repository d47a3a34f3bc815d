from itertools import permutations

import numpy as np
import pytest

from tests.truth.oracle import random_matrices
from whyfore import WhyforeError, truth
from whyfore.truth.axioms import examine
from whyfore.truth.shapes import Shapes
from whyfore.truth.trial import Trial, as_operator

SMALLEST = "100 100 100 001 001 011"


def failing(report):
    return set(report.loc[~report["holds"], "axiom"])


def test_iterates_are_exact():
    found = truth.iterates("110 100 100 001 001 011", 200)
    assert found.facts[:3].tolist() == [[3, 2, 3], [11, 10, 11], [43, 42, 43]]
    assert found.sources[0].tolist() == [5, 3, 3, 3, 3, 5]
    assert found.facts[-1, 0] - found.facts[-1, 1] == 1
    assert found.facts[-1, 0] == (2 * 4**200 + 1) // 3


def test_proposition_1_gives_the_difference():
    rng = np.random.default_rng(0)
    for matrix in random_matrices(60, seed=7, largest=7):
        if not matrix.all():
            u, v = rng.choice(np.argwhere(matrix == 0))
            for n in (0, 1, 4, 30):
                assert truth.proposition_1(matrix, u, v, n).tolist() == truth.difference(matrix, u, v, n).tolist()


def test_the_condition_agrees_with_a_late_difference():
    cases = [(SMALLEST, 0, 1, False), (SMALLEST, 5, 0, True), ("0100 0100 0100 1100 0011 0011", 4, 0, False)]
    for rows, u, v, holds in cases:
        late, before = truth.difference(rows, u, v, 400), truth.iterates(rows, 400).facts[-1]
        assert all(late[j] < late[v] for j in range(len(late)) if j != v and before[j] <= before[v]) == holds
        assert truth.condition_holds(rows, u, v) == holds


@pytest.mark.parametrize(
    ("size", "counts"),
    [((4, 4), (317, 2536, 0, 1652, 0)), ((6, 3), (386, 3474, 3, 1160, 0)), ((5, 5), (5624, 70300, 3, 47275, 0))],
)
def test_the_conjecture_holds_to_four_by_four_and_fails_beyond(size, counts):
    found = truth.search_conjecture(*size, condition=size == (4, 4))
    assert (found.networks, found.adds, found.failing_adds, found.moves, found.failing_moves) == counts
    assert found.failing_conditions == (0 if size == (4, 4) else None)
    for example in found.counterexamples:
        assert examine(Trial.of(as_operator("usums"), example.network), "monotonicity")[1]


def test_the_smallest_counterexample():
    example = truth.search(6, 3).counterexample
    assert (str(example.network), example.network.backing.nnz) == (SMALLEST, 7)


@pytest.mark.parametrize(("size", "count"), [((3, 3), 36), ((2, 5), 34), ((4, 3), 87), ((3, 5), 190), ((1, 4), 5)])
def test_shapes_are_counted_and_located(size, count):
    shapes = Shapes(*size)
    assert shapes.matrices.shape == (count, *size)
    matrices = np.random.default_rng(0).random((30, *size)) < 0.5
    for matrix, shape, places in zip(matrices, *shapes.locate(matrices), strict=True):
        assert tuple(map(tuple, matrix)) in permutations(map(tuple, shapes.matrices[shape][:, places]))


@pytest.mark.parametrize(
    ("method", "fails"),
    [
        ("voting", {"source-coherence", "source-pos-resp"}),
        ("usums", {"monotonicity", "poi", "strong-independence", "source-pos-resp"}),
        ("sums", {"monotonicity", "pci", "poi", "strong-independence", "fresh-pos-resp", "source-pos-resp"}),
    ],
)
def test_the_checker_matches_the_theorems(method, fails):
    report = truth.check_axioms(method)
    assert failing(report) == fails
    assert (report["cases"][1:] > 0).all()  # voting ranks sources alike, so fact coherence never applies to it


def test_any_function_can_be_checked():
    def by_position(network):
        return np.arange(network.source_count), np.arange(network.fact_count)

    assert failing(truth.check_axioms(by_position)) >= {"symmetry", "unanimity", "groundedness", "fact-coherence"}
    example = truth.search(2, 2, by_position, "Groundedness").counterexample
    assert example.detail == "no source backs fact 1, yet it outranks fact 0"
    with pytest.raises(WhyforeError, match="returns two sequences"):
        truth.check_axioms(lambda network: None)


def test_the_general_search_tries_rivals_and_random_networks():
    assert truth.search(3, 2, "voting").counterexample is None
    assert len(set(truth.search(3, 3, "usums", "poi").counterexample.network.objects)) == 2
    assert truth.search(8, 8, "sums", "pci", trials=200).counterexample


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: truth.search(7, 7), "random trials"),
        (lambda: truth.search(5, 5, "voting"), "random trials"),
        (lambda: truth.search(0, 3), "at least one source"),
        (lambda: truth.search(2, 2, axiom="monotony"), "Did you mean 'monotonicity'"),
        (lambda: truth.check_axioms("voting", truth.Network.from_matrix(np.eye(41))), "at most 40"),
        (lambda: truth.iterates("11 1", 2), "all of one length"),
        (lambda: truth.iterates("11", 10**7), "1 GB"),
        (lambda: truth.difference("10", 0, 0, 1), "already backs"),
        (lambda: truth.difference("10", 0, 2, 1), "from 0 to 1"),
        (lambda: truth.Network.from_matrix("11", "aa"), "one object for each"),
        (lambda: truth.Network.from_matrix("11", [0, 0]), "two facts of one object"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(WhyforeError, match=message):
        call()
