"""Listeners' offsets: rating = score + offset + error, by least squares. Follows ITU-T P.913."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg

from percepcore.listeners.cells import Cells, Groups, once, ratio

MOST_STEPS = 1_000
"""Designs in use need a few dozen. Only a long chain of barely overlapping listeners needs more."""


@dataclass(frozen=True, eq=False)
class TwoWay:
    offsets: np.ndarray
    """By listener. They average 0 over the ratings of each panel."""
    corrected: Cells
    variance: np.ndarray
    """By stimulus, of one corrected rating."""
    worth: np.ndarray
    """By stimulus: how many listeners its ratings are worth, once some are spent on finding the offsets."""
    panels: int
    """How many sets of listeners share no stimulus."""
    settled: bool


@once
def two_way(cells: Cells) -> TwoWay:
    listeners, stimuli = cells.by_listener, cells.by_stimulus
    offsets, settled = _solve(cells)
    size = sum(cells.shape)
    links = csr_array((np.ones(len(cells.value)), (cells.listener, cells.shape[0] + cells.stimulus)), (size, size))
    panels, panel = connected_components(links, directed=False)
    offsets -= Groups(panel[cells.listener], panels).mean(offsets[cells.listener])[panel[: cells.shape[0]]]
    corrected = cells.value - offsets[cells.listener]
    # A listener's own offset soaks up one part in k of each of their k errors.
    free = stimuli.sum(1 - 1 / listeners.n[cells.listener])
    variance = ratio(stimuli.sum(stimuli.centred(corrected) ** 2), free * (1 - 1 / stimuli.n))
    worth = np.minimum(stimuli.n, free * stimuli.size / max(stimuli.size - 1, 1))
    return TwoWay(offsets, cells.holding(corrected), variance, worth, panels, settled)


def _solve(cells: Cells) -> tuple[np.ndarray, bool]:
    """Conjugate gradients on the normal equations, with the scores eliminated. A complete design takes one step."""
    counts, met = cells.by_listener.n, cells.matrix(np.ones(len(cells.value)))
    shape, back = (len(counts), len(counts)), met.T
    system = LinearOperator(shape, lambda x: counts * x - met @ (back @ x / cells.by_stimulus.n), dtype=float)
    scaling = LinearOperator(shape, lambda x: x / counts, dtype=float)
    residuals = cells.by_stimulus.centred(cells.value)
    close = 1e-11 * np.linalg.norm(residuals) + 1e-13 * np.linalg.norm(cells.value)
    offsets, failed = cg(system, cells.by_listener.sum(residuals), rtol=0, atol=close, maxiter=MOST_STEPS, M=scaling)
    return offsets, not failed
