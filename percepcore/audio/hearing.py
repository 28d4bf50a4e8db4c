"""Loudness after ISO 532-1, stationary and time-varying, and sharpness after DIN 45692. Two ears give their mean."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from percepcore.audio import zwicker
from percepcore.audio.filterbank import STEP, band_powers
from percepcore.audio.signals import RATE, as_ears, decibels
from percepcore.audio.zwicker import BARK, FIELDS
from percepcore.data import DataError, Progress, listing, quiet, quote

EVERY = 4
TRACE_SAMPLES = EVERY * STEP
LOUDEST_DB = 120
"""The model's tables end here."""
_SHARPNESS = 0.11 * 0.1 * BARK * np.where(BARK > 15.8, 0.15 * np.exp(0.42 * (BARK - 15.8)) + 0.85, 1)


@dataclass(frozen=True, eq=False)
class Loudness:
    """Of a sound taken as steady."""

    sone: float
    specific: np.ndarray
    """240 values in sone/Bark, from 0.1 to 24 Bark."""
    third_octaves: np.ndarray
    """28 levels in dB, from 25 Hz to 12.5 kHz."""

    @property
    def phon(self) -> float:
        return phon(self.sone)

    @property
    def sharpness(self) -> float:
        """In acum. NaN if nothing is audible."""
        return float(self.specific @ _SHARPNESS / self.sone) if self.sone > 0 else np.nan


@dataclass(frozen=True, eq=False)
class Hearing:
    """What one pass of the filter bank gives for one ear."""

    powers: np.ndarray
    """The mean Pa² in each third octave."""
    sone: np.ndarray
    """Every 2 ms, like ``acum``."""
    acum: np.ndarray
    """NaN at moments below 0.1 sone."""


def loudness(pascals: ArrayLike, rate: float, field: str = "free") -> Loudness:
    """Stationary loudness of one channel, or of one column for each ear."""
    return stationary([_mean_powers(ear) for ear in _checked(pascals, rate, field)], field)


def loudness_over_time(pascals: ArrayLike, rate: float, field: str = "free") -> pd.Series:
    """Time-varying loudness in sone, every 2 ms."""
    return trace([hear(ear, field) for ear in _checked(pascals, rate, field)])


def specific_loudness_over_time(pascals: ArrayLike, rate: float, field: str = "free") -> pd.DataFrame:
    """The loudness pattern in sone/Bark: a row every 2 ms, and a column every 0.1 Bark. It takes 1 MB a second."""
    ears = _checked(pascals, rate, field)
    patterns = sum(np.vstack([patterns for *_, patterns in _by_second(ear, field, quiet)]) for ear in ears)
    rows = np.asarray(patterns)[: ears.shape[1] // TRACE_SAMPLES] / len(ears)
    return pd.DataFrame(rows, _seconds(len(rows)), pd.Index(BARK, name="bark"))


def check_field(field: str) -> None:
    if field not in FIELDS:
        raise DataError(f"There is no sound field {quote(field)}. The choices are {listing(FIELDS)}.")


def too_loud(level_db: float) -> str:
    """Why a sound of this level cannot be measured, or nothing."""
    reason = f"It is too loud: {level_db:.1f} dB, where the loudness model ends at {LOUDEST_DB}. Check the calibration."
    return reason if level_db > LOUDEST_DB else ""


def phon(sone: float) -> float:
    return float(40 + 10 * np.log2(sone) if sone >= 1 else max(3, 40 * (sone + 0.0005) ** 0.35))


def stationary(powers: list[np.ndarray], field: str) -> Loudness:
    """From each ear's mean Pa² in the third octaves."""
    totals, patterns = zwicker.spread(zwicker.core_loudness(np.array(powers), field), 1)
    return Loudness(float(totals.mean()), patterns.mean(axis=0), decibels(np.mean(powers, axis=0)))


def trace(ears: list[Hearing]) -> pd.Series:
    sone = np.mean([ear.sone for ear in ears], axis=0)
    return pd.Series(sone, _seconds(len(sone)), name="sone")


def hear(ear: np.ndarray, field: str, progress: Progress = quiet) -> Hearing:
    totals, acum = [], []
    for powers, total, patterns in _by_second(ear, field, progress):  # noqa: B007  The last mean is the whole sound's.
        totals.append(total)
        acum.append(np.einsum("ij,j", patterns, _SHARPNESS) / np.where(total[::EVERY] >= 0.1, total[::EVERY], np.nan))
    sone = np.concatenate(totals)
    zwicker.integrate(sone)
    whole = len(ear) // TRACE_SAMPLES
    return Hearing(powers, sone[::EVERY][:whole].copy(), np.concatenate(acum)[:whole])


def _by_second(ear: np.ndarray, field: str, progress: Progress) -> Iterator[tuple[np.ndarray, ...]]:
    """The bands' mean Pa² so far, the second's sone at 2 kHz before temporal weighting, and its patterns."""
    state = np.zeros(zwicker.DECAY_STATE)
    for course, powers in band_powers(ear, progress):
        core = zwicker.core_loudness(course, field)
        zwicker.decay(core, state)
        yield powers, *zwicker.spread(core, EVERY)


def _seconds(moments: int) -> pd.Index:
    return pd.Index(np.arange(moments) * TRACE_SAMPLES / RATE, name="seconds")


def _mean_powers(ear: np.ndarray) -> np.ndarray:
    return [powers for _, powers in band_powers(ear, quiet)][-1]


def _checked(pascals: ArrayLike, rate: float, field: str) -> np.ndarray:
    check_field(field)
    ears = as_ears(pascals, rate, shortest=TRACE_SAMPLES / RATE)
    if problem := too_loud(float(decibels(np.einsum("ij,ij->", ears, ears) / ears.size))):
        raise DataError(problem)
    return ears
