"""Measure one sound. Each ear is analysed alone; levels are then averaged as powers, and the rest as they are."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from percepcore.audio import hearing
from percepcore.audio.calibration import gain
from percepcore.audio.catalogue import metrics_in
from percepcore.audio.daniel_weber import roughness_of_frames
from percepcore.audio.descriptors import describe
from percepcore.audio.fluctuation import fluctuation_of
from percepcore.audio.levels import WEIGHTINGS
from percepcore.audio.probe import Probe, examine
from percepcore.audio.signals import in_steps
from percepcore.audio.sound import Recording
from percepcore.audio.tonality import tones_of
from percepcore.data import Progress, part, quiet

Ears = list[np.ndarray]
Values = dict[str, float]
FROM_FILTER_BANK = {"loudness", "sharpness", "third_octaves", "bark"}


@dataclass(frozen=True, eq=False)
class Measurement:
    probe: Probe
    values: np.ndarray | None
    """In the catalogue's order. None if the probe has a problem."""


@dataclass(frozen=True, eq=False)
class Curves:
    steady: hearing.Loudness
    over_time: pd.Series


def measure(
    sound: Recording, full_scale_db: float, field: str, families: Collection[str], *, progress: Progress = quiet
) -> Measurement:
    probe, ears = _in_pascals(sound, full_scale_db, part(progress, 0, 0.1))
    if probe.problem:
        return Measurement(probe, None)
    values = dict(zip(WEIGHTINGS, probe.levels(full_scale_db), strict=True))
    if FROM_FILTER_BANK.intersection(families):
        values |= _hearing(ears, field, part(progress, 0.1, 0.3))
    analyses = [(analyse, ear) for family, analyse in _BY_EAR.items() if family in families for ear in ears]
    for (analyse, ear), step in in_steps(analyses, part(progress, 0.3, 1)):
        for key, value in analyse(ear, step).items():
            values[key] = values.get(key, 0.0) + value / len(ears)
    row = np.array([values[metric.key] for metric in metrics_in(families)], dtype=float)
    return Measurement(probe, np.where(np.isfinite(row), row, np.nan))


def curves(sound: Recording, full_scale_db: float, field: str, *, progress: Progress = quiet) -> Curves:
    """The spectrum, the loudness pattern and the loudness over time of a sound that can be measured."""
    heard = _hear(_in_pascals(sound, full_scale_db, part(progress, 0, 0.3))[1], field, part(progress, 0.3, 1))
    return Curves(hearing.stationary([ear.powers for ear in heard], field), hearing.trace(heard))


def _in_pascals(sound: Recording, full_scale_db: float, progress: Progress) -> tuple[Probe, Ears]:
    probe, ears = examine(sound, progress)
    for ear in ears:
        ear *= np.float32(gain(full_scale_db))
    return probe.at(full_scale_db), ears


def _hear(ears: Ears, field: str, progress: Progress) -> list[hearing.Hearing]:
    return [hearing.hear(ear, field, step) for ear, step in in_steps(ears, progress)]


def _hearing(ears: Ears, field: str, progress: Progress) -> Values:
    heard = _hear(ears, field, progress)
    steady = hearing.stationary([ear.powers for ear in heard], field)
    sone5, sone_max = np.mean([np.quantile(ear.sone, [0.95, 1]) for ear in heard], axis=0)
    audible = [acum for ear in heard if len(acum := ear.acum[np.isfinite(ear.acum)])]
    return {
        "sone": steady.sone,
        "phon": steady.phon,
        "sone5": sone5,
        "phon5": hearing.phon(sone5),
        "sone_max": sone_max,
        "phon_max": hearing.phon(sone_max),
        "acum": steady.sharpness,
        "acum5": float(np.mean([np.quantile(acum, 0.95) for acum in audible])) if audible else np.nan,
        **{f"third{band}": level for band, level in enumerate(steady.third_octaves)},
        **{f"bark{band}": value for band, value in enumerate(steady.specific.reshape(24, -1).mean(axis=1))},
    }


def _roughness(ear: np.ndarray, progress: Progress) -> Values:
    return dict(zip(("asper", "asper10"), np.quantile(roughness_of_frames(ear, progress), [0.5, 0.9]), strict=True))


def _tonality(ear: np.ndarray, progress: Progress) -> Values:
    return dict(zip(("tnr", "pr"), tones_of(ear, progress)[:, 1:].max(axis=0, initial=0), strict=True))


_BY_EAR: dict[str, Callable[[np.ndarray, Progress], Values]] = {
    "roughness": _roughness,
    "fluctuation": lambda ear, progress: {"vacil": fluctuation_of(ear, progress)},
    "tonality": _tonality,
    "descriptors": describe,
}
