import numpy as np
import pandas as pd
import pytest

from percepcore.examples.ranking import ranking_example
from percepcore.study.reading import Transformed
from percepcore.study.study import Lacking, Study
from percepcore.views import compare as view
from percepcore.views.compare_basis import Comparing, basis_of, searched
from tests.pages import open_page, study_in, texts
from tests.views.studies_to_compare import MARKUP, awkward, singing_voice

AWKWARD = awkward()


def found_in(study):
    return view.findings(basis_of(study))


def test_the_example_reads_like_the_papers_table():
    found = found_in(ranking_example())
    assert view.answer(found).startswith("“Model 1” fits the scores best (Pearson's r = 0.96)")
    assert view.table(found).best == {
        "RMSE": ["Model 1"],
        "RMSE*": ["Model 1"],
        "Pearson's r": ["Model 1"],
        "Spearman's rho": ["Model 2'"],
        "Max. rho": ["Model 3'"],
        "Min. rho": ["Model 3'"],
    }
    places = view.places(found)
    assert "only at the order, so it forgives a curve: it prefers “Model 2'”" in places.caption
    assert {trace.name: trace.y.tolist() for trace in places.figure.data}["Model 3'"] == [2, 2, 2, 2, 1]


def test_one_click_adds_the_transform_and_another_removes_it():
    app = open_page("compare", ranking_example())
    app.selectbox(key="compare.inspected").select("Model 3'").run()
    next(button for button in app.button if button.label == "Add its logarithm to the study").click().run()
    assert texts(app)[0].startswith("“ln(Model 3')” fits the scores best")
    assert app.dataframe[0].value["RMSE"].idxmin() == "ln(Model 3')"
    next(button for button in app.button if button.label == "Remove this transform").click().run()
    assert study_in(app).get(Transformed).metrics == ()
    assert len(app.dataframe[0].value) == 3


@pytest.mark.parametrize("by", ["pearson", "spearman"])
def test_singing_voice_by_kind_of_system(reference, by):
    app = open_page("compare", singing_voice(reference).choose(Comparing, by=by))
    app.selectbox(key="compare.group_by").select("model_type").run()
    expected = pd.read_csv(reference / "singing-voice" / "expected_correlations_scipy.csv")
    expected = expected.pivot(index="metric", columns="subset", values=by)
    shown = app.dataframe[0].value
    assert shown.columns.tolist() == ["All 250 stimuli", "discriminative (150)", "generative (100)"]
    np.testing.assert_allclose(shown.loc[expected.index], expected, atol=1e-9)
    assert f"In the group “generative”, “{expected['generative'].abs().idxmax()}” leads." in texts(app)[0]


def test_more_measures_are_opt_in():
    app = open_page("compare", ranking_example())
    assert "Kendall's tau" not in app.dataframe[0].value
    app.multiselect(key="compare.extras").set_value(list(view.MORE)).run()
    row = app.dataframe[0].value.loc["Model 2'"]
    assert row["Kendall's tau"] == pytest.approx(1 - 2 * 6 / 66)
    assert row[["Outlier ratio", "r, from", "RMSE, to", "AUC better/worse", "p against the leader"]].notna().all()


def test_search_shows_the_matches_and_keeps_the_rest_for_download():
    table = searched(view.table(found_in(AWKWARD["5,000 metrics"])), "M499")
    assert set(table.frame.index[: table.most_rows]) == {"m499", *(f"m499{digit}" for digit in range(10))}
    assert len(table.frame) == 5000


def test_luck_and_gaps_are_in_the_answer():
    assert "no metric passes the luck line" in view.answer(found_in(AWKWARD["5,000 metrics"]))
    found = found_in(AWKWARD["gaps and constants"])
    assert "It has values for only 4 of the 12 stimuli." in view.answer(found)
    assert any(note.startswith(f"In the group “a”: “{MARKUP}” leads on only 4") for note in found.notes)
    assert view.table(found).frame.loc["flat", "Undefined, with"] == "the same value for every stimulus"


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_studies_get_an_answer(name):
    app, section = open_page("compare", AWKWARD[name]), view.section(AWKWARD[name])
    assert texts(app) == [section.answer]
    assert "nan" not in " ".join([section.answer, *section.notes, *(block.caption for block in section.blocks)])
    for block in section.blocks:
        assert not hasattr(block, "figure") or "<b>" not in repr(block.figure.to_dict())


def test_an_empty_study_says_what_it_lacks():
    assert "no listening test" in texts(open_page("compare", Study()), "problem")[0]
    with pytest.raises(Lacking):
        view.section(Study())
