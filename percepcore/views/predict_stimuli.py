"""The stimuli to predict: those that were added for it, and those of the study that nobody rated."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from percepcore.data import DataError, Metrics, Progress, Scores, listing, quiet, quote
from percepcore.data.names import match
from percepcore.io.join import join_metrics
from percepcore.sparse import Model
from percepcore.study.cache import remember
from percepcore.study.measuring import measure_like
from percepcore.study.reading import metrics_of, source_of_test, tables_of
from percepcore.study.scoring import scores_of
from percepcore.study.study import Material, Study

MEASURED_BY = ("full_scale_db", "field", "families")


def has_added(study: Study) -> bool:
    return bool(study.unrated.sources or study.unrated.sounds or study.unrated.measured)


def new_metrics(study: Study, model: Model, progress: Progress = quiet) -> Metrics | None:
    """None if there is nothing to predict."""
    added = _added(study.unrated, model, progress) if has_added(study) else None
    # A model from a file may need what this study does not measure.
    with suppress(DataError):
        rest = _unscored(own_metrics(study, model), scores_of(study) if source_of_test(study) else None)
        if len(model.read(rest)):
            return _together(added, rest) if added else rest
    return added


def own_metrics(study: Study, model: Model) -> Metrics:
    """The study's metrics that this model may use."""
    return metrics_of(study if model.audio else replace(study, rated=_without_sounds(study.rated)))


def _without_sounds(material: Material) -> Material:
    """Another program's "Loudness" need not be ours, so sounds never stand in for a table's metrics."""
    return Material(material.sources) if material.sounds else material


def _added(material: Material, model: Model, progress: Progress) -> Metrics:
    """The tables' columns, and the sounds measured as this model's own sounds were."""
    kept = material.measured.audio if material.measured else {}
    if not model.audio:
        material = _without_sounds(material)
    elif material.sounds and any(kept.get(key) != model.audio.get(key) for key in MEASURED_BY):
        material = replace(material, measured=measure_like(material.sounds, model.audio, progress=progress))
    tables = tables_of(material)
    if not tables:
        raise DataError(
            f"{quote(model.name)} was built from a table of metrics, not from sounds, so it cannot measure new sounds. "
            "Add a table of the same metrics for the new stimuli."
        )
    return _joined(tables, model.audio)


@remember
def _joined(tables: list[tuple[str, Metrics]], audio: Mapping[str, Any]) -> Metrics:
    joined = join_metrics(tables)
    note = (
        "New sounds are measured with the gain of the model’s own sounds, so they must be recorded on the same scale. "
        f"{audio.get('description', '')}"
    )
    return replace(joined, notes=(note.strip(), *joined.notes)) if joined.audio else joined


@remember
def _unscored(metrics: Metrics, scores: Scores | None) -> Metrics:
    table = metrics.table
    rest = table.notna().to_numpy().any(axis=1)
    if scores is not None:
        rest &= match(table.index, scores.table.index) < 0
        if scores.members is not None:
            rest &= match(table.index, scores.members.index) < 0
    names = table.index[rest]
    note = f"Predicted because the study has metrics but no score: {listing(names)}."
    return replace(metrics, table=table[rest], info=metrics.info.reindex(names), notes=(note,))


@remember
def _together(added: Metrics, rest: Metrics) -> Metrics:
    """A value that was added for predicting takes the place of the study's."""
    table = rest.table
    given = added.table.reset_index(drop=True).reindex(match(table.index, added.table.index), columns=table.columns)
    return join_metrics([("", added), ("the study", replace(rest, table=table.where(np.isnan(given.to_numpy()))))])
