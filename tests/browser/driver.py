"""Start the real app on loopback, and drive it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = os.environ.get("PERCEPCORE_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 180
expect.set_options(timeout=PATIENCE * 1000 / 3)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, home, *flags, command=(sys.executable, "-m", "streamlit", "run", "app.py"), folder=ROOT):
        self.home, self.folder, self.port = Path(home), folder, free_port()
        self.url = f"http://localhost:{self.port}"
        self.command = [*command, f"--server.port={self.port}", "--server.headless=true", *flags]

    def __enter__(self):
        environment = {**os.environ, "PERCEPCORE_HOME": str(self.home)}
        self.process = subprocess.Popen(self.command, cwd=self.folder, env=environment)
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                urllib.request.urlopen(self.url, timeout=PATIENCE).close()
                return self
            except urllib.error.HTTPError:
                return self
            except OSError:
                time.sleep(0.1)
        self.__exit__()
        raise RuntimeError("The server did not start.")

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


class Visitor:
    """One person's browser. ``outside`` lists the requests that tried to leave loopback; they are blocked."""

    def __init__(self, browser, url, width=1366, height=900, **context):
        self.url, self.outside, self.actions = url, [], 0
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.context.set_default_timeout(PATIENCE * 1000 / 3)
        self.context.route(lambda url: urlsplit(url).hostname not in ("localhost", "127.0.0.1", None), self._block)
        self.page = self.context.new_page()

    def _block(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def open(self, path=""):
        self.page.goto(path if "://" in path else f"{self.url}/{path}")
        self.page.locator("h1").wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script has been at rest for a moment."""
        self.page.evaluate("window.busyAt = Date.now()")
        self.page.wait_for_function(
            """() => {
                const state = document.querySelector('[data-testid=stApp]')?.dataset.testScriptState;
                const busy = '[data-testid=stSkeleton], [data-testid=stFileChipIconSpinner]';
                if (state !== 'notRunning' || document.querySelector(busy)) window.busyAt = Date.now();
                return Date.now() - window.busyAt > 500;
            }""",
            timeout=PATIENCE * 1000,
            polling=25,
        )
        return self

    def act(self, locator):
        self.actions += 1
        locator.click()
        return self.settle()

    def go(self, title):
        return self.act(self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title))

    def click(self, label):
        return self.act(self.page.get_by_role("button", name=label).first)

    def unfold(self, label):
        return self.act(self.page.locator("summary", has_text=label).first)

    def pick(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.type(option)
        self.act(self.page.get_by_role("option", name=option).first)
        self.page.keyboard.press("Escape")
        return self

    def upload(self, *paths, nth=0):
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.page.locator("input[type=file]").nth(nth).set_input_files(list(paths))
        return self.settle()

    def download(self, label, nth=0):
        self.actions += 1
        with self.page.expect_download(timeout=PATIENCE * 1000) as event:
            self.page.get_by_role("button", name=label).nth(nth).click()
        return Path(event.value.path()).read_bytes()

    @property
    def answer(self):
        return self.page.locator(".pc-answer").first

    def screenshot(self, path, height=2400):
        """The app scrolls inside the window, so the window grows for the picture."""
        size = self.page.viewport_size
        self.page.set_viewport_size({**size, "height": height})
        self.settle().page.screenshot(path=path)
        self.page.set_viewport_size(size)
