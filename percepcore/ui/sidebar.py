"""The sidebar under the navigation: which study is open, whether it is kept, and the examples."""

from collections.abc import Callable

import streamlit as st

from percepcore import config, examples
from percepcore.data import DataError
from percepcore.study import links
from percepcore.study.study import Study
from percepcore.ui import navigation, show, state


def draw() -> None:
    workspace = state.workspace()
    with st.sidebar:
        show.heading(workspace.study.title)
        if workspace.trouble:
            show.problem(f"Your work is not being saved: {workspace.trouble}. Use “Save study” before you leave.")
        elif workspace.study.simulated:
            show.caption("No listener took part, and the data is not from the papers. Upload yours to replace it.")
        else:
            show.caption(
                f"Kept on the server for this browser until {config.keep_days():g} days after your last visit."
            )
        with st.popover("Switch study", icon=":material/swap_horiz:", width="stretch"):
            st.button("New, empty study", on_click=turn_to, args=(Study,), type="tertiary")
            for label, example in examples.EXAMPLES.items():
                st.button(label, on_click=turn_to, args=(example,), type="tertiary")
            show.caption("Your own study is set aside, not lost.")
        if workspace.earlier():
            navigation.link("share", "Back to an earlier study")


def turn_to(make: Callable[[], Study]) -> None:
    state.workspace().open(make())
    state.clear_page_state()


def follow_shared_link() -> None:
    """Open a copy of the snapshot, and take the token out of the address bar."""
    if token := st.query_params.pop("share", None):
        try:
            turn_to(lambda: links.follow(token))
        except DataError as error:
            show.problem(error)
        else:
            st.toast("This is your own copy of the shared study. Nothing that you change reaches its owner.")
