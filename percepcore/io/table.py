"""A table with named columns, whose cells can be had as names or as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from percepcore.data import DataError, listing, quote
from percepcore.data.text import LONGEST_QUOTE
from percepcore.io.choices import Question
from percepcore.io.grid import BLANK
from percepcore.io.numbers import DOUBTFUL, GAP, WORD, Numbers, read_numbers

JOINER = " / "
"""Between the parts of a name that several columns make."""


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    codes: np.ndarray
    """Rows by columns: each cell's position in ``words``."""
    rows: np.ndarray
    """Each row's number in the file, as a spreadsheet shows it."""
    words: pa.Array
    numbers: Numbers
    header: int = 1
    units: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def find(self, name: str) -> str:
        """The column that a user means, in any letter case."""
        if name in self.positions:
            return name
        for column in self.names:
            if column.casefold() == name.strip().casefold():
                return column
        raise DataError(f"There is no column {quote(name)}. The columns are {listing(self.names, 12)}.")

    def column(self, name: str) -> np.ndarray:
        return self.codes[:, self.positions[name]]

    def block(self, names: Sequence[str]) -> np.ndarray:
        return self.codes[:, [self.positions[name] for name in names]]

    def text(self, codes: np.ndarray) -> list[str]:
        return self.words.take(codes).to_pylist()

    def distinct(self, name: str, most: int | None = None) -> list[str]:
        """A column's texts, in the order in which they first appear."""
        codes = pd.unique(self.column(name))
        return self.text(codes[codes != BLANK][:most])

    def groups(self, names: Sequence[str]) -> np.ndarray:
        """A number for each row, from 0 in order of appearance, shared by the rows that agree in these columns."""
        groups = self._groups.get(frozenset(names))
        if groups is None:
            groups = self._groups[frozenset(names)] = pd.factorize(self._keys(names))[0].astype(np.int32)
        return groups

    def _keys(self, names: Sequence[str]) -> np.ndarray:
        """Equal for the rows that agree in these columns."""
        if len(names) < 2:
            return self.column(names[0]) if names else np.zeros(len(self), dtype=np.int32)
        keys = self.groups(names[:-1]) * np.int64(len(self.words))
        return np.add(keys, self.column(names[-1]), out=keys)

    @cached_property
    def _groups(self) -> dict[frozenset[str], np.ndarray]:
        return {}

    def count(self, names: Sequence[str]) -> int:
        """How many different rows these columns make."""
        if frozenset(names) not in self._counts:
            # Sorting is several times as fast as hashing when most rows differ.
            keys = np.sort(self._keys(names))
            self._counts[frozenset(names)] = int(np.count_nonzero(keys[1:] != keys[:-1])) + 1
        return self._counts[frozenset(names)]

    @cached_property
    def _counts(self) -> dict[frozenset[str], int]:
        return {}

    def labels(self, names: Sequence[str]) -> pd.Categorical:
        """Each row's name, made of these columns. It is missing where they are all blank."""
        groups = self.groups(names)
        rows = firsts(groups)
        parts = [self.text(self.column(name)[rows]) for name in names]
        texts = parts[0] if len(parts) == 1 else [JOINER.join(filter(None, row)) for row in zip(*parts, strict=True)]
        return categorical(groups, texts)

    def values(self, names: Sequence[str]) -> np.ndarray:
        """Rows by columns, with NaN for gaps. Any other text is an error."""
        codes = self.block(names)
        kinds = self.numbers.kinds[codes]
        if kinds.size and kinds.max() >= DOUBTFUL:
            row, column = np.argwhere(kinds == kinds.max())[0]
            place = self.place(row, names[column])
            if kinds.max() == WORD:
                word = self.text(codes[row, column : column + 1])[0]
                answers = {f"Count {quote(word)} as a gap": {"missing": (*self.missing, word)}}
                question = f"{place}, which is not a number. Correct the cell, or count it as a gap."
                raise Question(question, f"missing={word[:LONGEST_QUOTE]!r}", answers)
            marks = {"The decimal mark is a comma": {"decimal": ","}, "The decimal mark is a point": {"decimal": "."}}
            raise Question(f"{place}. Does that mark decimals or thousands?", 'decimal="," or decimal="."', marks)
        return self.numbers.values[codes]

    def place(self, row: int, name: str) -> str:
        cell = self.words[self.column(name)[row]].as_py()
        return f"Row {self.rows[row]} of column {quote(name)} holds {quote(cell) if cell else 'nothing'}"

    def take(self, rows: np.ndarray) -> Table:
        if rows.dtype == bool and rows.all():
            return self
        return replace(self, codes=np.asfortranarray(self.codes[rows]), rows=self.rows[rows])

    def where(self, wanted: Mapping[str, Sequence[str]]) -> Table:
        keep = np.ones(len(self), dtype=bool)
        for name, values in wanted.items():
            if values:
                keep &= self.labels([name]).isin(values)
        if not keep.any():
            raise DataError(f"No row is left by the filter on {listing(wanted)}. Choose other values.")
        return self.take(keep)

    def with_column(self, name: str, cells: pd.Categorical) -> Table:
        """With a column added, or in place of the one of that name."""
        texts = pa.array(cells.categories.tolist(), pa.string())
        # A text keeps its one code, so that cells can be compared across columns.
        known = pc.index_in(texts, self.words).fill_null(-1).to_numpy()
        new = texts.filter(known < 0)
        read = read_numbers(new, self.numbers.decimal)
        numbers = replace(
            self.numbers, values=np.r_[self.numbers.values, read.values], kinds=np.r_[self.numbers.kinds, read.kinds]
        )
        column = np.r_[np.where(known < 0, len(self.words) - 1 + np.cumsum(known < 0), known), BLANK][cells.codes]
        names = self.names if name in self.positions else (*self.names, name)
        codes = np.empty((len(self), len(names)), dtype=self.codes.dtype, order="F")
        codes[:, : len(self.names)] = self.codes
        codes[:, names.index(name)] = column
        return replace(self, names=names, codes=codes, words=pa.concat_arrays([self.words, new]), numbers=numbers)

    def with_gaps(self, texts: Sequence[str]) -> Table:
        """With these words, in any letter case, and these numbers, in any spelling, taken for gaps."""
        if not texts:
            return self
        wanted = pc.utf8_lower(pa.array(texts, pa.string()))
        gaps = pc.is_in(pc.utf8_lower(self.words), wanted).to_numpy(zero_copy_only=False)
        gaps |= np.isin(self.numbers.values, read_numbers(wanted, ".").values)
        values, kinds = np.where(gaps, np.nan, self.numbers.values), np.where(gaps, GAP, self.numbers.kinds)
        return replace(self, numbers=replace(self.numbers, values=values, kinds=kinds), missing=tuple(texts))

    def noting(self, *notes: str) -> Table:
        return replace(self, notes=(*self.notes, *notes))


def firsts(groups: np.ndarray) -> np.ndarray:
    """The first row of each group, where groups are numbered in order of appearance."""
    # Most groups have shown themselves long before the end.
    head = groups[: groups.argmax() + 1] if len(groups) else groups
    return np.searchsorted(np.maximum.accumulate(head), np.arange(head.max(initial=-1) + 1, dtype=head.dtype))


def categorical(codes: np.ndarray, texts: Sequence[str]) -> pd.Categorical:
    """``texts[codes]``. Equal texts are one category, and a blank one is missing."""
    merged, names = pd.factorize(pd.Index([text or None for text in texts], dtype="str"))
    return pd.Categorical.from_codes(merged, names, validate=False)[codes]


def numbered(groups: np.ndarray, word: str) -> pd.Categorical:
    return categorical(groups, [f"{word} {number + 1}" for number in range(groups.max(initial=-1) + 1)])
