"""Numbers, gaps and repeats, however the file was saved."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from whyfore import WhyforeError
from whyfore.indicators import extraction, read_indicators


def values_of(*texts, **options):
    return read_indicators(pd.DataFrame({"time": range(2000, 2000 + len(texts)), "value": texts}), **options).table


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "-.18": -0.18, "1e3": 1000, "1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,5": 1234.5, "1\u202f234": 1234,
        "1'234.5": 1234.5, "1,23,456": 123456, "0,125": 0.125, "1.234.567": 1234567, "−3": -3, "(3.5)": -3.5, "+3": 3,
        "3-": -3, "12.5%": 12.5, "$3": 3, "-$3": -3, "3,5 €": 3.5, "78115 b": 78115, "5.5ep": 5.5, "4*": 4, "4 (p)": 4,
        "12 mm": 12, "1,5E+03": 1500,
    }.items(),
)  # fmt: skip
def test_numbers_as_they_are_written(text, value):
    assert values_of(text, "1").value[0] == value


def test_words_for_missing_values():
    words = [
        "",
        ".",
        "..",
        "…",
        "-",
        ":",
        ": c",
        "***",
        "NA",
        "n/a",
        "NaN",
        "null",
        "#N/A",
        "#DIV/0!",
        "No data",
        "[x]",
    ]
    assert values_of(*words, "1").value.isna().tolist() == [True] * len(words) + [False]
    assert values_of("dry", "0", "1", missing=["DRY", 0]).value.isna().tolist() == [True, True, False]


@pytest.mark.parametrize("text", ["12k", "1.2M", "3 million", "1.2B", "10-20", "1,2,3", "12 5", "inf", "1e999", "0x10"])
def test_what_would_be_misread_as_a_number_is_refused(text):
    with pytest.raises(WhyforeError, match=r"row 2.*is not a number"):
        values_of("1", text, "2")


def test_limits_keep_their_value_and_a_mark():
    table = values_of("<2.5", "> 95", "3")
    assert (table.value.tolist(), table.censored.tolist()) == ([2.5, 95, 3], ["<", ">", ""])


def test_codes_for_missing_values_are_missing_only_far_below_the_rest():
    assert values_of(5, -999, 7).value.isna().tolist() == [False, True, False]
    assert values_of(-800, -999, 7).value.tolist() == [-800, -999, 7]
    assert values_of(5, -999, missing=[]).value.tolist() == [5, -999]


def test_a_mark_in_doubt_follows_other_cells_then_the_separator_or_asks(read):
    assert read("year;a\n2019;1.234\n2020;2,5\n").values.tolist() == [1234, 2.5]
    assert read("year;a;b\n2019;1.234;0.5\n").values.tolist() == [1.234, 0.5]
    assert read("year;a\n2019;1,234\n").values.tolist() == [1.234]
    assert read('year,a\n2019,"1,234"\n').values.tolist() == [1234]
    with pytest.raises(WhyforeError, match=r'line 2.*decimal = ","'):
        read("year;a\n2019;1.234\n2020;987\n")
    assert read("year;a\n2019;1.234\n2020;987\n", decimal=",").values.tolist() == [1234, 987]


STYLES = {
    "windows": (",", "cp1252", "%m/%d/%Y", str.maketrans("", "")),
    "german": (";", "cp1252", "%d.%m.%Y", str.maketrans(".,", ",.")),
    "french": (";", "utf-8-sig", "%d/%m/%Y", str.maketrans(".,", ",\u00a0")),
    "unicode text": ("\t", "utf-16", "%b-%y", str.maketrans("", "")),
}


@pytest.mark.parametrize("style", [*STYLES, "excel"])
@given(
    st.lists(st.none() | st.integers(-(10**8), 10**8).map(lambda n: n / 100), min_size=13, max_size=13), st.randoms()
)
def test_any_locale_and_any_row_order_give_the_same_table(tmp_path_factory, style, values, random):
    months = [datetime.date(2019 + n // 12, n % 12 + 1, 1) for n in range(15)]
    # Two months running have values; a value in only every third would rightly make the series quarterly.
    rows = [[month, "Maïs", "NA", value] for month, value in zip(months, [*values, 2.5, 1.25], strict=True)]
    header = ["time", "indicator", "region", "value"]
    clean = read_indicators(pd.DataFrame(rows, columns=header), missing=[]).table
    random.shuffle(rows)
    path = tmp_path_factory.getbasetemp() / "saved"
    if style == "excel":
        book = openpyxl.Workbook()
        for row in [header, *rows]:
            book.active.append(row)
        book.save(path)
    else:
        separator, encoding, pattern, marks = STYLES[style]
        texts = [
            [f"{t:{pattern}}", *names, "" if v is None else f'"{v:,.2f}"'.translate(marks)] for t, *names, v in rows
        ]
        path.write_bytes("".join(separator.join(row) + "\r\n" for row in [header, *texts]).encode(encoding))
    assert_frame_equal(read_indicators(path, missing=[]).table, clean, check_exact=True)
    assert clean.time.tolist() == list(pd.period_range("2019-01", periods=15, freq="M"))


def test_mid_month_dates_are_months_and_the_next_is_may(read):
    text = "time,indicator,value\n2020-01-15,price,10\n2020-02-15,price,11\n2020-03-15,price,12\n2020-04-15,price,13\n"
    for table, count in ((read(text).table, 4), (read(text.replace("2020-03-15,price,12\n", "")).table, 3)):
        assert (len(table), table.time.max() + 1) == (count, pd.Period("2020-05", "M"))


def test_a_gap_shifts_nothing_and_is_reported(read):
    months = [month for month in pd.period_range("2020-01", "2021-12", freq="M") if str(month) != "2021-06"]
    data = read("time,indicator,value\n" + "".join(f"{month},rain,{10 * month.month}\n" for month in months))
    assert (data.table.value == 10 * data.table.time.dt.month).all()
    assert "rain has no value for 2021-06." in data.receipt.sentences


def test_namibia_is_a_region(read):
    assert read("time,indicator,value,region\n2020,maize,5,NA\n2020,maize,7,ZA\n").regions == ("NA", "ZA")
    assert read("time,indicator,value,region\n2020,maize,5,NA\n").regions == ("NA",)


REPEATED = (
    "time,indicator,value,source\n2020-01,price,10,a\n2020-02,price,11,a\n2020-03,price,12,a\n2020-03,price,90,b\n"
)


def test_a_repeat_names_both_rows_and_needs_a_rule(read):
    with pytest.raises(WhyforeError, match=r'12 on line 4 and 90 on line 5.*duplicates = "mean".*"source" = "a"'):
        read(REPEATED)
    assert read(REPEATED, duplicates="mean").values.tolist() == [10, 11, 51]
    assert read(REPEATED, duplicates="sum").values.tolist() == [10, 11, 102]
    assert read(REPEATED, where={"source": "a"}).values.tolist() == [10, 11, 12]


def test_repeats_that_agree_are_one_value_unless_summed(read):
    text = "time,rain\n2019,\n2019,1\n2020,2\n2020,2\n"
    assert read(text).values.tolist() == [1, 2]
    assert read(text).receipt.dropped.lines.tolist() == ["5"]
    assert read(text, duplicates="sum").values.tolist() == [1, 4]


@given(st.lists(st.tuples(st.integers(2000, 2003), st.sampled_from("ab"), st.floats(0, 1e6)), min_size=1), st.randoms())
def test_rules_agree_with_pandas_in_any_row_order(rows, random):
    frame = pd.DataFrame(rows, columns=["time", "region", "rain"])
    shuffled = frame.iloc[random.sample(range(len(rows)), len(rows))]
    for rule in ("mean", "median", "sum", "min", "max"):
        values = read_indicators(frame, duplicates=rule).values
        np.testing.assert_allclose(values, frame.groupby(["region", "time"]).rain.agg(rule))
        assert values.tolist() == read_indicators(shuffled, duplicates=rule).values.tolist()


def test_too_many_values_are_refused_unless_fewer_are_chosen(read, monkeypatch):
    monkeypatch.setattr(extraction, "MOST_VALUES", 3)
    text = "year,a,b\n2019,1,2\n2020,3,4\n"
    with pytest.raises(WhyforeError, match="past the limit"):
        read(text)
    assert read(text, indicators="b").values.tolist() == [2, 4]
