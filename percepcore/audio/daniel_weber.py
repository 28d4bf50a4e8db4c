"""Roughness after Daniel and Weber (1997), on 200 ms frames. The weights are as MoSQITo (Apache-2.0) lists them."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from percepcore.audio.ear import curve
from percepcore.audio.modulation import CHANNELS_BARK, Channels, depth_and_likeness
from percepcore.audio.signals import RATE, as_ears, frames, sounding
from percepcore.data import Progress, quiet

FRAME_SECONDS = 0.2
FRAME = round(FRAME_SECONDS * RATE)
ASPER = 0.25

# fmt: off
_BY_BARK = (
    0.15, 0.26, 0.38, 0.47, 0.54, 0.65, 0.76, 0.83, 0.9, 0.98, 0.98, 0.9, 0.8, 0.7, 0.62, 0.54, 0.49, 0.43, 0.39, 0.35,
    0.3,
)
# The weight of each modulation frequency in Hz, from a channel upward.
_BY_MODULATION: dict[int, dict[float, float]] = {
    0: {0: 0, 17: 0.8, 23: 0.95, 25: 0.975, 32: 1, 37: 0.975, 48: 0.9, 67: 0.8, 90: 0.7, 114: 0.6, 171: 0.4, 206: 0.3,
        247: 0.2, 294: 0.1, 358: 0},
    4: {0: 0, 32: 0.8, 43: 0.95, 56: 1, 69: 0.975, 92: 0.9, 120: 0.8, 142: 0.7, 165: 0.6, 231: 0.4, 277: 0.3, 331: 0.2,
        397: 0.1, 502: 0},
    15: {0: 0, 23.5: 0.4, 34: 0.6, 47: 0.8, 56: 0.9, 63: 0.95, 79: 1, 100: 0.975, 115: 0.95, 135: 0.9, 159: 0.85,
         172: 0.8, 194: 0.7, 215: 0.6, 244: 0.5, 290: 0.4, 348: 0.3, 415: 0.2, 500: 0.1, 645: 0},
    20: {0: 0, 19: 0.4, 44: 0.8, 52.5: 0.9, 58: 0.95, 75: 1, 101.5: 0.95, 114.5: 0.9, 132.5: 0.85, 143.5: 0.8,
         165.5: 0.7, 197.5: 0.6, 241: 0.5, 290: 0.4, 348: 0.3, 415: 0.2, 500: 0.1, 645: 0},
    41: {0: 0, 15: 0.4, 41: 0.8, 49: 0.9, 53: 0.965, 64: 0.99, 71: 1, 88: 0.95, 94: 0.9, 106: 0.85, 115: 0.8, 137: 0.7,
         180: 0.6, 238: 0.5, 290: 0.4, 348: 0.3, 415: 0.2, 500: 0.1, 645: 0},
}
# fmt: on


def roughness(pascals: ArrayLike, rate: float) -> float:
    """In asper: the median over time, which an abrupt start or end does not inflate. Two ears give their mean."""
    return float(np.mean([np.median(roughness_of_frames(ear)) for ear in as_ears(pascals, rate, FRAME_SECONDS)]))


def roughness_of_frames(ear: np.ndarray, progress: Progress = quiet) -> np.ndarray:
    """Asper every 100 ms, with silent frames left out."""
    return np.concatenate([_roughness(block) for block in frames(ear, FRAME, progress)])[sounding(ear, FRAME)]


def _roughness(block: np.ndarray) -> np.ndarray:
    channels, weights = _model()
    spectra = np.zeros((len(CHANNELS_BARK), len(block), channels.envelope_lines), np.complex64)
    for channel, envelope in channels.envelopes(block):
        spectra[channel] = fft.rfft(envelope)[:, : channels.envelope_lines]
    depth, likeness = depth_and_likeness(spectra * weights[:, None], spectra[:, :, 0].real)
    return ASPER * curve(dict(enumerate(_BY_BARK)), CHANNELS_BARK) @ (np.minimum(depth, 1) * likeness) ** 2


@cache
def _model() -> tuple[Channels, np.ndarray]:
    channels = Channels(np.blackman(FRAME), fastest_hz=645)
    weights = np.empty((len(CHANNELS_BARK), channels.envelope_lines), np.float32)
    for first, points in _BY_MODULATION.items():
        weights[first:] = curve(points, np.arange(channels.envelope_lines) / FRAME_SECONDS)
    # The window's own shape is in the first three lines.
    weights[:, :3] = 0
    return channels, weights
