"""What the page "Listeners and scores" computes, and the exclusions that its buttons make."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from percepcore.data import DataError, Progress, Scores, Test, part, quiet
from percepcore.listeners import Clusters, Effect, Screening, cluster_listeners, screen_listeners, stimulus_effect
from percepcore.listeners.answers import has_listeners
from percepcore.listeners.clusters import MOST_CLUSTERS
from percepcore.study.cache import remember
from percepcore.study.reading import test_of
from percepcore.study.scoring import Scoring, exclusions, scores_of, scores_under
from percepcore.study.study import Settings, Study

BY_CHOICE = "Excluded by choice."
OTHER_CLUSTER = "Not in the cluster that was kept."
Excluded = tuple[tuple[str, str], ...]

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
    def flagged(self) -> pd.Series:
        """The reason by flagged listener."""
        table = self.screening.table
        return table.loc[table["flagged"], "reason"]


@dataclass(frozen=True, eq=False)
class Findings:
    test: Test
    scoring: Scoring
    scores: Scores
    everyone: Scores | None
    """The scores with nobody excluded. None if those have no common scale."""
    excluded: dict[str, str]
    effect: Effect | str
    """The verdict on all listeners, or why there is none."""
    jury: Jury | None
    """None if the listeners are not known."""

    def scores_without(self, listeners: Iterable[str]) -> Scores | None:
        """None if the other listeners' answers cannot be scored."""
        return _scores_without(self.test, self.scoring, listeners)

    def without_flagged(self) -> Excluded:
        assert self.jury
        return tuple({**self.excluded, **self.jury.flagged.to_dict()}.items())

    def keeping(self, cluster: int) -> Excluded:
        """It replaces an earlier choice of cluster. Those excluded for another reason stay out."""
        assert self.jury
        labels = self.jury.clusters.labels
        own = {name: reason for name, reason in self.excluded.items() if reason != OTHER_CLUSTER}
        return tuple({**dict.fromkeys(labels.index[labels != cluster].tolist(), OTHER_CLUSTER), **own}.items())


def findings(study: Study, progress: Progress = quiet) -> Findings:
    test, scoring, grouping, scores = test_of(study), study.get(Scoring), study.get(Grouping), scores_of(study)
    excluded, seed = exclusions(test, scoring), abs(grouping.seed)
    everyone = _scores_without(test, scoring, ()) if excluded else scores
    effect: Effect | str
    try:
        effect = _effect(everyone.test if everyone else test, seed=seed, progress=part(progress, 0, 0.6))
    except DataError as error:
        effect = str(error)
    jury = None
    if has_listeners(test):
        number = grouping.clusters if 1 <= grouping.clusters <= MOST_CLUSTERS else None
        jury = Jury(_screen(test), _cluster(test, number, seed, progress=part(progress, 0.6, 1)))
    return Findings(test, scoring, scores, everyone, excluded, effect, jury)


def chosen(study: Study, listeners: Iterable[str]) -> Excluded:
    """Exactly these listeners. Each keeps the reason that they had, or else takes that of their flag."""
    test = test_of(study)
    reasons, known = _screen(test).table["reason"], dict(study.get(Scoring).excluded)
    return tuple((name, known.get(name) or reasons.get(name) or BY_CHOICE) for name in listeners)


def _scores_without(test: Test, scoring: Scoring, listeners: Iterable[str]) -> Scores | None:
    try:
        return scores_under(test, replace(scoring, excluded=tuple((name, "") for name in listeners)))
    except DataError:
        return None
