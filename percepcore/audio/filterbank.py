"""ISO 532-1's third-octave filters. One pass gives each band's mean square and its course in time."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from percepcore.audio import iso532
from percepcore.audio.signals import RATE
from percepcore.data import Progress

BANDS = len(iso532.THIRD_OCTAVES_HZ)
STEP = 24
"""Samples between two values of a band's course: it runs at 2 kHz."""
CHUNK = 2_000 * STEP

# The bands run side by side in the inner loop. It becomes vector code only if its length is a multiple of the vector's,
# and if every row of the state is a fixed offset into one array, which shows the compiler that rows cannot overlap.
LANES = 32
_A1, _A2, _B1, _B2, _C1, _C2, _SMOOTH1, _SMOOTH2, _SMOOTH3, _SUM, _STATE = range(0, 11 * LANES, LANES)

_FILTERS = np.pad(iso532.FILTERS, ((0, LANES - BANDS), (0, 0)), mode="edge").T
_FEEDBACK1, _FEEDBACK2 = np.ascontiguousarray(2 - _FILTERS[0:6:2]), np.ascontiguousarray(_FILTERS[1:6:2] - 1)
_POWER_GAIN = _FILTERS[6] ** 2
_CENTRES_HZ = 1000 * 10 ** ((np.arange(LANES) - 16) / 10)
_SMOOTHING = 1 - np.exp(-1.5 * np.minimum(_CENTRES_HZ, 1000) / RATE)


def band_powers(ear: np.ndarray, progress: Progress) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each second: the bands' smoothed Pa² at 2 kHz, and their mean square from the start to its end."""
    state = np.zeros(_STATE)
    for start in range(0, len(ear), CHUNK):
        progress(start / len(ear))
        samples = ear[start : start + CHUNK].astype(float)
        course = _filter(samples, state)
        yield course, (state[_SUM:] * _POWER_GAIN)[:BANDS] / (start + len(samples))


@njit(nogil=True, cache=True, fastmath={"contract"})
def _filter(samples: np.ndarray, state: np.ndarray) -> np.ndarray:
    s = state.copy()  # Numba aligns its own arrays for vector code, and NumPy does not.
    course = np.empty(((len(samples) + STEP - 1) // STEP, BANDS))
    for time in range(len(samples)):
        kept = time % STEP == 0
        # Inaudible ticks keep the states out of denormal numbers, which make silence slow.
        x = samples[time] + (1e-30 if kept else 0.0)
        for i in range(LANES):
            a1, a2, b1, b2, c1, c2 = s[_A1 + i], s[_A2 + i], s[_B1 + i], s[_B2 + i], s[_C1 + i], s[_C2 + i]
            a = x + _FEEDBACK2[0, i] * a2 + _FEEDBACK1[0, i] * a1
            b = a + 2 * a1 + a2 + _FEEDBACK2[1, i] * b2 + _FEEDBACK1[1, i] * b1
            c = b - b2 + _FEEDBACK2[2, i] * c2 + _FEEDBACK1[2, i] * c1
            s[_A1 + i], s[_A2 + i], s[_B1 + i], s[_B2 + i], s[_C1 + i], s[_C2 + i] = a, a1, b, b1, c, c1
            y = c - 2 * c1 + c2
            power = y * y
            s[_SUM + i] += power
            first = s[_SMOOTH1 + i] + _SMOOTHING[i] * (power - s[_SMOOTH1 + i])
            second = s[_SMOOTH2 + i] + _SMOOTHING[i] * (first - s[_SMOOTH2 + i])
            s[_SMOOTH3 + i] += _SMOOTHING[i] * (second - s[_SMOOTH3 + i])
            s[_SMOOTH1 + i], s[_SMOOTH2 + i] = first, second
        if kept:
            for i in range(BANDS):
                course[time // STEP, i] = s[_SMOOTH3 + i] * _POWER_GAIN[i]
    for i in range(_STATE):
        state[i] = s[i]
    return course
