"""Fluctuation strength, with the structure of Osses, García and Kohlrausch's model (2016), on 2 s frames.

No standard defines it. The band-pass and the compression above 1 vacil are fitted to listening data, and the scale
is set by the definition of the vacil.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from percepcore.audio.ear import curve
from percepcore.audio.modulation import CHANNELS_BARK, Channels, depth_and_likeness
from percepcore.audio.signals import RATE, as_ears, frames, hann, sounding
from percepcore.data import Progress, quiet

SHORTEST_SECONDS = 1
FRAME = 2 * RATE
RAMP = 0.025
"""The share of a frame, at each end, that fades it in and out. It is cut from the envelopes."""
POOLED_LINES = 5
"""So flat a window smears a tone that lies between two lines, and one line alone would understate its level."""
SLOWEST_HZ, FASTEST_HZ = 2.5, 9.0
EXPONENT = 1.7
VACIL = 0.335


def fluctuation_strength(pascals: ArrayLike, rate: float) -> float:
    """In vacil: the median over time. Two ears give their mean."""
    return float(np.mean([fluctuation_of(ear) for ear in as_ears(pascals, rate, SHORTEST_SECONDS)]))


def fluctuation_of(ear: np.ndarray, progress: Progress = quiet) -> float:
    """NaN if the sound is too short to hold a few slow cycles."""
    if len(ear) < SHORTEST_SECONDS * RATE:
        return np.nan
    size = min(FRAME, fft.prev_fast_len(len(ear), real=True))
    values = np.concatenate([_fluctuation(block) for block in frames(ear, size, progress)])
    return float(np.median(values[sounding(ear, size)]))


def _fluctuation(block: np.ndarray) -> np.ndarray:
    channels, weights = _model(block.shape[1])
    spectra = np.zeros((len(CHANNELS_BARK), len(block), len(weights)), np.complex64)
    means = np.zeros(spectra.shape[:2])
    for channel, envelope in channels.envelopes(block):
        window = _inner_window(envelope.shape[1])
        mean = np.einsum("ft,t->f", envelope, window) / window.sum()
        spectra[channel] = fft.rfft((envelope - mean[:, None]) * window)[:, : len(weights)] * weights
        means[channel] = mean * np.sqrt(len(window) * np.square(window).sum())
    depth, likeness = depth_and_likeness(spectra, means)
    compressed = np.minimum(depth, 0.7 + (depth - 0.7) / 3)
    total = VACIL * curve({13: 1, 23.5: 0.5}, CHANNELS_BARK) @ (compressed * likeness) ** EXPONENT
    # A plain sum over the channels makes modulated noise fluctuate twice as strongly as listeners say.
    return np.minimum(total, np.sqrt(total))


@lru_cache(maxsize=256)
def _inner_window(size: int) -> np.ndarray:
    cut = round(RAMP * size)
    return np.pad(hann(size - 2 * cut), cut)


@lru_cache(maxsize=4)
def _model(size: int) -> tuple[Channels, np.ndarray]:
    from_edge = np.minimum(np.arange(size), np.arange(size, 0, -1))
    channels = Channels(
        np.sin(np.pi / 2 * np.minimum(from_edge / (RAMP * size), 1)) ** 2, fastest_hz=64, pooled_lines=POOLED_LINES
    )
    hz = np.arange(channels.envelope_lines) * RATE / size
    return channels, (hz / np.hypot(hz, SLOWEST_HZ) / np.sqrt(1 + (hz / FASTEST_HZ) ** 4)).astype(np.float32)
