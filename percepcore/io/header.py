"""Find the table in a grid: its header, and the rows that are data."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from percepcore.data import DataError, count, listing
from percepcore.data.limits import MAX_METRICS, check_limit
from percepcore.io.choices import Question
from percepcore.io.grid import BLANK, Grid
from percepcore.io.numbers import DOUBTFUL, NUMBER, WORD, Numbers, read_numbers
from percepcore.io.table import Table
from percepcore.io.trimming import STATISTICS, is_qualtrics, trimmed
from percepcore.io.vocabulary import TOTAL, meaning, plain

TOP_ROWS, SAMPLE_ROWS, SAMPLE_COLUMNS = 40, 200, 60
OTHER_COLUMNS = 1_000
"""Room for names and ratings beside the most metrics allowed."""
UNNAMED = re.compile(r"Column \d+")
MOST_BLOCKS = 100


def find_table(grid: Grid, header: int | None, decimal: str | None) -> Table:
    filled = grid.codes != BLANK
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    if not len(rows):
        raise DataError("It is empty. Export it again, and check that it holds a table.")
    check_limit(len(columns), MAX_METRICS + OTHER_COLUMNS, "columns", f"Keep at most {MAX_METRICS:,} metrics.")
    numbers = read_numbers(grid.words, decimal, grid.separator)
    tables = _stacked_tables(grid, numbers, rows, columns[:SAMPLE_COLUMNS])
    if header is None and len(tables) > 1:
        answers = {f"The one headed in row {row}": {"header": row} for row in tables}
        question = f"It holds {len(tables)} tables, headed in rows {listing(tables)}. Which should be read?"
        raise Question(question, f"header={min(tables)}", answers)
    if header is None:
        header = _header_row(grid, numbers, rows[:SAMPLE_ROWS], columns[:SAMPLE_COLUMNS])
    if not 0 <= header <= len(grid.codes):
        raise DataError(f"There is no row {header} to take as the header.")
    end = min((top for row, top in tables.items() if header in tables and row > header), default=len(grid.codes))
    body = rows[np.searchsorted(rows, header) : np.searchsorted(rows, end)]
    if not len(body):
        raise DataError("It has a header but no rows of data. Export it again with its results.")
    heads, notes = np.zeros(grid.codes.shape[1], dtype=int), ["No header was found, so columns go by their numbers."]
    if header:
        heads, notes = _fitted_header(grid, header - 1, body)
    if (numbers.kinds[grid.codes[: max(header - 1, 0)]] == NUMBER).sum() > TOP_ROWS / 4 or end < len(grid.codes):
        notes.append(f"Only rows {max(header, 1)} to {body[-1] + 1} were read: the rest is no part of this table.")
    columns = np.flatnonzero(filled[body[0] : end].any(axis=0) | (heads != BLANK))
    span = slice(body[0], body[-1] + 1) if body[-1] - body[0] + 1 == len(body) else body
    codes = grid.codes[span] if len(columns) == len(heads) else grid.codes[span].T[columns].T
    above = grid.codes[header - 2, columns] if header > 1 else np.zeros_like(columns)
    names = _names(grid.words.take(heads[columns]).to_pylist(), grid.words.take(above).to_pylist())
    table = Table(names, np.asfortranarray(codes), body + 1, grid.words, numbers, header, notes=tuple(notes))
    return _turned(table) if _is_summary_on_its_side(table) else trimmed(table, heads[columns])


def _stacked_tables(grid: Grid, numbers: Numbers, rows: np.ndarray, columns: np.ndarray) -> dict[int, int]:
    """The tables that blank rows set apart: for each header's row, counted from 1, where its titles start."""
    breaks = np.flatnonzero(np.diff(rows) > 1) + 1
    found: dict[int, int] = {}
    widths: dict[int, int] = {}
    last = np.empty(0)
    for block in np.split(rows, breaks) if 0 < len(breaks) <= MOST_BLOCKS else ():
        header = _header_row(grid, numbers, block[:SAMPLE_ROWS], columns) if len(block) > 2 else 0
        body = block[block >= header][:SAMPLE_ROWS]
        if not header or len(body) < 2:
            continue
        heads = grid.codes[header - 1, columns]
        numeric = (numbers.kinds[grid.codes[np.ix_(body, columns)]] == NUMBER).all(axis=0)
        again, worded = np.array_equal(heads, last), (numbers.kinds[heads[numeric]] == WORD).all()
        # The same header again, with no title of its own, only carries the table on.
        if numeric.any() and (header - 1 > block[0] if again else worded or not found):
            found[header], widths[header], last = int(block[0]), int(np.count_nonzero(heads)), heads
    # Two columns above a wider table are its particulars.
    return {header: top for header, top in found.items() if widths[header] >= min(3, max(widths.values()))}


def _is_summary_on_its_side(table: Table) -> bool:
    """Stimuli across, and rows of nothing but their mean and its spreads."""
    if not table.header or not 1 < len(table) < 10 or len(table.names) < 3:
        return False
    meanings = [meaning(label) for label in table.text(table.codes[:, 0])]
    means = sum(found in ("average", "score") for found in meanings)
    return means == 1 and sum(found in STATISTICS for found in meanings) == len(table) - 1


def _turned(table: Table) -> Table:
    names = _names(["Stimulus", *table.text(table.codes[:, 0])], [""] * (len(table) + 1))
    rows = np.arange(2, len(table.names) + 1)
    turned = Table(names[1:], table.codes[:, 1:].T, rows, table.words, table.numbers, table.header)
    note = "The stimuli run across, so rows and columns were swapped."
    return turned.with_column(names[0], pd.Categorical(table.names[1:])).noting(*table.notes, note)


def _header_row(grid: Grid, numbers: Numbers, rows: np.ndarray, columns: np.ndarray) -> int:
    """The top row that looks most like a header, counted from 1; or 0."""
    codes = grid.codes[np.ix_(rows, columns)]
    kinds, filled = numbers.kinds[codes], codes != BLANK
    later = slice(len(rows) // 3, None)
    is_number = (kinds == NUMBER) | (kinds == DOUBTFUL)
    numeric = is_number[later].sum(axis=0) > (kinds[later] == WORD).sum(axis=0)
    width = np.median(filled[later].sum(axis=1))
    over_numbers = (numeric.sum() > 1) & filled[:TOP_ROWS, numeric].all(axis=1)
    wide = np.flatnonzero(over_numbers | (filled[:TOP_ROWS].sum(axis=1) >= max(min(2, width), 0.6 * width)))
    best, found = (False, 0, 0, False), 0
    for row in wide:
        if found and np.array_equal(codes[row], grid.codes[found - 1, columns]):
            continue
        after_gap = bool(row and rows[row] - rows[row - 1] > 1)
        worded = (kinds[row, numeric] == WORD).sum() >= max(numeric.any(), is_number[row, numeric].sum())
        if not worded and row != wide[0] and not (after_gap and row < 10):
            continue
        # A text that comes again below is data, unless the whole row does, as in files joined end to end.
        others = codes[row + 1 :][(codes[row + 1 :] != codes[row]).any(axis=1)]
        own = codes[row][(kinds[row] == WORD) & ~(others == codes[row]).any(axis=0)]
        words = grid.words.take(np.unique(own)).to_pylist()
        known = sum(bool(meaning(word)) for word in words)
        if not worded and row != wide[0] and any(TOTAL.fullmatch(plain(word)) for word in words):
            continue
        distinct = len(set(codes[row][filled[row]]))
        if not worded and distinct < filled[row].sum():
            continue
        values = numbers.values[codes[row:, numeric]]
        if not worded and not _numbers_as_headers(values, filled[row:], words, headed=best[0]):
            continue
        if not numeric.any() and not known and 2 * len(own) < filled[row].sum():
            continue
        comment = len(first := grid.words[codes[row, 0]].as_py()) > 1 and first.startswith("#")
        # Among rows of nothing but text, only known words make a later row the header.
        spans = not comment and bool(filled[row, numeric].sum() >= 0.6 * numeric.sum())
        mark = (spans, known, distinct, after_gap and bool(numeric.any()))
        later_row_counts = row + 1 < len(rows) and (numeric.any() or (len(own) > 1 and known > best[1]))
        if mark > best and (not found or later_row_counts):
            best, found = mark, rows[row] + 1
            if row + 2 < len(rows) and is_qualtrics(grid.words, codes[row + 2]):
                break
    return int(found)


def _numbers_as_headers(values: np.ndarray, filled: np.ndarray, words: list[str], headed: bool) -> bool:
    """Whether the first row, with numbers above numbers, names the columns: "Sound, 1, 2, 3".

    If the columns are already ``headed``, it is more likely a row of data that follows a blank one.
    """
    top, below = values[0][np.isfinite(values[0])], values[1:][np.isfinite(values[1:])]
    if len(top) < 2 or not len(below):
        return False
    corner = not filled[0, 0] and filled[1:, 0].all()
    counting = len(top) > 2 and (np.diff(top) == 1).all()
    # "Sound A" heads a column of pairs, but among numbers it is a stimulus.
    known = any(meaning(word) not in ("", "a", "b") for word in words)
    if headed:
        return bool(counting and (known or corner))
    outside = ((top < below.min()) | (top > below.max())).mean() > 0.5 and (top == np.round(top)).all()
    return bool(known or corner or counting or (outside and words))


def _fitted_header(grid: Grid, row: int, body: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The header's cells. A row with more cells than it has shifted values, which would be misread."""
    heads = grid.codes[row]
    if grid.lengths is None:
        return heads, []
    width, lengths = grid.lengths[row], grid.lengths[body]
    longer = row + np.flatnonzero(grid.codes[row : body[-1] + 1, width:].any(axis=1))
    if len(longer):
        labels = grid.codes[body, 0]
        # R leaves the header's first cell out. A decimal comma can look the same, but only between commas.
        if grid.separator != "," and (lengths == width + 1).all() and len(set(labels)) == len(labels):
            return np.roll(heads, 1), []
        raise DataError(
            f"Row {longer[0] + 1} has {grid.lengths[longer[0]]} cells, but the header in row {row + 1} has {width}. "
            "Give every column a header, and put quotation marks round any text or number that holds the separator."
        )
    shorter = body[:-1][lengths[:-1] <= np.flatnonzero(heads).max(initial=0)]
    shorter = shorter[(grid.codes[shorter] != BLANK).sum(axis=1) > 1]
    if len(shorter):
        rows = count(len(shorter), "row has", "rows have")
        return heads, [f"{rows} fewer cells than the header, first row {shorter[0] + 1}. The last cells count as gaps."]
    return heads, []


def _names(heads: list[str], above: list[str]) -> tuple[str, ...]:
    """Distinct names. The row above fills a blank one, and tells repeated ones apart: "Loudness mean"."""
    heads = [heads[0].removeprefix("# "), *heads[1:]]
    times, seen, names, group = Counter(heads), Counter[str](), [], ""
    titled = sum(map(bool, above)) > 1
    for position, (head, over) in enumerate(zip(heads, above, strict=True)):
        group = over or group
        name = f"{group} {head}".strip() if head and times[head] > 1 and titled else head
        name = name or (over if titled and meaning(over) else f"Column {position + 1}")
        seen[name] += 1
        while seen[name] > 1:
            name = f"{name} ({seen[name]})"
            seen[name] += 1
        names.append(name)
    return tuple(names)
