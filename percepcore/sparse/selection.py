"""Choose one model from the path by cross-validation. Whatever is done here is done again inside every outer fold."""

from dataclasses import dataclass, replace

import numpy as np

from percepcore.data import DataError, Metrics, Progress, Scores, align, part, quiet
from percepcore.data.limits import check_limit
from percepcore.sparse import folds
from percepcore.sparse.factors import group_numbers
from percepcore.sparse.paths import Path, Rules, paths_through
from percepcore.sparse.pool import Pool, build_pool
from percepcore.sparse.recipe import MAX_TERMS, Recipe
from percepcore.sparse.solver import BARRED

LEAST_STIMULI = 5
LEAST_GROUPS = 3
TOLERANCE = 0.5
"""The refit recipe takes the fewest terms whose error is within this many standard errors of the least."""
HELD_OUT_ERRORS = 160
"""The refit recipe repeats its folds toward this many errors, at most ``MOST_REPEATS`` times."""
MOST_REPEATS = 5
CHUNK_CELLS = 20_000_000
"""Stimuli × terms × folds between two check-ins."""


@dataclass(frozen=True, eq=False)
class Problem:
    x: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    rules: Rules
    folds: int
    detail: np.ndarray
    """By term: whether it is used only if the other terms cannot do as well."""

    @property
    def repeats(self) -> int:
        return int(np.clip(HELD_OUT_ERRORS // len(self.y), 1, MOST_REPEATS)) if self.rules.refit else 1

    def without(self, held: np.ndarray) -> Problem:
        return replace(self, x=self.x[~held], y=self.y[~held], groups=folds.renumbered(self.groups[~held]))


@dataclass(frozen=True, eq=False)
class Selection:
    problem: Problem
    path: Path
    held: np.ndarray
    """Repeats by folds by stimuli."""
    error: np.ndarray
    """By step: the cross-validated mean squared error, or infinity for a step that was not reached."""
    se: np.ndarray
    step: int

    @property
    def betas(self) -> np.ndarray:
        return self.path.betas[self.step]

    def predict(self, x: np.ndarray) -> np.ndarray:
        used, y = np.flatnonzero(self.betas), self.problem.y
        z = np.nan_to_num((x[:, used] - self.path.centre[used]) * self.path.gain[used])
        return y.mean() + y.std() * z @ self.betas[used]


def pose(scores: Scores, metrics: Metrics, recipe: Recipe) -> tuple[Pool, Problem]:
    aligned = align(scores, metrics, at_least=LEAST_STIMULI)
    y = aligned.y
    if not y.std() > 1e-12 * abs(y.mean()):
        raise DataError("Every stimulus has the same score, so there is nothing to model. Check the column of scores.")
    pool = build_pool(aligned, recipe)
    if not pool.names:
        raise DataError(" ".join(["No term is left to build a model from.", *pool.notes, "Add metrics that vary."]))
    groups = group_numbers(aligned, recipe.groups)
    if groups.max() + 1 < LEAST_GROUPS:
        raise DataError(f"Holding out whole groups needs at least {LEAST_GROUPS} of them. Group by another column.")
    if len(set(recipe.include)) > len(y) - 3 and recipe.alpha:
        raise DataError(f"{len(y)} stimuli cannot support so many terms that are always included. Include fewer.")
    limit = min(recipe.max_terms, len(pool.names))
    check_limit(limit if recipe.alpha else 0, MAX_TERMS, "terms allowed", "Allow fewer, or use alpha 0 for them all.")
    weight, sign = np.ones(len(pool.names)), np.zeros(len(pool.names))
    weight[[pool.names.index(name) for name in recipe.include]] = 0
    for name in recipe.signs.keys() - pool.left_out.keys():
        sign[pool.names.index(name)] = recipe.signs[name]
    rules = Rules(recipe.alpha, limit, recipe.recipe == "refit" and recipe.alpha > 0, weight, sign)
    detail = pool.detail() & (weight > 0) if rules.refit and recipe.standard_first else np.zeros(len(sign), bool)
    return pool, Problem(pool.x, y, groups, rules, recipe.folds, detail)


def select(problem: Problem, rng: np.random.Generator, progress: Progress = quiet) -> Selection:
    """Search the whole pool. A model with detail gives way to one without, if that does as well with no more terms."""
    held = folds.folds(problem.groups, problem.folds, problem.repeats, rng)
    whole = _search(problem, held, progress)
    if not whole.betas[problem.detail].any() or problem.detail.all():
        return whole
    rules = replace(problem.rules, weight=np.where(problem.detail, BARRED, problem.rules.weight))
    standard = _search(replace(problem, rules=rules), held, part(progress, 1, 1), whole.step + 1)
    as_good = standard.error[standard.step] <= whole.error[whole.step] + whole.se[whole.step]
    return standard if as_good else whole


def _search(problem: Problem, held: np.ndarray, progress: Progress, steps: int | None = None) -> Selection:
    paths = paths_through(problem.x, problem.rules)
    path = paths.path(problem.y)
    path = path._replace(penalties=path.penalties[:steps])
    masks, losses = held.reshape(-1, len(problem.y)), []
    chunk = CHUNK_CELLS // problem.x.size + 1
    for start in range(0, len(masks), chunk):
        progress(start / len(masks))
        losses.append(paths.losses(problem.y[None], masks[start : start + chunk], path.penalties[None])[0])
    loss = np.concatenate(losses).reshape(*held.shape[:2], -1)
    error = np.where(path.penalties > 0, loss.sum(axis=(0, 1)) / held.sum(), np.inf)
    se = (loss / held.sum(axis=2, keepdims=True)).std(axis=1, ddof=1).mean(axis=0) / held.shape[1] ** 0.5
    # The first part keeps rounding from choosing between equals.
    enough = error.min() + 1e-12 * problem.y.var() + (TOLERANCE * se[error.argmin()] if problem.rules.refit else 0.0)
    return Selection(problem, path, held, error, se, int(np.argmax(error <= enough)))
