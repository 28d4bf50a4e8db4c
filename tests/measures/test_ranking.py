import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import percepcore.measures as pc
from percepcore.data import DataError, Pairs, quiet
from percepcore.listeners import score
from percepcore.measures.join import join
from percepcore.measures.noise import jury_size, make_noise
from tests.measures.made import KINDS, metrics_from, pairs_of, pool, rated, scores_from

SUMMARIES = ["min", "p05", "mean", "max"]


def drawn(scores, metrics, noise, draws, seed=0):
    return np.vstack(list(make_noise(join(scores, metrics), noise).blocks(draws, seed, quiet)))


def slow_rho(a, b):
    return np.corrcoef(stats.rankdata(a), stats.rankdata(b))[0, 1] if np.ptp(a) and np.ptp(b) else 0.0


def summarised(rhos):
    wins = rhos >= rhos.max(axis=1, keepdims=True) - 1e-12
    shares = (wins / wins.sum(axis=1, keepdims=True)).mean(axis=0)
    return np.column_stack([rhos.min(0), np.quantile(rhos, 0.05, axis=0), rhos.mean(0), rhos.max(0), shares])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("noise", ["se", "stimuli"])
def test_each_draw_equals_dropping_then_ranking(kind, noise):
    scores, metrics = pool(6, n=12, m=5, se=[0] * 6 + [0.4] * 6, **kind)
    table = pc.monte_carlo(scores, metrics, 140, noise=noise).table
    versions, expected = drawn(scores, metrics, noise, 140), []
    for name, kept, x, y in pairs_of(scores, metrics):
        assert table.loc[name, "direction"] == (-1 if slow_rho(x, y) < -1e-12 else 1)
        x = x * table.loc[name, "direction"]
        if noise == "se":
            expected.append([slow_rho(x, version[kept]) for version in versions])
        else:
            expected.append([slow_rho(x.repeat(k), y.repeat(k)) for k in versions[:, kept].astype(int)])
    expected = np.transpose(expected)
    np.testing.assert_allclose(table[[*SUMMARIES, "p_best"]], summarised(expected), atol=1e-12)
    np.testing.assert_allclose(pc.rho_draws(scores, metrics, table.index, 140, noise=noise), expected, atol=1e-12)


@pytest.mark.parametrize(("n", "draws"), [(5, 1), (5, 2), (5, 21), (16, 7001), (369, 1500), (600, 700)])
def test_summaries_are_exact_across_blocks_and_precisions(n, draws):
    scores, metrics = pool(7, n=n)
    metrics = metrics_from(metrics.table.assign(perfect=scores.table["score"]))
    table = pc.monte_carlo(scores, metrics, draws).table
    ranks = stats.zscore(stats.rankdata(drawn(scores, metrics, "se", draws), axis=1), axis=1)
    rhos = ranks @ stats.zscore(stats.rankdata(metrics.table * table["direction"], axis=0)) / n
    np.testing.assert_allclose(table[[*SUMMARIES, "p_best"]], summarised(rhos), atol=1e-12)


@pytest.mark.parametrize("noise", ["se", "listeners", "stimuli"])
def test_many_metrics_with_scattered_gaps_share_their_wins_rightly(noise):
    """More metrics than one batch holds, half of them with gaps, and the best has a twin in the last batch."""
    rng = np.random.default_rng(20)
    scores = rated(rng.normal(size=(9, 14)).round() + np.arange(14) / 3)
    y = scores.table["score"].to_numpy()
    x = y[:, None] + rng.normal(size=(14, 600))
    x[:, ::2][rng.random((14, 300)) < 0.15] = np.nan
    x[:, 1], x[:, 599] = y, -y
    metrics = metrics_from(x)
    table = pc.monte_carlo(scores, metrics, 1100, noise=noise).table
    rhos = pc.rho_draws(scores, metrics, table.index, 1100, noise=noise).to_numpy()
    np.testing.assert_allclose(table[[*SUMMARIES, "p_best"]], summarised(rhos), atol=1e-12)
    assert table.loc["1", "p_best"] == pytest.approx(table.loc["599", "p_best"])
    last = drawn(scores, metrics, noise, 1100)[-1]
    for (_, kept, x, y), turn, rho in zip(pairs_of(scores, metrics), table["direction"], rhos[-1], strict=True):
        pair = (x.repeat(last[kept]), y.repeat(last[kept])) if noise == "stimuli" else (x, last[kept])
        assert rho == pytest.approx(turn * slow_rho(*pair), abs=1e-12)


@pytest.mark.parametrize("noise", ["se", "sd", "correlated", "larger jury"])
def test_mean_agrees_with_the_closed_form(noise):
    rng = np.random.default_rng(8)
    scores, metrics = pool(8, se=rng.uniform(0.1, 0.5, 16))
    y, covariance = scores.table["score"].to_numpy(), np.diag(scores.table["sd" if noise == "sd" else "se"] ** 2)
    arguments = {"noise": "sd" if noise == "sd" else "se"}
    if noise == "correlated":
        root = (rng.normal(size=(16, 3)) + 3) / 2
        covariance = root @ root.T
        scores = scores_from(y, np.sqrt(np.diag(covariance)), covariance=covariance)
    if noise == "larger jury":
        covariance, arguments["listeners"] = covariance / 4, 80
    variance = np.add.outer(np.diag(covariance), np.diag(covariance)) - 2 * covariance + np.eye(16)
    expected_ranks = 0.5 + stats.norm.cdf(np.subtract.outer(y, y) / np.sqrt(variance)).sum(axis=1)
    table = pc.monte_carlo(scores, metrics, 400_000, **arguments).table
    expected = expected_ranks @ stats.zscore(stats.rankdata(metrics.table, axis=0)) / 16 / np.arange(16).std()
    np.testing.assert_allclose(table["mean"] * table["direction"], expected, atol=0.0015)


def test_shifts_are_independent_and_normal():
    shifts = drawn(scores_from([0, 0, 1], se=1), metrics_from({"m": [1, 2, 3]}), "se", 100_001) - [0, 0, 1]
    assert stats.kstest(shifts.ravel(), "norm").pvalue > 0.01
    assert np.mean(abs(shifts) > 3) == pytest.approx(2 * stats.norm.sf(3), rel=0.15)
    np.testing.assert_allclose(np.corrcoef(np.hstack([shifts, shifts**2]).T), np.eye(6), atol=0.02)


def test_resampling_stimuli_agrees_with_pymccorrelation():
    peer = pytest.importorskip("pymccorrelation")
    scores, metrics = pool(9, n=30, m=1)
    x, y = metrics.table["0"].to_numpy(), scores.table["score"].to_numpy()
    theirs = peer.pymccorrelation(x, y, Nboot=600, coeff="spearmanr", return_dist=True)[2]
    ours = pc.rho_draws(scores, metrics, ["0"], noise="stimuli")["0"] * np.sign(slow_rho(x, y))
    # The peer cannot be seeded, so the test may fail by chance only once in a million runs.
    assert stats.ks_2samp(ours, theirs).pvalue > 1e-6


def test_whole_listeners_are_resampled():
    """Listeners who differ only by an offset never change the order, however wide the standard errors are."""
    scores = rated(np.arange(6.0) + np.arange(0, 80, 10)[:, None])
    metrics = metrics_from({"m": range(6)})
    assert pc.monte_carlo(scores, metrics, noise="listeners").table.loc["m", "min"] == 1
    assert pc.monte_carlo(scores, metrics, noise="se").table.loc["m", "p05"] < 0


def test_resampled_juries_can_tie_stimuli():
    """A jury of two from these three holds the dissenter never, once or twice."""
    scores = rated(np.array([[0.1, 0.7, 3], [0.1, 0.7, 3], [0.7, 0.1, 3]]))
    rhos = pc.rho_draws(scores, metrics_from({"m": [1, 2, 3]}), ["m"], 20_000, noise="listeners")["m"]
    shares = rhos.round(4).value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({1.0: 4 / 9, 0.866: 4 / 9, 0.5: 1 / 9}, abs=0.015)


def test_jury_size_of_counted_pairs():
    names = pd.CategoricalDtype(list("abc"))
    table = {
        "listener": "all",
        "a": list("abac"),
        "b": list("bacb"),
        "wins_a": [4.0, 2, 7, 5],
        "wins_b": [3.0, 1, 3, 5],
    }
    table = pd.DataFrame(table).astype({"listener": "category", "a": names, "b": names})
    assert jury_size(score(Pairs(table, anonymous=True))) == 10


def test_no_spread_gives_plain_spearman_and_ties_stay_tied():
    result = pc.monte_carlo(scores_from([1, 2, 2, 3], se=0), metrics_from({"m": [4, 3, 2, 1]}))
    assert result.table.loc["m", SUMMARIES].tolist() == pytest.approx([slow_rho([1, 2, 2, 3], range(4))] * 4, abs=1e-13)
    assert "spread of 0" in result.notes[0]


def test_an_unknown_spread_is_never_certainty():
    metrics = metrics_from({"m": [1, 2, 3]})
    with pytest.raises(DataError, match=r"standard errors.*“stimuli”"):
        pc.monte_carlo(scores_from([1, 2, 3], se=np.nan), metrics)
    result = pc.monte_carlo(scores_from([1, 2, 3], se=[0.1, 0.1, np.nan], n=100), metrics)
    assert result.table.loc["m", "p05"] < 1
    assert "“s2”" in result.notes[0]


def test_equal_orders_share_the_credit_and_undefined_metrics_get_none():
    x = np.array([1.0, 2, 3, 5, 4])
    metrics = metrics_from({"a": x, "b": -np.exp(x), "c": [3, 1, 5, 2, 4], "flat": [1] * 5})
    ranked = pc.monte_carlo(scores_from(range(5), se=0.01), metrics).ranked()
    assert ranked["p_best"].to_dict() == pytest.approx({"a": 0.5, "b": 0.5, "c": 0, "flat": np.nan}, nan_ok=True)
    assert ranked.index[-1] == "flat"


def test_the_seed_alone_sets_the_draws():
    scores, metrics = pool(10)
    first, again, other = (pc.monte_carlo(scores, metrics, seed=seed).table for seed in (1, 1, 2))
    rescaled = pc.monte_carlo(scores_from(scores.table["score"] * 20 + 7, se=6), metrics, seed=1).table
    alone = pc.monte_carlo(scores, metrics_from(metrics.table[["3"]]), seed=1).table
    assert first.equals(again)
    assert first.equals(rescaled)
    assert not first.equals(other)
    assert alone[SUMMARIES].equals(first.loc[["3"], SUMMARIES])


def test_memory_holds_only_the_tail():
    scores, metrics = pool(11, m=500)
    pc.monte_carlo(scores, metrics, 10)
    tracemalloc.start()
    pc.monte_carlo(scores, metrics, 100_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.5 * 500 * 100_000


@pytest.mark.parametrize(
    "arguments",
    [
        {"draws": 0},
        {"draws": -5},
        {"draws": 10**7},
        {"draws": 2.5},
        {"seed": -1},
        {"seed": None},
        {"noise": "pink"},
        {"noise": "listeners"},
        {"listeners": 0},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(DataError):
        pc.monte_carlo(*pool(12), **arguments)


def test_head_to_head_counts_ties_as_half():
    chances = pc.head_to_head(pd.DataFrame({"a": [0.9, 0.8, 0.7, 0.9], "b": [0.8, 0.8, 0.8, 0.1]}))
    assert chances.to_numpy().tolist() == [[0.5, 0.625], [0.375, 0.5]]


def test_settling_ends_at_the_full_run_and_the_minimum_only_falls():
    scores, metrics = pool(13)
    settling = pc.settling(pc.rho_draws(scores, metrics, ["2"])["2"])
    expected = pc.monte_carlo(scores, metrics).table.loc["2", ["min", "p05"]]
    assert settling.loc[5000].tolist() == pytest.approx(expected.tolist(), abs=1e-12)
    assert settling["min"].is_monotonic_decreasing


def test_rank_ranges_show_the_unsettled_orders():
    ranges = pc.rank_ranges(scores_from([0, 5, 5.1, 9, 9], se=[0.3, 0.3, 0.3, 0, 0]), metrics_from({"m": range(5)}))
    assert ranges.index.tolist() == ["s3", "s4", "s2", "s1", "s0"]
    assert ranges[["rank", "low", "high"]].to_numpy().tolist() == [[1.5] * 3, [1.5] * 3, [3, 3, 4], [4, 3, 4], [5] * 3]
