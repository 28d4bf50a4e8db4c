"""Bytes to cells: what the round trip's generator does not write, what is refused, and the limits."""

import io
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest

import percepcore as pc
from percepcore.io import grid
from percepcore.io.assemble import stimuli
from tests.io.dialects import Dialect, write
from tests.io.tables import metrics, read, rows
from tests.needs import program

TABLE = "stimulus,loud\nLüfter,0.435\n04,12\n"
VALUES = {"Lüfter": 0.435, "04": 12}
CELLS = [["stimulus", "loud"], *([name, float(value)] for name, value in VALUES.items())]


def loud(data, **choices):
    return pc.read_metrics(io.BytesIO(data), **choices).table["loud"].to_dict()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    return book, file


def saved(book, file):
    book.save(file)
    return io.BytesIO(file.getvalue())


def rewritten(data, member, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode("utf-16-le"),
        TABLE.encode("utf-16-be"),
        TABLE.encode("utf-32"),
        TABLE.replace("ü", "u\u0308").encode(),
        TABLE.rstrip().encode(),
        TABLE.encode() + b"\x1a",
        TABLE.replace("\n", "\r\r\n").encode(),
        TABLE.replace("\n", ",,\n").encode() + b",,,\n",
        ("sep=;\n" + TABLE.replace(",", ";").replace(".", ",")).encode(),
        '"stimulus", "loud"\n"Lüfter", "0.435"\n"04", "12"\n'.encode(),
        "| stimulus | loud |\n|---|---|\n| Lüfter | 0.435 |\n| 04 | 12 |\n".encode(),
    ],
)
def test_text_as_it_was_saved(data):
    assert loud(data) == VALUES


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *(("0,435", 0.435), ("1.234,5", 1234.5), ("1,234.5", 1234.5), ("1 234,5", 1234.5), ("1'234.5", 1234.5)),
        *(("−2", -2), ("45%", 45), ("1,5E-03", 0.0015), ("+.5", 0.5), ("４２．５", 42.5)),
    ],
)
def test_numbers_as_they_are_typed(cell, value):
    assert loud(f"stimulus\tloud\nfan\t{cell}\nhum\t1\n".encode())["fan"] == value


def test_a_comma_that_could_mark_thousands_is_asked_about():
    data = b"stimulus\tloud\nfan\t1,234\nhum\t2,500\n"
    with pytest.raises(pc.DataError, match=r"Row 2 of column “loud” holds “1,234”.*decimal="):
        loud(data)
    assert (loud(data, decimal=",")["fan"], loud(data, decimal=".")["fan"]) == (1.234, 1234)
    assert loud(data + b"tick\t0,5\n")["fan"] == 1.234


def test_one_stray_word_deep_in_a_long_file_is_reported_with_its_row():
    body = [f"L{row % 50},s{row // 50},{'four' if row == 7001 else row % 5}" for row in range(10_000)]
    with pytest.raises(pc.DataError, match="Row 7003 of column “rating” holds “four”"):
        read("\n".join(["listener,stimulus,rating", *body]))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\n\n", "empty"),
        (b"listener,stimulus,rating\n", "no rows"),
        (b"%PDF-1.7 a report", "not a table"),
        (b'{"ratings": [1, 2]}', "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"stimulus,mean\nfan,0,435\nhum,1,5\n", "Row 2 has 3 cells"),
        (b'stimulus,mean\nfan,1\n"hum,2\ntick,3\n', "never closes"),
        (b"Dear colleague\nhere it is\n", "No column holds numbers"),
    ],
)
def test_what_is_no_table_is_refused_with_its_cause(data, message):
    with pytest.raises(pc.DataError, match=message):
        pc.read_test(io.BytesIO(data))


def test_wrong_arguments_name_the_right_ones(tmp_path):
    with pytest.raises(pc.DataError, match="cannot be opened"):
        pc.read_test(tmp_path / "absent.csv")
    for choices, message in (
        ({"stimulus": "sound"}, "no column “sound”. The columns are “stimulus”"),
        ({"where": {"stimulus": "hum"}}, "never holds “hum”"),
        ({"stimuli": "stimulus"}, "no choice called “stimuli”"),
        ({"layout": "tall"}, "It takes “long”"),
    ):
        with pytest.raises(pc.DataError, match=message):
            read(TABLE, **choices)


def test_paths_open_files_and_frames_read_alike(tmp_path):
    path = tmp_path / "METRICS.CSV"
    path.write_text(TABLE, encoding="utf-8")
    with path.open(encoding="utf-8") as text, path.open("rb") as binary:
        for source in (path, str(path), text, binary, pd.read_csv(path)):
            assert pc.read_metrics(source).table["loud"].to_dict() == VALUES


def test_each_reader_finds_its_sheet():
    scores = [["stimulus", "MOS", "sd"], ["fan", 1, 0.5], ["hum", 2, 0.5]]
    data = saved(*workbook(Notes=[["Made on Monday"]], Scores=scores, Metrics=CELLS)).getvalue()
    assert (rows(pc.read_test(io.BytesIO(data))), loud(data)) == ({"fan": 1, "hum": 2}, VALUES)
    with pytest.raises(pc.DataError, match=r"no sheet “Rates”\. The sheets are “Notes”"):
        loud(data, sheet="Rates")


def test_sheets_of_several_attributes_are_asked_about():
    sheets = {name: [["sound", "L1", "L2"], ["fan", top, 1], ["hum", 2, 3]] for name, top in (("Loud", 4), ("Nice", 5))}
    with pytest.raises(pc.DataError, match="sheet="):
        pc.read_test(saved(*workbook(**sheets)))
    assert rows(pc.read_test(saved(*workbook(**sheets)), sheet="nice"))[0] == ("L1", "fan", 5)


def test_a_name_merged_down_several_rows_belongs_to_each():
    book, file = workbook(Ratings=[["listener", "sound", "rating"], ["x", "fan", 1], [None, "hum", 2]])
    book["Ratings"].merge_cells("A2:A3")
    assert rows(pc.read_test(saved(book, file))) == [("x", "fan", 1), ("x", "hum", 2)]


def test_an_old_excel_file(tmp_path):
    (tmp_path / "old.xlsx").write_bytes(write(CELLS, Dialect("xlsx")))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "xls", "old.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert loud((tmp_path / "old.xls").read_bytes()) == VALUES


def test_a_workbook_that_unpacks_to_something_huge_is_refused():
    file = io.BytesIO(write(CELLS, Dialect("xlsx")))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/x.xml", "w") as member,
    ):
        for _ in range(grid.MAX_BYTES // 10**7 + 1):
            member.write(bytes(10**7))
    with pytest.raises(pc.DataError, match="MB in “the workbook” once unpacked, and the limit is 500"):
        loud(file.getvalue())


@pytest.mark.parametrize(
    ("container", "member", "old", "new"),
    [
        ("xlsx", "xl/worksheets/sheet1.xml", b'<c r="B3"', b'<c r="XFD1048576"'),
        ("xlsx", "xl/worksheets/sheet1.xml", b'<c r="B3"', b"<c r='XFD1048576'"),
        ("ods", "content.xml", b"<table:table-row>", b'<table:table-row table:number-rows-repeated="900000000">'),
    ],
)
def test_a_small_workbook_that_spans_too_many_cells_is_refused(container, member, old, new):
    data = rewritten(write(CELLS, Dialect(container)), member, lambda xml: xml.replace(old, new))
    with pytest.raises(pc.DataError, match="the limit is"):
        loud(data)


def test_the_limits_on_metrics_rows_and_answers(monkeypatch):
    def table(count):
        starts = {"stimulus": "x", "fan": "0.", "hum": "1."}
        return " | ".join(",".join([first, *(f"{cell}{n}" for n in range(count))]) for first, cell in starts.items())

    assert metrics(table(20_000)).table.shape == (2, 20_000)
    with pytest.raises(pc.DataError, match="20,001 metrics, and the limit is 20,000"):
        metrics(table(20_001))
    with pytest.raises(pc.DataError, match="rows, and the limit is 5,000,000"):
        pc.read_test(io.BytesIO(b"a,1\n" * 5_000_001))
    monkeypatch.setattr(stimuli, "MAX_ANSWERS", 3)
    with pytest.raises(pc.DataError, match="4 ratings, and the limit is 3"):
        read("stimulus,L1,L2 | fan,1,2 | hum,3,4")
