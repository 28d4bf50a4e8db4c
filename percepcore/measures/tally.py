"""Exact summaries of metrics by draws, which would not fit in memory all at once."""

import numpy as np
from numba import njit

PERCENTILE = 0.05
TIE = 1e-12


class Tally:
    """Each metric's row holds its lowest values so far, as many as the percentile needs, and room for new ones.

    A value times its metric's ``scale`` is rho.
    """

    def __init__(self, scale: np.ndarray, draws: int, block: int, dtype: np.dtype) -> None:
        self.scale, self.draws = scale, draws
        self.place = PERCENTILE * (draws - 1)
        self.keep = min(int(self.place) + 2, draws)
        self.values = np.empty((len(scale), min(draws, self.keep + max(2 * block, self.keep // 2))), dtype)
        self.used = self.counted = 0
        self.highest, self.total, self.wins = np.full(len(scale), -np.inf), np.zeros(len(scale)), np.zeros(len(scale))

    def room(self, size: int) -> np.ndarray:
        """Where to write the next draws. Call ``count`` once they are there."""
        if self.used + size > self.values.shape[1]:
            self._prune()
        self.counted, self.used = self.used, self.used + size
        return self.values[:, self.counted : self.used]

    def count(self) -> None:
        _count(self.values, self.counted, self.used, self.scale, self.highest, self.total, self.wins)

    def columns(self) -> dict[str, np.ndarray]:
        self._prune()
        lowest = self.values[:, : self.keep]
        above, below = lowest[:, -1] * self.scale, lowest[:, : max(self.keep - 1, 1)].max(axis=1) * self.scale
        found = {
            "min": lowest.min(axis=1) * self.scale,
            "p05": below + (above - below) * (self.place % 1),
            "mean": self.total * self.scale / self.draws,
            "max": self.highest * self.scale,
        }
        # Rounding makes a perfect order exactly 1, and lets metrics that are equal tie.
        return {name: values.round(14) for name, values in found.items()} | {"p_best": self.wins / self.draws}

    def _prune(self) -> None:
        self.values[:, : self.used].partition(self.keep - 1, axis=1)
        self.used = self.keep


@njit(nogil=True, cache=True, fastmath={"nnan", "nsz", "reassoc"})
def _count(
    values: np.ndarray,
    start: int,
    stop: int,
    scale: np.ndarray,
    highest: np.ndarray,
    total: np.ndarray,
    wins: np.ndarray,
) -> None:
    size = stop - start
    best, peak = np.full(size, -2.0), np.empty(len(values))
    for metric in range(len(values)):
        row, factor = values[metric, start:stop], scale[metric]
        top, added = row[0], 0.0
        for draw in range(size):
            top = max(top, row[draw])
            added += row[draw]
            best[draw] = max(best[draw], row[draw] * factor)
        highest[metric], peak[metric] = max(highest[metric], top), top * factor
        total[metric] += added
    best -= TIE
    contenders, sharing = np.flatnonzero(peak >= best.min()), np.zeros(size)
    for metric in contenders:
        row, factor = values[metric, start:stop], scale[metric]
        for draw in range(size):
            sharing[draw] += row[draw] * factor >= best[draw]
    credit = 1 / sharing
    for metric in contenders:
        row, factor, won = values[metric, start:stop], scale[metric], 0.0
        for draw in range(size):
            won += credit[draw] * (row[draw] * factor >= best[draw])
        wins[metric] += won
