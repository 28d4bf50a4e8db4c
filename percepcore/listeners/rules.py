"""The rules that flag a listener. Each says whom it flags and why, or why it does not apply."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from percepcore.data import Pairs, Ratings
from percepcore.listeners.answers import codes
from percepcore.listeners.cells import Groups, cells_of, ratio

REFERENCE = re.compile(r"(hidden[ _-]?)?ref(erence)?", re.IGNORECASE)
MID_ANCHOR = re.compile(r"anchor[ _-]?(70|7000|7 ?k(hz)?|mid)|mid[ _-]?(range[ _-]?)?anchor|lp[ _-]?70(00)?", re.I)
# ITU-R BS.1534-3's post-screening, as public implementations give it.
MUSHRA_MARK, MUSHRA_ITEMS, MUSHRA_JURY = 90, 0.15, 0.25
FEWEST_RATINGS, FEWEST_CHOICES = 3, 10
"""Fewer equal answers than these can be honest."""
BEYOND_CHANCE = 0.01
FEWEST_TRIPLES = 35
"""Those of 7 stimuli. With fewer, even a careful listener is hard to tell from a coin."""


@dataclass(frozen=True)
class Outcome:
    reasons: dict[int, str] = field(default_factory=dict)
    """By position of the flagged listener."""
    obstacle: str = ""
    """Why the rule does not apply."""


def _flag(flagged: np.ndarray, reason: Callable[[int], str]) -> Outcome:
    return Outcome({position: reason(position) for position in np.flatnonzero(flagged).tolist()})


def one_rating(test: Ratings) -> Outcome:
    cells = cells_of(test)
    enough = cells.by_listener.n >= FEWEST_RATINGS
    if not enough.any():
        return Outcome(obstacle=f"nobody rated {FEWEST_RATINGS} stimuli")
    own, rating = Groups(codes(test, "listener"), cells.shape[0]), test.table["rating"].to_numpy()
    varied = cells.by_stimulus.sd(cells.value)[cells.stimulus] != 0
    # Equal ratings of stimuli on which everyone gave that same rating are no sign of anything.
    flagged, value = enough & (own.sd(rating) == 0) & (cells.by_listener.sum(varied) > 0), own.mean(rating)
    return _flag(flagged, lambda who: f"Gave the rating {value[who]:g} throughout")


def one_choice(test: Pairs) -> Outcome:
    own = Groups(codes(test, "listener"), len(test.listeners))
    if own.n.max() < FEWEST_CHOICES:
        return Outcome(obstacle=f"nobody made {FEWEST_CHOICES} choices")
    side = np.sign(test.table["wins_a"].to_numpy() - test.table["wins_b"].to_numpy())
    value = np.round(own.mean(side)).astype(int)
    # A file may list the winner first, or the stimuli in order of merit. Then the others took that side too.
    others = ratio(np.bincount(side.astype(int) + 1, minlength=3)[value + 1] - own.n, len(side) - own.n)
    flagged = (own.n >= FEWEST_CHOICES) & (own.sd(side) == 0) & (others < 0.7)
    words = {1: "Always chose the first of the pair", -1: "Always chose the second of the pair", 0: "Never chose"}
    return _flag(flagged, lambda who: words[value[who]])


def guessing(triads: pd.DataFrame, agreement: np.ndarray, stimuli: np.ndarray) -> Outcome:
    """Less consistent than the others, not clearly more so than a coin, and not clearly in agreement with them."""
    triples, circles = triads["triples"].to_numpy(), triads["triads"].to_numpy()
    if triples.max() < FEWEST_TRIPLES:
        return Outcome(obstacle=f"nobody judged all three pairs of {FEWEST_TRIPLES} triples, as with 7 stimuli")
    # A coin makes a quarter of the triples circular, and any two triples are independent.
    lead = ratio(triples / 4 - circles, np.sqrt(3 * triples / 16))
    # The count is skewed, like the chi-square distribution that Kendall gives for it.
    df = ratio(stimuli * (stimuli - 1.0) * (stimuli - 2), (stimuli - 4.0) ** 2)
    consistent = chdtrc(df, (df + lead * np.sqrt(2 * df)).clip(0)) < BEYOND_CHANCE
    agrees = ndtr(-np.arctanh(agreement.clip(-0.999, 0.999)) * np.sqrt((stimuli - 3).clip(0))) < BEYOND_CHANCE
    # Close stimuli make everyone's choices run in circles, so the bar is two robust SDs above the jury's median.
    share, judged = ratio(circles, triples), triples >= FEWEST_TRIPLES
    usual = np.median(share[judged])
    bar = min(usual + 2 * 1.4826 * np.median(np.abs(share[judged] - usual)), 1 / 4)
    return _flag(
        judged & (share > bar) & ~consistent & ~agrees,
        lambda who: (
            f"May have guessed: {circles[who]:,} circular triads, where a typical listener has "
            f"{usual * triples[who]:,.0f} and coin flips give {triples[who] / 4:,.0f}"
        ),
    )


def bt500(test: Ratings) -> Outcome:
    """Follows ITU-R BT.500, but skips unanimous stimuli, on which every rating would count as extreme."""
    cells = cells_of(test)
    stimuli, listeners = cells.by_stimulus, cells.by_listener
    gaps = stimuli.centred(cells.value)
    squares = gaps * gaps
    kurtosis = ratio(stimuli.mean(squares * squares), stimuli.mean(squares) ** 2).round(9)
    bound = np.where((kurtosis >= 2) & (kurtosis <= 4), 2, np.sqrt(20)) * stimuli.sd(cells.value)
    # Among n ratings, none lies further than (n - 1) / sqrt(n) standard deviations from their mean.
    if not ((bound > 0) & (stimuli.n >= 6)).any():
        return Outcome(obstacle="no stimulus has ratings that differ from 6 or more listeners")
    bound = bound[cells.stimulus] * (1 - 1e-9)
    counted = bound > 0
    high, low = listeners.sum(counted & (gaps >= bound)), listeners.sum(counted & (gaps <= -bound))
    votes = listeners.sum(counted)
    return _flag(
        (ratio(high + low, votes) > 0.05) & (ratio(np.abs(high - low), high + low) < 0.3),
        lambda who: (
            f"Far from the others in both directions: above on {high[who]:,.0f} and below on {low[who]:,.0f} "
            f"of {votes[who]:,.0f} stimuli (BT.500)"
        ),
    )


def hidden_reference(test: Ratings) -> Outcome:
    if obstacle := _not_mushra(test):
        return Outcome(obstacle=obstacle)
    missed = test.table["rating"].to_numpy() < MUSHRA_MARK
    return _too_often(test, _role(test, REFERENCE), missed, f"hidden reference below {MUSHRA_MARK}")


def mid_anchor(test: Ratings) -> Outcome:
    anchors = _role(test, MID_ANCHOR)
    if obstacle := _not_mushra(test) or ("" if anchors.any() else "no condition is called “anchor70”"):
        return Outcome(obstacle=obstacle)
    high, items = test.table["rating"].to_numpy() > MUSHRA_MARK, Groups(codes(test, "stimulus"), len(anchors))
    fair = items.mean(high) <= MUSHRA_JURY
    return _too_often(test, anchors, high & fair[items.index], f"mid anchor above {MUSHRA_MARK}")


def _not_mushra(test: Ratings) -> str:
    references, rating = _role(test, REFERENCE), test.table["rating"]
    if not references.any():
        return "no condition is called “reference”"
    if rating.min() < 0 or not MUSHRA_MARK <= rating.max() <= 100:
        return "the scale is not 0 to 100"
    # A rival product is often called the reference too.
    usual = rating[references[codes(test, "stimulus")]].median()
    return "" if usual >= 75 else f"“reference” is usually rated {usual:.0f}, so it is not a hidden reference"


def _role(test: Ratings, pattern: re.Pattern[str]) -> np.ndarray:
    """Which stimuli are called so, by their own name or in a descriptive column."""
    found = np.zeros(len(test.stimuli), dtype=bool)
    for words in (test.stimuli, *(column for _, column in test.info.reindex(test.stimuli).items())):
        called = [word for word in words.unique().tolist() if pattern.fullmatch(str(word).strip())]
        # A column that says "reference" for every stimulus names what they were compared with.
        if called and not (matches := np.asarray(words.isin(called))).all():
            found |= matches
    return found


def _too_often(test: Ratings, stimuli: np.ndarray, failed: np.ndarray, what: str) -> Outcome:
    rows = stimuli[codes(test, "stimulus")]
    own = Groups(codes(test, "listener")[rows], len(test.listeners))
    failures = own.sum(failed[rows])
    return _flag(
        ratio(failures, own.n) > MUSHRA_ITEMS,
        lambda who: f"Rated the {what} on {failures[who]:,.0f} of {own.n[who]:,} items (MUSHRA)",
    )
