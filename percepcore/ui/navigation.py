"""The pages, and the ways between them."""

import streamlit as st

PAGES = {
    "upload": ("Upload data", ":material/upload_file:"),
    "listeners": ("Listeners and scores", ":material/groups:"),
    "sounds": ("Sound metrics", ":material/graphic_eq:"),
    "compare": ("Compare measures", ":material/leaderboard:"),
    "ranking": ("Monte Carlo ranking", ":material/casino:"),
    "model": ("Sparse model builder", ":material/function:"),
    "predict": ("Predict", ":material/tune:"),
    "share": ("Save and share", ":material/share:"),
}


def link(page: str, label: str = "") -> None:
    title, icon = PAGES[page]
    st.page_link(f"pages/{page}.py", label=label or f"Go to {title}", icon=icon)


def go(page: str) -> None:
    st.switch_page(f"pages/{page}.py")
