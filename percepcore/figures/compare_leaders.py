"""The leading metrics, side by side."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.figures import style

ROW_HEIGHT = 30
LONGEST_LINEAR = 20
"""Past this place, the axis of places is logarithmic, so that the first few stay apart."""


def rows_figure(traces: list[dict[str, Any]], x: dict[str, Any], title: str, names: pd.Index, **more: Any) -> go.Figure:
    """A chart with one row for each name, the first at the top."""
    y = style.names_axis(title, names, range=[len(names) - 0.4, -0.6], showgrid=True, dtick=1)
    return style.figure(traces, x, y, height=150 + ROW_HEIGHT * max(len(names), 3), **more)


def row_markers(values: pd.Series, name: str, colour: str, symbol: str = "circle", size: int = 10) -> dict[str, Any]:
    labels = style.texts(values.index)
    return {
        "type": "scatter",
        "mode": "markers",
        "x": values.to_numpy(),
        "y": labels,
        "name": name,
        "showlegend": True,
        "marker": {"color": colour, "symbol": symbol, "size": size},
        "customdata": labels,
        "hovertemplate": "%{customdata}<br>%{x:.3f}<extra>%{fullData.name}</extra>",
    }


def leaderboard_chart(leaders: pd.DataFrame, title: str, ceiling: float) -> go.Figure:
    """``leaders`` has ``value``, its interval ``low`` to ``high``, ``tied`` and ``luck``. What is NaN is not drawn."""
    traces = []
    for tied, name, colour, symbol in (
        (True, "Best, or tied", style.MAIN, "circle"),
        (False, "Behind", style.GREY, "square"),
    ):
        if len(rows := leaders[leaders["tied"] == tied]):
            above, below = (rows["high"] - rows["value"]).to_numpy(), (rows["value"] - rows["low"]).to_numpy()
            interval = {"array": above, "arrayminus": below, "color": colour, "thickness": 1.5, "width": 0}
            traces.append(row_markers(rows["value"], name, colour, symbol) | {"error_x": interval})
    # The guides run on an axis of their own, so that they reach past the first and the last row.
    edges = np.repeat(np.arange(len(leaders) + 1), 2)[1:-1]
    guides = [
        ("Luck line", leaders["luck"].to_numpy(), 3, "dash"),
        ("Noise ceiling", np.full(len(leaders), ceiling), 2, "dot"),
    ]
    for name, values, hue, dash in guides:
        if np.isfinite(values).all():
            line = {"color": style.colour(hue), "dash": dash, "width": 2}
            place = {"x": np.repeat(values, 2), "y": edges, "yaxis": "y2"}
            traces.append(
                {"type": "scatter", "mode": "lines", "name": name, "line": line, "hoverinfo": "skip", **place}
            )
    guide_axis = {"overlaying": "y", "visible": False, "range": [len(leaders) + 0.1, -0.1]}
    return rows_figure(traces, style.axis(title), "Metric", leaders.index, yaxis2=guide_axis)


def line_trace(values: pd.Series, position: int, hover: str) -> dict[str, Any]:
    """One of several lines, told apart by colour and by marker. ``hover`` is a template for its numbers."""
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": values.index.to_numpy(),
        "y": values.to_numpy(),
        "name": style.text(values.name),
        "showlegend": True,
        "line": {"color": style.colour(position)},
        "marker": {"symbol": position, "size": 9},
        "customdata": [style.text(values.name)] * len(values),
        "hovertemplate": f"%{{customdata}}<br>{hover}<extra></extra>",
    }


def places_chart(places: pd.DataFrame) -> go.Figure:
    """``places`` is metrics by measures: the place that each measure gives each metric."""
    traces = [line_trace(row, position, "%{x}: place %{y}") for position, (_, row) in enumerate(places.iterrows())]
    scale = {"type": "log"} if places.max(axis=None) > LONGEST_LINEAR else {"dtick": 1}
    y = style.axis("Place (1 is best)", autorange="reversed", **scale)
    return style.figure(traces, style.axis("Measure", type="category"), y)
