"""Write a table in the ways that people, Windows and spreadsheets do."""

import csv
import io
from dataclasses import dataclass

import xlsxwriter
from odf import opendocument, table, text


@dataclass(frozen=True)
class Dialect:
    container: str = "text"
    encoding: str = "utf-8"
    separator: str = ","
    decimal: str = "."
    line_end: str = "\n"
    quoting: int = csv.QUOTE_MINIMAL
    case: str = ""
    """A method of ``str``, for the headers that are not names."""
    gap: str = ""
    padding: str = ""
    titles: tuple[tuple[str, ...], ...] = ()
    blank_rows: tuple[int, ...] = ()
    blank_columns: int = 0


class Word(str):
    """A header whose letter case may change."""


def write(rows, dialect):
    """``rows`` hold text, floats, and None for a gap."""
    rows = [[_cased(cell, dialect) for cell in row] for row in rows]
    for place in sorted(dialect.blank_rows, reverse=True):
        rows.insert(1 + place % len(rows), [])
    rows = [[""] * dialect.blank_columns + list(row) if row else [] for row in (*dialect.titles, *rows)]
    return {"text": _text, "xlsx": _xlsx, "ods": _ods}[dialect.container](rows, dialect)


def _cased(cell, dialect):
    if cell is None:
        return dialect.gap
    return getattr(cell, dialect.case)() if isinstance(cell, Word) and dialect.case else cell


def _text(rows, dialect):
    def spelt(cell):
        cell = cell if isinstance(cell, str) else repr(cell).removesuffix(".0").replace(".", dialect.decimal)
        return f"{dialect.padding}{cell}{dialect.padding}"

    file = io.StringIO()
    writer = csv.writer(file, delimiter=dialect.separator, lineterminator=dialect.line_end, quoting=dialect.quoting)
    writer.writerows([map(spelt, row) for row in rows])
    return file.getvalue().encode(dialect.encoding)


def _xlsx(rows, dialect):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def _ods(rows, dialect):
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1"), io.BytesIO()
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row or [""]:
            kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            line.addElement(cell := table.TableCell(**(kind if value != "" else {})))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()
