"""One profile a listener: their taste, free of how they used the scale and of which stimuli they were given."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import hstack

from percepcore.data import Pairs
from percepcore.listeners.answers import Answers
from percepcore.listeners.cells import Cells, cells_of, compact, ratio
from percepcore.listeners.scales import LIKELIHOOD, SCALES, fit
from percepcore.listeners.tally import tally_of

FEWEST_STIMULI = 3
RATING_FLOOR = 0.1


@dataclass(frozen=True, eq=False)
class Profiles:
    cells: Cells
    precision: np.ndarray
    """Of each cell, relative to the usual one."""
    telling: np.ndarray
    """By listener: whether there are enough differing answers to show a taste."""
    floor: float
    """The least variance of a cluster. Coarse answers often coincide, which is no evidence of a tight cluster."""
    fixed: int
    """How many of a profile's numbers are not free: its mean, and for ratings its spread."""

    @cached_property
    def moments(self) -> np.ndarray:
        """By listener: each stimulus's precision, then each one's precision times its value."""
        halves = [self.cells.matrix(values) for values in (self.precision, self.precision * self.cells.value)]
        return compact(hstack(halves, format="csr"))

    @cached_property
    def squares(self) -> np.ndarray:
        return self.cells.by_listener.sum(self.precision * self.cells.value**2)

    @cached_property
    def free(self) -> np.ndarray:
        return np.maximum(self.cells.by_listener.n - self.fixed, 0.0)

    def of(self, listeners: np.ndarray) -> Profiles:
        cells, chosen = self.cells, np.isin(np.arange(len(self.telling)), listeners)
        rows = chosen[cells.listener]
        columns = (np.cumsum(chosen) - 1)[cells.listener[rows]], cells.stimulus[rows], cells.value[rows]
        kept = Cells(*columns, cells.answers[rows], (len(listeners), cells.shape[1]))
        return replace(self, cells=kept, precision=self.precision[rows], telling=self.telling[chosen])


def profiles_of(test: Answers) -> Profiles:
    cells = cells_of(test)
    listeners = cells.by_listener
    spread = listeners.sd(cells.value)
    telling = (listeners.n >= FEWEST_STIMULI) & (spread > 0)
    if isinstance(test, Pairs):
        usual = float(np.median(cells.answers))
        # A share of n choices varies by chance, as 1 / n, and comes in steps, as 1 / n squared.
        shares, floor = cells.holding(_win_shares(test, cells)), 0.1 / usual + 0.5 / usual**2
        return Profiles(shares, (cells.answers / usual).clip(max=1), telling, floor, fixed=1)
    # A listener's ratings are put at the mean and spread that the whole jury gave the same stimuli.
    jury = (cells.value - cells.value.mean()) / (cells.value.std() or 1)
    mean, square = (listeners.mean(cells.by_stimulus.mean(power)[cells.stimulus]) for power in (jury, jury**2))
    stretch = ratio(np.sqrt((square - mean**2).clip(0)), spread * np.sqrt(1 - 1 / listeners.n), 0.0)
    standard = mean[cells.listener] + listeners.centred(cells.value) * stretch[cells.listener]
    return Profiles(cells.holding(standard), np.ones(len(standard)), telling, RATING_FLOOR, fixed=2)


def _win_shares(test: Pairs, cells: Cells) -> np.ndarray:
    """Shares of choices won, corrected for each listener's opponents. In a complete design nothing changes."""
    tally = tally_of(test)
    lead = SCALES[LIKELIHOOD].chance(tally.signs @ fit(tally, LIKELIHOOD)[0]) - 0.5
    expected = (tally.matrix(tally.own_total * lead[tally.pair]) @ tally.signs)[cells.listener, cells.stimulus]
    usual = cells.by_stimulus.sum(expected) / cells.by_stimulus.sum(cells.answers)
    return cells.value - expected / cells.answers + usual[cells.stimulus]
