"""What the pages show in a real browser."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
import soundfile
from playwright.sync_api import expect

from percepcore.views.titles import TITLES
from tests.studies import ratings_and_metrics

# The host is reserved and never resolves, and the driver blocks every request that would leave loopback.
MARKUP = [
    "![x](//markup.invalid/a.png)",
    "<img src=//markup.invalid/b.png>",
    "<a href='//markup.invalid'>c</a>",
    "[d](//markup.invalid) www.markup.invalid",
    "=1+1",
    "</script><b>e</b> %{x} $f$ `g` :red[h]",
]
TAKEN_FOR_MARKUP = "[src*='markup.invalid'], [*|href*='markup.invalid'], .katex"


def test_singing_voice_gives_the_known_numbers_on_each_page(reference, visit, server):
    data = reference / "singing-voice"
    raw = pd.read_csv(data / "gensvs_eval_data.csv")
    expected = pd.read_csv(data / "expected_correlations_scipy.csv", index_col="metric").query("subset == 'all'")

    visitor = visit(server.url, "compare")
    expect(visitor.answer).to_contain_text("fits the scores best")
    visitor.go("Upload data").upload(data / "gensvs_eval_data.csv")
    expect(visitor.answer).to_contain_text("250 stimuli from 1 to 5")

    scores = visitor.go("Listeners and scores").table("Table of scores").iloc[:, 0]
    assert sorted(scores) == pytest.approx(sorted(raw["DMOS"]))

    fits = visitor.go("Compare measures").table("Goodness of fit")
    assert fits["Pearson's r"].to_dict() == pytest.approx(expected["pearson"].to_dict(), abs=1e-9)
    assert fits["Spearman's rho"].to_dict() == pytest.approx(expected["spearman"].to_dict(), abs=1e-9)

    expect(visitor.go("Monte Carlo ranking").answer).to_contain_text(expected["spearman"].abs().idxmax())

    expect(visitor.go("Sparse model builder").answer).to_contain_text("A reliable model")
    assert visitor.table("Beside the baselines")["Held-out R²"].iloc[0] >= 0.62


def test_a_bad_file_is_named_and_loses_nothing(visit, server, tmp_path):
    (tmp_path / "nothing.csv").touch()
    visitor = visit(server.url)
    before = visitor.answer.inner_text()
    visitor.upload(tmp_path / "nothing.csv")
    assert any("empty" in problem for problem in visitor.problems)
    expect(visitor.answer).to_have_text(before)


def test_names_stay_text_on_every_page_and_in_every_download(visit, server, tmp_path):
    ratings, metrics = ratings_and_metrics(2 * len(MARKUP), listeners=len(MARKUP), metrics=len(MARKUP), seed=1)
    stimuli = dict(zip(metrics["stimulus"], [*MARKUP, *(f"{name} 2" for name in MARKUP)], strict=True))
    listeners = dict(zip(ratings["listener"].unique(), MARKUP, strict=True))
    ratings.replace(stimuli | listeners).to_csv(tmp_path / "![x](ratings).csv", index=False)
    metrics = metrics.replace(stimuli | {"system 0": MARKUP[0], "system 1": MARKUP[2]})
    metrics.set_axis(["stimulus", f"{MARKUP[1]} kind", *MARKUP], axis=1).to_csv(tmp_path / "m.csv", index=False)
    soundfile.write(tmp_path / "=1+1.wav", np.random.default_rng(0).normal(0, 0.05, 48_000), 48_000)

    # Without the server's second line of defence, so that the first is what is tested.
    visitor = visit(server.url, bypass_csp=True)
    visitor.upload(tmp_path / "![x](ratings).csv", tmp_path / "m.csv", tmp_path / "=1+1.wav")
    expect(visitor.answer).to_contain_text("6 listeners rated 12 stimuli")
    visitor.go("Compare measures").pick("Group by", "kind")
    expect(visitor.answer).to_contain_text(MARKUP[0])
    for title in TITLES.values():
        visitor.go(title)
        for tab in visitor.page.get_by_role("tab").all_inner_texts() or [None]:
            if tab:
                visitor.tab(tab)
            assert visitor.problems == [], (title, tab)
            assert visitor.page.evaluate("s => document.querySelectorAll(s).length", TAKEN_FOR_MARKUP) == 0, title

    visitor.page.get_by_role("textbox", name="Name of the study").fill(MARKUP[1])
    visitor.page.keyboard.press("Enter")
    book = openpyxl.load_workbook(io.BytesIO(visitor.settle().download("All tables")))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert not any(cell.hyperlink or cell.data_type == "f" for cell in cells)

    report = visitor.read_report(tmp_path / "report.html")
    expect(report.locator("h1")).to_have_text(MARKUP[1])
    expect(report.locator(".plot text", has_text=MARKUP[2]).first).to_be_visible()
    assert report.evaluate("s => document.querySelectorAll(s).length", TAKEN_FOR_MARKUP) == 0
