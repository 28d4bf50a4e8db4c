"""How settled a Monte Carlo ranking is: between metrics, between stimuli, and as the draws mount up."""

import numpy as np
import pandas as pd

from percepcore.data import DataError, Metrics, Progress, Scores, quiet
from percepcore.data.limits import check_limit
from percepcore.measures.correlation import quick_ranks, ranks
from percepcore.measures.join import Where, join
from percepcore.measures.noise import check_draws, make_noise
from percepcore.measures.tally import PERCENTILE, TIE

MAX_RANKED = 5_000


def head_to_head(rhos: pd.DataFrame) -> pd.DataFrame:
    """From ``rho_draws``: the share of draws in which the row's metric beats the column's. A tie counts half."""
    values = np.ascontiguousarray(rhos.to_numpy().T)
    ahead = np.array([np.count_nonzero(row - TIE > values, axis=1) for row in values]) / len(rhos)
    return pd.DataFrame((1 + ahead - ahead.T) / 2, rhos.columns, rhos.columns.rename(None))


def settling(rhos: pd.Series) -> pd.DataFrame:
    """From one column of ``rho_draws``: the minimum and 5th percentile, had it stopped after fewer draws."""
    values = rhos.to_numpy()
    stops = np.unique(np.geomspace(min(20, len(values)), len(values), 20).round().astype(int))
    found = [np.quantile(values[:stop], [0, PERCENTILE]) for stop in stops]
    return pd.DataFrame(found, pd.Index(stops, name="draws"), ["min", "p05"])


def rank_ranges(
    scores: Scores,
    metrics: Metrics,
    draws: int = 5000,
    seed: int = 0,
    *,
    noise: str = "se",
    where: Where = None,
    progress: Progress = quiet,
) -> pd.DataFrame:
    """By stimulus, highest score first: ``score``, ``rank``, and ``low`` to ``high``, which holds 95% of its draws."""
    if noise == "stimuli":
        raise DataError("Resampling stimuli leaves their scores as they are. Choose another noise to see ranks move.")
    check_draws(draws, seed)
    data = join(scores, metrics, where)
    n = len(data.rows)
    check_limit(n, MAX_RANKED, "stimuli to give a range of ranks", "Look at one group of them.")
    # A tie gives half ranks, so there are 2n - 1 places.
    counts, starts = np.zeros((n, 2 * n - 1), np.int32), np.arange(n) * (2 * n - 1)
    for block in make_noise(data, noise).blocks(draws, seed, progress):
        np.add.at(counts.ravel(), starts + n - 1 - quick_ranks(block).astype(int), np.int32(1))
    counts.cumsum(axis=1, out=counts)
    low, high = (1 + (counts >= share * draws).argmax(axis=1) / 2 for share in (0.025, 0.975))
    found = {"score": data.y, "rank": (n + 1 - ranks(data.y[None])[0].astype(float)) / 2, "low": low, "high": high}
    return pd.DataFrame(found, data.stimuli).sort_values("rank", kind="stable")
