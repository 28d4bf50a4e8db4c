"""Twenty users at once, on loopback. Each has a study of the paper's size, and acts every 2 to 8 seconds."""

import io
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import soundfile

from benchmarks.harness import Row
from benchmarks.pages import settings
from percepcore.audio.sound import Sound
from percepcore.study import measuring
from percepcore.study.study import Study
from tests.browser.driver import Server
from tests.client import Client
from tests.studies import ratings_and_metrics, study_of

USERS, SECONDS, PAUSE = 20, 180, (2, 8)
PAGES = ("listeners", "compare", "ranking", "model", "predict")
MAIN_CONTROLS = 3


def work(server: Server, user: int, end: float) -> list[tuple[float, str]]:
    """One action in three turns to another page; the others move one of its main controls."""
    rng, waits = random.Random(user), []
    with Client(server, study_of(*ratings_and_metrics(16, 40, 141, seed=user))) as client:
        page = "upload"
        client.open(page)
        while time.sleep(rng.uniform(*PAUSE)) or time.monotonic() < end:
            if page == "upload" or rng.random() < 1 / 3 or not settings(client):
                page = rng.choice(PAGES)
                waits.append((client.open(page), page))
            else:
                control = rng.choice(settings(client)[:MAIN_CONTROLS])
                waits.append((client.set(control, control.move(rng)), page))
    return waits


def measure_sounds(server: Server, end: float) -> int:
    """One batch of 20 new binaural 5 s sounds after another. Returns how many were measured."""
    rng, done = np.random.default_rng(0), 0
    while time.monotonic() < end:
        sounds = [Sound(f"sound {number}", _wav(rng.normal(0, 0.02, (240_000, 2)))) for number in range(20)]
        with Client(server, measuring.choose(measuring.add_sounds(Study(), sounds), calibration="pascals")) as client:
            client.open("sounds")
            assert "ready for 20 sounds" in client.texts("answer")[0]
        done += len(sounds)
    return done


def _wav(samples: np.ndarray) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, samples, 48_000, format="WAV")
    return file.getvalue()


def phase(server: Server, name: str, users: range, audio: bool) -> Iterator[Row]:
    end, megabytes = time.monotonic() + SECONDS, []
    with ThreadPoolExecutor(USERS) as threads:
        jobs = [threads.submit(work, server, user, end) for user in users]
        measured = threads.submit(measure_sounds, server, end) if audio else None
        for _ in range(6):
            time.sleep(SECONDS / 6)
            megabytes.append(f"{psutil.Process(server.process.pid).memory_info().rss / 1e6:,.0f}")
    # An error on any page is raised here.
    waits = [wait for job in jobs for wait in job.result()]
    median, p95 = np.percentile([seconds for seconds, _ in waits], [50, 95])
    sounds = f"; {measured.result()} sounds measured" if measured else ""
    yield Row(f"{name}: median", median, remark=f"{len(waits)} clicks, no error{sounds}")
    yield Row(f"{name}: 95th percentile", p95, remark=f"MB in memory, every 30 s: {' '.join(megabytes)}")
    light = np.percentile([seconds for seconds, page in waits if page not in ("model", "predict")], 95)
    yield Row(f"{name}: 95th percentile, pages without a model verdict", light)


def run() -> Iterator[Row]:
    # A small cache fills early, so that any later growth of memory would be a leak.
    with tempfile.TemporaryDirectory() as home, Server(home, PERCEPCORE_CACHE_MB="20") as server:
        yield from phase(server, "20 users", range(USERS), audio=False)
        yield from phase(server, "19 users, and one who measures sounds", range(USERS, 2 * USERS - 1), audio=True)
