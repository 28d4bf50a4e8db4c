"""The parts of the Save and share page that manage links, earlier studies and deletion."""

import time
from urllib.parse import urljoin

import streamlit as st

from percepcore import config, examples
from percepcore.study import archive, links
from percepcore.ui import show, sidebar, state
from percepcore.ui.uploader import uploader


def shared_links() -> None:
    folder = state.workspace().folder
    if folder is None:
        show.caption("Links need a cookie from this server. Send the file from “Save study” instead.")
        return
    show.caption(
        "A link opens a copy of the study as it is now. Anyone who has it, and can reach this server, sees all its "
        "data. Revoking stops the link, but not copies that were already opened."
    )
    if st.button("Share", icon=":material/link:"):
        links.create(folder, state.study())
    for token, file in links.listed(folder).items():
        with st.container(border=True):
            show.caption(
                f"{archive.title_of(file)}, shared {_when(file.stat().st_mtime)}. Click the link to select it."
            )
            with st.container(horizontal=True, vertical_alignment="center"):
                show.selectable(urljoin(st.context.url or "", f"./?share={token}"))
                st.button("Revoke", key=f"revoke.{token}", on_click=links.revoke, args=(folder, token))


def other_studies() -> None:
    uploader(
        "Open a saved study",
        lambda file: sidebar.turn_to(lambda: archive.unpack(file.name, file.getvalue())),
        type="zip",
        help="Your present study is set aside, not lost.",
    )
    for name, (title, when) in state.workspace().earlier().items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            show.caption(f"{title}, set aside {_when(when)}")
            st.button("Bring back", key=name, on_click=_bring_back, args=(name,))


def deletion() -> None:
    show.caption(
        f"The server keeps your studies and links until {config.keep_days():g} days after your last visit from this "
        f"browser, up to {config.study_bytes() / config.MB:,.0f} MB a study."
    )
    with st.popover("Delete my data", icon=":material/delete:"):
        st.write("This deletes your study, your earlier studies and your links from the server. It cannot be undone.")
        st.button("Delete everything", type="primary", on_click=_delete)


def _bring_back(name: str) -> None:
    state.workspace().bring_back(name)
    state.clear_page_state()


def _delete() -> None:
    state.clear_page_state()
    state.workspace().delete(examples.jury_example())
    st.toast("Your data is deleted.")


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(seconds))
