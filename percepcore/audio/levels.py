"""Z, A and C-weighted equivalent levels, with the curves of IEC 61672-1."""

from functools import cache

import numpy as np
from scipy import fft

from percepcore.audio.signals import BLOCK, HIGHEST_HZ, RATE, frames, hann
from percepcore.data import Progress, quiet

WEIGHTINGS = ("Z", "A", "C")
FRAME = 1 << 15
LOWEST_HZ = 10


def weighted_powers(ear: np.ndarray, progress: Progress = quiet) -> np.ndarray:
    """The mean square under each weighting, from 10 Hz to 20 kHz. Every sample counts alike, the first and last too."""
    window, hop = np.sqrt(hann(FRAME)), FRAME // 2
    spectrum = np.zeros(hop + 1)
    # The squared windows add up to 1, once the signal has half a frame of silence at each end.
    for start in range(-hop, len(ear), BLOCK):
        progress(max(start, 0) / len(ear))
        piece = ear[max(start, 0) : start + BLOCK + hop]
        before = max(-start, 0)
        after = min(BLOCK + hop - before - len(piece), hop + -len(piece) % hop)
        for block in frames(np.pad(piece, (before, after)), FRAME):
            spectrum += np.square(np.abs(fft.rfft(block * window)), dtype=float).sum(axis=0)
    return _weights() @ spectrum * 2 / (FRAME * len(ear))


@cache
def _weights() -> np.ndarray:
    hz = fft.rfftfreq(FRAME, 1 / RATE)
    f2 = np.append(hz, 1000) ** 2
    c = (f2 / ((f2 + 20.598997**2) * (f2 + 12194.217**2))) ** 2
    a = c * f2**2 / ((f2 + 107.65265**2) * (f2 + 737.86223**2))
    return np.array([np.ones_like(hz), a[:-1] / a[-1], c[:-1] / c[-1]]) * ((hz >= LOWEST_HZ) & (hz <= HIGHEST_HZ))
