"""One value for each listener and stimulus that met, kept sparse: most crowd tests are nearly empty tables."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from percepcore.data import Ratings
from percepcore.listeners.answers import Answers, codes

MOST_RECALLED = 6
ROUNDING = 1e-12
"""Values this close, relative to their size, differ only by rounding."""


def once[K, T](function: Callable[[K], T]) -> Callable[[K], T]:
    """Recall a function's result for the last few frozen objects, but never for longer than they live."""
    known: WeakKeyDictionary[K, T] = WeakKeyDictionary()

    @functools.wraps(function)
    def recalled(key: K) -> T:
        if (result := known.get(key)) is None:
            if len(known) >= MOST_RECALLED:
                known.clear()
            result = known[key] = function(key)
        return result

    return recalled


def ratio(top: np.ndarray, bottom: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    """``top / bottom`` where ``bottom`` is above 0."""
    return np.divide(top, bottom, out=np.full(np.shape(top), otherwise), where=bottom > 0)


def compact(matrix: csr_array) -> csr_array | np.ndarray:
    """Dense if it is full enough for dense products to be the quicker."""
    return matrix.toarray() if 8 * matrix.nnz >= matrix.shape[0] * matrix.shape[1] else matrix


def cross_products(matrix: csr_array) -> np.ndarray:
    """``matrix.T @ matrix``, dense."""
    products = (table := compact(matrix)).T @ table
    return products if isinstance(products, np.ndarray) else products.toarray()


class Groups:
    """Sums and moments of values that each belong to one of ``size`` groups."""

    def __init__(self, index: np.ndarray, size: int) -> None:
        self.index, self.size = index, size
        self.n = np.bincount(index, minlength=size)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.index, values, self.size).astype(float, copy=False)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return ratio(self.sum(values), self.n)

    def centred(self, values: np.ndarray) -> np.ndarray:
        """Each value less its group's mean: exactly 0 in a group without spread."""
        means = self.mean(values)[self.index]
        return np.where(np.abs(values - means) > ROUNDING * np.abs(means), values - means, 0.0)

    def sd(self, values: np.ndarray) -> np.ndarray:
        return np.sqrt(ratio(self.sum(self.centred(values) ** 2), self.n - 1))

    def correlation(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Pearson's r in each group; NaN without spread, or with under 3 values."""
        x, y = self.centred(first), self.centred(second)
        r = ratio(self.sum(x * y), np.sqrt(self.sum(x * x) * self.sum(y * y)))
        return np.where(self.n >= 3, np.clip(r, -1, 1), np.nan)


@dataclass(frozen=True, eq=False)
class Cells:
    """Sorted by listener, then stimulus. ``value`` is the mean of ``answers`` ratings, or the share of choices won."""

    listener: np.ndarray
    stimulus: np.ndarray
    value: np.ndarray
    answers: np.ndarray
    shape: tuple[int, int]

    @cached_property
    def by_listener(self) -> Groups:
        return Groups(self.listener, self.shape[0])

    @cached_property
    def by_stimulus(self) -> Groups:
        return Groups(self.stimulus, self.shape[1])

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each listener's cells begin, and where the last end."""
        return np.append(0, np.cumsum(self.by_listener.n))

    def matrix(self, values: np.ndarray) -> csr_array:
        """Listeners by stimuli."""
        return csr_array((values, self.stimulus, self.starts), self.shape)

    def holding(self, values: np.ndarray) -> Cells:
        return replace(self, value=values)


def added_up(
    rows: np.ndarray, columns: np.ndarray, first: np.ndarray, second: np.ndarray, shape: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The distinct rows and columns, sorted, with the sums of two kinds of value at each."""
    # As one complex matrix, both are summed in one sort, and a sum of 0 keeps its place.
    sums = csr_array((first + 1j * second, (rows, columns)), shape)
    rows = np.repeat(np.arange(shape[0]), np.diff(sums.indptr))
    return rows, sums.indices.astype(np.int64), sums.data.real.copy(), sums.data.imag.copy()


@once
def cells_of(test: Answers) -> Cells:
    table, listener = test.table, codes(test, "listener")
    if isinstance(test, Ratings):
        stimulus, total, answers = codes(test, "stimulus"), table["rating"].to_numpy(), np.ones(len(table))
    else:
        listener, stimulus = np.tile(listener, 2), np.append(codes(test, "a"), codes(test, "b"))
        total = np.append(table["wins_a"], table["wins_b"])
        answers = total + np.roll(total, len(table))
    shape = len(test.listeners), len(test.stimuli)
    listener, stimulus, total, answers = added_up(listener, stimulus, total, answers, shape)
    return Cells(listener, stimulus, total / answers, answers, shape)
