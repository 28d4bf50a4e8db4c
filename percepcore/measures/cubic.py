"""The best cubic that is monotone for t from 0 to 1, found exactly.

Write its slope as b0 (1-t)² + 2 b1 t(1-t) + b2 t². That keeps its sign if b0 and b2 share one, and b1 either shares
it too or has b1² <= b0 b2. The problem is convex for each sign, so the best cubic is the free one, or it lies on the
boundary: flat at one end, at both, or at one point between.
"""

import numpy as np
from numba import njit

FACES = np.array([[1.0, 1.0, 1.0], [0.0, 1.0, 1.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]])
"""Which of b0, b1 and b2 are free."""
STEPS, ZOOMS = 32, 6


@njit(nogil=True, cache=True, error_model="numpy")
def fit_cubics(rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each row of t, with NaN for gaps: the coefficients of 1, t, t² and t³."""
    result = np.empty((len(rows), 4))
    for row in range(len(rows)):
        means, products = _moments(rows[row], y)
        best = _flat_between(products)
        for face in FACES:
            b0, b1, b2 = b = _solve(products, face)
            monotone = b0 * b2 >= 0 and (b1 * (b0 + b2) >= 0 or b1 * b1 <= b0 * b2)
            if monotone and _explained(products, b) > _explained(products, best):
                best = b
        b0, b1, b2 = best
        result[row, 0] = means[3] - b0 * means[0] - b1 * means[1] - b2 * means[2]
        result[row, 1], result[row, 2], result[row, 3] = b0, b1 - b0, (b0 - 2 * b1 + b2) / 3
    return result


Triple = tuple[float, float, float]


@njit(nogil=True, cache=True)
def _moments(ts: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The means and centred products of the slope's three integrated terms, and y."""
    means, products, n = np.zeros(4), np.zeros((4, 4)), 0
    for i, t in enumerate(ts):
        if not np.isnan(t):
            n += 1
            square, third = t * t, t * t * t / 3
            gap = (t - square + third - means[0], square - 2 * third - means[1], third - means[2], y[i] - means[3])
            share = 1 / n
            for j in range(4):
                means[j] += gap[j] * share
                for k in range(4):
                    products[j, k] += gap[j] * gap[k] * (1 - share)
    return means, products


@njit(nogil=True, cache=True)
def _parts(products: np.ndarray, b: Triple) -> tuple[float, float]:
    """A curve's product with y, and with itself."""
    with_y = with_itself = 0.0
    for j in range(3):
        with_y += b[j] * products[j, 3]
        for k in range(3):
            with_itself += b[j] * b[k] * products[j, k]
    return with_y, with_itself


@njit(nogil=True, cache=True)
def _explained(products: np.ndarray, b: Triple) -> float:
    with_y, with_itself = _parts(products, b)
    return 2 * with_y - with_itself


@njit(nogil=True, cache=True, error_model="numpy")
def _solve(products: np.ndarray, free: np.ndarray) -> Triple:
    """Least squares in the free terms, by elimination. If they are dependent, another face holds as good a curve."""
    system = np.empty((3, 4))
    for j in range(3):
        for k in range(4):
            system[j, k] = products[j, k] if free[j] else 1.0 * (j == k)
    for pivot in range(3):
        for j in range(3):
            factor = system[j, pivot] / system[pivot, pivot] if j != pivot else 0.0
            for k in range(4):
                system[j, k] -= factor * system[pivot, k]
    return system[0, 3] / system[0, 0], system[1, 3] / system[1, 1], system[2, 3] / system[2, 2]


@njit(nogil=True, cache=True, error_model="numpy")
def _flat_between(products: np.ndarray) -> Triple:
    """The best curve with slope c (t - s)², by a search for s on ever finer grids."""
    best, most, centre, reach = (0.0, 0.0, 0.0), 0.0, 0.5, 0.5
    for _ in range(ZOOMS):
        low, high = max(centre - reach, 0.0), min(centre + reach, 1.0)
        reach = (high - low) / STEPS
        for step in range(STEPS + 1):
            s = low + step * reach
            b0, b1, b2 = shape = (s * s, s * (s - 1), (1 - s) * (1 - s))
            with_y, with_itself = _parts(products, shape)
            c = with_y / with_itself
            if c * with_y > most:
                best, most, centre = (c * b0, c * b1, c * b2), c * with_y, s
    return best
