import pytest

import percepcore.measures as pc
from percepcore.data.transforms import with_transforms
from percepcore.examples.ranking import ranking_example
from percepcore.study.reading import metrics_of
from percepcore.study.scoring import scores_of
from percepcore.views.compare_columns import winners


@pytest.fixture(scope="module")
def data():
    study = ranking_example()
    assert study.simulated
    return scores_of(study), metrics_of(study)


@pytest.mark.parametrize("mapping", ["none", "linear"])
def test_the_plain_measures_miss_model_3(data, mapping):
    table = pc.compare(*data, mapping).table
    chosen = {measure: winners(table[measure]).tolist() for measure in ("rmse", "rmse_star", "pearson", "spearman")}
    assert chosen == {"rmse": ["Model 1"], "rmse_star": ["Model 1"], "pearson": ["Model 1"], "spearman": ["Model 2'"]}
    assert table["n"].tolist() == [12] * 3


def test_monte_carlo_finds_model_3_on_at_least_nine_seeds_of_ten(data):
    tables = [pc.monte_carlo(*data, seed=seed).table for seed in range(100)]
    found = [all(winners(table[rule]).tolist() == ["Model 3'"] for rule in ("min", "p05", "max")) for table in tables]
    assert sum(found[:10]) >= 9
    assert sum(found) >= 90


def test_the_suggested_transform_gives_model_3_the_lowest_rmse(data):
    scores, metrics = data
    suggestions = [(name, key) for name in metrics.table if (key := pc.straighten(scores, metrics, name).suggested)]
    assert ("Model 3'", "log") in suggestions
    assert pc.compare(scores, with_transforms(metrics, suggestions)).table["rmse"].idxmin() == "ln(Model 3')"
