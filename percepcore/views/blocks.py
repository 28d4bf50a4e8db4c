"""The parts of a page or a report. All their text is plain: whoever shows it escapes it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    figure: go.Figure
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """``frame`` has headers fit to show, and full precision. Its index is shown if it has a name."""

    title: str
    frame: pd.DataFrame
    caption: str = ""
    best: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a column, the rows to mark as its best."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """For a column, one line of help. Never users' text."""
    most_rows: int = 500
    """How many rows are shown. A download holds them all."""


Parts = Iterable[Chart | Table | str]
"""What fills a tab. A string is a note."""


@dataclass(frozen=True, eq=False)
class Section:
    """One page's findings."""

    title: str
    answer: str
    blocks: Sequence[Chart | Table] = ()
    notes: Sequence[str] = ()
    method: str = ""
    """For the report's methods: sentences written from the settings that were used, seeds included."""


def number_format(values: pd.Series) -> str:
    """A printf format that shows a column of floats to about three significant digits."""
    sizes = np.abs(values.to_numpy(dtype=float, na_value=np.nan))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if not len(sizes):
        return "%.3f"
    if (sizes == np.round(sizes)).all() and (sizes != 1).any():
        return "%.0f"
    typical = np.median(sizes)
    if not 0.01 <= typical < 1e6:
        return "%.3g"
    # Mixed units in one column, as coefficients have: a fixed number of decimals would show the small ones as 0.
    if (typical >= 1 and sizes.min() < 0.005) or sizes.max() > 1000 * typical:
        return "%.4g"
    return "%.3f" if typical < 10 else "%.2f" if typical < 100 else "%.1f"
