"""Which stimuli can be told apart: a test of each pair of scores, corrected for how many there are."""

import numpy as np
import pandas as pd
from scipy.special import stdtr
lazy from scipy.stats import false_discovery_control

from percepcore.data import DataError, Ratings, Scores
from percepcore.data.limits import check_limit
from percepcore.listeners.cells import cross_products, ratio
from percepcore.listeners.errors import can_resample, rated_cells

MAX_PAIRWISE = 1_000


def pairwise_p_values(scores: Scores) -> pd.DataFrame:
    """Stimuli by stimuli: two-sided p-values after Benjamini and Hochberg's correction, or NaN without a spread.

    For mean ratings this is the paired t-test where both stimuli had the same listeners, and Welch's, with the
    smaller jury's degrees of freedom, where they shared none.
    """
    table = scores.table
    check_limit(len(table), MAX_PAIRWISE, "stimuli to test pair by pair", "Pool them by a descriptive column.")
    values, se, n = table[["score", "se", "n"]].to_numpy(dtype=float).T
    if np.count_nonzero(np.isfinite(se)) < 2:
        raise DataError("Telling stimuli apart needs the spread of two or more scores, and this test gives none.")
    first, second = np.triu_indices(len(table), 1)
    gap = np.abs(values[first] - values[second])
    error = np.sqrt((se[first] ** 2 + se[second] ** 2 - 2 * _covariance(scores, se)[first, second]).clip(0))
    # Without a spread between listeners, the error is taken as known.
    df = np.where(table["sd"].isna() | np.isnan(n), np.inf, np.maximum(n - 1, 1))
    df = np.minimum(df[first], df[second])
    # Where every listener found the same gap, t would be infinite. The sign test stands in.
    p_values = np.where(error <= 1e-6 * gap, np.where(gap > 0, 0.5**df, 1.0), 2 * stdtr(df, -ratio(gap, error)))
    matrix = np.full((len(table), len(table)), np.nan)
    matrix[first, second] = matrix[second, first] = _corrected(p_values)
    return pd.DataFrame(matrix, table.index, table.index.rename(None))


def _corrected(p_values: np.ndarray) -> np.ndarray:
    """For the false discovery rate. Guarding against any false pair would separate few of 250 stimuli."""
    known, corrected = ~np.isnan(p_values), p_values.copy()
    corrected[known] = false_discovery_control(p_values[known])
    return corrected


def _covariance(scores: Scores, se: np.ndarray) -> np.ndarray:
    if scores.covariance is not None:
        return scores.covariance
    if not (isinstance(scores.test, Ratings) and can_resample(scores)):
        return np.diag(se**2)
    cells = rated_cells(scores)
    gaps = cells.by_stimulus.centred(cells.value)
    if scores.settings["method"] == "median":
        # A median feels only which side of it a rating is on.
        gaps = cells.by_stimulus.centred(np.sign(cells.value - scores.table["score"].to_numpy()[cells.stimulus]))
    scale = ratio(se, np.sqrt(cells.by_stimulus.sum(gaps**2)), 0.0)
    return cross_products(cells.matrix(gaps * scale[cells.stimulus]))
