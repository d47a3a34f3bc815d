"""Dekads, and periods given by a start and an end."""

import numpy as np
import pandas as pd
import pytest

from whyfore import WhyforeError
from whyfore.indicators import read_indicators
from whyfore.model.readings import align
from whyfore.model.timeline import choose_frequency

DAYS = pd.Series(pd.date_range("2019-11-01", "2020-04-30"))


def parts_of_months(length):
    """The first and last day of each, found by grouping the days of the calendar."""
    part = np.minimum((DAYS.dt.day - 1) // length, 30 // length - 1)
    return DAYS.groupby([DAYS.dt.to_period("M"), part]).agg(["min", "max"]).reset_index(drop=True)


def covered(data):
    (series,) = data.series()
    days = (series.first_days().astype("M8[D]"), series.last_days().astype("M8[D]"))
    return [f"{first} {last}" for first, last in zip(*days, strict=True)]


DEKADS = {
    "first day": lambda first, last: {"date": first},
    "last day": lambda first, last: {"date": last.dt.strftime("%d/%m/%Y")},
    "middle day": lambda first, last: {"date": first + pd.Timedelta(days=4)},
    "both days": lambda first, last: {"start_date": first, "end_date": last},
    "label": lambda first, last: {"period": first.dt.strftime("%Y-%m-D") + (first.dt.day // 10 + 1).astype(str)},
    "of the month": lambda first, last: {
        "year": first.dt.year,
        "month": first.dt.month,
        "dekad": first.dt.day // 10 + 1,
    },
    "of the year": lambda first, last: {"year": first.dt.year, "dekad": first.dt.month * 3 + first.dt.day // 10 - 2},
}


@pytest.mark.parametrize(("length", "form"), [*((10, form) for form in DEKADS), (5, "first day"), (15, "last day")])
def test_parts_of_months_cover_their_days_and_add_up_to_months(read, length, form):
    parts = parts_of_months(length)
    rain = (parts["max"] - parts["min"]).dt.days + 1  # a millimetre a day
    data = read(pd.DataFrame({**DEKADS[form](parts["min"], parts["max"]), "rain": rain}).to_csv(index=False))

    assert covered(data) == [f"{first:%F} {last:%F}" for first, last in parts.to_numpy().astype("M8[s]").tolist()]
    assert data.receipt.series[["first", "last", "gaps"]].to_numpy().tolist() == [["2019-11-01", "2020-04-30", 0]]
    assert choose_frequency(None, data) == "M"
    assert align(next(data.series()), "total", "M", False).values == pytest.approx([30, 31, 31, 29, 31, 30])


def test_a_monthly_column_beside_dekads_stays_monthly_and_weeks_stay_weeks():
    first = parts_of_months(10)["min"]
    data = read_indicators(
        pd.DataFrame({"date": first, "rain": 1.5, "price": np.where(first.dt.day == 1, 2.5, np.nan)})
    )
    assert [(key.indicator, key.frequency) for key in data.keys] == [("price", "M"), ("rain", "D")]
    for step in (7, 14):
        assert read_indicators(pd.DataFrame({"date": DAYS[::step], "rain": 1.5})).keys[0].frequency == "W"


@pytest.mark.parametrize(
    ("rows", "frequency", "expected"),
    [
        ("2020-02-01,2020-05-31 2020-10-01,2020-12-31", "M", ["2020-02-01 2020-05-31", "2020-10-01 2020-12-31"]),
        ("2020-01-01,2020-03-31 2020-07-01,2020-09-30", "Q", ["2020-01-01 2020-03-31", "2020-07-01 2020-09-30"]),
        ("2020-01-01,2020-02-01 2020-02-01,2020-03-01", "M", ["2020-01-01 2020-01-31", "2020-02-01 2020-02-29"]),
        ("2020-01-01,2020-02-01 2020-03-01,2020-04-01", "M", ["2020-01-01 2020-02-29", "2020-03-01 2020-04-30"]),
        ("2020-01,2020-02 2020-03,", "M", ["2020-01-01 2020-02-29", "2020-03-01 2020-03-31"]),
        ("06/01/2020,12/01/2020 13/01/2020,19/01/2020", "W", ["2020-01-06 2020-01-12", "2020-01-13 2020-01-19"]),
        ("2020-01-06,2020-01-12 2020-01-07,2020-01-13", "D", ["2020-01-06 2020-01-12", "2020-01-07 2020-01-13"]),
        ("2020-01-15,2020-01-15 2020-02-15,2020-02-15", "M", ["2020-01-01 2020-01-31", "2020-02-01 2020-02-29"]),
        ("2020-01-01,2020-01-31 2020-02-01,9999-12-31", "M", ["2020-01-01 2020-01-31", "2020-02-01 2020-02-29"]),
        ("2015,2017 2018,2018", "Y", ["2015-01-01 2017-12-31", "2018-01-01 2018-12-31"]),
    ],
)
@pytest.mark.parametrize("header", ["start_date,end_date", "From,To", "reference_period_start,reference_period_end"])
def test_a_start_and_an_end_give_one_period(read, header, rows, frequency, expected):
    data = read(f"{header},people\n" + "".join(f"{row},1.5\n" for row in rows.split()))
    assert (data.names, data.keys[0].frequency, covered(data)) == (("people",), frequency, expected)


def test_a_value_is_not_known_before_its_end(read):
    text = "start_date,end_date,people\n2020-01-01,2020-02-29,5\n2020-03-01,2020-06-30,7\n"
    assert read(text).select(until="2020-04").values.tolist() == [5]
    assert read(text, time_column="start_date").select(until="2020-04").values.tolist() == [5, 7]
    with pytest.raises(WhyforeError, match="line 3: '2020-03-01 to 2019-06-30' is not a period"):
        read(text.replace("2020-06", "2019-06"))


def test_events_that_are_added_up_count_where_they_start(read, cells):
    text = "date_start,date_end,deaths\n2020-01-30,2020-02-03,1\n2020-01-05,2020-01-05,2\n2020-02-09,2020-02-10,4\n"
    data = read(text, frequency="month", duplicates="sum")
    assert (cells(data), data.spans.max()) == ({"deaths": {"2020-01": 3, "2020-02": 4}}, 1)


@pytest.mark.parametrize(
    "text", ["```csv\nyear,rain\n2019,1\n2020,2\n```\n", "| year | rain |\n|---|--:|\n| 2019 | 1 |\n| 2020 | 2 |\n"]
)
def test_markdown_is_not_data(read, cells, text):
    assert cells(read(text)) == {"rain": {"2019": 1, "2020": 2}}


def test_a_shuffled_wide_table_keeps_each_value_with_its_row():
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([range(2000, 2010), list("dbca")], names=["year", "region"])
    wide = (
        pd.DataFrame(rng.random((40, 3)), index, ["rain", "aid", "price"]).reset_index().sample(frac=1, random_state=0)
    )
    long = wide.melt(["year", "region"], var_name="indicator").sort_values(["indicator", "region", "year"])
    assert read_indicators(wide).values.tolist() == long.value.tolist()
    chosen = read_indicators(wide, regions=["d", "a"], indicators=["rain", "aid"])
    assert chosen.values.tolist() == long.query("region in ['a', 'd'] and indicator != 'price'").value.tolist()
