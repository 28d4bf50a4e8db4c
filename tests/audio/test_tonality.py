"""Tone-to-noise and prominence ratios, against closed forms and MoSQITo."""

from itertools import pairwise

import numpy as np
import pytest
import soundfile

from percepcore.audio import tones
from tests.audio.signals import RATE, measured, noise, prominence_differences, ratio_in_white_noise, tone


@pytest.mark.parametrize("hz", [200, 440.3, 1000, 3150.7, 8000])
def test_a_tone_in_white_noise(hz):
    (found,) = tones(tone(hz, 60, 5) + noise(60, 5), RATE).itertuples()
    expected = ratio_in_white_noise(hz, 60, 60)
    assert found.hz == pytest.approx(hz, abs=1)
    assert found.tnr == pytest.approx(expected, abs=0.5)
    assert found.pr == pytest.approx(10 * np.log10(1 + 10 ** (expected / 10)), abs=0.5)
    assert found.prominent


@pytest.mark.parametrize("hz", [500, 1000, 1500, 2000, 3000, 5000])
def test_both_ratios_agree_with_mosqito(hz):
    """At the frequencies of benchmarks/quality_audio.py where MoSQITo itself is near the closed form."""
    peer = pytest.importorskip("mosqito.sq_metrics")
    pascals = tone(hz, 58, 3) + noise(60, 3, seed=hz)
    expected = [ratios(pascals, RATE, False)[1].max() for ratios in (peer.tnr_ecma_st, peer.pr_ecma_st)]
    assert measured(pascals, ["tonality"]).tolist() == pytest.approx(expected, abs=0.3)


def test_close_tones_add_and_distant_ones_are_listed_apart():
    found = tones(tone(1000, 55, 5) + tone(1020, 55, 5) + tone(4000, 52, 5) + noise(60, 5), RATE)
    expected = [ratio_in_white_noise(1000, 58, 60), ratio_in_white_noise(4000, 52, 60)]
    assert found["tnr"].tolist() == pytest.approx(expected, abs=0.5)
    assert found["prominent"].tolist() == [True, False]


@pytest.mark.parametrize("seed", range(5))
def test_noise_has_no_tone(seed):
    assert measured(noise(60, 2, seed), ["tonality"]).tolist() == pytest.approx([0, 0], abs=1.5)
    assert tones(noise(60, 5, seed), RATE).empty


@pytest.mark.parametrize("seconds", [2, 5, 10])
def test_a_narrow_band_of_noise_is_prominent_however_long_it_lasts(seconds):
    hz = np.fft.rfftfreq(seconds * RATE, 1 / RATE)
    hump = 1 + 15 * np.exp(-0.5 * ((hz - 1000) / 40) ** 2)
    pascals = np.fft.irfft(np.fft.rfft(noise(60, seconds)) * np.sqrt(hump))
    lower, middle, upper = (hump[(hz > a) & (hz <= b)].sum() for a, b in pairwise([782.5, 922.2, 1084.4, 1261.5]))
    expected = 10 * np.log10(2 * middle / (lower + upper))
    assert measured(pascals, ["tonality"])["Prominence ratio"] == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("number", [9, 13, 14, 15])
def test_the_prominence_ratio_of_recordings_agrees_with_mosqito(reference, number):
    peer = pytest.importorskip("mosqito.sq_metrics")
    pascals = soundfile.read(reference / "car-hvac" / "audio" / f"carHVAC{number}.wav")[0][:, 0]
    differences = prominence_differences(pascals, peer.pr_ecma_st)
    assert len(differences) and np.abs(differences).max() < 0.5


def test_a_pure_tone_has_finite_ratios_whatever_its_sample_format():
    rows = [measured(tone(997, 85), ["tonality"], subtype=subtype) for subtype in ("FLOAT", "PCM_24")]
    assert 40 < rows[0].min() < 130
    assert rows[0].tolist() == pytest.approx(rows[1].tolist(), abs=0.5)
