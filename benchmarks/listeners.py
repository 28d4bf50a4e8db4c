"""Scores, screening, clusters and the stimulus effect, beside choix, pandas, scikit-learn and SciPy."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import choix
import numpy as np
from scipy import stats
from sklearn.mixture import GaussianMixture

from benchmarks.harness import Row, cpu
from percepcore.data import Pairs, Ratings
from percepcore.listeners import (
    cluster_listeners,
    resample_scores,
    score,
    screen_listeners,
    stimulus_effect,
)
from tests.listeners.juries import choices, one_taste, rated, ratings, two_tastes

DRAWS = 1000


def run() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    compared = {
        "16 stimuli, 40 listeners, all pairs": choices(two_tastes(rng), rng),
        "200 stimuli, 40 listeners, 120 random pairs each": choices(one_taste(rng, 40, 200), rng, each=120),
        "16 stimuli, 1,000 listeners, all pairs": choices(two_tastes(rng, (700, 300)), rng),
    }
    for size, test in compared.items():
        yield _bootstrap(size, test, rng)
    yield _one_fit(compared["16 stimuli, 40 listeners, all pairs"])
    tables = {
        "16 stimuli, 40 listeners": rated(two_tastes(rng), rng),
        "160 stimuli, 400 listeners": rated(two_tastes(rng, (280, 120), 160), rng),
    }
    for size, values in tables.items():
        yield from _beside_peers(size, values)
    crowd = np.round(rated(one_taste(rng, 2000, 10_000), rng, share=0.099))
    limits = {
        "5,000 stimuli, 1,000 listeners, 60,000 ratings": ratings(rated(one_taste(rng, 1000, 5000), rng, share=0.012)),
        "2,000 stimuli, 5,000 listeners, 2 million choices": choices(one_taste(rng, 5000, 2000), rng, each=400),
        "10,000 stimuli, 2,000 listeners, 2 million ratings": ratings(crowd),
    }
    yield _means("10,000 stimuli, 2 million ratings", ratings(crowd))
    for size, test in (compared | {size: ratings(values) for size, values in tables.items()} | limits).items():
        yield _whole_page(size, test)


def _fresh(function: Callable[..., object], test: Pairs | Ratings, **options: object) -> float:
    """On a copy, so that nothing is recalled from an earlier call."""
    return cpu(lambda: function(replace(test), **options), budget=0.3, warm=len(test.table) < 500_000)


def _wins(test: Pairs) -> np.ndarray:
    """Listeners by winners by losers."""
    listener, a, b = (test.table[name].cat.codes for name in ("listener", "a", "b"))
    wins = np.zeros((len(test.listeners), len(test.stimuli), len(test.stimuli)))
    np.add.at(wins, (listener, a, b), test.table["wins_a"])
    np.add.at(wins, (listener, b, a), test.table["wins_b"])
    return wins


def _bootstrap(size: str, test: Pairs, rng: np.random.Generator) -> Row:
    wins, scores, timed = _wins(test), score(test), 50
    juries = [wins[rng.integers(len(wins), size=len(wins))].sum(axis=0) for _ in range(timed)]
    start = scores.table["score"].to_numpy()
    fit = partial(choix.ilsr_pairwise_dense, alpha=1e-4, initial_params=start, max_iter=100_000)
    peer = cpu(lambda: [fit(jury) for jury in juries], warm=False)
    ours = cpu(lambda: resample_scores(scores, DRAWS, rng))
    remark = f"The peer's fits alone, started from the jury's values, scaled up from {timed}"
    return Row(f"1,000 bootstrap fits: {size}", ours, "choix.ilsr_pairwise_dense", peer * DRAWS / timed, 5, remark)


def _one_fit(test: Pairs) -> Row:
    table, counted = test.table, replace(test, anonymous=True)
    won = table[["wins_a"]].to_numpy() == 1
    sides = np.column_stack([table["a"].cat.codes, table["b"].cat.codes])
    data = np.where(won, sides, sides[:, ::-1]).tolist()
    peer = cpu(lambda: choix.ilsr_pairwise(len(test.stimuli), data))
    return Row("One fit from 4,800 choices", _fresh(score, counted), "choix.ilsr_pairwise", peer, 2, "Ours adds errors")


def _means(size: str, test: Ratings) -> Row:
    def with_pandas() -> object:
        cells = test.table.groupby(["stimulus", "listener"])["rating"].mean()
        table = cells.groupby("stimulus").agg(["mean", "std", "count"])
        return table.assign(ci95=stats.t.ppf(0.975, table["count"] - 1) * table["std"] / np.sqrt(table["count"]))

    return Row(f"Mean ratings: {size}", _fresh(score, test), "pandas groupby", cpu(with_pandas), 2)


def _beside_peers(size: str, values: np.ndarray) -> Iterator[Row]:
    test, profiles = ratings(values), stats.zscore(values, axis=1)
    yield _means(size, test)

    def mixtures() -> object:
        fits = (GaussianMixture(k, covariance_type="spherical", n_init=12 if k > 1 else 1) for k in range(1, 5))
        return min(fit.fit(profiles).bic(profiles) for fit in fits)

    yield Row(f"Clusters: {size}", _fresh(cluster_listeners, test), "scikit-learn GaussianMixture", cpu(mixtures), 2)

    def shuffles() -> object:
        return stats.permutation_test(
            values.T,
            lambda *columns, axis: np.var([column.mean(axis=axis) for column in columns], axis=0),
            permutation_type="samples",
            n_resamples=499,
            batch=100,
        )

    ours, peer = _fresh(stimulus_effect, test, draws=499), cpu(shuffles, warm=False)
    yield Row(f"Verdict, 499 shuffles: {size}", ours, "scipy.stats.permutation_test", peer, 2)


def _whole_page(size: str, test: Pairs | Ratings) -> Row:
    steps = {"scores": score, "screening": screen_listeners, "clusters": cluster_listeners, "verdict": stimulus_effect}
    times = {name: _fresh(function, test) for name, function in steps.items()}
    remark = ", ".join(f"{name} {1000 * seconds:,.0f} ms" for name, seconds in times.items())
    return Row(f"All analyses: {size}", sum(times.values()), remark=remark.capitalize())
