"""What every layout shares: the names of its rows, and what the table says about the stimuli."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from percepcore.data import DataError, count, listing
from percepcore.data.limits import MAX_ANSWERS, check_limit
from percepcore.io.choices import Choices
from percepcore.io.grid import BLANK
from percepcore.io.table import Table, categorical, numbered

MOST_UNNAMED = 0.2
"""Past this share of rows without a name, leaving them out would not leave the same test."""


def number_listeners(table: Table, plan: Choices) -> Table:
    """The table with numbers in place of the listeners' names, if the plan says so."""
    for name in plan["listener"] if plan.numbered and plan.layout != "votes" else ():
        labels = table.labels([name])
        numbers = numbered(np.arange(len(labels.categories)), "Listener").categories
        table = table.with_column(name, labels.rename_categories(numbers))
    return table


def named_rows(table: Table, columns: Sequence[str], used: np.ndarray, what: str) -> tuple[np.ndarray, list[str]]:
    """Those of the ``used`` rows that have a name in these columns, and a note on the others."""
    unnamed = used & (table.block(columns) == BLANK).all(axis=1) if columns else np.zeros_like(used)
    if not unnamed.any():
        return used, []
    first = table.place(int(unnamed.argmax()), columns[0])
    if unnamed.sum() > max(1, MOST_UNNAMED * used.sum()):
        raise DataError(f"{first}, and {count(unnamed.sum(), 'row')} in all name no {what}. Fill in the names.")
    return used & ~unnamed, [f"Left out for naming no {what}: {count(unnamed.sum(), 'row')}. {first}."]


def stimuli_of(table: Table, plan: Choices) -> pd.Categorical:
    return table.labels(plan["stimulus"]) if plan["stimulus"] else numbered(np.arange(len(table)), "Row")


def listeners_of(table: Table, plan: Choices) -> pd.Categorical:
    """A listener's name, where several columns make it and are numbered, is one number."""
    labels = table.labels(plan["listener"])
    return numbered(table.groups(plan["listener"]), "Listener") if plan.numbered and plan["listener"][1:] else labels


def compact(labels: pd.Categorical) -> pd.Categorical:
    """Without the categories that are not in use."""
    used = np.bincount(labels.codes, minlength=len(labels.categories)) > 0
    return labels if used.all() else categorical((np.cumsum(used) - 1)[labels.codes], labels.categories[used].tolist())


def info_of(table: Table, plan: Choices, stimuli: pd.Categorical) -> pd.DataFrame:
    """The descriptive columns, and the parts of a name that several columns make."""
    columns = [*(plan["stimulus"] if len(plan["stimulus"]) > 1 else ()), *plan["info"]]
    if not columns:
        return pd.DataFrame()
    rows = first_rows(stimuli)
    cells = {name: [cell or None for cell in table.text(table.column(name)[rows])] for name in columns}
    return pd.DataFrame(cells, index=index_of(stimuli), dtype="str")


def first_rows(labels: pd.Categorical) -> np.ndarray:
    rows = np.full(len(labels.categories), len(labels))
    np.minimum.at(rows, labels.codes, np.arange(len(labels)))
    return rows


def index_of(stimuli: pd.Categorical) -> pd.Index:
    return stimuli.categories.rename("stimulus")


def one_spelling(names: pd.Categorical, sets: np.ndarray, notes: list[str]) -> pd.Categorical:
    """ "FAN" typed for "fan" is the same stimulus, unless both stand in one of the ``sets``. Adds to ``notes``."""
    folded, words = pd.factorize(names.categories.str.lower())
    if len(words) == len(folded):
        return names
    spelt = pd.DataFrame({"set": sets, "word": folded[names.codes], "spelling": names.codes}).drop_duplicates()
    # In a short code, letter case may be all that tells two apart.
    distinct = np.isin(folded, spelt["word"][spelt.duplicated(["set", "word"])]) | (names.categories.str.len() < 3)
    often = pd.Series(np.bincount(names.codes, minlength=len(folded))).groupby(folded).idxmax().to_numpy()
    texts = names.categories.where(distinct, names.categories[often[folded]])
    if changed := names.categories[texts != names.categories].tolist():
        notes.append(f"Taken for stimuli that are mostly written in another letter case: {listing(changed)}.")
    return categorical(names.codes, texts.tolist())


def twin_notes(names: pd.Index, what: str) -> list[str]:
    folded = names.str.lower()
    twins = names[folded.duplicated(keep=False)]
    return [f"These {what} differ only in letter case, and count as different: {listing(twins)}."] if len(twins) else []


def check_answers(found: int, what: str) -> None:
    if not found:
        raise DataError(f"It holds no {what}: their cells are all empty. Check the columns and the filter.")
    check_limit(found, MAX_ANSWERS, what, "Split the test, or filter its rows.")
