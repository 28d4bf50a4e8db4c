"""Discrete tones and their tone-to-noise and prominence ratios, following ECMA-418-1, on the averaged spectrum."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import fft

from percepcore.audio.ear import threshold_db, to_bark
from percepcore.audio.signals import RATE, REFERENCE_PA, as_ears, frames, hann
from percepcore.data import Progress, quiet

FRAME = 1 << 15
SHORTEST_SECONDS = 0.2
LOWEST_HZ, HIGHEST_HZ = 89.1, 11_200
TRUNCATED_HZ = 171.4
"""Up to here, the band below a tone's ends at 20 Hz, and is scaled to a width of 100 Hz."""
WEAKEST_DB = -6
"""A peak with a lower tone-to-noise ratio is not listed as a tone, unless its band is prominent."""
FLOOR_PER_HZ = 1e-5
"""A noise at -50 dB/Hz, far below hearing, so that rounding does not decide the ratios of a pure tone."""


def tones(pascals: ArrayLike, rate: float) -> pd.DataFrame:
    """A row a tone: its ``ear`` and ``hz``, ``tnr`` and ``pr`` in dB, and whether either makes it ``prominent``."""
    found = [tones_of(ear) for ear in as_ears(pascals, rate, SHORTEST_SECONDS)]
    table = pd.DataFrame(np.vstack(found), columns=["hz", "tnr", "pr"])
    table.insert(0, "ear", np.repeat(range(len(found)), [len(rows) for rows in found]))
    decades_low = np.log10(np.maximum(1000 / table["hz"], 1))
    table["prominent"] = (table["tnr"] >= 8 + 8.33 * decades_low) | (table["pr"] >= 9 + 10 * decades_low)
    return table[(table["tnr"] > WEAKEST_DB) | table["prominent"]].reset_index(drop=True)


def tones_of(ear: np.ndarray, progress: Progress = quiet) -> np.ndarray:
    """Rows of frequency, tone-to-noise ratio and prominence ratio, for the peak of each audible critical band.

    A peak counts however weak it is: a narrow band of noise holds no tone, yet has a prominence ratio.
    """
    power, spacing = _spectrum(ear, progress)
    totals = np.append(0, np.cumsum(power))

    def band(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """The power between frequencies, with parts of lines in proportion."""
        below, above = np.interp(np.array([low, high]) / spacing + 0.5, np.arange(len(totals)), totals)
        return above - below

    inner = np.arange(int(np.ceil(LOWEST_HZ / spacing)), int(HIGHEST_HZ / spacing) + 1)
    peaks = inner[(power[inner] > power[inner - 1]) & (power[inner] >= power[inner + 1])]
    edges = _critical_band(peaks * spacing)
    starts, stops = np.searchsorted(peaks, np.array(edges) / spacing)
    audible = band(*edges) > 10 ** (threshold_db(to_bark(peaks * spacing)) / 10)
    places = np.flatnonzero(_leading(power[peaks], starts, stops) & audible)
    found = [_tone(power, int(peaks[place]), peaks[starts[place] : stops[place]], spacing) for place in places]
    tone, tone_hz = np.reshape(found, (-1, 2)).T
    hz = peaks[places] * spacing
    low, high = _critical_band(hz)
    lowest, highest = _outer_edges(hz)
    middle, upper = band(low, high), band(high, highest)
    lower = band(lowest, low) * np.where(hz <= TRUNCATED_HZ, 100 / (low - lowest), 1)
    noise = np.maximum((middle - tone) * (high - low) / (high - low - tone_hz), FLOOR_PER_HZ * (high - low))
    return np.column_stack([hz, 10 * np.log10(tone / noise), 10 * np.log10(2 * middle / (lower + upper))])


def _spectrum(ear: np.ndarray, progress: Progress) -> tuple[np.ndarray, float]:
    """The mean power of each line, relative to 0 dB, and the lines' spacing in Hz."""
    size = min(FRAME, fft.prev_fast_len(len(ear), real=True))
    window, spacing = hann(size), RATE / size
    power, count = np.zeros(size // 2 + 1), 0
    for block in frames(ear, size, progress):
        power += np.square(np.abs(fft.rfft(block * window)), dtype=float).sum(axis=0)
        count += len(block)
    return power * 2 / (count * size * np.square(window).sum() * REFERENCE_PA**2) + FLOOR_PER_HZ * spacing, spacing


def _tone(power: np.ndarray, line: int, peaks: np.ndarray, spacing: float) -> tuple[float, float]:
    """The power and the width in Hz of the tone at ``line``, the highest of the ``peaks`` in its critical band."""
    low, high = (round(edge / spacing) for edge in _critical_band(line * spacing))
    floor, reach = 2 * np.median(power[low:high]), max(2, round(0.075 * (high - low)))
    lines = _skirt(power, line, floor, reach)
    # The second tone of the band adds to the first if it is too near to be heard apart.
    second = max((other for other in peaks.tolist() if other not in lines), key=power.__getitem__, default=line)
    near_hz = 21 * 10 ** (1.2 * abs(np.log10(line * spacing / 212)) ** 1.8)
    if power[second] > 4 * floor and abs(second - line) * spacing < near_hz:
        lines |= _skirt(power, second, floor, reach)
    inside = [index for index in lines if low < index < high]
    return float(power[inside].sum()), len(inside) * spacing


def _leading(values: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """Which values are the greatest of their own range."""
    edges = np.column_stack([lows, highs]).ravel()
    return values >= np.maximum.reduceat(np.append(values, 0), edges)[::2] if len(values) else values > 0


def _skirt(power: np.ndarray, line: int, floor: float, reach: int) -> set[int]:
    """The lines around a peak that stand above the noise, within 15% of a critical band."""
    skirt = {line}
    for side in (-1, 1):
        for other in range(line + side, line + side * (reach + 1), side):
            if power[other] <= floor:
                break
            skirt.add(other)
    return skirt


def _critical_band(hz: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    hz = np.asarray(hz)
    width = 25 + 75 * (1 + 1.4 * (hz / 1000) ** 2) ** 0.69
    low = np.where(hz < 500, hz, np.hypot(width / 2, hz)) - width / 2
    return low, low + width


def _outer_edges(hz: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the critical bands either side end. The coefficients are as MoSQITo (Apache-2.0) lists them."""
    high = hz > 1600
    lowest = np.where(high, 6.8 + 0.806 * hz - 8.2e-6 * hz**2, -149.5 + 1.001 * hz - 6.9e-5 * hz**2)
    highest = np.where(high, 3.3 + 1.215 * hz + 2.16e-5 * hz**2, 149.5 + 1.035 * hz + 7.7e-5 * hz**2)
    return np.where(hz <= TRUNCATED_HZ, 20, lowest), highest
