"""Predictions by stimulus for several models, with the design's levels beneath, after Benghanem et al., figure 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.figures import style

LEVEL_HEIGHT, BARS_HEIGHT = 22, 400
FEWEST_PLACES = 7
"""The axis has room for this many stimuli, so that a lone bar does not fill the page."""


def predictions_chart(
    predictions: Mapping[str, pd.DataFrame],
    design: pd.DataFrame,
    title: str,
    scores: pd.Series | None = None,
    mean: float | None = None,
) -> go.Figure:
    """``predictions`` are tables of ``Model.assess`` by name. ``design`` is stimuli by factors: -1 low, +1 high."""
    labels = style.texts(design.index)
    traces = [bars for n, (name, table) in enumerate(predictions.items()) for bars in _bars(name, table, labels, n)]
    if scores is not None:
        marker = {"color": "white", "size": 9, "symbol": "diamond", "line": {"color": "black", "width": 1.5}}
        points = {"type": "scatter", "mode": "markers", "x": labels, "y": scores.to_numpy(), "marker": marker}
        traces.append(points | {"name": "Score", "customdata": labels, "hovertemplate": _hover("%{y:.4g}")})
    margin = max(FEWEST_PLACES - len(labels), 0) / 2 + 0.5
    x = style.names_axis("Stimulus", design.index, range=[-margin, len(labels) - 1 + margin])
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": mean, "y1": mean, "line": style.GUIDE}
    shapes = [] if mean is None else [line | {"name": "Mean of the rated stimuli", "showlegend": True}]
    if design.shape[1] == 0:
        return style.figure(traces, x, style.axis(title), showlegend=True, shapes=shapes)
    strip = LEVEL_HEIGHT * (design.shape[1] + 1)
    share = strip / (strip + BARS_HEIGHT - 110)
    return style.figure(
        traces + _levels(design, labels),
        x | {"anchor": "y2"},
        style.axis(title, domain=[share + 0.02, 1]),
        BARS_HEIGHT + strip,
        shapes=shapes,
        yaxis2=style.names_axis(
            "Factor", design.columns, domain=[0, share], range=[design.shape[1] - 0.4, -0.6], showgrid=False, dtick=1
        ),
    )


def _bars(name: str, table: pd.DataFrame, labels: list[str], place: int) -> list[dict[str, Any]]:
    """Hatched bars are a trace of their own, since the legend copies the look of a trace's first bar."""
    values, group = table["prediction"].to_numpy(), str(place)
    bars = {"type": "bar", "x": labels, "y": values, "name": style.text(name), "marker": {"color": style.colour(place)}}
    bars |= {"offsetgroup": group, "legendgroup": group, "customdata": labels, "hovertemplate": _hover("%{y:.4g}")}
    if "outside" not in table:
        return [bars]
    outside = table["outside"].to_numpy(dtype=bool)
    bars["error_y"] = {"array": table["high"].to_numpy() - values, "color": style.GREY, "thickness": 1.2, "width": 2}
    hatched = {
        "y": np.where(outside, values, np.nan),
        "marker": {"color": style.colour(place), "pattern": {"shape": "/", "size": 6, "solidity": 0.5}},
        "showlegend": False,
        "hovertext": style.texts(table["remark"]),
        "hovertemplate": _hover("%{y:.4g}<br>%{hovertext}"),
    }
    return [bars | {"y": np.where(outside, np.nan, values)}, bars | hatched]


def _levels(design: pd.DataFrame, labels: list[str]) -> list[dict[str, Any]]:
    factors, traces = style.texts(design.columns), []
    for name, code, colour in (("High level", 1, "black"), ("Low level", -1, "white")):
        rows, columns = np.nonzero(design.to_numpy() == code)
        names = [labels[row] for row in rows]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": names,
                "y": [factors[column] for column in columns],
                "yaxis": "y2",
                "name": name,
                "marker": {"symbol": "square", "size": 14, "color": colour, "line": {"color": style.GREY, "width": 1}},
                "customdata": names,
                "hovertemplate": _hover(name),
            }
        )
    return traces


def _hover(value: str) -> str:
    return f"%{{customdata}}<br>{value}<extra></extra>"
