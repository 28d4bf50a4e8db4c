"""Nothing lost and nothing leaked, across reloads, restarts, other browsers and shared links."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server
from tests.studies import ratings_and_metrics

EXAMPLE = "Simulated example"


def sidebar(visitor):
    return visitor.page.get_by_test_id("stSidebar")


def test_a_study_from_upload_to_deletion(visit, tmp_path):
    ratings, metrics = ratings_and_metrics(8, listeners=6, metrics=4)
    ratings.to_csv(tmp_path / "ratings.csv", index=False)
    metrics.to_csv(tmp_path / "metrics.csv", index=False)
    means = ratings[ratings["listener"] != "L2"].groupby("stimulus")["rating"].mean().to_dict()

    def scores(visitor):
        return visitor.table("Table of scores").iloc[:, 0].to_dict()

    server = Server(tmp_path / "home")
    with server:
        owner = visit(server.url).upload(tmp_path / "ratings.csv", tmp_path / "metrics.csv")
        owner.go("Listeners and scores").pick("Excluded listeners", "L2")
        assert scores(owner) == pytest.approx(means)
        assert scores(owner.open("listeners")) == pytest.approx(means)
        ranking = owner.go("Monte Carlo ranking").table("Shortlist")
        link = owner.go("Save and share").click("Share").page.locator(".pc-selectable").inner_text()
        owner.page.goto("about:blank")

    with server:
        # The first request after a restart is a deep link.
        pd.testing.assert_frame_equal(owner.open("ranking").table("Shortlist"), ranking)
        assert scores(owner.go("Listeners and scores")) == pytest.approx(means)

        colleague = visit(server.url, owner.page.url)
        expect(sidebar(colleague)).to_contain_text(EXAMPLE)
        assert not set(scores(colleague)) & set(means)

        colleague.open(link)
        assert "share=" not in colleague.page.url
        assert scores(colleague.go("Listeners and scores")) == pytest.approx(means)
        assert scores(colleague.pick("Excluded listeners", "L3")) != pytest.approx(means)
        assert scores(owner.open("listeners")) == pytest.approx(means)

        (tmp_path / "saved.zip").write_bytes(owner.go("Save and share").download("Save study"))
        owner.click("Revoke")
        latecomer = visit(server.url, link)
        assert "no longer works" in latecomer.problems[0]
        expect(sidebar(latecomer)).to_contain_text(EXAMPLE)

        latecomer.go("Save and share").upload(tmp_path / "saved.zip")
        pd.testing.assert_frame_equal(latecomer.go("Monte Carlo ranking").table("Shortlist"), ranking)

        for visitor in (owner, colleague, latecomer):
            visitor.go("Save and share").click("Delete my data").click("Delete everything")
            expect(sidebar(visitor)).to_contain_text(EXAMPLE)
        assert [file for file in server.home.rglob("*") if file.is_file()] == []
