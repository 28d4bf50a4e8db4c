"""Made-up tables and studies of any size."""

import numpy as np
import pandas as pd

from percepcore.io.source import Source
from percepcore.study.study import Material, Study


def ratings_and_metrics(stimuli, listeners, metrics, seed=0):
    """Long ratings, and metrics of which the first two drive them."""
    rng = np.random.default_rng(seed)
    names = np.array([f"sound {number}" for number in range(stimuli)])
    values = rng.normal(size=(stimuli, 6)) @ rng.normal(size=(6, metrics)) / 2.5 + rng.normal(size=(stimuli, metrics))
    truth = 50 + values[:, :2] @ np.array([9.0, -5.0])[:metrics]
    ratings = pd.DataFrame(
        {
            "listener": np.repeat([f"L{number}" for number in range(listeners)], stimuli),
            "stimulus": np.tile(names, listeners),
            "rating": (truth + rng.normal(0, 8, (listeners, stimuli))).round().clip(0, 100).ravel(),
        }
    )
    table = pd.DataFrame(10 + values, columns=[f"metric {number}" for number in range(metrics)])
    table.insert(0, "system", [f"system {number % 2}" for number in range(stimuli)])
    table.insert(0, "stimulus", names)
    return ratings, table


def study_of(*tables):
    sources = (Source.from_frame(f"table {number}", table) for number, table in enumerate(tables))
    return Study(rated=Material(tuple(sources)))
