import csv
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from whyfore.common import sheets
from whyfore.common.errors import InputError, LimitError
from whyfore.common.tables import csv_text, read_table, write_csv

CLEAN = "place,count,share\nNA,1200,0.5\nCôte d'Ivoire,7,\nZA,3,12.25\n"
EXPECTED = pd.DataFrame({"place": ["NA", "Côte d'Ivoire", "ZA"], "count": [1200, 7, 3], "share": [0.5, np.nan, 12.25]})
CONTINENTAL = "place;count;share\nNA;1200;0,5\nCôte d'Ivoire;7;k.A.\nZA;3;12,25\n"


def saved(folder, content, name="table.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", ",,\n"),
        CONTINENTAL,
        "sep=;\n" + CONTINENTAL,
        "Places, counted\n\n" + CONTINENTAL + "\nSource: a survey, 2020\n",
        "# made by hand\nUpdated:,2020-01-05\n" + CLEAN + "Note: rounded\n",
        CLEAN.replace("ZA", "place,count,share\n,,\nZA"),
        gzip.compress(CLEAN.encode()),
    ],
    ids=range(15),
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert_frame_equal(read_table(saved(tmp_path, content)).reset_index(drop=True), EXPECTED)


def test_workbooks_parquet_and_zips_read_the_same(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["hidden"])
    book.active.sheet_state = "hidden"
    sheet = book.create_sheet("Data")
    for row in [["A title"], [], *csv.reader(io.StringIO(CLEAN))]:
        sheet.append([None, *(float(cell) if cell[:1].isdigit() else cell for cell in row)])
    book.active = 1
    book.save(tmp_path / "really-xlsx.xls")
    EXPECTED.to_parquet(tmp_path / "table.parquet")
    with zipfile.ZipFile(tmp_path / "table.zip", "w") as archive:
        archive.writestr("inner/table.csv", CLEAN)
    for name in ("really-xlsx.xls", "table.parquet", "table.zip"):
        assert_frame_equal(read_table(tmp_path / name).reset_index(drop=True), EXPECTED)
    assert list(read_table(tmp_path / "really-xlsx.xls").index) == [4, 5, 6]


@pytest.mark.parametrize("copies", [1, 2000])
@pytest.mark.parametrize("name", ["plain", '"two\nlines"'])
def test_rows_keep_their_lines_in_small_and_large_files(tmp_path, copies, name):
    text = "Title\n\na,b,c\n" + "1,2,x\n" * copies + f"\n3,4\n5,6,{name}\n7,8,y\n"
    table = read_table(saved(tmp_path, text))
    assert list(table.index[-3:]) == [copies + 5, copies + 6, copies + 7 + name.count("\n")]
    assert list(table.b[-4:]) == [2, 4, 6, 8]


def test_without_header_or_numbers_every_cell_is_text(tmp_path):
    table = read_table(saved(tmp_path, ",a\nNA,1.0\n"), header=False, numbers=False)
    assert table.to_numpy().tolist() == [["", "a"], ["NA", "1.0"]]


def test_a_matrix_may_be_laid_out_with_spaces(tmp_path):
    assert read_table(saved(tmp_path, " 1.5   2\n-3  4e2\n"), header=False).to_numpy().tolist() == [[1.5, 2], [-3, 400]]


def test_codes_stay_text_and_large_integers_exact(tmp_path):
    table = read_table(saved(tmp_path, "zip,grade,id\n007,3a,9007199254740993\n12,4,1\n"))
    assert table.iloc[0].tolist() == ["007", "3a", 9007199254740993]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,a\n1,2\n", "two columns are named 'a'"),
        ("a,b\n1,2\n3,4\n1,234,5\n", "line 4: this row has more cells"),
        ('a,b\n1,2\n"3,4\n5,6\n7,8\n', "line 3: a quotation mark"),
        ("a;b\n1.234;2\n", "line 2: the mark in '1.234'"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"PK\x03\x04broken", "cannot be read"),
        (bytes(range(256)), "not a table"),
    ],
)
def test_bad_files_are_named_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, content))


def test_whatever_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_BYTES", 100_000)
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.csv", "1,2\n" * 50_000)
    for path in (
        tmp_path / "big.zip",
        saved(tmp_path, gzip.compress(b"1,2\n" * 50_000)),
        saved(tmp_path, "1" * 10**6, "b"),
    ):
        with pytest.raises(LimitError, match="past the limit"):
            read_table(path)


def test_a_stray_cell_in_the_far_corner_is_refused_before_memory_is_spent(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", 1
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(LimitError, match="stray cell"):
        read_table(tmp_path / "stray.xlsx")


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_no_cell_that_we_write_starts_a_formula(dtype):
    names = pd.Series(["=1+1", "+a", "-b", "@c", "\t=d", "a;=1+1", "b\r=2", "<script>"], dtype=dtype)
    text = csv_text(pd.DataFrame({"=name": names, "change": -1.5}))
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r")) and not cell.startswith("-1.5")]
    assert text.splitlines()[:2] == ["'=name,change", "'=1+1,-1.5"]


@given(
    st.lists(
        st.tuples(
            st.text("ab='+-@;,\"\n\r\t é", min_size=1).map(str.strip).filter(bool),
            st.floats(allow_nan=False),
            st.integers(-(10**17), 10**17),
        ),
        max_size=8,
    )
)
def test_what_we_write_reads_back_the_same(tmp_path_factory, rows):
    table = pd.DataFrame([("word", 0.5, 1), *rows], columns=["=text", "real", "whole"])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_csv(table, path)
    assert_frame_equal(read_table(path).reset_index(drop=True), table, check_exact=True)


@pytest.mark.parametrize(
    "text",
    [
        f"```csv\n{CLEAN}```\n",
        f"Here it is, as asked, in full:\n\n~~~\n{CLEAN}~~~\nTell me, if you like, what to add.\n",
        f"{CLEAN}```",
        "| place | count | share |\n|:--|---|--:|\n| NA | 1200 | 0.5 |\n| Côte d'Ivoire | 7 | |\n| ZA | 3 | 12.25 |\n",
    ],
)
def test_markdown_around_a_table_is_left_out(tmp_path, text):
    assert_frame_equal(read_table(saved(tmp_path, text)).reset_index(drop=True), EXPECTED)


def test_one_fenced_column_keeps_its_header_and_its_lines(tmp_path):
    assert read_table(saved(tmp_path, "```\nrain\n1\n2\n```\n")).to_dict() == {"rain": {3: 1, 4: 2}}


@given(st.lists(st.floats(), min_size=1))
def test_floats_are_written_exactly_and_stay_floats(values):
    cells = [cell for (cell,) in csv.reader(io.StringIO(csv_text(pd.DataFrame({"x": values}))))][1:]
    assert [repr(float(cell or "nan")) for cell in cells] == list(map(repr, values))
    assert not any(cell.lstrip("-").isdigit() for cell in cells)


def test_other_kinds_of_cell_are_written_as_pandas_writes_them():
    days = pd.to_datetime(["2020-01-31", None])
    columns = [days, days.to_period("M"), [True, False], pd.array([-1, None]), pd.Categorical(['a "b"', None])]
    columns += [np.float32([0.1, np.nan]), [-2, "x,\ny"], [12345678901.5, -0.0], pd.array([0.5, None])]
    table = pd.DataFrame(dict(enumerate(columns)))
    for part in (table, table[:0]):
        assert csv_text(part) == part.to_csv(index=False, lineterminator="\n")
