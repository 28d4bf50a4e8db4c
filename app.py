"""The dashboard's entry point: navigation and the shared sidebar."""

from pathlib import Path

import streamlit as st

from percepcore.data import DataError
from percepcore.study.study import Lacking
from percepcore.ui import navigation, patches, server, show, sidebar

HERE = Path(__file__).parent


def main() -> None:
    show.set_up_page()
    page = st.navigation(navigation.pages(HERE / "pages"))
    st.title(page.title, anchor=False)
    sidebar.follow_shared_link()
    sidebar.draw()
    try:
        page.run()
    except DataError as error:
        show.problem(error)
        navigation.link(error.page if isinstance(error, Lacking) else "upload")


patches.apply()
app = st.App(main, lifespan=server.lifespan, middleware=server.MIDDLEWARE, on_script_error=server.on_script_error)
