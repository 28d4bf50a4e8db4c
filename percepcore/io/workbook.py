"""Workbooks (xlsx, xls, ods) to grids."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from percepcore.data import DataError, listing, quote
from percepcore.data.zips import open_zip, read_member
from percepcore.io.grid import MAX_BYTES, Grid, check_size, from_rows

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
XLSX_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,3})(\d+)["'][^<>/]*>""")
ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?/?>")
ODS_REPEAT = re.compile(rb'-repeated="(\d{1,18})"')


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLE))


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The visible sheets. This also checks the limits, so call it before ``read_sheet``."""
    with _plain_errors():
        if data.startswith(ZIP):
            _check_unpacked(data)
        sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)).sheets_metadata
    return tuple(
        sheet.name
        for sheet in sheets
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    )


def find_sheet(sheet: str | int, names: tuple[str, ...]) -> str:
    """By name in any case, or by position from 0."""
    for position, name in sorted(enumerate(names), key=lambda item: item[1] != sheet):
        if sheet == position or str(sheet).strip().casefold() == name.strip().casefold():
            return name
    raise DataError(f"There is no sheet {quote(sheet)}. The sheets are {listing(names, 12)}.")


def read_sheet(data: bytes, name: str) -> Grid:
    with _plain_errors():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        merging = b"opendocument" not in data[:200] and b"xl/workbook.bin" not in data
        sheet = book.get_sheet_by_name(name, load_merged_cells=merging)
        check_size(*(last + 1 for last in sheet.end or (0, 0)))
        rows = sheet.to_python(skip_empty_area=False)
        # A name merged down several rows belongs to each of them.
        for (top, left), (bottom, right) in sheet.merged_cell_ranges if merging else ():
            for row in rows[top + 1 : bottom + 1] if left == right and rows and left < len(rows[0]) else ():
                row[left] = rows[top][left]
    return from_rows(rows)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (CalamineError, OSError) as error:
        raise DataError(
            "This is not a workbook, or it is damaged or has a password. Save it again as xlsx or CSV."
        ) from error


def _check_unpacked(data: bytes) -> None:
    """The parser lays out every cell up to the farthest one, so one stray cell could fill the memory."""
    with open_zip("the workbook", data, MAX_BYTES) as archive:
        for member in archive.namelist():
            xml = read_member(archive, member)
            if member == "content.xml":
                _check_ods(xml)
            elif b"<sheetData" in xml or b":sheetData" in xml:
                _check_xlsx(xml)


def _check_xlsx(xml: bytes) -> None:
    rows, letters = 0, set()
    for cell in XLSX_CELL.finditer(xml):
        letters.add(cell[1].upper())
        rows = max(rows, int(cell[2][:18]))
    columns = (reduce(lambda number, letter: 26 * number + letter - 64, name, 0) for name in letters)
    check_size(rows, max(columns, default=0))


def _check_ods(xml: bytes) -> None:
    row = column = width = 0
    for part in ODS_PART.finditer(xml):
        attributes = part[2] or b""
        times = int(repeat[1]) if (repeat := ODS_REPEAT.search(attributes)) else 1
        if part[1] == b"table":
            row = width = 0
        elif part[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in attributes:
                width = max(width, column)
                check_size(row, width)
