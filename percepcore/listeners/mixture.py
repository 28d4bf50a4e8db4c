"""Gaussian mixtures with spherical clusters, by expectation-maximisation. Missing cells are left out, not filled.

Several starts are fitted at once, so that each step is two matrix products.
"""

from dataclasses import dataclass

import numpy as np

from percepcore.listeners.profiles import Profiles

MOST_STEPS = 60
SETTLED = 1e-3
"""The gain in log likelihood for each listener at which the steps end."""


@dataclass(frozen=True, eq=False)
class Mixtures:
    centres: np.ndarray
    """Clusters by starts by stimuli."""
    variances: np.ndarray
    """Clusters by starts, like ``shares``."""
    shares: np.ndarray

    def start(self, number: int) -> Mixtures:
        return Mixtures(self.centres[:, [number]], self.variances[:, [number]], self.shares[:, [number]])

    def memberships(self, profiles: Profiles) -> tuple[np.ndarray, np.ndarray]:
        """The chance of each cluster, by start and listener, and each start's log likelihood.

        That leaves out the constant which the cells' precisions add.
        """
        terms = np.concatenate([self.centres**2, -2 * self.centres], axis=2)
        distances = profiles.squares + _times(terms, profiles.moments.T)
        variances = self.variances[..., None]
        logs = (
            np.log(self.shares[..., None]) - (distances / variances + profiles.free * np.log(2 * np.pi * variances)) / 2
        )
        best = logs.max(axis=0)
        chances = np.exp(logs - best)
        totals = chances.sum(axis=0)
        return chances / totals, np.sum(best + np.log(totals), axis=1)


def fit_mixtures(profiles: Profiles, seeds: np.ndarray) -> Mixtures:
    """``seeds`` is clusters by starts: the listener from whom each cluster grows."""
    listeners = len(profiles.free)
    mixtures = _maximise(profiles, (seeds[..., None] == np.arange(listeners)) + 1 / listeners)
    before = np.full(seeds.shape[1], -np.inf)
    for _ in range(MOST_STEPS):
        chances, likelihoods = mixtures.memberships(profiles)
        # A trace of everyone keeps an emptied cluster defined.
        mixtures = _maximise(profiles, chances + 1e-12)
        if (likelihoods - before < SETTLED * listeners).all():
            break
        before = likelihoods
    return mixtures


def _maximise(profiles: Profiles, chances: np.ndarray) -> Mixtures:
    weights, sums = np.split(_times(chances, profiles.moments), 2, axis=2)
    centres = sums / np.maximum(weights, 1e-300)
    variances = (chances @ profiles.squares - np.sum(centres * sums, axis=2)) / (chances @ profiles.free)
    members = chances.sum(axis=2)
    return Mixtures(centres, np.maximum(variances, profiles.floor), members / members.sum(axis=0))


def _times(stack: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """``stack @ matrix`` as one product, which a sparse matrix can take too."""
    return (stack.reshape(-1, stack.shape[2]) @ matrix).reshape(*stack.shape[:2], -1)
