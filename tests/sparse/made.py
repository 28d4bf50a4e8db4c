"""Studies with a known truth, and the slow, obvious way to fit them."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.linear_model import ElasticNet

from benchmarks.simulated_sparse import as_study


def converged(x, y, penalty, alpha, positive=False):
    """scikit-learn's intercept and coefficients in the original units, with lambda on standardised data."""
    net = ElasticNet(penalty, l1_ratio=alpha, tol=1e-14, max_iter=2_000_000, positive=positive, precompute=True)
    slopes = net.fit((x - x.mean(axis=0)) / x.std(axis=0), (y - y.mean()) / y.std()).coef_ * y.std() / x.std(axis=0)
    return y.mean() - x.mean(axis=0) @ slopes, slopes


def slopes_of(model, metrics):
    return model.coefficients.reindex(metrics.table.columns, fill_value=0.0).to_numpy()


def linear(stimuli=30, metrics=8, noise=0.3, seed=0):
    """Independent metrics, and scores of 5 + 2 m0 - m1."""
    rng = np.random.default_rng(seed)
    x = rng.normal(10, 1, (stimuli, metrics))
    return x, 5 + 2 * x[:, 0] - x[:, 1] + noise * rng.normal(size=stimuli)


def designed():
    """A 2^4 design, twice over, with exact scores: 1 + 2 A + 1.5 A B + 3 ln(level). The metric "gappy" is idle."""
    rng = np.random.default_rng(0)
    codes = np.array([*product([-1, 1], repeat=4)] * 2)
    x = np.column_stack([np.exp(rng.normal(0, 1, 32)), rng.normal(size=32)])
    x[3, 1] = np.nan
    scores, metrics = as_study(x, 1 + 2 * codes[:, 0] + 1.5 * codes[:, 0] * codes[:, 1] + 3 * np.log(x[:, 0]))
    info = pd.DataFrame(np.where(codes > 0, "high", "low"), metrics.table.index, list("ABCD"))
    return scores, replace(metrics, table=metrics.table.set_axis(["level", "gappy"], axis=1), info=info)


DESIGNED = {"interactions": 2, "transforms": ["log", "sqrt", "square"]}
