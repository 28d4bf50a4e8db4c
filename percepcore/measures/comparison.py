"""Goodness of fit of every metric (Pearce et al. 2016, section 2, with the mappings of ITU-T P.1401)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri, ndtri

from percepcore.data import Metrics, Progress, Scores, count, listing, part, quiet
from percepcore.measures.auc import areas
from percepcore.measures.correlation import direction, kendall, lengths, pearson, spearman
from percepcore.measures.join import Joined, Where, check_choice, fewer_stimuli, join
from percepcore.measures.mappings import MAPPINGS, fit_curves

MEASURES = {"pearson": "Pearson's r", "spearman": "Spearman's rho", "rmse": "RMSE", "rmse_star": "RMSE*"}
EXTRAS = ("kendall", "auc")
ERRORS = ("rmse", "rmse_star", "outlier_ratio")
"""The measures for which less is better."""
Z = ndtri(0.975)


@dataclass(frozen=True, eq=False)
class Comparison:
    table: pd.DataFrame
    """By metric, in the order given. docs/methods/measures.md lists the columns."""
    data: Joined
    predicted: np.ndarray
    """``data.x`` after the mapping."""
    settings: Mapping[str, Any]
    notes: tuple[str, ...]

    def ranked(self, by: str = "pearson") -> pd.DataFrame:
        """The table, best first."""
        check_choice("measure", by, self.table.columns.drop(["n", "undefined"]))
        return self.table.iloc[np.argsort(-merit(self.table[by]), kind="stable")]

    def curve(self, metric: str, points: int = 100) -> pd.Series:
        """A metric's mapping across its range: the predicted score, indexed by the metric's value."""
        x = self.data.only([metric]).x
        grid = np.linspace(np.nanmin(x), np.nanmax(x), points)
        return pd.Series(fit_curves(x, self.data.y, self.settings["mapping"])(grid[None])[0], grid)


def compare(
    scores: Scores,
    metrics: Metrics,
    mapping: str = "linear",
    *,
    extras: Collection[str] = (),
    where: Where = None,
    progress: Progress = quiet,
) -> Comparison:
    """Measure each metric against the scores. ``extras`` may ask for the slower "kendall" and "auc"."""
    check_choice("mapping", mapping, MAPPINGS)
    extras = [extras] if isinstance(extras, str) else extras
    for extra in extras:
        check_choice("extra measure", extra, EXTRAS)
    data = join(scores, metrics, where)
    y, ci95, n, d = data.y, data.column("ci95"), data.n, MAPPINGS[mapping]
    split = 0.2 if "auc" in extras else 1.0
    predicted, parts = np.empty_like(data.x), []
    for chunk in data.chunks(part(progress, 0, split)):
        x = data.x[chunk]
        predicted[chunk] = fit_curves(x, y, mapping)(x)
        parts.append(_errors(predicted[chunk], y, ci95, n[chunk], d) | _correlations(x, predicted[chunk], y, mapping))
        if "kendall" in extras:
            parts[-1]["kendall"] = kendall(x, y)
    found = {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}
    if "auc" in extras:
        found |= areas(data, direction(found["spearman"]), part(progress, split, 1))
    table = data.table(found | _intervals(found, n, d))
    notes = (*data.notes, *_notes(data, mapping), *fewer_stimuli(data.names, n, np.abs(found["pearson"])))
    return Comparison(table, data, predicted, {"mapping": mapping, "d": d, "where": dict(where or {})}, notes)


def merit(measure: pd.Series) -> np.ndarray:
    """A column of the table, turned so that more is better. It is rounded, so that equal metrics tie."""
    values = measure.to_numpy(dtype=float)
    values = -values if measure.name in ERRORS else values if str(measure.name).startswith("auc") else np.abs(values)
    fraction, exponent = np.frexp(values)
    return np.ldexp(fraction.round(11), exponent)


def beyond(errors: np.ndarray, ci95: np.ndarray) -> np.ndarray:
    """How far each error reaches past its score's interval. 0 at gaps; an unknown interval forgives nothing."""
    return np.fmax(np.abs(errors) - np.nan_to_num(ci95), 0)


def _errors(predicted: np.ndarray, y: np.ndarray, ci95: np.ndarray, n: np.ndarray, d: int) -> dict[str, np.ndarray]:
    errors = np.fmax(np.abs(y - predicted), 0)
    excess = beyond(errors, ci95)
    root = np.sqrt(np.where(n > d, n - d, np.nan))
    known = np.where(np.isnan(ci95).all() | (n <= d), np.nan, 1)
    return {
        "rmse": lengths(errors) / root,
        "rmse_star": known * lengths(excess) / root,
        "outlier_ratio": known * np.count_nonzero(excess > 1e-12 * np.ptp(y), axis=1) / n,
    }


def _correlations(x: np.ndarray, predicted: np.ndarray, y: np.ndarray, mapping: str) -> dict[str, np.ndarray]:
    if mapping in ("none", "linear"):
        r = pearson(x, y)
    else:
        # After a curved mapping, r takes the curve's direction. A flat curve explains nothing.
        r = np.nan_to_num(pearson(predicted, y) * np.sign(pearson(predicted, x)))
    return {"pearson": r, "spearman": spearman(x, y)}


def _intervals(found: Mapping[str, np.ndarray], n: np.ndarray, d: int) -> dict[str, np.ndarray]:
    """At 95%: chi-square for RMSE, Fisher's z for r, and Wilson's for the outlier ratio."""
    sizes, which = np.unique(n, return_inverse=True)
    ratio, bounds = found["outlier_ratio"], {}
    with np.errstate(all="ignore"):
        for side, sign, tail in (("low", -1, 0.025), ("high", 1, 0.975)):
            bounds[f"rmse_{side}"] = found["rmse"] * np.sqrt((sizes - d) / chdtri(sizes - d, tail))[which]
            reach = Z / np.sqrt(np.where(n > 3, n - 3, np.nan))
            bounds[f"pearson_{side}"] = np.tanh(np.arctanh(found["pearson"]) + sign * reach)
            wilson = n * ratio + Z**2 / 2 + sign * Z * np.sqrt(n * ratio * (1 - ratio) + Z**2 / 4)
            bounds[f"outlier_ratio_{side}"] = np.clip(wilson / (n + Z**2), 0, 1)
    return bounds


def _notes(data: Joined, mapping: str) -> list[str]:
    notes, unknown = [], np.isnan(data.column("ci95"))
    if unknown.all():
        notes.append("The scores have no 95% intervals, so RMSE*, the outlier ratio and the AUCs are undefined.")
    elif unknown.any():
        found = f"{count(int(unknown.sum()), 'stimulus', 'stimuli')} ({listing(data.stimuli[unknown])})"
        notes.append(f"No 95% interval is known for {found}, so RMSE* and the outlier ratio count their whole error.")
    if (short := data.n <= MAPPINGS[mapping]).any():
        notes.append(
            f"A {mapping} mapping needs more than {MAPPINGS[mapping]} stimuli, so RMSE is undefined and r means "
            f"little for {listing(data.names[short])}. Use the linear mapping."
        )
    return notes
