"""What the Sound metrics page says about a study's sounds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from percepcore.audio.calibration import PASCALS_DB
from percepcore.audio.catalogue import FAMILIES, METRICS, metrics_in
from percepcore.audio.measure import Curves
from percepcore.audio.pool import marked_table, remarks
from percepcore.audio.probe import Probe
from percepcore.audio.signals import in_steps
from percepcore.audio.sound import Sound
from percepcore.data import Metrics, Progress, count, listing, part, quiet, quote
from percepcore.figures import sounds as figures
from percepcore.figures.style import COLOURS
from percepcore.study import measuring
from percepcore.study.cache import remember
from percepcore.study.reading import source_of_test
from percepcore.study.study import Lacking, Settings, Study
from percepcore.views.blocks import Chart, Section, Table
from percepcore.views.titles import TITLES

MOST_COMPARED = len(COLOURS)
USUAL_DBA = (20, 100)
"""Listening tests are seldom run outside these levels."""
STILL_NEEDED = {
    "full_scale": "Give the level of a full-scale sine",
    "calibrator": "Give the calibrator's level and its recording",
    "mean_level": "Give the level to set them to",
}


@dataclass(frozen=True)
class Listening(Settings):
    KEY = "sounds"
    compared: tuple[str, ...] = ()
    """If empty: the sounds with the lowest and the highest level."""


@dataclass(frozen=True, eq=False)
class Survey:
    """The sounds under the chosen calibration: all that is known before they are measured."""

    probes: tuple[Probe, ...]
    full_scale_db: float | None
    """None until the calibration is known."""

    def dba(self, full_scale_db: float) -> pd.Series:
        """Of the sounds that can be read, the too loud and the too quiet among them."""
        return pd.Series({p.name: p.levels(full_scale_db)[1] for p in self.probes if p.seconds > 0}, dtype=float)


def survey_of(study: Study, progress: Progress = quiet) -> Survey:
    probes = measuring.probes_of(study.rated.sounds, progress=progress) if study.rated.sounds else ()
    calibration = measuring.calibration_of(measuring.choices_of(study))
    if calibration is None:
        return Survey(probes, None)
    full_scale_db = calibration.full_scale_db(probes)
    return Survey(tuple(probe.at(full_scale_db) for probe in probes), full_scale_db)


def _span(dba: pd.Series) -> str:
    low, high = f"{dba.min():.0f}", f"{dba.max():.0f}"
    return f"{low} dB(A)" if low == high else f"{low} to {high} dB(A)"


def as_pascals(survey: Survey) -> str:
    """What the files themselves say for or against holding pascals."""
    floating = [probe.floating for probe in survey.probes if probe.seconds > 0]
    if not floating:
        return "Usual for measurement software's floating-point files."
    if not all(floating):
        return "Unlikely: that needs floating-point files."
    return f"Likely if {_span(survey.dba(PASCALS_DB))} is what the listeners heard."


def answer(study: Study, survey: Survey) -> str:
    sounds, metrics = study.rated.sounds, measuring.current_metrics(study)
    if not sounds:
        return f"This study has no sounds. Add the audio files that were judged, to get {len(METRICS)} metrics of each."
    if survey.dba(0).empty:
        return "No sound can be read. Export the files again, and add them."
    loaded = f"{count(len(sounds), 'sound is', 'sounds are')} loaded"
    if survey.full_scale_db is None:
        needed = STILL_NEEDED.get(measuring.choices_of(study).calibration, "Say how the files are calibrated")
        return f"{loaded}. {needed}, and they will be measured."
    if metrics is None:
        return f"{loaded}, at {_span(survey.dba(survey.full_scale_db))}, but not measured yet."
    table = metrics.table
    done = count(len(table), "sound") if len(table) == len(sounds) else f"{len(table):,} of {len(sounds):,} sounds"
    levels = _span(survey.dba(survey.full_scale_db)[table.index])
    marked = " (not calibrated)" if "caveat" in metrics.audio else ""
    sentence = f"{count(table.shape[1], 'metric is', 'metrics are')} ready for {done}, at {levels}{marked}."
    if "Loudness" not in table or table["Loudness"].nunique() < 2:
        return sentence
    sone = table["Loudness"]
    return (
        f"{sentence} {quote(sone.idxmax())} is the loudest, at {sone.max():.3g} sone, "
        f"and {quote(sone.idxmin())} the quietest, at {sone.min():.3g} sone."
    )


def next_step(study: Study) -> tuple[str, str]:
    """A page, and the words of the link to it."""
    if source_of_test(study) is None:
        return "upload", "Next: add the listening test's results"
    return "model", "Next: build a model from these metrics"


def notes(study: Study, survey: Survey) -> list[str]:
    metrics = measuring.current_metrics(study)
    found = list(metrics.notes) if metrics else remarks(survey.probes)
    if survey.full_scale_db is not None:
        dba = survey.dba(survey.full_scale_db)[[probe.name for probe in survey.probes if not probe.problem]]
        if len(odd := dba.index[~dba.between(*USUAL_DBA)]):
            low, high = USUAL_DBA
            found.append(f"Below {low} or above {high} dB(A), which is unusual: {listing(odd)}. Check the calibration.")
    integers = [probe.name for probe in survey.probes if not probe.problem and not probe.floating]
    if integers and measuring.choices_of(study).calibration == "pascals":
        found.append(f"Not floating-point files, so unlikely to hold pascals: {listing(integers)}.")
    return found


def levels_chart(survey: Survey) -> list[Chart]:
    """Nothing until there are levels."""
    if survey.full_scale_db is None or (dba := survey.dba(survey.full_scale_db)).empty:
        return []
    caption = "These should be the levels that the listeners heard. If they are not, the calibration is wrong."
    return [Chart("Level of each sound", figures.levels_chart(dba), caption)]


def files_table(survey: Survey) -> Table:
    level = np.nan if survey.full_scale_db is None else survey.full_scale_db
    rows = {
        probe.name: (
            *probe.levels(level)[1::-1],
            probe.seconds,
            probe.rate or np.nan,
            probe.channels or np.nan,
            f"Left out. {probe.problem}" if probe.problem else " ".join(probe.remarks) or None,
        )
        for probe in survey.probes
    }
    columns = ["Level (dB(A))", "Unweighted (dB)", "Length (s)", "Sample rate (Hz)", "Channels", "Remark"]
    frame = pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("Sound")
    frame = frame.astype({"Sample rate (Hz)": "Int64", "Channels": "Int64"})
    frame = frame.dropna(axis="columns", how="all").fillna({"Remark": ""})
    return Table("Sound files", frame, most_rows=measuring.MAX_SOUNDS)


def metrics_table(metrics: Metrics) -> Table:
    meanings = {m.name: f"{m.meaning} In {m.unit}." if m.unit else m.meaning for m in METRICS}
    frame = marked_table(metrics).rename_axis(index="Stimulus", columns=None)
    return Table("Metrics of the sounds", frame, metrics.audio.get("description", ""), meanings=meanings)


def meanings_table(families: Iterable[str] = FAMILIES) -> Table:
    rows = [(m.name, FAMILIES[m.family], m.unit, m.meaning) for m in metrics_in(families)]
    frame = pd.DataFrame(rows, columns=["Metric", "Family", "Unit", "Meaning"]).set_index("Metric")
    return Table("What the sound metrics mean", frame)


def compared(study: Study, survey: Survey, metrics: Metrics) -> tuple[Sound, ...]:
    """The sounds to draw and play, from those that were measured."""
    names = [name for name in study.get(Listening).compared if name in metrics.table.index][:MOST_COMPARED]
    if not names:
        dba = survey.dba(0)[metrics.table.index]
        names = list(dict.fromkeys([dba.idxmin(), dba.idxmax()]))
    by_name = {sound.name: sound for sound in study.rated.sounds}
    return tuple(by_name[name] for name in names)


@remember
def curves_of(sounds: tuple[Sound, ...], audio: Mapping[str, Any], *, progress: Progress = quiet) -> dict[str, Curves]:
    return {
        sound.name: measuring.curves_of(sound, audio["full_scale_db"], audio["field"], progress=step)
        for sound, step in in_steps(sounds, progress)
    }


def curve_charts(curves: Mapping[str, Curves]) -> list[Chart]:
    return [
        Chart("Spectrum", figures.spectra_chart(curves), "Where the energy is, in third octaves."),
        Chart("Specific loudness", figures.pattern_chart(curves), "Where the loudness is, from low pitch to high."),
        Chart("Loudness over time", figures.over_time_chart(curves)),
    ]


def over_time_table(curves: Mapping[str, Curves]) -> Table:
    frame = pd.DataFrame({name: each.over_time for name, each in curves.items()})
    return Table("Loudness over time in sone", frame.rename_axis("Time (s)"))


def method(metrics: Metrics) -> str:
    audio = metrics.audio
    ways = {
        "levels": "Z, A and C-weighted levels follow IEC 61672-1.",
        "loudness": f"Loudness follows ISO 532-1, in a {audio['field']} field.",
        "sharpness": "Sharpness follows DIN 45692.",
        "roughness": "Roughness follows Daniel and Weber (1997).",
        "fluctuation": "Fluctuation strength is adapted from Osses, García and Kohlrausch (2016).",
        "tonality": "Tone-to-noise and prominence ratios follow ECMA-418-1.",
        "third_octaves": "Third-octave levels come from the filters of ISO 532-1.",
        "bark": f"Specific loudness is ISO 532-1's stationary pattern, in a {audio['field']} field.",
        "descriptors": "Descriptors use 50 ms frames that overlap by half, without the silent ones.",
    }
    return " ".join(
        [
            f"Computed at 48 kHz: {count(metrics.table.shape[1], 'metric')} of {count(len(metrics.table), 'sound')}.",
            audio["description"],
            "Each ear was analysed alone; levels were then averaged as powers, and other metrics as they are.",
            *(ways[family] for family in audio["families"]),
        ]
    )


def section(study: Study, progress: Progress = quiet) -> Section:
    if not study.rated.sounds:
        raise Lacking("This study has no sounds. Add the audio files that were judged.", "sounds")
    survey = survey_of(study, part(progress, 0, 0.1))
    study = measuring.measured(study, part(progress, 0.1, 0.9))
    metrics = study.rated.measured
    assert metrics is not None
    curves = curves_of(compared(study, survey, metrics), metrics.audio, progress=part(progress, 0.9, 1))
    tables = [files_table(survey), metrics_table(metrics), meanings_table(metrics.audio["families"])]
    blocks: list[Chart | Table] = [*levels_chart(survey), *curve_charts(curves), *tables]
    return Section(TITLES["sounds"], answer(study, survey), blocks, notes(study, survey), method(metrics))
