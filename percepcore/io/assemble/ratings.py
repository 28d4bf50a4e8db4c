"""Ratings in any layout, and summaries."""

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
    one_spelling,
    stimuli_of,
    twin_notes,
)
from percepcore.io.choices import SPREADS, Choices
from percepcore.io.grid import BLANK
from percepcore.io.table import JOINER, Table, categorical, numbered
from percepcore.io.vocabulary import survey_cells


def long(table: Table, plan: Choices) -> Ratings:
    table, values, notes = _rated_rows(table, plan, by_listener=True)
    stimuli = stimuli_of(table, plan)
    listeners = listeners_of(table, plan) if plan["listener"] else None
    stimuli = stimuli if listeners is None else one_spelling(stimuli, listeners.codes, notes)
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
    names, info = _without_question(plan), pd.DataFrame()
    stimuli = categorical(columns, names)
    if plan["stimulus"]:
        items = table.labels(plan["stimulus"])
        parts = pd.MultiIndex.from_product([items.categories, names], names=[JOINER.join(plan["stimulus"]), "Column"])
        stimuli = categorical(items.codes[rows].astype(int) * len(names) + columns, list(map(JOINER.join, parts)))
        info = parts.to_frame(allow_duplicates=True).set_axis(pd.Index(map(JOINER.join, parts), name="stimulus"))
    return _ratings(plan, listeners[rows], stimuli, values[rows, columns], info, notes)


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
    slack = 0.05 * np.abs(values[:, 0])
    outside = (values[:, 0] < given["lower"] - slack) | (values[:, 0] > given["upper"] + slack)
    if outside.any():
        raise DataError(
            f"{table.place(int(outside.argmax()), plan['rating'][0])}, which is not between its bounds. If they are "
            "distances from the score, give one as the 95% interval (ci=) and no bounds."
        )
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
    return table.take(used), values if used.all() else values[used], [*table.notes, *notes, *more]


def _without_question(plan: Choices) -> list[str]:
    names, cells = plan["rating"], survey_cells([*plan["rating"], *plan["spare"]])
    one_question = cells.keys() >= set(names) and len({cells[name][0] for name in names}) == 1
    return [cells[name][1] for name in names] if one_question else list(names)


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
    notes += [*_stray_notes(values), *_repeat_notes(listeners, stimuli)]
    frame = pd.DataFrame({"listener": listeners, "stimulus": stimuli, "rating": values}, copy=False)
    return Ratings(frame, anonymous, info=info, notes=tuple(notes), high_means=plan.high_means)


def _repeat_notes(listeners: pd.Categorical, stimuli: pd.Categorical) -> list[str]:
    """Two people under one name, or a session saved twice, show as repeats."""
    cells = listeners.codes.astype(np.min_scalar_type(-len(listeners.categories) * len(stimuli.categories) - 1))
    cells = np.sort(cells * len(stimuli.categories) + stimuli.codes)
    repeats = int(np.count_nonzero(cells[1:] == cells[:-1]))
    return [f"{count(repeats, 'rating repeats', 'ratings repeat')} a listener and a stimulus."] if repeats else []


def _stray_notes(values: np.ndarray) -> list[str]:
    """A slip of the keys, such as 44 for 4, lies far from every other rating."""
    notes = []
    for end in (values.min(), values.max()):
        others = values[values != end]
        low, high = others.min(initial=np.inf), others.max(initial=-np.inf)
        if len(others) > 0.8 * len(values) and high > low and max(end - high, low - end) > 3 * (high - low):
            notes.append(
                f"The rating {end:g} lies far from all others, which run from {low:g} to {high:g}. Check those cells."
            )
    return notes
