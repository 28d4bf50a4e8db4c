"""The candidate models along a path, and their cross-validated errors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from percepcore.sparse import solver

RIDGE_GRID = np.geomspace(1e4, 1e-4, solver.GRID_STEPS)


@dataclass(frozen=True, eq=False)
class Rules:
    """What a path may do. ``penalised`` and ``sign`` are by term, as in ``solver.Active``."""

    alpha: float
    limit: int
    refit: bool
    penalised: np.ndarray
    sign: np.ndarray


class Path(NamedTuple):
    penalties: np.ndarray
    """Sets of scores by steps. 0 marks a step that was not reached."""
    betas: np.ndarray
    """Steps by terms, standardised, for the last set of scores."""
    centre: np.ndarray
    gain: np.ndarray
    loss: np.ndarray
    """Sets of scores by folds by steps: the sum of squared held-out errors."""


def standardised(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms with mean 0 and SD 1, with the centre and gain that make them so. Gaps and constant terms become 0."""
    z, (centre, gain) = np.empty(x.shape), np.empty((2, x.shape[1]))
    solver.centre_rows(x, np.arange(len(x)), z, centre, gain)
    z *= gain
    return z, centre, gain


def walk(
    x: np.ndarray, ys: np.ndarray, rules: Rules, held: np.ndarray | None = None, penalties: np.ndarray | None = None
) -> Path:
    """The path for each row of ``ys``: on all stimuli, or without those of each row of the mask ``held``.

    Given ``penalties``, it follows them past the term limit, as a fold must to judge the same lambdas.
    """
    held = np.zeros((1, len(x)), bool) if held is None else held
    if rules.alpha == 0:
        return _ridge(x, ys, held)
    count = x.shape[1]
    room = min(count, 2 * rules.limit + 20)
    if rules.refit:
        mode, limit, penalties = solver.REFIT, rules.limit, np.zeros((len(ys), rules.limit + 1))
    elif penalties is None:
        mode, limit, penalties = solver.OWN_GRID, rules.limit, np.zeros((len(ys), solver.GRID_STEPS))
    else:
        mode, limit = solver.GIVEN_GRID, room
    steps = penalties.shape[1]
    out = solver.Steps.empty(steps, room)
    centre, loss = np.empty(count), np.zeros((len(ys), len(held), steps))
    active = solver.Active.empty(len(x), room, rules.penalised, rules.sign)
    orders, counts = np.argsort(held, axis=1, kind="stable"), len(x) - held.sum(axis=1)
    solver.run(
        *(active, x, ys, orders, counts, mode, rules.alpha, limit),
        *(penalties, out, centre, np.empty(len(x)), loss),
    )
    step, place = np.nonzero(np.arange(room) < out.size[:, None])
    betas = np.zeros((steps, count))
    betas[step, out.term[step, place]] = out.beta[step, place]
    return Path(penalties, betas, centre, active.gain, loss)


def _ridge(x: np.ndarray, ys: np.ndarray, held: np.ndarray) -> Path:
    """At alpha 0 every term is in, and one singular value decomposition gives the whole path."""
    loss = np.zeros((len(ys), len(held), len(RIDGE_GRID)))
    for fold, out in enumerate(held):
        z, centre, gain = standardised(x[~out])
        left, values, right = np.linalg.svd(z, full_matrices=False)
        mean = ys[:, ~out].mean(axis=1, keepdims=True)
        projected = (ys[:, ~out] - mean) @ left
        filters = values / (values**2 + len(z) * RIDGE_GRID[:, None])
        unseen = np.nan_to_num((x[out] - centre) * gain) @ right.T
        for row, errors in zip(unseen, (ys[:, out] - mean).T, strict=True):
            loss[:, fold] += (errors[:, None] - projected @ (filters * row).T) ** 2
    betas = (filters * projected[-1]) @ right / (ys[-1, ~out].std() or 1.0)
    return Path(np.tile(RIDGE_GRID, (len(ys), 1)), betas, centre, gain, loss)
