"""Add new stimuli and model files to the study, and take them out again."""

from dataclasses import replace
from pathlib import PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from percepcore.io.source import Source
from percepcore.sparse import model_from_json
from percepcore.study.study import Material, Study
from percepcore.ui import show, sound_upload, state
from percepcore.ui.uploader import uploader
from percepcore.views import predict as view
from percepcore.views.predict_stimuli import has_added

TABLES = ("csv", "tsv", "txt", "xlsx", "xls", "ods")


def inlet() -> None:
    uploader(
        "Add new sounds, a table of their metrics, or a model file",
        _add,
        type=[*sound_upload.TYPES, *TABLES, "json"],
        accept_multiple_files=True,
        help="A table needs a column of names, and a column for each metric or factor in the model.",
    )


def removers(study: Study) -> None:
    """Buttons for what was added."""
    with st.popover("Remove…", disabled=not (study.models or has_added(study)), type="tertiary"):
        if has_added(study):
            _remover("Remove the added stimuli", "new", replace(study, unrated=Material()))
        for place, text in enumerate(study.models):
            others = study.models[:place] + study.models[place + 1 :]
            _remover(f"Remove {show.code(view.open_model(text).name)}", str(place), replace(study, models=others))


def _remover(label: str, key: str, changed: Study) -> None:
    if st.button(label, key=f"predict.remove.{key}", icon=":material/delete:", type="tertiary"):
        state.update(changed)
        st.rerun()


def _add(files: list[UploadedFile]) -> tuple[str, ...]:
    models, sources, audio = [], [], []
    for file in files:
        kind = PurePath(file.name).suffix.lower().removeprefix(".")
        if kind == "json":
            models.append(model_from_json(file.getvalue(), file.name))
        elif kind in TABLES:
            sources.append(Source.from_file(file.name, file.getvalue(), holds="metrics"))
        else:
            audio.append(file)
    sounds, notes = sound_upload.sounds_from(audio) if audio else ((), ())
    state.update(view.with_files(state.study(), models, sources, sounds))
    return notes
