"""Refit the terms of a path without the 1-norm's shrinkage, and keep the best fit of each size."""

import numpy as np

from percepcore.sparse.algebra import inner, solve_linear, sweep
from percepcore.sparse.solver import SLACK, Active, Steps

PRUNED = 2
"""How many of the path's terms a refit may drop."""
RIDGE = 2
"""The ridge, as a multiple of the share of the fit that noise alone would explain."""
PINNED = 1e100
"""A ridge that holds a coefficient at zero."""


@inner
def refit(s: Active, size: int, n: int, penalty: float, penalties: np.ndarray, out: Steps) -> None:
    """Refit the active terms, and again without the weakest. Each fit is kept if it is the best yet of its size."""
    for a in range(size):
        for c in range(size):
            s.swept[a, c] = s.gram[a, s.term[c]]
        s.swept[a, size] = s.swept[size, a] = s.correlation[s.term[a]]
        s.ridge[a] = 0.0
    s.swept[size, size] = 1.0
    for a in range(size):
        sweep(s.swept, size, a)
    for kept in range(size, -1, -1):
        weakest, cost = -1, np.inf
        for a in range(size):
            beta = s.swept[a, size]
            if s.ridge[a] < PINNED and beta * s.sign[s.term[a]] < 0:
                weakest, cost = a, -1.0
            elif s.ridge[a] < PINNED and s.weight[s.term[a]] > 0 and beta * beta / -s.swept[a, a] < cost - SLACK:
                weakest, cost = a, beta * beta / -s.swept[a, a]
        unexplained = max(s.swept[size, size], 0.0)
        if cost >= 0 and kept < len(out.size) and (out.size[kept] < 0 or unexplained < out.unexplained[kept] - SLACK):
            # The ridge grows with the noise, so exact data are fitted exactly.
            for a in range(size):
                if s.ridge[a] < PINNED:
                    s.ridge[a] = RIDGE * kept * unexplained / max(n - kept - 1, 1)
                s.target[a] = s.correlation[s.term[a]]
            solve_linear(s.gram, s.term, s.ridge, s.factor, s.target, size)
            penalties[kept], out.unexplained[kept], out.size[kept] = penalty, unexplained, 0
            for a in range(size):
                if s.ridge[a] < PINNED and s.target[a] * s.sign[s.term[a]] >= 0:
                    out.term[kept, out.size[kept]], out.beta[kept, out.size[kept]] = s.term[a], s.target[a]
                    out.size[kept] += 1
        if weakest < 0 or (cost >= 0 and kept <= size - PRUNED):
            return
        sweep(s.swept, size, weakest)
        s.ridge[weakest] = PINNED
