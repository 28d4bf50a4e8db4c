import io
import subprocess
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import percepcore as pc
from tests.needs import program
from tests.sparse.made import DESIGNED, designed

RESULTS = ["Prediction", "90% interval from", "90% interval to"]


@pytest.fixture(scope="module")
def model():
    scores, metrics = designed()
    noisy = replace(scores, table=scores.table + np.random.default_rng(1).normal(0, 0.2, (32, 1)))
    include = ["gappy", "(gappy)²", "sqrt(level)", "ln(level)", "A × B"]
    return pc.validate_sparse(noisy, metrics, **DESIGNED, include=include, max_terms=6, shuffles=19, resamples=0).model


def results(file):
    return pd.read_excel(file, "Predict", header=3, index_col=0, engine="openpyxl")


def test_the_stored_values_are_the_predictions(model):
    metrics = designed()[1]
    table = results(io.BytesIO(pc.model_workbook(model, metrics))).loc[metrics.table.index]
    np.testing.assert_allclose(table[RESULTS], model.assess(metrics)[["prediction", "low", "high"]])


def test_a_spreadsheet_recalculates_the_same_predictions_from_typed_values(model, tmp_path):
    typed = pd.DataFrame(
        [
            (2.0, -0.5, "high", "low"),
            (900.0, 0.3, " Low", "LOW"),
            (1.0, None, "low", "high"),
            (1.0, 0.0, 1, -1),
            (-1.0, 0.0, "low", "low"),
            (None, 0.0, "low", "low"),
            (1.0, 0.0, "middling", "low"),
        ],
        ["usual", "outside", "gap as fitted", "coded", "no logarithm", "new gap", "no level"],
        ["level", "gappy", "A", "B"],
        dtype=object,
    )
    # openpyxl drops the stored values, so every number below is the spreadsheet's own.
    book = openpyxl.load_workbook(io.BytesIO(pc.model_workbook(model)))
    for row, values in enumerate(typed[list(model.inputs)].itertuples(), 6):
        for column, value in zip([1, *range(6, 10)], values, strict=True):
            book["Predict"].cell(row, column, value)
    book.save(tmp_path / "model.xlsx")
    command = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", "recalculated", "model.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=300)
    table, expected = results(tmp_path / "recalculated" / "model.xlsx").loc[typed.index], model.assess(typed)
    assert list(expected["prediction"].notna()) == [True] * 4 + [False] * 3
    np.testing.assert_allclose(table[RESULTS].astype(float), expected[["prediction", "low", "high"]], rtol=1e-12)
    assert list(table["Values outside the range seen"][:4]) == [0, 1, 0, 0]


def test_names_stay_text(model):
    table = model.typical.set_axis(["=1+1"])
    book = openpyxl.load_workbook(io.BytesIO(pc.model_workbook(replace(model, name="=2+2"), table)))
    assert (book["Predict"]["A5"].value, book["Predict"]["A5"].data_type) == ("=1+1", "s")
    assert book["Model"]["A1"].data_type == "s"
