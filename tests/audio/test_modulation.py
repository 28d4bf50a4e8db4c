"""Roughness and fluctuation strength, against listening-test curves and the definitions of their units."""

import numpy as np
import pandas as pd
import pytest
import soundfile

from percepcore.audio import fluctuation_strength, roughness
from tests.audio.signals import RATE, fluctuating, measured, modulated, noise, tone


def test_one_asper():
    assert roughness(modulated(tone(), 70, 60), RATE) == pytest.approx(1, abs=0.02)


def test_roughness_of_zwicker_and_fastls_tones(reference):
    points = pd.read_csv(reference / "psychoacoustics" / "roughness" / "am_tones_60dB.csv")
    found = [roughness(modulated(tone(row.carrier_hz), row.mod_hz, 60), RATE) for row in points.itertuples()]
    assert (np.abs(found - points["R_zwicker_fastl_asper"]) <= 0.1).sum() >= 78


def test_roughness_of_modulated_noise_agrees_with_mosqito(reference):
    peer = pytest.importorskip("mosqito.sq_metrics").roughness_dw
    recorded = soundfile.read(reference / "car-hvac" / "audio" / "carHVAC3.wav")[0][RATE : RATE + RATE // 5, 0]
    for pascals in (modulated(recorded, 60, 70, depth=0.5), modulated(noise(seconds=0.2), 70, 60)):
        assert roughness(pascals, RATE) == pytest.approx(np.median(peer(pascals, RATE)[0]), rel=0.1)


def test_one_vacil():
    for hz, seconds in ((1000, 1), (1000, 1.37), (1000, 5), (1000.25, 2)):
        assert fluctuation_strength(modulated(tone(hz, seconds=seconds), 4, 60), RATE) == pytest.approx(1, abs=0.01)


def test_fluctuation_strength_has_its_published_error(reference):
    points = pd.read_csv(reference / "psychoacoustics" / "fluctuation_strength" / "modulated_sounds.csv")
    found = [fluctuation_strength(fluctuating(*row[:3]), RATE) for row in points.to_numpy()]
    errors = (found - points["F_vacil"]).pow(2).groupby(points["stimulus"], sort=False).mean() ** 0.5
    assert errors.tolist() == pytest.approx([0.14, 0.22, 0.53], abs=0.01)


@pytest.mark.parametrize(("function", "hz"), [(roughness, 70), (fluctuation_strength, 4)])
def test_both_grow_with_depth_from_nothing(function, hz):
    values = [function(modulated(tone(seconds=2), hz, 60, depth), RATE) for depth in (0, 0.25, 0.5, 1)]
    assert values[0] < 0.01
    assert (np.diff(values) > 0).all()
    assert function(noise(seconds=2), RATE) < 0.05


def test_silence_and_abrupt_edges_do_not_count():
    gap = np.zeros(round(1.53 * RATE))
    assert measured(np.concatenate([gap, tone(), gap]), ["roughness"])["Roughness"] < 0.01
    rough = np.concatenate([gap, modulated(tone(), 70, 60), gap])
    assert measured(rough, ["roughness"])["Roughness"] == pytest.approx(1, abs=0.02)
