"""Krasula et al.'s (2016) two areas under the ROC curve, on distinct pairs of stimuli and a metric's own values."""

import numpy as np
from numba import njit
from scipy.special import ndtri

from percepcore.data import Progress
from percepcore.data.limits import check_limit
from percepcore.measures.join import Joined

MAX_PAIRS, MAX_DIFFERENCES = 12_500_000, 2_000_000_000


def areas(data: Joined, direction: np.ndarray, progress: Progress) -> dict[str, np.ndarray]:
    """A pair differs if a two-sided z test at 5% says so. An area is NaN if it lacks the pairs that it needs."""
    pairs = len(data.rows) * (len(data.rows) - 1) // 2
    check_limit(pairs, MAX_PAIRS, "pairs of stimuli for the two AUCs", "Leave the AUCs out.")
    check_limit(pairs * len(data.x), MAX_DIFFERENCES, "pairs times metrics for the two AUCs", "Use fewer metrics.")
    order = np.argsort(data.y)
    high, low = (order[side] for side in np.tril_indices(len(order), -1))
    variance = data.column("se") ** 2
    variance = variance[high] + variance[low]
    if data.scores.covariance is not None:
        variance -= 2 * data.scores.covariance[data.rows[high], data.rows[low]]
    gap, needed = (data.y[high] - data.y[low]) ** 2, ndtri(0.975) ** 2 * variance
    different, similar = ((high[kind], low[kind]) for kind in (gap > needed, gap <= needed))
    found = np.empty((2, len(data.x)))
    for row, values in enumerate(data.x):
        progress(row / len(data.x))
        signed = _sorted(direction[row] * (values[different[0]] - values[different[1]]))
        alike = _sorted(np.abs(values[similar[0]] - values[similar[1]]))
        found[:, row] = _area(_sorted(np.abs(signed)), alike), _area(signed, -signed[::-1])
    return {"auc_different": found[0], "auc_better": found[1]}


def _sorted(values: np.ndarray) -> np.ndarray:
    values.sort()
    return values[: np.searchsorted(values, np.nan)]


@njit(nogil=True, cache=True, error_model="numpy")
def _area(positive: np.ndarray, negative: np.ndarray) -> float:
    """The chance that a positive exceeds a negative, ties counting half. Both are sorted."""
    below = up_to = total = 0
    for value in positive:
        while below < len(negative) and negative[below] < value:
            below += 1
        up_to = max(up_to, below)
        while up_to < len(negative) and negative[up_to] == value:
            up_to += 1
        total += below + up_to
    return total / (2.0 * len(positive) * len(negative))
