"""Do the measures' tests keep their promised error rates? Run ``python -m benchmarks.quality_measures``."""

from itertools import product

import numpy as np

import percepcore.measures as pc
from benchmarks import peers_measures as peers
from tests.measures.made import metrics_from, scores_from


def separated(runs, n=16, by="pearson", mapping="linear", metrics=2, errors=(0.3, 0.4)):
    """How often the first of several equally good metrics is wrongly set apart, or, of two, either is.

    ``errors`` are the SDs of the error that the metrics share, and of each one's own. The scores' SD is 1.
    """
    rng, wrong = np.random.default_rng(n), 0
    for _ in range(runs):
        y = rng.normal(size=n)
        x = y[:, None] + errors[0] * rng.normal(size=(n, 1)) + errors[1] * rng.normal(size=(n, metrics))
        tied = pc.tied_for_best(pc.compare(scores_from(y, se=0.1), metrics_from(x), mapping), by)["tied"]
        wrong += not (tied.all() if metrics == 2 else tied["0"])
    return wrong / runs


def lucky(runs, n=16, by="pearson", gaps=0.0, metrics=50):
    """How often any of a pool of random metrics passes the luck line."""
    rng, passed = np.random.default_rng(n), 0
    for seed in range(runs):
        x = rng.normal(size=(n, metrics)) + rng.normal(size=(n, 1))
        x[rng.random(x.shape) < gaps] = np.nan
        passed += pc.luck_line(scores_from(rng.normal(size=n)), metrics_from(x), by, seed)["passes"].any()
    return passed / runs


def logistic_excess(n, noise, metrics=100):
    """Our RMSE over that of SciPy's best of 15 starts, less 1, for each of many metrics."""
    rng = np.random.default_rng(n)
    y = rng.normal(size=n)
    x = np.exp(rng.uniform(-1, 1, metrics) * (y[:, None] + noise * rng.normal(size=(n, metrics))))
    ours = pc.compare(scores_from(y), metrics_from(x), "logistic").table["rmse"].to_numpy()
    theirs = np.array([peers.logistic(each, y, product([0.5, 2, 8], [-2, -1, 0, 1, 2])) for each in x.T])
    return ours / np.sqrt(theirs / (n - 4)) - 1


if __name__ == "__main__":
    tests = [
        ("pearson", "linear"),
        ("spearman", "linear"),
        ("rmse", "none"),
        ("rmse_star", "linear"),
        ("pearson", "cubic"),
    ]
    for (by, mapping), n in product(tests, (16, 100)):
        print(f"Two equal metrics separated, {by}, {mapping}, {n} stimuli: {separated(1500, n, by, mapping):.1%}")
    print(f"One of 20 equal metrics set apart, pearson, 16 stimuli: {separated(1000, metrics=20):.1%}")
    for by, gaps in product(("pearson", "spearman"), (0, 0.2)):
        print(f"Random metrics pass the luck line, {by}, {gaps:.0%} gaps: {lucky(1500, by=by, gaps=gaps):.1%}")
    for n, noise in product((16, 100), (0.3, 1.0)):
        excess = logistic_excess(n, noise)
        print(
            f"Logistic, {n} stimuli, noise {noise}: {np.mean(excess < 1e-3):.0%} within 0.1%, worst {excess.max():.1%}"
        )
