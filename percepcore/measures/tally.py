"""Exact summaries of metrics by draws, which would not fit in memory all at once."""

import numpy as np
from numba import njit

PERCENTILE = 0.05
TIE = 1e-12


class Tally:
    """Each metric's ``tail`` holds its lowest values so far, as many as the percentile needs, and room for more.

    A value times its metric's ``scale`` is rho.
    """

    def __init__(self, scale: np.ndarray, draws: int, block: int, dtype: np.dtype) -> None:
        self.scale, self.draws = scale, draws
        self.place = PERCENTILE * (draws - 1)
        self.keep = min(int(self.place) + 2, draws)
        self.tail = np.full((len(scale), self.keep + block + max(block, self.keep // 4)), np.inf, dtype)
        self.used, self.cut = np.zeros(len(scale), np.uint32), np.full(len(scale), np.inf, dtype)
        self.highest, self.total, self.wins = np.full(len(scale), -np.inf), np.zeros(len(scale)), np.zeros(len(scale))

    def add(self, values: np.ndarray) -> None:
        """``values`` is metrics by draws."""
        if self.used.max() + values.shape[1] > self.tail.shape[1]:
            self._prune()
        _add(values, self.scale, self.tail, self.used, self.cut, self.highest, self.total, self.wins)

    def columns(self) -> dict[str, np.ndarray]:
        self._prune()
        lowest = self.tail[:, : max(self.keep - 1, 1)]
        below, above = lowest.max(axis=1) * self.scale, self.cut * self.scale
        found = {
            "min": lowest.min(axis=1) * self.scale,
            "p05": below + (above - below) * (self.place % 1),
            "mean": self.total * self.scale / self.draws,
            "max": self.highest * self.scale,
        }
        # Rounding makes a perfect order exactly 1, and lets metrics that are equal tie.
        return {name: values.round(14) for name, values in found.items()} | {"p_best": self.wins / self.draws}

    def _prune(self) -> None:
        """What lies past a row's used part is never below its cut, so it need not be cleared."""
        self.tail[:, : self.used.max()].partition(self.keep - 1, axis=1)
        self.used[:], self.cut[:] = self.keep, self.tail[:, self.keep - 1]


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"nnan", "nsz", "reassoc"})
def _add(
    values: np.ndarray,
    scale: np.ndarray,
    tail: np.ndarray,
    used: np.ndarray,
    cut: np.ndarray,
    highest: np.ndarray,
    total: np.ndarray,
    wins: np.ndarray,
) -> None:
    metrics, draws = values.shape
    best, peak = np.full(draws, -2.0), np.empty(metrics)
    for metric in range(metrics):
        row, factor = values[metric], scale[metric]
        top, added = row[0], 0.0
        for draw in range(draws):
            top = max(top, row[draw])
            added += row[draw]
            best[draw] = max(best[draw], row[draw] * factor)
        highest[metric], peak[metric] = max(highest[metric], top), top * factor
        total[metric] += added
        kept, limit, free = tail[metric], cut[metric], np.uint64(used[metric])
        for draw in range(draws):
            # Every value is written, and only a low one is kept: a branch here would be guessed wrong too often.
            kept[free] = value = row[draw]
            free += np.uint64(value < limit)
        used[metric] = free
    sharing, contenders = np.zeros(draws), np.flatnonzero(peak >= best.min() - TIE)
    for each in contenders:
        row, factor = values[each], scale[each]
        for draw in range(draws):
            sharing[draw] += row[draw] * factor >= best[draw] - TIE
    for each in contenders:
        row, factor, won = values[each], scale[each], 0.0
        for draw in range(draws):
            won += (row[draw] * factor >= best[draw] - TIE) / sharing[draw]
        wins[each] += won
