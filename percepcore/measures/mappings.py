"""Least-squares mappings from a metric's units to the scores' (ITU-T P.1401). All are monotone."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from percepcore.measures.correlation import lines
from percepcore.measures.cubic import fit_cubics
from percepcore.measures.logistic import fit_logistics

MAPPINGS = {"none": 0, "linear": 2, "cubic": 4, "logistic": 4}
"""With the number of fitted parameters, d."""


@dataclass(frozen=True, eq=False)
class Curves:
    """One mapping for each row. It acts on t, which runs from 0 to 1 over the row's range."""

    mapping: str
    low: np.ndarray
    span: np.ndarray
    parameters: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        if self.mapping == "none":
            return rows
        t = (rows - self.low) / self.span
        base, *rest = self.parameters.T[:, :, None]
        if self.mapping == "logistic":
            height, steepness, centre = rest
            return base + height * expit(steepness * (t - centre))
        total = 0.0
        for coefficient in reversed(rest):
            total = (total + coefficient) * t
        return base + total


def fit_curves(rows: np.ndarray, y: np.ndarray, mapping: str) -> Curves:
    """Each row must vary. Its gaps are left out."""
    low = np.fmin.reduce(rows, axis=1)[:, None]
    span = np.fmax.reduce(rows, axis=1)[:, None] - low
    fit = fit_cubics if mapping == "cubic" else fit_logistics if mapping == "logistic" else _fit_lines
    parameters = fit((rows - low) / span, y - y.mean())
    parameters[:, 0] += y.mean()
    return Curves(mapping, low, span, parameters)


def _fit_lines(t: np.ndarray, y: np.ndarray) -> np.ndarray:
    return lines(t, y[None])[:, :2]
