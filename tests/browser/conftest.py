import pytest

from tests.browser.driver import CHROMIUM, Server, Visitor, chromium
from tests.needs import absent


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        absent("Chromium is absent: put it on PATH, or set PERCEPCORE_CHROMIUM.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens a browser of its own at an address. None of them may ask anything of the outside."""
    visitors = []

    def visit(url, path="", **context):
        visitors.append(Visitor(browser, url, **context))
        return visitors[-1].open(path)

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [url for visitor in visitors for url in visitor.outside] == []
