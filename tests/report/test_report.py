import hashlib
import io
import zipfile

import pandas as pd
import pytest

from percepcore import report
from percepcore.examples import jury_example
from percepcore.study import archive
from percepcore.study.scoring import Scoring
from percepcore.study.study import Study
from percepcore.views.compare_basis import Drawing
from tests.studies import ratings_and_metrics, study_of

RATINGS, METRICS = ratings_and_metrics(10, listeners=6, metrics=3)
STUDY = study_of(RATINGS, METRICS).choose(Scoring, excluded=("L4",), average="median").choose(Drawing, seed=4321)


def text_of(study):
    """Without the chart library."""
    return report.to_html(study, report.sections(study)).decode().partition("<script>")[0]


def test_the_methods_follow_the_settings_and_exclusions_are_named():
    findings, _, methods = text_of(STUDY).partition("<h2>Methods</h2>")
    assert "L4" in findings
    assert "median" in methods
    assert "seed 4321" in methods
    assert f"{pd.__version__}</td>" in methods


def test_the_digests_are_those_of_the_saved_studys_files():
    text = text_of(STUDY)
    with zipfile.ZipFile(io.BytesIO(archive.pack(STUDY))) as saved:
        for name in ("rated/table-1.csv", "rated/table-2.csv"):
            assert hashlib.sha256(saved.read(name)).hexdigest() in text


def test_the_workbook_holds_the_numbers_in_full():
    book = io.BytesIO(report.to_workbook(STUDY, report.sections(STUDY)))
    sheets = pd.read_excel(book, None, index_col=0, engine="openpyxl")
    medians = RATINGS[RATINGS["listener"] != "L4"].groupby("stimulus")["rating"].median()
    assert sheets["Table of scores"].iloc[:, 0].to_dict() == medians.to_dict()
    expected = METRICS.set_index("stimulus").filter(like="metric").corrwith(medians)
    assert sheets["Goodness of fit"]["Pearson's r"].to_dict() == pytest.approx(expected.to_dict(), abs=1e-14)


def test_only_a_simulated_study_says_that_it_is():
    assert "is a simulation" in text_of(jury_example())
    assert "is a simulation" not in text_of(STUDY)


def test_an_empty_study_has_nothing_to_report():
    assert report.sections(Study()) == []
