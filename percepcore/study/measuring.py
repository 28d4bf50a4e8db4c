"""A study's sounds, and the metrics that are kept in step with them.

Whatever changes the sounds or the way that they are measured goes through here, and drops the kept metrics at once.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from percepcore import config
from percepcore.audio import measure, pool
from percepcore.audio.calibration import LEVELS_DB, PASCALS_DB, Calibration, calibrator_level, copies_of
from percepcore.audio.catalogue import FAMILIES, METRICS, checked_families
from percepcore.audio.files import check_size, natural_order
from percepcore.audio.probe import Probe, probe
from percepcore.audio.sound import Sound
from percepcore.audio.spread import Workers, spread
from percepcore.audio.zwicker import FIELDS
from percepcore.data import DataError, Metrics, Progress, digest, listing, part, quiet
from percepcore.data.limits import check_limit
from percepcore.data.names import name_key
from percepcore.study.cache import remember
from percepcore.study.study import Lacking, Settings, Study

MAX_SOUNDS = 2_000
WORKERS = Workers(max(1, (os.cpu_count() or 1) // config.heavy_jobs()))
"""One job's share of the cores."""

_probe = remember(probe)
_measure = remember(measure.measure)
curves_of = remember(measure.curves)


@dataclass(frozen=True)
class Measuring(Settings):
    """No calibration and no level has a default: only the user can know them."""

    KEY = "measuring"
    calibration: str = ""
    """One of "pascals", "full_scale", "calibrator" or "mean_level"."""
    full_scale_db: float | None = None
    calibrator_db: float | None = None
    calibrator_name: str = ""
    recorded_db: float | None = None
    """The calibrator's tone, relative to a full-scale sine. The recording itself is not kept."""
    mean_level_db: float | None = None
    field: str = "free"
    families: tuple[str, ...] = tuple(FAMILIES)


def choices_of(study: Study) -> Measuring:
    """Until the user chooses, a study that came with its metrics, as an example does, has the choices behind them."""
    audio = study.rated.measured.audio if study.rated.measured else {}
    if Measuring.KEY in study.settings or audio.get("calibration") not in ("pascals", "full_scale", "mean_level"):
        return _usable(study.get(Measuring))
    level = {} if audio["calibration"] == "pascals" else {f"{audio['calibration']}_db": audio["level_db"]}
    return Measuring(audio["calibration"], field=audio["field"], families=tuple(audio["families"]), **level)


def calibration_of(choices: Measuring) -> Calibration | None:
    """None until the question is answered in full."""
    levels = {
        "pascals": (PASCALS_DB, 0.0),
        "full_scale": (choices.full_scale_db, 0.0),
        "calibrator": (choices.calibrator_db, choices.recorded_db),
        "mean_level": (choices.mean_level_db, 0.0),
    }
    level, recorded = levels.get(choices.calibration, (None, None))
    return None if level is None or recorded is None else Calibration(choices.calibration, level, recorded)


def choose(study: Study, **values: Any) -> Study:
    """Change some of ``Measuring``'s choices."""
    return _in_step(_pinned(study).choose(Measuring, **values))


def take_calibrator(study: Study, recording: Sound) -> tuple[Study, list[str]]:
    """The study with the level of the recording's tone, and without the recording among its sounds. Also notes."""
    study = choose(study, calibrator_name=recording.name, recorded_db=calibrator_level(recording))
    copies, notes = copies_of(recording, study.rated.sounds)
    return remove_sounds(study, copies), notes


def add_sounds(study: Study, sounds: Iterable[Sound]) -> Study:
    """A sound takes the place of a loaded one of its name only if that one is the same, or could not be read."""
    loaded = {name_key(sound.name): sound for sound in study.rated.sounds}
    added = {name_key(sound.name): sound for sound in sounds}
    changed = [loaded[key] for key, sound in added.items() if key in loaded and loaded[key].data != sound.data]
    if taken := [sound.name for sound in changed if not _probe(sound).problem]:
        raise DataError(
            f"The study already has a different sound under each of these names: {listing(taken)}. Nothing was added. "
            "Rename the new files, or first remove the old ones on the Sound metrics page."
        )
    together = sorted((loaded | added).values(), key=lambda sound: natural_order(sound.name))
    check_limit(len(together), MAX_SOUNDS, "sounds", "Measure them with the command “percepcore metrics”.")
    check_size([*together, *study.unrated.sounds])
    return _with_sounds(study, together)


def remove_sounds(study: Study, names: Iterable[str]) -> Study:
    unwanted = set(names)
    return _with_sounds(study, [sound for sound in study.rated.sounds if sound.name not in unwanted])


def current_metrics(study: Study) -> Metrics | None:
    """``study.rated.measured``, if it is of exactly the study's sounds and choices."""
    kept = study.rated.measured
    return kept if kept and kept.audio.get("inputs") == _inputs(study.rated.sounds, choices_of(study)) else None


def is_current(study: Study) -> bool:
    """Whether no sound waits to be measured."""
    return not study.rated.sounds or current_metrics(study) is not None


def measured(study: Study, progress: Progress = quiet) -> Study:
    """The study with current metrics, for its unrated sounds too."""
    if is_current(study):
        return study
    rated, unrated = _measure_both(study.rated.sounds, study.unrated.sounds, choices_of(study), progress=progress)
    return replace(study, rated=replace(study.rated, measured=rated), unrated=replace(study.unrated, measured=unrated))


def settings_for(sounds: tuple[Sound, ...], choices: Measuring, progress: Progress = quiet) -> dict[str, Any]:
    """What ``Metrics.audio`` is for these sounds and choices."""
    calibration = calibration_of(choices)
    if calibration is None:
        raise Lacking("The sounds are not measured yet: say how they are calibrated.", "sounds")
    probes = probes_of(sounds, progress=progress) if calibration.kind == "mean_level" else ()
    families = checked_families(choices.families)
    settings = pool.settings_for(calibration, calibration.full_scale_db(probes), choices.field, families)
    return settings | {"inputs": _inputs(sounds, choices)}


@remember
def probes_of(sounds: tuple[Sound, ...], *, progress: Progress = quiet) -> tuple[Probe, ...]:
    return tuple(spread(_probe, sounds, WORKERS, progress))


@remember
def measure_like(sounds: tuple[Sound, ...], settings: Mapping[str, Any], *, progress: Progress = quiet) -> Metrics:
    """Measure sounds with the gain and settings of a ``Metrics.audio``. Each file's result is cached by its content."""
    return pool.measure_sounds(sounds, settings, workers=WORKERS, measure_one=_measure_one, progress=progress)


def _measure_one(
    sound: Sound, full_scale_db: float, field: str, families: tuple[str, ...], progress: Progress
) -> measure.Measurement:
    """The cache holds every family, so that switching one on or off computes nothing."""
    whole = _measure(sound, full_scale_db, field, tuple(FAMILIES), progress=progress)
    if whole.values is None:
        return whole
    return replace(whole, values=whole.values[[metric.family in families for metric in METRICS]])


@remember
def _measure_both(
    rated: tuple[Sound, ...], unrated: tuple[Sound, ...], choices: Measuring, *, progress: Progress
) -> tuple[Metrics, Metrics | None]:
    settings = settings_for(rated, choices, part(progress, 0, 0))
    share = len(rated) / (len(rated) + len(unrated))
    metrics = measure_like(rated, settings, progress=part(progress, 0, share))
    try:
        return metrics, measure_like(unrated, settings, progress=part(progress, share, 1)) if unrated else None
    except DataError:
        # Unusable new sounds must not hold the rated ones back. The page that predicts says what is wrong with them.
        return metrics, None


def _inputs(sounds: tuple[Sound, ...], choices: Measuring) -> str:
    calibration = calibration_of(choices)
    stated = calibration and (calibration.kind, float(calibration.level_db), float(calibration.recorded_db))
    return digest(sorted(sound.digest for sound in sounds), stated, choices.field, set(choices.families))


def _usable(choices: Measuring) -> Measuring:
    """A study's file may hold choices that mean nothing here. They count as not made."""
    low, high = LEVELS_DB
    unusable: dict[str, Any] = {
        name: None
        for name, level in vars(choices).items()
        if name.endswith("_db") and not (isinstance(level, int | float) and low <= level <= high)
    }
    families = tuple(name for name in FAMILIES if name in choices.families)
    return replace(choices, field=choices.field if choices.field in FIELDS else "free", families=families, **unusable)


def _pinned(study: Study) -> Study:
    """The choices are written down before the metrics that they may come from are dropped."""
    return study.choose(Measuring, **vars(choices_of(study)))


def _with_sounds(study: Study, sounds: list[Sound]) -> Study:
    study = _pinned(study)
    if not sounds:
        # The next sounds may come from another recorder.
        study = study.choose(Measuring, **vars(Measuring()))
    kept = study.rated.measured if sounds else None
    return _in_step(replace(study, rated=replace(study.rated, sounds=tuple(sounds), measured=kept)))


def _in_step(study: Study) -> Study:
    if is_current(study):
        return study
    unrated = replace(study.unrated, measured=None) if study.unrated.sounds else study.unrated
    return replace(study, rated=replace(study.rated, measured=None), unrated=unrated)
