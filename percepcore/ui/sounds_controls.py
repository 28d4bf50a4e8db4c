"""The Sound metrics page's controls: which sounds there are, how they are calibrated, and what is measured."""

from functools import partial
from typing import Any

import streamlit as st

from percepcore.audio.calibration import LEVELS_DB
from percepcore.audio.catalogue import FAMILIES
from percepcore.audio.files import EXTENSIONS
from percepcore.data import quote
from percepcore.study import measuring
from percepcore.study.measuring import Measuring
from percepcore.ui import show, sound_upload, state
from percepcore.ui.controls import Controls
from percepcore.ui.uploader import uploader
from percepcore.views import sounds as view

CALIBRATIONS = {
    "pascals": "The samples are pascals",
    "full_scale": "I know the level of a full-scale sine",
    "calibrator": "I have a calibrator recording",
    "mean_level": "They are not calibrated",
}
# For each calibration that needs a level: its field, label, example and help.
LEVELS = {
    "full_scale": ("full_scale_db", "A full-scale sine is (dB)", "100", "The level of a sine that peaks at 0 dBFS."),
    "calibrator": ("calibrator_db", "The calibrator's level (dB)", "94", "It is printed on the calibrator."),
    "mean_level": ("mean_level_db", "Set their mean level to (dB(A))", "65", "About the level that listeners heard."),
}
FIELDS = {"free": "Free field", "diffuse": "Diffuse field"}

# The kept metrics go in the same step as the choice that outdates them.
_controls = Controls(Measuring, measuring.choose)


def add_sounds() -> None:
    def add(files: Any) -> tuple[str, ...]:
        sounds, notes = sound_upload.sounds_from(files)
        state.update(measuring.add_sounds(state.study().own(), sounds))
        return notes

    replaces = " They replace the example." if state.study().simulated else ""
    help = f"Audio files, or a ZIP of them. Each file's name is its stimulus's name.{replaces}"
    uploader("Add sounds", add, help=help, type=sound_upload.TYPES, accept_multiple_files=True)


def calibration(survey: view.Survey) -> None:
    choices = measuring.choices_of(state.study())
    captions = [
        view.as_pascals(survey),
        "From the recorder's settings, or its input range.",
        "A steady tone, recorded with the same gain.",
        "One gain sets their mean level. Every result is then marked.",
    ]
    kind = _controls.draw(
        st.radio,
        "calibration",
        choices.calibration if choices.calibration in CALIBRATIONS else None,
        "How are the files calibrated?",
        list(CALIBRATIONS),
        index=None,
        format_func=CALIBRATIONS.__getitem__,
        captions=captions,
        help="Loudness depends on the true level. One calibration serves all the sounds, new ones included.",
    )
    if kind in LEVELS:
        field, label, example, help = LEVELS[kind]
        look = {"value": None, "step": 1.0, "format": "%g", "placeholder": f"For example {example}", "help": help}
        _controls.draw(partial(st.number_input, **look), field, getattr(choices, field), label, *LEVELS_DB)
    if kind == "calibrator":
        _calibrator(choices)


def more_options() -> None:
    study = state.study()
    choices = measuring.choices_of(study)
    _controls.draw(
        st.pills,
        "families",
        list(choices.families),
        "Families of metrics",
        list(FAMILIES),
        selection_mode="multi",
        format_func=FAMILIES.__getitem__,
        help="Only the families that are switched on reach the other pages.",
    )
    _controls.draw(
        st.selectbox,
        "field",
        choices.field,
        "Sound field",
        list(FIELDS),
        format_func=FIELDS.__getitem__,
        help="For loudness and sharpness. Free: sound from the front. Diffuse: from all sides, as in a cabin.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [sound.name for sound in study.rated.sounds]
        unwanted = st.multiselect("Sounds to remove", names, help="Their scores stay in the study.")
        if st.button("Remove", disabled=not unwanted, icon=":material/delete:"):
            state.update(measuring.remove_sounds(study, unwanted))
            st.rerun()


def _calibrator(choices: Measuring) -> None:
    def take(file: Any) -> list[str]:
        (sound,), _ = sound_upload.sounds_from([file])
        study, notes = measuring.take_calibrator(state.study(), sound)
        state.update(study)
        return notes

    uploader("Calibrator recording", take, help="Only the level of its tone is kept.", type=EXTENSIONS)
    if choices.recorded_db is not None:
        show.caption(f"The tone in {quote(choices.calibrator_name)} is at {choices.recorded_db:.2f} dBFS.")
