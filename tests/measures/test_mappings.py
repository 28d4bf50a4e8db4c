from itertools import product

import numpy as np
import pytest
from scipy.special import expit

import percepcore.measures as pc
from benchmarks import peers_measures as peers
from tests.measures.made import KINDS, metrics_from, pairs_of, pool, scores_from


def squared_error(row):
    return row["rmse"] ** 2 * (row["n"] - 4)


@pytest.mark.parametrize("kind", KINDS)
def test_cubic_equals_constrained_least_squares(kind):
    scores, metrics = pool(4, m=25, **kind)
    result = pc.compare(scores, metrics, "cubic")
    for name, _, x, y in pairs_of(scores, metrics):
        assert squared_error(result.table.loc[name]) == pytest.approx(peers.cubic(x, y, points=1000), rel=1e-5)
        steps = np.diff(result.curve(name, points=500))
        assert (steps >= -1e-12).all() or (steps <= 1e-12).all()


@pytest.mark.parametrize("values", [[0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 5, 5], [0, 1e-3, 2e-3, 3e-3, 4e-3, 1]])
def test_cubic_with_few_levels_or_an_outlier(values):
    y = np.array([1.0, 2, 4, 5, 3, 9])
    row = pc.compare(scores_from(y), metrics_from({"m": values}), "cubic").table.loc["m"]
    assert squared_error(row) == pytest.approx(peers.cubic(np.array(values), y, points=1000), rel=1e-5)


@pytest.mark.parametrize(
    ("mapping", "shape"),
    [
        ("cubic", lambda x: 5 - (x - 1) ** 3),
        ("cubic", lambda x: x**3 + 2 * x),
        ("logistic", lambda x: 1 + 4 * expit(3 * (x - 0.4))),
        ("logistic", lambda x: 90 - 70 * expit(0.8 * (x + 1))),
    ],
)
def test_a_true_curve_is_recovered(mapping, shape):
    x = np.random.default_rng(0).uniform(-3, 3, 30)
    result = pc.compare(scores_from(shape(x)), metrics_from({"m": x}), mapping)
    curve = result.curve("m")
    np.testing.assert_allclose(curve, shape(curve.index.to_numpy()), atol=1e-5)
    assert result.table.loc["m", "pearson"] == pytest.approx(np.sign(shape(3) - shape(-3)))
    assert result.settings["d"] == 4


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_logistic_is_as_good_as_scipy_from_many_starts(gaps):
    rng = np.random.default_rng(5)
    y = rng.uniform(0.05, 0.95, 60)
    noisy = np.log(y / (1 - y))[:, None] + rng.normal(size=(60, 4)) * 0.4
    x = np.hstack([noisy, -noisy, np.exp(noisy / 2), noisy**3])
    x[rng.random(x.shape) < gaps] = np.nan
    scores, metrics = scores_from(y), metrics_from(x)
    table = pc.compare(scores, metrics, "logistic").table
    for name, _, x, y in pairs_of(scores, metrics):
        best = peers.logistic(x, y, product([0.5, 2, 6], [-1, 0, 1]))
        assert squared_error(table.loc[name]) == pytest.approx(best, rel=1e-4)


def test_four_parameters_need_five_stimuli():
    result = pc.compare(scores_from([1, 2, 4, 3]), metrics_from({"m": [1, 2, 3, 4]}), "cubic")
    assert np.isnan(result.table.loc["m", "rmse"])
    assert "needs more than 4 stimuli" in result.notes[0]
