"""The pages "Sparse model builder" and "Predict"."""

import numpy as np
import pytest

import percepcore as pc
from percepcore.examples import jury_example
from percepcore.sparse import model_from_json
from percepcore.study.reading import metrics_of
from percepcore.study.scoring import scores_of
from percepcore.study.study import Study
from percepcore.views import model as view
from percepcore.views import predict
from tests.pages import click, drop, open_page, study_in, texts
from tests.studies import ratings_and_metrics, study_of

RATINGS, METRICS = ratings_and_metrics(24, listeners=12, metrics=6)
STUDY = study_of(RATINGS, METRICS)
NEW = "stimulus,metric 0,metric 1,metric 2,metric 3,metric 4,metric 5\nnear,10,10,10,10,10,10\nfar,40,10,10,10,10,10"


def expected(**settings):
    return pc.validate_sparse(scores_of(STUDY), metrics_of(STUDY), **settings)


def test_the_page_shows_the_librarys_verdict_under_its_controls():
    app = open_page("model", STUDY)
    assert texts(app)[0].startswith("A reliable model")
    app.slider(key="model.alpha").set_value(0.5).run()
    app.selectbox(key="model.recipe").select("paper").run()
    verdict = expected(alpha=0.5, recipe="paper")
    assert app.dataframe[0].value.loc["This recipe"].tolist() == [verdict.rmse, verdict.r2]
    assert texts(app, "selectable") == [verdict.model.equation + "."]


def test_noise_gets_no_equation_but_what_would_help():
    noise = RATINGS.assign(rating=np.random.default_rng(1).integers(0, 100, len(RATINGS)))
    app = open_page("model", study_of(noise, METRICS))
    assert texts(app)[0].startswith("No reliable model.")
    assert texts(app, "selectable") == []
    assert "What would help: more stimuli than these 24" in texts(app, "notes")[0]


def test_a_stand_in_takes_its_terms_place():
    study = jury_example()
    term, stand_in = view.verdict_of(study).stand_ins.iloc[0, :2]
    terms = view.verdict_of(view.swap(study, term, stand_in)).model.coefficients
    assert stand_in in terms
    assert term not in terms


def test_choices_about_a_metric_that_is_gone_are_named_and_passed_over():
    section = view.section(STUDY.choose(view.Modelling, include=("gone",)))
    assert section.answer == view.section(STUDY).answer
    assert "“gone” are passed over" in section.notes[-1]


def test_a_table_of_new_stimuli_is_predicted_and_a_far_one_is_marked():
    table = drop(open_page("predict", STUDY), {"new.csv": NEW}).dataframe[0].value
    model = expected().model
    near = model.intercept + 10 * model.coefficients.sum()
    assert table["Prediction"].tolist() == pytest.approx([near, near + 30 * model.coefficients["metric 0"]])
    assert table["Outside"].tolist() == [False, True]


def test_a_kept_model_outlives_the_settings_and_opens_without_the_data():
    app = click(open_page("model", STUDY), "Keep this model")
    (text,) = study_in(app).models
    assert len(predict.models_of(study_in(app).choose(view.Modelling, max_terms=1))) == 2
    alone = drop(open_page("predict", Study()), {"model.json": text, "new.csv": NEW})
    model = model_from_json(text)
    assert alone.dataframe[0].value.loc["near", "Prediction"] == pytest.approx(
        model.intercept + 10 * model.coefficients.sum()
    )


def test_a_slider_moves_the_prediction_by_its_coefficient():
    app = open_page("predict", STUDY)
    slider = next(slider for slider in app.slider if "metric 0" in slider.label)
    slider.set_value(slider.value + 1).run()
    assert f"{expected().model.coefficients['metric 0']:.3g} above that of" in " ".join(texts(app, "heading"))


@pytest.mark.parametrize(("name", "content"), [("model.json", "{}"), ("new.csv", "")])
def test_a_bad_file_is_named_and_changes_nothing(name, content):
    app = drop(open_page("predict", STUDY), {name: content})
    assert name in texts(app, "problem")[0]
    assert study_in(app) is STUDY
