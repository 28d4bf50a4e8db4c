"""Tables to files, at full precision. A name that looks like a formula stays text."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
import xlsxwriter

FORMULA_START = re.compile(r"^(?=\s*[=+\-@]|[\t\r])")
SHEET_NAME_LENGTH = 31
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. An apostrophe guards text that starts like a formula."""
    flat = flatten(table)
    for position, dtype in enumerate(flat.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            flat.isetitem(position, flat.iloc[:, position].astype(object).map(_guard))
    return flat.rename(columns=_guard).to_csv(index=False).encode("utf-8-sig")


def to_excel(tables: Iterable[tuple[str, pd.DataFrame]]) -> bytes:
    """One sheet for each titled table."""
    file = io.BytesIO()
    with workbook(file) as book:
        bold = book.add_format({"bold": True})
        for title, table in tables:
            flat = flatten(table)
            cells = np.vstack([flat.columns.to_numpy(object), flat.astype(object).where(flat.notna(), None)])
            # A table too large for one sheet goes on in the next.
            for top in range(0, len(cells), SHEET_ROWS):
                for left in range(0, cells.shape[1], SHEET_COLUMNS):
                    sheet = add_sheet(book, title)
                    sheet.freeze_panes(1, 1)
                    sheet.set_column(0, 0, 28)
                    for row, values in enumerate(cells[top : top + SHEET_ROWS, left : left + SHEET_COLUMNS].tolist()):
                        sheet.write_row(row, 0, values, None if top + row else bold)
    return file.getvalue()


@contextmanager
def workbook(file: io.BytesIO) -> Iterator[xlsxwriter.Workbook]:
    """A workbook that is built in memory, so that no user data lands in a temporary file."""
    with xlsxwriter.Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        yield book


def add_sheet(book: xlsxwriter.Workbook, title: str) -> xlsxwriter.worksheet.Worksheet:
    """A sheet with a legal, unused name, on which ``write`` never takes text for a formula or a link."""
    stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", title).strip() or "Table"
    taken = {sheet.name.lower() for sheet in book.worksheets()}
    suffixes = ("", *(f" {number}" for number in range(2, len(taken) + 3)))
    names = (stem[: SHEET_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    sheet = book.add_worksheet(next(name for name in names if name.lower() not in taken))
    sheet.add_write_handler(str, lambda sheet, row, column, *rest: sheet.write_string(row, column, *rest))
    return sheet


def flatten(table: pd.DataFrame) -> pd.DataFrame:
    """A named index becomes the first column; an unnamed one only numbers the rows, and is dropped."""
    named = any(name is not None for name in table.index.names)
    return table.copy().reset_index(drop=not named, allow_duplicates=True)


def file_name(title: str, extension: str) -> str:
    stem = re.sub(r"\W+", "-", title.lower()).strip("-")[:80]
    return f"{stem or 'percepcore'}.{extension}"


def _guard(value: object) -> object:
    return FORMULA_START.sub("'", value) if isinstance(value, str) else value
