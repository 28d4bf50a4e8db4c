"""Zwicker and Fastl's curves of the ear, in the tables that MoSQITo (Eomys, Apache-2.0) uses for roughness."""

import numpy as np
from numpy.typing import ArrayLike

# fmt: off
_HALF_BARKS_HZ = (
    0, 50, 100, 150, 200, 250, 300, 350, 400, 450, 510, 570, 630, 700, 770, 840, 920, 1000, 1080, 1170, 1270, 1370,
    1480, 1600, 1720, 1850, 2000, 2150, 2320, 2500, 2700, 2900, 3150, 3400, 3700, 4000, 4400, 4800, 5300, 5800, 6400,
    7000, 7700, 8500, 9500, 10500, 12000, 13500, 15500, 20000,
)
_TRANSMISSION_DB = {
    10: 0, 12: 1.15, 13: 2.31, 14: 3.85, 15: 5.62, 16: 6.92, 16.5: 7.38, 17: 6.92, 18: 4.23, 18.5: 2.31, 19: 0,
    20: -1.43, 21: -2.59, 21.5: -3.57, 22: -5.19, 22.5: -7.41, 23: -11.3, 23.5: -20, 24: -40, 25: -130,
}
_THRESHOLD_DB = {
    0: 130, 0.01: 70, 0.17: 60, 0.8: 30, 1: 25, 1.5: 20, 2: 15, 3.3: 10, 4: 8.1, 5: 6.3, 6: 5, 8: 3.5, 10: 2.5,
    12: 1.7, 13.3: 0, 15: -2.5, 16: -4, 17: -3.7, 18: -1.5, 19: 1.4, 20: 3.8, 21: 5, 22: 7.5, 23: 15, 24: 48, 24.5: 60,
}
# fmt: on


def curve(points: dict[float, float], at: ArrayLike) -> np.ndarray:
    """Straight lines through the points."""
    return np.interp(np.asarray(at), list(points), list(points.values()))


def to_bark(hz: ArrayLike) -> np.ndarray:
    return curve({edge: half / 2 for half, edge in enumerate(_HALF_BARKS_HZ)}, hz)


def transmission_db(bark: ArrayLike) -> np.ndarray:
    """The gain of the outer and middle ear."""
    return curve(_TRANSMISSION_DB, bark)


def threshold_db(bark: ArrayLike) -> np.ndarray:
    """The threshold in quiet."""
    return curve(_THRESHOLD_DB, bark)
