from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import percepcore.measures as pc
from percepcore.data import DataError
from tests.measures.made import KINDS, metrics_from, pairs_of, pool, scores_from, stimuli


@pytest.mark.parametrize("subset", ["all", "discriminative", "generative"])
def test_singing_voice_equals_scipy(reference, subset):
    data = pd.read_csv(reference / "singing-voice" / "gensvs_eval_data.csv")
    expected = pd.read_csv(reference / "singing-voice" / "expected_correlations_scipy.csv", index_col="metric")
    expected = expected[expected["subset"] == subset]
    scores = scores_from(data["DMOS"], info=data[["model_type"]].set_axis(stimuli(len(data))))
    where = None if subset == "all" else {"model_type": subset}
    table = pc.compare(scores, metrics_from(data[expected.index]), where=where).table
    np.testing.assert_allclose(table[["n", "pearson", "spearman"]], expected[["n", "pearson", "spearman"]], atol=1e-9)


def test_worked_errors():
    scores = scores_from([10, 20, 30, 40], se=[1, 1, 2, 0])
    row = pc.compare(scores, metrics_from({"m": [13, 19, 24, 40]}), "none").table.loc["m"]
    assert row["rmse"] == pytest.approx(np.sqrt((9 + 1 + 36) / 4))
    assert row["rmse_star"] == pytest.approx(np.sqrt((1 + 4) / 4))
    assert row["outlier_ratio"] == 0.5


@pytest.mark.parametrize("kind", KINDS)
def test_every_column_equals_the_slow_way(kind):
    scores, metrics = pool(1, n=24, **kind)
    table = pc.compare(scores, metrics, extras=["kendall"]).table
    for name, _, x, y in pairs_of(scores, metrics):
        n, errors = len(x), y - np.polyval(np.polyfit(x, y, 1), x)
        r, outliers = stats.pearsonr(x, y), stats.binomtest(int((abs(errors) > 0.6).sum()), len(x))
        expected = {
            "n": n,
            "rmse": np.sqrt(errors @ errors / (n - 2)),
            "rmse_star": np.sqrt((np.maximum(abs(errors) - 0.6, 0) ** 2).sum() / (n - 2)),
            "rmse_low": np.sqrt(errors @ errors / stats.chi2.ppf(0.975, n - 2)),
            "rmse_high": np.sqrt(errors @ errors / stats.chi2.ppf(0.025, n - 2)),
            "pearson": r.statistic,
            "pearson_low": r.confidence_interval().low,
            "pearson_high": r.confidence_interval().high,
            "spearman": stats.spearmanr(x, y).statistic,
            "kendall": stats.kendalltau(x, y).statistic,
            "outlier_ratio": outliers.statistic,
            "outlier_ratio_low": outliers.proportion_ci(method="wilson").low,
            "outlier_ratio_high": outliers.proportion_ci(method="wilson").high,
        }
        assert table.loc[name, list(expected)].to_dict() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shared", [0.0, 0.05])
def test_aucs_equal_scikit_learn(kind, shared):
    scores, metrics = pool(2, **kind)
    if shared:
        scores = scores_from(scores.table["score"], covariance=np.full((16, 16), shared) + np.eye(16) * (0.09 - shared))
    table = pc.compare(scores, metrics, extras=["auc"]).table
    for name, _, x, y in pairs_of(scores, metrics):
        x = x * np.sign(stats.spearmanr(x, y).statistic)
        dx, dy = np.array([(x[i] - x[j], y[i] - y[j]) for i, j in combinations(range(len(x)), 2)]).T
        differ = 2 * stats.norm.sf(abs(dy) / np.sqrt(2 * (0.09 - shared))) < 0.05
        better = roc_auc_score(np.r_[dy[differ], -dy[differ]] > 0, np.r_[dx[differ], -dx[differ]])
        assert table.loc[name, "auc_different"] == pytest.approx(roc_auc_score(differ, abs(dx)), abs=1e-12)
        assert table.loc[name, "auc_better"] == pytest.approx(better, abs=1e-12)


def test_a_random_metric_cannot_tell_different_from_similar():
    rng = np.random.default_rng(0)
    table = pc.compare(scores_from(rng.normal(size=16)), metrics_from(rng.normal(size=(16, 300))), extras=["auc"]).table
    assert table["auc_different"].mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("mapping", ["none", "linear", "cubic", "logistic"])
def test_undefined_metrics_have_a_reason_and_no_number(mapping):
    nan = np.nan
    given = {
        "good": [1, 3, 2, 5, 4, 7],
        "flat": [0.3, 0.1 + 0.2] * 3,
        "two": [1, 2, nan, nan, nan, nan],
        "empty": [nan] * 6,
        "on ties": [1, 2, 3, nan, nan, nan],
    }
    result = pc.compare(scores_from([1, 1, 1, 2, 3, 4]), metrics_from(given), mapping, extras=["kendall", "auc"])
    assert result.table["n"].tolist() == [6, 6, 2, 0, 3]
    assert result.table.iloc[1:].drop(columns=["n", "undefined"]).isna().all(axis=None)
    assert (result.table["undefined"] != "").tolist() == [False, True, True, True, True]
    assert "the same value for every stimulus: 1 metric (“flat”)" in " ".join(result.notes)
    assert result.ranked().index[0] == "good"


def test_a_winner_on_fewer_stimuli_is_remarked():
    metrics = metrics_from({"few": [1, 2, 3, np.nan, np.nan], "all": [1, 3, 2, 4, 5]})
    for analysis in (pc.compare, pc.monte_carlo):
        assert "“few” leads on only 3 stimuli" in analysis(scores_from(range(5), se=0.01), metrics).notes[-1]


def test_lower_is_better_keeps_its_sign_and_leads():
    ranked = pc.compare(scores_from(range(5)), metrics_from({"up": [1, 3, 2, 4, 5], "down": [5, 4, 3, 2, 1]})).ranked()
    assert ranked["pearson"].to_dict() == pytest.approx({"down": -1, "up": 0.9})
    assert ranked.index[0] == "down"


@pytest.mark.parametrize("mapping", ["linear", "cubic", "logistic"])
@pytest.mark.parametrize(("factor", "offset"), [(1e-200, 0), (1e200, 0), (-3, 1e6)])
def test_units_do_not_matter(mapping, factor, offset):
    scores, metrics = pool(3, gaps=0.1)
    plain = pc.compare(scores, metrics, mapping).table
    other = scores_from(scores.table["score"] * 20 + 50, se=6)
    scaled = pc.compare(other, metrics_from(metrics.table * factor + offset), mapping).table
    np.testing.assert_allclose(scaled["rmse"], 20 * plain["rmse"], rtol=1e-5)
    np.testing.assert_allclose(scaled["pearson"], np.sign(factor) * plain["pearson"], rtol=1e-5)


def test_scores_without_a_spread_keep_the_other_measures():
    result = pc.compare(scores_from([1, 2, 4, 3], se=np.nan), metrics_from({"m": [1, 2, 3, 4]}), extras=["auc"])
    row = result.table.loc["m"]
    assert row["spearman"] == pytest.approx(0.8)
    assert row[["rmse_star", "outlier_ratio", "auc_different", "auc_better"]].isna().all()
    assert "no 95% intervals" in result.notes[0]


@pytest.mark.parametrize(
    ("y", "x", "arguments", "message"),
    [
        ([1, 1, 1], [1, 2, 3], {}, "same score"),
        ([1, 2, 3], [1, 1, 1], {}, "same value for every stimulus"),
        ([1, 2], [1, 2], {}, "At least 3"),
        ([1, 2, 3], [1, 2, 3], {"mapping": "spline"}, "“logistic”"),
        ([1, 2, 3], [1, 2, 3], {"where": {"kind": "a"}}, "“kind”"),
    ],
)
def test_bad_input_names_its_cause(y, x, arguments, message):
    with pytest.raises(DataError, match=message):
        pc.compare(scores_from(y), metrics_from({"m": x}), **arguments)
