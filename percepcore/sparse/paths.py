"""The candidate models along a path, and their cross-validated errors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from percepcore.sparse import walker
from percepcore.sparse.algebra import centre_rows
from percepcore.sparse.solver import Active, Steps

RIDGE_GRID = np.geomspace(1e4, 1e-4, walker.GRID_STEPS)


@dataclass(frozen=True, eq=False)
class Rules:
    """What a path may do. ``weight`` and ``sign`` are by term, as in ``Active``."""

    alpha: float
    limit: int
    refit: bool
    weight: np.ndarray
    sign: np.ndarray


class Path(NamedTuple):
    penalties: np.ndarray
    """By step. 0 marks a step that was not reached."""
    betas: np.ndarray
    """Steps by terms, standardised."""
    centre: np.ndarray
    gain: np.ndarray


def standardised(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms with mean 0 and SD 1, with the centre and gain that make them so. Gaps and constant terms become 0."""
    z, (centre, gain) = np.empty(x.shape), np.empty((2, x.shape[1]))
    centre_rows(x, np.arange(len(x)), z, centre, gain)
    z *= gain
    return z, centre, gain


class Net:
    """Paths through one table of terms. They share working memory, since fresh memory costs as much as a path."""

    def __init__(self, x: np.ndarray, rules: Rules) -> None:
        self.x, self.rules = x, rules
        self.room = min(x.shape[1], 2 * rules.limit + 20)
        self.active = Active.empty(len(x), self.room, rules.weight, rules.sign)

    def path(self, y: np.ndarray, penalties: np.ndarray | None = None) -> Path:
        """On all stimuli, down its own grid or the given one."""
        given = None if penalties is None else penalties[None]
        found, out, centre, _ = self._run(y[None], np.zeros((1, len(y)), bool), given)
        step, place = np.nonzero(np.arange(self.room) < out.size[:, None])
        betas = np.zeros((step.max(initial=0) + 1, len(centre)))
        betas[step, out.term[step, place]] = out.beta[step, place]
        return Path(found[0, : len(betas)], betas, centre, self.active.gain.copy())

    def penalties(self, ys: np.ndarray) -> np.ndarray:
        """Those of ``path``, for each row of ``ys``."""
        return self._run(ys, np.zeros((1, len(self.x)), bool), None)[0]

    def losses(self, ys: np.ndarray, held: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        """Rows of ``ys`` by rows of the mask ``held`` by steps: the sum of squared held-out errors."""
        return self._run(ys, held, penalties)[3]

    def _run(
        self, ys: np.ndarray, held: np.ndarray, given: np.ndarray | None
    ) -> tuple[np.ndarray, Steps, np.ndarray, np.ndarray]:
        rules, (stimuli, terms) = self.rules, self.x.shape
        if rules.refit:
            steps = rules.limit + 1 if given is None else given.shape[1]
            mode, limit, penalties = walker.REFIT, rules.limit, np.zeros((len(ys), steps))
        elif given is None:
            mode, limit, penalties = walker.OWN_GRID, rules.limit, np.zeros((len(ys), walker.GRID_STEPS))
        else:
            # A fold follows the given lambdas past the term limit, so that all folds judge the same ones.
            mode, limit, penalties = walker.GIVEN_GRID, self.room, given.copy()
        out = Steps.empty(penalties.shape[1], self.room)
        centre, loss = np.empty(terms), np.zeros((len(ys), len(held), penalties.shape[1]))
        orders, counts = np.argsort(held, axis=1, kind="stable"), stimuli - held.sum(axis=1)
        walker.run(
            *(self.active, self.x, ys, orders, counts, mode, rules.alpha, limit),
            *(penalties, out, centre, np.empty(stimuli), loss),
        )
        return penalties, out, centre, loss


class Ridge:
    """The same at alpha 0, where every term is in, and one singular value decomposition gives the whole path."""

    def __init__(self, x: np.ndarray) -> None:
        self.x = x

    def path(self, y: np.ndarray) -> Path:
        left, filters, right, centre, gain = _decomposed(self.x)
        return Path(RIDGE_GRID, (filters * ((y - y.mean()) @ left)) @ right / (y.std() or 1.0), centre, gain)

    def penalties(self, ys: np.ndarray) -> np.ndarray:
        return np.tile(RIDGE_GRID, (len(ys), 1))

    def losses(self, ys: np.ndarray, held: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        loss = np.zeros((len(ys), len(held), len(RIDGE_GRID)))
        for fold, out in enumerate(held):
            left, filters, right, centre, gain = _decomposed(self.x[~out])
            mean = ys[:, ~out].mean(axis=1, keepdims=True)
            projected = (ys[:, ~out] - mean) @ left
            unseen = np.nan_to_num((self.x[out] - centre) * gain) @ right.T
            for row, errors in zip(unseen, (ys[:, out] - mean).T, strict=True):
                loss[:, fold] += (errors[:, None] - projected @ (filters * row).T) ** 2
        return loss


def paths_through(x: np.ndarray, rules: Rules) -> Net | Ridge:
    return Net(x, rules) if rules.alpha else Ridge(x)


def _decomposed(x: np.ndarray) -> tuple[np.ndarray, ...]:
    z, centre, gain = standardised(x)
    left, values, right = np.linalg.svd(z, full_matrices=False)
    return left, values / (values**2 + len(z) * RIDGE_GRID[:, None]), right, centre, gain
