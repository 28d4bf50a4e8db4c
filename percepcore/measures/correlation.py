"""Correlations of many rows at once. A gap is NaN: it is dropped from both sides first, and then ranks are taken.

Ranks are doubled and centred, so they are whole numbers that sum to 0, ties included, and their products are exact.
"""

import numpy as np
from numba import njit

QUICK_STIMULI = 1024


def pearson(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For each row of ``a``, with the same row of ``b``, or its only one. NaN if either does not vary."""
    return lines(a, np.atleast_2d(b))[:, 2]


def spearman(rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    return cosine(ranks(rows), ranks_among(y, ~np.isnan(rows)))


def kendall(rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Tau-b of each row with ``y``."""
    return _kendall(*ordered(rows), np.unique(y, return_inverse=True)[1])


def direction(correlation: np.ndarray) -> np.ndarray:
    """-1 for a metric that falls as the scores rise, else +1."""
    return np.where(correlation < 0, -1, 1)


def centred(rows: np.ndarray) -> np.ndarray:
    """Less their mean, and in units of their range, so that squares stay finite. 0 at gaps."""
    low, high = np.fmin.reduce(rows, axis=1)[:, None], np.fmax.reduce(rows, axis=1)[:, None]
    present = ~np.isnan(rows)
    scaled = np.fmax((rows - low) / np.where(high > low, high - low, 1), 0)
    scaled -= (scaled.sum(axis=1) / np.maximum(present.sum(axis=1), 1))[:, None]
    return scaled * present


def lengths(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=float))


def ranks(rows: np.ndarray) -> np.ndarray:
    """Of each row, in single precision, with 0 at gaps."""
    return _ranks(*ordered(rows))


def ranks_among(y: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The ranks of ``y`` among the stimuli that each row keeps. If all keep all, one row serves."""
    if kept.all():
        return ranks(y[None])
    order = np.argsort(y)
    below = np.zeros((len(kept), len(y) + 1), np.int32)
    np.cumsum(kept.take(order, axis=1), axis=1, out=below[:, 1:])
    first, past = (below.take(np.searchsorted(y[order], y, side), axis=1) for side in ("left", "right"))
    return (first + past - below[:, -1:]) * kept


def quick_ranks(rows: np.ndarray) -> np.ndarray:
    """The same as ``ranks``, for rows that share a scale and have no gaps.

    A rounded value and its position fit in one small integer, and those sort several times faster than ``argsort``
    runs. Only rows in which two values round alike need the exact way.
    """
    low, high = rows.min(), rows.max()
    if rows.shape[1] > QUICK_STIMULI or low == high:
        return ranks(rows)
    bits = (rows.shape[1] - 1).bit_length()
    keys = _pack(np.ascontiguousarray(rows), low, (2 ** (31 - bits) - 1) / (high - low), bits)
    keys.sort(axis=1)
    found, unsure = _unpack(keys, bits)
    if unsure.any():
        found[unsure] = ranks(rows[unsure])
    return found


def ordered(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows with infinity at gaps, since NaN would cost NumPy its fast sort; and the order that sorts each."""
    filled = np.fmin(rows, np.inf, order="C")
    return filled, filled.argsort(axis=1)


def cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of rows of ranks. A perfect order gives exactly 1."""
    a, b = a.astype(float), b.astype(float)
    return np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc"})
def lines(across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """For each row of ``across``, with the same row of ``up`` or its only one: intercept, slope and Pearson's r."""
    result, n = np.empty((len(across), 3)), across.shape[1]
    dx, dy = np.empty(n), np.empty(n)
    for row in range(len(across)):
        x, y, first = across[row], up[row % len(up)], 0
        while first < n - 1 and np.isnan(x[first] + y[first]):
            first += 1
        # Taken from one of the values and scaled, a constant is exactly 0 and squares stay finite.
        x0, y0, kept, x_size, y_size = x[first], y[first], 0.0, 1e-300, 1e-300
        for i in range(n):
            both = not np.isnan(x[i] + y[i])
            dx[i], dy[i] = x[i] - x0 if both else 0.0, y[i] - y0 if both else 0.0
            kept, x_size, y_size = kept + both, x_size + abs(dx[i]), y_size + abs(dy[i])
        sx = sy = xx = xy = yy = 0.0
        for i in range(n):
            u, v = dx[i] / x_size, dy[i] / y_size
            sx, sy, xx, xy, yy = sx + u, sy + v, xx + u * u, xy + u * v, yy + v * v
        xx, xy, yy = xx - sx * sx / kept, xy - sx * sy / kept, yy - sy * sy / kept
        slope, r = xy / xx * y_size / x_size, xy / np.sqrt(xx * yy)
        result[row, 0] = y0 + sy * y_size / kept - slope * (x0 + sx * x_size / kept)
        result[row, 1], result[row, 2] = slope, r / abs(r) if abs(r) > 1 else r
    return result


@njit(nogil=True, cache=True, inline="always")
def present(values: np.ndarray, order: np.ndarray) -> int:
    """How many of a row from ``ordered`` are not gaps."""
    n = len(order)
    while n > 0 and values[order[n - 1]] == np.inf:
        n -= 1
    return n


@njit(nogil=True, cache=True, inline="always")
def tie_end(values: np.ndarray, order: np.ndarray, start: int) -> int:
    """Where the run of equal values that begins at ``order[start]`` stops."""
    stop = start + 1
    while stop < len(order) and values[order[stop]] == values[order[start]]:
        stop += 1
    return stop


@njit(nogil=True, cache=True)
def _ranks(rows: np.ndarray, orders: np.ndarray) -> np.ndarray:
    result = np.zeros(rows.shape, np.float32)
    for row in range(len(rows)):
        values, order = rows[row], orders[row]
        start, n = 0, present(values, order)
        while start < n:
            stop = tie_end(values, order, start)
            for place in range(start, stop):
                result[row, order[place]] = start + stop - n
            start = stop
    return result


@njit(nogil=True, cache=True)
def _pack(rows: np.ndarray, low: float, factor: float, bits: int) -> np.ndarray:
    keys = np.empty(rows.shape, np.int32)
    for row in range(len(rows)):
        for i in range(rows.shape[1]):
            keys[row, i] = np.int32((rows[row, i] - low) * factor) << bits | i
    return keys


@njit(nogil=True, cache=True)
def _unpack(keys: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    found, unsure = np.empty(keys.shape, np.float32), np.empty(len(keys), np.bool_)
    n, mask = keys.shape[1], (1 << bits) - 1
    for row in range(len(keys)):
        key, ranked, alike = keys[row], found[row], 0
        for place in range(n):
            ranked[np.uint32(key[place] & mask)] = 2 * place + 1 - n
        for place in range(n - 1):
            alike += (key[place] ^ key[place + 1]) <= mask
        unsure[row] = alike > 0
    return found, unsure


@njit(nogil=True, cache=True, error_model="numpy")
def _kendall(rows: np.ndarray, orders: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Walks up each row, while a Fenwick tree counts the levels of ``y`` that have been passed."""
    result = np.empty(len(rows))
    for row in range(len(rows)):
        values, order = rows[row], orders[row]
        tree, seen = np.zeros(len(levels) + 1), np.zeros(len(levels))
        start, n = 0, present(values, order)
        balance = untied_x = untied_y = 0.0
        while start < n:
            stop = tie_end(values, order, start)
            for place in range(start, stop):
                node = level = levels[order[place]]
                balance -= start - seen[level]
                while node > 0:
                    balance += 2 * tree[node]
                    node &= node - 1
            for place in range(start, stop):
                level = levels[order[place]]
                untied_x += start
                untied_y += place - seen[level]
                seen[level] += 1
                node = level + 1
                while node < len(tree):
                    tree[node] += 1
                    node += node & -node
            start = stop
        result[row] = balance / np.sqrt(untied_x * untied_y)
    return result
