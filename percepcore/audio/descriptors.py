"""Descriptors in the style of music information retrieval, on 50 ms Hann frames that overlap by half.

Spectral ones describe the amplitude spectrum from 20 Hz to 20 kHz, scaled so that a sine's peak is its amplitude.
"""

from functools import cache

import numpy as np
from numba import njit
from scipy import fft

from percepcore.audio.signals import HIGHEST_HZ, RATE, frames, hann, sounding
from percepcore.data import Progress, quiet

FRAME = RATE // 20
SPACING_HZ = RATE / FRAME
HZ = np.arange(1, HIGHEST_HZ / SPACING_HZ + 1) * SPACING_HZ
BRIGHT_HZ = 1500
MEL_BANDS, MEL_RANGE_HZ, MFCCS = 40, (133.0, 6854.0), 13
FLOOR = 1e-5
"""Lines more than 100 dB below a frame's strongest are rounding noise, and count as empty."""
WEAKEST_PEAK = 0.01

DESCRIPTORS = (
    *("rms", "zero_crossings", "flux", "centroid", "spread", "skewness", "kurtosis", "brightness"),
    *("rolloff85", "rolloff95", "entropy", "flatness", "dissonance", "irregularity"),
    *(f"mfcc{order}" for order in range(1, MFCCS + 1)),
)
STATISTICS = ("mean", "SD", "slope")

# Sethares's curve of the dissonance of two partials, against their distance in units of the local bandwidth.
_STEPS = 2000
_DISTANCES = np.arange(3 * _STEPS) / _STEPS
_DISSONANCE = np.exp(-3.5 * _DISTANCES) - np.exp(-5.75 * _DISTANCES)


def describe(ear: np.ndarray, progress: Progress = quiet) -> dict[str, float]:
    """Each descriptor's mean, SD and slope per second ("rms_mean"), and "low_energy". Silent frames are left out."""
    blocks, last = [], None
    for block in frames(ear, FRAME, progress):
        values, last = _of_frames(block, last)
        blocks.append(values)
    kept = sounding(ear, FRAME)
    seconds = np.flatnonzero(kept) * (FRAME // 2 / RATE)
    courses = np.hstack(blocks)[:, kept]
    # The first frame has no flux: there is none before it.
    summaries = [_summary(course[np.isfinite(course)], seconds[np.isfinite(course)]) for course in courses]
    return {
        f"{name}_{statistic}": value
        for name, summary in zip(DESCRIPTORS, summaries, strict=True)
        for statistic, value in zip(STATISTICS, summary, strict=True)
    } | {"low_energy": float(np.mean(courses[0] < courses[0].mean() * (1 - 1e-6)))}


def _summary(values: np.ndarray, seconds: np.ndarray) -> tuple[float, float, float]:
    if len(values) < 2:
        return values[0] if len(values) else np.nan, np.nan, np.nan
    time = seconds - seconds.mean()
    return values.mean(), values.std(ddof=1), time @ (values - values.mean()) / (time @ time)


def _of_frames(block: np.ndarray, last: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Descriptors by frames, and the last frame's spectrum, which the next block's flux starts from."""
    amplitudes = np.abs(fft.rfft(block * (hann(FRAME) * (4 / FRAME)))[:, 1 : len(HZ) + 1])
    changes = np.diff(amplitudes, axis=0, prepend=np.full((1, len(HZ)), np.nan, np.float32) if last is None else last)
    strongest = np.maximum(amplitudes.max(axis=1, keepdims=True), np.float32(1e-20))
    relative = np.maximum(amplitudes / strongest, np.float32(FLOOR))
    filled = np.where(relative > np.float32(FLOOR), relative, np.float32(1e-30))
    shares = filled / filled.sum(axis=1, keepdims=True)
    rows = [
        np.sqrt(np.einsum("ij,ij->i", block, block) / FRAME),
        np.count_nonzero(np.diff(block > 0, axis=1), axis=1) * (RATE / (FRAME - 1)),
        np.sqrt(np.einsum("ij,ij->i", changes, changes)),
        *_shape(shares),
        -np.einsum("ij,ij->i", shares, np.log(shares)) / np.log(len(HZ)),
        np.exp(np.log(relative).mean(axis=1)) / relative.mean(axis=1),
        *_of_peaks(amplitudes),
        *fft.dct(np.log10(relative @ _mel_bands()), norm="ortho")[:, 1 : MFCCS + 1].T,
    ]
    return np.array(rows, dtype=float), amplitudes[-1:]


@njit(nogil=True, cache=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")
def _shape(shares: np.ndarray) -> np.ndarray:
    """Centroid, spread, skewness, kurtosis, brightness and the two roll-offs."""
    result = np.empty((7, len(shares)))
    for frame in range(len(shares)):
        share = shares[frame]
        centroid = second = third = fourth = bright = 0.0
        for line in range(len(HZ)):
            centroid += share[line] * HZ[line]
            bright += share[line] * (HZ[line] > BRIGHT_HZ)
        for line in range(len(HZ)):
            away = HZ[line] - centroid
            second += share[line] * away * away
            third += share[line] * away * away * away
            fourth += share[line] * away * away * away * away
        below, under85, under95 = 0.0, 0, 0
        for line in range(len(HZ) - 1):
            below += share[line]
            under85 += below < 0.85
            under95 += below < 0.95
        spread = np.sqrt(second)
        for row, value in enumerate(
            (centroid, spread, third / (second * spread), fourth / second**2, bright, HZ[under85], HZ[under95])
        ):
            result[row, frame] = value
    return result


@njit(nogil=True, cache=True, error_model="numpy")
def _of_peaks(amplitudes: np.ndarray) -> np.ndarray:
    """Sethares's dissonance and Jensen's irregularity of the peaks within 40 dB of the strongest."""
    result = np.zeros((2, len(amplitudes)))
    hz, height = np.empty(len(HZ)), np.empty(len(HZ))
    for frame in range(len(amplitudes)):
        a = amplitudes[frame]
        weakest, peaks = 0.0, 0
        for value in a:
            weakest = max(weakest, WEAKEST_PEAK * value)
        for line in range(1, len(a) - 1):
            if a[line] > weakest and a[line] > a[line - 1] and a[line] >= a[line + 1]:
                # Exact for a sine under a Hann window, wherever it lies between two lines.
                shift = 2 * (a[line + 1] - a[line - 1]) / (a[line - 1] + 2 * a[line] + a[line + 1])
                hz[peaks], height[peaks] = HZ[line] + shift * SPACING_HZ, a[line] * (1 - shift**2) / np.sinc(shift)
                peaks += 1
        dissonance = jumps = squares = 0.0
        for low in range(peaks):
            scale = _STEPS * 0.24 / (0.021 * hz[low] + 19)
            for high in range(low + 1, peaks):
                step = int((hz[high] - hz[low]) * scale + 0.5)
                if step >= len(_DISSONANCE):
                    break
                dissonance += height[low] * height[high] * _DISSONANCE[step]
            jumps += (height[low] - (height[low + 1] if low + 1 < peaks else 0)) ** 2
            squares += height[low] ** 2
        result[0, frame], result[1, frame] = dissonance, jumps / squares
    return result


@cache
def _mel_bands() -> np.ndarray:
    """Lines by bands: triangles, evenly spaced in mel, that each take a weighted mean."""
    edges = np.geomspace(700 + MEL_RANGE_HZ[0], 700 + MEL_RANGE_HZ[1], MEL_BANDS + 2) - 700
    triangles = np.array([np.interp(HZ, edges[band : band + 3], [0, 1, 0]) for band in range(MEL_BANDS)]).T
    return (triangles / triangles.sum(axis=0)).astype(np.float32)
