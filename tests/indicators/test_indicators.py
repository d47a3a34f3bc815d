"""Choosing, joining, saving and accounting for series."""

from dataclasses import replace
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from whyfore import WhyforeError
from whyfore.indicators import Indicators, TableOptions

BIG = """
    Country Name,Country Code,Indicator Name,Indicator Code,2018,2019,2020
    Kenya,KEN,"Population, total",SP.POP,1,2,3
    Kenya,KEN,Poverty (% of people),SI.POV,<4,,6
    "Congo, Dem. Rep.",COD,"Population, total",SP.POP,7,8,9
    Source: made up
    """


@pytest.mark.parametrize("indicator", ["SP.POP", "population, total", "sp.*"])
@pytest.mark.parametrize("region", ["congo, dem. rep.", "COD", "DR Congo"])
def test_choosing_while_reading_or_afterwards(read, cells, indicator, region):
    expected = {"SP.POP@Congo, Dem. Rep.": {"2019": 8}}
    assert cells(read(BIG, indicators=indicator, regions=[region], until=2019, **{"from": "2019"})) == expected
    assert cells(read(BIG).select(indicator, [region], from_=2019, until="2019")) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"indicators": "SP.POB"}, "Did you mean 'SP.POP'"),
        ({"regions": "Kenyya"}, "Did you mean 'Kenya'"),
        ({"where": {"Country Cod": "KEN"}}, "Did you mean 'Country Code'"),
        ({"where": {"Country Code": "KEM"}}, "Did you mean 'KEN'"),
        ({"rename": {"SP.POB": "people"}}, "Did you mean 'SP.POP'"),
        ({"duplicate": "mean"}, "Did you mean 'duplicates'"),
        ({"duplicates": "last"}, "'mean', 'median'"),
        ({"until": "soon"}, "not a period"),
        ({"until": 1990}, "no value lies within"),
        ({"encoding": "nope"}, "Name an encoding"),
        ({"sheet": "Data"}, "unknown sheet"),
        ({"time_column": "Yaer"}, "unknown column"),
    ],
)
def test_a_setting_that_fits_nothing_is_refused(read, options, message):
    with pytest.raises(WhyforeError, match=message):
        read(BIG, **options)


def test_faults_in_rows_that_were_not_chosen_do_not_matter(read):
    assert read("time,indicator,value\n2020,a,1\n2020,b,oops\n2020,b,3\n", indicators="a").values.tolist() == [1]


def test_renaming(read, cells):
    data = read("year,PRCP\n2020,1\n", rename={"PRCP": "rain"}, region="Bay")
    assert cells(data) == {"rain@Bay": {"2020": 1}}


def test_a_cut_leaves_out_every_value_that_ends_after_it(read, cells):
    data = read("time,indicator,value\n2015-2017,a,1\n2016,b,2\n2017,b,3\n2017-Q2,c,4\n2017-Q3,c,5\n2017-07,d,6\n")
    assert cells(data.select(until="2017-07")) == {"b": {"2016": 2}, "c": {"2017-Q2": 4}, "d": {"2017-07": 6}}
    assert "a" in data.select(until=2017).names
    assert "a" not in data.select(from_=2016).names
    assert data.select(until=1990).table.empty
    assert data.select(until=1990).receipt.sentences[0] == "No values were read."


def test_the_receipt(read):
    receipt = read(BIG).receipt
    poverty = receipt.indicators.set_index("indicator").loc["SI.POV"]
    assert poverty.tolist() == ["Poverty (% of people)", "% of people", "table.csv", "year", 1, "2018", "2020", 2, 1, 1]
    assert receipt.series.missing.tolist() == ["2019", "", ""]
    assert receipt.dropped.to_numpy().tolist() == [["table.csv", "notes below the table", 1, "5"]]
    assert receipt.sentences[0] == "Read 8 values of 2 indicators in 2 regions, by year, from 2018 to 2020."


def test_weekends_and_spans_are_not_gaps(read):
    days = read("date,oil\n" + "".join(f"2020-01-{day:02},1\n" for day in (2, 3, 6, 7, 9, 10)))
    assert days.receipt.series.missing.tolist() == ["2020-01-08"]
    assert read("time,a\n2019-H1,1\n2019-H2,2\n2020-H1,3\n").receipt.series.gaps.tolist() == [0]


def test_regions_are_matched_across_files_or_reported(read):
    codes = read("geo,year,a\nKE,2020,1\nCD,2020,2\nNE,2020,3\n", "codes.csv")
    names = read("area,year,b\nKENYA,2020,1\nDemocratic Republic of the Congo,2020,2\nNigeria,2020,3\n", "names.csv")
    data = Indicators.combine([codes, read(BIG, "big.csv"), names])
    assert data.regions == ("Congo, Dem. Rep.", "Kenya", "NE", "Nigeria")
    assert (
        "codes.csv: Regions were matched to those of other files: CD as Congo, Dem. Rep. and KE as Kenya."
        in data.receipt.sentences
    )


def test_close_names_are_suggested_and_never_joined(read):
    first = read("district,year,a\nBelet Weyne,2020,1\nBaydhaba,2020,2\n", "a.csv")
    text = "district,year,b\nBeletweyne District,2020,1\nBaydhabo,2020,2\n"
    data = Indicators.combine([first, read(text, "b.csv")])
    assert data.regions == ("Baydhaba", "Baydhabo", "Belet Weyne")
    assert 'rename_regions = { "Baydhabo" = "Baydhaba" }' in str(data.receipt)
    assert len(Indicators.combine([first, read(text, rename_regions={"Baydhabo": "Baydhaba"})]).regions) == 2


def test_codes_of_states_are_not_taken_for_countries(read):
    states = read("state,year,a\nCA,2020,1\nNY,2020,1\nTX,2020,1\n", "a.csv")
    assert "CA" in Indicators.combine([states, read("country,year,b\nCanada,2020,1\n")]).regions


def test_files_may_continue_a_series_but_not_contradict_it(read, cells):
    old = read("year,rain (mm)\n2019,1\n2020,2\n", "old.csv")
    joined = Indicators.combine([old, read("year,Rain\n2020,2\n2021,3\n")])
    assert cells(joined) == {"rain": {"2019": 1, "2020": 2, "2021": 3}}
    with pytest.raises(WhyforeError, match=r"2 in old.csv and 5 in new.csv"):
        Indicators.combine([old, read("year,rain\n2020,5\n", "new.csv")])
    with pytest.raises(WhyforeError, match=r"in mm in old.csv, but in cm"):
        Indicators.combine([old, read("year,rain (cm)\n2021,5\n")])


def test_series_round_trip_in_any_order(read):
    data = read(BIG)
    parts = list(data.series())
    assert_frame_equal(Indicators.from_series(parts[::-1]).table, data.table)
    with pytest.raises(WhyforeError, match="twice"):
        Indicators.from_series([parts[0], parts[0]])
    with pytest.raises(WhyforeError, match="no period twice"):
        Indicators.from_series([replace(parts[0], ordinals=parts[0].ordinals * 0)])


def test_saved_data_load_whole_and_damaged_ones_are_refused(read):
    data = read(BIG)
    loaded = Indicators.from_bytes(data.to_bytes())
    assert_frame_equal(loaded.table, data.table)
    assert (loaded.receipt.sentences, loaded.region_codes) == (data.receipt.sentences, data.region_codes)
    assert loaded.to_bytes() == data.to_bytes()
    for damaged in (b"", data.to_bytes()[:-5]):
        with pytest.raises(WhyforeError, match="damaged"):
            Indicators.from_bytes(damaged)
    with pytest.raises(WhyforeError, match="newer"):
        Indicators.from_bytes(b"whyfore indicators 2\n")


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    assert [name for name, field in TableOptions.model_fields.items() if f"`{field.alias or name}`" not in page] == []


def test_data_saved_in_version_1_still_load_whole(cells):
    data = Indicators.from_bytes((Path(__file__).parent / "saved/version-1.bin").read_bytes())

    assert cells(data) == {
        "cases@Kenya": {"2019-12-24": 1, "2020-01-01": 2, "2020-01-08": 3},
        "poverty@Kenya": {"2019": 4, "2020": None, "2022": 6.5},
    }
    assert (data.spans.tolist(), data.censored.tolist()) == ([1, 1, 1, 1, 1, 3], [0, 0, 0, -1, 0, 0])
    assert (data.weeks52, data.region_codes, data.about["poverty"]) == (True, {"Kenya": "KEN"}, ("%", "", "t.csv"))
    assert data.notes[-1].text == "The weeks come 52 to a year, starting again each 1 January."
    assert data.dropped == (("t.csv", "repeats of another row's value", 1, "7"),)
