"""Spearman's rho of every metric with many versions of the scores: the inner loop of Monte Carlo and the luck line."""

import numpy as np
from numba import njit

from percepcore.measures.correlation import lengths, ordered, present, quick_ranks, ranks, tie_end

SINGLE_PRECISION_STIMULI = 369
"""A sum of rank products stays below n³/3, so up to here it is exact in single precision."""
LANES = 128


class Rho:
    """Metrics without gaps take one matrix product. The others need the scores ranked anew, on their own stimuli.

    A call gives numbers that are rho once multiplied by ``scale``. If every version has the same ties as ``like``,
    those numbers are whole, and take half the time and memory.
    """

    def __init__(self, x: np.ndarray, like: np.ndarray | None = None) -> None:
        self.present = ~np.isnan(x)
        self.gapped = ~self.present.all(axis=1)
        self.ranks = ranks(x)
        self.lengths = lengths(self.ranks)
        self.scale = 1 / self.lengths
        if like is not None and x.shape[1] <= SINGLE_PRECISION_STIMULI and not self.gapped.any():
            self.scale /= lengths(ranks(like[None]))
        else:
            self.ranks = self.ranks.astype(float)

    def __call__(self, versions: np.ndarray) -> np.ndarray:
        """Metrics by versions, from versions by stimuli. Scores that are all tied give 0."""
        ranked = quick_ranks(versions)
        if self.ranks.dtype == float:
            ranked = ranked / np.maximum(lengths(ranked), 1)[:, None]
        found = self.ranks @ ranked.T
        if self.gapped.any():
            found[self.gapped] = _projections(versions, self.present[self.gapped], self.ranks[self.gapped]).T
        return found

    def observed(self, y: np.ndarray) -> np.ndarray:
        """The plain rho of each metric."""
        ranked = ranks(np.where(self.present, y, np.nan) if self.gapped.any() else y[None])
        return np.vecdot(self.ranks, ranked) / self.lengths / lengths(ranked)


def resampled_rho(x: np.ndarray, y: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """Rho, as metrics by resamples, where resample k holds ``copies[k, i]`` copies of stimulus i."""
    order = np.argsort(y)
    _, starts, level = np.unique(y[order], return_index=True, return_inverse=True)
    copies, x = copies[:, order], x[:, order]
    gaps, found = np.isnan(x), np.empty((len(x), len(copies)))
    alike: dict[bytes, list[int]] = {}
    for row, pattern in enumerate(gaps):
        alike.setdefault(pattern.tobytes(), []).append(row)
    for rows in alike.values():
        weights = copies * ~gaps[rows[0]]
        tied = np.add.reduceat(weights, starts, axis=1)
        ranked = (2 * tied.cumsum(axis=1) - tied - tied.sum(axis=1, keepdims=True))[:, level]
        weighted = weights * ranked
        found[rows] = _projections(x[rows], weights, weighted) / np.sqrt(np.maximum(np.vecdot(weighted, ranked), 1))
    return found


def _projections(rows: np.ndarray, weights: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For each row and each set of weights: the row's weighted ranks, at unit length, times that set's ``other``."""
    rows, orders = ordered(rows)
    parts = []
    for start in range(0, len(weights), LANES):
        lanes = (np.array(each[start : start + LANES].T, dtype=float, order="C") for each in (weights, other))
        parts.append(_walk(rows, orders, *lanes))
    return np.hstack(parts)


@njit(nogil=True, cache=True, error_model="numpy")
def _walk(rows: np.ndarray, orders: np.ndarray, weights: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A rank is the weight passed on the way up the row. ``other`` sums to 0, so the ranks need no centring."""
    lanes = weights.shape[1]
    result = np.zeros((len(rows), lanes))
    for row in range(len(rows)):
        values, order, product = rows[row], orders[row], result[row]
        passed, cubes, tie_weight, tie_other = np.zeros(lanes), np.zeros(lanes), np.empty(lanes), np.empty(lanes)
        start, n = 0, present(values, order)
        while start < n:
            stop = tie_end(values, order, start)
            weight, value = weights[order[start]], other[order[start]]
            for place in range(start + 1, stop):
                for k in range(lanes):
                    tie_weight[k] = weight[k] + weights[order[place], k]
                    tie_other[k] = value[k] + other[order[place], k]
                weight, value = tie_weight, tie_other
            for k in range(lanes):
                w, before = weight[k], passed[k]
                product[k] += value[k] * (2 * before + w)
                passed[k] = before + w
                cubes[k] += w * w * w
            start = stop
        for k in range(lanes):
            product[k] /= np.sqrt(max((passed[k] ** 3 - cubes[k]) / 3, 1.0))
    return result
