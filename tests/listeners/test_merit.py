from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import expit

from percepcore.data import DataError, Metrics, Pairs
from percepcore.listeners import merit, probability_matrix, resample_scores, score
from percepcore.measures import monte_carlo
from tests.listeners.juries import choices, counts, one_taste, pairs

METHODS = ["bradley-terry", "closed-form", "thurstone"]


def from_long(frame, listener):
    stimuli = pd.unique(frame[["stimulus_a", "stimulus_b"]].to_numpy().ravel())
    won = (frame["chosen"] == frame["stimulus_a"]).to_numpy(dtype=float)
    sides = {side: pd.Categorical(frame[f"stimulus_{side}"], stimuli) for side in "ab"}
    return Pairs(pd.DataFrame({"listener": pd.Categorical(frame[listener]), **sides, "wins_a": won, "wins_b": 1 - won}))


def assert_equals_r(scores, expected):
    expected = expected.set_index("stimulus")
    np.testing.assert_allclose(scores.table["score"][expected.index], expected["log_worth_centred"], atol=1e-9)
    assert scores.deviance == pytest.approx(expected["deviance"].iloc[0], abs=1e-6)
    assert scores.df == expected["df"].iloc[0]


def test_environmental_sounds_equal_bradleyterry2(reference):
    folder = reference / "environmental-sounds"
    expected = pd.read_csv(folder / "expected_bt_R.csv")
    scores = score(from_long(pd.read_csv(folder / "choices_long.csv"), "listener"))
    assert_equals_r(scores, expected)
    assert scores.fit_p_value == pytest.approx(stats.chi2.sf(84.1881, 55), rel=1e-4)

    covariance = score(counts(pd.read_csv(folder / "count_matrix.csv", index_col=0))).covariance
    against_first = np.sqrt(np.diag(covariance) + covariance[0, 0] - 2 * covariance[0])
    np.testing.assert_allclose(against_first, expected["se_vs_first"], atol=1e-4)


def test_reproduction_modes_equal_bradleyterry2(reference):
    folder = reference / "reproduction-modes"
    frame = pd.read_csv(folder / "choices_long.csv", dtype=str)
    groups = pd.read_csv(folder / "expected_bt_R.csv").groupby(["time", "progmat"])
    assert len(groups) == 9
    for (time, programme), expected in groups:
        rows = frame[(frame["time"] == time) & (frame["progmat"] == programme)]
        assert_equals_r(score(from_long(rows if len(rows) else frame, "id")), expected)


def test_two_sounds_at_seven_to_three():
    scores = score(counts([[0, 7], [3, 0]]))
    assert scores.table["score"].tolist() == pytest.approx([np.log(7 / 3) / 2, -np.log(7 / 3) / 2])
    assert 2 * scores.table["se"].iloc[0] == pytest.approx(0.690, abs=5e-4)
    assert np.isnan(scores.fit_p_value)


@pytest.mark.parametrize("seed", range(4))
def test_incomplete_designs_equal_choix(seed):
    choix = pytest.importorskip("choix")
    rng = np.random.default_rng(seed)
    test = choices(one_taste(rng, 30, 40), rng, each=60)
    a, b, won = test.table["a"].cat.codes, test.table["b"].cat.codes, test.table["wins_a"] == 1
    expected = choix.ilsr_pairwise(40, list(zip(a.where(won, b), b.where(won, a), strict=True)), tol=1e-12)
    np.testing.assert_allclose(score(test, draws=2).table["score"], expected, atol=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_lopsided_sparse_counts_reach_the_maximum(seed):
    """At the maximum, each stimulus is expected to win as often as it did."""
    rng = np.random.default_rng(seed)
    for _ in range(60):
        size = rng.integers(2, 12)
        matrix = np.round(10 ** rng.uniform(0, 4, (size, size))) * (rng.random((size, size)) < 0.2)
        matrix += np.roll(np.diag(np.round(10 ** rng.uniform(0, 4, size))), 1, axis=1)
        np.fill_diagonal(matrix, 0)
        values = score(counts(matrix)).table["score"].to_numpy()
        expected = ((matrix + matrix.T) * expit(values[:, None] - values)).sum(axis=1)
        np.testing.assert_allclose(expected, matrix.sum(axis=1), atol=1e-5)


@pytest.mark.parametrize(
    ("method", "gap"), [("closed-form", lambda p: np.log(p / (1 - p))), ("thurstone", stats.norm.ppf)]
)
def test_closed_forms_add_half_a_vote_to_unanimous_pairs(method, gap):
    scores = score(counts([[0, 7, 10], [3, 0, 6], [0, 4, 0]]), method)
    shares = np.array([[0.5, 0.7, 10.5 / 11], [0.3, 0.5, 0.6], [0.5 / 11, 0.4, 0.5]])
    np.testing.assert_allclose(scores.table["score"], gap(shares).mean(axis=1), atol=1e-10)
    assert "1 unanimous pair of 3" in scores.notes[0]

    chain = score(counts([[0, 7, 0], [3, 0, 6], [0, 4, 0]]), method)
    np.testing.assert_allclose(-np.diff(chain.table["score"]), [gap(0.7), gap(0.6)], atol=1e-10)


def test_a_tie_is_half_a_win_and_sides_do_not_matter():
    test = pairs([0, 0, 0, 0, 0], [0, 1, 0, 1, 0], [1, 0, 1, 0, 0], [1, 0, 0.5, 1, 1])
    scores = score(test)
    assert -np.diff(scores.table["score"]) == pytest.approx(np.log(2.5 / 1.5))
    assert probability_matrix(test).loc["S0", "S1"] == 2.5 / 4
    assert "1 comparison of a stimulus with itself" in scores.notes[0]


def test_a_sound_that_always_wins_gets_a_finite_explained_value():
    matrix = np.array([[0, 10, 10], [0, 0, 6], [0, 4, 0]])
    scores, with_prior = score(counts(matrix)), matrix + (1 - np.eye(3)) / 4
    best = optimize.minimize(lambda v: -(with_prior * np.log(expit(v[:, None] - v))).sum(), np.zeros(3), tol=1e-9).x
    np.testing.assert_allclose(scores.table["score"], best - best.mean(), atol=1e-5)
    assert scores.notes[0].startswith("“S0” was always chosen over the rest, so")


@pytest.mark.parametrize("method", METHODS)
def test_a_unanimous_jury_is_not_taken_for_certainty(method):
    rng = np.random.default_rng(0)
    scores = score(choices(np.tile([90.0, 60, 30, 0], (12, 1)), rng), method)
    assert scores.table["score"].is_monotonic_decreasing
    assert (scores.table["se"] > 0.2).all()
    assert "“S3” was never chosen" in scores.notes[0]


def test_unconnected_groups_are_refused_by_name():
    with pytest.raises(DataError, match=r"2 groups .* “S0” and “S1”; “S2” and “S3”"):
        score(pairs([0, 0], [0, 2], [1, 3], [1, 0]))


def test_pooling_links_groups():
    info = pd.DataFrame({"mode": ["mono", "stereo"] * 2}, ["S0", "S1", "S2", "S3"])
    test = pairs([0, 0], [0, 2], [1, 3], [1, 2], [4, 3], anonymous=True, info=info)
    assert np.diff(score(test, pool_by="mode").table["score"]) == pytest.approx(np.log(7 / 3))


def test_too_many_stimuli_are_refused():
    with pytest.raises(DataError, match="limit is 2,000"):
        score(pairs(np.zeros(2001, dtype=int), np.arange(2001), np.arange(2001) + 1, np.ones(2001)))


@pytest.mark.parametrize("method", METHODS)
def test_resampling_equals_refitting_each_jury(method):
    rng = np.random.default_rng(1)
    test = choices(one_taste(rng, 12, 6, 0.5), rng)
    drawn = resample_scores(score(test, method), 5, np.random.default_rng(2))
    for row, jury in zip(drawn, np.random.default_rng(2).integers(12, size=(5, 11)), strict=True):
        table = pd.concat([test.table[test.table["listener"] == f"L{who}"] for who in jury])
        np.testing.assert_allclose(row, score(Pairs(table, anonymous=True), method).table["score"], atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_the_three_kinds_of_interval_agree_where_the_model_holds(method, monkeypatch):
    rng = np.random.default_rng(3)
    test = choices(one_taste(rng, 600, 6, 0.3), rng)
    resampled, counted = score(test, method, draws=3000), score(Pairs(test.table, anonymous=True), method)
    monkeypatch.setattr(merit, "MOST_WORK", 0)
    limit = score(test, method)
    assert [each.settings["intervals"] for each in (resampled, counted, limit)] == [
        "bootstrap",
        "likelihood",
        "sandwich",
    ]
    np.testing.assert_allclose(resampled.table["se"], limit.table["se"], rtol=0.05)
    np.testing.assert_allclose(counted.table["se"], limit.table["se"], rtol=0.1)


@pytest.mark.parametrize("method", METHODS)
def test_large_sample_intervals_hold_where_most_pairs_have_one_listener(method, monkeypatch):
    """Against the spread of the merit values over many juries."""
    monkeypatch.setattr(merit, "MOST_WORK", 0)
    rng = np.random.default_rng(0)
    tastes = one_taste(rng, 30, 100, 0.5)
    tables = [score(choices(tastes, rng, each=60), method).table for _ in range(30)]
    found = np.var([table["score"] for table in tables], axis=0, ddof=1).mean()
    assert np.mean([table["se"] ** 2 for table in tables]) ** 0.5 == pytest.approx(found**0.5, rel=0.1)


@pytest.mark.parametrize("method", METHODS)
def test_juries_that_miss_a_stimulus_stay_finite(method):
    chain = pairs(range(6), range(6), range(1, 7), [1, 0, 0.5, 1, 1, 0])
    drawn = resample_scores(score(chain, method), 200, np.random.default_rng(0))
    assert np.abs(drawn).max() < 6


@pytest.mark.parametrize("noise", ["se", "listeners"])
def test_monte_carlo_ranking_follows_the_correlated_errors(noise):
    """Listeners disagree on one half against the other, and hardly on the order within a half."""
    rng = np.random.default_rng(0)
    tastes = np.linspace(0, 1.5, 8) + rng.normal(0, 1.5, (30, 1)) * np.repeat([-1, 1], 4)
    test = choices(tastes, rng, repeats=10)
    scores, metrics = score(test), Metrics(pd.DataFrame({"order": np.arange(4.0)}, test.stimuli[:4]))
    ranks = stats.rankdata(resample_scores(scores, 4000, rng)[:, :4], axis=1)
    expected = stats.pearsonr(ranks, np.arange(4)[None], axis=1).statistic.mean()
    assert monte_carlo(scores, metrics, noise=noise).table.loc["order", "mean"] == pytest.approx(expected, abs=0.02)
    assert monte_carlo(replace(scores, covariance=None), metrics).table.loc["order", "mean"] < expected - 0.1


def test_the_seed_fixes_the_intervals_and_never_moves_a_value():
    rng = np.random.default_rng(0)
    test = choices(one_taste(rng), rng)
    first, again, other = (score(test, seed=seed).table for seed in (1, 1, 2))
    assert first.equals(again)
    assert first["score"].equals(other["score"])
    assert not first["se"].equals(other["se"])
