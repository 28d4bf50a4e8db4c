"""The three scales for paired comparisons, fitted to a jury or to reweighted copies of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from percepcore.data import DataError
from percepcore.listeners import solver
from percepcore.listeners.cells import ratio
from percepcore.listeners.tally import Tally

Function = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Scale:
    name: str
    chance: Function
    """Of being chosen, from the gap between two merit values."""
    gap: Function
    """The inverse."""
    slope: Function
    """Of ``chance``, at a given chance."""


def _logistic_slope(chance: np.ndarray) -> np.ndarray:
    return chance * (1 - chance)


def _normal_slope(chance: np.ndarray) -> np.ndarray:
    return np.exp(-(ndtri(chance) ** 2) / 2) / np.sqrt(2 * np.pi)


LIKELIHOOD = "bradley-terry"
SCALES = {
    LIKELIHOOD: Scale("Bradley-Terry, maximum likelihood", expit, logit, _logistic_slope),
    "closed-form": Scale("Closed form, as in the paper", expit, logit, _logistic_slope),
    "thurstone": Scale("Thurstone's case V", ndtr, ndtri, _normal_slope),
}


def shares(wins: np.ndarray, total: np.ndarray) -> np.ndarray:
    """The share of wins, with half a vote added each way to unanimous pairs."""
    extra = np.where((wins == 0) | (wins == total), 0.5, 0.0)
    return (wins + extra) / (total + 2 * extra)


def fit(tally: Tally, method: str) -> tuple[np.ndarray, int]:
    """The jury's merit values, and the passes over the pairs that they took."""
    fits, passes = _fits(tally, method, tally.wins[None], tally.total[None], np.zeros(tally.size), 1e-9)
    return fits[0], passes


def refit(tally: Tally, method: str, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Merit values for each row of listeners' weights. ``values`` are the jury's."""
    wins, total = (np.ascontiguousarray(weights @ own) for own in tally.own_matrices)
    # A Newton step under 1e-3 leaves an error of about its square.
    return _fits(tally, method, wins, total, np.array(values), 1e-3)[0]


def _fits(
    tally: Tally, method: str, wins: np.ndarray, total: np.ndarray, start: np.ndarray, tolerance: float
) -> tuple[np.ndarray, int]:
    if method == LIKELIHOOD:
        fits, passes = solver.bradley_terry(tally.first, tally.second, wins, total, tally.prior, start, tolerance)
    else:
        # With every pair compared, least squares gives the closed form: each value is the mean of its gaps.
        gaps = SCALES[method].gap(shares(wins, total))
        fits, passes = solver.least_squares(tally.first, tally.second, gaps, ratio(total, total, 0.0), start)
    if not np.isfinite(fits).all():
        raise DataError("The merit values did not settle. Choose the closed form instead.")
    return fits - fits.mean(axis=1, keepdims=True), passes
