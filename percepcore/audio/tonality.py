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
WEAKEST_DB = -6
"""A peak with a lower tone-to-noise ratio is taken for a ripple of the noise."""
FLOOR_PER_HZ = 1e-5
"""A noise at -50 dB/Hz, far below hearing, so that rounding does not decide the ratios of a pure tone."""


def tones(pascals: ArrayLike, rate: float) -> pd.DataFrame:
    """A row a tone: its ``ear`` and ``hz``, ``tnr`` and ``pr`` in dB, and whether either makes it ``prominent``."""
    found = [tones_of(ear) for ear in as_ears(pascals, rate, SHORTEST_SECONDS)]
    table = pd.DataFrame(np.vstack(found), columns=["hz", "tnr", "pr"])
    table.insert(0, "ear", np.repeat(range(len(found)), [len(rows) for rows in found]))
    decades_low = np.log10(np.maximum(1000 / table["hz"], 1))
    return table.assign(prominent=(table["tnr"] >= 8 + 8.33 * decades_low) | (table["pr"] >= 9 + 10 * decades_low))


def tones_of(ear: np.ndarray, progress: Progress = quiet) -> np.ndarray:
    """Rows of frequency, tone-to-noise ratio and prominence ratio, for the strongest tone of each critical band."""
    size = min(FRAME, fft.prev_fast_len(len(ear), real=True))
    window, spacing = hann(size), RATE / size
    power, count = np.zeros(size // 2 + 1), 0
    for block in frames(ear, size, progress):
        power += np.square(np.abs(fft.rfft(block * window)), dtype=float).sum(axis=0)
        count += len(block)
    power *= 2 / (count * size * np.square(window).sum() * REFERENCE_PA**2)
    audible = 10 ** (threshold_db(to_bark(np.arange(len(power)) * spacing)) / 10)
    power += FLOOR_PER_HZ * spacing
    totals = np.append(0, np.cumsum(power))

    def band(low: float, high: float) -> float:
        """The power between two frequencies, with parts of lines in proportion."""
        return float(np.diff(np.interp(np.array([low, high]) / spacing + 0.5, np.arange(len(totals)), totals))[0])

    found = []
    for line, tone, tone_lines in _strongest_peaks(power, audible, spacing):
        hz = line * spacing
        low, high = map(float, _critical_band(hz))
        noise = (band(low, high) - tone) * (high - low) / (high - low - tone_lines * spacing)
        if tone > noise * 10 ** (WEAKEST_DB / 10) > 0:
            lowest, highest = _outer_edges(hz)
            lower = band(lowest, low) * (100 / (low - lowest) if hz <= 171.4 else 1)
            found.append(
                (hz, 10 * np.log10(tone / noise), 10 * np.log10(2 * band(low, high) / (lower + band(high, highest))))
            )
    return np.array(sorted(found)).reshape(-1, 3)


def _strongest_peaks(power: np.ndarray, audible: np.ndarray, spacing: float) -> list[tuple[int, float, int]]:
    """For each audible peak that leads its critical band: its line, and the power and lines of its tone."""
    inner = np.arange(int(np.ceil(LOWEST_HZ / spacing)), int(HIGHEST_HZ / spacing) + 1)
    lines = inner[(power[inner] > power[inner - 1]) & (power[inner] >= power[inner + 1])]
    lines = lines[power[lines - 1] + power[lines] + power[lines + 1] > audible[lines]]
    lows, highs = np.searchsorted(lines, np.array(_critical_band(lines * spacing)) / spacing)
    peaks = []
    for place in np.flatnonzero(_leading(power[lines], lows, highs)):
        line = int(lines[place])
        low, high = (round(edge / spacing) for edge in _critical_band(line * spacing))
        floor, reach = 2 * np.median(power[low:high]), max(2, round(0.075 * (high - low)))
        if power[line] > 2 * floor:
            tone = _skirt(power, line, floor, reach)
            # The second tone of the band adds to the first if it is too near to be heard apart.
            others = [other for other in lines[lows[place] : highs[place]].tolist() if other not in tone]
            second = max(others, key=power.__getitem__, default=line)
            near_hz = 21 * 10 ** (1.2 * abs(np.log10(line * spacing / 212)) ** 1.8)
            if power[second] > 4 * floor and abs(second - line) * spacing < near_hz:
                tone |= _skirt(power, second, floor, reach)
            inside = [index for index in tone if low < index < high]
            peaks.append((line, float(power[inside].sum()), len(inside)))
    return peaks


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


def _outer_edges(hz: float) -> tuple[float, float]:
    """Where the critical bands either side end. The coefficients are as MoSQITo (Apache-2.0) lists them."""
    if hz > 1600:
        return 6.8 + 0.806 * hz - 8.2e-6 * hz**2, 3.3 + 1.215 * hz + 2.16e-5 * hz**2
    return 20 if hz <= 171.4 else -149.5 + 1.001 * hz - 6.9e-5 * hz**2, 149.5 + 1.035 * hz + 7.7e-5 * hz**2
