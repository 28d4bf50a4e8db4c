from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import percepcore as pc
from benchmarks.simulated_sparse import NOISE, Scenario, as_metrics, as_study
from percepcore.sparse import folds, validation
from percepcore.sparse.recipe import Recipe
from percepcore.sparse.selection import pose, select
from tests.sparse.made import linear

QUICK = {"shuffles": 0, "resamples": 0}


@pytest.mark.parametrize(
    ("alpha", "recipe"), [(1, "refit"), (0.5, "refit"), (1, "paper"), (0.5, "paper"), (0, "paper")]
)
def test_held_out_predictions_equal_a_fit_without_each_stimulus(alpha, recipe):
    # With as many folds as stimuli nothing is drawn, so the obvious loop must agree exactly.
    x, y = Scenario("", 14, 30).draw(seed=0)
    x[2, :10] = np.nan
    asked = {"alpha": alpha, "recipe": recipe, "folds": 14, "transforms": "square"}
    verdict = pc.validate_sparse(*as_study(x, y), **asked, **QUICK)
    expected = []
    for held in np.eye(14, dtype=bool):
        model = pc.fit_sparse(*as_study(x[~held], y[~held]), **asked)
        expected.append(model.mean_score + model.shares(as_metrics(x[held])).sum(axis=1).item())
    np.testing.assert_allclose(verdict.predictions["held_out"], expected, atol=1e-9)
    assert verdict.rmse == pytest.approx(np.sqrt(np.mean((y - expected) ** 2)))
    assert verdict.r2 == pytest.approx(1 - verdict.rmse**2 / y.var())


@pytest.mark.parametrize("recipe", ["refit", "paper"])
@pytest.mark.parametrize("size", [1, 4])
def test_nothing_about_a_held_out_group_reaches_its_prediction(recipe, size):
    x, y = Scenario("", 48, 30).draw(seed=1)
    asked = {"recipe": recipe, "groups": {f"s{i}": i // size for i in range(48)}, **QUICK}
    before = pc.validate_sparse(*as_study(x, y), **asked).predictions["held_out"]
    y[:size] += 50
    x[1:size] *= 50
    after = pc.validate_sparse(*as_study(x, y), **asked).predictions["held_out"]
    assert after["s0"] == before["s0"] and not np.allclose(after[size:], before[size:])


def test_the_baselines_equal_their_obvious_loops():
    x, y = Scenario("", 16, 20).draw(seed=2)
    scores, metrics = as_study(x, y)
    scores = replace(scores, table=scores.table.assign(se=0.2))
    verdict = pc.validate_sparse(scores, metrics, **QUICK)
    misses = []
    for i, held in enumerate(np.eye(16, dtype=bool)):
        lines = [stats.linregress(column[~held], y[~held]) for column in x.T]
        j = np.argmax([abs(line.rvalue) for line in lines])
        misses.append([y[i] - y[~held].mean(), y[i] - lines[j].intercept - lines[j].slope * x[i, j]])
    expected = [*np.sqrt(np.mean(np.square(misses), axis=0)), 0.2]
    np.testing.assert_allclose(verdict.baselines.loc[["mean", "single", "noise"], "rmse"], expected)
    assert verdict.best_single == metrics.table.corrwith(scores.table["score"]).abs().idxmax()


@pytest.mark.parametrize(("alpha", "recipe"), [(1, "refit"), (0.5, "paper"), (0, "paper")])
def test_the_shuffle_test_equals_one_search_for_each_shuffle(alpha, recipe):
    x, y = Scenario("", 12, 10, noise=0.9).draw(seed=4)
    problem = pose(*as_study(x, y), Recipe(alpha, folds=12, recipe=recipe))[1]
    ys = folds.shuffled(y, problem.groups, 60, np.random.default_rng(0))
    np.testing.assert_allclose(np.sort(ys, axis=1), np.tile(np.sort(y), (60, 1)))
    least = np.array([select(replace(problem, y=each), None).error.min() for each in [y, *ys[1:]]])
    found = validation._shuffle_test(problem, np.eye(12, dtype=bool), 59, np.random.default_rng(0), lambda done: None)
    assert 0.05 < found < 1 and found == np.mean(least <= least[0] * (1 + 1e-9))


def test_noise_is_seldom_reliable_and_three_true_terms_mostly_are():
    def reliable(scenario):
        return sum(pc.validate_sparse(*scenario.study(seed), shuffles=19, resamples=0).reliable for seed in range(20))

    assert reliable(NOISE) <= 1
    assert reliable(Scenario("", shared=0.96)) >= 16


def test_likeness_within_groups_is_a_finding_only_until_groups_are_held_out():
    rng = np.random.default_rng(0)
    source = np.repeat(np.arange(8), 5)
    x, y = rng.normal(size=(8, 40))[source] + rng.normal(0, 0.05, (40, 40)), rng.normal(size=8)[source]
    scores, metrics = as_study(x, y)
    metrics = replace(metrics, info=pd.DataFrame({"source": source.astype(str)}, metrics.table.index))
    assert pc.validate_sparse(scores, metrics, shuffles=39, resamples=0).reliable
    grouped = pc.validate_sparse(scores, metrics, groups="source", shuffles=39, resamples=0)
    assert not grouped.reliable and grouped.settings["outer_folds"] == 8


def test_the_verdict_is_on_the_model_that_fit_sparse_gives_and_repeats():
    study = Scenario("").study(seed=4)
    first, second = (pc.validate_sparse(*study, seed=5, shuffles=39, resamples=10) for _ in range(2))
    assert first.model.equation == pc.fit_sparse(*study, seed=5).equation
    assert (first.r2, first.p_value) == (second.r2, second.p_value) and first.frequencies.equals(second.frequencies)
    np.testing.assert_allclose(first.predictions["fitted"], first.model.predict(study[1]))


def test_a_near_twin_is_a_stand_in_and_shares_the_selections():
    x, y = linear()
    x[:, 2] = x[:, 0] + np.random.default_rng(3).normal(0, 0.02, 30)
    verdict = pc.validate_sparse(*as_study(x, y), max_terms=2, shuffles=0, resamples=50)
    (swap,) = verdict.stand_ins.itertuples()
    assert {swap.term, swap.stand_in} == {"m0", "m2"}
    errors = [np.linalg.lstsq(np.c_[np.ones(30), x[:, [int(name[1]), 1]]], y)[1][0] for name in swap[1:3]]
    assert swap.rmse_ratio == pytest.approx(np.sqrt(errors[1] / errors[0]))
    table = verdict.frequencies
    assert table.loc["m1", "chosen"] == table.loc[swap.term, "or_stand_in"] == 1 > table.loc[swap.term, "chosen"]
    assert not verdict.single_suffices


def test_intervals_cover_about_nine_in_ten_unseen_scores():
    covered = []
    for seed in range(25):
        x, y = Scenario("", 20, 40).draw(seed, unseen=200)
        table = pc.validate_sparse(*as_study(x[:20], y[:20]), **QUICK).model.assess(as_metrics(x[20:]))
        covered.append((table["low"] <= y[20:]) & (y[20:] <= table["high"]))
    assert 0.85 <= np.mean(covered) <= 0.95


@pytest.mark.parametrize("alpha", [1, 0.3, 0])
@pytest.mark.parametrize("recipe", ["refit", "paper"])
@pytest.mark.parametrize("seed", range(6))
def test_tiny_tied_studies_get_a_finite_verdict(seed, recipe, alpha):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 3, (5 + seed % 3, 1 + 3 * seed)).astype(float), np.zeros(5 + seed % 3)
    x[:2, 0], y[: 1 + seed % 2] = (0, 1), 1
    verdict = pc.validate_sparse(*as_study(x, y), alpha, recipe=recipe, shuffles=9, resamples=5)
    assert np.isfinite([verdict.r2, verdict.p_value, *verdict.model.coefficients]).all() and not verdict.reliable


def test_progress_rises_and_can_stop_the_work():
    seen, study = [], as_study(*linear())
    pc.validate_sparse(*study, shuffles=9, resamples=5, progress=seen.append)
    assert (np.diff(seen) > -1e-12).all() and seen[0] == 0 and 0.9 < seen[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        pc.validate_sparse(*study, progress=lambda done: 1 / (done < 0.5))
