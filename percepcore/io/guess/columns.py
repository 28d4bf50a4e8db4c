"""What is known of a table's columns while their roles are handed out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from percepcore.data import DataError, listing, quote
from percepcore.data.names import AUDIO_EXTENSION
from percepcore.io.choices import ROLES, Choices, Question
from percepcore.io.numbers import GAP, WORD
from percepcore.io.table import Table
from percepcore.io.vocabulary import MOMENT, meaning, plain

SAMPLE_ROWS = 2_000
PLURALS = {"listeners": "listener", "subjects": "listener", "participants": "listener", "ratings": "rating"}


class Columns:
    def __init__(self, table: Table, choices: Choices) -> None:
        self.table = table
        self.given = replace(
            choices,
            roles={role: tuple(map(table.find, names)) for role, names in choices.roles.items()},
            where={table.find(name): _spelled(table, table.find(name), kept) for name, kept in choices.where.items()},
        )
        self.plan = self.given
        self.notes: list[str] = []
        self.taken = {name for role, names in self.given.roles.items() if role != "filters" for name in names}
        self.plain = {name: plain(name) for name in table.names}
        self.meaning = {name: meaning(name) for name in table.names}
        sample = table.codes[:: max(1, len(table) // SAMPLE_ROWS)]
        kinds, self.sample = table.numbers.kinds[sample], table.numbers.values[sample]
        words, filled = (kinds == WORD).sum(axis=0), (kinds != GAP).sum(axis=0)
        for position in np.flatnonzero(filled == 0) if len(sample) < len(table) else ():
            column = table.numbers.kinds[table.codes[:, position]]
            words[position], filled[position] = (column == WORD).sum(), (column != GAP).sum()
        # A stray word does not turn a column of numbers into text: it is reported when the column is read.
        self.numeric = self._those((filled > 0) & (2 * words <= filled))
        self.empty = self._those(filled == 0)
        self.whole = self.numeric & self._those(~(self.sample % 1 > 0).any(axis=0))
        self._read_cells()

    def _read_cells(self) -> None:
        """Correct the headers' meanings by what stands under them."""
        unnamed = not self.free("stimulus", "a", "winner")
        for name in self.texts():
            cells = self.table.text(self.table.column(name)[:5])
            if all(map(MOMENT.fullmatch, cells)):
                named = self.meaning[name] == "stimulus" and not self._headed_by_sounds()
                self.meaning[name] = "stimulus" if named else "time"
            elif unnamed and not self.meaning[name] and all(map(AUDIO_EXTENSION.search, cells)):
                self.meaning[name] = "" if "ref" in self.plain[name] else "stimulus"
        # With fractions, N is loudness.
        if "N" in self.numeric - self.whole:
            self.meaning["N"] = ""
        # "Listeners" and "ratings" count them in a summary, and otherwise hold them.
        for name in self.table.names:
            if self.plain[name] in PLURALS and (name not in self.numeric or not self.free("score", "average", "sd")):
                self.meaning[name] = PLURALS[self.plain[name]]

    def _headed_by_sounds(self) -> bool:
        return sum(bool(AUDIO_EXTENSION.search(name)) for name in self.numeric) > 1

    def _those(self, mask: np.ndarray) -> set[str]:
        return {name for name, chosen in zip(self.table.names, mask.tolist(), strict=True) if chosen}

    def __getitem__(self, role: str) -> tuple[str, ...]:
        return self.plan[role]

    def free(self, *meanings: str) -> list[str]:
        """The columns that hold something and have no role yet; with ``meanings``, only those, in that order."""
        names = [name for name in self.table.names if name not in self.taken and name not in self.empty]
        return [name for wanted in meanings for name in names if self.meaning[name] == wanted] if meanings else names

    def numbers(self, *meanings: str) -> list[str]:
        return [name for name in self.free(*meanings) if name in self.numeric]

    def texts(self, *meanings: str) -> list[str]:
        return [name for name in self.free(*meanings) if name not in self.numeric]

    def labels(self, *meanings: str) -> list[str]:
        """Free columns that could hold names: text, or whole numbers."""
        return [name for name in self.free(*meanings) if name not in self.numeric or name in self.whole]

    def give(self, role: str, names: Iterable[str]) -> None:
        """Give columns a role, unless that role is settled."""
        if role not in self.plan.roles and (names := tuple(names)):
            self.plan = replace(self.plan, roles={**self.plan.roles, role: names})
            self.taken.update(names)

    def give_one(self, role: str, names: Sequence[str], what: str) -> None:
        """Of several candidates, the user picks."""
        if len(names) > 1:
            question = f"Which column holds {what}? It could be {listing(names)}."
            raise Question(question, f"{role}={names[0]!r}", self.answers(role, names))
        self.give(role, names)

    def assume(self, **choices: Any) -> None:
        """Make the choices that are still open."""
        self.plan = replace(
            self.plan, **{key: value for key, value in choices.items() if getattr(self.plan, key) is None}
        )

    def values(self, names: Sequence[str]) -> np.ndarray:
        """A sample of the rows, with NaN for all that is not a number."""
        return self.sample[:, [self.table.positions[name] for name in names]]

    def count(self, *names: str) -> int:
        """How many different rows these columns make."""
        return self.table.count(names)

    def unique(self, *names: str) -> bool:
        return self.count(*names) == len(self.table)

    @cached_property
    def kept(self) -> Table:
        """The rows that pass the filter, which must be complete by now."""
        return self.table.where(self.plan.where)

    def answers(self, role: str, names: Iterable[str]) -> dict[str, dict[str, Any]]:
        return {f"{ROLES[role]}: {name}": {role: (name,)} for name in list(names)[:100]}


def _spelled(table: Table, name: str, wanted: Sequence[str]) -> tuple[str, ...]:
    """A filter's values as the column spells them. Letter case does not count, nor a whole number's ".0"."""
    present, found = table.distinct(name) if wanted else [], []
    for value in wanted:
        alike = [cell for cell in present if _loose(cell) == _loose(value)]
        if not alike:
            raise DataError(f"Column {quote(name)} never holds {quote(value)}. It holds {listing(present, 12)}.")
        found += alike
    return tuple(dict.fromkeys(found))


def _loose(value: str) -> str:
    return value.strip().casefold().removesuffix(".0")
