"""Whether a metric's residuals are curved, and which simple transform straightens them (Pearce, section 2.1.1)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from percepcore.data import Metrics, Scores
from percepcore.data.transforms import TRANSFORMS
from percepcore.measures.correlation import centred
from percepcore.measures.join import Where, check_choice, join
from percepcore.measures.significance import LEVEL

AS_IS = "none"
WORTHWHILE = 0.97
"""A transform must bring the held-out error below this share of the plain metric's."""


@dataclass(frozen=True, eq=False)
class Straightening:
    table: pd.DataFrame
    """By transform, "none" first: ``held_out_rmse`` of a straight line, leaving out one stimulus at a time. It is NaN
    where the transform is not defined across the metric's range."""
    p_value: float
    """Of a squared term added to the straight line. NaN if there are too few values to tell."""
    suggested: str | None
    """A key of ``TRANSFORMS``, if the residuals are curved and one helps."""

    @property
    def curved(self) -> bool:
        return self.p_value < LEVEL


def straighten(scores: Scores, metrics: Metrics, metric: str, *, where: Where = None) -> Straightening:
    check_choice("metric", metric, metrics.table.columns)
    data = join(scores, replace(metrics, table=metrics.table[[metric]]), where)
    present = ~np.isnan(data.x[0])
    x, y = data.x[0, present], data.y[present]
    versions = {AS_IS: x} | {key: transform(x) for key, transform in TRANSFORMS.items()}
    if x.min() < 0 < x.max():
        versions["reciprocal"] *= np.nan
    errors = pd.Series({key: _held_out(values, y) for key, values in versions.items()}).rename_axis("transform")
    p_value = _curvature(x, y)
    helps = p_value < LEVEL and errors.min() < WORTHWHILE * errors[AS_IS]
    return Straightening(errors.to_frame("held_out_rmse"), p_value, errors.idxmin() if helps else None)


def _held_out(x: np.ndarray, y: np.ndarray) -> float:
    """A held-out error is the fitted one over 1 less the stimulus's leverage."""
    if np.isnan(x).any() or np.ptp(x) == 0:
        return np.nan
    basis, residuals = _polynomial(x, y, 1)
    free = 1 - np.vecdot(basis, basis)
    return float(np.sqrt(np.mean((residuals / free) ** 2))) if free.min() > 1e-13 else np.inf


def _curvature(x: np.ndarray, y: np.ndarray) -> float:
    if len(x) < 4 or len(np.unique(x)) < 3:
        return np.nan
    line, parabola = (np.sum(_polynomial(x, y, degree)[1] ** 2) for degree in (1, 2))
    rounding = 1e-20 * np.sum(y**2)
    return float(fdtrc(1, len(x) - 3, max(line - parabola, 0) / (parabola + rounding) * (len(x) - 3)))


def _polynomial(x: np.ndarray, y: np.ndarray, degree: int) -> tuple[np.ndarray, np.ndarray]:
    """An orthonormal basis of the fit, and its residuals."""
    basis = np.linalg.qr(np.vander(centred(x[None])[0], degree + 1)).Q
    return basis, y - basis @ (basis.T @ y)
