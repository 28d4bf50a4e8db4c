import os

import pytest

from tests.browser.driver import CHROMIUM, Server, Visitor, chromium


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("Chromium is absent: put it on PATH, or set PERCEPCORE_CHROMIUM.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture
def visitor(browser, server):
    visitor = Visitor(browser, server.url)
    yield visitor
    visitor.context.close()
    assert visitor.outside == []
