import pytest

import percepcore as pc
from percepcore.io.export import to_csv
from percepcore.study.reading import metrics_of
from percepcore.study.scoring import scores_of
from percepcore.study.study import Study
from percepcore.views.upload_templates import TEMPLATES
from tests.pages import click, drop, open_page, study_in, texts

RATINGS = (
    "listener,stimulus,rating\np1,proto 7,1\np1,fan,3\np1,pump,5\np1,van,2\np2,proto 7,2\np2,fan,4\np2,pump,5\np2,van,3"
)
METRICS = "stimulus,loudness\nProto_07.wav,1\nFAN.wav,2.5\npump,4\nvan,2\nlorry,9"


def loaded():
    return drop(open_page("upload"), {"ratings.csv": RATINGS, "metrics.csv": METRICS})


def scores_in(app):
    return scores_of(study_in(app)).table["score"].to_dict()


def test_files_replace_the_example_and_near_misses_wait_for_a_click():
    app = loaded()
    assert texts(app)[0].startswith("2 listeners rated 4 stimuli from 1 to 5. There is 1 metric for 3 of them.")
    assert "“lorry”" in texts(app, "notes")[0]
    assert not study_in(app).simulated
    assert "for all of them" in texts(click(app, "Confirm 1 match"))[0]
    assert metrics_of(study_in(app)).table.loc["proto 7", "loudness"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("stimulus,sharpness\nx,1\ny,2\nz,3", "No stimulus name matches"),
        ("stimulus,sharpness\nfan,1\npump,1\nvan,1", "constant"),
        ("stimulus,sharpness\nfan,1\npump,loud\nvan,2\nlorry,3\nbus,4", "“loud”"),
        ("listener,stimulus,rating\np1,fan,1\np1,pump,2\np2,fan,2\np2,pump,3", "only 2 stimuli"),
    ],
)
def test_a_bad_file_is_named_and_leaves_the_study_as_it_was(content, cause):
    app = loaded()
    before = study_in(app)
    assert cause in texts(drop(app, {"bad.csv": content}), "problem")[0]
    assert "bad.csv" in texts(app, "heading")
    assert study_in(app) is before
    assert texts(click(app, "Dismiss"), "problem") == []


def test_a_corrected_file_takes_the_place_of_its_earlier_version():
    app = drop(loaded(), {"ratings.csv": RATINGS.replace("p2,van,3", "p2,van,5")})
    assert scores_in(app)["van"] == 3.5
    assert len(study_in(app).rated.sources) == 2


@pytest.mark.parametrize("together", [True, False])
def test_rounded_predictions_do_not_push_out_the_test(together):
    models = {"models.csv": "stimulus,PEMO,ours,theirs\nproto 7,18,24,3\nfan,55,61,50\npump,72,80,95\nvan,41,35,38"}
    app = open_page("upload")
    for files in [models | {"ratings.csv": RATINGS}] if together else [{"ratings.csv": RATINGS}, models]:
        drop(app, files)
    app.selectbox(key="upload.models.csv.answer").select("Metrics or predictions").run()
    assert scores_in(app)["van"] == 2.5
    assert metrics_of(study_in(app)).table.loc["van"].to_dict() == {"PEMO": 41, "ours": 35, "theirs": 38}


def test_a_doubt_is_a_question_whose_answer_is_used():
    app = drop(open_page("upload", Study()), {"ratings.csv": RATINGS.replace("p2,van,3", "p2,van,99")})
    assert "The rating 99 lies off the scale" in texts(app, "problem")[0]
    app.selectbox(key="upload.ratings.csv.answer").select("It means “no answer”").run()
    assert scores_in(app) == {"proto 7": 1.5, "fan": 3.5, "pump": 5, "van": 2}


def test_attributes_in_columns_switch_without_another_upload():
    rows = [f"p{who},{what},{n + who},{9 - n - who}" for who in (1, 2) for n, what in enumerate(["fan", "pump", "van"])]
    app = drop(open_page("upload"), {"two.csv": "\n".join(["listener,stimulus,rating,annoyance", *rows])})
    assert scores_in(app) == {"fan": 1.5, "pump": 2.5, "van": 3.5}
    app.selectbox(key="upload.two.csv.attribute").select("annoyance").run()
    assert scores_in(app) == {"fan": 7.5, "pump": 6.5, "van": 5.5}


def test_attributes_in_rows_are_asked_about_and_switch_too():
    stimuli, tasks = enumerate(["fan", "pump", "van"]), {"quality": 1, "loudness": 2}
    rows = [f"p{who},{what},{task},{n * tasks[task] + who}" for n, what in stimuli for who in (1, 2) for task in tasks]
    app = drop(open_page("upload"), {"tasks.csv": "\n".join(["listener,stimulus,task,rating", *rows])})
    app.selectbox(key="upload.tasks.csv.answer").select_index(0).run()
    assert scores_in(app) == {"fan": 1.5, "pump": 2.5, "van": 3.5}
    app.selectbox(key="upload.tasks.csv.switch.task").select("loudness").run()
    assert scores_in(app) == {"fan": 1.5, "pump": 3.5, "van": 5.5}


def test_a_columns_role_can_be_changed():
    app = drop(open_page("upload"), {"ratings.csv": RATINGS})
    app.session_state["upload.ratings.csv.open"] = True
    assert app.run().dataframe[0].value["Read as"].tolist() == ["Listener", "Stimulus", "Rating or score"]
    app.multiselect(key="upload.ratings.csv.stimulus").set_value(["listener"]).run()
    assert scores_in(app) == {"p1": 2.75, "p2": 3.5}


def test_pasted_cells_are_read_like_a_file():
    app = open_page("upload")
    app.text_area(key="upload.cells").set_value("Sound\tMean\nfan\t3,5\npump\t1,25\nvan\t4")
    assert scores_in(click(app, "Read the cells")) == {"fan": 3.5, "pump": 1.25, "van": 4}


@pytest.mark.parametrize("title", [title for title in TEMPLATES if title != "Metrics"])
def test_each_template_of_a_test_joins_the_template_of_metrics(title):
    app = drop(open_page("upload"), {f"{name}.csv": to_csv(TEMPLATES[name]) for name in (title, "Metrics")})
    study = study_in(app)
    assert pc.compare(scores_of(study), metrics_of(study)).table["n"].to_dict() == {"loudness": 4, "sharpness": 4}
