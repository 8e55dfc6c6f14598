import ast
import re
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import course_lib as cl
from course_lib.data import tables
from course_lib.data.datasets import FILES
from course_lib.data.reading.grid import LIMITS

CLEAN = "town,area,price\nOld Town,52.5,1200\nEly,-0.25,950\nBath,70,31000\n"
ROWS = [["Old Town", 52.5, 1200], ["Ely", -0.25, 950], ["Bath", 70, 31000]]
NAMES = ["town", "area", "price"]
EXPECTED = pd.DataFrame(ROWS, columns=NAMES)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return cl.read_table(path, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def rewrite_sheet(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"], changes = re.subn(old, new, parts["xl/worksheets/sheet1.xml"])
    assert changes
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs, decimal commas": EUROPEAN.replace(";", "\t"),
    "full-width commas": CLEAN.replace(",", "，"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace("Old Town", '"Old Town"').replace(",", " "),
    "spaces, decimal commas": EUROPEAN.replace("Old Town", '"Old Town"').replace(";", " "),
    "aligned": "  town       area   price\n  Old Town   52.5    1200\n  Ely       -0.25     950\n  Bath   70  31000\n",
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "blank rows": "\n\n" + CLEAN.replace("\nEly", "\n\n,,\n \t\nEly") + ",,\n\n",
    "title": "House prices, 2024\n" + CLEAN,
    "padded title": "House prices,,\n,,\n" + CLEAN,
    "export details": "Source,Land Registry\nRows,3\nExported,2024-01-31\n\n" + CLEAN,
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": CLEAN.replace("0\n", "0,\n"),
    "trailing separator in header": CLEAN.replace("price", "price,"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("31000", '"31,000"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("31000", "31.000"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200").replace("31000", "31 000"),
    "currency": CLEAN.replace("1200", '"$1,200"').replace("950", "$950"),
    "typeset": CLEAN.replace("-", "−").replace("950", "９５０").replace("Old Town", "Old\xa0Town"),
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_forms_give_the_clean_table(read, form):
    assert_frame_equal(read(SAME_AS_CLEAN[form]), EXPECTED)


@pytest.mark.parametrize("path", sorted(FILES.glob("*.csv")), ids=lambda path: path.stem)
def test_the_course_files_read_as_pandas_reads_them(path):
    expected = pd.read_csv(path)
    if "sale_date" in expected:
        expected["sale_date"] = pd.to_datetime(expected["sale_date"]).dt.as_unit("us")
    assert_frame_equal(cl.read_table(path), expected)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    rows=st.lists(st.tuples(*[st.floats(allow_nan=False)] * 3), min_size=1, max_size=8),
    form=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
)
def test_floats_come_back_exactly(tmp_path_factory, rows, form):
    table, path = pd.DataFrame([(0.5, 0.25, 0.75), *rows], columns=list("abc")), tmp_path_factory.mktemp("t") / "t.txt"
    table.to_csv(path, sep=form[0], decimal=form[1], index=False)
    assert_frame_equal(cl.read_table(path), table, check_exact=True)


@pytest.mark.parametrize("sep", [",", ";", "\t", "   "])
def test_without_a_header_the_first_row_is_data(read, sep):
    table = read("M,0.5,3\nF,1.5,1\nM,2.5,8\n".replace(",", sep))
    assert table.to_dict("list") == {"column_1": ["M", "F", "M"], "column_2": [0.5, 1.5, 2.5], "column_3": [3, 1, 8]}


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("größe,prix e\u0301te\u0301,面积\n1,5,2\n4,1,9\n", ["größe", "prix été", "面积"]),
        ("fat,850,852,854\n22,2.6,2.7,2.5\n40,2.8,2.9,2.2\n", ["fat", "850", "852", "854"]),
        (",y\n0,5\n1,7\n", ["column_1", "y"]),
        ("# x y\n0.5 5\n1.5 7\n", ["x", "y"]),
        ("A title of many words\nx y\n0.5 5\n1.5 7\n", ["x", "y"]),
        ("living area  sale price\n50  5\n70  7\n", ["living area", "sale price"]),
        ("price\n1.5\n2.5\n", ["price"]),
        ("room\tsize\nRoom 12\t5\nRoom 14\t7\n", ["room", "size"]),
        ("<b>,$x$\n1,5\n4,1\n", ["<b>", "$x$"]),
    ],
)
def test_headers(read, content, names):
    table = read(content)
    assert (list(table), len(table)) == (names, 2)


def test_duplicate_names_keep_both_columns_and_say_so(read):
    with pytest.warns(UserWarning, match="'x_2'"):
        assert read("x,x\n1,5\n4,1\n").to_dict("list") == {"x": [1, 4], "x_2": [5, 1]}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["007", "12", "300"], ["007", "12", "300"]),
        (["NA", "None", "EU"], ["NA", "None", "EU"]),
        (["None", "None", ""], ["None", "None", np.nan]),
        (["1", "NA", ""], [1, np.nan, np.nan]),
        (["", "", ""], [np.nan] * 3),
        (["9007199254740993", "1", "2"], [9007199254740993, 1, 2]),
        (["9007199254740993", "", "2"], ["9007199254740993", np.nan, "2"]),
        (["TRUE", "false", "True"], [True, False, True]),
        (["A1", "B2", "3"], ["A1", "B2", "3"]),
        (["1_000", "2_000", "10²"], ["1_000", "2_000", "10²"]),
        (["1.2.10", "1.3.11", "2.1.12"], ["1.2.10", "1.3.11", "2.1.12"]),
        (['"a,\nb"', "c", "d"], ["a,\nb", "c", "d"]),
        (['"12,34,567"', "1e3", ".5"], [1234567, 1000, 0.5]),
    ],
)
def test_cells_keep_their_meaning(read, cells, values):
    table = read("n,x\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells)))
    pd.testing.assert_series_equal(table["x"], pd.Series(values, name="x"), check_exact=True)


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", '"%B %d, %Y"', "%m/%d/%Y %H:%M"]
)
def test_dates(read, form):
    days = [datetime(2024, 1, 31), datetime(2023, 2, 1), datetime(2022, 12, 5)]
    table = read("n,day\n" + "".join(f"1,{day:{form}}\n" for day in days) + "1,\n")
    assert table["day"].tolist() == [*days, pd.NaT]


# The file, then the argument exactly as the message offers it, then the last column once it is passed.
QUESTIONS = [
    ("a;b\n1;1,234\n2;5,678\n", "decimal=','", [1.234, 5.678]),
    ("a;b\n1;1,234\n2;5,678\n", "decimal='.'", [1234, 5678]),
    ("a\tb\n1\t1.234\n2\t950\n", "decimal=','", [1234, 950]),
    ("land,2019,2020\nUK,5,7\nFR,6,9\n", "header=True", [7, 9]),
    ("850,852,854\n2.6,2.7,2.5\n2.8,2.9,2.2\n", "header=True", [2.5, 2.2]),
    ("850.1,852.7\n2.6,2.7\n2.8,2.9\n", "header=True", [2.7, 2.9]),
    ("1,2,3\n5,1,7\n2,2,9\n", "header=False", [3, 7, 9]),
    ("sample,Na\nA,5\nB,7\n", "header=True", [5, 7]),
    ("a,b\nm,kg\n1,5\n2,7\n", "skip_lines=[2]", [5, 7]),
    ("a,b\n1,5\n\n2\n3,7\n", "skip_lines=[4]", [5, 7]),
    ("a,b\n1,5\n2,6,5\n3,7\n", "skip_lines=[3]", [5, 7]),
    ("a,b\n1,5\n2,7\nSource: us\n", "skip_lines=[4]", [5, 7]),
    ("a,b\nx,5\ny,7\nTotal,12\n", "skip_lines=[4]", [5, 7]),
    ("a,b,c\n" + "x,1,2\n" * 5 + "Yhteensä,5,10\n", "skip_lines=[7]", [2] * 5),
    ("a,b\n1,5\n2,7\na,b\n3,9\n", "skip_lines=[4]", [5, 7, 9]),
    ('a,b\n1,5\n"2,6\n3,7\n', "skip_lines=[3]", [5, 7]),
    (",a,b\nAl,x,unknown\nBo,y,5\nCy,x,7\n", "missing=['unknown']", [np.nan, 5, 7]),
    ("a,b\n\nAl,unknown\nBo,5\nCy,7\n", "missing=['unknown']", [np.nan, 5, 7]),
    ("a,b\n1,5\n2,-\n3,7\n", "missing=['-']", [5, np.nan, 7]),
    ("a,b\n1,5\n2,#DIV/0!\n3,7\n", "missing=['#DIV/0!']", [5, np.nan, 7]),
    ("a,b\n1,5\n2,5+\n3,7\n", "text=['b']", ["5", "5+", "7"]),
    ("a,b\n1,5 kg\n2,7.5 kg\n", "units=['kg']", [5, 7.5]),
    ("a,b\n1,5%\n2,7%\n", "units=['%']", [5, 7]),
    ("a,b\n1,01/02/2024\n", "dayfirst=True", [datetime(2024, 2, 1)]),
    ("a,b\n1,01/02/2024\n", "dayfirst=False", [datetime(2024, 1, 2)]),
    ("a,b\n1,2024-01-02\n2,soon\n3,2024-01-02\n", "skip_lines=[3]", [datetime(2024, 1, 2)] * 2),
    ("a,b\n1,é\n".encode("cp1252"), "encoding='cp1252'", ["é"]),
    ("a,b\n1,面积\n".encode("gb18030"), "encoding='gb18030'", ["面积"]),
    ("a\tb\n1\té\n".encode("utf-16"), "encoding='utf-16'", ["é"]),
]


@pytest.mark.parametrize(("content", "argument", "last_column"), QUESTIONS)
def test_a_doubtful_file_names_the_argument_that_settles_it(read, content, argument, last_column):
    with pytest.raises(ValueError, match=re.escape(argument)):
        read(content)
    name, value = argument.split("=")
    np.testing.assert_equal(read(content, **{name: ast.literal_eval(value)}).iloc[:, -1].tolist(), last_column)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no rows below"),
        ("a b\n1 5 3\n2 7 1\n", {}, "Line 1.* 2 cell"),
        ("a;b\n1;1,5\n2;2.5\n3;3,5\n", {}, "line 3 has '2.5'"),
        (CLEAN, {"decimal": ","}, "decimal=','"),
        (CLEAN, {"decimal": ";"}, "decimal must be"),
        (CLEAN, {"header": 0}, "header must be"),
        (CLEAN, {"sep": r"\s+"}, "sep must be"),
        (CLEAN, {"encoding": "klingon"}, "encoding='klingon'"),
        (CLEAN, {"text": "Town"}, "the columns are"),
    ],
)
def test_faults_are_named(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_a_wrong_path_is_shown_in_full(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file at .*absent.csv"):
        cl.read_table(tmp_path / "absent.csv")


def test_missing_may_be_a_number(read):
    assert read("a,b\n1,-999\n2,5\n", missing=-999)["b"].isna().tolist() == [True, False]


def test_an_empty_column_keeps_its_place_without_a_header(read):
    assert read("1,,5,\n4,,1,\n").count().to_dict() == {"column_1": 2, "column_2": 0, "column_3": 2}


def test_headers_stay_text_in_a_notebook(read):
    html = read("<b>,$x$\n1,5\n4,1\n").describe()._repr_html_()
    assert "&lt;b&gt;" in html and "mathjax_ignore" in html


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(LIMITS["bytes"] + 1)
    with pytest.raises(ValueError, match="100,000,000 bytes"):
        cl.read_table(tmp_path / "big.csv")


@pytest.mark.parametrize(("piece", "what"), [("1\n", "lines"), ("1,", "columns")])
def test_too_many_lines_or_columns(read, piece, what):
    with pytest.raises(ValueError, match=f"{what}, which is the limit"):
        read(piece * (LIMITS[what] + 1))


def test_workbook_with_notes_a_title_and_a_margin(workbook):
    rows = [["House prices"], [], *([None, *row] for row in [NAMES, *ROWS])]
    assert_frame_equal(cl.read_table(workbook(notes=[["Read me"], ["Prices in pounds"]], data=rows)), EXPECTED)


def test_several_tables_need_a_sheet(workbook):
    path = workbook(old=[["x"], [1], [2]], new=[NAMES, *ROWS])
    with pytest.raises(ValueError, match=r"\['old', 'new'\].*sheet="):
        cl.read_table(path)
    with pytest.raises(ValueError, match="no sheet='newer'"):
        cl.read_table(path, sheet="newer")
    assert_frame_equal(cl.read_table(path, sheet="new"), EXPECTED)


def test_stored_numbers_are_never_in_doubt(workbook):
    day = datetime(2024, 2, 1)
    path = workbook(data=[["a", "b", "id", "day"], [1.234, "2,5", "007", day], [5.678, 1.5e-7, "010", day]])
    expected = {"a": [1.234, 5.678], "b": [2.5, 1.5e-7], "id": ["007", "010"], "day": [day, day]}
    assert cl.read_table(path).to_dict("list") == expected


def test_formulas_give_their_saved_results(workbook):
    path = workbook(data=[["a", "b"], [1, "=A2*2"], [4, 9]])
    with pytest.raises(ValueError, match="no saved results"):
        cl.read_table(path)
    rewrite_sheet(path, rb"<v ?/>|<v></v>", b"<v>2</v>")
    assert cl.read_table(path)["b"].tolist() == [2, 9]


def test_a_wrongly_declared_size_loses_no_rows(workbook):
    path = workbook(data=[NAMES, *ROWS])
    rewrite_sheet(path, b"A1:C4", b"A1:B2")
    assert_frame_equal(cl.read_table(path), EXPECTED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"<sheetData>", lambda _: b"<sheetData>" + b" " * LIMITS["bytes"], "bytes, which is the limit"),
        (b'<row r="4"', b'<row r="4000000000"', "lines, which is the limit"),
        (b"</sheetData>", b"", "not a readable .xlsx"),
        (b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "aaaa">]><worksheet', "not a readable .xlsx"),
    ],
    ids=["zip bomb", "endless sheet", "broken XML", "XML entities"],
)
def test_unsound_workbooks_are_refused(workbook, old, new, message):
    path = workbook(data=[NAMES, *ROWS])
    rewrite_sheet(path, old, new)
    with pytest.raises(ValueError, match=message):
        cl.read_table(path)


def long_file(sep, late_line):
    text = "n,x,town,y\n" + "".join(f"{i},{i / 8},Ely,{i % 7}\n" for i in range(1000)) + late_line + "\n3,0.5,Ely,1\n"
    return text if sep == "," else text.replace(",", sep).replace(".", "," if sep == ";" else ".").replace("·", ".")


def outcome(read, content):
    try:
        return read(content)
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("sep", [",", ";", "\t", " ", "   "])
@pytest.mark.parametrize(
    "late_line",
    [
        *["", ",,,", "1,0.1,NA,2", "NA,,,2", "1,0.5,Ely,", "1,0.5,Ely", "1", "1,0.5,Ely,2,3", "1,0.5,Ely,2,", "Total"],
        *["007,0.5,Ely,2", '"007",0.5,Ely,2', "1, 007 ,Ely,2", "1.234,0.5,Ely,2", "1,2·5,Ely,2", '"1,234",0.5,Ely,2'],
        *["9007199254740993,0.5,Ely,2", "1,inf,Ely,2", "1,-,Ely,2", "True,0.5,Ely,2", "1,0.30000000000000004,é ,2"],
        *['1,0.5,"a\nb",2', '1,0.5,"a,2', "499500,62437.5,Total,2997", "$5,0.5,Ely,2", "1,1e-320,Ely,2"],
        *["1,\t007\t,Ely,2", "1,0.5,E\xa0ly,2", '1,0.5,"E\tly",2', '1,0.5,"Ely"x,2', " 1,0.5,Ely,2 "],
    ],
)
def test_the_shortcut_changes_no_result(read, monkeypatch, sep, late_line):
    quick = outcome(read, long_file(sep, late_line))
    monkeypatch.setattr(tables, "read_quickly", lambda *arguments: None)
    careful = outcome(read, long_file(sep, late_line))
    if isinstance(careful, str):
        assert quick == careful
    else:
        assert_frame_equal(quick, careful, check_exact=True)


@pytest.mark.parametrize("sep", [",", ";", "\t"])
def test_an_ordinary_long_file_takes_the_shortcut(read, monkeypatch, sep):
    monkeypatch.setattr(tables, "cut_lines", None)
    assert read("A title\n" + long_file(sep, "1,,Bath,NA")).shape == (1002, 4)


def test_a_late_doubt_about_the_decimal_mark_is_raised(read):
    with pytest.raises(ValueError, match="line 1002.*decimal="):
        read("a;b\n" + "1;5\n" * 1000 + "2;1,234\n")


def test_a_long_file_with_runs_of_spaces_takes_the_shortcut(read, monkeypatch):
    monkeypatch.setattr(tables, "cut_lines", None)
    assert read(long_file("   ", " 1,NA,Bath,2")).shape == (1002, 4)


@pytest.mark.parametrize("content", ["a,b\n1,2.5\n2,-999.0\n3,-999\n", "a;b\n1;2,5\n2;-999,00\n3;-99,9\n"])
def test_a_missing_code_is_a_number_however_it_is_written(read, content):
    assert read(content, missing=[-999, -99.9])["b"].isna().tolist() == [False, True, True]


@pytest.mark.parametrize("sep", [" ", ",", "\t"])
def test_row_names_from_r_are_a_column(read, sep):
    content = '"area"|"price"\n' + "".join(f'"{town}"|{area}|{price}\n' for town, area, price in ROWS)
    assert_frame_equal(read(content.replace("|", sep)), EXPECTED.rename(columns={"town": "column_1"}))


SIX_ROWS = "name,a,b\nu,1,-1\nv,2,0\nw,3,\nx,4,2\ny,5,2\nz,6,1\n"


@pytest.mark.parametrize("footer", ["All,21,4", ",21,", "Mean,,0.8", "Mean,3.5,0.8\nSD,2,1\nMin,1,-1\nMax,6,2"])
def test_totals_are_noticed_among_zeros_gaps_and_other_summaries(read, footer):
    with pytest.raises(ValueError, match="Line 8 holds totals"):
        read(SIX_ROWS + footer)


@pytest.mark.parametrize("content", [SIX_ROWS + "t,21,", "a,b\n" + "1,-1\n-1,1\n" * 3 + "0,0", "a,b\n" + "0,0\n" * 7])
def test_a_row_that_equals_the_sums_by_chance_is_data(read, content):
    assert len(read(content)) == 7


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN, {"skip_lines": -1}, "counted from 1"),
        (CLEAN, {"skip_lines": range(2)}, "counted from 1"),
        (CLEAN, {"missing": {"price": 950}}, "Pass a list"),
        ("born,y\n31/1/70,1\n1/3/68,2\n", {}, "line 3.*either century"),
        ("0,1\n1.5,2.2\n3.5,4.1\n1.2,1.7\n", {}, "header=True"),
    ],
)
def test_what_would_be_misread_in_silence_is_refused(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_a_four_digit_year_may_be_in_the_future(read):
    assert read("due,y\n31/1/2055,1\n1/3/2068,2\n")["due"].dt.year.tolist() == [2055, 2068]


@pytest.mark.parametrize(
    ("path", "message"),
    [("https://example.invalid/a.csv", "Download"), ("C:\temp\new.csv", "backslash"), (EXPECTED, "not a DataFrame")],
)
def test_what_is_no_file_name_is_explained(path, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        cl.read_table(path)
