"""The ways in: dropped files, pasted cells and templates. Also what waits outside the study."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from percepcore.data import DataError
from percepcore.io import export
from percepcore.study import measuring
from percepcore.ui import show, sound_upload, state
from percepcore.views.upload_intake import Intake, Waiting, take_files
from percepcore.views.upload_templates import TEMPLATES

WAITING, NEWS, TURN, PROBLEM = "upload.waiting", "upload.news", "upload.turn", "upload.problem"


def waiting() -> dict[str, Waiting]:
    return st.session_state.get(WAITING, {})


def act(step: Callable[..., Intake], *args: Any, **more: Any) -> None:
    """Take one step, such as offering a table, and keep what comes of it."""
    after = step(Intake(state.study(), waiting()), *args, **more)
    st.session_state[WAITING], st.session_state[NEWS] = after.waiting, after.notes
    if after.study is not state.study():
        state.update(after.study)


def inlet() -> None:
    """The uploader is emptied after each drop: from then on, the study holds the files."""
    turn = st.session_state.get(TURN, 0)
    st.file_uploader(
        "Add your files: the test's results, tables of metrics, sounds",
        accept_multiple_files=True,
        key=f"upload.files.{turn}",
        on_change=_take_dropped,
        args=(f"upload.files.{turn}",),
        help="CSV, text, Excel or OpenDocument, as they are. Sounds may come one by one or in a ZIP.",
    )
    with st.container(horizontal=True):
        paste = st.popover("Paste cells", icon=":material/content_paste:", key=f"upload.paste.{turn}")
        with paste.form("upload.form", clear_on_submit=True, border=False, width=420):
            st.text_area("Cells copied from a spreadsheet, with their header", key="upload.cells", height=180)
            st.form_submit_button("Read the cells", type="primary", on_click=_take_pasted)
        with st.popover("Templates", icon=":material/download:"):
            show.caption("Most files need none. The values in these are made up.")
            for title, frame in TEMPLATES.items():
                show.download(title, partial(export.to_csv, frame), export.file_name(title, "csv"), type="tertiary")
    if problem := st.session_state.pop(PROBLEM, ""):
        show.problem(problem)
    show.notes(st.session_state.get(NEWS, ()))


def _take_dropped(key: str) -> None:
    files = st.session_state[key]
    sounds = [file for file in files if file.name.rpartition(".")[2].lower() in sound_upload.TYPES]
    st.session_state[TURN] = st.session_state.get(TURN, 0) + 1
    act(
        lambda intake: take_files(
            _with_sounds(intake, sounds), [(f.name, f.getvalue()) for f in files if f not in sounds]
        )
    )


def _with_sounds(intake: Intake, files: list[Any]) -> Intake:
    if not files:
        return intake
    try:
        sounds, notes = sound_upload.sounds_from(files)
        return replace(intake, study=measuring.add_sounds(intake.study.own(), sounds), notes=notes)
    except DataError as error:
        st.session_state[PROBLEM] = str(error)
        return intake


def _take_pasted() -> None:
    taken = {source.name for source in state.study().own().rated.sources}
    name = next(name for number in range(1, len(taken) + 2) if (name := f"Pasted cells {number}") not in taken)
    st.session_state[TURN] = st.session_state.get(TURN, 0) + 1
    act(take_files, [(name, st.session_state["upload.cells"].encode(errors="replace"))])
