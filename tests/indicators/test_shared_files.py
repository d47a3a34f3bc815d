"""Other people's files, read in place."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from whyfore.indicators import parse_period, read_indicators


def test_every_published_cell_reads_right_with_no_options(shared_data):
    expected = pd.read_csv(shared_data / "published" / "expected.csv", dtype=str, keep_default_na=False)
    for file, cells in expected.groupby("file"):
        table = read_indicators(shared_data / "published" / file).table
        for cell in cells.itertuples():
            own = table[(table.indicator == cell.indicator) & (table.region.fillna("") == cell.region)]
            (row,) = own[own.time == parse_period(cell.time)].itertuples()
            assert row.value == pytest.approx(float(cell.value.lstrip("<") or "nan"), nan_ok=True, rel=1e-12), cell
            assert row.censored == "<" * cell.value.startswith("<")
            assert row.span == (3 if file.startswith("faostat") else 1)


def test_every_case_reads_whole_from_its_file_and_from_slices_of_its_frame(shared_data):
    for path in sorted(shared_data.glob("cases/*/data.csv")):
        frame = pd.read_csv(path, dtype={"time": str})
        assert_frame_equal(read_indicators(path).table, read_indicators(frame).table)
        times = sorted(set(frame.time))
        for past in (times, times[-60:], times[20:32]):
            part = frame[frame.time.isin(past)].sort_values(
                [*frame.columns.intersection(["indicator", "region"]), "time"]
            )
            data = read_indicators(part.sample(frac=1, random_state=0))
            assert data.table.value.tolist() == part.value.tolist()
            assert len(np.unique(data.ordinals)) == np.ptp(data.ordinals) + 1 == len(past)
            pairs = zip(data.table.time[::37], part.time[::37], strict=True)
            assert all(period == pd.Period(text, period.freq) for period, text in pairs)
