"""The same posterior in NumPyro, for equations without unknown values: a peer for speed, and an oracle."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro import distributions
from numpyro.infer import MCMC, NUTS

from whyfore.graph.priors import SCORES
from whyfore.model.equations import STRETCH, Equation, Prior, System

numpyro.enable_x64()


def sampler(systems: Sequence[System]) -> MCMC:
    """Two chains of 500 draws after 500 of warm-up. The site `strengths` holds every term's, in order."""

    def model() -> None:
        equations = [(equation, system.values) for system in systems for equation in system.equations]
        strengths = [_rows(f"equation {number}", *pair) for number, pair in enumerate(equations)]
        numpyro.deterministic("strengths", jnp.concatenate(strengths))

    return MCMC(
        NUTS(model), num_warmup=500, num_samples=500, num_chains=2, chain_method="sequential", progress_bar=False
    )


def _parameters(name: str, priors: Sequence[Prior]) -> jax.Array:
    scores = numpyro.sample(name, distributions.Normal().expand([len(priors)]).to_event())
    for place, prior in enumerate(priors):
        if prior.logs is not None:
            numpyro.factor(f"{name}, {place}", jnp.interp(scores[place], SCORES, prior.logs) + scores[place] ** 2 / 2)
    centres, spreads = np.array([prior[:2] for prior in priors]).T
    tabled = np.array([prior.logs is not None for prior in priors])
    return centres + spreads * jnp.where(tabled, STRETCH * jnp.sinh(scores / STRETCH), scores)


def _rows(name: str, equation: Equation, values: np.ndarray) -> jax.Array:
    parameters, order = _parameters(name, equation.priors), len(equation.memory)
    times = np.arange(equation.start, equation.stop)
    own = (
        values[equation.series, times] - parameters[1 + order :][: len(equation.features)] @ equation.features[:, times]
    )
    for term, place in zip(equation.terms, equation.strength_places, strict=True):
        weights = jax.nn.softmax(parameters[place + 1 :][: len(term.delays)]) @ term.shapes
        own -= (
            parameters[place]
            * weights
            @ values[term.source, times - np.arange(term.first_lag, term.last_lag + 1)[:, None]]
        )
    # Levinson's recursion: row k predicts from k earlier values.
    partials, memories = jnp.tanh(parameters[1 : 1 + order]), [jnp.zeros(order)]
    for k in range(order):
        memories.append(memories[-1].at[:k].add(-partials[k] * memories[-1][:k][::-1]).at[k].set(partials[k]))
    kept = jnp.append(jnp.cumprod((1 - partials**2)[::-1])[::-1], 1)
    deviations = jnp.sqrt((equation.floor**2 + jnp.exp(2 * parameters[0])) / kept)
    known = np.minimum(np.arange(len(times)), order)
    earlier = own[np.maximum(np.arange(len(times))[:, None] - np.arange(1, order + 1), 0)]
    expected = (jnp.array(memories)[known] * earlier).sum(axis=1)
    numpyro.factor(
        f"{name} rows", distributions.Normal(expected, deviations[known] / equation.weights[times]).log_prob(own).sum()
    )
    return parameters[np.array(equation.strength_places, dtype=int)]
