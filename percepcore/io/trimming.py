"""Leave out the rows of a table that are not data, and say so."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from percepcore.data import DataError, listing, quote
from percepcore.io.numbers import GAP, NUMBER, WORD
from percepcore.io.table import Table
from percepcore.io.vocabulary import SPREAD, TOTAL, meaning, plain

SAMPLE_ROWS, FOOTER_ROWS = 200, 12
UNIT = re.compile(r"|[-–—]+|:?-+:?|units?|einheit|text|[(\[].*[)\]]", re.IGNORECASE)
STATISTICS = (*SPREAD, "statistic")


def trimmed(table: Table, heads: np.ndarray) -> Table:
    """``heads`` are the codes of the header's cells."""
    if table.header:
        table = _without_subheaders(_with_index_name(_without_repeats(table, heads)))
    return _without_top_mean(_without_footer(table))


def is_qualtrics(words: pa.Array, row: np.ndarray) -> bool:
    """Its header is followed by the questions, and then by a row like this."""
    return words[row[0]].as_py().startswith('{"ImportId"')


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
    if is_qualtrics(table.words, table.codes[1]):
        return _drop(table, np.arange(2), "part of the header")
    kinds = table.numbers.kinds[table.codes[:SAMPLE_ROWS]]
    numeric = (kinds[1:] == NUMBER).sum(axis=0) > (kinds[1:] == WORD).sum(axis=0)
    nameless = all(UNIT.fullmatch(cell) for cell, number in zip(first, numeric, strict=True) if not number)
    if not nameless or (kinds[0] == NUMBER).any() or (numeric.all() and (kinds[0] == GAP).all()):
        return table
    cells = zip(table.names, first, numeric & (kinds[0] == WORD), strict=True)
    units = {name: cell.strip("()[]") for name, cell, worded in cells if worded and cell.strip("()[]:-")}
    return _drop(replace(table, units=units), np.arange(1), "a row of units")


def _with_index_name(table: Table) -> Table:
    """Under a header of two rows, pandas writes the first column's name in a row of its own."""
    if len(table) < 2 or len(table.names) < 2 or table.codes[0, 1:].any():
        return table
    name = table.text(table.codes[0, :1])[0]
    if name in table.names or meaning(name) not in ("stimulus", "listener", "condition", "item"):
        return table
    return _drop(replace(table, names=(name, *table.names[1:])), np.arange(1), "part of the header")


def _without_footer(table: Table) -> Table:
    """A closing "Mean" or "Total" with the rows of statistics beside it, and footnotes."""
    labels: list[str] = []
    taken, totalled = 0, False
    for row in range(len(table) - 1, max(len(table) - FOOTER_ROWS, 0), -1):
        if not (label := _label(table, row)):
            break
        footnote = np.count_nonzero(table.codes[row]) == 1 and (" " in label or not plain(label))
        total = bool(TOTAL.fullmatch(plain(label))) or _is_mean(table, row, slice(row), label)
        if not (footnote or total or meaning(label) in STATISTICS or plain(label) == "rank"):
            break
        labels.append(label)
        # Without a total, "SD" and "Max" may be listeners.
        totalled |= total
        if totalled or (footnote and taken == len(labels) - 1):
            taken = len(labels)
    why = f"a total or a footnote ({listing(reversed(labels[:taken]))})"
    return _drop(table, np.arange(len(table) - taken, len(table)), why)


def _without_top_mean(table: Table) -> Table:
    """Some keep the mean and its spread in view, right under the header."""
    labels = [_label(table, 0)] if meaning(table.text(table.codes[0, :1])[0]) in ("average", "score") else []
    while labels and len(labels) < len(table) and meaning(label := _label(table, len(labels))) in STATISTICS:
        labels.append(label)
    if not labels or not _is_mean(table, 0, slice(len(labels), None), labels[0]):
        return table
    return _drop(table, np.arange(len(labels)), f"a total ({listing(labels)})")


def _label(table: Table, row: int) -> str:
    """The row's only word, if no other row has it."""
    codes = table.codes[row]
    worded = np.flatnonzero(table.numbers.kinds[codes] == WORD)
    if len(worded) != 1 or len(codes) == 1 or np.count_nonzero(table.codes[:, worded[0]] == codes[worded[0]]) > 1:
        return ""
    return table.words[codes[worded[0]]].as_py()


def _is_mean(table: Table, row: int, others: slice, label: str) -> bool:
    """Under any label, a row of fractions that averages whole numbers is no listener's and no stimulus's."""
    columns = np.flatnonzero(table.numbers.kinds[table.codes[row]] == NUMBER)[:SAMPLE_ROWS]
    own = table.numbers.values[table.codes[row, columns]]
    named = meaning(label) in ("average", "score")
    if len(columns) < (2 if named else 3) or not (named or (own % 1).any()):
        return False
    values = np.ma.masked_invalid(table.numbers.values[table.codes[others][:, columns]])
    if len(values) < 2 or not (named or not (values % 1).any()):
        return False
    return bool((np.abs(values.mean(axis=0) - own) <= 0.051).filled(False).all())


def _drop(table: Table, rows: np.ndarray, why: str) -> Table:
    if not len(rows):
        return table
    if len(rows) == len(table):
        raise DataError(f"It has no rows of data under the header {quote(table.names[0])}. Export it again.")
    which = f"Row {table.rows[rows[0]]}" + (f" and {len(rows) - 1:,} more were" if len(rows) > 1 else " was")
    return table.take(np.delete(np.arange(len(table)), rows)).noting(f"{which} left out as {why}.")
