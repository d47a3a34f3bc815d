"""The monotonicity hint (Sill and Abu-Mostafa, NIPS 9): a penalty that suits any differentiable model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from whyfore.common.arrays import FloatArray, Seed
from whyfore.common.errors import InputError, unknown_name
from whyfore.monotone.columns import Signs, as_table, whole_number
from whyfore.monotone.density import KernelDensity
from whyfore.monotone.points import signed_points

STRENGTH, PAIRS, STEPS = 5000.0, 4000, 200
_ROUNDS, _WATCHED_A_ROUND = 5, 500
_PAIR_STEP = 0.1


class Differentiable(Protocol):
    """A model as a function of its parameter vector and inputs (rows, columns).

    It returns the outputs (rows,) and a function from weights (rows,) to the gradient of Σ weight · output by the
    parameters: the vector-Jacobian product of any automatic differentiation library.
    """

    def __call__(
        self, parameters: FloatArray, inputs: FloatArray, /
    ) -> tuple[FloatArray, Callable[[FloatArray], FloatArray]]: ...


@dataclass(frozen=True)
class Pairs:
    """A monotone function is at least as great on each row of `high` as on the same row of `low`."""

    low: FloatArray
    high: FloatArray

    def mean_squared_violation(self, function: Callable[[FloatArray], Any]) -> float:
        """The mean of max(0, f(low) − f(high))²."""
        return float(np.mean(np.maximum(np.asarray(function(self.low)) - function(self.high), 0) ** 2))


def hint_pairs(inputs: Any, signs: Signs, count: int = PAIRS, *, rng: Seed = 0) -> Pairs:
    """`count` pairs for each signed column, from a kernel density of `inputs`, which need no labels.

    The two points differ in that column alone: by a tenth of its standard deviation or, where it has few values, by the
    step from one value to the next.
    """
    table, generator = as_table(inputs), np.random.default_rng(rng)
    points, resolved = signed_points(table, signs)
    count, density = whole_number("The number of pairs", count, 1, 10**6), KernelDensity.of(table)
    lows, highs = [points[:0]], [points[:0]]
    for i in np.flatnonzero(resolved * np.ptp(points, axis=0)):
        low = density(count, generator)
        high = low.copy()
        if density.jitter[i]:
            high[:, i] += _PAIR_STEP * points[:, i].std() * resolved[i]
        else:
            values = np.unique(points[:, i])[:: resolved[i]]
            step = generator.integers(len(values) - 1, size=count)
            low[:, i], high[:, i] = values[step], values[step + 1]
        lows.append(low)
        highs.append(high)
    return Pairs(np.concatenate(lows), np.concatenate(highs))


def hint_penalty(model: Differentiable, parameters: FloatArray, pairs: Pairs) -> tuple[float, FloatArray]:
    """The mean of max(0, f(low) − f(high))² over `pairs`, and its gradient by the parameters."""
    if not len(pairs.low):
        return 0.0, np.zeros(len(parameters))
    (low, pull_low), (high, pull_high) = model(parameters, pairs.low), model(parameters, pairs.high)
    fall = np.maximum(np.asarray(low) - high, 0)
    weights = 2 * fall / len(fall)
    return float(np.mean(fall**2)), np.asarray(pull_low(weights)) - pull_high(weights)


def _squared(outputs: FloatArray, target: FloatArray) -> tuple[FloatArray, FloatArray]:
    return (outputs - target) ** 2, 2 * (outputs - target)


def _logistic(outputs: FloatArray, target: FloatArray) -> tuple[FloatArray, FloatArray]:
    return np.logaddexp(0, outputs) - target * outputs, expit(outputs) - target


_LOSSES = {"squared": _squared, "logistic": _logistic}


def fit_with_hint(
    model: Differentiable,
    start: FloatArray,
    inputs: FloatArray,
    target: FloatArray,
    pairs: Pairs,
    *,
    strength: float = STRENGTH,
    loss: Literal["squared", "logistic"] = "squared",
    decay: float = 0.0,
    steps: int = STEPS,
) -> FloatArray:
    """The parameters after at most `steps` of L-BFGS on: mean loss + strength · hint penalty + decay · ‖θ‖² / rows.

    For the logistic loss, outputs are log odds and the target is 0 or 1. Violations become small, not impossible.
    """
    if loss not in _LOSSES:
        raise unknown_name("loss", loss, _LOSSES)
    if not (0 <= strength < np.inf and 0 <= decay < np.inf):
        raise InputError(f"strength and decay must be finite and not negative. Got {strength!r} and {decay!r}.")
    inputs, target = np.asarray(inputs, float), np.asarray(target, float)
    if target.shape != inputs.shape[:1] or not (np.isfinite(target).all() and np.isfinite(inputs).all()):
        raise InputError("The inputs and the target must have the same number of rows, and no missing values.")

    def objective(parameters: FloatArray, watched: Pairs) -> tuple[float, FloatArray]:
        outputs, pull = model(parameters, inputs)
        if np.shape(outputs) != target.shape:
            raise InputError(f"The model must give one output a row, not an array of {np.shape(outputs)}.")
        losses, slopes = _LOSSES[loss](np.asarray(outputs), target)
        value = (losses.sum() + decay * parameters @ parameters) / len(target)
        gradient = (np.asarray(pull(slopes)) + 2 * decay * parameters) / len(target)
        hint, hint_gradient = hint_penalty(model, parameters, watched)
        share = strength * len(watched.low) / max(len(pairs.low), 1)
        return value + share * hint, gradient + share * hint_gradient

    # Most pairs obey the hint and add nothing. So each round looks at them all once, and adds the nearest to breaking
    # it to those that it works on.
    rounds = _ROUNDS if strength and len(pairs.low) else 1
    options = {"maxiter": -(-whole_number("steps", steps, 1, 10**6) // rounds)}
    parameters, chosen = np.asarray(start, float), np.zeros(0, int)
    for _ in range(rounds):
        if rounds > 1:
            margins = np.asarray(model(parameters, pairs.high)[0]) - model(parameters, pairs.low)[0]
            worst = np.argsort(margins)[:_WATCHED_A_ROUND]
            spread = np.linspace(0, len(margins) - 1, _WATCHED_A_ROUND).astype(int)
            chosen = np.union1d(chosen, np.r_[worst, spread])
        watched = Pairs(pairs.low[chosen], pairs.high[chosen])
        parameters = minimize(objective, parameters, (watched,), jac=True, method="L-BFGS-B", options=options).x
    return parameters
