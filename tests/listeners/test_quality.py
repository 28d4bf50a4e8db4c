"""The trials of ``benchmarks.quality_listeners``, on fewer juries."""

from functools import partial

import numpy as np
import pytest

from benchmarks import quality_listeners as trials
from percepcore.data import DataError
from percepcore.listeners import (
    cluster_listeners,
    consistency,
    effect,
    error_variance,
    errors,
    pairwise_p_values,
    probability_matrix,
    resample_scores,
    score,
    screen_listeners,
    solver,
    stimulus_effect,
    warm_up,
)
from tests.listeners.juries import choices, one_taste, rated, ratings


@pytest.mark.parametrize(
    ("trial", "juries", "low", "high"),
    [
        (trials.one_cluster, 60, 0.95, 1),
        (partial(trials.one_cluster, size=4), 40, 0.95, 1),
        (partial(trials.one_cluster, answer=trials.five_point, size=5), 40, 0.95, 1),
        (trials.split_found, 100, 0.95, 1),
        # 5% of 200 juries is 10, give or take 3.
        (trials.coins_pass, 200, 0.02, 0.08),
        (trials.covered, 80, 0.92, 0.98),
        (partial(trials.covered, answer=trials.COUNTS), 80, 0.92, 0.98),
        (partial(trials.flagged, guessers=True), 40, 0.85, 1),
        (partial(trials.flagged, guessers=False), 40, 0, 0.02),
    ],
)
def test_rates_over_simulated_juries(trial, juries, low, high):
    assert low <= trials.rate(trial, juries) <= high


@pytest.mark.parametrize("analysis", [score, screen_listeners, cluster_listeners, stimulus_effect, probability_matrix])
def test_a_table_in_place_of_a_test_is_refused(analysis):
    with pytest.raises(DataError, match=r"not (a )?DataFrame"):
        analysis(ratings([[1, 2], [3, 4]]).table)


def test_no_analysis_compiles_what_the_warm_up_did_not():
    warm_up()
    kernels = solver.bradley_terry, solver.least_squares, consistency._count, effect._shuffled_sums, errors._medians
    assert all(kernel.signatures for kernel in kernels)
    rng = np.random.default_rng(0)
    tastes = one_taste(rng, 12, 30)
    cases = [(choices(tastes, rng, each), method) for each in (None, 30) for method in ("bradley-terry", "thurstone")]
    for test, method in [*cases, (ratings(rated(tastes, rng, share=0.5)), "median")]:
        resample_scores(score(test, method, exclude="L0", remove_offsets=True, draws=2), 2, rng)
        screen_listeners(test)
        stimulus_effect(test, draws=2)
    assert [len(kernel.signatures) for kernel in kernels] == [1] * len(kernels)


@pytest.mark.parametrize("seed", range(3))
def test_tiny_ragged_tests_give_an_answer_or_a_plain_refusal(seed):
    rng = np.random.default_rng(seed)
    for _ in range(25):
        shape = rng.integers(1, 11), rng.integers(2, 6)
        values = np.where(
            rng.random(shape) < rng.uniform(0.2, 1.3), rng.integers(1, rng.integers(2, 6), shape) / 10, np.nan
        )
        values[0, 0] = 0.1
        compared = choices(rng.normal(0, 5, shape), rng, each=rng.integers(1, 12))
        cases = [(ratings(values), method) for method in ("mean", "median")]
        for test, method in [*cases, (compared, "bradley-terry"), (compared, "thurstone")]:
            assert screen_listeners(test).table.index.equals(cluster_listeners(test).labels.index)
            try:
                scores = score(test, method, remove_offsets=rng.random() < 0.5, draws=50)
                assert np.isfinite(scores.table["score"]).all()
                assert not (error_variance(scores) < 0).any()
                assert np.isfinite(resample_scores(scores, 20, rng)).all()
                assert 0 <= stimulus_effect(test, draws=20).p_value <= 1
                assert not (pairwise_p_values(scores) > 1).any(axis=None)
            except DataError as error:
                assert any(
                    words in str(error)
                    for words in ("never compared", "named", "only one", "needs", "cannot be tested")
                )
