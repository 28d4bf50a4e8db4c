"""One metric or model against the scores. Each point's ``customdata`` is its name and its position in ``names``."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from percepcore.figures import style

SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross")
CROWD = 60
"""With more points than this, they and their intervals are drawn lighter."""


def prediction_chart(
    observed: ArrayLike,
    predicted: ArrayLike,
    ci95: ArrayLike | None,
    names: Iterable[object],
    observed_title: str = "Score",
    predicted_title: str = "Predicted score",
    groups: Iterable[object] | None = None,
) -> go.Figure:
    """Scores with their 95% intervals against predictions, and the line y = x. Gaps are left out."""
    both = np.concatenate([np.asarray(observed, dtype=float), np.asarray(predicted, dtype=float)])
    ends = [np.nanmin(both), np.nanmax(both)]
    traces = [_line(ends, ends, "Perfect prediction"), *_points(predicted, observed, ci95, names, groups)]
    return style.figure(traces, style.axis(predicted_title), style.axis(observed_title))


def residuals_chart(
    observed: ArrayLike,
    predicted: ArrayLike,
    ci95: ArrayLike | None,
    names: Iterable[object],
    predicted_title: str = "Predicted score",
    groups: Iterable[object] | None = None,
) -> go.Figure:
    across = np.asarray(predicted, dtype=float)
    zero = _line([np.nanmin(across), np.nanmax(across)], [0, 0], "No error")
    traces = [zero, *_points(across, np.asarray(observed, dtype=float) - across, ci95, names, groups)]
    return style.figure(traces, style.axis(predicted_title), style.axis("Residual (score less prediction)"))


def mapping_chart(
    observed: ArrayLike,
    values: ArrayLike,
    ci95: ArrayLike | None,
    names: Iterable[object],
    curve: pd.Series,
    observed_title: str,
    values_title: str,
    groups: Iterable[object] | None = None,
) -> go.Figure:
    """Scores against a metric's own values. ``curve`` is the mapping: named, and indexed by the metric's value."""
    mapping = _line(curve.index.to_numpy(), curve.to_numpy(), str(curve.name)) | {"line": {"color": style.GREY}}
    traces = [mapping, *_points(values, observed, ci95, names, groups)]
    return style.figure(traces, style.axis(values_title), style.axis(observed_title))


def _line(x: ArrayLike, y: ArrayLike, name: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": name,
        "line": style.GUIDE,
        "hoverinfo": "skip",
        "showlegend": True,
    }


def _points(
    x: ArrayLike, y: ArrayLike, ci95: ArrayLike | None, names: Iterable[object], groups: Iterable[object] | None
) -> list[dict[str, Any]]:
    """One trace for each group."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    spread = np.zeros(len(x)) if ci95 is None else np.nan_to_num(np.asarray(ci95, dtype=float))
    labels = style.texts(names)
    codes, levels = pd.factorize(np.array([""] * len(x) if groups is None else style.texts(groups)), sort=True)
    crowded = len(x) > CROWD
    traces = []
    for code, level in enumerate(levels):
        rows = np.flatnonzero((codes == code) & np.isfinite(x + y))
        colour = style.colour(code)
        faint = f"rgba({', '.join(map(str, bytes.fromhex(colour[1:])))}, {0.25 if crowded else 0.7})"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": x[rows],
                "y": y[rows],
                "name": level,
                "showlegend": groups is not None,
                "marker": {"color": colour, "size": 6 if crowded else 9, "symbol": SYMBOLS[code % len(SYMBOLS)]},
                "error_y": {"array": spread[rows], "color": faint, "thickness": 1.2, "width": 0},
                "customdata": [[labels[row], row] for row in rows.tolist()],
                "hovertemplate": "%{customdata[0]}<br>%{x:.4g}, %{y:.4g}<extra></extra>",
            }
        )
    return traces
