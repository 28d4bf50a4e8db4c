"""Choices added up by pair of stimuli, for the jury and for each listener."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from percepcore.data import DataError, Pairs
from percepcore.data.limits import check_limit
from percepcore.listeners.answers import codes, usable
from percepcore.listeners.cells import Groups, added_up, compact, once, ratio

MAX_COMPARED = 2_000


@dataclass(frozen=True, eq=False)
class Tally:
    """``first`` < ``second`` name the pairs that were compared. Wins are always those of ``first``."""

    size: int
    first: np.ndarray
    second: np.ndarray
    by_listener: Groups
    pair: np.ndarray
    """With ``own_wins`` and ``own_total``: one entry for each listener and pair that met, sorted by both."""
    own_wins: np.ndarray
    own_total: np.ndarray

    @cached_property
    def wins(self) -> np.ndarray:
        return np.bincount(self.pair, self.own_wins)

    @cached_property
    def total(self) -> np.ndarray:
        return np.bincount(self.pair, self.own_total)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.append(0, np.cumsum(self.by_listener.n))

    @cached_property
    def prior(self) -> np.ndarray:
        """Votes to add each way so that all merit values are finite: one tie a stimulus, spread over its pairs."""
        opponents = np.bincount(np.append(self.first, self.second))
        return (1 / opponents[self.first] + 1 / opponents[self.second]) / 4

    @cached_property
    def signs(self) -> csr_array:
        """Pairs by stimuli: +1 for the first, -1 for the second."""
        pairs = len(self.first)
        columns = np.column_stack([self.first, self.second]).ravel()
        return csr_array((np.tile([1.0, -1.0], pairs), columns, 2 * np.arange(pairs + 1)), (pairs, self.size))

    @cached_property
    def own_matrices(self) -> list[np.ndarray]:
        """Wins and totals, as listeners by pairs."""
        return [compact(self.matrix(own)) for own in (self.own_wins, self.own_total)]

    def matrix(self, values: np.ndarray) -> csr_array:
        """Listeners by pairs."""
        return csr_array((values, self.pair, self.starts), (self.by_listener.size, len(self.first)))

    def laplacian(self, weights: np.ndarray) -> np.ndarray:
        """``signs.T @ diag(weights) @ signs``."""
        matrix = np.zeros((self.size, self.size))
        matrix[self.first, self.second] = matrix[self.second, self.first] = -weights
        np.fill_diagonal(matrix, -matrix.sum(axis=1))
        return matrix

    def groups(self, connection: str) -> np.ndarray:
        """Labels of the stimuli linked by comparisons ("weak"), or by wins in both directions ("strong")."""
        won, lost = self.wins > 0, self.wins < self.total
        ends = np.append(self.first[won], self.second[lost]), np.append(self.second[won], self.first[lost])
        beats = csr_array((np.ones(len(ends[0])), ends), (self.size, self.size))
        return connected_components(beats, connection=connection)[1]


@once
def tally_of(test: Pairs) -> Tally:
    size, listeners = len(test.stimuli), len(test.listeners)
    check_limit(size, MAX_COMPARED, "stimuli in this paired comparison", "Pool them, or load one part at a time.")
    a, b = codes(test, "a"), codes(test, "b")
    wins_a, wins_b = test.table["wins_a"].to_numpy(), test.table["wins_b"].to_numpy()
    key, wins = np.minimum(a, b) * size + np.maximum(a, b), np.where(a < b, wins_a, wins_b)
    compared = np.zeros(size * size, dtype=bool)
    compared[key] = True
    first, second = np.divmod(np.flatnonzero(compared), size)
    pair = (np.cumsum(compared) - 1)[key]
    listener, pair, wins, total = added_up(
        codes(test, "listener"), pair, wins, wins_a + wins_b, (listeners, len(first))
    )
    return Tally(size, first, second, Groups(listener, listeners), pair, wins, total)


def probability_matrix(test: Pairs) -> pd.DataFrame:
    """The share of choices in which the row was chosen over the column. NaN for pairs that were not compared."""
    if not isinstance(test, Pairs):
        raise DataError(f"A probability matrix needs paired comparisons, not {type(test).__name__}.")
    test = usable(test)
    tally = tally_of(test)
    shares = np.full((tally.size, tally.size), np.nan)
    shares[tally.first, tally.second] = ratio(tally.wins, tally.total)
    shares[tally.second, tally.first] = ratio(tally.total - tally.wins, tally.total)
    return pd.DataFrame(shares, test.stimuli, test.stimuli.rename(None))
