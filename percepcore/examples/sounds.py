"""Two simulated products, each heard through four equaliser factors at two levels, as in Benghanem's paper.

The sounds are synthesised when they are first needed. Their metrics take a second or two, so they are kept beside
this file. To remake them: ``python -c "from percepcore.examples.sounds import remake; remake()"``.
"""

import io
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from percepcore.audio.pool import as_metrics
from percepcore.audio.sound import Sound
from percepcore.data import Metrics
from percepcore.study.measuring import Measuring, measure_like, settings_for

RATE, SECONDS = 32_000, 2
FULL_SCALE_DB = 90.0
CHOICES = Measuring("full_scale", full_scale_db=FULL_SCALE_DB)
FACTORS = {
    # Centre in Hz, width in octaves, and the gain in dB that "high" adds and "low" takes away.
    "F1": (180, 1.3, 5.0),  # The motor's hum: loudness.
    "F2": (1000, 0.45, 5.0),  # A rattle: roughness.
    "F3": (2500, 0.02, 5.0),  # A whine: tonality.
    "F4": (7500, 0.8, 5.0),  # The air's hiss: sharpness.
}


@dataclass(frozen=True)
class Machine:
    letter: str
    seed: int
    motor_hz: float
    rattle_hz: float
    whine_hz: float
    hiss_db: float


RATED = Machine("A", seed=1, motor_hz=68.0, rattle_hz=950.0, whine_hz=2495.0, hiss_db=50.0)
UNRATED = Machine("B", seed=2, motor_hz=74.0, rattle_hz=1050.0, whine_hz=2510.0, hiss_db=51.0)

Example = tuple[tuple[Sound, ...], Metrics, pd.DataFrame]


def rated_sounds() -> Example:
    """The 16 sounds that the jury hears, their metrics, and each one's factors as "low" or "high"."""
    return _example(RATED)


def unrated_sounds() -> Example:
    """The same for a second model of the product, measured with the same settings."""
    return _example(UNRATED)


def measure_anew(machine: Machine) -> pd.DataFrame:
    return measure_like(_sounds(machine), settings_for(_sounds(RATED), CHOICES)).table


def warm_up() -> None:
    """Compile the kernels, and cache each file's result, so that switching a family on or off computes nothing."""
    for machine in (RATED, UNRATED):
        measure_anew(machine)


def remake() -> None:
    for machine in (RATED, UNRATED):
        measure_anew(machine).to_csv(_table_path(machine), float_format="%.6g", lineterminator="\n")


@cache
def _example(machine: Machine) -> Example:
    table = pd.read_csv(_table_path(machine), index_col="stimulus").astype(float)
    return _sounds(machine), as_metrics(table, settings_for(_sounds(RATED), CHOICES)), _design(machine)


def _table_path(machine: Machine) -> Path:
    return Path(__file__).with_name(f"sounds_{machine.letter.lower()}.csv")


def _design(machine: Machine) -> pd.DataFrame:
    names = pd.Index([f"{machine.letter}{number:02}" for number in range(1, 17)], name="stimulus")
    return pd.DataFrame(list(product(("low", "high"), repeat=len(FACTORS))), names, list(FACTORS))


@cache
def _sounds(machine: Machine) -> tuple[Sound, ...]:
    hz = np.fft.rfftfreq(RATE * SECONDS, 1 / RATE)
    curves = np.array([gain * _bell(hz, centre, width) for centre, width, gain in FACTORS.values()])
    spectrum, design = np.fft.rfft(_base(machine, hz)), _design(machine)
    fade = np.minimum(np.minimum(np.arange(RATE * SECONDS), np.arange(RATE * SECONDS)[::-1]) / (0.02 * RATE), 1)
    starts = np.random.RandomState(machine.seed).randint(RATE * SECONDS, size=len(design))
    sounds = []
    for name, signs, start in zip(design.index, np.where(design == "high", 1.0, -1.0), starts, strict=True):
        # The base sound is a loop, and each starts at its own point. Otherwise its chance trends in time would be
        # exact functions of the factors, and would predict the jury as well as the true causes do.
        samples = np.roll(np.fft.irfft(spectrum * 10 ** (signs @ curves / 20)), start) * fade
        file = io.BytesIO()
        soundfile.write(file, np.round(samples * 32768).astype(np.int16), RATE, format="WAV")
        sounds.append(Sound(name, file.getvalue()))
    return tuple(sounds)


def _base(machine: Machine, hz: np.ndarray) -> np.ndarray:
    # The old generator, since only its stream is the same in every release of NumPy, as the kept tables need.
    rng = np.random.RandomState(machine.seed)
    turn = 2 * np.pi * np.arange(RATE * SECONDS) / RATE

    def noise(shape: np.ndarray) -> np.ndarray:
        return np.fft.irfft(shape * np.exp(2j * np.pi * rng.random_sample(len(hz))))

    hum = sum(np.sin(order * machine.motor_hz * turn + rng.uniform(0, 7)) / order for order in range(1, 6))
    parts_db = (
        (hum, 61.0),
        (noise(1 / np.sqrt(1 + (hz / 250) ** 2) * (hz > 30)), 57.0),
        (noise(_bell(hz, machine.rattle_hz, 0.4)) * (1 + np.cos(machine.motor_hz * turn)) ** 2, 54.0),
        (np.sin(machine.whine_hz * turn), 47.0),
        (noise(_bell(hz, 6500, 0.8)), machine.hiss_db),
    )
    return np.sum(
        [part / np.std(part) * 10 ** ((db - FULL_SCALE_DB) / 20) / np.sqrt(2) for part, db in parts_db], axis=0
    )


def _bell(hz: np.ndarray, centre: float, octaves: float) -> np.ndarray:
    return np.exp(-0.5 * (np.log2(np.maximum(hz, 1) / centre) / octaves) ** 2)
