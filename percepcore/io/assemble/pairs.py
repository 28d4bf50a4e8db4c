"""Paired comparisons in any layout."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from percepcore.data import DataError, Pairs, count, listing, quote
from percepcore.data.names import name_key
from percepcore.io.assemble.stimuli import check_answers, compact, listeners_of, named_rows, one_spelling, twin_notes
from percepcore.io.choices import CODES, Choices
from percepcore.io.grid import BLANK
from percepcore.io.numbers import GAP
from percepcore.io.table import Table, categorical, numbered
from percepcore.io.vocabulary import FIRSTS, NO, SECONDS, SIDE, TIES, YES, pair_in, plain

ONE_JURY = "All listeners"


def choices(table: Table, plan: Choices) -> Pairs:
    a, b, chosen = (table.column(plan[role][0]) for role in ("a", "b", "chosen"))
    sides = (plan["a"][0], plan["b"][0])
    wins = _shares(table, plan, plan["chosen"][0], chosen, _by_name(table, chosen, a, b), sides)
    times = _counts(table, plan["n"])[:, 0] if plan["n"] else 1
    return _from_rows(table, plan, sides, wins * times, (1 - wins) * times)


def winners(table: Table, plan: Choices) -> Pairs:
    times = _counts(table, plan["n"])[:, 0] if plan["n"] else np.ones(len(table))
    return _from_rows(table, plan, (plan["winner"][0], plan["loser"][0]), times, 0 * times)


def tallies(table: Table, plan: Choices) -> Pairs:
    wins = _counts(table, (*plan["wins_a"], *plan["wins_b"]))
    wins = wins + np.nan_to_num(_counts(table, plan["ties"])).sum(axis=1, keepdims=True) / 2
    return _from_rows(table, plan, (plan["a"][0], plan["b"][0]), wins[:, 0], wins[:, 1])


def matrix(table: Table, plan: Choices) -> Pairs:
    """Each cell counts how often its row was chosen over its column."""
    names = list(plan["pairs"])
    if len(table) != len(names):
        raise DataError(f"A count matrix is square, but this has {len(table)} rows and {len(names)} columns of counts.")
    labels = table.text(table.column(plan["stimulus"][0])) if plan["stimulus"] else names
    if not plan.header:
        names = labels if plan["stimulus"] else [f"Row {row + 1}" for row in range(len(names))]
    elif labels != names:
        rows = {label.casefold(): row for row, label in enumerate(labels)}
        if lacking := [name for name in names if name.casefold() not in rows]:
            raise DataError(f"No row of the matrix is named {listing(lacking)}. Name rows and columns alike.")
        table = table.take(np.array([rows[name.casefold()] for name in names]))
    codes = table.codes.copy()
    codes[np.arange(len(names)), [table.positions[name] for name in plan["pairs"]]] = BLANK
    counts, (a, b) = _counts(replace(table, codes=codes), plan["pairs"]), np.triu_indices(len(names), 1)
    counts = np.nan_to_num(_out_of(counts, plan.jury_size) if plan.jury_size else counts)
    notes = [*table.notes, "Each cell counts how often its row was chosen over its column."]
    return _pairs(plan, None, categorical(np.r_[a, b], names), counts[a, b], counts[b, a], notes)


def _out_of(cells: np.ndarray, jury_size: int) -> np.ndarray:
    """Counts from shares or percentages, or from half a matrix of counts or shares."""
    whole = 1 if np.nanmax(cells, initial=0) <= 1 and (cells % 1 > 0).any() else jury_size
    cells = np.where(np.isnan(cells), whole - cells.T, cells)
    if (cells < 0).any():
        raise DataError(f"A pair has more choices than the {jury_size:,} listeners could make. Correct their number.")
    with np.errstate(invalid="ignore"):
        return jury_size * cells / (cells + cells.T)


def pair_columns(table: Table, plan: Choices) -> Pairs:
    used, notes = named_rows(
        table, plan["listener"], np.count_nonzero(table.block(plan["pairs"]), axis=1) > 0, "listener"
    )
    table, wins = table.take(used), []
    names: list[str] = []
    for column in plan["pairs"]:
        pair = pair_in(column)
        if not pair:
            raise DataError(f"The header {quote(column)} names no pair. Write it as “A:B”.")
        chosen = table.column(column)
        codes, words = pd.factorize(chosen)
        by_name = [{name_key(pair[0]): 1, name_key(pair[1]): 0}.get(name_key(word)) for word in table.text(words)]
        wins.append(_shares(table, plan, column, chosen, np.array(by_name, dtype=float)[codes], ()))
        names += pair
    rows, columns = np.indices((len(table), len(wins))).reshape(2, -1)
    listeners = listeners_of(table, plan) if plan["listener"] else numbered(np.arange(len(table)), "Listener")
    shares = np.column_stack(wins).ravel()
    if plan.coding:
        notes.append(f"In a column “A:B”, {plan.coding.split('/')[0]} means that A was chosen.")
    sides = categorical(np.r_[2 * columns, 2 * columns + 1], names)
    return _pairs(plan, listeners[rows], sides, shares, 1 - shares, [*table.notes, *notes])


def _by_name(table: Table, chosen: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """1 where the first stimulus is named, in any letter case, 0 for the second, and otherwise NaN."""
    shares, loose = (chosen == a).astype(float), np.flatnonzero((chosen != a) & (chosen != b))
    codes, words = pd.factorize(np.r_[chosen[loose], a[loose], b[loose]])
    chosen, a, b = pd.factorize(pd.Index([name_key(word) for word in table.text(words)]))[0][codes].reshape(3, -1)
    shares[loose] = np.select([chosen == a, chosen == b], [1, 0], np.nan)
    return shares


def _shares(
    table: Table, plan: Choices, column: str, chosen: np.ndarray, by_name: np.ndarray, sides: tuple[str, ...]
) -> np.ndarray:
    """The first stimulus's share of each choice. A column holds names or it holds codes: never some of each."""
    codes, words = pd.factorize(chosen)
    texts, values = table.text(words), table.numbers.values[words]
    ties = np.array([text == "=" or re.sub(r" both ?bad$", "", plain(text)) in TIES for text in texts])[codes]
    by_code = np.array([_code(text, value, plan.coding, sides) for text, value in zip(texts, values, strict=True)])[
        codes
    ]
    gaps = (table.numbers.kinds[chosen] == GAP) & ~ties
    unread = [np.isnan(shares) & ~ties & ~gaps for shares in (by_name, by_code)]
    coded = int(plan.coding is not None or unread[1].sum() < unread[0].sum())
    if unread[coded].any():
        raise DataError(
            f"{table.place(int(unread[coded].argmax()), column)}, which is neither of the two stimuli compared. "
            "Write the chosen one's name, A or B, 1 or 2, or “tie”."
        )
    shares = np.where(chosen == BLANK, np.nan, (by_name, by_code)[coded])
    return np.where(ties & np.isnan(shares), 0.5, shares)


def _code(text: str, value: float, coding: str | None, sides: tuple[str, ...]) -> float:
    value = 1 if plain(text) in YES else 0 if plain(text) in NO else value
    if coding and np.isfinite(value):
        return CODES[coding].get(value, np.nan)
    word = re.sub(rf"^{SIDE} | {SIDE}$", "", plain(text))
    for share, known, header in zip((1.0, 0.0), (FIRSTS, SECONDS), sides or ("", ""), strict=True):
        if (word in known and not re.search(r"^[-−(]|-$", text)) or (header and text.casefold() == header.casefold()):
            return share
    return np.nan


def _counts(table: Table, columns: tuple[str, ...]) -> np.ndarray:
    counts = table.values(columns)
    if (counts < 0).any():
        row, column = np.argwhere(counts < 0)[0]
        raise DataError(f"{table.place(row, columns[column])}, but a count cannot be negative.")
    return counts


def _from_rows(table: Table, plan: Choices, sides: tuple[str, str], wins_a: np.ndarray, wins_b: np.ndarray) -> Pairs:
    used, notes = np.isfinite(wins_a + wins_b), list(table.notes)
    if not used.all():
        notes.append(
            f"Left out for holding no choice: {count((~used).sum(), 'row')}, first row {table.rows[~used][0]}."
        )
    for columns, what in ((sides[:1], "stimulus"), (sides[1:], "stimulus"), (plan["listener"], "listener")):
        used, more = named_rows(table, columns, used, what)
        notes += more
    check_answers(int(used.sum()), "choices")
    table = table.take(used)
    codes, words = pd.factorize(table.block(sides).ravel(order="C"))
    names = categorical(codes.reshape(-1, 2).ravel(order="F"), table.text(words))
    names = one_spelling(names, np.tile(np.arange(len(table)), 2), notes)
    listeners = listeners_of(table, plan) if plan["listener"] else None
    return _pairs(plan, listeners, names, wins_a[used], wins_b[used], notes)


def _pairs(
    plan: Choices,
    listeners: pd.Categorical | None,
    sides: pd.Categorical,
    wins_a: np.ndarray,
    wins_b: np.ndarray,
    notes: list[str],
) -> Pairs:
    """``sides`` holds every first stimulus, then every second."""
    same = np.equal(*sides.codes.reshape(2, -1))
    if same.any():
        notes.append(f"Left out for comparing a stimulus with itself: {count(same.sum(), 'choice')}.")
    used = ~same & (wins_a + wins_b > 0)
    size = int(used.sum())
    check_answers(size, "choices")
    sides = compact(sides[np.r_[used, used]])
    who = categorical(np.zeros(size, dtype=int), [ONE_JURY]) if listeners is None else compact(listeners[used])
    columns = {"listener": who, "a": sides[:size], "b": sides[size:], "wins_a": wins_a[used], "wins_b": wins_b[used]}
    notes += twin_notes(sides.categories, "stimuli")
    return Pairs(pd.DataFrame(columns, copy=False), listeners is None, notes=tuple(notes), high_means=plan.high_means)
