"""Compile every kernel ahead of its first use."""

import numpy as np
import pandas as pd

from percepcore.data import Pairs, Ratings
from percepcore.listeners.effect import stimulus_effect
from percepcore.listeners.errors import resample_scores
from percepcore.listeners.scales import SCALES
from percepcore.listeners.scoring import score
from percepcore.listeners.screening import screen_listeners


def warm_up() -> None:
    answers = pd.DataFrame({"listener": list("xxyy"), "a": list("abab"), "b": list("baba")}, dtype="category")
    wins = np.array([1.0, 0, 1, 1])
    pairs = Pairs(answers.assign(wins_a=wins, wins_b=1 - wins))
    ratings = Ratings(answers.assign(stimulus=answers["a"], rating=wins))
    for scale in SCALES:
        score(pairs, scale)
    screen_listeners(pairs)
    stimulus_effect(ratings, draws=1)
    resample_scores(score(ratings, "median"), 1, np.random.default_rng(0))
