"""The verdict on a model: how the whole procedure that made it does on stimuli that it has not seen."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from percepcore.data import DataError, Metrics, Progress, Scores, part, quiet
from percepcore.data.limits import check_limit
from percepcore.listeners import error_variance
from percepcore.sparse import folds as splitting
from percepcore.sparse.fit import Fit, fit_of
from percepcore.sparse.model import COVERAGE, HeldOut, Model
from percepcore.sparse.paths import paths_through, standardised
from percepcore.sparse.pool import Pool
from percepcore.sparse.recipe import Recipe
from percepcore.sparse.selection import Problem, pose, select
from percepcore.sparse.stability import frequencies, stand_ins

MOST_LEFT_ALONE = 40
"""Up to this many stimuli or groups, each is held out alone. More are dealt into ``OUTER_FOLDS``."""
OUTER_FOLDS = 20
LEVEL = 0.05
LEAST_R2 = 0.1
"""The held-out R² that a reliable model must reach."""
AS_WELL = 1.05
"""One metric does as well as the model if its held-out RMSE is within this factor."""
MAX_REPETITIONS = 100_000
CHUNK_WORK = 200_000_000
"""Roughly the multiplications between two check-ins."""


@dataclass(frozen=True, eq=False)
class Verdict:
    r2: float
    rmse: float
    p_value: float
    reliable: bool
    fit: Fit
    predictions: pd.DataFrame
    """By stimulus: ``score``, ``ci95``, the ``held_out`` prediction, and the ``fitted`` one."""
    baselines: pd.DataFrame
    """``rmse`` and ``r2`` of the ``model``, the ``mean`` alone, the best ``single`` metric, the jury's ``noise``."""
    best_single: str
    single_suffices: bool
    frequencies: pd.DataFrame
    """By term: the share of resamples in which it is ``chosen``, and in which it ``or_stand_in`` is."""
    stand_ins: pd.DataFrame
    """One row a swap that does as well: ``term``, ``stand_in``, their ``correlation``, the fitted ``rmse_ratio``."""
    settings: dict[str, Any]

    @property
    def model(self) -> Model:
        """The model of ``fit_sparse``, with the held-out errors that give its predictions intervals."""
        return self.fit.model

    @property
    def notes(self) -> tuple[str, ...]:
        return self.model.notes


def validate_sparse(
    scores: Scores,
    metrics: Metrics,
    alpha: float = 1.0,
    max_terms: int = 10,
    folds: int = 8,
    recipe: str = "refit",
    seed: int = 0,
    *,
    shuffles: int = 499,
    resamples: int = 100,
    progress: Progress = quiet,
    **more: Any,
) -> Verdict:
    """Fit as ``fit_sparse`` does, and judge the procedure by an outer loop around it and a shuffle test."""
    wanted = Recipe(alpha, max_terms, folds, recipe, seed, **more)
    for name, value in (("shuffles", shuffles), ("resamples", resamples)):
        if not isinstance(value, int | np.integer) or value < 0:
            raise DataError(f"{name} must be a whole number from 0 up.")
        check_limit(value, MAX_REPETITIONS, name, "Ask for fewer.")
    pool, problem = pose(scores, metrics, wanted)
    selection = select(problem, np.random.default_rng(seed), part(progress, 0, 0.02))
    for_outer, for_shuffles, for_resamples = np.random.default_rng(seed).spawn(3)

    alone = problem.groups.max() < MOST_LEFT_ALONE
    outer = splitting.folds(problem.groups, MOST_LEFT_ALONE if alone else OUTER_FOLDS, 1, for_outer)[0]
    y, (plain, single) = problem.y, _plain(pool)
    predicted = np.empty((3, len(y)))
    for fold, held in enumerate(outer):
        step = part(progress, 0.02 + 0.08 * fold / len(outer), 0.02 + 0.08 * (fold + 1) / len(outer))
        predicted[0, held] = select(problem.without(held), for_outer, step).predict(problem.x[held])
        predicted[1, held] = y[~held].mean()
        predicted[2, held] = _best_line(single, y, held)[1]
    noise = error_variance(scores).to_numpy()[pool.aligned.rows].mean()
    errors = np.array([*((predicted - y) ** 2).mean(axis=1), noise])
    baselines = pd.DataFrame(
        {"rmse": np.sqrt(errors), "r2": 1 - errors / y.var()}, ["model", "mean", "single", "noise"]
    )
    rmse, r2 = baselines.loc["model"].tolist()

    p_value = _shuffle_test(problem, selection.held[0], shuffles, for_shuffles, part(progress, 0.1, 0.7))
    reliable = bool(p_value <= LEVEL and r2 >= LEAST_R2 and selection.betas.any())
    half_width = rmse * float(special.stdtrit(len(y) - 1, (1 + COVERAGE) / 2))
    fit = fit_of(pool, selection, wanted)
    fit = replace(fit, model=replace(fit.model, held_out=HeldOut(r2, rmse, p_value, reliable, half_width)))
    swaps = stand_ins(pool, selection)
    columns = {"score": y, "ci95": pool.aligned.column("ci95"), "held_out": predicted[0], "fitted": fit.fitted}
    return Verdict(
        *(r2, rmse, p_value, reliable, fit, pd.DataFrame(columns), baselines),
        best_single=plain[_best_line(single, y, np.zeros(len(y), bool))[0]],
        single_suffices=bool(baselines.loc["single", "rmse"] <= AS_WELL * rmse),
        frequencies=frequencies(pool, selection, swaps, resamples, for_resamples, part(progress, 0.7, 1)),
        stand_ins=swaps,
        settings={**fit.model.settings, "outer_folds": len(outer), "shuffles": shuffles, "resamples": resamples},
    )


def _plain(pool: Pool) -> tuple[list[str], np.ndarray]:
    """The pool without the transforms and interactions that it added."""
    kept = [j for j, name in enumerate(pool.names) if name not in pool.built] or list(range(len(pool.names)))
    return [pool.names[j] for j in kept], pool.x.take(kept, axis=1)


def _best_line(x: np.ndarray, y: np.ndarray, held: np.ndarray) -> tuple[int, np.ndarray]:
    """The column that correlates best without the held stimuli, and its straight line's predictions for them."""
    z, centre, gain = standardised(x[~held])
    slopes = (y[~held] - y[~held].mean()) @ z / len(z)
    j = int(np.argmax(np.abs(slopes) >= np.abs(slopes).max() * (1 - 1e-9)))
    return j, y[~held].mean() + slopes[j] * np.nan_to_num((x[held, j] - centre[j]) * gain[j])


def _shuffle_test(
    problem: Problem, held: np.ndarray, shuffles: int, rng: np.random.Generator, progress: Progress
) -> float:
    """How often shuffled scores, put through the same search on the same folds, cross-validate as well as the real."""
    x, rules = problem.x, problem.rules
    paths = paths_through(x, rules)
    # Gram columns serve a whole batch, so batches are as large as a check-in allows.
    most = 1 + CHUNK_WORK // ((x.shape[1] + 30) * (len(x) + 3 * rules.limit**2))
    batch = min(most, 500)
    chunk = most // batch
    least = np.empty(shuffles + 1)
    for start in range(0, len(least), batch):
        ys = splitting.shuffled(problem.y, problem.groups, min(batch, len(least) - start), rng)
        if start == 0:
            ys[0] = problem.y
        penalties = paths.penalties(ys)
        loss = np.zeros(penalties.shape)
        for fold in range(0, len(held), chunk):
            progress((start + len(ys) * fold / len(held)) / len(least))
            loss += paths.losses(ys, held[fold : fold + chunk], penalties).sum(axis=1)
        least[start : start + batch] = np.where(penalties > 0, loss, np.inf).min(axis=1) / ys.var(axis=1)
    return float(np.mean(least <= least[0] * (1 + 1e-9)))
