"""How a table is to be read, and the questions that are asked where the table does not tell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from percepcore.data import DataError, listing, quote

ROLES = {
    "stimulus": "Stimulus",
    "listener": "Listener",
    "rating": "Rating or score",
    "sd": "Standard deviation",
    "se": "Standard error",
    "ci": "95% interval",
    "lower": "Lower bound",
    "upper": "Upper bound",
    "n": "Number of answers",
    "a": "First stimulus",
    "b": "Second stimulus",
    "chosen": "Choice",
    "winner": "Winner",
    "loser": "Loser",
    "wins_a": "Wins of the first",
    "wins_b": "Wins of the second",
    "ties": "Ties",
    "pairs": "Choices between stimuli",
    "metric": "Name of the metric",
    "value": "Value of the metric",
    "metrics": "Metrics",
    "info": "Describes the stimulus",
    "filters": "Filters the rows",
    "spare": "Another attribute",
    "spare_spreads": "Spread of another attribute",
}
KEPT_FOR_LATER = ("filters", "spare", "spare_spreads")
"""Columns that the study keeps so that the user can switch to them."""
SPREADS = ("sd", "se", "ci", "lower", "upper", "n")


@dataclass(frozen=True)
class Layout:
    label: str
    needs: tuple[str, ...]
    takes: tuple[str, ...]
    """Roles that it can do without."""
    is_test: bool = True

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(role for role in ROLES if role in (*self.needs, *self.takes, *KEPT_FOR_LATER))


DESCRIBED = ("stimulus", "metrics", "info")
LAYOUTS = {
    "long": Layout("Ratings: one row a rating", ("stimulus", "rating"), ("listener", *DESCRIBED)),
    "listener_columns": Layout("Ratings: one column a listener", ("rating",), DESCRIBED),
    "stimulus_columns": Layout("Ratings: one column a stimulus", ("rating",), ("listener", "stimulus")),
    "votes": Layout("Ratings: numbered vote columns", ("rating",), ("listener", *DESCRIBED)),
    "summary": Layout("Scores: one row a stimulus", ("rating",), (*SPREADS, *DESCRIBED)),
    "choices": Layout("Pairs: one row a choice", ("a", "b", "chosen"), ("listener", "n")),
    "winners": Layout("Pairs: winner and loser", ("winner", "loser"), ("listener", "n")),
    "tallies": Layout("Pairs: the wins of each side", ("a", "b", "wins_a", "wins_b"), ("listener", "ties")),
    "matrix": Layout("Pairs: a count matrix", ("pairs",), ("stimulus",)),
    "pair_columns": Layout("Pairs: one column a pair", ("pairs",), ("listener",)),
    "metrics": Layout("Metrics: one column a metric", (), DESCRIBED, is_test=False),
    "metric_values": Layout("Metrics: one row a value", ("stimulus", "metric", "value"), ("info",), is_test=False),
    "metric_rows": Layout("Metrics: one row a metric", ("metric", "value"), (), is_test=False),
}
CODES: dict[str, dict[float, float]] = {
    "1/2": {1: 1, 2: 0, 0: 0.5, 1.5: 0.5, 3: 0.5},
    "1/3": {1: 1, 3: 0, 2: 0.5},
    "1/0": {1: 1, 0: 0, 0.5: 0.5},
    "0/1": {0: 1, 1: 0, 0.5: 0.5},
    "1/-1": {1: 1, -1: 0, 0: 0.5},
    "-1/1": {-1: 1, 1: 0, 0: 0.5},
    "+/-": {grade: (grade > 0) + (grade == 0) / 2 for grade in range(-5, 6)},
    "-/+": {grade: (grade < 0) + (grade == 0) / 2 for grade in range(-5, 6)},
}
"""Ways to code a choice, named by the codes of the first and the second stimulus: each code's share for the first."""
CODINGS = {
    **{coding: "{} is the first stimulus, {} the second".format(*coding.split("/")) for coding in CODES},
    "+/-": "Above 0 is the first stimulus, however strongly",
    "-/+": "Below 0 is the first stimulus, however strongly",
}
ALLOWED = {
    "coding": tuple(CODES),
    "layout": tuple(LAYOUTS),
    "interval": ("half", "full"),
    "decimal": (".", ",", ""),
    "holds": ("test", "metrics"),
}
TYPES = {"sheet": str | int, "header": int, "jury_size": int, "high_means": str, "numbered": bool}


class Question(DataError):
    """The table can be read in several ways. ``answers`` maps each, in words, to the choices that select it."""

    def __init__(self, question: str, argument: str, answers: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        super().__init__(f"{question} Settle it with {argument}.")
        self.question, self.argument, self.answers = question, argument, answers or {}
        self.so_far = Choices()
        """The choices that were made before the question came up."""


@dataclass(frozen=True)
class Choices:
    """None, or a role that is absent, is left to be guessed. The fields are part of the study file's format."""

    sheet: str | int | None = None
    header: int | None = None
    """The header's row, counted from 1; 0 if there is none."""
    decimal: str | None = None
    missing: tuple[str, ...] | None = None
    """Further words or numbers that mean "no value"."""
    holds: str | None = None
    """What the table is expected to hold, which settles a doubt between ratings and metrics."""
    layout: str | None = None
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values to keep, by column. No values means all of them, pooled on purpose."""
    interval: str | None = None
    coding: str | None = None
    """Where choices are numbers, a key of ``CODES``."""
    jury_size: int | None = None
    """Turns a matrix of shares, or half a matrix, into counts."""
    by_row_order: bool = False
    numbered: bool | None = None
    """Whether listeners go by numbers, which keeps their names out of the study."""
    high_means: str = ""

    def __getitem__(self, role: str) -> tuple[str, ...]:
        return self.roles.get(role, ())

    @property
    def columns(self) -> set[str]:
        return {name for names in self.roles.values() for name in names} | set(self.where)

    def change(self, **given: Any) -> Choices:
        """With the arguments of ``read_test``. A column that gets a role loses the one that it had."""
        if "score" in given:
            given["rating"] = given.pop("score")
        new = {role: given.pop(role) for role in ROLES if role in given}
        named = {role: _names(names) for role, names in new.items() if names is not None}
        taken = {name for names in named.values() for name in names}
        kept = {role: tuple(name for name in names if name not in taken) for role, names in self.roles.items()}
        roles = {role: names for role, names in kept.items() if role not in new and (names or not self[role])}
        if given.get("missing") is not None:
            given["missing"] = _names(given["missing"])
        where = given.pop("where", None) or {}
        if not isinstance(where, Mapping):
            raise DataError('where= takes a column and the value to keep, such as where={"task": "quality"}.')
        for name, value in given.items():
            _check(name, value)
        where = {**self.where, **{str(name): _names(values) for name, values in where.items()}}
        return replace(self, roles=roles | named, where=where, **given)


def _names(given: object) -> tuple[str, ...]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(str(name) for name in several if name is not None)


def _check(name: str, value: object) -> None:
    known = [item.name for item in fields(Choices) if item.name != "roles"]
    if name not in known:
        raise DataError(f"There is no choice called {quote(name)}. There are {listing([*ROLES, *known], 50)}.")
    if value is not None and name in ALLOWED and value not in ALLOWED[name]:
        raise DataError(f"{name}= cannot be {quote(value)}. It takes {listing(filter(None, ALLOWED[name]), 20)}.")
    if value is not None and not isinstance(value, TYPES.get(name, object)):
        raise DataError(f"{name}= cannot be {quote(value)}.")
