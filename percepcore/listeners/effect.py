"""``stimulus_effect``: did the stimuli differ? The paper's one-way ANOVA, and a verdict that respects listeners."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import chdtrc, fdtrc

from percepcore.data import DataError, Pairs, Progress, Ratings, Summary, Test, quiet
from percepcore.listeners.answers import Answers, check_at_least, check_test, codes, usable
from percepcore.listeners.cells import Cells, Groups, cells_of
from percepcore.listeners.means import score_summary
from percepcore.listeners.tally import tally_of

LEVEL = 0.05
MOST_SHUFFLED, FEWEST_DRAWS = 100_000_000, 199
"""Values shuffled in all. A large test gets fewer draws, which only raises the least possible p-value."""
FEWEST_REVERSED = 8
"""Listeners. Fewer have too few ways to be reversed."""
TESTS = {
    "shuffle": "shuffling the stimuli within each listener",
    "reverse": "reversing all the choices of listeners picked at random",
    "counts": "a chi-square test on the counts of choices",
    "anova": "the one-way ANOVA",
}


@dataclass(frozen=True, eq=False)
class Effect:
    p_value: float
    anova: pd.DataFrame
    """Rows "between" and "within" stimuli: ``sum_sq``, ``df``, ``mean_sq``, ``f``, ``p_value``."""
    settings: dict[str, Any]
    """``test`` is a key of ``TESTS``. ``draws`` is 0 if it draws nothing."""
    notes: tuple[str, ...]

    @property
    def differ(self) -> bool:
        return self.p_value <= LEVEL


def stimulus_effect(test: Test, draws: int = 1999, seed: int = 0, *, progress: Progress = quiet) -> Effect:
    """Give it all listeners: once those who agree are picked out, even coin flips differ."""
    check_test(test)
    check_at_least("number of draws", draws, 1)
    check_at_least("seed", seed, 0)
    test = test if isinstance(test, Summary) else usable(test)
    if len(test.stimuli) < 2:
        raise DataError("There is only one stimulus, so there is nothing to tell apart.")
    anova, kind = one_way_anova(test), _kind(test)
    if kind in ("shuffle", "reverse") and not isinstance(test, Summary):
        cells = cells_of(test)
        made = min(draws, max(MOST_SHUFFLED // len(cells.value), FEWEST_DRAWS))
        p_value = _by_chance(cells, isinstance(test, Pairs), kind == "reverse", made, seed, progress)
        note = f"With so many answers the verdict makes {made:,} draws, so p cannot fall below {1 / (made + 1):.2g}."
        return Effect(p_value, anova, {"test": kind, "draws": made, "seed": seed}, (note,) if made < draws else ())
    p_value = _on_counts(test) if isinstance(test, Pairs) else float(anova.loc["between", "p_value"])
    if np.isnan(p_value):
        raise DataError(
            "Whether the stimuli differ cannot be tested: nothing shows how much answers vary. It takes several "
            "ratings of a stimulus, or a summary with a spread and the number of listeners."
        )
    note = f"Whether the stimuli differ is tested by {TESTS[kind]}, which takes every answer as independent."
    return Effect(p_value, anova, {"test": kind, "draws": 0, "seed": seed}, (note,))


def _kind(test: Test) -> str:
    if isinstance(test, Summary):
        return "anova"
    cells = cells_of(test)
    several = not test.anonymous and cells.shape[0] > 1
    if isinstance(test, Ratings):
        # Shuffling says nothing where hardly anyone rated two stimuli, or hardly any stimulus has two listeners.
        return "shuffle" if several and min(map(np.mean, (cells.by_listener.n, cells.by_stimulus.n))) > 1.5 else "anova"
    # Stimuli can trade places only if a listener's pairs treat them all alike.
    if several and np.mean(tally_of(test).by_listener.n == cells.shape[1] * (cells.shape[1] - 1) // 2) >= 0.8:
        return "shuffle"
    return "reverse" if several and cells.shape[0] >= FEWEST_REVERSED else "counts"


def one_way_anova(test: Test) -> pd.DataFrame:
    """Of each listener's ratings, or shares of choices won, by stimulus. A lone listener's repeats count singly."""
    if isinstance(test, Summary):
        means, n, sd = score_summary(test, None).table[["score", "n", "sd"]].to_numpy().T
    else:
        stimuli, values = _observations(test)
        means, n, sd = stimuli.mean(values), stimuli.n, stimuli.sd(values)
    gaps = means - means[0]
    squares = np.array([n @ (gaps - n @ gaps / n.sum()) ** 2, (n - 1) @ np.where(n == 1, 0, sd) ** 2])
    df = np.array([len(n) - 1, n.sum() - len(n)], dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean_squares = squares / df
        f = 0.0 if squares[0] == 0 and df[1] > 0 else mean_squares[0] / mean_squares[1]
    table = {"sum_sq": squares, "df": df, "mean_sq": mean_squares, "f": [f, np.nan], "p_value": [fdtrc(*df, f), np.nan]}
    return pd.DataFrame(table, pd.Index(["between", "within"], name="source"))


def _observations(test: Answers) -> tuple[Groups, np.ndarray]:
    if isinstance(test, Ratings) and len(test.listeners) == 1:
        return Groups(codes(test, "stimulus"), len(test.stimuli)), test.table["rating"].to_numpy()
    return cells_of(test).by_stimulus, cells_of(test).value


def _on_counts(test: Pairs) -> float:
    """The score test of equal merit values. Unlike the likelihood ratio, it keeps its level on thin counts."""
    tally = tally_of(test)
    lead = (2 * tally.wins - tally.total) @ tally.signs
    step, rank = np.linalg.lstsq(tally.laplacian(tally.total), lead)[::2]
    return float(chdtrc(rank, max(lead @ step, 0)))


def _by_chance(cells: Cells, pairs: bool, reverse: bool, draws: int, seed: int, progress: Progress) -> float:
    """How often chance spreads the stimuli's means as widely as the answers do."""
    values = (cells.value - 0.5) * np.sqrt(cells.answers) if pairs else cells.by_listener.centred(cells.value)
    found = np.sum(cells.by_stimulus.sum(values) ** 2 / cells.by_stimulus.n)
    rng, step, wider = np.random.default_rng(seed), max(1, 2_000_000 // len(values)), 0
    for start in range(0, draws, step):
        progress(start / draws)
        rows = min(step, draws - start)
        if reverse:
            sums = rng.choice([-1.0, 1.0], (rows, cells.shape[0])) @ cells.matrix(values)
        else:
            sums = _shuffled_sums(cells.starts, cells.stimulus, values, rng.random((rows, len(values))), cells.shape[1])
        wider += int(np.sum(sums**2 @ (1 / cells.by_stimulus.n) >= found * (1 - 1e-9)))
    return float((wider + 1) / (draws + 1))


@njit(nogil=True, cache=True)
def _shuffled_sums(
    starts: np.ndarray, stimulus: np.ndarray, values: np.ndarray, luck: np.ndarray, size: int
) -> np.ndarray:
    """Each stimulus's sum after a Fisher-Yates shuffle of each listener's values, for each row of ``luck``."""
    sums, values = np.zeros((len(luck), size)), values.copy()
    for row in range(len(luck)):
        for listener in range(len(starts) - 1):
            stop = starts[listener + 1]
            for k in range(starts[listener], stop):
                other = k + int(luck[row, k] * (stop - k))
                values[k], values[other] = values[other], values[k]
                sums[row, stimulus[k]] += values[k]
    return sums
