"""Scores with their 95% intervals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.data import Scores
from percepcore.figures import style

MOST_NAMED = 40
"""Stimuli that get a row with their name. More are drawn by rank, with names on hover."""
MOST_DRAWN = 2_000
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "triangle-down", "x", "star")


def score_title(scores: Scores) -> str:
    return scores.label + (f" (higher is {scores.high_means})" if scores.high_means else "")


def ranked(scores: Scores, most: int = MOST_DRAWN) -> pd.Series:
    """The rank by stimulus, highest score first. Past ``most``, they are evenly spaced from first to last."""
    order = np.argsort(-scores.table["score"].to_numpy(), kind="stable")
    places = np.linspace(0, len(order) - 1, min(len(order), most)).round().astype(int)
    return pd.Series(places + 1, scores.table.index[order[places]])


def rows_axis(names: pd.Index) -> dict[str, Any]:
    """A row for each name, from the top. Traces place points at 0, 1, ..., so that series can stand side by side."""
    short = [name if len(name) <= style.LONGEST_TICK else "…" + name[-style.LONGEST_TICK :] for name in names]
    ticks = {"tickmode": "array", "tickvals": list(range(len(names))), "ticktext": style.texts(short)}
    return style.axis("Stimulus", range=[len(names) - 0.4, -0.6], **ticks)


def scores_chart(scores: Scores, series: Mapping[str, Scores] | None = None) -> go.Figure:
    """The highest score first. ``series`` are drawn in its place, side by side, in its order."""
    ranks, series = ranked(scores), series or {"": scores}
    named = len(ranks) <= MOST_NAMED
    place, value = ("y", "x") if named else ("x", "y")
    traces = []
    for position, (name, each) in enumerate(series.items()):
        table = each.table.reindex(ranks.index)
        shift = 0.6 * (position - (len(series) - 1) / 2) / len(series)
        margins = ["" if np.isnan(half) else f" ± {half:.3g}" for half in table["ci95"].tolist()]
        bars = {"array": table["ci95"].to_numpy(), "thickness": 1.5 if named else 0.5, "width": 0}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": style.text(name),
                place: (np.arange(len(ranks)) if named else ranks.to_numpy()) + shift,
                value: table["score"].to_numpy(),
                f"error_{value}": {**bars, "color": style.colour(position)},
                "marker": {"color": style.colour(position), "size": 8 if named else 5, "symbol": SYMBOLS[position]},
                "customdata": np.array([style.texts(ranks.index), margins], dtype=object).T,
                "hovertemplate": f"%{{customdata[0]}}<br>%{{{value}:.4g}}%{{customdata[1]}}<extra></extra>",
            }
        )
    scale, legend = style.axis(score_title(scores), showgrid=True), len(series) > 1
    if named:
        height = max(240, 110 + len(ranks) * (14 + 7 * len(series)))
        return style.figure(traces, scale, rows_axis(ranks.index), height, showlegend=legend)
    part = f" ({len(ranks):,} of {len(scores.table):,} drawn)" if len(ranks) < len(scores.table) else ""
    return style.figure(traces, style.axis(f"Stimulus, by rank{part}"), scale, showlegend=legend)
