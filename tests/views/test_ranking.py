import pandas as pd
import pytest

import percepcore.measures as pc
from percepcore.examples.ranking import ranking_example
from percepcore.views import ranking as view
from percepcore.views import ranking_stability as stability
from percepcore.views.compare_basis import Comparing, Drawing, basis_of
from percepcore.views.model import Modelling
from tests.pages import open_page, study_in, texts
from tests.views.studies_to_compare import awkward, singing_voice

AWKWARD = awkward()


def test_the_page_shows_the_librarys_numbers_under_its_controls():
    app = open_page("ranking", ranking_example())
    assert texts(app)[0].startswith("“Model 3'” orders the stimuli best")
    app.selectbox(key="ranking.noise").select("listeners").run()
    app.selectbox(key="ranking.rule").select("min").run()
    app.number_input(key="ranking.seed").set_value(7).run()
    basis = basis_of(study_in(app))
    expected = pc.monte_carlo(basis.scores, basis.metrics, seed=7, noise="listeners").ranked("min")
    assert list(app.dataframe[0].value["Min. rho"].items()) == list(expected["min"].items())
    assert "(seed 7) scores a new jury" in view.section(study_in(app)).method


def test_singing_voice_has_a_shortlist_for_each_kind_of_system(reference):
    study = singing_voice(reference).choose(Comparing, group_by="model_type").choose(Drawing, size=3)
    frame = view.shortlist(view.findings(basis_of(study))).frame
    expected = pd.read_csv(reference / "singing-voice" / "expected_correlations_scipy.csv", index_col="metric")
    for group, subset in (("discriminative",) * 2, ("generative",) * 2, ("All stimuli", "all")):
        best = expected[expected["subset"] == subset]["spearman"].abs().nlargest(2)
        assert frame[frame["Group"] == group].index.tolist()[:2] == best.index.tolist()
    assert frame["Stimuli"].tolist() == [150] * 3 + [100] * 3 + [250] * 3


def test_the_shortlist_reaches_the_model_builder():
    app = open_page("ranking", ranking_example().choose(Drawing, size=2))
    next(button for button in app.button if button.label.startswith("Send the shortlist")).click().run()
    assert study_in(app).get(Modelling).shortlist == ("Model 3'", "Model 2'")


@pytest.mark.parametrize(
    ("tab", "words"),
    [
        ("Head to head", "A tie counts half"),
        ("Unsettled orders", "settled the rank of 6 of 12 stimuli"),
        ("Enough draws?", "the minimum of “Model 3'” fell by"),
        ("Jury size", "With 40 listeners instead of 20"),
        ("All metrics", "The best of each is marked"),
    ],
)
def test_each_tab(tab, words):
    app = open_page("ranking", ranking_example())
    app.session_state["ranking.tab"] = tab
    assert words in " ".join(texts(app.run(), "caption"))


def test_a_huge_jury_gives_the_plain_spearman_winner():
    chart, table = stability.other_jury(basis_of(ranking_example().choose(Drawing, listeners=10_000)), lambda _: None)
    assert "“Model 2'” would lead" in chart.caption
    assert table.frame.loc[10_000, "Model 2'"] > 0.95 > table.frame.loc[20, "Model 2'"]


def test_a_summary_without_spread_says_so_and_resamples_stimuli():
    app = open_page("ranking", AWKWARD["only means"])
    assert texts(app)[0].startswith("These scores have no spread")
    assert app.selectbox(key="ranking.noise").options == ["Resample stimuli"]
    leader = app.dataframe[0].value.iloc[0]
    assert leader["Min. rho"] < leader["Max. rho"]


def test_metrics_of_the_same_order_count_as_one():
    assert "“twin” gives the same order, and together they win 100%" in view.section(AWKWARD["no spread"]).answer


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_studies_get_an_answer(name):
    app, section = open_page("ranking", AWKWARD[name]), view.section(AWKWARD[name])
    assert texts(app) == [section.answer]
    assert "nan" not in " ".join([section.answer, *section.notes, *(block.caption for block in section.blocks)])
    for block in section.blocks:
        assert not hasattr(block, "figure") or "<b>" not in repr(block.figure.to_dict())
