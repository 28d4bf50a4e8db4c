"""Monte Carlo ranking: the distributions of rho, and how settled their order is."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.figures import style
from percepcore.figures.compare import CROWD, SYMBOLS
from percepcore.figures.compare_leaders import line_trace, row_markers, rows_figure

OUTLINE = 150
"""How many quantiles stand for a distribution."""


def distributions_chart(rhos: pd.DataFrame, table: pd.DataFrame) -> go.Figure:
    """``rhos`` is draws by metrics; ``table`` has the same metrics' summaries."""
    outline = np.sort(rhos.to_numpy().T)[:, np.linspace(0, len(rhos) - 1, OUTLINE).round().astype(int)]
    violins = [
        {
            "type": "violin",
            "orientation": "h",
            "x": values,
            "y0": style.text(name),
            "width": 0.85,
            "spanmode": "hard",
            "points": False,
            "line": {"width": 0},
            "fillcolor": "rgba(86, 180, 233, 0.45)",
            "hoverinfo": "skip",
            "showlegend": False,
        }
        for name, values in zip(rhos.columns, outline, strict=True)
    ]
    markers = [
        row_markers(table["min"], "Minimum", style.GREY, "triangle-right", 9),
        row_markers(table["p05"], "5th percentile", style.colour(3), "diamond"),
        row_markers(table["mean"], "Mean", style.MAIN),
        row_markers(table["max"], "Maximum", style.GREY, "triangle-left", 9),
    ]
    return rows_figure([*violins, *markers], style.axis("Strength of Spearman's rho"), "Metric", table.index)


def groups_chart(values: pd.DataFrame, title: str) -> go.Figure:
    """``values`` is metrics by groups. Its last column is for all the stimuli."""
    *groups, (label, pooled) = values.items()
    markers = [
        row_markers(column, style.text(group), style.colour(position), SYMBOLS[position % len(SYMBOLS)])
        for position, (group, column) in enumerate(groups)
    ]
    markers.append(row_markers(pooled, str(label), style.GREY, "circle-open", 13))
    return rows_figure(markers, style.axis(title), "Metric", values.index)


def head_to_head_chart(chances: pd.DataFrame) -> go.Figure:
    names = style.texts(chances.index)
    cells = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": np.where(np.eye(len(names)), np.nan, chances),
        "zmin": 0,
        "zmax": 1,
        "colorscale": style.DIVERGING,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": np.where(np.eye(len(names)), "", chances.map("{:.0%}".format)),
        "texttemplate": "%{text}",
        "hoverongaps": False,
        "customdata": [[[row, column] for column in names] for row in names],
        "hovertemplate": "%{customdata[0]} beats %{customdata[1]}<br>in %{z:.1%} of draws<extra></extra>",
    }
    x = style.names_axis("…beats this one", chances.columns, showgrid=False)
    y = style.names_axis("This metric…", chances.index, autorange="reversed", showgrid=False)
    return style.figure([cells], x, y, height=220 + 32 * len(names))


def rank_ranges_chart(ranges: pd.DataFrame) -> go.Figure:
    names, crowded = style.texts(ranges.index), len(ranges) > CROWD
    rank, low, high = ranges[["rank", "low", "high"]].to_numpy().T
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": names,
        "y": rank,
        "marker": {"color": style.MAIN, "size": 4 if crowded else 9},
        "error_y": {
            "array": np.maximum(high - rank, 0),
            "arrayminus": np.maximum(rank - low, 0),
            "color": style.colour(5),
            "thickness": 1.5 if crowded else 4,
            "width": 0,
        },
        "customdata": list(zip(names, low.tolist(), high.tolist(), strict=True)),
        "hovertemplate": "%{customdata[0]}<br>rank %{y}, from %{customdata[1]} to %{customdata[2]}<extra></extra>",
    }
    x = style.names_axis("Stimulus", ranges.index, showticklabels=not crowded)
    return style.figure([points], x, style.axis("Rank (1 is the highest score)", autorange="reversed"), height=450)


def settling_chart(settling: pd.DataFrame) -> go.Figure:
    """One line for each column, against the number of draws."""
    return _lines(settling, "Number of draws", "%{x:,} draws: %{y:.3f}", style.axis("Strength of Spearman's rho"))


def jury_chart(chances: pd.DataFrame) -> go.Figure:
    """``chances`` is sizes of jury by metrics."""
    y = style.axis("Chance of being best", tickformat=".0%", range=[-0.03, 1.03])
    return _lines(chances, "Listeners", "%{x:,} listeners: %{y:.0%}", y, tickvals=chances.index.tolist())


def _lines(table: pd.DataFrame, x_title: str, hover: str, y: dict, **x: object) -> go.Figure:
    traces = [line_trace(values, position, hover) for position, (_, values) in enumerate(table.items())]
    return style.figure(traces, style.axis(x_title, type="log", **x), y)
