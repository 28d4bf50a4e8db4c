"""Signals with known answers, and files that hold them."""

import io
import zipfile
from itertools import product

import numpy as np
import soundfile

from percepcore.audio import Sound, audio_metrics
from percepcore.audio.tonality import tones_of

RATE = 48_000


def times(seconds=1.0, rate=RATE):
    return np.arange(round(seconds * rate)) / rate


def at_level(signal, db):
    return signal / np.sqrt(np.mean(signal**2)) * 20e-6 * 10 ** (db / 20)


def tone(hz=1000, db=60, seconds=1.0, rate=RATE):
    return np.sqrt(2) * 20e-6 * 10 ** (db / 20) * np.sin(2 * np.pi * hz * times(seconds, rate))


def noise(db=60, seconds=1.0, seed=0, highest_hz=RATE / 2):
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=len(times(seconds))))
    spectrum[int(highest_hz * seconds) + 1 :] = 0
    return at_level(np.fft.irfft(spectrum), db)


def modulated(carrier, hz, db, depth=1.0):
    return at_level((1 + depth * np.cos(2 * np.pi * hz * np.arange(len(carrier)) / RATE)) * carrier, db)


def fluctuating(kind, db, hz, seconds=4.0):
    """The sounds of the fluctuation strength table, by its names for them."""
    if kind.startswith("FM"):
        return at_level(
            np.sin(2 * np.pi * 1500 * times(seconds) + 700 / hz * np.sin(2 * np.pi * hz * times(seconds))), db
        )
    carrier = noise(seconds=seconds, highest_hz=16_000) if "noise" in kind else tone(seconds=seconds)
    return modulated(carrier, hz, db)


def ratio_in_white_noise(hz, tone_db, noise_db):
    critical_band = 25 + 75 * (1 + 1.4 * (hz / 1000) ** 2) ** 0.69
    return tone_db - noise_db - 10 * np.log10(critical_band / (RATE / 2))


def prominence_differences(pascals, mosqito_ratios):
    """Ours less MoSQITo's, at the peaks that both pick.

    From 250 Hz up: MoSQITo's spectrum starts at 89 Hz, which cuts into the band below a lower peak.
    """
    _, ratios, _, peaks = mosqito_ratios(pascals, RATE, False)
    pairs = product(tones_of(pascals.astype(np.float32)), zip(peaks, ratios, strict=True))
    return [ours - theirs for (hz, _, ours), (peak, theirs) in pairs if peak > 250 and abs(hz - peak) < 3]


def sound(samples, name="x", rate=RATE, subtype="FLOAT", format="WAV"):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, subtype, format=format)
    return Sound(name, file.getvalue())


def measured(pascals, families=None, **how):
    return audio_metrics(sound(pascals, **how), pascals=True, families=families).table.iloc[0]


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()
