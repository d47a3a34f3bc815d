"""Layouts made up in the manner of various publishers. The figures are invented."""

import textwrap
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from whyfore import WhyforeError
from whyfore.indicators import read_indicators

LAYOUTS = {
    "sdmx": (
        """
        DATAFLOW,LAST UPDATE,FREQ,REF_AREA,SEX,TIME_PERIOD,OBS_VALUE,UNIT_MULT,DECIMALS,OBS_STATUS
        X:UNE(1.0),12/03/24 23:00:00,Q,KE,F,2020-Q1,5.5,0,1,A
        X:UNE(1.0),12/03/24 23:00:00,Q,KE,F,2020-Q2,6.5,0,1,E
        X:UNE(1.0),12/03/24 23:00:00,Q,KE,M,2020-Q1,4.5,0,1,A
        X:UNE(1.0),12/03/24 23:00:00,Q,KE,M,2020-Q2,,0,1,M
        """,
        {"X:UNE(1.0) (F)@KE": {"2020-Q1": 5.5, "2020-Q2": 6.5}, "X:UNE(1.0) (M)@KE": {"2020-Q1": 4.5, "2020-Q2": None}},
    ),
    "year and coded period": (
        """
        series_id        \tyear\tperiod\t       value\tfootnote_codes
        CUUR0000SA0      \t2020\tM01\t     257.971\t
        CUUR0000SA0      \t2020\tM02\t     258.678\tP
        CUUR0000SA0      \t2020\tM13\t     258.811\t
        """,
        {"CUUR0000SA0": {"2020-01": 257.971, "2020-02": 258.678}},
    ),
    "labelled header rows, three frequencies in one column": (
        """
        "Title","Consumer prices, all items"
        "CDID","D7BT"
        "PreUnit",""
        "Unit","Index"
        "Release date","12-02-2020"
        "Important notes",
        "2019","107.8"
        "2019 Q1","106.7"
        "2019 JAN","106.3"
        "2019 FEB","106.8"
        """,
        {"D7BT": {"2019-01": 106.3, "2019-02": 106.8}},
    ),
    "header rows that hold dates and counts": (
        """
        ,Employed ; Persons,Unemployed ; Persons
        Unit,000,000
        Series Start,Feb-1978,Feb-1979
        No. Obs,2,2
        Series ID,A844T,A845X
        Feb-1978,5997.6,
        Mar-1978,6003.8,400
        """,
        {"A844T": {"1978-02": 5997.6, "1978-03": 6003.8}, "A845X": {"1978-02": None, "1978-03": 400}},
    ),
    "databank with a footer": (
        """
        Country Name,Country Code,Series Name,Series Code,2019 [YR2019],2020 [YR2020]
        Kenya,KEN,"Population, total",SP.POP,50,..
        Chad,TCD,"Population, total",SP.POP,16,17
        ,,,,,
        Data from database: Development Indicators,,,,,
        Last Updated: 12/16/2024,,,,,
        """,
        {"SP.POP@Chad": {"2019": 16, "2020": 17}, "SP.POP@Kenya": {"2019": 50, "2020": None}},
    ),
    "years across with flag columns and elements": (
        """
        Area Code,Area,Item Code,Item,Element Code,Element,Unit,Y2019,Y2019F,Y2020,Y2020F
        2,Chad,15,Wheat,5312,Area harvested,ha,10,A,11,E
        2,Chad,15,Wheat,5510,Production,t,20,A,,M
        """,
        {
            "Wheat (Area harvested)@Chad": {"2019": 10, "2020": 11},
            "Wheat (Production)@Chad": {"2019": 20, "2020": None},
        },
    ),
    "spreadsheet export with a legend": (
        """
        Data extracted on 01/02/2024 from the office
        Dataset:,Population
        Time frequency,,Annual

        TIME,2019,,2020,
        GEO (Labels),,,,
        Belgium,11.4,b,11.5,
        Malta,:,,0.5,e

        Special value
        :,not available
        b,break in time series
        """,
        {"Population@Belgium": {"2019": 11.4, "2020": 11.5}, "Population@Malta": {"2019": None, "2020": 0.5}},
    ),
    "packed key, months falling": (
        "freq,unit,coicop,geo\\TIME_PERIOD\t2020-02 \t2020-01 \nM,I15,CP01,AT\t2 p\t1 \nM,I15,CP02,AT\t: c\t3 \n",
        {"CP01@AT": {"2020-01": 1, "2020-02": 2}, "CP02@AT": {"2020-01": 3, "2020-02": None}},
    ),
    "days across, with coordinates": (
        """
        Country/Region,Lat,Long,1/30/20,1/31/20,2/1/20
        Chad,15.4,18.7,0,1,2
        """,
        {"table@Chad": {"2020-01-30": 0, "2020-01-31": 1, "2020-02-01": 2}},
    ),
    "years over quarters": (
        """
        Indicator,2019,,,,2020,
        ,Q3,Q4,Total,,Q1,Q2
        Exports,1,2,3,,4,5
        """,
        {"Exports": {"2019-Q3": 1, "2019-Q4": 2, "2020-Q1": 4, "2020-Q2": 5}},
    ),
    "indicators over years": (
        """
        ,Rain,,Price,
        District,2019,2020,2019,2020
        Luuq,1,2,3,4
        """,
        {"Price@Luuq": {"2019": 3, "2020": 4}, "Rain@Luuq": {"2019": 1, "2020": 2}},
    ),
    "years over indicators": (
        """
        District,2019,,2020,
        ,rain,price,rain,price
        Luuq,1,2,3,4
        """,
        {"price@Luuq": {"2019": 2, "2020": 4}, "rain@Luuq": {"2019": 1, "2020": 3}},
    ),
    "years within headings": (
        "district,rain_2019,rain_2020,price_2019,price_2020\nLuuq,1,2,3,4\n",
        {"price@Luuq": {"2019": 3, "2020": 4}, "rain@Luuq": {"2019": 1, "2020": 2}},
    ),
    "one year across": ("country,2020\nChad,1\nMali,2\n", {"table@Chad": {"2020": 1}, "table@Mali": {"2020": 2}}),
    "values that look like years": (
        "country,2019,2020\nChad,1990,2010\nMali,2050,1875\n",
        {"table@Chad": {"2019": 1990, "2020": 2010}, "table@Mali": {"2019": 2050, "2020": 1875}},
    ),
    "sections": (
        ",2019,2020\nKenya,,\nrain,1,2\nprice,3,4\nSomalia,,\nrain,5,6\n",
        {
            "price@Kenya": {"2019": 3, "2020": 4},
            "rain@Kenya": {"2019": 1, "2020": 2},
            "rain@Somalia": {"2019": 5, "2020": 6},
        },
    ),
    "countries over indicators": (
        ",Kenya,,Somalia,\nDate,rain,price,rain,price\n2020,1,2,3,4\n",
        {
            "price@Kenya": {"2020": 2},
            "price@Somalia": {"2020": 4},
            "rain@Kenya": {"2020": 1},
            "rain@Somalia": {"2020": 3},
        },
    ),
    "groups over names": (
        ",Retail,,Wholesale,\nDate,maize,rice,maize,rice\n2020,1,2,3,4\n",
        {
            "Retail, maize": {"2020": 1},
            "Retail, rice": {"2020": 2},
            "Wholesale, maize": {"2020": 3},
            "Wholesale, rice": {"2020": 4},
        },
    ),
    "countries as columns": ("Year,Kenya,Chad\n2020,1,2\n", {"table@Chad": {"2020": 2}, "table@Kenya": {"2020": 1}}),
    "months down, years across": (
        "Rainfall (mm)\nMonth,2019,2020\nJan,1,3\nFeb,2,\nTotal,3,3\n",
        {"Rainfall": {"2019-01": 1, "2019-02": 2, "2020-01": 3, "2020-02": None}},
    ),
    "a grid for each station and parameter": (
        "STATION,PARAMETER,YEAR,JAN,FEB,MAR,ANN\nLuuq,T2M,2020,25,26,-999,25.5\n",
        {"T2M@Luuq": {"2020-01": 25, "2020-02": 26, "2020-03": None}},
    ),
    "a grid of crop years": (
        "Year,Nov,Dec,Jan\n2019/20,1,2,3\n2020/21,4,5,6\n",
        {"table": {"2019-11": 1, "2019-12": 2, "2020-01": 3, "2020-11": 4, "2020-12": 5, "2021-01": 6}},
    ),
    "a grid of quarters": ("Year,Q1,Q2,Q3,Q4\n2020,1,2,3,4\n", {"table": {f"2020-Q{n}": n for n in range(1, 5)}}),
    "a grid of numbered months": (
        "year," + ",".join(map(str, range(1, 13))) + "\n2020," + ",".join(map(str, range(1, 13))),
        {"table": {f"2020-{n:02}": n for n in range(1, 13)}},
    ),
    "a grid of days": (
        "year,month,"
        + ",".join(f"d{n}" for n in range(1, 32))
        + "\n2021,2,"
        + ",".join(map(str, range(1, 29)))
        + ",,,",
        {"table": {f"2021-02-{n:02}": n for n in range(1, 29)}},
    ),
    "spaces and seasons": (
        " SEAS  YR   TOTAL   ANOM\n  DJF 1950  24.72  -1.53\n  JFM 1950  25.17  -1.34\n",
        {"ANOM": {"1950-01": -1.53, "1950-02": -1.34}, "TOTAL": {"1950-01": 24.72, "1950-02": 25.17}},
    ),
    "comments, then year and month": (
        "# Carbon dioxide, monthly\n# Missing months are -99.99\nyear,month,decimal date,average\n"
        "1958,3,1958.2027,315.7\n1958,4,1958.2877,-99.99\n",
        {"average": {"1958-03": 315.7, "1958-04": None}},
    ),
    "years written once": (
        "Year,Month,rain\n2019,November,1\n,December,2\n2020,January,3\n",
        {"rain": {"2019-11": 1, "2019-12": 2, "2020-01": 3}},
    ),
    "regions written once": (
        "Region,Year,rain\nBay,2019,1\n,2020,2\nGedo,2019,3\n,2020,4\n",
        {"rain@Bay": {"2019": 1, "2020": 2}, "rain@Gedo": {"2019": 3, "2020": 4}},
    ),
    "a series with no region among others": (
        "time,indicator,region,value\n2019,rain,Bay,1\n2020,rain,Bay,2\n2019,oil,,3\n2020,oil,,4\n",
        {"oil": {"2019": 3, "2020": 4}, "rain@Bay": {"2019": 1, "2020": 2}},
    ),
    "side by side": (
        "Date,rain,,Date,price\n2020-01,1,,2019,5\n2020-02,2,,,\n",
        {"price": {"2019": 5}, "rain": {"2020-01": 1, "2020-02": 2}},
    ),
    "row numbers from R": (
        '"","year","area","yield"\n"1",2019,30.5,NA\n"2",2020,31,2\n',
        {"area": {"2019": 30.5, "2020": 31}, "yield": {"2019": None, "2020": 2}},
    ),
    "no header": ("2019,1\n2020,2\n", {"table": {"2019": 1, "2020": 2}}),
    "another language": (
        "Mês;Município;Preço\njan/2020;Luanda;1.234,5\nfev/2020;Luanda;2.000\n",
        {"Preço@Luanda": {"2020-01": 1234.5, "2020-02": 2000}},
    ),
    "an unknown word for the time, not first": (
        "Kod,Kuupäev,hind\nA,2020-01-31,1\nA,2020-02-29,2\n",
        {"hind": {"2020-01": 1, "2020-02": 2}},
    ),
    "namesakes": (
        "country,district,year,rain\nKenya,Central,2020,1\nMalawi,Central,2020,2\nKenya,Coast,2020,3\nKenya,,2020,4\n",
        {
            "rain@Central, Kenya": {"2020": 1},
            "rain@Central, Malawi": {"2020": 2},
            "rain@Coast": {"2020": 3},
            "rain@Kenya": {"2020": 4},
        },
    ),
    "price types and a change of unit": (
        """
        date,market,commodity,unit,pricetype,price
        2020-01,Luuq,Maize,KG,Retail,1
        2020-01,Luuq,Maize,KG,Wholesale,2
        2020-01,Luuq,Rice,KG,Retail,3
        2020-02,Luuq,Rice,50 KG,Retail,150
        """,
        {
            "Maize (Retail)@Luuq": {"2020-01": 1},
            "Maize (Wholesale)@Luuq": {"2020-01": 2},
            "Rice (50 KG)@Luuq": {"2020-02": 150},
            "Rice (KG)@Luuq": {"2020-01": 3},
        },
    ),
    "an unknown breakdown": (
        "year,livelihood,income\n2019,farm,1\n2019,herd,2\n2020,farm,3\n2020,herd,4\n",
        {"income (farm)": {"2019": 1, "2020": 3}, "income (herd)": {"2019": 2, "2020": 4}},
    ),
    "a remark that varies": (
        "year,enumerator,income\n2019,A,1\n2020,B,2\n",
        {"income": {"2019": 1, "2020": 2}},
    ),
    "numbered districts, year and week": (
        "district,year,week,cases\n7,2020,53,1\n7,2021,1,2\n",
        {"cases@7": {"2020-12-28": 1, "2021-01-04": 2}},
    ),
    "days of the year": ("YEAR,DOY,T2M\n2020,365,25\n2020,366,26\n", {"T2M": {"2020-12-30": 25, "2020-12-31": 26}}),
    "a date beside its year": (
        "event_date,year,deaths\n05 January 2020,2020,2\n06 January 2020,2020,3\n",
        {"deaths": {"2020-01-05": 2, "2020-01-06": 3}},
    ),
    "a year and twelve numbers": (
        "".join(f"{year}," + ",".join(map(str, range(21, 33))) + "\n" for year in (2019, 2020)),
        {"table": {f"{year}-{n:02}": 20 + n for year in (2019, 2020) for n in range(1, 13)}},
    ),
    "numbered goals over series": (
        "Indicator,SeriesCode,SeriesDescription,GeoAreaName,TimePeriod,Value\n2.1.1,SN_A,Share,Chad,2019,1\n",
        {"SN_A@Chad": {"2019": 1}},
    ),
    "headings that only sound like labels": (
        "date,key rate,conflict frequency,travel time\n2020-01,1,2,3\n",
        {"conflict frequency": {"2020-01": 2}, "key rate": {"2020-01": 1}, "travel time": {"2020-01": 3}},
    ),
    "only hashtags": ("#date,#adm1+name,#affected\n2020,Bay,5\n", {"affected@Bay": {"2020": 5}}),
    "a source line, units and a total": (
        "Source:,our survey\nYear,rain,price\n,(mm),(USD)\n2019,1,2\n2020,3,4\nTotal,4,6\nNote: 2020 is provisional\n",
        {"price": {"2019": 2, "2020": 4}, "rain": {"2019": 1, "2020": 3}},
    ),
    "names in another case": (
        "time,indicator,value\n2019,Maize,1\n2020,maize ,2\n2021,maize,3\ntime,indicator,value\n2022,MAIZE,4\n",
        {"maize": {"2019": 1, "2020": 2, "2021": 3, "2022": 4}},
    ),
    "a text value beside a numeric one": (
        "IndicatorCode,Location,Period,FactValueNumeric,Value\nWHS_1,Chad,2020,5.1,5.1 [4-6]\n",
        {"WHS_1@Chad": {"2020": 5.1}},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_are_recognised_by_their_structure(read, cells, layout):
    text, expected = LAYOUTS[layout]
    assert cells(read(text)) == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_export_details_notes_and_size_change_nothing(read, cells, layout):
    text, expected = LAYOUTS[layout]
    text = textwrap.dedent(text).lstrip("\n")
    separator = next((mark for mark in "\t;" if mark in text.splitlines()[-1]), ",")
    above = f"Last updated{separator}2024-03-05\n" * ("spaces" not in layout)
    # Past 4 kB another parser reads the file.
    assert cells(read(above + text + "\n\nNotes: provisional\n" + "\n" * 5000)) == expected


def workbook(path, sheets, merge=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merge:
            sheet.merge_cells(cells)
    book.save(path)
    return path


def test_sheets_may_continue_a_series_and_covers_are_named(tmp_path, cells):
    sheets = {
        "Cover": [["Prices"], ["Made in", 2021]],
        **{str(y): [["Year", "rain"], [y, y - 2000]] for y in (2019, 2020)},
    }
    data = read_indicators(workbook(tmp_path / "book.xlsx", sheets))
    assert cells(data) == {"rain": {"2019": 19, "2020": 20}}
    assert "'Cover'" in str(data.receipt)


def test_sheets_that_clash_ask_what_they_are(tmp_path, cells):
    path = workbook(
        tmp_path / "book.xlsx", {"Bay": [["Year", "rain"], [2020, 1]], "Gedo": [["Year", "rain"], [2020, 2]]}
    )
    with pytest.raises(WhyforeError, match='sheets_are = "regions"'):
        read_indicators(path)
    assert cells(read_indicators(path, sheets_are="regions")) == {"rain@Bay": {"2020": 1}, "rain@Gedo": {"2020": 2}}
    assert cells(read_indicators(path, sheet="gedo")) == {"rain": {"2020": 2}}


def test_merged_cells_hold_for_each_of_their_rows(tmp_path, cells):
    rows = [["Region", "Year", "rain"], ["Bay", 2019, 1.234], [None, 2020, "2,5"], ["Gedo", 2019, 3]]
    data = read_indicators(workbook(tmp_path / "book.xlsx", {"Data": rows}, merge=["A2:A3"]))
    assert cells(data) == {"rain@Bay": {"2019": 1.234, "2020": 2.5}, "rain@Gedo": {"2019": 3}}


def test_a_zip_is_read_without_its_metadata(tmp_path, cells):
    with zipfile.ZipFile(tmp_path / "pop.zip", "w") as archive:
        archive.writestr("API.csv", "Country,2019,2020\nChad,1,2\n")
        archive.writestr("Metadata_Country.csv", "Country,Census year,Size\nChad,2009,5\nMali,2010,6\n")
        archive.writestr("__MACOSX/._API.csv", b"\0\5")
    assert cells(read_indicators(tmp_path / "pop.zip")) == {"pop@Chad": {"2019": 1, "2020": 2}}


@pytest.mark.parametrize(
    "index",
    [
        pd.period_range("2020-01", periods=3, freq="M"),
        pd.date_range("2020-01-01", periods=3, freq="MS", tz="Africa/Nairobi", name="when"),
        pd.date_range("2020-01-31", periods=3, freq="ME"),
        pd.Index(["Jan 2020", "Feb 2020", "Mar 2020"]),
    ],
)
def test_a_frame_may_keep_its_time_in_the_index(tmp_path, cells, index):
    frame = pd.DataFrame({"rain": [1, np.nan, 3], "aid": [False, True, True]}, index=index)
    expected = {
        "aid": {"2020-01": 0, "2020-02": 1, "2020-03": 1},
        "rain": {"2020-01": 1, "2020-02": None, "2020-03": 3},
    }
    frame.to_parquet(tmp_path / "frame.parquet")
    assert cells(read_indicators(frame)) == cells(read_indicators(tmp_path / "frame.parquet")) == expected
    assert cells(read_indicators(frame.rain)) == {"rain": expected["rain"]}


def test_frames_with_years_for_an_index_or_for_columns(cells):
    frame = pd.DataFrame({"rain": [1.0, 2.0]}, index=[2019, 2020])
    assert cells(read_indicators(frame)) == cells(read_indicators(frame.T)) == {"rain": {"2019": 1, "2020": 2}}


def test_a_pivoted_frame_reads_as_the_long_one():
    long = pd.DataFrame(
        {"time": [2019, 2020] * 2, "indicator": "rain", "region": ["Bay"] * 2 + ["Gedo"] * 2, "value": range(4)}
    )
    wide = long.pivot(index="time", columns=["indicator", "region"], values="value")
    assert_frame_equal(read_indicators(wide).table, read_indicators(long).table)


def test_our_own_table_reads_back_the_same(read, tmp_path):
    table = read(
        "time,indicator,region,value\n2015-2017,=hunger,NA,<2.5\n2020-W05,cases,,1\n2020-W06,cases,,\n2020Q1,gdp,,2\n"
    ).table
    assert_frame_equal(read_indicators(table).table, table)
    table.to_csv(tmp_path / "again.csv")
    assert_frame_equal(read_indicators(tmp_path / "again.csv").table, table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no values"),
        ("time,indicator,value\n", "no values"),
        ("name,size\nA,5\nB,7\n", "no column or row of periods"),
        ("year,remark\n2019,dry\n2020,wet\n", "no column of numbers"),
        ("year,rain,rain\n2019,1,2\n", "two columns are named 'rain'"),
        ("year,rain,price\n2019,1,2\n2020,1,234,5\n2021,3,4\n", "line 3: this row has more cells"),
        ("year,rain\n2019,1\n\nyear,price\n2020,5\n", "line 4: a second table"),
        ("item,2019,2020\nrain,1,2\n\nitem,2021,2022\nprice,3,4\n", "line 4: a second table"),
        ("year,rain\n2019,1\n,2\n2021,3\n", r"line 3: there is no period.*skip_lines = \[3\]"),
        ("year,rain\n2019,1\n2020,1O\n2021,3\n", r"line 3, column 'rain': '1O' is not a number.*missing = \[\"1O\"\]"),
        ("year,rain\n2018,dry\n2019,wet\n2020,5\n", "no column of numbers"),
        ("time,indicator,value\n2019,rain,1\n2020,rain,2\n2021,,3\n", "line 4: .* names no indicator"),
        ("year,rain\nn/a,1\n2020,2\n", "line 2: 'n/a' is not a period"),
        ("year,rain,aid\n2019,1,12k\n2020,2,15k\n", "'12k' is not a number"),
        ("2019,5,7\n2020,6,8\n", "2 columns of numbers have no headings"),
        ("Year,Oct,Nov,Dec,Jan\n2020,1,2,3,4\n", 'year_is = "start"'),
    ],
)
def test_what_cannot_be_read_is_named_with_its_cause(read, text, message):
    with pytest.raises(WhyforeError, match=message):
        read(text)


def test_settings_name_the_columns(read, cells):
    text = "a,b,c,d,e\n2020,1,x,y,5\n2020,2,x,y,6\n"
    data = read(text, time_column=["a"], value_column="e", indicator_column=["c", "b"], region_column="d")
    assert cells(data) == {"x, 1@y": {"2020": 5}, "x, 2@y": {"2020": 6}}
    assert cells(read("year,Bay,Gedo\n2020,1,2\n", columns_are="regions", name="rain")) == {
        "rain@Bay": {"2020": 1},
        "rain@Gedo": {"2020": 2},
    }
    assert cells(read("Year,Nov,Dec,Jan\n2020,1,2,3\n", year_is="end")) == {
        "table": {"2019-11": 1, "2019-12": 2, "2020-01": 3}
    }
