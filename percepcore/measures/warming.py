"""Compile every kernel ahead of its first use."""

import numpy as np
import pandas as pd

from percepcore import listeners
from percepcore.data import Metrics, Scores
from percepcore.measures.comparison import EXTRAS, compare
from percepcore.measures.ranking import monte_carlo


def warm_up() -> None:
    values = np.arange(6.0)
    table = pd.DataFrame({"score": values, "se": 0.5, "ci95": 1.0, "n": 9, "sd": 1.5}, list("abcdef"))
    scores, metrics = Scores(table), Metrics(table[["score"]] ** 2)
    for noise in ("se", "stimuli"):
        monte_carlo(scores, metrics, 10, noise=noise)
    for mapping in ("cubic", "logistic"):
        compare(scores, metrics, mapping, extras=EXTRAS)
    # Resampling listeners runs the kernels that score them.
    listeners.warm_up()
