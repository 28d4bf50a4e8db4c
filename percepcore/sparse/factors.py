"""Which columns are factors of a design, and how their levels are coded."""

from itertools import combinations

import numpy as np
import pandas as pd

from percepcore.data import Aligned, DataError, Metrics, count, quote
from percepcore.sparse.terms import coded, level_keys

LOW_AND_HIGH = [
    pair.split("/")
    for pair in "low/high lo/hi l/h -/+ off/on no/yes false/true min/max without/with absent/present".split()  # noqa: SIM905
]
MOST_GUESSED, MOST_SHOWN = 20, 8


def levels_of(column: pd.Series) -> tuple[str, ...] | None:
    """The low and the high level of a text factor, no levels for numbers, and None for a column that is neither."""
    keys = level_keys(column)
    found, first = np.unique(keys, return_index=True)
    written = {key: str(column.iloc[row]).strip() for key, row in zip(found[:4], first, strict=False) if key}
    if len(written) > 1 and not np.isnan(coded(column)[keys != ""]).any():
        return ()
    if len(written) != 2:
        return None
    order = next((pair for pair in LOW_AND_HIGH if set(pair) == set(written)), written)
    return tuple(written[key] for key in order)


def possible_factors(aligned: Aligned) -> list[str]:
    """Every column that could be named as a factor."""
    described = [name for name, column in aligned.info.items() if levels_of(column) is not None]
    return list(dict.fromkeys([*described, *aligned.names]))


def default_factors(aligned: Aligned, numeric: bool = True) -> list[str]:
    """Two-level columns that come with the metrics, and either say "low" and "high" or are crossed with another.

    A lone label such as a system's type is not one. Nor is a column beside the scores, which new stimuli would lack.
    ``numeric`` adds the metrics that have two values.
    """
    codes, named = {}, set()
    for name in aligned.metrics.info:
        keys = level_keys(aligned.info[name])
        if len(set(keys)) == 2 and "" not in keys:
            codes[name] = keys == keys[0]
            if any(set(pair) == set(keys) for pair in LOW_AND_HIGH):
                named.add(name)
    if numeric:
        codes |= {aligned.names[j]: high for j, high in _two_valued(aligned.x).items()}
    for a, b in combinations(codes, 2):
        cells = np.bincount(2 * codes[a] + codes[b], minlength=4)
        # A design stays crossed when a few of its stimuli are missing.
        if cells.min() >= max(1, 0.5 * cells.max()):
            named |= {a, b}
    return [name for name in codes if name in named]


def design_levels(metrics: Metrics) -> pd.DataFrame:
    """Stimuli by the first few two-level columns, text or numbers: -1 for the low level and +1 for the high."""
    info, table = metrics.info.reindex(metrics.table.index), metrics.table
    columns = {name: coded(column, levels) for name, column in info.items() if (levels := levels_of(column))}
    columns |= {table.columns[j]: np.where(high, 1, -1) for j, high in _two_valued(table.to_numpy()).items()}
    return pd.DataFrame(columns, table.index).iloc[:, :MOST_SHOWN]


def factor_values(aligned: Aligned, name: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """A factor's numbers by stimulus, and its levels if it is text."""
    if name in aligned.names:
        return aligned.x[:, aligned.names.get_loc(name)], ()
    if name not in aligned.info:
        raise DataError(f"There is no column {quote(name)} to use as a factor. Check its spelling.")
    levels = levels_of(aligned.info[name])
    if levels is None:
        found = count(aligned.info[name].nunique(), "level")
        raise DataError(f"The factor {quote(name)} has {found}. A factor needs numbers, or exactly two text levels.")
    return coded(aligned.info[name], levels), levels


def group_numbers(aligned: Aligned, groups: object) -> np.ndarray:
    """Each stimulus's group, from 0. Without groups, or with a gap, a stimulus is a group of its own."""
    if groups is None:
        return np.arange(len(aligned.rows))
    if not isinstance(groups, str):
        labels = pd.Series(groups).reindex(aligned.stimuli)
    elif groups in aligned.info:
        labels = aligned.info[groups]
    elif groups in aligned.names:
        labels = pd.Series(aligned.x[:, aligned.names.get_loc(groups)])
    else:
        raise DataError(f"There is no column {quote(groups)} to group the stimuli by. Check its spelling.")
    keys = level_keys(labels)
    if (keys == "").all():
        raise DataError("No stimulus has a group. Give the groups by the stimuli's names.")
    return pd.factorize(np.where(keys == "", np.arange(len(keys)), keys))[0]


def _two_valued(x: np.ndarray) -> dict[int, np.ndarray]:
    """Where each column with two values, both repeated, is high. A great many such columns are not a design."""
    high, low = x == x.max(axis=0), x == x.min(axis=0)
    found = np.flatnonzero((high ^ low).all(axis=0) & (high.sum(axis=0) > 1) & (low.sum(axis=0) > 1))
    return {j: high[:, j] for j in found.tolist()} if len(found) <= MOST_GUESSED else {}
