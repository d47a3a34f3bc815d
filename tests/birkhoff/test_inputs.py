import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from whyfore import WhyforeError, birkhoff

JOBS = {
    "scale": birkhoff.scale,
    "project": birkhoff.project,
    "decompose": birkhoff.decompose,
    "match": birkhoff.match,
    "sample": lambda matrix: birkhoff.sample(allowed=matrix),
}
FAULTS = [(-2, "negative"), (np.nan, "missing"), (None, "missing"), (pd.NA, "missing"), (np.inf, "infinite")]


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(("entry", "word"), [*FAULTS, (-np.inf, "infinite"), ("lots", "'lots'")])
def test_a_bad_entry_is_named(job, entry, word):
    table = pd.DataFrame([[1, 1], [entry, 1]], ["a", "b"], ["x", "y"])
    if (job, word) == ("project", "negative"):
        assert JOBS[job](table).matrix[1, 0] == 0
        return
    with pytest.raises(WhyforeError, match=f"row 'b', column 'x' is {word}"):
        JOBS[job](table)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (sparse.csr_array([[0, 0, 0], [1, 0, -1.0]]), "row 1, column 2 is negative"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 2), "row 0, column 1 is missing"),
        ([[1, 2j], [1, 1]], "not a real number"),
        ([[1, 2], [3]], "differ in length"),
        ([1, 2], r"shape \(2,\)"),
        (np.empty((0, 3)), "empty"),
    ],
)
def test_other_shapes_of_bad_input(matrix, message):
    with pytest.raises(WhyforeError, match=message):
        birkhoff.scale(matrix)


def test_a_huge_logarithm_is_refused_with_the_way_to_forbid_a_cell():
    with pytest.raises(WhyforeError, match=r"row 0, column 1 .* -inf to forbid"):
        birkhoff.scale([[0, -1e30], [0, 0]], log=True)


def test_a_misspelt_label_in_the_sums_is_named():
    with pytest.raises(WhyforeError, match=r"'nort'\. Did you mean 'north'"):
        birkhoff.scale(pd.DataFrame(np.ones((2, 2)), ["north", "south"]), {"nort": 1, "south": 1})
