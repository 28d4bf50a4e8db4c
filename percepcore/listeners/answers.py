"""Choose among a test's answers: leave listeners out, or pool stimuli."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeGuard

import numpy as np
import pandas as pd

from percepcore.data import DataError, Pairs, Ratings, Test, count, listing, quote

Answers = Ratings | Pairs


def codes(test: Answers, column: str) -> np.ndarray:
    return test.table[column].array.codes.astype(np.int64)


def among(names: pd.Index, chosen: Iterable[str]) -> np.ndarray:
    """As ``names.isin(chosen)``, which is slow for thousands of chosen strings."""
    wanted = set(chosen)
    return np.array([name in wanted for name in names.tolist()], dtype=bool)


def check_test(test: object) -> None:
    if not isinstance(test, Test):
        raise DataError(f"Expected a test, not a {type(test).__name__}. Read it with read_test first.")


def check_at_least(name: str, value: int, least: int) -> None:
    if value < least:
        raise DataError(f"The {name} must be at least {least}, not {value}.")


def has_listeners(test: Test | None) -> TypeGuard[Answers]:
    """Whether it is known who gave each answer."""
    return isinstance(test, Ratings | Pairs) and not test.anonymous


def named(test: Test, job: str) -> Answers:
    """The usable answers of a test whose listeners are known. ``job`` is a verb: "screened"."""
    check_test(test)
    if not has_listeners(test):
        raise DataError(
            f"Listeners cannot be {job}, because this test does not say who gave each answer. "
            "Load the raw answers, with a column that names the listener."
        )
    return usable(test)


def usable[A: (Ratings, Pairs, Answers)](test: A) -> A:
    """The test without comparisons that say nothing, and without names that have no answer."""
    rows = np.ones(len(test.table), dtype=bool)
    notes = []
    if isinstance(test, Pairs):
        itself = codes(test, "a") == codes(test, "b")
        rows = ~itself & (test.table["wins_a"].to_numpy() + test.table["wins_b"].to_numpy() > 0)
        if itself.any():
            notes.append(f"Left out: {count(int(itself.sum()), 'comparison')} of a stimulus with itself.")
    return _keep(test, rows, notes)


def without[A: (Ratings, Pairs, Answers)](test: A, listeners: Iterable[str]) -> A:
    """The test without these listeners' answers."""
    names, known = list(dict.fromkeys(listeners)), set(test.listeners.tolist())
    if unknown := [name for name in names if name not in known]:
        raise DataError(f"The test has no listener called {listing(unknown)}. It has {listing(test.listeners)}.")
    if len(names) == len(test.listeners):
        raise DataError("Every listener is excluded. Include at least one.")
    note = f"Excluded: {len(names):,} of {count(len(test.listeners), 'listener')} ({listing(names)})."
    return _keep(test, ~among(test.listeners, names)[codes(test, "listener")], [note])


def poolable(test: Test) -> list[str]:
    """The descriptive columns that would merge some stimuli, but not all."""
    kinds = test.info.reindex(test.stimuli).replace("", np.nan).nunique()
    return list(kinds.index[(kinds > 1) & (kinds < len(test.stimuli))])


def pool_names(test: Test, column: str) -> pd.Series:
    """The pooled name by stimulus. One that the column does not describe stays on its own."""
    if column not in test.info:
        known = f"Choose among {listing(test.info.columns)}." if test.info.shape[1] else "This test has none."
        raise DataError(f"There is no descriptive column called {quote(column)} to pool by. {known}")
    names = test.info[column].reindex(test.stimuli)
    return names.where(names.notna() & (names != ""), test.stimuli.to_series()).astype(str)


def pooled_info(test: Test, members: pd.Series) -> pd.DataFrame:
    """The descriptive columns that hold for the whole of each pool."""
    pools = test.info.reindex(members.index).groupby(members.to_numpy(), sort=False)
    return pools.first().loc[:, (pools.nunique(dropna=False) == 1).all()].rename_axis("stimulus")


def pooled[A: (Ratings, Pairs, Answers)](test: A, members: pd.Series) -> A:
    """The test with each stimulus renamed, so that the members of a pool count as repeats."""
    position, names = pd.factorize(members)
    columns = {name: pd.Categorical.from_codes(position[codes(test, name)], names) for name in _stimulus_columns(test)}
    table = test.table.assign(**columns)
    if isinstance(test, Ratings) and test.anonymous:
        # Vote 1 for one member and vote 1 for the next are not one person's repeats.
        vote = table.groupby("stimulus").cumcount().to_numpy()
        table["listener"] = pd.Categorical.from_codes(vote, np.arange(1, vote.max() + 2).astype(str))
    return usable(replace(test, table=table, info=pooled_info(test, members)))


def _stimulus_columns(test: Answers) -> list[str]:
    return ["stimulus"] if isinstance(test, Ratings) else ["a", "b"]


def _keep[A: (Ratings, Pairs, Answers)](test: A, rows: np.ndarray, notes: list[str]) -> A:
    if not rows.any():
        raise DataError("No answer is left to score. A test needs ratings, or choices between different stimuli.")
    changed: dict[str, pd.Categorical] = {}
    for columns, names in ((["listener"], test.listeners), (_stimulus_columns(test), test.stimuli)):
        used = np.zeros(len(names), dtype=bool)
        for column in columns:
            used[test.table[column].array.codes[rows]] = True
        if not used.all():
            position, left = np.cumsum(used) - 1, names[used].rename(None)
            changed |= {name: pd.Categorical.from_codes(position[codes(test, name)[rows]], left) for name in columns}
            if names.name == "stimulus":
                lost = names[~used]
                notes = [*notes, f"No answer is left for {count(len(lost), 'stimulus', 'stimuli')} ({listing(lost)})."]
    if rows.all() and not changed:
        return test
    table = test.table[rows].reset_index(drop=True).assign(**changed)
    return replace(test, table=table, notes=(*test.notes, *notes))
