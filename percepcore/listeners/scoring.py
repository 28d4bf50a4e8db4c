"""``score``: from any test to the scores that every analysis uses."""

from collections.abc import Iterable
from dataclasses import replace

from percepcore.data import DataError, Pairs, Ratings, Scores, Summary, Test, count, listing, quote
from percepcore.listeners.answers import (
    check_at_least,
    check_test,
    named,
    pool_names,
    pooled,
    pooled_info,
    usable,
    without,
)
from percepcore.listeners.means import AVERAGES, score_ratings, score_summary
from percepcore.listeners.merit import score_pairs
from percepcore.listeners.scales import SCALES


def score(
    test: Test,
    method: str | None = None,
    *,
    exclude: Iterable[str] = (),
    remove_offsets: bool = False,
    pool_by: str | None = None,
    draws: int = 1000,
    seed: int = 0,
) -> Scores:
    """A score for each stimulus, with its standard error and 95% interval.

    ``method`` is "mean" (the default) or "median" for ratings; "bradley-terry" (the default), "closed-form" or
    "thurstone" for pairs. ``exclude`` names listeners. ``pool_by`` names a column of ``test.info``.
    ``draws`` and ``seed`` set the resampling behind merit values' intervals.
    """
    method = _checked(test, method)
    check_at_least("number of draws", draws, 2)
    check_at_least("seed", seed, 0)
    excluded = (exclude,) if isinstance(exclude, str) else tuple(map(str, exclude))
    if excluded:
        test = without(named(test, "excluded"), excluded)
    elif not isinstance(test, Summary):
        test = usable(test)
    members = pool_names(test, pool_by) if pool_by else None
    if isinstance(test, Summary):
        scores = score_summary(test, members)
        info = test.info if members is None else pooled_info(test, members)
    else:
        test = test if members is None else pooled(test, members)
        info = test.info
        if isinstance(test, Pairs):
            scores = score_pairs(test, method, draws, seed)
        else:
            scores = score_ratings(test, method, remove_offsets)
    notes = [*test.notes, *scores.notes]
    if members is not None:
        pools = count(len(scores.table), "score")
        notes.append(f"{count(len(members), 'stimulus', 'stimuli')} are pooled by {quote(pool_by)} into {pools}.")
    return replace(
        scores,
        test=test,
        members=members,
        info=info.reindex(scores.table.index),
        notes=tuple(notes),
        high_means=test.high_means,
        settings={**scores.settings, "exclude": excluded, "pool_by": pool_by},
    )


def _checked(test: Test, method: str | None) -> str:
    check_test(test)
    methods = list(AVERAGES if isinstance(test, Ratings) else SCALES if isinstance(test, Pairs) else ["summary"])
    if method is not None and method not in methods:
        raise DataError(f"The method {quote(method)} does not suit this test. It can have {listing(methods)}.")
    return method or methods[0]
