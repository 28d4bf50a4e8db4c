"""A study's test and metrics, from its tables and sounds."""

from dataclasses import dataclass, replace

import pandas as pd

from percepcore.data import Metrics, Test
from percepcore.data.transforms import TRANSFORMS, with_transforms
from percepcore.io.join import join_metrics, renamed
from percepcore.io.source import Source
from percepcore.study.cache import remember
from percepcore.study.study import Lacking, Material, Settings, Study

SOUNDS = "the sounds"


@dataclass(frozen=True)
class Transformed(Settings):
    KEY = "transformed"
    metrics: tuple[tuple[str, str], ...] = ()
    """(metric, key of ``TRANSFORMS``)"""


@dataclass(frozen=True)
class Matched(Settings):
    KEY = "matched"
    names: tuple[tuple[str, str], ...] = ()
    """The near misses that the user confirmed: (name among the metrics or sounds, name in the test)."""


def source_of_test(study: Study) -> Source | None:
    return next((source for source in study.rated.sources if source.test is not None), None)


def test_of(study: Study) -> Test:
    """The test, with all that the other tables say about its stimuli."""
    source = source_of_test(study)
    if source is None or source.test is None:
        raise Lacking("There is no listening test yet. Upload its ratings, choices or scores.")
    tables = [(label, metrics) for label, metrics in tables_of(study.rated, source) if not metrics.info.empty]
    return _described(source.test, tables, study.get(Matched).names) if tables else source.test


def metrics_of(study: Study) -> Metrics:
    """The metrics of the rated stimuli: every table's and the sounds', with the chosen transforms."""
    metrics = _metrics(study)
    unmeasured = study.rated.sounds and study.rated.measured is None
    if metrics is None and unmeasured:
        raise Lacking("There are no metrics yet: the sounds have not been measured.", "sounds")
    if metrics is None:
        raise Lacking("There are no metrics yet. Upload a table of metrics or model predictions, or the sounds.")
    return _noting(metrics, "The sounds are not measured yet, so their metrics are missing.") if unmeasured else metrics


def tables_of(material: Material, without: Source | None = None) -> list[tuple[str, Metrics]]:
    tables = [(source.label, source.metrics) for source in material.sources if source is not without]
    return [(label, metrics) for label, metrics in (*tables, (SOUNDS, material.measured)) if metrics is not None]


def _metrics(study: Study) -> Metrics | None:
    tables = tables_of(study.rated)
    if not any(metrics.table.shape[1] for _, metrics in tables):
        return None
    joined = _joined(tables, study.get(Matched).names)
    wanted = [(metric, key) for metric, key in study.get(Transformed).metrics if key in TRANSFORMS]
    return _transformed(joined, wanted) if wanted else joined


@remember
def _joined(tables: list[tuple[str, Metrics]], matched: tuple[tuple[str, str], ...]) -> Metrics:
    return join_metrics([(label, renamed(metrics, dict(matched))) for label, metrics in tables])


_transformed = remember(with_transforms)


@remember
def _noting(metrics: Metrics, note: str) -> Metrics:
    return replace(metrics, notes=(*metrics.notes, note))


@remember
def _described(test: Test, tables: list[tuple[str, Metrics]], matched: tuple[tuple[str, str], ...]) -> Test:
    own = ("the test", Metrics(pd.DataFrame(index=test.stimuli), info=test.info))
    bare = [(label, Metrics(metrics.table.iloc[:, :0], info=metrics.info)) for label, metrics in tables]
    return replace(test, info=_joined([own, *bare], matched).info.reindex(test.stimuli))
