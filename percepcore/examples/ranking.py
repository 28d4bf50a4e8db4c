"""A simulation after the recipe in section 4 of Pearce et al. (2016). These are not the paper's data.

The jury settles the order of the three lowest and three highest stimuli, but not of the six between. Model 1 is a
little off everywhere, model 2 puts the settled stimuli in the wrong order, and model 3 errs only within the middle
six's intervals. Models 2 and 3 are then bent. The errors are chosen so that the paper's lesson shows.
"""

import numpy as np
import pandas as pd

from percepcore.io.source import Source
from percepcore.study.study import Material, Study

LISTENERS = 20
TRUTH = np.array([10.0, 19, 28, 48, 49, 50, 51, 52, 53, 73, 82, 91])
SPREAD = np.array([5.0, 6, 7, 13, 13, 13, 13, 13, 13, 7, 6, 5])
ERRORS = np.array(
    [
        [7, 2, 5, 3, 19, -1, 13, 1, 2, -6, -2, 5],
        [11, 0, -11, 0, 0, 0, 0, 0, 0, 11, 0, -11],
        [0, 0, 0, 3.6, -0.4, -1.3, 0.7, 1.1, -3.3, 0, 0, 0],
    ]
)


def ranking_example() -> Study:
    stimuli = [f"Stimulus {number}" for number in range(1, len(TRUTH) + 1)]
    noise = np.random.default_rng(0).standard_normal((LISTENERS, len(TRUTH))) * SPREAD
    ratings = pd.DataFrame(
        {
            "listener": np.repeat([f"Listener {number}" for number in range(1, LISTENERS + 1)], len(stimuli)),
            "stimulus": stimuli * LISTENERS,
            "rating": np.clip((TRUTH + noise - noise.mean(axis=0)).round(), 0, 100).ravel(),
        }
    )
    first, second, third = TRUTH + ERRORS
    models = pd.DataFrame({"stimulus": stimuli, "Model 1": first, "Model 2'": _bent(second), "Model 3'": _bent(third)})
    sources = Source.from_frame("Simulated ratings", ratings), Source.from_frame("Simulated models", models)
    return Study(
        title="Three models of 12 stimuli (simulated)",
        simulated=True,
        rated=Material(sources),
        # As in the paper's Table 1, the models' predictions are judged as they are given.
        settings={"compare": {"mapping": "none"}},
    )


def _bent(predictions: np.ndarray) -> np.ndarray:
    return (90 * np.exp((predictions - 90) / 40)).round(2)
