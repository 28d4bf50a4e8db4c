"""Compiled linear algebra that allocates nothing."""

import numpy as np
from numba import njit
from numba.extending import register_jitable

LEAST_PIVOT = 1e-13
"""Stands in for the zero pivot of an exactly collinear term, whose huge step then pushes another term out."""

kernel = njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
# Called only from a kernel, and allocating nothing: they need no Python wrapper and no reference counts.
inner = register_jitable(error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True, _nrt=False)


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
def combine(weights: np.ndarray, rows: np.ndarray, count: int, out: np.ndarray) -> None:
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
def solve_linear(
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
def sweep(matrix: np.ndarray, size: int, k: int) -> None:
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
