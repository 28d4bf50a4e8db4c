from dataclasses import replace

import numpy as np
import pytest

import percepcore as pc
from benchmarks.simulated_sparse import Scenario, as_study
from percepcore.sparse.recipe import Recipe
from percepcore.sparse.selection import pose, select
from tests.sparse.made import converged, linear

RECIPES = ["refit", "paper"]


def test_the_papers_cross_validation_equals_the_obvious_loop():
    x, y = Scenario("", 24, 15).draw(seed=0)
    found = select(pose(*as_study(x, y), Recipe(0.66, 6, recipe="paper"))[1], np.random.default_rng(0))
    assert found.held.shape == (1, 8, 24) and (found.held.sum(axis=1) == 1).all()
    errors = []
    for penalty in found.path.penalties:
        fits = [(held, *converged(x[~held], y[~held], penalty, 0.66)) for held in found.held[0]]
        errors.append(sum(((y[held] - b0 - x[held] @ b) ** 2).sum() for held, b0, b in fits) / 24)
    np.testing.assert_allclose(found.error, errors, rtol=1e-8)
    assert found.step == np.argmin(errors)
    beyond = found.path.penalties[-1] ** 2 / found.path.penalties[-2]
    assert np.count_nonzero(found.path.betas[-1]) <= 6 < np.count_nonzero(converged(x, y, beyond, 0.66)[1])


@pytest.mark.parametrize("alpha", [1, 0.66, 0.33])
def test_the_refit_finds_an_exact_law(alpha):
    model = pc.fit_sparse(*as_study(*linear(noise=0)), alpha)
    assert model.coefficients.to_dict() == pytest.approx({"m0": 2, "m1": -1})
    assert model.intercept == pytest.approx(5)


def test_the_refit_is_least_squares_with_a_light_ridge():
    x, y = linear()
    model = pc.fit_sparse(*as_study(x, y), max_terms=2)
    z = (x[:, :2] - x[:, :2].mean(axis=0)) / x[:, :2].std(axis=0)
    unexplained = np.linalg.lstsq(z, y - y.mean())[1][0] / (30 * y.var())
    ridge = 2 * 2 * unexplained / (30 - 2 - 1)
    expected = np.linalg.solve(z.T @ z / 30 + ridge * np.eye(2), z.T @ y / 30) / x[:, :2].std(axis=0)
    np.testing.assert_allclose(model.coefficients[["m0", "m1"]], expected)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("alpha", [1, 0.33, 0])
@pytest.mark.parametrize("seed", range(4))
def test_units_change_no_selection_and_no_prediction(seed, alpha, recipe):
    x, y = Scenario("").draw(seed)
    rng = np.random.default_rng(seed)
    gains = 10 ** rng.uniform(-6, 6, 141) * rng.choice([-1, 1], 141)
    plain, rescaled = as_study(x, y), as_study((x + rng.normal(0, 100, 141)) * gains, 7 - 1000 * y)
    first, second = (pc.fit_sparse(*study, alpha, recipe=recipe) for study in (plain, rescaled))
    assert set(first.coefficients.index) == set(second.coefficients.index)
    assert first.penalty == pytest.approx(second.penalty)
    np.testing.assert_allclose(7 - 1000 * first.predict(plain[1]), second.predict(rescaled[1]), atol=1e-5)


def test_the_seed_settles_the_result():
    study = Scenario("", noise=0.4).study(seed=0)
    penalties = [[pc.fit_sparse(*study, recipe="paper", seed=seed).penalty for seed in range(6)] for _ in range(2)]
    assert penalties[0] == penalties[1] and len(set(penalties[0])) > 1


def test_stimuli_join_by_name():
    scores, metrics = as_study(*linear())
    model = pc.fit_sparse(scores, replace(metrics, table=metrics.table.iloc[::-1]))
    assert model.equation == pc.fit_sparse(scores, metrics).equation


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("alpha", [1, 0.4])
@pytest.mark.parametrize("seed", range(10))
def test_every_constraint_holds(seed, alpha, recipe):
    scores, metrics = Scenario("", 20, 30).study(seed)
    rng = np.random.default_rng(seed)
    free = pc.fit_sparse(scores, metrics, alpha, recipe=recipe).coefficients
    banned = list(free.index[:1])
    included, *signed = (str(name) for name in rng.permutation(metrics.table.columns.difference(banned))[:20])
    signs, limit = {name: rng.choice([-1, 1]) for name in signed}, rng.integers(1, 6)
    model = pc.fit_sparse(scores, metrics, alpha, limit, recipe=recipe, include=included, exclude=banned, signs=signs)
    found = model.coefficients
    assert included in found and not set(banned) & set(found.index) and len(found) <= limit
    assert all(found.get(name, 0) * sign >= 0 for name, sign in signs.items())


def test_an_included_term_that_pulls_against_its_sign_is_reported():
    model = pc.fit_sparse(*as_study(*linear()), include="m1", signs={"m1": 1})
    assert "m1" not in model.coefficients and "coefficient of 0: “m1”" in model.notes[-1]


def test_a_band_gives_way_to_a_standard_metric_only_if_that_does_as_well():
    x, _ = linear(stimuli=20, metrics=4)
    noise = np.random.default_rng(1).normal(size=20)
    x[:, 1] = x[:, 0] + 0.01 * noise
    names = ["Loudness", "Level at 1 kHz", "Sharpness", "Level at 2 kHz"]

    def terms(y, audio=True, **more):
        scores, metrics = as_study(x, y)
        metrics = replace(
            metrics, table=metrics.table.set_axis(names, axis=1), audio={"field": "free"} if audio else {}
        )
        return list(pc.fit_sparse(scores, metrics, max_terms=1, **more).coefficients.index)

    y = x[:, 0] + 0.3 * noise
    assert terms(y) == ["Loudness"]
    assert terms(y, standard_first=False) == terms(y, audio=False) == terms(y, recipe="paper") == ["Level at 1 kHz"]
    assert terms(x[:, 3] + 0.3 * noise) == ["Level at 2 kHz"]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"alpha": 1.5}, "alpha is “1.5”"),
        ({"alpha": None}, "alpha is “None”"),
        ({"alpha": np.nan}, "alpha is “nan”"),
        ({"max_terms": 0}, "max_terms is “0”"),
        ({"folds": 2.5}, "folds is “2.5”"),
        ({"recipe": "best"}, "no recipe “best”"),
        ({"transforms": "cube"}, "no transform “cube”"),
        ({"include": "m99"}, "no term called “m99”"),
        ({"only": "m99"}, "no metric called “m99”"),
        ({"include": "m0", "exclude": "m0"}, "both always included and banned"),
        ({"include": ["m0", "m1"], "max_terms": 1}, "2 terms are always included"),
        ({"signs": {"m0": 0}}, "Give \\+1 or -1"),
        ({"signs": {"m0": 1}, "alpha": 0}, "at alpha 0"),
        ({"groups": "vehicle"}, "no column “vehicle”"),
        ({"groups": {f"s{i}": i % 2 for i in range(30)}}, "at least 3"),
        ({"factors": "speed"}, "no column “speed”"),
    ],
)
def test_bad_settings_are_named(asked, message):
    with pytest.raises(pc.DataError, match=message):
        pc.fit_sparse(*as_study(*linear()), **asked)


def test_data_that_cannot_give_a_model_is_refused():
    x, y = linear()
    for study, message in [
        (as_study(x[:4], y[:4]), "At least 5"),
        (as_study(x, np.full(30, 0.1)), "the same score"),
        (as_study(np.ones((30, 2)), y), "No term is left"),
    ]:
        with pytest.raises(pc.DataError, match=message):
            pc.fit_sparse(*study)
