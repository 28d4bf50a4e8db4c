"""A simulated study shaped like Benghanem's: a 2^4 design, 40 listeners, all 120 pairs each, and new sounds."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from percepcore.examples.sounds import rated_sounds, unrated_sounds
from percepcore.io.source import Source
from percepcore.study.study import Material, Study

TASTES = {
    # Listeners, and the merit that one standard deviation of each metric brings.
    "majority": (29, {"Loudness": -1.2, "Sharpness": -0.8, "Roughness": -0.4}),
    "minority": (8, {"Loudness": 0.9, "Sharpness": -0.6, "Roughness": 0.6}),
    "guessers": (3, {}),
}
QUIRK = 0.25
"""The standard deviation of a listener's own liking for one sound."""


@cache
def jury_example() -> Study:
    sounds, measured, design = rated_sounds()
    new_sounds, new_measured, new_design = unrated_sounds()
    choices = Source.from_frame("Simulated choices", _choices(measured.table), high_means="more pleasant")
    return Study(
        title="Simulated example: a jury of 40",
        simulated=True,
        rated=Material((choices, Source.from_frame("Design", design.reset_index())), sounds, measured),
        unrated=Material((Source.from_frame("Design", new_design.reset_index()),), new_sounds, new_measured),
    )


def tastes() -> pd.Series:
    """Each simulated listener's true taste."""
    kinds = np.repeat(list(TASTES), [size for size, _ in TASTES.values()])
    return pd.Series(np.random.RandomState(0).permutation(kinds), [f"L{n:02}" for n in range(1, len(kinds) + 1)])


def _choices(metrics: pd.DataFrame) -> pd.DataFrame:
    # The old generator's stream is the same in every release of NumPy.
    rng = np.random.RandomState(1)
    standard = (metrics - metrics.mean()) / metrics.std()
    names = metrics.index.to_numpy()
    a, b = np.triu_indices(len(names), 1)
    answers = []
    for listener, taste in tastes().items():
        weights = pd.Series(TASTES[taste][1], dtype=float)
        merit = standard[weights.index].to_numpy() @ weights.to_numpy() + rng.normal(0, QUIRK, len(names))
        chosen = np.where(rng.random_sample(len(a)) < expit(merit[a] - merit[b]), a, b)
        answers.append(pd.DataFrame({"listener": listener, "A": names[a], "B": names[b], "chosen": names[chosen]}))
    return pd.concat(answers, ignore_index=True)
