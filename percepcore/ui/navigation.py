"""The pages, and the ways between them."""

from pathlib import Path

import streamlit as st

from percepcore.views.titles import TITLES

ICONS = {
    "upload": ":material/upload_file:",
    "listeners": ":material/groups:",
    "sounds": ":material/graphic_eq:",
    "compare": ":material/leaderboard:",
    "ranking": ":material/casino:",
    "model": ":material/function:",
    "predict": ":material/tune:",
    "share": ":material/share:",
}


def pages(folder: Path) -> list[st.Page]:
    return [
        st.Page(folder / f"{page}.py", title=title, icon=ICONS[page], default=page == "upload")
        for page, title in TITLES.items()
    ]


def link(page: str, label: str = "") -> None:
    st.page_link(f"pages/{page}.py", label=label or f"Go to {TITLES[page]}", icon=ICONS[page])


def go(page: str) -> None:
    st.switch_page(f"pages/{page}.py")
