"""The one form that every analysis takes: 48 kHz, float32, a row an ear."""

from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
lazy from scipy.signal import resample_poly

from percepcore.data import DataError, Progress, part, quiet

RATE = 48_000
RATES = (8_000, 768_000)
HIGHEST_HZ = 20_000
REFERENCE_PA = 20e-6
BLOCK = 1 << 18
"""Samples handled at once. Memory beyond the signal itself is a few times this, however long the sound."""
SILENCE = 1e-6
"""A frame with less than this share of the strongest frame's power (60 dB down) is silent."""
FILTER_REACH = 32
"""The resampling filter's half length, in samples of the slower rate: flat to 20 kHz at 44.1 kHz."""


def decibels(mean_square: ArrayLike) -> np.ndarray:
    """Sound pressure level from Pa². ISO 532-1's floor of 1e-12 Pa² (-26 dB) keeps it finite."""
    return 10 * np.log10((np.asarray(mean_square, dtype=float) + 1e-12) / REFERENCE_PA**2)


def as_ears(pascals: ArrayLike, rate: float, shortest: float) -> np.ndarray:
    """Check a caller's samples (one channel, or a column an ear), which must last ``shortest`` seconds."""
    try:
        samples, rate = np.asarray(pascals, dtype=np.float32), float(rate)
    except TypeError, ValueError:
        raise DataError("The samples must be an array of numbers, in pascals, and the rate a number.") from None
    if samples.ndim == 1:
        samples = samples[:, None]
    if samples.ndim != 2 or samples.shape[1] not in (1, 2):
        raise DataError(f"The samples have shape {samples.shape}. Give one channel, or one column for each ear.")
    check_length(len(samples), rate, shortest)
    blocks = (checked(samples[start : start + BLOCK].T) for start in range(0, len(samples), BLOCK))
    return resampled(blocks, samples.T.shape, rate)


def check_length(samples: int, rate: float, shortest: float) -> None:
    if not RATES[0] <= rate <= RATES[1]:
        raise DataError(f"Its sample rate is {rate:,.8g} Hz. Use a rate from {RATES[0]:,} to {RATES[1]:,} Hz.")
    if samples < round(shortest * rate):
        raise DataError(f"It is too short: {samples / rate:.3g} s, where at least {shortest:g} s is needed.")


def checked(block: np.ndarray) -> np.ndarray:
    """The block, with its channels apart in memory. Raises if a sample is no usable number."""
    # Beyond this, squares overflow float32. It is 274 dB in pascals, and above any integer format's range.
    if not np.abs(block).max(initial=0) < 1e10:
        raise DataError("It is corrupt: some samples are infinite or not numbers. Export it again.")
    return np.ascontiguousarray(block)


def resampled(blocks: Iterable[np.ndarray], shape: tuple[int, ...], rate: float) -> np.ndarray:
    """Join blocks of channels by samples, which have at most ``shape`` in all, into ears at 48 kHz."""
    ratio = (RATE / Fraction(rate)).limit_denominator(2000)
    ears = np.empty((shape[0], int(shape[1] * ratio) + 1), np.float32)
    filled = 0
    for block in blocks if ratio == 1 else _resample(blocks, ratio.numerator, ratio.denominator):
        ears[:, filled : filled + block.shape[1]] = block
        filled += block.shape[1]
    return ears[:, :filled]


def _resample(blocks: Iterable[np.ndarray], up: int, down: int) -> Iterator[np.ndarray]:
    """The same as resampling the whole signal: each block is filtered with enough of its neighbours."""
    margin = down * (FILTER_REACH * max(up, down) // (up * down) + 1)
    held, done = None, 0
    for block in blocks:
        if held is not None and (stop := (held.shape[1] - margin) // down * down) > margin:
            yield resample_poly(held, up, down, axis=1, window=_low_pass(up, down))[:, done : stop * up // down]
            held, done = held[:, stop - margin :], margin * up // down
        held = block if held is None else np.hstack([held, block])
    if held is not None:
        yield resample_poly(held, up, down, axis=1, window=_low_pass(up, down))[:, done:]


@lru_cache(maxsize=8)
def _low_pass(up: int, down: int) -> np.ndarray:
    slower = max(up, down)
    steps = np.arange(-FILTER_REACH * slower, FILTER_REACH * slower + 1)
    taps = np.sinc(steps / slower) * np.kaiser(len(steps), 9.0)
    return (taps / taps.sum()).astype(np.float32)


def frames(ear: np.ndarray, size: int, progress: Progress = quiet) -> Iterator[np.ndarray]:
    """Blocks of frames that overlap by half and lie wholly inside the signal, so that its edges make no click."""
    every = sliding_window_view(ear, size)[:: size // 2]
    step = max(1, 2 * BLOCK // size)
    for start in range(0, len(every), step):
        progress(start / len(every))
        yield every[start : start + step]


def sounding(ear: np.ndarray, size: int) -> np.ndarray:
    """Which of the ``frames`` are not silent."""
    power = np.concatenate([block.var(axis=1) for block in frames(ear, size)])
    return power >= SILENCE * power.max()


def in_steps[T](items: Collection[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item, with the callback for its equal share of the work."""
    for step, item in enumerate(items):
        yield item, part(progress, step / len(items), (step + 1) / len(items))


def hann(size: int) -> np.ndarray:
    return np.hanning(size + 1)[:-1].astype(np.float32)
