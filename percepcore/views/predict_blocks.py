"""Predictions in words, as a chart and as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from percepcore.data import Metrics, count, quote
from percepcore.figures.predict import predictions_chart
from percepcore.sparse import Model
from percepcore.sparse.factors import design_levels
from percepcore.views.blocks import Chart, Table
from percepcore.views.model_words import equation

MOST_STIMULI = 48
HEADERS = {
    "prediction": "Prediction",
    "low": "90% interval from",
    "high": "90% interval to",
    "outside": "Outside",
    "remark": "Remark",
}
MEANINGS = {"Outside": "Whether the stimulus lies outside what the model has seen."}


@dataclass(frozen=True, eq=False)
class Prediction:
    model: Model
    metrics: Metrics
    table: pd.DataFrame
    """From ``Model.assess``."""


def with_interval(row: pd.Series) -> str:
    """A prediction, to the precision that its interval supports."""
    width = row["high"] - row["low"]
    if not width > 0:
        return f"{row['prediction']:.4g}"
    decimals = int(np.clip(2 - np.floor(np.log10(width)), 0, 8))
    value, low, high = (f"{row[name]:.{decimals}f}".replace("-", "−") for name in ("prediction", "low", "high"))
    return f"{value} (90% interval {low} to {high})"


def answer(prediction: Prediction) -> str:
    model, table = prediction.model, prediction.table.dropna(subset="prediction")
    if table.empty:
        return f"{quote(model.name)} can predict none of the new stimuli. The table says why."
    doubt = "This model is not reliable. " if model.held_out and not model.held_out.reliable else ""
    if not model.terms:
        return f"{doubt}With no terms, it gives every stimulus the mean score, {with_interval(table.iloc[0])}."
    top, bottom = table["prediction"].idxmax(), table["prediction"].idxmin()
    said = f"{doubt}{quote(model.name)} predicts {with_interval(table.loc[top])} for {quote(top)}"
    if len(table) == 1:
        remark = table["remark"].iloc[0]
        return f"{said}. {remark}." if remark else f"{said}."
    said += f", the highest of {len(table):,}. The lowest is {quote(bottom)}."
    if model.high_means:
        said += f" Higher means {model.high_means}."
    if outside := int(table["outside"].sum()):
        said += f" {count(outside, 'stimulus lies', 'stimuli lie')} outside what the model has seen."
    if lacking := len(prediction.table) - len(table):
        said += f" {lacking:,} more cannot be predicted."
    return said


def predicted(predictions: Sequence[Prediction]) -> list[Chart | Table]:
    tables = {each.model.name: each.table for each in predictions}
    stimuli = pd.Index(list(dict.fromkeys(name for table in tables.values() for name in table.index)))
    shown = stimuli[:MOST_STIMULI]
    bars = {name: table.reindex(shown).fillna({"outside": False, "remark": ""}) for name, table in tables.items()}
    design = design_levels(predictions[0].metrics).reindex(shown)
    labels = {each.model.score_label for each in predictions}
    title = f"Predicted {labels.pop().lower() if len(labels) == 1 else 'score'}"
    means = [each.model.mean_score for each in predictions]
    mean = means[0] if np.allclose(means, means[0]) else None
    said = ["Whiskers are 90% intervals, from the errors on held-out stimuli."]
    if any(table["outside"].any() for table in bars.values()):
        said.append("A hatched bar lies outside what the model has seen: its error may be larger.")
    if len(stimuli) > len(shown):
        said.append(f"The first {MOST_STIMULI} stimuli are shown; the table has all.")
    joined = pd.concat(tables, names=["Model", "Stimulus"]).reset_index("Model").rename(columns=HEADERS)
    return [
        Chart("Predicted scores", predictions_chart(bars, design, title, mean=mean), " ".join(said)),
        Table("Predictions", joined if len(tables) > 1 else joined.drop(columns="Model"), meanings=MEANINGS),
    ]


def summary(model: Model) -> str:
    held_out = model.held_out
    found = f" Held-out R² is {held_out.r2:.2f}, and RMSE {held_out.rmse:.3g}." if held_out else ""
    return f"{equation(model)} It was fitted to {count(model.stimuli, 'stimulus', 'stimuli')}.{found}"


def method(predictions: Sequence[Prediction]) -> str:
    if not predictions:
        return ""
    models = [
        f"{quote(model.name)}, fitted to {count(model.stimuli, 'stimulus', 'stimuli')}"
        + (f", with a held-out RMSE of {model.held_out.rmse:.3g}" if model.held_out else "")
        for model in (each.model for each in predictions)
    ]
    return (
        f"New stimuli were predicted by {'; '.join(models)}. A 90% interval is the held-out RMSE times Student’s t. "
        "A stimulus is marked as outside if a metric leaves the fitted range, or if its terms lie together far from "
        "every fitted stimulus."
    )
