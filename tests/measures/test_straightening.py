import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import percepcore.measures as pc
from tests.measures.made import metrics_from, scores_from

RNG = np.random.default_rng(19)
TRUTH = RNG.uniform(0.5, 5, 40)
Y = TRUTH + 0.05 * RNG.normal(size=40)


def straighten(x, y=Y):
    return pc.straighten(scores_from(y), metrics_from({"m": x}), "m")


@pytest.mark.parametrize(
    ("bend", "cure"),
    [(np.exp, "log"), (np.square, "sqrt"), (np.sqrt, "square"), (np.reciprocal, "reciprocal"), (np.negative, None)],
)
def test_the_inverse_is_suggested(bend, cure):
    result = straighten(bend(TRUTH))
    assert (result.suggested, result.curved) == (cure, cure is not None)


def test_held_out_error_and_curvature_equal_the_slow_way():
    x = np.where(np.arange(40) % 9 == 0, np.nan, TRUTH**1.05)
    result, y, x = straighten(x), Y[~np.isnan(x)], x[~np.isnan(x)]
    held_out = cross_val_predict(LinearRegression(), np.log(x)[:, None], y, cv=LeaveOneOut())
    assert result.table.loc["log", "held_out_rmse"] == pytest.approx(np.sqrt(np.mean((held_out - y) ** 2)))
    coefficients, covariance = np.polyfit(x, y, 2, cov=True)
    assert result.p_value == pytest.approx(2 * stats.t.sf(abs(coefficients[0]) / covariance[0, 0] ** 0.5, len(x) - 3))


def test_a_transform_must_suit_the_whole_range():
    assert straighten(np.exp(TRUTH) - 20).table["held_out_rmse"].dropna().index.tolist() == ["none", "square"]


@pytest.mark.parametrize("x", [[1, 2, 3], [0, 0, 0, 0, 1], [1, 2, 3, 4, 5]])
def test_too_few_values_or_a_perfect_line_suggest_nothing(x):
    result = straighten(x, np.arange(len(x)))
    assert (result.suggested, result.curved) == (None, False)
