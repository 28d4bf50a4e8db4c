"""The ways in which a Monte Carlo draw varies the listening test."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from percepcore.data import DataError, Pairs, Progress, Scores, count, listing, quote
from percepcore.data.limits import check_limit
from percepcore.listeners import can_resample, resample_scores
from percepcore.listeners.cells import once
from percepcore.measures.join import Joined, check_choice

NOISES = {
    "se": "standard errors: from the raw answers, or a summary with a standard error, an interval, or SD and n",
    "sd": "standard deviations: from the raw ratings, or a summary with an SD",
    "listeners": "the raw answers of two or more named listeners",
    "stimuli": "",
}
"""With what each needs."""
MAX_DRAWS = 1_000_000
KEPT_SCORES = 250_000
RESOLUTION = 1e-10
"""Scores closer than this share of their range differ only by rounding."""

Seed = tuple[int, int]
"""The user's seed, and the number of a block's first draw."""


@dataclass(frozen=True)
class Noise:
    draw: Callable[[int, Seed], np.ndarray]
    """Gives draws by stimuli: the scores; or, for "stimuli", how many copies of each the draw holds."""
    stimuli: int
    notes: tuple[str, ...] = ()
    steady: bool = False
    """Whether every draw has the same ties."""

    def blocks(self, draws: int, seed: int, progress: Progress) -> Iterator[np.ndarray]:
        """Their size does not depend on the metrics, so that any choice of metrics meets the same draws."""
        for start in range(0, draws, self.block):
            progress(start / draws)
            yield self.draw(min(self.block, draws - start), (seed, start))

    @property
    def block(self) -> int:
        return 1000 if self.stimuli <= 32 else 500 if self.stimuli <= 500 else 125


def check_draws(draws: int, seed: int) -> None:
    for what, value, least in (("number of draws", draws, 1), ("seed", seed, 0)):
        if not isinstance(value, Integral) or value < least:
            raise DataError(f"The {what} must be a whole number of at least {least}, not {quote(value)}.")
    check_limit(draws, MAX_DRAWS, "draws", "Ask for fewer.")


def generator(seed: Seed) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(seed))


def noises_for(scores: Scores) -> list[str]:
    """The kinds of noise that these scores allow."""
    return [kind for kind in NOISES if _allows(scores, kind)]


def jury_size(scores: Scores) -> float:
    """How many listeners judged a typical stimulus, or pair. NaN if the file did not say."""
    if not isinstance(scores.test, Pairs):
        return float(scores.table["n"].dropna().median())
    if not scores.test.anonymous:
        return float(scores.test.table["listener"].nunique())
    table = scores.test.table
    pair = list(np.sort([table["a"].cat.codes, table["b"].cat.codes], axis=0))
    return float((table["wins_a"] + table["wins_b"]).groupby(pair).sum().median())


def make_noise(data: Joined, kind: str, listeners: float | None = None) -> Noise:
    """``listeners`` scales the standard errors to those of a jury of that size."""
    check_choice("noise", kind, NOISES)
    scores, y = data.scores, data.y
    if not _allows(scores, kind):
        raise DataError(
            f"The noise {quote(kind)} needs {NOISES[kind]}. These scores have none. Load them, or choose the noise "
            f"from {listing(noises_for(scores))}."
        )
    factor = 1.0 if listeners is None else _shrinkage(scores, kind, listeners)
    n, grain = len(y), RESOLUTION * np.ptp(y)
    if kind == "stimuli":
        return Noise(lambda size, seed: _copies(generator(seed).integers(n, size=(size, n))), n)
    if kind == "listeners":
        return Noise(lambda size, seed: np.rint(_juries(scores, size, seed)[:, data.rows] / grain), n)
    if kind == "se" and scores.covariance is not None:
        root = factor * _square_root(scores.covariance[np.ix_(data.rows, data.rows)])
        return Noise(lambda size, seed: np.rint((y + _normal(size, n, seed) @ root) / grain), n)
    spread, notes = _spread(data, kind)
    spread = factor * np.where(spread > grain, spread, 0)
    return Noise(lambda size, seed: _normal(size, n, seed) * spread + y, n, notes, steady=True)


def _allows(scores: Scores, kind: str) -> bool:
    if kind == "listeners":
        return can_resample(scores)
    return kind == "stimuli" or not np.isnan(scores.table[kind].to_numpy(dtype=float)).all()


def _juries(scores: Scores, size: int, seed: Seed) -> np.ndarray:
    """Refitting merit values is the slow part, and every group asks for the same juries, so a few are kept."""
    kept = _kept_juries(scores)
    if (drawn := kept.get((size, seed))) is None:
        drawn = resample_scores(scores, size, generator(seed))
        if (len(kept) + 1) * drawn.size > KEPT_SCORES:
            kept.clear()
        kept[size, seed] = drawn
    return drawn


@once
def _kept_juries(scores: Scores) -> dict[tuple[int, Seed], np.ndarray]:
    return {}


def _spread(data: Joined, kind: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """An unknown spread must not pass for certainty: it is taken as that of one typical rating."""
    spread, table = data.column(kind), data.scores.table
    unknown = np.isnan(spread)
    if unknown.any():
        stand_in = np.fmax(np.sqrt((table["sd"] ** 2).mean()), table[kind].max())
        found = f"{count(int(unknown.sum()), 'stimulus', 'stimuli')} ({listing(data.stimuli[unknown])})"
        note = f"No spread is known for {found}. To be safe it is taken as large: {stand_in:.3g}."
        return np.where(unknown, stand_in, spread), (note,)
    return spread, () if spread.any() else ("Every score has a spread of 0, so all the draws are the same.",)


def _shrinkage(scores: Scores, kind: str, listeners: float) -> float:
    if kind != "se" or not listeners > 0:
        raise DataError("Another size of jury must be above 0, and needs the standard error as its noise.")
    if np.isnan(now := jury_size(scores)):
        raise DataError(
            "The number of listeners is not known, so no other can be tried. Add a column n to the summary."
        )
    return float(np.sqrt(now / listeners))


def _square_root(covariance: np.ndarray) -> np.ndarray:
    """Merit values sum to 0, so their covariance is singular, and has no Cholesky factor."""
    values, vectors = np.linalg.eigh(covariance)
    return vectors * np.sqrt(np.where(values > RESOLUTION * values[-1], values, 0)) @ vectors.T


def _normal(size: int, n: int, seed: Seed) -> np.ndarray:
    """By Box and Muller's method in single precision, which vectorises, as NumPy's own does not."""
    drawn = generator(seed).bit_generator.random_raw((size * n + 1) // 2).view(np.int32).astype(np.float32)
    drawn *= 2**-31
    first, second = drawn.reshape(2, -1)
    radius, angle = np.sqrt(-2 * np.log(np.maximum(np.abs(first), 2**-32))), np.pi * second
    np.multiply(radius, np.cos(angle), out=first)
    np.multiply(radius, np.sin(angle), out=second)
    return drawn[: size * n].reshape(size, n)


def _copies(picks: np.ndarray) -> np.ndarray:
    starts = np.arange(len(picks))[:, None] * picks.shape[1]
    return np.bincount((picks + starts).ravel(), minlength=picks.size).reshape(picks.shape)
