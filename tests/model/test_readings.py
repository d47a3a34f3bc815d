import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import whyfore
from tests.model.worlds import tidy
from whyfore.indicators import to_periods
from whyfore.model.readings import align
from whyfore.model.scales import Scale
from whyfore.model.timeline import choose_frequency


def aligned(values, start, freq, covers, step):
    [series] = whyfore.read_indicators(tidy({"x": np.array(values, float)}, start, freq)).series()
    found = align(series, covers, step, False)
    return to_periods(found.ordinals, step).astype(str).tolist(), found.values.tolist(), found.width


@pytest.mark.parametrize(("covers", "expected"), [("mean", [2, 5]), ("total", [6, 15]), ("point", [3, 6])])
def test_finer_values_are_aggregated_and_an_unfinished_step_is_left_out(covers, expected):
    times, values, _ = aligned(range(1, 8), "2020-01", "M", covers, "Q")

    assert times == ["2020Q1", "2020Q2"] and values == pytest.approx(expected)


def test_days_are_totalled_by_month():
    assert aligned(np.ones(70), "2020-01-01", "D", "total", "M")[1] == pytest.approx([31, 29])


@pytest.mark.parametrize(
    ("covers", "expected"),
    [
        ("mean", (["2019-12", "2020-12"], [12, 24], 12)),
        ("total", (["2019-12", "2020-12"], [1, 2], 12)),
        ("point", (["2019-07", "2020-07"], [12, 24], 1)),
    ],
)
def test_a_year_among_months(covers, expected):
    assert aligned([12, 24], "2019", "Y", covers, "M") == expected


@pytest.mark.parametrize(("freq", "start"), [("D", "2020-02-25"), ("M", "2020-01"), ("Q", "2020Q1"), ("Y", "2020")])
def test_values_at_the_step_stay_where_they_are(freq, start):
    table = tidy({"x": np.arange(9.0)}, start, freq)

    assert aligned(table.value, start, freq, "total", freq) == (table.time.tolist(), table.value.tolist(), 1)


@pytest.mark.parametrize(("freqs", "expected"), [("DM", "M"), ("DDM", "D"), ("MYY", "M"), ("QY", "Q"), ("Y", "Y")])
def test_the_default_step(freqs, expected):
    parts = (tidy({f"x{i}": np.arange(40.0)}, "2020-01-01", freq) for i, freq in enumerate(freqs))

    assert choose_frequency(None, whyfore.Indicators.combine(map(whyfore.read_indicators, parts))) == expected


@given(
    st.sampled_from(["none", "sqrt", "log", "logit"]), st.sampled_from([1, -1]), st.floats(2, 10), st.floats(-1e6, 1e6)
)
def test_scales_invert_and_never_leave_their_bounds(transform, direction, value, score):
    seen = np.array([2, 2.5, 4, 9.0])
    scale = Scale.around(seen, "amount", 2, 10, transform).standardised(seen, None, direction)

    assert_allclose(scale.values(scale.scores(value)), value)
    assert 2 <= scale.values(score) <= 10
    assert_allclose((scale.scores(value + 1e-7) - scale.scores(value)) / 1e-7, scale.slopes(value), rtol=1e-3)
