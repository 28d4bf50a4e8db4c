"""From samples to pascals. One gain serves the whole set: a file is never normalised on its own."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

import numpy as np
from scipy import fft

from percepcore.audio.probe import Probe
from percepcore.audio.signals import RATE, REFERENCE_PA, frames, hann
from percepcore.audio.sound import Recording, decode
from percepcore.data import DataError, quote

PASCALS_DB = 20 * math.log10(math.sqrt(0.5) / REFERENCE_PA)
"""The level of a full-scale sine when the samples are pascals: 90.97 dB."""
ASSUMED_DB = 100.0
LEVELS_DB = (-100.0, 200.0)
"""The range of a stated level. Files that hold raw counts as floats need a negative one."""
CALIBRATOR_FRAME = RATE // 5

_ONLY_RELATIVE = "so levels, loudness and the other psychoacoustic metrics hold only relative to each other."
SENTENCES = {
    "pascals": "The samples are pascals.",
    "full_scale": "A full-scale sine is {level:g} dB.",
    "calibrator": "A calibrator recording of {level:g} dB sets a full-scale sine at {full_scale:.2f} dB.",
    "mean_level": "The sounds are not calibrated: their mean level was set to {level:g} dB(A), " + _ONLY_RELATIVE,
    "assumed": "The sounds are not calibrated: a full-scale sine was assumed to be {level:g} dB, " + _ONLY_RELATIVE,
}


@dataclass(frozen=True)
class Calibration:
    kind: str
    """A key of ``SENTENCES``."""
    level_db: float = PASCALS_DB
    """The level that the user states: of a full-scale sine, of the calibrator, or the set's mean in dB(A)."""
    recorded_db: float = 0.0
    """The calibrator's tone, relative to a full-scale sine."""

    def __post_init__(self) -> None:
        low, high = LEVELS_DB
        if not (isinstance(self.level_db, Real) and low <= self.level_db <= high):
            raise DataError(f"The calibration level is {quote(self.level_db)}. Give dB from {low:g} to {high:g}.")

    def full_scale_db(self, probes: Iterable[Probe]) -> float:
        """The level of a full-scale sine. Only a mean level looks at ``probes``."""
        if self.kind != "mean_level":
            return float(self.level_db - self.recorded_db)
        levels = [probe.levels(0)[1] for probe in probes if not probe.problem] or [0.0]
        return float(self.level_db - math.fsum(levels) / len(levels))

    def describe(self, full_scale_db: float) -> dict[str, str]:
        """For ``Metrics.audio``."""
        sentence = SENTENCES[self.kind].format(level=self.level_db, full_scale=full_scale_db)
        return {"description": sentence} | ({"caveat": sentence} if self.kind in ("mean_level", "assumed") else {})


def gain(full_scale_db: float) -> float:
    """Pascals for a sample of 1."""
    return 10 ** ((full_scale_db - PASCALS_DB) / 20)


def calibrator_level(sound: Recording) -> float:
    """The level of a recording's steady tone, relative to a full-scale sine.

    The noise of fitting the calibrator does not count, nor does the ear that it is not on.
    """
    try:
        ears = decode(sound).ears
        tones = np.concatenate([_tone_powers(block) for ear in ears for block in frames(ear, CALIBRATOR_FRAME)])
        if not len(tones):
            raise DataError("It holds no steady tone. Use the recording that was made with the calibrator.")
    except DataError as error:
        raise DataError(f"{quote(sound.name)} cannot serve as the calibrator recording. {error}") from None
    return float(10 * np.log10(2 * np.median(tones[tones > np.quantile(tones, 0.9) / 2])))


def copies_of(calibrator: Recording, sounds: Iterable[Recording]) -> tuple[list[str], list[str]]:
    """The calibrator recording often lies among the sounds, and is no stimulus. Returns its name there, and a note."""
    names = [sound.name for sound in sounds if sound.name == calibrator.name and sound.data == calibrator.data]
    return names, [f"Left out: {quote(name)}. It is the calibrator recording." for name in names]


def _tone_powers(block: np.ndarray) -> np.ndarray:
    """The mean square of each frame's tone, for the frames that have nine tenths of their power above 100 Hz in one."""
    window = hann(block.shape[1])
    power = np.square(np.abs(fft.rfft(block * window)), dtype=float)[:, 100 * block.shape[1] // RATE :]
    near = np.abs(np.arange(power.shape[1]) - power.argmax(axis=1)[:, None]) <= 4
    tone = (power * near).sum(axis=1)
    return tone[tone > 0.9 * power.sum(axis=1)] * 2 / (len(window) * np.square(window).sum())
