"""Text with separators to a grid."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from percepcore.data import DataError
from percepcore.io.grid import Grid, check_size, encode

WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
SEPARATORS = "\t;|,"
"""In the order of preference: commas also stand inside numbers."""
SAMPLE_ROWS, SAMPLE_BYTES = 100, 2_000_000
ONE_COLUMN = re.compile(r"(?:[^\n,;\t|]*\n)?(?:\s*-?\d+(?:,\d+)?[\r ]*(?:\n|$))+\s*")
NOT_A_TABLE = "This is not a table, or its encoding is unknown. Save it as an Excel workbook, or as CSV in UTF-8."


def read_text(data: bytes) -> Grid:
    data = (data if data.isascii() and b"\0" not in data else _decoded(data).encode()).rstrip(b"\x1a")
    sample = _sample(data)
    if b"\0" in data or re.match(r"\s*(%PDF|<\?xml|<!doctype|<html|\{\s*\"|\[\s*\{)", sample, re.IGNORECASE):
        raise DataError(NOT_A_TABLE)
    separator = _separator(sample)
    if separator == " ":
        data = re.sub(rb'("[^"]*")|(?m:^ +|^# +| +(?=\r?$))|( ) +', rb"\1\2", data)
    return split(data, separator)


def _decoded(data: bytes) -> str:
    """Valid UTF-8 is UTF-8, though the detector may think that "âˆ’2" reads better than "−2"."""
    wide = b"\0" in data[:SAMPLE_BYTES]
    if not wide:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    encodings = WIDE_ENCODINGS if wide else ["cp1252"]
    found = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=2, preemptive_behaviour=False).best()
    if found is None:
        raise DataError(NOT_A_TABLE)
    return str(found).removeprefix("\ufeff")


def _sample(data: bytes) -> str:
    """The first lines, with room for blank ones and for cells that span several."""
    return b"".join(islice(io.BytesIO(data[:SAMPLE_BYTES]), 20 * SAMPLE_ROWS)).decode(errors="ignore")


def split(data: bytes, separator: str) -> Grid:
    """From UTF-8. Arrow splits the rows of the usual length. The few others, such as titles, are put back after."""
    width = _usual_width(_rows(_sample(data), separator))[0]
    quoted = b'"' in data
    if quoted or not data.endswith(b"\n"):
        data += b"\n"
    octets = np.frombuffer(data, np.uint8)
    check_size(int(max(np.count_nonzero(octets == end) for end in b"\n\r" if end in data)), width)
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    others = [next(iter(_rows(row, separator)), []) for row in odd.values()]
    cells = [chunk for column in table.columns for chunk in column.chunks]
    words, codes = encode([*cells, pa.array([cell for row in others for cell in row], pa.string())])
    size = width * len(table)
    grid = codes[:size].reshape(width, len(table)).T
    lengths = np.full(len(table) + len(odd), width)
    if odd:
        lengths[list(odd)] = list(map(len, others))
        check_size(len(lengths), lengths.max())
        usual, grid = grid, np.zeros((len(lengths), max(width, lengths.max())), dtype=codes.dtype, order="F")
        grid[np.delete(np.arange(len(grid)), list(odd)), :width] = usual
        rows, columns = np.nonzero(np.arange(grid.shape[1]) < lengths[list(odd), None])
        grid[np.array(list(odd))[rows], columns] = codes[size:]
    # The line end added above makes a last, blank row, unless an open quotation mark swallowed it.
    if quoted and grid[-1].any() and data.count(b'"') % 2:
        _check_closed(data.decode(), separator, len(grid))
    return Grid(words, grid, lengths, separator)


def _check_closed(text: str, separator: str, row: int) -> None:
    last = text[text.rindex('"') - 1 :]
    if last[0] in separator + "\r\n" and re.search(r"[\r\n]\s*\S", last):
        raise DataError(f"A quotation mark opens in row {row:,} and never closes. Delete it, or add its partner.")


def _separator(sample: str) -> str:
    """The one that splits the most rows alike. The standard sniffer is misled by titles and by decimal commas."""
    if told := re.match(r'"?sep=([ -~\t])', sample, re.IGNORECASE):
        return told[1]
    if ONE_COLUMN.fullmatch("\n".join(sample.splitlines()[:SAMPLE_ROWS])):
        return "\t"
    shares = {}
    for separator in SEPARATORS + " ":
        rows = _rows(sample, separator) if separator in sample else []
        width, alike = _usual_width(rows)
        parted = sum(len(row) > 1 for row in rows) / max(len(rows), 1)
        shares[separator] = (width > 1) * (parted + alike) / 2
    best = max(SEPARATORS, key=shares.__getitem__)
    return best if shares[best] else " " if shares[" "] > 0.7 else "\t"


def _rows(text: str, separator: str) -> list[list[str]]:
    """The first rows that hold something."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return list(islice(filter(any, reader), SAMPLE_ROWS))
    except csv.Error:
        # One cell would be over 128 kB long, so this is the wrong separator or there is an open quotation mark.
        return [line.split(separator) for line in text.splitlines()[:SAMPLE_ROWS]]


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells among the later rows, and the share of all rows that have it."""
    if not rows:
        return 1, 0.0
    widths = list(map(len, rows))
    width = Counter(reversed(widths[len(widths) // 3 :])).most_common(1)[0][0]
    return width, widths.count(width) / len(widths)
