"""What-if: start from a stimulus, move its metrics, and see the prediction and each term's share."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from percepcore.data import DataError, Metrics, Scores, align, digest, quote
from percepcore.figures.model import bars_chart
from percepcore.sparse import Model
from percepcore.study.cache import remember
from percepcore.study.scoring import scores_of
from percepcore.study.study import Settings, Study
from percepcore.views.blocks import Chart, Table
from percepcore.views.predict_blocks import with_interval
from percepcore.views.predict_stimuli import own_metrics

RATED = " (rated)"
MOST_SLIDERS = 12
OVERSHOOT = 0.25
"""The share of a metric's range by which its slider runs past each end."""


@dataclass(frozen=True)
class Trying(Settings):
    KEY = "whatif"
    model: str = ""
    start: str = ""
    moved: tuple[tuple[str, float], ...] = ()
    moved_from: str = ""
    """The ``WhatIf.origin`` of the moves. From another model or stimulus, they are passed over."""


@dataclass(frozen=True, eq=False)
class WhatIf:
    model: Model
    starts: pd.DataFrame
    """Stimuli by the model's inputs."""
    start: str
    moved: Mapping[str, float]

    @property
    def origin(self) -> str:
        return digest(self.model.name, self.start, self.starts.loc[self.start])[:16]

    @cached_property
    def values(self) -> pd.DataFrame:
        """Two rows: the start and now. A gap starts at the typical value."""
        start = self.starts.loc[self.start].fillna(self.model.typical.iloc[0]).to_dict()
        return pd.DataFrame([start, start | dict(self.moved)], ["Start", "Now"], dtype=float)

    @property
    def inputs(self) -> list[str]:
        """Those that get a slider: the weightiest."""
        return list(self.model.inputs)[:MOST_SLIDERS]

    def slider_range(self, name: str) -> tuple[float, float, float]:
        """Low, high and step. A metric that was never negative stays so."""
        seen, values = self.model.inputs[name], self.values[name]
        span = seen.high - seen.low
        step = 10 ** np.floor(np.log10(span / 100))
        low = max(seen.low - OVERSHOOT * span, 0 if seen.low >= 0 else -np.inf)
        ends = min(low, values.min()), max(seen.high + OVERSHOOT * span, values.max())
        rounded = np.floor(ends[0] / step) * step, np.ceil(ends[1] / step) * step
        return float(min(rounded[0], ends[0])), float(max(rounded[1], ends[1])), float(step)

    @property
    def sentence(self) -> str:
        start, now = (row for _, row in self.model.assess(self.values).iterrows())
        if np.isnan(now["prediction"]):
            return f"{now['remark']}."
        change = now["prediction"] - start["prediction"]
        said = f"Predicted {self.model.score_label.lower()}: {with_interval(now)}"
        if self.moved and np.isfinite(change):
            said += f", {abs(change):.3g} {'above' if change >= 0 else 'below'} that of {quote(self.start)}"
        return f"{said}. {now['remark']}." if now["remark"] else f"{said}."

    def chart(self) -> Chart:
        shares = self.model.shares(self.values).iloc[:, :MOST_SLIDERS]
        series = {"Now": shares.loc["Now"], **({"At the start": shares.loc["Start"]} if self.moved else {})}
        caption = f"What it adds to the mean score of {self.model.mean_score:.3g}."
        return Chart("Each term’s share", bars_chart(series, "Added", "Term", zeroline=True), caption)

    def table(self) -> Table:
        return Table("What-if", self.values.T.rename_axis("Metric or factor"), self.sentence)


def what_if(study: Study, models: Sequence[Model], new_metrics: Callable[[Model], Metrics | None]) -> WhatIf | None:
    """None if no model has a term to move."""
    chosen, usable = study.get(Trying), {model.name: model for model in models if model.terms}
    if not usable:
        return None
    model = usable.get(chosen.model) or next(iter(usable.values()))
    rated = None
    with suppress(DataError):
        rated = _rated(scores_of(study), own_metrics(study, model))
    starts = _starts(model, new_metrics(model), rated)
    tried = WhatIf(model, starts, chosen.start if chosen.start in starts.index else starts.index[0], {})
    if chosen.moved_from != tried.origin:
        return tried
    return replace(tried, moved={name: value for name, value in chosen.moved if name in model.inputs})


@remember
def _rated(scores: Scores, metrics: Metrics) -> Metrics:
    aligned = align(scores, metrics)
    return replace(metrics, table=pd.DataFrame(aligned.x, aligned.stimuli, aligned.names), info=aligned.info)


@remember
def _starts(model: Model, new: Metrics | None, rated: Metrics | None) -> pd.DataFrame:
    tables = [] if new is None else [model.read(new)]
    if rated is not None:
        # A model from a file may need what this study does not measure.
        with suppress(DataError):
            tables.append(model.read(rated).rename(index=lambda name: name + RATED))
    starts = pd.concat([*tables, model.typical])
    return starts[~starts.index.duplicated()]
