import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linear_sum_assignment, minimize

from tests.birkhoff.oracles import sum_equations
from whyfore import birkhoff


def test_agrees_with_a_general_solver():
    target, rows, columns = np.random.default_rng(0).standard_normal((3, 4)), [1, 2, 3], [0.5, 2, 2.5, 1]
    equations, sums = sum_equations((3, 4))[:-1], np.append(rows, columns)[:-1]
    solved = minimize(
        lambda x: ((x - target.ravel()) ** 2).sum(),
        np.ones(12),
        bounds=[(0, None)] * 12,
        constraints={"type": "eq", "fun": lambda x: equations @ x - sums},
        tol=1e-13,
    )
    assert_allclose(birkhoff.project(target, rows, columns).matrix.ravel(), solved.x, atol=1e-6)


@given(st.integers(0, 2**32), st.sampled_from([0, 0.01, 1, 100, 1e5]), st.sampled_from([0, 4]))
def test_the_result_carries_its_proof_of_optimality(seed, spread, decades):
    rng = np.random.default_rng(seed)
    target = spread * rng.standard_normal(rng.integers(1, 40, 2))
    rows, columns = (10 ** rng.uniform(-decades, 0, size) * (np.arange(size) != 3) for size in target.shape)
    columns *= rows.sum() / columns.sum()
    result = birkhoff.project(target, rows, columns)
    assert result.converged
    assert_allclose(result.matrix.sum(axis=1), rows, atol=1e-9)
    assert_allclose(result.matrix.sum(axis=0), columns, atol=1e-8)
    assert_allclose(result.matrix, (target + result.row_shifts[:, None] + result.column_shifts).clip(0), atol=1e-8)


def test_projecting_again_or_adding_constants_changes_nothing():
    rng = np.random.default_rng(1)
    target = rng.standard_normal((30, 30))
    nearest = birkhoff.project(target).matrix
    assert_allclose(birkhoff.project(nearest).matrix, nearest, atol=1e-8)
    assert_allclose(birkhoff.project(target + 1e3 * rng.random((30, 1)) - rng.random(30)).matrix, nearest, atol=1e-8)


def test_a_far_target_lands_on_the_best_assignment():
    target = np.random.default_rng(2).random((20, 20))
    assert_allclose(birkhoff.project(1e9 * target).matrix[linear_sum_assignment(-target)], 1, atol=1e-8)
