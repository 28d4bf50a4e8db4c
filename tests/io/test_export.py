import csv
import io

import numpy as np
import openpyxl
import pandas as pd

from percepcore.io import export

NAMES = ["=1+1", "{=1+1}", "+x", "-6 dB", "@a", " =a", "https://example.invalid/a", "04"]
TABLE = pd.DataFrame({"=h": [-1 / 3] * 7 + [np.nan], "text": NAMES}, pd.Index(NAMES, name="@name"))


def test_csv_guards_text_and_keeps_every_digit():
    rows = list(csv.reader(io.StringIO(export.to_csv(TABLE).decode("utf-8-sig"))))
    assert rows[0] == ["'@name", "'=h", "text"]
    guarded = ["'=1+1", "{=1+1}", "'+x", "'-6 dB", "'@a", "' =a", "https://example.invalid/a", "04"]
    assert [row[0] for row in rows[1:]] == [row[2] for row in rows[1:]] == guarded
    assert float(rows[1][1]) == -1 / 3


def test_a_workbook_holds_text_as_text_under_legal_sheet_names():
    book = openpyxl.load_workbook(io.BytesIO(export.to_excel([("a/b" * 20, TABLE), ("A/B" * 20, TABLE), ("?", TABLE)])))
    assert [len(name) for name in book.sheetnames] == [31, 31, 5]
    rows = list(book.worksheets[1].iter_rows())
    assert [row[0].value for row in rows] == ["@name", *NAMES]
    assert {(cell.data_type, cell.hyperlink) for row in rows for cell in (row[0], row[2])} == {("s", None)}
    assert (rows[1][1].value, rows[-1][1].value) == (-1 / 3, None)


def test_a_table_wider_than_a_sheet_goes_on_in_the_next():
    wide = pd.DataFrame([np.arange(16_390.0)]).rename(columns=str)
    book = openpyxl.load_workbook(io.BytesIO(export.to_excel([("Wide", wide)])), read_only=True)
    assert [value for sheet in book for value in list(sheet.values)[1]] == list(range(16_390))


def test_a_file_name_holds_no_path_or_markup():
    assert export.file_name("../<b>Prüf: 1</b>", "csv") == "b-prüf-1-b.csv"
