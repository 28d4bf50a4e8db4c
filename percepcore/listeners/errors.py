"""How scores would vary with other listeners."""

import numpy as np
import pandas as pd
from numba import njit

from percepcore.data import DataError, Pairs, Ratings, Scores
from percepcore.listeners.answers import check_at_least, has_listeners
from percepcore.listeners.bootstrap import over_juries
from percepcore.listeners.cells import Cells, cells_of, ratio
from percepcore.listeners.means import in_order, score_ratings
from percepcore.listeners.offsets import two_way
from percepcore.listeners.scales import refit
from percepcore.listeners.tally import tally_of


def can_resample(scores: Scores) -> bool:
    """Whether the scores rest on the answers of two or more known listeners."""
    return has_listeners(scores.test) and len(scores.test.listeners) > 1


def resample_scores(scores: Scores, draws: int, rng: np.random.Generator) -> np.ndarray:
    """Draws by stimuli: the scores of juries drawn, with replacement, from whole listeners.

    A stimulus that nobody in a jury judged keeps its score. Calls in blocks give the same rows as one call.
    """
    check_at_least("number of draws", draws, 1)
    test, values = scores.test, scores.table["score"].to_numpy()
    if not has_listeners(test) or not can_resample(scores):
        raise DataError("Resampling listeners needs the raw answers of two or more named listeners.")

    def scoring(juries: np.ndarray) -> np.ndarray:
        if isinstance(test, Pairs):
            return refit(tally_of(test), scores.settings["method"], juries, values)
        cells = rated_cells(scores)
        if scores.settings["method"] == "median":
            drawn = _medians(*in_order(cells), juries)
        else:
            drawn = ratio(juries @ cells.matrix(cells.value), juries @ cells.matrix(np.ones(len(cells.value))))
        # Without spread, only rounding could move a score, and that would break ties.
        return np.where(np.isnan(drawn) | (scores.table["sd"].to_numpy() == 0), values, drawn)

    width = len(tally_of(test).first) if isinstance(test, Pairs) else len(values)
    return over_juries(len(test.listeners), draws, width, rng, scoring)


def rated_cells(scores: Scores) -> Cells:
    """The listeners' values that scores from ratings were taken from."""
    assert isinstance(scores.test, Ratings)
    cells = cells_of(scores.test)
    return two_way(cells).corrected if scores.settings["remove_offsets"] else cells


def error_variance(scores: Scores) -> pd.Series:
    """By stimulus, the variance of the error that blurs one score against another. NaN if it is not known.

    An offset that a listener adds to every stimulus blurs nothing, and is left out. Where stimuli had different
    listeners, their offsets do not cancel, and that part stays in.
    """
    test, variance = scores.test, (scores.table["se"] ** 2).rename("error_variance")
    if not isinstance(test, Ratings) or not can_resample(scores) or scores.settings["remove_offsets"]:
        return variance
    free = score_ratings(test, scores.settings["method"], remove_offsets=True)
    if not free.settings["remove_offsets"]:
        return variance
    cells = cells_of(test)
    model, n = two_way(cells), cells.by_stimulus.n
    if np.isnan(model.variance).all():
        return variance
    noise = np.nanmean(model.variance) * np.mean(1 / cells.by_listener.n)
    between = max(np.sum(model.offsets**2) / max(cells.shape[0] - model.panels, 1) - noise, 0.0)
    blur = free.table["se"] ** 2 * model.worth / n + between * (1 / n - 1 / cells.shape[0])
    return blur.fillna(variance).rename(variance.name)


@njit(nogil=True, cache=True)
def _medians(values: np.ndarray, listeners: np.ndarray, starts: np.ndarray, juries: np.ndarray) -> np.ndarray:
    """Each stimulus's median in each jury, from its sorted values."""
    medians = np.empty((len(juries), len(starts) - 1))
    for row in range(len(juries)):
        for stimulus in range(len(starts) - 1):
            half, seen, low, high = 0.0, 0.0, np.nan, np.nan
            for k in range(starts[stimulus], starts[stimulus + 1]):
                half += juries[row, listeners[k]] / 2
            for k in range(starts[stimulus], starts[stimulus + 1]):
                if seen < half:
                    low = values[k]
                seen += juries[row, listeners[k]]
                if seen > half:
                    high = values[k]
                    break
            medians[row, stimulus] = (low + high) / 2
    return medians
