"""Join scores and metrics by stimulus name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from percepcore.data.names import match
from percepcore.data.text import DataError, count, listing
from percepcore.data.types import Metrics, Scores


@dataclass(frozen=True, eq=False)
class Aligned:
    """The stimuli that have both a score and metrics, in the scores' order and under the scores' names."""

    scores: Scores
    metrics: Metrics
    rows: np.ndarray
    """Their positions in ``scores.table``."""
    x: np.ndarray
    """Stimuli by metrics, with NaN for gaps."""
    notes: tuple[str, ...]

    @property
    def names(self) -> pd.Index:
        return self.metrics.table.columns

    @property
    def stimuli(self) -> pd.Index:
        return self.scores.table.index[self.rows]

    @property
    def y(self) -> np.ndarray:
        return self.column("score")

    def column(self, name: str) -> np.ndarray:
        """A column of the scores' table, such as ``ci95``."""
        return self.scores.table[name].to_numpy(dtype=float)[self.rows]

    @cached_property
    def info(self) -> pd.DataFrame:
        """What either side says about the stimuli."""
        mine = self.scores.info.reindex(self.stimuli)
        theirs = self.metrics.info.drop(columns=mine.columns, errors="ignore")
        theirs = theirs.reset_index(drop=True).reindex(match(self.stimuli, theirs.index))
        return mine.join(theirs.set_axis(self.stimuli))


def align(scores: Scores, metrics: Metrics, at_least: int = 3) -> Aligned:
    """Join by name, never by row order. Raises ``DataError`` if fewer than ``at_least`` stimuli match."""
    stimuli, table = scores.table.index, metrics.table
    if table.shape[1] == 0:
        raise DataError("There are no metrics to set against the scores. Add a table of metrics, or sounds.")
    notes = []
    found = match(stimuli, table.index)
    if scores.members is not None and (found < 0).all():
        table = _pooled(table, scores.members)
        found = match(stimuli, table.index)
        notes.append("Each metric is averaged over the same stimuli as the pooled scores.")
    rows = np.flatnonzero(found >= 0)
    if len(rows) == 0:
        raise DataError(
            f"No stimulus name matches between the scores ({listing(stimuli, 3)}) and the metrics "
            f"({listing(metrics.table.index, 3)}). Use the same names in both, or choose other name columns."
        )
    if len(rows) < at_least:
        raise DataError(
            f"Scores and metrics have only {count(len(rows), 'stimulus', 'stimuli')} in common "
            f"({listing(stimuli[rows])}). At least {at_least} are needed."
        )
    if len(rows) < len(stimuli):
        notes.append(_left_out(stimuli[found < 0], "metrics"))
    if len(rows) < len(table):
        notes.append(_left_out(table.index.delete(found[rows]), "a score"))
    return Aligned(scores, metrics, rows, table.to_numpy(dtype=float)[found[rows]], tuple(notes))


def _pooled(table: pd.DataFrame, members: pd.Series) -> pd.DataFrame:
    """A pool's mean is a gap unless every member has the metric: a partial mean would describe other sounds."""
    found = match(members.index, table.index)
    by_member = table.reset_index(drop=True).reindex(found)
    return by_member.groupby(members.to_numpy()).mean(skipna=False).dropna(how="all")


def _left_out(names: pd.Index, lacking: str) -> str:
    return f"Left out for lack of {lacking}: {count(len(names), 'stimulus', 'stimuli')} ({listing(names)})."
