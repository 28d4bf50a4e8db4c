"""How far the sound metrics are from outside answers. Run ``python -m benchmarks.quality_audio``."""

import numpy as np
import pandas as pd
import soundfile
from mosqito.sq_metrics import pr_ecma_st, tnr_ecma_st

from benchmarks.harness import REFERENCE
from percepcore import audio
from tests.audio.signals import (
    RATE,
    fluctuating,
    measured,
    modulated,
    noise,
    prominence_differences,
    ratio_in_white_noise,
    sound,
    times,
    tone,
)

FOLDER = REFERENCE / "psychoacoustics"


def loudness() -> None:
    expected = FOLDER / "iso532_1" / "expected"

    def signal(number: int) -> np.ndarray:
        return soundfile.read(FOLDER / "iso532_1" / "signals" / f"signal_{number:02}.flac")[0] * 2 * np.sqrt(2)

    steady = pd.read_csv(expected / "stationary.csv", index_col="signal")["N_sone"].loc[2:]
    worst = max(abs(audio.loudness(signal(number), RATE).sone / sone - 1) for number, sone in steady.items())
    print(f"ISO 532-1, stationary: largest error {worst:.2%}")
    errors = [
        audio.loudness_over_time(signal(number), RATE, field).to_numpy()
        - pd.read_csv(expected / f"time_varying_{number:02}.csv")["N"].to_numpy()
        for number, field in pd.read_csv(expected / "time_varying.csv", index_col="signal")["field"].items()
    ]
    print(f"ISO 532-1, time-varying: largest error {np.abs(np.concatenate(errors)).max():.3f} sone")
    cases = pd.read_csv(FOLDER / "din45692" / "expected.csv").dropna()
    found = [audio.loudness(*soundfile.read(FOLDER / "din45692" / file)).sharpness for file in cases["file"]]
    shares = (found - cases["S_acum"]).abs() / np.maximum(0.05 * cases["S_acum"], 0.05)
    print(f"DIN 45692: the largest error is {shares.max():.0%} of the tolerance (5% or 0.05 acum)")


def modulation() -> None:
    points = pd.read_csv(FOLDER / "roughness" / "am_tones_60dB.csv")
    found = [audio.roughness(modulated(tone(row.carrier_hz), row.mod_hz, 60), RATE) for row in points.itertuples()]
    for column in points.columns[2:]:
        errors = (found - points[column]).abs()
        print(f"{column}: {(errors <= 0.1).sum()} of {len(errors)} within 0.1 asper, largest error {errors.max():.2f}")
    print(f"The reference of 1 vacil: {audio.fluctuation_strength(modulated(tone(seconds=4), 4, 60), RATE):.3f}")
    points = pd.read_csv(FOLDER / "fluctuation_strength" / "modulated_sounds.csv")
    points["found"] = [audio.fluctuation_strength(fluctuating(*row[:3]), RATE) for row in points.to_numpy()]
    print(points.round(2))
    print((points["found"] - points["F_vacil"]).pow(2).groupby(points["stimulus"]).mean().pow(0.5).rename("RMS error"))


def tonality() -> None:
    rows = {}
    for hz in (200, 300, 500, 700, 1000, 1500, 2000, 3000, 5000, 8000):
        pascals, ratio = tone(hz, 58, 3) + noise(60, 3, seed=hz), ratio_in_white_noise(hz, 58, 60)
        tnr, pr = measured(pascals, ["tonality"])
        peer_tnr, peer_pr = (np.max(peer(pascals, RATE, False)[1], initial=0) for peer in (tnr_ecma_st, pr_ecma_st))
        rows[hz] = ratio, tnr, peer_tnr, 10 * np.log10(1 + 10 ** (ratio / 10)), pr, peer_pr
    columns = pd.MultiIndex.from_product([["TNR", "PR"], ["closed form", "percepcore", "MoSQITo"]])
    print(pd.DataFrame(rows.values(), list(rows), columns).round(2))
    recordings = (soundfile.read(file)[0][:, 0] for file in sorted((REFERENCE / "car-hvac" / "audio").glob("*.wav")))
    gaps = np.abs(np.concatenate([prominence_differences(pascals, pr_ecma_st) for pascals in recordings]))
    print(
        f"car-hvac, PR against MoSQITo at {len(gaps)} peaks: median {np.median(gaps):.2f} dB, largest {gaps.max():.2f}"
    )


def formats() -> None:
    hz, phase = np.geomspace(40, 13_000, 30).round(), np.random.default_rng(0).uniform(0, 7, 30)
    sounds = [
        sound(
            0.004 * np.sin(2 * np.pi * np.outer(times(2, rate), hz) + phase).sum(axis=1), f"{rate} {kind}", rate, kind
        )
        for rate in (44_100, 48_000, 96_000)
        for kind in ("PCM_16", "PCM_24", "FLOAT")
    ]
    table = audio.audio_metrics(sounds, 100, families=["loudness"]).table[["Loudness", "Loudness N5"]]
    print(f"One sound at 3 rates in 3 formats: loudness differs by {(table.max() / table.min() - 1).max():.3%}")


def jury() -> None:
    table = audio.audio_metrics(REFERENCE / "car-hvac" / "audio", pascals=True, families=["loudness"]).table
    means = pd.read_csv(REFERENCE / "car-hvac" / "JLT_CE_data.csv", sep=";", skiprows=6, index_col=0)["Mean"]
    print(f"car-hvac, loudness level against the jury's mean: r = {table['Loudness level'].corr(means):.3f}")


if __name__ == "__main__":
    for check in (loudness, modulation, tonality, formats, jury):
        check()
