"""AppTest renders nothing for an ``st.App`` file, and looks for pages beside its script. This bridges both."""

from unittest.mock import patch

import streamlit as st

from app import HERE, main

navigate = st.navigation


def navigate_to_test_page(pages):
    wanted = st.session_state["test.page"]
    listed = [st.Page(page._page, title=page.title, default=page._page.stem == wanted) for page in pages]
    return navigate(listed)


def switch(path):
    st.session_state["test.page"] = (HERE / path).stem
    st.rerun()


link = st.page_link
with (
    patch("streamlit.navigation", navigate_to_test_page),
    patch("streamlit.switch_page", switch),
    patch("streamlit.page_link", lambda path, **more: link(HERE / path, **more)),
):
    main()
