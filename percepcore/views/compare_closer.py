"""A closer look at one metric: its plots, and the transform that straightens it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from percepcore import measures
from percepcore.data import quote
from percepcore.data.transforms import TRANSFORMS
from percepcore.figures.compare import mapping_chart, prediction_chart, residuals_chart
from percepcore.measures.straightening import AS_IS
from percepcore.study.cache import remember
from percepcore.study.reading import Transformed
from percepcore.study.study import Study
from percepcore.views.blocks import Chart, Table
from percepcore.views.compare_basis import Basis, Comparing, compare

straighten = remember(measures.straighten)


@dataclass(frozen=True, eq=False)
class Closer:
    metric: str
    stimuli: pd.Index
    """In the order of the positions that the charts' points carry."""
    charts: list[Chart]
    shape: str
    """A sentence on the residuals."""
    transforms: Table
    offered: str | None
    """The key of a transform that is worth adding to the study."""


def closer_look(basis: Basis, ranked: pd.Index) -> Closer:
    """At the chosen metric, if it is among ``ranked``, else at the first."""
    metric = basis.comparing.inspected if basis.comparing.inspected in ranked else ranked[0]
    alone = replace(basis.metrics, table=basis.metrics.table[[metric]], derived={}, audio={}, notes=())
    comparison, found = compare(basis.scores, alone, basis.comparing.mapping), straighten(basis.scores, alone, metric)
    errors = found.table["held_out_rmse"]
    labels = {AS_IS: "As it is"} | {key: transform.label.capitalize() for key, transform in TRANSFORMS.items()}
    transforms = Table(
        f"Transforms of {quote(metric)}",
        errors.rename(labels).rename_axis("Transform").to_frame("Held-out RMSE"),
        "The error of a straight line on stimuli that it was not fitted to. A dash: not defined for these values.",
        best={"Held-out RMSE": [labels[errors.idxmin()]]},
    )
    # A study holds transforms of its own metrics, not of other transforms.
    new = found.suggested and TRANSFORMS[found.suggested].name(metric) not in basis.metrics.table
    offered = found.suggested if new and metric not in basis.metrics.derived else None
    charts = _charts(basis, comparison, metric)
    return Closer(metric, comparison.data.stimuli, charts, _shape(metric, found), transforms, offered)


def with_transform(study: Study, metric: str, key: str) -> Study:
    """A transformed metric is no longer in the scores' units, so it needs a mapping."""
    mapping = study.get(Comparing).mapping
    study = study.choose(Transformed, metrics=(*study.get(Transformed).metrics, (metric, key)))
    name = TRANSFORMS[key].name(metric)
    return study.choose(Comparing, inspected=name, mapping="linear" if mapping == "none" else mapping)


def without_transform(study: Study, metric: str, key: str) -> Study:
    kept = tuple(each for each in study.get(Transformed).metrics if each != (metric, key))
    return study.choose(Transformed, metrics=kept).choose(Comparing, inspected=metric)


def _charts(basis: Basis, comparison: measures.Comparison, metric: str) -> list[Chart]:
    data, predicted, mapping = comparison.data, comparison.predicted[0], basis.comparing.mapping
    ci95, label = data.column("ci95"), basis.scores.label
    groups = None if basis.groups is None else basis.groups.fillna("No group")
    own = f"{metric} ({unit})" if (unit := basis.metrics.units.get(metric)) else metric
    title = own if mapping == "none" else f"{label}, predicted"
    charts = [
        Chart(
            "Scores against predictions",
            prediction_chart(data.y, predicted, ci95, data.stimuli, label, title, groups),
            "Bars are the scores' 95% intervals.",
        ),
        Chart(
            "Residuals",
            residuals_chart(data.y, predicted, ci95, data.stimuli, title, groups),
            "An arch or a bowl means a curve is left.",
        ),
    ]
    if mapping == "none":
        return charts
    curve = comparison.curve(metric).rename(f"{mapping.capitalize()} mapping")
    figure = mapping_chart(data.y, data.x[0], ci95, data.stimuli, curve, label, own, groups)
    return [Chart(f"Scores against {quote(metric)}", figure), *charts]


def _shape(metric: str, found: measures.Straightening) -> str:
    if np.isnan(found.p_value):
        return f"{quote(metric)} has too few distinct values to tell whether it is curved."
    p = "p < 0.001" if found.p_value < 0.001 else f"p = {found.p_value:.3f}"
    if not found.curved:
        return f"Against a straight line, the residuals of {quote(metric)} show no clear curve ({p})."
    curved, errors = (
        f"Against a straight line, the residuals of {quote(metric)} are curved ({p})",
        found.table["held_out_rmse"],
    )
    if found.suggested is None:
        return f"{curved}, but no simple transform helps. A cubic or logistic mapping may."
    return (
        f"{curved}. Its {TRANSFORMS[found.suggested].label} straightens them best: the held-out RMSE falls from "
        f"{errors[AS_IS]:.3g} to {errors[found.suggested]:.3g}."
    )
