"""The study's scores, under the choices made on the page "Listeners and scores"."""

from dataclasses import dataclass

from percepcore.data import DataError, Pairs, Ratings, Scores, Test
from percepcore.listeners import score
from percepcore.listeners.answers import has_listeners, poolable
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
    excluded: tuple[tuple[str, str], ...] = ()
    """Listeners, each with the reason."""


def scores_of(study: Study) -> Scores:
    return scores_under(test_of(study), study.get(Scoring))


def exclusions(test: Test, scoring: Scoring) -> dict[str, str]:
    """The reason by excluded listener. Names that are not in this test are passed over."""
    if not scoring.excluded or not has_listeners(test):
        return {}
    listeners = set(test.listeners.tolist())
    return {name: reason for name, reason in scoring.excluded if name in listeners}


@remember
def scores_under(test: Test, scoring: Scoring) -> Scores:
    """Choices that do not fit this test are passed over."""
    method = None
    if isinstance(test, Ratings) and scoring.average in AVERAGES:
        method = scoring.average
    elif isinstance(test, Pairs) and scoring.merit in SCALES:
        method = scoring.merit
    excluded = exclusions(test, scoring)
    pool_by = scoring.pool_by if scoring.pool_by and scoring.pool_by in poolable(test) else None
    try:
        remove_offsets = scoring.remove_offsets and has_listeners(test)
        return score(test, method, exclude=excluded, remove_offsets=remove_offsets, pool_by=pool_by)
    except DataError as error:
        raise Lacking(str(error), "listeners" if excluded or poolable(test) else "upload") from error
