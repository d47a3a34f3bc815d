import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from whyfore import WhyforeError, birkhoff


@given(st.integers(1, 15), st.sampled_from(["chain", "projection", "permutations"]), st.integers(0, 2**32))
def test_the_terms_are_permutations_that_add_up_to_the_matrix(n, method, seed):
    matrix = birkhoff.sample(n, method=method, rng=seed)[0]
    result = birkhoff.decompose(matrix)
    assert result.converged
    assert len(result.weights) <= (n - 1) ** 2 + 1
    assert (np.sort(result.permutations, axis=1) == np.arange(n)).all()
    assert_allclose(np.tensordot(result.weights, np.eye(n)[result.permutations], 1), matrix, atol=1e-9)
    assert result.error == pytest.approx(np.abs(result.matrix - matrix).max(), abs=1e-14)


@pytest.mark.parametrize("seed", range(4))
def test_each_term_is_the_widest_that_brute_force_finds(seed):
    left = birkhoff.sample(5, rng=seed)[0].round(12)
    result, rows = birkhoff.decompose(left), np.arange(5)
    for weight, permutation in zip(result.weights, result.permutations, strict=True):
        assert weight == left[rows, list(itertools.permutations(rows))].min(axis=1).max()
        left[rows, permutation] -= weight


def test_whole_numbers_with_ties_give_a_schedule():
    hours = pd.DataFrame([[2, 1, 1], [1, 2, 1], [1, 1, 2]], ["Ada", "Bo", "Cy"], ["art", "maths", "music"])
    table = birkhoff.decompose(hours).table
    assert table.index.tolist() == [2, 1, 1]
    assert table.iloc[0].to_dict() == {"Ada": "art", "Bo": "maths", "Cy": "music"}


def test_rounded_sums_leave_a_reported_remainder():
    matrix = birkhoff.sample(6, rng=1)[0].round(3)
    with pytest.warns(birkhoff.ConvergenceWarning, match="left over"):
        result = birkhoff.decompose(matrix)
    assert not result.converged
    assert 0 < result.error == pytest.approx(np.abs(result.matrix - matrix).max())
    assert result.residual < 0.005


def test_the_terms_can_be_capped():
    result = birkhoff.decompose(birkhoff.sample(6, rng=1)[0], most_terms=3)
    assert len(result.weights) == 3
    assert result.residual == pytest.approx(1 - result.weights.sum())


def test_other_matrices_are_refused_with_the_lines_at_fault():
    with pytest.raises(WhyforeError, match="as far off as 3: see row 2; column 2"):
        birkhoff.decompose(np.diag([1, 1, 3]))
    with pytest.raises(WhyforeError, match="2 by 3"):
        birkhoff.decompose(np.ones((2, 3)))
