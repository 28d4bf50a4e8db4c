"""How firm the choice of terms is: how often each is chosen again, and what would do in its place."""

import numpy as np
import pandas as pd

from percepcore.data import Progress, part
from percepcore.sparse import folds
from percepcore.sparse.paths import standardised
from percepcore.sparse.pool import Pool
from percepcore.sparse.selection import Selection, select

RESAMPLE_FOLDS = 5
"""A resample leaves out a fifth. Drawing with replacement would put a stimulus on both sides of an inner fold."""
LEAST_LIKENESS = 0.8
AS_GOOD = 1.1
"""A stand-in correlates with its term by ``LEAST_LIKENESS``, and raises the fitted RMSE by at most this factor."""


def stand_ins(pool: Pool, selection: Selection) -> pd.DataFrame:
    """Swap each chosen term for every other in turn, and refit by least squares. Ridge chooses nothing, so has none."""
    z, y = standardised(pool.x)[0], selection.problem.y
    y = (y - y.mean()) / y.std()
    used = np.flatnonzero(selection.betas) if selection.problem.rules.alpha else np.empty(0, int)
    rows = []
    for j in sorted(used, key=lambda j: -abs(selection.betas[j])):
        likeness = z[:, j] @ z / len(z)
        alike = np.setdiff1d(np.flatnonzero(np.abs(likeness) >= LEAST_LIKENESS), used)
        others, tried = z[:, used[used != j]], np.column_stack([y, z[:, j], z[:, alike]])
        rest = tried - others @ np.linalg.lstsq(others, tried)[0]
        slopes = rest[:, 0] @ rest[:, 1:] / ((rest[:, 1:] ** 2).sum(axis=0) + 1e-12)
        errors = np.linalg.norm(rest[:, :1] - slopes * rest[:, 1:], axis=0) + 1e-9
        ratios, allowed = errors[1:] / errors[0], slopes[1:] * selection.problem.rules.sign[alike] >= 0
        rows += [(pool.names[j], copy, np.nan, 1.0) for copy, kept in pool.copies.items() if kept == pool.names[j]]
        for k in np.argsort(ratios):
            if ratios[k] <= AS_GOOD and allowed[k]:
                rows.append((pool.names[j], pool.names[alike[k]], likeness[alike[k]], ratios[k]))
    return pd.DataFrame(rows, columns=["term", "stand_in", "correlation", "rmse_ratio"])


def frequencies(
    pool: Pool, selection: Selection, swaps: pd.DataFrame, resamples: int, rng: np.random.Generator, progress: Progress
) -> pd.DataFrame:
    """Run the whole selection again on each resample. Terms that are never chosen are not listed."""
    problem, names = selection.problem, pd.Index(pool.names, name="term")
    if problem.rules.alpha == 0:
        return pd.DataFrame({"chosen": 1.0, "or_stand_in": 1.0}, names)
    masks = folds.folds(problem.groups, RESAMPLE_FOLDS, resamples // RESAMPLE_FOLDS + 1, rng).reshape(
        -1, len(problem.y)
    )
    masks = masks[:resamples]
    chosen = np.zeros((len(masks), len(names)), bool)
    for row, held in enumerate(masks):
        step = part(progress, row / len(masks), (row + 1) / len(masks))
        chosen[row] = select(problem.without(held), rng, step).betas != 0
    either = chosen.copy()
    for term, others in swaps.groupby("term")["stand_in"]:
        either[:, names.get_loc(term)] |= chosen[:, names.isin(others)].any(axis=1)
    table = pd.DataFrame({"chosen": chosen.sum(axis=0), "or_stand_in": either.sum(axis=0)}, names) / len(masks)
    return table[chosen.any(axis=0) | (selection.betas != 0)].sort_values("chosen", ascending=False, kind="stable")
