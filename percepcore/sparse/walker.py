"""Walk the elastic net's path for many folds and sets of scores in one compiled call.

numba's cache notices a change only in this file. So it holds a digest of the files that it calls, which a test keeps
current: 8f308f86
"""

import numpy as np

from percepcore.sparse.algebra import centre_rows, inner, kernel
from percepcore.sparse.refit import PRUNED, refit
from percepcore.sparse.solver import Active, Steps, correlate, forget, minimise, next_knot

OWN_GRID, GIVEN_GRID, REFIT = range(3)
"""The steps of a path: a grid down from its own top, a given grid, or one refitted model for each number of terms."""

GRID_STEPS = 100
PAST_KNOT = 1 - 1e-4


@inner
def _walk(
    s: Active,
    n: int,
    column: np.ndarray,
    mode: int,
    alpha: float,
    limit: int,
    penalties: np.ndarray,
    out: Steps,
) -> None:
    """Go down from the lambda that zeroes every term, until more than ``limit`` are in."""
    for step in range(len(out.size)):
        out.size[step] = -1
    # No standardised gradient exceeds 1, so only the terms that are always included enter here.
    size = minimise(s, n - n, n, column, 2.0, 0.0)  # A literal 0 would compile a second version.
    top = 1e-9
    for j in range(len(s.sign)):
        if s.sign[j] * s.gradient[j] >= 0 and s.weight[j] > 0:
            top = max(top, abs(s.gradient[j]) / s.weight[j])
    top /= alpha
    depth = 1e-2 if n < len(s.sign) and mode != REFIT else 1e-4
    penalty = top
    for visit in range(len(out.size) if mode != REFIT else 50 * len(out.size)):
        if mode == GIVEN_GRID:
            penalty = penalties[visit]
        elif mode == OWN_GRID:
            penalty = top * depth ** (visit / (GRID_STEPS - 1))
        elif visit:
            penalty = next_knot(s, size, penalty, alpha) * PAST_KNOT
        if penalty == 0 or (mode == REFIT and penalty < top * depth):
            return
        size = minimise(s, size, n, column, penalty * alpha, penalty * (1 - alpha))
        if size < 0 or (size > limit and visit):
            return
        if mode == REFIT:
            refit(s, size, n, penalty, penalties, out)
            continue
        penalties[visit], out.size[visit] = penalty, size
        for a in range(size):
            out.term[visit, a], out.beta[visit, a] = s.term[a], s.beta[a]


@kernel
def run(
    s: Active,
    x: np.ndarray,
    ys: np.ndarray,
    orders: np.ndarray,
    counts: np.ndarray,
    mode: int,
    alpha: float,
    limit: int,
    penalties: np.ndarray,
    out: Steps,
    centre: np.ndarray,
    column: np.ndarray,
    loss: np.ndarray,
) -> None:
    """Walk a path for each fold and each row of ``ys``, and add its held-out squared errors to ``loss[y, fold, step]``.

    A fold trains on the first ``counts[fold]`` stimuli of ``orders[fold]``. The last path stays in ``out``.
    """
    for fold in range(len(counts)):
        order, n = orders[fold], counts[fold]
        centre_rows(x, order[:n], s.z, centre, s.gain)
        forget(s)
        for m in range(len(ys)):
            mean = spread = 0.0
            for i in range(n):
                mean += ys[m, order[i]] / n
            for i in range(n):
                spread += (ys[m, order[i]] - mean) ** 2 / n
            spread = np.sqrt(spread)
            for i in range(n):
                column[i] = (ys[m, order[i]] - mean) / (spread * n) if spread > 1e-12 * abs(mean) else 0.0
            correlate(s, column, n, s.correlation)
            most = min(limit + PRUNED, n - 2) if mode == REFIT else limit
            _walk(s, n, column, mode, alpha, most, penalties[m], out)
            for step in range(len(out.size)):
                if out.size[step] < 0 and step:
                    loss[m, fold, step] = loss[m, fold, step - 1]
                    continue
                for i in order[n:]:
                    error = ys[m, i] - mean
                    for a in range(out.size[step]):
                        j = out.term[step, a]
                        if x[i, j] == x[i, j]:
                            error -= spread * out.beta[step, a] * (x[i, j] - centre[j]) * s.gain[j]
                    loss[m, fold, step] += error * error
