"""Ratings in any layout, and summaries."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from percepcore.data import DataError, Ratings, Summary, count, quote
from percepcore.io.assemble.stimuli import (
    check_answers,
    compact,
    index_of,
    info_of,
    listeners_of,
    named_rows,
    stimuli_of,
    twin_notes,
)
from percepcore.io.choices import SPREADS, Choices
from percepcore.io.grid import BLANK
from percepcore.io.table import Table, categorical, numbered
from percepcore.io.vocabulary import SURVEY_CELL


def long(table: Table, plan: Choices) -> Ratings:
    table, values, notes = _rated_rows(table, plan, by_listener=True)
    stimuli = stimuli_of(table, plan)
    listeners = listeners_of(table, plan) if plan["listener"] else None
    return _ratings(plan, listeners, stimuli, values[:, 0], info_of(table, plan, stimuli), notes)


def listener_columns(table: Table, plan: Choices) -> Ratings:
    table, values, notes = _rated_rows(table, plan, by_listener=False)
    rows, columns = np.nonzero(np.isfinite(values))
    stimuli, listeners = stimuli_of(table, plan), categorical(columns, plan["rating"])
    return _ratings(plan, listeners, stimuli[rows], values[rows, columns], info_of(table, plan, stimuli), notes)


def stimulus_columns(table: Table, plan: Choices) -> Ratings:
    table, values, notes = _rated_rows(table, plan, by_listener=True)
    rows, columns = np.nonzero(np.isfinite(values))
    listeners = listeners_of(table, plan) if plan["listener"] else numbered(np.arange(len(table)), "Listener")
    stimuli = categorical(columns, _without_question(plan["rating"]))
    return _ratings(plan, listeners[rows], stimuli, values[rows, columns], pd.DataFrame(), notes)


def votes(table: Table, plan: Choices) -> Ratings:
    table, values, notes = _rated_rows(table, plan, by_listener=False)
    rows, columns = np.nonzero(np.isfinite(values))
    stimuli, listeners = stimuli_of(table, plan), None
    if plan["listener"]:
        if len(plan["listener"]) != len(plan["rating"]):
            raise DataError("Each vote column needs its own listener column. Choose as many of each, or no listeners.")
        voters = table.block(plan["listener"])[rows, columns]
        if (voters == BLANK).any():
            first = np.argmax(voters == BLANK)
            place = table.place(rows[first], plan["listener"][columns[first]])
            raise DataError(f"{place}, though the vote beside it was given. Fill it in, or choose no listener columns.")
        codes, words = pd.factorize(voters)
        listeners = categorical(codes, table.text(words))
    return _ratings(plan, listeners, stimuli[rows], values[rows, columns], info_of(table, plan, stimuli), notes)


def summary(table: Table, plan: Choices) -> Summary:
    table, values, notes = _rated_rows(table, plan, by_listener=False)
    stimuli = stimuli_of(table, plan)
    if len(stimuli.categories) < len(table):
        again = np.flatnonzero(stimuli == stimuli[pd.Series(stimuli).duplicated().argmax()])
        raise DataError(
            f"Rows {table.rows[again[0]]} and {table.rows[again[1]]} both give a score for {quote(stimuli[again[0]])}. "
            "Delete one, filter the rows, or add the column that tells them apart to the stimulus columns."
        )
    given = {role: table.values(plan[role])[:, 0] if plan[role] else np.full(len(table), np.nan) for role in SPREADS}
    for role in ("sd", "se", "ci", "n"):
        if (given[role] < 0).any():
            raise DataError(f"{table.place(int(np.argmax(given[role] < 0)), plan[role][0])}, which cannot be negative.")
    with np.errstate(all="ignore"):
        implied = np.round((given["sd"] / given["se"]) ** 2)
    half = given["ci"] / (2 if plan.interval == "full" else 1)
    columns = {
        "score": values[:, 0],
        "sd": given["sd"],
        "se": given["se"],
        "ci95": half if plan["ci"] else np.abs(given["upper"] - given["lower"]) / 2,
        "n": given["n"] if plan["n"] else np.where(np.isfinite(implied) & (implied > 0), implied, np.nan),
    }
    notes += twin_notes(stimuli.categories, "stimuli")
    frame = pd.DataFrame(columns, index=index_of(stimuli))
    return Summary(frame, info=info_of(table, plan, stimuli), notes=tuple(notes), high_means=plan.high_means)


def _rated_rows(table: Table, plan: Choices, by_listener: bool) -> tuple[Table, np.ndarray, list[str]]:
    """The rows that have a rating and their names, with their ratings and notes on the rest."""
    values = table.values(plan["rating"])
    given = np.isfinite(values)
    what = "score" if plan.layout == "summary" else "rating"
    check_answers(int(given.sum()), what + "s")
    used, notes = named_rows(table, plan["stimulus"], given.any(axis=1), "stimulus")
    used, more = named_rows(table, plan["listener"] if by_listener else (), used, "listener")
    check_answers(int(used.sum()), what + "s")
    if plan.layout != "votes" and not given.all():
        row, column = np.argwhere(~given)[0]
        first = table.place(row, plan["rating"][column])
        more.append(f"Left out for holding no {what}: {count((~given).sum(), 'cell')}. {first}.")
    return table.take(used), values[used], [*table.notes, *notes, *more]


def _without_question(names: Sequence[str]) -> list[str]:
    cells = [cell for name in names if (cell := SURVEY_CELL.fullmatch(name))]
    one_question = len(cells) == len(names) and len({cell[1] for cell in cells}) == 1
    return [cell[2].strip() for cell in cells] if one_question else list(names)


def _ratings(
    plan: Choices,
    listeners: pd.Categorical | None,
    stimuli: pd.Categorical,
    values: np.ndarray,
    info: pd.DataFrame,
    notes: list[str],
) -> Ratings:
    """Without ``listeners``, each stimulus's votes are numbered."""
    stimuli, anonymous = compact(stimuli), listeners is None
    if listeners is None:
        listeners = numbered(pd.Series(values).groupby(stimuli.codes).cumcount().to_numpy(), "Vote")
    listeners = compact(listeners)
    notes += [*twin_notes(stimuli.categories, "stimuli"), *twin_notes(listeners.categories, "listeners")]
    notes += _stray_notes(values)
    frame = pd.DataFrame({"listener": listeners, "stimulus": stimuli, "rating": values})
    return Ratings(frame, anonymous, info=info, notes=tuple(notes), high_means=plan.high_means)


def _stray_notes(values: np.ndarray) -> list[str]:
    """A code for "no answer", such as 99 or -999, lies far from every other rating."""
    notes = []
    for end in (values.min(), values.max()):
        others = values[values != end]
        low, high = others.min(initial=np.inf), others.max(initial=-np.inf)
        if len(others) > 0.8 * len(values) and high > low and max(end - high, low - end) > 3 * (high - low):
            notes.append(
                f"The rating {end:g} lies far from all others, which run from {low:g} to {high:g}. "
                "If it means “no answer”, empty those cells."
            )
    return notes
