"""Start the real app on loopback, and drive it in Chromium."""

import io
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

import pandas as pd
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = os.environ.get("PERCEPCORE_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
FROM_A_CLONE = (sys.executable, "-m", "streamlit", "run", "app.py")
PATIENCE = 180
expect.set_options(timeout=PATIENCE * 1000 / 3)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """Entering it again is a restart, on the same port."""

    def __init__(self, home, *flags, command=FROM_A_CLONE, folder=ROOT, **variables):
        self.home, self.folder, self.port = Path(home), folder, free_port()
        self.environment = {**os.environ, "PERCEPCORE_HOME": str(home), **variables}
        self.url = f"http://localhost:{self.port}"
        self.command = [
            *command,
            f"--server.port={self.port}",
            "--server.headless=true",
            "--logger.hideWelcomeMessage=true",
            *flags,
        ]

    def __enter__(self):
        self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.environment)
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
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, LOOPBACK_ONLY])
        yield browser
        browser.close()


class Visitor:
    """One person's browser. ``outside`` lists the requests that tried to leave loopback; they are blocked."""

    def __init__(self, browser, url, width=1366, height=900, **context):
        self.url, self.outside, self.actions = url, [], 0
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.context.set_default_timeout(PATIENCE * 1000 / 3)
        self.context.on("request", self._note)
        self.page = self.context.new_page()

    def _note(self, request):
        if urlsplit(request.url).hostname not in ("localhost", "127.0.0.1", None):
            self.outside.append(request.url)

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

    def tab(self, title):
        return self.act(self.page.get_by_role("tab", name=title, exact=True))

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
        return self._saved(self.page.get_by_role("button", name=label).nth(nth))

    def table(self, title):
        """A table's numbers, by its CSV button: the grid itself is a canvas."""
        button = self.page.locator(f"xpath=//h3[.='{title}']/following::button[contains(., 'CSV')]").first
        return pd.read_csv(io.BytesIO(self._saved(button)), index_col=0)

    def _saved(self, button):
        self.actions += 1
        with self.page.expect_download(timeout=PATIENCE * 1000) as event:
            button.click()
        return Path(event.value.path()).read_bytes()

    def read_report(self, file):
        """Download the report, and open it from disk in a new tab."""
        file.write_bytes(self.download("Report"))
        report = self.context.new_page()
        report.goto(file.as_uri())
        return report

    @property
    def problems(self):
        return self.page.locator(".pc-problem, [data-testid=stException]").all_inner_texts()

    @property
    def answer(self):
        return self.page.locator(".pc-answer").first

    def screenshot(self, path, height=2400):
        """The app scrolls inside the window, so the window grows for the picture."""
        size = self.page.viewport_size
        self.page.set_viewport_size({**size, "height": height})
        self.settle().page.screenshot(path=path)
        self.page.set_viewport_size(size)
