from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import percepcore as pc
from benchmarks.simulated_sparse import as_study
from percepcore.data import align
from percepcore.data.transforms import with_transforms
from percepcore.sparse.pool import build_pool
from percepcore.sparse.recipe import Recipe
from tests.sparse.made import DESIGNED, designed, linear


def pool_of(study, **asked):
    return build_pool(align(*study), Recipe(**asked))


@pytest.mark.parametrize(("order", "interactions"), [(1, 0), (2, 6), (3, 10), (4, 11), (9, 11)])
def test_four_factors_have_eleven_interactions(order, interactions):
    pool = pool_of(designed(), interactions=order)
    assert pool.factors == tuple("ABCD") and len(pool.names) == 2 + 4 + interactions
    coded = pool.x[:, 2:]
    np.testing.assert_array_equal(coded.T @ coded, 32 * np.eye(4 + interactions))


def test_transforms_are_tried_where_they_are_defined():
    pool = pool_of(designed(), transforms=DESIGNED["transforms"])
    assert pool.names[6:] == ["ln(level)", "sqrt(level)", "(level)²", "(gappy)²"]
    assert "The logarithm is not defined throughout for 1 metric, and is not tried there." in pool.notes


def test_an_interaction_and_a_logarithm_are_found_and_apply_to_new_stimuli():
    model = pc.fit_sparse(*designed(), **DESIGNED)
    assert model.coefficients.to_dict() == pytest.approx({"ln(level)": 3, "A": 2, "A × B": 1.5})
    new = pd.DataFrame({"level": [np.e, 1], "A": [" HIGH", "low"], "B": ["low", "low"]})
    assert list(model.predict(new)) == pytest.approx([1 + 2 - 1.5 + 3, 1 - 2 + 1.5])


def test_numeric_factors_interact_on_a_coded_scale():
    speed, load = np.array([(a, b) for a in (1000, 2000, 3000) for b in (0, 10, 20, 40)], float).T
    study = as_study(np.column_stack([speed, load]), (speed - 2000) / 1000 * (load - 20) / 20)
    model = pc.fit_sparse(*study, factors=["m0", "m1"], interactions=2)
    assert model.coefficients.to_dict() == pytest.approx({"m0 × m1": 1})
    assert model.predict(pd.DataFrame({"m0": [2500], "m1": [0]})).item() == pytest.approx(-0.5)


def test_a_lone_label_is_a_factor_only_if_named_and_three_levels_never():
    scores, metrics = as_study(*linear())
    info = pd.DataFrame({"kind": ["wet", "dry"] * 15, "maker": list("abc") * 10}, metrics.table.index)
    study = scores, replace(metrics, info=info)
    assert pool_of(study).factors == ()
    assert pool_of(study, factors="kind").input("kind").levels == ("dry", "wet")
    with pytest.raises(pc.DataError, match="“maker” has 3 levels"):
        pool_of(study, factors="maker")


def test_banning_a_factor_or_a_metric_bans_what_is_built_from_it():
    pool = pool_of(designed(), **DESIGNED, exclude=["A", "level"])
    assert pool.names == ["gappy", "B", "C", "D", "B × C", "B × D", "C × D", "(gappy)²"]


def test_constants_copies_and_mostly_empty_terms_are_left_out_and_said():
    x, y = linear(metrics=6)
    x[:, 2], x[:, 3], x[:7, 4], x[:6, 5] = 0.1, 20 - x[:, 0], np.nan, np.nan
    pool = pool_of(as_study(x, y))
    assert pool.left_out == {"m2": "Constant", "m4": "Too many gaps", "m3": "A copy of m0"}
    assert all(any(f"“m{j}”" in note for note in pool.notes) for j in range(2, 6))
    assert pool_of(as_study(x, y), include="m3").copies == {"m0": "m3"}


@pytest.mark.parametrize("recipe", ["refit", "paper"])
def test_a_gap_is_the_mean_and_loses_no_stimulus(recipe):
    x, y = linear()
    x[4, 0] = np.nan
    scores, metrics = as_study(x, y)
    model = pc.fit_sparse(scores, metrics, recipe=recipe, only=["m0", "m1"])
    filled = metrics.table.fillna(metrics.table.mean())
    assert model.stimuli == 30 and "m0" in model.coefficients
    np.testing.assert_allclose(model.predict(metrics), model.predict(filled))
    assert model.assess(metrics).loc["s4", "remark"] == "The mean stands in for “m0”"


def test_a_transformed_column_needs_only_its_metric_later():
    scores, metrics = designed()
    model = pc.fit_sparse(scores, with_transforms(metrics, [("level", "log")]), interactions=2)
    assert set(model.inputs) == {"level", "A", "B"}
    np.testing.assert_allclose(model.predict(metrics), scores.table["score"], atol=1e-6)


def test_too_large_a_pool_is_refused_before_it_is_built():
    scores, metrics = as_study(*linear(metrics=30))
    with pytest.raises(pc.DataError, match="terms in the pool"):
        pc.fit_sparse(scores, metrics, factors=list(metrics.table), interactions=8)
