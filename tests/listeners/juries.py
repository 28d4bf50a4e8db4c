"""Simulated juries with a known truth, for the tests and the benchmarks."""

import numpy as np
import pandas as pd
from scipy.special import expit

from percepcore.data import Pairs, Ratings


def names(prefix, codes, size):
    return pd.Categorical.from_codes(codes, [f"{prefix}{number}" for number in range(size)])


def ratings(values, **more):
    """From listeners by stimuli, or repeats by listeners by stimuli. NaN is no rating."""
    values = np.asarray(values, dtype=float)
    *_, listener, stimulus = given = np.nonzero(~np.isnan(values))
    listeners, stimuli = values.shape[-2:]
    table = {"listener": names("L", listener, listeners), "stimulus": names("S", stimulus, stimuli)}
    return Ratings(pd.DataFrame({**table, "rating": values[given]}), **more)


def pairs(listener, a, b, wins_a, wins_b=None, **more):
    wins_a, size = np.asarray(wins_a, dtype=float), max(np.max(a), np.max(b)) + 1
    table = {"listener": names("L", listener, np.max(listener) + 1), "a": names("S", a, size), "b": names("S", b, size)}
    wins_b = 1 - wins_a if wins_b is None else np.asarray(wins_b, dtype=float)
    return Pairs(pd.DataFrame({**table, "wins_a": wins_a, "wins_b": wins_b}), **more)


def counts(matrix):
    """From how often the row was chosen over the column."""
    matrix = np.asarray(matrix, dtype=float)
    a, b = np.nonzero(np.triu(matrix + matrix.T, 1))
    return pairs(np.zeros(len(a), dtype=int), a, b, matrix[a, b], matrix[b, a], anonymous=True)


def choices(tastes, rng, each=None, repeats=1, **more):
    """Listeners with these merit values (listeners by stimuli) judge all pairs, or ``each`` random ones."""
    listeners, size = tastes.shape
    if each is None:
        a, b = (np.tile(side, listeners * repeats) for side in np.triu_indices(size, 1))
        a, b = np.where(rng.random(len(a)) < 0.5, (a, b), (b, a))
    else:
        a = rng.integers(size, size=listeners * each)
        b = (a + rng.integers(1, size, size=len(a))) % size
    listener = np.repeat(np.arange(listeners), len(a) // listeners)
    return pairs(listener, a, b, rng.random(len(a)) < expit(tastes[listener, a] - tastes[listener, b]), **more)


def one_taste(rng, listeners=40, size=16, spread=1.0):
    merit = rng.normal(0, spread, size)
    return np.tile(merit - merit.mean(), (listeners, 1))


def two_tastes(rng, sizes=(28, 12), size=16, spread=1.0):
    return np.vstack([one_taste(rng, listeners, size, spread) for listeners in sizes])


def rated(tastes, rng, offsets=0.5, noise=0.7, share=1.0):
    """Ratings of the same tastes, with an offset for each listener. Each is given with the chance ``share``."""
    values = tastes + rng.normal(0, offsets, (len(tastes), 1)) + rng.normal(0, noise, tastes.shape)
    return np.where(rng.random(tastes.shape) < share, values, np.nan)
