"""The compiled objective and its optimiser, against double-precision numpy and scipy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize

from whyfore.monotone.descent import descend
from whyfore.monotone.design import Design, distinct_rows, in_blocks
from whyfore.monotone.objective import LOGISTIC, PINBALL, SQUARED, add_penalty, misfit
from whyfore.monotone.ramps import quantile_knots, ramp_basis


def set_up(loss, count=70, groups=3, planes=2):
    rng = np.random.default_rng(loss)
    inputs = np.column_stack([rng.lognormal(size=count), rng.normal(size=count), rng.integers(2, size=count)])
    target = rng.integers(3, size=count) * 1.0 if loss == LOGISTIC else np.tanh(inputs[:, 1]) + rng.normal(size=count)
    rows = distinct_rows(inputs, target, rng.uniform(0.5, 2, count))
    design = Design(rows, np.array([1, 0, 1]), groups, planes, 4, 2 if loss == LOGISTIC else 1)
    theta = rng.normal(scale=0.5, size=design.size)
    theta[design.first_offset : -1] = np.sort(theta[design.first_offset : -1])[::-1]
    return rows, design, design.problem(rows, loss, 0.8), theta


def plain_loss(theta, rows, design, problem):
    scores = design.network(theta[None], True, 0.0, 1.0)(rows.inputs)
    if problem.loss == LOGISTIC:
        above = rows.target[:, None] > np.arange(2)
        return rows.weights @ np.logaddexp(0, np.where(above, -scores, scores)).sum(axis=1)
    miss, width = rows.target - scores[:, 0], problem.rounding
    if problem.loss == SQUARED:
        return rows.weights @ miss**2 / 2
    huber = np.where(abs(miss) < width, miss**2 / (2 * width), abs(miss) - width / 2)
    return rows.weights @ (huber / 2 + (problem.level - 0.5) * miss)


@pytest.mark.parametrize(("loss", "count"), [(SQUARED, 70), (SQUARED, 1100), (PINBALL, 70), (LOGISTIC, 70)])
def test_loss_and_gradient_match_the_predicting_network(loss, count):
    rows, design, problem, theta = set_up(loss, count)
    gradient = np.empty_like(theta)

    value = misfit(theta, problem, in_blocks(rows.weights), gradient, np.empty_like(problem.target))

    assert value == pytest.approx(plain_loss(theta, rows, design, problem), rel=1e-5)
    expected = approx_fprime(theta, plain_loss, 1e-7, rows, design, problem)
    assert_allclose(gradient, expected, atol=2e-5 * abs(expected).max())


def test_penalty_gradient_matches_differences():
    _, _, problem, theta = set_up(SQUARED)
    strengths, gradient = np.array([2.0, 5.0]), np.zeros_like(theta)

    add_penalty(theta, problem, strengths, gradient)

    expected = approx_fprime(theta, lambda t: add_penalty(t, problem, strengths, np.zeros_like(t)), 1e-7)
    assert_allclose(gradient, expected, atol=1e-5)


def test_descent_reaches_scipys_bounded_minimum_of_a_convex_case():
    rows, design, problem, theta = set_up(SQUARED, groups=1, planes=1)
    strengths, bounds = np.array([1.0, 1.0]), design.bounds(0.05, 2.7)
    theta = np.clip(theta, *bounds)

    def objective(t):
        return plain_loss(t, rows, design, problem) + add_penalty(t, problem, strengths, np.zeros_like(t))

    best = minimize(objective, theta, bounds=bounds.T).fun
    diagonal = design.inverse_curvatures(70, SQUARED, strengths)
    descend(theta, bounds, diagonal, problem, in_blocks(rows.weights), strengths, 200)

    assert objective(theta) == pytest.approx(best, rel=2e-3)
    assert (theta >= bounds[0]).all()


def test_hard_form_is_the_min_of_maxima_and_the_smooth_form_stays_near_it():
    rows, design, _, theta = set_up(SQUARED)
    theta[design.first_ramp : -1] = 0
    hard, smooth = (design.network(theta[None], form, 0.0, 1.0) for form in (False, True))
    warped = np.array([*(warp(x) for warp, x in zip(hard.warps, rows.inputs.T, strict=True)), np.ones(70)])

    assert_allclose(hard(rows.inputs)[:, 0], (hard.planes[0] @ warped).max(axis=1).min(axis=0))
    gap = (smooth(rows.inputs) - hard(rows.inputs)) / smooth.tau
    assert -np.log(3) <= gap.min() < gap.max() <= np.log(2)


@given(st.lists(st.floats(-1e6, 1e6, width=32), min_size=1, max_size=60), st.integers(1, 10))
def test_ramps_span_the_data_and_rebuild_it(values, intervals):
    values = np.array(values)
    knots = quantile_knots(np.append(values, np.nan), intervals)

    assert len(knots) <= intervals + 1
    assert (np.diff(knots) > 0).all()
    assert_allclose(knots[0] + ramp_basis(values, knots) @ np.diff(knots), values, atol=1e-6)


def test_a_common_value_does_not_use_up_the_knots():
    assert len(quantile_knots(np.r_[np.zeros(900), np.arange(1.0, 101)], 8)) >= 5
