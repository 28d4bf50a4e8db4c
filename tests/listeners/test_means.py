import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from percepcore.data import DataError, Summary
from percepcore.listeners import can_resample, error_variance, resample_scores, score
from percepcore.listeners.boxes import boxes_of
from tests.listeners.juries import one_taste, rated, ratings


def jury(seed=0, listeners=20, size=12, **design):
    rng = np.random.default_rng(seed)
    return rated(one_taste(rng, listeners, size), rng, **design)


def test_repeats_are_averaged_first():
    repeats = np.array([jury(0), jury(1, share=0.5)])
    table, means = score(ratings(repeats)).table, np.nanmean(repeats, axis=0)
    low, high = stats.t.interval(0.95, 19, means.mean(axis=0), stats.sem(means))
    expected = [means.mean(axis=0), stats.sem(means), (high - low) / 2, np.full(12, 20), means.std(axis=0, ddof=1)]
    np.testing.assert_allclose(table[["score", "se", "ci95", "n", "sd"]].T, expected)


def test_no_spread_is_exactly_zero_and_one_listener_has_none():
    scores = score(ratings([[0.1, 0, 2], [0.1, 0, np.nan], [0.1, 0, np.nan]]))
    np.testing.assert_array_equal(scores.table["se"], [0, 0, np.nan])
    assert scores.notes == ("One listener gives no interval: 1 stimulus (“S2”).",)
    drawn = resample_scores(scores, 50, np.random.default_rng(0))
    assert (drawn == scores.table["score"].to_numpy()).all()


def test_medians_and_their_errors_over_every_resample():
    values = jury(share=0.7)
    np.testing.assert_allclose(score(ratings(values), "median").table["score"], np.nanmedian(values, axis=0))
    five = jury(listeners=5, size=3)
    every = np.median(five[list(itertools.product(range(5), repeat=5)), :], axis=1)
    np.testing.assert_allclose(score(ratings(five), "median").table["se"], every.std(axis=0))


def test_boxes_equal_matplotlib():
    boxplot_stats = pytest.importorskip("matplotlib.cbook").boxplot_stats
    values = np.round(jury(listeners=30, share=0.8) ** 3)
    boxes = boxes_of(score(ratings(values)))
    expected = pd.DataFrame(boxplot_stats([column[~np.isnan(column)] for column in values.T]))
    np.testing.assert_allclose(boxes.table, expected[["whislo", "q1", "med", "q3", "whishi"]].astype(float))
    assert sorted(boxes.outliers["rating"]) == sorted(np.concatenate(expected["fliers"]))


@pytest.mark.parametrize("share", [1, 0.5])
def test_offsets_equal_the_two_way_least_squares_fit(share):
    values = jury(offsets=2, share=share)
    listener, stimulus = np.nonzero(~np.isnan(values))
    design = np.hstack([np.eye(12)[stimulus], np.eye(20)[listener]])
    fit = np.linalg.lstsq(design, values[listener, stimulus])[0]
    table = score(ratings(values), remove_offsets=True).table
    np.testing.assert_allclose(table["score"], fit[:12] + fit[12:][listener].mean(), atol=1e-9)
    if share == 1:
        residual_variance = np.sum((values.ravel() - design @ fit) ** 2) / (19 * 11)
        assert np.mean(table["sd"] ** 2) == pytest.approx(residual_variance)


@pytest.mark.parametrize(("share", "remove"), [(1, False), (0.4, False), (0.4, True)])
def test_error_variance_is_that_of_one_score_against_the_others(share, remove):
    rng = np.random.default_rng(0)
    found, claimed = [], []
    for _ in range(100):
        scores = score(ratings(rated(np.zeros((30, 16)), rng, offsets=1.5, share=share)), remove_offsets=remove)
        found.append(scores.table["score"].var())
        claimed.append(error_variance(scores).mean())
    assert np.mean(claimed) == pytest.approx(np.mean(found), rel=0.1)


def test_offsets_that_cannot_be_found_are_left_and_explained():
    anonymous = score(ratings(jury(), anonymous=True), remove_offsets=True)
    assert "does not say who" in anonymous.notes[0]
    np.testing.assert_allclose(error_variance(anonymous), stats.sem(jury()) ** 2)
    panels = np.where(np.kron(np.eye(2), np.ones((10, 6))), jury(), np.nan)
    scores = score(ratings(panels), remove_offsets=True)
    assert "2 panels" in scores.notes[0]
    np.testing.assert_allclose(scores.table["score"], np.nanmean(panels, axis=0))


@pytest.mark.parametrize(("method", "average"), [("mean", np.nanmean), ("median", np.nanmedian)])
def test_resampling_draws_whole_listeners_block_by_block(method, average):
    values = jury(share=0.8)
    scores, rng = score(ratings(values), method), np.random.default_rng(5)
    drawn = np.vstack([resample_scores(scores, draws, rng) for draws in (7, 13)])
    juries = np.random.default_rng(5).integers(20, size=(20, 19))
    np.testing.assert_allclose(drawn, average(values[juries], axis=1))


def test_resampling_needs_named_listeners():
    for test in (ratings(jury(), anonymous=True), ratings(jury()[:1]), Summary(score(ratings(jury())).table)):
        assert not can_resample(score(test))
        with pytest.raises(DataError, match="named listeners"):
            resample_scores(score(test), 5, np.random.default_rng(0))


def test_pooling_counts_listeners_not_ratings():
    values = jury()
    info = pd.DataFrame({"system": list("abc") * 4, "maker": list("xxy") * 4, "song": list("pqrs") * 3})
    info.index = ratings(values).stimuli
    scores, means = score(ratings(values, info=info), pool_by="system"), values.reshape(20, 4, 3).mean(axis=1)
    np.testing.assert_allclose(scores.table[["score", "se"]].T, [means.mean(axis=0), stats.sem(means)])
    assert scores.members.to_dict() == info["system"].to_dict()
    assert scores.info.to_dict("list") == {"system": ["a", "b", "c"], "maker": ["x", "x", "y"]}
    assert score(ratings(values, info=info, anonymous=True), pool_by="system").table["n"].tolist() == [80] * 3

    plain = score(ratings(values)).table
    pooled = score(Summary(plain, info=info), pool_by="system").table
    assert pooled.loc["a", "score"] == pytest.approx(means[:, 0].mean())
    assert pooled.loc["a", "se"] == pytest.approx(np.linalg.norm(plain["se"].iloc[::3]) / 4)


def test_exclusions_are_counted_with_the_stimuli_that_they_take():
    scores = score(ratings([[1, 2, np.nan], [3, 4, np.nan], [9, 9, 9]]), exclude=["L2"])
    assert scores.table["score"].to_dict() == {"S0": 2, "S1": 3}
    assert scores.notes == ("Excluded: 1 of 3 listeners (“L2”).", "No answer is left for 1 stimulus (“S2”).")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": ["L7"]}, "no listener called “L7”"),
        ({"exclude": ["L0", "L1"]}, "Every listener is excluded"),
        ({"pool_by": "system"}, "no descriptive column called “system”"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"draws": 1}, "draws must be at least 2"),
        ({"method": "thurstone"}, "“mean” and “median”"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(DataError, match=message):
        score(ratings([[1, 2], [3, 4]]), **options)


@pytest.mark.parametrize("given", [("sd", "n"), ("se", "n"), ("ci95", "n"), ("sd", "se"), ("sd", "ci95")])
@pytest.mark.parametrize("listeners", [3, 29, 1500])
def test_a_summary_is_completed_from_what_it_gives(given, listeners):
    full = score(ratings(jury(listeners=listeners, size=3))).table
    table = full[["score", *given]].reindex(columns=full.columns)
    np.testing.assert_allclose(score(Summary(table)).table, full)


def test_a_summary_without_a_size_says_what_it_assumes():
    scores = score(Summary(pd.DataFrame({"score": [1.0, 2.0], "ci95": [0.98, np.nan]}, ["a", "b"])))
    np.testing.assert_allclose(scores.table["se"], [0.5, np.nan], rtol=1e-4)
    assert scores.table[["n", "sd"]].isna().all(axis=None)
    assert "1.96" in scores.notes[0]
