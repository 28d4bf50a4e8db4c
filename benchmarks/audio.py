"""The sound metrics, beside MoSQITo and metasona, on a quiet recording and on a loud, broad, modulated noise."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import soundfile
from mosqito import sq_metrics as mosqito

from benchmarks.harness import REFERENCE, Row, cpu
from percepcore import audio
from tests.audio.signals import RATE, modulated, noise, sound, tone

HVAC = REFERENCE / "car-hvac" / "audio"
MEASURE_FILE = """
import sys, time, percepcore as pc
pc.audio_metrics(sys.argv[1], 100)
start = time.process_time()
pc.audio_metrics(sys.argv[2], 100)
print(time.process_time() - start)
"""
# metasona has no build for our Python, so it runs in another one, by the same clock.
METASONA_PYTHON = os.environ.get("PERCEPCORE_METASONA_PYTHON")
METASONA = """
import sys, metasona, numpy
from benchmarks.harness import cpu
pascals = numpy.frombuffer(sys.stdin.buffer.read()).copy()
print(cpu(lambda: getattr(metasona, sys.argv[1])(pascals, int(sys.argv[2])), 0.5))
"""


def run() -> Iterator[Row]:
    recording = soundfile.read(HVAC / "carHVAC3.wav")[0][:, 0].copy()
    loud = modulated(noise(seconds=5), 40, 90, depth=0.5) + tone(200, 95, 5)
    yield from _beside_mosqito(recording)
    yield from _beside_metasona("5 s recording", recording)
    yield from _beside_metasona("5 s loud noise", loud)
    yield from _beside_metasona("5 s click in silence", np.pad([1.0], (0, 5 * RATE - 1)))
    yield from _beside_metasona("20 s recording", np.tile(recording, 4))
    for case, function in (("Fluctuation strength", audio.fluctuation_strength), ("Tones", audio.tones)):
        for seconds in (5, 50):
            yield Row(f"{case}, {seconds} s recording", cpu(partial(function, np.tile(recording, seconds // 5), RATE)))
    yield from _pools()
    yield from _long_files()


def _beside_mosqito(pascals: np.ndarray) -> Iterator[Row]:
    for case, ours, peers, target in (
        ("Stationary loudness", audio.loudness, [mosqito.loudness_zwst], 2),
        ("Time-varying loudness", audio.loudness_over_time, [mosqito.loudness_zwtv], 100),
        ("Roughness", audio.roughness, [mosqito.roughness_dw], 100),
        ("Tone-to-noise and prominence ratios", audio.tones, [mosqito.tnr_ecma_st, mosqito.pr_ecma_st], 2),
    ):
        theirs = sum(cpu(partial(peer, pascals, RATE), 0.5, warm=False) for peer in peers)
        yield Row(f"{case}, 5 s recording", cpu(partial(ours, pascals, RATE), 0.5), "MoSQITo", theirs, target)


def _beside_metasona(what: str, pascals: np.ndarray) -> Iterator[Row]:
    for case, ours, peer, target in (
        ("Stationary loudness", audio.loudness, "stationary_loudness", 3),
        ("Time-varying loudness", audio.loudness_over_time, "time_varying_loudness", 3),
        ("Roughness", audio.roughness, "roughness_daniel_weber", 4),
    ):
        theirs = _metasona(peer, pascals)
        yield Row(f"{case}, {what}", cpu(partial(ours, pascals, RATE), 0.5), "metasona", theirs, target)


def _metasona(function: str, pascals: np.ndarray) -> float | None:
    """CPU seconds of one call, or None without a Python that has metasona."""
    if not METASONA_PYTHON:
        return None
    return float(
        subprocess.check_output([METASONA_PYTHON, "-c", METASONA, function, str(RATE)], input=pascals.tobytes())
    )


def _pools() -> Iterator[Row]:
    audio.audio_metrics(HVAC / "carHVAC1.wav", pascals=True)
    (seconds, alone), (_, together) = (_timed(partial(audio.audio_metrics, HVAC, 90, jobs=jobs)) for jobs in (1, -1))
    remark = f"{together:.1f} s by the clock on {psutil.cpu_count()} cores, {alone / together:.1f}× as fast as on one"
    yield Row("All 150 metrics, 20 binaural 5 s files", seconds, remark=remark)
    many = [sound(noise(seed=seed), str(seed)) for seed in range(160)]
    yield Row("All 150 metrics, 160 mono 1 s files", _timed(partial(audio.audio_metrics, many, 100))[0])


def _timed(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds of CPU, and by the clock."""
    start = time.perf_counter()
    return cpu(job, 0.01, warm=False), time.perf_counter() - start


def _long_files() -> Iterator[Row]:
    second = np.random.default_rng(0).uniform(-0.01, 0.01, (96_000, 2))
    with tempfile.TemporaryDirectory() as folder:
        for minutes in (1, 10):
            path = Path(folder) / f"{minutes}.wav"
            with soundfile.SoundFile(path, "w", 96_000, 2, "PCM_24") as file:
                for _ in range(60 * minutes):
                    file.write(second)
            seconds, peak = _in_own_process(path)
            remark = f"{seconds / minutes:.1f} s a minute; peak memory {peak / 1e6:.0f} MB (at most 1,000)"
            yield Row(f"All 150 metrics, one binaural {minutes}-minute file at 96 kHz", seconds, remark=remark)


def _in_own_process(path: Path) -> tuple[float, int]:
    """CPU seconds, and the whole process's peak memory."""
    process = psutil.Popen([sys.executable, "-c", MEASURE_FILE, HVAC / "carHVAC1.wav", path], stdout=subprocess.PIPE)
    peak = 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    return float(process.communicate()[0]), peak
