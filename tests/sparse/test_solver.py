import hashlib
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import percepcore as pc
from benchmarks.simulated_sparse import Scenario, as_study
from percepcore.sparse import solver, walker
from percepcore.sparse.paths import Net, Rules, standardised
from tests.sparse.made import converged, linear, slopes_of

ALPHAS = [1.0, 0.66, 0.33]


def free(terms, alpha, limit=10):
    return Rules(alpha, limit, False, np.ones(terms), np.zeros(terms))


def assert_agrees(x, y, alpha):
    scores, metrics = as_study(x, y)
    model = pc.fit_sparse(scores, metrics, alpha, recipe="paper")
    intercept, slopes = converged(x, y, model.penalty, alpha)
    assert 0 < len(model.terms) <= 10
    np.testing.assert_allclose(slopes_of(model, metrics), slopes, atol=1e-6, rtol=0)
    assert model.intercept == pytest.approx(intercept, abs=1e-6)


@pytest.mark.parametrize("alpha", ALPHAS)
@pytest.mark.parametrize("size", [(16, 141), (60, 20), (120, 400)])
def test_the_papers_recipe_equals_converged_scikit_learn(size, alpha):
    assert_agrees(*Scenario("", *size).draw(seed=1), alpha)


@pytest.mark.parametrize("alpha", ALPHAS)
def test_and_on_the_very_collinear_visqol_bands(reference, alpha):
    stem = f"{reference}/visqol-bands/training_mat_tcdaudio14_aacvopus15"
    assert_agrees(np.loadtxt(f"{stem}_fvnsims.txt", delimiter=","), np.loadtxt(f"{stem}_moslqs.txt"), alpha)


@pytest.mark.parametrize("alpha", ALPHAS)
def test_duplicate_columns_give_the_model_of_the_table_without_them(alpha):
    x, y = linear()
    scores, metrics = as_study(np.column_stack([x, x[:, 0], 3 - 2 * x[:, 1]]), y)
    model = pc.fit_sparse(scores, metrics, alpha, recipe="paper")
    np.testing.assert_allclose(slopes_of(model, metrics), [*converged(x, y, model.penalty, alpha)[1], 0, 0], atol=1e-6)
    assert "Left out as copies of other terms: 2 terms (“m8” and “m9”)." in model.notes


@pytest.mark.parametrize("alpha", [1.0, 0.5, 0.05])
@pytest.mark.parametrize("seed", range(8))
def test_every_step_is_optimal_with_duplicate_and_exactly_collinear_columns(seed, alpha):
    x, y = Scenario("", 14, 12).draw(seed)
    x = np.column_stack([x, x[:, :4], x[:, :4] + x[:, 4:8], np.ones(14)])
    path = Net(x, free(21, alpha, limit=21)).path(y)
    z, target = standardised(x)[0], (y - y.mean()) / y.std()
    assert len(path.penalties) == walker.GRID_STEPS
    assert not path.betas[0].any() and path.betas[1].any()
    for penalty, beta in zip(path.penalties, path.betas, strict=True):
        pull = z.T @ (target - z @ beta) / 14 - penalty * (1 - alpha) * beta
        assert np.abs(pull).max() <= penalty * alpha + 1e-9
        np.testing.assert_allclose(pull[beta != 0], penalty * alpha * np.sign(beta[beta != 0]), atol=1e-9)


def test_alpha_0_is_ridge_regression_and_has_no_term_limit():
    x, y = Scenario("", 16, 30).draw(seed=2)
    model = pc.fit_sparse(*as_study(x, y), alpha=0, max_terms=2)
    ridge = Ridge(16 * model.penalty).fit(standardised(x)[0], y)
    np.testing.assert_allclose(slopes_of(model, as_study(x, y)[1]), ridge.coef_ / x.std(axis=0), atol=1e-9)
    assert any("the term limit does not apply" in note for note in model.notes)


@pytest.mark.parametrize("alpha", [1.0, 0.5])
def test_fixed_signs_equal_scikit_learns_positive_fit(alpha):
    x, y = linear()
    scores, metrics = as_study(x, y)
    model = pc.fit_sparse(scores, metrics, alpha, recipe="paper", signs=dict.fromkeys(metrics.table, 1))
    expected = converged(x, y, model.penalty, alpha, positive=True)[1]
    np.testing.assert_allclose(slopes_of(model, metrics), expected, atol=1e-6)


def test_a_full_cache_of_gram_columns_changes_nothing(monkeypatch):
    x, y = Scenario("").draw(seed=3)
    roomy = Net(x, free(141, 1.0)).path(y)
    monkeypatch.setattr(solver, "CACHE_CELLS", 300)
    np.testing.assert_array_equal(Net(x, free(141, 1.0)).path(y).betas, roomy.betas)


def test_the_kernels_file_changes_whenever_what_it_calls_does():
    files = (Path(walker.__file__).with_name(f"{name}.py") for name in ("algebra", "refit", "solver"))
    digest = hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()[:8]
    assert digest in walker.__doc__, f"Write {digest} in walker.py, or numba will go on running the old code."


def test_the_kernel_compiles_for_one_signature():
    x, y = linear()
    frozen = np.asfortranarray(x)
    frozen.flags.writeable = False
    for recipe in ("paper", "refit"):
        pc.validate_sparse(*as_study(frozen, y), 1, recipe=recipe, shuffles=3, resamples=2, only=["m0", "m1"])
    assert len(walker.run.signatures) == 1
