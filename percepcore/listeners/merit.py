"""Merit values from paired comparisons (Benghanem et al., section 5), with their errors and the model's fit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import inv
from scipy.special import chdtrc, rel_entr

from percepcore.data import DataError, Pairs, Scores, count, listing
from percepcore.listeners.bootstrap import over_juries
from percepcore.listeners.cells import cells_of, cross_products
from percepcore.listeners.means import COLUMNS, t95
from percepcore.listeners.scales import LIKELIHOOD, SCALES, fit, refit, shares
from percepcore.listeners.tally import Tally, tally_of

FEWEST_LISTENERS = 5
"""To take intervals from. Fewer say too little about how listeners vary."""
FEWEST_CHOICES = 5
"""For a typical pair, if the deviance is to follow the chi-square distribution."""
MOST_WORK = 3e5
"""Visits to pairs in one fit. Past it, resampling would take seconds, and its large-sample limit stands in."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Merits(Scores):
    """``n`` counts a stimulus's listeners, or its choices if they are not known. ``sd`` is ``se`` for one listener."""

    deviance: float
    df: int
    fit_p_value: float
    """Small if one scale does not explain the choices. NaN if there are too few to tell."""


def score_pairs(test: Pairs, method: str, draws: int, seed: int) -> Merits:
    tally, cells = tally_of(test), cells_of(test)
    _refuse_unconnected(test, tally)
    values, passes = fit(tally, method)
    listeners = 1 if test.anonymous else len(test.listeners)
    unbounded = _unbounded(test, tally)
    if listeners < FEWEST_LISTENERS:
        intervals, covariance = "likelihood", _linearised(tally, method, values, bool(unbounded), by_listener=False)
    elif passes * len(tally.first) + len(tally.pair) > MOST_WORK:
        intervals, covariance = "sandwich", _linearised(tally, method, values, bool(unbounded), by_listener=True)
    else:
        rng = np.random.default_rng(seed)
        fits = over_juries(listeners, draws, len(tally.first), rng, lambda jury: refit(tally, method, jury, values))
        intervals, covariance = "bootstrap", np.cov(fits, rowvar=False)
    if unbounded and intervals != "likelihood":
        # Listeners who all agree show no spread, however little is known about the size of the gap.
        covariance = _wider(covariance, _linearised(tally, method, values, True, by_listener=False))
    se = np.sqrt(np.diag(covariance).clip(0))
    n = np.round(cells.by_stimulus.sum(cells.answers)).astype(int) if test.anonymous else cells.by_stimulus.n
    if intervals == "likelihood":
        ci95, sd = t95(np.inf) * se, np.full_like(se, np.nan)
    else:
        ci95, sd = t95(np.maximum(n, FEWEST_LISTENERS) - 1) * se, se * np.sqrt(n)
    deviance, df = _deviance(tally, SCALES[method].chance(tally.signs @ values)), len(tally.first) - tally.size + 1
    return Merits(
        pd.DataFrame(dict(zip(COLUMNS, (values, se, ci95, n, sd), strict=True)), test.stimuli),
        label="Merit value",
        covariance=covariance,
        settings={"method": method, "intervals": intervals, "draws": draws, "seed": seed},
        notes=tuple(_notes(test, tally, method, unbounded)),
        deviance=deviance,
        df=df,
        fit_p_value=float(chdtrc(df, deviance)) if df and np.median(tally.total) >= FEWEST_CHOICES else np.nan,
    )


def _deviance(tally: Tally, chance: np.ndarray) -> float:
    """Twice the log likelihood lost by putting ``chance`` in place of each pair's own share."""
    expected = tally.total * np.clip(chance, 1e-15, 1 - 1e-15)
    lost = rel_entr(tally.wins, expected) + rel_entr(tally.total - tally.wins, tally.total - expected)
    return max(2 * float(lost.sum()), 0.0)


def _refuse_unconnected(test: Pairs, tally: Tally) -> None:
    group = tally.groups("weak")
    if group.max():
        named = "; ".join(listing(test.stimuli[group == label], 4) for label in range(min(group.max() + 1, 4)))
        raise DataError(
            f"The stimuli form {group.max() + 1:,} groups that were never compared with each other, so they share no "
            f"scale: {named}{'; and more' if group.max() >= 4 else ''}. Load one group at a time, pool the stimuli, "
            "or add comparisons between the groups."
        )


def _unbounded(test: Pairs, tally: Tally) -> str:
    """Which stimuli have no finite best estimate, in words. Empty if all have one."""
    tier = tally.groups("strong")
    if not tier.max():
        return ""
    across = tier[tally.first] != tier[tally.second]
    winners = np.where(tally.wins > 0, tally.first, tally.second)[across]
    losers = (tally.first + tally.second)[across] - winners
    ends = {"always": ~np.isin(tier, tier[losers]), "never": ~np.isin(tier, tier[winners])}
    if tier.max() == 1:
        ends = dict([min(ends.items(), key=lambda end: end[1].sum())])
    return ", and ".join(
        f"{listing(test.stimuli[end])} {'was' if end.sum() == 1 else 'were'} {word} chosen over the rest"
        for word, end in ends.items()
    )


def _linearised(tally: Tally, method: str, values: np.ndarray, prior: bool, by_listener: bool) -> np.ndarray:
    """The delta method, with listeners or else single choices as the independent units."""
    if method == LIKELIHOOD:
        chance, total = SCALES[method].chance(tally.signs @ values), tally.total + 2 * prior * tally.prior
        weight, effect = total * chance * (1 - chance), np.ones(len(chance))
    else:
        chance, total = shares(tally.wins, tally.total), tally.total
        weight, effect = np.ones(len(chance)), 1 / (total * SCALES[method].slope(chance))
    # Adding a constant makes the Laplacian invertible, and changes only the mean, which is fixed at 0.
    level = weight.mean()
    spread = inv(tally.laplacian(weight) + level / tally.size, assume_a="pos") - 1 / (level * tally.size)
    if not by_listener:
        if method == LIKELIHOOD:
            return spread
        return spread @ tally.laplacian(effect**2 * total * chance * (1 - chance)) @ spread
    expected = chance if method == LIKELIHOOD else tally.wins / tally.total
    pulls = (tally.own_wins - tally.own_total * expected[tally.pair]) * effect[tally.pair]
    if method != LIKELIHOOD:
        # A pair's only listener cannot differ from its share, so the pair's misfit stands in.
        misfit = SCALES[method].gap(chance) - tally.signs @ values
        pulls += np.where(np.bincount(tally.pair) == 1, misfit, 0.0)[tally.pair]
    listeners = tally.by_listener.size
    return spread @ cross_products(tally.matrix(pulls) @ tally.signs) @ spread * listeners / (listeners - 1)


def _wider(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A covariance that is, in every direction, at least as wide as both."""
    excess, directions = np.linalg.eigh(second - first)
    return first + (directions * excess.clip(0)) @ directions.T


def _notes(test: Pairs, tally: Tally, method: str, unbounded: str) -> list[str]:
    notes = []
    if unbounded:
        cure = "One tie a stimulus, spread over its pairs," if method == LIKELIHOOD else "Half a vote each way"
        notes.append(f"{unbounded}, so the true gap could be any size. {cure} was added to keep the scores finite.")
    if method != LIKELIHOOD and (unanimous := int(((tally.wins == 0) | (tally.wins == tally.total)).sum())):
        notes.append(
            f"Half a vote was added each way to {count(unanimous, 'unanimous pair')} of {len(tally.first):,}, which "
            "draws the extremes in. Maximum likelihood needs no such rule."
        )
    if test.anonymous:
        notes.append("Listeners are not known, so the intervals take every choice as independent.")
    elif len(test.listeners) < FEWEST_LISTENERS:
        notes.append(
            f"With {count(len(test.listeners), 'listener')}, the intervals take every choice as independent. "
            "They do not say how other listeners would choose."
        )
    return notes
