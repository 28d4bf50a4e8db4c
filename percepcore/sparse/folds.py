"""Which stimuli are held out together, and how scores are shuffled. ``groups`` numbers each stimulus's group from 0."""

import numpy as np


def folds(groups: np.ndarray, wanted: int, repeats: int, rng: np.random.Generator) -> np.ndarray:
    """A mask of held-out stimuli: repeats by folds by stimuli. With few groups each is held out alone, once."""
    count = groups.max() + 1
    if count <= wanted:
        return (groups == np.arange(count)[:, None])[None]
    dealt = rng.permuted(np.tile(np.arange(count) % wanted, (repeats, 1)), axis=1)
    return dealt[:, None, groups] == np.arange(wanted)[:, None]


def renumbered(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]


def shuffled(y: np.ndarray, groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Sets of scores with no link to the terms. Groups swap their means, and stimuli move only within their group.

    A free shuffle would break up groups that merely resemble each other, and so take their likeness for a finding.
    """
    means = np.bincount(groups, y) / np.bincount(groups)
    sets = np.empty((count, len(y)))
    moved = np.argsort(groups + rng.random(sets.shape), axis=1)
    sets[:, np.argsort(groups)] = (y - means[groups])[moved]
    return sets + rng.permuted(np.tile(means, (count, 1)), axis=1).take(groups, axis=1)
