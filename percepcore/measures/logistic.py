"""The best four-parameter logistic: base + height / (1 + exp(-steepness (t - centre))), for t from 0 to 1.

Base and height follow from the other two by linear least squares (variable projection), so the search is in two
dimensions: a coarse grid, then Levenberg-Marquardt from its best curve of each steepness.
"""

import numpy as np
from numba import njit

GENTLEST, STEEPEST = 0.001, 10_000.0
"""Near enough a straight line, and a step."""
TAIL = 12.0
"""How far the centre may lie outside the data, in units of 1 / steepness. By then the curve is an exponential."""
START_STEEPNESS = (1.0, 4.0, 16.0)
"""In units of 1 / SD."""
START_CENTRES = 7
MOST_STEPS, TOLERANCE = 60, 1e-8


def fit_logistics(rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each row of t, with NaN for gaps: base, height, steepness and centre."""
    order = np.fmin(rows, np.inf).argsort(axis=1)
    sizes = np.count_nonzero(~np.isnan(rows), axis=1)
    return _fit_sorted(np.take_along_axis(rows, order, axis=1), y[order], sizes, np.nanstd(rows, axis=1))


@njit(nogil=True, cache=True, error_model="numpy")
def _fit_sorted(ts: np.ndarray, ys: np.ndarray, sizes: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    result = np.empty((len(ts), 4))
    for row, n in enumerate(sizes):
        t, y = ts[row, :n], ys[row, :n]
        best = _curve(t, y, GENTLEST, 0.5)
        for sharpness in START_STEEPNESS:
            start = _curve(t, y, sharpness / spreads[row], 0.5)
            for step in range(START_CENTRES):
                place, rest = divmod(step * (n - 1), START_CENTRES - 1)
                trial = _curve(t, y, sharpness / spreads[row], (t[place] + t[place + (rest > 0)]) / 2)
                start = trial if trial[0] < start[0] else start
            found = _descend(t, y, start)
            best = found if found[0] < best[0] else best
        for k in range(4):
            result[row, k] = best[1 + k]
    return result


Curve = tuple[float, ...]
"""Squared error; base, height, steepness, centre; then the Gauss-Newton system: 3 curvatures and 2 gradients."""


@njit(nogil=True, cache=True, error_model="numpy")
def _descend(t: np.ndarray, y: np.ndarray, curve: Curve) -> Curve:
    damping = 1e-3
    for _ in range(MOST_STEPS):
        error, _base, _height, steepness, centre, gg, gh, hh, gy, hy = curve
        gg, hh = gg * (1 + damping), hh * (1 + damping)
        shift, stretch = (hh * gy - gh * hy) / (gg * hh - gh * gh), (gg * hy - gh * gy) / (gg * hh - gh * gh)
        if not shift * gy + stretch * hy > TOLERANCE * error:
            break
        steeper = min(max(steepness * max(1 + stretch, 0.25), GENTLEST), STEEPEST)
        trial = _curve(t, y, steeper, min(max(centre - shift / steeper, -TAIL / steeper), 1 + TAIL / steeper))
        curve, damping = (trial, damping / 5) if trial[0] < error else (curve, max(damping * 8, 1e-3))
    return curve


@njit(nogil=True, cache=True, error_model="numpy")
def _curve(t: np.ndarray, y: np.ndarray, steepness: float, centre: float) -> Curve:
    """s is the logistic of u = steepness (t - centre). g and h are its slopes as u is shifted and stretched."""
    n = len(t)
    s1 = g1 = h1 = y1 = ss = sg = sh = sy = gg = gh = gy = hh = hy = yy = 0.0
    middle = 1 / (1 + np.exp(steepness * (centre - t[n // 2])))
    for i in range(n):
        u = steepness * (t[i] - centre)
        s = 1 / (1 + np.exp(-u))
        g = s * (1 - s)
        # Sums of s less a typical s keep their digits when the curve is nearly flat.
        s, h, v = s - middle, g * u, y[i]
        s1, g1, h1, y1 = s1 + s, g1 + g, h1 + h, y1 + v
        ss, sg, sh, sy, yy = ss + s * s, sg + s * g, sh + s * h, sy + s * v, yy + v * v
        gg, gh, gy, hh, hy = gg + g * g, gh + g * h, gy + g * v, hh + h * h, hy + h * v
    ss, sg, sh, sy = ss - s1 * s1 / n, sg - s1 * g1 / n, sh - s1 * h1 / n, sy - s1 * y1 / n
    height = sy / ss
    return (
        yy - y1 * y1 / n - height * sy,
        (y1 - height * s1) / n - height * middle,
        height,
        steepness,
        centre,
        height * height * (gg - g1 * g1 / n - sg * sg / ss),
        height * height * (gh - g1 * h1 / n - sg * sh / ss),
        height * height * (hh - h1 * h1 / n - sh * sh / ss),
        height * (gy - g1 * y1 / n - height * sg),
        height * (hy - h1 * y1 / n - height * sh),
    )
