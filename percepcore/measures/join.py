"""Scores and metrics as every measure takes them: one row a metric, with the undefined ones set aside."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from percepcore.data import Aligned, DataError, Metrics, Progress, Scores, align, count, listing, quote

Where = Mapping[str, str] | None
"""Keeps one group of stimuli: ``{"model_type": "generative"}``."""

FEWEST = 3
ROUNDING = 1e-14
"""Values that differ by less than this share of their size do not vary."""
CHUNK_CELLS = 60_000


@dataclass(frozen=True, eq=False)
class Joined:
    scores: Scores
    rows: np.ndarray
    """The positions in ``scores.table`` of the stimuli in use."""
    y: np.ndarray
    names: pd.Index
    """The metrics that can be measured."""
    x: np.ndarray
    """Those metrics by stimuli, with NaN for gaps."""
    n: np.ndarray
    """How many values each has."""
    coverage: pd.DataFrame
    """For every metric: ``n``, and ``undefined``, the reason why it cannot be measured, or ""."""
    notes: tuple[str, ...]

    @property
    def stimuli(self) -> pd.Index:
        return self.scores.table.index[self.rows]

    def column(self, name: str) -> np.ndarray:
        return self.scores.table[name].to_numpy(dtype=float)[self.rows]

    def chunks(self, progress: Progress) -> Iterator[slice]:
        """The metrics, so few at a time that their arrays stay in the processor's cache."""
        step = max(1, CHUNK_CELLS // len(self.rows))
        for start in range(0, len(self.x), step):
            progress(start / len(self.x))
            yield slice(start, start + step)

    def table(self, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
        """A row for every metric, from values for those that can be measured."""
        n, undefined = self.coverage["n"].array, self.coverage["undefined"].array
        if len(self.names) < len(n):
            found = self.names.get_indexer(self.coverage.index)
            columns = {name: np.append(values, np.nan)[found] for name, values in columns.items()}
        return pd.DataFrame({"n": n, **columns, "undefined": undefined}, self.coverage.index)

    def only(self, names: list[str]) -> Joined:
        """The same stimuli, with just these metrics."""
        found = self.names.get_indexer(names)
        if (found < 0).any():
            missing = [name for name in names if name not in self.names]
            raise DataError(f"{listing(missing)} cannot be measured against the scores. Choose {listing(self.names)}.")
        return replace(
            self, names=self.names[found], x=self.x[found], n=self.n[found], coverage=self.coverage.loc[names]
        )


def join(scores: Scores, metrics: Metrics, where: Where = None) -> Joined:
    aligned = _kept(align(scores, metrics, FEWEST), where or {})
    x, y = np.ascontiguousarray(aligned.x.T), aligned.y
    if not _varies(y):
        raise DataError(f"Every stimulus has the same score ({y[0]:g}), so there is nothing for a metric to follow.")
    n = np.count_nonzero(~np.isnan(x), axis=1)
    flat_scores = n < len(y)
    flat_scores[flat_scores] = ~_varies(np.where(np.isnan(x[flat_scores]), np.nan, y))
    faults = {
        f"fewer than {FEWEST} values": n < FEWEST,
        "the same value for every stimulus": ~_varies(x),
        "values only for stimuli with the same score": flat_scores,
    }
    reasons = np.select(list(faults.values()), np.array(list(faults), dtype=object), "")
    names, usable = aligned.names.rename("metric"), reasons == ""
    notes = [f"Undefined, with {fault}: {_named(names[reasons == fault])}." for fault in faults if fault in reasons]
    if not usable.any():
        raise DataError(f"No metric can be set against the scores. {' '.join(notes)} Add metrics that vary.")
    if (gapped := usable & (n < len(y))).any():
        notes.append(f"With gaps, and so judged on fewer than {len(y):,} stimuli: {_named(names[gapped])}.")
    coverage = pd.DataFrame({"n": n, "undefined": reasons}, index=names)
    return Joined(
        scores,
        aligned.rows,
        y,
        names[usable],
        x if usable.all() else x[usable],
        n[usable],
        coverage,
        (*aligned.notes, *notes),
    )


def fewer_stimuli(names: pd.Index, n: np.ndarray, merit: np.ndarray) -> tuple[str, ...]:
    """A remark, if the metric with most merit was judged on fewer stimuli than others."""
    leader, rival = merit.argmax(), np.where(n == n.max(), merit, -np.inf).argmax()
    if n[leader] == n[rival]:
        return ()
    return (
        f"{quote(names[leader])} leads on only {n[leader]:,} stimuli, where a good fit comes more easily. "
        f"Of the metrics that have {n[rival]:,}, {quote(names[rival])} leads.",
    )


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise DataError(f"There is no {what} called {quote(value)}. Choose from {listing(choices)}.")


def _kept(aligned: Aligned, where: Mapping[str, str]) -> Aligned:
    for column, level in where.items():
        check_choice("column that describes the stimuli", column, aligned.info.columns)
        keep = (aligned.info[column] == str(level)).to_numpy()
        if keep.sum() < FEWEST:
            found = count(int(keep.sum()), "stimulus", "stimuli")
            raise DataError(f"The group {quote(level)} has {found}, and at least {FEWEST} are needed.")
        aligned = replace(aligned, rows=aligned.rows[keep], x=aligned.x[keep])
    return aligned


def _varies(rows: np.ndarray) -> np.ndarray:
    low, high = np.fmin.reduce(rows, axis=-1), np.fmax.reduce(rows, axis=-1)
    return high - low > ROUNDING * np.abs(high)


def _named(names: pd.Index) -> str:
    return f"{count(len(names), 'metric')} ({listing(names.tolist())})"
