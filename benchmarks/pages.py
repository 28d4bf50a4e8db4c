"""Each page and download through a real server: wall time from the click to the finished page, on fresh studies."""

import random
import statistics
import tempfile
import time
from collections.abc import Iterator

from benchmarks.harness import Row
from percepcore.examples import jury_example, ranking_example
from percepcore.study.study import Study
from percepcore.views.titles import TITLES
from tests.browser.driver import Server
from tests.client import Client, Control
from tests.studies import ratings_and_metrics, study_of

SETTINGS = ("selectbox", "multiselect", "slider", "number_input", "checkbox", "radio")
# Stimuli, listeners, metrics.
SIZES = {"Paper size": (16, 40, 141), "Ten times": (160, 400, 1_410), "At the limits": (400, 5_000, 20_000)}


def settings(client: Client) -> list[Control]:
    return [control for control in client.controls() if control.kind in SETTINGS]


def changes(server: Server, study: Study, page: str, rng: random.Random) -> Iterator[tuple[float, str]]:
    """Each control and tab of a page is moved once, from the defaults."""
    with Client(server, study) as client:
        client.open(page)
        moves = [(control, value) for control in settings(client) if (value := control.move(rng))]
        for tabs in (control for control in client.controls() if control.kind == "tab_container"):
            moves += [(tabs, {"string_value": title}) for title in tabs.options[1:]]
    for control, value in moves:
        with Client(server, study) as client:
            client.open(page)
            yield client.set(control, value), value["string_value"] if control.label == "Tabs" else control.label


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home, Server(home) as server:
        rng = random.Random(0)
        for page, title in TITLES.items():
            studies = [jury_example(), ranking_example()] if page in ("compare", "ranking") else [jury_example()]
            if timed := sorted(change for study in studies for change in changes(server, study, page, rng)):
                median = statistics.median(seconds for seconds, _ in timed)
                remark = f"median of {len(timed)}; slowest: {timed[-1][1]}, {timed[-1][0] * 1000:.0f} ms"
                yield Row(f"Examples, {title}: a control change", median, remark=remark)
        for name, size in SIZES.items():
            with Client(server, study_of(*ratings_and_metrics(*size, seed=len(name)))) as client:
                for page in (page for page in TITLES if page != "sounds"):
                    yield Row(f"{name}, first view: {TITLES[page]}", client.open(page))
                for label in ("Report", "All tables", "Save study"):
                    start = time.perf_counter()
                    megabytes = len(client.download(client.control(label))) / 1e6
                    yield Row(f"{name}, download: {label}", time.perf_counter() - start, remark=f"{megabytes:.2g} MB")
