"""Fit scales to pairs, one fit for each row of counts.

Every step solves a graph Laplacian by conjugate gradients, so it costs in proportion to the pairs that were compared.
Fits start from ``start``, and what a row says nothing about stays there. Each kernel also returns its passes over the
pairs: a measure of work that does not depend on the machine.
"""

import numpy as np
from numba import njit

MOST_STEPS = 500
LONGEST_STEP = 2.0
"""In log odds. A longer Newton step can leap to where the likelihood is flat."""


@njit(nogil=True, cache=True)
def bradley_terry(
    first: np.ndarray,
    second: np.ndarray,
    wins: np.ndarray,
    total: np.ndarray,
    prior: np.ndarray,
    start: np.ndarray,
    tolerance: float,
) -> tuple[np.ndarray, int]:
    """Maximum likelihood by Newton's method. ``prior`` is added only to rows that have no finite maximum.

    A row that does not converge is NaN.
    """
    size, pairs, passes = len(start), len(first), 0
    fits, work = np.empty((len(wins), size)), np.empty((5, size))
    surplus, weight = np.empty(pairs), np.empty(pairs)
    for row in range(len(wins)):
        values = fits[row]
        for i in range(size):
            values[i] = start[i]
        needed = 0.0 if _all_linked(first, second, wins[row], total[row], work[0], work[1]) else 1.0
        reach, last = LONGEST_STEP, np.inf
        for _ in range(MOST_STEPS):
            for k in range(pairs):
                extra = needed * prior[k] if total[row, k] > 0 else 0.0
                chance = 1 / (1 + np.exp(values[second[k]] - values[first[k]]))
                surplus[k] = wins[row, k] + extra - (total[row, k] + 2 * extra) * chance
                weight[k] = (total[row, k] + 2 * extra) * max(chance * (1 - chance), 1e-12)
            passes += 5 + _solve(first, second, weight, surplus, 1e-3, work)
            step, longest = work[0], 0.0
            for k in range(pairs):
                longest = max(longest, abs(step[first[k]] - step[second[k]]))
            # Steps that grow are overshooting: shorten the leash.
            if longest > last and longest > reach:
                reach = max(reach / 2, 0.25)
            last = longest
            for i in range(size):
                values[i] += step[i] * (reach / longest if longest > reach else 1.0)
            if longest < tolerance:
                break
        else:
            values[0] = np.nan
    return fits, passes


@njit(nogil=True, cache=True)
def least_squares(
    first: np.ndarray, second: np.ndarray, gaps: np.ndarray, weight: np.ndarray, start: np.ndarray
) -> tuple[np.ndarray, int]:
    """The values whose differences come closest to ``gaps``."""
    fits, work, surplus, passes = np.empty((len(gaps), len(start))), np.empty((5, len(start))), np.empty(len(first)), 0
    for row in range(len(gaps)):
        for k in range(len(first)):
            surplus[k] = weight[row, k] * (gaps[row, k] - start[first[k]] + start[second[k]])
        passes += 10 + _solve(first, second, weight[row], surplus, 1e-11, work)
        for i in range(len(start)):
            fits[row, i] = start[i] + work[0, i]
    return fits, passes


@njit(nogil=True, cache=True)
def _solve(
    first: np.ndarray, second: np.ndarray, weight: np.ndarray, surplus: np.ndarray, tolerance: float, work: np.ndarray
) -> int:
    """Leave in ``work[0]`` the step that evens out each pair's surplus. Returns the number of iterations."""
    size = work.shape[1]
    step, residual, scale, direction, product = work[0], work[1], work[2], work[3], work[4]
    for i in range(size):
        step[i] = residual[i] = scale[i] = direction[i] = 0.0
    noise = 0.0
    for k in range(len(first)):
        residual[first[k]] += surplus[k]
        residual[second[k]] -= surplus[k]
        scale[first[k]] += weight[k]
        scale[second[k]] += weight[k]
        noise += 1e-28 * (weight[k] + abs(surplus[k]))
    for i in range(size):
        scale[i] = 1 / scale[i] if scale[i] > 0 else 0.0
    before = goal = 1.0
    for iteration in range(10 * size):
        left = 0.0
        for i in range(size):
            left += residual[i] ** 2 * scale[i]
        if iteration == 0:
            goal = left * tolerance**2 + noise
        if left <= goal:
            return iteration
        for i in range(size):
            direction[i] = residual[i] * scale[i] + left / before * direction[i]
            product[i] = 0.0
        curvature = 0.0
        for k in range(len(first)):
            gap = direction[first[k]] - direction[second[k]]
            product[first[k]] += weight[k] * gap
            product[second[k]] -= weight[k] * gap
            curvature += weight[k] * gap * gap
        if curvature <= 1e-14 * left:
            return iteration
        for i in range(size):
            step[i] += left / curvature * direction[i]
            residual[i] -= left / curvature * product[i]
        before = left
    return 10 * size


@njit(nogil=True, cache=True)
def _all_linked(
    first: np.ndarray, second: np.ndarray, wins: np.ndarray, total: np.ndarray, below: np.ndarray, above: np.ndarray
) -> bool:
    """Whether chains of wins lead from stimulus 0 to every other, and back: the maximum is then finite (Ford, 1957)."""
    for i in range(len(below)):
        below[i] = above[i] = 1.0 if i == 0 else 0.0
    reached, before = 2.0, 0.0
    while before < reached < 2 * len(below):
        for k in range(len(first)):
            i, j = first[k], second[k]
            if wins[k] > 0:
                below[j], above[i] = max(below[j], below[i]), max(above[i], above[j])
            if wins[k] < total[k]:
                below[i], above[j] = max(below[i], below[j]), max(above[j], above[i])
        before, reached = reached, 0.0
        for i in range(len(below)):
            reached += below[i] + above[i]
    return reached == 2 * len(below)
