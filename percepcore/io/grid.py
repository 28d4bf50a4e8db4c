"""A grid of cells. Each distinct text is kept once, so that work on text is done once and the rest is array work."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from percepcore.data.limits import check_limit

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 40_000_000
BLANK = 0
"""The code of an empty cell."""

# Quotes that a space before them hid from the parser, and the apostrophe with which downloads guard a formula.
WRAPPING = r"""^"([^"]*)"$|^'(\s*[=+\-@](?s:.*))$"""


@dataclass(frozen=True, eq=False)
class Grid:
    words: pa.Array
    codes: np.ndarray
    """Rows by columns: each cell's position in ``words``."""
    lengths: np.ndarray | None = None
    """In a text file, how many cells each row had."""
    separator: str = ""


def check_size(rows: int, columns: int) -> None:
    check_limit(rows, MAX_ROWS, "rows", "Split the file, or keep only the rows that you need.")
    check_limit(rows * columns, MAX_CELLS, "cells", "Delete the rows and columns that you do not need.")


def encode(cells: Sequence[pa.Array]) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts without their padding, and the code of every cell in turn."""
    encoded = pa.chunked_array([[""], *cells], pa.string()).dictionary_encode().combine_chunks()
    words, codes = encoded.dictionary, (encoded.indices.fill_null(BLANK) if encoded.null_count else encoded.indices)
    codes = codes.to_numpy()[1:]
    tidy = pc.utf8_trim(pc.utf8_trim_whitespace(words), "\ufeff\u200b")
    odd = pc.or_(pc.invert(pc.string_is_ascii(tidy)), pc.or_(pc.starts_with(tidy, '"'), pc.starts_with(tidy, "'")))
    if odd.true_count:
        # Arrow's own normalisation leaves accents apart from their letters.
        mended = pa.array(tidy.filter(odd).to_pandas().astype(object).str.normalize("NFC"), pa.string())
        mended = pc.replace_substring(mended, "\xa0", " ")
        mended = pc.utf8_trim_whitespace(pc.replace_substring_regex(mended, WRAPPING, r"\1\2"))
        tidy = pc.replace_with_mask(tidy, odd, mended)
    if tidy.equals(words):
        return words, codes
    merged = tidy.dictionary_encode()
    return merged.dictionary, merged.indices.to_numpy()[codes]


def from_rows(rows: Sequence[Sequence[object]]) -> Grid:
    """From a sheet's rows, which are all of one length."""
    words, codes = encode([pa.array([_text(cell) for row in rows for cell in row], pa.string())])
    return Grid(words, codes.reshape(len(rows), len(rows[0]) if rows else 0))


def from_frame(frame: pd.DataFrame) -> Grid:
    """The first row is the header. An index becomes a column, unless it has no name and only numbers the rows."""
    if any(name is not None for name in frame.index.names):
        frame = frame.drop(columns=[name for name in frame.index.names if name in frame.columns]).reset_index()
    elif not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(names=[""] * frame.index.nlevels, allow_duplicates=True)
    height, width = frame.shape
    check_size(height, width)
    names = [" ".join(map(_text, name)) if isinstance(name, tuple) else _text(name) for name in frame.columns]
    floats = np.array([dtype == np.float64 for dtype in frame.dtypes], dtype=bool)
    cells = [_texts(pd.Series(frame.loc[:, floats].to_numpy(dtype=float).ravel(order="F")))]
    cells += [_texts(column) for _, column in frame.loc[:, ~floats].items()]
    words, codes = encode([pa.array(names, pa.string()), *cells])
    grid = np.empty((height + 1, width), dtype=codes.dtype, order="F")
    grid[0] = codes[:width]
    grid[1:, np.argsort(~floats, kind="stable")] = codes[width:].reshape(width, height).T
    return Grid(words, grid)


def _texts(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf" or isinstance(column.dtype, pd.StringDtype):
        return pa.chunked_array(pa.array(column)).cast(pa.string()).combine_chunks()
    codes, values = pd.factorize(column)
    return pa.array([*map(_text, values), ""], pa.string()).take(codes % (len(values) + 1))


def _text(cell: object) -> str:
    return repr(float(cell)).removesuffix(".0") if isinstance(cell, float) else "" if cell is None else str(cell)
