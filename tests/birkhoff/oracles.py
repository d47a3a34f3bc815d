"""Slow, plain answers that share no code with the toolkit."""

import itertools

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import linprog


def permanent(matrix):
    """Glynn's formula."""
    n = len(matrix)
    if n == 0:
        return 1.0
    signs = 1 - 2 * (np.arange(2 ** (n - 1))[:, None] >> np.arange(n) & 1)
    return signs.prod(axis=1) @ (signs @ matrix).prod(axis=1) / 2 ** (n - 1)


def all_matchings(weights, row_alone, column_alone):
    """Every partial matching, as each row's column or -1, with its weight."""
    height, width = weights.shape
    for choice in itertools.product(range(-1, width), repeat=height):
        taken = [column for column in choice if column >= 0]
        if len(set(taken)) == len(taken):
            pairs = np.prod([weights[i, j] if j >= 0 else row_alone[i] for i, j in enumerate(choice)])
            yield choice, pairs * np.prod(np.delete(column_alone, taken))


def enumerated_probabilities(weights, row_alone, column_alone):
    """None if no matching has any weight."""
    table = np.zeros((len(weights), weights.shape[1] + 1))
    for choice, weight in all_matchings(weights, row_alone, column_alone):
        table[np.arange(len(weights)), choice] += weight
    return table[:, :-1] / table[0].sum() if table.any() else None


def sum_equations(shape):
    return np.vstack([np.kron(np.eye(shape[0]), np.ones(shape[1])), np.kron(np.ones(shape[0]), np.eye(shape[1]))])


def largest_possible(allowed, rows, columns):
    """The largest value of each cell, by linear programming; None if no matrix has these sums."""
    bounds = [(0, None if free else 0) for free in allowed.ravel()]
    largest = []
    for cell in np.eye(allowed.size):
        solved = linprog(-cell, A_eq=sum_equations(allowed.shape), b_eq=np.append(rows, columns), bounds=bounds)
        if not solved.success:
            return None
        largest.append(-solved.fun)
    return np.reshape(largest, allowed.shape)


def rejection_draws(inside, tries, rng):
    """Uniform matrices with the sums and zeros of `inside`: points of a box in their plane that are non-negative."""
    free = inside.ravel() > 0
    basis = null_space(sum_equations(inside.shape)[:, free])
    centre = inside.ravel()[free]
    ends = [
        [sign * linprog(sign * axis, A_ub=-basis, b_ub=centre, bounds=(None, None)).fun for sign in (1, -1)]
        for axis in np.eye(basis.shape[1])
    ]
    points = centre + rng.uniform(*np.transpose(ends), (tries, basis.shape[1])) @ basis.T
    points = points[(points >= 0).all(axis=1)]
    draws = np.zeros((len(points), inside.size))
    draws[:, free] = points
    return draws.reshape(-1, *inside.shape)
