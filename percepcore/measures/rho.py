"""Spearman's rho of every metric with many versions of the scores: the inner loop of Monte Carlo and the luck line."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from percepcore.measures.correlation import cosine, lengths, ordered, present, quick_ranks, ranks, ranks_among, tie_end

SINGLE_PRECISION_STIMULI = 369
"""A sum of rank products stays below n³/3, so up to here it is exact in single precision."""
BATCH = 256
"""So many metrics' results stay in the processor's cache."""

Batches = Iterator[tuple[np.ndarray, np.ndarray]]
"""The positions of some metrics, and those metrics by versions."""


class Rho:
    """Metrics without gaps take a matrix product. The others need the scores ranked anew, on their own stimuli.

    A call gives numbers that are rho once multiplied by ``scale``. If every version has the same ties as ``like``,
    those numbers are whole, and take half the time and memory.
    """

    def __init__(self, x: np.ndarray, like: np.ndarray | None = None) -> None:
        self.present = ~np.isnan(x)
        self.gapped = ~self.present.all(axis=1)
        self.ranks = ranks(x)
        self.other_lengths = np.ones(len(x))
        self.dtype: type = np.float64
        if like is not None and x.shape[1] <= SINGLE_PRECISION_STIMULI:
            self.other_lengths[:], self.dtype = lengths(ranks_among(like, self.present)), np.float32
        self.scale = 1 / (lengths(self.ranks) * self.other_lengths)

    def __call__(self, versions: np.ndarray) -> Batches:
        """From versions by stimuli. Scores that are all tied give 0."""
        ranked = quick_ranks(versions)
        if self.dtype is np.float64:
            ranked = ranked / np.maximum(lengths(ranked), 1)[:, None]
        for rows in batches(np.flatnonzero(~self.gapped)):
            yield rows, self.ranks[rows] @ ranked.T
        if self.gapped.any():
            walk = ordered(versions)
            for rows in batches(np.flatnonzero(self.gapped)):
                found = _walk(*walk, _lanes(self.present[rows]), _lanes(self.ranks[rows])) * self.other_lengths[rows]
                yield rows, found.T.astype(self.dtype, order="C")

    def observed(self, y: np.ndarray) -> np.ndarray:
        """The plain rho of each metric."""
        return cosine(self.ranks, ranks_among(y, self.present))


class ResampledRho:
    """Curran's resampling: version k holds ``copies[k, i]`` copies of stimulus i."""

    dtype = np.float64

    def __init__(self, x: np.ndarray, y: np.ndarray) -> None:
        self.scale, self.order = np.ones(len(x)), np.argsort(y)
        self.ties = [np.searchsorted(y[self.order], y[self.order], side) for side in ("left", "right")]
        self.values, self.orders = ordered(x[:, self.order])
        alike: dict[bytes, list[int]] = {}
        for row, gaps in enumerate(np.isinf(self.values)):
            alike.setdefault(gaps.tobytes(), []).append(row)
        self.alike = [np.array(rows) for rows in alike.values()]
        """Metrics with the same gaps, which share the scores' ranks."""

    def __call__(self, copies: np.ndarray) -> Batches:
        copies = _lanes(copies)[self.order]
        for alike in self.alike:
            weights, weighted, length = _ranked_copies(copies, np.isfinite(self.values[alike[0]]), *self.ties)
            for rows in batches(alike):
                yield rows, _walk(self.values[rows], self.orders[rows], weights, weighted) / length


def batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))


def _lanes(rows: np.ndarray) -> np.ndarray:
    """Stimuli first, so that a kernel works on many of these rows at each step. They hold whole numbers."""
    return rows.T.astype(np.float32, order="C")


@njit(nogil=True, cache=True)
def _ranked_copies(
    copies: np.ndarray, kept: np.ndarray, first: np.ndarray, past: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For stimuli in order of score, tied from ``first`` to ``past``: weights, weighted ranks, and their length."""
    n, lanes = copies.shape
    weights, weighted = np.empty((n, lanes), np.float32), np.empty((n, lanes), np.float32)
    below, length = np.zeros((n + 1, lanes), np.float32), np.zeros(lanes)
    for i in range(n):
        share = np.float32(kept[i])
        for k in range(lanes):
            weights[i, k] = copies[i, k] * share
            below[i + 1, k] = below[i, k] + weights[i, k]
    for i in range(n):
        low, high = first[i], past[i]
        for k in range(lanes):
            rank = below[low, k] + below[high, k] - below[n, k]
            weighted[i, k] = weights[i, k] * rank
            length[k] += np.float64(weighted[i, k]) * rank
    for k in range(lanes):
        length[k] = np.sqrt(max(length[k], 1.0))
    return weights, weighted, length


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
def _walk(rows: np.ndarray, orders: np.ndarray, weights: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For each row and each lane: the row's ranks under that lane's weights, at unit length, times its ``other``.

    A rank is the weight passed on the way up the row. ``other`` sums to 0, so the ranks need no centring.
    """
    lanes = weights.shape[1]
    result = np.empty((len(rows), lanes))
    product, passed, cubes = np.zeros(lanes), np.zeros(lanes), np.zeros(lanes)
    tie_weight, tie_other = np.zeros(lanes), np.zeros(lanes)
    for row in range(len(rows)):
        values, order = rows[row], orders[row]
        start, n = 0, present(values, order)
        while start < n:
            # Four untied steps at once keep the sums in registers, which doubles the speed.
            if start + 4 < n:
                a, b, c, d = order[start], order[start + 1], order[start + 2], order[start + 3]
                if values[a] < values[b] < values[c] < values[d] < values[order[start + 4]]:
                    for k in range(lanes):
                        sums = product[k], passed[k], cubes[k]
                        for i in (a, b, c, d):
                            sums = _step(sums, np.float64(weights[i, k]), other[i, k])
                        product[k], passed[k], cubes[k] = sums
                    start += 4
                    continue
            stop = tie_end(values, order, start)
            for place in range(start, stop):
                i = order[place]
                for k in range(lanes):
                    tie_weight[k] += weights[i, k]
                    tie_other[k] += other[i, k]
            for k in range(lanes):
                product[k], passed[k], cubes[k] = _step((product[k], passed[k], cubes[k]), tie_weight[k], tie_other[k])
                tie_weight[k] = tie_other[k] = 0
            start = stop
        for k in range(lanes):
            result[row, k] = product[k] / np.sqrt(max((passed[k] * passed[k] * passed[k] - cubes[k]) / 3, 1.0))
            product[k] = passed[k] = cubes[k] = 0
    return result


@njit(nogil=True, cache=True, inline="always")
def _step(sums: tuple[float, ...], weight: float, other: float) -> tuple[float, float, float]:
    product, passed, cubes = sums
    return product + other * (2 * passed + weight), passed + weight, cubes + weight * weight * weight
