"""``cluster_listeners``: clusters of taste (Benghanem et al., section 5). One cluster is a normal answer."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from sklearn.utils.extmath import randomized_svd

from percepcore.data import DataError, Progress, Test, count, listing, quiet
from percepcore.listeners.answers import check_at_least, named
from percepcore.listeners.cells import Cells, Groups, compact
from percepcore.listeners.mixture import Mixtures, fit_mixtures
from percepcore.listeners.profiles import Profiles, profiles_of

MOST_CLUSTERS, FEWEST_MEMBERS, STARTS = 6, 4, 12
SAME_TASTE = 0.9
"""Clusters whose mean profiles correlate above this are one cluster."""
MOST_CELLS, ENOUGH_LISTENERS = 50_000, 100
"""A larger jury is fitted on a sample of its listeners, and the others are then placed."""
THIN = 10
"""With fewer listeners a stimulus, two unrelated tastes often pass for one."""


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: pd.Series
    """By listener. Cluster 1 is the largest."""
    table: pd.DataFrame
    """By cluster: ``listeners``, and ``coherence``, which is about the mean correlation between two members."""
    map: pd.DataFrame
    """By listener: ``x`` and ``y``, the first two principal components of the profiles."""
    explained: tuple[float, float]
    """The share of the differences between listeners that each shows."""
    bic: pd.Series
    """By number of clusters, where a fit had large and distinct enough ones. Lowest is best."""
    settings: dict[str, int | None]
    notes: tuple[str, ...]

    @property
    def most_coherent(self) -> int:
        return int(self.table["coherence"].fillna(-1).idxmax())


def cluster_listeners(
    test: Test, clusters: int | None = None, seed: int = 0, *, progress: Progress = quiet
) -> Clusters:
    """The number of ``clusters`` is chosen by the Bayesian information criterion, unless it is given."""
    if clusters is not None and not 1 <= clusters <= MOST_CLUSTERS:
        raise DataError(f"The number of clusters must be from 1 to {MOST_CLUSTERS}, not {clusters}.")
    check_at_least("seed", seed, 0)
    test, rng = named(test, "clustered"), np.random.default_rng(seed)
    profiles, notes = profiles_of(test), []
    cells, fitted = profiles.cells, np.flatnonzero(profiles.telling)
    room = max(int(MOST_CELLS / cells.by_listener.n.mean()), ENOUGH_LISTENERS)
    if len(fitted) > room:
        fitted = rng.choice(fitted, room, replace=False)
        notes.append(f"Clusters were sought among {room:,} listeners drawn at random; the others were then placed.")
    sample = profiles.of(fitted)
    fits = _search(sample, clusters, rng, progress)
    bic = pd.Series({size: fit[0] for size, fit in fits.items()}, dtype=float, name="bic").rename_axis("clusters")
    labels = np.zeros(cells.shape[0], dtype=int)
    if fits:
        mixture = fits[max(fits) if clusters else bic.idxmin()][1]
        labels = mixture.memberships(profiles)[0][:, 0].argmax(axis=0)
    labels = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
    sizes = np.bincount(labels)
    if len(fitted) < 2 * FEWEST_MEMBERS:
        notes.append(f"Clusters need {2 * FEWEST_MEMBERS} listeners who told 3 or more stimuli apart.")
    elif clusters and len(sizes) < clusters:
        notes.append(f"No split into {clusters} clusters of {FEWEST_MEMBERS} or more listeners was found.")
    elif len(sizes) == 1 and np.median(sample.cells.by_stimulus.n) < THIN:
        notes.append(f"The search had under {THIN} listeners for most stimuli, so it could miss a second taste.")
    if len(sizes) > 1 and len(silent := test.listeners[~profiles.telling]):
        notes.append(f"Placed on too few differing answers: {count(len(silent), 'listener')} ({listing(silent)}).")
    coherence = [_coherence(cells, (labels == label) & profiles.telling) for label in range(len(sizes))]
    places, explained = _map(cells)
    return Clusters(
        pd.Series(labels + 1, test.listeners, name="cluster"),
        pd.DataFrame({"listeners": sizes, "coherence": coherence}, pd.RangeIndex(1, len(sizes) + 1, name="cluster")),
        pd.DataFrame(places, test.listeners, ["x", "y"]),
        explained,
        bic,
        {"clusters": clusters, "seed": seed},
        tuple(notes),
    )


def _search(
    profiles: Profiles, wanted: int | None, rng: np.random.Generator, progress: Progress
) -> dict[int, tuple[float, Mixtures]]:
    """By number of clusters: the best fit that counts, and its criterion."""
    listeners, judged = len(profiles.telling), profiles.cells.by_stimulus.n > 0
    most = min(wanted or MOST_CLUSTERS, listeners // FEWEST_MEMBERS)
    fits: dict[int, tuple[float, Mixtures]] = {}
    # Minus twice the log likelihood if every listener sat at a centre. No fit does better.
    best_size, perfect = 1, profiles.free.sum() * np.log(2 * np.pi * profiles.floor)
    for size in range(1, most + 1):
        progress((size - 1) / most)
        penalty = (size * (judged.sum() + 2) - 1) * np.log(listeners)
        if not wanted and fits and penalty + perfect > fits[best_size][0]:
            break
        seeds = [rng.choice(listeners, size, replace=False) for _ in range(STARTS if size > 1 else 1)]
        mixtures = fit_mixtures(profiles, np.transpose(seeds))
        chances, likelihoods = mixtures.memberships(profiles)
        bic = penalty - 2 * likelihoods
        for start in np.argsort(bic):
            large = np.bincount(chances[:, start].argmax(axis=0), minlength=size).min() >= FEWEST_MEMBERS
            if large and (wanted or _distinct(mixtures.centres[:, start, judged])):
                fits[size] = bic[start], mixtures.start(start)
                best_size = min(fits, key=lambda size: fits[size][0])
                break
        if not wanted and size >= best_size + 2:
            break
    return fits


def _distinct(centres: np.ndarray) -> bool:
    centred = centres - centres.mean(axis=1, keepdims=True)
    products, lengths = centred @ centred.T, np.linalg.norm(centred, axis=1)
    return not np.triu(products > SAME_TASTE * np.outer(lengths, lengths), 1).any()


def _coherence(cells: Cells, members: np.ndarray) -> float:
    """The share of the members' variance that lies between stimuli. Unlike r with their mean, it favours no size."""
    rows = members[cells.listener]
    stimuli, values = Groups(cells.stimulus[rows], cells.shape[1]), cells.value[rows]
    df = len(values) - np.count_nonzero(stimuli.n)
    if df < 1 or not values.var():
        return np.nan
    return float(1 - np.sum(stimuli.centred(values) ** 2) / df / values.var())


def _map(cells: Cells) -> tuple[np.ndarray, tuple[float, float]]:
    """A stimulus that a listener did not judge counts as no difference from the others."""
    gaps = cells.by_stimulus.centred(cells.value)
    if min(cells.shape) < 2 or not gaps.any():
        return np.zeros((cells.shape[0], 2)), (0.0, 0.0)
    directions, lengths, _ = randomized_svd(compact(cells.matrix(gaps)), 2, n_oversamples=14, n_iter=4, random_state=0)
    first, second = lengths**2 / np.sum(gaps**2)
    return directions * lengths, (float(first), float(second))
