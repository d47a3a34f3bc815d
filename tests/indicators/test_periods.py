import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore import WhyforeError
from whyfore.common.errors import LimitError
from whyfore.indicators import first_days, last_days, ordinals_of_days, parse_period, read_indicators, to_periods

SPELLINGS = {
    ("2019", "Y"): "2019|2019.0|FY2019|YR2019|2019 [YR2019]|2019*|2019 (p)|2019e|2019/20|2019/2020|2018-2020|2018–20",
    ("2019Q2", "Q"): "2019Q2|2019-Q2|2019 q2|Q2 2019|Q2-19|2Q19|2Q2019|T2 2019|2nd quarter 2019|2019 II|Apr-Jun 2019",
    ("2019-03", "M"): "2019-03|2019/3|2019M3|2019-M03|201903|03/2019|Mar 2019|MAR-19|2019 March|März 2019|mars 2019|"
    "marzo de 2019|2019年3月",
    ("2019-03-04", "W"): "2019-W10|2019W10|Week 10 2019|2019-03-04/2019-03-10|2019-03-03/2019-03-09",
    ("2019-03-15", "D"): "2019-03-15|2019/3/15|20190315|15/03/2019|3/15/2019|15.03.2019|15-Mar-19|March 15th, 2019|"
    "Friday, 15 March 2019|2019-03-15T23:59:00+03:00|3/15/19 1:00 PM|2019M03D15",
}


@pytest.mark.parametrize("period", SPELLINGS)
def test_the_usual_spellings(period):
    texts = SPELLINGS[period].split("|")
    assert {text: parse_period(text) for text in texts} == dict.fromkeys(texts, pd.Period(*period))


@pytest.mark.parametrize(
    "text", ["", "soon", "20019", "2019-13-01", "2019-02-30", "2019Q5", "2019-W54", "03/04/2019", "9999"]
)
def test_what_is_no_period_is_refused(text):
    with pytest.raises(WhyforeError):
        parse_period(text)


@given(st.integers(-200_000, 80_000), st.sampled_from("DWMQY"))
def test_ordinals_agree_with_pandas(day, frequency):
    period = pd.Period(ordinal=day, freq="D").asfreq(frequency)
    assert ordinals_of_days(day, frequency) == period.ordinal
    assert first_days(period.ordinal, frequency) == period.asfreq("D", "start").ordinal
    assert last_days(period.ordinal, frequency) == period.asfreq("D", "end").ordinal


@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)))
def test_week_numbers_agree_with_the_standard_library(date):
    assert parse_period(date.strftime("%G-W%V")) == pd.Period(date, "W")


def times_of(*texts, **options):
    frame = pd.DataFrame({"time": texts, "rain": np.arange(len(texts), dtype=float)})
    table = read_indicators(frame, **options).table.sort_values("value")
    assert len(table) == len(texts)
    return [str(period) for period in table.time]


@given(
    st.dates(datetime.date(1960, 1, 1), datetime.date(2020, 1, 1)),
    st.sampled_from(
        [("D", "D"), ("B", "D"), ("W-TUE", "W"), ("MS", "M"), ("BME", "M"), ("QS", "Q"), ("QE", "Q"), ("YE", "Y")]
    ),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %b %y", "%B %d, %Y", "%Y%m%d", "%Y-%m-%d %H:%M:%S"]),
    st.sets(st.integers(0, 23), max_size=5),
)
def test_dates_give_their_frequency_whatever_the_gaps(start, step, pattern, gaps):
    dates = pd.date_range(start, periods=24, freq=step[0]).delete(list(gaps))
    assert times_of(*dates.strftime(pattern)) == [str(period) for period in dates.to_period(step[1])]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("01/01/2020 01/02/2020 01/03/2020 01/04/2020 01/01/2021", "2020-01 2020-02 2020-03 2020-04 2021-01"),
        ("1/1/2020 2/1/2020 3/1/2020", "2020-01 2020-02 2020-03"),
        ("11/02/2020 12/02/2020 13/02/2020", "2020-02-11 2020-02-12 2020-02-13"),
        ("2020-01-15 2020-02-15 2020-04-15", "2020-01 2020-02 2020-04"),
        ("2020-01-09 2020-02-20 2020-03-12 2020-04-15", "2020-01 2020-02 2020-03 2020-04"),
        ("2020-01-01 2020-02 Mar-2020", "2020-01 2020-02 2020-03"),
        ("2010-11 2011-12 2012-13", "2010 2011 2012"),
        ("2011-11 2011-12 2012-01", "2011-11 2011-12 2012-01"),
        ("Dec-49 Jan-50 Feb-87", "1949-12 1950-01 1987-02"),
        ("43831 43862 43891", "2020-01 2020-02 2020-03"),
        ("1577836800000 1580515200000", "2020-01 2020-02"),
        ("1959 1959.25 1959.5", "1959Q1 1959Q2 1959Q3"),
        ("1959.042 1959.125 1959.208", "1959-01 1959-02 1959-03"),
        ("1871.09 1871.1 1871.11", "1871-09 1871-10 1871-11"),
        ("2014-W53 2015-W01", "2014-12-29/2015-01-04 2015-01-05/2015-01-11"),
    ],
)
def test_a_column_is_read_in_one_format(texts, expected):
    assert times_of(*texts.split()) == expected.split()


def test_day_and_month_in_doubt_ask_and_the_answer_settles_it(read, cells):
    text = "date,rain\n05/03/2020,1\n06/03/2020,2\n"
    with pytest.raises(WhyforeError, match=r'05/03/2020 on line 2.*\[files."table.csv"\].*date_format = "day first"'):
        read(text)
    assert cells(read(text, date_format="day first")) == {"rain": {"2020-03-05": 1, "2020-03-06": 2}}
    assert cells(read(text, date_format="%m/%d/%Y")) == {"rain": {"2020-05": 1, "2020-06": 2}}
    with pytest.raises(WhyforeError, match=r"line 2 and .* line 3|line 3 and .* line 2"):
        read("date,rain\n13/01/2020,1\n01/14/2020,2\n")


def test_the_monthly_reading_of_dates_is_reported(read):
    assert "read day first" in str(read("date,rain\n01/01/2020,1\n01/02/2020,2\n").receipt)


@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize(
    ("pattern", "slip"), [("{}", 20019), ("{}", 219), ("{}", 2109), ("{}-03", 20019), ("15/03/{}", 2919)]
)
def test_a_mistyped_year_is_refused_with_its_line(read, pattern, slip, place):
    years = [2015, 2016, 2017, 2018]
    years.insert(place, slip)
    with pytest.raises(WhyforeError, match=f"line {place + 2}: .*{slip}"):
        read("time,rain\n" + "".join(f"{pattern.format(year)},1\n" for year in years))


def test_a_mistyped_year_in_the_header_is_refused(read):
    with pytest.raises(WhyforeError, match="20019"):
        read("country,2016,2017,2018,20019,2020\nChad,1,2,3,4,5\n")


def test_ancient_years_can_be_cut_off(read, cells):
    text = "Entity,Year,people\nWorld,-10000,4\nWorld,0,200\nWorld,1900,1600\nWorld,1901,1610\n"
    with pytest.raises(LimitError, match='from = "1000"'):
        read(text)
    assert cells(read(text, from_=1900)) == {"people@World": {"1900": 1600, "1901": 1610}}


@pytest.mark.parametrize("numbered", [False, True])
def test_52_weeks_a_year_are_consecutive_and_continue_into_the_future(numbered):
    weeks = [(year, week) for year in range(2003, 2011) for week in range(52)]
    dates = [datetime.date(year, 1, 1) + datetime.timedelta(7 * week) for year, week in weeks]
    times = [f"{year}-W{week + 1}" for year, week in weeks] if numbered else dates
    data = read_indicators(pd.DataFrame({"time": times[:300], "cases": range(300)}))
    (series,) = data.series()
    assert series.weeks52
    assert series.values.tolist() == list(range(300))
    assert (np.diff(series.ordinals) == 1).all()
    periods = to_periods(series.ordinals[0] + np.arange(len(dates)), "W", weeks52=True)
    assert list(periods) == [pd.Period(date, "W") for date in dates]
    assert [len(data.select(until=period).values) for period in periods[:300:7]] == list(range(1, 301, 7))


def test_a_week_moved_by_a_holiday_keeps_its_place():
    dates = ["2020-12-06", "2020-12-13", "2020-12-20", "2020-12-28", "2021-01-03"]
    assert times_of(*dates) == [str(week) for week in pd.period_range("2020-12-06", periods=5, freq="W")]


def test_each_column_of_a_wide_table_has_its_own_frequency():
    frame = pd.DataFrame({"price": 1.0}, index=pd.date_range("2018-01-01", "2020-12-31"))
    frame["cpi"] = frame.price.where(frame.index.day == 1)
    frame["gdp"] = frame.price.where(frame.index.is_quarter_end)
    frame["survey"] = frame.price.where((frame.index.month == 10) & (frame.index.day == 1))
    assert {one.indicator: one.frequency for one in read_indicators(frame).series()} == {
        "price": "D",
        "cpi": "M",
        "gdp": "Q",
        "survey": "M",
    }


def test_a_longer_period_becomes_a_span_unless_finer_values_cover_it(read):
    text = "time,rain\n2018,1\n2019,9\n2019-01,2\n2019-02,3\n"
    table = read(text).table
    assert list(zip(table.time.astype(str), table.value, table.span, strict=True)) == [
        ("2018-06", 1, 12),
        ("2019-01", 2, 1),
        ("2019-02", 3, 1),
    ]
    assert read(text).receipt.dropped.lines.tolist() == ["3"]
    assert read(text, frequency="year").table.value.tolist() == [1, 9]


def test_a_frequency_and_a_rule_add_up_events(read, cells):
    text = "date,deaths\n2020-01-05 10:00,1\n2020-01-20 11:30,1\n2020-02-02 09:00,4\n"
    assert cells(read(text, frequency="month", duplicates="sum")) == {"deaths": {"2020-01": 2, "2020-02": 4}}
