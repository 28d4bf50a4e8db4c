"""Levels and descriptors, against signals with analytic answers."""

import numpy as np
import pytest
from scipy.fft import dct

from tests.audio.signals import RATE, at_level, measured, noise, times, tone


def described(pascals):
    return measured(pascals, ["descriptors"])


def sines(*partials):
    return sum(amplitude * np.sin(2 * np.pi * hz * times() + 0.3) for hz, amplitude in partials)


# IEC 61672-1's table, at the exact frequencies of its bands.
@pytest.mark.parametrize(
    ("band", "a_db", "c_db"), [(15, -39.4, -3.0), (20, -19.1, -0.3), (30, 0, 0), (36, 1.0, -0.8), (40, -2.5, -4.4)]
)
def test_weightings(band, a_db, c_db):
    pascals = at_level(tone(10 ** (band / 10), seconds=3) * np.hanning(3 * RATE), 80)
    assert measured(pascals, ["levels"]).tolist() == pytest.approx([80, 80 + a_db, 80 + c_db], abs=0.06)


@pytest.mark.parametrize("samples", [9_600, 16_384, 245_760, 262_144, 262_145, 278_529, 524_288])
@pytest.mark.parametrize("start", [0, -480])
def test_a_burst_counts_in_full_wherever_it_lies_and_an_offset_does_not(samples, start):
    pascals = np.zeros(samples)
    pascals[start:][:480] = tone(2000, 90, 0.01) * np.hanning(480)
    expected = 10 * np.log10(np.mean(pascals**2) / 4e-10)
    assert measured(pascals + 0.1, ["levels"])["Z-weighted level"] == pytest.approx(expected, abs=0.01)


def test_a_steady_tone():
    row = described(sines((1000, 0.1)))
    # Under a Hann window it is three lines, 20 Hz apart, with shares of 1/4, 1/2 and 1/4.
    expected = {
        "RMS": 0.1 / np.sqrt(2),
        "Zero-crossing rate": 2000,
        "Spectral flux": 0,
        "Spectral centroid": 1000,
        "Spectral spread": np.sqrt(200),
        "Spectral skewness": 0,
        "Spectral kurtosis": 2,
        "Brightness": 0,
        "Roll-off 85%": 1020,
        "Roll-off 95%": 1020,
        "Spectral entropy": 1.5 * np.log(2) / np.log(1000),
        "Sethares roughness": 0,
        "Spectral irregularity": 1,
    }
    for name, value in expected.items():
        assert row[f"{name} mean"] == pytest.approx(value, rel=0.011 if "Zero" in name else 1e-4, abs=1e-4), name
    assert row["Spectral flatness mean"] < 0.01
    assert row[["RMS SD", "RMS slope", "Spectral centroid SD", "Low-energy rate"]].abs().max() < 1e-3


def test_two_tones_have_the_moments_of_a_two_point_distribution():
    row, high = described(sines((1000, 0.09), (5000, 0.01))), 0.1
    variance = high * (1 - high)
    names = ["Spectral centroid", "Spectral spread", "Spectral skewness", "Spectral kurtosis", "Brightness"]
    expected = [1400, 4000 * np.sqrt(variance), (1 - 2 * high) / np.sqrt(variance), 1 / variance - 3, high]
    assert [row[f"{name} mean"] for name in names] == pytest.approx(expected, rel=1e-3)
    assert row[["Roll-off 85% mean", "Roll-off 95% mean"]].tolist() == pytest.approx([1020, 5000])
    assert row["Spectral irregularity mean"] == pytest.approx((0.08**2 + 0.01**2) / (0.09**2 + 0.01**2), rel=1e-3)


def test_sethares_roughness_of_a_pair_between_the_lines():
    distance = 0.24 / (0.021 * 4007 + 19) * (4131 - 4007)
    expected = 0.1 * 0.05 * (np.exp(-3.5 * distance) - np.exp(-5.75 * distance))
    assert described(sines((4007, 0.1), (4131, 0.05)))["Sethares roughness mean"] == pytest.approx(expected, rel=0.01)


def test_white_noise_is_uniform_with_rayleigh_amplitudes():
    row = described(noise(70, 3))
    expected = {
        "Zero-crossing rate": RATE / 2,
        "Spectral centroid": 10_010,
        "Spectral spread": 20_000 / np.sqrt(12),
        "Spectral kurtosis": 1.8,
        "Brightness": 18.5 / 20,
        "Roll-off 85%": 17_000,
        "Roll-off 95%": 19_000,
        "Spectral flatness": 2 * np.exp(-np.euler_gamma / 2) / np.sqrt(np.pi),
    }
    assert [row[f"{name} mean"] for name in expected] == pytest.approx(list(expected.values()), rel=0.01)


def test_mfccs_are_the_cosine_transform_of_the_mel_spectrum():
    hz = np.fft.rfftfreq(6 * RATE, 1 / RATE)
    white = noise(70, 6)
    tilted = np.fft.irfft(np.fft.rfft(white) * 1000 / (700 + hz))
    centres = np.geomspace(833, 7554, 42)[1:-1]
    change = (described(tilted) - described(white))[[f"MFCC {order} mean" for order in range(1, 14)]]
    assert change.tolist() == pytest.approx(dct(np.log10(1000 / centres), norm="ortho")[1:14].tolist(), abs=0.01)


def test_slopes_are_per_second():
    seconds = times(8)
    sweep = described(0.1 * np.sin(2 * np.pi * (1000 * seconds + 50 * seconds**2)))
    assert sweep[["Spectral centroid slope", "Zero-crossing rate slope"]].tolist() == pytest.approx(
        [100, 200], rel=0.01
    )
    assert sweep["Spectral centroid SD"] == pytest.approx(800 / np.sqrt(12), rel=0.01)
    swell = described(0.01 * (1 + seconds) * np.sin(2 * np.pi * 1000 * seconds))
    assert swell["RMS slope"] == pytest.approx(0.01 / np.sqrt(2), rel=1e-3)
    assert swell["Spectral flux mean"] == pytest.approx(0.01 * 0.025 * np.sqrt(1.5), rel=0.01)
    assert swell["Low-energy rate"] == pytest.approx(0.5, abs=0.01)


def test_silent_frames_are_left_out():
    row = described(np.concatenate([np.zeros(3 * RATE), tone(db=70, seconds=3), np.zeros(RATE)]))
    assert row["RMS mean"] == pytest.approx(20e-6 * 10**3.5, rel=0.01)
    assert row["Low-energy rate"] < 0.03
    assert np.isfinite(row).all()
