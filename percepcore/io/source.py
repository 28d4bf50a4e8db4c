"""One table that a user gave, and the choices made on it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from percepcore.data import DataError, Frozen, Metrics, Test, listing, quote
from percepcore.data.limits import check_limit
from percepcore.io import packing, workbook
from percepcore.io.assemble import assemble_metrics, assemble_test
from percepcore.io.choices import SPREADS, Choices, Question
from percepcore.io.delimited import read_text
from percepcore.io.grid import MAX_BYTES, from_frame
from percepcore.io.guess import settle
from percepcore.io.header import find_table
from percepcore.io.numbers import NUMBER
from percepcore.io.table import Table

RESHAPING = {"sheet", "header", "decimal"}
"""The choices that change the table itself, and not only how it is read."""


@dataclass(frozen=True, eq=False)
class Source(Frozen):
    """Nothing is read until it is asked for. The ``from_`` methods read at once, and so raise at once."""

    name: str
    content: bytes | pd.DataFrame
    choices: Choices = field(default_factory=Choices)
    """What the user chose. ``plan`` adds what was guessed."""
    stored: Mapping[str, Any] | None = None
    """If the content is a packed table, the choices that were packed with it."""

    @classmethod
    def from_file(cls, name: str, data: bytes, **choices: Any) -> Source:
        return cls(name, data, Choices().change(**choices)).checked()

    @classmethod
    def from_frame(cls, name: str, frame: pd.DataFrame, **choices: Any) -> Source:
        return cls(name, frame.copy(deep=False), Choices().change(**choices)).checked()

    @classmethod
    def unpack(cls, csv: bytes, choices: Mapping[str, Any]) -> Source:
        if not isinstance(choices, Mapping) or not isinstance(choices.get("name"), str):
            raise DataError(packing.DAMAGED)
        stored = {key: value for key, value in choices.items() if key != "name"}
        table, plan = packing.unpack(csv, stored)
        source = cls(choices["name"], csv, plan, stored)
        vars(source).update(cells=table, _settled=(table.with_gaps(plan.missing or ()), plan))
        return source.checked()

    def pack(self) -> tuple[bytes, dict[str, Any]]:
        """Only the columns in use, so never a questionnaire's."""
        csv, choices = self._packed
        return csv, {"name": self.name, **choices}

    def choose(self, **changes: Any) -> Source:
        """The same content with other choices. Guesses that rested on the old ones are made again."""
        choices = self.choices
        if changes.keys() & {"sheet", "header", "layout"}:
            where = choices.where if "layout" in changes else {}
            layout = choices.layout if "header" in changes else None
            choices = replace(choices, roles={}, where=where, layout=layout, holds=None, coding=None)
        elif "_settled" in vars(self) and "holds" not in changes:
            choices = replace(choices, layout=self.plan.layout)
        if "rating" in changes:
            choices = choices.change(**dict.fromkeys((*SPREADS, "spare", "spare_spreads")))
        changed = replace(self, choices=choices.change(**changes))
        if "cells" in vars(self) and (self.stored is not None or not changes.keys() & RESHAPING):
            vars(changed)["cells"] = self.cells
        return changed

    def each_sheet(self) -> list[Source]:
        found = [replace(self, choices=self.choices.change(sheet=name)) for name in self.sheets]
        for source in found:
            vars(source)["sheets"] = self.sheets
        return found

    @property
    def has_numbers(self) -> bool:
        """Whether there is a table here at all, and not just a page of remarks."""
        try:
            numbers = self.cells.numbers.kinds[self.cells.codes] == NUMBER
        except DataError as error:
            return isinstance(error, Question)
        return len(self.cells.names) > 1 and bool((numbers.sum(axis=0) > max(1, len(numbers) / 2)).any())

    def checked(self) -> Source:
        _ = self.test, self.metrics
        return self

    @property
    def label(self) -> str:
        return f"{self.name}, sheet {self.choices.sheet}" if isinstance(self.choices.sheet, str) else self.name

    @cached_property
    def sheets(self) -> tuple[str, ...]:
        if isinstance(self.content, pd.DataFrame) or self.stored is not None:
            return ()
        with self._naming():
            check_limit(len(self.content) / 1e6, MAX_BYTES / 1e6, "MB in it", "Keep only the columns that you need.")
            return workbook.sheet_names(self.content) if workbook.is_workbook(self.content) else ()

    @cached_property
    def cells(self) -> Table:
        """The table as it was found, before any role was given."""
        sheets, choices = self.sheets, self.choices
        with self._naming():
            if isinstance(self.content, pd.DataFrame):
                headed = not isinstance(self.content.columns, pd.RangeIndex) or choices.header
                grid = from_frame(self.content)
                grid = grid if headed else replace(grid, codes=grid.codes[1:])
                return find_table(grid, int(bool(headed)), choices.decimal)
            if self.stored is not None:
                return packing.unpack(self.content, self.stored)[0]
            if not workbook.is_workbook(self.content):
                return find_table(read_text(self.content), choices.header, choices.decimal)
            if choices.sheet is None and len(sheets) > 1:
                answers = {name: {"sheet": name} for name in sheets}
                raise Question(f"Which sheet should be read? There are {listing(sheets)}.", "sheet=", answers)
            sheet = workbook.find_sheet(choices.sheet or 0, sheets)
            return find_table(workbook.read_sheet(self.content, sheet), choices.header, choices.decimal)

    @property
    def table(self) -> Table:
        return self._settled[0]

    @property
    def plan(self) -> Choices:
        return self._settled[1]

    @cached_property
    def test(self) -> Test | None:
        table, plan = self._settled
        with self._naming():
            return assemble_test(table, plan)

    @cached_property
    def metrics(self) -> Metrics | None:
        table, plan = self._settled
        with self._naming():
            return assemble_metrics(table, plan)

    @cached_property
    def _settled(self) -> tuple[Table, Choices]:
        cells = self.cells if self.stored is None else replace(self.cells, notes=())
        with self._naming():
            return settle(replace(cells), self.choices)

    @cached_property
    def _packed(self) -> tuple[bytes, dict[str, Any]]:
        return packing.pack(*self._settled)

    @contextmanager
    def _naming(self) -> Iterator[None]:
        """Put the file's name before an error's message."""
        try:
            yield
        except DataError as error:
            error.args = (f"{quote(self.label)}: {error}",)
            raise
