"""An uploader that hands its files over once and is then empty, so that the study is their one home."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from percepcore.data import DataError
from percepcore.ui import show


def uploader(label: str, take: Callable[[Any], Iterable[str] | None], **more: Any) -> None:
    """``take`` may return notes, or raise ``DataError``. Either stays in view until the next upload."""
    memory = f"taken.{label}"
    turn, notes, problem = st.session_state.get(memory, (0, (), ""))
    # Only a new key empties the widget.
    key = f"{label}.{turn}"

    def taken() -> None:
        if files := st.session_state[key]:
            try:
                outcome = tuple(take(files) or ()), ""
            except DataError as error:
                outcome = (), str(error)
            st.session_state[memory] = (turn + 1, *outcome)

    st.file_uploader(label, key=key, on_change=taken, **more)
    with st.container():
        show.notes(notes)
        if problem:
            show.problem(problem)
