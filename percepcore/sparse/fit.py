"""Fit a sparse model (Benghanem, Gauthier, Leblanc and Berry, section 3)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from percepcore.data import Metrics, Progress, Scores, listing, quiet
from percepcore.sparse.model import Model
from percepcore.sparse.paths import Net
from percepcore.sparse.pool import Pool
from percepcore.sparse.recipe import Recipe
from percepcore.sparse.selection import Selection, pose, select
from percepcore.sparse.solver import BARRED
from percepcore.sparse.terms import Term

MOST_WHITENED = 30
REACH = 1.5
"""A stimulus is unlike those fitted once it lies this many times as far from their centre as the farthest did."""
MOST_TRACED = 40


@dataclass(frozen=True, eq=False)
class Fit:
    """A model, and the working that led to it."""

    model: Model
    fitted: pd.Series
    curve: pd.DataFrame
    """By step of the path: ``penalty``, ``terms``, the cross-validated ``rmse`` with ``low`` and ``high`` at one
    standard error, and whether the step was ``chosen``."""
    path: pd.DataFrame
    """Lambdas by the terms that enter: standardised coefficients, before any refit."""
    left_out: pd.Series
    """The reason, by term."""
    pool_size: int


def fit_sparse(
    scores: Scores,
    metrics: Metrics,
    alpha: float = 1.0,
    max_terms: int = 10,
    folds: int = 8,
    recipe: str = "refit",
    seed: int = 0,
    *,
    progress: Progress = quiet,
    **more: Any,
) -> Model:
    """Choose a few terms that predict the scores. ``more`` takes the other fields of ``Recipe``."""
    wanted = Recipe(alpha, max_terms, folds, recipe, seed, **more)
    pool, problem = pose(scores, metrics, wanted)
    return model_of(pool, select(problem, np.random.default_rng(seed), progress), wanted)


def model_of(pool: Pool, selection: Selection, recipe: Recipe) -> Model:
    y, path, betas = selection.problem.y, selection.path, selection.betas
    used = np.flatnonzero(betas)
    used = used[np.argsort(-np.abs(betas[used]).round(9), kind="stable")]
    slopes, means = betas[used] * path.gain[used] * y.std(), path.centre[used]
    centred = pool.x[:, used] - means
    terms = tuple(
        Term(pool.names[j], pool.parts(pool.names[j]), *values)
        for j, *values in zip(
            used, slopes.tolist(), means.tolist(), np.isnan(centred).any(axis=0).tolist(), strict=True
        )
    )
    inputs = dict.fromkeys(part.input for term in terms for part in term.parts)
    aligned = pool.aligned
    settings = {
        **vars(recipe),
        "factors": pool.factors,
        "repeats": len(selection.held),
        "folds": selection.held.shape[1],
    }
    settings["signs"] = {name: int(sign) for name, sign in recipe.signs.items()}
    settings["groups"] = recipe.groups if isinstance(recipe.groups, str | None) else "given"
    return Model(
        terms,
        intercept=float(y.mean() - slopes @ means),
        penalty=float(path.penalties[selection.step]),
        inputs={name: pool.input(name) for name in inputs},
        stimuli=len(y),
        whitening=_whitening(centred, path.gain[used]) if 1 < len(used) <= MOST_WHITENED else (),
        score_label=aligned.scores.label,
        high_means=aligned.scores.high_means,
        settings=settings,
        audio=aligned.metrics.audio,
        notes=(*aligned.notes, *pool.notes, *_notes(recipe, selection, terms)),
    )


def fit_of(pool: Pool, selection: Selection, recipe: Recipe) -> Fit:
    problem, path = selection.problem, selection.path
    reached = np.flatnonzero(path.penalties)
    error, se, penalties = selection.error[reached], selection.se[reached], path.penalties[reached]
    curve = pd.DataFrame(
        {
            "penalty": penalties,
            "terms": np.count_nonzero(path.betas[reached], axis=1),
            "rmse": np.sqrt(error),
            "low": np.sqrt(np.maximum(error - se, 0)),
            "high": np.sqrt(error + se),
            "chosen": reached == selection.step,
        }
    )
    betas = path.betas[reached]
    if problem.rules.refit:
        penalties = np.geomspace(penalties.max(), 0.8 * penalties.min(), 60)
        betas = Net(problem.x, replace(problem.rules, refit=False)).path(problem.y, penalties).betas
    sizes = np.abs(betas).max(axis=0)
    shown = np.lexsort((-sizes, -np.abs(selection.betas)))[: min(MOST_TRACED, np.count_nonzero(sizes))]
    traced = pd.DataFrame(
        betas[:, shown], pd.Index(penalties[: len(betas)], name="penalty"), [pool.names[j] for j in shown]
    )
    fitted = pd.Series(selection.predict(problem.x), pool.aligned.stimuli, name="fitted")
    left_out = pd.Series(pool.left_out, dtype=str, name="reason").rename_axis("term")
    return Fit(model_of(pool, selection, recipe), fitted, curve, traced, left_out, len(pool.names))


def _whitening(centred: np.ndarray, gain: np.ndarray) -> tuple[tuple[float, ...], ...]:
    z = np.where(np.isnan(centred), 0.0, centred * gain)
    values, vectors = np.linalg.eigh(z.T @ z / len(z))
    matrix = vectors / np.sqrt(values + 1e-4)
    farthest = np.linalg.norm(z @ matrix, axis=1).max()
    return tuple(map(tuple, (gain[:, None] * matrix / (REACH * farthest)).tolist()))


def _notes(recipe: Recipe, selection: Selection, terms: tuple[Term, ...]) -> list[str]:
    notes = []
    if recipe.alpha == 0:
        notes.append("At alpha 0 (ridge) nothing is selected: every term stays in, and the term limit does not apply.")
    if (selection.problem.rules.weight == BARRED).any():
        notes.append("The standard metrics do as well as any band level or descriptor, so the model keeps to them.")
    if held := sorted(set(recipe.include) - {term.name for term in terms}):
        notes.append(
            f"Always included, but with a coefficient of 0: {listing(held)}. "
            "The scores pull against the fixed sign, or the other terms leave nothing to add."
        )
    return notes
