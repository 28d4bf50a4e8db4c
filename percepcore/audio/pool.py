"""The pool of metrics for a set of sounds, as a table that joins the scores by file name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np
import pandas as pd

from percepcore.audio.calibration import ASSUMED_DB, Calibration, calibrator_level, copies_of
from percepcore.audio.catalogue import checked_families, metrics_in
from percepcore.audio.files import Input, gather
from percepcore.audio.fluctuation import SHORTEST_SECONDS
from percepcore.audio.hearing import check_field
from percepcore.audio.measure import Measurement, measure
from percepcore.audio.probe import Probe, probe
from percepcore.audio.sound import Recording
from percepcore.audio.spread import Workers, spread
from percepcore.data import DataError, Metrics, Progress, listing, part, quiet

ALL_CORES = Workers()
MOST_NAMED = 100


class Measured(Protocol):
    """Metrics that were computed from sounds, or a model that was fitted to them."""

    @property
    def audio(self) -> Mapping[str, Any]: ...


def audio_metrics(
    paths: Input | Iterable[Input],
    full_scale_db: float | None = None,
    *,
    pascals: bool = False,
    calibrator: Input | None = None,
    calibrator_db: float = 94.0,
    mean_level_dba: float | None = None,
    like: Measured | None = None,
    field: str = "free",
    families: Iterable[str] | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress = quiet,
) -> Metrics:
    """Measure files, folders or ZIPs. A sound that cannot be used is named in ``notes``, and the others go on.

    Give one calibration: ``full_scale_db`` (the level of a full-scale sine), ``pascals``, a ``calibrator`` recording
    of ``calibrator_db``, ``mean_level_dba`` for sounds that have none, or ``like`` for the gain and settings of earlier
    metrics or of a model. Without any, a full-scale sine is 100 dB, and the result is marked as not calibrated.
    """
    given = {
        "full_scale_db": full_scale_db,
        "pascals": pascals or None,
        "calibrator": calibrator,
        "mean_level_dba": mean_level_dba,
        "like": like,
    }
    if len(chosen := [name for name, value in given.items() if value is not None]) > 1:
        raise DataError(f"There is more than one calibration: {listing(chosen)}. Give one.")
    if like is not None and (field != "free" or families is not None):
        raise DataError("“like” brings its own sound field and families. Leave “field” and “families” out.")
    if jobs == 0:
        raise DataError("The number of jobs is 0. Give 1 or more, or -1 for one a core.")
    check_field(field)
    families = checked_families(families)
    sounds, notes = gather(paths)
    workers = Workers(jobs, scheduler)
    if like is not None:
        return measure_sounds(sounds, like.audio, workers=workers, notes=notes, progress=progress)
    probes = []
    if mean_level_dba is not None:
        calibration = Calibration("mean_level", mean_level_dba)
        probes = spread(probe, sounds, workers, part(progress, 0, 0.1))
        progress = part(progress, 0.1, 1)
    elif calibrator is not None:
        recording, *others = gather(calibrator)[0]
        if others:
            raise DataError(f"There are {len(others) + 1:,} calibrator recordings. Give one file.")
        calibration = Calibration("calibrator", calibrator_db, calibrator_level(recording))
        copies, said = copies_of(recording, sounds)
        sounds, notes = tuple(sound for sound in sounds if sound.name not in copies), (*notes, *said)
    elif full_scale_db is not None:
        calibration = Calibration("full_scale", full_scale_db)
    else:
        calibration = Calibration("pascals") if pascals else Calibration("assumed", ASSUMED_DB)
    settings = settings_for(calibration, calibration.full_scale_db(probes), field, families)
    return measure_sounds(sounds, settings, workers=workers, notes=notes, progress=progress)


def settings_for(calibration: Calibration, full_scale_db: float, field: str, families: Iterable[str]) -> dict[str, Any]:
    """The value of ``Metrics.audio``."""
    return {
        "full_scale_db": full_scale_db,
        "field": field,
        "families": list(families),
        "calibration": calibration.kind,
        "level_db": float(calibration.level_db),
        **calibration.describe(full_scale_db),
    }


def measure_sounds(
    sounds: Sequence[Recording],
    settings: Mapping[str, Any],
    *,
    workers: Workers = ALL_CORES,
    notes: Sequence[str] = (),
    measure_one: Callable[..., Measurement] = measure,
    progress: Progress = quiet,
) -> Metrics:
    """Measure sounds with the gain and settings of an earlier ``Metrics.audio``. ``measure_one`` may be cached."""
    full_scale_db, field, families = checked_settings(settings)
    job = partial(measure_one, full_scale_db=full_scale_db, field=field, families=families)
    results = spread(job, sounds, workers, progress)
    rows = {result.probe.name: result.values for result in results if result.values is not None}
    faults = remarks(result.probe for result in results)
    if not rows:
        raise DataError(" ".join(["No sound could be measured.", *faults[:3]]))
    table = pd.DataFrame(list(rows.values()), list(rows), [metric.name for metric in metrics_in(families)])
    return as_metrics(table, settings, [*notes, *faults])


def as_metrics(table: pd.DataFrame, settings: Mapping[str, Any], notes: Iterable[str] = ()) -> Metrics:
    """The columns of the settings' families, with their units, and a note on every gap."""
    metrics = metrics_in(settings["families"])
    table = table[[metric.name for metric in metrics]].rename_axis(index="stimulus", columns="metric")
    caveat = [settings["caveat"]] if "caveat" in settings else []
    return Metrics(
        table,
        units={metric.name: metric.unit for metric in metrics if metric.unit},
        audio=dict(settings),
        notes=tuple(dict.fromkeys([*caveat, *notes, *_gaps(table)])),
    )


def checked_settings(settings: Mapping[str, Any]) -> tuple[float, str, tuple[str, ...]]:
    """The gain, field and families. Settings may come from a model's or a study's file."""
    try:
        level, field, families = settings["full_scale_db"], settings["field"], checked_families(settings["families"])
        check_field(field)
        if not abs(level) < 400:
            raise TypeError
    except KeyError, TypeError:
        raise DataError(
            "These metrics were not computed from sounds here, so new sounds cannot be measured alike. "
            "Give the new sounds' metrics as a table."
        ) from None
    return float(level), field, families


def remarks(probes: Iterable[Probe]) -> list[str]:
    """What is wrong with the sounds. Those with the same fault share a sentence."""
    names = defaultdict(list)
    for each in probes:
        for remark in [each.problem] if each.problem else each.remarks:
            names["Left out: " if each.problem else "", remark].append(each.name)
    return [f"{start}{listing(found, MOST_NAMED)}. {remark}" for (start, remark), found in names.items()]


def marked_table(metrics: Metrics) -> pd.DataFrame:
    """The table to export. A file that travels alone must still say that its sounds were not calibrated."""
    return metrics.table.assign(Calibration="not calibrated") if "caveat" in metrics.audio else metrics.table


def _gaps(table: pd.DataFrame) -> list[str]:
    gaps = np.isnan(table.to_numpy())
    names = defaultdict(list)
    for row in np.flatnonzero(gaps.any(axis=1)):
        names[tuple(table.columns[gaps[row]])].append(table.index[row])
    return [
        f"No value of {listing(metrics)} for {listing(found, MOST_NAMED)}. {_why_missing(metrics)}"
        for metrics, found in names.items()
    ]


def _why_missing(metrics: tuple[str, ...]) -> str:
    reason = f"Fluctuation strength needs {SHORTEST_SECONDS} s of sound."
    if "Fluctuation strength" not in metrics:
        return "Too little of the sound is audible."
    return reason if len(metrics) == 1 else f"{reason} For the others, too little of it is audible."
