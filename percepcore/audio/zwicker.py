"""The stages of Zwicker's loudness model (ISO 532-1), from third-octave powers to the loudness pattern.

Every stage takes a row a moment. Levels stay powers throughout, which spares the logarithms.
"""

import numpy as np
from numba import njit
from scipy.linalg import expm

from percepcore.audio import iso532
from percepcore.audio.filterbank import STEP
from percepcore.audio.iso532 import BAND_TOPS_BARK, SLOPE_RANGES, SLOPES
from percepcore.audio.signals import RATE, REFERENCE_PA

BARK = np.arange(1, 241) / 10
"""Where the pattern has its values."""
LANES = 32
"""The 20 critical bands, padded so that the loop over them becomes vector code."""
FIELDS = {"free": np.zeros(20), "diffuse": iso532.DIFFUSE_DB}

_LOW_WEIGHTS = 10 ** (iso532.LOW_WEIGHTS_DB / 10)
_LOW_LIMITS = REFERENCE_PA**2 * 10 ** (iso532.LOW_RANGES_DB[:, None] / 10) / _LOW_WEIGHTS
_CRITICAL_BAND = np.array([0] * 6 + [1] * 3 + [2] * 2 + list(range(3, 20)))
_BANDWIDTH = 10 ** (-iso532.BANDWIDTH_DB / 10)
_SCALE = 0.0635 * 10 ** (0.025 * iso532.THRESHOLD_DB)


def core_loudness(powers: np.ndarray, field: str) -> np.ndarray:
    """Sone/Bark in each critical band, from Pa² in each third octave."""
    to_threshold = 10 ** ((FIELDS[field] - iso532.EAR_DB - iso532.THRESHOLD_DB) / 10) / REFERENCE_PA**2
    return _core_loudness(powers, to_threshold)


@njit(nogil=True, cache=True)
def _core_loudness(powers: np.ndarray, to_threshold: np.ndarray) -> np.ndarray:
    core = np.zeros((len(powers), LANES))
    for time in range(len(powers)):
        for band in range(len(_CRITICAL_BAND)):
            power = powers[time, band]
            if band < _LOW_WEIGHTS.shape[1]:
                row = 0
                for limit in range(len(_LOW_LIMITS) - 1):
                    row += power > _LOW_LIMITS[limit, band]
                power *= _LOW_WEIGHTS[row, band]
            core[time, _CRITICAL_BAND[band]] += power
        for band in range(len(_SCALE)):
            excitation = core[time, band] * to_threshold[band]
            value = _SCALE[band] * (np.sqrt(np.sqrt(0.75 + 0.25 * excitation * _BANDWIDTH[band])) - 1)
            core[time, band] = value if excitation > 1 and value > 0 else 0.0
        # The threshold varies across the lowest band.
        core[time, 0] *= min(1.0, 0.4 + 0.32 * core[time, 0] ** 0.2)
    return core


def _decay_steps() -> tuple[float, ...]:
    """One sample of the standard's network of two capacitors, whose time constants are 5, 15 and 75 ms."""
    short, long, variable = 0.005, 0.015, 0.075
    rates = [
        [-(variable + long - short) / (variable * short), (long - short) / (variable * short)],
        [1 / variable, -1 / variable],
    ]
    both = expm(np.array(rates) / RATE)
    return *both.ravel().tolist(), float(np.exp(-1 / (RATE * long))), float(np.exp(-1 / (RATE * variable)))


_OUT_OUT, _OUT_STORE, _STORE_OUT, _STORE_STORE, _JOINT, _CHARGE = _decay_steps()
_INPUT, _RISE, _OUT, _STORE, DECAY_STATE = range(0, 5 * LANES, LANES)


@njit(nogil=True, cache=True, fastmath={"contract", "nnan", "nsz"})
def decay(core: np.ndarray, state: np.ndarray) -> None:
    """Post-masking, in place: loudness dies away more slowly after a longer sound. It runs at the audio rate."""
    s = state.copy()  # Aligned, as in the filter bank.
    for time in range(len(core)):
        for i in range(LANES):
            # The floor keeps the states out of denormal numbers.
            s[_RISE + i] = (core[time, i] + 1e-12 - s[_INPUT + i]) / STEP
        for _ in range(STEP):
            for i in range(LANES):
                value, out, store = s[_INPUT + i] + s[_RISE + i], s[_OUT + i], s[_STORE + i]
                apart = out > store
                fallen = max(value, _OUT_OUT * out + _OUT_STORE * store if apart else _JOINT * out)
                drained = min(fallen, _STORE_OUT * out + _STORE_STORE * store) if apart else fallen
                s[_INPUT + i], s[_OUT + i] = value, fallen
                s[_STORE + i] = drained if value < out else value + (store - value) * _CHARGE
        for i in range(LANES):
            core[time, i] = s[_OUT + i] if s[_OUT + i] > 1e-9 else 0.0
    for i in range(DECAY_STATE):
        state[i] = s[i]


@njit(nogil=True, cache=True)
def spread(core: np.ndarray, every: int) -> tuple[np.ndarray, np.ndarray]:
    """Add the slopes of upward masking. Returns each moment's sone, and the pattern at ``every``-th moment."""
    totals = np.zeros(len(core))
    patterns = np.zeros(((len(core) + every - 1) // every, len(BARK)))
    for time in range(len(core)):
        pattern = patterns[time // every]
        point = 0 if time % every == 0 else len(BARK)
        bark = height = total = 0.0
        for band in range(len(BAND_TOPS_BARK)):
            top, floor = BAND_TOPS_BARK[band], core[time, band]
            while bark < top:
                if height <= floor:
                    height, end, end_height, slope = floor, top, floor, 0.0
                else:
                    row = 0
                    for limit in SLOPE_RANGES:
                        row += limit >= height
                    slope = SLOPES[row, min(band, SLOPES.shape[1]) - 1]
                    end_height = max(SLOPE_RANGES[row], floor)
                    end = bark + (height - end_height) / slope
                    if end > top:
                        end, end_height = top, height - (top - bark) * slope
                total += (end - bark) * (height + end_height) / 2
                while point < len(BARK) and BARK[point] <= end:
                    pattern[point] = height - (BARK[point] - bark) * slope
                    point += 1
                bark, height = end, end_height
        totals[time] = total
    return totals, patterns


def _low_pass(seconds: float) -> tuple[float, float, float]:
    """The weights of the last output, last input and new input, for an input interpolated to the audio rate."""
    pole = np.exp(-1 / (RATE * seconds))
    steps = np.arange(1, STEP + 1)
    weights = (1 - pole) * pole ** (STEP - steps)
    return float(pole**STEP), float(weights @ (1 - steps / STEP)), float(weights @ (steps / STEP))


_FAST, _SLOW = _low_pass(0.0035), _low_pass(0.070)


@njit(nogil=True, cache=True)
def integrate(totals: np.ndarray) -> None:
    """Temporal weighting, in place: a short sound is less loud than a long one."""
    fast = slow = last = 0.0
    for time, value in enumerate(totals):
        fast = _FAST[0] * fast + _FAST[1] * last + _FAST[2] * value
        slow = _SLOW[0] * slow + _SLOW[1] * last + _SLOW[2] * value
        totals[time], last = 0.47 * fast + 0.53 * slow, value
