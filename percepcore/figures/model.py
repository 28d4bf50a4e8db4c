"""The charts of a sparse model: its path, its cross-validation, and how it stands against the baselines."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.figures import style

LAMBDA = "Penalty, lambda (weaker to the right)"


def path_chart(path: pd.DataFrame, chosen: Collection[str], penalty: float) -> go.Figure:
    """The model's terms in colour, and the others in grey."""
    traces, x = [], path.index.to_numpy()
    for place, (name, values) in enumerate(zip(path.columns, path.to_numpy().T, strict=True)):
        coloured = name in chosen and place < 2 * len(style.COLOURS)
        dash = "solid" if place < len(style.COLOURS) else "dot"
        line = {"color": style.colour(place), "width": 2.5, "dash": dash}
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "x": x,
                "y": values,
                "name": style.text(name),
                "showlegend": coloured,
                "line": line if coloured else {"color": style.GREY, "width": 1},
                "hovertemplate": "%{fullData.name}<br>%{y:.3f}<extra></extra>",
            }
        )
    ends = [np.min(path.to_numpy(), initial=0), np.max(path.to_numpy(), initial=0)]
    mark = {"type": "scatter", "mode": "lines", "x": [penalty] * 2, "y": ends, "line": style.GUIDE, "name": "Chosen"}
    return style.figure([*traces, mark], _lambda_axis(), style.axis("Standardised coefficient"))


def error_chart(curve: pd.DataFrame, across: str, score_label: str) -> go.Figure:
    """Cross-validated error against ``across``: the column "terms" or "penalty"."""
    x, rmse, chosen = curve[across].to_numpy(), curve["rmse"].to_numpy(), curve["chosen"].to_numpy()
    spread = {"array": curve["high"].to_numpy() - rmse, "arrayminus": rmse - curve["low"].to_numpy()}
    hover = {"hovertemplate": "%{x:.3g}: RMSE %{y:.4g}<extra></extra>", "type": "scatter"}
    traces = [
        {
            **hover,
            "mode": "lines+markers",
            "x": x,
            "y": rmse,
            "name": "Error, with one standard error",
            "error_y": {**spread, "color": style.GREY, "thickness": 1, "width": 0},
        },
        {
            **hover,
            "mode": "markers",
            "x": x[chosen],
            "y": rmse[chosen],
            "name": "Chosen",
            "marker": {"color": style.ACCENT, "size": 15, "symbol": "diamond"},
        },
    ]
    terms_axis = style.axis("Number of terms", dtick=1 + int(x.max()) // 20)
    y_axis = style.axis(f"Cross-validated RMSE ({score_label.lower()})", rangemode="tozero")
    return style.figure(traces, terms_axis if across == "terms" else _lambda_axis(), y_axis, 360)


def bars_chart(series: Mapping[str, pd.Series], title: str, names_title: str, **axis: Any) -> go.Figure:
    """Horizontal bars, one colour a series, with the first row on top. All series share an index."""
    names = next(iter(series.values())).index
    labels = style.texts(names)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": values.to_numpy(dtype=float),
            "y": labels,
            "name": style.text(name),
            "customdata": labels,
            "hovertemplate": "%{customdata}<br>%{x}<extra></extra>",
        }
        for name, values in series.items()
    ]
    x = style.axis(title, **{"hoverformat": ".4g", **axis})
    height = 130 + len(names) * (18 + 12 * len(series))
    y = style.names_axis(names_title, names, autorange="reversed")
    return style.figure(traces, x, y, height, showlegend=len(series) > 1)


def _lambda_axis() -> dict[str, Any]:
    return style.axis(LAMBDA, type="log", autorange="reversed")
