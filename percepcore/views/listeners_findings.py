"""What the page "Listeners and scores" computes, and the exclusions that its buttons make."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from percepcore.data import DataError, Progress, Scores, Test, part, quiet
from percepcore.listeners import Clusters, Effect, Screening, cluster_listeners, screen_listeners, stimulus_effect
from percepcore.listeners.answers import among, has_listeners
from percepcore.listeners.clusters import MOST_CLUSTERS
from percepcore.study.cache import remember
from percepcore.study.reading import test_of
from percepcore.study.scoring import Scoring, exclusions, scores_of, scores_under
from percepcore.study.study import Settings, Study

BY_CHOICE = "Excluded by choice."
OTHER_CLUSTER = "Not in the cluster that was kept."

_screen, _cluster, _effect = remember(screen_listeners), remember(cluster_listeners), remember(stimulus_effect)


@dataclass(frozen=True)
class Grouping(Settings):
    KEY = "listeners"
    clusters: int = 0
    """0 leaves the number to the data."""
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Jury:
    """Always of all listeners, so that an exclusion moves no flag and no cluster."""

    screening: Screening
    clusters: Clusters

    @property
    def flagged(self) -> list[str]:
        return self.screening.table.index[self.screening.table["flagged"]].tolist()


@dataclass(frozen=True, eq=False)
class Findings:
    test: Test
    scoring: Scoring
    scores: Scores
    everyone: Scores | None
    """The scores with nobody excluded. None if those have no common scale."""
    excluded: list[str]
    effect: Effect | str
    """The verdict on all listeners, or why there is none."""
    jury: Jury | None
    """None if the listeners are not known."""

    def scores_without(self, listeners: Iterable[str]) -> Scores | None:
        """None if the other listeners' answers cannot be scored."""
        return _scores_without(self.test, self.scoring, listeners)

    def reasons(self) -> pd.Series:
        """By listener: why they are flagged or excluded. Empty if they are neither."""
        assert self.jury
        flags = self.jury.screening.table["reason"]
        out = among(flags.index, self.excluded)
        outside = out & among(flags.index, self.scoring.outside)
        reasons = flags.mask(outside, (flags + " " + OTHER_CLUSTER).str.strip())
        return reasons.mask(out & (reasons == ""), BY_CHOICE)

    def without_flagged(self) -> Scoring:
        assert self.jury
        return self._choosing(self._for_cause() | set(self.jury.flagged), set(self.excluded))

    def keeping(self, cluster: int) -> Scoring:
        """It replaces an earlier choice of cluster. Those excluded for another reason stay out."""
        assert self.jury
        labels = self.jury.clusters.labels
        return self._choosing(self._for_cause(), set(labels.index[labels != cluster].tolist()))

    def with_everyone(self) -> Scoring:
        return self._choosing(set(), set())

    def _for_cause(self) -> set[str]:
        return set(self.excluded) - set(self.scoring.outside)

    def _choosing(self, for_cause: set[str], others: set[str]) -> Scoring:
        return replace(
            self.scoring, excluded=tuple(sorted(for_cause | others)), outside=tuple(sorted(others - for_cause))
        )


def findings(study: Study, progress: Progress = quiet) -> Findings:
    test, scoring, grouping, scores = test_of(study), study.get(Scoring), study.get(Grouping), scores_of(study)
    excluded, seed = exclusions(test, scoring), abs(grouping.seed)
    everyone = _scores_without(test, scoring, ()) if excluded else scores
    effect: Effect | str
    try:
        effect = _effect((everyone and everyone.test) or test, seed=seed, progress=part(progress, 0, 0.6))
    except DataError as error:
        effect = str(error)
    jury = None
    if has_listeners(test):
        number = grouping.clusters if 1 <= grouping.clusters <= MOST_CLUSTERS else None
        jury = Jury(_screen(test), _cluster(test, number, seed, progress=part(progress, 0.6, 1)))
    return Findings(test, scoring, scores, everyone, excluded, effect, jury)


def _scores_without(test: Test, scoring: Scoring, listeners: Iterable[str]) -> Scores | None:
    try:
        return scores_under(test, replace(scoring, excluded=tuple(listeners)))
    except DataError:
        return None
