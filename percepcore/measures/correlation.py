"""Correlations of many rows at once. A gap is NaN: it is dropped from both sides first, and then ranks are taken.

Ranks are doubled and centred, so they are whole numbers that sum to 0, ties included, and their products are exact.
"""

import numpy as np
from numba import njit

QUICK_STIMULI = 1024


def pearson(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For each row of ``a``, with the same row of ``b``, or its only one. NaN if either does not vary."""
    a, b = _shared(a, b)
    return _cosine(centred(a), centred(b))


def spearman(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    a, b = _shared(a, b)
    return _cosine(ranks(a).astype(float), ranks(b).astype(float))


def kendall(rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Tau-b of each row with ``y``."""
    return _kendall(*ordered(rows), np.unique(y, return_inverse=True)[1])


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


def _shared(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    b = np.atleast_2d(b)
    gaps = np.isnan(a) | np.isnan(b)
    return (np.where(gaps, np.nan, a), np.where(gaps, np.nan, b)) if gaps.any() else (a, b)


def _cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.clip(np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)), -1, 1)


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
