import numpy as np
import pandas as pd
import pytest
from scipy import stats

import whyfore
from tests.model.worlds import graph, tidy, wander
from whyfore.graph.priors import normal
from whyfore.model.equations import Prior
from whyfore.model.hindsight import in_hindsight
from whyfore.model.pooling import DataSay


@pytest.mark.parametrize(("mean", "sd"), [(0.1, 0.05), (0.9, 0.2), (-0.6, 0.1), (0.3, 0.3)])
def test_a_gaussian_likelihood_is_recovered_from_under_a_heavy_tailed_prior(mean, sd):
    prior = Prior.of(0.8 * normal(0.4, 0.15) + 0.2 * normal(0.2, 0.8))
    grid = np.linspace(-4, 4, 8001)
    masses = (0.8 * stats.norm.pdf(grid, 0.4, 0.15) + 0.2 * stats.norm.pdf(grid, 0.2, 0.8)) * stats.norm.pdf(
        grid, mean, sd
    )
    draws = np.random.default_rng(0).choice(grid, 50_000, p=masses / masses.sum())
    overstated = DataSay(np.array([3 * mean]), np.array([10.0]))

    found = in_hindsight(overstated, [prior], [draws], np.array([50_000]))

    assert found.means[0] == pytest.approx(mean, abs=0.2 * sd)
    assert found.precisions[0] ** -0.5 == pytest.approx(sd, rel=0.15)


def test_records_that_never_meet_leave_an_edge_to_its_words():
    rng = np.random.default_rng(0)
    table = tidy({"rain": wander(rng, 160), "crops": wander(rng, 160)})
    step = table.groupby("indicator").cumcount()
    apart = pd.concat(
        [table[(table.indicator == "rain") & (step < 60)], table[(table.indicator == "crops") & (step >= 100)]]
    )

    edges = [whyfore.fit(graph(("rain", "crops", 1)), one, quick=True).edges() for one in (table, apart)]

    assert [one.words_only[0] for one in edges] == [False, True]
