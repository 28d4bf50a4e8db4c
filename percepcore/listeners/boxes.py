"""Tukey's box plots of the listeners' ratings of each stimulus."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from percepcore.data import Ratings, Scores
from percepcore.listeners.errors import rated_cells
from percepcore.listeners.means import in_order, quantiles


@dataclass(frozen=True, eq=False)
class Boxes:
    table: pd.DataFrame
    """By stimulus: ``lowerfence``, ``q1``, ``median``, ``q3`` and ``upperfence``."""
    outliers: pd.DataFrame
    """The ratings over 1.5 box lengths from the box: ``stimulus``, ``listener`` and ``rating``."""


def boxes_of(scores: Scores) -> Boxes:
    test, cells = scores.test, rated_cells(scores)
    assert isinstance(test, Ratings)
    values, listener, starts = in_order(cells)
    stimulus = np.repeat(np.arange(cells.shape[1]), cells.by_stimulus.n)
    q1, median, q3 = (quantiles(cells, share) for share in (0.25, 0.5, 0.75))
    low, high = values < (q1 - 1.5 * (q3 - q1))[stimulus], values > (q3 + 1.5 * (q3 - q1))[stimulus]
    lowest = values[starts[:-1] + np.bincount(stimulus[low], minlength=len(q1))]
    highest = values[starts[1:] - 1 - np.bincount(stimulus[high], minlength=len(q1))]
    table = {"lowerfence": lowest.clip(max=q1), "q1": q1, "median": median, "q3": q3, "upperfence": highest.clip(q3)}
    far = low | high
    outliers = {
        "stimulus": pd.Categorical.from_codes(stimulus[far], test.stimuli),
        "listener": pd.Categorical.from_codes(listener[far], test.listeners),
        "rating": values[far],
    }
    return Boxes(pd.DataFrame(table, test.stimuli), pd.DataFrame(outliers))
