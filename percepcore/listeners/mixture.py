"""A Gaussian mixture with spherical clusters, by expectation-maximisation. Missing cells are left out, not filled."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from percepcore.listeners.profiles import Profiles

MOST_STEPS = 100
Data = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int]


@dataclass(frozen=True, eq=False)
class Mixture:
    centres: np.ndarray
    """Stimuli by clusters."""
    variances: np.ndarray
    shares: np.ndarray

    def memberships(self, profiles: Profiles) -> tuple[np.ndarray, float]:
        """Each listener's chance of being in each cluster, and the log likelihood."""
        chances = np.empty((len(profiles.telling), len(self.shares)))
        return chances, _expect(_data(profiles), self.centres, self.variances, self.shares, chances)


def fit_mixture(profiles: Profiles, seeds: np.ndarray) -> Mixture:
    """One cluster grows from each of the listeners ``seeds``."""
    cells, floor = profiles.cells, profiles.floor
    mean = np.nan_to_num(cells.by_stimulus.mean(cells.value), nan=cells.value.mean())
    centres = np.repeat(mean[:, None], len(seeds), axis=1)
    for cluster, seed in enumerate(seeds):
        own = slice(cells.starts[seed], cells.starts[seed + 1])
        centres[cells.stimulus[own], cluster] = (mean[cells.stimulus[own]] + cells.value[own]) / 2
    variance = max(np.mean((cells.value - mean[cells.stimulus]) ** 2), floor)
    mixture = Mixture(centres, np.full(len(seeds), variance), np.full(len(seeds), 1 / len(seeds)))
    _climb(_data(profiles), centres, mixture.variances, mixture.shares, floor)
    return mixture


def _data(profiles: Profiles) -> Data:
    cells = profiles.cells
    return cells.starts, cells.stimulus, cells.value, profiles.precision, profiles.fixed


@njit(nogil=True, cache=True)
def _expect(data: Data, centres: np.ndarray, variances: np.ndarray, shares: np.ndarray, chances: np.ndarray) -> float:
    """Fills ``chances``. The log likelihood leaves out the constant that ``precision`` adds."""
    starts, stimulus, value, precision, fixed = data
    likelihood, clusters = 0.0, len(shares)
    for cluster in range(clusters):
        log_share, log_width = np.log(shares[cluster]), np.log(2 * np.pi * variances[cluster])
        for listener in range(len(chances)):
            distance = 0.0
            for k in range(starts[listener], starts[listener + 1]):
                distance += precision[k] * (value[k] - centres[stimulus[k], cluster]) ** 2
            free = max(starts[listener + 1] - starts[listener] - fixed, 0)
            chances[listener, cluster] = log_share - (distance / variances[cluster] + free * log_width) / 2
    for listener in range(len(chances)):
        best, total = -np.inf, 0.0
        for cluster in range(clusters):
            best = max(best, chances[listener, cluster])
        for cluster in range(clusters):
            chances[listener, cluster] = np.exp(chances[listener, cluster] - best)
            total += chances[listener, cluster]
        for cluster in range(clusters):
            chances[listener, cluster] /= total
        likelihood += best + np.log(total)
    return likelihood


@njit(nogil=True, cache=True)
def _climb(data: Data, centres: np.ndarray, variances: np.ndarray, shares: np.ndarray, floor: float) -> None:
    """Improves ``centres``, ``variances`` and ``shares`` in place, until the likelihood stops rising."""
    starts, stimulus, value, precision, fixed = data
    listeners, before = len(starts) - 1, -np.inf
    chances, sums = np.empty((listeners, len(shares))), np.zeros((len(centres), 2))
    for _ in range(MOST_STEPS):
        likelihood = _expect(data, centres, variances, shares, chances)
        if likelihood - before < 1e-4 * listeners:
            return
        before = likelihood
        for cluster in range(len(shares)):
            members, free, squares = 0.0, 0.0, 0.0
            for listener in range(listeners):
                # A trace of everyone keeps an emptied cluster defined.
                chance = chances[listener, cluster] + 1e-12
                members += chance
                free += chance * (starts[listener + 1] - starts[listener] - fixed)
                for k in range(starts[listener], starts[listener + 1]):
                    sums[stimulus[k], 0] += chance * precision[k]
                    sums[stimulus[k], 1] += chance * precision[k] * value[k]
                    squares += chance * precision[k] * value[k] ** 2
            for j in range(len(centres)):
                if sums[j, 0] > 0:
                    centres[j, cluster] = sums[j, 1] / sums[j, 0]
                    squares -= centres[j, cluster] * sums[j, 1]
                sums[j, 0] = sums[j, 1] = 0.0
            variances[cluster], shares[cluster] = max(squares / free, floor), members / listeners
