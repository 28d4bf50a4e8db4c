"""ISO 532-1 and DIN 45692, against the standards' own test signals and values."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy.signal import resample_poly, sosfilt

from percepcore import DataError
from percepcore.audio import (
    filterbank,
    hearing,
    iso532,
    loudness,
    loudness_over_time,
    signals,
    specific_loudness_over_time,
)
from tests.audio.signals import RATE, measured, noise, times, tone


@pytest.fixture(scope="module")
def iso(reference):
    return reference / "psychoacoustics" / "iso532_1"


def iso_signal(iso, number):
    return soundfile.read(iso / "signals" / f"signal_{number:02}.flac")[0] * 2 * np.sqrt(2)


def assert_in_envelope(values, expected, name):
    """The standard's rule: at most 1% of the values outside 5%, and none outside 10%."""
    assert len(values) == len(expected)
    assert np.mean((values < expected[f"{name}_lo5"]) | (values > expected[f"{name}_hi5"])) <= 0.01
    assert ((values >= expected[f"{name}_lo10"]) & (values <= expected[f"{name}_hi10"])).all()


@pytest.mark.parametrize("number", range(1, 6))
def test_stationary_iso_signals(iso, number):
    if number == 1:
        levels = pd.read_csv(iso / "signals" / "signal_01_levels.csv")["level_db"].to_numpy()
        result = hearing.stationary([4e-10 * 10 ** (levels / 10)], "free")
    else:
        result = loudness(iso_signal(iso, number), RATE)
    expected = pd.read_csv(iso / "expected" / "stationary.csv", index_col="signal")["N_sone"][number]
    pattern = pd.read_csv(iso / "expected" / "stationary_specific.csv")[f"signal_{number:02}"].to_numpy()
    assert result.sone == pytest.approx(expected, rel=0.002)
    assert result.specific == pytest.approx(pattern, abs=0.03)


@pytest.mark.parametrize("number", range(6, 26))
def test_time_varying_iso_signals(iso, number):
    case = pd.read_csv(iso / "expected" / "time_varying.csv", index_col="signal").loc[number]
    expected = pd.read_csv(iso / "expected" / f"time_varying_{number:02}.csv")
    pascals = iso_signal(iso, number)
    trace = loudness_over_time(pascals, RATE, case["field"])
    assert_in_envelope(trace.to_numpy(), expected, "N")
    assert trace.to_numpy() == pytest.approx(expected["N"].to_numpy(), abs=0.02)
    assert trace.index.to_numpy() == pytest.approx(expected["time_s"].to_numpy())
    if "Ns" in expected:
        patterns = specific_loudness_over_time(pascals, RATE, case["field"])
        assert_in_envelope(patterns[case["specific_bark"]].to_numpy(), expected, "Ns")


@pytest.mark.parametrize("number", [10, 13, 18, 22])
def test_n5_and_maximum_in_the_pool(iso, number):
    expected = pd.read_csv(iso / "expected" / "time_varying.csv", index_col="signal").loc[number]
    row = measured(iso_signal(iso, number), ["loudness"])
    assert row["Loudness N5"] == pytest.approx(expected["N5_from_trace_sone"], rel=0.002)
    assert row["Loudness maximum"] == pytest.approx(expected["Nmax_sone"], rel=0.002)


def test_din_signals(reference):
    folder = reference / "psychoacoustics" / "din45692"
    cases = pd.read_csv(folder / "expected.csv").dropna()
    found = [loudness(*soundfile.read(folder / file)).sharpness for file in cases["file"]]
    assert len(found) == 12
    assert found == pytest.approx(cases["S_acum"].tolist(), rel=0.05, abs=0.05)


def test_a_1_khz_tone_defines_the_units():
    row = measured(tone(db=60, seconds=3))
    assert loudness(tone(db=40, seconds=3), RATE).sone == pytest.approx(1, abs=0.02)
    assert row[["Loudness level", "Loudness level N5", "Level at 1 kHz"]].tolist() == pytest.approx([60] * 3, abs=0.2)
    assert row["Sharpness S5"] == pytest.approx(row["Sharpness"], abs=0.02)
    assert row.filter(like="Specific loudness").idxmax() == "Specific loudness 9 Bark"
    assert row.filter(like="Specific loudness").sum() == pytest.approx(row["Loudness"], rel=0.02)


def test_the_filter_bank_equals_scipy():
    pascals = noise(seconds=1.3)
    expected = []
    for *sections, gain in iso532.FILTERS:
        numerators = [(1, 2, 1), (1, 0, -1), (1, -2, 1)]
        sos = [(*b, 1, p - 2, 1 - q) for b, p, q in zip(numerators, sections[::2], sections[1::2], strict=True)]
        expected.append(np.mean((gain * sosfilt(sos, pascals)) ** 2))
    *_, (_, powers) = filterbank.band_powers(pascals, lambda done: None)
    assert powers == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize("rate", [32_000, 44_100, 51_200, 96_000, 192_000])
@pytest.mark.parametrize(("subtype", "format"), [("PCM_16", "WAV"), ("PCM_24", "FLAC"), ("DOUBLE", "WAV")])
def test_rate_and_sample_format_do_not_matter(rate, subtype, format):
    rng = np.random.default_rng(3)
    hz, phase = np.geomspace(40, 13_000, 30).round(), rng.uniform(0, 7, 30)

    def at(rate):
        return 0.004 * np.sin(2 * np.pi * np.outer(times(0.5, rate), hz) + phase).sum(axis=1)

    names, families = ["Loudness", "Loudness N5", "Sharpness", "A-weighted level"], ["levels", "loudness", "sharpness"]
    found = measured(at(rate), families, rate=rate, subtype=subtype, format=format)[names]
    assert found.tolist() == pytest.approx(measured(at(RATE), families)[names].tolist(), rel=0.002)


@pytest.mark.parametrize(("rate", "up", "down"), [(44_100, 160, 147), (96_000, 1, 2), (8_000, 6, 1)])
def test_resampling_in_blocks_equals_resampling_the_whole(rate, up, down):
    samples = np.random.default_rng(0).normal(size=(2, 20_011)).astype(np.float32)
    blocks = np.split(samples, [5, 3000, 3001, 11_000], axis=1)
    expected = resample_poly(samples, up, down, axis=1, window=signals._low_pass(up, down))
    np.testing.assert_allclose(signals.resampled(blocks, samples.shape, rate), expected, atol=1e-5)


@pytest.mark.parametrize("rate", [44_100, RATE])
def test_a_files_constant_offset_changes_no_metric(rate):
    pascals = noise(40)
    assert measured(pascals + 0.1, rate=rate).tolist() == pytest.approx(
        measured(pascals, rate=rate).tolist(), rel=1e-3, abs=1e-3
    )


def test_ears_are_heard_alone_so_opposite_phases_do_not_cancel():
    left = tone(db=70)
    alone = [loudness(ear, RATE).sone for ear in (left, left / 10)]
    assert loudness(np.column_stack([left, -left / 10]), RATE).sone == pytest.approx(np.mean(alone))
    assert loudness_over_time(np.column_stack([left, -left]), RATE).equals(loudness_over_time(left, RATE))


def test_loudness_grows_with_level_and_silence_has_none():
    sones = [loudness(noise(db, 0.3), RATE).sone for db in range(20, 120, 10)]
    assert (np.diff(sones) > 0).all()
    assert loudness(np.zeros(RATE), RATE).sone == 0
    assert (loudness_over_time(np.zeros(RATE), RATE) == 0).all()


@pytest.mark.parametrize(
    ("samples", "rate", "field", "cause"),
    [
        ([], RATE, "free", "too short"),
        (np.full(999, np.nan), RATE, "free", "not numbers"),
        (np.zeros((2, 999)), RATE, "free", "one column for each ear"),
        ("text", RATE, "free", "array of numbers"),
        (np.zeros(999), None, "free", "rate a number"),
        (np.zeros(999), 48, "free", "sample rate"),
        (np.zeros(999), RATE, "indoors", "no sound field"),
        (tone(db=125), RATE, "free", "too loud: 125.0 dB"),
    ],
)
def test_bad_samples_are_refused(samples, rate, field, cause):
    for function in (loudness, loudness_over_time):
        with pytest.raises(DataError, match=cause):
            function(samples, rate, field)
