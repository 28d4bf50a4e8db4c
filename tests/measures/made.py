"""Small made-up scores and metrics."""

import numpy as np
import pandas as pd

from percepcore.data import Metrics, Ratings, Scores
from percepcore.listeners import score


def stimuli(n):
    return pd.Index([f"s{i}" for i in range(n)], name="stimulus")


def scores_from(y, se=0.3, n=20, **more):
    se = np.broadcast_to(np.asarray(se, dtype=float), len(y))
    columns = {"score": np.asarray(y, dtype=float), "se": se, "ci95": 2 * se, "n": n, "sd": se * np.sqrt(n)}
    return Scores(pd.DataFrame(columns, stimuli(len(y))), **more)


def rated(values, method=None):
    """Scores from listeners by stimuli."""
    table = pd.DataFrame(values, columns=stimuli(values.shape[1])).rename(index=str).rename_axis("listener")
    kinds = {"listener": "category", "stimulus": pd.CategoricalDtype(table.columns)}
    table = table.stack().rename("rating").reset_index().astype(kinds)
    return score(Ratings(table), method)


def metrics_from(x, **more):
    """``x`` is stimuli by metrics, or maps names to values."""
    table = pd.DataFrame(x, dtype=float)
    return Metrics(table.set_axis(stimuli(len(table))).rename(columns=str), **more)


def pool(seed, n=16, m=8, gaps=0.0, ties=False, se=0.3):
    """Metrics of mixed quality and direction."""
    rng = np.random.default_rng(seed)
    y = rng.normal(size=n)
    x = y[:, None] * rng.uniform(-2, 2, m) + rng.normal(size=(n, m))
    if ties:
        x, y = x.round(), (2 * y).round() / 2
    x[:, 1:][rng.random((n, m - 1)) < gaps] = np.nan
    return scores_from(y, se), metrics_from(x)


def pairs_of(scores, metrics):
    """For each metric: its name, the stimuli that it has, and its values and scores there."""
    for name, values in metrics.table.items():
        kept = values.notna().to_numpy()
        yield name, kept, values.to_numpy()[kept], scores.table["score"].to_numpy()[kept]


KINDS = [{}, {"ties": True}, {"gaps": 0.2}, {"gaps": 0.2, "ties": True}]
