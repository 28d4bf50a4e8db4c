"""A fitted model. It holds all that a prediction needs, and none of the stimuli that it was fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from percepcore.data import DataError, Frozen, Metrics, listing, quote
from percepcore.data.names import match
from percepcore.sparse.terms import Input, Term, coded

COVERAGE = 0.9
EDGE = 1e-6
"""The share of an input's range by which it may pass its ends and still count as seen."""


@dataclass(frozen=True)
class HeldOut:
    """How the procedure that made a model did on stimuli that it had not seen."""

    r2: float
    rmse: float
    p_value: float
    reliable: bool
    half_width: float
    """Of the 90% interval around a prediction."""


@dataclass(frozen=True, eq=False)
class Model(Frozen):
    terms: tuple[Term, ...]
    intercept: float
    penalty: float
    """Lambda, on standardised terms and scores."""
    inputs: Mapping[str, Input]
    stimuli: int
    whitening: tuple[tuple[float, ...], ...] = ()
    """Takes the centred terms to a space where a length over 1 is unlike every fitted stimulus. Empty if unknown."""
    held_out: HeldOut | None = None
    name: str = "Model"
    score_label: str = "Score"
    high_means: str = ""
    simulated: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)
    audio: Mapping[str, Any] = field(default_factory=dict)
    """The calibration and settings that measure new sounds alike, if the metrics came from sounds."""
    notes: tuple[str, ...] = ()

    @property
    def coefficients(self) -> pd.Series:
        names = pd.Index([term.name for term in self.terms], dtype=str, name="term")
        return pd.Series([term.coefficient for term in self.terms], names, dtype=float, name="coefficient")

    @property
    def mean_score(self) -> float:
        return self.intercept + sum(term.coefficient * term.mean for term in self.terms)

    @property
    def equation(self) -> str:
        signed = (f" {'−' if t.coefficient < 0 else '+'} {abs(t.coefficient):.5g} × {t.name}" for t in self.terms)
        return f"{self.score_label} = {f'{self.intercept:.5g}'.replace('-', '−')}{''.join(signed)}"

    @property
    def typical(self) -> pd.DataFrame:
        """One stimulus, with each metric at its mean and each text factor at its low level."""
        values = [seen.low if seen.levels else seen.mean for seen in self.inputs.values()]
        return pd.DataFrame([values], ["Typical values"], list(self.inputs), dtype=float)

    @property
    def cautions(self) -> list[str]:
        """What must be said with every prediction."""
        said = [self.audio["caveat"]] if self.audio.get("caveat") else []
        if self.simulated:
            said.append(f"{quote(self.name)} was fitted to simulated data, and says nothing about real stimuli.")
        if self.held_out is None:
            said.append(f"{quote(self.name)} has not been validated, so its predictions have no interval.")
        elif not self.held_out.reliable:
            said.append(f"{quote(self.name)} is not reliable: do not act on its predictions.")
        return said

    def predict(self, metrics: Metrics | pd.DataFrame) -> pd.Series:
        """The predicted score by stimulus; NaN where a value that the model needs is missing or undefined."""
        return (self.mean_score + self.shares(metrics).sum(axis=1, skipna=False)).rename("prediction")

    def shares(self, metrics: Metrics | pd.DataFrame) -> pd.DataFrame:
        """Stimuli by terms: how far each term moves the prediction from the mean score."""
        inputs, weights = self.read(metrics), self.coefficients
        return pd.DataFrame(self._centred(inputs) * weights.to_numpy(), inputs.index, weights.index)

    def assess(self, metrics: Metrics | pd.DataFrame) -> pd.DataFrame:
        """By stimulus: ``prediction``, its 90% interval (``low``, ``high``), ``outside`` and a ``remark`` in words."""
        inputs = self.read(metrics)
        prediction = self.predict(inputs)
        beyond = self.beyond(inputs)
        odd = np.zeros(len(inputs), bool)
        if self.whitening:
            odd = np.linalg.norm(self._centred(inputs) @ np.array(self.whitening), axis=1) > 1
        lacking, gaps = prediction.isna().to_numpy(), np.isnan(inputs.to_numpy())
        remarks, names = np.full(len(inputs), "", dtype=object), inputs.columns.to_numpy()
        for row in np.flatnonzero(lacking | odd | beyond.any(axis=1) | gaps.any(axis=1)):
            remarks[row] = _remark(names[gaps[row]], names[beyond[row]], lacking[row], odd[row])
        half_width = self.held_out.half_width if self.held_out else np.nan
        columns = {"prediction": prediction, "low": prediction - half_width, "high": prediction + half_width}
        return pd.DataFrame(columns).assign(outside=beyond.any(axis=1) | odd, remark=remarks)

    def beyond(self, inputs: pd.DataFrame) -> np.ndarray:
        """For a table from ``read``: whether each value lies outside the range that the model has seen."""
        values = inputs.to_numpy()
        low, high = np.array([(seen.low, seen.high) for seen in self.inputs.values()]).reshape(-1, 2).T
        return np.maximum(low - values, values - high) > EDGE * (high - low)

    def read(self, metrics: Metrics | pd.DataFrame) -> pd.DataFrame:
        """Stimuli by the model's inputs, as numbers."""
        if isinstance(metrics, Metrics):
            self._check_measured_alike(metrics.audio)
            table, info = metrics.table, metrics.info.reindex(metrics.table.index)
        else:
            table, info = metrics, metrics.iloc[:, :0]
        names = pd.Index(list(self.inputs), dtype=str)
        offered = pd.Index([*map(str, table.columns), *map(str, info.columns)], dtype=str)
        firsts = np.flatnonzero(~offered.duplicated())
        found = match(names, offered[firsts])
        if (found < 0).any():
            raise DataError(
                f"{quote(self.name)} needs {listing(names[found < 0])}, which the stimuli lack. "
                "Add a table with those columns."
            )
        values = np.empty((len(table), len(names)))
        for place, (seen, j) in enumerate(zip(self.inputs.values(), firsts[found], strict=True)):
            column = table.iloc[:, j] if j < table.shape[1] else info.iloc[:, j - table.shape[1]]
            values[:, place] = coded(column, seen.levels)
        return pd.DataFrame(values, table.index, names)

    def guidance(self) -> pd.DataFrame:
        """By input: a realistic change (``start`` to ``end``) and its ``effect``, with the others at their means.

        The change spans the middle half of the fitted stimuli, or the whole range if that half has one value.
        """
        rows = {}
        for name, seen in self.inputs.items():
            whole = seen.levels or seen.lower_quartile == seen.upper_quartile
            ends = (seen.low, seen.high) if whole else (seen.lower_quartile, seen.upper_quartile)
            terms = [term for term in self.terms if any(part.input == name for part in term.parts)]
            moved = {part.input: np.full(2, self.inputs[part.input].mean) for term in terms for part in term.parts}
            moved[name] = np.array(ends)
            rows[name] = (*ends, sum(term.coefficient * np.diff(term.values(moved))[0] for term in terms))
        table = pd.DataFrame.from_dict(rows, "index", float, ["start", "end", "effect"]).rename_axis("input")
        return table.sort_values("effect", key=abs, ascending=False)

    def _check_measured_alike(self, audio: Mapping[str, Any]) -> None:
        """Two calibrated sets may differ in gain. If either is not calibrated, only the same gain compares them."""
        if audio and self.audio:
            keys = ["field", "full_scale_db"] if "caveat" in {*audio, *self.audio} else ["field"]
            if any(audio.get(key) != self.audio.get(key) for key in keys):
                raise DataError(
                    f"These sounds were not measured with the gain and sound field of {quote(self.name)}. "
                    "Measure them again with audio_metrics(paths, like=model)."
                )

    def _centred(self, inputs: pd.DataFrame) -> np.ndarray:
        columns = dict(zip(inputs.columns, inputs.to_numpy().T, strict=True))
        centred = np.empty((len(inputs), len(self.terms)))
        for place, term in enumerate(self.terms):
            values = term.values(columns) - term.mean
            if term.had_gaps:
                values[np.isnan(sum(columns[part.input] for part in term.parts))] = 0.0
            centred[:, place] = values
        return centred


def _remark(gaps: np.ndarray, beyond: np.ndarray, lacking: bool, odd: bool) -> str:
    if lacking and len(gaps):
        return f"No prediction: no usable value for {listing(gaps, 3)}"
    if lacking:
        return "No prediction: a transform is not defined for these values"
    remarks = [f"The mean stands in for {listing(gaps, 3)}"] if len(gaps) else []
    if len(beyond):
        remarks.append(f"Outside the range seen for {listing(beyond, 3)}")
    elif odd:
        remarks.append("A combination of values unlike any that the model has seen")
    return ". ".join(remarks)
