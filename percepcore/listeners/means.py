"""Scores from ratings and from summaries. A listener's repeats are averaged first, so ``n`` counts listeners."""

import numpy as np
import pandas as pd
from scipy.special import betainc, stdtrit

from percepcore.data import Ratings, Scores, Summary, count, listing
from percepcore.listeners.cells import Cells, cells_of, once, ratio
from percepcore.listeners.offsets import two_way

AVERAGES = {"mean": "Mean rating", "median": "Median rating"}
COLUMNS = ["score", "se", "ci95", "n", "sd"]


def t95(df: np.ndarray | float) -> np.ndarray:
    """Standard errors in half a 95% interval: NaN under 1 degree of freedom, 1.96 at infinity."""
    distinct, position = np.unique(df, return_inverse=True)
    return stdtrit(np.where(distinct >= 1, distinct, np.nan), 0.975)[position]


def score_ratings(test: Ratings, method: str, remove_offsets: bool) -> Scores:
    cells, notes = cells_of(test), []
    n = worth = cells.by_stimulus.n
    sd = cells.by_stimulus.sd(cells.value)
    if remove_offsets and (obstacle := _against_offsets(test, cells)):
        remove_offsets = False
        notes.append(f"Listeners' offsets were not removed, because {obstacle}.")
    if remove_offsets:
        model = two_way(cells)
        cells, sd, worth = model.corrected, np.sqrt(model.variance), model.worth
        if model.panels > 1:
            notes.append(
                f"The listeners form {model.panels:,} panels that share no stimulus. "
                "Offsets are removed within each panel; an offset of a whole panel stays in its scores."
            )
    if method == "median":
        values = medians(cells)
        se = median_errors(cells) * ratio(sd, cells.by_stimulus.sd(cells.value), 1.0) * np.sqrt(ratio(n, worth))
    else:
        values, se = cells.by_stimulus.mean(cells.value), ratio(sd, np.sqrt(worth))
    if len(alone := test.stimuli[n < 2]):
        notes.append(f"One listener gives no interval: {count(len(alone), 'stimulus', 'stimuli')} ({listing(alone)}).")
    return Scores(
        pd.DataFrame(dict(zip(COLUMNS, (values, se, t95(n - 1) * se, n, sd), strict=True)), test.stimuli),
        label=AVERAGES[method],
        settings={"method": method, "remove_offsets": remove_offsets},
        notes=tuple(notes),
    )


def _against_offsets(test: Ratings, cells: Cells) -> str:
    if test.anonymous:
        return "the test does not say who gave each rating"
    if cells.by_listener.n.max() < 2:
        return "nobody rated more than one stimulus"
    return "" if two_way(cells).settled else "the listeners overlap too little to tell offsets from scores"


@once
def in_order(cells: Cells) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Values and listeners, sorted by stimulus and then value, and where each stimulus's begin."""
    order = np.argsort(cells.value)
    order = order[np.argsort(cells.stimulus[order].astype(np.min_scalar_type(cells.shape[1])), kind="stable")]
    return cells.value[order], cells.listener[order], np.append(0, np.cumsum(cells.by_stimulus.n))


def quantiles(cells: Cells, share: float) -> np.ndarray:
    """By stimulus, interpolated as by NumPy and Excel."""
    values, _, starts = in_order(cells)
    below, part = np.divmod(share * (cells.by_stimulus.n - 1), 1)
    below = starts[:-1] + below.astype(int)
    return (1 - part) * values[below] + part * values[below + (part > 0)]


def medians(cells: Cells) -> np.ndarray:
    return quantiles(cells, 0.5)


def median_errors(cells: Cells) -> np.ndarray:
    """The SD of the median over all resamples, in closed form (Maritz and Jarrett, 1978)."""
    values, _, starts = in_order(cells)
    n, errors = cells.by_stimulus.n, np.full(cells.shape[1], np.nan)
    for size in np.unique(n[n > 1]):
        chances = np.diff(betainc((size + 1) / 2, (size + 1) / 2, np.linspace(0, 1, size + 1)))
        rows = values[starts[:-1][n == size, None] + np.arange(size)]
        rows = rows - rows[:, [size // 2]]
        errors[n == size] = np.sqrt((rows - (rows @ chances)[:, None]) ** 2 @ chances)
    return errors


def score_summary(test: Summary, members: pd.Series | None) -> Scores:
    """What the file gave is kept as it is. The rest follows from it where it can."""
    values, se, ci95, n, sd = test.table.reindex(columns=COLUMNS).to_numpy(dtype=float).T
    notes = []
    n = _filled(n, _whole(ratio(sd, se) ** 2))
    n = _filled(n, _size_from_interval(ratio(ci95, sd)))
    width = t95(_filled(n - 1, np.inf))
    if (np.isnan(n) & (np.isnan(se) != np.isnan(ci95))).any():
        notes.append("The number of listeners is not given, so a 95% interval is taken as 1.96 standard errors.")
    se = _filled(_filled(se, ratio(sd, np.sqrt(n))), ci95 / width)
    columns = values, se, _filled(ci95, width * se), n, _filled(sd, se * np.sqrt(n))
    table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), test.stimuli.rename("stimulus"))
    if members is not None:
        table = _pooled(table, members)
        notes.append("Pooled intervals take the members' errors as independent: too narrow if one jury rated them all.")
    return Scores(table, settings={"method": "summary"}, notes=tuple(notes))


def _filled(values: np.ndarray, others: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(values), others, values)


def _whole(n: np.ndarray) -> np.ndarray:
    return np.where(n >= 1.5, np.round(n), np.nan)


def _size_from_interval(width: np.ndarray) -> np.ndarray:
    """The n at which half a 95% interval is ``width`` standard deviations."""
    if np.isnan(width).all():
        return width
    sizes = np.append(np.arange(2.0, 200), np.geomspace(200, 1e7, 500))
    return _whole(np.interp(ratio(np.ones(len(width)), width) ** 2, sizes / t95(sizes - 1) ** 2, sizes))


def _pooled(table: pd.DataFrame, members: pd.Series) -> pd.DataFrame:
    pools = table.assign(se=table["se"] ** 2, ci95=table["ci95"] ** 2).groupby(members.to_numpy(), sort=False)
    means = pools.mean(skipna=False).rename_axis("stimulus")
    means[["se", "ci95"]] = np.sqrt(means[["se", "ci95"]].div(pools.size(), axis=0))
    return means.assign(n=pools["n"].min(skipna=False))
