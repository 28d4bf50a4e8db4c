"""Put answers, notes, charts and tables on the page.

Streamlit reads labels and alerts as Markdown, which would fetch an image named in a user's file. So sentences are
shown as escaped HTML, and users' text goes into a label only through ``code``.
"""

import html
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from percepcore.data import count
from percepcore.io import export
from percepcore.views.blocks import Chart, Parts, Table, number_format

HERE = Path(__file__).parent
MOST_COLUMNS = 200
BEST = "font-weight: bold; background-color: rgba(0, 158, 115, 0.25)"
CHART_CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
    "showSendToCloud": False,
}


def set_up_page() -> None:
    """Call this before ``st.navigation``, or the browser fetches the page's icon from Google."""
    st.set_page_config(page_icon=str(HERE / "icon.svg"), layout="wide")
    st.logo(str(HERE / "logo.svg"), size="large", icon_image=str(HERE / "icon.svg"))
    st.html(HERE / "style.css")


def code(text: object) -> str:
    """Users' text, made safe for a label."""
    line = " ".join(str(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def answer(text: str) -> None:
    _paragraph("answer", text)


def problem(text: object) -> None:
    _paragraph("problem", str(text), role="alert")


def caption(text: str) -> None:
    if text:
        _paragraph("caption", text)


def selectable(text: str) -> None:
    """Text to copy, such as a link: one click selects it all."""
    _paragraph("selectable", text)


def heading(text: str) -> None:
    st.html(f'<h3 class="pc-heading">{html.escape(text)}</h3>')


def notes(texts: Iterable[str]) -> None:
    if items := "".join(f"<li>{html.escape(text)}</li>" for text in dict.fromkeys(texts)):
        st.html(f'<ul class="pc-notes">{items}</ul>')


def tabs(key: str, titles: Iterable[str]) -> tuple[str, DeltaGenerator]:
    """The open tab and its title. Only that tab is filled, so the others cost nothing."""
    titles = list(titles)
    drawn = st.tabs(titles, key=key, on_change="rerun")
    place = next((place for place, tab in enumerate(drawn) if tab.open), 0)
    return titles[place], drawn[place]


def blocks(items: Parts) -> None:
    for item in items:
        match item:
            case Chart():
                chart(item)
            case Table():
                table(item)
            case _:
                notes([item])


def chart(item: Chart, key: str = "", on_select: Any = "ignore") -> list[dict[str, Any]]:
    """Returns the selected points. ``key`` defaults to the title, so titles on a page must differ."""
    heading(item.title)
    caption(item.caption)
    event = st.plotly_chart(
        item.figure,
        key=f"chart.{key or item.title}",
        config=CHART_CONFIG,
        on_select=on_select,
        selection_mode="points",
        alt=item.title,
    )
    return [] if on_select == "ignore" else event["selection"]["points"]


def table(item: Table, key: str = "", on_select: Callable[[Any], None] | None = None) -> None:
    """A table with its downloads. ``on_select`` is called with the index label of a row that the user picks."""
    key = f"table.{key or item.title}"
    frame = item.frame.iloc[: item.most_rows, :MOST_COLUMNS]
    heading(item.title)
    caption(item.caption)

    def selected() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            if on_select and row < len(frame):
                on_select(frame.index[row])

    st.dataframe(
        _marked(frame, item),
        key=key,
        hide_index=all(name is None for name in frame.index.names),
        column_config={name: _column(values, item.meanings.get(name)) for name, values in frame.items()},
        on_select=selected if on_select else "ignore",
        selection_mode="single-row",
        placeholder="–",
        alt=item.title,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads(item, key)
        if frame.shape != item.frame.shape:
            rows, columns = item.frame.shape
            caption(f"The first part is shown. Downloads hold {count(rows, 'row')} and {count(columns, 'column')}.")


def downloads(item: Table, key: str, label: str = "") -> None:
    """CSV and Excel buttons. The files are made on the click."""
    formats = (
        ("CSV", "csv", lambda: export.to_csv(item.frame)),
        ("Excel", "xlsx", lambda: export.to_excel([(item.title, item.frame)])),
    )
    for kind, extension, make in formats:
        name = export.file_name(item.title, extension)
        download(f"{label} ({kind})" if label else kind, make, name, key=f"{key}.{extension}", type="tertiary")


def download(label: str, make: Callable[[], bytes], name: str, **more: Any) -> None:
    """``make`` runs on the click, in another thread: it may not touch Streamlit or ``state``."""
    st.download_button(label, make, name, **{"on_click": "ignore", "icon": ":material/download:", **more})


def _paragraph(kind: str, text: str, role: str = "paragraph") -> None:
    st.html(f'<p class="pc-{kind}" role="{role}">{html.escape(text)}</p>')


def _column(values: pd.Series, meaning: str | None) -> Any:
    if pd.api.types.is_float_dtype(values):
        return st.column_config.NumberColumn(format=number_format(values), help=meaning)
    return st.column_config.Column(help=meaning)


def _marked(frame: pd.DataFrame, item: Table) -> Any:
    if not item.best or frame.empty:
        return frame
    marks = {name: frame.index.isin(item.best.get(name, ())) for name in frame}
    css = pd.DataFrame({name: [BEST if mark else "" for mark in column] for name, column in marks.items()}, frame.index)
    return frame.style.apply(lambda _: css, axis=None)
