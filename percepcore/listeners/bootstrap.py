"""Draw juries from a jury."""

from collections.abc import Callable

import numpy as np

BLOCK = 1_000_000
"""Numbers held at a time."""


def over_juries(
    listeners: int, draws: int, width: int, rng: np.random.Generator, scoring: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """``scoring`` of each resampled jury, given as juries by listeners: how often each was drawn.

    A jury has one listener fewer than the real one, which makes the spread of a mean equal its standard error
    (Rao and Wu, 1988). ``width`` is how many numbers ``scoring`` holds for a jury.
    """
    step = max(1, BLOCK // max(width, listeners))
    blocks = []
    for start in range(0, draws, step):
        rows = min(step, draws - start)
        drawn = rng.integers(listeners, size=(rows, listeners - 1)) + listeners * np.arange(rows)[:, None]
        blocks.append(scoring(np.bincount(drawn.ravel(), minlength=rows * listeners).reshape(rows, -1).astype(float)))
    return np.concatenate(blocks)
