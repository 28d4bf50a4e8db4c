"""A quick first look at a sound: all that can be said of it before it is calibrated."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from percepcore.audio.hearing import too_loud
from percepcore.audio.levels import WEIGHTINGS, weighted_powers
from percepcore.audio.signals import RATE, SILENCE, in_steps
from percepcore.audio.sound import Recording, decode
from percepcore.data import DataError, Progress, part, quiet


@dataclass(frozen=True)
class Probe:
    name: str
    problem: str = ""
    """Why it cannot be used. If it cannot be read, the other fields are empty."""
    remarks: tuple[str, ...] = ()
    seconds: float = np.nan
    rate: int = 0
    channels: int = 0
    floating: bool = False
    peak: float = 0.0
    relative_db: tuple[float, ...] = (np.nan,) * len(WEIGHTINGS)
    """The Z, A and C-weighted level, relative to a full-scale sine."""

    def levels(self, full_scale_db: float) -> tuple[float, ...]:
        return tuple(level + full_scale_db for level in self.relative_db)

    def at(self, full_scale_db: float) -> Probe:
        """The same, with the problem that this calibration gives it, if any."""
        z_db, a_db, _ = self.levels(full_scale_db)
        too_quiet = f"It is too quiet to hear: {a_db:.1f} dB(A). Check the calibration." if a_db < 0 else ""
        return replace(self, problem=self.problem or too_loud(z_db) or too_quiet)


def probe(sound: Recording, *, progress: Progress = quiet) -> Probe:
    return examine(sound, progress)[0]


def examine(sound: Recording, progress: Progress) -> tuple[Probe, list[np.ndarray]]:
    """Also returns the channels that hold a sound: an empty one would halve the loudness."""
    try:
        decoded = decode(sound, part(progress, 0, 0.5))
    except DataError as error:
        return Probe(sound.name, str(error)), []
    powers = np.array([weighted_powers(ear, step) for ear, step in in_steps(decoded.ears, part(progress, 0.5, 1))])
    live = powers[:, 0] > max(SILENCE * powers[:, 0].max(), 1e-24)
    if not live.any():
        return Probe(sound.name, "It is silent. Check the export."), []
    ears = list(compress(decoded.ears, live))
    remarks = {
        "One channel is silent, so only the other is measured.": not live.all(),
        "It ends earlier than its header says, so it may have been cut short.": decoded.cut_short,
        "It seems to be clipped.": decoded.clipped,
    }
    found = Probe(
        sound.name,
        remarks=tuple(compress(remarks, remarks.values())),
        seconds=len(ears[0]) / RATE,
        rate=decoded.rate,
        channels=len(decoded.ears),
        floating=decoded.floating,
        peak=float(max(decoded.ears.max(), -decoded.ears.min())),
        relative_db=tuple((10 * np.log10(2 * powers[live].mean(axis=0))).tolist()),
    )
    return found, ears
