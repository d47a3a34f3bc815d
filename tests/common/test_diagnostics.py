import arviz
import numpy as np
import pytest
from scipy.signal import lfilter

from whyfore.common.diagnostics import effective_draws, rhat


@pytest.mark.parametrize("memory", [0.0, 0.6, 0.95])
@pytest.mark.parametrize("tied", [False, True])
def test_diagnostics_match_arviz(memory, tied):
    draws = lfilter([1], [1, -memory], np.random.default_rng(1).normal(size=(4, 1000)))
    draws = draws.round() if tied else draws

    assert effective_draws(draws) == pytest.approx(float(arviz.ess(draws)), rel=0.02)
    assert rhat(draws) == pytest.approx(float(arviz.rhat(draws)), abs=1e-9)


def test_chains_that_disagree_are_caught_and_a_constant_is_not():
    draws = np.random.default_rng(2).normal(size=(2, 200, 3))
    draws[0, :, 1] += 3
    draws[..., 2] = 7

    assert (rhat(draws) > 1.1).tolist() == [False, True, False]
    assert effective_draws(draws)[1] < 10
    assert effective_draws(draws)[2] == 400
