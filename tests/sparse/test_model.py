from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import percepcore as pc
from benchmarks.simulated_sparse import as_study
from tests.sparse.made import DESIGNED, designed, linear


@pytest.fixture(scope="module")
def model():
    x, _ = linear(stimuli=40)
    x[:, 1] = x[:, 0] + 0.3 * (x[:, 1] - 10)
    y = 5 + 2 * x[:, 0] - 4 * x[:, 1] + np.random.default_rng(1).normal(0, 0.1, 40)
    return pc.validate_sparse(*as_study(x, y), max_terms=2, shuffles=19, resamples=0).model


def test_a_prediction_is_the_equation_and_the_sum_of_its_shares(model):
    new = pd.DataFrame({"other": ["a", "b"], " M1": [9.5, 11.0], "m0": [9.0, 11.0]}, ["x", "y"])
    expected = model.intercept + new["m0"] * model.coefficients["m0"] + new[" M1"] * model.coefficients["m1"]
    np.testing.assert_allclose(model.predict(new), expected)
    np.testing.assert_allclose(model.mean_score + model.shares(new).sum(axis=1), expected)


def test_what_the_model_has_not_seen_is_marked_and_a_gap_gives_no_number(model):
    rows = {"usual": (10, 10), "far": (30, 30), "odd": (10.9, 9.1), "gap": (np.nan, 10), "word": ("loud", 10)}
    table = model.assess(pd.DataFrame(rows, ["m0", "m1"]).T)
    assert list(table["outside"]) == [False, True, True, False, False]
    assert list(table["prediction"].isna()) == [False, False, False, True, True]
    starts = ["", "Outside the range seen", "A combination", *["No prediction: no usable value for “m0”"] * 2]
    assert all(map(str.startswith, table["remark"], starts, strict=True)) and not table.loc["usual", "remark"]
    # Student's t for 39 degrees of freedom, from a printed table.
    assert (table["high"] - table["prediction"])["usual"] == pytest.approx(1.685 * model.held_out.rmse, rel=1e-3)


def test_no_fitted_stimulus_is_outside():
    scores, metrics = designed()
    model = pc.fit_sparse(scores, metrics, **DESIGNED)
    table = model.assess(metrics)
    assert not table["outside"].any() and table["low"].isna().all() and "not been validated" in model.cautions[0]
    undefined = model.assess(pd.DataFrame({"level": [-1.0], "A": "low", "B": "low"}))
    assert undefined["remark"].item() == "No prediction: a transform is not defined for these values"


def test_guidance_is_the_effect_of_the_middle_half():
    scores, metrics = designed()
    table = pc.fit_sparse(scores, metrics, **DESIGNED).guidance()
    low, high = metrics.table["level"].quantile([0.25, 0.75])
    assert table["effect"].to_dict() == pytest.approx({"level": 3 * np.log(high / low), "A": 4, "B": 0})


def test_a_missing_column_is_named(model):
    with pytest.raises(pc.DataError, match="needs “m1”"):
        model.predict(pd.DataFrame({"m0": [1.0]}))


def test_sounds_measured_otherwise_are_refused(model):
    calibrated = {"field": "free", "full_scale_db": 100}
    model, metrics = replace(model, audio=calibrated), as_study(*linear())[1]
    assert model.predict(replace(metrics, audio=calibrated | {"full_scale_db": 90})).notna().all()
    for change in ({"field": "diffuse"}, {"full_scale_db": 90, "caveat": "Not calibrated."}):
        with pytest.raises(pc.DataError, match="like=model"):
            model.predict(replace(metrics, audio=calibrated | change))
