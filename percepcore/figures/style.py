"""What every figure shares: colours that suit both themes and colour-blind readers, and safe text.

Plotly renders tags and links, and expands ``%{...}`` in templates. So users' text goes through ``text`` or
``texts``, reaches a hover template only as ``customdata``, and sits on an axis made by ``names_axis``.
"""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's palette, less its black, which a dark page hides.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#B8A000")
MAIN, ACCENT = COLOURS[:2]
GREY = "#8A8F98"
GUIDE = {"color": GREY, "dash": "dash", "width": 1.5}
DIVERGING = [[0.0, "#D55E00"], [0.5, "#F2F2F2"], [1.0, "#0072B2"]]
LONGEST_TICK = 36


def text(value: object) -> str:
    # Plotly decodes only a few entities, and the quotes' are not among them.
    return html.escape(str(value), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def texts(values: Iterable[object]) -> list[str]:
    return [text(value) for value in values]


def colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]


def axis(title: str, **more: Any) -> dict[str, Any]:
    """A numeric axis. ``title`` is plain text."""
    return {"title": {"text": text(title)}, "automargin": True, "zeroline": False, **more}


def names_axis(title: str, names: Iterable[object], **more: Any) -> dict[str, Any]:
    """An axis of users' names, in this order. Traces place points on it with ``texts(names)``."""
    plain = [str(name) for name in names]
    short = {text(name): text("…" + name[-LONGEST_TICK:]) for name in plain if len(name) > LONGEST_TICK}
    return axis(title, type="category", categoryorder="array", categoryarray=texts(plain), labelalias=short, **more)


def figure(traces: Sequence[Any], x: dict[str, Any], y: dict[str, Any], height: int = 400, **more: Any) -> go.Figure:
    """``traces`` are plain dicts, such as ``{"type": "scatter", ...}``; ``more`` goes to the layout."""
    layout = {
        "template": {"layout": {"colorway": COLOURS}},
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "hovermode": "closest",
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.01, "x": 0},
        **more,
    }
    return go.Figure({"data": list(traces), "layout": layout})
