"""Scores with their 95% intervals, and the ratings behind them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.data import Scores
from percepcore.figures import style
from percepcore.listeners.boxes import Boxes

MOST_NAMED = 40
"""Stimuli that get a row with their name. More are drawn by rank, with names on hover."""
MOST_POINTS, MOST_BOXES = 2_000, 250
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "triangle-down", "x")


def ranked(scores: Scores, most: int) -> pd.Series:
    """The rank by stimulus, highest score first. Past ``most``, they are evenly spaced from first to last."""
    order = np.argsort(-scores.table["score"].to_numpy(), kind="stable")
    places = np.linspace(0, len(order) - 1, min(len(order), most)).round().astype(int)
    return pd.Series(places + 1, scores.table.index[order[places]])


class _Frame:
    """Where stimuli stand in a chart. Places are numbers, so that series can stand side by side."""

    def __init__(self, scores: Scores, most: int) -> None:
        self.scores, self.ranks = scores, ranked(scores, most)
        self.names, self.named = self.ranks.index, len(self.ranks) <= MOST_NAMED
        self.place, self.value = ("y", "x") if self.named else ("x", "y")

    def points(self, places: np.ndarray, values: np.ndarray, names: Any, details: list[str]) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            self.place: places,
            self.value: values,
            "customdata": np.array([style.texts(names), style.texts(details)], dtype=object).T,
            "hovertemplate": f"%{{customdata[0]}}<br>%{{{self.value}:.4g}}%{{customdata[1]}}<extra></extra>",
        }

    def figure(self, traces: list[dict[str, Any]], label: str, series: int = 1) -> go.Figure:
        means = self.scores.high_means
        scale = style.axis(label + (f" (higher is {means})" if means else ""), showgrid=True)
        shown, total = len(self.names), len(self.scores.table)
        if not self.named:
            title = "Stimulus, by rank" + (f" ({shown:,} of {total:,} drawn)" if shown < total else "")
            return style.figure(traces, style.axis(title), scale, showlegend=series > 1)
        short = [name if len(name) <= style.LONGEST_TICK else "…" + name[-style.LONGEST_TICK :] for name in self.names]
        rows = style.axis(
            "Stimulus", range=[shown + 0.6, 0.4], tickvals=self.ranks.tolist(), ticktext=style.texts(short)
        )
        return style.figure(traces, scale, rows, max(240, 110 + shown * (14 + 7 * series)), showlegend=series > 1)


def scores_chart(scores: Scores, series: Mapping[str, Scores] | None = None) -> go.Figure:
    """The highest score first. ``series`` are drawn in its place, side by side, in its order."""
    frame, series, traces = _Frame(scores, MOST_POINTS), series or {"": scores}, []
    for position, (name, each) in enumerate(series.items()):
        values, ci95 = each.table.reindex(frame.names)[["score", "ci95"]].to_numpy().T
        places = frame.ranks.to_numpy() + 0.6 * (position - (len(series) - 1) / 2) / len(series)
        margins = ["" if np.isnan(half) else f" ± {half:.3g}" for half in ci95.tolist()]
        colour, size = style.colour(position), 8 if frame.named else 4
        traces.append(
            {
                **frame.points(places, values, frame.names, margins),
                "name": style.text(name),
                f"error_{frame.value}": {"array": ci95, "thickness": size**2 / 40, "width": 0, "color": colour},
                "marker": {"color": colour, "size": size, "symbol": SYMBOLS[position]},
            }
        )
    return frame.figure(traces, scores.label, len(series))


def boxes_chart(scores: Scores, boxes: Boxes, listeners_known: bool) -> go.Figure:
    frame = _Frame(scores, MOST_BOXES)
    table, ranks = boxes.table.loc[frame.names], frame.ranks.to_numpy()
    far = boxes.outliers[boxes.outliers["stimulus"].isin(frame.names)]
    far = far.iloc[:: len(far) // MOST_POINTS + 1]
    names = far["stimulus"].astype(str)
    who = [f" from {name}" if listeners_known else "" for name in far["listener"]]
    box = {
        "type": "box",
        "orientation": "h" if frame.named else "v",
        frame.place: ranks,
        **{name: column.to_numpy() for name, column in table.items()},
        "line": {"color": style.MAIN, "width": 1.5 if frame.named else 0.6},
        "hoverinfo": "skip",
    }
    halves = [f" (middle half {q1:.3g} to {q3:.3g})" for q1, q3 in zip(table["q1"], table["q3"], strict=True)]
    middles = frame.points(ranks, table["median"].to_numpy(), frame.names, halves)
    outliers = frame.points(frame.ranks[names].to_numpy(), far["rating"].to_numpy(), names, who)
    traces = [
        box,
        {**middles, "marker": {"color": style.MAIN, "size": 5}},
        {**outliers, "marker": {"color": style.ACCENT, "size": 6, "symbol": "circle-open"}},
    ]
    return frame.figure(traces, "Rating")
