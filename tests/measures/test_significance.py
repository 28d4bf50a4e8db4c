import numpy as np
import pytest
from scipy import stats

import percepcore.measures as pc
from benchmarks.quality_measures import lucky, separated
from tests.measures.made import KINDS, metrics_from, pairs_of, pool, scores_from


def with_correlations(first, second, between, n):
    """Scores and two metrics whose sample correlations are exactly these."""
    noise = np.random.default_rng(0).normal(size=(n, 3))
    basis = np.linalg.qr(noise - noise.mean(axis=0)).Q
    y, a, b = np.linalg.cholesky([[1, first, second], [first, 1, between], [second, between, 1]]) @ basis.T
    return scores_from(y), metrics_from({"a": a, "b": b})


def williams(a, b, y):
    matrix, n = np.corrcoef([y, a * np.sign(np.corrcoef(a, y)[0, 1]), b * np.sign(np.corrcoef(b, y)[0, 1])]), len(y)
    r12, r13, r23 = matrix[0, 1], matrix[0, 2], matrix[1, 2]
    below = 2 * (n - 1) / (n - 3) * np.linalg.det(matrix) + (r12 + r13) ** 2 / 4 * (1 - r23) ** 3
    return min(2 * stats.t.sf((r12 - r13) * np.sqrt((n - 1) * (1 + r23) / below), n - 3), 1)


@pytest.mark.parametrize("sign", [1, -1])
def test_williams_worked_value(sign):
    ties = pc.tied_for_best(pc.compare(*with_correlations(0.95, sign * 0.88, sign * 0.95, 16)))
    assert ties["p_value"].to_dict() == pytest.approx({"a": 1, "b": 0.021}, abs=5e-4)
    assert ties["tied"].tolist() == [True, False]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("by", ["pearson", "spearman", "rmse"])
def test_pairs_are_tested_on_shared_stimuli_and_corrected(kind, by):
    scores, metrics = pool(14, n=40, **kind)
    ties = pc.tied_for_best(pc.compare(scores, metrics, "none"), by)
    table, raw = metrics.table.assign(y=scores.table["score"]), []
    for name in ties.index[1:]:
        shared = table[[ties.index[0], name, "y"]].dropna()
        if by == "spearman":
            shared = shared.rank().apply(stats.zscore)
            shared *= np.sign(shared.corrwith(shared["y"]))
        a, b, y = shared.to_numpy().T
        paired = stats.ttest_rel((a - y) ** 2, (b - y) ** 2, alternative="less")
        raw.append(williams(a, b, y) if by == "pearson" else 2 * paired.pvalue)
    holm = [min(1, max(q * sum(r >= q for r in raw) for q in raw if q <= p)) for p in raw]
    np.testing.assert_allclose(ties["p_value"].iloc[1:], holm, rtol=1e-7)


@pytest.mark.parametrize("by", ["pearson", "spearman", "rmse", "rmse_star"])
def test_copies_of_the_leader_are_tied_with_it(by):
    scores, metrics = pool(15, m=1)
    x = metrics.table["0"]
    assert pc.tied_for_best(pc.compare(scores, metrics_from({"a": x, "b": 3 - x / 7, "c": x})), by)["tied"].all()


@pytest.mark.parametrize("by", ["pearson", "spearman"])
def test_equal_metrics_are_separated_about_one_time_in_twenty(by):
    assert 0.02 < separated(400, by=by) < 0.08


@pytest.mark.parametrize(("n", "by", "mapping"), [(16, "spearman", "linear"), (8, "pearson", "cubic")])
def test_equal_and_very_good_metrics_are_not_separated_too_often(n, by, mapping):
    """Williams' test as published does so 17% of the time on these ranks, and 12% after these curves."""
    assert separated(400, n, by, mapping, errors=(0, 0.2)) < 0.1


def test_random_metrics_pass_the_luck_line_about_one_time_in_twenty():
    assert 0.02 < lucky(400, gaps=0.15) < 0.08


@pytest.mark.parametrize("by", ["pearson", "spearman"])
def test_luck_line_of_independent_metrics_has_a_closed_form(by):
    rng = np.random.default_rng(16)
    luck = pc.luck_line(scores_from(rng.normal(size=100)), metrics_from(rng.normal(size=(100, 200))), by)
    t = stats.t.isf((1 - 0.95 ** (1 / 200)) / 2, 98)
    assert luck["line"].iloc[0] == pytest.approx(t / np.sqrt(98 + t**2), abs=0.012)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("by", "peer"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
def test_luck_is_measured_as_the_table_is(kind, by, peer):
    scores, metrics = pool(17, **kind)
    expected = [abs(peer(x, y).statistic) for _, _, x, y in pairs_of(scores, metrics)]
    np.testing.assert_allclose(pc.luck_line(scores, metrics, by)["strength"], expected, atol=1e-12)


def test_a_metric_with_three_values_does_not_hide_a_good_one():
    y = np.arange(16.0)
    metrics = metrics_from({"few": np.where(y < 3, y, np.nan), "good": y + 4 * np.sin(y)})
    assert pc.luck_line(scores_from(y), metrics)["passes"].to_dict() == {"few": False, "good": True}


def test_noise_ceiling_is_what_the_truth_reaches():
    rng = np.random.default_rng(18)
    truth = rng.normal(size=4000)
    y = truth + 0.5 * rng.normal(size=4000)
    assert pc.noise_ceiling(scores_from(y, se=0.5)) == pytest.approx(np.corrcoef(y, truth)[0, 1], abs=0.01)
    assert pc.noise_ceiling(scores_from([1, 2, 3], se=9)) == 0
    assert np.isnan(pc.noise_ceiling(scores_from([1, 2, 3], se=np.nan)))
