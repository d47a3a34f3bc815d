"""Models that earlier releases saved still open, and predict what they did then."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from whyfore.monotone import load

FARMS = pd.DataFrame({"rain": [0.2, 0.9, np.nan], "pests": [0.7, 0.1, 0.4], "soil": ["sand", "clay", "clay"]})
PREDICTED = {
    "mean": [-0.297243, 1.203808, 0.300204],
    "quantiles": [[-0.366861, -0.190494], [1.158593, 1.279846], [0.266127, 0.445873]],
    "classes": [[0.00107, 0.0, 0.99893], [0.0, 1.0, 0.0], [0.936221, 0.063544, 0.000235]],
}


@pytest.mark.parametrize("kind", PREDICTED)
def test_version_1(kind):
    model = load(Path(__file__).parent / f"saved/version-1-{kind}.json")

    assert_allclose((model.predict_proba if kind == "classes" else model.predict)(FARMS), PREDICTED[kind], atol=1e-5)
    if kind == "classes":
        assert model.predict(FARMS).tolist() == ["poor", "good", "fair"]
