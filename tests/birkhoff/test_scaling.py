import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from benchmarks.bench_birkhoff import scaling_cases
from tests.birkhoff.oracles import largest_possible
from whyfore import WhyforeError, birkhoff

seeds = st.integers(0, 2**32)


def assert_is_the_scaling(result, scores, rows, columns):
    """The right sums and the form diag(a) A diag(b) leave only one matrix."""
    matrix = result.table.to_numpy()
    assert result.converged
    assert_allclose(matrix.sum(axis=1), rows, rtol=1e-9)
    assert_allclose(matrix.sum(axis=0), columns, rtol=1e-9)
    rebuilt = scores + result.log_row_factors[:, None] + result.log_column_factors
    rebuilt[tuple(result.forced_zeros.T)] = -np.inf
    assert_allclose(matrix, np.exp(rebuilt), rtol=1e-6, atol=1e-250)


def test_two_by_two_has_a_closed_form():
    first = np.sqrt(3 * 11) / (np.sqrt(3 * 11) + np.sqrt(5 * 7))
    assert birkhoff.scale([[3, 5], [7, 11]]).matrix[0, 0] == pytest.approx(first, abs=1e-9)


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_hessenberg_rows_halve(layout):
    result = birkhoff.scale(layout(np.triu(np.ones((30, 30)), -1)))
    assert sparse.issparse(result.matrix) == (layout is not np.array)
    assert_allclose(result.table.iloc[5, 4:], [*0.5 ** np.arange(1, 26), 0.5**25], atol=1e-8)


def test_cells_on_no_matching_are_zeroed_and_reported():
    result = birkhoff.scale(np.triu(np.ones((4, 4))))
    assert_array_equal(result.matrix, np.eye(4))
    assert_array_equal(result.forced_zeros.T, np.triu_indices(4, 1))


def test_every_benchmark_case_converges():
    for name, matrix, log in scaling_cases(np.random.default_rng(0)):
        scaled = birkhoff.scale(matrix, log=log).matrix
        assert_allclose([scaled.sum(axis=0), scaled.sum(axis=1)], 1, rtol=1e-9, err_msg=name)


@given(seeds, st.sampled_from([0.1, 10, 1e3, 1e6]), st.sampled_from([0, 2, 10]), st.booleans())
def test_any_spread_shape_zeros_and_sums(seed, spread, decades, as_sparse):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 25, 2)
    allowed = rng.random(shape) < rng.uniform(0.2, 1.3)
    allowed[0, 0] = True
    witness = allowed * 10 ** rng.uniform(-decades, 0, shape)
    scores = np.where(allowed, spread * rng.standard_normal(shape), -np.inf)
    given_as = sparse.coo_array((scores[allowed], np.nonzero(allowed)), shape=shape) if as_sparse else scores
    sums = witness.sum(axis=1), witness.sum(axis=0)
    assert_is_the_scaling(birkhoff.scale(given_as, *sums, log=True), scores, *sums)


@given(seeds)
def test_refusals_and_forced_zeros_agree_with_linear_programming(seed):
    rng = np.random.default_rng(seed)
    allowed = rng.random((3, 4)) < 0.6
    rows, columns = (0.1 * rng.multinomial(6, np.ones(size) / size) for size in allowed.shape)
    largest = largest_possible(allowed, rows, columns)
    if largest is not None:
        assert_array_equal(birkhoff.scale(allowed, rows, columns).matrix > 0, largest > 1e-9)
        return
    with pytest.raises(birkhoff.ImpossibleError) as caught:
        birkhoff.scale(allowed, rows, columns)
    named_rows, named_columns = list(caught.value.rows), list(caught.value.columns)
    excess = rows[named_rows].sum() - columns[named_columns].sum()
    usable = allowed & np.outer(rows, columns).astype(bool)
    if excess > 0:
        assert not np.delete(usable[named_rows], named_columns, axis=1).any()
    else:
        assert excess < 0
        assert not np.delete(usable[:, named_columns], named_rows, axis=0).any()


def test_very_sharp_scores_give_the_best_assignment():
    scores = np.random.default_rng(1).random((40, 40))
    best = linear_sum_assignment(-scores)
    assert_allclose(birkhoff.scale(scores * 1e7, log=True).matrix[best], 1, atol=1e-8)


def test_a_long_thin_sparse_matrix_converges():
    rng = np.random.default_rng(0)
    band = sparse.diags_array([rng.uniform(0.1, 1, 3000 - abs(k)) for k in (-1, 0, 1)], offsets=(-1, 0, 1))
    assert birkhoff.scale(band).error < 1e-9


@pytest.mark.parametrize("unit", [1e-300, 1e140])
def test_units_change_nothing(unit):
    matrix = np.random.default_rng(0).random((5, 5))
    assert_allclose(birkhoff.scale(matrix * unit, 1e9).matrix, 1e9 * birkhoff.scale(matrix).matrix, rtol=1e-8)


def test_sums_go_by_label_and_the_input_is_left_alone():
    table = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], ["north", "south"], ["men", "women"])
    result = birkhoff.scale(table, {"south": 7, "north": 3}, pd.Series({"women": 6, "men": 4}))
    pd.testing.assert_frame_equal(result.table, table)
    birkhoff.scale(table, log=True)
    assert table.to_numpy().tolist() == [[1, 2], [3, 4]]


def test_a_tolerance_out_of_reach_is_reported():
    with pytest.warns(birkhoff.ConvergenceWarning):
        result = birkhoff.scale(np.random.default_rng(0).random((30, 30)), tolerance=1e-30)
    assert not result.converged
    assert 0 < result.error < 1e-12


def test_an_impossible_pattern_names_the_smallest_fault():
    table = pd.DataFrame([[1, 0, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1], [1, 1, 1, 1]], list("abcd"), list("wxyz"))
    with pytest.raises(WhyforeError, match="rows 'a' and 'b' must add up to 2, but can use only column 'w'"):
        birkhoff.scale(table)


def test_unequal_totals_show_both():
    with pytest.raises(WhyforeError, match=r"add up to 3 but the column sums to 3\.5"):
        birkhoff.scale(np.ones((2, 2)), [1, 2], [1, 2.5])
