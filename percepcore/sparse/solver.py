"""The elastic net's path by an exact active-set method (Osborne, Presnell and Turlach, 2000), for many folds at once.

On standardised terms and scores it minimises (1/2I) sum e² + lambda sum((1 - alpha) b²/2 + alpha |b|). Gram columns
are computed only for terms that enter, and are shared by all the sets of scores that meet the same fold.

The kernels stay in one file because numba's cache notices a change only in the file of the function that is called.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable

OWN_GRID, GIVEN_GRID, REFIT = range(3)
"""The steps of a path: a grid down from its own top, a given grid, or one refitted model for each number of terms."""

GRID_STEPS = 100
SLACK = 1e-11
"""By how much a term must break the optimality conditions to enter. Of terms that tie within it, the first enters."""
LEAST_PIVOT = 1e-13
"""Stands in for the zero pivot of an exactly collinear term, whose huge step then pushes another term out."""
PAST_KNOT = 1 - 1e-4
PRUNED = 1
"""How many of the path's terms a refit may drop."""
PINNED = 1e100
"""A ridge that holds a coefficient at zero."""
CACHE_CELLS = 5_000_000

kernel = njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
# Called only from a kernel, and allocating nothing: they need no Python wrapper and no reference counts.
inner = register_jitable(error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True, _nrt=False)


class Active(NamedTuple):
    """One solution. The first ``size`` entries of ``term`` to ``swept`` describe the terms that are in."""

    term: np.ndarray
    side: np.ndarray
    beta: np.ndarray
    target: np.ndarray
    ridge: np.ndarray
    gram: np.ndarray
    factor: np.ndarray
    swept: np.ndarray
    z: np.ndarray
    """The centred terms of the fold's training stimuli, in its first ``n`` rows."""
    gain: np.ndarray
    correlation: np.ndarray
    gradient: np.ndarray
    drift: np.ndarray
    penalised: np.ndarray
    """By term: 1, or 0 for one that is always included."""
    sign: np.ndarray
    """By term: the sign that it must have, or 0."""
    cache: np.ndarray
    cached: np.ndarray

    @classmethod
    def empty(cls, stimuli: int, room: int, penalised: np.ndarray, sign: np.ndarray) -> "Active":
        terms = len(sign)
        slots = min(terms, CACHE_CELLS // terms + 1)
        small, gram, square = np.empty((4, room)), np.empty((room, terms)), np.empty((2, room + 1, room + 1))
        z, long, cache = np.empty((stimuli, terms)), np.empty((4, terms)), np.empty((slots, terms))
        term, cached = np.empty(room, int), np.empty(slots, int)
        return cls._make((term, *small, gram, *square, z, *long, penalised, sign, cache, cached))


class Steps(NamedTuple):
    """The model at each step of one path. A step that the path does not reach has size -1."""

    term: np.ndarray
    beta: np.ndarray
    size: np.ndarray
    unexplained: np.ndarray

    @classmethod
    def empty(cls, steps: int, room: int) -> "Steps":
        return cls(np.empty((steps, room), int), np.empty((steps, room)), np.empty(steps, int), np.empty(steps))


@kernel
def centre_rows(x: np.ndarray, rows: np.ndarray, z: np.ndarray, centre: np.ndarray, gain: np.ndarray) -> None:
    """From ``rows`` alone: ``z`` is x - centre, or 0 for a gap; ``gain`` is 1/SD, or 0 for a constant term."""
    terms = x.shape[1]
    for j in range(terms):
        centre[j] = gain[j] = 0.0
    for i in rows:
        for j in range(terms):
            known = x[i, j] == x[i, j]
            centre[j] += x[i, j] if known else 0.0
            gain[j] += 1.0 if known else 0.0
    for j in range(terms):
        centre[j] /= max(gain[j], 1.0)
        gain[j] = 0.0
    for row in range(len(rows)):
        i = rows[row]
        for j in range(terms):
            z[row, j] = x[i, j] - centre[j] if x[i, j] == x[i, j] else 0.0
            gain[j] += z[row, j] * z[row, j]
    for j in range(terms):
        sd = np.sqrt(gain[j] / len(rows))
        gain[j] = 1 / sd if sd > 1e-12 * abs(centre[j]) else 0.0


@inner
def _combine(weights: np.ndarray, rows: np.ndarray, count: int, out: np.ndarray) -> None:
    """out = weights[:count] @ rows[:count], four rows to a pass."""
    for j in range(len(out)):
        out[j] = 0.0
    for i in range(0, count - 3, 4):
        a, b, c, d = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
        for j in range(len(out)):
            out[j] += a * rows[i, j] + b * rows[i + 1, j] + c * rows[i + 2, j] + d * rows[i + 3, j]
    for i in range(count - count % 4, count):
        a = weights[i]
        for j in range(len(out)):
            out[j] += a * rows[i, j]


@inner
def _correlate(s: Active, column: np.ndarray, n: int, out: np.ndarray) -> None:
    _combine(column, s.z, n, out)
    for j in range(len(out)):
        out[j] *= s.gain[j]


@inner
def _linear(
    gram: np.ndarray, term: np.ndarray, ridge: np.ndarray, factor: np.ndarray, b: np.ndarray, size: int
) -> None:
    """Solve (Gram + ridge) x = b in place, by Cholesky. The factor's diagonal holds reciprocals."""
    for a in range(size):
        pivot = gram[a, term[a]] + ridge[a]
        for c in range(a):
            value = gram[a, term[c]]
            for d in range(c):
                value -= factor[a, d] * factor[c, d]
            value *= factor[c, c]
            factor[a, c] = value
            pivot -= value * value
            b[a] -= value * b[c]
        factor[a, a] = 1 / np.sqrt(max(pivot, LEAST_PIVOT))
        b[a] *= factor[a, a]
    for a in range(size - 1, -1, -1):
        b[a] *= factor[a, a]
        for c in range(a):
            b[c] -= factor[a, c] * b[a]


@inner
def _solve(s: Active, size: int, n: int, column: np.ndarray, l1: float, l2: float) -> int:
    """Move to the minimiser, and return its size, or -1 if it needs more room. ``column`` is scratch space."""
    for _ in range(20 * len(s.term)):
        for a in range(size):
            s.ridge[a] = l2 * s.penalised[s.term[a]]
            s.target[a] = s.correlation[s.term[a]] - l1 * s.side[a] * s.penalised[s.term[a]]
        _linear(s.gram, s.term, s.ridge, s.factor, s.target, size)

        # Go toward the target until a coefficient reaches zero. That term leaves.
        share, leaving = 1.0, -1
        for a in range(size):
            if s.target[a] * s.side[a] < 0 and s.beta[a] / (s.beta[a] - s.target[a]) <= share:
                share, leaving = s.beta[a] / (s.beta[a] - s.target[a]), a
        for a in range(size):
            s.beta[a] += share * (s.target[a] - s.beta[a])
        if leaving >= 0:
            size -= 1
            s.term[leaving], s.side[leaving], s.beta[leaving] = s.term[size], s.side[size], s.beta[size]
            for j in range(len(s.sign)):
                s.gram[leaving, j] = s.gram[size, j]
            continue

        # The term that breaks the optimality conditions most enters.
        _combine(s.beta, s.gram, size, s.gradient)
        for a in range(size):
            s.gradient[s.term[a]] = s.correlation[s.term[a]]
        breaking = 0
        for j in range(len(s.sign)):
            pull = s.correlation[j] - s.gradient[j]
            s.gradient[j] = pull
            s.drift[j] = (abs(pull) if s.sign[j] * pull >= 0 else 0.0) - l1 * s.penalised[j]
            breaking += s.drift[j] > SLACK
        if breaking == 0:
            return size
        if size == len(s.term):
            return -1
        worst, entering = SLACK, 0
        for j in range(len(s.sign)):
            if s.drift[j] > worst:
                worst, entering = s.drift[j] + SLACK, j
        slot = entering % len(s.cached)
        if s.cached[slot] != entering:
            s.cached[slot] = entering
            for i in range(n):
                column[i] = s.z[i, entering] * s.gain[entering] / n
            _correlate(s, column, n, s.cache[slot])
        for j in range(len(s.sign)):
            s.gram[size, j] = s.cache[slot, j]
        bound = s.penalised[entering] > 0 or s.sign[entering] != 0
        s.term[size], s.beta[size] = entering, 0.0
        s.side[size] = (1.0 if s.gradient[entering] > 0 else -1.0) if bound else 0.0
        size += 1
    return -1


@inner
def _next_knot(s: Active, size: int, penalty: float, alpha: float) -> float:
    """The lambda at which the next term enters or leaves: exact for the lasso, and a Newton step otherwise."""
    for a in range(size):
        s.ridge[a] = penalty * (1 - alpha) * s.penalised[s.term[a]]
        s.target[a] = (alpha * s.side[a] + (1 - alpha) * s.beta[a]) * s.penalised[s.term[a]]
    _linear(s.gram, s.term, s.ridge, s.factor, s.target, size)
    _combine(s.target, s.gram, size, s.drift)
    fall = penalty * (1.0 if alpha == 1 else 0.3)
    for a in range(size):
        s.drift[s.term[a]] = 0.0
        if s.target[a] * s.side[a] < 0:
            fall = min(fall, -s.beta[a] / s.target[a])
    for j in range(len(s.sign)):
        pull = s.gradient[j] - fall * s.drift[j]
        if abs(pull) > alpha * (penalty - fall) + SLACK and s.sign[j] * pull >= 0 and s.penalised[j] > 0:
            side = 1.0 if pull > 0 else -1.0
            fall = (alpha * penalty - side * s.gradient[j]) / (alpha - side * s.drift[j])
    return penalty - max(fall, 0.0)


@inner
def _sweep(matrix: np.ndarray, size: int, k: int) -> None:
    """Goodnight's sweep: it takes term ``k`` into the regression held in ``matrix``, or out again."""
    inverse = 1 / (matrix[k, k] if abs(matrix[k, k]) > LEAST_PIVOT else LEAST_PIVOT)
    for a in range(size + 1):
        if a != k:
            share = matrix[a, k] * inverse
            for c in range(size + 1):
                matrix[a, c] -= share * matrix[k, c]
            matrix[a, k] = share
    for a in range(size + 1):
        matrix[k, a] = matrix[a, k]
    matrix[k, k] = -inverse


@inner
def _refit(s: Active, size: int, n: int, penalty: float, penalties: np.ndarray, out: Steps) -> None:
    """Refit the active terms, and again without the weakest. Each fit is kept if it is the best yet of its size."""
    for a in range(size):
        for c in range(size):
            s.swept[a, c] = s.gram[a, s.term[c]]
        s.swept[a, size] = s.swept[size, a] = s.correlation[s.term[a]]
        s.ridge[a] = 0.0
    s.swept[size, size] = 1.0
    for a in range(size):
        _sweep(s.swept, size, a)
    for kept in range(size, -1, -1):
        weakest, cost = -1, np.inf
        for a in range(size):
            beta = s.swept[a, size]
            if s.ridge[a] < PINNED and beta * s.sign[s.term[a]] < 0:
                weakest, cost = a, -1.0
            elif s.ridge[a] < PINNED and s.penalised[s.term[a]] > 0 and beta * beta / -s.swept[a, a] < cost - SLACK:
                weakest, cost = a, beta * beta / -s.swept[a, a]
        unexplained = max(s.swept[size, size], 0.0)
        if cost >= 0 and kept < len(out.size) and (out.size[kept] < 0 or unexplained < out.unexplained[kept] - SLACK):
            # The ridge grows with the noise, so exact data are fitted exactly.
            for a in range(size):
                if s.ridge[a] < PINNED:
                    s.ridge[a] = kept * unexplained / max(n - kept - 1, 1)
                s.target[a] = s.correlation[s.term[a]]
            _linear(s.gram, s.term, s.ridge, s.factor, s.target, size)
            penalties[kept], out.unexplained[kept], out.size[kept] = penalty, unexplained, 0
            for a in range(size):
                if s.ridge[a] < PINNED and s.target[a] * s.sign[s.term[a]] >= 0:
                    out.term[kept, out.size[kept]], out.beta[kept, out.size[kept]] = s.term[a], s.target[a]
                    out.size[kept] += 1
        if weakest < 0 or (cost >= 0 and kept <= size - PRUNED):
            return
        _sweep(s.swept, size, weakest)
        s.ridge[weakest] = PINNED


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
    size = _solve(s, n - n, n, column, 2.0, 0.0)  # A literal 0 would compile a second version.
    top = 1e-9
    for j in range(len(s.sign)):
        if s.sign[j] * s.gradient[j] >= 0:
            top = max(top, abs(s.gradient[j]))
    top /= alpha
    depth = 1e-2 if n < len(s.sign) and mode != REFIT else 1e-4
    penalty = top
    for visit in range(len(out.size) if mode != REFIT else 50 * len(out.size)):
        if mode == GIVEN_GRID:
            penalty = penalties[visit]
        elif mode == OWN_GRID:
            penalty = top * depth ** (visit / (GRID_STEPS - 1))
        elif visit:
            penalty = _next_knot(s, size, penalty, alpha) * PAST_KNOT
        if penalty == 0 or (mode == REFIT and penalty < top * depth):
            return
        size = _solve(s, size, n, column, penalty * alpha, penalty * (1 - alpha))
        if size < 0 or (size > limit and visit):
            return
        if mode == REFIT:
            _refit(s, size, n, penalty, penalties, out)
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
        for slot in range(len(s.cached)):
            s.cached[slot] = -1
        for m in range(len(ys)):
            mean = spread = 0.0
            for i in range(n):
                mean += ys[m, order[i]] / n
            for i in range(n):
                spread += (ys[m, order[i]] - mean) ** 2 / n
            spread = np.sqrt(spread)
            for i in range(n):
                column[i] = (ys[m, order[i]] - mean) / (spread * n) if spread > 1e-12 * abs(mean) else 0.0
            _correlate(s, column, n, s.correlation)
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
