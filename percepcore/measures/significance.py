"""What a leaderboard can claim: which metrics are tied for best, what luck would reach, and what noise allows."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from percepcore.data import Metrics, Progress, Scores, quiet
from percepcore.listeners import error_variance
from percepcore.measures.comparison import MEASURES, Comparison, beyond
from percepcore.measures.correlation import centred, direction, lengths, pearson, ranks
from percepcore.measures.join import Where, check_choice, join
from percepcore.measures.noise import Noise, check_draws, generator
from percepcore.measures.rho import Batches, Rho, batches

LEVEL = 0.05
SHUFFLES = 999
CORRELATIONS = ("pearson", "spearman")
WILLIAMS = "Williams' test"
SCORE_ERRORS = "a paired t test of squared errors"
RANK_ERRORS = "a paired t test of squared rank differences"


def tied_for_best(comparison: Comparison, by: str = "pearson", *, progress: Progress = quiet) -> pd.DataFrame:
    """By metric, best first: ``p_value`` against the leader, corrected by Holm's method, and whether it is ``tied``.

    Each pair is tested on the stimuli that both have, by the test that ``tie_test`` names.
    """
    check_choice("measure", by, MEASURES)
    data, test = comparison.data, tie_test(by, comparison.settings["mapping"])
    order = comparison.ranked(by)[by].dropna().index
    values = data.x if by == "spearman" else comparison.predicted
    p = np.ones(len(values))
    if len(order):
        leader = values[data.names.get_loc(order[0])]
        for chunk in data.chunks(progress):
            lead, others, y = _on_shared_stimuli(leader, values[chunk], data.y)
            if test == WILLIAMS:
                p[chunk] = _williams(lead, others, y, fitted=max(comparison.settings["d"], 2))
            elif test == RANK_ERRORS:
                p[chunk] = _paired_t(*_rank_errors(lead, others, y))
            else:
                p[chunk] = _paired_t(*_errors(lead, others, y, data.column("ci95") * (by == "rmse_star")))
    p = p[data.names.get_indexer(order)]
    p[1:] = _holm(p[1:])
    return pd.DataFrame({"p_value": p, "tied": p >= LEVEL}, order)


def tie_test(by: str, mapping: str) -> str:
    """After a fitted mapping RMSE follows r, and takes its test.

    Williams' test does not suit ranks: on 16 stimuli it separates two equal, good metrics one time in six.
    """
    if by == "spearman":
        return RANK_ERRORS
    return WILLIAMS if by == "pearson" or (by == "rmse" and mapping != "none") else SCORE_ERRORS


def luck_line(
    scores: Scores,
    metrics: Metrics,
    by: str = "pearson",
    seed: int = 0,
    *,
    where: Where = None,
    progress: Progress = quiet,
) -> pd.DataFrame:
    """By metric: the ``strength`` of its correlation, the ``line``, and whether it ``passes``.

    If the scores are shuffled, some metric passes its line only 5% of the time. Luck goes further on fewer stimuli,
    so a metric with gaps has a higher line, rather than raising everyone's.
    """
    check_choice("correlation", by, CORRELATIONS)
    check_draws(SHUFFLES, seed)
    data = join(scores, metrics, where)
    y, weight = data.y, np.sqrt(data.n - 1)
    shuffles = Noise(lambda size, seed: generator(seed).permuted(np.tile(y, (size, 1)), axis=1), len(y))
    versions = np.vstack([y, *shuffles.blocks(SHUFFLES, seed, quiet)])
    best, strength = np.zeros(len(versions)), np.zeros(len(weight))
    for rows, signed in (_all_spearman if by == "spearman" else _all_pearson)(data.x, versions):
        progress(np.count_nonzero(strength) / len(strength))
        strength[rows] = np.abs(signed[:, 0])
        best = np.maximum(best, (np.abs(signed) * weight[rows, None]).max(axis=0))
    line = np.minimum(np.sort(best[1:])[-round(LEVEL * len(best))] / weight, 1)
    return pd.DataFrame({"strength": strength, "line": line, "passes": strength > line + 1e-9}, data.names)


def noise_ceiling(scores: Scores, stimuli: pd.Index | None = None) -> float:
    """The r that a perfect metric can expect against scores as noisy as these. NaN if their noise is unknown."""
    stimuli = scores.table.index if stimuli is None else stimuli
    error, variance = error_variance(scores)[stimuli].mean(), scores.table["score"][stimuli].var()
    return float(np.sqrt(np.maximum(1 - error / variance, 0))) if variance > 0 else np.nan


def _on_shared_stimuli(leader: np.ndarray, others: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """All three as rows, with the same gaps. Without gaps, one row of the leader and of the scores serves."""
    gaps = np.isnan(others + leader)
    return [np.where(gaps, np.nan, each) if gaps.any() else np.atleast_2d(each) for each in (leader, others, y)]


def _williams(leader: np.ndarray, others: np.ndarray, y: np.ndarray, fitted: int) -> np.ndarray:
    """Williams (1959), in the form of Steiger (1980), equation 7. A curve's parameters cost degrees of freedom."""
    n = np.count_nonzero(~np.isnan(others), axis=1)
    first, second, between = (np.nan_to_num(pearson(*pair)) for pair in ((leader, y), (others, y), (others, leader)))
    between *= direction(first * second)
    first, second, freedom = np.abs(first), np.abs(second), n - 1 - fitted
    determinant = np.maximum(1 - first**2 - second**2 - between**2 + 2 * first * second * between, 0)
    with np.errstate(all="ignore"):
        spread = 2 * determinant * (n - 1) / freedom + ((first + second) / 2) ** 2 * (1 - between) ** 3
        return _behind((first - second).round(12) * np.sqrt((n - 1) * (1 + between) / spread), freedom)


def _errors(leader: np.ndarray, others: np.ndarray, y: np.ndarray, ci95: np.ndarray) -> list[np.ndarray]:
    return [np.where(np.isnan(each), np.nan, beyond(each - y, ci95)) for each in (leader, others)]


def _rank_errors(leader: np.ndarray, others: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """Between ranks of unit length, turned the same way. Their squares add up to 2 - 2 |rho|."""
    target, *ranked = (each / np.maximum(lengths(each), 1)[:, None] for each in map(ranks, (y, leader, others)))
    turned = (each * direction(np.vecdot(each, target))[:, None] for each in ranked)
    return [np.where(np.isnan(y), np.nan, each - target) for each in turned]


def _paired_t(leader: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Of the squares of two rows of errors."""
    shared = ~np.isnan(others)
    n = shared.sum(axis=1)
    extra = np.where(shared & ~np.isclose(others**2, leader**2, rtol=1e-9, atol=0), others**2 - leader**2, 0)
    with np.errstate(all="ignore"):
        mean = extra.sum(axis=1) / n
        return _behind(mean * np.sqrt(n * (n - 1)) / lengths((extra - mean[:, None]) * shared), n - 1)


def _behind(t: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """Two-sided, since the data chose the leader. A metric that is ahead, or cannot be tested, is not behind."""
    return np.fmin(2 * stdtr(freedom, -t), 1)


def _holm(p: np.ndarray) -> np.ndarray:
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def _all_pearson(x: np.ndarray, versions: np.ndarray) -> Batches:
    versions = centred(versions).T
    squared = versions**2
    for rows in batches(np.arange(len(x))):
        across, present = centred(x[rows]), ~np.isnan(x[rows])
        squares = squared[:, 0].sum()
        if not present.all():
            left = present @ squared - (present @ versions) ** 2 / present.sum(axis=1, keepdims=True)
            squares = np.where(left > 1e-12 * squares, left, np.inf)
        yield rows, (across / lengths(across)[:, None]) @ versions / np.sqrt(squares)


def _all_spearman(x: np.ndarray, versions: np.ndarray) -> Batches:
    # A shuffle keeps the scores' ties, but not those among some of the stimuli.
    rho = Rho(x, like=None if np.isnan(x).any() else versions[0])
    return ((rows, values * rho.scale[rows, None]) for rows, values in rho(versions))
