"""The elastic net's minimiser by an exact active-set method (Osborne, Presnell and Turlach, 2000).

On standardised terms and scores it minimises (1/2I) sum e² + lambda sum w ((1 - alpha) b²/2 + alpha |b|). Gram columns
are computed only for terms that enter, and are shared by all the sets of scores that meet the same fold.
"""

from typing import NamedTuple

import numpy as np

from percepcore.sparse.algebra import combine, inner, solve_linear

SLACK = 1e-11
"""By how much a term must break the optimality conditions to enter. Of terms that tie within it, the first enters."""
BARRED = 1e30
"""The weight of a term that may not enter."""
CACHE_CELLS = 5_000_000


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
    weight: np.ndarray
    """By term: its penalty's weight w. That is 1, 0 for a term that is always included, or ``BARRED``."""
    sign: np.ndarray
    """By term: the sign that it must have, or 0."""
    cache: np.ndarray
    """Gram columns, in the order in which they were first needed."""
    slot: np.ndarray
    """By term: its row of the cache, or -1. The last entry counts the rows in use."""

    @classmethod
    def empty(cls, stimuli: int, room: int, weight: np.ndarray, sign: np.ndarray) -> Active:
        terms = len(sign)
        slots = min(terms, CACHE_CELLS // terms + 1)
        small, gram, square = np.empty((4, room)), np.empty((room, terms)), np.empty((2, room + 1, room + 1))
        z, long, cache = np.empty((stimuli, terms)), np.empty((4, terms)), np.empty((slots, terms))
        term, slot = np.empty(room, int), np.empty(terms + 1, int)
        return cls._make((term, *small, gram, *square, z, *long, weight, sign, cache, slot))


class Steps(NamedTuple):
    """The model at each step of one path. A step that the path does not reach has size -1."""

    term: np.ndarray
    beta: np.ndarray
    size: np.ndarray
    unexplained: np.ndarray

    @classmethod
    def empty(cls, steps: int, room: int) -> Steps:
        return cls(np.empty((steps, room), int), np.empty((steps, room)), np.empty(steps, int), np.empty(steps))


@inner
def correlate(s: Active, column: np.ndarray, n: int, out: np.ndarray) -> None:
    combine(column, s.z, n, out)
    for j in range(len(out)):
        out[j] *= s.gain[j]


@inner
def forget(s: Active) -> None:
    """Empty the cache of Gram columns."""
    for j in range(len(s.sign)):
        s.slot[j] = -1
    s.slot[-1] = 0


@inner
def _cached(s: Active, term: int, n: int, column: np.ndarray) -> int:
    """The row of the cache that holds a term's Gram column."""
    if s.slot[term] < 0:
        if s.slot[-1] == len(s.cache):
            forget(s)
        s.slot[term] = s.slot[-1]
        s.slot[-1] += 1
        for i in range(n):
            column[i] = s.z[i, term] * s.gain[term] / n
        correlate(s, column, n, s.cache[s.slot[term]])
    return s.slot[term]


@inner
def minimise(s: Active, size: int, n: int, column: np.ndarray, l1: float, l2: float) -> int:
    """Move to the minimiser, and return its size, or -1 if it needs more room. ``column`` is scratch space."""
    for _ in range(20 * len(s.term)):
        for a in range(size):
            s.ridge[a] = l2 * s.weight[s.term[a]]
            s.target[a] = s.correlation[s.term[a]] - l1 * s.side[a] * s.weight[s.term[a]]
        solve_linear(s.gram, s.term, s.ridge, s.factor, s.target, size)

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
        combine(s.beta, s.gram, size, s.gradient)
        for a in range(size):
            s.gradient[s.term[a]] = s.correlation[s.term[a]]
        breaking = 0
        for j in range(len(s.sign)):
            pull = s.correlation[j] - s.gradient[j]
            s.gradient[j] = pull
            s.drift[j] = (abs(pull) if s.sign[j] * pull >= 0 else 0.0) - l1 * s.weight[j]
            breaking += s.drift[j] > SLACK
        if breaking == 0:
            return size
        if size == len(s.term):
            return -1
        worst, entering = SLACK, 0
        for j in range(len(s.sign)):
            if s.drift[j] > worst:
                worst, entering = s.drift[j] + SLACK, j
        slot = _cached(s, entering, n, column)
        for j in range(len(s.sign)):
            s.gram[size, j] = s.cache[slot, j]
        bound = s.weight[entering] > 0 or s.sign[entering] != 0
        s.term[size], s.beta[size] = entering, 0.0
        s.side[size] = (1.0 if s.gradient[entering] > 0 else -1.0) if bound else 0.0
        size += 1
    return -1


@inner
def next_knot(s: Active, size: int, penalty: float, alpha: float) -> float:
    """The lambda at which the next term enters or leaves: exact for the lasso, and a Newton step otherwise."""
    for a in range(size):
        s.ridge[a] = penalty * (1 - alpha) * s.weight[s.term[a]]
        s.target[a] = (alpha * s.side[a] + (1 - alpha) * s.beta[a]) * s.weight[s.term[a]]
    solve_linear(s.gram, s.term, s.ridge, s.factor, s.target, size)
    combine(s.target, s.gram, size, s.drift)
    fall = penalty * (1.0 if alpha == 1 else 0.3)
    for a in range(size):
        s.drift[s.term[a]] = 0.0
        if s.target[a] * s.side[a] < 0:
            fall = min(fall, -s.beta[a] / s.target[a])
    for j in range(len(s.sign)):
        pull, bound = s.gradient[j] - fall * s.drift[j], alpha * s.weight[j]
        if abs(pull) > bound * (penalty - fall) + SLACK and s.sign[j] * pull >= 0 and bound > 0:
            side = 1.0 if pull > 0 else -1.0
            fall = (bound * penalty - side * s.gradient[j]) / (bound - side * s.drift[j])
    return penalty - max(fall, 0.0)
