import numpy as np
import pandas as pd
import pytest

from percepcore.io.source import Source
from percepcore.study.scoring import Scoring, scores_of
from percepcore.study.study import Lacking, Material, Study
from percepcore.ui import listeners_exclusions
from percepcore.views import compare, listeners, model, ranking
from percepcore.views.blocks import Chart, Table
from percepcore.views.listeners_findings import Grouping
from tests import studies
from tests.listeners.juries import choices, one_taste, rated, ratings
from tests.pages import open_page, study_in, texts


def study_of(frame, **reading):
    return Study(rated=Material(sources=(Source.from_frame("test", frame, **reading),)))


def of_ratings(values):
    return study_of(ratings(values).table.astype({"listener": str, "stimulus": str}))


def of_choices(test):
    table = test.table.astype({"listener": str, "a": str, "b": str})
    chosen = table["a"].where(table["wins_a"] == 1, table["b"])
    columns = {"listener": table["listener"], "stimulus_a": table["a"], "stimulus_b": table["b"], "chosen": chosen}
    return study_of(pd.DataFrame(columns))


def of_file(path, **reading):
    return Study(rated=Material(sources=(Source.from_file(path.name, path.read_bytes(), **reading),)))


def tables(study):
    return {block.title: block.frame for block in listeners.section(study).blocks if isinstance(block, Table)}


def click(app, words):
    next(button for button in app.button if button.label.startswith(words)).click().run()
    assert not app.exception


def open_tab(app, name):
    app.session_state["listeners.tab"] = name
    app.run()
    assert not app.exception


def left_out(app):
    return {int(name[1:]) for name in scores_of(study_in(app)).settings["exclude"]}


@pytest.fixture(scope="module")
def jury():
    """Listeners 0 to 27 share a taste, 28 to 37 have a weaker one, and 38 and 39 guess."""
    rng = np.random.default_rng(1)
    first, second = np.linspace(-3, 3, 16), np.tile([1.5, -1.5], 8) * np.linspace(0.5, 1.5, 16)
    return of_choices(choices(np.vstack([[first] * 28, [second] * 10, np.zeros((2, 16))]), rng))


def test_nobody_is_dropped_until_a_click_and_each_click_reaches_the_scores(jury):
    app = open_page("listeners", jury)
    (answer,) = texts(app)
    assert answer.startswith("The stimuli differ (p < 0.001).")
    assert answer.endswith("form 2 clusters; 2 listeners are flagged but still counted.")
    assert left_out(app) == set()

    click(app, "Exclude the 2 flagged")
    assert left_out(app) == {38, 39}
    preview = next(block for block in listeners.section(jury).blocks if block.title.startswith("Would excluding"))
    assert sorted(preview.figure.data[1].x) == sorted(scores_of(study_in(app)).table["score"])
    table = app.dataframe[0].value
    assert table["Listeners"].eq(38).all()
    np.testing.assert_allclose(table["With all listeners"], scores_of(jury).table["score"][table.index])

    click(app, "Keep the most coherent cluster (28 listeners)")
    assert left_out(app) == set(range(28, 40))
    assert "Excluded: 12 of 40 listeners" in texts(app, "notes")[0]

    open_tab(app, "Clusters")
    click(app, "Keep cluster 2")
    assert left_out(app) == {*range(28), 38, 39}

    app.multiselect(key="scoring.excluded").unselect("L39").select("L30").run()
    assert left_out(app) == {*range(28), 30, 38}
    reasons = tables(study_in(app))["Flagged and excluded listeners"]
    assert reasons.loc["L0"].tolist() == ["Excluded", "Not in the cluster that was kept."]
    assert reasons.loc["L30"].tolist() == ["Excluded", "Excluded by choice."]
    assert reasons.loc[["L38", "L39"], "Status"].tolist() == ["Excluded", "Flagged"]
    assert reasons.loc["L38", "Reason"].startswith("May have guessed")

    click(app, "Include everyone")
    assert scores_of(study_in(app)) is scores_of(jury)


def test_picking_a_cluster_of_coin_flippers_passes_the_anova_but_not_the_verdict():
    study = of_choices(choices(np.zeros((40, 16)), np.random.default_rng(0))).choose(Grouping, clusters=3)
    app = open_page("listeners", study)
    verdict = texts(app)[0].split("chance.")[0]
    click(app, "Keep the most coherent")
    assert verdict.startswith("The stimuli do not clearly differ")
    assert texts(app)[0].startswith(verdict)
    assert tables(study_in(app))["One-way ANOVA"].loc["Between stimuli, listeners kept", "p"] < 0.05


def test_the_method_follows_the_settings(jury):
    app = open_page("listeners", jury.choose(Grouping, seed=7))
    app.selectbox(key="scoring.merit").select("thurstone").run()
    method = listeners.section(study_in(app)).method
    assert "Thurstone's case V" in method
    assert "(1,999 draws, seed 7)" in method
    assert app.dataframe[0].value["Merit value"].max() == scores_of(study_in(app)).table["score"].max()


def test_choices_that_name_what_is_gone_are_passed_over(jury):
    stale = jury.choose(Scoring, excluded=("nobody",), pool_by="gone", merit="old").choose(Grouping, clusters=99)
    assert scores_of(stale).table.equals(scores_of(jury).table)
    assert texts(open_page("listeners", stale)) == texts(open_page("listeners", jury))


def test_excluding_everyone_can_be_undone_on_the_page():
    study = of_ratings([[1, 2, 3], [2, 3, 5]]).choose(Scoring, excluded=("L0", "L1"))
    with pytest.raises(Lacking) as refusal:
        scores_of(study)
    assert refusal.value.page == "listeners"
    app = open_page("listeners", study)
    assert "Every listener is excluded" in texts(app, "problem")[0]
    app.multiselect(key="scoring.excluded").unselect("L1").run()
    assert app.dataframe[0].value["Mean rating"].tolist() == [5, 3, 2]


def test_a_crowd_is_toggled_by_name(monkeypatch):
    monkeypatch.setattr(listeners_exclusions, "MOST_LISTED", 2)
    app = open_page("listeners", of_ratings([[1, 2, 3], [2, 3, 5], [1, 1, 4]]))
    for typed, expected in (("L1", {1}), (" L2 ", {1, 2}), ("L1", {2}), ("L9", {2})):
        app.text_input(key="listeners.typed").input(typed).run()
        assert left_out(app) == expected
        assert ("Most listeners are excluded" in texts(app, "notes")[0]) == (len(expected) == 2)
    assert texts(app, "problem") == ["There is no listener called “L9”."]


def test_an_exclusion_reaches_every_other_page_as_if_those_answers_were_never_loaded():
    answers, metrics = studies.ratings_and_metrics(12, 8, 3)
    study = studies.study_of(answers, metrics)
    excluded = study.choose(Scoring, excluded=("L0", "L1"))
    trimmed = studies.study_of(answers[~answers["listener"].isin(["L0", "L1"])], metrics)
    for view in (compare, ranking, model):
        old, new, right = (
            [block.frame.to_csv(float_format="%.8g") for block in section.blocks if isinstance(block, Table)]
            for section in map(view.section, (study, excluded, trimmed))
        )
        assert old != new == right


def test_environmental_sounds(reference):
    study = of_file(reference / "environmental-sounds" / "choices_long.csv")
    found = tables(study)
    assert found["Does one scale explain the choices?"].iloc[0, :2].tolist() == pytest.approx([84.188, 55], abs=1e-3)
    assert "does not fully explain the choices (deviance 84.2" in texts(open_page("listeners", study), "notes")[0]
    assert found["Shares of choices"].loc["circularsaw", "stadium"] == 73 / 74


def test_a_mushra_export_pools_by_condition(reference):
    path = reference / "webmushra" / "timbre-transfer" / "listening_test_results.csv"
    app = open_page("listeners", of_file(path))
    app.selectbox(key="scoring.pool_by").select("rating_stimulus").run()
    expected = pd.read_csv(path).groupby("rating_stimulus")["rating_score"].mean()
    assert app.dataframe[0].value["Mean rating"].to_dict() == pytest.approx(expected.to_dict())


def test_singing_voice_scores_are_its_published_means(reference):
    path = reference / "singing-voice" / "gensvs_eval_data.csv"
    assert scores_of(of_file(path)).table["score"].tolist() == pytest.approx(pd.read_csv(path)["DMOS"].tolist())


def test_a_hidden_reference_is_found_in_a_webmushra_export():
    rows = [
        ("t", f"p{who}", f"trial{trial}", condition, 40 if who == 0 and condition == "reference" else rating + who)
        for who in range(5)
        for trial in range(3)
        for condition, rating in {"reference": 95, "anchor70": 50, "C1": 70}.items()
    ]
    columns = ["session_test_id", "session_uuid", "trial_id", "rating_stimulus", "rating_score"]
    reasons = tables(study_of(pd.DataFrame(rows, columns=columns)))["Flagged and excluded listeners"]["Reason"]
    assert reasons.to_dict() == {"p0": "Rated the hidden reference below 90 on 3 of 3 items (MUSHRA)."}


def test_names_stay_text_in_every_chart():
    name = "<a href='x'>%{y}</a>"
    frame = ratings(rated(one_taste(rng := np.random.default_rng(0), 12, 4), rng)).table.astype(str)
    section = listeners.section(study_of(frame.replace({"S0": name, "L0": name})))
    drawn = [str(block.figure.to_dict()) for block in section.blocks if isinstance(block, Chart)]
    assert all("&lt;a href" in figure and "<a href" not in figure for figure in drawn)


RNG = np.random.default_rng(0)
AWKWARD = {
    "one listener": (lambda: of_ratings([[1, 2, 3]]), "only one listener"),
    "one stimulus": (lambda: of_ratings([[1], [2], [3]]), "Every score is 2"),
    "no spread": (lambda: of_ratings(np.full((9, 3), 4)), "do not clearly differ"),
    "one rating each": (
        lambda: of_ratings(np.where(np.tile(np.eye(3), (3, 1)), np.arange(9)[:, None], np.nan)),
        "9 listeners",
    ),
    "many stimuli": (lambda: of_ratings(rated(one_taste(RNG, 10, 1200), RNG, share=0.7)), "The stimuli differ"),
    "means only": (
        lambda: study_of(pd.DataFrame({"stimulus": list("abc"), "mean": [1, 3, 3]}), holds="test"),
        "tied with 1 more",
    ),
    "unanimous pairs": (lambda: of_choices(choices(np.tile([0, 50, 99], (9, 1)), RNG)), "“S2” scores highest"),
    "one pair each": (lambda: of_choices(choices(one_taste(RNG, 40, 4), RNG, each=1)), "40 listeners"),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_studies_get_an_answer_on_every_tab(name):
    make, words = AWKWARD[name]
    app = open_page("listeners", make().choose(Scoring, remove_offsets=True, average="median"))
    assert len(app.tabs) >= 4
    for tab in [tab.label for tab in app.tabs]:
        open_tab(app, tab)
        (answer,) = texts(app)
        assert words in answer
        assert texts(app, "problem") == []
    assert listeners.section(study_in(app)).answer == answer


def test_an_empty_study_says_what_it_lacks():
    assert "no listening test yet" in texts(open_page("listeners", Study()), "problem")[0]
