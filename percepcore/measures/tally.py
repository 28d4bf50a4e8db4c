"""Exact summaries of metrics by draws, which would not fit in memory all at once."""

import numpy as np
from numba import njit

from percepcore.measures.rho import Batches

PERCENTILE = 0.05
TIE = 1e-12


class Tally:
    """Each metric's ``tail`` holds its lowest values so far, as many as the percentile needs, and room for more.

    A value times its metric's ``scale`` is rho.
    """

    def __init__(self, scale: np.ndarray, draws: int, block: int, dtype: type) -> None:
        self.scale, self.draws = scale, draws
        self.place = PERCENTILE * (draws - 1)
        self.keep = min(int(self.place) + 2, draws)
        # Values in single precision are whole, and NumPy partitions integers twice as fast.
        kind, top = (np.int32, 2**30) if dtype is np.float32 else (np.float64, np.inf)
        room = block + max(500, self.keep // 10)
        self.tail = np.full((len(scale), min(self.keep + room, draws)), top, kind)
        self.used, self.cut = np.zeros(len(scale), np.uint32), np.full(len(scale), top, kind)
        self.highest, self.total, self.wins = np.full(len(scale), -np.inf), np.zeros(len(scale)), np.zeros(len(scale))

    def add(self, batches: Batches, draws: int) -> None:
        """One block of draws, for all the metrics."""
        if self.used.max() + draws > self.tail.shape[1]:
            self._prune()
        best, leaders = np.full(draws, -2.0), []
        for rows, values in batches:
            led = _add(rows, values, self.scale, self.tail, self.used, self.cut, self.total, best)
            self.highest[rows] = np.maximum(self.highest[rows], values.max(axis=1))
            leaders.append((rows[led], values[led]))
        winners = [(rows, values * self.scale[rows, None] >= best - TIE) for rows, values in leaders]
        share = 1 / sum(won.sum(axis=0) for _, won in winners)
        for rows, won in winners:
            self.wins[rows] += won @ share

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
    rows: np.ndarray,
    values: np.ndarray,
    scale: np.ndarray,
    tail: np.ndarray,
    used: np.ndarray,
    cut: np.ndarray,
    total: np.ndarray,
    best: np.ndarray,
) -> np.ndarray:
    """Returns which of these metrics reached ``best``, the highest rho so far, in some draw."""
    for position in range(len(rows)):
        metric, row = rows[position], values[position]
        added, factor = 0.0, scale[metric]
        for draw in range(len(row)):
            added += row[draw]
            best[draw] = max(best[draw], row[draw] * factor)
        total[metric] += added
        kept, limit, free = tail[metric], cut[metric], np.uint64(used[metric])
        for draw in range(len(row)):
            # Every value is written, and only a low one is kept: a branch here would be guessed wrong too often.
            kept[free] = low = tail.dtype.type(row[draw])
            free += np.uint64(low < limit)
        used[metric] = free
    led = np.empty(len(rows), np.bool_)
    for position in range(len(rows)):
        row, factor, leads = values[position], scale[rows[position]], 0
        for draw in range(len(row)):
            leads += row[draw] * factor >= best[draw] - TIE
        led[position] = leads > 0
    return led
