"""Take the docs' pictures again, of the simulated example: ``python -m docs.pictures.take``."""

import tempfile
from pathlib import Path

from percepcore.views.titles import TITLES
from tests.browser.driver import Server, Visitor, chromium

HEIGHTS = {"upload": 860, "listeners": 1000, "sounds": 920, "ranking": 950, "model": 1030, "predict": 1060}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Server(home) as server, chromium() as browser:
        visitor = Visitor(browser, server.url).open()
        for page, height in HEIGHTS.items():
            visitor.go(TITLES[page]).screenshot(Path(__file__).with_name(f"{page}.png"), height)
