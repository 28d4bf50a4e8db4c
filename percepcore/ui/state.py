"""The visitor's study. It is the one home of data and choices; widgets only mirror it."""

from typing import Any

import streamlit as st

from percepcore.study.study import Settings, Study


def study() -> Study:
    return st.session_state.setdefault("study", Study())


def update(changed: Study) -> None:
    st.session_state["study"] = changed


def choose(group: type[Settings], **values: Any) -> None:
    """Change some choices. Suits a button: ``on_click=state.choose, args=(Group,), kwargs={...}``."""
    update(study().choose(group, **values))
