"""Sounds side by side: their levels, spectra, loudness patterns and loudness over time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from percepcore.audio.iso532 import THIRD_OCTAVES_HZ
from percepcore.audio.measure import Curves
from percepcore.audio.zwicker import BARK
from percepcore.figures import style

MOST_POINTS = 2_000
SPECTRUM_RANGE_DB = 70
HEIGHT = 340


def levels_chart(dba: pd.Series) -> go.Figure:
    names = style.texts(dba.index)
    trace = {
        "type": "bar",
        "x": names,
        "y": dba.to_numpy(),
        "customdata": names,
        "texttemplate": "%{y:.0f}" if len(dba) <= 40 else "",
        "marker": {"color": style.MAIN},
        "hovertemplate": "%{customdata}: %{y:.1f} dB(A)<extra></extra>",
    }
    return style.figure([trace], style.names_axis("Sound", dba.index), style.axis("Level (dB(A))"), height=260)


def spectra_chart(curves: Mapping[str, Curves]) -> go.Figure:
    levels = [each.steady.third_octaves for each in curves.values()]
    top = float(np.max(levels))
    ticks = THIRD_OCTAVES_HZ[1::3]
    labels = [f"{hz:g}" if hz < 1000 else f"{hz / 1000:g}k" for hz in ticks]
    return style.figure(
        _lines(curves, [(np.array(THIRD_OCTAVES_HZ), each) for each in levels], "%{y:.1f} dB at %{x} Hz"),
        style.axis("Third octave (Hz)", type="log", tickvals=ticks, ticktext=labels),
        style.axis("Level (dB)", range=[max(float(np.min(levels)), top - SPECTRUM_RANGE_DB) - 3, top + 3]),
        HEIGHT,
    )


def pattern_chart(curves: Mapping[str, Curves]) -> go.Figure:
    points = [(BARK, each.steady.specific) for each in curves.values()]
    return style.figure(
        _lines(curves, points, "%{y:.2f} sone/Bark at %{x} Bark"),
        style.axis("Critical-band rate (Bark)"),
        style.axis("Specific loudness (sone/Bark)", rangemode="tozero"),
        HEIGHT,
    )


def over_time_chart(curves: Mapping[str, Curves]) -> go.Figure:
    return style.figure(
        _lines(curves, [_thinned(each.over_time) for each in curves.values()], "%{y:.2f} sone at %{x:.3f} s"),
        style.axis("Time (s)"),
        style.axis("Loudness (sone)", rangemode="tozero"),
        HEIGHT,
    )


def _lines(curves: Mapping[str, Curves], points: list[tuple[np.ndarray, np.ndarray]], hover: str) -> list[Any]:
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "showlegend": True,
            "x": x,
            "y": y,
            "line": {"color": style.colour(position), "width": 1.8},
            "hovertemplate": hover + "<extra>%{fullData.name}</extra>",
        }
        for position, (name, (x, y)) in enumerate(zip(style.texts(curves), points, strict=True))
    ]


def _thinned(trace: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest point of each stretch, so that no peak is lost."""
    values = trace.to_numpy()
    width = -(-2 * len(values) // MOST_POINTS)
    stretches = np.pad(values, (0, -len(values) % width), mode="edge").reshape(-1, width)
    kept = np.unique(np.array([stretches.argmin(axis=1), stretches.argmax(axis=1)]) + np.arange(0, len(values), width))
    return trace.index.to_numpy()[kept], values[kept]
