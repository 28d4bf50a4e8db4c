"""The study's scores, under the choices made on the page "Listeners and scores"."""

from dataclasses import dataclass

from percepcore.data import DataError, Pairs, Ratings, Scores, Test
from percepcore.listeners import score
from percepcore.listeners.answers import among, has_listeners, poolable
from percepcore.listeners.means import AVERAGES
from percepcore.listeners.scales import SCALES
from percepcore.study.cache import remember
from percepcore.study.reading import test_of
from percepcore.study.study import Lacking, Settings, Study


@dataclass(frozen=True)
class Scoring(Settings):
    KEY = "scoring"
    average: str = "mean"
    merit: str = "bradley-terry"
    remove_offsets: bool = False
    pool_by: str = ""
    excluded: tuple[str, ...] = ()
    outside: tuple[str, ...] = ()
    """Those of the excluded listeners who went because another cluster was kept."""


_score = remember(score)


def scores_of(study: Study) -> Scores:
    return scores_under(test_of(study), study.get(Scoring))


def scores_under(test: Test, scoring: Scoring) -> Scores:
    """Choices that do not fit this test are passed over."""
    method = None
    if isinstance(test, Ratings) and scoring.average in AVERAGES:
        method = scoring.average
    elif isinstance(test, Pairs) and scoring.merit in SCALES:
        method = scoring.merit
    excluded, remove_offsets = exclusions(test, scoring), scoring.remove_offsets and has_listeners(test)
    pool_by = scoring.pool_by if scoring.pool_by and scoring.pool_by in pool_columns(test) else None
    try:
        return _score(test, method, exclude=excluded, remove_offsets=remove_offsets, pool_by=pool_by)
    except DataError as error:
        raise Lacking(str(error), "listeners" if excluded or pool_columns(test) else "upload") from error


def exclusions(test: Test, scoring: Scoring) -> list[str]:
    """The excluded listeners who are in this test, in its order."""
    if not scoring.excluded or not has_listeners(test):
        return []
    return test.listeners[among(test.listeners, scoring.excluded)].tolist()


pool_columns = remember(poolable)
