"""Find the table in a grid: its header, and the rows that are data."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from percepcore.data import DataError, count, listing, quote
from percepcore.data.limits import MAX_METRICS, check_limit
from percepcore.io.grid import BLANK, Grid
from percepcore.io.numbers import DOUBTFUL, GAP, NUMBER, WORD, Numbers, read_numbers
from percepcore.io.table import Table
from percepcore.io.vocabulary import SPREAD, TOTAL, meaning, plain

TOP_ROWS, SAMPLE_ROWS, SAMPLE_COLUMNS = 40, 200, 60
OTHER_COLUMNS = 1_000
"""Room for names and ratings beside the most metrics allowed."""
UNNAMED = re.compile(r"Column \d+")
UNIT = re.compile(r"|[-–—]+|:?-+:?|units?|einheit|text|[(\[].*[)\]]", re.IGNORECASE)


def find_table(grid: Grid, header: int | None, decimal: str | None) -> Table:
    filled = grid.codes != BLANK
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    if not len(rows):
        raise DataError("It is empty. Export it again, and check that it holds a table.")
    check_limit(len(columns), MAX_METRICS + OTHER_COLUMNS, "columns", f"Keep at most {MAX_METRICS:,} metrics.")
    numbers = read_numbers(grid.words, decimal, grid.separator)
    if header is None:
        header = _header_row(grid, numbers, rows[:SAMPLE_ROWS], columns[:SAMPLE_COLUMNS])
    if not 0 <= header <= len(grid.codes):
        raise DataError(f"There is no row {header} to take as the header.")
    body = rows[rows >= header]
    if not len(body):
        raise DataError("It has a header but no rows of data. Export it again with its results.")
    heads, notes = np.zeros(grid.codes.shape[1], dtype=int), ["No header was found, so columns go by their numbers."]
    if header:
        heads, notes = _fitted_header(grid, header - 1, body)
    columns = np.flatnonzero(filled[body[0] :].any(axis=0) | (heads != BLANK))
    span = slice(body[0], body[-1] + 1) if body[-1] - body[0] + 1 == len(body) else body
    codes = grid.codes[span] if len(columns) == len(heads) else grid.codes[span][:, columns]
    above = grid.codes[header - 2, columns] if header > 1 else np.zeros_like(columns)
    names = _names(grid.words.take(heads[columns]).to_pylist(), grid.words.take(above).to_pylist())
    table = Table(names, np.asfortranarray(codes), body + 1, grid.words, numbers, header, notes=tuple(notes))
    if header:
        table = _without_subheaders(_without_repeats(table, heads[columns]))
    return _without_footer(table)


def _header_row(grid: Grid, numbers: Numbers, rows: np.ndarray, columns: np.ndarray) -> int:
    """The top row that looks most like a header, counted from 1; or 0."""
    codes = grid.codes[np.ix_(rows, columns)]
    kinds, filled = numbers.kinds[codes], codes != BLANK
    later = slice(len(rows) // 3, None)
    is_number = (kinds == NUMBER) | (kinds == DOUBTFUL)
    numeric = is_number[later].sum(axis=0) > (kinds[later] == WORD).sum(axis=0)
    width = np.median(filled[later].sum(axis=1))
    wide = np.flatnonzero(filled[:TOP_ROWS].sum(axis=1) >= max(min(2, width), 0.6 * width))
    best, found = (0, 0, False), 0
    for row in wide:
        after_gap = bool(row and rows[row] - rows[row - 1] > 1)
        worded = (kinds[row, numeric] == WORD).sum() >= max(numeric.any(), is_number[row, numeric].sum())
        if not worded and row != wide[0] and not (after_gap and row < 10):
            continue
        # A text that comes again below is data, unless the whole row does, as in files joined end to end.
        others = codes[row + 1 :][(codes[row + 1 :] != codes[row]).any(axis=1)]
        own = codes[row][(kinds[row] == WORD) & ~(others == codes[row]).any(axis=0)]
        known = sum(bool(meaning(word)) for word in grid.words.take(np.unique(own)).to_pylist())
        if not worded and not _numbers_as_headers(numbers.values[codes[row:, numeric]], filled[row:], known, own):
            continue
        # Among rows of nothing but text, only known words make a later row the header.
        mark = (known, len(set(codes[row][filled[row]])), after_gap and bool(numeric.any()))
        later_row_counts = row + 1 < len(rows) and (numeric.any() or (len(own) > 1 and known > best[0]))
        if mark > best and (not found or later_row_counts):
            best, found = mark, rows[row] + 1
            if row + 2 < len(rows) and _is_qualtrics(grid.words, codes[row + 2]):
                break
    return int(found)


def _is_qualtrics(words: pa.Array, row: np.ndarray) -> bool:
    """Its header is followed by the questions, and then by a row like this."""
    return words[row[0]].as_py().startswith('{"ImportId"')


def _numbers_as_headers(values: np.ndarray, filled: np.ndarray, known: int, own: np.ndarray) -> bool:
    """Whether the first row, with numbers above numbers, names the columns: "Sound, 1, 2, 3"."""
    top, below = values[0][np.isfinite(values[0])], values[1:][np.isfinite(values[1:])]
    if len(top) < 2 or len(set(top)) < len(top) or not len(below):
        return False
    corner = not filled[0, 0] and filled[1:, 0].all()
    counting = len(top) > 2 and (np.diff(top) == 1).all()
    outside = ((top < below.min()) | (top > below.max())).mean() > 0.5 and (top == np.round(top)).all()
    return bool(known or corner or counting or (outside and len(own)))


def _fitted_header(grid: Grid, row: int, body: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The header's cells. A row with more cells than it has shifted values, which would be misread."""
    heads = grid.codes[row]
    if grid.lengths is None:
        return heads, []
    width, lengths = grid.lengths[row], grid.lengths[body]
    longer = row + np.flatnonzero(grid.codes[row:, width:].any(axis=1))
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


def _without_repeats(table: Table, heads: np.ndarray) -> Table:
    """Files that were joined end to end repeat their header."""
    telling = int(np.argmax(table.numbers.kinds[heads] == WORD))
    rows = np.flatnonzero(table.codes[:, telling] == heads[telling])
    rows = rows[(table.codes[rows] == heads).all(axis=1)] if table.numbers.kinds[heads[telling]] == WORD else rows[:0]
    return _drop(table, rows, "a repeat of the header")


def _without_subheaders(table: Table) -> Table:
    """A row of units, the rule of a Markdown table, or the two extra header rows of a Qualtrics export."""
    if len(table) < 2:
        return table
    first = table.text(table.codes[0])
    if _is_qualtrics(table.words, table.codes[1]):
        return _drop(table, np.arange(2), "part of the header")
    kinds = table.numbers.kinds[table.codes[:SAMPLE_ROWS]]
    numeric = (kinds[1:] == NUMBER).sum(axis=0) > (kinds[1:] == WORD).sum(axis=0)
    nameless = all(UNIT.fullmatch(cell) for cell, number in zip(first, numeric, strict=True) if not number)
    if not nameless or (kinds[0] == NUMBER).any() or (numeric.all() and (kinds[0] == GAP).all()):
        return table
    cells = zip(table.names, first, numeric & (kinds[0] == WORD), strict=True)
    units = {name: cell.strip("()[]") for name, cell, worded in cells if worded and cell.strip("()[]:-")}
    return _drop(replace(table, units=units), np.arange(1), "a row of units")


def _without_footer(table: Table) -> Table:
    """A closing "Mean" or "Total" with the rows of statistics beside it, and footnotes."""
    labels: list[str] = []
    taken, totalled = 0, False
    for row in range(len(table) - 1, max(len(table) - 12, 0), -1):
        codes = table.codes[row]
        worded = np.flatnonzero(table.numbers.kinds[codes] == WORD)
        if len(worded) != 1 or len(codes) == 1 or (table.codes[:row, worded[0]] == codes[worded[0]]).any():
            break
        label = table.words[codes[worded[0]]].as_py()
        footnote = np.count_nonzero(codes) == 1 and (" " in label or not plain(label))
        totalled |= bool(TOTAL.fullmatch(plain(label)))
        if not (footnote or TOTAL.fullmatch(plain(label)) or meaning(label) in (*SPREAD, "statistic")):
            break
        labels.append(label)
        # Without a total, "SD" and "Max" may be listeners.
        if totalled or (footnote and taken == len(labels) - 1):
            taken = len(labels)
    why = f"a total or a footnote ({listing(reversed(labels[:taken]))})"
    return _drop(table, np.arange(len(table) - taken, len(table)), why)


def _drop(table: Table, rows: np.ndarray, why: str) -> Table:
    if not len(rows):
        return table
    if len(rows) == len(table):
        raise DataError(f"It has no rows of data under the header {quote(table.names[0])}. Export it again.")
    which = f"Row {table.rows[rows[0]]}" + (f" and {len(rows) - 1:,} more were" if len(rows) > 1 else " was")
    return table.take(np.delete(np.arange(len(table)), rows)).noting(f"{which} left out as {why}.")
