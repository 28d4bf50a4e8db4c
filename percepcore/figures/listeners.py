"""Charts of listeners, and of stimuli against each other."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.figures import style
from percepcore.figures.scores import MOST_POINTS, SYMBOLS
from percepcore.listeners import Clusters

MOST_SQUARES = 250
"""Stimuli along each side of a heat map."""
MOST_WRITTEN = 16


def probability_chart(shares: pd.DataFrame) -> go.Figure:
    trace = {
        "z": shares.to_numpy(dtype=np.float32),
        "colorscale": style.DIVERGING,
        "colorbar": {"title": {"text": "Chosen"}, "tickformat": ".0%", "thickness": 14},
        "texttemplate": "%{z:.0%}" if len(shares) <= MOST_WRITTEN else "",
        "hovertemplate": "%{y}<br>chosen over %{x}<br>in %{z:.0%} of choices<extra></extra>",
    }
    return _heat_map(trace, shares.index, "Over this stimulus", "This stimulus was chosen")


def differences_chart(alike: pd.DataFrame) -> go.Figure:
    """``alike`` is 1 for stimuli that cannot be told apart, 0 for those that can, and NaN where it is not known."""
    faint = "rgba(138, 143, 152, 0.2)"
    trace = {
        "z": alike.to_numpy(dtype=np.float32),
        "colorscale": [[0, faint], [0.5, faint], [0.5, style.ACCENT], [1, style.ACCENT]],
        "colorbar": {"tickvals": [0.25, 0.75], "ticktext": ["Differ", "Too close"], "thickness": 14, "len": 0.25},
        "hovertemplate": "%{y}<br>and %{x}<extra></extra>",
    }
    return _heat_map(trace, alike.index, "Stimulus", "Stimulus")


def _heat_map(trace: dict[str, Any], names: pd.Index, across: str, down: str) -> go.Figure:
    labels, named = style.texts(names), len(names) <= 40
    common = {"type": "heatmap", "x": labels, "y": labels, "zmin": 0, "zmax": 1, "hoverongaps": False}
    ticks = {"showgrid": False, "showticklabels": named}
    order = "" if named else ", highest score first"
    return style.figure(
        [{**common, "xgap": int(named), "ygap": int(named), **trace}],
        style.names_axis(across + order, names, **ticks),
        style.names_axis(down, names, autorange="reversed", dtick=1 if named else len(names), **ticks),
        min(760, 220 + 24 * len(names)),
    )


def screening_chart(table: pd.DataFrame, column: str, title: str) -> go.Figure:
    """Agreement against another column of the screening table."""
    flagged, places = table["flagged"], table[["agreement", column]]
    kinds = {"Not flagged": places[~flagged], "Flagged": places[flagged]}
    return _listeners(kinds, style.axis("Agreement with the others (correlation)"), style.axis(title))


def map_chart(clusters: Clusters) -> go.Figure:
    kinds = {f"Cluster {label}": clusters.map[clusters.labels == label] for label in clusters.table.index}
    first, second = clusters.explained
    across = style.axis(f"Main difference in taste ({first:.0%} of all)")
    return _listeners(kinds, across, style.axis(f"Next difference ({second:.0%})", scaleanchor="x"))


def _listeners(kinds: Mapping[str, pd.DataFrame], across: dict[str, Any], up: dict[str, Any]) -> go.Figure:
    """Each kind's table has the two coordinates by listener. In a crowd, the same share of each kind is drawn."""
    total = sum(map(len, kinds.values()))
    step, traces = total // (2 * MOST_POINTS) + 1, []
    for position, (name, places) in enumerate(kinds.items()):
        x, y = places.to_numpy()[::step].T
        marker = {"color": style.colour(position), "symbol": SYMBOLS[position], "size": 10 if total < 200 else 5}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name + (f" (1 in {step} drawn)" if step > 1 else ""),
                "x": x,
                "y": y,
                "marker": {**marker, "opacity": 0.8},
                "customdata": np.array(style.texts(places.index[::step]), dtype=object),
                "hovertemplate": "%{customdata}<br>%{x:.2f}, %{y:.2f}<extra></extra>",
            }
        )
    return style.figure(traces, across, up, 380, showlegend=True)
