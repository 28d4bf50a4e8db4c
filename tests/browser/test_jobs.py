"""Three real jobs, in the browser only, on a wheel that is installed outside the checkout."""

import re
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, Server

MOST_ACTIONS = 12


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder, ROOT], check=True)
    return folder


@pytest.fixture(scope="module")
def server(browser, installed, tmp_path_factory):
    home, command = tmp_path_factory.mktemp("elsewhere"), [sys.executable, installed / "bin" / "percepcore"]
    with Server(home, command=command, folder=home, PYTHONPATH=str(installed)) as server:
        yield server


def compiled(folder):
    return sorted(file.name for file in folder.rglob("*.nbc"))


@pytest.fixture
def visitor(visit, server, installed):
    at_start = compiled(installed)
    visitor = visit(server.url)
    yield visitor
    assert visitor.problems == []
    assert visitor.actions <= MOST_ACTIONS
    assert at_start, "The server did not run the wheel's code."
    assert compiled(installed) == at_start, "A visitor waited for compilation."


def test_the_wheel_opens_on_the_example(visitor):
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("Simulated example")
    expect(visitor.answer).to_contain_text("40 listeners made 4,800 choices among 16 stimuli")
    expect(visitor.go("Sparse model builder").answer).to_contain_text("A reliable model")


def test_car_hvac_to_a_model_a_prediction_and_a_report(reference, visitor, tmp_path):
    data = reference / "car-hvac"
    visitor.upload(data / "JLT_CE_data.csv", *data.glob("audio/*.wav"))
    visitor.go("Sound metrics").act(visitor.page.get_by_text("The samples are pascals"))
    expect(visitor.answer).to_contain_text("ready for 20 sounds")

    verdict = visitor.go("Sparse model builder").answer.inner_text()
    assert verdict.startswith("A reliable model")
    assert int(re.search(r"(\d+)%", verdict)[1]) >= 85

    visitor.go("Predict").upload(data / "new_sound" / "HVAC_test.wav")
    visitor.actions += 1
    prediction = visitor.table("Predictions").loc["HVAC_test"]
    assert 0 < prediction["90% interval from"] < prediction["Prediction"] < prediction["90% interval to"] < 110

    report = visitor.go("Save and share").read_report(tmp_path / "report.html")
    expect(report.locator("dl")).to_contain_text(verdict)
    expect(report.locator("dl")).to_contain_text(f"{prediction['Prediction']:.3g}")
    expect(report.locator(".plot .main-svg:first-child")).to_have_count(report.locator(".plot").count())


def test_singing_voice_to_a_shortlist_for_each_kind_of_system(reference, visitor):
    data = reference / "singing-voice"
    visitor.upload(data / "gensvs_eval_data.csv").go("Monte Carlo ranking").pick("Group by", "model_type")
    shortlist = visitor.table("Shortlist")

    expected = pd.read_csv(data / "expected_correlations_scipy.csv", index_col="metric")
    for kind in ("generative", "discriminative"):
        chosen = shortlist.index[shortlist["Group"] == kind]
        assert len(chosen) == 5
        assert expected.loc[expected["subset"] == kind, "spearman"].abs().idxmax() in chosen[:2]


def test_environmental_sounds_to_clusters_merit_values_and_a_verdict(reference, visitor):
    data = reference / "environmental-sounds"
    visitor.upload(data / "choices_long.csv", data / "predictors.csv").go("Listeners and scores")
    merit = visitor.table("Table of scores")["Merit value"]
    expected = pd.read_csv(data / "expected_bt_R.csv", index_col=0)["log_worth_centred"]
    assert merit.to_dict() == pytest.approx(expected.to_dict(), abs=1e-6)

    expect(visitor.tab("Clusters").answer).to_contain_text(re.compile(r"74 listeners form (1|one) cluster"))
    expect(visitor.page.locator(".js-plotly-plot").first).to_be_visible()

    expect(visitor.go("Sparse model builder").answer).to_contain_text("held-out")
