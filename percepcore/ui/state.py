"""The visitor's study. It is the one home of data and choices; widgets only mirror it."""

from typing import Any

import streamlit as st

from percepcore.examples import jury_example
from percepcore.study.study import Settings, Study
from percepcore.study.workspace import Workspace, workspace_of
from percepcore.ui import cookie


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = workspace_of(cookie.secret_in(st.context.cookies), jury_example)
    return st.session_state["workspace"]


def study() -> Study:
    return workspace().study


def update(changed: Study) -> None:
    workspace().update(changed)


def choose(group: type[Settings], **values: Any) -> None:
    """Change some choices. Suits a button: ``on_click=state.choose, args=(Group,), kwargs={...}``."""
    update(study().choose(group, **values))


def clear_page_state() -> None:
    """Forget what pages hold outside the study, such as a file that waits for an answer."""
    for key in set(st.session_state) - {"workspace"}:
        del st.session_state[key]
