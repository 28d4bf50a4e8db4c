"""How often the listener analyses are right, over simulated juries of 40 listeners and 16 stimuli.

Run ``python -m benchmarks.quality_listeners [seed]``. The tests run the same trials on fewer juries.
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit, ndtri

from percepcore.data import Pairs, Ratings
from percepcore.listeners import cluster_listeners, pairwise_p_values, score, screen_listeners, stimulus_effect
from tests.listeners.juries import choices, counts, one_taste, rated, ratings, two_tastes

Generator = np.random.Generator
Answering = Callable[[np.ndarray, Generator], Pairs | Ratings]


def five_point(tastes: np.ndarray, rng: Generator, share: float = 1.0) -> Ratings:
    return ratings(np.round(3 + rated(tastes, rng, share=share)).clip(1, 5))


def one_cluster(rng: Generator, answer: Answering = choices, **jury: float) -> bool:
    return cluster_listeners(answer(one_taste(rng, **jury), rng)).labels.nunique() == 1


def split_found(rng: Generator, answer: Answering = choices, misplaced: int = 0) -> bool:
    """Two clusters, with at most so many listeners in the wrong one. The two tastes are drawn independently."""
    labels = cluster_listeners(answer(two_tastes(rng), rng)).labels
    return labels.max() == 2 and (labels != [1] * 28 + [2] * 12).sum() <= misplaced


def coins_pass(rng: Generator, answer: Answering = choices) -> bool:
    return stimulus_effect(answer(np.zeros((40, 16)), rng), seed=int(rng.integers(1 << 30))).differ


def coins_told_apart(rng: Generator, answer: Answering = choices) -> bool:
    return bool((pairwise_p_values(score(answer(np.zeros((40, 16)), rng))) < 0.05).any(axis=None))


def covered(
    rng: Generator, answer: Answering = choices, listeners: int = 40, size: int = 16, **options: object
) -> float:
    """The share of one jury's intervals that hold the truth."""
    tastes = one_taste(rng, listeners, size)
    table, truth = score(answer(tastes, rng), **options).table, tastes[0]
    if options.get("method") == "thurstone":
        truth = ndtri(expit(truth[:, None] - truth)).mean(axis=1)
    return float(np.mean(np.abs(table["score"] - truth) <= table["ci95"]))


def covered_with_own_tastes(rng: Generator) -> float:
    """Listeners differ, and each judges every pair 3 times. The truth is the fit to 20,000 such listeners."""
    merit = one_taste(rng, 1)
    crowd = merit + rng.normal(0, 0.8, (20_000, 16))
    truth = score(counts(expit(crowd[:, :, None] - crowd[:, None, :]).sum(axis=0))).table["score"]
    table = score(choices(merit + rng.normal(0, 0.8, (40, 16)), rng, repeats=3)).table
    return float(np.mean(np.abs(table["score"] - truth) <= table["ci95"]))


def flagged(rng: Generator, guessers: bool) -> float:
    """In a jury with 4 guessers: the share of them, or of the others, that is flagged."""
    flags = screen_listeners(choices(np.vstack([one_taste(rng, 36), np.zeros((4, 16))]), rng)).table["flagged"]
    return float((flags[36:] if guessers else flags[:36]).mean())


def raters_flagged(rng: Generator) -> float:
    return float(screen_listeners(five_point(one_taste(rng), rng)).table["flagged"].mean())


def rate(trial: Callable[[Generator], float], juries: int, seed: int = 0) -> float:
    rng = np.random.default_rng(seed)
    return float(np.mean([trial(rng) for _ in range(juries)]))


def _normal(tastes: np.ndarray, rng: Generator, **design: float) -> Ratings:
    return ratings(rated(tastes, rng, **design))


SPARSE, COUNTS = partial(choices, each=40), partial(choices, anonymous=True)
TRIALS = {
    "One taste gives one cluster: pairs": one_cluster,
    "… 40 random pairs a listener": partial(one_cluster, answer=SPARSE),
    "… 5 stimuli": partial(one_cluster, size=5),
    "… 1,000 listeners": partial(one_cluster, listeners=1000),
    "… five-point ratings": partial(one_cluster, answer=five_point),
    "… five-point ratings, half missing": partial(one_cluster, answer=partial(five_point, share=0.5)),
    "… five-point ratings, 5 stimuli": partial(one_cluster, answer=five_point, size=5),
    "A 28/12 split is recovered exactly: pairs": split_found,
    "… five-point ratings of two tastes": partial(split_found, answer=five_point),
    "… the same, with at most one listener misplaced": partial(split_found, answer=five_point, misplaced=1),
    "Coin flips pass the verdict: pairs": coins_pass,
    "… 40 random pairs a guesser": partial(coins_pass, answer=SPARSE),
    "… counts of coin flips": partial(coins_pass, answer=COUNTS),
    "… random five-point ratings": partial(coins_pass, answer=five_point),
    "Any two stimuli are told apart on coin flips": coins_told_apart,
    "95% intervals hold the truth: maximum likelihood": covered,
    "… listeners with tastes of their own": covered_with_own_tastes,
    "… 10 listeners": partial(covered, listeners=10),
    "… incomplete design": partial(covered, answer=SPARSE),
    "… 200 stimuli, 120 random pairs a listener": partial(covered, answer=partial(choices, each=120), size=200),
    "… counts only": partial(covered, answer=COUNTS),
    "… closed form": partial(covered, method="closed-form"),
    "… Thurstone": partial(covered, method="thurstone"),
    "… mean ratings": partial(covered, answer=_normal),
    "… median ratings": partial(covered, answer=_normal, method="median"),
    "Guessers are flagged": partial(flagged, guessers=True),
    "Careful listeners are flagged": partial(flagged, guessers=False),
    "… on five-point ratings, by BT.500": raters_flagged,
}

if __name__ == "__main__":
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    print("| Trial | Juries | Share |\n|---|--:|--:|")
    for name, trial in TRIALS.items():
        juries = 2000 if trial in (one_cluster, split_found, coins_pass, covered) else 300
        print(f"| {name} | {juries:,} | {rate(trial, juries, seed):.1%} |", flush=True)
