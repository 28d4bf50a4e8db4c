"""Join tables of metrics by stimulus, and find the names that nearly match."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from percepcore.data import DataError, Metrics, listing, quote
from percepcore.data.limits import MAX_METRICS, check_limit
from percepcore.data.names import match, name_key
from percepcore.io.vocabulary import unaccented


def join_metrics(tables: Sequence[tuple[str, Metrics]]) -> Metrics:
    """Every stimulus and metric of these labelled tables, under the first table's spelling of a name.

    Tables may add metrics, stimuli or both. A metric that two tables give differently is kept twice.
    """
    if not tables:
        raise DataError("There is no table of metrics to read.")
    joined = tables[0][1]
    for label, metrics in tables[1:]:
        joined = _join(joined, metrics, label)
    check_limit(joined.table.shape[1], MAX_METRICS, "metrics in all", "Remove a table.")
    return joined


def _join(left: Metrics, right: Metrics, label: str) -> Metrics:
    names, others = left.table.index, right.table.index
    found = match(others, names)
    right = renamed(right, dict(zip(others[found >= 0], names[found[found >= 0]], strict=True)))
    index = names.append(others[found < 0]).rename("stimulus")
    mine, theirs = left.table.reindex(index), right.table.reindex(index)
    shared = mine.columns.intersection(theirs.columns)
    clashing = shared[(np.abs(mine[shared].to_numpy() - theirs[shared].to_numpy()) > 0).any(axis=0)]
    apart = {name: f"{name} ({label})" for name in clashing}
    while any(name in mine or name in theirs for name in apart.values()):
        apart = {name: new + "+" for name, new in apart.items()}
    notes = [f"{quote(label)} has other values of {listing(apart)}, so both are kept."] if apart else []
    return Metrics(
        _filled(mine, theirs.rename(columns=apart)),
        units={**{apart.get(name, name): unit for name, unit in right.units.items()}, **left.units},
        derived={**right.derived, **left.derived},
        audio=left.audio or right.audio,
        info=_filled(left.info.reindex(index), right.info.reindex(index)),
        notes=(*left.notes, *right.notes, *notes),
    )


def _filled(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    shared = left.columns.intersection(right.columns)
    if len(shared):
        left = left.where(left.notna(), right.reindex(columns=left.columns))
    return pd.concat([left, right.drop(columns=shared)], axis=1)


def renamed(metrics: Metrics, names: Mapping[str, str]) -> Metrics:
    """With other names for some stimuli. A name that is already taken is not given again."""
    index = metrics.table.index
    names = {old: new for old, new in names.items() if old in index and new not in index}
    names = {old: new for new, old in {new: old for old, new in names.items()}.items()}
    if not names:
        return metrics
    return replace(metrics, table=metrics.table.rename(index=names), info=metrics.info.rename(index=names))


def near_misses(names: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    """For some ``others``, the one name that it may mean: "Proto_07.wav" for "proto 7", never "car20" for "car2"."""
    found: dict[str, str] = {}
    for loosely in LOOSENINGS:
        taken = set(found.values())
        wanted = _unique(loosely, [name for name in names if name not in taken])
        offered = _unique(loosely, [other for other in others if other not in found])
        found |= {other: wanted[key] for key, other in offered.items() if key in wanted}
    return found


def _unique(loosely: Callable[[str], tuple[str, ...]], names: Sequence[str]) -> dict[tuple[str, ...], str]:
    keyed = defaultdict(list)
    for name in names:
        keyed[loosely(name)].append(name)
    return {key: alike[0] for key, alike in keyed.items() if len(alike) == 1 and any(key)}


def _parts(name: str) -> tuple[str, ...]:
    """Words without accents, and numbers without leading zeros. A number's minus sign is a part."""
    letters = unaccented(name_key(name))
    parts = re.findall(r"[^\W\d_]+|(?<=\d\.)\d+|(?:(?<![^\W_])-)?\d+", letters)
    return tuple(part.lstrip("0") or "0" for part in parts)


def _run_together(name: str) -> tuple[str, ...]:
    return (re.sub(r"(?<!\d) | (?!\d)", "", " ".join(_parts(name))),)


def _without_folders(name: str) -> tuple[str, ...]:
    return _run_together(re.split(r"(?<! )[/\\]", name)[-1])


def _without_extension(name: str) -> tuple[str, ...]:
    """Analysers keep recordings in formats of their own."""
    return _without_folders(re.sub(r"\.[A-Za-z]{2,4}$", "", name))


def _in_any_order(name: str) -> tuple[str, ...]:
    return tuple(sorted(_run_together(part)[0] for part in re.split(r"[\s/_]+", name_key(name))))


def _digits_and_letters(name: str) -> tuple[str, ...]:
    """Forgives doubled and swapped letters, but no change to a number."""
    parts = _parts(name)
    letters = "".join(part for part in parts if part.isalpha())
    return ("".join(sorted(set(letters))), *(part for part in parts if not part.isalpha())) if len(letters) > 5 else ()


LOOSENINGS = (_run_together, _without_folders, _without_extension, _in_any_order, _digits_and_letters)
