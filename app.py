"""The dashboard's entry point: navigation and the shared sidebar."""

from pathlib import Path

import streamlit as st

from percepcore.data import DataError
from percepcore.study.study import Lacking
from percepcore.ui import navigation, show

HERE = Path(__file__).parent
UI = Path(show.__file__).parent


def main() -> None:
    st.html(UI / "style.css")
    page = st.navigation(navigation.pages(HERE / "pages"))
    # Without a local icon, the browser would fetch the page's from Google.
    st.set_page_config(page_title=f"{page.title} · percepcore", page_icon=str(UI / "icon.svg"), layout="wide")
    st.title(page.title, anchor=False)
    try:
        page.run()
    except DataError as error:
        show.problem(error)
        navigation.link(error.page if isinstance(error, Lacking) else "upload")


app = st.App(main)
