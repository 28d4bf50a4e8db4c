"""The frozen types. Names of stimuli, listeners and metrics are strings, as the user wrote them.

``info`` is a table of text by stimulus: the columns that describe it (system, programme, factor level).
``notes`` are plain sentences on what was dropped or assumed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from percepcore.data.frozen import Frozen


@dataclass(frozen=True, eq=False, kw_only=True)
class Described(Frozen):
    info: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Judged(Described):
    high_means: str = ""
    """What a high score or a chosen sound means, as a comparative: "better", "more annoying". Empty if unsaid."""


@dataclass(frozen=True, eq=False)
class Ratings(Judged):
    """One row a rating, without gaps: ``listener`` and ``stimulus`` (categorical), ``rating`` (float).

    A listener may rate a stimulus several times. If ``anonymous``, ``listener`` only numbers each stimulus's
    votes: it is not the same person from one stimulus to the next.
    """

    table: pd.DataFrame
    anonymous: bool = False

    @property
    def stimuli(self) -> pd.Index:
        return self.table["stimulus"].cat.categories.rename("stimulus")

    @property
    def listeners(self) -> pd.Index:
        return self.table["listener"].cat.categories.rename("listener")


@dataclass(frozen=True, eq=False)
class Pairs(Judged):
    """One row a comparison: ``listener``, ``a`` and ``b`` (categorical), ``wins_a`` and ``wins_b`` (float).

    ``a`` and ``b`` share their categories. A choice is 1 and 0, a tie 0.5 each. If ``anonymous``, there is one
    nominal listener, and a row may hold the counts of a whole jury.
    """

    table: pd.DataFrame
    anonymous: bool = False

    @property
    def stimuli(self) -> pd.Index:
        return self.table["a"].cat.categories.rename("stimulus")

    @property
    def listeners(self) -> pd.Index:
        return self.table["listener"].cat.categories.rename("listener")


@dataclass(frozen=True, eq=False)
class Summary(Judged):
    """By stimulus, as the file gave them: ``score``, ``sd``, ``se``, ``ci95`` (half width), ``n``; NaN if not given."""

    table: pd.DataFrame

    @property
    def stimuli(self) -> pd.Index:
        return self.table.index


Test = Ratings | Pairs | Summary


@dataclass(frozen=True, eq=False)
class Scores(Judged):
    """By stimulus: ``score``, ``se``, ``ci95`` (half width), ``n`` and ``sd``. A spread that is unknown is NaN."""

    table: pd.DataFrame
    label: str = "Score"
    """The axis title: "Mean rating", "Merit value"."""
    covariance: np.ndarray | None = None
    """Of the scores' errors, in the table's order, where they are correlated, as merit values' are."""
    test: Test | None = None
    """The answers that were scored, after exclusions, so that listeners can be resampled."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    members: pd.Series | None = None
    """If stimuli were pooled: the pooled name by original stimulus."""


@dataclass(frozen=True, eq=False)
class Metrics(Described):
    """Stimuli in rows and metrics in columns, all float. A gap is NaN; there is no infinity."""

    table: pd.DataFrame
    units: Mapping[str, str] = field(default_factory=dict)
    derived: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For each column that transforms another: that column, and a key of ``TRANSFORMS``."""
    audio: Mapping[str, Any] = field(default_factory=dict)
    """If computed from sounds: the calibration and settings, as JSON values, that measure new sounds alike."""
