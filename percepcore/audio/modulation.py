"""What roughness and fluctuation strength share: the envelopes in 47 auditory channels, and how alike they move.

After Daniel and Weber (1997). A channel is 1 Bark wide, and has Terhardt's slopes beyond that. Its envelope is the
magnitude of its analytic signal, which needs only as many samples as the channel has spectral lines.
"""

from collections.abc import Iterator

import numpy as np
from scipy import fft

from percepcore.audio.ear import threshold_db, to_bark, transmission_db
from percepcore.audio.signals import RATE, REFERENCE_PA

CHANNELS_BARK = np.arange(1, 48) / 2
HIGHEST_HZ = 15_500
LOWER_SLOPE = 27
"""In dB per Bark."""


class Channels:
    """For frames of one length, tapered by ``window``. Envelopes are right up to ``fastest_hz``.

    A line's slopes are set by the level of ``pooled_lines`` around it.
    """

    def __init__(self, window: np.ndarray, fastest_hz: float, pooled_lines: int = 1) -> None:
        hz = fft.rfftfreq(len(window), 1 / RATE)[1:]
        hz = hz[hz <= HIGHEST_HZ]
        bark = to_bark(hz)
        self.window = window.astype(np.float32)
        self.pooled_lines = pooled_lines
        self.envelope_lines = int(fastest_hz * len(window) / RATE) + 1
        self.gain = (10 ** (transmission_db(bark) / 20) * np.sqrt(2) / window.sum() / REFERENCE_PA).astype(np.float32)
        self.threshold = threshold_db(bark).astype(np.float32)
        self.upper_slope_at_0_db = (24 + 230 / hz).astype(np.float32)
        self.bark = bark.astype(np.float32)

    def envelopes(self, frames: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each channel that the frames excite, with its envelope: frames by times, on a time grid of its own."""
        lines = fft.rfft(frames * self.window)[:, 1 : len(self.gain) + 1] * self.gain
        power = np.pad(np.square(np.abs(lines)) + np.float32(1e-20), ((0, 0), (self.pooled_lines // 2,) * 2))
        level = 10 * np.log10(sum(power[:, shift : shift + lines.shape[1]] for shift in range(self.pooled_lines)))
        level[level <= self.threshold] = -1000
        upper_slope = np.maximum(self.upper_slope_at_0_db - 0.2 * level, 0)
        highest, flattest = level.max(axis=0), upper_slope.min(axis=0)
        for channel, centre in enumerate(CHANNELS_BARK.tolist()):
            # Lines below the channel reach it by their upper slope, and only while they stay above the threshold.
            below, above = np.maximum(centre - 0.5 - self.bark, 0), np.maximum(self.bark - (centre + 0.5), 0)
            at_edges = threshold_db([centre - 0.5, centre + 0.5]).astype(np.float32)
            needed = np.where(below > 0, at_edges[0], np.where(above > 0, at_edges[1], self.threshold))
            above *= LOWER_SLOPE
            reaching = np.flatnonzero(highest - flattest * below - above > needed)
            if len(reaching):
                span = slice(reaching[0], reaching[-1] + 1)
                loss = upper_slope[:, span] * below[span] + above[span]
                weight = np.exp(loss * np.float32(-np.log(10) / 20)) * (level[:, span] - loss > needed[span])
                size = fft.next_fast_len(loss.shape[1] + 4 * self.envelope_lines, real=True)
                yield channel, np.abs(fft.ifft(lines[:, span] * weight, size, overwrite_x=True))


def depth_and_likeness(spectra: np.ndarray, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the weighted envelope spectra (channels by frames by lines) and the envelopes' sums.

    Returns each channel's modulation depth, and the product of its correlations with the channels 1 Bark either side.
    """
    parts = spectra.view(np.float32)
    sizes = np.sqrt(np.einsum("cfl,cfl->cf", parts, parts).astype(float))
    depth = np.sqrt(2) * sizes / np.where(means > 0, means, np.inf)
    pairs = sizes[:-2] * sizes[2:]
    correlation = np.einsum("cfl,cfl->cf", parts[:-2], parts[2:]) / np.where(pairs > 0, pairs, np.inf)
    padded = np.pad(correlation, ((2, 2), (0, 0)), constant_values=1)
    return depth, np.abs(padded[:-2] * padded[2:])
