"""How well each listener agrees with themselves, and with the others."""

import numpy as np
import pandas as pd
from numba import njit

from percepcore.data import Pairs, Ratings
from percepcore.listeners.answers import codes
from percepcore.listeners.cells import Cells, Groups, cells_of, ratio
from percepcore.listeners.tally import Tally, tally_of


def agreement(cells: Cells) -> np.ndarray:
    """Each listener's correlation with the mean of the others, over the stimuli that they share."""
    n = cells.by_stimulus.n[cells.stimulus]
    others, shared = ratio(cells.by_stimulus.sum(cells.value)[cells.stimulus] - cells.value, n - 1), n > 1
    return Groups(cells.listener[shared], cells.shape[0]).correlation(cells.value[shared], others[shared])


def repeat_spread(test: Ratings) -> np.ndarray:
    """The SD of each listener's repeated ratings of one stimulus. NaN without repeats."""
    cells, listener = cells_of(test), codes(test, "listener")
    repeats = cells.by_listener.sum(cells.answers - 1)
    if not repeats.any():
        return np.full(len(repeats), np.nan)
    own_mean = cells.matrix(cells.value)[listener, codes(test, "stimulus")]
    return np.sqrt(ratio(np.bincount(listener, (test.table["rating"].to_numpy() - own_mean) ** 2), repeats))


def repeat_agreement(tally: Tally) -> np.ndarray:
    """The chance that two of a listener's answers to one pair are the same. NaN without repeats."""
    alike, couples = _couples(tally.own_wins, tally.own_total)
    return ratio(tally.by_listener.sum(alike), tally.by_listener.sum(couples))


def kendall_u(tally: Tally) -> float:
    """Kendall and Babington Smith's agreement: 1 if all answers to each pair are the same, 0 for coin flips."""
    alike, couples = _couples(tally.wins, tally.total)
    return float(2 * alike.sum() / couples.sum() - 1) if couples.any() else np.nan


def _couples(wins: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of all couples of answers to a pair: how many are alike, and how many there are. A tie is half a vote each."""
    losses, repeated = total - wins, total >= 2
    return repeated * (wins * (wins - 1) + losses * (losses - 1)) / 2, repeated * total * (total - 1) / 2


def circular_triads(test: Pairs) -> pd.DataFrame:
    """By listener: ``triples`` with all three pairs decided, the circular ``triads`` among them, and ``zeta``.

    Repeats count by their majority; a tie decides nothing. Kendall's zeta is 1 for no circles, and 0 for the most
    that a complete design allows, taken in proportion where triples are missing.
    """
    tally = tally_of(test)
    verdicts = np.sign(2 * tally.own_wins - tally.own_total).astype(np.int8)
    triples, triads = _count(tally.starts, tally.first[tally.pair], tally.second[tally.pair], verdicts, tally.size)
    t = cells_of(test).by_listener.n.astype(float)
    most_share = ratio((t**3 - np.where(t % 2, t, 4 * t)) / 24, t * (t - 1) * (t - 2) / 6)
    zeta = (1 - ratio(triads, triples * most_share)).clip(0)
    return pd.DataFrame({"triples": triples, "triads": triads, "zeta": zeta}, test.listeners)


@njit(nogil=True, cache=True)
def _count(
    starts: np.ndarray, first: np.ndarray, second: np.ndarray, verdicts: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each listener's pairs are sorted, so a triple i < j < k is two pairs in a run, and one to look up."""
    triples, triads = np.zeros(len(starts) - 1, np.int64), np.zeros(len(starts) - 1, np.int64)
    beats = np.zeros((size, size), np.int8)
    for listener in range(len(starts) - 1):
        start, stop = starts[listener], starts[listener + 1]
        for pair in range(start, stop):
            beats[first[pair], second[pair]] = verdicts[pair]
        run_end, decided, circular = start, 0, 0
        for ij in range(start, stop):
            while run_end < stop and first[run_end] == first[ij]:
                run_end += 1
            if verdicts[ij]:
                for ik in range(ij + 1, run_end):
                    jk = beats[second[ij], second[ik]]
                    decided += jk * verdicts[ik] != 0
                    circular += (jk == verdicts[ij]) & (verdicts[ik] == -jk)
        triples[listener], triads[listener] = decided, circular
        for pair in range(start, stop):
            beats[first[pair], second[pair]] = 0
    return triples, triads
